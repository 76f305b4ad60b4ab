package descriptor

import (
	"fmt"
	"slices"

	"github.com/spvrun/spvrun/internal/image/filter"
)

// A Descriptor is what one element of a binding holds. The zero Descriptor is Vulkan's null descriptor.
type Descriptor struct {
	// Buffer is the memory of a uniform or storage buffer. For a dynamic one, it runs on to the end of the
	// buffer, and shaders see Range bytes of it from the offset that is given when the set is bound.
	Buffer []byte
	Range  int
	// View is an image or a texel buffer.
	View    *filter.ViewRecord
	Sampler *filter.SamplerRecord
}

type element struct {
	Descriptor
	kind *kind // nil until it is written
}

// A Set holds descriptors. Commands read them when they run, so a set may be written after it is bound, and
// descriptors that running commands do not use may be written meanwhile. One goroutine may write at a time.
type Set struct {
	layout *SetLayout
	direct []element
	tables []*table
}

// NewSet returns a set in which nothing is bound but immutable samplers. variableCount is the count of the
// bindings whose count is variable.
func NewSet(layout *SetLayout, variableCount int) *Set {
	s := &Set{layout: layout, direct: make([]element, layout.direct), tables: make([]*table, layout.tables)}
	for i := range layout.bindings {
		b := &layout.bindings[i]
		count := b.Count
		if b.VariableCount {
			count = min(count, variableCount)
		}
		switch {
		case b.isTable:
			s.tables[b.first] = newTable(s, b.Type, count)
		case b.Type == InlineUniformBlock && b.Count > 0:
			s.put(b, 0, Descriptor{Buffer: make([]byte, count)})
		}
		for index := range min(len(b.Samplers), count) {
			s.put(b, index, Descriptor{})
		}
	}
	return s
}

// Clone returns a set with the same descriptors, and shares long arrays until the clone changes them.
// So s must not be written afterwards.
func (s *Set) Clone() *Set {
	return &Set{layout: s.layout, direct: slices.Clone(s.direct), tables: slices.Clone(s.tables)}
}

// Layout returns the layout that the set was made with.
func (s *Set) Layout() *SetLayout { return s.layout }

func (s *Set) elements(b *placedBinding) []element {
	if b.isTable {
		return s.tables[b.first].elements
	}
	return s.direct[b.first:][:b.length()]
}

// size is the number of descriptors of a binding, or the bytes of an inline uniform block.
func (s *Set) size(b *placedBinding) int {
	elements := s.elements(b)
	if b.Type == InlineUniformBlock && len(elements) > 0 {
		return len(elements[0].Buffer)
	}
	return len(elements)
}

// locate finds an element. As in Vulkan, an index past the end of a binding goes on into the next.
func (s *Set) locate(binding uint32, index int) (b *placedBinding, within int, err error) {
	first, err := s.layout.find(binding)
	if err != nil {
		return nil, 0, err
	}
	within = index
	for i := first; i < len(s.layout.bindings) && within >= 0; i++ {
		b = &s.layout.bindings[i]
		if within < s.size(b) {
			return b, within, nil
		}
		within -= s.size(b)
	}
	return nil, 0, fmt.Errorf("binding %d has no element %d", binding, index)
}

func (s *Set) locateDescriptor(binding uint32, index int) (b *placedBinding, within int, err error) {
	b, within, err = s.locate(binding, index)
	if err == nil && b.Type == InlineUniformBlock {
		err = fmt.Errorf("binding %d is an inline uniform block, which holds no descriptors", b.Number)
	}
	return b, within, err
}

// Write replaces a descriptor. An immutable sampler stays.
func (s *Set) Write(binding uint32, index int, d Descriptor) error {
	b, index, err := s.locateDescriptor(binding, index)
	if err == nil {
		s.put(b, index, d)
	}
	return err
}

// Unbind makes a descriptor as if it had never been written.
func (s *Set) Unbind(binding uint32, index int) error {
	b, index, err := s.locateDescriptor(binding, index)
	if err == nil {
		s.store(b, index, element{})
	}
	return err
}

// Read returns a descriptor, which is the zero one if it was never written.
func (s *Set) Read(binding uint32, index int) (Descriptor, error) {
	b, index, err := s.locateDescriptor(binding, index)
	if err != nil {
		return Descriptor{}, err
	}
	return s.elements(b)[index].Descriptor, nil
}

// Inline returns the memory of an inline uniform block, from an offset to the end of the binding that has it.
func (s *Set) Inline(binding uint32, offset int) ([]byte, error) {
	b, offset, err := s.locate(binding, offset)
	if err != nil {
		return nil, err
	}
	if b.Type != InlineUniformBlock {
		return nil, fmt.Errorf("binding %d is not an inline uniform block", b.Number)
	}
	return s.elements(b)[0].Buffer[offset:], nil
}

// Grow gives a binding of variable count at least count descriptors.
func (s *Set) Grow(binding uint32, count int) {
	i, err := s.layout.find(binding)
	if err == nil && s.layout.bindings[i].isTable {
		s.ownTable(&s.layout.bindings[i]).grow(count)
	}
}

func (s *Set) put(b *placedBinding, index int, d Descriptor) {
	if index < len(b.Samplers) {
		d.Sampler = b.Samplers[index]
	}
	s.store(b, index, element{d, kindOf(&d)})
}

func (s *Set) store(b *placedBinding, index int, e element) {
	if b.isTable {
		s.ownTable(b).put(index, e)
	} else {
		s.direct[b.first+index] = e
	}
}

// ownTable returns a binding's table, which it first copies if another set made it.
func (s *Set) ownTable(b *placedBinding) *table {
	if s.tables[b.first].owner.Value() != s {
		s.tables[b.first] = s.tables[b.first].copyFor(s)
	}
	return s.tables[b.first]
}

// Bindings are the resources of a draw or dispatch. Once a command has them, they must not be changed.
type Bindings struct {
	Sets [MaxSets]BoundSet
	Push []byte
	// Addresses has the memory that device addresses reach. It may be nil.
	Addresses *Addresses
}

// A BoundSet is a set with its dynamic offsets, in the order of their bindings and elements.
type BoundSet struct {
	Set     *Set
	Offsets []uint32
}
