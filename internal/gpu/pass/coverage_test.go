package pass_test

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/spvrun/spvrun/state"
)

type point struct{ x, y float64 }

// inside applies the top-left rule to a convex polygon. It is exact for multiples of 1/256 up to 2^15.
func inside(p point, polygon ...point) bool {
	side := func(a, b, p point) float64 { return (b.x-a.x)*(p.y-a.y) - (b.y-a.y)*(p.x-a.x) }
	winding := side(polygon[0], polygon[1], polygon[2])
	for i, a := range polygon {
		b := polygon[(i+1)%len(polygon)]
		if winding < 0 {
			a, b = b, a
		}
		if s := side(a, b, p); s < 0 || s == 0 && !(b.y < a.y || b.y == a.y && b.x > a.x) {
			return false
		}
	}
	return winding != 0
}

// randomTriangles have all sizes, and often have samples right on their edges.
func randomTriangles(rng *rand.Rand, s screen, count int) (triangles [][3]point) {
	for range count {
		size, grid := math.Pow(2, float64(rng.IntN(5)*rng.IntN(4))), []float64{2, 16, 256}[rng.IntN(3)]
		centre := point{rng.Float64() * float64(s.width), rng.Float64() * float64(s.height)}
		var t [3]point
		for i := range t {
			t[i] = point{
				math.Round((centre.x+size*rng.NormFloat64())*grid) / grid,
				math.Round((centre.y+size*rng.NormFloat64())*grid) / grid,
			}
			t[i] = point{min(max(t[i].x, -8000), 8000), min(max(t[i].y, -8000), 8000)}
		}
		triangles = append(triangles, t)
	}
	return triangles
}

// Red counts the triangles, and green mixes their numbers in a way that depends on their order.
func TestTrianglesCoverTheirSamplesAndBlendInOrder(t *testing.T) {
	const width, height = 256, 64
	s := screen{width, height}
	mixing := state.Blend{Enable: true, Color: state.Equation{Src: state.One, Dst: state.ConstantColor}}
	onEveryEngine(t, func(f fixture) {
		g := f.pipeline("color.frag", state.Fixed{Blend: []state.Blend{mixing}})
		for samples := range samplePositions {
			triangles := randomTriangles(rand.New(rand.NewPCG(1, uint64(samples))), s, 1200/samples)
			var vertices []vertex
			for i, t := range triangles {
				for _, p := range t {
					vertices = append(vertices, s.at(float32(p.x), float32(p.y), vec4{1, float32(i)}))
				}
			}
			d := drawOf(vertices...)
			d.Dynamic = state.Dynamic{BlendConstants: vec4{1, -1}, Scissor: new(image.Rect(3, 1, 251, 63))}
			f.expect(fmt.Sprint(samples, " samples"), f.render(width, height, samples, g, nil, d), 0,
				func(x, y, sample int) (want vec4) {
					px, py := samplePoint(x, y, sample, samples)
					for i, t := range triangles {
						if px >= min(t[0].x, t[1].x, t[2].x) && px <= max(t[0].x, t[1].x, t[2].x) && inside(point{px, py}, t[:]...) {
							want = vec4{want[0] + 1, float32(i) - want[1]}
						}
					}
					return onlyIf(image.Pt(x, y).In(*d.Dynamic.Scissor), want)
				})
		}
	})
}

func TestSharedEdgeThroughPixelCentres(t *testing.T) {
	s, quarter := screen{4, 4}, vec4{0.25, 0.25, 0.25, 0.25}
	orders := [][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}}
	onEveryEngine(t, func(f fixture) {
		g, v := f.pipeline("color.frag", state.Fixed{Blend: adding}), s.rectangle(0, 0, 4, 4, quarter)
		for _, a := range orders {
			for _, b := range orders {
				d := drawOf(v[a[0]], v[a[1]], v[a[2]], v[3+b[0]], v[3+b[1]], v[3+b[2]])
				f.expect(fmt.Sprint(a, b), f.render(4, 4, 1, g, nil, d), 0, everywhere(quarter))
			}
		}
	})
}

// gridMesh cuts each cell of a grid along a random diagonal. place gets coordinates from -1 to 1 that are
// jittered, but too little to fold the mesh.
func gridMesh(rng *rand.Rand, cells int, place func(u, v float64) vec4) (vertices []vertex) {
	nodes := make([]vertex, 0, (cells+1)*(cells+1))
	for i := range cap(nodes) {
		jittered := func(n int) float64 { return (float64(n)+0.4*rng.Float64()-0.2)*2/float64(cells) - 1 }
		nodes = append(nodes, vertex{place(jittered(i%(cells+1)), jittered(i/(cells+1))), white})
	}
	for i := range cells * cells {
		at := i/cells*(cells+1) + i%cells
		ring, turn := []int{at, at + 1, at + cells + 2, at + cells + 1}, rng.IntN(4)
		for _, corner := range []int{0, 1, 2, 2, 3, 0} {
			vertices = append(vertices, nodes[ring[(corner+turn)%4]])
		}
	}
	return vertices
}

func TestMeshesAreWatertight(t *testing.T) {
	const width, height = 150, 41
	flat := func(rng *rand.Rand, reach float64) func(u, v float64) vec4 {
		return func(u, v float64) vec4 {
			w := math.Exp(3 * rng.NormFloat64())
			return vec4{float32(u * reach * w), float32(v * reach * w), float32(0.5 * w), float32(w)}
		}
	}
	// A wall at a slant passes the eye, so that its vertices have w of both signs. It fills the view.
	wall := func(reach, near float64) func(u, v float64) vec4 {
		return func(u, v float64) vec4 {
			w := 1 + reach*(0.4*u+0.3*v)
			return vec4{float32(u * reach), float32(v * reach), float32(w - near), float32(w)}
		}
	}
	onEveryEngine(t, func(f fixture) {
		rng := rand.New(rand.NewPCG(2, 2))
		for _, fixed := range []state.Fixed{{Blend: adding}, {Blend: adding, DepthClamp: true}} {
			g := f.pipeline("color.frag", fixed)
			for round := range 8 {
				samples := 1 << (round % 4)
				for i, mesh := range [][]vertex{
					gridMesh(rng, 10+12*round, flat(rng, 1.1)),
					gridMesh(rng, 2+round, flat(rng, 1000)),
					gridMesh(rng, 2+round, flat(rng, 1e7)),
					gridMesh(rng, 3+5*round, wall(8, 0.3)),
					gridMesh(rng, 2+round, wall(1e4, 1e-3)),
				} {
					got := f.render(width, height, samples, g, nil, drawOf(mesh...))
					f.expect(fmt.Sprint("mesh ", i, " of round ", round), got, 0, everywhere(white))
				}
			}
		}
	})
}

// Depth is linear in x here, so the planes cut the mesh along columns.
func TestNearAndFarPlanesCutCleanly(t *testing.T) {
	onEveryEngine(t, func(f fixture) {
		rng := rand.New(rand.NewPCG(3, 3))
		mesh := drawOf(gridMesh(rng, 13, func(u, v float64) vec4 {
			w := 1 + rng.Float64()
			return vec4{float32(2 * u * w), float32(2 * v * w), float32((2*u + 0.5) * w), float32(w)}
		})...)
		got := f.render(64, 32, 4, f.pipeline("color.frag", state.Fixed{Blend: adding}), nil, mesh)
		f.expect("clipped", got, 0, func(x, _, _ int) vec4 { return onlyIf(x >= 16 && x < 48, white) })
	})
}

func TestClipAndCullDistances(t *testing.T) {
	s := screen{16, 4}
	onEveryEngine(t, func(f fixture) {
		g := f.stages("clip.vert", "color.frag", state.Fixed{})
		triangle := func(cull ...float32) picture {
			return f.render(16, 4, 4, g, nil, drawOf(s.at(0, 0, vec4{-5.5, cull[0]}), s.at(32, 0, vec4{26.5, cull[1]}),
				s.at(0, 8, vec4{-5.5, cull[2]})))
		}
		f.expect("one vertex inside", triangle(-1, 0, -1), 0, func(x, y, sample int) vec4 {
			px, _ := samplePoint(x, y, sample, 4)
			return onlyIf(px > 5.5, white)
		})
		f.expect("all outside", triangle(-1, -2, -1), 0, everywhere(vec4{}))
	})
}

func TestFacingAndCulling(t *testing.T) {
	onEveryEngine(t, func(f fixture) {
		for i := range 8 {
			fixed := state.Fixed{Cull: state.Cull(i % 4), Clockwise: i >= 4}
			g := f.pipeline("inputs.frag", fixed)
			for j := range 8 {
				reversed, flipped, scale := j&1 != 0, j&2 != 0, []float32{1, 1e6}[j/4]
				v := []vertex{
					{vec4{-2 * scale, -2 * scale, 0, 1}, white},
					{vec4{-2 * scale, 6 * scale, 0, 1}, white},
					{vec4{6 * scale, -2 * scale, 0, 1}, white},
				}
				if reversed {
					slices.Reverse(v)
				}
				d := drawOf(v...)
				if flipped {
					d.Dynamic.Viewport = state.Viewport{Y: 2, Width: 2, Height: -2, MaxDepth: 1}
				}
				want, culledBy := vec4{0, 0, 1, 1}, state.CullBack
				if (reversed != flipped) == fixed.Clockwise {
					want[1], culledBy = 1, state.CullFront
				}
				f.expect(fmt.Sprint("state ", i, ", triangle ", j), f.render(2, 2, 1, g, showing(g, showPrimitive), d), 0,
					everywhere(onlyIf(fixed.Cull&culledBy == 0, want)))
			}
		}
	})
}

func TestViewportAndScissor(t *testing.T) {
	onEveryEngine(t, func(f fixture) {
		g := f.pipeline("inputs.frag", state.Fixed{})
		for _, tt := range []struct {
			viewport state.Viewport
			scissor  *image.Rectangle
			want     image.Rectangle
		}{
			{state.Viewport{X: 5, Y: 3, Width: 130, Height: 33, MinDepth: 1, MaxDepth: 0.5}, nil, image.Rect(5, 3, 135, 36)},
			{state.Viewport{X: -50, Y: 10.25, Width: 900, Height: 9.5, MaxDepth: 1}, new(image.Rect(7, -5, 129, 99)),
				image.Rect(7, 10, 129, 20)},
			{state.Viewport{Width: 140, Height: 40, MaxDepth: 1}, new(image.Rect(5, 5, 5, 9)), image.Rectangle{}},
			{state.Viewport{}, new(image.Rect(0, 0, 4, 4).Intersect(image.Rect(8, 8, 9, 9))), image.Rectangle{}},
		} {
			d := drawOf(cover(0.25, white)...)
			d.Dynamic = state.Dynamic{Viewport: tt.viewport, Scissor: tt.scissor}
			depth := tt.viewport.MinDepth + 0.25*(tt.viewport.MaxDepth-tt.viewport.MinDepth)
			f.expect(fmt.Sprint(tt.want), f.render(140, 40, 1, g, showing(g, showFragCoord), d), 0, func(x, y, _ int) vec4 {
				return onlyIf(image.Pt(x, y).In(tt.want), vec4{float32(x) + 0.5, float32(y) + 0.5, depth, 1})
			})
		}
	})
}

func TestPointsAreSquares(t *testing.T) {
	s := screen{256, 64}
	onEveryEngine(t, func(f fixture) {
		g := f.pipeline("inputs.frag", state.Fixed{Topology: state.Points})
		for _, samples := range []int{1, 4} {
			for _, p := range [][3]float64{
				{3.5, 2.5, 1}, {3, 2, 1}, {127.25, 31.75, 3}, {129, 30.5, 6.5}, {1, 62, 7}, {200.125, 20, 100},
				{-1, 5, 20}, {258, 66, 7}, {100, -9, 20}, // centres outside the view volume
			} {
				x0, y0, x1, y1 := p[0]-p[2]/2, p[1]-p[2]/2, p[0]+p[2]/2, p[1]+p[2]/2
				d := drawOf(s.at(float32(p[0]), float32(p[1]), vec4{3: float32(p[2])}), s.at(-11, 5, vec4{3: 20}))
				f.expect(fmt.Sprint(p), f.render(256, 64, samples, g, showing(g, showPointCoord), d), 1e-6,
					func(x, y, sample int) vec4 {
						px, py := samplePoint(x, y, sample, samples)
						return onlyIf(px >= x0 && px < x1 && py >= y0 && py < y1, vec4{
							float32((float64(x) + 0.5 - x0) / p[2]), float32((float64(y) + 0.5 - y0) / p[2]), 0, 1,
						})
					})
			}
		}
	})
}

func TestLinesAreRectangles(t *testing.T) {
	s := screen{256, 64}
	onEveryEngine(t, func(f fixture) {
		g := f.pipeline("inputs.frag", state.Fixed{Topology: state.Lines})
		// The direction is (4, 3) / 5, so that the corners of a width of 5 need no snapping.
		from, to := s.at(100, 5.25, vec4{0, 0, 0, 1}), s.at(164, 53.25, vec4{1, 0, 0, 1})
		for i := range to.position {
			to.position[i] *= 4
		}
		d := drawOf(from, to)
		d.Dynamic.LineWidth = 5
		f.expect("wide", f.render(256, 64, 4, g, showing(g, showSmooth), d), 1e-5, func(x, y, sample int) vec4 {
			px, py := samplePoint(x, y, sample, 4)
			t := ((float64(x)+0.5-100)*64 + (float64(y)+0.5-5.25)*48) / (80 * 80)
			covered := inside(point{px, py}, point{101.5, 3.25}, point{165.5, 51.25}, point{162.5, 55.25}, point{98.5, 7.25})
			return onlyIf(covered, vec4{float32(t / 4 / (1 - t + t/4)), 0, 0, 1})
		})

		near, far := s.at(-1e5, 9.5, white), s.at(1e5, 9.5, white)
		near.position[2], far.position[2] = -1e5/128, 1e5/128
		f.expect("clipped", f.render(256, 64, 1, g, showing(g, showSmooth), drawOf(near, far)), 0, func(x, y, _ int) vec4 {
			return onlyIf(y == 9 && x < 128, white)
		})
	})
}

func TestSmoothLinesCoverTheirShareOfEachPixel(t *testing.T) {
	const left, right, middle, width = 2.75, 11.25, 4.25, 2
	s := screen{16, 8}
	overlap := func(pixel int, low, high float64) float32 {
		return float32(max(min(float64(pixel+1), high)-max(float64(pixel), low), 0))
	}
	onEveryEngine(t, func(f fixture) {
		g := f.pipeline("color.frag", state.Fixed{Topology: state.Lines, LineMode: state.SmoothLines})
		from, to := s.at(left, middle, vec4{3: 1}), s.at(right, middle, vec4{3: 1})
		for i := range to.position {
			to.position[i] *= 3 // perspective does not move the ends
		}
		d := drawOf(from, to)
		d.Dynamic.LineWidth = width
		f.expect("level", f.render(16, 8, 1, g, nil, d), 1e-5, func(x, y, _ int) vec4 {
			return vec4{3: overlap(x, left, right) * overlap(y, middle-width/2, middle+width/2)}
		})
	})
}

func TestPolygonModes(t *testing.T) {
	s := screen{16, 16}
	a, b, c := s.at(2.5, 2.5, vec4{1, 0, 0, 1}), s.at(2.5, 12.5, vec4{0, 1, 0, 1}), s.at(13.5, 4.5, vec4{0, 0, 1, 1})
	onEveryEngine(t, func(f fixture) {
		draw := func(fixed state.Fixed, vertices ...vertex) picture {
			return f.render(16, 16, 1, f.pipeline("color.frag", fixed), nil, drawOf(vertices...))
		}
		f.expect("wireframe", draw(state.Fixed{PolygonMode: state.Wireframe, Cull: state.CullBack}, a, b, c), 1e-6,
			draw(state.Fixed{Topology: state.LineStrip}, a, b, c, a).at)
		f.expect("corners", draw(state.Fixed{PolygonMode: state.Corners}, a, b, c), 0, func(x, y, _ int) vec4 {
			return map[[2]int]vec4{{2, 2}: a.color, {2, 12}: b.color, {13, 4}: c.color}[[2]int{x, y}]
		})
		f.expect("culled", draw(state.Fixed{PolygonMode: state.Wireframe, Cull: state.CullFront}, a, b, c),
			0, everywhere(vec4{}))
	})
}
