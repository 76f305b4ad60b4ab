package texture

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spvrun/spvrun/internal/image/blit"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/sampler"
)

// Region is a box of texels in some layers of one level. A size or count of 0 takes all that follow,
// so the zero Region is the whole first level.
type Region struct {
	X, Y, Z              int
	Width, Height, Depth int
	Level                int
	FirstLayer, Layers   int
}

// within returns the region's corner in t, and its extent.
func (r Region) within(t *Texture) (blit.Part, blit.Point, error) {
	if err := t.checkLevel(r.Level); err != nil {
		return blit.Part{}, blit.Point{}, err
	}
	layers, err := layout.Range{First: r.FirstLayer, Count: r.Layers}.Within(t.Shape().Layers, "layer")
	part := blit.Part{Image: t.inner(), Level: r.Level, Layers: layers, Offset: blit.Point{r.X, r.Y, r.Z}}
	extent := blit.Point{r.Width, r.Height, r.Depth}
	width, height, depth := t.Shape().Size(r.Level)
	for axis, size := range [3]int{width, height, depth} {
		span, spanErr := layout.Range{First: part.Offset[axis], Count: extent[axis]}.Within(size, axisNames[axis])
		extent[axis], err = span.Count, cmp.Or(err, spanErr)
	}
	return part, extent, err
}

var axisNames = [3]string{"column", "row", "slice"}

// packedSize returns the bytes of a part's texels, with no gaps.
func packedSize(part blit.Part, extent blit.Point) int {
	return extent[0] * extent[1] * extent[2] * part.Layers.Count * blit.PackedBytes(part.Image.Layout())
}

// Write replaces the texels of a region, in a time that depends on the region's size alone. data has them in
// the order of [Texture.Bytes], in rows that start stride bytes apart, or with no gaps if stride is 0.
// A view of one aspect takes that alone: stencil in one byte, and 24-bit depth in the low bytes of four.
func (t *Texture) Write(r Region, data []byte, stride int) error {
	part, extent, err := r.within(t)
	if err != nil {
		return err
	}
	size, texelBytes := packedSize(part, extent), blit.PackedBytes(t.inner().Layout())
	switch {
	case stride == 0 && len(data) != size:
		return fmt.Errorf("the region of %v takes %d bytes, not %d", t, size, len(data))
	case stride != 0 && (stride < extent[0]*texelBytes || stride%texelBytes != 0):
		return fmt.Errorf("a stride of %d bytes does not suit rows of %d texels of %d bytes", stride, extent[0],
			texelBytes)
	}
	from := blit.Buffer{Data: data, RowLength: stride / texelBytes}
	return blit.Upload{To: part, From: from, Extent: extent}.Run(context.Background(), 0)
}

// Read returns a copy of a region's texels, as [Texture.Write] takes them with no gaps.
func (t *Texture) Read(r Region) ([]byte, error) {
	part, extent, err := r.within(t)
	if err != nil {
		return nil, err
	}
	to := blit.Buffer{Data: make([]byte, packedSize(part, extent))}
	if err := (blit.Download{To: to, From: part, Extent: extent}).Run(context.Background(), 0); err != nil {
		return nil, err
	}
	return to.Data, nil
}

// Copy copies the bytes of a region of src, whose texels must be of the same size as t's, to a region of t.
// The sizes that to leaves 0 are those of from. The two may overlap.
func (t *Texture) Copy(to Region, src *Texture, from Region) error {
	source, extent, err := from.within(src)
	if err != nil {
		return fmt.Errorf("source: %w", err)
	}
	to.Width, to.Height = cmp.Or(to.Width, extent[0]), cmp.Or(to.Height, extent[1])
	slices := extent[2] * source.Layers.Count
	if t.Shape().Type == Type3D {
		to.Depth = cmp.Or(to.Depth, slices)
	} else {
		to.Layers = cmp.Or(to.Layers, slices)
	}
	target, size, err := to.within(t)
	if err != nil {
		return fmt.Errorf("destination: %w", err)
	}
	if size[0] != extent[0] || size[1] != extent[1] || size[2]*target.Layers.Count != slices {
		return fmt.Errorf("cannot copy %dx%dx%d texels to %dx%dx%d; Blit can scale them",
			extent[0], extent[1], slices, size[0], size[1], size[2]*target.Layers.Count)
	}
	extent[2] = slices
	return blit.Copy{To: target, From: source, Extent: extent}.Run(context.Background(), 0)
}

// BlitOptions says how [Texture.Blit] reads its source. The zero value filters linearly.
type BlitOptions struct {
	// Filter has no effect on integers, depth and stencil, which take the nearest texel.
	Filter       sampler.Filter
	FlipX, FlipY bool
}

// Blit scales a region of src to a region of t, and converts its format as [Texture.Convert] does.
// A linear filter reads 2×2 texels, so to shrink by more than half, blit from a mip level. The two may overlap.
func (t *Texture) Blit(to Region, src *Texture, from Region, opts BlitOptions) error {
	if err := (sampler.State{Mag: opts.Filter}).Validate(); err != nil {
		return err
	}
	source, sourceSize, err := from.within(src)
	if err != nil {
		return fmt.Errorf("source: %w", err)
	}
	target, targetSize, err := to.within(t)
	if err != nil {
		return fmt.Errorf("destination: %w", err)
	}
	b := blit.Blit{To: target, From: source, Filter: opts.Filter}
	for axis, flip := range [3]bool{opts.FlipX, opts.FlipY} {
		b.ToEnd[axis], b.FromEnd[axis] = target.Offset[axis]+targetSize[axis], source.Offset[axis]+sourceSize[axis]
		if flip {
			b.From.Offset[axis], b.FromEnd[axis] = b.FromEnd[axis], b.From.Offset[axis]
		}
	}
	return b.Run(context.Background(), 0)
}
