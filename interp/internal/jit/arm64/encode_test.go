package arm64

import (
	"encoding/binary"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/arch/arm64/arm64asm"

	"github.com/spvrun/spvrun/interp/internal/jit"
)

// disassemble returns what an independent decoder reads in the code that emit assembles.
func disassemble(t *testing.T, emit func(a *assembler)) string {
	t.Helper()
	var a assembler
	start := a.NewLabel()
	emit(&a)
	code, _ := a.Finish(start)
	var lines []string
	for ; len(code) > 0; code = code[4:] {
		in, err := arm64asm.Decode(code)
		if err != nil {
			t.Fatalf("% x: %v", code[:4], err)
		}
		lines = append(lines, strings.TrimSpace(arm64asm.GNUSyntax(in)))
	}
	return strings.Join(lines, "; ")
}

func TestOpcodes(t *testing.T) {
	for operands, ops := range map[string]map[string]opcode{
		"v1.4s, v18.4s, v27.4s": {
			"add": add, "sub": sub, "mul": mul, "mla": mla, "smax": smax, "smin": smin, "umax": umax, "umin": umin,
			"umaxp": umaxp, "sshl": sshl, "ushl": ushl, "cmeq": cmeq, "cmgt": cmgt, "cmge": cmge, "cmhi": cmhi, "cmhs": cmhs,
			"fadd": fadd, "fsub": fsub, "fmul": fmul, "fdiv": fdiv, "fmla": fmla, "fmls": fmls, "fcmeq": fcmeq,
			"fcmge": fcmge, "fcmgt": fcmgt, "facgt": facgt, "zip1": zip1, "zip2": zip2, "uzp1": uzp1, "uzp2": uzp2,
		},
		"v1.16b, v18.16b, v27.16b": {
			"and": and, "bic": bic, "orr": orr, "orn": orn, "eor": eor, "bsl": bsl, "bit": bit, "bif": bif,
		},
		"v1.2d, v18.2d, v27.2d": {
			"fadd": fadd | wide, "fdiv": fdiv | wide, "fmla": fmla | wide, "fcmgt": fcmgt | wide,
		},
		"v1.2d, v18.2s, v27.2s":              {"umull": umull},
		"v1.2d, v18.4s, v27.4s":              {"umull2": umull2},
		"v1.16b, {v18.16b}, v27.16b":         {"tbl": tbl},
		"v1.16b, {v18.16b-v21.16b}, v27.16b": {"tbl": tbl4},
		"v1.4s, v18.4s": {
			"neg": neg, "fneg": fneg, "fabs": fabs, "fsqrt": fsqrt, "frintn": frintn, "frintm": frintm, "frintp": frintp,
			"frintz": frintz, "scvtf": scvtf, "fcvtzs": fcvtzs, "fcvtns": fcvtns,
		},
		"v1.16b, v18.16b":        {"mvn": mvn},
		"s1, v18.4s":             {"uminv": uminv},
		"v1.4s, v18.4h":          {"fcvtl": fcvtl, "uxtl": uxtl},
		"v1.2d, v18.2s":          {"fcvtl": fcvtl | wide, "uxtl": uxtWide},
		"v1.4h, v18.4s":          {"fcvtn": fcvtn, "xtn": xtn},
		"v1.2s, v18.2d":          {"fcvtn": fcvtn | wide, "xtn": xtnWide},
		"v1.4s, w18":             {"dup": dup},
		"w1, v18.s[0]":           {"mov": umovWord},
		"x1, v18.d[0]":           {"mov": umovLow},
		"x1, v18.d[1]":           {"mov": umovHigh},
		"{v1.4s}, [x18]":         {"ld1r": ld1r},
		"{v1.16b-v4.16b}, [x18]": {"ld1": ld1x4},
		"x1, x18, x27, lsl #6":   {"add": addX | shifted(6)},
		"x1, x18, w27, uxtw":     {"add": addLowX},
		"x1, x18, x27, lsr #32":  {"add": addHighX},
		"w1, w18, w27":           {"add": addW, "subs": subsW},
		"w1, w18, w27, asr #31":  {"bic": bicSignW},
		"w1, w18, w27, ls":       {"csel": cselW | ifNotHigher},
		"x1, x18, x27, ls":       {"csel": cselX | ifNotHigher},
	} {
		var y reg
		if strings.Contains(operands, "27") {
			y = 27
		}
		for name, op := range ops {
			got, want := disassemble(t, func(a *assembler) { a.op(op, 1, 18, y) }), name+" "+operands
			if got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
}

func TestOperandForms(t *testing.T) {
	for want, emit := range map[string]func(a *assembler){
		"shl v1.4s, v2.4s, #31":                          func(a *assembler) { a.shift(shl, 1, 2, 31) },
		"ushr v1.4s, v2.4s, #1":                          func(a *assembler) { a.shift(ushr, 1, 2, 1) },
		"sshr v1.4s, v2.4s, #31":                         func(a *assembler) { a.shift(sshr, 1, 2, 31) },
		"shl v1.4s, v2.4s, #0":                           func(a *assembler) { a.shift(sshr, 1, 2, 0) },
		"st1 {v1.b}[12], [x2]":                           func(a *assembler) { a.element(st1Lane, 1, 12, 1, 2) },
		"st1 {v1.h}[2], [x2]":                            func(a *assembler) { a.element(st1Lane, 1, 4, 2, 2) },
		"ld1 {v1.s}[3], [x2]":                            func(a *assembler) { a.element(ld1Lane, 1, 12, 4, 2) },
		"ld1 {v1.d}[1], [x2],#8":                         func(a *assembler) { a.element(ld1Lane|thenAdvance, 1, 8, 8, 2) },
		"ldr q1, [x2,#65520]":                            func(a *assembler) { a.load(1, address{2, 65520}) },
		"ldr s1, [x2,#4]":                                func(a *assembler) { a.transfer(ldrS, 1, address{2, 4}) },
		"ldr x1, [x2,#8]":                                func(a *assembler) { a.transfer(ldrX, 1, address{2, 8}) },
		"ldr w1, [x2,#12]":                               func(a *assembler) { a.loadWord(1, address{2, 12}) },
		"str w1, [x2,#12]":                               func(a *assembler) { a.storeWord(address{2, 12}, 1) },
		"add x16, x2, #0x4; str q1, [x16]":               func(a *assembler) { a.store(address{2, 4}, 1) },
		"add x16, x2, #0x10, lsl #12; ldr q1, [x16,#32]": func(a *assembler) { a.load(1, address{2, 0x10020}) },
		"mov w16, #0x3000; movk w16, #0x112, lsl #16; add x16, x2, x16; ldr q1, [x16,#16]": func(a *assembler) {
			a.load(1, address{2, 0x1123010})
		},
		"tbz x4, #48, .+0x8; ret": func(a *assembler) { a.ifBit(4, 48, func() { a.emit(ret) }) },
	} {
		if got := disassemble(t, emit); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// follow returns where the jump at a position goes, if its condition is that which a decoder names.
func follow(t *testing.T, fetch func(position int) opcode, at int, condition string) int {
	t.Helper()
	decode := func(at int) arm64asm.Inst {
		in, err := arm64asm.Decode(binary.LittleEndian.AppendUint32(nil, uint32(fetch(at))))
		if err != nil {
			t.Fatal(err)
		}
		return in
	}
	in := decode(at)
	distance, hasTwo := in.Args[1].(arm64asm.PCRel)
	switch {
	case !hasTwo:
		return at + int(in.Args[0].(arm64asm.PCRel)/4)
	case in.Op == arm64asm.ADRP:
		if rest := decode(at + 2).String(); rest != "BR X17" {
			t.Fatalf("a far jump ends with %s", rest)
		}
		return int((int64(4*at&^pageMask) + int64(distance) + int64(fetch(at+1)>>10&pageMask)) / 4)
	case strings.HasPrefix(arm64asm.GNUSyntax(in), condition):
		return at + int(distance/4)
	}
	return follow(t, fetch, at+1, condition)
}

var branches = map[string]opcode{"b ": b, "b.gt": bCond | greater, "cbz x4": cbz | 4, "cbnz x4": cbnz | 4}

func TestJumpsBeyondAPlainBranch(t *testing.T) {
	for name, op := range branches {
		size := longestJump
		if op == b {
			size--
		}
		for _, way := range [][2]int{{1023, 3*plainReach + 77}, {5*plainReach + 1, 1025}} {
			code := encodeJump(op, size, way[0], way[1])
			got := follow(t, func(at int) opcode { return code[at-way[0]] }, way[0], name)
			if got != way[1] || len(code) != size {
				t.Errorf("%s from %d: %d instructions go to %d, want %d", name, way[0], len(code), got, way[1])
			}
		}
	}
}

// TestJumpsReachTheirLabels marks each label and each jump with its number, in code three times a branch's reach.
func TestJumpsReachTheirLabels(t *testing.T) {
	const count, jumpMark = 300, 1 << 10
	for name, op := range branches {
		var a assembler
		rng := rand.New(rand.NewPCG(1, 2))
		targets := rng.Perm(count)
		for range count {
			a.NewLabel()
		}
		for i, to := range targets {
			a.Bind(jit.Label(i))
			a.emit(opcode(1 + i))
			a.Code = append(a.Code, make([]opcode, rng.IntN(6*conditionalReach/count))...)
			a.emit(jumpMark + opcode(to))
			a.branch(op, jit.Label(to))
		}
		text, last := a.Finish(count - 1)
		fetch := func(at int) opcode { return opcode(binary.LittleEndian.Uint32(text[4*at:])) }
		followed := 0
		for at := range len(text) / 4 {
			if to := fetch(at) - jumpMark; to < count {
				followed++
				if fetch(follow(t, fetch, at+1, name)) != 1+to {
					t.Fatalf("%s at %d misses label %d", name, at, to)
				}
			}
		}
		if followed != count || fetch(last/4) != count {
			t.Errorf("%s: followed %d jumps, and the last label has mark %d", name, followed, fetch(last/4))
		}
	}
}
