package pass

import (
	"encoding/binary"

	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/internal/gpu/stage"
)

// A Draw is one draw call, with all its state. What it points to must not be nil, and must not change once it
// is recorded. Draws that share those pointers are cheaper.
type Draw struct {
	Pipeline *stage.Pipeline
	Input    *fixed.VertexInput
	State    *fixed.State
	Dynamic  *fixed.Dynamic
	Bindings *descriptor.Bindings

	VertexBuffers []fixed.VertexBuffer
	// IndexSize is 1, 2 or 4 for an indexed draw, and otherwise 0. Indices past the end of Indices are 0.
	IndexSize int
	Indices   []byte

	// First and Count select vertices, or indices. BaseVertex is added to each index.
	First, Count             uint32
	BaseVertex               int32
	FirstInstance, Instances uint32
	// DrawIndex is the built-in of that name.
	DrawIndex uint32
}

func (d *Draw) sources() stage.Sources {
	return stage.Sources{Pipeline: d.Pipeline, Bindings: d.Bindings, Input: d.Input, Buffers: d.VertexBuffers}
}

// A position counts a draw's vertices, or indices, from its first.

// indexBytes returns the indices that the buffer has from a position on.
func (d *Draw) indexBytes(position uint32) []byte {
	start := (uint64(d.First) + uint64(position)) * uint64(d.IndexSize)
	return d.Indices[min(start, uint64(len(d.Indices))):]
}

// lookUp replaces positions by the indices that stand there.
func (d *Draw) lookUp(positions []uint32) {
	data, le := d.indexBytes(0), binary.LittleEndian
	switch d.IndexSize {
	case 0:
		for i := range positions {
			positions[i] += d.First
		}
	case 1:
		for i, at := range positions {
			positions[i] = 0
			if uint(at) < uint(len(data)) {
				positions[i] = uint32(data[at])
			}
		}
	case 2:
		for i, at := range positions {
			positions[i] = 0
			if uint(at) < uint(len(data))/2 {
				positions[i] = uint32(le.Uint16(data[2*uint(at):]))
			}
		}
	default:
		for i, at := range positions {
			positions[i] = 0
			if uint(at) < uint(len(data))/4 {
				positions[i] = le.Uint32(data[4*uint(at):])
			}
		}
	}
}

// vertexParams starts the parameters of a run of the vertex program.
func (d *Draw) vertexParams(instance uint32, viewIndex int) stage.VertexParams {
	p := stage.VertexParams{
		Instance: int32(d.FirstInstance + instance), BaseVertex: int32(d.First), BaseInstance: int32(d.FirstInstance),
		DrawIndex: int32(d.DrawIndex), ViewIndex: int32(viewIndex),
	}
	if d.IndexSize > 0 {
		p.Vertex, p.BaseVertex = d.BaseVertex, d.BaseVertex
	}
	return p
}
