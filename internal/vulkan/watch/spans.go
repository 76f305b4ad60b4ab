package watch

import (
	"slices"
	"sort"
	"unsafe"
)

// A span is the addresses of some memory.
type span struct{ start, end uintptr }

func spanOf(memory []byte) span {
	start := uintptr(unsafe.Pointer(unsafe.SliceData(memory)))
	return span{start, start + uintptr(len(memory))}
}

func (s span) overlaps(t span) bool { return max(s.start, t.start) < min(s.end, t.end) }

// spans are a set of addresses. They are in order, and no two touch.
type spans []span

// touching returns the range of the spans that overlap s or are next to it.
func (set spans) touching(s span) (first, end int) {
	first = sort.Search(len(set), func(i int) bool { return set[i].end >= s.start })
	return first, sort.Search(len(set), func(i int) bool { return set[i].start > s.end })
}

func (set spans) overlaps(s span) bool {
	first, end := set.touching(s)
	return slices.ContainsFunc(set[first:end], s.overlaps)
}

func (set *spans) add(s span) {
	if s.start == s.end {
		return
	}
	first, end := set.touching(s)
	if first < end {
		s = span{min(s.start, (*set)[first].start), max(s.end, (*set)[end-1].end)}
	}
	*set = slices.Replace(*set, first, end, s)
}

func (set *spans) remove(s span) {
	first, end := set.touching(s)
	if first == end || s.start == s.end {
		return
	}
	var rest []span
	start := (*set)[first].start
	if start < s.start {
		rest = append(rest, span{start, s.start})
	}
	last := (*set)[end-1].end
	if last > s.end {
		rest = append(rest, span{s.end, last})
	}
	*set = slices.Replace(*set, first, end, rest...)
}
