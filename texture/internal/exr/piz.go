package exr

import "math/bits"

// expandPIZ undoes, in turn, a Huffman code, a wavelet over each channel, and
// the numbering of those 16-bit values that occur.
func expandPIZ(s *scratch, lines []byte, c chunk, channels []channel) error {
	src, err := s.readValues(c.data)
	if err != nil {
		return err
	}
	if len(src) < 4 || uint64(little.Uint32(src)) > uint64(len(src)-4) {
		return errCorrupt
	}
	words := resize(&s.words, len(lines)/2)
	if err := s.huffman.decode(words, src[4:][:little.Uint32(src)]); err != nil {
		return err
	}
	lineBytes, start := len(lines)/c.height, 0
	for _, ch := range channels {
		step := ch.kind.bytes() / 2
		pitch := c.width * step
		for part := range step {
			wavelet{words[part:], c.width, c.height, step, pitch, len(s.values) <= 1<<14}.invert()
		}
		for y := range c.height {
			line := lines[y*lineBytes+start:]
			for x, number := range words[y*pitch:][:pitch] {
				if int(number) >= len(s.values) {
					number = 0
				}
				little.PutUint16(line[2*x:], s.values[number])
			}
		}
		words, start = words[pitch*c.height:], start+2*pitch
	}
	return nil
}

// readValues reads the bitmap of the values that occur, in which zero is implied.
func (s *scratch) readValues(src []byte) (rest []byte, err error) {
	if len(src) < 4 {
		return nil, errCorrupt
	}
	first, last := int(little.Uint16(src)), int(little.Uint16(src[2:]))
	size := max(0, last-first+1)
	if last >= 1<<13 || 4+size > len(src) {
		return nil, errCorrupt
	}
	s.values = append(s.values[:0], 0)
	for i, set := range src[4:][:size] {
		for ; set != 0; set &= set - 1 {
			if value := 8*(first+i) + bits.TrailingZeros8(set); value != 0 {
				s.values = append(s.values, uint16(value))
			}
		}
	}
	return src[4+size:], nil
}

// wavelet is a plane of Haar coefficients.
type wavelet struct {
	words         []uint16
	width, height int
	step, pitch   int
	narrow        bool // the values have at most 14 bits, so sums did not wrap
}

// invert rebuilds the plane, from the coarsest scale to the finest.
func (w wavelet) invert() {
	for half := 1 << bits.Len(uint(min(w.width, w.height))) >> 2; half >= 1; half /= 2 {
		right, below, whole := half*w.step, half*w.pitch, 2*half
		y := 0
		for ; y+whole <= w.height; y += whole {
			at, x := y*w.pitch, 0
			for ; x+whole <= w.width; x, at = x+whole, at+2*right {
				w.split(at, at+below)
				w.split(at+right, at+right+below)
				w.split(at, at+right)
				w.split(at+below, at+right+below)
			}
			if w.width&half != 0 {
				w.split(at, at+below)
			}
		}
		for x := 0; w.height&half != 0 && x+whole <= w.width; x += whole {
			w.split(y*w.pitch+x*w.step, y*w.pitch+x*w.step+right)
		}
	}
}

// split turns the mean at i and the difference at j back into two values.
func (w *wavelet) split(i, j int) {
	mean, difference := w.words[i], w.words[j]
	if w.narrow {
		b := mean - uint16(int16(difference)>>1)
		w.words[i], w.words[j] = b+difference, b
	} else {
		b := mean - difference>>1
		w.words[i], w.words[j] = b+difference-1<<15, b
	}
}
