package tessellate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func meshOf(config Config, levels Levels) *Mesh {
	m := new(Mesh)
	m.Add(config, &levels)
	return m
}

func TestCounts(t *testing.T) {
	nan := float32(math.NaN())
	tests := []struct {
		name                 string
		config               Config
		levels               Levels
		vertices, primitives int
	}{
		{"one triangle", Config{}, Levels{[4]float32{1, 1, 1}, [2]float32{1}}, 3, 1},
		{"an inner level of 1 counts as 2", Config{}, Levels{[4]float32{2, 1, 1}, [2]float32{1}}, 5, 4},
		{"and as 3 with odd spacing", Config{Spacing: FractionalOdd}, Levels{[4]float32{3, 1, 1}, [2]float32{1}}, 8, 9},
		{"three rings", Config{}, Levels{[4]float32{5, 5, 5}, [2]float32{5}}, 27, 37},
		{"two triangles", Config{Domain: Quads}, Levels{[4]float32{1, 1, 1, 1}, [2]float32{nan, -3}}, 4, 2},
		{"a full grid", Config{Domain: Quads}, Levels{[4]float32{99, 99, 99, 99}, [2]float32{99, 99}}, MaxVertices, 8192},
		{"even spacing starts at 2", Config{Domain: Quads, Spacing: FractionalEven},
			Levels{[4]float32{1, 1, 1, 1}, [2]float32{1, 1}}, 9, 8},
		{"isolines leave out v = 1", Config{Domain: Isolines, Spacing: FractionalOdd},
			Levels{Outer: [4]float32{4, 2}}, 16, 12},
		{"points", Config{Domain: Quads, Points: true}, Levels{[4]float32{2, 2, 2, 2}, [2]float32{2, 2}}, 9, 9},
		{"an outer level of 0", Config{}, Levels{[4]float32{4, 0, 4}, [2]float32{4}}, 0, 0},
		{"an outer level of NaN", Config{Domain: Quads}, Levels{[4]float32{4, 4, 4, nan}, [2]float32{4, 4}}, 0, 0},
	}
	for _, tt := range tests {
		if m := meshOf(tt.config, tt.levels); len(m.U) != tt.vertices || len(m.Corners) != 3*tt.primitives {
			t.Errorf("%s: %d vertices and %d primitives, want %d and %d",
				tt.name, len(m.U), len(m.Corners)/3, tt.vertices, tt.primitives)
		}
	}
}

func randomLevel(rng *rand.Rand) float32 {
	level := float32(math.Exp2(6.2*rng.Float64() - 0.1))
	if rng.IntN(3) == 0 {
		return max(float32(int(level)), 1)
	}
	return level
}

// Triangles that all wind one way and add up to the domain's area cover it once. Every edge but those of the border
// must also be shared, or a vertex would lie on another triangle's side and open a crack once it is displaced.
func TestTrianglesTileTheDomain(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 400 {
		config := Config{Domain: Domain(rng.IntN(2)), Spacing: Spacing(rng.IntN(3)), Clockwise: rng.IntN(2) == 0}
		var levels Levels
		for _, level := range []*float32{
			&levels.Outer[0], &levels.Outer[1], &levels.Outer[2], &levels.Outer[3], &levels.Inner[0], &levels.Inner[1],
		} {
			*level = randomLevel(rng)
		}
		m, total, edges := meshOf(config, levels), 0.0, map[[2]uint32]bool{}
		for c := range slices.Chunk(m.Corners, 3) {
			area := 0.0
			for i, from := range c {
				to := c[(i+1)%3]
				area += float64(m.U[from])*float64(m.V[to]) - float64(m.U[to])*float64(m.V[from])
				edges[[2]uint32{from, to}] = true
			}
			mayBeFlat := config.Spacing == FractionalOdd && min(levels.Inner[0], levels.Inner[1]) <= 1
			if area != 0 && area > 0 != config.Clockwise || area == 0 && !mayBeFlat {
				t.Fatalf("%+v %v: a triangle has the area %g", config, levels, area)
			}
			total += math.Abs(area) / 2
		}
		if want := [...]float64{Triangles: 0.5, Quads: 1}[config.Domain]; total != want {
			t.Fatalf("%+v %v: the area is %g, want %g", config, levels, total, want)
		}
		open := 0
		for edge := range edges {
			if !edges[[2]uint32{edge[1], edge[0]}] {
				open++
			}
		}
		for _, level := range levels.Outer[:3+config.Domain] {
			_, segments := config.Spacing.round(level)
			open -= segments
		}
		if open != 0 {
			t.Fatalf("%+v %v: %d more edges are open than the border has", config, levels, open)
		}
	}
}

func TestFractionalEdgesHaveTwoShortSegments(t *testing.T) {
	tests := []struct {
		level   float32
		spacing Spacing
		want    []float64
	}{
		{2.5, Equal, []float64{0, 1.0 / 3, 2.0 / 3, 1}},
		// A long segment is as far from 1/(n − 2) to 1/n as the level is from n − 2 to n.
		{3, FractionalEven, []float64{0, 3.0 / 8, 0.5, 5.0 / 8, 1}},
		{2, FractionalOdd, []float64{0, 1.0 / 6, 5.0 / 6, 1}},
		{4, FractionalOdd, []float64{0, 4.0 / 15, 11.0 / 30, 19.0 / 30, 11.0 / 15, 1}},
	}
	for _, tt := range tests {
		var d division
		d.divide(tt.level, tt.spacing)
		isNear := func(got int32, want float64) bool { return math.Abs(float64(got)/one-want) < 1e-6 }
		if !slices.EqualFunc(d.places(), tt.want, isNear) {
			t.Errorf("level %g, spacing %d: %v, want %v of %d", tt.level, tt.spacing, d.places(), tt.want, one)
		}
	}
}
