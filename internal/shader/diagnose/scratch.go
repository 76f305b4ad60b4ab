package diagnose

import (
	"math/bits"

	"github.com/spvrun/spvrun/internal/base/ceil"
)

// A Scratch lays out what a watcher keeps after each workgroup's own memory. With it, generated code checks barriers
// and workgroup memory by itself, and calls Go only when something is wrong.
type Scratch struct {
	start      int
	stampBytes int // of one row of stamps: see [Watcher.Barrier]

	// These are zero unless workgroup memory has tags: see [Watcher.accessTagged].
	planes, planeBytes int
	accessBits         int
	invocationBits     int
}

// NewScratch returns a layout from the offset start, for workgroups of that many invocations.
func NewScratch(start, invocations int, hasBarriers bool) Scratch {
	s := Scratch{start: start, invocationBits: bits.Len(uint(invocations - 1))}
	if hasBarriers {
		s.stampBytes = ceil.Multiple(4*invocations, 16)
	}
	return s
}

// minPhaseBits is the least room in a tag for counting barriers. Few kernels pass so many that the count wraps.
const minPhaseBits = 16

// AddTags makes room for tags on that many bytes of workgroup memory, unless the shader has too many instructions that
// access it. Only workgroup barriers may order those, each must load or store whole words, and none may be atomic.
func (s *Scratch) AddTags(bytes, instructions int, hasLoads bool) {
	accessBits := bits.Len(uint(2 * instructions)) // a copy both loads and stores
	if accessBits+s.invocationBits+minPhaseBits > 32 {
		return
	}
	s.planes, s.planeBytes, s.accessBits = writerPlane+1, bytes, accessBits
	if hasLoads {
		s.planes = planeCount
	}
}

func (s *Scratch) hasBarriers() bool { return s.stampBytes > 0 }

func (s *Scratch) hasTags() bool { return s.planes > 0 }

// End returns the offset at which the scratch memory ends.
func (s *Scratch) End() int { return s.plane(s.planes) }

func (s *Scratch) plane(which int) int { return s.start + 2*s.stampBytes + which*s.planeBytes }

// withinWorkgroup turns an offset in the memory of all workgroups that run together into one in its own workgroup's.
func (s *Scratch) withinWorkgroup(offset uint32) uint32 {
	if s.End() == 0 {
		return offset
	}
	return offset % uint32(s.End())
}
