// Package tessellate is the fixed-function tessellator: it cuts the domain of a patch into triangles, lines or points.
//
// It works in integers, so every CPU gives the same mesh, and the mesh has no cracks. Quoted headings are those of
// the Vulkan specification's chapter "Tessellation".
package tessellate

// Domain is the shape of a patch.
type Domain uint8

// The domains.
const (
	Triangles Domain = iota
	Quads
	Isolines
)

// Config is the tessellator's modes.
type Config struct {
	Domain  Domain
	Spacing Spacing
	// Clockwise is the winding in a domain whose origin is at the upper left.
	Clockwise bool
	// Points makes a point of each vertex, in place of triangles or lines.
	Points bool
}

// Levels are what tessellation control writes for a patch.
type Levels struct {
	Outer [4]float32
	Inner [2]float32
}

// MaxVertices is the most that one patch has.
const MaxVertices = (MaxLevel + 1) * (MaxLevel + 1)

// A Mesh collects the vertices and primitives of patches. The zero value is empty.
type Mesh struct {
	U, V []float32
	// Corners has three vertices for each primitive. Lines and points repeat their last.
	Corners []uint32

	config Config
	outer  [4]division
	inner  [2]division
}

// Reset empties the mesh, and keeps its memory.
func (m *Mesh) Reset() { m.U, m.V, m.Corners = m.U[:0], m.V[:0], m.Corners[:0] }

// Add tessellates one patch. It adds nothing if an outer level that counts is not positive ("Tessellator Patch
// Discard").
func (m *Mesh) Add(config Config, levels *Levels) {
	edges := [...]int{Triangles: 3, Quads: 4, Isolines: 2}[config.Domain]
	for i, level := range levels.Outer[:edges] {
		if !(level > 0) {
			return
		}
		m.outer[i].divide(level, config.Spacing)
	}
	m.config = config
	firstVertex, firstCorner := m.next(), len(m.Corners)
	switch config.Domain {
	case Triangles:
		m.addTriangle(levels)
	case Quads:
		m.addQuad(levels)
	case Isolines:
		m.addIsolines(levels)
	}
	if config.Points {
		m.Corners = m.Corners[:firstCorner]
		for v := firstVertex; v < m.next(); v++ {
			m.Corners = append(m.Corners, v, v, v)
		}
	}
}

func (m *Mesh) next() uint32 { return uint32(len(m.U)) }

func (m *Mesh) vertex(u, v int32) {
	m.U, m.V = append(m.U, float32(u)/one), append(m.V, float32(v)/one)
}

// triangle takes corners whose area in (u, v) is positive, which is clockwise.
func (m *Mesh) triangle(a, b, c uint32) {
	if !m.config.Clockwise {
		b, c = c, b
	}
	m.Corners = append(m.Corners, a, b, c)
}

// isUndivided reports whether some outer edges and inner levels all have one segment.
func (m *Mesh) isUndivided(edges int, inner []float32) bool {
	for i := range edges {
		if m.outer[i].segments > 1 {
			return false
		}
	}
	for _, level := range inner {
		if _, segments := m.config.Spacing.round(level); segments > 1 {
			return false
		}
	}
	return true
}

// addIsolines follows "Isoline Tessellation".
func (m *Mesh) addIsolines(levels *Levels) {
	lines, along := &m.outer[0], &m.outer[1]
	lines.divide(levels.Outer[0], Equal)
	for _, v := range lines.at[:lines.segments] {
		for i, u := range along.at[:along.segments+1] {
			if i > 0 {
				m.Corners = append(m.Corners, m.next()-1, m.next(), m.next())
			}
			m.vertex(u, v)
		}
	}
}

// A side is a row of vertices, along which the inside of the patch lies towards positive area.
type side struct {
	// Its vertices are first, first + step and so on, but the last is last.
	first, last uint32
	step        int32
	// at says how far along the patch's edge each is.
	at []int32
}

func (s *side) vertex(i int) uint32 {
	if i == len(s.at)-1 {
		return s.last
	}
	return s.first + uint32(int32(i)*s.step)
}

// stitch fills the gap between a side and the next one inwards. It always takes the segment whose middle comes first.
func (m *Mesh) stitch(outer, inner side) {
	for i, k := 0, 0; i < len(outer.at)-1 || k < len(inner.at)-1; {
		takesOuter := k == len(inner.at)-1
		if !takesOuter && i < len(outer.at)-1 {
			outerMiddle, innerMiddle := outer.at[i]+outer.at[i+1], inner.at[k]+inner.at[k+1]
			// Ties go the other way past the middle of the edge, which keeps the pattern symmetric.
			takesOuter = outerMiddle < innerMiddle || outerMiddle == innerMiddle && outerMiddle > one
		}
		if takesOuter {
			m.triangle(outer.vertex(i), outer.vertex(i+1), inner.vertex(k))
			i++
		} else {
			m.triangle(outer.vertex(i), inner.vertex(k+1), inner.vertex(k))
			k++
		}
	}
}
