package pipeline

import (
	"errors"
	"fmt"
	"math"

	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/state"
)

// A Draw says which vertices to draw, and holds the state that can change without compiling anything.
type Draw struct {
	// VertexBuffers are laid out by the pipeline's state.
	VertexBuffers [][]byte
	// Indices makes the draw an indexed one, unless it is nil.
	Indices   []byte
	IndexType state.IndexType
	// First and Count select vertices, or indices. BaseVertex is added to each index.
	First, Count, BaseVertex int
	FirstInstance            int
	// Instances is how many to draw, as in new(100). Leaving it out draws one.
	Instances *int
	// Indirect, unless it is nil, replaces the five numbers above by those that it holds when the pass runs. It has
	// any number of VkDrawIndirectCommand or, with Indices, of VkDrawIndexedIndirectCommand, one after another.
	Indirect []byte
	Dynamic  state.Dynamic
	// Query, if set, counts the samples that the draw leaves.
	Query *Query
	// Feedback, if set, captures the outputs that the last stage before the rasterizer has marked for it.
	Feedback *Feedback
}

func (d *Draw) instances() int {
	if d.Instances == nil {
		return 1
	}
	return *d.Instances
}

// indirectSize is the size of one draw's arguments.
func (d *Draw) indirectSize() int {
	if d.Indices != nil {
		return 5 * 4
	}
	return 4 * 4
}

func (g *Graphics) checkDraw(d *Draw) error {
	switch {
	case d.First|d.Count|d.FirstInstance|d.instances() < 0:
		return fmt.Errorf("it has %d vertices from %d and %d instances from %d; none of those may be negative",
			d.Count, d.First, d.instances(), d.FirstInstance)
	case !fitsWord(d.First, d.Count) || !fitsWord(d.FirstInstance, d.instances()):
		return errors.New("the numbers of its vertices or instances do not fit in 32 bits")
	case d.BaseVertex < math.MinInt32 || d.BaseVertex > math.MaxInt32:
		return fmt.Errorf("its base vertex %d does not fit in 32 bits", d.BaseVertex)
	case len(d.VertexBuffers) < len(g.fixed.VertexBuffers):
		return fmt.Errorf("its pipeline reads %d vertex buffers, but it has %d",
			len(g.fixed.VertexBuffers), len(d.VertexBuffers))
	case d.Feedback != nil && len(d.Feedback.Buffers) > len(gpu.FeedbackMemory{}):
		return fmt.Errorf("it has %d feedback buffers; the limit is %d",
			len(d.Feedback.Buffers), len(gpu.FeedbackMemory{}))
	case len(d.Indirect)%d.indirectSize() != 0:
		return fmt.Errorf("its indirect arguments have %d bytes, but each draw takes %d",
			len(d.Indirect), d.indirectSize())
	case d.Indices == nil:
		return nil
	case d.IndexType > state.Index8:
		return inRange("index type", d.IndexType, state.Index8)
	}
	held := len(d.Indices) / d.IndexType.Size()
	if d.Count > held-d.First {
		return fmt.Errorf("it reads %d indices from index %d, but its index buffer holds %d", d.Count, d.First, held)
	}
	return nil
}

// fitsWord reports whether a count, and each of that many numbers from first, fit in 32 bits.
func fitsWord(first, count int) bool {
	return uint64(count) <= math.MaxUint32 && uint64(first)+uint64(count) <= 1<<32
}

func (g *Graphics) appendVertexBuffers(to []fixed.VertexBuffer, d *Draw) []fixed.VertexBuffer {
	for i, layout := range g.fixed.VertexBuffers {
		to = append(to, fixed.VertexBuffer{Data: d.VertexBuffers[i], Stride: layout.Stride})
	}
	return to
}

// drawOf returns the engine's form of a checked draw.
func (g *Graphics) drawOf(
	d *Draw, bindings *descriptor.Bindings, numbers *fixed.Dynamic, buffers []fixed.VertexBuffer,
) gpu.Draw {
	draw := gpu.Draw{
		Pipeline: g.inner, Input: g.input, State: g.state, Dynamic: numbers, Bindings: bindings, VertexBuffers: buffers,
		First: uint32(d.First), Count: uint32(d.Count), BaseVertex: int32(d.BaseVertex),
		FirstInstance: uint32(d.FirstInstance), Instances: uint32(d.instances()),
	}
	if d.Indices != nil {
		draw.Indices, draw.IndexSize = d.Indices, d.IndexType.Size()
	}
	return draw
}
