package x86

import "github.com/spvrun/spvrun/interp/internal/jit"

// loadQuarter loads 128 bits of d. The first clears the rest.
func (t *target) loadQuarter(d reg, from rm, quarter int) {
	if quarter == 0 {
		t.sized(vmovups, xmm, d, 0, from)
	} else {
		t.opImm(vinsertf128, d, d, from, byte(quarter))
	}
}

// loadRecords reads 2 to 4 words in each lane from each base, with scalar loads and shuffles, as the results
// from first on.
func (t *target) loadRecords(offsets rm, words, first int, bases ...rm) {
	if len(bases) == 1 {
		results, temp := make([]reg, words), jit.NoReg
		for word := range results {
			results[word] = t.Fresh(first + word)
		}
		if words < 4 {
			temp = t.Temp()
		}
		t.fillRecord(results, temp, offsets, bases[0])
		return
	}
	rows := t.freshRows(words, first, len(bases))
	for i := 0; words < 4 && i < len(rows); i++ {
		rows[i][2] = t.Temp()
	}
	t.fillRows(rows, words, offsets, bases)
}

// fillRecord reads 2 to 4 words in each lane. For fewer than four it overwrites temp.
func (t *target) fillRecord(results []reg, temp reg, offsets, base rm) {
	rows := [][4]reg{{results[0], results[1], temp}}
	if len(results) == 4 {
		rows[0] = [4]reg(results)
	}
	t.fillRows(rows, len(results), offsets, []rm{base})
	if len(results) == 3 {
		rows[0][1] = results[2]
		t.loadPairs(rows, offsets, []rm{base.plus(4)})
		t.opImm(vshufps, results[2], temp, direct(results[2]), oddWords)
	}
}

// freshRows returns the registers for the first two or four of each row's words.
func (t *target) freshRows(words, first, count int) [][4]reg {
	rows := make([][4]reg, count)
	for row := range rows {
		for k := range words &^ 1 {
			rows[row][k] = t.Fresh(first + row*words + k)
		}
	}
	return rows
}

// fillRows reads four words in each lane from each base, or else two.
// For two, register 2 of each row is a temporary one.
func (t *target) fillRows(rows [][4]reg, words int, offsets rm, bases []rm) {
	if words < 4 {
		t.loadPairs(rows, offsets, bases)
		for _, row := range rows {
			t.opImm(vshufps, row[0], row[2], direct(row[1]), evenWords)
			t.opImm(vshufps, row[1], row[2], direct(row[1]), oddWords)
		}
		return
	}
	for lane := range t.Lanes {
		t.scalar(mov, rax, offsets.plus(int32(4*lane)))
		for row, base := range bases {
			t.loadQuarter(rows[row][lane%4], base.indexed(rax, 0), lane/4)
		}
	}
	for _, row := range rows {
		t.transpose(row, row)
	}
}

// loadPairs reads two words in each lane: lanes 0 and 1 of each quad into register 2 of a row,
// and lanes 2 and 3 into register 1.
func (t *target) loadPairs(rows [][4]reg, offsets rm, bases []rm) {
	for lane := 0; lane < t.Lanes; lane += 2 {
		t.scalar(mov, rax, offsets.plus(int32(4*lane)))
		t.scalar(mov, rcx, offsets.plus(int32(4*lane+4)))
		for row, base := range bases {
			d, quarter := rows[row][2-lane/2%2], lane/4
			if !t.avx512 {
				t.insert(vpbroadcastq, d, base.indexed(rax, 0), quarter == 0, 0x30)
				t.insert(vpbroadcastq, d, base.indexed(rcx, 0), false, 0x0c<<(4*quarter))
				continue
			}
			pair := t.scratch
			if quarter == 0 {
				pair = d
			}
			t.sized(vmovq, xmm, pair, 0, base.indexed(rax, 0))
			t.sized(vmovhps, xmm, pair, pair, base.indexed(rcx, 0))
			if quarter > 0 {
				t.loadQuarter(d, direct(pair), quarter)
			}
		}
	}
}

// transpose turns the 4×4 words of each quarter of in into out, which may be in.
func (t *target) transpose(out, in [4]reg) {
	t.op(vunpcklps, t.scratch, in[0], direct(in[1]))
	t.op(vunpckhps, out[1], in[0], direct(in[1]))
	t.op(vunpcklps, out[0], in[2], direct(in[3]))
	t.op(vunpckhps, out[3], in[2], direct(in[3]))
	t.opImm(vshufps, out[2], out[1], direct(out[3]), lowPairs)
	t.opImm(vshufps, out[3], out[1], direct(out[3]), highPairs)
	t.opImm(vshufps, out[1], t.scratch, direct(out[0]), highPairs)
	t.opImm(vshufps, out[0], t.scratch, direct(out[0]), lowPairs)
}
