package binding

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/spvrun/spvrun/internal/bind/marshal"
	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/image/filter"
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/sampler"
	"github.com/spvrun/spvrun/spirv"
)

// A Table holds what is bound to an interface. It is not safe for concurrent use.
type Table struct {
	of        *Interface
	buffers   [][]buffer        // by slot and element
	samplers  []samplers        // by slot
	images    [][]*layout.Image // by variable and element, since those of one slot may need different views
	lengths   []int             // by slot: the number after the last element that is bound
	holds     []bool            // by slot: whether it has any buffer or image
	nulls     map[place]bool
	addressed [][]byte
	addresses descriptor.Addresses

	stages   []stageSet
	resolved *descriptor.Bindings
}

// A place is an element of a slot.
type place struct {
	slot    *slot
	element int
}

type buffer struct {
	data   []byte // nil if unbound
	format formats.Layout
	shared bool // the caller or a descriptor has data too
}

type samplers struct {
	all  *filter.SamplerRecord // nil for the default
	each map[int]*filter.SamplerRecord
}

var defaultSampler = sync.OnceValue(func() *filter.SamplerRecord { return filter.NewSamplerRecord(sampler.State{}) })

func (s *samplers) at(element int) *filter.SamplerRecord {
	return cmp.Or(s.each[element], s.all, defaultSampler())
}

// NewTable returns a table with nothing bound.
func (f *Interface) NewTable() *Table {
	return &Table{
		of: f, buffers: make([][]buffer, len(f.slots)), samplers: make([]samplers, len(f.slots)),
		images: make([][]*layout.Image, f.variables), stages: make([]stageSet, len(f.stages)),
		lengths: make([]int, len(f.slots)), holds: make([]bool, len(f.slots)), nulls: map[place]bool{},
	}
}

// Interface returns the interface that made t.
func (t *Table) Interface() *Interface { return t.of }

// at returns an element of a list, which grows to have it.
func at[T any](list *[]T, element int) *T {
	if missing := element + 1 - len(*list); missing > 0 {
		*list = append(*list, make([]T, missing)...)
	}
	return &(*list)[element]
}

func (t *Table) buffer(s *slot, element int) *buffer { return at(&t.buffers[s.index], max(element, 0)) }

func (t *Table) image(v *variable, element int) **layout.Image {
	return at(&t.images[v.index], max(element, 0))
}

// touchResource notes a new buffer or image. One that is bound to a whole array is its first element.
func (t *Table) touchResource(s *slot, element int) {
	t.holds[s.index] = true
	delete(t.nulls, place{s, max(element, 0)})
	t.touch(s, max(element, 0))
}

// bind offers a resource to each variable that takes its kind, in the slots that name means. Variables may
// share a slot, so it fails only if those that are used all refuse.
func (t *Table) bind(
	name, kind string, takes func(*spirv.Binding) bool, offer func(v *variable, element int) error,
) error {
	named, element, err := t.of.find(name)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(named, func(v *variable) bool { return takes(v.Binding) }) {
		head, _ := marshal.Head(name)
		named = append(slices.Clip(named), t.of.inRegister(head, takes)...)
	}
	var offered, accepted bool
	var refusal error
	for i, n := range named {
		if slices.ContainsFunc(named[:i], func(earlier *variable) bool { return earlier.slot == n.slot }) {
			continue
		}
		if kind == "sampler" {
			t.touch(n.slot, element)
		} else {
			t.touchResource(n.slot, element)
		}
		for _, v := range n.slot.variables {
			if !takes(v.Binding) {
				continue
			}
			offered = true
			if err := offer(v, element); v.use != nil && err == nil {
				accepted = true
			} else if v.use != nil && refusal == nil {
				refusal = t.of.errorf(v, "%v", err)
			}
		}
	}
	switch {
	case !offered:
		return t.of.errorf(named[0], "takes %s, not a %s", describeKind(named[0].Binding), kind)
	case accepted:
		return nil
	}
	return refusal
}

// SetBuffer binds memory to a uniform or storage buffer.
func (t *Table) SetBuffer(name string, data []byte) error {
	return t.bind(name, "buffer", takesBuffer, func(v *variable, element int) error {
		*t.buffer(v.slot, element) = borrowed(data)
		return nil
	})
}

func borrowed(data []byte) buffer {
	if data == nil {
		data = []byte{}
	}
	return buffer{data: data, shared: true}
}

// SetTexelBuffer binds memory to a texel buffer.
func (t *Table) SetTexelBuffer(name string, data []byte, format formats.Layout) error {
	return t.bind(name, "texel buffer", TakesTexelBuffer, func(v *variable, element int) error {
		if err := v.checkFormat(format); err != nil {
			return err
		}
		b := t.buffer(v.slot, element)
		*b = borrowed(data)
		b.format = format
		return nil
	})
}

// SetImage binds an image.
func (t *Table) SetImage(name string, image *layout.Image) error {
	return t.bind(name, "texture", TakesTexture, func(v *variable, element int) (err error) {
		*t.image(v, element), err = v.view(image)
		return err
	})
}

// SetSampler binds a sampler: to every element, if name means a whole array.
func (t *Table) SetSampler(name string, state sampler.State) error {
	if err := state.Validate(); err != nil {
		return fmt.Errorf("sampler %s: %w", name, err)
	}
	record := filter.NewSamplerRecord(state)
	return t.bind(name, "sampler", TakesSampler, func(v *variable, element int) error {
		s := &t.samplers[v.slot.index]
		switch {
		case element < 0:
			*s = samplers{all: record}
		case s.each == nil:
			s.each = map[int]*filter.SamplerRecord{element: record}
		default:
			s.each[element] = record
		}
		return nil
	})
}

// SetNull binds the null descriptor, in place of a buffer or an image.
func (t *Table) SetNull(name string) error {
	takesAny := func(*spirv.Binding) bool { return true }
	return t.bind(name, "null descriptor", takesAny, func(v *variable, element int) error {
		t.nulls[place{v.slot, max(element, 0)}] = true
		return nil
	})
}

// SetPush replaces the push constants with a copy of data.
func (t *Table) SetPush(data []byte) error {
	if t.of.push == nil {
		return errors.New("no shader declares push constants")
	}
	t.touchResource(t.of.push, 0)
	*t.buffer(t.of.push, 0) = buffer{data: append([]byte{}, data...)}
	return nil
}

// Address makes data reachable through pointers, and returns the address of its first byte.
func (t *Table) Address(data []byte) (uint64, error) {
	i := slices.IndexFunc(t.addressed, func(old []byte) bool {
		return len(old) == len(data) && (len(data) == 0 || &old[0] == &data[0])
	})
	switch {
	case len(data) > marshal.MaxBytes:
		return 0, fmt.Errorf("a buffer of %d bytes is past the limit: it must be under 2 GiB", len(data))
	case i < 0 && len(t.addressed) == MaxElements:
		return 0, fmt.Errorf("at most %d buffers can have addresses", MaxElements)
	case i < 0:
		t.addressed = append(t.addressed, data)
		return t.addresses.Add(data), nil
	}
	return uint64(i+1) << 32, nil // none is ever removed, so they are numbered in order
}

// Lookup returns the variable that name means, and the memory or image that is bound to it.
func (t *Table) Lookup(name string) (*spirv.Binding, []byte, *layout.Image, error) {
	named, element, err := t.of.find(name)
	if err != nil {
		return nil, nil, nil, err
	}
	v := named[0]
	return v.Binding, t.buffer(v.slot, element).data, *t.image(v, element), nil
}
