package diagnose

import (
	"math/bits"
	"slices"
	"unsafe"
)

// Most pages never come near a race: each byte is touched by one invocation alone, or is not written. While that
// holds, a page has no cells, but only a list of claims and two bits for each byte. The first access that breaks it
// has the list replayed into cells.

// A claim is the part of a sweep that lies in one page. Until it is replayed, it claims the places of its holes too.
type claim struct {
	touch                      // of its first lane
	gaps                       gaps
	holes                      holes
	start, stride, size, count uint16
}

// claims is the state of a page that has no cells.
type claims struct {
	list     []claim // oldest first
	isShared bool    // some byte may have been read by several invocations
	bits     [pageBytes / 64]byteBits
}

// byteBits has a bit for each of 64 bytes.
type byteBits struct{ touched, written uint64 }

const (
	// maxClaims is about where a page's list is as large as the cells of its words would be. It lets each word have one.
	maxClaims = 3 << 9
	// recentClaims is how far back an invocation's own earlier claim is looked for.
	recentClaims = 32
)

// nextClaim returns the room after the list, for a claim to be made in.
func (p *claims) nextClaim() *claim {
	if len(p.list) == cap(p.list) {
		p.list = slices.Grow(p.list, 1)
	}
	return &p.list[:len(p.list)+1][len(p.list)]
}

// admit adds a page's next claim to its list, and reports whether it could. If not, the page has cells now.
func (r *races) admit(p *page, c *claim, a *Access) bool {
	if p.hasCells {
		return false
	}
	if a.Atomic || a.Workgroup || len(p.list) == maxClaims {
		r.replayClaims(p)
		return false
	}
	met, outdated := p.cover(c, a.Write), -1
	if met.touched != 0 {
		var isOwn bool
		isOwn, outdated = p.repeats(c)
		// Replaying cannot tell which of several readers is hardest to order, if more than barriers could.
		mayShare := !a.Write && met.written == 0 && a.watcher.onlyBarriersOrder()
		if !isOwn && !mayShare || a.Write && p.isShared {
			r.replayClaims(p)
			return false
		}
		p.isShared = p.isShared || !isOwn
	}
	p.list = p.list[:len(p.list)+1]
	if outdated >= 0 {
		p.list = slices.Delete(p.list, outdated, outdated+1)
		return true
	}
	r.shadow.bytes += int64(unsafe.Sizeof(*c))
	return true
}

// cover sets the bits of a claim's bytes. What it returns is not zero where it met some that were set.
func (p *claims) cover(c *claim, writes bool) (met byteBits) {
	start, stride, size, count := uint32(c.start), uint32(c.stride), uint32(c.size), uint32(c.count)
	length, written := size+(count-1)*stride, uint64(0)
	if writes {
		written = everyByte
	}
	switch {
	case count == 1 || stride == size:
		return p.coverRange(start, length, everyByte, written)
	case stride < size: // the lanes meet each other
		return p.coverRange(start, length, everyByte, written).or(byteBits{touched: everyByte})
	case 64%stride == 0:
		firstBytes := everyByte / (everyByte >> (64 - stride)) // a bit in each stride
		return p.coverRange(start, length, bits.RotateLeft64(firstBytes*(1<<size-1), int(start)), written)
	}
	for range count {
		met = met.or(p.coverRange(start, size, everyByte, written))
		start += stride
	}
	return met
}

const everyByte = ^uint64(0)

// coverRange is cover for those bytes of a range that are in a pattern, which repeats every 64 bytes.
func (p *claims) coverRange(start, size uint32, pattern, written uint64) (met byteBits) {
	for size > 0 {
		word, shift := &p.bits[start/64%uint32(len(p.bits))], start%64
		length := min(size, 64-shift)
		covered := everyByte >> ((64 - length) % 64) << shift & pattern
		met = met.or(byteBits{word.touched & covered, word.written & covered})
		word.touched |= covered
		word.written |= covered & written
		start, size = start+length, size-length
	}
	return met
}

func (b byteBits) or(other byteBits) byteBits {
	return byteBits{b.touched | other.touched, b.written | other.written}
}

// repeats reports whether each invocation of a claim has recently claimed the same bytes. If that was by the same
// instruction, outdated is the earlier claim's index, so that a loop need not fill the list. Otherwise it is negative.
func (p *claims) repeats(c *claim) (found bool, outdated int) {
	for i := len(p.list) - 1; i >= max(len(p.list)-recentClaims, 0); i-- {
		earlier := &p.list[i]
		if !earlier.contains(c) {
			continue
		}
		found = true
		if earlier.access == c.access && earlier.holes == c.holes && c.contains(earlier) {
			return true, i
		}
		if len(p.list) <= recentClaims { // too short to be worth pruning
			break
		}
	}
	return found, -1
}

// contains reports whether c has, for each lane of inner, the same invocation and all its bytes.
func (c *claim) contains(inner *claim) bool {
	skipped := inner.who - c.who
	if c.gaps|inner.gaps != 0 && (skipped != 0 || c.gaps != inner.gaps) {
		return false
	}
	if skipped >= uint32(c.count) || skipped+uint32(inner.count) > uint32(c.count) {
		return false
	}
	start := c.start + uint16(skipped)*c.stride
	return (inner.count == 1 || inner.stride == c.stride) && start <= inner.start && inner.start+inner.size <= start+c.size
}

// replayClaims gives a page its cells.
func (r *races) replayClaims(p *page) {
	p.hasCells = true
	for k := range p.list {
		c := &p.list[k]
		r.eachLane(c, func(n uint32) {
			t := touch{c.who + c.gaps.lane(n), c.epoch, c.access}
			s := seat{position: position{who: t.who, first: r.firstOf(t.who), lanes: r.lanes}}
			r.touchBytes(t, &s, p, uint32(c.start)+n*uint32(c.stride), uint32(c.size), 0)
		})
	}
}
