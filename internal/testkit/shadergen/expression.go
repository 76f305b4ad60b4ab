package shadergen

import (
	"fmt"
	"slices"
	"sync"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/internal/testkit/oracle"
)

// operations leaves out what would need an extension, or has a 32-bit form only.
var operations = sync.OnceValue(func() []oracle.Operation {
	return slices.DeleteFunc(oracle.Operations(), func(o oracle.Operation) bool {
		findsBit := o.GLSL == grammar.GLSLFindILsb || o.GLSL == grammar.GLSLFindSMsb || o.GLSL == grammar.GLSLFindUMsb
		return o.Op == grammar.OpFmaKHR || findsBit && o.Result != word
	})
})

func (g *generator) emit(run func(*invocation), format string, args ...any) {
	g.block.body = append(g.block.body, instruction{fmt.Sprintf(format, args...), run})
}

// compute emits an instruction, and brings its result into scope.
func (g *generator) compute(t numeric.Type, eval func(*invocation) uint64, op string, operands ...any) *value {
	v, text := g.newValue(t), ""
	for _, operand := range operands {
		text += fmt.Sprint(" ", operand)
	}
	g.emit(func(in *invocation) { in.values[v.id] = eval(in) }, "%v = %s %s%s", v, op, typeName(t), text)
	if t != 0 {
		g.block.scope = append(g.block.scope, v)
	}
	return v
}

func (g *generator) constant(t numeric.Type, bits uint64) *value {
	if i := slices.IndexFunc(g.constants, func(c *value) bool { return c.typ == t && c.bits == bits }); i >= 0 {
		return g.constants[i]
	}
	c := &value{id: g.newID(), typ: t, bits: bits, uniform: true}
	fmt.Fprintln(&g.declarations, c, "=", literal(t, bits))
	g.constants = append(g.constants, c)
	return c
}

func (g *generator) anyConstant(t numeric.Type) *value {
	for {
		bits := oracle.Random(g.random, t)
		if isFinite(t, bits) {
			return g.constant(t, bits)
		}
	}
}

// existing picks a value of a type from a scope, more often a late one, or else returns nil.
func (g *generator) existing(scope []*value, t numeric.Type, uniform bool) (found *value) {
	for _, v := range slices.Backward(scope) {
		if v.typ == t && (v.uniform || !uniform) {
			found = v
			if g.oneIn(4) {
				break
			}
		}
	}
	return found
}

// available picks a value from a scope or a constant, and emits nothing.
func (g *generator) available(scope []*value, t numeric.Type) *value {
	v := g.existing(scope, t, false)
	if v != nil && !g.oneIn(6) {
		return v
	}
	return g.anyConstant(t)
}

func (g *generator) operand(t numeric.Type) *value { return g.operandOf(t, g.oneIn(6)) }

// operandOf returns a value of a type, which is the same in all invocations if uniform is set.
func (g *generator) operandOf(t numeric.Type, uniform bool) *value {
	if g.oneIn(6) {
		return g.anyConstant(t)
	}
	v := g.existing(g.block.scope, t, uniform)
	if v != nil && !g.oneIn(6) {
		return v
	}
	if uniform {
		return g.convert(g.input(g.constant(word, g.random.Uint64N(InputWords))), t)
	}
	return g.convert(g.input(g.below(g.available(g.block.scope, word), InputWords)), t)
}

func (g *generator) convert(x *value, to numeric.Type) *value {
	switch {
	case to == word:
		return x
	case to == numeric.Bool:
		return g.apply(grammar.OpULessThan, to, g.below(x, 8), g.constant(word, 1+g.random.Uint64N(7)))
	case to.IsInt():
		return g.apply(grammar.OpSConvert, to, x)
	}
	small := g.apply(grammar.OpConvertSToF, to, g.apply(grammar.OpSConvert, numeric.Int16, x))
	return g.apply(grammar.OpFMul, to, small, g.constant(to, oracle.Encode(to, 0.001)))
}

// apply emits the operation that has this opcode and these types.
func (g *generator) apply(op grammar.Op, result numeric.Type, args ...*value) *value {
	i := slices.IndexFunc(operations(), func(o oracle.Operation) bool {
		return o.Op == op && o.Result == result &&
			slices.EqualFunc(o.Operands, args, func(t numeric.Type, v *value) bool { return t == v.typ })
	})
	return g.perform(operations()[i], args)
}

func (g *generator) perform(o oracle.Operation, args []*value) *value {
	var operands []any
	if o.Op == grammar.OpExtInst {
		operands = []any{"%glsl", o.GLSL}
	}
	uniform := true
	for _, arg := range args {
		operands, uniform = append(operands, arg), uniform && arg.uniform
	}
	v := g.compute(o.Result, func(in *invocation) uint64 {
		bits := make([]uint64, len(args))
		for i, arg := range args {
			bits[i] = in.values[arg.id]
		}
		return o.Eval(bits...)
	}, o.Op.String(), operands...)
	v.uniform = uniform
	return v
}

// below reduces an integer to less than n.
func (g *generator) below(x *value, n uint64) *value {
	if n&(n-1) == 0 {
		return g.apply(grammar.OpBitwiseAnd, x.typ, x, g.constant(x.typ, n-1))
	}
	return g.apply(grammar.OpUMod, x.typ, x, g.constant(x.typ, n))
}

func (g *generator) multiplyAdd(x *value, factor uint64, y *value) *value {
	return g.apply(grammar.OpIAdd, word, g.apply(grammar.OpIMul, word, x, g.constant(word, factor)), y)
}

// expression emits a random operation that gives a t.
func (g *generator) expression(t numeric.Type, uniform bool) *value {
	for {
		o := pick(g, operations()...)
		if o.Result != t || !slices.Contains(g.types, o.Operands[0]) {
			continue
		}
		var args []*value
		for _, operand := range o.Operands {
			args = append(args, g.operandOf(operand, uniform || g.oneIn(6)))
		}
		return g.perform(o, args)
	}
}

// condition returns a truth value, most often one that goes both ways.
func (g *generator) condition() *value {
	uniform := g.oneIn(3)
	if g.oneIn(3) {
		return g.expression(numeric.Bool, uniform)
	}
	return g.convert(g.operandOf(word, uniform), numeric.Bool)
}

func (g *generator) choose(c, yes, no *value) *value {
	return g.compute(yes.typ, func(in *invocation) uint64 {
		return []uint64{in.values[no.id], in.values[yes.id]}[in.values[c.id]]
	}, "OpSelect", c, yes, no)
}

// component builds a vector, and picks from it at run time.
func (g *generator) component(t numeric.Type) {
	parts := []*value{g.operand(t), g.operand(t), g.operand(t)}
	index := g.below(g.operand(word), 3)
	vector := g.newValue(t)
	typ := "%xyz"
	if t != word {
		typ = g.declare("OpTypeVector %s 3", typeName(t))
	}
	g.emit(func(*invocation) {}, "%v = OpCompositeConstruct %s %v %v %v", vector, typ, parts[0], parts[1], parts[2])
	g.compute(t, func(in *invocation) uint64 {
		return in.values[parts[in.values[index.id]].id]
	}, "OpVectorExtractDynamic", vector, index)
}

// digest returns a word that depends on all bits of x, except those of a NaN.
func (g *generator) digest(x *value) *value {
	switch {
	case x.typ == word:
		return x
	case x.typ == numeric.Bool:
		return g.choose(x, g.constant(word, 5), g.constant(word, 2))
	case x.typ.IsFloat():
		number := g.choose(g.apply(grammar.OpIsNan, numeric.Bool, x), g.constant(x.typ, 1), x)
		sameWidth := oracle.Ints[1+slices.Index(oracle.Floats, x.typ)]
		return g.digest(g.compute(sameWidth, func(in *invocation) uint64 {
			return in.values[number.id]
		}, "OpBitcast", number))
	case x.typ == numeric.Int64:
		x = g.apply(grammar.OpIAdd, x.typ, x, g.apply(grammar.OpShiftRightLogical, x.typ, x, g.constant(word, 32)))
	}
	return g.apply(grammar.OpUConvert, word, x)
}
