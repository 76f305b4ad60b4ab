package lower

import (
	"slices"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/spirv"
)

// eachInstruction visits the bodies and terminators of all blocks that can run, in no particular order.
func (s *Shader) eachInstruction(visit func(*spirv.Function, *spirv.Instruction)) {
	for f, p := range s.plans {
		for _, block := range p.blocks {
			for i := range block.Body {
				visit(f, &block.Body[i])
			}
			visit(f, block.Terminator)
		}
	}
}

// markSharing finds the accesses by which the workgroups of a compute shader may meet.
func (f *flow) markSharing() {
	if f.Entry.Model != grammar.ExecutionModelGLCompute {
		return
	}
	for _, v := range f.Entry.Used {
		if isCoherent(v.Decorations) || hasCoherentMember(v.Type.Innermost()) {
			f.mark(v.ID, coherent)
		}
	}
	f.eachInstruction(func(_ *spirv.Function, in *spirv.Instruction) {
		if f.isCoherentAccess(in) {
			f.mark(in.ID(0), coherent)
		}
	})
}

func isCoherent(d spirv.Decorations) bool {
	return d.Has(grammar.DecorationCoherent) || d.Has(grammar.DecorationVolatile)
}

func hasCoherentMember(t *spirv.Type) bool {
	return slices.ContainsFunc(t.Members, func(m spirv.Member) bool { return isCoherent(m.Decorations) })
}

// isCoherentAccess reports whether an instruction asks to see, or be seen by, other invocations. The Vulkan memory
// model says so in operands, and the older one in the block that a device address points to.
func (s *Shader) isCoherentAccess(in *spirv.Instruction) bool {
	const (
		pointerBits = grammar.MemoryAccessVolatile | grammar.MemoryAccessMakePointerVisible |
			grammar.MemoryAccessMakePointerAvailable
		texelBits = grammar.ImageOperandsVolatileTexel | grammar.ImageOperandsMakeTexelVisible |
			grammar.ImageOperandsMakeTexelAvailable
	)
	has := func(operand int, bits uint32) bool { return operand < len(in.Args) && in.Args[operand]&bits != 0 }
	switch in.Op {
	case grammar.OpLoad:
		return has(1, uint32(pointerBits))
	case grammar.OpStore:
		return has(2, uint32(pointerBits))
	case grammar.OpImageRead:
		return has(2, uint32(texelBits))
	case grammar.OpImageWrite:
		return has(3, uint32(texelBits))
	case grammar.OpAccessChain, grammar.OpInBoundsAccessChain:
		base := s.module.TypeOf(in.ID(0))
		return base != nil && s.shape(base).isAddress() && hasCoherentMember(base.Elem)
	}
	return false
}

// findOrder decides whether the order of a shader's effects can show, and which resources then wait for turns.
func (a *analysis) findOrder() {
	if a.Entry.Model != grammar.ExecutionModelGLCompute {
		for i := range a.Uses {
			use := &a.Uses[i]
			use.Deferred = false
			use.inTurn = use.Written || use.Aliased && a.SideEffects && isWritable(use.Variable)
		}
		a.addressesInTurn = a.WritesAddresses
		return
	}
	a.Ordered = a.Ordered || a.mayWaitForEarlierWorkgroup()
	if !a.Ordered {
		return
	}
	a.flow.markContended()
	for i := range a.Uses {
		use := &a.Uses[i]
		uses := a.accesses[a.index(use.Variable.ID)]
		isShared := use.Written && uses&(atomics|contended) != 0 || uses&coherent != 0
		use.inTurn = isShared && !use.Reduced
	}
	a.addressesInTurn = a.WritesAddresses && a.flow.addressed&(atomics|contended|coherent) != 0
	a.limitDeferral()
}

// limitDeferral keeps buffers Deferred only if no strip is ever suspended for a turn, since a log is in the order
// in which the strips ran.
func (a *analysis) limitDeferral() {
	waits := func(use Use) bool { return use.inTurn && (!use.Deferred || use.Aliased || use.Count != 1) }
	if a.addressesInTurn || slices.ContainsFunc(a.Uses, waits) {
		for i := range a.Uses {
			a.Uses[i].Deferred = false
		}
	}
}

func isWritable(v *spirv.Variable) bool {
	image := v.Type.Innermost().Image
	return isStorageBuffer(v) || image.Storage && image.Dim != grammar.DimSubpassData
}

// mayWaitForEarlierWorkgroup reports whether a loop could be polling a coherent word that the shader writes.
func (a *analysis) mayWaitForEarlierWorkgroup() bool {
	var all access
	if a.flow.addressed&coherent != 0 {
		all = a.flow.addressed
	}
	for _, use := range a.Uses {
		uses := a.accesses[a.index(use.Variable.ID)]
		if uses&coherent != 0 {
			all |= uses
		}
	}
	return a.hasLoops && all&reads != 0 && all&writes != 0
}

// takesTurns reports whether the accesses to a resource wait for their run's turn.
func (l *lowerer) takesTurns(use *Use) bool {
	return !l.accumulates(use) && (use.inTurn || l.config.AllInTurn && isWritable(use.Variable))
}

func (l *lowerer) accumulates(use *Use) bool {
	return l.config.Accumulate != nil && (use.Reduced || use.Deferred)
}

// awaitTurn belongs in front of each access to m.
func (l *lowerer) awaitTurn(m *memory) {
	if m.inTurn {
		l.b.AwaitTurn()
	}
}

// awaitImageTurn belongs in front of each access to the texels of h.
func (l *lowerer) awaitImageTurn(h handle) {
	if l.imageTakesTurns(h) {
		l.b.AwaitTurn()
	}
}

func (l *lowerer) imageTakesTurns(h handle) bool {
	if use := l.useOf(h); use != nil {
		return l.takesTurns(use)
	}
	return h.Storage && l.anyTakesTurns()
}

func (l *lowerer) anyTakesTurns() bool {
	for i := range l.Uses {
		if l.takesTurns(&l.Uses[i]) {
			return true
		}
	}
	return false
}
