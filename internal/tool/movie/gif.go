package movie

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"math"
	"slices"

	"github.com/spvrun/spvrun/texture"
)

// A gifMovie is opaque, and gives each frame the 256 colours that suit it.
type gifMovie struct {
	fps float64
	gif gif.GIF
}

func (g *gifMovie) Add(frame *texture.Texture) error {
	const fastest = 50 // players show a frame of under two hundredths of a second for ten
	if g.fps > fastest {
		return fmt.Errorf("a GIF plays at most %d frames a second", fastest)
	}
	img, err := picture(frame)
	if err != nil {
		return err
	}
	// Delays are whole hundredths. Rounding each frame's start keeps them from drifting.
	start := func(frame int) float64 { return math.Round(float64(frame) * 100 / g.fps) }
	n := len(g.gif.Image)
	g.gif.Delay = append(g.gif.Delay, int(min(start(n+1)-start(n), math.MaxUint16)))
	g.gif.Image = append(g.gif.Image, quantize(img))
	return nil
}

func (g *gifMovie) Finish() ([][]byte, error) {
	var file bytes.Buffer
	err := gif.EncodeAll(&file, &g.gif)
	return [][]byte{file.Bytes()}, err
}

const paletteSize = 256

type rgb [3]uint8

// A shade is a colour, and how many pixels have it.
type shade struct {
	rgb
	count int
}

// quantize keeps a picture of few colours exact. Any other is cut at medians, and dithered.
func quantize(img *image.NRGBA) *image.Paletted {
	counts := map[rgb]int{}
	for i := 0; i < len(img.Pix); i += 4 {
		counts[rgb(img.Pix[i:i+3])]++
	}
	shades := make([]shade, 0, len(counts))
	for c, count := range counts {
		shades = append(shades, shade{c, count})
	}
	slices.SortFunc(shades, func(a, b shade) int { return bytes.Compare(a.rgb[:], b.rgb[:]) })
	palette := medianCut(shades)
	out := image.NewPaletted(img.Rect, nil)
	for _, c := range palette {
		out.Palette = append(out.Palette, color.RGBA{c[0], c[1], c[2], 255})
	}
	dither(out, img, palette)
	return out
}

// A box is some shades, and the channel in which they stray most from their mean.
type box struct {
	shades  []shade
	mean    rgb
	channel int
	spread  int64
}

func newBox(shades []shade) box {
	b := box{shades: shades}
	for channel := range b.mean {
		var pixels, sum, spread int64
		for _, s := range shades {
			pixels += int64(s.count)
			sum += int64(s.count) * int64(s.rgb[channel])
		}
		b.mean[channel] = uint8((sum + pixels/2) / pixels)
		for _, s := range shades {
			miss := int64(s.rgb[channel]) - int64(b.mean[channel])
			spread += int64(s.count) * miss * miss
		}
		if spread > b.spread {
			b.channel, b.spread = channel, spread
		}
	}
	return b
}

func medianCut(shades []shade) (palette []rgb) {
	boxes := []box{newBox(shades)}
	for len(boxes) < min(paletteSize, len(shades)) {
		slices.SortStableFunc(boxes, func(a, b box) int { return cmp.Compare(b.spread, a.spread) })
		widest := boxes[0]
		slices.SortStableFunc(widest.shades, func(a, b shade) int {
			return cmp.Compare(a.rgb[widest.channel], b.rgb[widest.channel])
		})
		half := len(widest.shades) / 2
		boxes[0] = newBox(widest.shades[:half])
		boxes = append(boxes, newBox(widest.shades[half:]))
	}
	for _, b := range boxes {
		palette = append(palette, b.mean)
	}
	return palette
}

// dither spreads each pixel's error over its neighbours, by Floyd and Steinberg's weights.
func dither(out *image.Paletted, img *image.NRGBA, palette []rgb) {
	width, chosen := img.Rect.Dx(), map[rgb]uint8{}
	row, below := make([][3]int, width+2), make([][3]int, width+2) // errors, in sixteenths
	for y := range img.Rect.Dy() {
		for x := range width {
			var wanted rgb
			for c := range wanted {
				wanted[c] = uint8(min(max(int(img.Pix[4*(y*width+x)+c])+row[x+1][c]/16, 0), 255))
			}
			index, known := chosen[wanted]
			if !known {
				index = nearest(palette, wanted)
				chosen[wanted] = index
			}
			out.Pix[y*width+x] = index
			for c := range wanted {
				miss := int(wanted[c]) - int(palette[index][c])
				row[x+2][c] += 7 * miss
				below[x][c] += 3 * miss
				below[x+1][c] += 5 * miss
				below[x+2][c] += miss
			}
		}
		row, below = below, row
		clear(below)
	}
}

func nearest(palette []rgb, wanted rgb) (index uint8) {
	least := math.MaxInt
	for i, c := range palette {
		r := int(c[0]) - int(wanted[0])
		g := int(c[1]) - int(wanted[1])
		b := int(c[2]) - int(wanted[2])
		distance := r*r + g*g + b*b
		if distance < least {
			least, index = distance, uint8(i)
		}
	}
	return index
}
