package x86

import (
	"github.com/spvrun/spvrun/interp/internal/jit"
	"github.com/spvrun/spvrun/interp/ir"
)

// windowSide is the texels along each side of a window.
const windowSide = 8

func (t *target) halves(x, y uint32) rm { return t.vector(func(int) uint32 { return x | y<<16 }) }

// loadWindow reads the 8×8 texels around the middle of the lanes, and permutes each lane's 2×2 out of them.
// That takes half the instructions of loading lane by lane, which apart does if some lane is outside.
func (t *target) loadWindow(offsets, pitch reg, temps [2]reg, rows [][4]reg, apart func()) {
	planes := [][4]reg{{temps[0], temps[1], t.Temp(), t.Temp()}} // for each word of a texel: two rows a register
	if t.Current.Words == 4 {
		planes = append(planes, [4]reg{t.Temp(), t.Temp(), t.Temp(), t.Temp()})
	}
	hint := t.Load(t.Arg(3))
	high := t.MaskTemp()
	low := t.MaskTemp()
	place := rows[0][0]
	done := t.NewLabel()
	miss := t.Aside(func() {
		apart()
		t.Jump(done)
	})
	t.proposeWindow(place, hint)
	t.checkWindow(place, offsets, pitch, temps[0], [2]reg{high, low}, miss)
	t.readWindow(planes, rows[0][1])

	t.op(vpmaddwd, place, place, t.halves(1, windowSide))
	t.op(vpaddd, rows[1][0], place, t.splat(windowSide))
	for _, row := range rows {
		t.op(vptestmd, high, row[0], t.splat(windowSide*windowSide/2))
		t.maskMove(knotw, low, direct(high))
		for k := int(t.Current.Words) - 1; k >= 0; k-- {
			if k > 0 {
				t.op(vpaddd, row[k], row[0], t.splat(uint32(k/len(planes))))
			}
			plane := planes[k%len(planes)]
			t.masked(vpermi2d, row[k], plane[0], direct(plane[1]), merging(low))
			t.masked(vpermi2d, row[k], plane[2], direct(plane[3]), merging(high))
		}
	}
	t.Bind(done)
}

// proposeWindow gives each lane its column and row, as two halves, in a window centred between the first lane and the
// last.
func (t *target) proposeWindow(place, hint reg) {
	t.load(place, t.splat(uint32(t.Lanes-1)))
	t.op(vpermd, place, place, direct(hint))
	t.op(vpbroadcastd, t.scratch, 0, direct(hint))
	t.op(vpavgw, t.scratch, t.scratch, direct(place))
	t.op(vpaddw, place, hint, t.halves(windowSide/2-1, windowSide/2-1))
	t.op(vpsubw, place, place, direct(t.scratch))
	t.op(vpminuw, place, place, t.halves(windowSide-2, windowSide-2))
}

// checkWindow jumps to miss unless all lanes' offsets agree on the window's corner, and it lies in the region.
// It leaves the corner's address in rax and the pitch in rcx.
func (t *target) checkWindow(place, offsets, pitch, temp reg, differs [2]reg, miss jit.Label) {
	const maxPitch = 1<<15 - 1 // it is multiplied as a signed half
	corner, texelBytes := t.scratch, 2*int(t.Current.Words)
	t.shift(shiftLeft, corner, pitch, 16)
	t.op(vpor, corner, corner, t.splat(uint32(texelBytes)))
	t.op(vpmaddwd, corner, corner, direct(place))
	t.op(vpsubd, corner, offsets, direct(corner))
	t.op(vpbroadcastd, temp, 0, direct(corner))
	t.opImm(vpcmpd, differs[0], corner, direct(temp), notEqual)
	if t.Inst(t.Arg(2)).Is(ir.Uniform) {
		differs[1] = differs[0]
	} else {
		t.op(vpbroadcastd, temp, 0, direct(pitch))
		t.opImm(vpcmpd, differs[1], pitch, direct(temp), notEqual)
	}
	t.maskMove(kortestw, differs[0], direct(differs[1]))
	t.jumpIf(notZero, miss)
	t.lowWord(rax, corner)
	t.lowWord(rcx, pitch)
	t.immediate(cmp, direct(rcx), maxPitch)
	t.jumpIf(above, miss)
	t.scalar(quadWords|lea, rdx, memory(rax, 0).indexed(rcx, 3))
	t.scalar(movsxd, r11, t.limit(texelBytes*windowSide))
	t.scalar(quadWords|cmp, rdx, direct(r11))
	t.jumpIf(greater, miss)
	t.scalar(quadWords|add, rax, direct(regionBase))
}

// readWindow fills the planes from the rows at rax. It overwrites evens.
func (t *target) readWindow(planes [][4]reg, evens reg) {
	if len(planes) > 1 {
		t.load(evens, t.vector(func(lane int) uint32 { return uint32(2 * lane) }))
	}
	upper, lower := memory(rax, 0), memory(rax, 0).indexed(rcx, 0)
	for i, pair := range planes[0] {
		if i > 0 {
			t.scalar(quadWords|lea, rax, upper.indexed(rcx, 1))
		}
		if len(planes) == 1 {
			t.sized(vmovups, ymm, pair, 0, upper)
			t.opImm(vinsertf256, pair, pair, lower, 1)
			continue
		}
		t.load(pair, upper)
		t.load(t.scratch, lower)
		t.op(vpor, planes[1][i], evens, t.splat(1))
		t.op(vpermi2d, planes[1][i], pair, direct(t.scratch))
		t.op(vpermt2d, pair, evens, direct(t.scratch))
	}
}
