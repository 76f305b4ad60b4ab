package x86

import "github.com/spvrun/spvrun/interp/ir"

// secondRow holds the region's address plus the pitch.
const secondRow = r10

func (t *target) loadRows() {
	base := t.openRegion()
	words := int(t.Current.Words)
	uniformPitch := t.Inst(t.Arg(2)).Is(ir.Uniform)
	t.readAhead(base)
	offsets, pitch, temps := t.displaced(), t.Load(t.Arg(2)), [2]reg{t.Temp(), t.Temp()}
	bases, lists := []rm{base, base}, []rm{scratchMemory(0), scratchMemory(1)}
	if uniformPitch {
		bases[1], lists[1] = memory(secondRow, 0), lists[0]
	}
	// listOffsets stores the offsets that fit, for scalar loads.
	listOffsets := func(limit rm) {
		safeOffsets, safePitch := temps[0], temps[1]
		t.op(vpbroadcastd, safeOffsets, 0, limit)
		t.op(vpminud, safePitch, safeOffsets, direct(pitch))
		t.op(vpsubd, safeOffsets, safeOffsets, direct(safePitch))
		t.op(vpminud, safeOffsets, safeOffsets, direct(offsets))
		t.store(lists[0], safeOffsets)
		if uniformPitch {
			t.lowWord(secondRow, safePitch)
			t.scalar(quadWords|add, secondRow, direct(regionBase))
		} else {
			t.op(vpaddd, safeOffsets, safeOffsets, direct(safePitch))
			t.store(lists[1], safeOffsets)
		}
	}
	limit := t.limit(4 * words)
	hasHint := len(t.Args) > 3
	if hasHint && t.avx512 && !t.Current.Is(ir.Uniform) {
		rows := t.freshRows(words, 0, 2)
		if words == 2 {
			rows[0][2], rows[1][2] = temps[0], temps[1]
		}
		t.loadWindow(offsets, pitch, temps, rows, func() {
			listOffsets(limit)
			if uniformPitch {
				t.fillRows(rows, words, lists[0], bases)
			} else {
				t.fillRows(rows[:1], words, lists[0], bases[:1])
				t.fillRows(rows[1:], words, lists[1], bases[1:])
			}
		})
		return
	}
	listOffsets(limit)
	t.Release()
	if uniformPitch && (words == 2 || t.avx512) {
		t.loadRecords(lists[0], words, 0, bases...)
		return
	}
	for row := range bases {
		t.loadRecords(lists[row], words, row*words, bases[row])
	}
}
