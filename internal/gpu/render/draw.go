package render

import (
	"encoding/binary"

	"github.com/spvrun/spvrun/internal/bind/binding"
	"github.com/spvrun/spvrun/raster"
	"github.com/spvrun/spvrun/state"
)

// A Draw is one draw call.
type Draw struct {
	Pipeline *Pipeline
	// Vertex and Fragment are the resources of each stage. Draws that share a pointer are batched together.
	Vertex, Fragment *binding.Bound
	VertexBuffers    [][]byte
	// Indices makes the draw an indexed one, unless it is nil.
	Indices   []byte
	IndexType state.IndexType
	// First and Count select vertices, or indices. BaseVertex is added to each index.
	First, Count, BaseVertex int
	// Instances is taken as it is: zero draws nothing.
	FirstInstance, Instances int
	Dynamic                  state.Dynamic
}

// index returns the index at a position. Without an index buffer, that is the position.
func (d *Draw) index(position int) uint32 {
	switch {
	case d.Indices == nil:
		return uint32(position)
	case d.IndexType == state.Index32:
		return binary.LittleEndian.Uint32(d.Indices[4*position:])
	case d.IndexType == state.Index16:
		return uint32(binary.LittleEndian.Uint16(d.Indices[2*position:]))
	}
	return uint32(d.Indices[position])
}

func (d *Draw) restarts() bool { return d.Indices != nil && d.Pipeline.config.State.PrimitiveRestart }

func (d *Draw) restartsAt(position int) bool {
	return d.restarts() && d.index(position) == ^uint32(0)>>(32-8*d.IndexType.Size())
}

// A topology says which vertices of a strip form each primitive. A list is a strip too.
type topology struct {
	kind raster.Kind
	// The first primitive takes size vertices, and each further one step more.
	size, step int
	// corners has the vertices of even and of odd primitives, from step times their number.
	// The provoking vertex comes first.
	corners [2][3]int
	fan     bool // the third corner is vertex 0
}

// topologies follows Vulkan, "Primitive Topologies".
var topologies = [...]topology{
	state.Triangles:                  {raster.Triangle, 3, 3, [2][3]int{{0, 1, 2}, {0, 1, 2}}, false},
	state.TriangleStrip:              {raster.Triangle, 3, 1, [2][3]int{{0, 1, 2}, {0, 2, 1}}, false},
	state.TriangleFan:                {raster.Triangle, 3, 1, [2][3]int{{1, 2}, {1, 2}}, true},
	state.Points:                     {raster.Point, 1, 1, [2][3]int{}, false},
	state.Lines:                      {raster.Line, 2, 2, [2][3]int{{0, 1, 0}, {0, 1, 0}}, false},
	state.LineStrip:                  {raster.Line, 2, 1, [2][3]int{{0, 1, 0}, {0, 1, 0}}, false},
	state.LinesWithAdjacency:         {raster.Line, 4, 4, [2][3]int{{1, 2, 1}, {1, 2, 1}}, false},
	state.LineStripWithAdjacency:     {raster.Line, 4, 1, [2][3]int{{1, 2, 1}, {1, 2, 1}}, false},
	state.TrianglesWithAdjacency:     {raster.Triangle, 6, 6, [2][3]int{{0, 2, 4}, {0, 2, 4}}, false},
	state.TriangleStripWithAdjacency: {raster.Triangle, 6, 2, [2][3]int{{0, 2, 4}, {0, 4, 2}}, false},
}

func (t *topology) primitives(vertices int) int {
	if vertices < t.size {
		return 0
	}
	return (vertices-t.size)/t.step + 1
}

// A cursor is a place among the primitives of one instance of a draw.
type cursor struct {
	start, end int // the positions of the current strip
	inStrip    int // primitives of the strip that lie behind
	id         int // and of the whole instance
}

func (d *Draw) begin() cursor { return cursor{start: d.First, end: d.stripEnd(d.First)} }

func (d *Draw) stripEnd(start int) int {
	end := d.First + d.Count
	if d.restarts() {
		for position := start; position < end; position++ {
			if d.restartsAt(position) {
				return position
			}
		}
	}
	return end
}

// advance moves past up to n primitives of one strip, and returns how many: 0 only at the end of the draw.
func (d *Draw) advance(c *cursor, n int) int {
	t := &d.Pipeline.topology
	for {
		if n := min(n, t.primitives(c.end-c.start)-c.inStrip); n > 0 {
			c.inStrip, c.id = c.inStrip+n, c.id+n
			return n
		}
		if c.end >= d.First+d.Count {
			return 0
		}
		c.start, c.end, c.inStrip = c.end+1, d.stripEnd(c.end+1), 0
	}
}

// skip moves past n primitives, or to the end.
func (d *Draw) skip(c *cursor, n int) {
	for moved := 1; n > 0 && moved > 0; n -= moved {
		moved = d.advance(c, n)
	}
}

// assemble fills corners with three indices for each primitive from c on.
func (d *Draw) assemble(corners []uint32, c cursor) {
	t := &d.Pipeline.topology
	for rest := corners; len(rest) > 0; {
		n := d.advance(&c, len(rest)/3)
		for i := c.inStrip - n; i < c.inStrip; i++ {
			first, pattern := c.start+i*t.step, &t.corners[i&1]
			rest[0], rest[1], rest[2] = uint32(first+pattern[0]), uint32(first+pattern[1]), uint32(first+pattern[2])
			if t.fan {
				rest[2] = uint32(c.start)
			}
			rest = rest[3:]
		}
	}
	if d.Indices != nil {
		for i, position := range corners {
			corners[i] = d.index(int(position))
		}
	}
}
