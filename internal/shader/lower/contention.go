package lower

import (
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/spirv"
)

// An origin is a set of the things that a value is computed from, other than constants and uniforms.
type origin uint8

const (
	fromPlace origin = 1 << iota // GlobalInvocationId or WorkgroupId
	fromData                     // a storage buffer, an image or workgroup memory
)

// origins follows values through instructions and variables, whatever their order.
type origins struct {
	*Shader
	of      []origin  // by instruction
	readers [][]int32 // of each instruction's value
	changed []int32
}

// markContended marks the accesses at which two workgroups may well meet, as in a table of visited nodes.
// The others have an address that follows from the invocation's place alone, as in particles[id.x].
// Those need no turn: if two workgroups share such an address, it is a plain data race.
func (f *flow) markContended() {
	o := origins{Shader: f.Shader, of: make([]origin, len(f.accesses)), readers: make([][]int32, len(f.accesses))}
	for _, v := range f.Entry.Used {
		builtIn, ok := v.Decorations.BuiltIn()
		if ok && (builtIn == grammar.BuiltInGlobalInvocationId || builtIn == grammar.BuiltInWorkgroupId) {
			o.add(f.index(v.ID), fromPlace)
		}
	}
	f.eachInstruction(o.note)
	o.spread()
	markUnlessOwn := func(target, address spirv.ID) {
		if o.of[f.index(address)] != fromPlace {
			f.mark(target, contended)
		}
	}
	f.eachInstruction(func(_ *spirv.Function, in *spirv.Instruction) {
		switch in.Op {
		case grammar.OpLoad, grammar.OpStore, grammar.OpCooperativeMatrixLoadKHR, grammar.OpCooperativeMatrixStoreKHR:
			if isMemory(f.module.TypeOf(in.ID(0))) {
				markUnlessOwn(in.ID(0), in.ID(0))
			}
		case grammar.OpCopyMemory:
			markUnlessOwn(in.ID(0), in.ID(0))
			markUnlessOwn(in.ID(1), in.ID(1))
		case grammar.OpImageRead, grammar.OpImageWrite:
			markUnlessOwn(in.ID(0), in.ID(1))
		}
	})
	f.propagate()
}

// isMemory reports whether a pointer of this type leads to a buffer or to workgroup memory.
func isMemory(pointer *spirv.Type) bool {
	if pointer == nil {
		return false
	}
	switch pointer.Storage {
	case grammar.StorageClassStorageBuffer, grammar.StorageClassUniform, grammar.StorageClassPhysicalStorageBuffer,
		grammar.StorageClassWorkgroup:
		return true
	}
	return false
}

func (o *origins) note(function *spirv.Function, in *spirv.Instruction) {
	_, isAtomic := atomicKindOf(in.Op)
	switch {
	case in.Op == grammar.OpStore || in.Op == grammar.OpCopyMemory:
		if !isMemory(o.module.TypeOf(in.ID(0))) {
			o.link(o.rootOf(in.ID(0)).Index, o.index(in.ID(1)))
		}
	case in.Op == grammar.OpReturnValue:
		o.link(o.index(function.ID), o.index(in.ID(0)))
	case in.Op == grammar.OpFunctionCall:
		o.noteCall(in)
	case in.Op == grammar.OpLoad && o.holdsData(in.ID(0)), in.Op == grammar.OpAtomicLoad, isAtomic,
		in.Op == grammar.OpImageRead, in.Op == grammar.OpImageFetch, in.Op == grammar.OpCooperativeMatrixLoadKHR:
		o.add(in.Index, fromData)
	case in.Result != 0:
		o.module.EachID(in, func(id spirv.ID) { o.link(in.Index, o.index(id)) })
	}
}

func (o *origins) noteCall(in *spirv.Instruction) {
	callee := o.module.Function(in.ID(0))
	o.link(in.Index, o.index(callee.ID))
	for i, param := range callee.Params {
		arg := in.ID(i + 1)
		o.link(param.Index, o.index(arg))
		if param.Type.Kind == spirv.Pointer && !isMemory(param.Type) {
			o.link(o.rootOf(arg).Index, param.Index)
		}
	}
}

// rootOf returns the variable or parameter that a pointer was taken from.
func (s *Shader) rootOf(pointer spirv.ID) *spirv.Instruction {
	const maxLinks = 64 // a broken module may have a cycle
	in := s.module.Def(pointer)
	for range maxLinks {
		if in.Op != grammar.OpAccessChain && in.Op != grammar.OpInBoundsAccessChain {
			break
		}
		in = s.module.Def(in.ID(0))
	}
	return in
}

func (o *origins) holdsData(pointer spirv.ID) bool {
	v := o.module.Variable(o.rootOf(pointer).Result)
	isUniform := v != nil && v.Storage == grammar.StorageClassUniform && !isStorageBuffer(v)
	return isMemory(o.module.TypeOf(pointer)) && !isUniform
}

func (o *origins) link(reader, from int32) { o.readers[from] = append(o.readers[from], reader) }

func (o *origins) add(node int32, more origin) {
	if more&^o.of[node] != 0 {
		o.of[node] |= more
		o.changed = append(o.changed, node)
	}
}

func (o *origins) spread() {
	for len(o.changed) > 0 {
		node := o.changed[len(o.changed)-1]
		o.changed = o.changed[:len(o.changed)-1]
		for _, reader := range o.readers[node] {
			o.add(reader, o.of[node])
		}
	}
}
