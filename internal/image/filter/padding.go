package filter

import (
	"context"

	"github.com/spvrun/spvrun/internal/base/workers"
	"github.com/spvrun/spvrun/internal/image/layout"
)

// A padding is the layout of the copy that linear filters read. Each level has an apron of one texel on
// every side, which holds what wrapping would find there, so any footprint is adjacent texels of adjacent
// rows. All levels of a layer lie together.
type padding struct {
	shape      layout.Shape
	stride     int // the bytes of a texel
	levels     []paddedLevel
	layerBytes int64
}

type paddedLevel struct {
	extent            [3]int // with the apron
	start, row, slice int    // in bytes
}

func newPadding(image *layout.Image) *padding {
	shape := image.Shape()
	p := &padding{shape: shape, stride: paddedCodec(ImageKeyOf(image)).layout.Bytes}
	for level := range shape.Levels {
		extent := [3]int(extentOf(shape, level))
		for axis := range shape.Type.Dimensions() {
			extent[axis] += 2
		}
		row := extent[0] * p.stride
		p.levels = append(p.levels, paddedLevel{extent, int(p.layerBytes), row, row * extent[1]})
		p.layerBytes += int64(row) * int64(extent[1]) * int64(extent[2])
	}
	return p
}

// level returns the part of a copy that starts with one level of one layer.
func (p *padding) level(data []byte, level, layer int) []byte {
	return data[layer*int(p.layerBytes)+p.levels[level].start:]
}

// jobBytes is the size of the pieces in which a copy is shared among threads.
const jobBytes = 256 << 10

// copyOf returns the padded copy of image, or nil if no region could hold it.
func (p *padding) copyOf(image *layout.Image, repeat [3]bool) []byte {
	size := p.layerBytes * int64(p.shape.Layers)
	if size > layout.MaxBytes {
		return nil
	}
	data, widen := layout.Alloc(int(size)), rowWidener(ImageKeyOf(image))
	jobs := int(size/jobBytes) + 1
	inParallel(jobs, func(job int) {
		for level, l := range p.levels {
			rows := int64(p.shape.Layers * l.extent[1] * l.extent[2])
			for row := rows * int64(job) / int64(jobs); row < rows*int64(job+1)/int64(jobs); row++ {
				p.copyRow(data, image, level, int(row), repeat, widen)
			}
		}
	})
	if p.shape.Type.IsCube() {
		inParallel(jobs, func(job int) {
			for layer := job; layer < p.shape.Layers; layer += jobs {
				p.stitch(data, layer)
			}
		})
	}
	return data
}

func inParallel(count int, job func(index int)) {
	err := workers.For(context.Background(), min(count, workers.Threads(0)), count, func(_, index int) error {
		job(index)
		return nil
	})
	if err != nil { // only a job's panic
		panic(err)
	}
}

// copyRow fills one row of a level, counted through all its slices and layers.
func (p *padding) copyRow(data []byte, image *layout.Image, level, row int, repeat [3]bool, widen func(to, from []byte)) {
	l := &p.levels[level]
	width, height, depth := p.shape.Size(level)
	y, z, layer := row%l.extent[1], row/l.extent[1]%l.extent[2], row/l.extent[1]/l.extent[2]
	sourceRow := (layer*depth+unpad(z, depth, repeat[2]))*height + unpad(y, height, repeat[1])
	sourceBytes := len(image.Level(level)) / (p.shape.Layers * depth * height)
	to := p.level(data, level, layer)[z*l.slice+y*l.row:][:l.row]
	inner := to[p.stride : l.row-p.stride]
	widen(inner, image.Level(level)[sourceRow*sourceBytes:][:sourceBytes])
	for _, x := range [2]int{0, width + 1} {
		copy(to[x*p.stride:][:p.stride], inner[unpad(x, width, repeat[0])*p.stride:])
	}
}

// unpad returns the texel, of n, that position i of a padded axis holds.
func unpad(i, n int, repeat bool) int {
	if repeat {
		return (i - 1 + n) % n
	}
	return min(max(i-1, 0), n-1)
}

// stitch fills the edges of a cube face's apron from its neighbours. The apron's corners keep the
// face's own corner texels.
func (p *padding) stitch(data []byte, layer int) {
	face := layer % 6
	for level, l := range p.levels {
		n := l.extent[0] - 2
		texel := func(face, x, y int) []byte {
			return p.level(data, level, layer/6*6+face)[(y+1)*l.row+(x+1)*p.stride:][:p.stride]
		}
		for i := range n {
			for _, at := range [4][2]int{{i, -1}, {i, n}, {-1, i}, {n, i}} {
				copy(texel(face, at[0], at[1]), texel(acrossEdge(face, at[0], at[1], n)))
			}
		}
	}
}

// A direction is along one axis of a cube.
type direction struct{ axis, sign int }

// faceFrames gives the directions of s, of t and of the major axis ("Cube Map Face Selection").
var faceFrames = [6]struct{ s, t, major direction }{
	{direction{2, -1}, direction{1, -1}, direction{0, 1}},
	{direction{2, 1}, direction{1, -1}, direction{0, -1}},
	{direction{0, 1}, direction{2, 1}, direction{1, 1}},
	{direction{0, 1}, direction{2, -1}, direction{1, -1}},
	{direction{0, 1}, direction{1, -1}, direction{2, 1}},
	{direction{0, -1}, direction{1, -1}, direction{2, -1}},
}

// acrossEdge returns the texel that lies at (x, y), one step off a face of n by n.
func acrossEdge(face, x, y, n int) (next, nextX, nextY int) {
	from := &faceFrames[face]
	var centre [3]int // in half texels from the middle of the cube
	centre[from.s.axis] = from.s.sign * (2*x + 1 - n)
	centre[from.t.axis] = from.t.sign * (2*y + 1 - n)
	centre[from.major.axis] = from.major.sign * (n - 1)
	along := func(d direction) int { return d.sign * centre[d.axis] }
	for along(faceFrames[next].major) <= n {
		next++
	}
	to := &faceFrames[next]
	return next, (along(to.s) + n - 1) / 2, (along(to.t) + n - 1) / 2
}
