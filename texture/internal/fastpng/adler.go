package fastpng

// adler is the Adler-32 state of a piece of data, in a form in which pieces
// join: the sum of its bytes, the sum of those running sums, and its length.
type adler struct{ sum, sums, length uint64 }

const adlerModulus = 65521

// then is the state of a's data followed by b's.
func (a adler) then(b adler) adler {
	return adler{
		(a.sum + b.sum) % adlerModulus,
		(a.sums + a.sum*b.length + b.sums) % adlerModulus,
		(a.length + b.length) % adlerModulus,
	}
}

// value is the checksum, whose sum starts at 1.
func (a adler) value() uint32 {
	a = adler{sum: 1}.then(a)
	return uint32(a.sums<<16 | a.sum)
}

// adlerOf takes a band, whose sums fit 64 bits. It keeps the even and the odd
// bytes of each word in 16-bit lanes, for as many words as cannot overflow them.
func adlerOf(data []byte) adler {
	const words, lanes = 16, 0x00ff00ff00ff00ff
	a := adler{length: uint64(len(data))}
	for ; len(data) >= 8*words; data = data[8*words:] {
		block := (*[8 * words]byte)(data)
		var even, odd, earlier uint64
		for i := 0; i < len(block); i += 8 {
			word := little.Uint64(block[i : i+8])
			earlier += even + odd
			even, odd = even+word&lanes, odd+word>>8&lanes
		}
		// A byte counts once for each from itself to the end: 8 for each later word, and 8 to 1 in its own.
		a.sums += 8*words*a.sum + 8*weigh(earlier, 1, 1, 1, 1) + weigh(even, 8, 6, 4, 2) + weigh(odd, 7, 5, 3, 1)
		a.sum += weigh(even+odd, 1, 1, 1, 1)
	}
	for _, b := range data {
		a.sum += uint64(b)
		a.sums += a.sum
	}
	return adler{}.then(a)
}

func weigh(lanes, w0, w1, w2, w3 uint64) uint64 {
	return lanes&0xffff*w0 + lanes>>16&0xffff*w1 + lanes>>32&0xffff*w2 + lanes>>48*w3
}
