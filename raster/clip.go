package raster

import "math"

// A corner is a vertex of a primitive, or one that clipping made.
type corner struct {
	// clip has x and y in subpixels times w, then z and w, then the barycentric weights of vertices 1 and 2.
	clip [6]float64
	// Once it is projected, it has a position and the value of each Plane.
	projected bool
	point
	values [4]float64
}

// mul keeps a product from being fused with a sum, which only some CPUs do.
func mul(x, y float64) float64 { return float64(x * y) }

// clip adds a primitive that the setup kernel cannot: one that needs clipping, or a triangle that is not filled.
func (w *Binner) clip(primitive int) {
	r, vertices := w.rasterizer, w.vertices(primitive)
	inAll, inAny, culled := int32(outsideVolume), int32(0), int32(allFlags)
	for _, number := range vertices {
		v := &w.Vertices.screen[number]
		inAll &= v.x
		inAny |= v.x
		culled &= v.y
	}
	// Trivial rejection: all vertices are outside one plane or culled by one distance, or one is not finite.
	if inAll|culled|inAny&notFinite != 0 {
		return
	}
	polygon, clipped := w.polygons[0][:0], inAny&needsClipping != 0
	for i, number := range vertices[:3-r.Kind] {
		polygon = append(polygon, corner{})
		w.loadCorner(&polygon[i], i, number, clipped)
	}
	w.polygons[0] = polygon
	if clipped {
		polygon = w.clipPolygon(r.Kind == Triangle)
	}
	source := source{primitive: primitive, vertices: vertices}
	switch {
	case len(polygon) < int(3-r.Kind):
	case r.Kind == Point:
		w.addPoint(source, &polygon[0], w.pointSize(vertices[0]))
	case r.Kind == Line:
		w.addLine(source, &polygon[0], &polygon[1])
	default:
		w.addPolygon(source, polygon)
	}
}

// loadCorner reads vertex i of a primitive. A vertex that needs no clipping keeps the position that its other
// primitives see, so that no crack opens between them.
func (w *Binner) loadCorner(c *corner, i int, number uint32, clipped bool) {
	v := &w.Vertices.screen[number]
	if v.x&needsClipping == 0 {
		c.projected, c.point = true, v.point()
		c.values[Depth], c.values[InverseW] = float64(v.z), float64(v.q)
		if i > 0 {
			c.values[Weight1+Plane(i-1)] = float64(v.q)
		}
	}
	if !clipped {
		return
	}
	for axis := range 4 {
		c.clip[axis] = float64(w.Vertices.clip[axis][number])
	}
	t := w.view.Viewport.transform()
	for axis := range 2 {
		c.clip[axis] = mul(c.clip[axis], float64(t.scale[axis])) + mul(c.clip[3], float64(t.offset[axis]))
	}
	if i > 0 {
		c.clip[3+i] = 1
	}
}

// A clipPlane keeps the positions where side × (clip[axis] - slope × w - offset) ≥ 0.
type clipPlane struct {
	axis                int
	side, slope, offset float64
}

// clipPlanes starts with the near and the far plane.
var clipPlanes = [...]clipPlane{
	{2, 1, 0, 0}, {2, -1, 1, 0},
	{0, 1, guardMin, 0}, {0, -1, guardMax, 0}, {1, 1, guardMin, 0}, {1, -1, guardMax, 0},
	{3, 1, 0, minW},
}

func (p clipPlane) limit(c *corner) float64    { return mul(p.slope, c.clip[3]) + p.offset }
func (p clipPlane) distance(c *corner) float64 { return mul(p.side, c.clip[p.axis]-p.limit(c)) }

// crossing returns where an edge meets the plane. It takes the ends by side rather than in order, so that both
// polygons that share the edge get the same point.
func (p clipPlane) crossing(inside, outside *corner) (c corner) {
	near, far := inside, outside
	if p.distance(inside) > -p.distance(outside) {
		near, far = outside, inside // starting from the nearer end loses less
	}
	t := p.distance(near) / (p.distance(near) - p.distance(far))
	for i := range c.clip {
		c.clip[i] = near.clip[i] + mul(t, far.clip[i]-near.clip[i])
	}
	c.clip[p.axis] = p.limit(&c)
	return c
}

// clipPolygon clips polygons[0] by Sutherland and Hodgman's method, and projects it. A line or a point is not closed.
func (w *Binner) clipPolygon(closed bool) []corner {
	planes := clipPlanes[:]
	if !w.rasterizer.DepthClip {
		planes = planes[2:]
	}
	for _, plane := range planes {
		from, to := w.polygons[0], w.polygons[1][:0]
		for i := range from {
			here, next := &from[i], &from[(i+1)%len(from)]
			hereInside, nextInside := plane.distance(here) >= 0, plane.distance(next) >= 0
			if hereInside {
				to = append(to, *here)
			}
			switch {
			case hereInside == nextInside, !closed && i == len(from)-1:
			case hereInside:
				to = append(to, plane.crossing(here, next))
			default:
				to = append(to, plane.crossing(next, here))
			}
		}
		w.polygons = [2][]corner{to, from}
	}
	// Rounding can make a polygon of extreme numbers concave, and then it may have more corners than a true one.
	polygon := w.polygons[0][:min(len(w.polygons[0]), 3+len(clipPlanes))]
	for i := range polygon {
		if !polygon[i].projected {
			w.project(&polygon[i])
		}
	}
	return polygon
}

func (w *Binner) project(c *corner) {
	t := w.view.Viewport.transform()
	snap := func(x float64) int32 { return int32(math.RoundToEven(min(max(x/c.clip[3], guardMin), guardMax))) }
	c.point = point{snap(c.clip[0]), snap(c.clip[1])}
	depth := mul(c.clip[2]/c.clip[3], float64(t.scale[2])) + float64(t.offset[2])
	c.values = [4]float64{float64(float32(depth)), c.clip[4] / c.clip[3], c.clip[5] / c.clip[3], 1 / c.clip[3]}
}
