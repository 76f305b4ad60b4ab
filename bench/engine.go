package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"runtime"
	"time"

	"github.com/spvrun/spvrun/internal/base/workers"
	"github.com/spvrun/spvrun/sampler"
	"github.com/spvrun/spvrun/texture"
)

// quickest returns the least milliseconds that each frame took, as they take turns.
func (s *suite) quickest(frames ...frame) []float64 {
	const longEnough = 5 * time.Millisecond // for the clock
	best := make([]float64, len(frames))
	for i := range best {
		best[i] = math.Inf(1)
	}
	for range s.rounds * s.frames {
		for i, f := range frames {
			start, count := time.Now(), 0
			for ; count == 0 || time.Since(start) < longEnough; count++ {
				f()
			}
			best[i] = min(best[i], time.Since(start).Seconds()*1000/float64(count))
		}
	}
	return best
}

// engineTable has what it costs to do as programs do, beside the plain case.
func (s *suite) engineTable() (string, error) {
	rows := table{{"Frame, ms", "As programs do", "Plain", "Ratio"}}
	compare := func(name string, varied, plain frame) {
		log.Print("timing ", name)
		t := s.quickest(varied, plain)
		rows = append(rows, []string{name, number(t[0]), number(t[1]), times(t[0] / t[1])})
	}
	a := newAtlas()
	compare("A glyph from a 4096² atlas after a 16×16 update; with no update", a.updateAndDraw, a.draw)
	compare("A half-float pass that loads its target; one that clears it", halfFloatPass(true), halfFloatPass(false))
	compare("16,384 textures bound and 8 used; 16 bound", boundTextures(16384), boundTextures(16))
	compare("10,000 draws that change pipeline, scissor and descriptors; one draw", frameOf(manyDraws(true, false)),
		frameOf(manyDraws(false, false)))
	one, byOne := pixelLists(1)
	two, byTwo := pixelLists(2)
	compare("Per-pixel lists on one thread; on two", one, two)
	if !bytes.Equal(byOne, byTwo) {
		return "", errors.New("the per-pixel lists differ between one thread and two")
	}
	return rows.String() + "\n" + engineMemory().String(), nil
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // which empties the pools
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / (1 << 20)
}

func engineMemory() table {
	before := liveHeap()
	a, wraps := newAtlas(), [2]sampler.Wrap{sampler.Repeat, sampler.ClampToEdge}
	for n := range 4 {
		a.bindings.Sampler("picture", sampler.State{WrapU: wraps[n%2], WrapV: wraps[n/2]})
		a.draw()
	}
	rows := table{{"Live heap", "MiB"}, {"That 64 MiB atlas, with four wrap modes", number(liveHeap() - before)}}
	runtime.KeepAlive(a)

	before = liveHeap()
	array, target := newTextureArray(), newTexture(texture.RGBA8, 16, 16)
	for range 4000 {
		array.grow()
		check(array.graphics.Render(context.Background(), array.bindings, target))
	}
	rows = append(rows, []string{"An array that grows by one texture for 4,000 frames", number(liveHeap() - before)})
	runtime.KeepAlive(array)
	return rows
}

// manyDrawsOnManyCores returns a row of manyCoresTable for 10,000 draws with primitive restart.
func (s *suite) manyDrawsOnManyCores() []string {
	log.Print("recording the tasks of 10,000 draws")
	pass := manyDraws(true, true)
	record := func(threads int) (best workers.Recording) {
		pass.Threads = threads
		check(pass.Run(context.Background()))
		for i := range s.rounds * s.frames {
			next := must(workers.Record(func() error { return pass.Run(context.Background()) }))
			if i == 0 {
				best = next
			}
			best.KeepQuickest(next)
		}
		return best
	}
	one, some, many := record(1), record(16), record(64)
	speedUp := func(r *workers.Recording, cores int) string {
		return times(float64(one.TimeOn(1, workers.ForkJoinCost)) / float64(r.TimeOn(cores, workers.ForkJoinCost)))
	}
	return []string{
		"10,000 draws with restart",
		fmt.Sprintf("%.1f%%", 100*some.SerialShare()),
		speedUp(&some, 16),
		speedUp(&many, 64),
	}
}
