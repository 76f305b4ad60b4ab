package spirv

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spvrun/spvrun/internal/shader/grammar"
)

func (r *resolver) beginFunction(in *Instruction) error {
	t := r.Type(in.ID(1))
	if t == nil || t.Kind != Func {
		return fmt.Errorf("%s is not a function type", r.reference(in.ID(1)))
	}
	r.function, r.start = &Function{ID: in.Result, Type: t}, in.Index
	r.def(in.Result).function = r.function
	r.Functions = append(r.Functions, r.function)
	return nil
}

func isTerminator(op grammar.Op) bool {
	switch op {
	case grammar.OpBranch, grammar.OpBranchConditional, grammar.OpSwitch, grammar.OpReturn, grammar.OpReturnValue,
		grammar.OpKill, grammar.OpTerminateInvocation, grammar.OpUnreachable, grammar.OpIgnoreIntersectionKHR,
		grammar.OpTerminateRayKHR, grammar.OpEmitMeshTasksEXT, grammar.OpAbortKHR:
		return true
	}
	return false
}

func (r *resolver) local(in *Instruction) error {
	if in.Result != 0 {
		r.def(in.Result).owner = int32(len(r.Functions))
	}
	switch {
	case in.Op == grammar.OpLine, in.Op == grammar.OpNoLine, in.Op == grammar.OpNop, r.isDebugInfo(in):
	case r.block == nil:
		return r.betweenBlocks(in)
	case in.Op == grammar.OpLabel, in.Op == grammar.OpFunctionEnd, in.Op == grammar.OpFunction:
		return fmt.Errorf("block %s does not end in a branch or return", r.reference(r.block.ID))
	case isTerminator(in.Op):
		end := cmp.Or(r.block.Merge, in).Index
		r.block.Terminator, r.block.Body = in, r.Instructions[r.blockStart:end:end]
		r.block, r.position = nil, 0
	case r.block.Merge != nil:
		return fmt.Errorf("only a branch may follow %v", r.block.Merge.Op)
	case in.Op == grammar.OpSelectionMerge, in.Op == grammar.OpLoopMerge:
		r.block.Merge = in
	case in.Op == grammar.OpFunctionCall:
		r.function.calls = append(r.function.calls, in)
	case in.Op == grammar.OpVariable:
		return checkVariable(in)
	case in.Op == grammar.OpExtInst && r.Def(in.ID(0)).Op != grammar.OpExtInstImport:
		return fmt.Errorf("%s is not an extended instruction set", r.reference(in.ID(0)))
	}
	return nil
}

func (r *resolver) betweenBlocks(in *Instruction) error {
	f := r.function
	switch {
	case in.Op == grammar.OpFunctionParameter && len(f.Blocks) == 0:
		f.Params = append(f.Params, in)
	case in.Op == grammar.OpLabel:
		r.block, r.blockStart = &Block{ID: in.Result, Index: len(f.Blocks)}, in.Index+1
		r.def(in.Result).block = r.block
		f.Blocks = append(f.Blocks, r.block)
	case in.Op == grammar.OpFunctionEnd:
		f.body, r.function = r.Instructions[r.start:in.Index], nil
		return r.checkFunction(f)
	default:
		return errors.New("the instruction is outside any block; a block begins with OpLabel")
	}
	return nil
}

func (r *resolver) checkFunction(f *Function) error {
	if len(f.Blocks) == 0 {
		return fmt.Errorf("function %s has no body; link the module first", r.Describe(f.ID))
	}
	if len(f.Params) != len(f.Type.Params) {
		return fmt.Errorf("function %s has %d parameters, but its type has %d", r.Describe(f.ID), len(f.Params),
			len(f.Type.Params))
	}
	for _, block := range f.Blocks {
		for _, in := range [...]*Instruction{block.Merge, block.Terminator} {
			if id, ok := r.strayTarget(f, in); ok {
				r.in = in // the fault is reported there
				return fmt.Errorf("%s is not a block of this function", r.reference(id))
			}
		}
	}
	return nil
}

// strayTarget finds a target of a merge or branch that is no block of f.
func (m *Module) strayTarget(f *Function, in *Instruction) (ID, bool) {
	if in == nil {
		return 0, false
	}
	var targets []uint32
	switch in.Op {
	case grammar.OpBranch, grammar.OpSelectionMerge:
		targets = in.Args[:1]
	case grammar.OpLoopMerge:
		targets = in.Args[:2]
	case grammar.OpBranchConditional:
		targets = in.Args[1:3]
	case grammar.OpSwitch:
		targets = append(targets, in.Args[1])
		for _, c := range m.Cases(in) {
			targets = append(targets, uint32(c.Target))
		}
	}
	for _, id := range targets {
		b := m.Block(ID(id))
		if b == nil || b.Index >= len(f.Blocks) || f.Blocks[b.Index] != b {
			return ID(id), true
		}
	}
	return 0, false
}

// checkCalls refuses recursion, calls nested too deeply, and calls that do not fit their callee.
func (r *resolver) checkCalls() error {
	const running = -1
	heights := make(map[*Function]int, len(r.Functions))
	var visit func(f *Function, depth int) error
	visit = func(f *Function, depth int) error {
		heights[f] = running
		height := 1
		for _, call := range f.calls {
			callee := r.Function(call.ID(0))
			switch {
			case callee == nil:
				return r.Errorf(call, "%s is not a function", r.reference(call.ID(0)))
			case len(call.Args)-1 != len(callee.Params):
				return r.Errorf(call, "%s takes %d arguments, not %d", callee.Name, len(callee.Params),
					len(call.Args)-1)
			case heights[callee] == running:
				return r.Errorf(call, "recursion: %s calls itself, which Vulkan forbids", callee.Name)
			case depth+max(heights[callee], 1) > maxCallDepth:
				return r.Errorf(call, "calls are nested past the limit of %d levels", maxCallDepth)
			case heights[callee] == 0:
				if err := visit(callee, depth+1); err != nil {
					return err
				}
			}
			height = max(height, heights[callee]+1)
		}
		heights[f] = height
		return nil
	}
	for _, f := range r.Functions {
		if heights[f] == 0 {
			if err := visit(f, 0); err != nil {
				return err
			}
		}
	}
	return nil
}

// reachable returns f and every function that it calls, directly or not.
func (m *Module) reachable(f *Function) []*Function {
	list, seen := []*Function{f}, map[*Function]bool{f: true}
	for i := 0; i < len(list); i++ {
		for _, call := range list[i].calls {
			callee := m.Function(call.ID(0))
			if !seen[callee] {
				list, seen[callee] = append(list, callee), true
			}
		}
	}
	return list
}

func (m *Module) usedVariables(entry *Function) []*Variable {
	var used []*Variable
	seen := map[*Variable]bool{}
	for _, f := range m.reachable(entry) {
		for _, v := range f.variables {
			for ; v != nil && !seen[v]; v = m.Variable(v.Initializer) {
				used, seen[v] = append(used, v), true
			}
		}
	}
	slices.SortFunc(used, func(a, b *Variable) int { return cmp.Compare(m.index[a.ID], m.index[b.ID]) })
	return used
}

func (r *resolver) resolveEntryPoints() error {
	if len(r.entryPoints) == 0 && len(r.Functions) == 0 {
		return fmt.Errorf("%s: the module has no entry point and no function; is it truncated?", r.Name)
	}
	if len(r.entryPoints) > maxEntryPoints {
		return fmt.Errorf("%s: the module is past the limit of %d entry points", r.Name, maxEntryPoints)
	}
	for _, in := range r.entryPoints {
		e := &EntryPoint{
			Module: r.Module, Name: decodeString(in.Args[2:]), Model: grammar.ExecutionModel(in.Args[0]),
			Function: r.Function(in.ID(1)), Modes: r.modes[in.ID(1)],
		}
		if e.Function == nil || len(e.Function.Params) > 0 {
			return r.Errorf(in, "%s is not a function without parameters", r.reference(in.ID(1)))
		}
		for _, id := range in.Args[2+len(e.Name)/4+1:] {
			v := r.Variable(ID(id))
			if v == nil {
				return r.Errorf(in, "%s is not a global variable", r.reference(ID(id)))
			}
			e.Interface = append(e.Interface, v)
		}
		e.Used = r.usedVariables(e.Function)
		r.EntryPoints = append(r.EntryPoints, e)
	}
	return nil
}
