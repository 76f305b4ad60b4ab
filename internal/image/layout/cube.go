package layout

import "image"

// A direction is along one axis of a cube.
type direction struct{ axis, sign int }

// faceFrames gives the directions of s, of t and of the major axis (Vulkan, "Cube Map Face Selection").
var faceFrames = [6]struct{ s, t, major direction }{
	{direction{2, -1}, direction{1, -1}, direction{0, 1}},
	{direction{2, 1}, direction{1, -1}, direction{0, -1}},
	{direction{0, 1}, direction{2, 1}, direction{1, 1}},
	{direction{0, 1}, direction{2, -1}, direction{1, -1}},
	{direction{0, 1}, direction{1, -1}, direction{2, 1}},
	{direction{0, -1}, direction{1, -1}, direction{2, -1}},
}

// AcrossEdge returns the texel that lies one step off a cube's face of n by n.
func AcrossEdge(face int, at image.Point, n int) (next int, texel image.Point) {
	from := &faceFrames[face]
	var centre [3]int // in half texels from the middle of the cube
	centre[from.s.axis] = from.s.sign * (2*at.X + 1 - n)
	centre[from.t.axis] = from.t.sign * (2*at.Y + 1 - n)
	centre[from.major.axis] = from.major.sign * (n - 1)
	along := func(d direction) int { return d.sign * centre[d.axis] }
	for along(faceFrames[next].major) <= n {
		next++
	}
	to := &faceFrames[next]
	return next, image.Pt((along(to.s)+n-1)/2, (along(to.t)+n-1)/2)
}

// towards returns the step, within a face, that leads to a neighbouring one.
func towards(face, neighbour int) image.Point {
	major, frame := faceFrames[neighbour].major, &faceFrames[face]
	if frame.s.axis == major.axis {
		return image.Pt(frame.s.sign*major.sign, 0)
	}
	return image.Pt(0, frame.t.sign*major.sign)
}
