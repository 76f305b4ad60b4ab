#include "textflag.h"

// func enter(context *ContextHeader, frame *FrameHeader, pool *byte) uint32
TEXT ·enter(SB), NOSPLIT, $8-28
	MOVQ context+0(FP), DI
	MOVQ frame+8(FP), SI
	MOVQ pool+16(FP), BX
	CALL (SI)
	VZEROUPPER
	MOVL AX, ret+24(FP)
	RET
