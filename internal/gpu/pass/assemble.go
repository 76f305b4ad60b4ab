package pass

import (
	"encoding/binary"

	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/internal/shader/lower"
)

// A topology says which vertices of a strip form each primitive. A list is treated as a strip whose step is its size.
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

// patchTopologies has one for each size of patch.
var patchTopologies = func() (all [lower.MaxPatchVertices + 1]topology) {
	for size := range all {
		all[size] = topology{size: uint32(size), step: uint32(size)}
	}
	return all
}()

func (d *Draw) topology() *topology {
	if d.State.Topology == fixed.Patches {
		return &patchTopologies[min(max(d.State.PatchVertices, 1), lower.MaxPatchVertices)]
	}
	return &topologies[min(int(d.State.Topology), len(topologies)-1)]
}

func (t *topology) patterns(state *fixed.State) *[2][3]uint32 {
	if state.Raster.ProvokingLast {
		return &t.last
	}
	return &t.first
}

// takesAllVertices reports whether the stage after the vertex shader sees more of a primitive than its corners.
func (d *Draw) takesAllVertices() bool {
	return d.State.Topology == fixed.Patches || d.Pipeline.Geometry != nil && d.topology().size > 3
}

// cornersEach is how many vertices assembly lists for each primitive.
func (s *step) cornersEach() int {
	if s.draw.takesAllVertices() {
		return int(s.draw.topology().size)
	}
	return 3
}

// primitives returns how many a strip of that many vertices has.
func (t *topology) primitives(vertices uint32) uint32 {
	if vertices < t.size {
		return 0
	}
	return (vertices-t.size)/t.step + 1
}

// assembleStrip fills corners with the positions of the primitives of the strip that starts at a position, from the
// primitive numbered first.
func (d *Draw) assembleStrip(corners []uint32, start, first uint32) {
	if d.takesAllVertices() {
		d.assembleWhole(corners, start, first)
		return
	}
	t, hubCorner := d.topology(), 2
	patterns := t.patterns(d.State)
	if d.State.Raster.ProvokingLast {
		hubCorner = 0
	}
	for i := first; len(corners) >= 3; i, corners = i+1, corners[3:] {
		base, pattern := start+i*t.step, &patterns[i&1]
		corners[0], corners[1], corners[2] = base+pattern[0], base+pattern[1], base+pattern[2]
		if t.fan {
			corners[hubCorner] = start
		}
	}
}

// assembleWhole is assembleStrip for patches, and for primitives with their adjacent vertices.
func (d *Draw) assembleWhole(corners []uint32, start, first uint32) {
	t := d.topology()
	for i := first; len(corners) >= int(t.size); i, corners = i+1, corners[t.size:] {
		base := start + i*t.step
		for k := range t.size {
			corners[k] = base + k
		}
		if d.State.Topology == fixed.TriangleStripWithAdjacency {
			d.orderAdjacent((*[6]uint32)(corners), base, i)
		}
	}
}

// orderAdjacent follows Vulkan, "Triangle Strips With Adjacency", for primitive i, which starts at a position.
func (d *Draw) orderAdjacent(corners *[6]uint32, base, i uint32) {
	before, after := base-2, base+6
	if i == 0 {
		before = base + 1
	}
	if isLast := !d.continuesTo(base+6, base+8); isLast {
		after = base + 5
	}
	switch {
	case i%2 == 0:
		*corners = [6]uint32{base, before, base + 2, after, base + 4, base + 3}
	case d.State.Raster.ProvokingLast:
		*corners = [6]uint32{base + 2, before, base, base + 3, base + 4, after}
	default:
		*corners = [6]uint32{base, base + 3, base + 4, after, base + 2, before}
	}
}

// assemble fills corners with the indices of each primitive of one instance of a piece.
func (p *piece) assemble(corners []uint32) {
	d := p.step.draw
	if indices := p.listedIndices(2); indices != nil {
		widen(corners, indices)
		return
	}
	if p.spans == nil {
		d.assembleStrip(corners, 0, p.firstID)
	} else {
		d.assembleSpans(corners, p.spans, p.step.cornersEach())
	}
	d.lookUp(corners)
}

func (p *piece) isTriangleList() bool {
	return p.spans == nil && p.step.draw.State.Topology == fixed.Triangles
}

// listedIndices returns those of one instance of a triangle list, if the buffer has them all and they are of that size.
func (p *piece) listedIndices(size int) []byte {
	d, length := p.step.draw, 3*size*int(p.primitives)
	if d.IndexSize != size || !p.isTriangleList() {
		return nil
	}
	indices := d.indexBytes(3 * p.firstID)
	if len(indices) < length {
		return nil
	}
	return indices[:length]
}

// widen turns the 16-bit indices of triangles into corners.
func widen(corners []uint32, indices []byte) {
	le := binary.LittleEndian
	for ; len(corners) >= 3 && len(indices) >= 6; corners, indices = corners[3:], indices[6:] {
		corners[0] = uint32(le.Uint16(indices))
		corners[1] = uint32(le.Uint16(indices[2:]))
		corners[2] = uint32(le.Uint16(indices[4:]))
	}
}
