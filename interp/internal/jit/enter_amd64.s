#include "textflag.h"

// func enter(context *ContextHeader, frame *FrameHeader, pool *byte) (reason uint32, last *FrameHeader)
TEXT ·enter(SB), NOSPLIT, $8-40
	MOVQ context+0(FP), DI
	MOVQ frame+8(FP), SI
	MOVQ pool+16(FP), BX
	CALL (SI)
	VZEROUPPER
	MOVL AX, reason+24(FP)
	MOVQ SI, last+32(FP)
	RET
