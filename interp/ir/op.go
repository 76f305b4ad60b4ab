package ir

// An Op is the operation of an instruction.
type Op uint8

// The operations. Each has a row in [ops], whose kernel defines it if it works lane by lane. Their order means nothing.
//
// Memory operations start with the operands slot and offset, and add Imm to the offset, except for
// OpAtomic. Effects end with the operand mask: the lanes in which they happen.
const (
	OpNone Op = iota
	OpConst
	OpResult    // (tuple): word Imm of the load or double operation in front of it
	OpLaneIndex // the lane's number in the run
	OpFirstLane // that of the strip's first lane
	OpLaunched  // whether the lane is below the run's count, which is a multiple of Imm unless that is 0

	OpAdd
	OpSub
	OpMul
	OpMulHighU
	OpAnd
	OpAndNot
	OpOr
	OpXor
	OpShl // the shift count of these three is below 32
	OpShr
	OpSar
	OpByte      // (x, constant n): byte n of x
	OpOddBytes  // bytes 1 and 3, sign-extended to halves
	OpDotHalves // the sum of the products of the signed halves
	OpMin
	OpMax
	OpMinU
	OpMaxU
	OpEq
	OpNe
	OpLt
	OpLe
	OpLtU
	OpLeU
	OpFAdd
	OpFSub
	OpFMul
	OpFDiv
	OpFMA
	OpFMS
	OpFNMA
	OpFSqrt
	OpFNeg
	OpFAbs
	OpFMin
	OpFMax
	OpFloor
	OpCeil
	OpTrunc
	OpRoundEven
	OpFEq
	OpFNe
	OpFLt
	OpFLe
	OpIntToF
	OpFToInt
	OpFRoundToInt
	OpHalfToF
	OpFToHalf
	OpRoundToHalf // the nearest 16-bit float, widened again
	OpCanonical   // x, with CanonicalNaN for any NaN
	OpMaskAnd
	OpMaskAndNot
	OpMaskOr
	OpMaskXor
	OpSelect // (mask, yes, no), on words

	// Only the native tier makes these, by fusing pairs.
	OpLogic   // (x, y, z): bit 4x + 2y + z of Imm, for each bit
	OpFunnel  // (x, y): x << Imm | y >> (32 - Imm)
	OpTest    // (x, y): whether x & y has a bit
	OpTestNot // (x, y): whether it has none

	OpDouble  // (low, high, …): the DoubleOp Imm
	OpQuad    // (x): two bits of Imm for each lane of a quad
	OpShuffle // (x, from): within groups of Imm lanes; from is below Imm
	OpGroup   // (x): group Imm of MinWidth lanes, repeated over each Words such groups
	OpFMALane // (x, y, z): x × y + z, with the x of lane Imm of each group of MinWidth
	OpFirst   // (x, mask): x in the mask's first lane, or in lane 0

	OpRegionWord  // (slot): the RegionWord Imm
	OpLoad        // (slot, offset)
	OpLoad8       // (slot, offset)
	OpLoad16      // (slot, offset)
	OpEntry       // (slot, offset): the address there, in two lanes, for the slot of an Indirect operation
	OpLoadRows    // (slot, offset, pitch, hint): Words words at offset and offset + pitch; texels hint x + y<<16
	OpLoadSpan    // (slot, offset)
	OpLoadStream  // (slot, start)
	OpLookup      // (slot, start, index)
	OpStore       // (slot, offset, words…, mask)
	OpStore8      // (slot, offset, x, mask)
	OpStore16     // (slot, offset, x, mask)
	OpStoreSpan   // (slot, offset, x, mask)
	OpStoreStream // (slot, start, x, mask)
	OpAtomic      // (slot, offset, x, expected, mask): the AtomicOp Imm
	OpLoadLocal   // (index), which is below LocalWords; Imm tells the arrays apart
	OpStoreLocal  // (index, x, mask)

	OpReport  // (words…, mask): Imm is the client's number
	OpPoll    // (iterations, mask): now and then, fails past the loop limit or if cancelled; Imm is the site
	OpTrap    // (mask): fails with the loop limit if it has a lane; Imm is the site
	OpTurn    // (mask): if it has a lane, waits for earlier runs
	OpBarrier // waits for the run's other strips

	OpSubroutine // starts subroutine Imm; control that gets here goes on after its OpReturn
	OpReturn     // ends subroutine Imm
	OpCall       // runs subroutine Imm, which stands earlier in the program

	OpLabel    // Imm is the last jump back to it, if it starts a loop
	OpParam    // a value that depends on the jump taken
	OpJump     // (values…): to the label Imm
	OpJumpAny  // (mask, values…): if the mask has a lane
	OpJumpNone // (mask, values…): if it has none

	// These occur in recorded code only.
	opDivU
	opUintToF
	opActive
	opClearArray
	opForgetArray // array Imm may have been written
	opPass        // (cell, x): x goes to or from a subroutine
	opReceive     // (cell)
	opGet
	opSet
	opDefine // a subroutine
	opBlock
	opLoop
	opIf
	opIfAny
	opArm
	opEnd
	opBreak

	NumOps
)
