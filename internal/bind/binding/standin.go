package binding

import (
	"encoding/binary"
	"math"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/texture"
)

// The sizes of stand-ins.
const (
	standInElements = 256 // of a runtime array or a texel buffer
	standInExtent   = 16
	standInLayers   = 2
	standInSamples  = 4
)

func (v *variable) standInFormat() formats.Layout {
	format, _ := formats.Lookup(uint32(FormatFor(v.Binding)))
	if v.checkFormat(format) != nil && format.Count() == 4 { // atomics need one channel
		const fromFourChannelsToOne = texture.RGBA32F - texture.R32F
		format, _ = formats.Lookup(format.Number - uint32(fromFourChannelsToOne))
	}
	return format
}

// standInImage returns zeros for a storage image, and otherwise a test pattern with every level.
func (v *variable) standInImage() (*layout.Image, error) {
	declared := v.Type.Image
	shape := layout.Shape{Type: ViewType(declared), Layers: 1}
	for _, extent := range []*int{&shape.Width, &shape.Height, &shape.Depth}[:shape.Type.Dimensions()] {
		*extent = standInExtent
	}
	if shape.Type.IsArray() {
		shape.Layers = standInLayers
	}
	if shape.Type.IsCube() {
		shape.Layers *= 6
	}
	if declared.Multisampled {
		shape.Samples = standInSamples
	} else if !declared.Storage {
		shape.Levels = shape.MaxLevels()
	}
	image, err := layout.New(v.standInFormat(), shape)
	if err == nil && !v.isWritten() && image.Layout().Channels[0].Bits == 32 {
		paint(image)
	}
	return image, err
}

// paint fills an image of 32-bit channels. Red rises to the right, green downwards and blue with the layer or
// slice, as texel centres do from 0 to 1; alpha is 1. Integers are 255 times that.
func paint(image *layout.Image) {
	shape, format := image.Shape(), image.Layout()
	for level := range shape.Levels {
		width, height, depth := shape.Size(level)
		centre := func(i, n int) float32 { return (float32(i%n) + 0.5) / float32(n) }
		data := image.Level(level)
		for i := range len(data) / format.Bytes {
			plane := i / (width * height) / shape.Samples
			color := [4]float32{centre(i, width), centre(i/width, height), centre(plane, depth*shape.Layers), 1}
			for c, x := range color[:format.Bytes/4] {
				word := math.Float32bits(x)
				if format.Kind().IsInteger() {
					word = uint32(255 * x)
				}
				binary.LittleEndian.PutUint32(data[i*format.Bytes+4*c:], word)
			}
		}
	}
}
