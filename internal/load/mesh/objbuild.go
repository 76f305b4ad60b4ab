package mesh

import (
	"errors"
	"math"
	"slices"
)

// objBuilder turns OBJ's separately indexed attributes into vertices with one index.
//
// Vertex i is position i with the texture coordinate and normal that first came
// with it, which keeps the file's order and needs no hashing. Every other
// combination is an extra vertex, placed after those.
type objBuilder struct {
	positions list[[3]float32]
	texCoords list[[2]float32]
	normals   list[[3]float32]
	colors    list[[4]float32] // up to the last position that has one; alpha is 0 for those that lack it

	firstUse   list[corner] // for each position
	extras     list[corner]
	extraIndex map[corner]uint32

	triangles, lines, points list[uint32]
	polygons                 list[fan]
}

// extra marks an index into extras, whose final place is known only at the end.
const extra = 1 << 31

// fan is a polygon that stands in the index list as a fan of triangles.
type fan struct{ start, corners uint32 }

func (b *objBuilder) count(attribute int) int {
	return [...]int{position: b.positions.n, texCoord: b.texCoords.n, normal: b.normals.n}[attribute]
}

func (b *objBuilder) addAttribute(attribute int, value [3]float32) error {
	switch attribute {
	case position:
		b.positions.add(value)
		b.firstUse.add(corner{})
	case texCoord:
		if !finite(value) {
			value = [3]float32{}
		}
		b.texCoords.add([2]float32(value[:2]))
	case normal:
		b.normals.add(value)
	}
	return b.checkLimits()
}

// addColor gives a colour to the position that is added next.
func (b *objBuilder) addColor(color [3]float32) {
	for b.colors.n < b.positions.n {
		b.colors.add([4]float32{})
	}
	b.colors.add([4]float32{color[0], color[1], color[2], 1})
}

// vertexColors returns nil if there are none. Scanners write colours from 0 to 1, or as whole numbers up to 255.
func (b *objBuilder) vertexColors(vertices int) [][4]float32 {
	if b.colors.n == 0 {
		return nil
	}
	given, one := b.colors.drain(), float32(1)
	isFraction := func(x float32) bool { return x != float32(math.Trunc(float64(x))) }
	if slices.ContainsFunc(given, func(c [4]float32) bool { return slices.Max(c[:]) > 1 }) &&
		!slices.ContainsFunc(given, func(c [4]float32) bool { return slices.ContainsFunc(c[:], isFraction) }) {
		one = 255
	}
	colors := slices.Repeat([][4]float32{NoColor}, vertices)
	for i := range colors {
		at := int(b.source(uint32(i))[position] - 1)
		if at < len(given) && given[at][3] != 0 {
			colors[i] = [4]float32{given[at][0] / one, given[at][1] / one, given[at][2] / one, 1}
		}
	}
	return colors
}

func (b *objBuilder) checkLimits() error {
	if max(b.positions.n+b.extras.n, b.texCoords.n, b.normals.n) > maxVertices {
		return errTooManyVertices
	}
	if b.triangles.n+b.lines.n+b.points.n > maxIndices {
		return errTooManyIndices
	}
	return nil
}

func (b *objBuilder) meshBytes() int64 {
	return int64(b.positions.n+b.extras.n)*Stride + int64(b.triangles.n+b.lines.n+b.points.n)*indexBytes
}

// vertex returns the index of the vertex that has c's attributes.
func (b *objBuilder) vertex(c corner) uint32 {
	if i := c[position] - 1; int(i) < b.firstUse.n {
		first := b.firstUse.at(i)
		if first[position] == 0 {
			*first = c
		}
		if *first == c {
			return i
		}
	}
	i, known := b.extraIndex[c]
	if !known {
		if b.extraIndex == nil {
			b.extraIndex = map[corner]uint32{}
		}
		i = uint32(b.extras.n) | extra
		b.extraIndex[c] = i
		b.extras.add(c)
	}
	return i
}

func (b *objBuilder) addFace(corners []uint32) {
	if len(corners) > 3 {
		b.polygons.add(fan{uint32(b.triangles.n), uint32(len(corners))})
	}
	for i := 2; i < len(corners); i++ {
		b.triangles.add(corners[0])
		b.triangles.add(corners[i-1])
		b.triangles.add(corners[i])
	}
}

func (b *objBuilder) addPolyline(corners []uint32) {
	for i := 1; i < len(corners); i++ {
		b.lines.add(corners[i-1])
		b.lines.add(corners[i])
	}
}

func (b *objBuilder) addPoints(corners []uint32) {
	for _, c := range corners {
		b.points.add(c)
	}
}

func (b *objBuilder) build() (*Mesh, error) {
	if b.positions.n == 0 {
		return nil, errors.New("the file has no vertices")
	}
	if b.triangles.n+b.lines.n+b.points.n == 0 {
		b.addPointCloud()
	}
	b.extraIndex = nil
	m := &Mesh{Indices: b.indices(&b.triangles), Lines: b.indices(&b.lines), Points: b.indices(&b.points)}
	var lackNormals bool
	m.Vertices, lackNormals = b.vertices()
	m.Colors, m.BottomUp = b.vertexColors(len(m.Vertices)), true
	m.HasNormals, m.HasTexCoords = b.normals.n > 0, b.texCoords.n > 0
	var t triangulator
	for i := range uint32(b.polygons.n) {
		f := b.polygons.at(i)
		if err := t.repair(m.Indices[f.start:][:3*(f.corners-2)], m.Vertices); err != nil {
			return nil, err
		}
	}
	if lackNormals {
		b.computeNormals(m)
	}
	return m, nil
}

// addPointCloud makes a point of each position. Scanners give it the other attributes of the same number.
func (b *objBuilder) addPointCloud() {
	for i := range uint32(b.positions.n) {
		var c corner
		for attribute := range c {
			if b.count(attribute) == b.positions.n {
				c[attribute] = i + 1
			}
		}
		b.points.add(b.vertex(c))
	}
}

func (b *objBuilder) indices(l *list[uint32]) []uint32 {
	indices := l.drain()
	for i, index := range indices {
		if index&extra != 0 {
			indices[i] = index&^extra + uint32(b.positions.n)
		}
	}
	return indices
}

// source returns the attributes of vertex i. A normal that is not finite, as of a face with no area, counts as none.
func (b *objBuilder) source(i uint32) (c corner) {
	n := uint32(b.positions.n)
	if i >= n {
		c = *b.extras.at(i - n)
	} else {
		c = *b.firstUse.at(i)
		c[position] = i + 1
	}
	if b.texCoords.n == 0 {
		c[texCoord] = 0
	}
	if b.normals.n == 0 || c[normal] != 0 && !finite(*b.normals.at(c[normal] - 1)) {
		c[normal] = 0
	}
	return c
}

func (b *objBuilder) vertices() (vertices []Vertex, lackNormals bool) {
	vertices = make([]Vertex, b.positions.n+b.extras.n)
	for i := range vertices {
		c, v := b.source(uint32(i)), &vertices[i]
		v.Position = *b.positions.at(c[position] - 1)
		if c[texCoord] != 0 {
			v.TexCoord = *b.texCoords.at(c[texCoord] - 1)
		}
		if c[normal] != 0 {
			v.Normal = *b.normals.at(c[normal] - 1)
		} else {
			lackNormals = true
		}
	}
	return vertices, lackNormals
}

// computeNormals gives each vertex that has no normal the area-weighted mean of the
// triangles around its position, so that a seam in the texture is none in the shading.
func (b *objBuilder) computeNormals(m *Mesh) {
	sums := make([]vector, b.positions.n)
	at := func(i uint32) vector { return widen(m.Vertices[i].Position) }
	for t := m.Indices; len(t) > 0; t = t[3:] {
		n := areaNormal(at(t[0]), at(t[1]), at(t[2]))
		for _, i := range t[:3] {
			sum := &sums[b.source(i)[position]-1]
			*sum = sum.Add(n)
		}
	}
	for i := range m.Vertices {
		c := b.source(uint32(i))
		if c[normal] == 0 {
			m.Vertices[i].Normal = sums[c[position]-1].Unit().Narrow()
		}
	}
}
