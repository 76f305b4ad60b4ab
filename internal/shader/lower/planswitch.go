package lower

import "github.com/spvrun/spvrun/spirv"

// A caseBody is one target of a switch while it is planned.
type caseBody struct {
	switchCase
	block *spirv.Block
	start *target // for falling into it; nil if the case only leaves a construct
	steps []step
	next  *caseBody // that it falls into
}

// planSwitch lays the cases out one after another, each behind a test of the selector, so that depth does not
// grow with their number. A case that falls through comes just before the one it falls into.
func (p *planner) planSwitch(header *spirv.Block, end *target) []step {
	var steps []step
	bodies := p.caseBodies(header)
	byStart := make(map[*target]*caseBody, len(bodies))
	for _, c := range bodies {
		// Every lane sets the phis here. One that comes by another edge sets them again.
		steps = edge(p.declare(steps, c.block), header, c.block)
		if p.exits[c.block.Index] == nil {
			var closeCase func()
			c.start, closeCase = p.open(c.block)
			byStart[c.start] = c
			defer closeCase()
		}
	}
	for _, c := range bodies {
		if c.start == nil {
			c.steps, _ = p.resume(nil, c.block)
			continue
		}
		c.steps = p.follow(nil, c.block)
		eachJump(c.steps, func(to *target) { p.noteFallThrough(header, c, byStart[to]) })
	}
	if len(bodies) == 1 && bodies[0].next == nil {
		return append(steps, bodies[0].steps...)
	}
	return append(steps, p.orderCases(header, bodies, end))
}

func (p *planner) caseBodies(header *spirv.Block) []*caseBody {
	var bodies []*caseBody
	byBlock := map[spirv.ID]*caseBody{}
	body := func(id spirv.ID) *caseBody {
		if byBlock[id] == nil {
			byBlock[id] = &caseBody{block: p.module.Block(id)}
			bodies = append(bodies, byBlock[id])
		}
		return byBlock[id]
	}
	seen := map[uint64]bool{}
	for _, c := range p.module.Cases(header.Terminator) {
		if seen[c.Value] {
			p.refuse(header.Terminator, "it has two cases for %d", c.Value)
		}
		b := body(c.Target)
		b.values = append(b.values, c.Value)
		seen[c.Value] = true
	}
	body(header.Terminator.ID(1)).isDefault = true
	return bodies
}

func eachJump(steps []step, visit func(*target)) {
	for i := range steps {
		if steps[i].kind == jumpStep {
			visit(steps[i].to)
		}
		for _, arm := range steps[i].arms {
			eachJump(arm.steps, visit)
		}
	}
}

func (p *planner) noteFallThrough(header *spirv.Block, from, to *caseBody) {
	if to == nil || from.next == to {
		return
	}
	if from.next != nil || to.fallsIn {
		p.refuse(header.Terminator, "control flow is not structured: a case falls into two others, or two into one")
	}
	from.next, to.fallsIn = to, true
}

func (p *planner) orderCases(header *spirv.Block, bodies []*caseBody, end *target) step {
	all := step{kind: switchStep, block: header}
	for _, first := range bodies {
		if first.fallsIn {
			continue
		}
		for c := first; c != nil; c = c.next {
			arm := sequence{}
			if c.next != nil {
				arm = closeSequence(c.steps, c.next.start)
			} else {
				arm.steps = closeSequence(c.steps, end).steps // no later case takes these lanes
			}
			all.cases = append(all.cases, c.switchCase)
			all.arms = append(all.arms, arm)
		}
	}
	if len(all.cases) != len(bodies) {
		p.refuse(header.Terminator, "control flow is not structured: its cases fall into each other in a circle")
	}
	return all
}
