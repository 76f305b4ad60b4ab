package fastpng

import (
	"math/bits"
	"slices"
)

// A band is one deflate block (RFC 1951), taken eight bytes at a time. A word
// that equals the one before it joins a match at distance 8, and any other is
// eight literals. Filtered renders have little else for a matcher to find.
const (
	endOfBlock = 256
	symbols    = 286
	maxRun     = 32 // words in one match
	maxBits    = 14 // in one code, so that four fit beside the 7 that may wait in a writer
)

// deflate returns the filtered bytes as blocks that end on a byte, and are not the last.
func (e *bandEncoder) deflate() []byte {
	data := e.filtered
	table := newTable(survey(data))
	room := len(data)*maxBits/8 + 256
	e.deflated = slices.Grow(e.deflated[:0], room)[:room]
	w := table.writeHeader(writer{}, e.deflated)
	w = table.writeWords(w, e.deflated, data)
	for _, b := range data[len(data)&^7:] {
		w = w.add(table.codes[b]).flush(e.deflated)
	}
	w = w.add(table.codes[endOfBlock]).add(newCode(0, 3)).flush(e.deflated) // an empty stored block aligns the output
	return append(e.deflated[:w.at+int(w.count+7)/8], 0, 0, 0xff, 0xff)
}

// run counts the words at the start of data, up to maxRun, that equal word.
func run(data []byte, word uint64) int {
	n := 0
	for n < maxRun && len(data) >= 8 && little.Uint64(data) == word {
		n, data = n+1, data[8:]
	}
	return n
}

// survey estimates how often each symbol occurs, from a sample if the band is large.
func survey(data []byte) *[symbols]uint32 {
	const piece = 8 + 8*maxRun
	var counts [symbols]uint32
	stride := max(piece, len(data)/64|1)
	for at := 0; at+8 <= len(data); at += stride {
		sample := data[at:min(at+piece, len(data))]
		for previous := little.Uint64(sample); len(sample) >= 16; previous = little.Uint64(sample) {
			if n := run(sample[8:], previous); n > 0 {
				symbol, _ := lengthSymbol(8 * n)
				counts[symbol]++
				sample = sample[8*n:]
				continue
			}
			sample = sample[8:]
			for _, b := range sample[:8] {
				counts[b]++
			}
		}
	}
	return &counts
}

// lengthSymbol returns the symbol of a match of up to 257 bytes, and its extra bits.
func lengthSymbol(length int) (int, code) {
	n := uint(length - 3)
	extra := uint(max(bits.Len(n), 3) - 3)
	return endOfBlock + 1 + int(4*extra+n>>extra), newCode(uint64(n&(1<<extra-1)), extra)
}

// code is some bits, above a byte that counts them.
type code uint64

func newCode(bits uint64, count uint) code { return code(bits<<8 | uint64(count)) }

func (c code) then(next code) code { return c + next>>8<<(8+c&63) + next&0xff }

// writer is small enough to live in registers, so it is passed by value.
type writer struct {
	bits  uint64
	count uint
	at    int
}

func (w writer) add(c code) writer {
	return writer{w.bits | uint64(c>>8)<<(w.count&63), w.count + uint(uint8(c)), w.at}
}

func (w writer) flush(out []byte) writer {
	little.PutUint64(out[w.at:w.at+8], w.bits)
	return writer{w.bits >> (w.count & 56), w.count & 7, w.at + int(w.count/8)}
}

// table has the codes of one block.
type table struct {
	codes [symbols]code
	runs  [maxRun + 1]code // a whole match, by its words
}

// distance8 is the second of two one-bit distance codes, which covers 7 and 8, and its extra bit.
const distance8, distanceSymbols = code(0b11<<8 | 2), 6

func newTable(counts *[symbols]uint32) *table {
	t := &table{codes: canonicalCodes(codeLengths(counts))}
	for n := 1; n <= maxRun; n++ {
		symbol, extra := lengthSymbol(8 * n)
		t.runs[n] = t.codes[symbol].then(extra).then(distance8)
	}
	return t
}

// writeHeader lists each code's length in four bits.
func (t *table) writeHeader(w writer, out []byte) writer {
	const dynamicBlock, lengthSymbols = 0b100, 19
	w = w.add(newCode(dynamicBlock, 3)).add(newCode(symbols-257, 5)).add(newCode(distanceSymbols-1, 5)).add(newCode(lengthSymbols-4, 4))
	w = w.add(newCode(0, 9)) // the three symbols for repeats are unused
	for range lengthSymbols - 3 {
		w = w.add(newCode(4, 3)).flush(out)
	}
	length := func(n uint8) { w = w.add(newCode(uint64(bits.Reverse8(n)>>4), 4)).flush(out) }
	for _, c := range &t.codes {
		length(uint8(c))
	}
	for _, n := range [distanceSymbols]uint8{0: 1, distanceSymbols - 1: 1} {
		length(n)
	}
	return w
}

func (t *table) writeWords(w writer, out, data []byte) writer {
	if len(data) < 8 {
		return w
	}
	codes := &t.codes
	for previous := ^little.Uint64(data); len(data) >= 8; {
		word := little.Uint64(data)
		if word == previous {
			n := run(data, word)
			w, data = w.add(t.runs[n]).flush(out), data[8*n:]
			continue
		}
		w = w.add(codes[data[0]]).add(codes[data[1]]).add(codes[data[2]]).add(codes[data[3]]).flush(out)
		w = w.add(codes[data[4]]).add(codes[data[5]]).add(codes[data[6]]).add(codes[data[7]]).flush(out)
		previous, data = word, data[8:]
	}
	return w
}
