package pass_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

// asList follows Vulkan, "Primitive Topologies".
func asList(topology state.Topology, strip []uint32) (list []uint32) {
	for i := 0; ; i++ {
		needs, corners := 0, []int(nil)
		switch topology {
		case state.Points:
			corners = []int{i}
		case state.Lines:
			corners = []int{2 * i, 2*i + 1}
		case state.LineStrip:
			corners = []int{i, i + 1}
		case state.Triangles:
			corners = []int{3 * i, 3*i + 1, 3*i + 2}
		case state.TriangleStrip:
			corners = []int{i, i + 1 + i%2, i + 2 - i%2}
		case state.TriangleFan:
			corners = []int{i + 1, i + 2, 0}
		case state.LinesWithAdjacency:
			needs, corners = 4*i+3, []int{4*i + 1, 4*i + 2}
		case state.LineStripWithAdjacency:
			needs, corners = i+3, []int{i + 1, i + 2}
		case state.TrianglesWithAdjacency:
			needs, corners = 6*i+5, []int{6 * i, 6*i + 2, 6*i + 4}
		case state.TriangleStripWithAdjacency:
			needs, corners = 2*i+5, []int{2 * i, 2*i + 2 + i%2*2, 2*i + 4 - i%2*2}
		}
		if max(needs, slices.Max(corners)) >= len(strip) {
			return list
		}
		for _, c := range corners {
			list = append(list, strip[c])
		}
	}
}

func packIndices(indices []uint32, t state.IndexType) (data []byte) {
	for _, index := range indices {
		data = append(data, bytesOf([]uint32{index})[:t.Size()]...)
	}
	return data
}

// Each topology, with and without indices and restarts, must add up to the same as the plain list that it stands for.
func TestTopologies(t *testing.T) {
	lists := []state.Topology{
		state.Triangles, state.Triangles, state.Triangles, state.Points, state.Lines, state.Lines, state.Lines,
		state.Lines, state.Triangles, state.Triangles,
	}
	onEveryEngine(t, func(f fixture) {
		rng := rand.New(rand.NewPCG(7, 7))
		vertices := make([]vertex, 1700)
		for i := range vertices {
			vertices[i] = screen{16, 16}.at(16*rng.Float32(), 16*rng.Float32(), vec4{rng.Float32(), float32(i), 0, 1})
		}
		for number, list := range lists {
			topology := state.Topology(number)
			g := f.pipeline("inputs.frag", state.Fixed{Topology: topology, PrimitiveRestart: true, Blend: adding})
			plain := f.pipeline("inputs.frag", state.Fixed{Topology: list, Blend: adding})
			same := func(what string, d pipeline.Draw, corners []uint32) {
				var expanded []vertex
				for _, index := range corners {
					expanded = append(expanded, vertices[index])
				}
				want := drawOf(expanded...)
				want.Instances = d.Instances
				for _, which := range []int{showSmooth, showFlat, showPrimitive} {
					f.expect(fmt.Sprint("topology ", number, ", ", what, ", input ", which),
						f.render(6, 6, 1, g, showing(g, which), d), 0,
						f.render(6, 6, 1, plain, showing(plain, which), want).at)
				}
			}
			d, run := drawOf(vertices...), []uint32(nil)
			d.First, d.Count = 5, 1601
			for i := range d.Count {
				run = append(run, uint32(d.First+i))
			}
			same("no indices", d, asList(topology, run))

			d.IndexType, d.First, d.BaseVertex, d.Instances = state.IndexType(number%3), 1, 9, new(2)
			indices, corners := []uint32{0}, []uint32(nil)
			for _, length := range []int{0, 1, 7, 0, 0, 300, 2, 3, 6, 11, 691, 2500, 0, 5} {
				var strip []uint32
				for range length {
					indices = append(indices, uint32(rng.IntN(255)))
					strip = append(strip, indices[len(indices)-1]+9)
				}
				indices, corners = append(indices, math.MaxUint32), append(corners, asList(topology, strip)...)
			}
			d.Indices, d.Count = packIndices(indices, d.IndexType), len(indices)-1
			same("restarts", d, corners)

			d.Indices, d.First, d.Count = packIndices(run, state.Index16), 0, len(run)
			d.IndexType, d.BaseVertex = state.Index16, 0
			same("16-bit indices", d, asList(topology, run))
		}
	})
}

func TestInstancesAndVertexBuiltIns(t *testing.T) {
	const instances = 1000
	layout := []state.VertexBuffer{
		{Stride: 32, PerInstance: true, Attributes: vertexLayout[0].Attributes[:1]},
		{Stride: 0, Attributes: vertexLayout[0].Attributes[1:]},
	}
	var vertices []vertex
	for i := range 24 + instances {
		vertices = append(vertices, screen{32, 32}.at(float32(i%32)+0.5, float32(i/32)+0.5, white))
	}
	data := drawOf(vertices...).VertexBuffers[0]
	onEveryEngine(t, func(f fixture) {
		g := f.pipeline("inputs.frag", state.Fixed{Topology: state.Points, VertexBuffers: layout})
		for _, tt := range []struct {
			draw         pipeline.Draw
			vertex, base float32
		}{
			{pipeline.Draw{First: 7, Count: 2}, 8, 7},
			{pipeline.Draw{First: 1, Count: 2, Indices: []byte{0, 200, 50}, IndexType: state.Index8, BaseVertex: -3}, 47, -3},
		} {
			d := tt.draw
			d.VertexBuffers, d.FirstInstance, d.Instances = [][]byte{data, data}, 24, new(instances)
			f.expect("built-ins", f.render(32, 32, 1, g, showing(g, showIDs), d), 0, func(x, y, _ int) vec4 {
				return onlyIf(32*y+x >= 24, vec4{tt.vertex, float32(32*y + x), tt.base, 24})
			})
		}
	})
}

// The buffer ends with the last attribute's last byte.
func TestEveryVertexFormat(t *testing.T) {
	s := screen{2, 1}
	positions := drawOf(s.at(0.5, 0.5, white), s.at(1.5, 0.5, white)).VertexBuffers[0]
	onEveryEngine(t, func(f fixture) {
		for _, layout := range formats.All() {
			if layout.Depth || layout.Stencil || layout.Is64() || layout.Kind().IsInteger() {
				continue
			}
			format := texture.Format(layout.Number)
			values, err := texture.FromFloats(format, texture.Shape{Width: 2}, []float32{0.25, -0.5, 3, 1, 1, 0.75, -2, 0})
			f.check(err)
			g := f.pipeline("color.frag", state.Fixed{Topology: state.Points, VertexBuffers: []state.VertexBuffer{
				{Stride: 32, Attributes: vertexLayout[0].Attributes[:1]},
				{Stride: layout.Bytes, Attributes: []state.Attribute{{Location: 1, Format: format, Offset: 1}}},
			}})
			d := pipeline.Draw{VertexBuffers: [][]byte{positions, slices.Clip(append([]byte{99}, values.Bytes(0)...))}, Count: 2}
			f.expect(layout.Name, f.render(2, 1, 1, g, nil, d), 0, f.read(values).at)
		}
	})
}

// No position, index or stride may crash, hang, or make engines and thread counts disagree.
func TestHostileGeometry(t *testing.T) {
	inf := float32(math.Inf(1))
	extremes := []float32{
		0, 1, -1, 0.5, 1e-45, -1e-38, 1e-30, 1e30, -1e30, 3e38, -3e38, 16384, -8192, inf, -inf, inf - inf,
	}
	for round := range 24 {
		rng := rand.New(rand.NewPCG(8, uint64(round)))
		vertices, indices := make([]vertex, 300), make([]uint32, 900)
		for i := range vertices {
			for c := range 4 {
				vertices[i].position[c], vertices[i].color[c] = rng.Float32()*2-0.5, extremes[rng.IntN(len(extremes))]
				if rng.IntN(4) == 0 {
					vertices[i].position[c] = extremes[rng.IntN(len(extremes))]
				}
			}
		}
		for i := range indices {
			indices[i] = []uint32{uint32(rng.IntN(300)), rng.Uint32(), math.MaxUint32}[rng.IntN(10)/8+rng.IntN(20)/19]
		}
		fixed := state.Fixed{
			Topology: state.Topology(round % 6), PolygonMode: state.PolygonMode(round / 6 % 3), DepthClamp: round%4 == 0,
			PrimitiveRestart: round%5 == 0,
			VertexBuffers: []state.VertexBuffer{
				{Stride: []int{32, 32, 33, 1 << 24}[rng.IntN(4)], Attributes: vertexLayout[0].Attributes},
			},
		}
		d := drawOf(vertices...)
		d.Indices, d.Count, d.BaseVertex = bytesOf(indices), len(indices), rng.IntN(3)-1
		d.Dynamic = state.Dynamic{
			LineWidth: []float32{0, 1e-9, 3, inf}[round%4],
			DepthBias: state.DepthBias{Constant: 1e30, Slope: -1e30},
		}
		var first []byte
		for i, engine := range pipeline.Engines() {
			f := fixture{t, pipeline.Options{Engine: engine, Threads: 1 + 2*i}}
			tex := f.texture(texture.RGBA32F, 131, 9, 1<<(round%2))
			f.run(colorTarget(tex), f.pipeline("color.frag", fixed), nil, d)
			if i == 0 {
				first = tex.Bytes(0)
			} else if !slices.Equal(tex.Bytes(0), first) {
				t.Fatalf("round %d: %v differs from the interpreter", round, engine)
			}
		}
	}
}
