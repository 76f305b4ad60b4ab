package shadergen

import (
	"fmt"
	"slices"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
)

const (
	maxDepth   = 5
	maxTrips   = 5
	maxRepeats = 200
)

// A context says where a statement stands. Targets that it may not jump to are nil.
type context struct {
	depth, repeats                    int
	loopExit, loopNext, caseExit, end *block // end is the merge block of the innermost if
}

func (g *generator) newBlock() *block { return &block{id: g.newID()} }

// enter continues in b, whose predecessors have ended, and gives it phis if it has several.
func (g *generator) enter(b *block) {
	g.function.blocks, g.block = append(g.function.blocks, b), b
	if len(b.preds) == 0 {
		return
	}
	// Scopes grow along the dominator tree, so what dominates b is their common start.
	shared := b.preds[0].scope
	for _, pred := range b.preds {
		for len(shared) > len(pred.scope) || len(shared) > 0 && shared[len(shared)-1] != pred.scope[len(shared)-1] {
			shared = shared[:len(shared)-1]
		}
	}
	b.scope = slices.Clone(shared)
	if len(b.preds) > 1 || g.oneIn(8) {
		g.addPhis()
	}
}

// addPhis adds phis that have an operand for each predecessor so far.
func (g *generator) addPhis() {
	usual := g.anyType()
	for range g.random.IntN(4) {
		t := pick(g, usual, usual, g.anyType())
		var from []*value
		for _, pred := range g.block.preds {
			from = append(from, g.available(pred.scope, t))
		}
		g.addPhi(from...)
	}
}

func (g *generator) addPhi(from ...*value) *phi {
	p := &phi{g.newValue(from[0].typ), from}
	g.block.phis = append(g.block.phis, p)
	g.block.scope = append(g.block.scope, p.result)
	return p
}

// join enters a merge block, or closes it if nothing reaches it.
func (g *generator) join(b *block) {
	g.enter(b)
	if len(b.preds) == 0 {
		b.exit, g.block = "OpUnreachable", nil
	} else if len(b.phis) > 0 {
		g.remember(pick(g, b.phis...).result)
	}
}

// terminate ends the current block.
func (g *generator) terminate(text string, next func(*invocation) *block, targets ...*block) {
	g.block.exit, g.block.next = g.block.exit+text, next
	for _, target := range targets {
		if !slices.Contains(target.preds, g.block) {
			target.preds = append(target.preds, g.block)
		}
	}
	g.block = nil
}

func (g *generator) jump(to *block) {
	if g.block != nil {
		g.terminate(fmt.Sprint("OpBranch ", to), func(*invocation) *block { return to }, to)
	}
}

func (g *generator) branch(c *value, yes, no *block) {
	g.terminate(fmt.Sprint("OpBranchConditional ", c, yes, no), func(in *invocation) *block {
		return []*block{no, yes}[in.values[c.id]]
	}, yes, no)
}

func (g *generator) statement(c context) {
	g.budget--
	g.function.cost += c.repeats
	n, v := g.random.IntN(24), pick(g, g.variables...)
	switch {
	case n < 7 && c.depth < maxDepth:
		c.depth++
		pick(g, g.ifElse, g.ifElse, g.loop, g.loop, g.switchCase)(c)
	case n < 9:
		g.remember(g.expression(g.anyType(), false))
	case n < 12:
		g.expression(g.anyType(), g.oneIn(4))
	case n < 15:
		g.store(v, g.operand(v.pointer.typ))
	case n < 17:
		g.remember(g.load(v))
	case n < 19:
		g.call(c)
	case n == 19:
		g.escapeIf(c)
	case n == 20:
		t := g.anyType()
		g.component(t)
		g.choose(g.condition(), g.operand(t), g.operand(t))
	case n == 21 && g.oneIn(2):
		g.count(g.operand(word))
	default:
		pick(g, g.output, g.remember)(g.operand(g.anyType()))
	}
}

// body emits a few statements, and one time in escapeOdds a jump out of them.
func (g *generator) body(c context, escapeOdds int) {
	for n := g.random.IntN(6); n > 0 && g.budget > 0 && g.block != nil; n-- {
		g.statement(c)
	}
	if g.block == nil || !g.oneIn(escapeOdds) {
		return
	}
	if target := pick(g, c.loopExit, c.loopNext, c.caseExit); target != nil {
		g.jump(target)
	} else if g.oneIn(2) {
		g.leave()
	}
}

// escapeIf is a conditional break or continue that has no merge block of its own.
func (g *generator) escapeIf(c context) {
	target := pick(g, c.loopExit, c.loopNext, c.caseExit, c.end)
	if target == nil {
		return
	}
	targets := []*block{target, g.newBlock()}
	first := g.random.IntN(2)
	g.branch(g.condition(), targets[first], targets[1-first])
	g.enter(targets[1])
}

func (g *generator) ifElse(c context) {
	condition := g.condition()
	c.end = g.newBlock()
	arms := []*block{g.newBlock(), g.newBlock()}
	if g.oneIn(2) {
		arms[g.random.IntN(2)] = c.end
	}
	g.block.exit = fmt.Sprintln("OpSelectionMerge", c.end, "None")
	g.branch(condition, arms[0], arms[1])
	for _, arm := range arms {
		if arm != c.end {
			g.enter(arm)
			g.body(c, 3)
			g.jump(c.end)
		}
	}
	g.join(c.end)
}

// switchCase makes a switch whose cases may share labels and fall through, with the default anywhere or nowhere.
func (g *generator) switchCase(c context) {
	const labels = 8
	selector := g.below(g.operandOf(pick(g, word, word, word, numeric.Int64, numeric.Int16), g.oneIn(3)), labels)
	c.caseExit, c.end = g.newBlock(), nil
	cases := make([]*block, 1+g.random.IntN(4), 5)
	for i := range cases {
		cases[i] = g.newBlock()
	}
	cases = append(cases, c.caseExit)
	fallback := pick(g, cases...)
	unused := g.random.Perm(labels)
	targets := map[uint64]*block{}
	list := ""
	for _, b := range cases[:len(cases)-1] {
		for n := 1 + g.random.IntN(2); n > 0 && b != fallback; n, unused = n-1, unused[1:] {
			targets[uint64(unused[0])], list = b, list+fmt.Sprint(" ", unused[0], " ", b)
		}
	}
	g.block.exit = fmt.Sprintln("OpSelectionMerge", c.caseExit, "None")
	g.terminate(fmt.Sprint("OpSwitch ", selector, fallback, list), func(in *invocation) *block {
		if b := targets[in.values[selector.id]]; b != nil {
			return b
		}
		return fallback
	}, append(slices.Clone(cases[:len(cases)-1]), fallback)...)
	for i, b := range cases[:len(cases)-1] {
		g.enter(b)
		g.body(c, 6)
		g.jump(pick(g, cases[i+1], c.caseExit))
	}
	g.join(c.caseExit)
}

// Where a loop tests its counter.
const (
	inHeader = iota
	afterHeader
	atBottom
)

func (g *generator) loop(c context) {
	c.repeats *= maxTrips
	if c.repeats > maxRepeats {
		return
	}
	trips := g.constant(word, g.random.Uint64N(maxTrips))
	if !g.oneIn(4) {
		trips = g.below(g.operandOf(word, g.oneIn(2)), maxTrips)
	}
	header, first, test := g.newBlock(), g.newBlock(), g.random.IntN(3)
	c.loopExit, c.loopNext, c.caseExit, c.end = g.newBlock(), g.newBlock(), nil, nil
	g.jump(header)
	g.enter(header)
	g.addPhis()
	counter := g.addPhi(g.constant(word, 0))
	counter.result.uniform = true
	header.exit = fmt.Sprintln("OpLoopMerge", c.loopExit, c.loopNext, "None")
	if test != inHeader {
		g.jump(first)
		g.enter(first)
		first = g.newBlock()
	}
	if test != atBottom {
		g.branch(g.apply(grammar.OpSLessThan, numeric.Bool, counter.result, trips), first, c.loopExit)
		g.enter(first)
	}
	g.body(c, 12)
	g.jump(c.loopNext)
	g.closeLoop(c, header, counter, trips, test == atBottom)
	g.join(c.loopExit)
	if g.block != nil {
		for _, p := range header.phis {
			g.remember(p.result)
		}
	}
}

// closeLoop emits the continue block, which nothing need reach, and completes the header's phis.
func (g *generator) closeLoop(c context, header *block, counter *phi, trips *value, tests bool) {
	g.enter(c.loopNext)
	latch, reached, next := g.block, len(g.block.preds) > 0, trips
	if reached {
		g.remember(pick(g, header.phis...).result)
		next = g.apply(grammar.OpIAdd, word, counter.result, g.constant(word, 1))
	}
	for _, p := range header.phis {
		other := pick(g, header.phis...).result
		switch {
		case p == counter:
			p.from = append(p.from, next)
		case other.typ == p.result.typ && g.oneIn(2): // phis that feed each other must change all at once
			p.from = append(p.from, other)
		default:
			p.from = append(p.from, g.available(latch.scope, p.result.typ))
		}
	}
	if tests && reached {
		g.branch(g.apply(grammar.OpULessThan, numeric.Bool, next, trips), header, c.loopExit)
	}
	g.jump(header)
}
