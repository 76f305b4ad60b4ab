// Package picture reads the plain image formats through Go's image packages.
package picture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"io"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/texture/internal/payload"
)

// Codec is one of Go's image decoders.
type Codec struct {
	Config func(io.Reader) (image.Config, error)
	Decode func(io.Reader) (image.Image, error)
	// MaxPixelsPerByte is the most that a byte of the format can stand for, or 0 if there is no such bound.
	MaxPixelsPerByte int64
}

// Parse reads a file's header.
func (c Codec) Parse(data []byte) (*payload.File, error) {
	config, err := c.Config(bytes.NewReader(data))
	if err != nil {
		return nil, explain(err)
	}
	texel := Layout(config.ColorModel)
	f := &payload.File{
		Orientation: "rd",
		Format:      payload.Format{Name: texel.Name, Layout: texel},
		Shape:       layout.Shape{Width: config.Width, Height: config.Height},
	}
	pixels := int64(config.Width) * int64(config.Height)
	if config.Height < 1 || c.MaxPixelsPerByte > 0 && pixels > c.MaxPixelsPerByte*int64(len(data)) {
		return nil, fmt.Errorf("%d bytes cannot hold the %dx%d pixels that the header claims",
			len(data), config.Width, config.Height)
	}
	if err := f.Check(len(data)); err != nil {
		return nil, err
	}
	f.Levels = func() ([][]byte, error) {
		img, err := c.Decode(bytes.NewReader(data))
		if err != nil {
			return nil, explain(err)
		}
		return [][]byte{Texels(img, texel)}, nil
	}
	return f, nil
}

func explain(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("truncated: %w", io.ErrUnexpectedEOF)
	}
	return err
}

// Layout returns the format that holds a colour model's pixels: RGBA, of 8 or 16 bits.
func Layout(model color.Model) formats.Layout {
	name := "R8G8B8A8_UNORM"
	switch model {
	case color.RGBA64Model, color.NRGBA64Model, color.Gray16Model, color.Alpha16Model:
		name = "R16G16B16A16_UNORM"
	}
	layout, _ := formats.Named(name)
	return layout
}

// Texels returns an image's pixels, not premultiplied, in a format that Layout gave.
func Texels(img image.Image, texel formats.Layout) []byte {
	r := img.Bounds()
	pitch := r.Dx() * texel.Bytes
	texels := layout.Alloc(pitch * r.Dy())
	opaque, _ := img.(interface{ Opaque() bool })
	straight, _ := img.(*image.NRGBA)
	switch {
	case texel.Bytes == 4 && straight != nil:
		for y := range r.Dy() {
			copy(texels[y*pitch:][:pitch], straight.Pix[y*straight.Stride:])
		}
	case texel.Bytes == 4 && opaque != nil && opaque.Opaque():
		draw.Draw(&image.RGBA{Pix: texels, Stride: pitch, Rect: r}, r, img, r.Min, draw.Src)
	default:
		out := texels[:0]
		for y := r.Min.Y; y < r.Max.Y; y++ {
			for x := r.Min.X; x < r.Max.X; x++ {
				out = appendTexel(out, img.At(x, y), texel.Bytes)
			}
		}
	}
	return texels
}

func appendTexel(out []byte, c color.Color, size int) []byte {
	if v, ok := c.(color.NYCbCrA); ok { // going through premultiplied colour would lose the clear pixels'
		r, g, b := color.YCbCrToRGB(v.Y, v.Cb, v.Cr)
		c = color.NRGBA{r, g, b, v.A}
	}
	if size == 4 {
		v := color.NRGBAModel.Convert(c).(color.NRGBA)
		return append(out, v.R, v.G, v.B, v.A)
	}
	v := color.NRGBA64Model.Convert(c).(color.NRGBA64)
	return binary.LittleEndian.AppendUint64(out, uint64(v.R)|uint64(v.G)<<16|uint64(v.B)<<32|uint64(v.A)<<48)
}
