package pipeline

import (
	"context"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/spvrun/spvrun/internal/gpu/render"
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
	if ctx == nil {
		return nil, errNoContext
	}
	draw, err := g.record(b, &d)
	if err != nil {
		return nil, err
	}
	draws, err := instrument(logOf(ctx), []render.Draw{draw}, g)
	if err != nil {
		return nil, err
	}
	var out *render.Vertices
	err = logOf(ctx).Command(func() (err error) {
		out, err = render.RunVertices(ctx, &draws[0], max(keep, 0))
		return err
	})
	if err != nil {
		return nil, err
	}
	for words := range slices.Chunk(out.Words, render.BuiltInWords+len(out.Outputs)) {
		v := Vertex{PointSize: math.Float32frombits(words[4]), Locations: map[int][4]uint32{}}
		for i := range v.Position {
			v.Position[i] = math.Float32frombits(words[i])
		}
		for i, o := range out.Outputs {
			location := v.Locations[o.Location]
			location[o.Component] = words[render.BuiltInWords+i]
			v.Locations[o.Location] = location
		}
		all = append(all, v)
	}
	return all, nil
}
