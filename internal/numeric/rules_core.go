package numeric

import (
	"sync"

	"github.com/spvrun/spvrun/internal/spv"
)

var coreRules = sync.OnceValue(func() map[spv.Op]*rule {
	const (
		byZero       = "the divisor is zero"
		signedByZero = "the divisor is zero, or the quotient overflows"
		longShift    = "the shift is not less than the width"
		longField    = "the bit field reaches past the width"
		outOfRange   = "the value is NaN or outside the integer type's range"
	)
	return map[spv.Op]*rule{
		spv.OpSNegate:      unary(ints, neg),
		spv.OpIAdd:         binary(ints, Add),
		spv.OpISub:         binary(ints, Sub),
		spv.OpIMul:         binary(ints, Mul),
		spv.OpUDiv:         binary(ints, divU).unless(byZero, test2(divisorIsZero)),
		spv.OpUMod:         binary(ints, remU).unless(byZero, test2(divisorIsZero)),
		spv.OpSDiv:         binary(ints, div).unless(signedByZero, test2(quotientIsUndefined)),
		spv.OpSRem:         binary(ints, rem).unless(signedByZero, test2(quotientIsUndefined)),
		spv.OpSMod:         binary(ints, mod).unless(signedByZero, test2(quotientIsUndefined)),
		spv.OpIAddCarry:    extended(addCarry),
		spv.OpISubBorrow:   extended(subBorrow),
		spv.OpUMulExtended: extended(mulExtendedU),
		spv.OpSMulExtended: extended(mulExtended),

		spv.OpSDot:        whole(ints, integerDot(signed, signed), intEach),
		spv.OpUDot:        whole(ints, integerDot(unsigned, unsigned), intEach),
		spv.OpSUDot:       whole(ints, integerDot(signed, unsigned), intEach),
		spv.OpSDotAccSat:  whole(ints, integerDot(signed, signed), intEach, accumulator),
		spv.OpUDotAccSat:  whole(ints, integerDot(unsigned, unsigned), intEach, accumulator),
		spv.OpSUDotAccSat: whole(ints, integerDot(signed, unsigned), intEach, accumulator),

		spv.OpFNegate: unary(floats, neg),
		spv.OpFAdd:    binary(floats, Add),
		spv.OpFSub:    binary(floats, Sub),
		spv.OpFMul:    binary(floats, Mul),
		spv.OpFDiv:    binary(floats, div),
		spv.OpFRem:    binary(floats, floatRem).unless(byZero, test2(divisorIsZero)),
		spv.OpFMod:    binary(floats, floatMod).unless(byZero, test2(divisorIsZero)),
		spv.OpFmaKHR:  ternary(floats, mulAdd).keepingHalves(),

		spv.OpVectorTimesScalar: whole(floats, each2(Mul), oneAlike),
		spv.OpMatrixTimesScalar: whole(floats, each2(Mul), oneAlike),
		spv.OpDot:               whole(floats, dotProduct, alike),
		spv.OpVectorTimesMatrix: whole(floats, vectorTimesMatrix, anySize),
		spv.OpMatrixTimesVector: whole(floats, matrixProduct, anySize),
		spv.OpMatrixTimesMatrix: whole(floats, matrixProduct, anySize),
		spv.OpOuterProduct:      whole(floats, matrixProduct, anySize),
		spv.OpTranspose:         whole(floats, transpose).keepingHalves(),

		spv.OpNot:                  unary(ints, not),
		spv.OpBitwiseAnd:           binary(ints, And),
		spv.OpBitwiseOr:            binary(ints, Or),
		spv.OpBitwiseXor:           binary(ints, Xor),
		spv.OpShiftLeftLogical:     whole(ints, shifting(shl), intEach).unless(longShift, test2(shiftIsTooLong)),
		spv.OpShiftRightLogical:    whole(ints, shifting(shr), intEach).unless(longShift, test2(shiftIsTooLong)),
		spv.OpShiftRightArithmetic: whole(ints, shifting(sar), intEach).unless(longShift, test2(shiftIsTooLong)),
		spv.OpBitFieldInsert:       whole(ints, each(insertField), alike, oneInt, oneInt).unless(longField, fieldIsTooLong),
		spv.OpBitFieldSExtract:     whole(ints, extracting(sar), oneInt, oneInt).unless(longField, fieldIsTooLong),
		spv.OpBitFieldUExtract:     whole(ints, extracting(shr), oneInt, oneInt).unless(longField, fieldIsTooLong),
		spv.OpBitReverse:           unary(ints, reverse),
		spv.OpBitCount:             whole(ints, counting(onesCount)),

		spv.OpAny:             whole(bools, folding(Or)),
		spv.OpAll:             whole(bools, folding(And)),
		spv.OpLogicalNot:      unary(bools, not),
		spv.OpLogicalAnd:      binary(bools, And),
		spv.OpLogicalOr:       binary(bools, Or),
		spv.OpLogicalEqual:    comparison(bools, Eq),
		spv.OpLogicalNotEqual: binary(bools, Xor),

		spv.OpIEqual:            comparison(ints, Eq),
		spv.OpINotEqual:         comparison(ints, notEq),
		spv.OpSLessThan:         comparison(ints, less),
		spv.OpSLessThanEqual:    comparison(ints, lessEq),
		spv.OpSGreaterThan:      comparison(ints, swapped(less)),
		spv.OpSGreaterThanEqual: comparison(ints, swapped(lessEq)),
		spv.OpULessThan:         comparison(ints, lessU),
		spv.OpULessThanEqual:    comparison(ints, lessEqU),
		spv.OpUGreaterThan:      comparison(ints, swapped(lessU)),
		spv.OpUGreaterThanEqual: comparison(ints, swapped(lessEqU)),

		spv.OpIsNan:                  whole(floats, test1(IsNaN)),
		spv.OpIsInf:                  whole(floats, test1(IsInf)),
		spv.OpFOrdEqual:              comparison(floats, Eq),
		spv.OpFOrdNotEqual:           comparison(floats, lessOrGreater),
		spv.OpFOrdLessThan:           comparison(floats, less),
		spv.OpFOrdLessThanEqual:      comparison(floats, lessEq),
		spv.OpFOrdGreaterThan:        comparison(floats, swapped(less)),
		spv.OpFOrdGreaterThanEqual:   comparison(floats, swapped(lessEq)),
		spv.OpFUnordEqual:            comparison(floats, negated(lessOrGreater)),
		spv.OpFUnordNotEqual:         comparison(floats, notEq),
		spv.OpFUnordLessThan:         comparison(floats, negated(swapped(lessEq))),
		spv.OpFUnordLessThanEqual:    comparison(floats, negated(swapped(less))),
		spv.OpFUnordGreaterThan:      comparison(floats, negated(lessEq)),
		spv.OpFUnordGreaterThanEqual: comparison(floats, negated(less)),

		spv.OpConvertFToS:   whole(floats, eachTo(ints, signed.fromFloat)).unless(outOfRange, eachTo(ints, signed.cannotHold)),
		spv.OpConvertFToU:   whole(floats, eachTo(ints, unsigned.fromFloat)).unless(outOfRange, eachTo(ints, unsigned.cannotHold)),
		spv.OpConvertSToF:   whole(ints, eachTo(floats, signed.toFloat)),
		spv.OpConvertUToF:   whole(ints, eachTo(floats, unsigned.toFloat)),
		spv.OpSConvert:      whole(ints, eachTo(ints, signed.resize)),
		spv.OpUConvert:      whole(ints, eachTo(ints, unsigned.resize)),
		spv.OpFConvert:      whole(floats, giving(floats, each(convertFloat))).keepingHalves(),
		spv.OpQuantizeToF16: unary(singles, quantizeToHalf),
		spv.OpBitcast:       whole(ints|floats, giving(ints|floats, bitcast)).keepingHalves(),
	}
})
