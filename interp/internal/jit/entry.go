package jit

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/spvrun/spvrun/interp/ir"
)

// An Entry describes a region to generated code, in the context's table or in another region.
type Entry struct {
	address uint64
	size    uint32                  // before padding
	limits  [len(accessSizes)]int32 // the highest offset at which an access of each size fits, or MinInt32
	// Tag is the owner's, and lane code reads it with a plain load. In the context's table, it starts with the
	// address before padding.
	Tag [5]uint32
}

var accessSizes = [...]int32{1, 2, 4, 8, 12, 16, 32, 64}

// Offsets in an Entry.
const (
	SizeOffset = int32(unsafe.Offsetof(Entry{}.size))
	TagOffset  = int(unsafe.Offsetof(Entry{}.Tag))
)

var _ [ir.EntryBytes]byte = [unsafe.Sizeof(Entry{})]byte{}

// LimitOffset returns where an Entry keeps the limit for accesses of a size.
func LimitOffset(bytes int) int32 {
	i := bits.Len(uint(bytes)) - 1
	if bytes > 8 {
		i++
	}
	return int32(unsafe.Offsetof(Entry{}.limits)) + 4*int32(i)
}

// zeros is what an access reaches in place of a stored entry's region, if that is too short for it.
var zeros [ir.EntryBytes]byte

// Fallback returns the entry that stands in for a stored one whose region is too short.
func Fallback() Entry { return Entry{address: AddressOf(zeros[:])} }

// escape makes the compiler think that AddressOf's argument escapes, which keeps it off goroutine stacks, since those
// move. It is never enabled.
var escape struct {
	enabled bool
	data    []byte
}

// AddressOf returns where data starts. The address does not keep it alive.
func AddressOf(data []byte) uint64 {
	if escape.enabled {
		escape.data = data
	}
	return uint64(uintptr(unsafe.Pointer(unsafe.SliceData(data))))
}

func pointerTo(address uint64) unsafe.Pointer {
	word := uintptr(address)
	return *(*unsafe.Pointer)(unsafe.Pointer(&word))
}

// EntryOf returns an entry that can be stored in a region.
func EntryOf(data []byte) (e Entry) {
	if len(data) > 0 {
		e.point(data[:min(len(data), math.MaxInt32)])
	}
	return e
}

// Bytes returns the memory of e itself.
func (e *Entry) Bytes() []byte { return (*[ir.EntryBytes]byte)(unsafe.Pointer(e))[:] }

// Open returns the region whose entry is stored at an address.
func Open(entryAddress uint64) []byte {
	var e Entry // a copy, since the entry need not be aligned
	*(*[ir.EntryBytes]byte)(unsafe.Pointer(&e)) = *(*[ir.EntryBytes]byte)(pointerTo(entryAddress))
	return unsafe.Slice((*byte)(pointerTo(e.address)), e.size)
}

// Zeros returns the region of Fallback.
func Zeros() []byte { return zeros[:] }

// Bind points an entry of the context's table at data, which is bound itself or a padded copy of it.
func Bind(e *Entry, data, bound []byte) {
	e.point(data)
	address := AddressOf(bound)
	e.size = uint32(len(bound))
	e.Tag[0] = uint32(address)
	e.Tag[1] = uint32(address >> 32)
}

// PropertyOffset returns where an entry keeps the word that an ir.OpRegionWord gives.
func PropertyOffset(in *ir.Inst) int32 {
	word := ir.RegionWord(in.Imm)
	switch {
	case word == ir.RegionSize:
		return SizeOffset
	case in.Is(ir.Indirect):
		return 4 * int32(word-ir.RegionAddressLow)
	default:
		return int32(TagOffset) + 4*int32(word-ir.RegionAddressLow)
	}
}

func (e *Entry) point(data []byte) {
	n := int32(len(data))
	e.address, e.size = AddressOf(data), uint32(n)
	if n >= VectorAlign {
		l := &e.limits // a composite literal would go by way of the stack, and stall
		l[0], l[1], l[2], l[3], l[4], l[5], l[6], l[7] = n-1, n-2, n-4, n-8, n-12, n-16, n-32, n-64
		return
	}
	for i, access := range accessSizes {
		e.limits[i] = n - access
		if n < access {
			e.limits[i] = math.MinInt32
		}
	}
}
