package layout

import (
	"fmt"
	"slices"

	"github.com/spvrun/spvrun/internal/image/codec/block"
	"github.com/spvrun/spvrun/internal/image/formats"
)

// Usage is a set of the ways in which an image will be used, as VkImageUsageFlags.
type Usage uint32

// The usages that bear on where an image's bytes lie. Any other counts as Storage does: it may write the image.
const (
	TransferSource      Usage = 1 << 0
	TransferDestination Usage = 1 << 1
	Sampled             Usage = 1 << 2
	Storage             Usage = 1 << 3
	HostTransfer        Usage = 1 << 22
	// CubeCompatible and MutableFormat stand for the VkImageCreateFlags of those names.
	CubeCompatible Usage = 1 << 30
	MutableFormat  Usage = 1 << 31

	readOnly = TransferSource | TransferDestination | Sampled | HostTransfer | CubeCompatible | MutableFormat
)

// Tiling is VkImageTiling. Both keep texels in rows, but only Optimal images get derived planes.
type Tiling uint32

// The tilings.
const (
	Optimal Tiling = iota
	Linear
)

// Alignment is that of the planes within an image's memory, and the best for that memory itself.
const Alignment = 64

// A Plan says where the bytes of an image lie. Its levels come first, end to end. In each lie its layers,
// then their samples, slices and rows, with no gaps. Derived planes may follow, which [Image.Refresh] fills:
// the decoded texels of a compressed image, and a padded copy that is quicker to filter.
type Plan struct {
	Format formats.Layout
	Shape  Shape
	Size   int // of all planes, with Spare bytes behind each

	starts  [MaxLevels + 1]int // of each level, and then the end of the last
	decoded []decodedPlane
	padded  paddedPlane
}

// A decodedPlane holds what one codec makes of an image's blocks.
type decodedPlane struct {
	codec  *block.Codec
	offset int
	plan   *Plan
}

// PlanOf plans an image. It is a pure function.
func PlanOf(format formats.Layout, shape Shape, usage Usage, tiling Tiling) (*Plan, error) {
	if tiling != Optimal {
		usage = 0
	}
	return newPlan(format, shape, usage, false)
}

func newPlan(format formats.Layout, shape Shape, usage Usage, isDecoded bool) (*Plan, error) {
	blockWidth, blockHeight := format.BlockSize()
	shape, err := Complete(shape, format.Bytes/(blockWidth*blockHeight))
	if err != nil {
		return nil, err
	}
	if format.Compression != nil && shape.Samples > 1 {
		return nil, fmt.Errorf("%s image of %v: a compressed image has one sample", format.Name, shape)
	}
	p := &Plan{Format: format, Shape: shape}
	var size int64
	for level := range shape.Levels {
		width, height, depth := shape.Size(level)
		across, down := format.Blocks(width, height)
		size += int64(across*format.Bytes) * int64(down) * int64(depth) * int64(shape.Layers*shape.Samples)
		p.starts[level+1] = int(size)
	}
	// Who compresses an image wants it small, so its decoded plane is not tripled by linearizing.
	size = p.pad(size+Spare, usage, !isDecoded)
	for _, compression := range decodings(format, usage) {
		plane, err := newPlan(compression.Decoded, shape, usage, true)
		if err != nil {
			return nil, err
		}
		size = alignUp(size)
		p.decoded = append(p.decoded, decodedPlane{compression.Codec, int(size), plane})
		size += int64(plane.Size)
	}
	if size > MaxBytes+Spare {
		return nil, fmt.Errorf("%s image of %v: %w", format.Name, shape, tooLarge(float64(size)))
	}
	p.Size = int(size)
	return p, nil
}

func alignUp(size int64) int64 { return (size + Alignment - 1) &^ (Alignment - 1) }

// decodings returns the ways, no two with the same codec, in which shaders and blits may read an image's blocks.
func decodings(format formats.Layout, usage Usage) []*formats.Compression {
	own := format.Compression
	if own == nil || usage&(Sampled|TransferSource) == 0 {
		return nil
	}
	all := []*formats.Compression{own}
	if usage&MutableFormat == 0 {
		return all
	}
	for _, other := range formats.Compressed() {
		sameCodec := func(c *formats.Compression) bool { return c.Codec == other.Compression.Codec }
		if other.Compression.Class == own.Class && !slices.ContainsFunc(all, sameCodec) {
			all = append(all, other.Compression)
		}
	}
	return all
}

// HasDerivedPlanes reports whether the image takes more than its levels.
func (p *Plan) HasDerivedPlanes() bool { return len(p.decoded) > 0 || p.padded.end > 0 }

// TexelBytes returns the size of the image's levels alone.
func (p *Plan) TexelBytes() int { return p.starts[p.Shape.Levels] }

// Pitches are the bytes from one row (of blocks, if the format has them) to the next, and so on.
type Pitches struct{ Row, Slice, Sample, Layer int }

func pitchesOf(format *formats.Layout, shape *Shape, level int) Pitches {
	width, height, depth := shape.Size(level)
	across, down := format.Blocks(width, height)
	row := across * format.Bytes
	return Pitches{row, row * down, row * down * depth, row * down * depth * shape.Samples}
}

// Subresource returns where one layer of a level starts, and its pitches. Its size is the layer pitch.
func (p *Plan) Subresource(level, layer int) (offset int, pitches Pitches) {
	pitches = pitchesOf(&p.Format, &p.Shape, level)
	return p.starts[level] + layer*pitches.Layer, pitches
}
