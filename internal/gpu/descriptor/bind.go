package descriptor

import (
	"github.com/spvrun/spvrun/internal/image/filter"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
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

// A Reduction is a buffer that gets nothing but atomics of one commutative kind, with unused results.
type Reduction struct {
	Slot int
	Data []byte
	Op   ir.AtomicOp
}

// Reductions appends the buffers that workers may each have a copy of, unless slots are Aliased.
func (f *Interface) Reductions(to []Reduction, slots *Slots, b *Bindings) []Reduction {
	for i := range f.uses {
		u := &f.uses[i]
		for index := 0; u.Reduced && index < u.direct; index++ {
			to = append(to, Reduction{slots.uses[i][dataPart] + index, u.data(b, index), u.Reduction})
		}
	}
	return to
}
