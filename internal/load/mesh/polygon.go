package mesh

import (
	"fmt"
	"math"
)

// maxConcaveCorners bounds ear clipping, whose time can grow faster than the polygon.
const maxConcaveCorners = 1 << 14

// triangulator cuts concave polygons into triangles by clipping ears. It keeps its memory between polygons.
type triangulator struct {
	ring   []ringCorner
	reflex pointTree // the corners that may lie inside an ear
	queue  []int     // corners that may be ears
}

type ringCorner struct {
	vertex     uint32
	at         point // in the polygon's plane, where it runs counter-clockwise
	prev, next int
	convex     bool
	clipped    bool
	waitsFor   int // the place in the queue at which to look at it
}

// A point lies in a plane.
type point [2]float64

// turn is positive where a, b, c run counter-clockwise.
func turn(a, b, c point) float64 {
	return float64((b[0]-a[0])*(c[1]-a[1])) - float64((b[1]-a[1])*(c[0]-a[0]))
}

// repair replaces a fan of triangles where it does not cover its polygon, because that is concave.
func (t *triangulator) repair(triangles []uint32, vertices []Vertex) error {
	t.load(triangles, vertices)
	folded := false
	for i := 2; i < len(t.ring); i++ {
		folded = folded || turn(t.ring[0].at, t.ring[i-1].at, t.ring[i].at) < 0
	}
	if !folded {
		return nil
	}
	if len(t.ring) > maxConcaveCorners {
		return fmt.Errorf("a concave face has %d vertices, and the limit is %d; triangulate it on export",
			len(t.ring), maxConcaveCorners)
	}
	t.clipEars(triangles)
	return nil
}

// load recovers the polygon from its fan, and looks at it along its normal.
func (t *triangulator) load(triangles []uint32, vertices []Vertex) {
	n := len(triangles)/3 + 2
	at := func(i uint32) vector { return widen(vertices[i].Position) }
	var normal vector
	for rest := triangles; len(rest) > 0; rest = rest[3:] {
		normal = normal.Add(areaNormal(at(rest[0]), at(rest[1]), at(rest[2])))
	}
	project := projectionAlong(normal)
	t.ring = t.ring[:0]
	for i := range n {
		v := triangles[max(i, 3*(i-2)+2)] // from the third on, each is the last corner of a triangle
		t.ring = append(t.ring, ringCorner{
			vertex: v, at: project.apply(at(v)), prev: (i + n - 1) % n, next: (i + 1) % n,
		})
	}
}

// A projection moves points along a normal into the plane of two axes, and scales them.
// It needs no division, so corners that are in line mostly stay so.
type projection struct {
	normal      vector
	x, y, along int
}

func projectionAlong(normal vector) projection {
	along := 0
	for axis := range normal {
		if math.Abs(normal[axis]) > math.Abs(normal[along]) {
			along = axis
		}
	}
	p := projection{normal, (along + 1) % 3, (along + 2) % 3, along}
	if normal[along] < 0 {
		p.x, p.y = p.y, p.x
	}
	return p
}

func (p projection) apply(v vector) point {
	slide := func(axis int) float64 {
		return float64(v[axis]*p.normal[p.along]) - float64(v[p.along]*p.normal[axis])
	}
	return point{slide(p.x), slide(p.y)}
}

func (t *triangulator) triangle(i int) (a, b, c point) {
	corner := &t.ring[i]
	return t.ring[corner.prev].at, corner.at, t.ring[corner.next].at
}

func (t *triangulator) isEar(i int) bool {
	a, b, c := t.triangle(i)
	if area := turn(a, b, c); area <= 0 {
		return area == 0 // cutting off no area is always safe
	}
	return !t.reflex.anyWithin([3]point{a, b, c}, func(j int) bool { return !t.ring[j].clipped && !t.ring[j].convex })
}

// clipEars looks at a corner again only when it has a new neighbour, and then last of all,
// which keeps the triangles small and the searches within them short.
func (t *triangulator) clipEars(triangles []uint32) {
	t.reflex.nodes, t.queue = t.reflex.nodes[:0], t.queue[:0]
	for i := range t.ring {
		t.enqueue(i)
		if !t.ring[i].convex {
			t.reflex.add(i, t.ring[i].at)
		}
	}
	t.reflex.build()
	left := 0 // some corner that has not been clipped
	for place := 0; len(triangles) > 0; {
		// A polygon that crosses itself may have no ear; then any corner has to do.
		i := left
		if place < len(t.queue) {
			i = t.queue[place]
			place++
			if t.ring[i].waitsFor != place-1 || !t.isEar(i) {
				continue
			}
		}
		c := &t.ring[i]
		prev, next := &t.ring[c.prev], &t.ring[c.next]
		triangles[0], triangles[1], triangles[2] = prev.vertex, c.vertex, next.vertex
		triangles = triangles[3:]
		prev.next, next.prev = c.next, c.prev
		c.clipped = true
		t.enqueue(c.prev)
		t.enqueue(c.next)
		left = c.next
	}
}

func (t *triangulator) enqueue(i int) {
	t.ring[i].convex = turn(t.triangle(i)) > 0
	t.ring[i].waitsFor = len(t.queue)
	t.queue = append(t.queue, i)
}
