package descriptor

import (
	"encoding/binary"
	"slices"
	"sync/atomic"
	"weak"

	"github.com/spvrun/spvrun/interp"
)

// A part is one of the regions that a descriptor leads to.
type part int

const (
	dataPart    part = iota // a buffer's bytes, or an image's texels
	viewPart                // the record that describes the image
	samplerPart             // the record of the sampler
	numParts
)

func (d *Descriptor) part(p part) []byte {
	switch {
	case p == samplerPart && d.Sampler != nil:
		return d.Sampler.Words
	case p == viewPart && d.View != nil:
		return d.View.Words
	case p == dataPart && d.View != nil:
		return d.View.Texels
	case p == dataPart:
		return d.Buffer
	}
	return nil
}

// partsOf returns how many parts the descriptors of a type have.
func partsOf(t Type) int {
	if t.isBuffer() {
		return 1
	}
	return int(numParts)
}

// A table is a long array of descriptors, with a copy that programs read.
type table struct {
	// owner may write the table. It is weak so that a chain of clones does not keep the first alive.
	owner    weak.Pointer[Set]
	elements []element
	// entries has one for each part of each element. An element's first is tagged with the number of its kind.
	entries []interp.Entry
	parts   int
	// kinds has the number of every kind that was ever written, in ascending order, as a key spells them.
	kinds atomic.Pointer[[]byte]
}

func newTable(owner *Set, t Type, count int) *table {
	table := &table{owner: weak.Make(owner), parts: partsOf(t)}
	table.kinds.Store(new([]byte))
	table.grow(count)
	return table
}

func (t *table) copyFor(owner *Set) *table {
	clone := &table{
		owner:    weak.Make(owner),
		elements: slices.Clone(t.elements),
		entries:  slices.Clone(t.entries),
		parts:    t.parts,
	}
	clone.kinds.Store(t.kinds.Load())
	return clone
}

func (t *table) grow(count int) {
	if more := count - len(t.elements); more > 0 {
		t.elements = append(t.elements, make([]element, more)...)
		t.entries = append(t.entries, make([]interp.Entry, more*t.parts)...)
	}
}

func (t *table) put(index int, e element) {
	t.elements[index] = e
	entries := t.entries[index*t.parts:][:t.parts]
	for p := range entries {
		entries[p] = interp.EntryOf(e.part(part(p)))
	}
	if e.kind != nil {
		entries[0].Tag[0] = e.kind.number
		t.noteKind(e.kind.number)
	}
}

func (t *table) noteKind(number uint32) {
	known, le := *t.kinds.Load(), binary.LittleEndian
	at := 0
	for at < len(known) && le.Uint32(known[at:]) < number {
		at += 4
	}
	if at == len(known) || le.Uint32(known[at:]) != number {
		t.kinds.Store(new(slices.Concat(known[:at], le.AppendUint32(nil, number), known[at:])))
	}
}
