package filter

import (
	"math"
	"slices"
	"testing"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/sampler"
)

// A setup is the descriptors of a test program.
type setup struct {
	images   []*layout.Image
	samplers []sampler.State
	storage  bool
	records  []*ViewRecord // in place of images
	// If buffer is set, the one image is a texel buffer.
	buffer []byte
	layout formats.Layout
}

func with(image *layout.Image, s sampler.State) setup {
	return setup{images: []*layout.Image{image}, samplers: []sampler.State{s}}
}

// A shader is what the body of a test program sees. Image and sampler are the first elements.
type shader struct {
	Image
	sampler Sampler
	b       *ir.Builder
	input   func(column int) ir.Float
}

func (s shader) floats(first, n int) (values []ir.Float) {
	for i := range n {
		values = append(values, s.input(first+i))
	}
	return values
}

func (s shader) ints(first, n int) (values []ir.Int) {
	for _, x := range s.floats(first, n) {
		values = append(values, x.ToInt())
	}
	return values
}

// A row is one lane's inputs.
type row = []float32

// A result is one lane's output.
type result [4]uint32

func (r result) float(k int) float32 { return math.Float32frombits(r[k]) }

func (r result) floats() [4]float32 {
	return [4]float32{r.float(0), r.float(1), r.float(2), r.float(3)}
}

// A program is a test program, bound to a machine.
type program struct {
	machine *interp.Machine
	lanes   int
	output  []uint32 // by channel
}

func roundUp(lanes int) int { return (lanes + ir.MaxWidth - 1) / ir.MaxWidth * ir.MaxWidth }

// choice is an array of descriptors, in which an index past the end picks a null one.
type choice[T any] []T

func (c choice[T]) each(index ir.Int, body func(T)) {
	b := index.Builder()
	for i, element := range c {
		b.If(index.Eq(b.Int(int32(i))), func() { body(element) })
	}
}

type images choice[OneImage]

func (a images) Each(index ir.Int, body func(key ImageKey, record, texels ir.Region)) {
	choice[OneImage](a).each(index, func(m OneImage) { m.Each(index, body) })
}

type samplers choice[OneSampler]

func (a samplers) Each(index ir.Int, body func(key SamplerKey, record ir.Region)) {
	choice[OneSampler](a).each(index, func(s OneSampler) { s.Each(index, body) })
}

// declare returns the first elements, and the memory for each slot.
func (s setup) declare(b *ir.Builder) (Image, Sampler, map[int][]byte) {
	bound := map[int][]byte{}
	region := func(data []byte, info ir.RegionInfo) ir.Region {
		r := b.NewRegion(info)
		bound[r.Slot()] = data
		return r
	}
	record := func(data []byte) ir.Region { return region(data, ir.RegionInfo{ReadOnly: true, MinSize: len(data)}) }
	views := slices.Clone(s.records)
	if s.buffer != nil {
		views = append(views, NewTexelBufferRecord(s.buffer, s.layout))
	}
	for _, image := range s.images {
		views = append(views, NewViewRecord(image, s.storage))
	}
	var allImages images
	for _, v := range views {
		allImages = append(allImages, OneImage{v.Key, record(v.Words),
			region(v.Texels, ir.RegionInfo{ReadOnly: !s.storage})})
	}
	var allSamplers samplers
	for _, state := range s.samplers {
		r := NewSamplerRecord(state)
		allSamplers = append(allSamplers, OneSampler{r.Key, record(r.Words)})
	}
	return Image{allImages, b.Int(0)}, Sampler{allSamplers, b.Int(0)}, bound
}

func (s setup) build(t testing.TB, engine interp.Engine, rows []row, body func(shader) Texel) program {
	t.Helper()
	b, stride := ir.NewBuilder(), roundUp(len(rows))
	in, out := b.NewRegion(ir.RegionInfo{ReadOnly: true}), b.NewRegion(ir.RegionInfo{})
	image, sampler, bound := s.declare(b)
	input := func(column int) ir.Float { return in.LoadStream(b.Int(int32(4 * stride * column))).AsFloat() }
	for k, value := range body(shader{image, sampler, b, input}) {
		if isSet(value) {
			out.StoreStream(b.Int(int32(4*stride*k)), ir.Float(value).Bits())
		}
	}
	kernel, err := interp.Build(b, engine)
	if err != nil {
		t.Fatal(err)
	}
	columns := make([]float32, stride*len(rows[0]))
	for lane, r := range rows {
		for column, x := range r {
			columns[column*stride+lane] = x
		}
	}
	p := program{kernel.NewMachine(), len(rows), make([]uint32, 4*stride)}
	p.machine.Bind(in.Slot(), interp.Bytes(columns))
	p.machine.Bind(out.Slot(), interp.Bytes(p.output))
	for slot, data := range bound {
		p.machine.Bind(slot, data)
	}
	return p
}

func (p program) run(t testing.TB) []result {
	t.Helper()
	if err := p.machine.Run(t.Context(), p.lanes); err != nil {
		t.Fatal(err)
	}
	results := make([]result, p.lanes)
	for lane := range results {
		for k := range results[lane] {
			results[lane][k] = p.output[k*roundUp(p.lanes)+lane]
		}
	}
	return results
}

// run gives each row a lane, and checks that every engine gives the same bits.
func (s setup) run(t testing.TB, rows []row, body func(shader) Texel) (first []result) {
	t.Helper()
	for _, engine := range interp.Engines() {
		results := s.build(t, engine, rows, body).run(t)
		if first == nil {
			first = results
		} else if !slices.Equal(results, first) {
			t.Fatalf("%v gives %x, but %v gives %x", engine, results, interp.Engines()[0], first)
		}
	}
	return first
}

// explicit samples at the coordinate in the first n columns, and the level in the next.
func explicit(n int) func(shader) Texel {
	return func(s shader) Texel { return s.Sample(s.sampler, Lookup{Coord: s.floats(0, n), Lod: s.input(n)}) }
}

func texelOf[T ir.Lane](values ...T) (t Texel) {
	for i, x := range values {
		t[i] = ir.Value(x)
	}
	return t
}

func wantRed(t *testing.T, got []result, tolerance float64, want ...float32) {
	t.Helper()
	for lane, r := range got {
		if r.float(0) != want[lane] && !(math.Abs(float64(r.float(0)-want[lane])) <= tolerance) {
			t.Errorf("lane %d gives %v, want %v", lane, r.float(0), want[lane])
		}
	}
}

func wantResults(t *testing.T, got []result, want ...result) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func floatResult(values ...float32) (r result) {
	for i, x := range values {
		r[i] = math.Float32bits(x)
	}
	return r
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newImage(format string, shape layout.Shape) *layout.Image {
	texel, ok := formats.Named(format)
	if !ok {
		panic("no format " + format)
	}
	return must(layout.New(texel, shape))
}

// imageOf returns an image whose first level starts with the given values.
func imageOf[T any](format string, shape layout.Shape, values ...T) *layout.Image {
	image := newImage(format, shape)
	copy(image.Level(0), interp.Bytes(values))
	return image
}

// flatImage returns an image of one float channel that is the same all over each layer of each level.
func flatImage(shape layout.Shape, value func(level, layer int) float32) *layout.Image {
	image := newImage("R32_SFLOAT", shape)
	for level := range image.Shape().Levels {
		for layer := range image.Shape().Layers {
			plane := image.Plane(level, layer, 0)
			copy(plane, interp.Bytes(slices.Repeat([]float32{value(level, layer)}, len(plane)/4)))
		}
	}
	return image
}

func levelImage(shape layout.Shape) *layout.Image {
	return flatImage(shape, func(level, _ int) float32 { return float32(level) })
}
