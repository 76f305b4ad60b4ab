package ir

type traits uint32

const (
	commutes     traits = 1 << iota // the first two operands may change places
	givesMask                       // the result is a truth value
	makesNaN                        // a NaN result's bits depend on the CPU
	ignoresNaN                      // its result does not depend on which NaN an operand is
	copiesBits                      // the result may be an operand's NaN
	effect                          // it stays, even if its value is unused
	noValue                         // it has no result
	noCode                          // it only names a value or a place
	onIntegers                      // it works lane by lane on integers
	onMasks                         // it works lane by lane on truth values
	bitwise                         // each bit of the result depends on that bit of the two operands
	compares                        // it gives a truth value from two words
	position                        // it tells where the lane is in the run
	varies                          // the result may differ between lanes, whatever the operands
	access                          // it reads or writes a region
	perLane                         // it is a plain load or store, at an offset for each lane
	jump                            // it goes to the label Imm
	links                           // it enters or leaves a subroutine
	callsOut                        // the runner serves it, so generated code exits
	recordedOnly                    // no finished program has it
	opensScope                      // it starts the construct Imm
)

var ops = [NumOps]struct {
	name   string
	traits traits
	cost   cost
	kernel Kernel
}{
	OpNone:      {"none", noValue | noCode, free, nil},
	OpConst:     {"const", noCode, free, nil},
	OpResult:    {"result", noCode, free, nil},
	OpLaneIndex: {"lane", varies | position, free, nil},
	OpFirstLane: {"firstlane", position, free, nil},
	OpLaunched:  {"launched", givesMask | varies | position, free, nil},

	OpAdd:         {"add", commutes | onIntegers, simple, addLanes},
	OpSub:         {"sub", onIntegers, simple, subLanes},
	OpMul:         {"mul", commutes | onIntegers, pipelined, mulLanes},
	OpMulHighU:    {"mulhighu", commutes | onIntegers, simple, mulHighULanes},
	OpAnd:         {"and", commutes | onIntegers | bitwise, simple, andLanes},
	OpAndNot:      {"andnot", onIntegers | bitwise, simple, andNotLanes},
	OpOr:          {"or", commutes | onIntegers | bitwise, simple, orLanes},
	OpXor:         {"xor", commutes | onIntegers | bitwise, simple, xorLanes},
	OpShl:         {"shl", onIntegers, simple, shlLanes},
	OpShr:         {"shr", onIntegers, simple, shrLanes},
	OpSar:         {"sar", onIntegers, simple, sarLanes},
	OpByte:        {"byte", onIntegers, simple, byteOfLanes},
	OpOddBytes:    {"oddbytes", 0, simple, oddBytesLanes},
	OpDotHalves:   {"dothalves", commutes, pipelined, dotHalvesLanes},
	OpMin:         {"min", commutes | onIntegers, simple, minSignedLanes},
	OpMax:         {"max", commutes | onIntegers, simple, maxSignedLanes},
	OpMinU:        {"minu", commutes | onIntegers, simple, minUnsignedLanes},
	OpMaxU:        {"maxu", commutes | onIntegers, simple, maxUnsignedLanes},
	OpEq:          {"eq", commutes | givesMask | compares | onIntegers, simple, eqLanes},
	OpNe:          {"ne", commutes | givesMask | compares | onIntegers, simple, neLanes},
	OpLt:          {"lt", givesMask | compares | onIntegers, simple, ltLanes},
	OpLe:          {"le", givesMask | compares | onIntegers, simple, leLanes},
	OpLtU:         {"ltu", givesMask | compares | onIntegers, simple, ltULanes},
	OpLeU:         {"leu", givesMask | compares | onIntegers, simple, leULanes},
	OpFAdd:        {"fadd", commutes | makesNaN, pipelined, fAddLanes},
	OpFSub:        {"fsub", makesNaN, pipelined, fSubLanes},
	OpFMul:        {"fmul", commutes | makesNaN, pipelined, fMulLanes},
	OpFDiv:        {"fdiv", makesNaN, divider, fDivLanes},
	OpFMA:         {"fma", commutes | makesNaN, pipelined, fmaLanes},
	OpFMS:         {"fms", commutes | makesNaN, pipelined, fmsLanes},
	OpFNMA:        {"fnma", commutes | makesNaN, pipelined, fnmaLanes},
	OpFSqrt:       {"fsqrt", makesNaN, divider, fSqrtLanes},
	OpFNeg:        {"fneg", copiesBits, pipelined, fNegLanes},
	OpFAbs:        {"fabs", copiesBits, pipelined, fAbsLanes},
	OpFMin:        {"fmin", copiesBits, pipelined, fMinLanes},
	OpFMax:        {"fmax", copiesBits, pipelined, fMaxLanes},
	OpFloor:       {"floor", makesNaN, pipelined, floorLanes},
	OpCeil:        {"ceil", makesNaN, pipelined, ceilLanes},
	OpTrunc:       {"trunc", makesNaN, pipelined, truncLanes},
	OpRoundEven:   {"roundeven", makesNaN, pipelined, roundEvenLanes},
	OpFEq:         {"feq", commutes | givesMask | compares | ignoresNaN, pipelined, fEqLanes},
	OpFNe:         {"fne", commutes | givesMask | compares | ignoresNaN, pipelined, fNeLanes},
	OpFLt:         {"flt", givesMask | compares | ignoresNaN, pipelined, fLtLanes},
	OpFLe:         {"fle", givesMask | compares | ignoresNaN, pipelined, fLeLanes},
	OpIntToF:      {"inttof", 0, pipelined, intToFLanes},
	OpFToInt:      {"ftoint", ignoresNaN, pipelined, fToIntLanes},
	OpFRoundToInt: {"froundtoint", ignoresNaN, pipelined, fRoundToIntLanes},
	OpHalfToF:     {"halftof", 0, pipelined, halfToFLanes},
	OpFToHalf:     {"ftohalf", 0, pipelined, fToHalfLanes},
	OpRoundToHalf: {"roundtohalf", 0, pipelined, roundToHalfLanes},
	OpCanonical:   {"canonical", 0, free, canonicalLanes},
	OpMaskAnd:     {"mand", commutes | givesMask | onMasks, simple, andLanes},
	OpMaskAndNot:  {"mandnot", givesMask | onMasks, simple, andNotLanes},
	OpMaskOr:      {"mor", commutes | givesMask | onMasks, simple, orLanes},
	OpMaskXor:     {"mxor", commutes | givesMask | onMasks, simple, xorLanes},
	OpSelect:      {"select", copiesBits, simple, chooseLanes},

	OpLogic:   {"logic", 0, simple, nil},
	OpFunnel:  {"funnel", 0, simple, nil},
	OpTest:    {"test", commutes | givesMask | compares, simple, nil},
	OpTestNot: {"testnot", commutes | givesMask | compares, simple, nil},

	OpDouble:  {"double", 0, onPairs, nil},
	OpQuad:    {"quad", copiesBits, simple, nil},
	OpShuffle: {"shuffle", copiesBits, simple, nil},
	OpGroup:   {"group", copiesBits, simple, nil},
	OpFMALane: {"fmalane", makesNaN, pipelined, nil},
	OpFirst:   {"first", copiesBits, simple, nil},

	OpRegionWord:  {"region", 0, simple, nil},
	OpLoad:        {"load", access | perLane, memory, nil},
	OpLoad8:       {"load8", access | perLane, memory, nil},
	OpLoad16:      {"load16", access | perLane, memory, nil},
	OpEntry:       {"entry", access, memory, nil},
	OpLoadRows:    {"loadrows", access, memory, nil},
	OpLoadSpan:    {"loadspan", access | varies, memory, nil},
	OpLoadStream:  {"loadstream", access | varies, memory, nil},
	OpLookup:      {"lookup", access, memory, nil},
	OpStore:       {"store", effect | noValue | access | perLane, memory, nil},
	OpStore8:      {"store8", effect | noValue | access | perLane, memory, nil},
	OpStore16:     {"store16", effect | noValue | access | perLane, memory, nil},
	OpStoreSpan:   {"storespan", effect | noValue | access, memory, nil},
	OpStoreStream: {"storestream", effect | noValue | access, memory, nil},
	OpAtomic:      {"atomic", effect | access | varies, heavy, nil},
	OpLoadLocal:   {"loadlocal", varies, simple, nil},
	OpStoreLocal:  {"storelocal", effect | noValue, simple, nil},

	OpReport:  {"report", effect | noValue | callsOut, heavy, nil},
	OpPoll:    {"poll", effect | noValue | callsOut, simple, nil},
	OpTrap:    {"trap", effect | noValue | callsOut, simple, nil},
	OpTurn:    {"turn", effect | noValue | callsOut, simple, nil},
	OpBarrier: {"barrier", effect | noValue | callsOut, heavy, nil},

	OpSubroutine: {"subroutine", effect | noValue | links, free, nil},
	OpReturn:     {"return", effect | noValue | links, free, nil},
	OpCall:       {"call", effect | noValue | links, heavy, nil},

	OpLabel:    {"label", effect | noValue | noCode, simple, nil},
	OpParam:    {"param", noCode, simple, nil},
	OpJump:     {"jump", effect | noValue | jump, simple, nil},
	OpJumpAny:  {"jumpany", effect | noValue | jump, simple, nil},
	OpJumpNone: {"jumpnone", effect | noValue | jump, simple, nil},

	opDivU:        {"divu", recordedOnly, divider, divULanes},
	opUintToF:     {"uinttof", recordedOnly, simple, uintToFLanes},
	opActive:      {"active", givesMask | recordedOnly | varies, free, nil},
	opClearArray:  {"cleararray", noValue | recordedOnly, heavy, nil},
	opForgetArray: {"forgetarray", noValue | recordedOnly, free, nil},
	opPass:        {"pass", noValue | recordedOnly, simple, nil},
	opReceive:     {"receive", recordedOnly | varies, simple, nil},
	opDefine:      {"define", noValue | recordedOnly | opensScope, free, nil},
	opGet:         {"get", recordedOnly, free, nil},
	opSet:         {"set", noValue | recordedOnly, free, nil},
	opBlock:       {"block", noValue | recordedOnly | opensScope, free, nil},
	opLoop:        {"loop", noValue | recordedOnly | opensScope, heavy, nil},
	opIf:          {"if", noValue | recordedOnly | opensScope, free, nil},
	opIfAny:       {"ifany", noValue | recordedOnly | opensScope, free, nil},
	opArm:         {"arm", noValue | recordedOnly | opensScope, free, nil},
	opEnd:         {"end", noValue | recordedOnly, free, nil},
	opBreak:       {"break", noValue | recordedOnly, free, nil},
}

func (op Op) String() string { return ops[op].name }

func (op Op) has(t traits) bool { return ops[op].traits&t != 0 }

// Kernel returns the definition of a lane-wise operation, and nil for the others.
func (op Op) Kernel() Kernel { return ops[op].kernel }

// Commutes reports whether the first two operands may change places.
func (op Op) Commutes() bool { return op.has(commutes) }

// IsJump reports whether op goes to a label.
func (op Op) IsJump() bool { return op.has(jump) }

// Links reports whether op starts, ends or calls a subroutine.
func (op Op) Links() bool { return op.has(links) }

// IsAccess reports whether op reads or writes a region.
func (op Op) IsAccess() bool { return op.has(access) }

// IsBitwise reports whether each bit of op's result depends on that bit of its two operands alone.
func (op Op) IsBitwise() bool { return op.has(bitwise) }

// IsComparison reports whether op gives a truth value from two words.
func (op Op) IsComparison() bool { return op.has(compares) }

// HasEffect reports whether op matters even if its value is unused. Control flow does.
func (op Op) HasEffect() bool { return op.has(effect) }

// HasCode reports whether op does something. Constants, labels, parameters and further results do not.
func (op Op) HasCode() bool { return !op.has(noCode) }

// CallsOut reports whether op concerns the world outside the program, so that the runner serves it.
func (op Op) CallsOut() bool { return op.has(callsOut) }

func (op Op) resultKind() Flags {
	if op.has(givesMask) {
		return Mask
	}
	return 0
}
