package x86

import (
	"strings"
	"testing"

	"golang.org/x/arch/x86/x86asm"
)

// expect checks what an independent decoder reads in the code that emit assembles.
func expect(t *testing.T, want string, emit func(a *assembler)) {
	t.Helper()
	var a assembler
	start := a.NewLabel()
	emit(&a)
	code, _ := a.Finish(start)
	var lines []string
	for rest := code; len(rest) > 0; {
		in, err := x86asm.Decode(rest, 64)
		if err != nil {
			t.Errorf("% x: %v, want %q", code, err, want)
			return
		}
		lines, rest = append(lines, x86asm.IntelSyntax(in, 0, nil)), rest[in.Len:]
	}
	if got := strings.Join(lines, "; "); got != want {
		t.Errorf("% x: got %q, want %q", code, got, want)
	}
}

func TestVectorOpcodes(t *testing.T) {
	// Where EVEX has another name for an instruction, it follows a slash.
	for names, op := range map[string]opcode{
		"vpaddd": vpaddd, "vpsubd": vpsubd, "vpmulld": vpmulld,
		"vpand/vpandd": vpand, "vpandn/vpandnd": vpandn, "vpor/vpord": vpor, "vpxor/vpxord": vpxor,
		"vpsllvd": vpsllvd, "vpsrlvd": vpsrlvd, "vpsravd": vpsravd,
		"vpminsd": vpminsd, "vpmaxsd": vpmaxsd, "vpminud": vpminud, "vpmaxud": vpmaxud,
		"vaddps": vaddps, "vsubps": vsubps, "vmulps": vmulps, "vdivps": vdivps, "vminps": vminps, "vmaxps": vmaxps,
		"vfmadd132pd": vfmadd132ps | onDoubles,
		"vfmadd132ps": vfmadd132ps, "vfmsub213ps": vfmsub132ps + 0x10, "vfnmadd231ps": vfnmadd132ps + 0x20,
		"vpshufb": vpshufb, "vunpcklps": vunpcklps, "vunpckhps": vunpckhps, "vpermd": vpermd, "vpermilps": vpermilps,
	} {
		name, evexName, differs := strings.Cut(names, "/")
		if !differs {
			evexName = name
		}
		expect(t, name+" ymm1, ymm2, ymm3", func(a *assembler) { a.vex(op, ymm, 1, 2, direct[reg](3)) })
		expect(t, name+" ymm9, ymm14, ymm11", func(a *assembler) { a.vex(op, ymm, 9, 14, direct[reg](11)) })
		expect(t, evexName+" zmm17, zmm30, zmm27", func(a *assembler) { a.evex(op, zmm, 17, 30, direct[reg](27), 0) })
	}
	for name, op := range map[string]opcode{
		"vmovups": vmovups, "vsqrtps": vsqrtps, "vcvtdq2ps": vcvtdq2ps, "vcvtps2dq": vcvtps2dq, "vcvttps2dq": vcvttps2dq,
	} {
		expect(t, name+" ymm9, ymm3", func(a *assembler) { a.vex(op, ymm, 9, 0, direct[reg](3)) })
		expect(t, name+" zmm9, zmm19", func(a *assembler) { a.evex(op, zmm, 9, 0, direct[reg](19), 0) })
	}
	// Under VEX, these have a W bit that CPUs ignore but the decoder does not.
	for name, op := range map[string]opcode{"vpmuludq": vpmuludq, "vaddpd": vaddps | onDoubles} {
		expect(t, name+" zmm17, zmm30, zmm27", func(a *assembler) { a.evex(op, zmm, 17, 30, direct[reg](27), 0) })
	}
	for name, op := range map[string]opcode{
		"kandw": kandw, "kandnw": kandnw, "korw": korw, "kxorw": kxorw, "kxnorw": kxnorw,
	} {
		expect(t, name+" k1, k2, k7", func(a *assembler) { a.vex(op, ymm, 1, 2, direct[reg](7)) })
	}
}

func TestOperandForms(t *testing.T) {
	word := memory(rbx, 8)
	word.broadcast = true
	for want, emit := range map[string]func(a *assembler){
		"vmovups ymm1, ymmword ptr [rsi-0x80]": func(a *assembler) {
			a.vex(vmovups, ymm, 1, 0, memory(rsi, -128))
		},
		"vmovups ymmword ptr [r8+4*r9+0x80], ymm1": func(a *assembler) {
			a.vex(vmovupsStore, ymm, 1, 0, memory(r8, 128).indexed(r9, 2))
		},
		"vmovups zmm1, zmmword ptr [rsi+0x1fc0]": func(a *assembler) {
			a.evex(vmovups, zmm, 1, 0, memory(rsi, 127*64), 0)
		},
		"vmovups zmm1, zmmword ptr [rsi+0x2000]": func(a *assembler) {
			a.evex(vmovups, zmm, 1, 0, memory(rsi, 128*64), 0)
		},
		"vmovups zmm1, zmmword ptr [rsi+0x4]": func(a *assembler) {
			a.evex(vmovups, zmm, 1, 0, memory(rsi, 4), 0)
		},
		"vpbroadcastd zmm1, dword ptr [rsi+0x40]": func(a *assembler) {
			a.evex(vpbroadcastd, zmm, 1, 0, memory(rsi, 64), 0)
		},
		"vaddps zmm1, zmm2, dword ptr [rbx+0x8]{1to16}": func(a *assembler) { a.evex(vaddps, zmm, 1, 2, word, 0) },
		"vblendmps zmm1 {k3}, zmm2, zmm4": func(a *assembler) {
			a.evex(vblendmps, zmm, 1, 2, direct[reg](4), merging(k0+3))
		},
		"vptestnmd k1 {k3}, zmm2, zmm4": func(a *assembler) {
			a.evex(vptestnmd, zmm, 1, 2, direct[reg](4), merging(k0+3))
		},
		"vpternlogd zmm1, zmm2, zmm4, 0x7e": func(a *assembler) {
			a.evex(vpternlogd, zmm, 1, 2, direct[reg](4), 0)
			a.bytes(0x7e)
		},
		"vmovups zmm1 {k7} {z}, zmm4": func(a *assembler) {
			a.evex(vmovups, zmm, 1, 0, direct[reg](4), zeroing(k0+7))
		},
		"mov r8, qword ptr [rdi+0x200]": func(a *assembler) {
			a.scalar(quadWords|mov, r8, memory(rdi, 512))
		},
		"mov byte ptr [r8+rax], r10b": func(a *assembler) {
			a.scalar(movByte, r10, memory(r8, 0).indexed(rax, 0))
		},
		"mov word ptr [rax], r10w": func(a *assembler) {
			a.scalar(prefix66|movStore, r10, memory(rax, 0))
		},
		"cmovnbe eax, dword ptr [rdi+0x10]": func(a *assembler) {
			a.scalar(cmov|scalarOp(above), rax, memory(rdi, 16))
		},
		"tzcnt ecx, edx":                  func(a *assembler) { a.scalar(tzcnt, rcx, direct(rdx)) },
		"sub dword ptr [rsi+0xc], 0x40":   func(a *assembler) { a.immediate(sub, memory(rsi, 12), 64) },
		"bsr ecx, edx":                    func(a *assembler) { a.scalar(highestBit, rcx, direct(rdx)) },
		"lea r11, ptr [rip-0x7]; jmp r11": func(a *assembler) { a.addressOf(r11, 0); a.jumpTo(r11) },
		"valignd zmm1, zmm2, dword ptr [rbx+0x8]{1to16}, 0xf": func(a *assembler) {
			a.evex(valignd, zmm, 1, 2, word, 0)
			a.bytes(15)
		},
		"shl r9, 0x6":          func(a *assembler) { a.shiftLeft(r9, 6) },
		"mov r9d, 0x12345":     func(a *assembler) { a.loadConstant(r9, 0x12345) },
		"jnz .-0x6; jmp .-0xb": func(a *assembler) { a.jumpIf(notZero, 0); a.Jump(0) },
	} {
		expect(t, want, emit)
	}
}
