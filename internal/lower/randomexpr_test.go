package lower_test

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/x448/float16"
)

// A generator writes a random shader as assembly, and the same program as Go closures.
type generator struct {
	*rand.Rand
	text, constants strings.Builder
	ids             int
	block           string // the label of the open block
	functions       []function
	visible         []expression // values that dominate this place
	loop            *loopLabels
	switchEnd       string // if a switch is nearer than any loop
	noCalls         bool
	budget          int
}

// A run is the state of one invocation of the program in Go.
type run struct {
	private uint32
	out     []uint32
	*locals
}

type locals struct {
	words    [3]uint32
	small    [5]uint32  // indexed by selects
	large    [24]uint32 // kept in memory
	borrowed *uint32
	values   map[string]uint32
	result   uint32
}

type expression struct {
	id   string
	eval func(*run) uint32
}

func (g *generator) name() string { g.ids++; return fmt.Sprintf("%%t%d", g.ids) }

func (g *generator) emit(format string, args ...any) { fmt.Fprintf(&g.text, format+"\n", args...) }

func (g *generator) op(format string, args ...any) string {
	id := g.name()
	g.emit(id[:1]+id+" = "+format, args...)
	return id
}

func (g *generator) label(id string) {
	g.block = id
	g.emit("%s = OpLabel", id)
}

func (g *generator) constant(n uint32) expression {
	id := g.name()
	fmt.Fprintf(&g.constants, "%s = OpConstant %%u32 %d\n", id, n)
	return expression{id, func(*run) uint32 { return n }}
}

func (g *generator) modulo(x expression, n uint32) expression {
	return expression{g.op("OpUMod %%u32 %s %%c%d", x.id, n), func(r *run) uint32 { return x.eval(r) % n }}
}

// place returns a pointer to a random word, and where the Go program keeps that.
func (g *generator) place(depth int) (string, func(*run) *uint32) {
	switch n := g.IntN(9); {
	case n == 0:
		return "%private", func(r *run) *uint32 { return &r.private }
	case n == 1:
		return g.local("borrowed"), func(r *run) *uint32 { return r.borrowed }
	case n == 2 && depth > 0:
		i := g.modulo(g.expression(depth-1), 5)
		return g.op("OpAccessChain %%pLocal %s %s", g.local("small"), i.id), func(r *run) *uint32 { return &r.small[i.eval(r)] }
	case n == 3 && depth > 0:
		i := g.modulo(g.expression(depth-1), 24)
		return g.op("OpAccessChain %%pLocal %s %s", g.local("large"), i.id), func(r *run) *uint32 { return &r.large[i.eval(r)] }
	default:
		return g.local(fmt.Sprint("word", n%3)), func(r *run) *uint32 { return &r.words[n%3] }
	}
}

func (g *generator) local(name string) string { return fmt.Sprintf("%%%s_%d", name, len(g.functions)) }

var binaryOps = []struct {
	name string
	eval func(x, y uint64) uint64
}{
	{"OpIAdd", func(x, y uint64) uint64 { return x + y }},
	{"OpISub", func(x, y uint64) uint64 { return x - y }},
	{"OpIMul", func(x, y uint64) uint64 { return x * y }},
	{"OpBitwiseXor", func(x, y uint64) uint64 { return x ^ y }},
	{"OpBitwiseOr", func(x, y uint64) uint64 { return x | y }},
}

// expression has no side effects, so the Go program may evaluate it lazily.
func (g *generator) expression(depth int) expression {
	switch n := g.IntN(12); {
	case n == 0:
		return g.constant(g.Uint32() >> g.IntN(32))
	case n < 3:
		return g.visible[g.IntN(len(g.visible))]
	case n < 5 || depth == 0:
		pointer, at := g.place(depth)
		return expression{g.op("OpLoad %%u32 %s", pointer), func(r *run) uint32 { return *at(r) }}
	case n == 5:
		return g.choice(depth - 1)
	case n == 6:
		return g.floatSum(g.modulo(g.expression(depth-1), 31), g.modulo(g.expression(depth-1), 29))
	case n == 7:
		return g.sized(g.expression(depth-1), g.expression(depth-1))
	}
	x, y, op := g.expression(depth-1), g.expression(depth-1), binaryOps[g.IntN(len(binaryOps))]
	return expression{g.op("%s %%u32 %s %s", op.name, x.id, y.id), func(r *run) uint32 {
		return uint32(op.eval(uint64(x.eval(r)), uint64(y.eval(r))))
	}}
}

// sized computes in 8, 16 or 64 bits, through a variable, and gives the upper half of the result.
func (g *generator) sized(x, y expression) expression {
	width, op := []int{8, 16, 64}[g.IntN(3)], binaryOps[g.IntN(len(binaryOps))]
	a, b := g.op("OpUConvert %%u%d %s", width, x.id), g.op("OpUConvert %%u%d %s", width, y.id)
	variable := g.local(fmt.Sprint("sized", width))
	g.emit("OpStore %s %s", variable, g.op("%s %%u%d %s %s", op.name, width, a, b))
	half := g.op("OpShiftRightLogical %%u%d %s %%c%d", width, g.op("OpLoad %%u%d %s", width, variable), width/2)
	return expression{g.op("OpUConvert %%u32 %s", half), func(r *run) uint32 {
		return uint32(op.eval(uint64(x.eval(r)), uint64(y.eval(r))) << (64 - width) >> (64 - width/2))
	}}
}

// floatSum is x × x × y + y for small x and y, which only a 16-bit float rounds.
func (g *generator) floatSum(x, y expression) expression {
	width := 16 << g.IntN(3)
	round := func(x float32) float32 {
		if width == 16 {
			return float16.Fromfloat32(x).Float32()
		}
		return x
	}
	a, b := g.op("OpConvertUToF %%f%d %s", width, x.id), g.op("OpConvertUToF %%f%d %s", width, y.id)
	product := g.op("OpFMul %%f%d %s %s", width, g.op("OpFMul %%f%d %s %s", width, a, a), b)
	return expression{g.op("OpConvertFToU %%u32 %s", g.op("OpFAdd %%f%d %s %s", width, product, b)), func(r *run) uint32 {
		x, y := float32(x.eval(r)), float32(y.eval(r))
		return uint32(round(round(x*x*y) + y))
	}}
}

// condition holds for about half of all values.
func (g *generator) condition(depth int) (string, func(*run) bool) {
	x, n := g.modulo(g.expression(depth), 7), 2+g.Uint32N(4)
	return g.op("OpULessThan %%bool %s %%c%d", x.id, n), func(r *run) bool { return x.eval(r) < n }
}

// choice is c ? x : y, by a select or by a phi.
func (g *generator) choice(depth int) expression {
	c, holds := g.condition(depth)
	var id string
	var sides [2]expression
	if g.IntN(2) == 0 {
		sides = [2]expression{g.expression(depth), g.expression(depth)}
		id = g.op("OpSelect %%u32 %s %s %s", c, sides[0].id, sides[1].id)
	} else {
		blocks, merge := [2]string{g.name(), g.name()}, g.name()
		g.emit("OpSelectionMerge %s None\nOpBranchConditional %s %s %s", merge, c, blocks[0], blocks[1])
		for i := range sides {
			g.label(blocks[i])
			sides[i] = g.expression(depth)
			blocks[i] = g.block
			g.emit("OpBranch %s", merge)
		}
		g.label(merge)
		id = g.op("OpPhi %%u32 %s %s %s %s", sides[0].id, blocks[0], sides[1].id, blocks[1])
	}
	return expression{id, func(r *run) uint32 {
		if holds(r) {
			return sides[0].eval(r)
		}
		return sides[1].eval(r)
	}}
}

// remember makes a value that the Go program sets visible to later expressions.
func (g *generator) remember(id string) {
	g.visible = append(g.visible, expression{id, func(r *run) uint32 { return r.values[id] }})
}
