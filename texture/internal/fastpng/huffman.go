package fastpng

import (
	"math/bits"
	"slices"
)

// codeLengths gives every symbol, counted or not, a Huffman code of at most maxBits.
func codeLengths(counts *[symbols]uint32) (lengths [symbols]uint8) {
	for floor := uint32(1); ; floor *= 2 { // raising the rarest symbols makes the tree shallower
		var leaves [symbols]uint32
		for symbol, count := range counts {
			leaves[symbol] = max(4*count, floor)<<9 | uint32(symbol)
		}
		slices.Sort(leaves[:])
		depths := treeDepths(&leaves)
		if depths[0] <= maxBits {
			for i, leaf := range &leaves {
				lengths[leaf&511] = depths[i]
			}
			return lengths
		}
	}
}

// treeDepths takes weights<<9 in ascending order. Inner nodes are made in
// ascending order too, so the lightest node heads one of two queues.
func treeDepths(leaves *[symbols]uint32) (depths [2*symbols - 1]uint8) {
	var weights [len(depths)]uint32
	var parents [len(depths)]uint16
	for i, leaf := range leaves {
		weights[i] = leaf >> 9
	}
	leaf, inner := 0, symbols
	for node := symbols; node < len(depths); node++ {
		for range 2 {
			queue := &inner
			if leaf < symbols && (inner == node || weights[leaf] <= weights[inner]) {
				queue = &leaf
			}
			weights[node] += weights[*queue]
			parents[*queue] = uint16(node)
			*queue++
		}
	}
	for node := len(depths) - 2; node >= 0; node-- {
		depths[node] = depths[parents[node]] + 1
	}
	return depths
}

// canonicalCodes follows RFC 1951, section 3.2.2, and reverses each code for a writer.
func canonicalCodes(lengths [symbols]uint8) (codes [symbols]code) {
	var count, next [maxBits + 1]uint16
	for _, length := range lengths {
		count[length]++
	}
	for length := 1; length <= maxBits; length++ {
		next[length] = (next[length-1] + count[length-1]) << 1
	}
	for symbol, length := range lengths {
		codes[symbol] = newCode(uint64(bits.Reverse16(next[length])>>(16-length)), uint(length))
		next[length]++
	}
	return codes
}
