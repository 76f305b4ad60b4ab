// Package movie writes a sequence of frames as an animated PNG, a GIF or a stream for a video encoder.
package movie

import (
	"image"
	"path/filepath"
	"strings"

	"github.com/spvrun/spvrun/texture"
)

// A Movie gathers frames of one size and format. It plays in a loop.
type Movie interface {
	Add(frame *texture.Texture) error
	// Finish returns the parts of the file.
	Finish() ([][]byte, error)
}

// Is reports whether a file's name is that of a movie.
func Is(name string) bool { return New(name, 1) != nil }

// New returns a movie of the kind that a name's extension asks for, or nil.
func New(name string, fps float64) Movie {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".apng":
		return &apng{fps: fps}
	case ".gif":
		return &gifMovie{fps: fps}
	}
	return nil
}

// picture returns the colours that a PNG of the frame would hold, in 8 bits. Alpha does not dim them.
func picture(frame *texture.Texture) (*image.NRGBA, error) {
	img, err := frame.Image()
	wide, isWide := img.(*image.NRGBA64)
	if !isWide {
		narrow, _ := img.(*image.NRGBA)
		return narrow, err
	}
	narrow := image.NewNRGBA(wide.Rect)
	for i := range narrow.Pix {
		sample := uint32(big.Uint16(wide.Pix[2*i:]))
		narrow.Pix[i] = uint8((sample + 128) / 257) // 65535 is 257 × 255
	}
	return narrow, nil
}

// fraction returns the nearest ratio to x whose terms fit in 16 bits.
func fraction(x float64) (numerator, denominator int) {
	const most = 1<<16 - 1
	x = min(max(x, 1.0/most), most)
	best := x + 1
	for d := 1; d <= most && best > 0; d++ {
		n := int(float64(x*float64(d)) + 0.5)
		miss := max(float64(n)/float64(d)-x, x-float64(n)/float64(d))
		if n >= 1 && n <= most && miss < best {
			best, numerator, denominator = miss, n, d
		}
	}
	return numerator, denominator
}
