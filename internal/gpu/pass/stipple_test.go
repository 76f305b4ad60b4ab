package pass_test

import (
	"math"
	"testing"

	"github.com/spvrun/spvrun/raster"
	"github.com/spvrun/spvrun/state"
)

// A strip goes to and fro in the first row, a pixel at a time, and its last line runs along the second row.
func TestAStippleRunsAlongAWholeStrip(t *testing.T) {
	const width, pattern, factor = 64, 0b0100_1101_0001_0111, 3
	at := screen{width, 2}.at
	vertices := []vertex{at(0.5, 0.5, white), at(1.5, 0.5, white), at(0.5, 1.5, white), at(width+0.5, 1.5, white)}
	tests := []struct {
		name           string
		count, restart int // of the indices in the first row; 0 for no restart
	}{
		{"one batch", 101, 0},
		{"a restart at a shared vertex", 101, 11},
		{"three batches", 2*raster.MaxPrimitives + 101, 0},
		{"a restart before the cuts", 2*raster.MaxPrimitives + 101, 11},
		{"a restart one index before a cut", raster.MaxPrimitives + 101, raster.MaxPrimitives - 2},
		{"a restart just before a cut", raster.MaxPrimitives + 101, raster.MaxPrimitives - 1},
		{"a restart just after a cut", raster.MaxPrimitives + 101, raster.MaxPrimitives},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			f := fixture{TB: t}
			var indices []uint32
			for i := range tt.count {
				indices = append(indices, uint32(i%2))
			}
			behind := tt.count // each line so far has one pixel
			if tt.restart > 0 {
				indices[tt.restart] = math.MaxUint32
				behind -= tt.restart + 1
			}
			draw := drawOf(vertices...)
			draw.Indices, draw.IndexType = packIndices(append(indices, 2, 3), state.Index32), state.Index32
			draw.Count, draw.Instances = tt.count+2, new(2)
			draw.Dynamic.Stipple = state.Stipple{Factor: factor, Pattern: pattern}
			g := f.pipeline("color.frag", state.Fixed{
				Topology: state.LineStrip, PrimitiveRestart: true, LineMode: state.BresenhamLines, Stippled: true,
			})
			f.expect("the last line", f.render(width, 2, 1, g, nil, draw), 0, func(x, y, _ int) vec4 {
				if y == 0 {
					return unknown
				}
				return onlyIf(pattern>>((behind+x)/factor%16)&1 != 0, white)
			})
		})
	}
}
