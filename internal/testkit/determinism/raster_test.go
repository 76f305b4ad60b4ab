package determinism

import (
	"cmp"
	"fmt"
	"image"

	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

// A drawing is random primitives under one state.
type drawing struct {
	state.Fixed
	samples      int
	color, depth texture.Format // RGBA32F and D32S8 if zero
	shader       string         // raster.frag if empty
	part         int
	size         image.Point // 80×48 if zero
}

func rasterScenes() (scenes []scene) {
	add := func(name string, d drawing) { scenes = append(scenes, scene{"raster/" + name, d.draw}) }
	over, nearest := []state.Blend{state.AlphaBlend()}, state.Depth{Test: true, Write: true}
	for topology := range state.TriangleStripWithAdjacency + 1 {
		add(fmt.Sprint("topology-", int(topology)), drawing{
			Fixed:   state.Fixed{Topology: topology, Blend: over},
			samples: 1 << (topology % 4),
		})
	}
	add("wireframe", drawing{Fixed: state.Fixed{PolygonMode: state.Wireframe, Cull: state.CullBack, Depth: nearest}})
	add("corners", drawing{Fixed: state.Fixed{PolygonMode: state.Corners, Cull: state.CullFront, Clockwise: true}})
	add("depth-clamp", drawing{
		Fixed: state.Fixed{DepthClamp: true, Depth: nearest},
		depth: texture.D16,
		color: texture.SRGBA8,
	})
	add("depth-bounds", drawing{
		Fixed: state.Fixed{Depth: state.Depth{Test: true, Write: true, Bounds: true}},
		depth: texture.D24S8,
	})
	add("alpha-to-coverage", drawing{
		Fixed:   state.Fixed{AlphaToCoverage: true, AlphaToOne: true, SkipSamples: 4},
		samples: 8,
		color:   texture.SRGBA8,
	})
	add("discard-and-atomics", drawing{Fixed: state.Fixed{Depth: nearest}, samples: 4, part: 1})
	add("sample-shading", drawing{
		Fixed:   state.Fixed{Depth: nearest},
		samples: 4,
		shader:  "depth.frag",
		color:   texture.RGBA16F,
	})
	for _, samples := range []int{1, 4, 8} { // on enough tiles that threads share them
		add(fmt.Sprint("subgroups-", samples), drawing{
			Fixed:   state.Fixed{Blend: over},
			samples: samples,
			shader:  "subgroup.frag",
			size:    image.Pt(300, 70),
		})
	}
	add("large", drawing{Fixed: state.Fixed{Blend: over, Depth: nearest}, size: image.Pt(390, 170), color: texture.SRGBA8})
	for op := range state.DecrementWrap + 1 {
		face := state.StencilFace{Compare: state.Compare(op), Fail: op, DepthFail: 7 - op, Pass: (op + 3) % 8, KeepBits: 0x10}
		stencil := state.Stencil{
			Test:  true,
			Front: face,
			Back:  state.StencilFace{Compare: state.Always, Pass: state.IncrementWrap},
		}
		add(fmt.Sprint("stencil-", int(op)), drawing{Fixed: state.Fixed{Stencil: stencil, Depth: nearest}})
	}
	const factors = state.OneMinusSrc1Alpha + 1
	for f := range factors {
		blend := state.Blend{
			Enable: true,
			Color:  state.Equation{Src: f, Dst: (f + 7) % factors, Op: state.BlendOp(f % 3)},
			Alpha:  state.Equation{Src: (f + 3) % factors, Dst: f, Op: state.BlendOp(f % 5)},
		}
		formats := []texture.Format{
			texture.RGBA32F, texture.RGBA8, texture.SRGBA8, texture.RGBA16F, texture.RG11B10F, texture.RGB10A2,
		}
		add(fmt.Sprint("blend-", int(f)), drawing{
			Fixed: state.Fixed{Blend: []state.Blend{blend}},
			color: formats[int(f)%len(formats)],
		})
	}
	return scenes
}

// vertices returns positions and colours. Some lie on pixel centres, some beyond each plane, and a few are no numbers.
func (t *trial) vertices(count int) (data []byte) {
	for range count {
		switch t.below(8) {
		case 0:
			data = append(data, t.words(4)...)
		case 1, 2:
			data = appendFloats(data, float32(t.below(33)-16)/16, float32(t.below(33)-16)/16, 0.5, 1)
		default:
			data = appendFloats(data, t.between(-2, 2), t.between(-2, 2), t.between(0, 2)-0.25, t.between(1, 3)-0.5)
		}
		data = appendFloats(data, t.between(0, 1), t.between(0, 1), t.between(0, 1), t.between(0, 1))
	}
	return data
}

func (d drawing) draw(t *trial) {
	const count = 48
	d.VertexBuffers = []state.VertexBuffer{{Stride: 32, Attributes: []state.Attribute{
		{Location: 0, Format: texture.RGBA32F}, {Location: 1, Format: texture.RGBA32F, Offset: 16},
	}}}
	fragment, tickets := t.shader("raster.frag").WithConstant("0", d.part), make([]byte, 4)
	if d.shader != "" {
		fragment = t.shader(d.shader)
	}
	g, b := t.graphics(t.shader("raster.vert"), fragment, d.Fixed)
	if d.shader == "" {
		b.Buffer("0:0", tickets)
	}
	size := cmp.Or(d.size, image.Pt(80, 48))
	shape := texture.Shape{Width: size.X, Height: size.Y, Samples: d.samples}
	color := state.ColorAttachment{
		Texture: t.blank(cmp.Or(d.color, texture.RGBA32F), shape),
		Clear:   [4]float64{0.1, 0.2, 0.3, 0.4},
	}
	depth := state.DepthAttachment{
		Texture:      t.blank(cmp.Or(d.depth, texture.D32S8), shape),
		ClearDepth:   0.9,
		ClearStencil: 3,
	}
	resolved := t.blank(color.Texture.Format(), texture.Shape{Width: shape.Width, Height: shape.Height})
	if d.samples > 1 {
		color.Resolve = resolved
	}
	pass := pipeline.Pass{
		Target:  state.Target{Colors: []state.ColorAttachment{color}, DepthStencil: depth},
		Threads: t.options.Threads,
	}
	dynamic := state.Dynamic{
		BlendConstants: [4]float32{0.9, 0.3, 1.7, 0.6},
		FrontReference: 3,
		MinDepthBound:  0.2,
		MaxDepthBound:  0.95,
	}
	pass.Draw(g, b, pipeline.Draw{VertexBuffers: [][]byte{t.vertices(count)}, Count: count, Dynamic: dynamic})
	dynamic.Viewport = state.Viewport{X: 3.3, Y: 45.1, Width: 70.7, Height: -39.9, MinDepth: 0.8, MaxDepth: 0.1}
	dynamic.Scissor, dynamic.LineWidth = new(image.Rect(5, 3, 71, 41)), 2.7
	dynamic.DepthBias = state.DepthBias{Constant: 33, Slope: 0.7, Clamp: 0.05}
	pass.Draw(g, b, pipeline.Draw{
		VertexBuffers: [][]byte{t.vertices(256)}, Indices: t.noise(count / 4), IndexType: state.Index8, Count: count / 4,
		Instances: new(2), Dynamic: dynamic,
	})
	t.check(pass.Run(t.Context()))
	t.record(color.Texture.Bytes(0), depth.Texture.Bytes(0), resolved.Bytes(0), tickets)
}

func drawModel(t *trial) {
	mesh, err := pipeline.LoadMesh("../../../testdata/determinism/model.gltf")
	t.check(err)
	camera, err := mesh.Camera(50, 30)
	t.check(err)
	g, b := t.graphics(camera, t.shader("model.frag"), mesh.State)
	target := t.blank(texture.RGBA32F, texture.Shape{Width: 50, Height: 30})
	t.recordTexture(target, g.Render(t.Context(), b, target, mesh.Draw))
}
