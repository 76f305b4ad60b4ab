package mesh

import (
	"math"

	"github.com/spvrun/spvrun/internal/base/memlimit"
)

// AllTangents returns a tangent for each vertex: the file's, or else one that is computed.
//
// As in glTF, x, y and z point to the right in the texture's picture, and cross(normal, tangent) × w points up.
func (m *Mesh) AllTangents() [][4]float32 {
	rights, ups := make([]vector, len(m.Vertices)), make([]vector, len(m.Vertices))
	for _, part := range m.Parts {
		if part.Corners == 3 {
			m.sumDirections(part, rights, ups)
		}
	}
	tangents := make([][4]float32, len(m.Vertices))
	for i := range tangents {
		if m.Tangents != nil && m.Tangents[i][3] != 0 {
			tangents[i] = m.Tangents[i]
		} else {
			tangents[i] = tangentFrom(widen(m.Vertices[i].Normal).Unit(), rights[i], ups[i])
		}
	}
	return tangents
}

// CheckRoomForTangents foresees that [Mesh.AllTangents] will run out of memory.
func (m *Mesh) CheckRoomForTangents() error {
	const bytesEach = 2*3*8 + 4*4 // two sums, and the tangent
	return memlimit.Check(int64(len(m.Vertices)) * bytesEach)
}

// Bitangents returns the third axis for each of the tangents.
func (m *Mesh) Bitangents(tangents [][4]float32) [][3]float32 {
	bitangents := make([][3]float32, len(tangents))
	for i, t := range tangents {
		bitangents[i] = widen(m.Vertices[i].Normal).Cross(widen([3]float32(t[:]))).Scale(float64(t[3])).Unit().Narrow()
	}
	return bitangents
}

// sumDirections adds to each corner of a part's triangles the directions in which the picture runs right and up,
// weighted by the triangle's area.
func (m *Mesh) sumDirections(part Part, rights, ups []vector) {
	texCoord := func(i uint32) [2]float32 { return m.Vertices[i].TexCoord }
	if part.Material >= 0 && m.TexCoords1 != nil {
		normals := m.Materials[part.Material].Textures[NormalTexture]
		if normals != nil && normals.TexCoord == 1 {
			texCoord = func(i uint32) [2]float32 { return m.TexCoords1[i] }
		}
	}
	for rest := m.Indices[part.First:][:part.Count]; len(rest) > 0; rest = rest[3:] {
		var edges [2]vector
		var steps [2]point // in the texture
		for k := range edges {
			edges[k] = widen(m.Vertices[rest[k+1]].Position).Sub(widen(m.Vertices[rest[0]].Position))
			from, to := texCoord(rest[0]), texCoord(rest[k+1])
			steps[k] = point{float64(to[0]) - float64(from[0]), float64(to[1]) - float64(from[1])}
		}
		normal, winding := edges[0].Cross(edges[1]), turn(point{}, steps[0], steps[1])
		weight := math.Copysign(math.Sqrt(normal.Dot(normal)), winding)
		if winding == 0 || math.IsNaN(winding+weight) {
			continue
		}
		alongU := edges[0].Scale(steps[1][1]).Sub(edges[1].Scale(steps[0][1])).Unit().Scale(weight)
		alongV := edges[1].Scale(steps[0][0]).Sub(edges[0].Scale(steps[1][0])).Unit().Scale(weight)
		if !m.BottomUp {
			alongV = alongV.Scale(-1)
		}
		for _, i := range rest[:3] {
			rights[i], ups[i] = rights[i].Add(alongU), ups[i].Add(alongV)
		}
	}
}

func tangentFrom(normal, right, up vector) [4]float32 {
	across := func(v vector) vector { return v.Sub(normal.Scale(normal.Dot(v))) }
	tangent := across(right)
	if !(tangent.Dot(tangent) > 1e-12*right.Dot(right)) { // the texture gives no direction, so any will do
		tangent = across(vector{1, 0, 0})
		if math.Abs(normal[0]) > 0.9 {
			tangent = across(vector{0, 0, -1})
		}
	}
	xyz, w := tangent.Unit().Narrow(), float32(1)
	if normal.Cross(tangent).Dot(up) < 0 {
		w = -1
	}
	return [4]float32{xyz[0], xyz[1], xyz[2], w}
}
