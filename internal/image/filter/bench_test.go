package filter

import (
	"math/rand/v2"
	"testing"

	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/sampler"
)

var benchmarks = []struct {
	name, format string
	shape        layout.Shape
	state        sampler.State
}{
	{"nearest", "R8G8B8A8_UNORM", layout.Shape{Width: 512, Height: 512}, nearest},
	{"bilinear", "R8G8B8A8_UNORM", layout.Shape{Width: 512, Height: 512}, clamped},
	{"trilinear", "R8G8B8A8_UNORM", layout.Shape{Width: 512, Height: 512, Levels: 10}, sampler.State{}},
	{"trilinear-srgb", "R8G8B8A8_SRGB", layout.Shape{Width: 512, Height: 512, Levels: 10}, sampler.State{}},
	{"anisotropic", "R8G8B8A8_UNORM", layout.Shape{Width: 2048, Height: 512, Levels: 12}, sampler.State{Anisotropy: 16}},
	{"volume", "R8G8B8A8_UNORM", layout.Shape{Width: 96, Height: 96, Depth: 96}, sampler.State{}},
	{"cube", "R8G8B8A8_UNORM", layout.Shape{Type: layout.TypeCube, Width: 1024, Height: 1024, Levels: 11},
		sampler.State{}},
	{"cube-half", "R16G16B16A16_SFLOAT", layout.Shape{Type: layout.TypeCubeArray, Width: 1024, Height: 1024, Levels: 11},
		sampler.State{}},
	{"shadow", "D32_SFLOAT", layout.Shape{Width: 512, Height: 512}, clamped},
	{"shadow-cube", "D32_SFLOAT", layout.Shape{Type: layout.TypeCubeArray, Width: 512, Height: 512}, sampler.State{}},
}

// tile returns the coordinates of 32×32 pixels, in blocks of 4×4, that are slightly rotated and minified.
func tile() (rows []row) {
	for i := range 1024 {
		x, y := float32(i&1|i>>1&2|i>>2&28), float32(i>>1&1|i>>2&2|i>>5&28)
		rows = append(rows, row{0.1 + x*0.0025 + y*0.0003, 0.2 + y*0.0025 - x*0.0003, 1, 0})
	}
	return rows
}

func implicit(image *layout.Image) func(shader) Texel {
	return func(s shader) Texel {
		if image.Layout().Depth {
			return Texel{s.Sample(s.sampler, Lookup{Coord: s.floats(0, 4), Dref: s.input(1)})[0]}
		}
		return s.Sample(s.sampler, Lookup{Coord: s.floats(0, 4)})
	}
}

func BenchmarkSample(b *testing.B) {
	rows := tile()
	for _, bench := range benchmarks {
		image := randomImage(rand.New(rand.NewPCG(1, 1)), newImage(bench.format, square).Layout(), bench.shape)
		for _, engine := range interp.Engines() {
			b.Run(bench.name+"/"+engine.String(), func(b *testing.B) {
				p := with(image, bench.state).build(b, engine, rows, implicit(image))
				for b.Loop() {
					if err := p.machine.Run(b.Context(), p.lanes); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*p.lanes), "ns/lookup")
			})
		}
	}
}

func BenchmarkBuild(b *testing.B) {
	for _, bench := range benchmarks {
		image := newImage(bench.format, bench.shape)
		b.Run(bench.name, func(b *testing.B) {
			for b.Loop() {
				builder := ir.NewBuilder()
				first, firstSampler, _ := with(image, bench.state).declare(builder)
				input := func(int) ir.Float { return builder.LaneIndex().ToFloat() }
				implicit(image)(shader{first, firstSampler, builder, input})
			}
		})
	}
}

func BenchmarkViewRecord(b *testing.B) {
	image := newImage("R8G8B8A8_UNORM", layout.Shape{Width: 512, Height: 512, Levels: 10})
	for b.Loop() {
		NewViewRecord(image, false)
	}
}
