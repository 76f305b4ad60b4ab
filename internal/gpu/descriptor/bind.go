package descriptor

import (
	"github.com/spvrun/spvrun/internal/image/filter"
	"github.com/spvrun/spvrun/interp"
)

// Slots are the places of a shader's resources among the regions of one program.
type Slots struct {
	// Aliased is set if the program may reach memory that it writes through more than one variable.
	Aliased bool

	uses      [][numParts]int // the slot of each part of a use's first descriptor, or of its table
	addresses int
}

// noRecord stands in for a record that is missing, since a machine is slower with a region that is too short.
var noRecord [max(filter.ViewRecordBytes, filter.SamplerRecordBytes)]byte

// Bind gives a machine the resources of any bindings that have its program's key.
func (f *Interface) Bind(m *interp.Machine, slots *Slots, b *Bindings) {
	for i := range f.uses {
		u, first := &f.uses[i], &slots.uses[i]
		if u.direct == 0 {
			var entries []interp.Entry
			if t := u.table(b); t != nil {
				entries = t.entries
			}
			m.Bind(first[dataPart], interp.Bytes(entries))
			continue
		}
		for index := range u.direct {
			u.bindElement(m, first, b, index)
		}
	}
	if f.shader.Addresses {
		m.Bind(slots.addresses, interp.Bytes(b.Addresses.table()))
	}
}

func (u *use) bindElement(m *interp.Machine, first *[numParts]int, b *Bindings, index int) {
	if u.role == asBuffer {
		m.Bind(first[dataPart]+index, u.data(b, index))
		return
	}
	e := u.element(b, index)
	for _, p := range roleParts[u.role] {
		data := e.part(p)
		if data == nil {
			data = noRecord[:]
		}
		m.Bind(first[p]+index, data)
	}
}

// Length returns how many descriptors of one of the shader's Uses a machine is handed. It is 0 for a table.
func (f *Interface) Length(use int) int { return f.uses[use].direct }

// Buffer returns the bytes of one of those descriptors.
func (f *Interface) Buffer(use, index int, b *Bindings) []byte { return f.uses[use].data(b, index) }

// Descriptors returns all that one of the shader's Uses can reach, with dynamic offsets applied to the buffers.
// Those that were never written are null.
func (f *Interface) Descriptors(use int, b *Bindings) []Descriptor {
	u := &f.uses[use]
	if u.binding == nil {
		return []Descriptor{{Buffer: b.Push}}
	}
	count := u.direct
	if count == 0 && u.table(b) != nil {
		count = len(u.table(b).elements)
	}
	if u.Count > 0 {
		count = min(count, u.Count)
	}
	all := make([]Descriptor, count)
	for index := range all {
		all[index] = u.element(b, index).Descriptor
		if u.role == asBuffer {
			all[index].Buffer = u.data(b, index)
		}
	}
	return all
}
