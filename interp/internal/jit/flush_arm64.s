//go:build unix

#include "textflag.h"

// func cacheType() uint64
TEXT ·cacheType(SB), NOSPLIT, $0-8
	MRS  CTR_EL0, R0
	MOVD R0, ret+0(FP)
	RET

// func flushLines(text []byte, dataLine, codeLine int)
TEXT ·flushLines(SB), NOSPLIT, $0-40
	MOVD text_base+0(FP), R0
	MOVD text_len+8(FP), R1
	MOVD dataLine+24(FP), R2
	MOVD codeLine+32(FP), R3
	ADD  R0, R1
	MOVD R0, R4

clean:
	DC  CVAU, R4
	ADD R2, R4
	CMP R1, R4
	BLO clean
	DSB $11

invalidate:
	WORD $0xd50b7520 // IC IVAU, R0
	ADD  R3, R0
	CMP  R1, R0
	BLO  invalidate
	DSB  $11
	ISB  $15
	RET
