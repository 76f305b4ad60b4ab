package program

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"
	"sync"

	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/spirv"
)

// A Reach is a descriptor that an invocation came to: an element of one of its shader's Uses.
type Reach struct {
	Entry      *spirv.EntryPoint
	Use, Index int
}

// Reached collects the descriptors that programs come to. The zero value is empty, and it is safe for concurrent use.
type Reached struct {
	mu  sync.Mutex
	set map[Reach]struct{}
}

func (r *Reached) add(entry *spirv.EntryPoint, report *interp.Report) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.set == nil {
		r.set = map[Reach]struct{}{}
	}
	var last Reach
	for lanes := report.Mask; lanes != 0; lanes &= lanes - 1 {
		lane := bits.TrailingZeros64(lanes)
		next := Reach{entry, int(report.Args[0][lane]), int(report.Args[1][lane])}
		if next != last {
			r.set[next], last = struct{}{}, next
		}
	}
}

// Take returns the descriptors so far, and forgets them. It may be called on nil.
func (r *Reached) Take() []Reach {
	if r == nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	defer clear(r.set)
	return slices.SortedFunc(maps.Keys(r.set), func(a, b Reach) int {
		return cmp.Or(cmp.Compare(a.Entry.Model, b.Entry.Model), cmp.Compare(a.Use, b.Use),
			cmp.Compare(a.Index, b.Index))
	})
}
