package amber

import (
	"encoding/binary"
	"math"

	"github.com/spvrun/spvrun/state"
)

// drawCall is what one RUN of a graphics pipeline draws.
type drawCall struct {
	topology                 state.Topology
	inputs                   []vertexInput
	generated                bool // the inputs replace the pipeline's
	indices                  *buffer
	first, count, baseVertex int
	firstInstance, instances int
}

// rectangle is in clip space.
type rectangle struct{ x, y, width, height float32 }

// strip draws the rectangle as two triangles. Here and in grid, the order of the vertices is Amber's,
// which a shader can see through gl_VertexIndex and gl_FrontFacing.
func (r rectangle) strip() drawCall {
	right, bottom := r.x+r.width, r.y+r.height
	return positions(state.TriangleStrip, []float32{r.x, bottom, r.x, r.y, right, bottom, right, r.y})
}

func (r rectangle) grid(columns, rows int) drawCall {
	edge := func(start, length float32, i, cells int) float32 {
		return start + float32(length/float32(cells)*float32(i))
	}
	xy := make([]float32, 0, 12*columns*rows)
	for row := range rows {
		top, bottom := edge(r.y, r.height, row, rows), edge(r.y, r.height, row+1, rows)
		for column := range columns {
			left := edge(r.x, r.width, column, columns)
			right := edge(r.x, r.width, column+1, columns)
			xy = append(xy, right, bottom, left, bottom, left, top, right, bottom, left, top, right, top)
		}
	}
	return positions(state.Triangles, xy)
}

// positions draws pairs of coordinates, which the shader reads at location 0.
func positions(topology state.Topology, xy []float32) drawCall {
	element, _ := vectorType("float", 2)
	b := &buffer{element: element, data: make([]byte, 0, 4*len(xy))}
	for _, coordinate := range xy {
		b.data = binary.LittleEndian.AppendUint32(b.data, math.Float32bits(coordinate))
	}
	layout := state.VertexBuffer{Stride: element.stride(), Attributes: []state.Attribute{{Format: element.format}}}
	return drawCall{
		topology: topology, inputs: []vertexInput{{b, layout}}, generated: true, count: b.elements(), instances: 1,
	}
}
