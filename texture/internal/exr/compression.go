package exr

import (
	"errors"
	"slices"

	"github.com/spvrun/spvrun/texture/internal/payload"
)

// method is a kind of compression.
type method struct {
	name     string
	lines    int   // in a chunk of scanlines; 0 if the method is not supported
	maxRatio int64 // the most that one byte can stand for
	expand   func(s *scratch, lines []byte, c chunk, channels []channel) error
}

const zipMethod = 3

var methods = [...]method{
	{"", 1, 1, nil},
	{"RLE", 1, 64, expandRLE},
	{"ZIPS", 1, payload.MaxZlibRatio, expandZIP},
	{"ZIP", 16, payload.MaxZlibRatio, expandZIP},
	{"PIZ", 32, 512, expandPIZ},
	{"PXR24", 16, payload.MaxZlibRatio * 4 / 3, expandPXR24},
	{"B44", 32, 11, expandB44},
	{"B44A", 32, 11, expandB44},
	{"DWAA", 32, 128 * payload.MaxZlibRatio, expandDWA},
	{"DWAB", 256, 128 * payload.MaxZlibRatio, expandDWA},
	{name: "HTJ2K"}, {name: "HTJ2K"},
}

// scratch is memory that one goroutine keeps between chunks.
type scratch struct {
	lines, packed []byte
	words, values []uint16
	huffman       huffman
}

// resize gives *s the length n, whatever it then holds.
func resize[T any](s *[]T, n int) []T {
	*s = slices.Grow((*s)[:0], n)[:n]
	return *s
}

var errCorrupt = errors.New("the data is damaged")

func expandRLE(s *scratch, lines []byte, c chunk, _ []channel) error {
	packed := resize(&s.packed, len(lines))
	if err := expandRuns(packed, c.data); err != nil {
		return err
	}
	unpredict(lines, packed)
	return nil
}

// expandRuns reads signed counts: -n before n bytes, or n before a byte that stands for n+1.
func expandRuns(out, src []byte) error {
	for len(src) >= 2 {
		n := int(int8(src[0]))
		switch {
		case n < 0 && -n < len(src) && -n <= len(out):
			out, src = out[copy(out, src[1:1-n]):], src[1-n:]
		case n >= 0 && n < len(out):
			for i := range n + 1 {
				out[i] = src[1]
			}
			out, src = out[n+1:], src[2:]
		default:
			return errCorrupt
		}
	}
	if len(out) > 0 {
		return errCorrupt
	}
	return nil
}

func expandZIP(s *scratch, lines []byte, c chunk, _ []channel) error {
	packed := resize(&s.packed, len(lines))
	if err := payload.Inflate(packed, c.data); err != nil {
		return err
	}
	unpredict(lines, packed)
	return nil
}

// unpredict undoes predict.
func unpredict(lines, packed []byte) {
	last, half := byte(128), len(packed)/2
	for parity := range 2 {
		for i, delta := range packed[parity*half:][:half] {
			last += delta - 128
			lines[2*i+parity] = last
		}
	}
}

// predict lists the even bytes and then the odd ones, each as the difference from the one before.
func predict(packed, lines []byte) {
	last, half := byte(128), len(packed)/2
	for parity := range 2 {
		for i := range half {
			next := lines[2*i+parity]
			packed[parity*half+i], last = next-last+128, next
		}
	}
}

// expandPXR24 sums differences whose bytes lie in planes, the highest first. Floats lack the lowest.
func expandPXR24(s *scratch, lines []byte, c chunk, channels []channel) error {
	planes, total := [...]int{uintSample: 4, halfSample: 2, floatSample: 3}, 0
	for _, ch := range channels {
		total += planes[ch.kind]
	}
	packed := resize(&s.packed, total*c.width*c.height)
	if err := payload.Inflate(packed, c.data); err != nil {
		return err
	}
	out := lines[:0]
	for range c.height {
		for _, ch := range channels {
			n, sum := planes[ch.kind], uint32(0)
			for x := range c.width {
				var delta uint32
				for plane := range n {
					delta = delta<<8 | uint32(packed[plane*c.width+x])
				}
				sum += delta
				if ch.kind == halfSample {
					out = little.AppendUint16(out, uint16(sum))
				} else {
					out = little.AppendUint32(out, sum<<(8*(4-n)))
				}
			}
			packed = packed[n*c.width:]
		}
	}
	return nil
}
