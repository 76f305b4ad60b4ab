package raster

import "math"

// A source is the primitive that a record is made for.
type source struct {
	primitive int
	vertices  [3]uint32
	back      bool
	bias      float64
}

// addPolygon culls and adds what clipping left of a triangle.
func (w *Binner) addPolygon(s source, polygon []corner) {
	r := w.rasterizer
	// The planes go through the largest triangle of the fan, where snapping causes the least error.
	var area, largest int64
	widest := 1
	for i := 1; i+1 < len(polygon); i++ {
		part := cross(polygon[0].point, polygon[i].point, polygon[i+1].point)
		area += part
		if max(part, -part) > largest {
			largest, widest = max(part, -part), i
		}
	}
	s.back = w.view.isBack(area)
	if !w.view.keeps(s.back) || area == 0 && r.PolygonMode == Fill {
		return
	}
	triangle := [3]*corner{&polygon[0], &polygon[widest], &polygon[widest+1]}
	s.bias = w.bias(polygon, triangle)
	switch r.PolygonMode {
	case Fill:
		w.addFan(w.addRecord(s, triangle), polygon, area)
	case Wireframe:
		for i := range polygon {
			w.addLine(s, &polygon[i], &polygon[(i+1)%len(polygon)])
		}
	case Corners:
		for i := range polygon {
			w.addPoint(s, &polygon[i], 1)
		}
	}
}

// addFan cuts a polygon into a fan of triangles. Snapping can make it slightly concave, so this looks for an apex from
// which no triangle is flipped.
func (w *Binner) addFan(record int, polygon []corner, area int64) {
	triangle := func(apex, i int) (p, q, r point, flipped bool) {
		p = polygon[apex].point
		q = polygon[(apex+i)%len(polygon)].point
		r = polygon[(apex+i+1)%len(polygon)].point
		part := cross(p, q, r)
		return p, q, r, part != 0 && (part < 0) != (area < 0)
	}
	apex := 0
	for i := 1; i+1 < len(polygon) && apex+1 < len(polygon); i++ {
		if _, _, _, flipped := triangle(apex, i); flipped {
			apex++
			i = 0 // start over
		}
	}
	for i := 1; i+1 < len(polygon); i++ {
		if p, q, r, flipped := triangle(apex, i); !flipped {
			w.addShape(record, p, q, r)
		}
	}
}

func (w *Binner) addPoint(s source, centre *corner, size float32) {
	right, below := *centre, *centre
	right.x, below.y = centre.x+pixel, centre.y+pixel
	if w.rasterizer.Kind == Point {
		step := 1 / float64(size)
		centre.values[Weight1], right.values[Weight1], below.values[Weight1] = 0.5, 0.5+step, 0.5
		centre.values[Weight2], right.values[Weight2], below.values[Weight2] = 0.5, 0.5, 0.5+step
	}
	corners := pointCorners(centre.point, size)
	w.addShape(w.addRecord(s, [3]*corner{centre, &right, &below}), corners[:]...)
}

// slopes returns the change of each Plane from one pixel to the next.
func slopes(t [3]*corner) (dx, dy [4]float64) {
	area := cross(t[0].point, t[1].point, t[2].point)
	if area == 0 {
		return dx, dy
	}
	scale := pixel / float64(area)
	x1 := float64(t[1].x - t[0].x)
	y1 := float64(t[1].y - t[0].y)
	x2 := float64(t[2].x - t[0].x)
	y2 := float64(t[2].y - t[0].y)
	for i := range dx {
		d1, d2 := t[1].values[i]-t[0].values[i], t[2].values[i]-t[0].values[i]
		dx[i] = mul(mul(d1, y2)-mul(d2, y1), scale)
		dy[i] = mul(mul(d2, x1)-mul(d1, x2), scale)
	}
	return dx, dy
}

// bias returns the depth bias of a polygon that has the planes of the triangle t.
func (w *Binner) bias(polygon []corner, t [3]*corner) float64 {
	if w.view.Bias == (DepthBias{}) {
		return 0
	}
	var deepest float32
	for i := range polygon {
		deepest = max(deepest, float32(math.Abs(polygon[i].values[Depth])))
	}
	terms := w.view.Bias.terms(w.rasterizer.DepthBits)
	power := math.Float32frombits(math.Float32bits(deepest) & exponentBits)
	dx, dy := slopes(t)
	maxSlope := max(math.Abs(dx[Depth]), math.Abs(dy[Depth]))
	bias := mul(maxSlope, float64(terms.slope)) + mul(float64(power), float64(terms.floating)) + float64(terms.fixed)
	return min(max(bias, float64(terms.low)), float64(terms.high))
}

// addRecord stores the planes through three corners, and returns the record's number.
func (w *Binner) addRecord(s source, t [3]*corner) int {
	b, number := w.batch, w.firstRecord+s.primitive
	if w.rasterizer.setup == nil {
		number = len(b.records)
		b.records = append(b.records, record{})
	}
	far := t[0]
	for _, c := range t[1:] {
		if c.values[InverseW] < far.values[InverseW] {
			far = c
		}
	}
	x := min(max(far.x>>subpixelBits, int32(w.bounds.Min.X)), int32(w.bounds.Max.X))
	y := min(max(far.y>>subpixelBits, int32(w.bounds.Min.Y)), int32(w.bounds.Max.Y))
	toX := float64(x*pixel+pixel/2-far.x) / pixel
	toY := float64(y*pixel+pixel/2-far.y) / pixel

	extra := [4]uint32{uint32(s.primitive), s.vertices[0] | s.vertices[1]<<16, s.vertices[2], uint32(x | y<<16)}
	if s.back {
		extra[Depth] |= 1 << 16
	}
	values := far.values
	values[Depth] += s.bias
	dx, dy := slopes(t)
	for i := range extra {
		b.records[number][i] = plane{
			float32(values[i] + mul(dx[i], toX) + mul(dy[i], toY)),
			float32(dx[i]),
			float32(dy[i]),
			extra[i],
		}
	}
	return number
}
