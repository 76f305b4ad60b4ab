// Package radiance reads Radiance RGBE pictures (.hdr).
package radiance

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/spvrun/spvrun/internal/base/unsupported"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/texture/internal/payload"
)

// Magic is the first bytes of a file. The name of a program follows.
const Magic = "#?"

var errTruncated = errors.New("truncated")

// Parse parses a Radiance picture. Its texels become 32-bit floats, which hold every value.
func Parse(data []byte) (*payload.File, error) {
	resolution, body, err := skipHeader(data)
	if err != nil {
		return nil, err
	}
	f := &payload.File{}
	if f.Format, err = payload.Named("R32G32B32A32_SFLOAT"); err != nil {
		return nil, err
	}
	f.Format.Name = "RGBE"
	if err := parseResolution(f, resolution); err != nil {
		return nil, err
	}
	if err := f.Check(len(data)); err != nil {
		return nil, err
	}
	w, h := f.Shape.Width, f.Shape.Height
	if len(body) < 4*h*min(w, 2) {
		return nil, fmt.Errorf("truncated: %d bytes cannot hold %d scanlines", len(body), h)
	}
	if isRunLength(body, w) {
		f.Compression = "RLE"
	}
	f.Levels = func() ([][]byte, error) {
		rgbe, err := scanlines(body, w, h)
		if err != nil {
			return nil, err
		}
		return [][]byte{toFloats(rgbe)}, nil
	}
	return f, nil
}

// skipHeader returns the line behind the first blank one, and what follows that.
func skipHeader(data []byte) (resolution string, body []byte, err error) {
	for blank := false; ; {
		line, rest, ok := bytes.Cut(data, []byte("\n"))
		line, data = bytes.TrimSpace(line), rest
		format, isFormat := bytes.CutPrefix(line, []byte("FORMAT="))
		switch {
		case !ok:
			return "", nil, errors.New("truncated: the header has no resolution line")
		case blank && len(line) > 0:
			return string(line[:min(len(line), 80)]), data, nil
		case isFormat && string(bytes.TrimSpace(format)) != "32-bit_rle_rgbe":
			return "", nil, unsupported.Feature("the format %.40q", format)
		}
		blank = len(line) == 0
	}
}

// parseResolution reads a line such as "-Y 512 +X 1024": the number of
// scanlines and their length, each with the direction in which it runs.
func parseResolution(f *payload.File, line string) error {
	var down, across string
	_, err := fmt.Sscan(line, &down, &f.Shape.Height, &across, &f.Shape.Width)
	letters := strings.NewReplacer("+X", "r", "-X", "l", "-Y", "d", "+Y", "u")
	f.Orientation = letters.Replace(across + down)
	if err != nil || len(f.Orientation) != 2 || f.Shape.Height < 1 {
		return fmt.Errorf("bad resolution line %q", line)
	}
	return nil
}

func scanlines(src []byte, width, height int) ([]byte, error) {
	rgbe := make([]byte, 0, min(4*width*height, 2*min(len(src), 1<<29))) // grows with the data, which may end early
	for y := range height {
		rgbe = append(rgbe, make([]byte, 4*width)...)
		read := readFlat
		if isRunLength(src, width) {
			read = readRuns
		}
		var err error
		if src, err = read(rgbe[4*width*y:], src); err != nil {
			return nil, fmt.Errorf("scanline %d: %w", y, err)
		}
	}
	return rgbe, nil
}

func isRunLength(src []byte, width int) bool {
	return width >= 8 && width < 1<<15 && len(src) >= 4 && src[0] == 2 && src[1] == 2 && src[2] < 128
}

// readRuns reads a scanline in which each component is run-length coded on its own.
func readRuns(row, src []byte) ([]byte, error) {
	n := int(binary.BigEndian.Uint16(src[2:]))
	if 4*n != len(row) {
		return nil, fmt.Errorf("it has %d pixels, not %d", n, len(row)/4)
	}
	src = src[4:]
	for component := range 4 {
		for at := component; at < len(row); {
			if len(src) < 2 {
				return nil, errTruncated
			}
			count, step, size := int(src[0]), 1, int(src[0])
			if count > 128 {
				count, step, size = count-128, 0, 1
			}
			if size >= len(src) {
				return nil, errTruncated
			}
			if count == 0 || at+4*(count-1) >= len(row) {
				return nil, errors.New("a run does not fit it")
			}
			for i := range count {
				row[at+4*i] = src[1+i*step]
			}
			at, src = at+4*count, src[1+size:]
		}
	}
	return src, nil
}

// readFlat reads whole pixels. (1, 1, 1, n) repeats the last one, and several in a row are the digits of one count.
func readFlat(row, src []byte) ([]byte, error) {
	for at, shift := 0, 0; at < len(row); src = src[4:] {
		if len(src) < 4 {
			return nil, errTruncated
		}
		if at == 0 || string(src[:3]) != "\x01\x01\x01" {
			at, shift = at+copy(row[at:], src[:4]), 0
			continue
		}
		if shift > 16 || int(src[3])<<shift > (len(row)-at)/4 {
			return nil, errors.New("a run does not fit it")
		}
		for range int(src[3]) << shift {
			at += copy(row[at:], row[at-4:at])
		}
		shift += 8
	}
	return src, nil
}

// toFloats gives each mantissa m the value m × 2^(e-136), so that black stays
// black, as graphics tools do. Radiance itself adds a half to m.
func toFloats(rgbe []byte) []byte {
	var scales [256]float32
	for e := 1; e < len(scales); e++ {
		scales[e] = float32(math.Ldexp(1, e-136))
	}
	texels := layout.Alloc(4 * len(rgbe))
	for out := texels; len(rgbe) >= 4; rgbe, out = rgbe[4:], out[16:] {
		scale := scales[rgbe[3]]
		for i, v := range [4]float32{float32(rgbe[0]) * scale, float32(rgbe[1]) * scale, float32(rgbe[2]) * scale, 1} {
			binary.LittleEndian.PutUint32(out[4*i:], math.Float32bits(v))
		}
	}
	return texels
}
