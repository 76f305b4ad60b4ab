package lower

import (
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/interp/ir"
)

// This file moves scalars between cells and a region, in as few accesses as it can.

// maxAccessWords is how many words one load or store can move.
const maxAccessWords = 4

// wordRun returns how many leaves from the first lie side by side in whole words and fit one access,
// and how many words they take.
func wordRun(y layout, leaves []leaf) (count, words int) {
	bytes := 0
	for i, f := range leaves {
		size := y.scalarSize(f.typ)
		if f.offset != leaves[0].offset+uint32(bytes) || bytes%min(size, 4) != 0 || bytes+size > 4*maxAccessWords {
			break
		}
		bytes += size
		if bytes%4 == 0 {
			count, words = i+1, bytes/4
		}
	}
	return count, words
}

func (l *lowerer) loadLeaves(r ir.Region, at ir.Int, y layout, leaves []leaf) []cell {
	cells := l.newCells(len(leaves))[:0]
	_, fixed := at.Constant()
	for len(leaves) > 0 {
		first := leaves[0].offset
		count, n := wordRun(y, leaves)
		var word func(offset uint32) ir.Int
		switch {
		case count == 0:
			size := y.scalarSize(leaves[0].typ)
			count, word = 1, func(offset uint32) ir.Int {
				return formats.LoadPartialWord(r, displace(at, offset), size)
			}
		case fixed || n == 1:
			// Separate loads from a fixed place are hoisted and dropped one by one.
			word = func(offset uint32) ir.Int {
				within := (offset - first) % 4
				return fromByte(r.Load(displace(at, offset-within)), within)
			}
		default:
			words := r.LoadWords(displace(at, first), n)
			word = func(offset uint32) ir.Int { return fromByte(words[(offset-first)/4], (offset-first)%4) }
		}
		cells = append(cells, l.fromWords(leaves[:count], word)...)
		leaves = leaves[count:]
	}
	return cells
}

// fromByte shifts byte n of a word to its low end.
func fromByte(word ir.Int, n uint32) ir.Int {
	if n == 0 {
		return word
	}
	return word.ShrConst(8 * int(n))
}

func storeLeaves(r ir.Region, at ir.Int, y layout, leaves []leaf, cells []cell) {
	for len(leaves) > 0 {
		count, _ := wordRun(y, leaves)
		place := displace(at, leaves[0].offset)
		words := make([]ir.Int, 0, maxAccessWords)
		for i, c := range cells[:max(count, 1)] {
			within := (leaves[i].offset - leaves[0].offset) % 4
			if within == 0 {
				words = appendBits(words, c)
			} else {
				words[len(words)-1] = words[len(words)-1].Or(c.word().ShlConst(8 * int(within)))
			}
		}
		switch {
		case count > 0:
			r.Store(place, words...)
		case leaves[0].typ == numeric.Int8:
			r.Store8(place, words[0])
		default:
			r.Store16(place, words[0])
		}
		leaves, cells = leaves[max(count, 1):], cells[max(count, 1):]
	}
}

// zeroPastEnd clears the cells of each access of loadLeaves that did not fit in r.
func (l *lowerer) zeroPastEnd(r ir.Region, at ir.Int, y layout, leaves []leaf, cells []cell) {
	_, fixed := at.Constant()
	for len(leaves) > 0 {
		count, words := wordRun(y, leaves)
		size := 4 * words
		if count == 0 || fixed && y.scalarSize(leaves[0].typ) >= 4 {
			count, size = 1, y.scalarSize(leaves[0].typ)
		}
		inside := fits(r, displace(at, leaves[0].offset), size)
		for i, c := range cells[:count] {
			cells[i].Scalar = numeric.Select(inside, c.Scalar, numeric.Const(l.b, c.Type, 0))
		}
		leaves, cells = leaves[count:], cells[count:]
	}
}

// fits holds where size bytes from at lie inside r.
func fits(r ir.Region, at ir.Int, size int) ir.Bool {
	last := at.Const(int32(size - 1))
	return at.LessU(r.Size().MaxU(last).Sub(last))
}
