package pipeline_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/spvrun/spvrun/internal/base/workers"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/sampler"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

func second[T any](_ T, err error) error { return err }

func TestMistakesAreErrors(t *testing.T) {
	ctx, none := t.Context(), pipeline.Options{}
	c := newCompute("reduce.comp")
	g := newScreen("uv.frag")
	f := function("twice(f32)")
	target := newTarget(texture.RGBA8, 2, 2)
	var noContext context.Context
	with := func(change func(*pipeline.Bindings)) error {
		b := newCompute("resources.comp").NewBindings()
		change(b)
		return b.Err()
	}
	var loop any
	loop = &loop
	for name, err := range map[string]error{
		"nil shader":            second(pipeline.NewCompute(nil, none)),
		"empty shader":          second(pipeline.NewCompute(new(pipeline.Shader).WithEntry("main"), none)),
		"nil module":            second(pipeline.NewCompute(pipeline.NewShader(nil), none)),
		"wrong stage":           second(pipeline.NewCompute(load("uv.frag"), none)),
		"nil constant":          second(pipeline.NewCompute(load("ids.comp").WithConstant("0", nil), none)),
		"empty workgroup":       second(pipeline.NewCompute(load("ids.comp").WithConstant("0", 0), none)),
		"huge workgroup":        second(pipeline.NewCompute(load("ids.comp").WithConstant("0", 1<<30), none)),
		"unknown engine":        second(pipeline.NewCompute(load("ids.comp"), pipeline.Options{Engine: 200})),
		"odd subgroup":          second(pipeline.NewCompute(load("ids.comp"), pipeline.Options{SubgroupSize: 12})),
		"negative threads":      second(pipeline.NewCompute(load("ids.comp"), pipeline.Options{Threads: -1})),
		"negative loop limit":   second(pipeline.NewCompute(load("ids.comp"), pipeline.Options{MaxLoops: -1})),
		"no stages":             second(pipeline.NewGraphics(nil, nil, state.Fixed{}, none)),
		"unknown topology":      second(pipeline.NewGraphics(nil, load("uv.frag"), state.Fixed{Topology: 99}, none)),
		"unconnected input":     second(pipeline.NewGraphics(nil, load("paint.frag"), state.Fixed{}, none)),
		"nil mesh":              second((*pipeline.Mesh)(nil).Camera(1, 1)),
		"nil function shader":   second(pipeline.NewFunction(nil, "f", none)),
		"nil compute":           (*pipeline.Compute)(nil).Dispatch(ctx, nil, 1, 1, 1),
		"zero compute":          new(pipeline.Compute).Dispatch(ctx, nil, 1, 1, 1),
		"nil context":           c.Dispatch(noContext, nil, 1, 1, 1),
		"negative groups":       c.Dispatch(ctx, nil, -1, 1, 1),
		"too many groups":       c.Dispatch(ctx, nil, 1<<20, 1<<20, 1),
		"zero bindings":         c.Dispatch(ctx, new(pipeline.Bindings), 1, 1, 1),
		"foreign bindings":      c.Dispatch(ctx, g.NewBindings(), 1, 1, 1),
		"nil graphics":          (*pipeline.Graphics)(nil).Render(ctx, nil, target),
		"nil graphics vertices": second((*pipeline.Graphics)(nil).RunVertices(ctx, nil, pipeline.Draw{}, 1)),
		"nil target":            g.Render(ctx, nil, nil),
		"zero target":           g.Render(ctx, nil, new(texture.Texture)),
		"nil render context":    g.Render(noContext, nil, target),
		"negative count":        g.Render(ctx, nil, target, pipeline.Draw{Count: -1}),
		"short indices":         g.Render(ctx, nil, target, pipeline.Draw{Indices: []byte{0}, Count: 3}),
		"unknown index type":    g.Render(ctx, nil, target, pipeline.Draw{Indices: []byte{0}, IndexType: 9, Count: 3}),
		"nil pass":              (*pipeline.Pass)(nil).Run(ctx),
		"pass with no target":   new(pipeline.Pass).Run(ctx),
		"nil function":          (*pipeline.Function)(nil).Call(ctx, nil, nil),
		"too few arguments":     f.Call(ctx, nil, nil),
		"result not a pointer":  f.Call(ctx, nil, 1.0, 1),
		"channel as argument":   f.Call(ctx, nil, nil, make(chan int)),
		"nil bindings":          (*pipeline.Bindings)(nil).Get("x", new(int)),
		"nil value":             with(func(b *pipeline.Bindings) { b.Set("pointer", nil) }),
		"circular value":        with(func(b *pipeline.Bindings) { b.Set("pointer", loop) }),
		"empty name":            with(func(b *pipeline.Bindings) { b.Set("", 1) }),
		"open bracket":          with(func(b *pipeline.Bindings) { b.Buffer("parts[", nil) }),
		"huge element":          with(func(b *pipeline.Bindings) { b.Buffer("parts[2000000000]", nil) }),
		"unknown filter":        with(func(b *pipeline.Bindings) { b.Sampler("filters", sampler.State{Mag: 9}) }),
		"unknown format":        with(func(b *pipeline.Bindings) { b.TexelBuffer("row", nil, 9999) }),
	} {
		if _, panicked := errors.AsType[*workers.PanicError](err); err == nil || panicked {
			t.Errorf("%s: got %v, want a plain error", name, err)
		}
	}
}

func TestGoroutinesSharePipelinesAndTextures(t *testing.T) {
	g, c, source := newScreen("flat.frag"), newCompute("reduce.comp"), reds(1, 2, 4, 8)
	shared := g.NewBindings()
	shared.Texture("picture", source)
	pictures := make([][]byte, 16)
	var wg sync.WaitGroup
	for i := range pictures {
		wg.Go(func() {
			target, b := newTarget(texture.R32F, 200, 70), c.NewBindings()
			var sum int
			err := errors.Join(g.Render(t.Context(), shared, target), c.Dispatch(t.Context(), b, 20, 1, 1), b.Get("sum", &sum))
			if err != nil || sum != 1280*1279/2 {
				t.Errorf("the sum is %d; error: %v", sum, err)
			}
			pictures[i] = target.Bytes(0)
		})
	}
	wg.Wait()
	for i, picture := range pictures {
		if !bytes.Equal(picture, pictures[0]) {
			t.Errorf("picture %d differs from the first", i)
		}
	}
}

type footprint struct{ heap, executable, goroutines int }

func measure() (f footprint) {
	for range 4 { // pools, then their machines, then cleanups let go
		runtime.GC()
		time.Sleep(time.Millisecond)
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	maps, _ := os.ReadFile("/proc/self/maps") // other systems go without
	for line := range strings.Lines(string(maps)) {
		if fields := strings.Fields(line); strings.Contains(fields[1], "x") {
			from, to, _ := strings.Cut(fields[0], "-")
			f.executable += int(must(strconv.ParseUint(to, 16, 64)) - must(strconv.ParseUint(from, 16, 64)))
		}
	}
	f.heap, f.goroutines = int(stats.HeapAlloc), runtime.NumGoroutine()
	return f
}

// TestDroppedPipelinesLeaveNothing builds as many pipelines as SPVRUN_LEAK_PIPELINES says, if it is set.
func TestDroppedPipelinesLeaveNothing(t *testing.T) {
	count := 2000
	if n, err := strconv.Atoi(os.Getenv("SPVRUN_LEAK_PIPELINES")); err == nil {
		count = n
	} else if testing.Short() {
		count = 300
	}
	comp, frag, target := load("reduce.comp"), load("uv.frag"), newTarget(texture.RGBA8, 4, 4)
	cycle := func(pipelines int) {
		for range pipelines / 2 {
			check(t, must(pipeline.NewCompute(comp, pipeline.Options{Threads: 2})).Dispatch(t.Context(), nil, 2, 1, 1))
			check(t, must(pipeline.NewGraphics(nil, frag, state.Fixed{}, pipeline.Options{})).Render(t.Context(), nil, target))
		}
	}
	cycle(10)
	before := measure()
	cycle(count)
	const slack = 512 << 10
	leaks := func(f footprint) bool {
		return f.heap > before.heap+slack || f.executable > before.executable+slack || f.goroutines > before.goroutines
	}
	after := measure()
	for try := 0; try < 20 && leaks(after); try++ {
		after = measure()
	}
	if leaks(after) {
		t.Errorf("after %d pipelines: %+v; before: %+v", count, after, before)
	}
}
