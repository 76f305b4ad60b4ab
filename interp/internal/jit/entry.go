package jit

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/spvrun/spvrun/interp/ir"
)

// An Entry describes a region to generated code, in the context's table or in another region.
type Entry struct {
	// In a region, the address counts from zeroPage, so that the zero Entry is an empty region.
	address uint64
	size    uint32                  // before padding
	limits  [len(accessSizes)]int32 // the highest offset at which an access of each size fits
	// Tag is the owner's. Lane code reads it with a plain load.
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

// zeroPage is what loads from an empty region read.
var zeroPage [ir.EntryBytes]byte

// ZeroPage returns the address from which entries in regions count.
func ZeroPage() uint64 { return AddressOf(zeroPage[:]) }

// escape keeps memory off goroutines' stacks, which move. It is never enabled.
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

// EntryOf returns an entry that can be stored in a region. Where an access cannot fit, its limit is zero.
func EntryOf(data []byte) Entry {
	if len(data) == 0 {
		return Entry{}
	}
	size := int32(min(len(data), math.MaxInt32))
	e := Entry{address: AddressOf(data) - ZeroPage(), size: uint32(size)}
	for i, n := range accessSizes {
		e.limits[i] = max(size-n, 0)
	}
	return e
}

// Bytes returns the memory of e itself.
func (e *Entry) Bytes() []byte { return (*[ir.EntryBytes]byte)(unsafe.Pointer(e))[:] }

// Open returns the size of the region whose entry is stored at an address, and the bytes that may be read there.
func Open(entryAddress uint64) (readable []byte, size int) {
	var e Entry // a copy, since the entry need not be aligned
	*(*[ir.EntryBytes]byte)(unsafe.Pointer(&e)) = *(*[ir.EntryBytes]byte)(pointerTo(entryAddress))
	return unsafe.Slice((*byte)(pointerTo(e.address+ZeroPage())), max(e.size, ir.EntryBytes)), int(e.size)
}

// Bind points an entry of the context's table at data. Such a region is never shorter than the program's
// accesses. For other sizes that do not fit, which patterns try as shortcuts, the limit is the lowest signed number.
func Bind(e *Entry, data []byte, size int) {
	e.address, e.size = AddressOf(data), uint32(size)
	n := int32(len(data))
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
