package main

import (
	"runtime"
	"testing"

	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/sampler"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

// An atlas is a large sRGB texture, and a draw of 16×16 pixels that filters it, as a browser's glyphs do.
type atlas struct {
	*testing.B
	texture, target *texture.Texture
	graphics        *pipeline.Graphics
	bindings        *pipeline.Bindings
}

const atlasSide, glyphSide = 4096, 16

func (a *atlas) check(err error) {
	if err != nil {
		a.Helper()
		a.Fatal(err)
	}
}

func newAtlas(b *testing.B, forSampling bool) *atlas {
	a := &atlas{B: b}
	shader, err := pipeline.LoadShader("../pipeline/testdata/flat.frag.spv")
	a.check(err)
	a.graphics, err = pipeline.NewGraphics(nil, shader, state.Fixed{}, pipeline.Options{Threads: 1})
	a.check(err)
	a.target, err = texture.New(texture.RGBA8, texture.Shape{Width: glyphSide, Height: glyphSide})
	a.check(err)
	a.texture, err = texture.New(texture.SRGBA8, texture.Shape{Width: atlasSide, Height: atlasSide})
	a.check(err)
	if forSampling {
		a.texture, err = a.texture.ForSampling()
		a.check(err)
	}
	a.bindings = a.graphics.NewBindings()
	a.bindings.Texture("picture", a.texture)
	a.draw()
	return a
}

func (a *atlas) draw() { a.check(a.graphics.Render(a.Context(), a.bindings, a.target)) }

func BenchmarkAtlas(b *testing.B) {
	b.Run("draw", func(b *testing.B) {
		a := newAtlas(b, false)
		for b.Loop() {
			a.draw()
		}
	})
	b.Run("update-and-draw", func(b *testing.B) {
		a, glyph := newAtlas(b, false), make([]byte, 4*glyphSide*glyphSide)
		for n := 0; b.Loop(); n++ {
			const across = atlasSide / glyphSide
			cell := texture.Region{X: n % across * glyphSide, Y: n / across % across * glyphSide, Width: glyphSide, Height: glyphSide}
			a.check(a.texture.Write(cell, glyph, 0))
			a.draw()
		}
	})
}

// BenchmarkAtlasMemory reports the heap that the atlas takes after draws with four wrap modes, over its size.
func BenchmarkAtlasMemory(b *testing.B) {
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	for name, forSampling := range map[string]bool{"any-use": false, "for-sampling": true} {
		b.Run(name, func(b *testing.B) {
			before := heap()
			a := newAtlas(b, forSampling)
			wraps := [2]sampler.Wrap{sampler.Repeat, sampler.ClampToEdge}
			for b.Loop() {
				for n := range 4 {
					a.bindings.Sampler("picture", sampler.State{WrapU: wraps[n%2], WrapV: wraps[n/2]})
					a.draw()
				}
			}
			b.ReportMetric((heap()-before)/(4*atlasSide*atlasSide), "heap/size")
			runtime.KeepAlive(a)
		})
	}
}
