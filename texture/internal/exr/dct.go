package exr

import (
	"math"
	"sync"

	"github.com/x448/float16"

	"github.com/spvrun/spvrun/internal/base/vec"
)

// A dctBlock is 8×8 coefficients or samples, row by row.
type dctBlock [64]float32

// readLossy reads one channel, or three as Y'CbCr. They are halves in a perceptual scale, in blocks of 8×8.
func (s *dwaStreams) readLossy(planes []plane) error {
	across, down := (planes[0].width+7)/8, (planes[0].height+7)/8
	count := across * down
	if len(s.dc) < 2*count*len(planes) {
		return errCorrupt
	}
	toLinear := perceptualToLinear()
	for i := range count {
		var blocks [3]dctBlock
		for c, p := range planes {
			blocks[c][0] = float16.Frombits(little.Uint16(s.dc[2*(c*count+i):])).Float32()
			if p.kind == uintSample || !s.readAC(&blocks[c]) {
				return errCorrupt
			}
			blocks[c].invert()
		}
		for k := 0; k < len(blocks[0]) && len(planes) == 3; k++ { // Rec. 709
			y, cb, cr := blocks[0][k], blocks[1][k], blocks[2][k]
			blocks[0][k] = y + float32(1.5747*cr)
			blocks[1][k] = y - float32(0.1873*cb) - float32(0.4682*cr)
			blocks[2][k] = y + float32(1.8556*cb)
		}
		for c, p := range planes {
			var halves [64]uint16
			for k, x := range blocks[c] {
				halves[k] = float16.Fromfloat32(x).Bits()
				if len(planes) == 3 || !p.isLinear {
					halves[k] = toLinear[halves[k]]
				}
			}
			p.setBlock(i%across*8, i/across*8, 8, halves[:])
		}
	}
	s.dc = s.dc[2*count*len(planes):]
	return nil
}

// readAC reads a block's other coefficients. A word 0xffNN stands for NN zeros, or if NN is 0 for all that are left.
func (s *dwaStreams) readAC(block *dctBlock) (ok bool) {
	for i := 1; i < len(block); {
		if len(s.ac) == 0 {
			return false
		}
		word := s.ac[0]
		s.ac = s.ac[1:]
		switch {
		case word == 0xff00:
			return true
		case word > 0xff00:
			i += int(word & 0xff)
		default:
			block[zigzag[i]] = float16.Frombits(word).Float32()
			i++
		}
	}
	return true
}

// zigzag gives the place of each coefficient, in JPEG's order.
var zigzag = [64]uint8{
	0, 1, 8, 16, 9, 2, 3, 10, 17, 24, 32, 25, 18, 11, 4, 5, 12, 19, 26, 33, 40, 48, 41, 34, 27, 20,
	13, 6, 7, 14, 21, 28,
	35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23, 30, 37, 44, 51, 58, 59, 52, 45, 38, 31, 39, 46,
	53, 60, 61, 54, 47, 55, 62, 63,
}

// cosines are the orthonormal basis of the transform, by frequency and then by place.
var cosines = sync.OnceValue(func() *[8][8]float32 {
	var basis [8][8]float32
	for place := range 8 {
		basis[0][place] = math.Sqrt2 / 4
		for frequency := 1; frequency < 8; frequency++ {
			_, cos := vec.SinCos(float64((2*place+1)*frequency) * (math.Pi / 16))
			basis[frequency][place] = float32(cos / 2)
		}
	}
	return &basis
})

// invert undoes the discrete cosine transform: along the rows, and after turning the block, again.
func (b *dctBlock) invert() {
	basis := cosines()
	for range 2 {
		var turned dctBlock
		for i, coefficient := range b {
			for place := 0; place < 8 && coefficient != 0; place++ {
				turned[8*place+i/8] += float32(coefficient * basis[i%8][place])
			}
		}
		*b = turned
	}
}

// perceptualToLinear maps each half: by a gamma of 2.2 up to 1, and exponentially from there on.
var perceptualToLinear = sync.OnceValue(func() *[1 << 16]uint16 {
	var table [1 << 16]uint16
	for bits := range table {
		half := float16.Frombits(uint16(bits))
		if !half.IsFinite() {
			continue
		}
		x := float64(half.Float32())
		linear := math.Pow(math.Abs(x), 2.2)
		if math.Abs(x) > 1 {
			linear = math.Exp(2.2 * (math.Abs(x) - 1))
		}
		table[bits] = float16.Fromfloat32(float32(math.Copysign(linear, x))).Bits()
	}
	return &table
})
