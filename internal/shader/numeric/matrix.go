package numeric

import "github.com/spvrun/spvrun/spirv"

// maxSide is the most rows or columns of a matrix.
const maxSide = 4

// rowsOf is the number of rows of a matrix, or of a vector taken as a column.
func rowsOf(t *spirv.Type) int {
	if t.Kind == spirv.Matrix {
		t = t.Elem
	}
	return max(size(t), 1)
}

// A dotFunc is [dotStrided], or the same with another rounding.
type dotFunc func(x []Scalar, stride int, y []Scalar) Scalar

// multiply appends left × right, for a left of that many rows.
func (dot dotFunc) multiply(dst, left []Scalar, rows int, right []Scalar) []Scalar {
	inner := len(left) / rows
	if len(left)%rows != 0 || len(right)%inner != 0 {
		return dst
	}
	for ; len(right) > 0; right = right[inner:] {
		for row := range rows {
			dst = append(dst, dot(left[row:], rows, right[:inner]))
		}
	}
	return dst
}

func matrixProduct(dot dotFunc) formula {
	return func(in *Instruction, dst []Scalar) []Scalar {
		return dot.multiply(dst, in.Operands[0], rowsOf(in.Result), in.Operands[1])
	}
}

func vectorTimesMatrix(dot dotFunc) formula {
	return func(in *Instruction, dst []Scalar) []Scalar {
		return dot.multiply(dst, in.Operands[0], 1, in.Operands[1])
	}
}

func transpose(in *Instruction, dst []Scalar) []Scalar {
	m := in.Operands[0]
	columns := len(m) / rowsOf(in.Result)
	for column := range columns {
		for i := column; i < len(m); i += columns {
			dst = append(dst, m[i])
		}
	}
	return dst
}

// A square is a matrix of n rows and columns.
type square struct {
	cells [maxSide * maxSide]Scalar
	n     int
}

func squareOf(cells []Scalar) (m square, ok bool) {
	for m.n = 2; m.n <= maxSide; m.n++ {
		if m.n*m.n == len(cells) {
			copy(m.cells[:], cells)
			return m, true
		}
	}
	return m, false
}

func (m *square) cofactor(column, row int) Scalar {
	minor, next := square{n: m.n - 1}, 0
	for i, x := range m.cells[:m.n*m.n] {
		if i/m.n != column && i%m.n != row {
			minor.cells[next] = x
			next++
		}
	}
	if (column+row)%2 == 1 {
		return neg(minor.determinant())
	}
	return minor.determinant()
}

// determinant expands along the first column.
func (m *square) determinant() Scalar {
	switch m.n {
	case 1:
		return m.cells[0]
	case 2:
		return crossTerm(m.cells[0], m.cells[3], m.cells[1], m.cells[2])
	}
	var cofactors [maxSide]Scalar
	for row := range m.n {
		cofactors[row] = m.cofactor(0, row)
	}
	return dot(m.cells[:], cofactors[:m.n])
}

func determinant(in *Instruction, dst []Scalar) []Scalar {
	m, ok := squareOf(in.Operands[0])
	if !ok {
		return dst
	}
	return append(dst, m.determinant())
}

func inverse(in *Instruction, dst []Scalar) []Scalar {
	m, ok := squareOf(in.Operands[0])
	if !ok || in.Result.Kind != spirv.Matrix {
		return dst
	}
	scale := div(m.cells[0].number(1), m.determinant())
	for i := range m.n * m.n {
		dst = append(dst, Mul(m.cofactor(i%m.n, i/m.n), scale))
	}
	return dst
}
