package vulkan

import (
	"math"
	"math/bits"
	"os"

	"github.com/spvrun/spvrun/internal/vulkan/vk"
	"github.com/spvrun/spvrun/internal/vulkan/wire"
)

// A heap hands out the device's memory, in blocks whose sizes are powers of two. Only the pages in use cost anything.
//
// It never unmaps a block: a valid program may leave a descriptor that points into freed memory, and no shader may
// fault on that.
type heap struct {
	connection *wire.Connection
	available  uint64
	unused     map[blockClass][]block
	keptBytes  int // in unused blocks, which still have their pages
}

type blockClass struct {
	size     int
	isShared bool
}

type block struct {
	blockClass
	bytes      []byte
	fileOffset int64
	dirtyBytes int // at its start
}

const (
	// spareBytes follow each allocation, for vector loads that run past its end.
	spareBytes = 64
	// Small blocks are cut from one mapping, since a process may have only so many.
	smallestMapping = 1 << 20
	// Zeroing is several times quicker than faulting pages in again, so a few freed blocks keep theirs.
	maxKeptBytes = 16 << 20
)

// allocate returns a zeroed block with room for size bytes and the spare ones.
func (h *heap) allocate(size uint64, isShared bool) (block, error) {
	if size > h.available || size > math.MaxInt/4 {
		return block{}, vk.ErrorOutOfDeviceMemory
	}
	b, err := h.take(size+spareBytes, isShared)
	if err != nil {
		return block{}, err
	}
	clear(b.bytes[:b.dirtyBytes])
	h.available -= size
	b.dirtyBytes = max(b.dirtyBytes, int(size))
	if !isShared {
		wire.PreferHugePages(b.bytes[:size])
	}
	return b, nil
}

// take returns an unused block of at least size bytes.
func (h *heap) take(size uint64, isShared bool) (block, error) {
	class := blockClass{max(1<<bits.Len64(size-1), os.Getpagesize()), isShared}
	if len(h.unused[class]) == 0 && h.grow(class) != nil {
		return block{}, vk.ErrorOutOfDeviceMemory
	}
	list := h.unused[class]
	b := list[len(list)-1]
	h.unused[class] = list[:len(list)-1]
	h.keptBytes -= b.dirtyBytes
	return b, nil
}

func (h *heap) grow(class blockClass) (err error) {
	var mapping []byte
	var offset int64
	size := max(class.size, smallestMapping)
	if class.isShared {
		mapping, offset, err = h.connection.MapShared(size)
	} else {
		mapping, err = wire.MapPrivate(size)
	}
	if err != nil {
		return err
	}
	if h.unused == nil {
		h.unused = map[blockClass][]block{}
	}
	for start := size - class.size; start >= 0; start -= class.size {
		b := block{blockClass: class, bytes: mapping[start:][:class.size], fileOffset: offset + int64(start)}
		h.unused[class] = append(h.unused[class], b)
	}
	return nil
}

// release takes back a block that was allocated for size bytes.
func (h *heap) release(b block, size uint64) {
	if h.keptBytes+b.dirtyBytes > maxKeptBytes {
		wire.Discard(b.bytes, b.isShared)
		b.dirtyBytes = 0
	}
	h.keptBytes += b.dirtyBytes
	h.available += size
	h.unused[b.blockClass] = append(h.unused[b.blockClass], b)
}

// mapFile returns a block that starts with size bytes of a file. They do not count as the device's memory.
func (h *heap) mapFile(file *os.File, size int) (block, error) {
	b, err := h.take(uint64(size), false)
	if err != nil || wire.MapFileOver(b.bytes[:size], file) != nil {
		return block{}, vk.ErrorOutOfDeviceMemory
	}
	return b, nil
}

// releaseFile takes back a block of mapFile, and lets go of its file.
func (h *heap) releaseFile(b block) error {
	if err := wire.MapPrivateOver(b.bytes); err != nil {
		return err
	}
	b.dirtyBytes = 0
	h.release(b, 0)
	return nil
}
