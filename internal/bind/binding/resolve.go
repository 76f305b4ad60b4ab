package binding

import (
	"errors"
	"slices"

	"github.com/spvrun/spvrun/internal/bind/marshal"
	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/image/filter"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/spirv"
)

// A stageSet is the descriptor set of one stage, and what has been bound since it was brought up to date.
type stageSet struct {
	set     *descriptor.Set // nil until the first Resolve
	changes []change
	lengths map[*variable]int // that the set has for runtime arrays
}

// A change is an element of a variable, or with everyElement all of them.
type change struct {
	of      *variable
	element int
}

const everyElement = -1

// maxChanges bounds the list of a table that is filled again and again but never used.
const maxChanges = 2 * MaxElements

// touch notes a change to a slot.
func (t *Table) touch(s *slot, element int) {
	t.lengths[s.index] = max(t.lengths[s.index], element+1)
	for _, v := range s.variables {
		stage, c := &t.stages[v.stage], change{v, element}
		n := len(stage.changes)
		switch {
		case v.use == nil, stage.set == nil, n > 0 && stage.changes[n-1] == c:
		case n == maxChanges:
			*stage = stageSet{}
		default:
			stage.changes = append(stage.changes, c)
		}
	}
}

// Resolve checks that the first stages have all they use, and returns what they see. That never changes: later
// changes to the table go to new bindings.
func (t *Table) Resolve(stages int) (*descriptor.Bindings, error) {
	for i := range t.stages[:stages] {
		stage := &t.stages[i]
		if stage.set != nil && len(stage.changes) == 0 {
			continue
		}
		t.resolved = nil
		if err := t.update(stage, i); err != nil {
			*stage = stageSet{}
			return nil, err
		}
	}
	if t.resolved == nil {
		t.resolved = &descriptor.Bindings{Addresses: &t.addresses}
		for i := range t.stages {
			t.resolved.Sets[i].Set = t.stages[i].set
		}
		if t.of.push != nil {
			t.resolved.Push = t.buffer(t.of.push, 0).data
		}
	}
	return t.resolved, nil
}

func (t *Table) update(stage *stageSet, index int) error {
	isInSet := func(c change) bool { return c.of.slot != t.of.push }
	if stage.set == nil {
		stage.set = descriptor.NewSet(t.of.layout.Sets[index], 0)
		stage.lengths = map[*variable]int{}
		for _, v := range t.of.stages[index].used {
			stage.changes = append(stage.changes, change{v, everyElement})
		}
	} else if slices.ContainsFunc(stage.changes, isInSet) {
		stage.set = stage.set.Clone() // draws may hold the old one
	}
	for _, c := range stage.changes {
		if err := t.apply(stage, c); err != nil {
			return err
		}
	}
	stage.changes = stage.changes[:0]
	return nil
}

func (t *Table) apply(stage *stageSet, c change) error {
	v := c.of
	first, end := c.element, c.element+1
	length := v.count
	if length == 0 { // a runtime array ends at the last element that is bound
		length = max(t.lengths[v.slot.index], 1)
		stage.set.Grow(uint32(v.index), length)
		if old := stage.lengths[v]; old < length { // so the gap before a new element is written too
			first, end = min(first, old), length
			stage.lengths[v] = length
		}
	}
	if c.element == everyElement {
		first, end = 0, length
	}
	end = min(end, length)
	for element := first; element < end; element++ {
		d, err := t.resolveDescriptor(v, element)
		switch {
		case errors.Is(err, errHole):
			err = stage.set.Unbind(uint32(v.index), element)
		case err == nil && v.slot != t.of.push:
			err = stage.set.Write(uint32(v.index), element, d)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// errHole stands for a descriptor that is missing, but that the shader may never reach.
var errHole = errors.New("the descriptor is not bound")

// missing returns the error for a descriptor that is not bound. If its slot has others, that is errHole: it is a gap
// in an array, or one of several variables that share a slot and take different kinds of texture.
func (t *Table) missing(v *variable, element int) error {
	hasTexture := func(other *variable) bool {
		return len(t.images[other.index]) > 0 && t.images[other.index][0] != nil
	}
	if v.Arrayed && t.holds[v.slot.index] ||
		TakesTexture(v.Binding) && slices.ContainsFunc(v.slot.variables, hasTexture) {
		return errHole
	}
	return t.of.missing(v, element)
}

func (t *Table) resolveDescriptor(v *variable, element int) (d descriptor.Descriptor, err error) {
	if t.nulls[place{v.slot, element}] && v.Kind != spirv.SamplerDescriptor {
		return d, nil
	}
	if TakesSampler(v.Binding) {
		d.Sampler = t.samplers[v.slot.index].at(element)
	}
	switch {
	case TakesTexture(v.Binding):
		image, err := t.resolveImage(v, element)
		if err != nil {
			return d, err
		}
		d.View = filter.NewViewRecord(image, v.Type.Image.Storage)
	case TakesTexelBuffer(v.Binding):
		b, err := t.resolveBuffer(v, element)
		if err != nil {
			return d, err
		}
		format := b.format
		if v.checkFormat(format) != nil { // it was bound for another variable of the slot
			format = v.standInFormat()
		}
		d.View = filter.NewTexelBufferRecord(b.data, format)
	case v.isBlock():
		b, err := t.resolveBuffer(v, element)
		if err != nil {
			return d, err
		}
		d.Buffer = b.data
	}
	return d, nil
}

func (t *Table) resolveBuffer(v *variable, element int) (b *buffer, err error) {
	b = t.buffer(v.slot, element)
	switch {
	case b.data != nil:
	case t.of.standIns && !v.isBlock():
		b.data = make([]byte, standInElements*v.standInFormat().Bytes)
	case t.of.standIns:
		b.data, err = t.zeros(v.slot, standInElements)
	case v.Kind == spirv.StorageBuffer && !marshal.IsUnsized(v.Layout):
		b.data, err = t.zeros(v.slot, 0)
	default:
		err = t.missing(v, element)
	}
	b.shared = true
	switch {
	case err != nil:
		return nil, err
	case len(b.data) < v.least && !t.of.TakesShortBuffers:
		return nil, t.of.errorf(v, "takes %d bytes, but was given %d", v.least, len(b.data))
	case len(b.data) > marshal.MaxBytes:
		return nil, t.of.errorf(v, "was given %d bytes, past the limit: a buffer must be under 2 GiB", len(b.data))
	}
	return b, nil
}

func (t *Table) resolveImage(v *variable, element int) (_ *layout.Image, err error) {
	image := t.image(v, element)
	switch {
	case *image != nil:
	case !t.of.standIns:
		err = t.missing(v, element)
	case element > 0 && !v.isWritten() || element >= standInElements:
		*image = *t.image(v, element-1)
	default:
		*image, err = v.standInImage()
	}
	return *image, err
}
