package lower

import (
	"slices"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/spirv"
)

// A join is a block where the sides of a selection meet before its merge block. It is an exit until all the
// branches to it are planned.
type join struct {
	block *spirv.Block
	start *target
}

// successors returns the distinct blocks that a conditional or plain branch, or a switch, leads to.
func (p *planner) successors(block *spirv.Block) []spirv.ID {
	in := block.Terminator
	switch in.Op {
	case grammar.OpBranch:
		return []spirv.ID{in.ID(0)}
	case grammar.OpBranchConditional:
		return slices.Compact([]spirv.ID{in.ID(1), in.ID(2)})
	case grammar.OpSwitch:
		list := []spirv.ID{in.ID(1)}
		for _, c := range p.module.Cases(in) {
			list = append(list, c.Target)
		}
		slices.Sort(list)
		return slices.Compact(list)
	}
	return nil
}

// countBranches counts the branches to each block that can be reached, other than a loop's back edge.
func (p *planner) countBranches(f *spirv.Function) {
	type visit struct {
		block int
		rest  []spirv.ID
	}
	p.branches = make([]int32, len(f.Blocks))
	onPath := make([]bool, len(f.Blocks))
	path := []visit{{0, p.successors(f.Blocks[0])}}
	onPath[0] = true
	for len(path) > 0 {
		top := &path[len(path)-1]
		if len(top.rest) == 0 {
			onPath[top.block] = false
			path = path[:len(path)-1]
			continue
		}
		next := p.module.Block(top.rest[0])
		top.rest = top.rest[1:]
		if onPath[next.Index] {
			continue
		}
		p.branches[next.Index]++
		if p.branches[next.Index] == 1 {
			onPath[next.Index] = true
			path = append(path, visit{next.Index, p.successors(next)})
		}
	}
}

// noteBranch counts off a branch, and opens a join if there are more to the same block.
func (p *planner) noteBranch(to *spirv.Block) {
	p.branches[to.Index]--
	if p.branches[to.Index] > 0 && p.exits[to.Index] == nil {
		if len(p.joins) >= maxNesting {
			p.refuseUnstructured(to)
		}
		start, _ := p.open(to)
		p.joins = append(p.joins, join{to, start})
	}
}

// closeJoins continues steps at each join, from the given one on, whose branches all lie in steps.
func (p *planner) closeJoins(steps []step, first int) []step {
	for {
		i := slices.IndexFunc(p.joins[first:], func(j join) bool { return p.branches[j.block.Index] <= 0 })
		if i < 0 {
			return steps
		}
		j := p.joins[first+i]
		p.joins = slices.Delete(p.joins, first+i, first+i+1)
		p.exits[j.block.Index] = nil
		defer p.nest(j.block)()
		steps = p.follow(group(p.declare(nil, j.block), steps, j.start), j.block)
	}
}

func (p *planner) refuseUnstructured(block *spirv.Block) {
	p.refuse(p.module.Def(block.ID),
		"control flow is not structured: the block is reached from different constructs, "+
			"but is no merge block or continue target")
}
