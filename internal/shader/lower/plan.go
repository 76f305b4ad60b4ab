package lower

import (
	"slices"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/spirv"
)

// A plan is a function's control flow graph as a tree of constructs. It is made once, and emitted for each call.
type plan struct {
	body    sequence
	blocks  []*spirv.Block // those that can be reached
	targets int
	// direct is set if the function returns at one place only, outside every construct.
	direct bool
	depth  int // of nested constructs
}

// A target is a place that branches can leave for: the end of a sequence, or of a loop.
type target struct {
	number  int
	jumps   int  // that remain as breaks
	reached bool // by any branch
}

// A sequence runs steps in order. It needs a block around it only if there are jumps to its end.
type sequence struct {
	steps []step
	end   *target
}

type stepKind uint8

const (
	declareStep stepKind = iota // makes the variables of block's phis
	edgeStep                    // sets them for the branch from
	blockStep                   // runs block's instructions
	jumpStep                    // leaves for to
	resultStep                  // gives the value of block's OpReturnValue
	killStep
	groupStep  // runs arms[0]
	ifStep     // runs arms[0] or arms[1], by block's condition
	loopStep   // repeats arms[0] until jumps reach to
	switchStep // runs arms, one for each of cases
)

type step struct {
	kind        stepKind
	block, from *spirv.Block
	to          *target
	arms        []sequence
	cases       []switchCase
}

type switchCase struct {
	values    []uint64
	isDefault bool
	fallsIn   bool // the case before continues into this one
}

type planner struct {
	*Shader
	plan     *plan
	end      *target
	exits    []*target // by block: where a branch to it goes, if it ends an enclosing construct
	entered  []bool
	branches []int32 // by block: those to it that are yet to be planned
	joins    []join
	depth    int
	returns  int
}

func (s *Shader) newPlan(f *spirv.Function) *plan {
	p := planner{Shader: s, plan: &plan{}, exits: make([]*target, len(f.Blocks)), entered: make([]bool, len(f.Blocks))}
	p.end = p.newTarget()
	p.countBranches(f)
	steps := p.closeJoins(p.follow(nil, f.Blocks[0]), 0)
	if len(p.joins) > 0 {
		p.refuseUnstructured(p.joins[0].block)
	}
	p.plan.direct = p.returns == 1 && slices.ContainsFunc(steps, func(s step) bool { return s.kind == resultStep })
	p.plan.body = closeSequence(steps, p.end)
	return p.plan
}

func (p *planner) newTarget() *target {
	p.plan.targets++
	return &target{number: p.plan.targets - 1}
}

// open makes block an exit, and returns its target and a function that undoes that.
func (p *planner) open(block *spirv.Block) (*target, func()) {
	outer := p.exits[block.Index]
	t := p.newTarget()
	p.exits[block.Index] = t
	return t, func() { p.exits[block.Index] = outer }
}

// declare makes the variables for block's phis, unless an enclosing construct has.
func (p *planner) declare(steps []step, block *spirv.Block) []step {
	if p.exits[block.Index] != nil || !hasPhis(block) {
		return steps
	}
	return append(steps, step{kind: declareStep, block: block})
}

func hasPhis(block *spirv.Block) bool {
	for i := range block.Body {
		op := block.Body[i].Op
		if !mayPrecedePhi(op) {
			return op == grammar.OpPhi
		}
	}
	return false
}

func mayPrecedePhi(op grammar.Op) bool {
	return op == grammar.OpLine || op == grammar.OpNoLine || op == grammar.OpExtInst
}

func edge(steps []step, from, to *spirv.Block) []step {
	if !hasPhis(to) {
		return steps
	}
	return append(steps, step{kind: edgeStep, block: to, from: from})
}

func jump(steps []step, to *target) []step {
	to.jumps, to.reached = to.jumps+1, true
	return append(steps, step{kind: jumpStep, to: to})
}

// closeSequence drops the jumps to end that are the last thing in steps anyway.
func closeSequence(steps []step, end *target) sequence {
	if len(steps) == 0 {
		return sequence{end: end}
	}
	last := &steps[len(steps)-1]
	switch {
	case last.kind == jumpStep && last.to == end:
		end.jumps--
		steps = steps[:len(steps)-1]
	case last.kind == ifStep:
		for i := range last.arms {
			last.arms[i].steps = closeSequence(last.arms[i].steps, end).steps
		}
	}
	return sequence{steps, end}
}

// group appends inner, which ends at end, without a construct of its own if it can.
func group(steps, inner []step, end *target) []step {
	seq := closeSequence(inner, end)
	if end.jumps == 0 {
		return append(steps, seq.steps...)
	}
	return append(steps, step{kind: groupStep, arms: []sequence{seq}})
}

// follow plans from block on, until every path has jumped. block may be nil.
func (p *planner) follow(steps []step, block *spirv.Block) []step {
	if block == nil {
		return steps
	}
	defer p.nest(block)()
	for block != nil {
		if p.entered[block.Index] {
			p.refuseUnstructured(block)
		}
		p.entered[block.Index] = true
		p.plan.blocks = append(p.plan.blocks, block)
		if block.Merge != nil && block.Merge.Op == grammar.OpLoopMerge {
			steps, block = p.loop(steps, block)
		} else {
			steps, block = p.leave(append(steps, step{kind: blockStep, block: block}), block)
		}
	}
	return steps
}

func (p *planner) nest(block *spirv.Block) func() {
	p.depth++
	if p.depth-1 > maxNesting { // the function's body is the first level
		p.refuse(block.Terminator, "control flow is nested past the limit of %d levels", maxNesting)
	}
	p.plan.depth = max(p.plan.depth, p.depth)
	return func() { p.depth-- }
}

// branch plans the edge between two blocks, and returns the block that follows in line, if any.
func (p *planner) branch(steps []step, from, to *spirv.Block) ([]step, *spirv.Block) {
	p.noteBranch(to)
	return p.resume(edge(p.declare(steps, to), from, to), to)
}

func (p *planner) resume(steps []step, at *spirv.Block) ([]step, *spirv.Block) {
	exit := p.exits[at.Index]
	if exit != nil {
		return jump(steps, exit), nil
	}
	return steps, at
}

// after goes on at the merge block of a construct.
func (p *planner) after(steps []step, merge *spirv.Block, end *target) ([]step, *spirv.Block) {
	if !end.reached {
		return steps, nil
	}
	return p.resume(steps, merge)
}

func (p *planner) arm(from, to *spirv.Block) sequence {
	return sequence{steps: p.follow(p.branch(nil, from, to))}
}

func (p *planner) operand(in *spirv.Instruction, i int) *spirv.Block { return p.module.Block(in.ID(i)) }

// leave plans a block's terminator.
func (p *planner) leave(steps []step, block *spirv.Block) ([]step, *spirv.Block) {
	in := block.Terminator
	selects := block.Merge != nil && block.Merge.Op == grammar.OpSelectionMerge
	switch in.Op {
	case grammar.OpBranch:
		return p.branch(steps, block, p.operand(in, 0))
	case grammar.OpBranchConditional, grammar.OpSwitch:
		if selects {
			return p.selection(steps, block)
		}
		return p.sideExit(steps, block)
	case grammar.OpKill, grammar.OpTerminateInvocation:
		p.kills = true
		return append(steps, step{kind: killStep, block: block}), nil
	case grammar.OpReturnValue:
		steps = append(steps, step{kind: resultStep, block: block})
	case grammar.OpReturn, grammar.OpUnreachable:
	default:
		p.refuseInstruction(in)
	}
	p.returns++
	return jump(steps, p.end), nil
}

// sideExit plans a conditional branch with no merge block, one side of which leaves a construct.
func (p *planner) sideExit(steps []step, block *spirv.Block) ([]step, *spirv.Block) {
	if block.Terminator.Op == grammar.OpSwitch {
		p.refuse(block.Terminator, "it must follow an OpSelectionMerge")
	}
	sides := [2]*spirv.Block{p.operand(block.Terminator, 1), p.operand(block.Terminator, 2)}
	if sides[0] == sides[1] {
		return p.branch(steps, block, sides[0])
	}
	leaves := [2]bool{p.exits[sides[0].Index] != nil, p.exits[sides[1].Index] != nil}
	choice := step{kind: ifStep, block: block, arms: make([]sequence, 2)}
	var rest *spirv.Block
	for i, side := range sides {
		if leaves[1-i] && !leaves[i] {
			rest = side
		} else {
			choice.arms[i] = p.arm(block, side)
		}
	}
	steps = append(steps, choice)
	if rest == nil {
		return steps, nil
	}
	return p.branch(steps, block, rest)
}

func (p *planner) selection(steps []step, header *spirv.Block) ([]step, *spirv.Block) {
	in, merge := header.Terminator, p.operand(header.Merge, 0)
	steps = p.declare(steps, merge)
	end, closeMerge := p.open(merge)
	var inner []step
	joins := len(p.joins)
	switch {
	case in.Op == grammar.OpSwitch:
		inner = p.planSwitch(header, end)
	case in.Args[1] == in.Args[2]:
		inner = p.arm(header, p.operand(in, 1)).steps
	default:
		inner = []step{{
			kind: ifStep, block: header,
			arms: []sequence{p.arm(header, p.operand(in, 1)), p.arm(header, p.operand(in, 2))},
		}}
	}
	inner = p.closeJoins(inner, joins)
	closeMerge()
	return p.after(group(steps, inner, end), merge, end)
}

func (p *planner) loop(steps []step, header *spirv.Block) ([]step, *spirv.Block) {
	defer p.nest(header)()
	merge, continuing := p.operand(header.Merge, 0), p.operand(header.Merge, 1)
	steps = p.declare(steps, merge)
	exit, closeMerge := p.open(merge)
	again, closeHeader := p.open(header)
	body := p.declare(nil, continuing)
	next, closeContinuing := p.open(continuing)
	joins := len(p.joins)
	body = append(body, step{kind: blockStep, block: header})
	body = p.follow(p.leave(body, header))
	body = p.closeJoins(body, joins)
	closeContinuing()
	body = group(nil, body, next)
	body = p.follow(p.after(body, continuing, next))
	body = p.closeJoins(body, joins)
	closeHeader()
	closeMerge()
	if !again.reached {
		return p.after(group(steps, body, exit), merge, exit)
	}
	p.hasLoops = true
	steps = append(steps, step{kind: loopStep, block: header, to: exit, arms: []sequence{closeSequence(body, again)}})
	return p.after(steps, merge, exit)
}
