package x86

import "github.com/spvrun/spvrun/internal/ir"

// secondRow holds the region's address plus the pitch.
const secondRow = r10

func (t *target) loadRows() {
	base, words, uniformPitch := t.openRegion(), int(t.Current.Words), t.Inst(t.Arg(2)).Is(ir.Uniform)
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
	if words == 2 && t.avx512 && !t.Current.Is(ir.Uniform) {
		rows := [][4]reg{{t.Fresh(0), t.Fresh(1), temps[0]}, {t.Fresh(2), t.Fresh(3), temps[1]}}
		t.loadWindow(offsets, pitch, uniformPitch, rows, func() {
			listOffsets(limit)
			if uniformPitch {
				t.loadPairs(rows, lists[0], bases)
			} else {
				t.loadPairs(rows[:1], lists[0], bases[:1])
				t.loadPairs(rows[1:], lists[1], bases[1:])
			}
			t.splitPairs(rows)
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

// loadWindow reads the 8×8 words around the middle of the lanes, and permutes each lane's 2×2 out of them.
// The hint only proposes the window: if the offsets do not bear it out, apart runs.
func (t *target) loadWindow(offsets, pitch reg, uniformPitch bool, rows [][4]reg, apart func()) {
	const side, maxPitch = 8, 1<<15 - 1
	halves := func(x, y uint32) rm { return t.vector(func(int) uint32 { return x | y<<16 }) }
	hint, high, low := t.Load(t.Arg(3)), t.MaskTemp(), t.MaskTemp()
	place, corner, window := rows[0][0], t.scratch, [4]reg{rows[0][2], rows[1][2], t.Temp(), t.Temp()}
	done := t.NewLabel()
	miss := t.Aside(func() {
		apart()
		t.Jump(done)
	})

	t.load(place, t.splat(15))
	t.op(vpermd, place, place, direct(hint))
	t.op(vpbroadcastd, corner, 0, direct(hint))
	t.op(vpavgw, corner, corner, direct(place))
	t.op(vpaddw, place, hint, halves(side/2-1, side/2-1))
	t.op(vpsubw, place, place, direct(corner))
	t.op(vpminuw, place, place, halves(side-2, side-2))

	t.shift(shiftLeft, corner, pitch, 16)
	t.op(vpor, corner, corner, t.splat(4))
	t.op(vpmaddwd, corner, corner, direct(place))
	t.op(vpsubd, corner, offsets, direct(corner))
	t.op(vpbroadcastd, window[0], 0, direct(corner))
	t.opImm(vpcmpd, high, corner, direct(window[0]), notEqual)
	differs := high
	if !uniformPitch {
		differs = low
		t.op(vpbroadcastd, window[0], 0, direct(pitch))
		t.opImm(vpcmpd, differs, pitch, direct(window[0]), notEqual)
	}
	t.maskMove(kortestw, high, direct(differs))
	t.jumpIf(notZero, miss)
	t.lowWord(rax, corner)
	t.lowWord(rcx, pitch)
	t.immediate(cmp, direct(rcx), maxPitch)
	t.jumpIf(above, miss)
	t.scalar(quadWords|lea, rdx, memory(rax, 0).indexed(rcx, 3))
	t.scalar(movsxd, r11, t.limit(4*side))
	t.scalar(quadWords|cmp, rdx, direct(r11))
	t.jumpIf(greater, miss)

	t.scalar(quadWords|add, rax, direct(regionBase))
	for i, pair := range window {
		if i > 0 {
			t.scalar(quadWords|lea, rax, memory(rax, 0).indexed(rcx, 1))
		}
		t.sized(vmovups, ymm, pair, 0, memory(rax, 0))
		t.opImm(vinsertf256, pair, pair, memory(rax, 0).indexed(rcx, 0), 1)
	}
	t.op(vpmaddwd, place, place, halves(1, side))
	t.op(vpaddd, rows[1][0], place, t.splat(side))
	for _, row := range rows {
		t.op(vpaddd, row[1], row[0], t.splat(1))
		t.op(vptestmd, high, row[0], t.splat(side*side/2))
		t.maskMove(knotw, low, direct(high))
		for _, index := range row[:2] {
			t.masked(vpermi2d, index, window[0], direct(window[1]), merging(low))
			t.masked(vpermi2d, index, window[2], direct(window[3]), merging(high))
		}
	}
	t.Bind(done)
}
