package pipeline

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/internal/gpu/stage"
)

// A Vertex is what one invocation of a vertex shader wrote.
type Vertex struct {
	Position  mgl32.Vec4
	PointSize float32
	// Locations has the bits of each output location. Narrow numbers are widened to 32 bits.
	Locations map[int][4]uint32
}

// RunVertices runs the vertex stage of a draw, with no rasterization. It returns what the first keep
// invocations wrote, instance by instance.
func (g *Graphics) RunVertices(ctx context.Context, b *Bindings, d Draw, keep int) (all []Vertex, err error) {
	defer guard(&err)
	switch {
	case ctx == nil:
		return nil, errNoContext
	case !g.isValid():
		return nil, errNoPipeline
	case d.Indirect != nil:
		return nil, errors.New("an indirect draw needs a pass")
	}
	bindings, err := g.resolve(b, 1)
	if err != nil {
		return nil, err
	}
	if err := g.checkDraw(&d); err != nil {
		return nil, fmt.Errorf("draw: %w", err)
	}
	draw := g.drawOf(&d, bindings, new(fixed.Dynamic), g.appendVertexBuffers(nil, &d))
	out, err := queueOf(ctx, g.options.Threads).RunVertices(ctx, &draw, max(keep, 0))
	if err != nil {
		return nil, g.variables.Explain(err)
	}
	for words := range slices.Chunk(out.Words, stage.BuiltInWords+len(out.Outputs)) {
		v := Vertex{PointSize: math.Float32frombits(words[4]), Locations: map[int][4]uint32{}}
		for i := range v.Position {
			v.Position[i] = math.Float32frombits(words[i])
		}
		if g.flipsY {
			v.Position[1] = -v.Position[1]
		}
		for i, o := range out.Outputs {
			location := v.Locations[o.Location]
			location[o.Component] = words[stage.BuiltInWords+i]
			v.Locations[o.Location] = location
		}
		all = append(all, v)
	}
	return all, nil
}
