package pass_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

// weights solves for a framebuffer position's barycentric coordinates in clip space, each over w there.
func (s screen) weights(v []vertex, x, y float64) (weights [3]float64, inverseW float64) {
	type vec3 [3]float64
	det := func(a, b, c vec3) float64 {
		return a[0]*(b[1]*c[2]-b[2]*c[1]) - a[1]*(b[0]*c[2]-b[2]*c[0]) + a[2]*(b[0]*c[1]-b[1]*c[0])
	}
	var p [3]vec3
	for i := range p {
		p[i] = vec3{float64(v[i].position[0]), float64(v[i].position[1]), float64(v[i].position[3])}
	}
	for i := range p {
		weights[i] = det(vec3{2*x/float64(s.width) - 1, 2*y/float64(s.height) - 1, 1}, p[(i+1)%3], p[(i+2)%3]) /
			det(p[0], p[1], p[2])
		inverseW += weights[i]
	}
	return weights, inverseW
}

// expected returns what inputs.frag shows at a position, in a triangle whose vertices are red, green and blue.
func (s screen) expected(which int, v []vertex, x, y float64) vec4 {
	switch which {
	case showAtOffset:
		return s.expected(showSmooth, v, x+0.25, y-0.375)
	case showDerivative:
		a, b := s.expected(showLinear, v, x, y), s.expected(showLinear, v, x+1, y)
		return vec4{b[0] - a[0], b[1] - a[1], b[2] - a[2]}
	case showFlat:
		return v[0].color
	}
	weights, inverseW := s.weights(v, x, y)
	want, depth := vec4{3: 1}, 0.0
	for i, weight := range weights {
		depth += weight * float64(v[i].position[2])
		want[i] = float32(weight / inverseW)
		if which == showLinear || which == showLinearBarycentric {
			want[i] = float32(weight * float64(v[i].position[3]))
		}
	}
	if which == showFragCoord {
		return vec4{float32(x), float32(y), float32(depth), float32(inverseW)}
	}
	return want
}

func (s screen) inPerspective(corners [3][4]float32) (v []vertex) {
	for i, c := range corners {
		v = append(v, s.at(c[0], c[1], vec4{3: 1}))
		v[i].position[2], v[i].color[i] = c[2], 1
		for axis := range 4 {
			v[i].position[axis] *= c[3]
		}
	}
	return v
}

func TestInterpolation(t *testing.T) {
	s := screen{256, 64}
	tests := []struct {
		name      string
		corners   [3][4]float32 // x, y, depth and w
		tolerance float64
	}{
		{"middling", [3][4]float32{{10, 5, 0.25, 1}, {40, 60, 0.5, 4}, {250, 20, 1, 2}}, 2e-6},
		{"over whole tiles", [3][4]float32{{-10, -10, 0, 2}, {-10, 300, 0.5, 1}, {900, -10, 1, 8}}, 2e-6},
		{"tiny", [3][4]float32{{250.25, 61.25, 0.25, 1}, {250.75, 62.75, 0.5, 2}, {251.75, 61.125, 0.75, 1}}, 2e-6},
		{"deep", [3][4]float32{{0, 64, 0, 1.0 / 64}, {256, 64, 0, 1.0 / 64}, {128, 0, 1, 4096}}, 2e-5},
		{"across the near plane", [3][4]float32{{10, 5, 0.5, 1}, {40, 60, -0.5, 4}, {250, 20, 1, 2}}, 1e-3},
		{"behind the eye", [3][4]float32{{10, 5, 0.5, 4}, {250, 10, 0.5, 8}, {100, -100, 2, -1}}, 1e-3},
		{"past the guard band", [3][4]float32{{10, 5, 0.25, 1}, {40, 1 << 17, 0.5, 0.5}, {1 << 18, 20, 1, 2}}, 1e-5},
	}
	onEveryEngine(t, func(f fixture) {
		g := f.pipeline("inputs.frag", state.Fixed{})
		for _, tt := range tests {
			v := s.inPerspective(tt.corners)
			covered := f.render(256, 64, 1, g, showing(g, showFlat), drawOf(v...))
			for _, which := range []int{
				showSmooth, showFlat, showLinear, showCentroid, showFragCoord, showBarycentric, showLinearBarycentric,
				showAtOffset, showDerivative,
			} {
				count := 0
				f.expect(fmt.Sprint(tt.name, ", input ", which), f.render(256, 64, 1, g, showing(g, which), drawOf(v...)),
					tt.tolerance, func(x, y, _ int) vec4 {
						if covered.at(x, y, 0)[3] == 0 || which == showAtOffset && tt.name == "deep" && y == 0 {
							return unknown
						}
						count++
						return s.expected(which, v, float64(x)+0.5, float64(y)+0.5)
					})
				if count == 0 {
					f.Fatalf("%s covers nothing", tt.name)
				}
			}
		}
	})
}

func TestConstantsInterpolateExactly(t *testing.T) {
	const depth = 0.3
	color := vec4{0.1, -1e20, 1e-20, 7}
	onEveryEngine(t, func(f fixture) {
		rng := rand.New(rand.NewPCG(4, 4))
		g := f.pipeline("color.frag", state.Fixed{Depth: state.Depth{Test: true, Compare: state.Equal}})
		for _, reach := range []float64{1.3, 1e5} {
			mesh := gridMesh(rng, 30, func(u, v float64) vec4 {
				w := float32(math.Exp2(float64(rng.IntN(9))))
				return vec4{float32(u*reach) * w, float32(v*reach) * w, depth * w, w}
			})
			for i := range mesh {
				mesh[i].color = color
			}
			tex := f.texture(texture.RGBA32F, 200, 50, 2)
			target := colorTarget(tex)
			target.DepthStencil = state.DepthAttachment{Format: texture.D32, ClearDepth: depth}
			f.run(target, g, nil, drawOf(mesh...))
			f.expect("mesh", f.read(tex), 0, everywhere(color))
		}
	})
}

func TestMultisampledInputs(t *testing.T) {
	s := screen{32, 16}
	v := s.inPerspective([3][4]float32{{1, 1, 0.25, 1}, {6, 15, 0.5, 4}, {31, 5, 1, 2}})
	onEveryEngine(t, func(f fixture) {
		g, perSample := f.pipeline("inputs.frag", state.Fixed{}), f.pipeline("sample.frag", state.Fixed{})
		forced := f.pipeline("color.frag", state.Fixed{SampleShading: true})
		for _, samples := range []int{2, 4, 8} {
			mask := func(x, y int) (bits int) {
				for sample := range samples {
					if px, py := samplePoint(x, y, sample, samples); inside(point{px, py}, point{1, 1}, point{6, 15}, point{31, 5}) {
						bits |= 1 << sample
					}
				}
				return bits
			}
			atSample := func(x, y, sample int) vec4 {
				px, py := samplePoint(x, y, sample, samples)
				return s.expected(showSmooth, v, px, py)
			}
			check := func(what string, got picture, want func(x, y, sample int) vec4) {
				f.expect(fmt.Sprint(what, " at ", samples), got, 2e-6, func(x, y, sample int) vec4 {
					return onlyIf(mask(x, y)>>sample&1 != 0, want(x, y, sample))
				})
			}
			show := func(which int) picture { return f.render(32, 16, samples, g, showing(g, which), drawOf(v...)) }
			check("sample mask", show(showPrimitive), func(x, y, _ int) vec4 { return vec4{0, 1, float32(mask(x, y)), 1} })
			check("at sample 1", show(showAtSample), func(x, y, _ int) vec4 { return atSample(x, y, 1) })
			check("centroid", show(showCentroid), func(x, y, _ int) vec4 {
				for sample := 0; sample < samples && mask(x, y) != 1<<samples-1; sample++ {
					if mask(x, y)>>sample&1 != 0 {
						return atSample(x, y, sample)
					}
				}
				return s.expected(showSmooth, v, float64(x)+0.5, float64(y)+0.5)
			})
			check("forced sample shading", f.render(32, 16, samples, forced, nil, drawOf(v...)), atSample)
			check("sample shading", f.render(32, 16, samples, perSample, nil, drawOf(v...)), func(x, y, sample int) vec4 {
				at := samplePositions[samples][sample]
				return vec4{float32(at[0]), float32(at[1]), float32(1000*sample + 1<<sample), atSample(x, y, sample)[0]}
			})
		}
	})
}
