package extract

import (
	"bytes"
	"image"
	"os"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/internal/image/filter"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/internal/tool/amber"
	"github.com/spvrun/spvrun/internal/vulkan/watch"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/raster"
	"github.com/spvrun/spvrun/sampler"
)

func (h *host) oneIn(n int) bool { return h.IntN(n) == 0 }

func pick[T ~uint8](h *host, count int) T { return T(h.IntN(count)) }

func (h *host) floats(count int, low, high float32) []float32 {
	all := make([]float32, count)
	for i := range all {
		all[i] = low + float32((high-low)*h.Float32())
	}
	return all
}

func (h *host) randomState() *fixed.State {
	equation := func() fixed.Equation {
		return fixed.Equation{
			Src: pick[fixed.Factor](h, 15), Dst: pick[fixed.Factor](h, 15), Op: pick[fixed.BlendOp](h, 5),
		}
	}
	face := func() fixed.StencilFace {
		operation := func() fixed.StencilOp { return pick[fixed.StencilOp](h, 8) }
		return fixed.StencilFace{
			Compare: pick[sampler.Compare](h, 8), Fail: operation(), DepthFail: operation(), Pass: operation(),
		}
	}
	s := &fixed.State{
		Topology: pick[fixed.Topology](h, 10), Restart: h.oneIn(2), Cull: pick[raster.Cull](h, 3),
		Clockwise: h.oneIn(2),
		Raster: fixed.Raster{
			Discard: h.oneIn(20), PolygonMode: pick[raster.PolygonMode](h, 3), DepthClip: h.oneIn(2),
			DepthClamp:       h.oneIn(2),
			NegativeOneToOne: h.oneIn(2), ProvokingLast: h.oneIn(2), LineMode: pick[raster.LineMode](h, 4),
			Stippled: h.oneIn(3),
		},
		Output: fixed.Output{
			SampleMask: pick[uint8](h, 256) | 1, SampleShading: h.oneIn(2), AlphaToCoverage: h.oneIn(4),
			AlphaToOne: h.oneIn(4),
			Depth: fixed.Depth{
				Test: h.oneIn(2), Write: h.oneIn(2), Bounds: h.oneIn(4), Compare: pick[sampler.Compare](h, 8),
			},
			Stencil: fixed.Stencil{Test: h.oneIn(2), Front: face(), Back: face()},
			Logic:   h.oneIn(5), LogicOp: pick[fixed.LogicOp](h, 16),
		},
	}
	for i := range 2 {
		s.Output.Blend[i] = fixed.Blend{
			Enable: h.oneIn(2), Color: equation(), Alpha: equation(), WriteMask: pick[uint8](h, 16),
		}
	}
	if h.oneIn(4) {
		s.Output.Locations.Set(0, 1)
		s.Output.Locations.Set(1, 0)
	}
	return s
}

func (h *host) randomNumbers() *fixed.Dynamic {
	values := func() fixed.StencilValues {
		return fixed.StencilValues{
			Reference: pick[uint8](h, 256), CompareMask: pick[uint8](h, 256), WriteMask: pick[uint8](h, 256),
		}
	}
	view := fixed.View{
		Viewport: raster.Viewport{X: h.Float32(), Y: 20, Width: 23.5, Height: -19, MinDepth: 0.125, MaxDepth: 0.9},
		Scissor:  image.Rect(h.IntN(4), h.IntN(4), 15+h.IntN(20), 15+h.IntN(20)),
	}
	return &fixed.Dynamic{
		Views: []fixed.View{view}, LineWidth: float32(1 + h.IntN(3)), Stipple: raster.Stipple{Factor: 2,
			Pattern: 0xa5f3},
		DepthBias:     raster.DepthBias{Constant: 300, Slope: h.Float32(), Clamp: 0.01},
		MinDepthBound: 0.2, MaxDepthBound: 0.8, BlendConstants: [4]float32(h.floats(4, 0, 1)),
		Front: values(), Back: values(),
	}
}

func (h *host) randomTexture() descriptor.Descriptor {
	name := [...]string{"R8G8B8A8_SRGB", "R8G8_UNORM", "BC1_RGBA_UNORM_BLOCK", "D16_UNORM"}[h.IntN(4)]
	m := h.image(layout.Sampled, name, layout.Shape{Width: 16, Height: 8, Layers: 2, Levels: 4})
	m = must(m.Sub(layout.Type2D, layout.Range{First: h.IntN(2)}, layout.Range{First: h.IntN(2)}))
	m = m.WithSwizzle(must(layout.ParseSwizzle([...]string{"rgba", "gr1a"}[h.IntN(2)])))
	state := sampler.State{
		Mag: pick[sampler.Filter](h, 2), Min: pick[sampler.Filter](h, 2), Mip: pick[sampler.Filter](h, 2),
		WrapU: pick[sampler.Wrap](h, 5), WrapV: pick[sampler.Wrap](h, 5), Border: sampler.Color(h.floats(4, 0, 1)),
		Bias: h.Float32(), MinLOD: h.Float32(), Anisotropy: float32(4 * h.IntN(2)),
		Reduction: pick[sampler.Reduction](h, 3),
	}
	return descriptor.Descriptor{View: h.view(m), Sampler: filter.NewSamplerRecord(state)}
}

func (h *host) randomDraw() watch.Work {
	setLayout := descriptor.NewSetLayout([]descriptor.Binding{{Type: descriptor.CombinedImageSampler, Count: 3}})
	set := descriptor.NewSet(setLayout, 0)
	for i := range 3 {
		if h.oneIn(5) {
			continue
		}
		if err := set.Write(0, i, h.randomTexture()); err != nil {
			h.Fatal(err)
		}
	}
	bindings := &descriptor.Bindings{Push: interp.Bytes([]float32{0.1})}
	bindings.Sets[0].Set = set

	const vertices = 40
	positions := h.floats(4*vertices, -1.2, 1.2)
	for i := range vertices {
		positions[4*i+3] = 1
	}
	shaders := gpu.Shaders{Vertex: h.shader("plain.vert", nil), Fragment: h.shader("textured.frag", nil)}
	draw := &gpu.Draw{
		Pipeline: must(h.device.NewGraphics(&descriptor.Layout{Sets: []*descriptor.SetLayout{setLayout}}, shaders)),
		State:    h.randomState(), Dynamic: h.randomNumbers(), Bindings: bindings,
		Input: fixed.NewVertexInput([]fixed.Attribute{
			{Format: format("R32G32B32A32_SFLOAT").Number},
			{
				Location: 1, Buffer: 1, Offset: 4, Format: format("R8G8B8A8_UNORM").Number,
				PerInstance: h.oneIn(2), Divisor: h.Uint32N(3),
			},
		}),
		VertexBuffers: []fixed.VertexBuffer{
			{Data: interp.Bytes(positions), Stride: 16},
			{Data: h.fill(make([]byte, 8*vertices)), Stride: 8 * h.IntN(2)},
		},
		First: h.Uint32N(5), Count: 24, FirstInstance: h.Uint32N(3), Instances: 1 + h.Uint32N(3),
	}
	if h.oneIn(2) {
		draw.IndexSize, draw.BaseVertex, draw.Indices = 1, -2, make([]byte, 32)
		for i := range draw.Indices {
			draw.Indices[i] = byte(2 + h.IntN(vertices))
		}
		draw.Indices[11] = 0xff
	}

	shape := layout.Shape{Width: 24, Height: 20, Samples: 1 + 3*h.IntN(2)}
	attach := func(name string) gpu.Attachment {
		return gpu.Attachment{Image: h.image(layout.Storage, name, shape), Store: true}
	}
	target := &gpu.Target{
		Area: image.Rect(h.IntN(3), 0, 24-h.IntN(3), 20), Layers: 1, Samples: shape.Samples, Engine: interp.Interpreter,
		Colors:       []gpu.Attachment{attach("B8G8R8A8_SRGB"), attach("A2B10G10R10_UNORM_PACK32")},
		DepthStencil: attach("D24_UNORM_S8_UINT"),
	}
	work := watch.Work{Target: target, Draw: draw}
	work.Feedback[1] = make([]byte, 100*h.IntN(3))
	return work
}

func TestRandomDrawsPassAlone(t *testing.T) {
	const draws = 40
	visible := 0
	for seed := range uint64(draws) {
		h := newHost(t, seed)
		if err := h.extract(h.randomDraw()); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if err := amber.Run(t.Context(), h.path(scriptName), amber.Options{}); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if bytes.Equal(h.read("color0.ktx2"), h.read("color0.expected.ktx2")) {
			continue
		}
		visible++
		undrawn := bytes.Replace(h.read(scriptName), []byte("RUN work"), []byte("#"), 1)
		if err := os.WriteFile(h.path(scriptName), undrawn, 0o666); err != nil {
			t.Fatal(err)
		}
		if amber.Run(t.Context(), h.path(scriptName), amber.Options{}) == nil {
			t.Errorf("seed %d passes without its draw", seed)
		}
	}
	if visible < draws/2 {
		t.Errorf("only %d of %d draws changed a pixel", visible, draws)
	}
}

func TestUnsayableStateIsNamed(t *testing.T) {
	for want, change := range map[string]func(*host, *gpu.Draw){
		"stream 2": func(_ *host, d *gpu.Draw) { d.State.RasterizedStream = 2 },
		"robust buffers in only some stages": func(_ *host, d *gpu.Draw) {
			d.Pipeline.Fragment.Options.Robust = false
		},
		"minimum level of detail of the view at DESCRIPTOR_SET 0 BINDING 0 ELEMENT 1": func(h *host, d *gpu.Draw) {
			texture := h.randomTexture()
			texture.View = h.view(h.views[texture.View].WithMinLOD(1))
			if err := d.Bindings.Sets[0].Set.Write(0, 1, texture); err != nil {
				t.Fatal(err)
			}
		},
	} {
		h := newHost(t, 1)
		work := h.randomDraw()
		change(h, work.Draw)
		h.expectRefusal(h.extract(work), want)
	}
}

func (h *host) expectRefusal(err error, want string) {
	h.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		h.Errorf("got %v; want an error with %q", err, want)
	}
	if _, err := os.Stat(h.folder); err == nil {
		h.Errorf("%s: the folder was made", want)
	}
}
