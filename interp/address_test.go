package interp

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/spvrun/spvrun/internal/testkit/guarded"
	"github.com/spvrun/spvrun/interp/ir"
)

// An addresser writes random programs that address memory as kernels do: by parts of the lane's number, counters
// and parameters, scaled and clamped, and often at neighbouring elements.
type addresser struct {
	*rand.Rand
	b                    *ir.Builder
	params, source, sink ir.Region
	counters             []ir.Int
	hash                 ir.Var[ir.Int]
}

const addressParams = 4

func (g *addresser) oneOf(numbers ...int32) int32 { return numbers[g.IntN(len(numbers))] }

func (g *addresser) index(depth int) ir.Int {
	if depth == 0 {
		n := g.IntN(8)
		switch {
		case n < 2:
			return g.params.LoadAt(4 * g.IntN(addressParams))
		case n < 4 && len(g.counters) > 0:
			return g.counters[g.IntN(len(g.counters))]
		}
		return g.b.LaneIndex().AndConst(uint32(g.oneOf(-1, 31, 127, 255)))
	}
	x, small := g.index(depth-1), g.b.Int(g.oneOf(1, 2, 2, 3, 4, 4, 8, 16, 17, 32))
	binary := []func(x, y ir.Int) ir.Int{
		ir.Int.Add, ir.Int.Add, ir.Int.Add, ir.Int.Sub, ir.Int.Mul, ir.Int.Or, ir.Int.Xor, ir.Int.DivU,
	}
	byConstant := []func(x, y ir.Int) ir.Int{
		ir.Int.Mul, ir.Int.Mul, ir.Int.DivU, ir.Int.DivU, ir.Int.RemU, ir.Int.RemU, ir.Int.Div, ir.Int.Rem,
		ir.Int.Add, ir.Int.Sub, ir.Int.Xor, ir.Int.Or, ir.Int.AndNot, ir.Int.Max, ir.Int.MinU,
		func(x, y ir.Int) ir.Int { return ir.Select(x.Less(y), x, y.Neg()) },
	}
	if g.IntN(2) == 0 {
		return binary[g.IntN(len(binary))](x, g.index(depth-1))
	}
	return byConstant[g.IntN(len(byConstant))](x, small)
}

// loads reads some neighbouring elements or members, and stirs them into the hash.
func (g *addresser) loads() {
	size := g.oneOf(1, 2, 4, 4, 4, 8, 12, 16)
	stride := g.oneOf(size, size, size, 2*size, 18, 34)
	index, outer := g.index(g.IntN(4)), g.b.Int(g.oneOf(0, 0, 2, 16, -4))
	limit := g.oneOf(int32(1<<31/uint32(max(stride, 2))), 7, 63, -1)
	if g.IntN(4) == 0 {
		outer = g.index(1).MinU(g.b.Int(15)).MulConst(68)
	}
	byElement, first := g.IntN(3) > 0, g.oneOf(0, 0, -1, 5)
	for _, n := range g.Perm(1 + g.IntN(6)) {
		element, member := first+int32(n), int32(0)
		if !byElement {
			element, member = first, int32(n)*size
		}
		at := index.AddConst(element).MinU(g.b.Int(limit)).MulConst(stride).Add(outer).AddConst(member)
		switch size {
		case 1:
			g.stir(g.source.Load8(at))
		case 2:
			g.stir(g.source.Load16(at))
		default:
			g.stir(g.source.LoadWords(at, int(size/4))...)
		}
	}
}

func (g *addresser) stir(words ...ir.Int) {
	for _, word := range words {
		g.hash.Set(g.hash.Get().MulConst(31).Add(word))
	}
}

// stores writes a record for each lane, piece by piece. No two lanes write the same bytes.
func (g *addresser) stores() {
	size, pieces, lane := g.oneOf(1, 2, 4, 4, 8, 12, 16), 1+g.Int32N(5), g.b.LaneIndex()
	lane = []ir.Int{
		lane, lane, lane.Xor(g.b.Int(g.oneOf(1, 4, 8))), g.b.Int(150).Sub(lane),
		lane.AndConst(3).Add(lane.ShrConst(2).MulConst(5)),
		lane.AndConst(7).Add(lane.ShrConst(3).Mul(g.params.LoadAt(0).AndConst(3).AddConst(8))),
	}[g.IntN(6)]
	index, limit := lane.MulConst(pieces+g.oneOf(0, 0, 1)).AddConst(g.oneOf(0, 3, -2)), g.b.Uint(1<<31/uint32(size))
	for _, n := range g.Perm(int(pieces)) {
		at, x := index.AddConst(int32(n)).MinU(limit).MulConst(size), g.hash.Get().AddConst(int32(n))
		switch size {
		case 1:
			g.sink.Store8(at, x)
		case 2:
			g.sink.Store16(at, x)
		default:
			g.sink.Store(at, []ir.Int{x, x.Not(), at, x.Neg()}[:size/4]...)
		}
	}
}

func (g *addresser) statement(depth int) {
	kind := g.IntN(5)
	switch {
	case depth == 0 || kind < 2:
		g.loads()
	case kind == 2:
		g.b.If(g.index(1).LessU(g.b.Int(g.oneOf(3, 16, 70))), func() { g.statement(depth - 1) })
	default:
		g.loop(depth)
	}
}

func (g *addresser) loop(depth int) {
	b, step := g.b, g.oneOf(1, 1, 1, 2, 4)
	starts := []ir.Int{b.Int(0), b.Int(0), b.Int(g.oneOf(-3, 1, 4)), b.LaneIndex().AndConst(3)}
	ends := []ir.Int{b.Int(g.oneOf(4, 36, 37, 40)), g.index(1).AndConst(7)}
	counter, end := ir.NewVar(starts[g.IntN(len(starts))]), ends[g.IntN(len(ends))]
	leaves := []func(x, y ir.Int) ir.Bool{ir.Int.GreaterEq, ir.Int.GreaterEqU, ir.Int.Greater}[g.IntN(3)]
	b.Loop(func(exit ir.Label) {
		i := counter.Get()
		b.BreakIf(leaves(i, end), exit)
		g.counters = append(g.counters, i)
		g.statement(depth - 1)
		g.counters = g.counters[:len(g.counters)-1]
		counter.Set(i.AddConst(step))
	})
	g.stir(counter.Get())
}

func emitAddresses(b *ir.Builder, seed uint64) {
	g := addresser{Rand: rand.New(rand.NewPCG(seed, 5)), b: b, hash: ir.NewVar(b.Int(0))}
	out := b.NewRegion(ir.RegionInfo{})
	g.params = b.NewRegion(ir.RegionInfo{ReadOnly: true, MinSize: 4 * addressParams})
	g.source = b.NewRegion(ir.RegionInfo{ReadOnly: g.IntN(2) == 0, MinSize: int(g.oneOf(16, 16, 4400))})
	g.sink = b.NewRegion(ir.RegionInfo{MinSize: 16})
	for range 2 {
		g.statement(2)
	}
	b.If(b.LaneIndex().NotEq(g.params.LoadAt(4)), g.stores)
	out.StoreStream(b.Int(0), g.hash.Get())
}

// Merged, planned and unrolled accesses must give what the interpreter does for the program as it was written,
// inside the regions and past their ends.
func TestRandomAddresses(t *testing.T) {
	const lanes, room = 128, 6000
	sources := [2][]byte{guarded.Bytes(t, room, true), guarded.Bytes(t, room, false)}
	sinks := [2][]byte{guarded.Bytes(t, room, true), guarded.Bytes(t, room, false)}
	all := []variant{{engine: Interpreter, Options: ir.Options{NoOptimize: true}}}
	for _, e := range Engines() {
		all = append(all, variant{engine: e})
	}
	for seed := range uint64(pick(testing.Short(), 30, *seeds/2)) {
		var machines []*Machine
		for _, v := range all {
			machines = append(machines, v.machine(t, func(b *ir.Builder) { emitAddresses(b, seed) }))
		}
		rng := rand.New(rand.NewPCG(seed, 6))
		for trial := range 3 {
			size := []int{room, 1 + rng.IntN(room), 1 + rng.IntN(200)}[trial]
			count := pick(trial == 0, lanes, 1+rng.IntN(lanes))
			source, sink := sources[0][room-size:], sinks[0][room-size:]
			if rng.IntN(3) == 0 {
				source, sink = sources[1][:size], sinks[1][:size]
			}
			copy(source, Bytes(randomWords(rng, room/4)))
			params := []uint32{rng.Uint32N(20), 16 * rng.Uint32N(20), rng.Uint32N(5) - 1, rng.Uint32N(300)}
			var want []byte
			for k, m := range machines {
				hashes := make([]uint32, lanes)
				clear(sink)
				m.Bind(2, source)
				m.Bind(3, sink)
				run(t, m, count, hashes, params)
				got := slices.Concat(Bytes(hashes), sink)
				if k == 0 {
					want = got
				} else if !slices.Equal(got, want) {
					t.Fatalf("seed %d, %v, %d bytes: other bytes than without optimising\n%v",
						seed, all[k], size, m.kernel.program)
				}
			}
		}
	}
}
