package blit

import (
	"bytes"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/sampler"
)

type transfer interface {
	Run(ctx context.Context, threads int) error
}

func run(t testing.TB, transfers ...transfer) {
	t.Helper()
	for _, each := range transfers {
		if err := each.Run(t.Context(), 3); err != nil {
			t.Fatal(err)
		}
	}
}

func named(name string) formats.Layout {
	all := slices.Concat(formats.All(), formats.Compressed())
	return all[slices.IndexFunc(all, func(l formats.Layout) bool { return l.Name == name })]
}

func imageOf[T any](format string, shape layout.Shape, values ...T) *layout.Image {
	m, err := layout.New(named(format), shape)
	if err != nil {
		panic(err)
	}
	copy(m.Level(0), interp.Bytes(values))
	return m
}

func blank(format string, shape layout.Shape) *layout.Image { return imageOf[byte](format, shape) }

func noise(rng *rand.Rand, n int) []byte {
	data := make([]byte, n)
	for i := range data {
		data[i] = byte(rng.Uint32())
	}
	return data
}

func want[T any](t *testing.T, got []byte, values ...T) {
	t.Helper()
	if !bytes.Equal(got, interp.Bytes(values)) {
		t.Errorf("got the bytes %v, want %v", got, interp.Bytes(values))
	}
}

func TestBuffers(t *testing.T) {
	data := noise(rand.New(rand.NewPCG(1, 1)), 3*jobBytes+7)
	copied, shifted := make([]byte, len(data)), slices.Clone(data)
	run(t, CopyBuffer{copied, data}, CopyBuffer{shifted[5:], shifted[:len(data)-5]}, CopyBuffer{}, FillBuffer{})
	if !bytes.Equal(copied, data) || !bytes.Equal(shifted[5:], data[:len(data)-5]) {
		t.Error("a copy differs from its source")
	}
	run(t, FillBuffer{copied, 0x04030201})
	if !bytes.Equal(copied, append(bytes.Repeat([]byte{1, 2, 3, 4}, len(data)/4), data[len(data)-3:]...)) {
		t.Error("the fill is not all whole words")
	}
}

func TestUploadAndDownloadFollowTheBuffersPitches(t *testing.T) {
	m := blank("R8_UINT", layout.Shape{Width: 6, Height: 6, Layers: 3, Levels: 2})
	part := Part{Image: m, Level: 1, Layers: layout.Range{First: 1}, Offset: Point{1, 1, 0}}
	data := []byte{1, 2, 0, 3, 4, 0, 0, 0, 0, 5, 6, 0, 7, 8}
	run(t, Upload{part, Buffer{data, 3, 3}, Point{2, 2, 1}})
	want[byte](t, m.Level(1)[9:], 0, 0, 0, 0, 1, 2, 0, 3, 4, 0, 0, 0, 0, 5, 6, 0, 7, 8)
	back := make([]byte, 8)
	run(t, Download{Buffer{Data: back}, part, Point{2, 2, 1}})
	want[byte](t, back, 1, 2, 3, 4, 5, 6, 7, 8)
}

func TestAspectsAreCopiedApart(t *testing.T) {
	for format, depths := range map[string][]byte{
		"D16_UNORM_S8_UINT":  {1, 2, 3, 4},
		"D24_UNORM_S8_UINT":  {1, 2, 3, 0, 4, 5, 6, 0},
		"D32_SFLOAT_S8_UINT": {1, 2, 3, 4, 5, 6, 7, 8},
	} {
		m, other, extent := blank(format, layout.Shape{Width: 2}), blank(format, layout.Shape{Width: 2}), Point{2, 1, 1}
		aspect := func(m *layout.Image, a formats.Aspects) Part { return Part{Image: m, Aspects: a} }
		gotDepths, gotStencils := bytes.Repeat([]byte{9}, len(depths)), make([]byte, 2)
		run(t,
			Upload{aspect(m, formats.DepthAspect), Buffer{Data: depths}, extent},
			Upload{aspect(m, formats.StencilAspect), Buffer{Data: []byte{50, 60}}, extent},
			Clear{Image: other, Depth: 1, Stencil: 0x107},
			Copy{aspect(other, formats.DepthAspect), aspect(m, formats.DepthAspect), extent},
			Blit{To: aspect(other, formats.StencilAspect), From: aspect(m, formats.StencilAspect), ToEnd: Point{1, 1},
				FromEnd: extent},
			Download{Buffer{Data: gotDepths}, aspect(other, formats.DepthAspect), extent},
			Download{Buffer{Data: gotStencils}, aspect(other, formats.StencilAspect), extent})
		want(t, gotDepths, depths...)
		want[byte](t, gotStencils, 60, 7)
	}
}

func TestCopyBetweenLayersAndSlices(t *testing.T) {
	array := imageOf[byte]("R8_UNORM", layout.Shape{Width: 2, Layers: 3}, 1, 2, 3, 4, 5, 6)
	volume := blank("R8_SINT", layout.Shape{Width: 1, Depth: 3})
	from := Part{Image: array, Layers: layout.Range{First: 1, Count: 2}, Offset: Point{1, 0, 0}}
	run(t, Copy{Part{Image: volume, Offset: Point{0, 0, 1}}, from, Point{1, 1, 2}})
	want[byte](t, volume.Level(0), 0, 4, 6)
}

func TestOverlapReadsTheSourceFirst(t *testing.T) {
	m := imageOf[byte]("R8_UNORM", layout.Shape{Width: 1, Height: 4}, 1, 2, 3, 4)
	run(t, Copy{Part{Image: m, Offset: Point{0, 1, 0}}, Part{Image: m}, Point{1, 3, 1}})
	want[byte](t, m.Level(0), 1, 1, 2, 3)
	run(t, Blit{To: Part{Image: m, Offset: Point{0, 4, 0}}, From: Part{Image: m}, ToEnd: Point{1, 0},
		FromEnd: Point{1, 4}})
	want[byte](t, m.Level(0), 3, 2, 1, 1)
}

// Writing a compressed image a few blocks at a time must decode it as writing it at once does.
func TestCompressedWritesRefreshWhatTheyCover(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for _, format := range []string{"BC1_RGBA_UNORM_BLOCK", "BC7_SRGB_BLOCK", "EAC_R11_SNORM_BLOCK",
		"ASTC_5x4_UNORM_BLOCK"} {
		shape := layout.Shape{Width: 27, Height: 22, Layers: 2, Levels: 2}
		whole, pieces := blank(format, shape), blank(format, shape)
		copy(whole.Level(1), noise(rng, len(whole.Level(1))))
		if err := whole.RefreshLevel(t.Context(), 0, 1); err != nil {
			t.Fatal(err)
		}
		width, height := whole.Layout().BlockSize()
		blocks := blank([]string{"R32G32_UINT", "R32G32B32A32_UINT"}[whole.Layout().Bytes/16],
			layout.Shape{Width: 1, Layers: 2})
		for y := 0; y < 11; y += height {
			for x := 0; x < 13; x += width {
				run(t,
					Copy{Part{Image: blocks}, Part{Image: whole, Level: 1, Offset: Point{x, y, 0}}, Point{1, 1, 1}},
					Copy{Part{Image: pieces, Level: 1, Offset: Point{x, y, 0}}, Part{Image: blocks}, Point{1, 1, 1}})
			}
		}
		decoded := make([]byte, len(whole.Decoded().Plane(1, 1, 0)))
		if err := whole.Layout().Compression.Codec.Decode(decoded, len(decoded)/11, whole.Plane(1, 1, 0), 13,
			11); err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(pieces.Decoded().Level(1), whole.Decoded().Level(1)) ||
			!bytes.Equal(pieces.Decoded().Plane(1, 1, 0), decoded) {
			t.Errorf("%s: the decoded plane is not that of the blocks", format)
		}
	}
}

func TestClear(t *testing.T) {
	half := math.Float32bits(0.5)
	m := blank("R8G8B8_SRGB", layout.Shape{Width: 2, Layers: 2, Levels: 2})
	run(t, Clear{Image: m, Layers: layout.Range{First: 1}, Color: [4]uint32{half, 0, math.Float32bits(7)}})
	want[byte](t, m.Level(0), 0, 0, 0, 0, 0, 0, 188, 0, 255, 188, 0, 255)
	want[byte](t, m.Level(1), 0, 0, 0, 188, 0, 255)

	long := blank("R64_UINT", layout.Shape{Width: 1, Samples: 2})
	both := blank("D24_UNORM_S8_UINT", layout.Shape{Width: 1})
	run(t, Clear{Image: long, Color: [4]uint32{1, 2, 3}}, Clear{Image: both, Depth: 1, Stencil: 3},
		Clear{Image: both, Aspects: formats.StencilAspect, Stencil: 9})
	want[uint32](t, long.Level(0), 1, 2, 1, 2)
	want[uint32](t, both.Level(0), 0xffffff09)
}

func TestBlit(t *testing.T) {
	source := imageOf[float32]("R32_SFLOAT", layout.Shape{Width: 2, Height: 2}, 0, 8, 16, 24)
	tests := []struct {
		name       string
		filter     sampler.Filter
		start, end Point
		want       []uint8
	}{
		{"linear", sampler.Linear, Point{}, Point{4, 1}, []uint8{8, 10, 14, 16}},
		{"flipped", sampler.Linear, Point{4, 0}, Point{0, 1}, []uint8{16, 14, 10, 8}},
		{"nearest", sampler.Nearest, Point{}, Point{4, 1}, []uint8{16, 16, 24, 24}},
		{"to one texel", sampler.Linear, Point{2, 0}, Point{3, 1}, []uint8{0, 0, 12, 0}},
		{"empty", sampler.Linear, Point{2, 0}, Point{2, 1}, []uint8{0, 0, 0, 0}},
	}
	for _, tt := range tests {
		for _, engine := range interp.Engines() {
			t.Run(tt.name+"/"+engine.String(), func(t *testing.T) {
				target := blank("R8_USCALED", layout.Shape{Width: 4})
				run(t, Blit{Part{Image: target, Offset: tt.start}, Part{Image: source}, tt.end, Point{2, 2},
					tt.filter, engine})
				want(t, target.Level(0), tt.want...)
			})
		}
	}
}

func TestBlitKeepsLayersApartAndBlendsSlices(t *testing.T) {
	array := imageOf[byte]("R8_SRGB", layout.Shape{Width: 2, Layers: 3, Levels: 2}, 9, 9, 0, 255, 30, 30)
	layers := layout.Range{First: 1}
	run(t, Blit{To: Part{Image: array, Level: 1, Layers: layers}, From: Part{Image: array, Layers: layers},
		ToEnd: Point{1, 1}, FromEnd: Point{2, 1}})
	want[byte](t, array.Level(1), 0, 188, 30)

	volume := imageOf[byte]("R8_UNORM", layout.Shape{Width: 1, Depth: 4, Levels: 2}, 10, 20, 100, 200)
	run(t, Blit{To: Part{Image: volume, Level: 1}, From: Part{Image: volume}, ToEnd: Point{1, 1, 2},
		FromEnd: Point{1, 1, 4}})
	want[byte](t, volume.Level(1), 15, 150)
}

// Vulkan, "Image Copies With Scaling": w scales as u and v do, and a 2D image is one slice deep.
func TestBlitStretchesOneLayerThroughAVolume(t *testing.T) {
	array := imageOf[byte]("R8_UNORM", layout.Shape{Width: 2, Layers: 3}, 1, 2, 3, 4, 5, 6)
	from := Part{Image: array, Layers: layout.Range{First: 1, Count: 1}}
	for _, filter := range []sampler.Filter{sampler.Nearest, sampler.Linear} {
		volume := blank("R8_UNORM", layout.Shape{Width: 2, Depth: 3})
		run(t, Blit{To: Part{Image: volume}, From: from, ToEnd: Point{2, 1, 3}, FromEnd: Point{2, 1, 1}, Filter: filter})
		want[byte](t, volume.Level(0), 3, 4, 3, 4, 3, 4)
	}
}

func TestBlitClampsIntegers(t *testing.T) {
	source := imageOf[int32]("R32_SINT", layout.Shape{Width: 3}, -300, 5, 1<<30+1)
	target := blank("R8G8_SINT", layout.Shape{Width: 3})
	run(t, Blit{To: Part{Image: target}, From: Part{Image: source}, ToEnd: Point{3, 1}, FromEnd: Point{3, 1}})
	want[int8](t, target.Level(0), -128, 0, 5, 0, 127, 0)
}

func TestBlitConvertsWithoutScaling(t *testing.T) {
	source := imageOf[byte]("R8G8B8_UNORM", layout.Shape{Width: 3}, 1, 2, 3, 4, 5, 6, 7, 8, 9)
	target := blank("B8G8R8A8_UNORM", layout.Shape{Width: 2})
	from := Part{Image: source, Offset: Point{1}}
	run(t, Blit{To: Part{Image: target}, From: from, ToEnd: Point{2, 1}, FromEnd: Point{3, 1}})
	want[byte](t, target.Level(0), 6, 5, 4, 255, 9, 8, 7, 255)
}

func TestResolve(t *testing.T) {
	samples := []byte{9, 9, 9, 9, 0, 7, 255, 7}
	for format, resolved := range map[string][]byte{"R8_SRGB": {9, 9, 188, 7}, "R8_UNORM": {9, 9, 128, 7},
		"R8_UINT": {9, 9, 0, 7}} {
		source := imageOf(format, layout.Shape{Width: 2, Layers: 2, Samples: 2}, samples...)
		target := blank(format, layout.Shape{Width: 2, Layers: 2})
		run(t, Resolve{To: Part{Image: target}, From: Part{Image: source}, Extent: Point{2, 1, 1}})
		want(t, target.Level(0), resolved...)
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	m := Part{Image: blank("R8_UNORM", layout.Shape{Width: 4, Height: 4})}
	wide := Part{Image: blank("R16_UNORM", layout.Shape{Width: 4})}
	for text, bad := range map[string]transfer{
		"destination: 4x2 texels from (0, 0) do not fit level 0 of 4x1 2D": Copy{wide, m, Point{4, 2, 1}},
		"cannot copy R8_UNORM texels of 1 bytes to R16_UNORM texels of 2":  Copy{wide, m, Point{4, 1, 1}},
		"4x4 texels of R8_UNORM take 16 bytes, but there are 15": Upload{m, Buffer{Data: make([]byte, 15)},
			Point{4, 4, 1}},
		"source: (0, 0) to (5, 1) is not within level 0 of 4x4 2D": Blit{To: wide, From: m,
			FromEnd: Point{5, 1}},
	} {
		if err := bad.Run(t.Context(), 1); err == nil || err.Error() != text {
			t.Errorf("got %v, want %s", err, text)
		}
	}
}

// Whatever they are given, transfers succeed or return an error of their own, and a failure writes nothing.
func TestRandomTransfers(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	number := func() int {
		if rng.IntN(30) == 0 {
			return []int{-1, -4, 100, math.MaxInt, math.MinInt, math.MaxInt32}[rng.IntN(6)]
		}
		return []int{0, 0, 0, 0, 0, 1, 1, 4}[rng.IntN(8)]
	}
	point := func(plus int) Point { return Point{number() + plus, number() + plus, number()/2 + plus} }
	names := []string{"R8_UNORM", "R8G8B8_SRGB", "R32_UINT", "D24_UNORM_S8_UINT", "S8_UINT", "BC1_RGB_UNORM_BLOCK",
		"R32G32_SFLOAT"}
	shapes := []layout.Shape{{Width: 9, Height: 6, Levels: 3}, {Width: 8, Height: 8, Layers: 2},
		{Width: 5, Height: 5, Depth: 3}, {Width: 5, Height: 5, Samples: 2}}
	part := func() Part {
		name, shape := names[rng.IntN(len(names))], shapes[rng.IntN(len(shapes))]
		if named(name).Compression != nil {
			shape.Samples = 1
		}
		m := blank(name, shape)
		copy(m.Level(0), noise(rng, len(m.Level(0))))
		return Part{m, formats.Aspects(rng.IntN(8) * (rng.IntN(4) / 3)), number() / 2,
			layout.Range{First: number() / 2, Count: number()}, point(0)}
	}
	succeeded := 0
	for i := range 6000 {
		to, from, buffer := part(), part(), Buffer{make([]byte, rng.IntN(300)), 2 * number(), 2 * number()}
		before := slices.Clone(to.Image.Level(0))
		each := []transfer{
			Upload{to, buffer, point(1)}, Download{buffer, from, point(1)}, Copy{to, from, point(1)},
			Clear{Image: to.Image, Aspects: to.Aspects, Levels: from.Layers, Layers: to.Layers},
			Blit{To: to, From: from, ToEnd: point(1), FromEnd: point(1), Filter: sampler.Filter(i / 6 % 2)},
			Resolve{To: to, From: from, Extent: point(1)},
		}[i%6]
		err := each.Run(t.Context(), 1)
		switch {
		case err == nil:
			succeeded++
		case strings.Contains(err.Error(), "runtime error") || !bytes.Equal(before, to.Image.Level(0)):
			t.Fatalf("%#v: %v", each, err)
		}
	}
	if succeeded < 500 {
		t.Errorf("only %d transfers were valid", succeeded)
	}
}

func BenchmarkTransfers(b *testing.B) {
	shape, size := layout.Shape{Width: 1920, Height: 1080}, Point{1920, 1080, 1}
	part := func(format string) Part { return Part{Image: blank(format, shape)} }
	rgba, depth := part("R8G8B8A8_UNORM"), part("D24_UNORM_S8_UINT")
	depth.Aspects = formats.DepthAspect
	multisample := Part{Image: blank("R8G8B8A8_UNORM", layout.Shape{Width: 1920, Height: 1080, Samples: 4})}
	for name, each := range map[string]transfer{
		"copy":    Copy{part("R8G8B8A8_UNORM"), rgba, size},
		"clear":   Clear{Image: rgba.Image, Color: [4]uint32{1, 2, 3, 4}},
		"depth":   Download{Buffer{Data: rgba.Image.Level(0)}, depth, size},
		"convert": Blit{To: part("B8G8R8A8_UNORM"), From: rgba, ToEnd: size, FromEnd: size},
		"enlarge": Blit{To: part("R8G8B8A8_UNORM"), From: rgba, ToEnd: size, FromEnd: Point{1280, 720}},
		"resolve": Resolve{To: rgba, From: multisample, Extent: size},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := each.Run(b.Context(), 1); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
