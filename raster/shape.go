package raster

import (
	"image"
	"math"
)

// A point is a position in subpixels.
type point struct{ x, y int32 }

// cross is twice the area of a triangle, positive if it is clockwise.
func cross(p, q, r point) int64 {
	return int64(q.x-p.x)*int64(r.y-p.y) - int64(r.x-p.x)*int64(q.y-p.y)
}

// A shape is a convex polygon of three or four sides, which covers part of a primitive or all of it.
type shape struct {
	edges  [4]edge
	box    [4]int16 // in pixels: the least x and y, and those after the greatest
	record uint16
	layer  uint16
}

func (s *shape) pixels() image.Rectangle {
	return image.Rectangle{Min: image.Pt(int(s.box[0]), int(s.box[1])), Max: image.Pt(int(s.box[2]), int(s.box[3]))}
}

// An edge has on its inside the positions, in sixteenths of a pixel, where a·x + b·y + c ≥ 0.
type edge struct {
	a, b int32
	c    int64
}

// newEdge returns the side of a clockwise polygon. A sample on it is inside if it is a top or a left edge.
func newEdge(from, to point) edge {
	a, b := from.y-to.y, to.x-from.x
	c := -int64(a)*int64(from.x) - int64(b)*int64(from.y)
	// The top-left rule, without a branch: subtract 1 unless a > 0, or a = 0 and b > 0.
	c += (int64(a)<<32 + int64(b) - 1) >> 63
	return edge{a, b, c >> (subpixelBits - sixteenthBits)}
}

// addShape adds a convex polygon that winds either way.
func (w *Binner) addShape(record int, points ...point) {
	low, high := points[0], points[0]
	for _, p := range points[1:] {
		low = point{min(low.x, p.x), min(low.y, p.y)}
		high = point{max(high.x, p.x), max(high.y, p.y)}
	}
	area, pattern := cross(points[0], points[1], points[2]), w.batch.pattern
	if area == 0 {
		return
	}
	toFirst, toEnd := pattern.toFirstPixel(), pattern.toEndPixel()
	s := w.newShape(record, image.Rectangle{
		Min: image.Pt(int((low.x+toFirst)>>subpixelBits), int((low.y+toFirst)>>subpixelBits)),
		Max: image.Pt(int((high.x+toEnd)>>subpixelBits), int((high.y+toEnd)>>subpixelBits)),
	})
	if s == nil {
		return
	}
	from := points[len(points)-1]
	for i, to := range points {
		if area > 0 {
			s.edges[i] = newEdge(from, to)
		} else {
			s.edges[i] = newEdge(to, from)
		}
		from = to
	}
}

// newShape adds a shape that has no edges yet, or returns nil if none of its box may be drawn.
func (w *Binner) newShape(record int, box image.Rectangle) *shape {
	x0, y0 := max(box.Min.X, w.bounds.Min.X), max(box.Min.Y, w.bounds.Min.Y)
	x1, y1 := min(box.Max.X, w.bounds.Max.X), min(box.Max.Y, w.bounds.Max.Y)
	if x0 >= x1 || y0 >= y1 {
		return nil
	}
	b, within := w.batch, [4]int16{int16(x0), int16(y0), int16(x1), int16(y1)}
	b.shapes = append(b.shapes, shape{box: within, record: uint16(record), layer: uint16(w.view.Layer)})
	return &b.shapes[len(b.shapes)-1]
}

// addWhole adds a primitive that has its record, and needs no clipping.
func (w *Binner) addWhole(primitive int) {
	v, screen := w.vertices(primitive), &w.Vertices.screen
	corners := [4]point{screen[v[0]].point(), screen[v[1]].point(), screen[v[2]].point()}
	switch w.rasterizer.Kind {
	case Line:
		corners = lineCorners(corners[0], corners[1], w.view.LineWidth)
	case Point:
		corners = pointCorners(corners[0], w.pointSize(v[0]))
	}
	w.addShape(w.firstRecord+primitive, corners[:w.rasterizer.edges]...)
}

// lineCorners returns the rectangle of Vulkan's "Basic Line Segment Rasterization". The ends must differ.
func lineCorners(from, to point, width float32) [4]point {
	a, b := float32(from.y-to.y), float32(to.x-from.x)
	scale := width * (pixel / 2) / float32(math.Sqrt(float64(float32(a*a)+float32(b*b))))
	nx, ny := round(a*scale), round(b*scale)
	return [4]point{
		{from.x - nx, from.y - ny},
		{to.x - nx, to.y - ny},
		{to.x + nx, to.y + ny},
		{from.x + nx, from.y + ny},
	}
}

func pointCorners(centre point, size float32) [4]point {
	x, y, half := centre.x, centre.y, round(size*(pixel/2))
	return [4]point{{x - half, y - half}, {x + half, y - half}, {x + half, y + half}, {x - half, y + half}}
}

func round(x float32) int32 { return int32(math.RoundToEven(float64(x))) }

func (w *Binner) pointSize(vertex uint32) float32 {
	if size := w.Vertices.clip[pointSizeStream][vertex]; size > 1 {
		return min(size, MaxWidth)
	}
	return 1
}

func (v *screenVertex) point() point { return point{v.x >> flagBits, v.y >> flagBits} }
