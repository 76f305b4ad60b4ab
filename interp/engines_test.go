package interp

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/klauspost/cpuid/v2"

	"github.com/spvrun/spvrun/interp/internal/jit"
	"github.com/spvrun/spvrun/interp/ir"
)

var seeds = flag.Int("seeds", 300, "how many random programs to try")

// A variant is one of the ways to run a program, all of which must agree.
type variant struct {
	engine Engine
	width  int
	ir.Options
	stepped bool
}

// stepping is a back end that has no pattern for half of the operations.
type stepping struct{ jit.Target }

func (stepping) Has(in *ir.Inst) bool { return (in.Op+ir.Op(in.Words))%2 == 0 }

func (s stepping) Traits() jit.Traits {
	traits := s.Target.Traits()
	traits.Fuses = false
	return traits
}

func (v variant) String() string {
	return fmt.Sprintf("%v, width %d, %+v, stepped %v", v.engine, v.width, v.Options, v.stepped)
}

func variants() (all []variant) {
	for _, e := range Engines() {
		all = append(all, variant{engine: e, width: 16},
			variant{engine: e, width: 32, Options: ir.Options{NoOptimize: true}}, variant{engine: e, width: 64})
		if e != Interpreter {
			all = append(all, variant{engine: e, width: 32, stepped: true})
		}
	}
	if testing.Short() { // emulators have time only for the reference and the engine that they are there for
		return slices.Concat(all[:1], all[max(len(all)-4, 1):])
	}
	return all
}

func (v variant) machine(t testing.TB, emit func(b *ir.Builder)) *Machine {
	t.Helper()
	b := ir.NewBuilder()
	if v.width > 0 {
		b.FixWidth(v.width)
	}
	emit(b)
	p, err := b.Finish(v.Options)
	if err != nil {
		t.Fatal(err)
	}
	k, err := Compile(p, v.engine)
	if v.stepped {
		k, err = compileNative(p, v.engine, stepping{backEnds[v.engine].target()})
	}
	if err != nil {
		t.Fatal(err)
	}
	return k.NewMachine()
}

// run binds the regions to the first slots, and runs count lanes.
func run(t testing.TB, m *Machine, count int, regions ...[]uint32) {
	t.Helper()
	for slot, words := range regions {
		m.Bind(slot, Bytes(words))
	}
	if err := m.Run(t.Context(), count); err != nil {
		t.Fatal(err)
	}
}

func randomWords(rng *rand.Rand, n int) []uint32 {
	words := make([]uint32, n)
	for i := range words {
		words[i] = randomWord(rng)
	}
	return words
}

func TestEngineNeedsEveryFeature(t *testing.T) {
	both := []cpuid.FeatureID{cpuid.AVX, cpuid.AVX2, cpuid.FMA3, cpuid.F16C, cpuid.BMI1, cpuid.CMOV}
	wide := []cpuid.FeatureID{cpuid.AVX512F, cpuid.AVX512DQ, cpuid.AVX512BW, cpuid.AVX512VL}
	for want, missing := range map[Engine][]cpuid.FeatureID{Interpreter: both, AVX2: wide, AVX512: {cpuid.SHA}} {
		for _, feature := range missing {
			var cpu cpuid.CPUInfo
			cpu.Enable(slices.Concat(both, wide)...)
			cpu.Disable(feature)
			if got := enginesFor("amd64", &cpu); got[len(got)-1] != want {
				t.Errorf("without %v the engines are %v, want up to %v", feature, got, want)
			}
		}
	}
}

func TestOperations(t *testing.T) {
	t.Log("engines:", Engines())
	rng, n := rand.New(rand.NewPCG(1, 1)), len(edgeWords)
	count := 2 * n * n &^ 15
	input := randomWords(rng, 3*count)
	for i := range n * n {
		input[i], input[count+i] = edgeWords[i%n], edgeWords[i/n]
	}
	for i, tie := range nearTies {
		input[count-1-i], input[2*count-1-i], input[3*count-1-i] = tie[0], tie[1], tie[2]
	}
	for _, op := range operations {
		for _, v := range variants() {
			got := make([]uint32, count)
			run(t, v.machine(t, func(b *ir.Builder) {
				in, out := b.NewRegion(ir.RegionInfo{ReadOnly: true}), b.NewRegion(ir.RegionInfo{})
				operand := func(k int) ir.Int { return in.LoadStream(b.Int(int32(4 * k * count))) }
				out.StoreStream(b.Int(0), op.emit(operand(0), operand(1), operand(2)))
			}), count, input, got)
			for i := range got {
				x, y, z := input[i], input[count+i], input[2*count+i]
				if got[i] != op.eval(x, y, z) {
					t.Fatalf("%v: %s(%#x, %#x, %#x) = %#x, want %#x", v, op.name, x, y, z, got[i], op.eval(x, y, z))
				}
			}
		}
	}
}

func TestRandomPrograms(t *testing.T) {
	for seed := range pick(testing.Short(), 25, *seeds) {
		g := generator{Rand: rand.New(rand.NewPCG(uint64(seed), 2))}
		parts := []statement{g.statements(4), g.statements(3), g.statements(4)}
		input, count := randomWords(g.Rand, inputWords), 1+g.IntN(150)
		kept := 1 + g.IntN(randomVars) // the other variables die at their last read
		want := make([]uint32, count*randomVars+1)
		for lane := range count {
			s := laneState{lane: uint32(lane), input: Bytes(input), sum: &want[len(want)-1]}
			s.vars = [randomVars]uint32{input[lane], input[lane+100], input[7]}
			for _, part := range parts {
				part.eval(&s)
			}
			copy(want[lane*randomVars:], s.vars[:kept])
		}
		for _, v := range variants() {
			got := make([]uint32, len(want))
			m := v.machine(t, func(b *ir.Builder) { emitRandom(b, parts, kept) })
			run(t, m, count, input, got[:len(got)-1], got[len(got)-1:])
			for i := range got {
				if got[i] != want[i] {
					t.Fatalf("seed %d, %v: lane %d of %d, variable %d = %#x, want %#x\n%v",
						seed, v, i/randomVars, count, i%randomVars, got[i], want[i], m.kernel.program)
				}
			}
		}
	}
}

// Derivatives in divergent flow read inactive lanes, whose values must not depend on what other quads did.
func TestInactiveLanesDoNotDependOnOtherQuads(t *testing.T) {
	const count = 128
	for seed := range pick(testing.Short(), 10, *seeds/2) {
		g := generator{Rand: rand.New(rand.NewPCG(uint64(seed), 4)), quads: true}
		parts, input := []statement{g.statements(4), g.statements(4)}, randomWords(g.Rand, inputWords)
		var want []uint32
		for _, v := range slices.DeleteFunc(variants(), func(v variant) bool { return v.NoOptimize }) {
			got := make([]uint32, count*randomVars)
			m := v.machine(t, func(b *ir.Builder) { emitRandom(b, parts, randomVars) })
			run(t, m, count, input, got)
			if want == nil {
				want = got
			} else if !slices.Equal(got, want) {
				t.Fatalf("seed %d, %v: other words than with strips of 16\n%v", seed, v, m.kernel.program)
			}
		}
	}
}

func emitRandom(b *ir.Builder, parts []statement, kept int) {
	b.LimitLoops(1 << 20)
	s := emitState{
		b:      b,
		input:  b.NewRegion(ir.RegionInfo{ReadOnly: true, MinSize: 4 * inputWords}),
		locals: b.NewArray(randomLocals),
	}
	out := b.NewRegion(ir.RegionInfo{})
	s.sum = b.NewRegion(ir.RegionInfo{})
	at := b.LaneIndex().MulConst(4)
	for i, x := range []ir.Int{
		s.input.Load(at), s.input.Load(at.AddConst(400)), s.input.LoadAt(28), b.Int(0), b.Int(0), b.Int(0),
	} {
		s.vars[i] = ir.NewVar(x)
	}
	for _, part := range parts {
		part.emit(&s)
	}
	for i, v := range s.vars[:kept] {
		out.Store(at.MulConst(randomVars).AddConst(int32(4*i)), v.Get())
	}
}
