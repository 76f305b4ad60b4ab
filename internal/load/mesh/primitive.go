package mesh

import (
	"fmt"
	"slices"

	"github.com/spvrun/spvrun/internal/base/memlimit"
)

// The modes of a glTF primitive.
const (
	pointsMode integer = iota
	linesMode
	lineLoopMode
	lineStripMode
	trianglesMode
	triangleStripMode
	triangleFanMode
)

// meshPlan is a glTF mesh whose accessors have been found.
type meshPlan struct {
	sets []*vertexSet
	size meshSize
}

// vertexSet is the vertices that one or more primitives share.
type vertexSet struct {
	attributes
	shapes []shape
	kept   bool // false if there are only triangles without normals, which get vertices of their own
}

// shape is how a primitive joins vertices.
type shape struct {
	mode     integer
	indices  *elements // nil if the vertices are taken in order
	count    int
	material int // or -1
}

type meshSize struct {
	vertices int64
	copied   int64    // vertices that are read only to be copied
	indices  [3]int64 // of points, lines and triangles
}

func (s *meshSize) add(more meshSize) error {
	s.vertices += more.vertices
	s.copied += more.copied
	for i, count := range more.indices {
		s.indices[i] += count
	}
	if max(s.vertices, s.copied) > maxVertices {
		return errTooManyVertices
	}
	if s.indices[0]+s.indices[1]+s.indices[2] > maxIndices {
		return errTooManyIndices
	}
	return nil
}

func (d *document) plan(i integer) (*meshPlan, error) {
	m, err := lookUp(d.Meshes, i, "mesh")
	if err != nil {
		return nil, err
	}
	if m.plan == nil {
		m.plan = new(meshPlan)
		sets := map[string]*vertexSet{}
		for j, p := range m.Primitives {
			if err := d.planPrimitive(m.plan, sets, p); err != nil {
				return nil, fmt.Errorf("mesh %d, primitive %d: %w", i, j, err)
			}
		}
	}
	return m.plan, nil
}

func (d *document) planPrimitive(plan *meshPlan, sets map[string]*vertexSet, p primitive) error {
	if _, ok := p.Attributes["POSITION"]; !ok {
		return nil // glTF has such a primitive skipped
	}
	key := fmt.Sprint(p.Attributes, p.Targets)
	set := sets[key]
	if set == nil {
		a, err := d.attributes(p)
		if err != nil {
			return err
		}
		set = &vertexSet{attributes: a}
		sets[key], plan.sets = set, append(plan.sets, set)
	}
	s, err := d.shape(p, set.positions.count)
	if err != nil {
		return err
	}
	set.shapes = append(set.shapes, s)
	var size meshSize
	corners, count := s.measure()
	size.indices[corners-1] = int64(corners) * int64(count)
	if corners == 3 && set.normals == nil {
		size.vertices = size.indices[2]
		if len(set.shapes) == 1 {
			size.copied = int64(set.positions.count)
		}
	} else if !set.kept {
		size.vertices, set.kept = int64(set.positions.count), true
	}
	return plan.size.add(size)
}

func (d *document) shape(p primitive, vertices int) (s shape, err error) {
	s = shape{mode: trianglesMode, count: vertices, material: -1}
	if optional(d.Materials, p.Material) != nil {
		s.material = int(*p.Material)
	}
	if p.Mode != nil {
		s.mode = *p.Mode
	}
	if s.mode > triangleFanMode {
		return s, fmt.Errorf("%d is not a primitive mode", s.mode)
	}
	if p.Indices != nil {
		if s.indices, err = d.elements(*p.Indices, scalar, 0); err != nil {
			return s, fmt.Errorf("indices: %w", err)
		}
		s.count = s.indices.count
	}
	return s, nil
}

// measure returns the number of corners of each point, line or triangle, and how many of those there are.
func (s shape) measure() (corners, count int) {
	switch s.mode {
	case pointsMode:
		return 1, s.count
	case linesMode:
		return 2, s.count / 2
	case lineLoopMode:
		return 2, s.count
	case lineStripMode:
		return 2, max(s.count-1, 0)
	case trianglesMode:
		return 3, s.count / 3
	}
	return 3, max(s.count-2, 0)
}

// element returns the places, among the shape's indices, of the corners of its ith point, line or triangle.
func (s shape) element(i int) [3]int {
	switch s.mode {
	case linesMode:
		return [3]int{2 * i, 2*i + 1}
	case trianglesMode:
		return [3]int{3 * i, 3*i + 1, 3*i + 2}
	case triangleStripMode:
		return [3]int{i, i + 1 + i%2, i + 2 - i%2}
	case triangleFanMode:
		return [3]int{i + 1, i + 2, 0}
	}
	return [3]int{i, (i + 1) % s.count}
}

func (d *document) addInstance(m *Mesh, n *node) (err error) {
	source := &d.Meshes[*n.Mesh]
	p := placement{world: n.world, weights: source.Weights}
	if n.Weights != nil {
		p.weights = n.Weights
	}
	if n.Skin != nil {
		if p.joints, err = d.pose(*n.Skin); err != nil {
			return err
		}
	}
	for _, set := range source.plan.sets {
		base, count := len(m.Vertices), set.positions.count
		var vertices []Vertex
		var tangents [][4]float32
		if set.kept {
			m.Vertices = m.Vertices[:base+count]
			vertices = m.Vertices[base:]
			for i := range count {
				m.copyFrom(base+i, &set.attributes, i)
			}
			if set.tangents != nil {
				tangents = m.Tangents[base:]
			}
		} else {
			if err := memlimit.Check(int64(count) * Stride); err != nil {
				return err
			}
			vertices = make([]Vertex, count)
		}
		if err := set.place(vertices, tangents, p); err != nil {
			return err
		}
		for _, s := range set.shapes {
			if err := m.addShape(s, &set.attributes, vertices, base, n.world.mirrors()); err != nil {
				return fmt.Errorf("indices: %w", err)
			}
		}
	}
	return nil
}

// addShape takes the place of vertices in m as base. A mirror would turn triangles over, so it reverses their corners.
func (m *Mesh) addShape(s shape, a *attributes, vertices []Vertex, base int, mirrored bool) (err error) {
	corners, count := s.measure()
	list := m.indexList(corners)
	if count > 0 {
		m.Parts = append(m.Parts, Part{
			Corners: corners, First: len(*list), Count: corners * count, Material: s.material,
		})
	}
	for i := range count {
		element := s.element(i)
		for k := 0; k < corners && s.indices != nil; k++ {
			if element[k], err = s.indices.index(element[k], 0, len(vertices), "vertex"); err != nil {
				return err
			}
		}
		if corners == 3 && mirrored {
			slices.Reverse(element[1:])
		}
		if corners == 3 && a.normals == nil {
			for k, source := range element {
				m.copyFrom(len(m.Vertices)+k, a, source)
			}
			m.addFlatTriangle([3]Vertex{vertices[element[0]], vertices[element[1]], vertices[element[2]]})
			continue
		}
		for _, index := range element[:corners] {
			*list = append(*list, uint32(base+index))
		}
	}
	return nil
}

// addFlatTriangle gives a triangle its own normal, as glTF asks where a primitive has none.
func (m *Mesh) addFlatTriangle(corners [3]Vertex) {
	n := areaNormal(widen(corners[0].Position), widen(corners[1].Position), widen(corners[2].Position)).Unit().Narrow()
	for _, v := range corners {
		v.Normal = n
		m.Indices = append(m.Indices, uint32(len(m.Vertices)))
		m.Vertices = append(m.Vertices, v)
	}
}
