package pass

import "github.com/spvrun/spvrun/internal/gpu/fixed"

// A topology says which vertices of a strip form each primitive. A list is a strip too.
type topology struct {
	// The first primitive takes size vertices, and each further one step more.
	size, step uint32
	// first and last have the corners of even and of odd primitives, from step times their number: one for each
	// choice of provoking vertex. Lines and points repeat their last corner.
	first, last [2][3]uint32
	// fan replaces the corner hub by the strip's first vertex.
	fan bool
}

// hub marks the corner that all triangles of a fan share.
const hub = 0

func alike(a, b, c uint32) [2][3]uint32 { return [2][3]uint32{{a, b, c}, {a, b, c}} }

// topologies follows Vulkan, "Primitive Topologies".
var topologies = [...]topology{
	fixed.Points:                 {1, 1, alike(0, 0, 0), alike(0, 0, 0), false},
	fixed.Lines:                  {2, 2, alike(0, 1, 1), alike(0, 1, 1), false},
	fixed.LineStrip:              {2, 1, alike(0, 1, 1), alike(0, 1, 1), false},
	fixed.Triangles:              {3, 3, alike(0, 1, 2), alike(0, 1, 2), false},
	fixed.TriangleStrip:          {3, 1, [2][3]uint32{{0, 1, 2}, {0, 2, 1}}, [2][3]uint32{{0, 1, 2}, {1, 0, 2}}, false},
	fixed.TriangleFan:            {3, 1, alike(1, 2, hub), alike(hub, 1, 2), true},
	fixed.LinesWithAdjacency:     {4, 4, alike(1, 2, 2), alike(1, 2, 2), false},
	fixed.LineStripWithAdjacency: {4, 1, alike(1, 2, 2), alike(1, 2, 2), false},
	fixed.TrianglesWithAdjacency: {6, 6, alike(0, 2, 4), alike(0, 2, 4), false},
	fixed.TriangleStripWithAdjacency: {
		6, 2, [2][3]uint32{{0, 2, 4}, {0, 4, 2}}, [2][3]uint32{{0, 2, 4}, {2, 0, 4}}, false,
	},
}

func (d *Draw) topology() *topology { return &topologies[d.State.Topology] }

// primitives returns how many a strip of that many vertices has.
func (t *topology) primitives(vertices uint32) uint32 {
	if vertices < t.size {
		return 0
	}
	return (vertices-t.size)/t.step + 1
}

// assembleStrip fills corners with three positions for each primitive of the strip that starts at a position,
// from the primitive numbered first.
func (d *Draw) assembleStrip(corners []uint32, start, first uint32) {
	t := d.topology()
	patterns, hubCorner := &t.first, 2
	if d.State.Raster.ProvokingLast {
		patterns, hubCorner = &t.last, 0
	}
	for i := first; len(corners) >= 3; i, corners = i+1, corners[3:] {
		base, pattern := start+i*t.step, &patterns[i&1]
		corners[0], corners[1], corners[2] = base+pattern[0], base+pattern[1], base+pattern[2]
		if t.fan {
			corners[hubCorner] = start
		}
	}
}

// assemble fills corners with three indices for each primitive of one instance of a piece.
func (p *piece) assemble(corners []uint32) {
	d := p.step.draw
	if p.spans == nil {
		d.assembleStrip(corners, 0, p.firstID)
	} else {
		d.assembleSpans(corners, p.spans)
	}
	d.lookUp(corners)
}
