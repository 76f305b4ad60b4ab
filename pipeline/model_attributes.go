package pipeline

import (
	"slices"

	"github.com/spvrun/spvrun/internal/bind/meaning"
	"github.com/spvrun/spvrun/internal/load/mesh"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

// feed adds an attribute at a location. Those that the mesh interleaves share a buffer.
func (m *Model) feed(location int, attribute meaning.Meaning, input *spirv.Type) {
	s := m.mesh.stream(attribute, input.Scalar())
	i := slices.IndexFunc(m.Draw.VertexBuffers, func(data []byte) bool { return &data[0] == &s.data[0] })
	if i < 0 {
		i = len(m.Draw.VertexBuffers)
		m.Draw.VertexBuffers = append(m.Draw.VertexBuffers, s.data)
		m.State.VertexBuffers = append(m.State.VertexBuffers, state.VertexBuffer{Stride: s.stride})
	}
	buffer := &m.State.VertexBuffers[i]
	buffer.Attributes = append(buffer.Attributes,
		state.Attribute{Location: location, Format: s.format, Offset: s.offset})
}

// A stream is where the vertices have an attribute. With no stride, they all have the same value.
type stream struct {
	data           []byte
	stride, offset int
	format         texture.Format
}

// rgba16Scaled is R16G16B16A16_USCALED: integers that a shader reads as floats.
const rgba16Scaled texture.Format = 93

func (m *Mesh) stream(attribute meaning.Meaning, component *spirv.Type) stream {
	source := m.source
	vertices := interp.Bytes(source.Vertices)
	vec4s := func(values [][4]float32, otherwise [4]float32) stream {
		if values == nil {
			return stream{data: interp.Bytes([][4]float32{otherwise}), format: texture.RGBA32F}
		}
		return stream{data: interp.Bytes(values), stride: 16, format: texture.RGBA32F}
	}
	switch {
	case attribute == meaning.Position:
		return stream{vertices, mesh.Stride, mesh.PositionOffset, texture.RGB32F}
	case attribute == meaning.Normal:
		return stream{vertices, mesh.Stride, mesh.NormalOffset, texture.RGB32F}
	case attribute == meaning.TexCoord1 && source.TexCoords1 != nil:
		return stream{data: interp.Bytes(source.TexCoords1), stride: 8, format: texture.RG32F}
	case attribute == meaning.TexCoord, attribute == meaning.TexCoord1:
		return stream{vertices, mesh.Stride, mesh.TexCoordOffset, texture.RG32F}
	case attribute == meaning.Tangent:
		return vec4s(m.tangents(), [4]float32{})
	case attribute == meaning.Bitangent:
		return stream{data: interp.Bytes(source.Bitangents(m.tangents())), stride: 12, format: texture.RGB32F}
	case attribute == meaning.Color:
		return vec4s(source.Colors, mesh.NoColor)
	case attribute == meaning.Weights:
		return vec4s(source.Weights, mesh.NoWeights)
	}
	s := stream{data: make([]byte, 8), format: rgba16Scaled}
	if component.Kind == spirv.Int {
		s.format = texture.RGBA16UI
	}
	if attribute == meaning.Joints && source.Joints != nil {
		s.data, s.stride = interp.Bytes(source.Joints), 8
	}
	return s
}

// noteOn says what stands in for an attribute that the file lacks.
func (m *Mesh) noteOn(attribute meaning.Meaning) string {
	source := m.source
	switch {
	case attribute == meaning.TexCoord && !source.HasTexCoords:
		return "none: zeros"
	case attribute == meaning.Normal && !source.HasNormals, attribute == meaning.Tangent && source.Tangents == nil:
		return "computed"
	case attribute == meaning.TexCoord1 && source.TexCoords1 == nil:
		return "none: the first set"
	case attribute == meaning.Color && source.Colors == nil:
		return "none: white"
	case (attribute == meaning.Joints || attribute == meaning.Weights) && source.Joints == nil:
		return "none: all on joint 0"
	}
	return ""
}
