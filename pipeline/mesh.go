package pipeline

import (
	"errors"

	"github.com/spvrun/spvrun/internal/bind/stock"
	"github.com/spvrun/spvrun/internal/load/mesh"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

// A Mesh is a model, ready to draw. Its positions are at location 0, normals at 1 and texture coordinates at 2.
type Mesh struct {
	// State has the vertex layout and the topology, and a depth test.
	State state.Fixed
	// Draw draws all the triangles, or else the lines, or else the points.
	Draw Draw
	// Min and Max bound the positions.
	Min, Max [3]float32
}

// LoadMesh reads a Wavefront OBJ, glTF or GLB file.
func LoadMesh(path string) (*Mesh, error) {
	m, err := mesh.Load(path)
	if err != nil {
		return nil, err
	}
	indices, topology := m.Indices, state.Triangles
	if len(indices) == 0 {
		indices, topology = m.Lines, state.Lines
	}
	if len(indices) == 0 {
		indices, topology = m.Points, state.Points
	}
	vertices := state.VertexBuffer{Stride: mesh.Stride, Attributes: []state.Attribute{
		{Location: 0, Format: texture.RGB32F, Offset: 0},
		{Location: 1, Format: texture.RGB32F, Offset: 12},
		{Location: 2, Format: texture.RG32F, Offset: 24},
	}}
	return &Mesh{
		State: state.Fixed{
			VertexBuffers: []state.VertexBuffer{vertices}, Topology: topology,
			Depth: state.Depth{Test: true, Write: true, Compare: state.Less},
		},
		Draw: Draw{VertexBuffers: [][]byte{m.VertexBytes()}, Indices: mesh.IndexBytes(indices), Count: len(indices)},
		Min:  m.Min, Max: m.Max,
	}, nil
}

// Camera returns a vertex shader that frames the mesh in a target of the given size. It passes the three
// attributes on unchanged, at the same locations.
func (m *Mesh) Camera(width, height int) (*Shader, error) {
	if m == nil || width <= 0 || height <= 0 {
		return nil, errors.New("a camera needs a mesh, and a width and height above zero")
	}
	modules, err := stock.Camera(m.Min, m.Max, float64(width)/float64(height))
	if err != nil {
		return nil, err
	}
	return NewShader(modules...), nil
}
