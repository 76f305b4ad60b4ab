#include "textflag.h"

// func enter(context *ContextHeader, frame *FrameHeader, pool *byte) (reason uint32, last *FrameHeader)
TEXT ·enter(SB), NOSPLIT, $8-40
	MOVD context+0(FP), R0
	MOVD frame+8(FP), R1
	MOVD pool+16(FP), R2
	MOVD (R1), R3
	ISB  $15 // another core may have written the code
	CALL (R3)
	MOVW R3, reason+24(FP)
	MOVD R1, last+32(FP)
	RET
