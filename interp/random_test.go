package interp

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/spvrun/spvrun/interp/ir"
)

// A random program is made of pieces that can both emit lane code and compute one lane in plain Go.
// The plain side knows nothing of masks, so it checks how the optimiser and the engines treat control flow.

const (
	randomVars   = 6
	randomLocals = 5
	inputWords   = 256
)

type emitState struct {
	b      *ir.Builder
	input  ir.Region
	vars   [randomVars]ir.Var[ir.Int]
	locals ir.Array
	labels []ir.Label
	sum    ir.Region
}

type laneState struct {
	lane   uint32
	input  []byte
	vars   [randomVars]uint32
	locals [randomLocals]uint32
	sum    *uint32
}

type expression struct {
	emit func(*emitState) ir.Int
	eval func(*laneState) uint32
}

// A statement's eval returns the depth of the label that it breaks to, or fellThrough.
type statement struct {
	emit func(*emitState)
	eval func(*laneState) int
}

const fellThrough = -1

var edgeWords = []uint32{
	0, 1, 2, 3, 7, 8, 16, 24, 31, 32, 255, 0xffff, 0x7c00, 0x7e01, 0x7fffffff, 0x80000000, 0x80000001, 0xffffffff,
	0x3f800000, 0xbf800000, 0x3f000000, 0x3fc00000, 0x40200000, 0x40000000, 0x4b000001, 0x4f000000, 0xcf000000, 0x477fe000,
	0x7f800000, 0xff800000, 0x7fc00000, 0xffc00001, 0x7f800001, 0x007fffff, 0x00800000, 0x7f7fffff, 0x33800000, 0x3f800001,
}

func randomWord(rng *rand.Rand) uint32 {
	switch rng.IntN(4) {
	case 0:
		return rng.Uint32()
	case 1:
		return math.Float32bits(float32(rng.NormFloat64() * 10))
	}
	return edgeWords[rng.IntN(len(edgeWords))]
}

type generator struct {
	*rand.Rand
	depth int  // of labels
	quads bool // expressions may read other lanes, and so have no eval
}

func (g *generator) leaf() expression {
	v, c := g.IntN(randomVars), randomWord(g.Rand)
	switch g.IntN(8) {
	case 0:
		return expression{func(s *emitState) ir.Int { return s.b.LaneIndex() }, func(s *laneState) uint32 { return s.lane }}
	case 1, 2:
		return expression{func(s *emitState) ir.Int { return s.b.Uint(c) }, func(*laneState) uint32 { return c }}
	case 3:
		at := 4 * g.IntN(inputWords)
		return expression{
			func(s *emitState) ir.Int { return s.input.LoadAt(at) },
			func(s *laneState) uint32 { return binary.LittleEndian.Uint32(s.input[at:]) },
		}
	default:
		return expression{
			func(s *emitState) ir.Int { return s.vars[v].Get() },
			func(s *laneState) uint32 { return s.vars[v] },
		}
	}
}

func (g *generator) expression(depth int) expression {
	if depth == 0 || g.IntN(5) == 0 {
		return g.leaf()
	}
	x := g.expression(depth - 1)
	if from := g.IntN(16); g.quads && from < 4 {
		return expression{emit: func(s *emitState) ir.Int { return ir.QuadLane(x.emit(s), from) }}
	}
	switch g.IntN(12) {
	case 0, 2:
		return expression{
			func(s *emitState) ir.Int { return s.locals.Load(x.emit(s).AndConst(7)) },
			func(s *laneState) uint32 { return s.locals[min(x.eval(s)&7, randomLocals-1)] },
		}
	case 1:
		n, keep := 1+g.IntN(4), []uint32{0x3c, 0x3ff, 0x7ff, 0xffffffff}[g.IntN(4)]
		word, add := g.IntN(n), uint32(g.IntN(40)-8)
		return expression{
			func(s *emitState) ir.Int {
				return s.input.LoadWords(x.emit(s).AndConst(keep).AddConst(int32(add)), n)[word]
			},
			func(s *laneState) uint32 {
				return binary.LittleEndian.Uint32(s.input[min(x.eval(s)&keep+add, uint32(4*(inputWords-n)))+uint32(4*word):])
			},
		}
	}
	y, z, op := g.expression(depth-1), g.expression(depth/2), operations[g.IntN(len(operations))]
	return expression{
		func(s *emitState) ir.Int { return op.emit(x.emit(s), y.emit(s), z.emit(s)) },
		func(s *laneState) uint32 { return op.eval(x.eval(s), y.eval(s), z.eval(s)) },
	}
}

func (g *generator) statements(depth int) statement {
	list := make([]statement, g.IntN(5))
	for i := range list {
		list[i] = g.statement(depth)
	}
	return statement{
		func(s *emitState) {
			for _, st := range list {
				st.emit(s)
			}
		},
		func(s *laneState) int {
			for _, st := range list {
				if to := st.eval(s); to != fellThrough {
					return to
				}
			}
			return fellThrough
		},
	}
}

func (g *generator) statement(depth int) statement {
	kind := g.IntN(16)
	switch {
	case depth > 0 && kind < 4:
		return g.branch(depth - 1)
	case depth > 0 && kind < 7:
		return g.labelled(depth-1, kind > 4)
	case depth > 0 && kind == 15:
		return g.calls(depth - 1)
	case g.depth > 0 && kind < 9 && depth < 3:
		to := g.IntN(g.depth)
		return statement{func(s *emitState) { s.b.Break(s.labels[to]) }, func(*laneState) int { return to }}
	}
	x, y, v := g.expression(g.IntN(4)), g.expression(1), g.IntN(randomVars)
	simple := func(emit func(*emitState), eval func(*laneState)) statement {
		return statement{emit, func(s *laneState) int { eval(s); return fellThrough }}
	}
	switch g.IntN(8) {
	case 0, 2:
		return simple(
			func(s *emitState) { s.locals.Store(y.emit(s).AndConst(7), x.emit(s)) },
			func(s *laneState) { s.locals[min(y.eval(s)&7, randomLocals-1)] = x.eval(s) })
	case 1:
		return simple(
			func(s *emitState) { s.sum.Atomic(ir.AtomicAdd, s.b.Int(0), x.emit(s)) },
			func(s *laneState) { *s.sum += x.eval(s) })
	}
	return simple(func(s *emitState) { s.vars[v].Set(x.emit(s)) }, func(s *laneState) { s.vars[v] = x.eval(s) })
}

// calls runs a subroutine, and then again in some lanes.
func (g *generator) calls(depth int) statement {
	outerDepth := g.depth
	g.depth = 0
	body := g.statements(depth)
	g.depth = outerDepth
	x, again, v := g.expression(1), g.expression(1), g.IntN(randomVars)
	return statement{
		func(s *emitState) {
			outer, captured := s.labels, again.emit(s)
			s.labels = nil
			sub := s.b.NewSubroutine(1, func(args []ir.Int) []ir.Int {
				body.emit(s)
				return []ir.Int{args[0].Add(captured)}
			})
			s.labels = outer
			call := func() { s.vars[v].Set(sub.Call([]ir.Int{x.emit(s)})[0]) }
			call()
			s.b.If(captured.AndConst(2).NonZero(), call)
		},
		func(s *laneState) int {
			captured := again.eval(s)
			for range 1 + captured>>1&1 {
				arg := x.eval(s)
				body.eval(s)
				s.vars[v] = arg + captured
			}
			return fellThrough
		},
	}
}

func (g *generator) branch(depth int) statement {
	x, bits := g.expression(g.IntN(3)), []uint32{1, 2, 3, 16, 0x3f}[g.IntN(5)]
	then, otherwise := g.statements(depth), g.statements(depth/2)
	asRare := g.IntN(4) == 0
	return statement{
		func(s *emitState) {
			holds := x.emit(s).AndConst(bits).Eq(s.b.Int(0))
			if !asRare {
				s.b.IfElse(holds, func() { then.emit(s) }, func() { otherwise.emit(s) })
				return
			}
			s.b.IfAny(holds, func() { s.b.If(holds, func() { then.emit(s) }) }, nil)
			s.b.If(holds.Not(), func() { otherwise.emit(s) })
		},
		func(s *laneState) int {
			if x.eval(s)&bits == 0 {
				return then.eval(s)
			}
			return otherwise.eval(s)
		},
	}
}

// labelled is a block, or a loop of up to three iterations.
func (g *generator) labelled(depth int, loop bool) statement {
	label, trips := g.depth, g.expression(g.IntN(2))
	g.depth++
	body := g.statements(depth)
	g.depth--
	inside := func(s *emitState, l ir.Label) {
		outer := s.labels
		s.labels = append(slices.Clip(outer), l)
		body.emit(s)
		s.labels = outer
	}
	return statement{
		func(s *emitState) {
			if !loop {
				s.b.Block(func(end ir.Label) { inside(s, end) })
				return
			}
			left := ir.NewVar(trips.emit(s).AndConst(3))
			s.b.Loop(func(exit ir.Label) {
				s.b.CountIteration(0)
				s.b.BreakIf(left.Get().Eq(s.b.Int(0)), exit)
				left.Set(left.Get().AddConst(-1))
				inside(s, exit)
			})
		},
		func(s *laneState) int {
			to, n := fellThrough, uint32(1)
			if loop {
				n = trips.eval(s) & 3
			}
			for ; n > 0 && to == fellThrough; n-- {
				to = body.eval(s)
			}
			if to == label {
				return fellThrough
			}
			return to
		},
	}
}
