package numeric

import (
	"sync"

	"github.com/spvrun/spvrun/internal/shader/grammar"
)

var coreRules = sync.OnceValue(func() map[grammar.Op]*rule {
	const (
		byZero       = "the divisor is zero"
		signedByZero = "the divisor is zero, or the quotient overflows"
		longShift    = "the shift is not less than the width"
		longField    = "the bit field reaches past the width"
		outOfRange   = "the value is NaN or outside the integer type's range"
	)
	return map[grammar.Op]*rule{
		grammar.OpSNegate: unary(ints, neg),
		grammar.OpIAdd:    binary(ints, Add),
		grammar.OpISub:    binary(ints, Sub),
		grammar.OpIMul:    binary(ints, Mul),
		grammar.OpUDiv: binary(ints, divU).
			unless(byZero, test2(divisorIsZero)),
		grammar.OpUMod: binary(ints, remU).
			unless(byZero, test2(divisorIsZero)),
		grammar.OpSDiv: binary(ints, div).
			unless(signedByZero, test2(quotientIsUndefined)),
		grammar.OpSRem: binary(ints, rem).
			unless(signedByZero, test2(quotientIsUndefined)),
		grammar.OpSMod: binary(ints, mod).
			unless(signedByZero, test2(quotientIsUndefined)),
		grammar.OpIAddCarry:    extended(addCarry),
		grammar.OpISubBorrow:   extended(subBorrow),
		grammar.OpUMulExtended: extended(mulExtendedU),
		grammar.OpSMulExtended: extended(mulExtended),

		grammar.OpSDot:        whole(ints, integerDot(signed, signed), intEach),
		grammar.OpUDot:        whole(ints, integerDot(unsigned, unsigned), intEach),
		grammar.OpSUDot:       whole(ints, integerDot(signed, unsigned), intEach),
		grammar.OpSDotAccSat:  whole(ints, integerDot(signed, signed), intEach, accumulator),
		grammar.OpUDotAccSat:  whole(ints, integerDot(unsigned, unsigned), intEach, accumulator),
		grammar.OpSUDotAccSat: whole(ints, integerDot(signed, unsigned), intEach, accumulator),

		grammar.OpFNegate: unary(floats, neg),
		grammar.OpFAdd:    binary(floats, Add),
		grammar.OpFSub:    binary(floats, Sub),
		grammar.OpFMul:    binary(floats, Mul),
		grammar.OpFDiv:    binary(floats, div),
		grammar.OpFRem: binary(floats, floatRem).
			unless(byZero, test2(divisorIsZero)),
		grammar.OpFMod: binary(floats, floatMod).
			unless(byZero, test2(divisorIsZero)),
		grammar.OpFmaKHR: ternary(floats, mulAdd).keepingHalves(),

		grammar.OpVectorTimesScalar: whole(floats, each2(Mul), oneAlike),
		grammar.OpMatrixTimesScalar: whole(ints|floats, each2(Mul), oneAlike),
		grammar.OpDot:               whole(floats, dotProduct, alike),
		grammar.OpVectorTimesMatrix: whole(floats, vectorTimesMatrix(dotStrided), anySize),
		grammar.OpMatrixTimesVector: whole(floats, matrixProduct(dotStrided), anySize),
		grammar.OpMatrixTimesMatrix: whole(floats, matrixProduct(dotStrided), anySize),
		grammar.OpOuterProduct:      whole(floats, matrixProduct(dotStrided), anySize),
		grammar.OpTranspose:         whole(floats, transpose).keepingHalves(),

		grammar.OpNot:        unary(ints, not),
		grammar.OpBitwiseAnd: binary(ints, And),
		grammar.OpBitwiseOr:  binary(ints, Or),
		grammar.OpBitwiseXor: binary(ints, Xor),
		grammar.OpShiftLeftLogical: whole(ints, shifting(shl), intEach).
			unless(longShift, test2(shiftIsTooLong)),
		grammar.OpShiftRightLogical: whole(ints, shifting(shr), intEach).
			unless(longShift, test2(shiftIsTooLong)),
		grammar.OpShiftRightArithmetic: whole(ints, shifting(sar), intEach).
			unless(longShift, test2(shiftIsTooLong)),
		grammar.OpBitFieldInsert: whole(ints, each(insertField), alike, oneInt, oneInt).
			unless(longField, fieldIsTooLong),
		grammar.OpBitFieldSExtract: whole(ints, extracting(sar), oneInt, oneInt).
			unless(longField, fieldIsTooLong),
		grammar.OpBitFieldUExtract: whole(ints, extracting(shr), oneInt, oneInt).
			unless(longField, fieldIsTooLong),
		grammar.OpBitReverse: unary(ints, reverse),
		grammar.OpBitCount:   whole(ints, counting(onesCount)),

		grammar.OpAny:             whole(bools, folding(Or)),
		grammar.OpAll:             whole(bools, folding(And)),
		grammar.OpLogicalNot:      unary(bools, not),
		grammar.OpLogicalAnd:      binary(bools, And),
		grammar.OpLogicalOr:       binary(bools, Or),
		grammar.OpLogicalEqual:    comparison(bools, Eq),
		grammar.OpLogicalNotEqual: binary(bools, Xor),

		grammar.OpIEqual:            comparison(ints, Eq),
		grammar.OpINotEqual:         comparison(ints, notEq),
		grammar.OpSLessThan:         comparison(ints, less),
		grammar.OpSLessThanEqual:    comparison(ints, lessEq),
		grammar.OpSGreaterThan:      comparison(ints, swapped(less)),
		grammar.OpSGreaterThanEqual: comparison(ints, swapped(lessEq)),
		grammar.OpULessThan:         comparison(ints, lessU),
		grammar.OpULessThanEqual:    comparison(ints, lessEqU),
		grammar.OpUGreaterThan:      comparison(ints, swapped(lessU)),
		grammar.OpUGreaterThanEqual: comparison(ints, swapped(lessEqU)),

		grammar.OpIsNan:                  whole(floats, test1(IsNaN)),
		grammar.OpIsInf:                  whole(floats, test1(IsInf)),
		grammar.OpFOrdEqual:              comparison(floats, Eq),
		grammar.OpFOrdNotEqual:           comparison(floats, lessOrGreater),
		grammar.OpFOrdLessThan:           comparison(floats, less),
		grammar.OpFOrdLessThanEqual:      comparison(floats, lessEq),
		grammar.OpFOrdGreaterThan:        comparison(floats, swapped(less)),
		grammar.OpFOrdGreaterThanEqual:   comparison(floats, swapped(lessEq)),
		grammar.OpFUnordEqual:            comparison(floats, negated(lessOrGreater)),
		grammar.OpFUnordNotEqual:         comparison(floats, notEq),
		grammar.OpFUnordLessThan:         comparison(floats, negated(swapped(lessEq))),
		grammar.OpFUnordLessThanEqual:    comparison(floats, negated(swapped(less))),
		grammar.OpFUnordGreaterThan:      comparison(floats, negated(lessEq)),
		grammar.OpFUnordGreaterThanEqual: comparison(floats, negated(less)),

		grammar.OpConvertFToS: whole(floats, eachTo(ints, signed.fromFloat)).
			unless(outOfRange, eachTo(ints, signed.cannotHold)),
		grammar.OpConvertFToU: whole(floats, eachTo(ints, unsigned.fromFloat)).
			unless(outOfRange, eachTo(ints, unsigned.cannotHold)),
		grammar.OpConvertSToF:   whole(ints, eachTo(floats, signed.toFloat)),
		grammar.OpConvertUToF:   whole(ints, eachTo(floats, unsigned.toFloat)),
		grammar.OpSConvert:      whole(ints, eachTo(ints, signed.resize)),
		grammar.OpUConvert:      whole(ints, eachTo(ints, unsigned.resize)),
		grammar.OpFConvert:      whole(floats, giving(floats, each(convertFloat))).keepingHalves(),
		grammar.OpQuantizeToF16: unary(singles, quantizeToHalf),
		grammar.OpBitcast:       whole(ints|floats, giving(ints|floats, bitcast)).keepingHalves(),
	}
})
