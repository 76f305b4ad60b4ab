package mesh

import "fmt"

// maxConcaveCorners bounds ear clipping, whose time is quadratic.
const maxConcaveCorners = 1 << 14

// triangulator cuts concave polygons into triangles by clipping ears. It keeps its memory between polygons.
type triangulator struct {
	ring   []ringCorner
	reflex []int  // corners that may lie inside an ear
	normal vector // of the polygon
}

type ringCorner struct {
	vertex     uint32
	at         vector
	prev, next int
	ear        bool
	clipped    bool
}

// repair replaces a fan of triangles where it does not cover its polygon, because that is concave.
func (t *triangulator) repair(triangles []uint32, vertices []Vertex) error {
	t.load(triangles, vertices)
	folded := false
	for i := 2; i < len(t.ring); i++ {
		folded = folded || t.turn(t.ring[0].at, t.ring[i-1].at, t.ring[i].at) < 0
	}
	if !folded {
		return nil
	}
	if len(t.ring) > maxConcaveCorners {
		return fmt.Errorf("a concave face has %d vertices, and the limit is %d; triangulate it on export", len(t.ring), maxConcaveCorners)
	}
	t.clipEars(triangles)
	return nil
}

// load recovers the polygon from its fan.
func (t *triangulator) load(triangles []uint32, vertices []Vertex) {
	n := len(triangles)/3 + 2
	t.ring, t.normal = t.ring[:0], vector{}
	for i := range n {
		v := triangles[max(i, 3*i-4)]
		t.ring = append(t.ring, ringCorner{vertex: v, at: widen(vertices[v].Position), prev: (i + n - 1) % n, next: (i + 1) % n})
		if i >= 2 {
			t.normal = t.normal.add(areaNormal(t.ring[0].at, t.ring[i-1].at, t.ring[i].at))
		}
	}
}

// turn is positive where a, b, c wind as the polygon does.
func (t *triangulator) turn(a, b, c vector) float64 { return areaNormal(a, b, c).dot(t.normal) }

func (t *triangulator) triangle(i int) (a, b, c vector) {
	corner := &t.ring[i]
	return t.ring[corner.prev].at, corner.at, t.ring[corner.next].at
}

func (t *triangulator) isEar(i int) bool {
	a, b, c := t.triangle(i)
	if turn := t.turn(a, b, c); turn <= 0 {
		return turn == 0 // cutting off no area is always safe
	}
	for _, j := range t.reflex {
		// A polygon with a hole passes through the ends of its bridge twice.
		if p := t.ring[j].at; !t.ring[j].clipped && p != a && p != b && p != c &&
			t.turn(a, b, p) >= 0 && t.turn(b, c, p) >= 0 && t.turn(c, a, p) >= 0 {
			return false
		}
	}
	return true
}

func (t *triangulator) clipEars(triangles []uint32) {
	t.reflex = t.reflex[:0]
	for i := range t.ring {
		if t.turn(t.triangle(i)) <= 0 {
			t.reflex = append(t.reflex, i)
		}
	}
	for i := range t.ring {
		t.ring[i].ear = t.isEar(i)
	}
	for i := 0; len(triangles) > 0; triangles = triangles[3:] {
		// A polygon that crosses itself may have no ear; then any corner has to do.
		for tries := len(triangles)/3 + 2; tries > 0 && !t.ring[i].ear; tries-- {
			i = t.ring[i].next
		}
		c := &t.ring[i]
		prev, next := &t.ring[c.prev], &t.ring[c.next]
		triangles[0], triangles[1], triangles[2] = prev.vertex, c.vertex, next.vertex
		prev.next, next.prev, c.clipped = c.next, c.prev, true
		prev.ear, next.ear = t.isEar(c.prev), t.isEar(c.next)
		i = c.next
	}
}
