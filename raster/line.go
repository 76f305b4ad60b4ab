package raster

import (
	"image"
	"math"
)

// addLine adds a line that the setup kernel does not: one that is clipped, an edge of a polygon, or one that is
// stippled, smooth or drawn by Bresenham's rule.
func (w *Binner) addLine(s source, from, to *corner) {
	if from.point == to.point {
		return
	}
	beside := *from // nothing changes across the line
	beside.point = point{from.x + from.y - to.y, from.y + to.x - from.x}
	length := math.Sqrt(float64(cross(from.point, to.point, beside.point))) / pixel
	margin := 0.0 // on every side, for the pixels that a smooth line covers in part
	if w.rasterizer.LineMode == SmoothLines && w.rasterizer.Kind == Line {
		beside.values[Across] = length
		margin = 0.5
	}
	record := w.addRecord(s, [3]*corner{from, to, &beside})
	if w.rasterizer.LineMode == BresenhamLines {
		w.addBresenham(record, from.point, to.point)
		return
	}
	whole := lineCorners(from.point, to.point, w.view.LineWidth+float32(2*margin))
	w.eachDash(length, func(start, end float64) {
		if start == 0 {
			start -= margin
		}
		if end == length {
			end += margin
		}
		start, end = start/length, end/length
		w.addShape(record,
			between(whole[0], whole[1], start), between(whole[0], whole[1], end),
			between(whole[3], whole[2], end), between(whole[3], whole[2], start))
	})
}

func between(p, q point, t float64) point {
	along := func(a, b int32) int32 { return a + int32(math.RoundToEven(mul(float64(b-a), t))) }
	return point{along(p.x, q.x), along(p.y, q.y)}
}

// eachDash follows Vulkan, "Line Stipple". It visits the parts of the next length pixels of a line that are drawn.
func (w *Binner) eachDash(length float64, visit func(start, end float64)) {
	if !w.rasterizer.Stippled {
		visit(0, length)
		return
	}
	factor, phase := float64(max(w.view.Stipple.Factor, 1)), w.StipplePhase
	isDrawn := func(bit int) bool { return w.view.Stipple.Pattern>>(bit%16)&1 != 0 }
	startOf := func(bit int) float64 { return mul(float64(bit), factor) - phase }
	for bit := int(phase / factor); startOf(bit) < length; bit++ {
		first := bit
		for isDrawn(bit) && startOf(bit) < length {
			bit++
		}
		if bit > first {
			visit(max(startOf(first), 0), min(startOf(bit), length))
		}
	}
	w.StipplePhase = math.Mod(phase+length, 16*factor)
}

// addBresenham follows Vulkan, "Bresenham Line Segment Rasterization". Between its ends, such a line covers the
// pixels whose centres are within half its width along the minor axis. The diamond rule decides the ends.
func (w *Binner) addBresenham(record int, from, to point) {
	width := max(round(w.view.LineWidth), 1)
	dx, dy := to.x-from.x, to.y-from.y
	isXMajor := max(dx, -dx) >= max(dy, -dy)
	// offset moves a wide line to its first row or column, and half goes to its side, clockwise from its direction.
	offset := point{0, (width - 1) * pixel / 2}
	half := point{0, sign(dx) * width * pixel / 2}
	step := sign(dx)
	if !isXMajor {
		offset = point{(width - 1) * pixel / 2, 0}
		half = point{-sign(dy) * width * pixel / 2, 0}
		step = sign(dy)
	}
	first := firstExit(from.minus(offset), isXMajor, step)
	end := firstExit(to.minus(offset), isXMajor, step)
	sides := [4]edge{newEdge(from.minus(half), to.minus(half)), newEdge(to.plus(half), from.plus(half))}

	w.eachDash(float64(max((end-first)*step, 0)), func(start, stop float64) {
		a, b := first+step*int32(start), first+step*(int32(stop)-1)
		if stop <= start {
			return
		}
		// minorAt is the line's row or column at the centre of a column or row.
		minorAt := func(major int32) int {
			centre := int64(major)*pixel + pixel/2
			if isXMajor {
				return int((int64(from.y) + (centre-int64(from.x))*int64(dy)/int64(dx)) >> subpixelBits)
			}
			return int((int64(from.x) + (centre-int64(from.y))*int64(dx)/int64(dy)) >> subpixelBits)
		}
		reach := int(width/2) + 1
		box := image.Rect(int(min(a, b)), min(minorAt(a), minorAt(b))-reach, int(max(a, b))+1,
			max(minorAt(a), minorAt(b))+reach+1)
		if !isXMajor {
			box = image.Rect(box.Min.Y, box.Min.X, box.Max.Y, box.Max.X)
		}
		if s := w.newShape(record, box); s != nil {
			s.edges = sides
		}
	})
}

// firstExit returns the first column, or row, whose diamond a line leaves after passing through p.
func firstExit(p point, isXMajor bool, step int32) int32 {
	// The rule moves the line by an infinitesimal up and to the left, which settles all ties.
	cell := point{(p.x - 1) >> subpixelBits, (p.y - 1) >> subpixelBits}
	dx, dy := p.x-cell.x*pixel-pixel/2, p.y-cell.y*pixel-pixel/2
	distance := max(dx, -dx) + max(dy, -dy)
	isInDiamond := distance < pixel/2 || distance == pixel/2 && dx > 0
	major, fromCentre := cell.x, dx
	if !isXMajor {
		major, fromCentre = cell.y, dy
	}
	if isInDiamond || fromCentre*step <= 0 {
		return major
	}
	return major + step
}

func sign(n int32) int32 { return max(min(n, 1), -1) }

func (p point) plus(q point) point  { return point{p.x + q.x, p.y + q.y} }
func (p point) minus(q point) point { return point{p.x - q.x, p.y - q.y} }
