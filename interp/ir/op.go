package ir

// An Op is the operation of an instruction.
type Op uint8

// The operations. Those from OpAdd to OpSelect work lane by lane, and their row in [ops] defines them.
//
// Memory operations start with the operands slot and offset, and add Imm to the offset, except for
// OpAtomic. Effects end with the operand mask: the lanes in which they happen.
const (
	OpNone Op = iota
	OpConst
	OpResult    // (tuple): word Imm of the load or double operation in front of it
	OpLaneIndex // the lane's number in the run
	OpFirstLane // that of the strip's first lane
	OpLaunched  // whether the lane is below the run's count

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
	OpByte // (x, constant n): byte n of x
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
	OpMaskAnd
	OpMaskAndNot
	OpMaskOr
	OpMaskXor
	OpSelect // (mask, yes, no), on words

	// These occur in the result of Program.Fused only.
	OpLogic   // (x, y, z): bit 4x + 2y + z of Imm, for each bit
	OpTest    // (x, y): whether x & y has a bit
	OpTestNot // (x, y): whether it has none

	OpDouble  // (low, high, …): the DoubleOp Imm
	OpQuad    // (x): two bits of Imm for each lane of a quad
	OpShuffle // (x, from): within groups of Imm lanes; from is below Imm
	OpFirst   // (x, mask): x in the mask's first lane, or in lane 0

	OpRegionSize  // (slot)
	OpLoad        // (slot, offset)
	OpEntry       // (slot, offset): the address there, in the first two lanes; it serves only as the slot of an Indirect operation
	OpLoadRows    // (slot, offset, pitch, hint): Words words at offset and at offset + pitch; the hint, x + y<<16, comes with pairs of texels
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
	OpBarrier // waits for the run's other strips

	OpLabel    // Imm is the last jump back to it, if it starts a loop
	OpParam    // a value that depends on the jump taken
	OpJump     // (values…): to the label Imm
	OpJumpAny  // (mask, values…): if the mask has a lane
	OpJumpNone // (mask, values…): if it has none

	// These occur in recorded code only.
	opDivU
	opUintToF
	opCanonical
	opActive
	opClearArray
	opGet
	opSet
	opBlock
	opLoop
	opIf
	opIfAny
	opArm
	opEnd
	opBreak

	NumOps
)

type traits uint8

const (
	commutes   traits = 1 << iota // the first two operands may change places
	givesMask                     // the result is a truth value
	makesNaN                      // a NaN result's bits depend on the CPU
	copiesBits                    // the result may be an operand's NaN
	effect                        // it stays, even if its value is unused
	noValue
)

var ops = [NumOps]struct {
	name   string
	traits traits
	kernel Kernel
}{
	OpNone:      {"none", noValue, nil},
	OpConst:     {"const", 0, nil},
	OpResult:    {"result", 0, nil},
	OpLaneIndex: {"lane", 0, nil},
	OpFirstLane: {"firstlane", 0, nil},
	OpLaunched:  {"launched", givesMask, nil},

	OpAdd:         {"add", commutes, addLanes},
	OpSub:         {"sub", 0, subLanes},
	OpMul:         {"mul", commutes, mulLanes},
	OpMulHighU:    {"mulhighu", commutes, mulHighULanes},
	OpAnd:         {"and", commutes, andLanes},
	OpAndNot:      {"andnot", 0, andNotLanes},
	OpOr:          {"or", commutes, orLanes},
	OpXor:         {"xor", commutes, xorLanes},
	OpShl:         {"shl", 0, shlLanes},
	OpShr:         {"shr", 0, shrLanes},
	OpSar:         {"sar", 0, sarLanes},
	OpByte:        {"byte", 0, byteOfLanes},
	OpMin:         {"min", commutes, minSignedLanes},
	OpMax:         {"max", commutes, maxSignedLanes},
	OpMinU:        {"minu", commutes, minUnsignedLanes},
	OpMaxU:        {"maxu", commutes, maxUnsignedLanes},
	OpEq:          {"eq", commutes | givesMask, eqLanes},
	OpNe:          {"ne", commutes | givesMask, neLanes},
	OpLt:          {"lt", givesMask, ltLanes},
	OpLe:          {"le", givesMask, leLanes},
	OpLtU:         {"ltu", givesMask, ltULanes},
	OpLeU:         {"leu", givesMask, leULanes},
	OpFAdd:        {"fadd", commutes | makesNaN, fAddLanes},
	OpFSub:        {"fsub", makesNaN, fSubLanes},
	OpFMul:        {"fmul", commutes | makesNaN, fMulLanes},
	OpFDiv:        {"fdiv", makesNaN, fDivLanes},
	OpFMA:         {"fma", commutes | makesNaN, fmaLanes},
	OpFMS:         {"fms", commutes | makesNaN, fmsLanes},
	OpFNMA:        {"fnma", commutes | makesNaN, fnmaLanes},
	OpFSqrt:       {"fsqrt", makesNaN, fSqrtLanes},
	OpFNeg:        {"fneg", copiesBits, fNegLanes},
	OpFAbs:        {"fabs", copiesBits, fAbsLanes},
	OpFMin:        {"fmin", copiesBits, fMinLanes},
	OpFMax:        {"fmax", copiesBits, fMaxLanes},
	OpFloor:       {"floor", makesNaN, floorLanes},
	OpCeil:        {"ceil", makesNaN, ceilLanes},
	OpTrunc:       {"trunc", makesNaN, truncLanes},
	OpRoundEven:   {"roundeven", makesNaN, roundEvenLanes},
	OpFEq:         {"feq", commutes | givesMask, fEqLanes},
	OpFNe:         {"fne", commutes | givesMask, fNeLanes},
	OpFLt:         {"flt", givesMask, fLtLanes},
	OpFLe:         {"fle", givesMask, fLeLanes},
	OpIntToF:      {"inttof", 0, intToFLanes},
	OpFToInt:      {"ftoint", 0, fToIntLanes},
	OpFRoundToInt: {"froundtoint", 0, fRoundToIntLanes},
	OpHalfToF:     {"halftof", 0, halfToFLanes},
	OpFToHalf:     {"ftohalf", 0, fToHalfLanes},
	OpMaskAnd:     {"mand", commutes | givesMask, andLanes},
	OpMaskAndNot:  {"mandnot", givesMask, andNotLanes},
	OpMaskOr:      {"mor", commutes | givesMask, orLanes},
	OpMaskXor:     {"mxor", commutes | givesMask, xorLanes},
	OpSelect:      {"select", copiesBits, chooseLanes},

	OpLogic:   {"logic", 0, nil},
	OpTest:    {"test", commutes | givesMask, nil},
	OpTestNot: {"testnot", commutes | givesMask, nil},

	OpDouble:  {"double", 0, nil},
	OpQuad:    {"quad", copiesBits, nil},
	OpShuffle: {"shuffle", copiesBits, nil},
	OpFirst:   {"first", copiesBits, nil},

	OpRegionSize:  {"size", 0, nil},
	OpLoad:        {"load", 0, nil},
	OpEntry:       {"entry", 0, nil},
	OpLoadRows:    {"loadrows", 0, nil},
	OpLoadSpan:    {"loadspan", 0, nil},
	OpLoadStream:  {"loadstream", 0, nil},
	OpLookup:      {"lookup", 0, nil},
	OpStore:       {"store", effect | noValue, nil},
	OpStore8:      {"store8", effect | noValue, nil},
	OpStore16:     {"store16", effect | noValue, nil},
	OpStoreSpan:   {"storespan", effect | noValue, nil},
	OpStoreStream: {"storestream", effect | noValue, nil},
	OpAtomic:      {"atomic", effect, nil},
	OpLoadLocal:   {"loadlocal", 0, nil},
	OpStoreLocal:  {"storelocal", effect | noValue, nil},

	OpReport:  {"report", effect | noValue, nil},
	OpPoll:    {"poll", effect | noValue, nil},
	OpTrap:    {"trap", effect | noValue, nil},
	OpBarrier: {"barrier", effect | noValue, nil},

	OpLabel:    {"label", effect | noValue, nil},
	OpParam:    {"param", 0, nil},
	OpJump:     {"jump", effect | noValue, nil},
	OpJumpAny:  {"jumpany", effect | noValue, nil},
	OpJumpNone: {"jumpnone", effect | noValue, nil},

	opDivU:       {"divu", 0, divULanes},
	opUintToF:    {"uinttof", 0, uintToFLanes},
	opCanonical:  {"canonical", 0, nil},
	opActive:     {"active", givesMask, nil},
	opClearArray: {"cleararray", noValue, nil},
	opGet:        {"get", 0, nil},
	opSet:        {"set", noValue, nil},
	opBlock:      {"block", noValue, nil},
	opLoop:       {"loop", noValue, nil},
	opIf:         {"if", noValue, nil},
	opIfAny:      {"ifany", noValue, nil},
	opArm:        {"arm", noValue, nil},
	opEnd:        {"end", noValue, nil},
	opBreak:      {"break", noValue, nil},
}

func (op Op) String() string { return ops[op].name }

// Kernel returns the definition of a lane-wise operation, and nil for the others.
func (op Op) Kernel() Kernel { return ops[op].kernel }

// Commutes reports whether the first two operands may change places.
func (op Op) Commutes() bool { return op.has(commutes) }

// IsJump reports whether op goes to a label.
func (op Op) IsJump() bool { return op >= OpJump && op <= OpJumpNone }

// IsAccess reports whether op reads or writes a region.
func (op Op) IsAccess() bool { return op >= OpLoad && op <= OpAtomic }

func (op Op) has(t traits) bool { return ops[op].traits&t != 0 }

func (op Op) resultKind() Flags {
	if op.has(givesMask) {
		return Mask
	}
	return 0
}
