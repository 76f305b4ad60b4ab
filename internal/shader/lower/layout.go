package lower

import (
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/spirv"
)

// A layout says how the parts of a value lie in memory. The zero layout is the packed one.
type layout struct {
	explicit bool // by decorations

	// These come from the enclosing struct member, and apply to a matrix and its columns.
	matrixStride int
	rowMajor     bool
}

// member returns the offset and layout of member i of a struct.
func (y layout) member(t *shape, i int) (int, layout) {
	if !y.explicit {
		return t.offsets[i], y
	}
	m := &t.Members[i]
	holdsMatrices := m.Type.Innermost().Kind == spirv.Matrix
	return m.Offset, layout{explicit: true, matrixStride: m.MatrixStride, rowMajor: m.RowMajor && holdsMatrices}
}

// stride returns the distance between the parts of a vector, matrix or array.
func (y layout) stride(t *shape) int {
	switch {
	case !y.explicit:
		return t.elem.size
	case t.isArray():
		return t.Stride
	case t.Kind == spirv.Matrix && !y.rowMajor, // from column to column
		t.Kind == spirv.Vector && y.rowMajor: // from row to row, within a column
		return y.matrixStride
	}
	return y.scalarSize(t.leaves[0].typ)
}

func (y layout) scalarSize(t numeric.Type) int {
	if y.explicit && t != numeric.Bool {
		return t.Width() / 8
	}
	return packedSize(t)
}

// leaves returns the scalars of t, which must not be bulky.
func (y layout) leaves(t *shape) []leaf {
	if !y.explicit || t.elem == nil && t.members == nil {
		return t.leaves
	}
	return y.appendLeaves(make([]leaf, 0, len(t.leaves)), t, 0)
}

func (y layout) appendLeaves(to []leaf, t *shape, at int) []leaf {
	switch {
	case t.Kind == spirv.Struct:
		for i, member := range t.members {
			offset, inner := y.member(t, i)
			to = inner.appendLeaves(to, member, at+offset)
		}
	case t.elem != nil:
		for i := range t.count {
			to = y.appendLeaves(to, t.elem, at+i*y.stride(t))
		}
	default:
		to = appendShifted(to, t.leaves, at)
	}
	return to
}

// extent returns the offset of the end of t's last byte. A runtime array counts as empty.
func (y layout) extent(t *shape) int {
	switch {
	case !y.explicit:
		return t.size
	case t.Kind == spirv.Struct:
		end := 0
		for i, member := range t.members {
			offset, inner := y.member(t, i)
			end = max(end, sum(offset, inner.extent(member)))
		}
		return end
	case t.count > 0:
		return sum(product(t.count-1, y.stride(t)), y.extent(t.elem))
	case len(t.leaves) == 1:
		return y.scalarSize(t.leaves[0].typ)
	}
	return 0
}
