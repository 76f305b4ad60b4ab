package exr

import (
	"math"

	"github.com/x448/float16"
)

// plane is one channel of a chunk, within lines in which each channel is a run.
type plane struct {
	channel
	lines                []byte // from the channel's first sample on
	width, height, pitch int
}

func planesOf(lines []byte, c chunk, channels []channel) (planes []plane) {
	start := 0
	for _, ch := range channels {
		planes = append(planes, plane{ch, lines[start:], c.width, c.height, len(lines) / c.height})
		start += c.width * ch.kind.bytes()
	}
	return planes
}

func (p plane) row(y int) []byte { return p.lines[y*p.pitch:][:p.width*p.kind.bytes()] }

func (p plane) size() int { return p.width * p.height * p.kind.bytes() }

// copyFrom fills the plane with samples as they are, and returns what follows them.
func (p plane) copyFrom(src []byte) ([]byte, error) {
	if len(src) < p.size() {
		return nil, errCorrupt
	}
	for y := range p.height {
		src = src[copy(p.row(y), src):]
	}
	return src, nil
}

// setBlock stores the part of a square block of halves that lies within the plane.
func (p plane) setBlock(left, top, side int, block []uint16) {
	for y := range min(side, p.height-top) {
		row := p.row(top + y)[left*p.kind.bytes():]
		for x, half := range block[y*side:][:min(side, p.width-left)] {
			if p.kind == halfSample {
				little.PutUint16(row[2*x:], half)
			} else {
				little.PutUint32(row[4*x:], math.Float32bits(float16.Frombits(half).Float32()))
			}
		}
	}
}

// expandB44 reads channels of halves in blocks of 4×4, and others as they are.
func expandB44(_ *scratch, lines []byte, c chunk, channels []channel) (err error) {
	src := c.data
	for _, p := range planesOf(lines, c, channels) {
		if p.kind != halfSample {
			if src, err = p.copyFrom(src); err != nil {
				return err
			}
			continue
		}
		for y := 0; y < p.height; y += 4 {
			for x := 0; x < p.width; x += 4 {
				block, size := unpackB44(src, p.isLinear)
				if size > len(src) {
					return errCorrupt
				}
				p.setBlock(x, y, 4, block[:])
				src = src[size:]
			}
		}
	}
	return nil
}

// unpackB44 reads a first value, a shift, and 15 differences of six bits: down the first column, and then from each
// column to the next. A shift of 13 or more marks a flat block, which has no differences.
func unpackB44(src []byte, isLinear bool) (block [16]uint16, size int) {
	bits := bitReader{data: src}
	block[0] = uint16(bits.read(16))
	shift := bits.read(6)
	for i := 1; i < len(block); i++ {
		at, from := i%4*4+i/4, i%4*4+i/4-1
		if i < 4 {
			from = at - 4
		}
		block[at] = block[from]
		if shift < 13 {
			block[at] += uint16(bits.read(6)-32) << shift
		}
	}
	for i, ordered := range block { // the halves were mapped to integers in the order of their values
		block[i] = ^ordered
		if ordered&0x8000 != 0 {
			block[i] = ordered &^ 0x8000
		}
		if isLinear { // it was stored as exp(x/8)
			x := float16.Frombits(block[i])
			block[i] = 0
			if x.IsFinite() && x.Float32() >= 0 {
				block[i] = float16.Fromfloat32(float32(8 * math.Log(float64(x.Float32())))).Bits()
			}
		}
	}
	return block, int(bits.at+7) / 8
}
