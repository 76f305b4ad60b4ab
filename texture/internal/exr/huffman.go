package exr

import "encoding/binary"

const (
	maxCodeBits   = 58
	quickBits     = 12
	symbolLimit   = 1<<16 + 1 // every word, and one symbol for runs
	huffmanHeader = 20
)

// huffman is PIZ's canonical code, in which longer codes have smaller values.
type huffman struct {
	first   [maxCodeBits + 1]uint64   // the first code of each length
	symbols [maxCodeBits + 1][]uint32 // those of each length, ascending
	quick   [1 << quickBits]uint32    // symbol<<8 | length, by the next bits; 0 for a longer code
}

// bitReader reads from the top bit of each byte, and gives zeros past the end.
type bitReader struct {
	data []byte
	at   uint64
}

// peek returns the next 64 bits.
func (r *bitReader) peek() uint64 {
	rest := r.data[min(r.at/8, uint64(len(r.data))):]
	if len(rest) < 9 {
		var padded [9]byte
		copy(padded[:], rest)
		rest = padded[:]
	}
	shift := r.at % 8
	return binary.BigEndian.Uint64(rest)<<shift | uint64(rest[8])>>(8-shift)
}

func (r *bitReader) read(n uint64) uint32 {
	bits := r.peek() >> (64 - n)
	r.at += n
	return uint32(bits)
}

// decode fills words from a code table and the coded words. The last symbol
// stands for a run: the word before it, as many more times as the next byte says.
func (h *huffman) decode(words []uint16, src []byte) error {
	if len(src) < huffmanHeader {
		return errCorrupt
	}
	lowest := little.Uint32(src)
	run := little.Uint32(src[4:])
	size := uint64(little.Uint32(src[12:]))
	r := bitReader{data: src[huffmanHeader:]}
	if lowest > run || run >= symbolLimit || !h.readTable(&r, lowest, run) {
		return errCorrupt
	}
	r.at = (r.at + 7) &^ 7
	end := r.at + size
	for i := 0; i < len(words); {
		symbol, ok := h.next(&r)
		switch {
		case !ok || r.at > end:
			return errCorrupt
		case symbol != run:
			words[i] = uint16(symbol)
			i++
			continue
		}
		count := int(r.read(8))
		if i == 0 || count > len(words)-i {
			return errCorrupt
		}
		for ; count > 0; count, i = count-1, i+1 {
			words[i] = words[i-1]
		}
	}
	if r.at > 8*uint64(len(r.data)) {
		return errCorrupt
	}
	return nil
}

func (h *huffman) next(r *bitReader) (symbol uint32, ok bool) {
	bits := r.peek()
	if entry := h.quick[bits>>(64-quickBits)]; entry != 0 {
		r.at += uint64(entry & 0xff)
		return entry >> 8, true
	}
	for length := uint64(quickBits + 1); length <= maxCodeBits; length++ {
		n := bits>>(64-length) - h.first[length]
		if n < uint64(len(h.symbols[length])) {
			r.at += length
			return h.symbols[length][n], true
		}
	}
	return 0, false
}

// readTable reads six bits of length for each symbol. Values past the longest stand for runs of unused symbols.
func (h *huffman) readTable(r *bitReader, lowest, highest uint32) bool {
	for length := range h.symbols {
		h.symbols[length] = h.symbols[length][:0]
	}
	for symbol := lowest; symbol <= highest; symbol++ {
		length := r.read(6)
		switch {
		case r.at > 8*uint64(len(r.data)):
			return false
		case length == 63:
			symbol += r.read(8) + 5
		case length > maxCodeBits:
			symbol += length - maxCodeBits
		default:
			h.symbols[length] = append(h.symbols[length], symbol)
		}
	}
	clear(h.quick[:])
	var code uint64
	for length := maxCodeBits; length > 0; length-- {
		h.first[length] = code
		code += uint64(len(h.symbols[length]))
		if code > 1<<length {
			return false
		}
		code /= 2
		if length <= quickBits {
			h.fillQuick(length)
		}
	}
	return true
}

func (h *huffman) fillQuick(length int) {
	spare := quickBits - length
	entries := h.quick[h.first[length]<<spare:]
	for i := range len(h.symbols[length]) << spare {
		entries[i] = h.symbols[length][i>>spare]<<8 | uint32(length)
	}
}
