// Package dds reads DirectDraw Surface files, with legacy and DX10 headers.
package dds

import (
	"encoding/binary"
	"fmt"
	"math/bits"

	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/texture/internal/payload"
)

// Magic is the first bytes of a file.
const Magic = "DDS "

type header struct {
	Magic                [4]byte
	Size, Flags          uint32
	Height, Width        uint32
	Pitch, Depth, Levels uint32
	_                    [9]uint32
	Writer               [4]byte // where NVIDIA's texture tools sign
	_                    uint32
	Pixel                pixelFormat
	Caps, Caps2          uint32
	_                    [3]uint32
}

type pixelFormat struct {
	Size, Flags uint32
	FourCC      [4]byte
	Bits        uint32
	Masks       [4]uint32 // red, green, blue, alpha
}

type dx10Header struct{ Format, Dimension, Flags, Layers, AlphaMode uint32 }

const (
	headerBytes, dx10Bytes = 128, 20

	hasLevelCount = 0x20000
	hasDepth      = 0x800000

	capsCube   = 0x200
	capsFaces  = 0xfc00
	capsVolume = 0x200000

	dimension1D, dimension3D = 2, 4
	dx10Cube                 = 4
)

var little = binary.LittleEndian

// Parse parses a DDS file. It forgives the faults in headers that DirectXTex and gli do.
func Parse(data []byte) (*payload.File, error) {
	var h header
	if err := read(data, 0, &h); err != nil {
		return nil, err
	}
	f := &payload.File{Orientation: "rd"}
	f.Shape = layout.Shape{Type: layout.Type2D, Width: payload.Count(h.Width), Height: payload.Count(h.Height)}
	b := &body{File: f, data: data[headerBytes:]}
	var x dx10Header
	var err error
	switch h.Pixel.code() {
	case "DX10", "GLI1":
		if err = read(data, headerBytes, &x); err == nil {
			b.data = b.data[dx10Bytes:]
			err = x.describe(f, h)
		}
	default:
		err = h.describe(b)
	}
	if err != nil {
		return nil, err
	}
	if h.Width == 0 || h.Height == 0 && f.Shape.Type.Dimensions() > 1 {
		return nil, fmt.Errorf("the header gives a size of %dx%d", h.Width, h.Height)
	}
	if f.Shape.Type == layout.Type3D {
		f.Shape.Depth = payload.Count(h.Depth)
	}
	f.Shape.Levels = min(payload.Count(h.Levels), f.Shape.MaxLevels()) // some writers count on past 1×1
	if err := f.Check(len(data)); err != nil {
		return nil, err
	}
	b.chain = f.Shape.Levels
	if x.Format != 0 {
		x.findCubes(b, h)
		if err := f.Check(len(data)); err != nil {
			return nil, err
		}
	}
	f.Levels = func() ([][]byte, error) { return b.levels(), nil }
	return f, b.fit(h)
}

func read[H header | dx10Header](data []byte, at uint64, h *H) error {
	part, err := payload.Part(data, at, uint64(binary.Size(h)), "the header")
	if err == nil {
		_, err = binary.Decode(part, little, h)
	}
	return err
}

func (h header) isVolume() bool {
	return h.Caps2&capsVolume != 0 || h.Flags&hasDepth != 0 && h.Depth > 1
}

// describe fills in the type and format of a file that has no second header.
func (h header) describe(b *body) (err error) {
	faces := bits.OnesCount32(h.Caps2 & capsFaces)
	switch {
	case h.Caps2&capsCube != 0 && (faces == 6 || faces == 0):
		b.Shape.Type = layout.TypeCube
	case h.Caps2&capsCube != 0: // some faces are left out
		b.Shape.Type, b.Shape.Layers = layout.Type2DArray, faces
	case h.isVolume():
		b.Shape.Type = layout.Type3D
	}
	byNVIDIA := string(h.Writer[:]) == "NVTT"
	p := h.Pixel.mended(byNVIDIA)
	switch {
	case p.code() != "":
		b.Format, b.Swizzle, err = codedFormat(p.FourCC)
	case p.Flags&hasPalette != 0:
		err = b.expandPalette(p)
	default:
		b.Format, b.Swizzle, err = p.maskedFormat()
		if err != nil && b.expandMasks(p) {
			err = nil
		}
	}
	b.IsSRGB = byNVIDIA && p.Flags&nvidiaSRGB != 0 && b.Format.IsUNormColor()
	return err
}

// describe fills in the type and format. A cube is a 2D array until findCubes has seen the data.
func (x dx10Header) describe(f *payload.File, h header) (err error) {
	single, array := layout.Type2D, layout.Type2DArray
	switch {
	case x.Dimension == dimension1D:
		single, array = layout.Type1D, layout.Type1DArray
	case x.Dimension == dimension3D, x.Dimension == 0 && h.isVolume():
		single, array = layout.Type3D, layout.Type3D
	}
	f.Shape.Type, f.Shape.Layers = single, payload.Count(x.Layers)
	if x.Layers > 1 {
		f.Shape.Type = array
	}
	if h.Pixel.code() == "GLI1" {
		f.Format, f.Swizzle, err = gliFormat(x.Format)
	} else {
		f.Format, f.Swizzle, err = dxgiFormat(x.Format)
	}
	return err
}

// findCubes makes cubes of the layers. The header should count cubes, but some writers count faces,
// and gli marks a cube only in the first header.
func (x dx10Header) findCubes(b *body, h header) {
	holdsSixTimes := int64(len(b.data)) >= 6*b.size()
	isCube := x.Flags&dx10Cube != 0 || h.Caps2&capsCube != 0 && holdsSixTimes
	if !isCube || b.Shape.Type.Dimensions() != 2 {
		return
	}
	if holdsSixTimes || b.Shape.Layers%6 != 0 {
		b.Shape.Layers *= 6
	}
	b.Shape.Type = layout.TypeCube
	if b.Shape.Layers > 6 {
		b.Shape.Type = layout.TypeCubeArray
	}
}
