package lower

import (
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/spirv"
)

// intervals cuts a compute shader at its barriers. An interval is all code that control flow joins without passing
// one, so two accesses to workgroup memory can race only if they share an interval. Most kernels write a tile in one
// interval and read it many times in the next, and those reads then need no watching.
//
// The code that follows an instruction (a label, a barrier or a call) is named by that instruction's index. So is
// the code after a function's return, by its OpFunction.
type intervals struct {
	*Shader
	parents  []int32 // a union-find forest; each is one more than an index, or zero at a root
	contents map[int32][]*spirv.Instruction
	waits    map[*spirv.Function]bool                 // whether it has a barrier, or calls what has
	bodies   map[*spirv.Function][]*spirv.Instruction // the contents of those that have none
}

// quietAccesses says of each access to workgroup memory whether it cannot race, as only loads and atomics can be.
func (s *Shader) quietAccesses() map[*spirv.Instruction]bool {
	if s.workgroupExtent == 0 {
		return nil
	}
	n := intervals{
		Shader: s, parents: make([]int32, len(s.module.Instructions)), contents: map[int32][]*spirv.Instruction{},
		waits: map[*spirv.Function]bool{}, bodies: map[*spirv.Function][]*spirv.Instruction{},
	}
	n.cut(s.Entry.Function)
	merged := map[int32][]*spirv.Instruction{}
	for start, list := range n.contents {
		merged[n.root(start)] = append(merged[n.root(start)], list...)
	}
	quiet := map[*spirv.Instruction]bool{}
	for _, list := range merged {
		n.judge(n.expand(nil, list, map[*spirv.Function]bool{}), quiet)
	}
	return quiet
}

func (n *intervals) root(i int32) int32 {
	for n.parents[i] != 0 {
		parent := n.parents[i] - 1
		if n.parents[parent] != 0 {
			n.parents[i] = n.parents[parent]
		}
		i = parent
	}
	return i
}

func (n *intervals) join(a, b int32) {
	a, b = n.root(a), n.root(b)
	if a != b {
		n.parents[a] = b + 1
	}
}

func (n *intervals) isBarrier(in *spirv.Instruction) bool {
	if in.Op != grammar.OpControlBarrier {
		return false
	}
	scope, known := n.module.Scalar(in.ID(0))
	return known && grammar.Scope(scope) == grammar.ScopeWorkgroup && n.module.Def(in.ID(0)).Op == grammar.OpConstant
}

func (n *intervals) calleeOf(in *spirv.Instruction) *spirv.Function {
	if in.Op != grammar.OpFunctionCall {
		return nil
	}
	return n.module.Function(in.ID(0))
}

// cut joins the code of f and its callees, and reports whether it has a barrier. A function without one stays out of
// its callers' intervals, or it would join them all.
func (n *intervals) cut(f *spirv.Function) bool {
	if waits, done := n.waits[f]; done {
		return waits
	}
	waits := false
	for _, block := range n.plans[f].blocks {
		here := n.index(block.ID)
		for i := range block.Body {
			in := &block.Body[i]
			callee := n.calleeOf(in)
			switch {
			case n.isBarrier(in):
				here, waits = in.Index, true
			case callee != nil && n.cut(callee):
				n.join(here, n.index(callee.Blocks[0].ID))
				here, waits = n.index(callee.ID), true
			case callee != nil || n.workgroupAccess(in) != 0:
				n.contents[here] = append(n.contents[here], in)
			}
		}
		n.module.EachID(block.Terminator, func(id spirv.ID) {
			if n.module.Block(id) != nil {
				n.join(here, n.index(id))
			}
		})
		op := block.Terminator.Op
		if op == grammar.OpReturn || op == grammar.OpReturnValue || op == grammar.OpUnreachable {
			n.join(here, n.index(f.ID))
		}
	}
	n.waits[f] = waits
	if !waits && f != n.Entry.Function {
		n.gather(f)
	}
	return waits
}

// gather moves the contents of a function without barriers out of the intervals, to where expand finds them.
func (n *intervals) gather(f *spirv.Function) {
	var all []*spirv.Instruction
	for _, block := range n.plans[f].blocks {
		all = append(all, n.contents[n.index(block.ID)]...)
		delete(n.contents, n.index(block.ID))
	}
	n.bodies[f] = all
}

// expand appends accesses to list, with those of each callee in place of the calls.
func (n *intervals) expand(list, contents []*spirv.Instruction, seen map[*spirv.Function]bool) []*spirv.Instruction {
	for _, in := range contents {
		callee := n.calleeOf(in)
		switch {
		case callee == nil:
			list = append(list, in)
		case !seen[callee]:
			seen[callee] = true
			list = n.expand(list, n.bodies[callee], seen)
		}
	}
	return list
}

// workgroupAccess says what an instruction does to workgroup memory: reads, stores, or atomics with or without writes.
func (s *Shader) workgroupAccess(in *spirv.Instruction) access {
	touches := false
	s.module.EachID(in, func(id spirv.ID) {
		t := s.module.TypeOf(id)
		touches = touches || t != nil && t.Kind == spirv.Pointer && t.Storage == grammar.StorageClassWorkgroup
	})
	_, modifies := atomicKindOf(in.Op)
	switch {
	case !touches:
		return 0
	case in.Op == grammar.OpLoad || in.Op == grammar.OpCooperativeMatrixLoadKHR:
		return reads
	case in.Op == grammar.OpAtomicLoad:
		return atomics
	case modifies || in.Op == grammar.OpAtomicStore:
		return atomics | writes
	case in.Type != nil && in.Type.Kind == spirv.Pointer:
		return 0 // it only works out a pointer
	case in.Op == grammar.OpCopyMemory:
		return reads | stores | writes
	}
	return stores | writes
}

// target returns the variable that an access is to, or nil if it may be any.
func (n *intervals) target(in *spirv.Instruction) *spirv.Variable {
	if in.Op == grammar.OpCopyMemory || n.workgroupExplicit {
		return nil
	}
	v := n.module.Variable(n.rootOf(in.ID(0)).Result)
	if v != nil && v.Storage == grammar.StorageClassWorkgroup {
		return v
	}
	return nil
}

// judge decides which of an interval's accesses are quiet. One in a function must be so in each of its intervals.
func (n *intervals) judge(list []*spirv.Instruction, quiet map[*spirv.Instruction]bool) {
	var all access
	byTarget := map[*spirv.Variable]access{}
	for _, in := range list {
		byTarget[n.target(in)] |= n.workgroupAccess(in)
		all |= n.workgroupAccess(in)
	}
	for _, in := range list {
		others := all
		v := n.target(in)
		if v != nil {
			others = byTarget[v] | byTarget[nil]
		}
		var isQuiet bool
		own := n.workgroupAccess(in)
		switch {
		case own == reads:
			isQuiet = others&writes == 0
		case own&atomics != 0:
			isQuiet = others&(stores|reads) == 0 && !n.isFenced()
		}
		if wasQuiet, judged := quiet[in]; wasQuiet || !judged {
			quiet[in] = isQuiet
		}
	}
}
