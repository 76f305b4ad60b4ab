package diagnose

import (
	"slices"
	"unsafe"
)

// Most pages never come near a race: each byte is touched by one invocation alone, or none is written. While that
// holds, a page has no cells, but only a list of claims and a bit for each byte that they cover. The first access that
// breaks it has the list replayed into cells.

// A claim is the part of a sweep that lies in one page.
type claim struct {
	touch                      // of its first lane
	start, stride, size, count uint16
}

// claims is the state of a page that has no cells.
type claims struct {
	list      []claim // oldest first
	covered   [pageBytes / 64]uint64
	isWritten bool
	isShared  bool // some byte may have been read by several invocations
}

const (
	// maxClaims is where a page's list has grown as large as its cells would be.
	maxClaims = 1 << 10
	// recentClaims is how far back an invocation's own earlier claim is looked for.
	recentClaims = 32
)

// claim adds a claim to a page, and reports whether it could. If not, the page has cells now.
func (r *races) claim(p *page, c *claim) bool {
	if p.hasCells {
		return false
	}
	a := r.accesses[c.access]
	if a.Atomic || a.Workgroup || !p.admits(c, a) {
		r.replayClaims(p)
		return false
	}
	r.shadow.bytes += int64(unsafe.Sizeof(*c))
	p.list = append(p.list, *c)
	return true
}

// admits reports whether the page can do without cells after one more claim.
func (p *claims) admits(c *claim, a *Access) bool {
	if p.cover(c) && !p.repeats(c) {
		// Replaying cannot tell which of several readers is hardest to order, if more than barriers could.
		if !a.watcher.onlyBarriersOrder() {
			return false
		}
		p.isShared = true
	}
	p.isWritten = p.isWritten || a.Write
	return !(p.isShared && p.isWritten) && len(p.list) < maxClaims
}

// cover sets the bits of a claim's bytes, and reports whether any is covered twice.
func (p *claims) cover(c *claim) (overlaps bool) {
	start, stride, size := uint32(c.start), uint32(c.stride), uint32(c.size)
	if stride <= size {
		return p.coverRange(start, size+uint32(c.count-1)*stride) || stride < size && c.count > 1
	}
	for range c.count {
		overlaps = p.coverRange(start, size) || overlaps
		start += stride
	}
	return overlaps
}

func (p *claims) coverRange(start, size uint32) (overlaps bool) {
	var twice uint64
	for size > 0 {
		word, shift := &p.covered[start/64%uint32(len(p.covered))], start%64
		length := min(size, 64-shift)
		bits := ^uint64(0) >> ((64 - length) % 64) << shift
		twice |= *word & bits
		*word |= bits
		start, size = start+length, size-length
	}
	return twice != 0
}

// repeats reports whether each invocation of a claim has recently claimed the same bytes. If that was by the same
// instruction, it drops the earlier claim, so that a loop does not fill the list.
func (p *claims) repeats(c *claim) (found bool) {
	for i := len(p.list) - 1; i >= max(len(p.list)-recentClaims, 0); i-- {
		earlier := &p.list[i]
		if !earlier.contains(c) {
			continue
		}
		found = true
		if earlier.access == c.access && c.contains(earlier) {
			p.list = slices.Delete(p.list, i, i+1)
			break
		}
	}
	return found
}

// contains reports whether c has, for each lane of inner, the same invocation and all its bytes.
func (c *claim) contains(inner *claim) bool {
	skipped := inner.who - c.who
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
		r.eachLane(c, func(i uint32) {
			t := touch{c.who + i, c.epoch, c.access}
			s := seat{position: position{who: t.who, first: r.firstOf(t.who), lanes: r.lanes}}
			r.touchBytes(t, &s, p, uint32(c.start)+i*uint32(c.stride), uint32(c.size), 0)
		})
	}
}
