package lower

import (
	"math/bits"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// An access is a set of things that may be done through a pointer, or to an image.
type access uint32

const (
	reads access = 1 << iota // other than by a read-modify-write
	writes
	stores // writes other than by a read-modify-write
	atomics
	showsOrder    // an atomic whose order matters by itself
	indexes       // by a value that is not constant
	indexesWidely // into more than maxSelectBytes, or as a stack
	coherent      // it is meant to see, or be seen by, other invocations
	contended     // at an address that other workgroups may share
	reductions    // the first of one bit for each ir.AtomicOp
)

func (a access) atomicsShowOrder() bool {
	return a&(showsOrder|reductions<<ir.AtomicFloatAdd) != 0 || bits.OnesCount32(uint32(a/reductions)) > 1
}

// reduction returns the one kind of accumulating atomic, if that is all there is.
func (a access) reduction() (ir.AtomicOp, bool) {
	if a&(reads|stores|showsOrder) != 0 || bits.OnesCount32(uint32(a/reductions)) != 1 {
		return 0, false
	}
	return ir.AtomicOp(bits.TrailingZeros32(uint32(a / reductions))), true
}

// A flow carries accesses back from pointers and images to the variables that they may come from.
// Its nodes are instructions, and one more for all handles that pass through memory.
type flow struct {
	*Shader
	sources   []source
	latest    []int32 // by node: one more than the index of its last source
	marked    []int32
	spilled   int32  // the node of handles in memory
	addressed access // all that is done through device addresses
	atomicOps []*spirv.Instruction
	// storeCounts says how many stores each variable has, and longChains index more than maxStackSelects parts.
	storeCounts map[spirv.ID]int
	longChains  []indexing
}

type indexing struct{ chain, index spirv.ID }

type source struct{ node, next int32 }

func newFlow(s *Shader) flow {
	nodes := len(s.module.Instructions) + 1
	s.accesses = make([]access, nodes)
	s.tables = map[spirv.ID]spirv.ID{}
	s.members = map[spirv.ID]uint64{}
	return flow{Shader: s, latest: make([]int32, nodes), spilled: int32(nodes - 1), storeCounts: map[spirv.ID]int{}}
}

// mayHoldHandle reports whether a value of type t can lead to a variable.
func (s *Shader) mayHoldHandle(t *spirv.Type) bool { return t != nil && s.shape(t).handles }

func (f *flow) link(node, from int32) {
	f.sources = append(f.sources, source{from, f.latest[node]})
	f.latest[node] = int32(len(f.sources))
}

// derive notes that node may come from a value.
func (f *flow) derive(node int32, from spirv.ID) {
	def := f.module.Def(from)
	if f.mayHoldHandle(def.Type) {
		f.link(node, def.Index)
		f.noteMember(from, allMembers)
	}
}

func (f *flow) mark(id spirv.ID, a access) {
	def := f.module.Def(id)
	if def.Type != nil && f.shape(def.Type).isAddress() {
		f.addressed |= a
		return
	}
	if a&writes != 0 {
		f.noteMember(id, allMembers)
	}
	if a&^f.accesses[def.Index] != 0 {
		f.accesses[def.Index] |= a
		f.marked = append(f.marked, def.Index)
	}
}

const allMembers = ^uint64(0)

func memberBit(member uint64) uint64 { return 1 << min(member, 63) }

// noteMember records which members of an output block are touched, since glslang declares built-ins that it
// never writes.
func (f *flow) noteMember(id spirv.ID, members uint64) {
	v := f.module.Variable(id)
	if v != nil && v.Storage == grammar.StorageClassOutput {
		f.members[id] |= members
	}
}

func (f *flow) noteVariable(in *spirv.Instruction) {
	f.noteType(in)
	if len(in.Args) > 1 {
		f.noteStore(in.Result, in.ID(1))
	}
}

func (f *flow) noteType(in *spirv.Instruction) {
	f.Addresses = f.Addresses || in.Type != nil && f.shape(in.Type).addresses
}

func (f *flow) note(in *spirv.Instruction) {
	f.noteType(in)
	switch in.Op {
	case grammar.OpVariable:
		f.noteVariable(in)
	case grammar.OpLoad:
		f.mark(in.ID(0), reads)
		if f.mayHoldHandle(in.Type) {
			f.noteLoad(in)
		}
	case grammar.OpStore:
		f.noteStore(in.ID(0), in.ID(1))
	case grammar.OpCopyMemory:
		f.mark(in.ID(0), writes|stores)
		f.mark(in.ID(1), reads)
	case grammar.OpAtomicLoad:
		f.mark(in.ID(0), reads|atomics|showsOrder)
	case grammar.OpAtomicStore:
		f.mark(in.ID(0), writes|stores|atomics|showsOrder)
	case grammar.OpCooperativeMatrixLoadKHR:
		f.mark(in.ID(0), reads)
	case grammar.OpImageWrite, grammar.OpCooperativeMatrixStoreKHR:
		f.mark(in.ID(0), writes|stores)
	case grammar.OpAccessChain, grammar.OpInBoundsAccessChain:
		f.noteChain(in)
	case grammar.OpFunctionCall:
		callee := f.module.Function(in.ID(0))
		for i, param := range callee.Params {
			f.derive(param.Index, in.ID(i+1))
		}
		f.link(in.Index, f.index(callee.ID))
	case grammar.OpExtInst:
		if f.setName(in) == spirv.SetGLSL && storesSecondResult(in) && len(in.Args) > extOperand+1 {
			f.mark(in.ID(extOperand+1), writes|stores)
		}
	default:
		if _, ok := atomicKindOf(in.Op); ok {
			f.atomicOps = append(f.atomicOps, in)
		} else if f.mayHoldHandle(in.Type) {
			f.module.EachID(in, func(id spirv.ID) { f.derive(in.Index, id) })
		}
	}
}

func (f *flow) noteTerminator(function *spirv.Function, in *spirv.Instruction) {
	if in.Op == grammar.OpReturnValue {
		f.derive(f.index(function.ID), in.ID(0))
	}
}

func (f *flow) noteLoad(in *spirv.Instruction) {
	t := f.module.TypeOf(in.ID(0))
	if t != nil && t.Storage == grammar.StorageClassUniformConstant {
		f.derive(in.Index, in.ID(0))
	} else {
		f.link(in.Index, f.spilled)
	}
}

func (f *flow) noteStore(target, stored spirv.ID) {
	f.derive(f.spilled, stored)
	f.storeCounts[target]++
	variable, constant := f.module.Def(target), f.module.Def(stored)
	isPrivate := variable.Op == grammar.OpVariable &&
		(variable.Type.Storage == grammar.StorageClassFunction || variable.Type.Storage == grammar.StorageClassPrivate)
	isFixed := constant.Op == grammar.OpConstantComposite || constant.Op == grammar.OpConstantCompositeReplicateEXT
	if isPrivate && isFixed && (f.tables[target] == 0 || f.tables[target] == stored) {
		f.tables[target] = stored
		return
	}
	f.mark(target, writes|stores)
}

func (f *flow) noteChain(in *spirv.Instruction) {
	base := f.module.Def(in.ID(0))
	if base.Type == nil || base.Type.Kind != spirv.Pointer {
		return
	}
	f.link(in.Index, base.Index)
	members, t := allMembers, f.shape(base.Type.Elem)
	for i := 1; i < len(in.Args) && t != nil; i++ {
		member, known := f.module.Scalar(in.ID(i))
		if t.Kind == spirv.Struct && known && member < uint64(t.count) {
			t = t.members[member]
			if i == 1 {
				members = memberBit(member)
			}
			continue
		}
		if !isConstant(f.module.Def(in.ID(i)).Op) {
			f.mark(in.Result, indexes)
			if t.size > maxSelectBytes {
				f.mark(in.Result, indexesWidely)
			}
			if t.count > maxStackSelects {
				f.longChains = append(f.longChains, indexing{in.Result, in.ID(i)})
			}
		}
		t = t.elem
	}
	f.noteMember(in.ID(0), members)
}

// markStacks sends to memory the arrays whose index is a variable that moves both ways, such as a stack's top.
// A loop's counter has just two stores, and unrolling may yet make it a constant.
func (f *flow) markStacks() {
	for _, c := range f.longChains {
		index := f.module.Def(c.index)
		if index.Op == grammar.OpLoad && f.storeCounts[index.ID(0)] > 2 {
			f.mark(c.chain, indexesWidely)
		}
	}
}

// markAtomics comes last, because it must know which results are used.
func (f *flow) markAtomics() {
	if len(f.atomicOps) == 0 {
		return
	}
	used := make([]bool, len(f.accesses))
	use := func(id spirv.ID) { used[f.index(id)] = true }
	f.eachInstruction(func(_ *spirv.Function, in *spirv.Instruction) { f.module.EachID(in, use) })
	f.usedAtomics = map[*spirv.Instruction]bool{}
	for _, in := range f.atomicOps {
		f.usedAtomics[in] = used[in.Index]
		f.readsAtomically = f.readsAtomically || used[in.Index]
		kind, _ := atomicKindOf(in.Op)
		if kind.accumulates() && in.Type.Width == 32 && !used[in.Index] {
			f.mark(in.ID(0), writes|atomics|reductions<<kind.op)
		} else {
			f.mark(in.ID(0), writes|atomics|showsOrder)
		}
	}
}

func (f *flow) finish() {
	f.markStacks()
	f.markAtomics()
	f.markSharing()
	f.propagate()
}

func (f *flow) propagate() {
	for len(f.marked) > 0 {
		node := f.marked[len(f.marked)-1]
		f.marked = f.marked[:len(f.marked)-1]
		for at := f.latest[node]; at != 0; at = f.sources[at-1].next {
			from := f.sources[at-1].node
			if f.accesses[node]&^f.accesses[from] != 0 {
				f.accesses[from] |= f.accesses[node]
				f.marked = append(f.marked, from)
			}
		}
	}
}
