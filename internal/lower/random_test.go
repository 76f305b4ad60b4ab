package lower_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/spvrun/spvrun/pipeline"
)

var shaderCount = flag.Int("shaders", 150, "how many random shaders to run")

// outWords is how many words of the buffer each invocation has.
const outWords = 8

func TestRandomShadersAgreeWithGo(t *testing.T) {
	const lanes, groups = 35, 2
	for seed := range uint64(*shaderCount) {
		g := &generator{Rand: rand.New(rand.NewPCG(seed, 1))}
		for range 3 {
			g.function()
		}
		want, last := make([]uint32, lanes*groups*outWords), g.functions[len(g.functions)-1]
		for id := range lanes * groups {
			r := &run{out: want[id*outWords:][:outWords]}
			var borrowed uint32
			result := last.call(r, uint32(id), &borrowed)
			r.out[0] ^= result + borrowed + r.private
		}
		program := g.source(lanes, last)
		shader := program.shader(t)
		for _, engine := range pipeline.Engines() {
			got, err := dispatch(t, shader, pipeline.Options{Engine: engine}, groups, make([]uint32, len(want)), nil)
			if err != nil || !slices.Equal(got, want) {
				t.Fatalf("seed %d on %v: error %v\n got %x\nwant %x\n%v", seed, engine, err, got, want, program)
			}
		}
	}
}

func (g *generator) source(lanes int, last function) source {
	return source{lanes: lanes, functions: g.text.String(), types: g.constants.String() + `
%smallArray = OpTypeArray %u32 %c5
%largeArray = OpTypeArray %u32 %c24
%pSmall = OpTypePointer Function %smallArray
%pLarge = OpTypePointer Function %largeArray
%pPrivate = OpTypePointer Private %u32
%p8 = OpTypePointer Function %u8
%p16 = OpTypePointer Function %u16
%p64 = OpTypePointer Function %u64
%private = OpVariable %pPrivate Private %c0
%noSmall = OpConstantNull %smallArray
%noLarge = OpConstantNull %largeArray
%signature = OpTypeFunction %u32 %u32 %pLocal`, body: `
%lent = OpVariable %pLocal Function %c0
%result = OpFunctionCall %u32 ` + last.id + ` %id %lent
%returned = OpLoad %u32 %lent
%left = OpLoad %u32 %private
%partial = OpIAdd %u32 %result %returned
%total = OpIAdd %u32 %partial %left
%start = OpIMul %u32 %id %c8
%first = OpAccessChain %pWord %data %c0 %start
%old = OpLoad %u32 %first
%new = OpBitwiseXor %u32 %old %total
OpStore %first %new`}
}

// An outcome says how a statement ends.
type outcome int

const (
	onward outcome = iota
	leftSwitch
	leftLoop
	continued
	returned
)

type statement func(*run) outcome

type function struct {
	id   string
	call func(r *run, argument uint32, borrowed *uint32) uint32
}

type loopLabels struct{ merge, continuing string }

func (g *generator) function() {
	id, argument := g.op("OpFunction %%u32 None %%signature"), g.op("OpFunctionParameter %%u32")
	g.emit("%s = OpFunctionParameter %%pLocal", g.local("borrowed"))
	g.label(g.name())
	for _, v := range [][2]string{
		{"word0", "%pLocal Function %c1"}, {"word1", "%pLocal Function %c2"}, {"word2", "%pLocal Function %c3"},
		{"small", "%pSmall Function %noSmall"}, {"large", "%pLarge Function %noLarge"},
		{"sized8", "%p8 Function"}, {"sized16", "%p16 Function"}, {"sized64", "%p64 Function"},
	} {
		g.emit("%s = OpVariable %s", g.local(v[0]), v[1])
	}
	g.emit("OpStore %s %s", g.local("word0"), argument)
	g.visible, g.budget = nil, 25
	g.remember(argument)
	body := sequence(g.statements(4), g.statements(3), g.giveResult())
	g.emit("OpFunctionEnd")
	g.functions = append(g.functions, function{id, func(r *run, x uint32, borrowed *uint32) uint32 {
		caller := r.locals
		defer func() { r.locals = caller }()
		r.locals = &locals{words: [3]uint32{x, 2, 3}, borrowed: borrowed, values: map[string]uint32{argument: x}}
		body(r)
		return r.result
	}})
}

func sequence(list ...statement) statement {
	return func(r *run) outcome {
		for _, s := range list {
			if end := s(r); end != onward {
				return end
			}
		}
		return onward
	}
}

func when(holds func(*run) bool, then, otherwise statement) statement {
	return func(r *run) outcome {
		if holds(r) {
			return then(r)
		}
		return otherwise(r)
	}
}

func (g *generator) statements(depth int) statement {
	var list []statement
	for n := 1 + g.IntN(3); n > 0; n-- {
		list = append(list, g.statement(depth))
	}
	return sequence(list...)
}

func (g *generator) statement(depth int) statement {
	g.budget--
	switch n := g.IntN(10); {
	case n == 0 && len(g.functions) > 0 && !g.noCalls:
		return g.call()
	case n == 1:
		return g.output()
	case n == 2 && (g.loop != nil || g.switchEnd != ""):
		c, holds := g.condition(1)
		to, jump := g.exit()
		rest := g.name()
		g.emit("OpBranchConditional %s %s %s", c, to, rest)
		g.label(rest)
		return when(holds, jump, sequence())
	case n < 5 || depth == 0 || g.budget < 0:
		x := g.expression(2)
		pointer, at := g.place(1)
		g.emit("OpStore %s %s", pointer, x.id)
		return func(r *run) outcome { *at(r) = x.eval(r); return onward }
	case n < 7:
		return g.selection(depth - 1)
	case n < 9:
		return g.repetition(depth - 1)
	}
	return g.cases(depth - 1)
}

func (g *generator) call() statement {
	f, x, word := g.functions[g.IntN(len(g.functions))], g.expression(1), g.IntN(3)
	id := g.op("OpFunctionCall %%u32 %s %s %s", f.id, x.id, g.local(fmt.Sprint("word", word)))
	g.remember(id)
	return func(r *run) outcome {
		result := f.call(r, x.eval(r), &r.words[word])
		r.values[id] = result
		return onward
	}
}

// output mixes a value into the invocation's part of the buffer, so that each visit shows.
func (g *generator) output() statement {
	x, i := g.expression(2), g.modulo(g.expression(1), outWords)
	id := g.op("OpCompositeExtract %%u32 %s 0", g.op("OpLoad %%u32x3 %%global"))
	at := g.op("OpAccessChain %%pWord %%data %%c0 %s", g.op("OpIAdd %%u32 %s %s", g.op("OpIMul %%u32 %s %%c8", id), i.id))
	g.emit("OpStore %s %s", at, g.op("OpIAdd %%u32 %s %s", g.op("OpIMul %%u32 %s %%c31", g.op("OpLoad %%u32 %s", at)), x.id))
	return func(r *run) outcome {
		word := &r.out[i.eval(r)]
		*word = *word*31 + x.eval(r)
		return onward
	}
}

func (g *generator) giveResult() statement {
	x := g.expression(2)
	g.emit("OpReturnValue %s", x.id)
	return func(r *run) outcome { r.result = x.eval(r); return returned }
}

// exit returns the target of a break or continue.
func (g *generator) exit() (string, statement) {
	switch n := g.IntN(3); {
	case g.switchEnd != "" && (n == 0 || g.loop == nil):
		return g.switchEnd, func(*run) outcome { return leftSwitch }
	case n == 1:
		return g.loop.merge, func(*run) outcome { return leftLoop }
	}
	return g.loop.continuing, func(*run) outcome { return continued }
}

// arm fills a block and branches to next, or sometimes leaves another way.
func (g *generator) arm(label, next string, depth int) statement {
	defer func(n int) { g.visible = g.visible[:n] }(len(g.visible))
	g.label(label)
	body, end := g.statements(depth), sequence()
	switch n := g.IntN(10); {
	case n == 0:
		return sequence(body, g.giveResult())
	case n < 3 && (g.loop != nil || g.switchEnd != ""):
		next, end = g.exit()
	}
	g.emit("OpBranch %s", next)
	return sequence(body, end)
}

func (g *generator) selection(depth int) statement {
	c, holds := g.condition(2)
	then, otherwise, merge := g.name(), g.name(), g.name()
	meet, form := merge, g.IntN(4)
	switch form {
	case 0:
		otherwise = merge
	case 1:
		meet = g.name() // the sides meet before the merge block
	}
	g.emit("OpSelectionMerge %s None\nOpBranchConditional %s %s %s", merge, c, then, otherwise)
	yes, no, both := g.arm(then, meet, depth), sequence(), sequence()
	if form != 0 {
		no = g.arm(otherwise, meet, depth)
	}
	if form == 1 {
		both = g.arm(meet, merge, depth)
	}
	g.label(merge)
	return sequence(when(holds, yes, no), both)
}

// repetition makes a for or a do-while loop, whose counter is a phi that stays visible after it.
func (g *generator) repetition(depth int) statement {
	bound, testsFirst := g.modulo(g.expression(1), 5), g.IntN(2) == 0
	if g.IntN(3) == 0 {
		bound = g.constant(g.Uint32N(5))
	}
	before, header, body, next, labels := g.block, g.name(), g.name(), g.name(), loopLabels{g.name(), g.name()}
	g.emit("OpBranch %s", header)
	g.label(header)
	counter := g.op("OpPhi %%u32 %%c0 %s %s %s", before, next, labels.continuing)
	g.remember(counter)
	more, leave := g.op("OpULessThan %%bool %s %s", counter, bound.id), [2]string{labels.merge, header}
	if !testsFirst {
		leave = [2]string{body, labels.merge}
	}
	g.emit("OpLoopMerge %s %s None\nOpBranchConditional %s %s %s", labels.merge, labels.continuing, more, body, leave[0])
	outerLoop, outerSwitch := g.loop, g.switchEnd
	g.loop, g.switchEnd = &labels, ""
	inner := g.arm(body, labels.continuing, depth)
	g.loop, g.switchEnd = outerLoop, outerSwitch
	g.label(labels.continuing)
	g.emit("%s = OpIAdd %%u32 %s %%c1\nOpBranchConditional %s %s %s", next, counter, more, header, leave[1])
	g.label(labels.merge)
	return func(r *run) outcome {
		for i, n := uint32(0), bound.eval(r); ; i++ {
			if r.values[counter] = i; testsFirst && i >= n {
				return onward
			}
			if end := inner(r); end == returned {
				return returned
			} else if end == leftLoop || i >= n {
				return onward
			}
		}
	}
}

func (g *generator) cases(depth int) statement {
	selector, merge, outerSwitch := g.modulo(g.expression(1), 6), g.name(), g.switchEnd
	labels := make([]string, 1+g.IntN(4), 5)
	for i := range labels {
		labels[i] = g.name()
	}
	labels = append(labels, merge)
	fallback, targets := g.IntN(len(labels)), map[uint32]int{}
	list := ""
	for i, value := range g.Perm(6)[:len(labels)] {
		targets[uint32(value)], list = i, fmt.Sprint(list, " ", value, " ", labels[i])
	}
	g.emit("OpSelectionMerge %s None\nOpSwitch %s %s%s", merge, selector.id, labels[fallback], list)
	g.switchEnd = merge
	bodies := make([]statement, len(labels)-1)
	for i := range bodies {
		if g.IntN(2) == 0 {
			bodies[i] = g.arm(labels[i], labels[i+1], depth)
		} else {
			bodies[i] = sequence(g.arm(labels[i], merge, depth), func(*run) outcome { return leftSwitch })
		}
	}
	g.switchEnd = outerSwitch
	g.label(merge)
	return func(r *run) outcome {
		first, ok := targets[selector.eval(r)]
		if !ok {
			first = fallback
		}
		if end := sequence(bodies[first:]...)(r); end != leftSwitch {
			return end
		}
		return onward
	}
}
