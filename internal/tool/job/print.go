package job

import (
	"encoding/binary"
	"fmt"
	"image"
	"slices"

	"github.com/spvrun/spvrun/internal/bind/marshal"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/texture"
)

const screenLines = 40

// cut ends a list at a screenful.
func cut(lines []string) []string {
	if len(lines) > screenLines {
		return append(lines[:screenLines], "...")
	}
	return lines
}

func (d *draw) describe() ([]string, error) {
	if d.fragment() != nil {
		return d.describePixels()
	} else if d.rasterizes() {
		return nil, nil
	}
	var lines []string
	for i, v := range d.vertices {
		p := v.Position
		prefix := fmt.Sprintf("vertex %d: ", i)
		lines = append(lines, fmt.Sprintf("%sPosition: vec4<f32> = (%v, %v, %v, %v)", prefix, p[0], p[1], p[2], p[3]))
		words := func(location int) [4]uint32 { return v.Locations[location] }
		lines = append(lines, describeOutputs(prefix, d.Info().Stages[0].Outputs, words)...)
	}
	if more := int64(d.call.Count)*int64(*d.call.Instances) - int64(len(d.vertices)); more > 0 {
		lines = append(lines, fmt.Sprintf("... %d more vertices", more))
	}
	return cut(lines), nil
}

func describeOutputs(prefix string, outputs []spirv.Varying, words func(location int) [4]uint32) (lines []string) {
	for _, out := range outputs {
		if out.Location >= 0 && out.Index == 0 {
			place, data := marshal.FromLocations(out, words)
			lines = append(lines, place.Lines(prefix+out.Name, data, screenLines)...)
		}
	}
	return lines
}

func (d *draw) describePixels() (lines []string, err error) {
	texels := map[int][]byte{}
	for location, color := range d.pass.Target.Colors {
		if color.Texture == nil {
			continue
		}
		if texels[location], err = exactTexels(color.Texture, d.outputAt(location)); err != nil {
			return nil, err
		}
	}
	hasNoTarget := func(v spirv.Varying) bool { return texels[v.Location] == nil }
	outputs := slices.DeleteFunc(slices.Clone(d.fragment().Outputs), hasNoTarget)
	for _, p := range someOf(d.width, d.height) {
		prefix := fmt.Sprintf("pixel %d,%d: ", p.X, p.Y)
		lines = append(lines, describeOutputs(prefix, outputs, func(location int) (words [4]uint32) {
			if data := texels[location]; data != nil {
				texel := data[16*(p.Y*d.width+p.X):]
				_, _ = binary.Decode(texel, binary.LittleEndian, words[:]) // data holds the whole target
			}
			return words
		})...)
	}
	return cut(lines), nil
}

func exactTexels(t *texture.Texture, component *spirv.Type) (_ []byte, err error) {
	format := exactFormat(component)
	if t.Format() != format {
		t, err = t.Convert(format)
	}
	return t.Bytes(0), err
}

// someOf picks the pixels that are printed: along each axis all of a few, or else the ends and the middle.
func someOf(width, height int) (pixels []image.Point) {
	along := func(n int) []int {
		if n <= 4 {
			return []int{0, 1, 2, 3}[:n]
		}
		return []int{0, n / 2, n - 1}
	}
	for _, y := range along(height) {
		for _, x := range along(width) {
			pixels = append(pixels, image.Pt(x, y))
		}
	}
	return pixels
}

// describeWritten returns the buffers that the shaders may have written, and the names of such images.
func (j *job) describeWritten() (lines []string) {
	for _, v := range j.variables(func(v *spirv.Binding) bool { return v.Used && v.Written }) {
		for element := 0; len(lines) <= screenLines; element++ {
			name := v.Name
			if v.Arrayed {
				name += fmt.Sprintf("[%d]", element)
			}
			r, err := j.lookup(v, element)
			if err != nil || r.Buffer == nil && r.Texture == nil {
				break
			}
			switch {
			case v.Layout != nil:
				lines = append(lines, marshal.Root(v.Layout).Lines(name, r.Buffer, screenLines)...)
			case r.Texture != nil:
				lines = append(lines, fmt.Sprintf("%s: %v = %v; write it with --save %s=FILE",
					name, v.Type, r.Texture, name))
			default:
				lines = append(lines, fmt.Sprintf("%s: %v = %d bytes; write them with --save %s=FILE",
					name, v.Type, len(r.Buffer), name))
			}
		}
	}
	return cut(lines)
}
