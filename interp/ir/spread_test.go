package ir

import (
	"math/rand/v2"
	"testing"
)

// Engines read whole chunks on the strength of a spread that is no guess, so it must hold in every group of lanes.
func TestSpreadsHold(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	ops := []Op{
		OpAdd, OpAdd, OpSub, OpMul, OpAnd, OpAnd, OpOr, OpXor, OpShl, OpShr, OpShr, OpSar, OpMinU, OpMax, OpMulHighU,
	}
	for range 5000 {
		e := newEmitter(NewBuilder(), true)
		refs := []Ref{e.share(Inst{Op: OpLaneIndex})}
		for range 8 {
			op, operand := ops[rng.IntN(len(ops))], e.word(smallOrLarge(rng))
			switch {
			case op == OpShl || op == OpShr || op == OpSar:
				operand = e.word(rng.Uint32N(6))
			case rng.IntN(2) == 0:
				operand = refs[rng.IntN(len(refs))]
			case rng.IntN(3) > 0:
				operand = e.word(1<<rng.IntN(8) - rng.Uint32N(2))
			}
			refs = append(refs, e.op(op, refs[max(len(refs)-1-rng.IntN(2), 0)], operand))
		}
		var values [MinWidth][]uint32
		first := smallOrLarge(rng) &^ (MinWidth - 1)
		for lane := range values {
			values[lane] = evaluate(&e, first+uint32(lane))
		}
		f := newSpreadFinder(&e.Code)
		for _, r := range refs {
			s := f.of[r]
			for lane := range values {
				tied := lane & int(s.free)
				step := uint32(f.steps[s.steps][lane] - f.steps[s.steps][tied])
				if values[lane][r] != values[lane&int(s.depends)][r] || !s.guessed && values[lane][r] != values[tied][r]+step {
					t.Fatalf("from lane %#x, v%d is not spread as %+v\n%v", first, r, s, &Program{Code: e.Code})
				}
			}
		}
	}
}

func TestSpreadsOfUsualIndices(t *testing.T) {
	const everyFourth = 0b1100
	tests := map[string]struct {
		index func(lane, parameter Int) Int
		want  Spread
	}{
		"column of a tile": {
			func(lane, p Int) Int { return lane.AndConst(3).MulConst(17).Add(p) },
			Spread{Depends: 0b11, Steps: Steps{0, 17, 34, 51, 0, 17, 34, 51, 0, 17, 34, 51, 0, 17, 34, 51}},
		},
		"rows of unknown pitch": {
			func(lane, p Int) Int { return lane.ShrConst(2).Mul(p).Add(lane.AndConst(3)) },
			Spread{Depends: AllLaneBits, Free: everyFourth, Steps: Steps{0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3}},
		},
		"remainder by a parameter": {
			func(lane, p Int) Int { return lane.RemU(p) },
			Spread{Depends: AllLaneBits, Steps: Steps{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}, Guessed: true},
		},
	}
	for name, tt := range tests {
		p := finish(t, func(b *Builder, in, out Region) {
			out.StoreStream(b.Int(0), in.Load(tt.index(b.LaneIndex(), in.LoadAt(0))))
		})
		if len(p.Spreads) != 1 {
			t.Errorf("%s: %d spreads in\n%v", name, len(p.Spreads), p)
		}
		for _, got := range p.Spreads {
			if *got != tt.want {
				t.Errorf("%s: got %+v, want %+v", name, *got, tt.want)
			}
		}
	}
}
