package pipeline_test

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/spvrun/spvrun/pipeline"
)

func sized(name string, options pipeline.Options, size ...int) *pipeline.Compute {
	shader := load(name)
	for axis, n := range size {
		shader = shader.WithConstant(strconv.Itoa(axis), n)
	}
	return must(pipeline.NewCompute(shader, options))
}

func TestEachInvocationRunsOnceWithItsIDs(t *testing.T) {
	tests := []struct{ size, groups [3]int }{
		{[3]int{1, 1, 1}, [3]int{1100, 2, 1}},
		{[3]int{3, 1, 1}, [3]int{700, 1, 2}},
		{[3]int{3, 5, 7}, [3]int{11, 2, 3}},
		{[3]int{8, 8, 1}, [3]int{37, 3, 1}},
		{[3]int{4, 3, 2}, [3]int{203, 1, 2}},
		{[3]int{192, 1, 1}, [3]int{70, 1, 1}},
		{[3]int{16, 16, 4}, [3]int{2, 1, 2}},
	}
	eachWay(t, func(t *testing.T, options pipeline.Options) {
		for _, tt := range tests {
			s, g := tt.size, tt.groups
			width, height, depth := s[0]*g[0], s[1]*g[1], s[2]*g[2]
			c := sized("ids.comp", options, s[:]...)
			b := c.NewBindings()
			b.Buffer("Records", make([]byte, 32*width*height*depth))
			check(t, c.Dispatch(t.Context(), b, g[0], g[1], g[2]))
			for i, got := range slices.Collect(slices.Chunk(get[[]int](t, b, "records"), 8)) {
				x, y, z := i%width, i/width%height, i/width/height
				index := (z%s[2]*s[1]+y%s[1])*s[0] + x%s[0]
				if want := []int{x % s[0], y % s[1], z % s[2], index, x / s[0], y / s[1], z / s[2], 1}; !slices.Equal(got, want) {
					t.Fatalf("size %v: invocation (%d, %d, %d) recorded %v, want %v", s, x, y, z, got, want)
				}
			}
		}
	})
}

func TestWorkgroupsHaveTheirOwnZeroedMemoryAndBarriers(t *testing.T) {
	const groups = 150
	eachWay(t, func(t *testing.T, options pipeline.Options) {
		for _, size := range []int{1, 2, 5, 16, 24, 32, 33, 64, 100, 256} {
			items := make([]uint32, groups*size)
			for i := range items {
				items[i] = uint32(i + 1)
			}
			c := sized("mirror.comp", options, size)
			b := c.NewBindings()
			b.Set("items", items)
			check(t, c.Dispatch(t.Context(), b, groups, 1, 1))
			for group := range groups {
				if group%3 != 1 {
					slices.Reverse(items[group*size:][:size])
				}
			}
			if got := get[[]uint32](t, b, "items"); !slices.Equal(got, items) {
				t.Fatalf("size %d: got %v..., want %v...", size, got[:3*size], items[:3*size])
			}
		}
	})
}

func TestSubgroupsNeverSpanWorkgroups(t *testing.T) {
	const groups = 9
	eachWay(t, func(t *testing.T, options pipeline.Options) {
		for _, tt := range []struct{ size, subgroup int }{{1, 32}, {5, 4}, {40, 8}, {40, 32}, {100, 64}} {
			options.SubgroupSize = tt.subgroup
			c := sized("subgroup.comp", options, tt.size)
			b := c.NewBindings()
			b.Buffer("0:0", make([]byte, 16*groups*tt.size))
			check(t, c.Dispatch(t.Context(), b, groups, 1, 1))
			for i, got := range get[[][4]int](t, b, "records") {
				local, n := i%tt.size, tt.subgroup
				if want := [4]int{local / n, local % n, (tt.size + n - 1) / n, min(n, tt.size-local/n*n)}; got != want {
					t.Fatalf("%+v: invocation %d recorded %v, want %v", tt, i, got, want)
				}
			}
		}
	})
}

func TestAtomicsHappenByWorkgroupSubgroupInstructionAndLane(t *testing.T) {
	const groups = 50
	eachWay(t, func(t *testing.T, options pipeline.Options) {
		for _, size := range []int{1, 7, 32, 80} {
			c := sized("tickets.comp", options, size)
			b := c.NewBindings()
			b.Set("tickets", make([]uint32, 2*groups*size))
			check(t, c.Dispatch(t.Context(), b, groups, 1, 1))
			for i, got := range get[[]int](t, b, "tickets") {
				invocation, second := i/2, i%2
				lane := invocation % size % pipeline.DefaultSubgroupSize
				members := min(pipeline.DefaultSubgroupSize, size-(invocation%size-lane))
				if want := 2*(invocation-lane) + second*members + lane; got != want {
					t.Fatalf("size %d: ticket %d is %d, want %d", size, i, got, want)
				}
			}
		}
	})
}

func TestReductionsJoinWhatTheBuffersHeld(t *testing.T) {
	const n = 64 * 500
	eachWay(t, func(t *testing.T, options pipeline.Options) {
		c := sized("reduce.comp", options)
		b := c.NewBindings()
		for range 2 {
			for name, value := range map[string]int{"sum": 10, "least": 99, "most": -99, "bits": 0x3000ffff} {
				b.Set(name, value)
			}
			check(t, c.Dispatch(t.Context(), b, n/64, 1, 1))
			for name, want := range map[string]int{"sum": 10 + n*(n-1)/2, "least": 5, "most": -3, "bits": 0x10000000} {
				if got := get[int](t, b, name); got != want {
					t.Errorf("%s = %d, want %d", name, got, want)
				}
			}
		}
	})
}

func TestOneBufferBoundTwice(t *testing.T) {
	c := newCompute("alias.comp")
	b := c.NewBindings()
	for _, same := range []bool{false, true, false} {
		source, want := bytesOf([]uint32{41, 0}), uint32(41)
		sink := slices.Clone(source)
		if same {
			sink, want = source, 42
		}
		b.Buffer("source", source)
		b.Buffer("sink", sink)
		check(t, c.Dispatch(t.Context(), b, 1, 1, 1))
		if got := binary.LittleEndian.Uint32(sink[4:]); got != want {
			t.Errorf("same buffer %v: the second read gave %d, want %d", same, got, want)
		}
	}
}

func TestEndlessLoopEndsAtTheLimit(t *testing.T) {
	eachWay(t, func(t *testing.T, options pipeline.Options) {
		options.MaxLoops = 1000
		err := sized("spin.comp", options).Dispatch(t.Context(), nil, 1, 1, 1)
		if !errors.Is(err, pipeline.ErrLoopLimit) || !strings.Contains(err.Error(), "spin.comp:4") {
			t.Errorf("got %v, want the loop limit and its line", err)
		}
	})
}

func TestContextStopsADispatch(t *testing.T) {
	eachWay(t, func(t *testing.T, options pipeline.Options) {
		options.MaxLoops = 1<<31 - 1
		for name, groups := range map[string]int{"spin.comp": 1, "reduce.comp": 1 << 30} {
			ctx, cancel := context.WithTimeout(t.Context(), 5*time.Millisecond)
			err := sized(name, options).Dispatch(ctx, nil, groups, 1, 1)
			cancel()
			if !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("%s: got %v, want the deadline", name, err)
			}
		}
	})
}
