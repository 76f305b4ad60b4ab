package descriptor

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/spvrun/spvrun/interp"
)

// Addresses gives buffers their device addresses. An address has the buffer's number in its high word and an
// offset in its low one, so every access through it is checked against that buffer's bounds. Addresses depend
// only on the order of the calls. The zero value is empty, and it is safe for concurrent use.
type Addresses struct {
	mu      sync.Mutex
	buffers [][]byte // by number; keeps Go's memory alive
	free    []uint32
	// entries starts and ends with an empty one, for null and for wild addresses.
	entries atomic.Pointer[[]interp.Entry]
}

// Add makes data reachable, and returns the address of its first byte.
func (a *Addresses) Add(data []byte) uint64 {
	a.mu.Lock()
	defer a.mu.Unlock()
	number := uint32(max(len(a.buffers), 1))
	if last := len(a.free) - 1; last >= 0 {
		number, a.free = a.free[last], a.free[:last]
	}
	a.set(number, data)
	return uint64(number) << 32
}

// Remove takes back an address that Add gave, which a later buffer may get.
func (a *Addresses) Remove(address uint64) {
	a.mu.Lock()
	defer a.mu.Unlock()
	number := uint32(address >> 32)
	a.set(number, nil)
	a.free = append(a.free, number)
}

// Lookup returns the buffer that an address lies in or just after, and where it starts. It is nil if there is none.
func (a *Addresses) Lookup(address uint64) (data []byte, start uint64) {
	a.mu.Lock()
	defer a.mu.Unlock()
	number := address >> 32
	start = number << 32
	if number >= uint64(len(a.buffers)) || address-start > uint64(len(a.buffers[number])) {
		return nil, 0
	}
	return a.buffers[number], start
}

func (a *Addresses) set(number uint32, data []byte) {
	if missing := int(number) + 1 - len(a.buffers); missing > 0 {
		a.buffers = append(a.buffers, make([][]byte, missing)...)
	}
	a.buffers[number] = data
	entries := a.table()
	if len(entries) <= len(a.buffers) {
		// Programs that are running keep the shorter table.
		entries = slices.Concat(entries, make([]interp.Entry, len(entries)+16))
		a.entries.Store(&entries)
	}
	entries[number] = interp.EntryOf(data)
}

func (a *Addresses) table() []interp.Entry {
	if a == nil || a.entries.Load() == nil {
		return nil
	}
	return *a.entries.Load()
}
