package convert

import (
	"github.com/spvrun/spvrun/internal/base/ceil"
	"github.com/spvrun/spvrun/internal/image/blit"
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/interp/ir"
)

// Conversion turns texels of one format into another. The values that a shader
// would see are kept, as nearly as the new format allows.
type Conversion struct {
	From, To formats.Layout
	Swizzle  layout.Swizzle
	// DecodeSRGB takes the values of red, green and blue to be sRGB-encoded.
	DecodeSRGB bool
}

// Of describes the conversion of an image's texels, through its swizzle.
func Of(m *layout.Image, to formats.Layout) Conversion {
	return Conversion{From: m.Layout(), To: to, Swizzle: m.Swizzle()}
}

// IsCopy reports whether the bytes stay as they are.
func (c Conversion) IsCopy() bool {
	return c.From == c.To && c.Swizzle == layout.Identity && !c.DecodeSRGB
}

// Image returns a converted copy of an image.
func (c Conversion) Image(m *layout.Image) (*layout.Image, error) {
	out, err := layout.New(c.To, m.Shape())
	for level := 0; err == nil && level < m.Shape().Levels; level++ {
		err = c.Texels(out.Level(level), m.Level(level))
	}
	return out, err
}

// Texels converts src into dst.
func (c Conversion) Texels(dst, src []byte) error {
	if c.IsCopy() {
		copy(dst, src)
		return nil
	}
	count := len(src) / c.From.Bytes
	return each(c, ceil.Div(count, texelsPerJob), texelsPerJob, func(w *worker, job int) error {
		first := job * texelsPerJob
		n := min(texelsPerJob, count-first)
		return w.run(dst[first*c.To.Bytes:][:n*c.To.Bytes], src[first*c.From.Bytes:][:n*c.From.Bytes], n)
	})
}

func (c Conversion) build(b *ir.Builder, r regions) {
	from, to := c.From, c.To
	words := from.LoadExact(r.src, b.LaneIndex().MulConst(int32(from.Bytes)))
	if c.DecodeSRGB {
		rgba := layout.Swizzled(c.Swizzle, from.DecodeFloat(words), b.Float(0), b.Float(1))
		for i := range 3 {
			rgba[i] = formats.SRGBToLinear(rgba[i].Clamp(b.Float(0), b.Float(1)).MulConst(255))
		}
		words = to.EncodeFloat(rgba)
	} else {
		words = blit.ConvertTexel(to, from, c.Swizzle, words)
	}
	to.Store(r.dst, b.LaneIndex().MulConst(int32(to.Bytes)), words)
}
