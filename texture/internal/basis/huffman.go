package basis

import (
	"errors"
	"fmt"
	"math/bits"
)

var (
	errTruncated = errors.New("the data ends too soon")
	errBadCode   = errors.New("the data has a code that is not in its Huffman table")
)

// bitReader reads from the lowest bit of each byte. After a fault it gives zeros, and keeps the first error.
type bitReader struct {
	data   []byte
	buffer uint64
	held   uint // bits in the buffer
	err    error
}

func (r *bitReader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// peek returns at least 16 bits, with zeros past the end.
func (r *bitReader) peek() uint64 {
	if r.held < 16 {
		for ; r.held <= 56 && len(r.data) > 0; r.held += 8 {
			r.buffer, r.data = r.buffer|uint64(r.data[0])<<r.held, r.data[1:]
		}
	}
	return r.buffer
}

func (r *bitReader) skip(n uint) {
	if n > r.held {
		r.fail(errTruncated)
		n = r.held
	}
	r.buffer, r.held = r.buffer>>n, r.held-n
}

// bits reads up to 16 bits.
func (r *bitReader) bits(n uint) int {
	v := r.peek() & (1<<n - 1)
	r.skip(n)
	return int(v)
}

// count reads a number stored in chunks of n bits, each followed by a bit that says whether more come.
func (r *bitReader) count(n uint) int64 {
	var v int64
	for shift := uint(0); shift < 32; shift += n {
		v |= int64(r.bits(n)) << shift
		if r.bits(1) == 0 {
			return v
		}
	}
	r.fail(errors.New("the length of a run has more than 32 bits"))
	return 0
}

const (
	maxCodeBits   = 16
	shortCodeBits = 10
)

// huffman is a canonical code, as in Deflate.
type huffman struct {
	short   [1 << shortCodeBits]struct{ symbol, length uint16 } // by the next bits of input
	counts  [maxCodeBits + 1]int                                // of codes of each length
	symbols []uint16                                            // in the order of their codes
}

func (r *bitReader) symbol(h *huffman) int {
	next := r.peek()
	entry := h.short[next%(1<<shortCodeBits)]
	if entry.length != 0 {
		r.skip(uint(entry.length))
		return int(entry.symbol)
	}
	rank, shorter := 0, 0 // of the code among those of its length; the number of shorter ones
	for length := uint(1); length <= maxCodeBits; length, next = length+1, next>>1 {
		rank = rank<<1 | int(next&1)
		if rank < h.counts[length] {
			r.skip(length)
			return int(h.symbols[shorter+rank])
		}
		rank, shorter = rank-h.counts[length], shorter+h.counts[length]
	}
	r.fail(errBadCode)
	return 0
}

// newHuffman takes the length of each symbol's code, which is zero if it has none.
func (r *bitReader) newHuffman(lengths []uint8) *huffman {
	h := &huffman{symbols: make([]uint16, len(lengths))}
	for _, length := range lengths {
		h.counts[length]++
	}
	var code, place [maxCodeBits + 1]int // of the next symbol of each length
	for length := 2; length <= maxCodeBits; length++ {
		code[length] = (code[length-1] + h.counts[length-1]) << 1
		place[length] = place[length-1] + h.counts[length-1]
	}
	if code[maxCodeBits]+h.counts[maxCodeBits] > 1<<maxCodeBits {
		r.fail(errors.New("a Huffman table has more codes than its lengths allow"))
		return new(huffman)
	}
	for symbol, length := range lengths {
		if length == 0 {
			continue
		}
		h.symbols[place[length]] = uint16(symbol)
		if length <= shortCodeBits {
			reversed := int(bits.Reverse16(uint16(code[length])) >> (16 - length)) // as the input has it
			for i := reversed; i < len(h.short); i += 1 << length {
				h.short[i].symbol, h.short[i].length = uint16(symbol), uint16(length)
			}
		}
		code[length]++
		place[length]++
	}
	return h
}

// lengthCodeOrder is the order in which the code for code lengths is stored.
var lengthCodeOrder = [...]uint8{17, 18, 19, 20, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15, 16}

// lengthRuns describes symbols 17 to 20 of that code.
var lengthRuns = [...]struct {
	extraBits uint
	least     int
	repeats   bool // the previous length, rather than zero
}{{3, 3, false}, {7, 11, false}, {2, 3, true}, {7, 7, true}}

// huffman reads a compressed table.
func (r *bitReader) huffman() *huffman {
	total := r.bits(14)
	if total == 0 {
		return new(huffman)
	}
	lengthCode := r.lengthCode()
	lengths := make([]uint8, 0, total)
	for len(lengths) < total && r.err == nil {
		symbol := r.symbol(lengthCode)
		if symbol <= maxCodeBits {
			lengths = append(lengths, uint8(symbol))
			continue
		}
		run, length := lengthRuns[symbol-maxCodeBits-1], uint8(0)
		if run.repeats && len(lengths) > 0 {
			length = lengths[len(lengths)-1]
		}
		n := run.least + r.bits(run.extraBits)
		if run.repeats && length == 0 || len(lengths)+n > total {
			r.fail(errors.New("a Huffman table has a run of code lengths that is out of place"))
		}
		for range n {
			lengths = append(lengths, length)
		}
	}
	return r.newHuffman(lengths)
}

func (r *bitReader) lengthCode() *huffman {
	var lengths [len(lengthCodeOrder)]uint8
	n := r.bits(5)
	if n > len(lengths) {
		r.fail(fmt.Errorf("a Huffman table has %d length codes; the most is %d", n, len(lengths)))
		n = 0
	}
	for _, symbol := range lengthCodeOrder[:n] {
		lengths[symbol] = uint8(r.bits(3))
	}
	return r.newHuffman(lengths[:])
}
