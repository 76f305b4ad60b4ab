package filter

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/sampler"
)

var trials = flag.Int("trials", 600, "the number of random lookups to build")

func pick[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

func oneIn(rng *rand.Rand, n int) bool { return rng.IntN(n) == 0 }

func between(rng *rand.Rand, low, high float32) float32 { return low + rng.Float32()*(high-low) }

func randomShape(rng *rand.Rand) layout.Shape {
	side := func() int { return pick(rng, 1, 2, 3, 4, 7, 8, 13, 16) }
	s := layout.Shape{Type: layout.Type1D + layout.Type(rng.IntN(7)), Width: side(), Layers: 1}
	if s.Type.Dimensions() > 1 {
		s.Height = side()
	}
	if s.Type == layout.Type3D {
		s.Depth = side()
	}
	if s.Type.IsArray() {
		s.Layers = 1 + rng.IntN(3)
	}
	if s.Type.IsCube() {
		s.Height, s.Layers = s.Width, 6*s.Layers
	}
	s.Levels = pick(rng, 1, s.MaxLevels(), 1+rng.IntN(s.MaxLevels()))
	return s
}

func randomLayout(rng *rand.Rand, depth bool) formats.Layout {
	for {
		layout := pick(rng, formats.All()...)
		if !layout.Is64() && layout.Depth == depth && (!layout.Kind().IsInteger() || oneIn(rng, 3)) {
			return layout
		}
	}
}

func randomSampler(rng *rand.Rand) sampler.State {
	filter := func() sampler.Filter { return pick(rng, sampler.Linear, sampler.Linear, sampler.Nearest) }
	wrap := func() sampler.Wrap { return sampler.Wrap(rng.IntN(5)) }
	s := sampler.State{
		Mag: filter(), Min: filter(), Mip: filter(), WrapU: wrap(), WrapV: wrap(), WrapW: wrap(),
		Border: sampler.Color{0.25, 1, 0, 0.75}, Compare: sampler.Compare(rng.IntN(8)),
		Bias: pick(rng, 0, 0, between(rng, -2, 2)), MinLOD: pick(rng, 0, 0, between(rng, 0, 1.5)),
		Unnormalized: oneIn(rng, 12),
	}
	if oneIn(rng, 3) {
		s.MaxLOD, s.HasMaxLOD = between(rng, 1.5, 3), true
	}
	if oneIn(rng, 6) {
		s.Reduction = pick(rng, sampler.Minimum, sampler.Maximum)
	}
	return s
}

// The columns of a trial's rows.
const (
	coordColumn  = 0 // three, the layer and the divisor
	dxColumn     = 5
	dyColumn     = 8
	offsetColumn = 11
	lodColumn    = 14
	biasColumn   = 15
	minLodColumn = 16
	drefColumn   = 17
	columns      = 18
)

// A trial is one random instruction.
type trial struct {
	reference
	op                         string
	channel                    int
	offset, projective, minLod bool
}

func randomTrial(rng *rand.Rand) trial {
	depth := oneIn(rng, 4)
	image := randomImage(rng, randomLayout(rng, depth), randomShape(rng))
	if !depth && oneIn(rng, 4) {
		image = image.WithSwizzle(must(layout.ParseSwizzle(pick(rng, "bgra", "rrr1", "a0gr"))))
	}
	tr := trial{
		reference: newReference(image, randomSampler(rng)),
		op:        pick(rng, "implicit", "bias", "lod", "grad", "gather"),
	}
	kind := tr.shape.Type
	if tr.op == "gather" && kind.Dimensions() != 2 {
		tr.op = "lod"
	}
	tr.compares = depth && !oneIn(rng, 4)
	tr.offset = !kind.IsCube() && oneIn(rng, 3)
	tr.projective = !kind.IsCube() && !kind.IsArray() && oneIn(rng, 4)
	tr.minLod = oneIn(rng, 5)
	if !tr.compares {
		tr.channel = rng.IntN(4)
	}
	return tr
}

func (tr trial) String() string {
	return fmt.Sprintf("%s of %s %v (compare %v, offset %v, projective %v, MinLod %v) with %+v",
		tr.op, tr.layout.Name, tr.shape, tr.compares, tr.offset, tr.projective, tr.minLod, tr.State)
}

func (tr trial) axes() int {
	if tr.shape.Type.IsCube() {
		return 3
	}
	return tr.shape.Type.Dimensions()
}

// rows gives each quad a random place and steady derivatives. A cube's often lie on an edge or a corner.
func (tr trial) rows(rng *rand.Rand) (rows []row) {
	for quad := range 16 {
		first := make(row, columns)
		step := float32(math.Exp2(float64(between(rng, -1.5, 3)))) / float32(tr.shape.Width)
		for axis := range 3 {
			first[axis] = between(rng, -1.3, 2.3)
			if tr.Unnormalized {
				first[axis] *= 8
			} else if tr.shape.Type.IsCube() && (axis+quad)%3 <= quad%4 {
				first[axis] = between(rng, 0.95, 1.05) * pick[float32](rng, -1, 1)
			}
			first[dxColumn+axis], first[dyColumn+axis] = between(rng, -step, step), between(rng, -step, step)
		}
		for i := range 4 {
			r := append(row{}, first...)
			for axis := range 3 {
				r[axis] += float32(i&1)*r[dxColumn+axis] + float32(i>>1)*r[dyColumn+axis]
				r[offsetColumn+axis] = float32(rng.IntN(64) - 32)
			}
			r[3], r[4], r[drefColumn] = between(rng, -1, 4), pick[float32](rng, -2, 0.5, 4), between(rng, -0.1, 1.1)
			r[lodColumn], r[biasColumn], r[minLodColumn] = between(rng, -0.5, 5), between(rng, -1.5, 1.5), between(rng, 0, 1.5)
			rows = append(rows, r)
		}
	}
	return rows
}

func (tr trial) build(s shader) Texel {
	l := Lookup{Coord: append(s.floats(coordColumn, tr.axes()), s.input(3)), Projective: tr.projective}
	if tr.compares {
		l.Dref = s.input(drefColumn)
	}
	if tr.projective { // divisors are powers of two, so the division undoes this exactly
		l.Coord[tr.axes()] = s.b.Float(1)
		for i := range l.Coord {
			l.Coord[i] = l.Coord[i].Mul(s.input(4))
		}
		if tr.compares {
			l.Dref = l.Dref.Mul(s.input(4))
		}
	}
	if tr.offset {
		l.Offset = s.ints(offsetColumn, tr.axes())
	}
	if tr.minLod {
		l.MinLod = s.input(minLodColumn)
	}
	switch tr.op {
	case "gather":
		return s.Gather(s.sampler, l, tr.channel)
	case "lod":
		l.Lod = s.input(lodColumn)
	case "bias":
		l.Bias = s.input(biasColumn)
	case "grad":
		l.Dx, l.Dy = s.floats(dxColumn, tr.axes()), s.floats(dyColumn, tr.axes())
	}
	return s.Sample(s.sampler, l)
}

// bounds returns the range of the formulas' results within our precision of position and level.
func (tr trial) bounds(rows []row, lane int) (low, high rgba) {
	r, first := rows[lane], rows[lane&^3]
	const texelSlop, lodSlop = 1.0 / 8192, 1.0 / 350
	vec := func(column int) vec3 { return vec3{float64(r[column]), float64(r[column+1]), float64(r[column+2])} }
	o := operands{p: vec(coordColumn), layer: float64(r[3]), dref: float64(r[drefColumn])}
	if tr.offset {
		o.offset = vec(offsetColumn)
	}
	lod := tr.baseLod(vec3{float64(first[0]), float64(first[1]), float64(first[2])}, vec(dxColumn), vec(dyColumn))
	minLod := 0.0
	switch tr.op {
	case "grad":
		lod = tr.baseLod(o.p, vec(dxColumn), vec(dyColumn))
	case "lod":
		lod = float64(r[lodColumn])
	case "bias":
		lod += float64(r[biasColumn])
	}
	if tr.minLod {
		minLod = float64(r[minLodColumn])
	}
	lods := []float64{lod - lodSlop, lod + lodSlop}
	if whole := math.Round(lod+float64(tr.Bias)) - float64(tr.Bias); math.Abs(whole-lod) < lodSlop {
		lods = append(lods, whole, whole+1e-9) // a blend of two levels is at its extreme on a whole level
	}
	low, high = rgba{1e99, 1e99, 1e99, 1e99}, rgba{-1e99, -1e99, -1e99, -1e99}
	for _, lod := range lods {
		for choice := range 1 << tr.shape.Type.Dimensions() {
			o.nudge = vec3{-texelSlop, -texelSlop, -texelSlop}.plus(2*texelSlop,
				vec3{float64(choice & 1), float64(choice >> 1 & 1), float64(choice >> 2)})
			var value rgba
			if tr.op == "gather" {
				value = tr.gather(o, tr.channel)
			} else {
				value = tr.sample(o, lod, minLod)
			}
			for k, x := range value {
				low[k], high[k] = min(low[k], x), max(high[k], x)
			}
		}
	}
	return low, high
}

// tolerance allows for weights of 16 bits.
func (tr trial) tolerance() float64 {
	if kind := tr.layout.Kind(); kind == formats.UScaled || kind == formats.SScaled {
		return math.Ldexp(1e-4, tr.layout.Channels[0].Bits)
	}
	return 1e-4
}

func TestLookupsFollowTheFormulas(t *testing.T) {
	count := *trials
	if testing.Short() {
		count /= 10
	}
	// A position that rounds onto a texel's centre drops a texel from a minimum or maximum, which no nudge imitates.
	lanes, dropped := 0, 0
	for seed := range count {
		rng := rand.New(rand.NewPCG(uint64(seed), 0))
		tr := randomTrial(rng)
		rows := tr.rows(rng)
		for lane, r := range with(tr.image, tr.State).run(t, rows, tr.build) {
			got, ok := valueOf(r, tr.layout), true
			low, high := tr.bounds(rows, lane)
			for k, x := range got {
				ok = ok && x >= low[k]-tr.tolerance() && x <= high[k]+tr.tolerance()
			}
			lanes++
			if !ok && tr.Reduction != sampler.WeightedAverage && dropped < 1+lanes/50000 {
				dropped++
			} else if !ok {
				t.Fatalf("seed %d, %v:\nlane %d with %v gives %v, want %v to %v", seed, tr, lane, rows[lane], got, low, high)
			}
		}
	}
}

// The texels and weights that a trace reports must account for the result.
func TestTraceAddsUp(t *testing.T) {
	for seed := range 100 {
		rng := rand.New(rand.NewPCG(uint64(seed), 1))
		state := sampler.State{
			Mag:        pick(rng, sampler.Linear, sampler.Nearest),
			WrapU:      sampler.ClampToBorder,
			Anisotropy: pick[float32](rng, 1, 4),
		}
		image := randomImage(rng, newImage(pick(rng, "R8G8B8A8_SRGB", "R16_UNORM"), layout.Shape{Width: 1}).Layout(),
			randomShape(rng))
		tr := trial{reference: newReference(image, state)}
		for lane, r := range with(image, state).run(t, tr.rows(rng), func(s shader) Texel {
			red, weight := ir.NewVar(s.b.Float(0)), ir.NewVar(s.b.Float(0))
			l := Lookup{Coord: append(s.floats(0, tr.axes()), s.input(3))}
			plain := s.Sample(s.sampler, l)
			l.Trace = func(tap Tap) {
				red.Set(ir.Float(tap.Texel[0]).MulAdd(tap.Weight, red.Get()))
				weight.Set(weight.Get().Add(tap.Weight))
			}
			traced := s.Sample(s.sampler, l)
			return Texel{plain[0], traced[0], ir.Value(red.Get()), ir.Value(weight.Get())}
		}) {
			if r[0] != r[1] || math.Abs(float64(r.float(2)-r.float(0))) > 1e-5 || math.Abs(float64(r.float(3)-1)) > 1e-5 {
				t.Fatalf("seed %d, %v, lane %d: plain, traced, sum and total weight are %v", seed, tr, lane, r.floats())
			}
		}
	}
}

// Engines must agree, and a lane's result must not depend on its neighbours.
func TestHostileOperands(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	hostile := []float32{
		0, float32(math.Copysign(0, -1)), nan, -nan, inf, -inf, 1e38, -1e38, 1e-44, 3e9, -3e9, 1 << 24, 0.5,
	}
	for seed := range 150 {
		rng := rand.New(rand.NewPCG(uint64(seed), 2))
		tr := randomTrial(rng)
		tr.Anisotropy = pick[float32](rng, 0, 16)
		rows := tr.rows(rng)
		for _, r := range rows[4:] {
			for column := range r {
				r[column] = pick(rng, r[column], pick(rng, hostile...))
			}
		}
		all := with(tr.image, tr.State).run(t, rows, tr.build)
		for _, first := range []int{0, 4} {
			wantResults(t, with(tr.image, tr.State).run(t, rows[first:first+4], tr.build), all[first:first+4]...)
		}
	}
}
