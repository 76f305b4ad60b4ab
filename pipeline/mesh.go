package pipeline

import (
	"errors"
	"path/filepath"
	"slices"
	"sync"

	"github.com/spvrun/spvrun/internal/bind/camera"
	"github.com/spvrun/spvrun/internal/bind/stock"
	"github.com/spvrun/spvrun/internal/load/mesh"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

// A Mesh is a model, ready to draw. In State and Draw, its positions are at location 0, normals at 1 and texture
// coordinates at 2. [Mesh.Fit] lays it out for any shader, with all its attributes and materials.
type Mesh struct {
	// State has the vertex layout and the topology, and a depth test.
	State state.Fixed
	// Draw draws all the triangles, or else the lines, or else the points.
	Draw Draw
	// Vertices is the number of vertices.
	Vertices int
	// Min and Max bound the positions.
	Min, Max [3]float32
	// Parts divide Draw by glTF primitive, or by OBJ material.
	Parts []Part
	// Materials are those that the file defines.
	Materials []*Material
	// Files are the others that the model refers to: its buffers, material libraries and images.
	// Missing are the material libraries of an OBJ file that could not be read.
	Files, Missing []string

	source   *mesh.Mesh
	tangents func() [][4]float32
}

// A Part is a run of a mesh's indices that has one material.
type Part struct {
	First, Count int
	// Material is matte grey, and not among the mesh's Materials, if the file gives none.
	Material *Material
}

func (p Part) end() int { return p.First + p.Count }

// LoadMesh reads a Wavefront OBJ, glTF or GLB file. Its images are read when they are first used.
func LoadMesh(path string) (*Mesh, error) {
	source, err := mesh.Load(path)
	if err != nil {
		return nil, err
	}
	indices, corners := source.Drawn()
	topology := [...]state.Topology{1: state.Points, 2: state.Lines, 3: state.Triangles}[corners]
	vertices := state.VertexBuffer{Stride: mesh.Stride, Attributes: []state.Attribute{
		{Location: 0, Format: texture.RGB32F, Offset: mesh.PositionOffset},
		{Location: 1, Format: texture.RGB32F, Offset: mesh.NormalOffset},
		{Location: 2, Format: texture.RG32F, Offset: mesh.TexCoordOffset},
	}}
	m := &Mesh{
		State: state.Fixed{
			VertexBuffers: []state.VertexBuffer{vertices}, Topology: topology,
			Depth: state.Depth{Test: true, Write: true, Compare: state.Less},
		},
		Draw: Draw{
			VertexBuffers: [][]byte{interp.Bytes(source.Vertices)},
			Indices:       interp.Bytes(indices),
			Count:         len(indices),
		},
		Min: source.Min, Max: source.Max,
		Vertices: len(source.Vertices), Missing: source.Missing,
		source: source, tangents: sync.OnceValue(source.AllTangents),
	}
	m.addMaterials(path, corners)
	return m, nil
}

func (m *Mesh) addMaterials(path string, corners int) {
	images := imageLoader{model: path, bottomUp: m.source.BottomUp, loads: map[imageKey]imageLoad{}}
	for _, name := range m.source.Files {
		m.Files = append(m.Files, filepath.Join(filepath.Dir(path), name))
	}
	for _, material := range m.source.Materials {
		m.Materials = append(m.Materials, images.material(material))
	}
	m.Files = slices.Compact(slices.Sorted(slices.Values(append(m.Files, images.files...))))
	plain := images.material(mesh.DefaultMaterial())
	for _, part := range m.source.Parts {
		material := plain
		if part.Material >= 0 {
			material = m.Materials[part.Material]
		}
		if part.Corners == corners {
			m.Parts = append(m.Parts, Part{part.First, part.Count, material})
		}
	}
}

// Camera returns a vertex shader that frames the mesh in a target of the given size. It passes the three
// attributes on unchanged, at the same locations.
func (m *Mesh) Camera(width, height int) (*Shader, error) {
	if m == nil || width <= 0 || height <= 0 {
		return nil, errors.New("a camera needs a mesh, and a width and height above zero")
	}
	c, err := camera.New(View{}, camera.Shot{Min: m.Min, Max: m.Max, Aspect: float64(width) / float64(height)})
	if err != nil {
		return nil, err
	}
	return cameraShader(c, []stock.Passed{
		{From: 0, Location: 0, Components: 3}, {From: 1, Location: 1, Components: 3},
		{From: 2, Location: 2, Components: 2},
	})
}

func cameraShader(c *camera.Camera, passed []stock.Passed) (*Shader, error) {
	matrix := c.Projection.Times(c.View)
	for row := range matrix { // in radii, clip space is within the range of floats for a model of any size
		for column := range matrix[row] {
			matrix[row][column] /= c.Radius
		}
	}
	modules, err := stock.Camera([16]float32(matrix.Columns(4, 4)), passed)
	if err != nil {
		return nil, err
	}
	return NewShader(modules...), nil
}

func (m *Mesh) hasTexture(role mesh.TextureRole) bool {
	return slices.ContainsFunc(m.Parts, func(p Part) bool { return p.Material.textures()[role] != nil })
}
