package lower

import (
	"math/bits"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// A matrixRun is some components of a cooperative matrix, from first, that lie side by side in memory.
// They move as pieces, which are the leaves of the pointer's shape.
type matrixRun struct {
	first, count int
	pointer      *pointer
	piece        numeric.Type // of the bits that each leaf holds
}

// eachMatrixRun visits the memory of a matrix of type t. The pointer is operand 0; the layout and then the stride are
// from operand options.
//
// Offsets count the bytes of an array of the pointer's type, which may differ from that of the components. Workgroup
// memory may give each narrow scalar of that array a whole word.
func (l *lowerer) eachMatrixRun(t *shape, options int, visit func(matrixRun)) {
	m := l.matrixType(t)
	base := l.pointerOperand(0)
	if _, ok := base.storage.(*memory); !ok || base.shape.Kind == spirv.Matrix ||
		numeric.TypeOf(base.shape.Type) <= numeric.Bool {
		l.fail("it needs a pointer to a scalar or vector in a buffer or workgroup memory")
	}
	order := grammar.CooperativeMatrixLayout(l.constantOperand(options))
	if order != grammar.CooperativeMatrixLayoutRowMajorKHR && order != grammar.CooperativeMatrixLayoutColumnMajorKHR {
		l.refuseFeature(l.in, "the layout %v", order)
	}
	scalar := base.shape.leaves[0].typ
	size, scalarSize := t.leaves[0].typ.Width()/8, scalar.Width()/8
	stride := l.scalar(options+1, spirv.Int).Index().MulConst(int32(scalarSize * len(base.shape.leaves)))
	isPadded := base.layout.scalarSize(scalar) > scalarSize

	run := matrixRun{count: 1}
	if order == grammar.CooperativeMatrixLayoutColumnMajorKHR && (!isPadded || size >= scalarSize) {
		run.count = min(m.BandRows(), 4*maxAccessWords/size)
	}
	pieceSize := min(run.count*size, 4)
	leafType := integerOfSize(pieceSize)
	if isPadded {
		pieceSize = min(size, scalarSize)
		leafType = integerOfSize(pieceSize)
		if pieceSize == scalarSize {
			leafType = numeric.Int32
		}
	}
	run.piece = integerOfSize(pieceSize)
	pieces := piecesShape(leafType, run.count*size/pieceSize)
	for ; run.first < m.Length(); run.first += run.count {
		major, minor := m.Place(l.b, run.first)
		if order == grammar.CooperativeMatrixLayoutColumnMajorKHR {
			major, minor = minor, major
		}
		offset := major.Mul(stride).Add(minor.MulConst(int32(size)))
		if isPadded {
			offset = padOffset(offset, scalarSize)
		}
		p := *base
		p.shape, p.layout = pieces, layout{explicit: true}
		p.offset = 0
		p.terms = []term{{index: base.address(l.b, 1).Add(offset), stride: 1}}
		p.flaw = base.flaw.With(l.operand(options + 1).cells[0].flaw)
		run.pointer = &p
		visit(run)
	}
}

// padOffset returns where a byte of an array lies if each scalar of that size takes a word.
func padOffset(offset ir.Int, scalarSize int) ir.Int {
	return offset.ShrConst(bits.TrailingZeros(uint(scalarSize))).ShlConst(2).Or(offset.AndConst(uint32(scalarSize - 1)))
}

func integerOfSize(bytes int) numeric.Type {
	return [...]numeric.Type{1: numeric.Int8, 2: numeric.Int16, 4: numeric.Int32, 8: numeric.Int64}[bytes]
}

// piecesShape returns the shape of a vector of any length, for an explicit layout.
func piecesShape(typ numeric.Type, n int) *shape {
	piece := &shape{Type: &spirv.Type{Kind: spirv.Int, Width: typ.Width()}}
	piece.addScalars(typ, 1)
	t := &shape{Type: &spirv.Type{Kind: spirv.Vector, Elem: piece.Type, Len: n}}
	t.repeat(piece, n)
	return t
}

// regroup returns the bits of cells as others of another type, each with the flaws of those that it has bits of.
func (l *lowerer) regroup(cells []cell, to numeric.Type) []cell {
	regrouped := l.cellsOf(numeric.Reinterpret(scalarsOf(cells), to))
	for i := range regrouped {
		first := i * len(cells) / len(regrouped)
		regrouped[i].flaw = flawOf(cells[first:][:max(len(cells)/len(regrouped), 1)])
	}
	return regrouped
}

func resizeCells(cells []cell, to numeric.Type) []cell {
	for i, c := range cells {
		cells[i].Scalar = numeric.Convert(c.Scalar, to, false)
	}
	return cells
}

func (l *lowerer) loadMatrix(*spirv.Instruction) {
	t := l.resultShape()
	var cells []cell
	l.eachMatrixRun(t, 1, func(run matrixRun) {
		pieces := resizeCells(l.view(run.pointer).cells, run.piece)
		cells = append(cells, l.regroup(pieces, t.leaves[0].typ)...)
	})
	l.defineCells(cells...)
}

func (l *lowerer) storeMatrix(*spirv.Instruction) {
	v := l.operand(1)
	l.eachMatrixRun(v.shape, 2, func(run matrixRun) {
		t := run.pointer.shape
		pieces := resizeCells(l.regroup(v.cells[run.first:][:run.count], run.piece), t.leaves[0].typ)
		l.write(run.pointer, value{shape: t, cells: pieces})
	})
}
