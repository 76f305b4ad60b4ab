package spirv

import "github.com/spvrun/spvrun/internal/shader/grammar"

// usage says what an entry point may do with each variable.
type usage struct{ used, written, compared map[ID]bool }

// tracer follows pointers, images and samplers back to the variables that they may come from.
type tracer struct {
	*Module
	// inflow holds the sources that an ID's own instruction does not show:
	// a parameter's arguments, a function's results, and what is stored in a variable.
	inflow          map[ID][]ID
	writes, compare []ID
}

func (e *EntryPoint) usage() usage {
	t := tracer{Module: e.Module, inflow: map[ID][]ID{}}
	for _, f := range t.reachable(e.Function) {
		for i := range f.body {
			t.note(f, &f.body[i])
		}
	}
	use := usage{used: make(map[ID]bool, len(e.Used)), written: t.origins(t.writes), compared: t.origins(t.compare)}
	for _, v := range e.Used {
		use.used[v.ID] = true
	}
	return use
}

// isHandle reports whether a value can refer to a bound resource. A device address refers to none.
func isHandle(t *Type) bool {
	if t == nil {
		return false
	}
	t = t.Innermost()
	switch t.Kind {
	case Image, Sampler, SampledImage:
		return true
	case Pointer:
		return t.Storage != grammar.StorageClassPhysicalStorageBuffer
	}
	return false
}

func (t *tracer) note(f *Function, in *Instruction) {
	switch in.Op {
	case grammar.OpStore:
		t.noteWrite(in.ID(0))
		if isHandle(t.TypeOf(in.ID(1))) {
			t.flow(in.ID(1), t.base(in.ID(0)))
		}
	case grammar.OpCopyMemory, grammar.OpCopyMemorySized, grammar.OpImageWrite, grammar.OpAtomicStore,
		grammar.OpAtomicExchange, grammar.OpAtomicCompareExchange, grammar.OpAtomicCompareExchangeWeak,
		grammar.OpAtomicIIncrement, grammar.OpAtomicIDecrement, grammar.OpAtomicIAdd, grammar.OpAtomicISub,
		grammar.OpAtomicSMin, grammar.OpAtomicUMin, grammar.OpAtomicSMax, grammar.OpAtomicUMax, grammar.OpAtomicAnd,
		grammar.OpAtomicOr, grammar.OpAtomicXor, grammar.OpAtomicFAddEXT, grammar.OpAtomicFMinEXT,
		grammar.OpAtomicFMaxEXT, grammar.OpCooperativeMatrixStoreKHR:
		t.noteWrite(in.ID(0))
	case grammar.OpExtInst:
		op := grammar.GLSL(in.Args[1])
		if t.setKind(in.ID(0)) == grammar.KindGLSL && (op == grammar.GLSLModf || op == grammar.GLSLFrexp) {
			t.noteWrite(in.ID(3))
		}
	case grammar.OpImageSampleDrefImplicitLod, grammar.OpImageSampleDrefExplicitLod,
		grammar.OpImageSampleProjDrefImplicitLod, grammar.OpImageSampleProjDrefExplicitLod, grammar.OpImageDrefGather,
		grammar.OpImageSparseSampleDrefImplicitLod, grammar.OpImageSparseSampleDrefExplicitLod,
		grammar.OpImageSparseDrefGather:
		t.compare = append(t.compare, in.ID(0))
	case grammar.OpFunctionCall:
		for i, param := range t.Function(in.ID(0)).Params {
			t.flow(in.ID(i+1), param.Result)
			if isHandle(param.Type) && param.Type.Kind == Pointer && isHandle(param.Type.Elem) &&
				isPrivate(param.Type) {
				t.flow(param.Result, t.base(in.ID(i+1))) // the callee may store a handle through it
			}
		}
	case grammar.OpReturnValue:
		t.flow(in.ID(0), f.ID)
	}
}

func (t *tracer) flow(from, to ID) {
	if isHandle(t.TypeOf(from)) {
		t.inflow[to] = append(t.inflow[to], from)
	}
}

func isPrivate(t *Type) bool {
	return t.Kind == Pointer && (t.Storage == grammar.StorageClassFunction || t.Storage == grammar.StorageClassPrivate)
}

func (t *tracer) noteWrite(target ID) {
	typ := t.TypeOf(target)
	if isHandle(typ) && !isPrivate(typ) {
		t.writes = append(t.writes, target)
	}
}

// base strips the access chains off a pointer.
func (t *tracer) base(id ID) ID {
	for in := t.Def(id); in.Op == grammar.OpAccessChain || in.Op == grammar.OpInBoundsAccessChain; in = t.Def(id) {
		id = in.ID(0)
	}
	return id
}

// origins returns every ID that the given handles may derive from.
func (t *tracer) origins(pending []ID) map[ID]bool {
	seen := map[ID]bool{}
	for len(pending) > 0 {
		id := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if seen[id] {
			continue
		}
		seen[id] = true
		pending = append(pending, t.inflow[id]...)
		in := t.Def(id)
		if in.Op == grammar.OpFunctionCall {
			pending = append(pending, in.ID(0))
		} else {
			t.EachID(in, func(operand ID) {
				if isHandle(t.TypeOf(operand)) {
					pending = append(pending, operand)
				}
			})
		}
	}
	return seen
}
