package ir

import (
	"errors"
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the dumps in testdata")

func finish(t *testing.T, emit func(b *Builder, in, out Region)) *Program {
	t.Helper()
	b := NewBuilder()
	emit(b, b.NewRegion(RegionInfo{ReadOnly: true, MinSize: 64}), b.NewRegion(RegionInfo{}))
	p, err := b.Finish(Options{})
	if err == nil {
		err = p.Verify()
	}
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// TestDumps shows what each pass does. That results stay the same is tested in package interp.
func TestDumps(t *testing.T) {
	tests := map[string]func(b *Builder, in, out Region){
		"share-and-hoist": func(b *Builder, in, out Region) {
			x, scale := Float(in.LoadStream(b.Int(0))), Float(in.LoadAt(4)).Sqrt()
			x.Floor() // dead
			out.StoreStream(b.Int(0), x.Mul(scale).Add(scale.Mul(x)).Div(b.Float(4)).Bits())
		},
		"parts-of-lane": func(b *Builder, in, out Region) {
			column, row, strip := b.LaneIndex().AndConst(15), b.LaneIndex().ShrConst(4), b.LaneIndex().AndConst(0x3c0)
			out.StoreStream(b.Int(0), in.Load(column.MulConst(4)).Xor(in.Load(row.MulConst(4))).Xor(in.Load(strip.MulConst(4))))
		},
		"unroll": func(b *Builder, in, out Region) {
			sum, at := NewVar(b.Int(0)), b.LaneIndex().AndConst(31)
			b.For(b.Int(3), func(i Int) { sum.Set(sum.Get().Add(in.Load(at.Add(i).MulConst(64)))) })
			out.StoreStream(b.Int(0), sum.Get())
		},
		"merge-loads": func(b *Builder, in, out Region) {
			at := b.LaneIndex().MulConst(8)
			out.StoreStream(b.Int(0), in.Load(at).Xor(in.Load16(at.AddConst(6))))
		},
		"bounded-counter": func(b *Builder, _, out Region) {
			table, sum := b.NewRegion(RegionInfo{MinSize: 400}), NewVar(b.LaneIndex())
			b.For(b.Int(100), func(i Int) { sum.Set(sum.Get().Xor(table.Load(i.MinU(b.Int(99)).MulConst(4)))) })
			out.StoreStream(b.Int(0), sum.Get())
		},
		"uniform-loop": func(b *Builder, in, out Region) {
			sum := NewVar(b.Int(0))
			b.For(in.LoadAt(0), func(i Int) { sum.Set(sum.Get().Xor(b.LaneIndex().MulConst(7).Add(i))) })
			out.StoreStream(b.Int(0), sum.Get())
		},
		"divergent-loop": func(b *Builder, _, out Region) {
			i := NewVar(b.Int(0))
			b.Loop(func(exit Label) {
				b.BreakIf(i.Get().Mul(i.Get()).GreaterEq(b.LaneIndex()), exit)
				i.Set(i.Get().AddConst(1))
			})
			out.StoreStream(b.Int(0), i.Get())
		},
		"short-if": func(b *Builder, _, out Region) {
			x := NewVar(b.LaneIndex())
			b.IfElse(x.Get().Less(b.Int(5)), func() { x.Set(x.Get().Not()) }, func() { x.Set(x.Get().DivU(b.Int(3))) })
			out.StoreStream(b.Int(0), x.Get())
		},
	}
	for name, emit := range tests {
		t.Run(name, func(t *testing.T) {
			got, path := finish(t, emit).String(), filepath.Join("testdata", name+".txt")
			if *update {
				if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if want, err := os.ReadFile(path); err != nil || got != string(want) {
				t.Errorf("not as in %s (%v):\n%s", path, err, got)
			}
		})
	}
}

// evaluate computes the operations of an emitter, with the value x for its first instruction.
func evaluate(e *emitter, x uint32) []uint32 {
	values := []uint32{0, x}
	for r := Ref(2); r <= e.last(); r++ {
		value, isConstant := e.Constant(r)
		op := e.Insts[r].Op
		switch {
		case op == OpLaneIndex: // hoisted
			value = x % MinWidth
		case op == OpFirstLane:
			value = x &^ (MaxWidth - 1)
		case !isConstant:
			var args [3]uint32
			for i, a := range e.Args(r) {
				args[i] = values[a]
			}
			value = e.folder.fold(e.Insts[r].Op, args)
		}
		values = append(values, value)
	}
	return values
}

func smallOrLarge(rng *rand.Rand) uint32 {
	return (rng.Uint32() >> rng.IntN(32)) ^ -uint32(rng.IntN(8)/7)
}

// Bounds checks are dropped on the strength of bounds, so they must hold for every input.
func TestBoundsHoldAndSimplifyingKeepsValues(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	ops := []Op{
		OpAdd, OpSub, OpMul, OpMulHighU, OpAnd, OpAndNot, OpOr, OpXor, OpShl, OpShr, OpSar, OpMin, OpMax,
		OpMinU, OpMaxU, opDivU,
	}
	for range 20000 {
		e := newEmitter(NewBuilder(), true)
		x := smallOrLarge(rng)
		refs, want := []Ref{e.share(Inst{Op: OpLaneIndex})}, []uint32{x}
		for range 6 {
			op, i, c := ops[rng.IntN(len(ops))], len(refs)-1, smallOrLarge(rng)
			if op == OpShl || op == OpShr || op == OpSar {
				c %= 32
			}
			operand := e.word(max(c, uint32(op/opDivU)))
			c = e.Insts[operand].Imm
			k := rng.IntN(len(refs))
			if rng.IntN(3) == 0 && op.Commutes() {
				operand, c = refs[k], want[k]
			}
			refs, want = append(refs, e.op(op, refs[i], operand)), append(want, e.folder.fold(op, [3]uint32{want[i], c}))
		}
		values := evaluate(&e, x)
		for i, r := range refs {
			inRange := values[r] >= e.leastOf(r) && values[r] <= e.bound[r]
			if values[r] != want[i] || !inRange || lowZeros(int32(values[r])) < e.zeros[r] {
				t.Fatalf("for %#x, v%d = %#x, want %#x, bound %#x\n%v",
					x, r, values[r], want[i], e.bound[r], &Program{Code: e.Code})
			}
		}
	}
}

func TestOnlyArithmeticNaNsAreMadeCanonical(t *testing.T) {
	for _, arithmetic := range []bool{false, true} {
		p := finish(t, func(b *Builder, in, out Region) {
			x := NewVar(Float(in.LoadStream(b.Int(0))))
			b.For(in.LoadAt(0), func(Int) {
				out.StoreStream(b.Int(0), x.Get().Bits())
				x.Set(x.Get().Neg())
				if arithmetic {
					x.Set(x.Get().MulConst(1))
				}
			})
		})
		tested := false
		for i := range p.Insts {
			tested = tested || p.Insts[i].Op == OpCanonical
		}
		if tested != arithmetic {
			t.Errorf("with arithmetic %v:\n%v", arithmetic, p)
		}
	}
}

func TestVerifyFindsAValueFromOneArm(t *testing.T) {
	p := finish(t, func(b *Builder, in, out Region) {
		x := NewVar(b.LaneIndex())
		b.If(in.LoadAt(0).NonZero(), func() { x.Set(x.Get().Mul(x.Get())) })
		out.StoreStream(b.Int(0), x.Get())
	})
	for i := range p.Insts {
		if p.Insts[i].Op == OpMul {
			p.Args(Ref(len(p.Insts) - 1))[2] = Ref(i)
		}
	}
	if p.Verify() == nil {
		t.Errorf("accepted:\n%v", p)
	}
}

func TestRefusesQuadraticControlFlow(t *testing.T) {
	for _, uniform := range []bool{false, true} {
		b := NewBuilder()
		memory, vars := b.NewRegion(RegionInfo{}), make([]Var[Int], 3000)
		x := b.LaneIndex()
		if uniform {
			x = memory.LoadAt(0)
		}
		b.Block(func(end Label) {
			for i := range vars {
				vars[i] = NewVar(x.AddConst(int32(i)))
				b.BreakIf(vars[i].Get().Eq(b.Int(0)), end)
			}
		})
		for _, v := range vars {
			memory.Store(x, v.Get())
		}
		if _, err := b.Finish(Options{}); !errors.Is(err, ErrTooComplex) {
			t.Errorf("uniform %v: got %v", uniform, err)
		}
	}
}

func TestALoopIsUnrolledOnlyIfItsCounterFolds(t *testing.T) {
	const rounds, mixes = 12, 10
	for _, usesCounter := range []bool{false, true} {
		b := NewBuilder()
		x := NewVar(b.LaneIndex())
		b.For(b.Int(rounds), func(round Int) {
			for range mixes {
				x.Set(x.Get().Xor(x.Get().ShrConst(7)))
			}
			if usesCounter {
				x.Set(x.Get().Add(round))
			}
		})
		b.NewRegion(RegionInfo{}).StoreStream(b.Int(0), x.Get())
		p, err := b.Finish(Options{})
		if err != nil {
			t.Fatal(err)
		}
		got, want := 0, mixes
		for _, in := range p.Insts {
			if in.Op == OpXor {
				got++
			}
		}
		if usesCounter {
			want *= rounds
		}
		if got != want {
			t.Errorf("where using the counter is %v, there are %d xors, want %d", usesCounter, got, want)
		}
	}
}
