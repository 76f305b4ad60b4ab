package filter

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/sampler"
)

func near(got, want rgba) bool {
	for k := range got {
		if !(math.Abs(got[k]-want[k]) <= 1e-6) {
			return false
		}
	}
	return true
}

func colorLayouts() []formats.Layout {
	return slices.DeleteFunc(slices.Clone(formats.All()), func(l formats.Layout) bool {
		return l.Is64() || l.Depth && l.Stencil
	})
}

func TestFetch(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 3))
	for _, texel := range colorLayouts() {
		shape := randomShape(rng)
		if (shape.Type == layout.Type2D || shape.Type == layout.Type2DArray) && oneIn(rng, 2) {
			shape.Levels, shape.Samples = 1, 4
		}
		r := newReference(randomImage(rng, texel, shape), sampler.State{})
		axes := shape.Type.Dimensions()
		var rows []row
		var want []rgba
		for range 64 {
			inside := true
			index := func(n int) int {
				if oneIn(rng, 16) {
					inside = false
					return pick(rng, -1, n, 1<<30, -1<<31)
				}
				return rng.IntN(n)
			}
			level, sample, layer, at := index(r.shape.Levels), index(r.shape.Samples), 0, [3]int{}
			operands := row{float32(level), float32(sample)}
			for axis, n := range extentOf(r.shape, min(max(level, 0), 16))[:axes] {
				at[axis] = index(n)
				operands = append(operands, float32(at[axis]))
			}
			if shape.Type >= layout.TypeCube {
				layer = index(shape.Layers)
			}
			rows = append(rows, append(operands, float32(layer)))
			want = append(want, texelValue(texel, make([]byte, texel.Bytes)))
			if inside {
				want[len(want)-1] = r.fetch(level, layer, sample, at)
			}
		}
		for lane, got := range with(r.image, r.State).run(t, rows, func(s shader) Texel {
			return s.Fetch(Address{Level: s.ints(0, 1)[0], Sample: s.ints(1, 1)[0], Coord: s.ints(2, axes+1)})
		}) {
			if !near(valueOf(got, texel), want[lane]) {
				t.Fatalf("%s %v at %v gives %v, want %v", texel.Name, r.shape, rows[lane], valueOf(got, texel), want[lane])
			}
		}
	}
}

func TestFetchWithOffsetLevelAndSwizzle(t *testing.T) {
	image := newImage("R8G8_UINT", layout.Shape{Width: 4, Height: 4, Levels: 2})
	copy(image.Level(1), []byte{1, 2, 3, 4, 5, 6, 7, 8})
	s := with(image.WithSwizzle(must(layout.ParseSwizzle("g1r0"))), sampler.State{})
	wantResults(t, s.run(t, []row{{2, 0, -1, 1}, {1, 1, -1, -1}}, func(s shader) Texel {
		return s.Fetch(Address{Coord: s.ints(0, 2), Offset: s.ints(2, 2), Level: s.b.Int(1)})
	}), result{8, 1, 7, 0}, result{2, 1, 1, 0})
}

// Each lane moves a texel from the first layer to the second, and every second texel is left alone.
func TestStorageImagesInEveryFormat(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 4))
	rows := []row{{0, 0}, {2, 0}, {1, 1}, {0, 2}, {2, 2}, {3, 0}, {-1, 1}, {0, 3}, {1, -3}}
	for _, texel := range colorLayouts() {
		image := randomImage(rng, texel, layout.Shape{Width: 3, Height: 3, Layers: 2})
		before := slices.Clone(image.Level(0))
		setup{images: []*layout.Image{image}, storage: true}.run(t, rows, func(s shader) Texel {
			value := s.Fetch(Address{Coord: append(s.ints(0, 2), s.b.Int(0))})
			s.Write(Address{Coord: append(s.ints(0, 2), s.b.Int(1))}, value)
			return value
		})
		at := func(data []byte, i int) []byte { return data[i*texel.Bytes:][:texel.Bytes] }
		for i := range 18 {
			got := at(image.Level(0), i)
			if i < 9 || (i-9)%2 == 1 {
				if !bytes.Equal(got, at(before, i)) {
					t.Errorf("%s: texel %d changed", texel.Name, i)
				}
			} else if want := texelValue(texel, at(before, i-9)); !near(texelValue(texel, got), want) {
				t.Errorf("%s: texel %d is %v, want %v", texel.Name, i, texelValue(texel, got), want)
			}
		}
	}
}

func TestTexelBuffersInEveryFormat(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 5))
	for _, texel := range colorLayouts() {
		count := 1 + rng.IntN(4)
		data := slices.Clip(randomImage(rng, texel, layout.Shape{Width: count}).Level(0))
		s := setup{buffer: data, layout: texel}
		rows := []row{{0}, {1}, {2}, {3}, {4}, {-1}}
		for i, got := range s.run(t, rows, func(s shader) Texel { return s.Fetch(Address{Coord: s.ints(0, 1)}) }) {
			want := texelValue(texel, make([]byte, texel.Bytes))
			if i < count {
				want = texelValue(texel, data[i*texel.Bytes:])
			}
			if !near(valueOf(got, texel), want) {
				t.Errorf("%s, texel %d of %d: got %v, want %v", texel.Name, i, count, valueOf(got, texel), want)
			}
		}
		wantResults(t, s.run(t, rows[:1], func(s shader) Texel { return texelOf(s.Size(ir.Int{})[0]) }),
			result{uint32(count)})
	}
}

func TestTexelBufferWrite(t *testing.T) {
	s := setup{buffer: make([]byte, 6), layout: newImage("R8G8_UINT", square).Layout(), storage: true}
	s.run(t, []row{{2, 7}, {0, 300}, {3, 9}}, func(s shader) Texel {
		s.Write(Address{Coord: s.ints(0, 1)}, texelOf(s.ints(1, 1)...))
		return Texel{}
	})
	if want := []byte{255, 0, 0, 0, 7, 0}; !bytes.Equal(s.buffer, want) {
		t.Errorf("got %v, want %v", s.buffer, want)
	}
}

func TestLongTexels(t *testing.T) {
	image := imageOf[uint32]("R64_UINT", layout.Shape{Width: 2}, 1, 2)
	got := setup{images: []*layout.Image{image}, storage: true}.run(t, []row{{0, 1}}, func(s shader) Texel {
		s.Write(Address{Coord: s.ints(1, 1)}, s.Fetch(Address{Coord: s.ints(0, 1)}))
		return s.Fetch(Address{Coord: s.ints(1, 1)})
	})
	wantResults(t, got, result{1, 2, 0, 1})
}

func TestAtomicsAndRange(t *testing.T) {
	image := newImage("R32_UINT", square)
	got := setup{
		images: []*layout.Image{image}, storage: true,
	}.run(t, []row{{1, 1}, {2, 0}, {1, 1}, {1, 0}, {0, -1}}, func(s shader) Texel {
		clear(image.Level(0))
		at, old := Address{Coord: s.ints(0, 2)}, ir.NewVar(s.b.Int(99))
		s.WithTexel(at, func(memory ir.Region, offset ir.Int) { old.Set(memory.Atomic(ir.AtomicAdd, offset, s.b.Int(5))) })
		return texelOf(old.Get(), s.InRange(at).ToInt())
	})
	wantResults(t, got, result{0, 1}, result{99, 0}, result{5, 1}, result{0, 1}, result{99, 0})
	if want := imageOf[uint32]("R32_UINT", square, 0, 5, 0, 10).Level(0); !bytes.Equal(image.Level(0), want) {
		t.Errorf("got %v, want %v", image.Level(0), want)
	}
}

func TestQueries(t *testing.T) {
	tests := []struct {
		shape layout.Shape
		sizes []result // of levels 0, 1 and 2; the last word is the levels times 100 plus the samples
	}{
		{layout.Shape{Type: layout.Type1D, Width: 5, Levels: 3}, []result{{5, 0, 0, 301}, {2, 0, 0, 301}, {1, 0, 0, 301}}},
		{layout.Shape{Type: layout.Type1DArray, Width: 5, Layers: 7, Levels: 2},
			[]result{{5, 7, 0, 201}, {2, 7, 0, 201}, {0, 0, 0, 201}}},
		{layout.Shape{Width: 9, Height: 2, Levels: 4}, []result{{9, 2, 0, 401}, {4, 1, 0, 401}, {2, 1, 0, 401}}},
		{layout.Shape{Width: 9, Height: 2, Layers: 3, Samples: 4}, []result{{9, 2, 3, 104}, {0, 0, 0, 104}, {0, 0, 0, 104}}},
		{layout.Shape{Width: 2, Height: 4, Depth: 8, Levels: 4}, []result{{2, 4, 8, 401}, {1, 2, 4, 401}, {1, 1, 2, 401}}},
		{layout.Shape{Type: layout.TypeCube, Width: 4, Height: 4, Levels: 3},
			[]result{{4, 4, 0, 301}, {2, 2, 0, 301}, {1, 1, 0, 301}}},
		{layout.Shape{Type: layout.TypeCubeArray, Width: 4, Height: 4, Layers: 18, Levels: 3},
			[]result{{4, 4, 3, 301}, {2, 2, 3, 301}, {1, 1, 3, 301}}},
	}
	for _, tt := range tests {
		t.Run(tt.shape.String(), func(t *testing.T) {
			wantResults(t, with(newImage("R8_UNORM", tt.shape), sampler.State{}).run(t, []row{{0}, {1}, {2}},
				func(s shader) Texel {
					size := s.Size(s.ints(0, 1)[0])
					return texelOf(size[0], size[1], size[2], s.Levels().MulConst(100).Add(s.Samples()))
				}), tt.sizes...)
		})
	}
}
