// Package cooperative computes the matrices of SPV_KHR_cooperative_matrix as lane code. Such a matrix is spread
// over a subgroup, of which each invocation holds a few components.
package cooperative

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/interp/ir"
)

// maxLength is the most components of a matrix that one invocation may hold.
const maxLength = 128

// A Shape says how a matrix lies in a subgroup, whatever its use.
//
// Neighbouring lanes hold neighbouring columns, so that a row is a vector. If the subgroup is wider than the matrix,
// it holds several bands of rows side by side. A lane's components go down its column, and then down the next one
// that it holds.
type Shape struct{ Rows, Columns, Lanes int }

// Unsupported names the shape if it cannot be spread evenly, and otherwise returns "".
func (s Shape) Unsupported() string {
	isPowerOfTwo := func(n int) bool { return n > 0 && n <= 1<<12 && n&(n-1) == 0 }
	if !isPowerOfTwo(s.Rows) || !isPowerOfTwo(s.Columns) || s.Length() < 1 || s.Length() > maxLength {
		return fmt.Sprintf("a cooperative matrix of %d×%d in a subgroup of %d", s.Rows, s.Columns, s.Lanes)
	}
	return ""
}

// Length is how many components each invocation holds.
func (s Shape) Length() int { return s.Rows * s.Columns / s.Lanes }

// width is the number of lanes across a band.
func (s Shape) width() int { return min(s.Columns, s.Lanes) }

// BandRows is the number of rows in a band. That many components in turn lie one below another.
func (s Shape) BandRows() int { return s.Rows * s.width() / s.Lanes }

// A number is an index in each lane. It is kept as lane code and as a table, so that shuffles can be planned.
type number struct {
	value  ir.Int
	byLane []int
}

func (s Shape) lane(b *ir.Builder) number {
	n := number{b.LaneIndex().AndConst(uint32(s.Lanes - 1)), make([]int, s.Lanes)}
	for lane := range n.byLane {
		n.byLane[lane] = lane
	}
	return n
}

func (s Shape) constant(b *ir.Builder, c int) number {
	return number{b.Int(int32(c)), slices.Repeat([]int{c}, s.Lanes)}
}

func (n number) isConstant() bool { return slices.Min(n.byLane) == slices.Max(n.byLane) }

func (n number) with(value ir.Int, f func(lane, x int) int) number {
	result := number{value, make([]int, len(n.byLane))}
	for lane, x := range n.byLane {
		result.byLane[lane] = f(lane, x)
	}
	if result.isConstant() {
		result.value = value.Const(int32(result.byLane[0]))
	}
	return result
}

// div and mod take powers of two.
func (n number) div(d int) number {
	return n.with(n.value.ShrConst(bits.TrailingZeros(uint(d))), func(_, x int) int { return x / d })
}

func (n number) mod(d int) number {
	return n.with(n.value.AndConst(uint32(d-1)), func(_, x int) int { return x % d })
}

// mulAdd is n × factor + m.
func (n number) mulAdd(factor int, m number) number {
	return n.with(n.value.MulConst(int32(factor)).Add(m.value), func(lane, x int) int {
		return x*factor + m.byLane[lane]
	})
}

func (s Shape) place(b *ir.Builder, component int) (row, column number) {
	lane := s.lane(b)
	row = lane.div(s.width()).mulAdd(s.BandRows(), s.constant(b, component%s.BandRows()))
	column = s.constant(b, component/s.BandRows()).mulAdd(s.width(), lane.mod(s.width()))
	return row, column
}

// Place returns the row and the column of one of each lane's components.
func (s Shape) Place(b *ir.Builder, component int) (row, column ir.Int) {
	r, c := s.place(b, component)
	return r.value, c.value
}

// A Matrix is a shape with the components of each lane.
type Matrix struct {
	Shape
	Components []numeric.Scalar
}

// at gives each lane the element at a row and a column, from whichever lane holds it.
func (m Matrix) at(row, column number) numeric.Scalar {
	component := column.div(m.width()).mulAdd(m.BandRows(), row.mod(m.BandRows()))
	holder := row.div(m.BandRows()).mulAdd(m.width(), column.mod(m.width()))
	var element numeric.Scalar
	for i, c := range slices.Compact(slices.Sorted(slices.Values(component.byLane))) {
		x := fetch(m.Components[c], holder)
		if i > 0 {
			x = numeric.Select(component.value.Eq(component.value.Const(int32(c))), x, element)
		}
		element = x
	}
	return element
}

// fetch gives each lane the x of another, by the narrowest shuffle that reaches it.
func fetch(x numeric.Scalar, from number) numeric.Scalar {
	const narrowest = 4
	differing := 0
	for lane, other := range from.byLane {
		differing |= lane ^ other
	}
	if differing == 0 {
		return x
	}
	size := max(1<<bits.Len(uint(differing)), narrowest)
	within := from.mod(size).value
	return x.Move(func(word ir.Int) ir.Int { return ir.Shuffle(word, within, size) })
}

// MulAdd returns the components of a × b + c. step adds one product to a sum, and gets them in ascending order.
func MulAdd(a, b, c Matrix, step func(x, y, sum numeric.Scalar) numeric.Scalar) []numeric.Scalar {
	builder := c.Components[0].Builder()
	sums := slices.Clone(c.Components)
	builder.NeedWidth(c.Lanes)
	for top := 0; top < len(sums); top += c.BandRows() {
		rows := make([]number, c.BandRows())
		var column number
		for i := range rows {
			rows[i], column = c.place(builder, top+i)
		}
		for k := range a.Columns {
			inner := c.constant(builder, k)
			y := b.at(inner, column)
			for i, row := range rows {
				sums[top+i] = step(a.at(row, inner), y, sums[top+i])
			}
		}
	}
	return sums
}

// rowsAtOnce is how many sums in each lane grow side by side: enough to hide the latency of a multiply-add, and few
// enough for the registers.
const rowsAtOnce = 4

// Product is MulAdd with numeric.MulAdd as its step. It is quickest where a row of floats is a group of lanes.
func Product(a, b, c Matrix) []numeric.Scalar {
	isGroup := func(m Matrix) bool { return m.Columns == ir.MinWidth && m.Lanes >= ir.MinWidth }
	if c.Components[0].Type != numeric.Float32 || !isGroup(a) || !isGroup(c) {
		return MulAdd(a, b, c, numeric.MulAdd)
	}
	// Each group of lanes has the same rows of a as of c, and needs every row of b.
	rowsOfB := make([]ir.Float, b.Rows)
	for k := range rowsOfB {
		rowsOfB[k] = ir.RepeatGroup(b.Components[k%b.BandRows()].Float(), k/b.BandRows(), b.Lanes)
	}
	sums := slices.Clone(c.Components)
	for top := 0; top < len(sums); top += rowsAtOnce {
		for k, y := range rowsOfB {
			for i := top; i < min(top+rowsAtOnce, len(sums)); i++ {
				sums[i] = numeric.OfFloat(a.Components[i].Float().MulAddLane(k, y, sums[i].Float()))
			}
		}
	}
	return sums
}
