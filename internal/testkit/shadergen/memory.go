package shadergen

import (
	"fmt"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
)

// newVariable declares a variable that starts as zeros: in a function, at each call.
func (g *generator) newVariable(storage string, t numeric.Type, length int) *variable {
	v, typ := &variable{g.newValue(t), storage, length}, typeName(t)
	if length > 0 {
		typ = g.declare("OpTypeArray %s %v", typ, g.constant(word, uint64(length)))
	}
	first, end := g.cells, g.cells+max(length, 1)
	g.cells = end
	g.constants = append(g.constants, &value{id: v.pointer.id, bits: uint64(first)})
	text := fmt.Sprint(v.pointer, " = OpVariable ", g.pointerType(storage, typ), " ", storage, " ",
		g.declare("OpConstantNull %s", typ))
	if storage == "Private" {
		fmt.Fprintln(&g.declarations, text)
	} else {
		g.emit(func(in *invocation) { clear(in.cells[first:end]) }, "%s", text)
	}
	return v
}

// element returns a pointer to a scalar of v.
func (g *generator) element(v *variable) *value {
	if v.length == 0 {
		return v.pointer
	}
	index := g.constant(word, g.random.Uint64N(uint64(v.length)))
	p := g.newValue(v.pointer.typ)
	if !g.oneIn(3) {
		index = g.below(g.operand(word), uint64(v.length))
	}
	g.emit(func(in *invocation) { in.values[p.id] = in.values[v.pointer.id] + in.values[index.id] },
		"%v = OpAccessChain %s %v %v", p, g.pointerType(v.storage, typeName(p.typ)), v.pointer, index)
	return p
}

func (g *generator) load(v *variable) *value {
	p := g.element(v)
	return g.compute(p.typ, func(in *invocation) uint64 { return in.cells[in.values[p.id]] }, "OpLoad", p)
}

func (g *generator) store(v *variable, x *value) {
	p := g.element(v)
	g.emit(func(in *invocation) { in.cells[in.values[p.id]] = in.values[x.id] }, "OpStore %v %v", p, x)
}

// bufferWord returns a pointer to a word of a buffer. It evaluates to the index.
func (g *generator) bufferWord(buffer string, index *value) *value {
	p := g.newValue(word)
	g.emit(func(in *invocation) { in.values[p.id] = in.values[index.id] },
		"%v = OpAccessChain %s %s %v %v",
		p, g.pointerType("StorageBuffer", typeName(word)), buffer, g.constant(word, 0), index)
	return p
}

func (g *generator) input(index *value) *value {
	p := g.bufferWord("%input", index)
	v := g.compute(word, func(in *invocation) uint64 { return uint64(in.input[in.values[p.id]]) }, "OpLoad", p)
	v.uniform = index.uniform
	return v
}

// hashFactor is odd, so that no earlier value is lost.
const hashFactor = 31

// output mixes x into one of the invocation's words of the output.
func (g *generator) output(x *value) {
	p := g.bufferWord("%output", g.apply(grammar.OpIAdd, word, g.own,
		g.below(g.available(g.block.scope, word), OutputWords)))
	old := g.compute(word, func(in *invocation) uint64 { return uint64(in.output[in.values[p.id]]) }, "OpLoad", p)
	mixed := g.multiplyAdd(old, hashFactor, g.digest(x))
	g.emit(func(in *invocation) { in.output[in.values[p.id]] = uint32(in.values[mixed.id]) }, "OpStore %v %v", p, mixed)
}

// remember mixes x into a private variable that the entry point outputs last. Unlike output, it leaves
// control flow free of effects, so that the optimiser may flatten it.
func (g *generator) remember(x *value) {
	g.store(g.globals[0], g.multiplyAdd(g.load(g.globals[0]), hashFactor, g.digest(x)))
}

// count adds x to one of the words that all invocations share.
func (g *generator) count(x *value) {
	p := g.bufferWord("%output", g.below(g.operand(word), OutputWords))
	g.emit(func(in *invocation) { in.output[in.values[p.id]] += uint32(in.values[x.id]) },
		"%v = OpAtomicIAdd %%int32 %v %v %v %v",
		g.newValue(word), p, g.constant(word, uint64(grammar.ScopeDevice)), g.constant(word, 0), x)
}
