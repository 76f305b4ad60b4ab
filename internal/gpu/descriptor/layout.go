// Package descriptor holds descriptor sets, and connects the variables of shaders with what they hold.
//
// A program is built for the kinds of its descriptors (formats, view types and sampler modes), which an
// [Interface] spells as a key. Their addresses and sizes are data. The few descriptors of a short binding are
// handed to a machine before it runs. A long array is a table in plain memory that the program indexes itself,
// so its length costs nothing.
package descriptor

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spvrun/spvrun/internal/image/filter"
	"github.com/spvrun/spvrun/spirv"
)

// MaxSets is how many sets can be bound at once.
const MaxSets = 8

// maxDirect is the length of the longest array that is not a table.
const maxDirect = 16

// Type is a VkDescriptorType.
type Type uint32

// The types of descriptor.
const (
	Sampler Type = iota
	CombinedImageSampler
	SampledImage
	StorageImage
	UniformTexelBuffer
	StorageTexelBuffer
	UniformBuffer
	StorageBuffer
	UniformBufferDynamic
	StorageBufferDynamic
	InputAttachment
	InlineUniformBlock Type = 1000138000
	// Mutable descriptors are of whichever type was last written, which cannot be dynamic or inline.
	Mutable Type = 1000351000
)

// IsDynamic reports whether the type takes an offset when its set is bound.
func (t Type) IsDynamic() bool { return t == UniformBufferDynamic || t == StorageBufferDynamic }

func (t Type) isBuffer() bool {
	return t == UniformBuffer || t == StorageBuffer || t.IsDynamic() || t == InlineUniformBlock
}

// A Binding is an array of descriptors of one type.
type Binding struct {
	Number uint32
	Type   Type
	// Count is the number of descriptors, or the bytes of an inline uniform block.
	Count int
	// VariableCount lets each set choose its own count, up to Count.
	VariableCount bool
	// Samplers, if set, has an immutable sampler for each descriptor.
	Samplers []*filter.SamplerRecord
}

// A placedBinding knows where a set keeps it.
type placedBinding struct {
	Binding
	isTable bool
	// first is its place among the set's tables, or that of its first descriptor among those of no table.
	first       int
	firstOffset int // among the set's dynamic offsets
}

// length is the number of descriptors.
func (b *placedBinding) length() int {
	if b.Type == InlineUniformBlock {
		return min(b.Count, 1)
	}
	return b.Count
}

// A SetLayout is the bindings of a set.
type SetLayout struct {
	bindings                []placedBinding // by number
	direct, tables, offsets int
}

// NewSetLayout returns the layout of the bindings, which may come in any order.
func NewSetLayout(bindings []Binding) *SetLayout {
	l := &SetLayout{bindings: make([]placedBinding, len(bindings))}
	for i, b := range bindings {
		l.bindings[i].Binding = b
	}
	slices.SortFunc(l.bindings, func(a, b placedBinding) int { return cmp.Compare(a.Number, b.Number) })
	for i := range l.bindings {
		b := &l.bindings[i]
		isLong := b.Count > maxDirect || b.VariableCount
		b.isTable = isLong && b.Type != InlineUniformBlock && !b.Type.IsDynamic()
		if b.isTable {
			b.first = l.tables
			l.tables++
		} else {
			b.first = l.direct
			l.direct += b.length()
		}
		if b.Type.IsDynamic() {
			b.firstOffset = l.offsets
			l.offsets += b.Count
		}
	}
	return l
}

// DynamicOffsets returns how many offsets a set of this layout takes when it is bound.
func (l *SetLayout) DynamicOffsets() int { return l.offsets }

// find returns the place of a binding among l.bindings.
func (l *SetLayout) find(number uint32) (int, error) {
	i, found := slices.BinarySearchFunc(l.bindings, number, func(b placedBinding, number uint32) int {
		return cmp.Compare(b.Number, number)
	})
	if !found {
		return 0, fmt.Errorf("the set's layout has no binding %d", number)
	}
	return i, nil
}

// A Layout is a pipeline layout.
type Layout struct {
	// Sets may have nil for a set that is not used.
	Sets []*SetLayout
	// Place, if set, gives a variable's set and binding, in place of its decorations.
	Place func(*spirv.EntryPoint, *spirv.Variable) (set, binding uint32)
}
