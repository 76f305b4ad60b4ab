package interp

import "github.com/spvrun/spvrun/interp/internal/jit"

// An Entry describes a region in ir.EntryBytes bytes that hold no Go pointers, for [ir.Region.Entry] to find in
// another region. The zero Entry is an empty region, whose loads read zeros.
//
// Its field Tag, five words at EntryTagOffset, is the owner's. Its method Bytes returns the entry's own memory.
type Entry = jit.Entry

// EntryTagOffset is where an Entry's Tag starts.
const EntryTagOffset = jit.TagOffset

// EntryOf returns the entry of data, or of its first 2 GiB. It does not keep data alive: the caller must, for as
// long as a program can reach the entry.
func EntryOf(data []byte) Entry { return jit.EntryOf(data) }
