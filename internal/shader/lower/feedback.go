package lower

import (
	"slices"

	"github.com/spvrun/spvrun/internal/base/ceil"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// A Capture is one word that transform feedback writes for each vertex.
type Capture struct {
	Buffer, Stream int
	Offset, Stride int    // in bytes: within the vertex's record, and of that record
	Value          ir.Int // unset in Shader.Captures
}

// A capturer lays the scalars of one output variable out in transform feedback buffers.
type capturer struct {
	list   []Capture
	leaves []int // for each of list, the variable's scalar that it is a word of
	leaf   int   // the next scalar
}

// capturesOf follows Vulkan's "Transform Feedback": what has an Offset is written from there, tightly packed.
func (s *Shader) capturesOf(v *spirv.Variable) (c capturer) {
	if !s.Xfb || v.Storage != grammar.StorageClassOutput {
		return c
	}
	t := s.shape(v.Type)
	at := decorateCapture(Capture{Offset: -1}, v.Decorations)
	if t.isArray() && t.Innermost().Decorations.Has(grammar.DecorationBlock) {
		c.addBlocks(t, at)
	} else {
		c.add(t, at)
	}
	return c
}

func decorateCapture(at Capture, list spirv.Decorations) Capture {
	for _, d := range list {
		switch d.Kind {
		case grammar.DecorationXfbBuffer:
			at.Buffer = int(min(d.Args[0], hugeSize))
		case grammar.DecorationXfbStride:
			at.Stride = int(min(d.Args[0], hugeSize))
		case grammar.DecorationStream:
			at.Stream = int(min(d.Args[0], hugeSize))
		case grammar.DecorationOffset:
			at.Offset = int(min(d.Args[0], hugeSize))
		}
	}
	return at
}

// addBlocks gives each element of an array of blocks the next buffer, as GLSL does.
func (c *capturer) addBlocks(t *shape, at Capture) {
	blocks := 1
	for ; t.isArray(); t = t.elem {
		blocks *= t.count
	}
	for block := range blocks {
		first := len(c.list)
		c.add(t, at)
		for i := first; i < len(c.list); i++ {
			c.list[i].Buffer += block
		}
	}
}

// add lays out a value from at, whose Offset is -1 if it is not captured, and returns the offset after it.
func (c *capturer) add(t *shape, at Capture) int {
	at.Offset = alignCapture(at.Offset, t)
	switch {
	case t.Kind == spirv.Struct:
		for i, member := range t.members {
			end := c.add(member, decorateCapture(at, t.Members[i].Decorations))
			if at.Offset >= 0 {
				at.Offset = end
			}
		}
	case t.elem != nil:
		for range t.count {
			at.Offset = c.add(t.elem, at)
		}
	default:
		for word := 0; word < t.size/4 && at.Offset >= 0; word++ {
			c.list = append(c.list, at)
			c.leaves = append(c.leaves, c.leaf)
			at.Offset += 4
		}
		c.leaf++
	}
	return alignCapture(at.Offset, t)
}

// alignCapture rounds an offset up to 8 bytes for a value that has a 64-bit scalar.
func alignCapture(offset int, t *shape) int {
	if offset < 0 || !hasWideScalar(t) {
		return offset
	}
	return ceil.Multiple(offset, 8)
}

func hasWideScalar(t *shape) bool {
	if t.elem != nil {
		return hasWideScalar(t.elem)
	}
	return t.Width == 64 || slices.ContainsFunc(t.members, hasWideScalar)
}

// capture returns the captured words of an output variable that holds cells.
func (l *lowerer) capture(v *spirv.Variable, cells []cell) []Capture {
	c := l.capturesOf(v)
	for i, leaf := range c.leaves {
		low, high := cells[leaf].Bits()
		c.list[i].Value = low
		if i > 0 && c.leaves[i-1] == leaf {
			c.list[i].Value = high
		}
	}
	return c.list
}
