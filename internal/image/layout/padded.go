package layout

import (
	"context"
	"encoding/binary"
	"image"

	"github.com/spvrun/spvrun/internal/base/ceil"
	"github.com/spvrun/spvrun/internal/base/workers"
	"github.com/spvrun/spvrun/internal/image/formats"
)

// A paddedPlane is a second copy of some levels, for linear filters. Each 2D image has an apron of one texel,
// which holds the far edge or a cube's neighbouring face, so that no footprint has to be wrapped.
// Only images that nothing but transfers can write have one.
type paddedPlane struct {
	first      int // the finest level that it has
	linearized bool
	cubes      bool
	starts     [MaxLevels]int // in the image's memory
	end        int            // zero if there is no plane
}

const (
	// Footprints often cross the edges of a level this narrow, and one this small is cheap to copy.
	maxPaddedSide  = 256
	maxPaddedBytes = 4 << 20
	// The sRGB curve costs as much as the rest of a filter. Up to this size, which is 2048² texels with their
	// mip levels, the plane has all levels, decoded to 16 bits a channel.
	maxLinearizedBytes = 24 << 20
)

// pad plans a padded plane after size bytes, if the image should have one, and returns the new size.
func (p *Plan) pad(size int64, usage Usage, mayLinearize bool) int64 {
	format, shape, plane := &p.Format, &p.Shape, &p.padded
	filtered := usage&Sampled != 0 && format.OptimalFeatures()&formats.FilterLinear != 0 && format.Compression == nil
	if !filtered || usage&^readOnly != 0 || shape.Type.Dimensions() != 2 || shape.Samples > 1 {
		return size
	}
	plane.cubes = shape.Type.IsCube() || usage&CubeCompatible != 0 && shape.Width == shape.Height && shape.Layers%6 == 0
	isSRGBA := format.Kind() == formats.SRGB && format.Bytes == 4
	plane.linearized = mayLinearize && isSRGBA && p.TexelBytes() <= maxLinearizedBytes
	if !plane.linearized {
		plane.first = p.firstSmallLevel()
	}
	end := alignUp(size)
	for level := plane.first; level < shape.Levels; level++ {
		plane.starts[level] = int(end)
		end += int64(p.paddedPitches(level).Slice) * int64(shape.Layers)
	}
	if plane.first == shape.Levels || end > MaxBytes {
		*plane = paddedPlane{}
		return size
	}
	plane.end = int(end)
	return end + Spare
}

// firstSmallLevel returns the finest level that is worth padding, or else the number of levels.
func (p *Plan) firstSmallLevel() int {
	for level := range p.Shape.Levels {
		width, height, _ := p.Shape.Size(level)
		if max(width, height) <= maxPaddedSide || p.starts[level+1]-p.starts[level] <= maxPaddedBytes {
			return level
		}
	}
	return p.Shape.Levels
}

func (p *Plan) paddedStride() int {
	if p.padded.linearized {
		return 2 * p.Format.Bytes
	}
	return p.Format.Bytes
}

func (p *Plan) paddedPitches(level int) Pitches {
	width, height, _ := p.Shape.Size(level)
	row := (width + 2) * p.paddedStride()
	slice := row * (height + 2)
	return Pitches{row, slice, slice, slice}
}

// paddedOffset returns where a texel lies in the image's memory. It may be one of the apron.
func (p *Plan) paddedOffset(level, layer int, at image.Point) int {
	pitches := p.paddedPitches(level)
	return p.padded.starts[level] + layer*pitches.Layer + (at.Y+1)*pitches.Row + (at.X+1)*p.paddedStride()
}

// Padding returns the view's first level that has an apron fit for its type, or the number of its levels if
// none has. If linearized, all have, and their channels are 16 bits that stand for 0 to formats.LinearOne.
func (m *Image) Padding() (first int, linearized bool) {
	plane, cubes := &m.plan.padded, m.shape.Type.IsCube()
	fits := plane.end > 0 && m.shape.Type.Dimensions() == 2 && cubes == plane.cubes && (!cubes || m.firstLayer%6 == 0)
	if !fits || plane.linearized && m.layout.Number != m.plan.Format.Number {
		return m.shape.Levels, false
	}
	return min(max(plane.first-m.firstLevel, 0), m.shape.Levels), plane.linearized
}

// PaddedLevel returns where the first texel of a level with an apron lies in the Span, and its pitches.
func (m *Image) PaddedLevel(level int) (offset int, pitches Pitches) {
	start, _ := m.bounds(0)
	level += m.firstLevel
	return m.plan.paddedOffset(level, m.firstLayer, image.Point{}) - start, m.plan.paddedPitches(level)
}

// repad copies an area of one layer to the padded plane, and to the aprons that show it. m must be the whole image.
func (m *Image) repad(ctx context.Context, threads, level, layer int, area image.Rectangle) error {
	const jobTexels = 1 << 16
	rows := max(1, jobTexels/area.Dx())
	err := workers.For(ctx, threads, ceil.Div(area.Dy(), rows), func(_, job int) error {
		band := image.Rect(area.Min.X, area.Min.Y+job*rows, area.Max.X, area.Min.Y+(job+1)*rows)
		m.copyToPadded(level, layer, band.Intersect(area), image.Point{})
		return nil
	})
	width, height, _ := m.shape.Size(level)
	whole := image.Rect(0, 0, width, height)
	for n := range 9 {
		side := image.Pt(n%3-1, n/3-1)
		// These are the area's texels that lie along the edge, or at the corner, on that side.
		edge := area.Intersect(whole.Add(image.Pt(side.X*(width-1), side.Y*(height-1))))
		switch {
		case edge.Empty() || side == image.Point{}:
		case !m.plan.padded.cubes:
			m.copyToPadded(level, layer, edge, image.Pt(-side.X*width, -side.Y*height))
		case side.X != 0 && side.Y != 0: // the apron's corners hold the face's own
			m.copyToPadded(level, layer, edge, side)
		default:
			m.stitch(level, layer, edge, side)
		}
	}
	return err
}

// copyToPadded copies an area to the padded plane, moved by shift.
func (m *Image) copyToPadded(level, layer int, area image.Rectangle, shift image.Point) {
	p, bytes := m.plan, m.plan.Format.Bytes
	from, own := p.Subresource(level, layer)
	from += area.Min.Y*own.Row + area.Min.X*bytes
	to := p.paddedOffset(level, layer, area.Min.Add(shift))
	pitch := p.paddedPitches(level).Row
	for y := range area.Dy() {
		target, source := m.memory[to+y*pitch:], m.memory[from+y*own.Row:][:area.Dx()*bytes]
		if p.padded.linearized {
			linearize(target, source)
		} else {
			copy(target, source)
		}
	}
}

// linearize relies on alpha being the last byte of every sRGB format that has four.
func linearize(to, from []byte) {
	curve := formats.SRGBToFixedTable()
	for ; len(from) >= 4; to, from = to[8:], from[4:] {
		rgb := uint64(curve[from[0]]) | uint64(curve[from[1]])<<16 | uint64(curve[from[2]])<<32
		binary.LittleEndian.PutUint64(to, rgb|uint64(from[3])<<56)
	}
}

// stitch copies texels along one side of a face, within the padded plane, to the neighbour's apron.
func (m *Image) stitch(level, layer int, edge image.Rectangle, side image.Point) {
	p, face := m.plan, layer%6
	n, _, _ := m.shape.Size(level)
	offsets := func(at image.Point) (to, from int) {
		next, texel := AcrossEdge(face, at.Add(side), n)
		return p.paddedOffset(level, layer-face+next, texel.Add(towards(next, face))), p.paddedOffset(level, layer, at)
	}
	to, from := offsets(edge.Min)
	lastTo, lastFrom := offsets(edge.Max.Sub(image.Pt(1, 1)))
	count, stride := edge.Dx()*edge.Dy(), p.paddedStride()
	toStep, fromStep := (lastTo-to)/max(count-1, 1), (lastFrom-from)/max(count-1, 1)
	for i := range count {
		copy(m.memory[to+i*toStep:][:stride], m.memory[from+i*fromStep:])
	}
}
