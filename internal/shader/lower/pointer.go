package lower

import (
	"cmp"
	"math"
	"slices"

	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// A storage is what a pointer points into. Its methods take the leaves of the pointer's shape.
type storage interface {
	load(l *lowerer, p *pointer, leaves []leaf) []cell
	store(l *lowerer, p *pointer, leaves []leaf, cells []cell)
}

// A pointer is a place in a storage: offset, plus each of terms. It never changes once it is shared.
type pointer struct {
	storage storage
	shape   *shape
	layout  layout
	offset  uint32
	terms   []term

	// descriptor picks one of a variable's descriptors, or the buffer of a device address.
	descriptor ir.Int
	// descriptors is set while shape is an array of them.
	descriptors bool

	flaw diagnose.Flaw // of its indices
}

// A term is the part of an offset that comes from one index.
type term struct {
	index  ir.Int
	stride uint32
	count  int // of values that index can have; zero if any
}

// address returns p's offset in units of unit bytes.
func (p *pointer) address(b *ir.Builder, unit uint32) ir.Int {
	var total ir.Int
	for _, t := range p.terms {
		part := t.index.Mul(b.Uint(t.stride / unit))
		if ir.Value(total).Valid() {
			total = total.Add(part)
		} else {
			total = part
		}
	}
	if !ir.Value(total).Valid() {
		return b.Uint(p.offset / unit)
	}
	return displace(total, p.offset/unit)
}

func displace(x ir.Int, by uint32) ir.Int {
	if by == 0 {
		return x
	}
	return x.AddConst(int32(by))
}

// loose reports whether p may have left the variable that it began in.
func (p *pointer) loose() bool { return len(p.terms) > 0 && p.terms[0].count == 0 }

func (l *lowerer) pointerOperand(i int) *pointer {
	v := l.operand(i)
	if v.shape.Kind != spirv.Pointer {
		l.fail("%s is not a pointer", l.module.Describe(l.in.ID(i)))
	}
	return v.at
}

// part returns a pointer to part i of what p points to.
func (l *lowerer) part(p *pointer, i int) *pointer {
	inner := *p
	l.enter(&inner, intCell(l.b.Int(int32(i))))
	return &inner
}

// enter moves p to a part of what it points to.
func (l *lowerer) enter(p *pointer, index cell) {
	t := p.shape
	switch {
	case t.Kind == spirv.Struct:
		bits, ok := index.Constant()
		if !ok {
			l.fail("the index of a struct's member must be a constant")
		}
		i := l.validPart(t, uint32(min(bits, math.MaxUint32)))
		offset, inner := p.layout.member(t, i)
		p.shape = t.members[i]
		p.layout = inner
		p.offset += uint32(offset)
	case t.elem == nil:
		l.fail("%v cannot be indexed", t)
	case p.descriptors:
		at := index.Index()
		if t.count > 0 {
			at = l.clampIndex(index, t.count)
		}
		p.descriptor = p.descriptor.MulConst(int32(t.count)).Add(at)
		p.shape, p.descriptors = t.elem, t.elem.isArray()
	case t.count == 0 || t.Kind == spirv.Vector && isBuffer(p.storage):
		// The region's bounds take over, so it is enough that the offset cannot wrap. Vectors are here because
		// every driver lets their indices run on into the buffer, and Vulkan's conformance tests count on it.
		stride := max(p.layout.stride(t), 1)
		l.advance(p, index.Index().MinU(l.b.Uint(1<<31/uint32(stride))), stride, math.MaxInt32)
	default:
		count := max(t.count, l.patchVertices(p))
		l.advance(p, l.clampIndex(index, count), p.layout.stride(t), count)
	}
}

func isBuffer(s storage) bool {
	m, ok := s.(*memory)
	return ok && m.isBuffer
}

func (l *lowerer) advance(p *pointer, index ir.Int, stride, count int) {
	if n, ok := index.Constant(); ok {
		p.offset += n * uint32(stride)
	} else {
		p.terms = append(slices.Clip(p.terms), term{index, uint32(stride), count})
	}
	p.shape = p.shape.elem
}

// clampIndex turns an index that is negative or too large into the last one.
func (l *lowerer) clampIndex(index cell, count int) ir.Int {
	return index.Index().MinU(l.b.Int(int32(count - 1)))
}

func (l *lowerer) accessChain(in *spirv.Instruction) {
	p, first := *l.pointerOperand(0), 1
	if in.Op == grammar.OpPtrAccessChain || in.Op == grammar.OpInBoundsPtrAccessChain {
		l.slide(&p, l.scalar(1, spirv.Int).Index())
		first++
	}
	for i := first; i < len(in.Args); i++ {
		index := l.scalar(i, spirv.Int)
		p.flaw = p.flaw.With(l.indexFlaw(index, p.shape)).With(l.descriptorFlaw(index, &p))
		l.enter(&p, index)
	}
	l.definePointer(&p)
}

// elementStride is the distance between neighbours of what the first operand points to.
func (l *lowerer) elementStride() int {
	base := l.operand(0)
	y := base.at.layout
	if y.explicit { // OpPtrDiff's operands need not be decorated
		return cmp.Or(base.shape.Stride, y.extent(base.at.shape))
	}
	return base.at.shape.size
}

// slide moves p by a number of elements, as if it pointed into an array.
func (l *lowerer) slide(p *pointer, elements ir.Int) {
	if n, ok := elements.Constant(); ok && n == 0 {
		return
	}
	if l.addressable(p) == nil {
		return
	}
	if l.operand(0).shape.Storage == grammar.StorageClassStorageBuffer &&
		p.shape.Decorations.Has(grammar.DecorationBlock) {
		p.descriptor = p.descriptor.Add(elements)
		return
	}
	moved := p.address(l.b, 1).Add(elements.MulConst(int32(l.elementStride())))
	p.offset, p.terms = 0, []term{{index: moved, stride: 1}}
}

// addressable returns the memory of a pointer that is used as a value, or nil if it is null.
func (l *lowerer) addressable(p *pointer) *memory {
	m, ok := p.storage.(*memory)
	if !ok && p.storage != (nowhere{}) || ok && !ir.Value(m.number).Valid() {
		l.fail("only pointers into buffers and workgroup memory can be selected, stored, compared or moved")
	}
	return m
}

func (l *lowerer) pointerDifference(*spirv.Instruction) {
	a, b := l.pointerOperand(0), l.pointerOperand(1)
	elements := a.address(l.b, 1).Sub(b.address(l.b, 1)).Div(l.b.Int(int32(max(l.elementStride(), 1))))
	l.defineCells(l.integers(true, elements)...)
}

// integers returns words as the components of the result, whatever its width.
func (l *lowerer) integers(signed bool, words ...ir.Int) []cell {
	typ := numeric.TypeOf(l.in.Type)
	if !typ.IsInt() {
		l.fail("its result cannot be of type %v", l.in.Type)
	}
	cells := l.newCells(len(words))
	for i, word := range words {
		high := l.zero()
		if signed && typ.Wide() {
			high = word.SarConst(31)
		}
		cells[i].Scalar = numeric.FromBits(typ, word, high)
	}
	return cells
}

// encode returns a pointer of type t as cells.
func (l *lowerer) encode(p *pointer, t *shape) []cell {
	m := l.addressable(p)
	switch {
	case m == nil:
		return l.zeros(t.leaves)
	case t.isAddress():
		return []cell{{Scalar: numeric.FromBits(numeric.Int64, p.address(l.b, 1), p.descriptor)}}
	default:
		return []cell{intCell(m.number), intCell(p.descriptor), intCell(p.address(l.b, 1))}
	}
}

// decode is the inverse of encode.
func (l *lowerer) decode(cells []cell, t *shape) *pointer {
	p := &pointer{shape: l.shape(t.Elem), layout: layout{explicit: true}}
	if t.isAddress() {
		low, high := cells[0].Bits()
		p.storage = l.addressedMemory()
		p.descriptor = high
		p.terms = []term{{index: low, stride: 1}}
		return p
	}
	p.descriptor = cells[1].word()
	p.terms = []term{{index: cells[2].word(), stride: 1}}
	switch t.Storage {
	case grammar.StorageClassWorkgroup:
		p.storage = l.workgroupMemory(cells[0].word(), nil)
		p.layout.explicit = l.workgroupExplicit
	case grammar.StorageClassStorageBuffer, grammar.StorageClassUniform:
		p.storage = l.anyBuffer(cells[0].word())
		p.descriptors = holdsBlocks(t.Elem)
	default:
		p.storage = nowhere{}
	}
	return p
}

func holdsBlocks(t *spirv.Type) bool {
	block := t.Innermost()
	return block != t && (block.Decorations.Has(grammar.DecorationBlock) ||
		block.Decorations.Has(grammar.DecorationBufferBlock))
}

// reinterpret lowers the casts between device addresses and integers.
func (l *lowerer) reinterpret(*spirv.Instruction) {
	from, to := l.operand(0), l.resultShape()
	cells := l.split(from)
	if !from.shape.isAddress() && !to.isAddress() || len(cells) == 0 || !cells[0].Type.IsInt() || len(to.leaves) == 0 {
		l.fail("%v cannot be cast to %v", from.shape, to)
	}
	low, high := cells[0].Uint(), l.zero()
	switch {
	case cells[0].Type.Wide():
		low, high = cells[0].Bits()
	case len(cells) == 2:
		high = cells[1].word()
	}
	if len(to.leaves) == 2 {
		l.defineCells(intCell(low), intCell(high))
	} else {
		l.defineCells(cell{Scalar: numeric.FromBits(to.leaves[0].typ, low, high)})
	}
}
