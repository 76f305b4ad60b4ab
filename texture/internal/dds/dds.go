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
	_                    [11]uint32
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

	capsCube   = 0x200
	capsFaces  = 0xfc00
	capsVolume = 0x200000

	dimension1D, dimension3D = 2, 4
	dx10Cube                 = 4
)

var little = binary.LittleEndian

// Parse parses a DDS file.
func Parse(data []byte) (*payload.File, error) {
	var h header
	if err := read(data, 0, &h); err != nil {
		return nil, err
	}
	f := &payload.File{Orientation: "rd", Shape: layout.Shape{
		Type: layout.Type2D, Width: payload.Count(h.Width), Height: payload.Count(h.Height), Levels: payload.Count(h.Levels),
	}}
	if h.Width == 0 || h.Height == 0 {
		return nil, fmt.Errorf("the header gives a size of %dx%d", h.Width, h.Height)
	}
	start, describe := headerBytes, h.legacy
	if h.Pixel.Flags&hasFourCC != 0 && string(h.Pixel.FourCC[:]) == "DX10" {
		var x dx10Header
		if err := read(data, headerBytes, &x); err != nil {
			return nil, err
		}
		start, describe = headerBytes+dx10Bytes, x.describe
	}
	if err := describe(f); err != nil {
		return nil, err
	}
	if f.Shape.Type == layout.Type3D {
		f.Shape.Depth = payload.Count(h.Depth)
	}
	if err := f.Check(len(data)); err != nil {
		return nil, err
	}
	size := 0
	for level := range f.Shape.Levels {
		size += f.LayerBytes(level) * f.Shape.Layers
	}
	body, err := payload.Part(data, uint64(start), uint64(size), fmt.Sprintf("%s data for %v", f.Format.Name, f.Shape))
	if err != nil {
		return nil, err
	}
	f.Levels = func() ([][]byte, error) { return byLevel(f, body), nil }
	return f, nil
}

func read[H header | dx10Header](data []byte, at uint64, h *H) error {
	part, err := payload.Part(data, at, uint64(binary.Size(h)), "the header")
	if err == nil {
		_, err = binary.Decode(part, little, h)
	}
	return err
}

func (h header) legacy(f *payload.File) (err error) {
	switch faces := bits.OnesCount32(h.Caps2 & capsFaces); {
	case h.Caps2&capsCube != 0 && (faces == 6 || faces == 0):
		f.Shape.Type = layout.TypeCube
	case h.Caps2&capsCube != 0: // some faces are left out
		f.Shape.Type, f.Shape.Layers = layout.Type2DArray, faces
	case h.Caps2&capsVolume != 0 || h.Flags&0x800000 != 0 && h.Depth > 1:
		f.Shape.Type = layout.Type3D
	}
	f.Format, f.Swizzle, err = h.Pixel.format()
	return err
}

func (x dx10Header) describe(f *payload.File) (err error) {
	types, faces := [2]layout.Type{layout.Type2D, layout.Type2DArray}, uint32(1)
	switch {
	case x.Dimension == dimension1D:
		types = [2]layout.Type{layout.Type1D, layout.Type1DArray}
	case x.Dimension == dimension3D:
		types = [2]layout.Type{layout.Type3D, layout.Type3D}
	case x.Flags&dx10Cube != 0:
		types, faces = [2]layout.Type{layout.TypeCube, layout.TypeCubeArray}, 6
	}
	layers := min(max(x.Layers, 1), 1<<24)
	f.Shape.Type, f.Shape.Layers = types[min(layers-1, 1)], int(layers*faces)
	f.Format, f.Swizzle, err = dxgiFormat(x.Format)
	return err
}

// byLevel regroups the data, which has each layer's whole mip chain together.
func byLevel(f *payload.File, body []byte) [][]byte {
	s, levels := f.Shape, make([][]byte, f.Shape.Levels)
	stencilOnTop := f.Format.Name == "D24_UNORM_S8_UINT"
	chain, at := len(body)/s.Layers, 0
	for level := range levels {
		size := f.LayerBytes(level)
		if (s.Layers == 1 || s.Levels == 1) && !stencilOnTop {
			levels[level] = body[at:][:size*s.Layers]
		} else {
			levels[level] = layout.Alloc(size * s.Layers)
			for layer := range s.Layers {
				copy(levels[level][layer*size:], body[layer*chain+at:][:size])
			}
		}
		for texels := levels[level]; stencilOnTop && len(texels) > 0; texels = texels[4:] {
			little.PutUint32(texels, bits.RotateLeft32(little.Uint32(texels), 8))
		}
		at += size
	}
	return levels
}
