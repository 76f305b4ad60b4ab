package mesh

import (
	"cmp"
	"slices"
)

// A pointTree finds the points within a triangle. It is a k-d tree in a slice:
// the middle of a run is a node, and the halves on either side are its children.
type pointTree struct{ nodes []treeNode }

type treeNode struct {
	id     int
	at     point
	bounds box // of the node's whole run
}

type box struct{ low, high point }

func (b box) with(p point) box {
	return box{point{min(b.low[0], p[0]), min(b.low[1], p[1])}, point{max(b.high[0], p[0]), max(b.high[1], p[1])}}
}

func (t *pointTree) add(id int, at point) { t.nodes = append(t.nodes, treeNode{id: id, at: at}) }

// build arranges the points that have been added.
func (t *pointTree) build() { split(t.nodes) }

func split(run []treeNode) {
	if len(run) == 0 {
		return
	}
	bounds := box{run[0].at, run[0].at}
	for _, n := range run {
		bounds = bounds.with(n.at)
	}
	axis := 0
	if bounds.high[1]-bounds.low[1] > bounds.high[0]-bounds.low[0] {
		axis = 1
	}
	slices.SortFunc(run, func(a, b treeNode) int { return cmp.Compare(a.at[axis], b.at[axis]) })
	middle := len(run) / 2
	run[middle].bounds = bounds
	split(run[:middle])
	split(run[middle+1:])
}

// anyWithin reports whether a point that counts lies in a counter-clockwise triangle or on its edge. Those at its
// corners never count, since a polygon with a hole passes through the ends of its bridge twice.
func (t *pointTree) anyWithin(triangle [3]point, counts func(id int) bool) bool {
	bounds := box{triangle[0], triangle[0]}.with(triangle[1]).with(triangle[2])
	return (&search{triangle, bounds, counts}).finds(t.nodes)
}

type search struct {
	triangle [3]point
	bounds   box
	counts   func(id int) bool
}

func (s *search) finds(run []treeNode) bool {
	if len(run) == 0 {
		return false
	}
	middle := len(run) / 2
	n := &run[middle]
	isCorner := func(p point) bool { return slices.Contains(s.triangle[:], p) }
	if !s.meets(n.bounds) || n.bounds.low == n.bounds.high && isCorner(n.at) {
		return false
	}
	if s.meets(box{n.at, n.at}) && !isCorner(n.at) && s.counts(n.id) {
		return true
	}
	return s.finds(run[:middle]) || s.finds(run[middle+1:])
}

// meets reports whether a box touches the triangle: neither an axis nor an edge lies between them.
func (s *search) meets(b box) bool {
	for axis := range 2 {
		if !(b.low[axis] <= s.bounds.high[axis] && b.high[axis] >= s.bounds.low[axis]) { // a NaN meets nothing
			return false
		}
	}
	for i, from := range s.triangle {
		to := s.triangle[(i+1)%3]
		innermost := b.low // the box's corner that is furthest to the left of the edge
		if to[1] < from[1] {
			innermost[0] = b.high[0]
		}
		if to[0] > from[0] {
			innermost[1] = b.high[1]
		}
		if turn(from, to, innermost) < 0 {
			return false
		}
	}
	return true
}
