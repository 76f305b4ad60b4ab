package fixed

import (
	"encoding/binary"

	"github.com/spvrun/spvrun/raster"
)

// An Attribute feeds one input location of the vertex shader. A 64-bit format of three or four channels feeds two.
type Attribute struct {
	Location int
	Format   uint32 // VkFormat
	// Buffer is its place among the draw's vertex buffers, and Offset where it lies in an element of that.
	Buffer, Offset int
	// PerInstance takes the next element after each Divisor instances, and never if that is 0.
	PerInstance bool
	Divisor     uint32
}

// A VertexInput is the attributes of a draw. It never changes.
type VertexInput struct {
	Attributes []Attribute
	// Key is the same for two inputs that differ only in buffers and offsets, which need no program of their own.
	Key string
}

// NewVertexInput takes over the attributes.
func NewVertexInput(attributes []Attribute) *VertexInput {
	var key []byte
	for _, a := range attributes {
		rate := uint64(0)
		if a.PerInstance {
			rate = 1 + uint64(a.Divisor)
		}
		for _, n := range [...]uint64{uint64(a.Location), uint64(a.Format), rate} {
			key = binary.AppendUvarint(key, n)
		}
	}
	return &VertexInput{attributes, string(key)}
}

// A VertexBuffer is the memory of attributes.
type VertexBuffer struct {
	Data   []byte
	Stride int
}

// Topology is a VkPrimitiveTopology.
type Topology uint8

// The topologies.
const (
	Points Topology = iota
	Lines
	LineStrip
	Triangles
	TriangleStrip
	TriangleFan
	LinesWithAdjacency
	LineStripWithAdjacency
	TrianglesWithAdjacency
	TriangleStripWithAdjacency
	Patches
)

// Kind returns the kind of primitive that the topology makes.
func (t Topology) Kind() raster.Kind {
	switch t {
	case Points:
		return raster.Point
	case Lines, LineStrip, LinesWithAdjacency, LineStripWithAdjacency:
		return raster.Line
	}
	return raster.Triangle
}
