package shadergen

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/internal/shader/numeric"
)

const word = numeric.Int32

type generator struct {
	Program
	random       *rand.Rand
	types        []numeric.Type // to draw from
	declared     map[string]string
	declarations strings.Builder
	globals      []*variable
	functions    []*function

	// The function being made.
	function  *function
	block     *block // nil after a jump
	variables []*variable
	own       *value // the index of the invocation's first output word
	budget    int    // statements left
}

// Generate returns the program of a seed.
func Generate(seed uint64) *Program {
	g := &generator{random: rand.New(rand.NewPCG(seed, 0)), declared: map[string]string{}}
	g.WorkgroupSize = pick(g, 1, 5, 16, 32, 64, 100)
	g.types = []numeric.Type{numeric.Bool, word, word, word, numeric.Float32}
	for range g.random.IntN(4) {
		g.types = append(g.types, pick(g, numeric.Int8, numeric.Int16, numeric.Int64, numeric.Float16, numeric.Float64))
	}
	g.globals = append(g.globals, g.newVariable("Private", word, 0))
	for range g.random.IntN(3) {
		g.globals = append(g.globals, g.newVariable("Private", g.anyType(), g.anyLength()))
	}
	for range g.random.IntN(4) {
		g.define(g.signature(), 20)
	}
	g.main = &function{id: g.newID()}
	g.define(g.main, 60)
	g.Source = g.source()
	return &g.Program
}

func pick[T any](g *generator, choices ...T) T { return choices[g.random.IntN(len(choices))] }

func (g *generator) oneIn(n int) bool      { return g.random.IntN(n) == 0 }
func (g *generator) anyType() numeric.Type { return pick(g, g.types...) }
func (g *generator) anyLength() int        { return pick(g, 0, 0, 0, 2, 3, 8, 37) }

func (g *generator) newID() int {
	g.ids++
	return g.ids - 1
}

func (g *generator) newValue(t numeric.Type) *value { return &value{id: g.newID(), typ: t} }

func (g *generator) signature() *function {
	f := &function{id: g.newID(), result: pick(g, 0, g.anyType(), g.anyType())}
	for range g.random.IntN(4) {
		f.params = append(f.params, g.newValue(g.anyType()))
	}
	if g.oneIn(2) {
		f.reference = &variable{pointer: g.newValue(word), storage: "Function"}
	}
	return f
}

func (g *generator) define(f *function, statements int) {
	g.function, g.budget = f, 1+g.random.IntN(statements)
	g.enter(g.newBlock())
	g.block.scope = slices.Clone(f.params)
	g.variables = []*variable{g.newVariable("Function", word, 0)}
	for range g.random.IntN(5) {
		g.variables = append(g.variables, g.newVariable("Function", g.anyType(), g.anyLength()))
	}
	g.variables = append(g.variables, g.globals...)
	if f.reference != nil {
		g.variables = append(g.variables, f.reference)
	}
	g.builtIns()
	for g.budget > 0 && g.block != nil {
		g.statement(context{repeats: 1})
	}
	if g.block != nil {
		g.leave()
	}
	g.functions = append(g.functions, f)
}

func (g *generator) builtIns() {
	read := func(name string, eval func(*invocation) uint64) *value {
		xyz := g.newValue(word)
		g.emit(func(*invocation) {}, "%v = OpLoad %%xyz %s", xyz, name)
		return g.compute(word, eval, "OpCompositeExtract", xyz, 0)
	}
	size := uint64(g.WorkgroupSize)
	read("%group", func(in *invocation) uint64 { return in.index / size })
	index := read("%invocation", func(in *invocation) uint64 { return in.index })
	g.own = g.multiplyAdd(index, OutputWords, g.constant(word, OutputWords))
}

// leave returns from the function. The entry point first shows its variables, and the others now and then.
func (g *generator) leave() {
	for _, v := range g.variables {
		if g.function == g.main && v == g.globals[0] || g.oneIn(3) {
			g.output(g.load(v))
		}
	}
	g.block.exit = "OpReturn"
	if t := g.function.result; t != 0 {
		result := g.operand(t)
		g.emit(func(in *invocation) { in.returned = in.values[result.id] }, "; returns")
		g.block.exit = fmt.Sprint("OpReturnValue ", result)
	}
	g.block = nil
}

func (g *generator) call(c context) {
	const maxCost = 2000
	if len(g.functions) == 0 {
		return
	}
	f := pick(g, g.functions...)
	if f.cost*c.repeats > maxCost {
		return
	}
	g.function.cost += f.cost * c.repeats
	params, operands := slices.Clone(f.params), []any{f}
	var args []*value
	for _, p := range params {
		args = append(args, g.operand(p.typ))
	}
	if f.reference != nil {
		params = append(params, f.reference.pointer)
		args = append(args, g.variables[0].pointer)
	}
	for _, arg := range args {
		operands = append(operands, arg)
	}
	g.compute(f.result, func(in *invocation) uint64 {
		for i, p := range params {
			in.values[p.id] = in.values[args[i].id]
		}
		in.call(f)
		return in.returned
	}, "OpFunctionCall", operands...)
}
