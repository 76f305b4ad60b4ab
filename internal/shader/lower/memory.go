package lower

import (
	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// A memory is a storage that lies in regions: a buffer, workgroup memory, or a texel.
type memory struct {
	// number tells memories apart where pointers are values. Zero is the null pointer.
	number ir.Int
	// visit calls use with the region and offset of p. Unless single is set, it may do so several times,
	// for different lanes, or not at all.
	visit    func(p *pointer, writing bool, use func(r ir.Region, at ir.Int))
	single   bool
	readOnly bool
	inTurn   bool // see awaitTurn

	isBuffer, isWorkgroup bool
	variable              *spirv.Variable // nil if it is not known
}

// gather runs use for p, and merges what it gives.
func (m *memory) gather(l *lowerer, p *pointer, writing bool, leaves []leaf,
	use func(r ir.Region, at ir.Int) []cell) []cell {
	result := merger{l: l, several: !m.single}
	m.visit(p, writing, func(r ir.Region, at ir.Int) { result.give(use(r, at)) })
	return result.take(leaves)
}

func (m *memory) load(l *lowerer, p *pointer, leaves []leaf) []cell {
	l.awaitTurn(m)
	return m.gather(l, p, false, leaves, func(r ir.Region, at ir.Int) []cell {
		l.watchAccess(m, p.layout, leaves, r, at, diagnose.Access{Read: true})
		cells := l.loadLeaves(r, at, p.layout, leaves)
		l.spoilUnwritten(m, p.layout, leaves, r, at, cells)
		if l.isRobust(m) {
			l.zeroPastEnd(r, at, p.layout, leaves, cells)
		}
		return spoil(cells, l.boundsFlaw(m, p, r, at))
	})
}

// isRobust reports whether accesses past the end of m are well defined. Those through device addresses never are.
func (l *lowerer) isRobust(m *memory) bool {
	isPushed := m.variable != nil && m.variable.Storage == grammar.StorageClassPushConstant
	return l.config.ZeroPastEnd && m.isBuffer && m != l.addressed && !isPushed
}

func (m *memory) store(l *lowerer, p *pointer, leaves []leaf, cells []cell) {
	if m.readOnly {
		l.fail("it writes to memory that can only be read")
	}
	l.sinkCells(cells...)
	l.unlessHelper(func() {
		l.awaitTurn(m)
		m.visit(p, true, func(r ir.Region, at ir.Int) {
			l.sink(l.boundsFlaw(m, p, r, at))
			l.watchAccess(m, p.layout, leaves, r, at, diagnose.Access{Write: true})
			l.markWritten(m, p.layout, leaves, r, at)
			storeLeaves(r, at, p.layout, leaves, cells)
		})
	})
}

// visitElement is the visit of a pointer whose descriptor picks one of regions.
func (l *lowerer) visitElement(regions Regions, p *pointer, use func(ir.Region, ir.Int)) {
	at := p.address(l.b, 1)
	l.b.EachDistinct(p.descriptor, func(same ir.Int) { use(regions.At(same), at) })
}

func (l *lowerer) bufferMemory(number int, use *Use, arrayed bool) *memory {
	regions := l.config.Resources.Buffer(use.Variable)
	m := &memory{
		number: l.b.Int(int32(number)), single: !arrayed, readOnly: !isStorageBuffer(use.Variable),
		isBuffer: true, variable: use.Variable,
	}
	m.inTurn = l.takesTurns(use)
	m.visit = func(p *pointer, writing bool, visit func(ir.Region, ir.Int)) {
		if l.accumulates(use) {
			l.accumulator = use
			defer func() { l.accumulator = nil }()
		}
		switch {
		case writing && !use.Written: // a variable pointer that cannot lead here
		case arrayed:
			l.visitElement(regions, p, visit)
		default:
			visit(regions.At(l.zero()), p.address(l.b, 1))
		}
	}
	return m
}

func isStorageBuffer(v *spirv.Variable) bool {
	return v.Storage == grammar.StorageClassStorageBuffer ||
		v.Type.Innermost().Decorations.Has(grammar.DecorationBufferBlock)
}

// anyBuffer is the memory of a variable pointer: the buffer with the given number.
func (l *lowerer) anyBuffer(number ir.Int) *memory {
	inTurn := l.anyTakesTurns()
	return &memory{
		number: number, isBuffer: true, inTurn: inTurn,
		visit: func(p *pointer, writing bool, use func(ir.Region, ir.Int)) {
			isBuffer := func(r *resource) bool { return r.buffer != nil && !r.buffer.readOnly }
			l.eachResource(number, isBuffer, func(r *resource) { r.buffer.visit(p, writing, use) })
		},
	}
}

func (l *lowerer) addressedMemory() *memory {
	if !l.Addresses {
		l.fail("a device address cannot be used here")
	}
	return l.addressed
}

func (l *lowerer) declareAddressed() {
	regions := l.config.Resources.Addressed()
	l.addressed = &memory{
		number: l.zero(), isBuffer: true,
		visit: func(p *pointer, _ bool, use func(ir.Region, ir.Int)) {
			l.visitElement(regions, p, use)
		},
	}
	l.addressed.inTurn = l.addressesInTurn || l.config.AllInTurn
}

func (l *lowerer) workgroupVariable(v *spirv.Variable) *pointer {
	return &pointer{
		storage: l.workgroupMemory(l.b.Int(1), v), shape: l.shape(v.Type),
		layout: layout{explicit: l.workgroupExplicit},
		offset: uint32(l.workgroupOffsets[v]), descriptor: l.zero(),
	}
}

func (l *lowerer) workgroupBase() ir.Int {
	return l.config.GroupInRun.MulConst(int32(l.WorkgroupBytes))
}

func (l *lowerer) workgroupMemory(number ir.Int, v *spirv.Variable) *memory {
	return &memory{
		number: number, single: true, isWorkgroup: true, variable: v,
		visit: func(p *pointer, _ bool, use func(ir.Region, ir.Int)) {
			if l.workgroupExtent == 0 {
				return
			}
			at := p.address(l.b, 1)
			if p.loose() { // keep it out of the next workgroup's memory
				at = at.MinU(l.b.Int(int32(max(l.workgroupExtent-p.layout.extent(p.shape), 0))))
			}
			use(l.config.Workgroup, l.workgroupBase().Add(at))
		},
	}
}

func (l *lowerer) arrayLength(in *spirv.Instruction) {
	p := l.descend(l.pointerOperand(0), in.Args[1:])
	m, ok := p.storage.(*memory)
	if !ok || p.shape.Kind != spirv.RuntimeArray {
		l.fail("member %d is not a runtime array in a buffer", in.Args[1])
	}
	stride := l.b.Int(int32(max(p.layout.stride(p.shape), 1)))
	length := m.gather(l, p, false, []leaf{{typ: numeric.Int32}}, func(r ir.Region, at ir.Int) []cell {
		return []cell{intCell(r.Size().MaxU(at).Sub(at).DivU(stride))}
	})
	l.defineCells(l.integers(false, length[0].word())...)
}
