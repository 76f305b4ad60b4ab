package stage

import (
	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/raster"
	"github.com/spvrun/spvrun/sampler"
)

// A fragmentKey is all that a fragment program depends on.
type fragmentKey struct {
	program.Key // its Source is nil if there is no shader
	engine      interp.Engine
	varyingsKey string

	kind          raster.Kind
	provokingLast bool
	smooth        bool // lines are antialiased
	output        fixed.Output
	tile          TileFormat
	counts        bool
}

func (l *linker) fragmentKey() fragmentKey {
	p, state := l.Pipeline, &l.key.raster
	k := fragmentKey{
		engine: p.Vertex.Options.Engine, varyingsKey: l.Last.namesKey,
		kind: l.Kind, provokingLast: state.ProvokingLast,
		smooth: l.Kind == raster.Line && state.LineMode == raster.SmoothLines,
		output: l.key.output, tile: l.key.tile, counts: l.key.counts,
	}
	if p.Fragment != nil {
		k.Key = l.keyOf(p.Fragment)
	}
	k.normalizeSamples()
	k.normalizeDepthStencil()
	k.normalizeColors()
	return k
}

// The functions below clear state that can have no effect, so that it makes no new program.

func (k *fragmentKey) normalizeSamples() {
	k.output.SampleMask |= ^uint8(1<<k.tile.Samples - 1)
	k.output.SampleShading = k.output.SampleShading && k.tile.Samples > 1
}

func (k *fragmentKey) normalizeDepthStencil() {
	layout, depth := k.tile.Layout(DepthStencil), &k.output.Depth
	if !depth.Test || !depth.Write && depth.Compare == sampler.Always {
		*depth = fixed.Depth{Bounds: depth.Bounds}
	}
	if !layout.Depth {
		*depth = fixed.Depth{}
	}
	if !layout.Stencil || !k.output.Stencil.Test {
		k.output.Stencil = fixed.Stencil{}
	}
}

func (k *fragmentKey) normalizeColors() {
	if !k.output.Logic {
		k.output.LogicOp = 0
	}
	for i := range k.output.Blend {
		blend := &k.output.Blend[i]
		switch {
		case k.tile.Formats[i] == 0 || k.Source == nil || blend.WriteMask == 0:
			*blend = fixed.Blend{}
		case !blend.Enable || k.output.Logic:
			*blend = fixed.Blend{WriteMask: blend.WriteMask}
		}
	}
}
