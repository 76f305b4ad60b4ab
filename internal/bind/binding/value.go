package binding

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spvrun/spvrun/internal/base/memlimit"
	"github.com/spvrun/spvrun/internal/bind/marshal"
	"github.com/spvrun/spvrun/spirv"
)

// A member is a place in the buffer of one descriptor.
type member struct {
	of      *variable
	element int
	place   marshal.Place
	whole   bool
}

// members appends what a path means: a place in the block that it starts by naming, or else that member of
// every block that has it.
func (f *Interface) members(found []member, path string) ([]member, error) {
	var failure error
	try := func(v *variable, rest string, named bool) {
		m, err := v.member(rest, named)
		if err == nil {
			found = append(found, m)
		} else if failure == nil {
			failure = fmt.Errorf("%s: %w", path, err)
		}
	}
	head, rest := marshal.Head(path)
	for _, v := range f.named[head] {
		try(v, rest, true)
	}
	if len(found) > 0 {
		return found, nil
	}
	for _, s := range f.slots {
		for _, v := range s.variables {
			if v.isBlock() && marshal.Root(v.Layout).Has(head) {
				try(v, path, false)
			}
		}
	}
	switch {
	case len(found) > 0:
		return found, nil
	case failure != nil:
		return nil, failure
	}
	return nil, f.unknownMember(head)
}

func (v *variable) member(path string, named bool) (m member, err error) {
	if !v.isBlock() {
		return m, fmt.Errorf("%v takes %s, and holds no values", v, describeKind(v.Binding))
	}
	m.of = v
	if named && v.Arrayed {
		if m.element, path, err = v.element(path); err != nil {
			return m, err
		}
	}
	m.whole = path == ""
	m.place, err = marshal.Root(v.Layout).Find(path)
	return m, err
}

// SetValue stores a value in a buffer or the push constants, which start as zeros if they were unbound.
// Only a buffer that the shader writes is changed in place.
func (t *Table) SetValue(path string, value any) error {
	var room [4]member
	found, err := t.of.members(room[:0], path)
	if err != nil {
		return err
	}
	for _, m := range found {
		s := m.of.slot
		b := t.buffer(s, m.element)
		data := b.data
		switch {
		case m.whole && s != t.of.push:
			data = nil
		case m.place.Type.Kind == spirv.RuntimeArray:
			data = slices.Clone(data[:min(len(data), m.place.Offset)])
		case b.shared && !slices.ContainsFunc(s.variables, (*variable).isWritten):
			data = slices.Clone(data)
		}
		if data == nil {
			if data, err = t.zeros(s, 0); err != nil {
				return err
			}
		}
		if data, err = m.place.Store(slices.Clip(data), value); err != nil {
			return marshal.Within(path, err)
		}
		*b = buffer{data: data}
		t.touchResource(s, m.element)
	}
	return nil
}

// zeros returns a buffer that suits every block of a slot, with the given length of runtime array.
func (t *Table) zeros(s *slot, elements int) ([]byte, error) {
	var size int64
	for _, v := range s.variables {
		if !v.isBlock() || v.use == nil && s.variables[0].use != nil {
			continue
		}
		tail := marshal.SizeFor(v.Layout, elements) - v.Layout.Size + marshal.Padding(v.Layout)
		size = max(size, int64(v.least)+int64(tail))
		if size*int64(max(v.count, 1)) >= marshal.MaxBytes { // sizes stop growing there
			return nil, t.of.errorf(v, "is past the limit: a buffer must be under 2 GiB")
		}
		if err := memlimit.Check(size); err != nil {
			return nil, t.of.errorf(v, "cannot be allocated: %v", err)
		}
	}
	return make([]byte, size), nil
}

// Value reads what a path means into the Go value that target points to.
func (t *Table) Value(path string, target any) error {
	found, err := t.of.members(nil, path)
	if err != nil {
		return err
	}
	m := slices.MaxFunc(found, func(a, b member) int { return cmp.Compare(a.of.interest(), b.of.interest()) })
	data := t.buffer(m.of.slot, m.element).data
	if data == nil {
		return t.of.errorf(m.of, "has no buffer to read")
	}
	if err := m.place.Load(data, target); err != nil {
		return marshal.Within(path, err)
	}
	return nil
}

// interest ranks the variables that a name may mean when it is read.
func (v *variable) interest() int {
	switch {
	case v.use == nil:
		return 0
	case v.use.Written:
		return 2
	}
	return 1
}
