package ir

import "math/bits"

// A valueTable is a hash table of instructions, from which the newest can be dropped.
type valueTable struct {
	buckets []int32
	entries []tableEntry // the first ends every chain
}

type tableEntry struct {
	value Ref
	hash  uint32
	next  int32
}

func newValueTable(size int) valueTable {
	return valueTable{make([]int32, 1<<bits.Len(uint(size))), make([]tableEntry, 1, size+1)}
}

func hashOf(in *Inst, args []Ref) uint32 {
	const golden = 0x9e3779b1
	hash := uint32(in.Op)<<24 ^ in.Imm
	for _, a := range args {
		hash = hash*golden + uint32(a)
	}
	hash *= golden
	return hash ^ hash>>15
}

// bucket returns the start of the chain that has the entries with a hash, newest first.
func (t *valueTable) bucket(hash uint32) *int32 { return &t.buckets[hash&uint32(len(t.buckets)-1)] }

func (t *valueTable) add(value Ref, hash uint32) {
	t.entries = append(t.entries, tableEntry{value: value, hash: hash})
	unlinked := len(t.entries) - 1
	if len(t.entries) > 2*len(t.buckets) {
		t.buckets, unlinked = make([]int32, 4*len(t.buckets)), 1
	}
	for i := unlinked; i < len(t.entries); i++ {
		first := t.bucket(t.entries[i].hash)
		t.entries[i].next, *first = *first, int32(i)
	}
}

func (t *valueTable) forgetAfter(r Ref) {
	for n := len(t.entries) - 1; n > 0 && t.entries[n].value > r; n-- {
		*t.bucket(t.entries[n].hash) = t.entries[n].next
		t.entries = t.entries[:n]
	}
}
