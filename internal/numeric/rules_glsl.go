package numeric

import (
	"math"
	"sync"

	"github.com/spvrun/spvrun/internal/lanemath"
	"github.com/spvrun/spvrun/internal/spv"
)

var glslRules = sync.OnceValue(func() map[spv.GLSL]*rule {
	const (
		negative      = "the operand is negative"
		notPositive   = "the operand is zero or negative"
		beyondOne     = "the operand is outside [-1, 1]"
		crossedBounds = "the lower bound is above the upper bound"
		notFinite     = "the operand is infinite or NaN"
	)
	return map[spv.GLSL]*rule{
		spv.GLSLRound:       unary(floats, roundEven),
		spv.GLSLRoundEven:   unary(floats, roundEven),
		spv.GLSLTrunc:       unary(floats, trunc),
		spv.GLSLFloor:       unary(floats, floor),
		spv.GLSLCeil:        unary(floats, ceil),
		spv.GLSLFract:       unary(floats, fract),
		spv.GLSLFAbs:        unary(floats, abs),
		spv.GLSLSAbs:        unary(ints, abs),
		spv.GLSLFSign:       unary(floats, sign),
		spv.GLSLSSign:       unary(ints, sign),
		spv.GLSLModf:        whole(floats, eachPair(modf)).storingSecond(),
		spv.GLSLModfStruct:  whole(floats, eachPair(modf)),
		spv.GLSLFrexp:       whole(floats, eachPair(frexp)).storingSecond().unless(notFinite, test1(isNotFinite)),
		spv.GLSLFrexpStruct: whole(floats, eachPair(frexp)).unless(notFinite, test1(isNotFinite)),
		spv.GLSLLdexp:       whole(floats, each2(ldexp), intEach).unless("the exponent is too large", test2(exponentIsTooLarge)),

		spv.GLSLFMin:       binary(floats, quickMin),
		spv.GLSLNMin:       binary(floats, Min),
		spv.GLSLSMin:       binary(ints, Min),
		spv.GLSLUMin:       binary(ints, MinU),
		spv.GLSLFMax:       binary(floats, quickMax),
		spv.GLSLNMax:       binary(floats, Max),
		spv.GLSLSMax:       binary(ints, Max),
		spv.GLSLUMax:       binary(ints, MaxU),
		spv.GLSLFClamp:     ternary(floats, clamp).unless(crossedBounds, boundsCross(less)),
		spv.GLSLNClamp:     ternary(floats, clampNumber).unless(crossedBounds, boundsCross(less)),
		spv.GLSLSClamp:     ternary(ints, clamp).unless(crossedBounds, boundsCross(less)),
		spv.GLSLUClamp:     ternary(ints, clampU).unless(crossedBounds, boundsCross(lessU)),
		spv.GLSLFMix:       ternary(floats, mix),
		spv.GLSLStep:       binary(floats, step),
		spv.GLSLSmoothStep: ternary(floats, smoothStep).unless("the first edge is not below the second", test2(swapped(lessEq))),
		spv.GLSLFma:        ternary(floats, mulAdd),

		spv.GLSLRadians:     unary(floats, scaling(math.Pi/180)),
		spv.GLSLDegrees:     unary(floats, scaling(180/math.Pi)),
		spv.GLSLSin:         elementary(lanemath.Sin),
		spv.GLSLCos:         elementary(lanemath.Cos),
		spv.GLSLTan:         elementary(lanemath.Tan),
		spv.GLSLAsin:        elementary(lanemath.Asin).unless(beyondOne, magnitudeIs(swapped(less), 1)),
		spv.GLSLAcos:        elementary(lanemath.Acos).unless(beyondOne, magnitudeIs(swapped(less), 1)),
		spv.GLSLAtan:        elementary(lanemath.Atan),
		spv.GLSLAtan2:       binary(shorter, atan2).unless("both operands are zero", test2(bothAreZero)),
		spv.GLSLSinh:        elementary(lanemath.Sinh),
		spv.GLSLCosh:        elementary(lanemath.Cosh),
		spv.GLSLTanh:        elementary(lanemath.Tanh),
		spv.GLSLAsinh:       elementary(lanemath.Asinh),
		spv.GLSLAcosh:       elementary(lanemath.Acosh).unless("the operand is below 1", operandIs(less, 1)),
		spv.GLSLAtanh:       elementary(lanemath.Atanh).unless("the operand is outside (-1, 1)", magnitudeIs(swapped(lessEq), 1)),
		spv.GLSLPow:         binary(shorter, pow).unless("the base is negative, or zero with an exponent that is not positive", test2(powIsUndefined)),
		spv.GLSLExp:         elementary(lanemath.Exp),
		spv.GLSLExp2:        elementary(lanemath.Exp2),
		spv.GLSLLog:         elementary(lanemath.Log).unless(notPositive, operandIs(lessEq, 0)),
		spv.GLSLLog2:        elementary(lanemath.Log2).unless(notPositive, operandIs(lessEq, 0)),
		spv.GLSLSqrt:        unary(floats, sqrt).unless(negative, operandIs(less, 0)),
		spv.GLSLInverseSqrt: unary(floats, inverseSqrt).unless(notPositive, operandIs(lessEq, 0)),

		spv.GLSLLength:        whole(floats, length),
		spv.GLSLDistance:      whole(floats, distance, alike),
		spv.GLSLCross:         whole(floats, cross, alike),
		spv.GLSLNormalize:     whole(floats, normalize).unless("the vector's length is zero", lengthIsZero),
		spv.GLSLFaceForward:   whole(floats, faceForward, alike, alike),
		spv.GLSLReflect:       whole(floats, reflect, alike),
		spv.GLSLRefract:       whole(floats, refract, alike, oneFloat),
		spv.GLSLDeterminant:   whole(floats, determinant),
		spv.GLSLMatrixInverse: whole(floats, inverse).unless("the matrix is singular", isSingular),

		spv.GLSLPackSnorm4x8:     whole(singles, packing(4, signed.normalize(Int8))),
		spv.GLSLPackUnorm4x8:     whole(singles, packing(4, unsigned.normalize(Int8))),
		spv.GLSLPackSnorm2x16:    whole(singles, packing(2, signed.normalize(Int16))),
		spv.GLSLPackUnorm2x16:    whole(singles, packing(2, unsigned.normalize(Int16))),
		spv.GLSLPackHalf2x16:     whole(singles, packing(2, resizingFloat(Float16))),
		spv.GLSLPackDouble2x32:   whole(words, giving(doubles, bitcast)),
		spv.GLSLUnpackSnorm4x8:   whole(words, unpacking(Int8, signed.denormalize)),
		spv.GLSLUnpackUnorm4x8:   whole(words, unpacking(Int8, unsigned.denormalize)),
		spv.GLSLUnpackSnorm2x16:  whole(words, unpacking(Int16, signed.denormalize)),
		spv.GLSLUnpackUnorm2x16:  whole(words, unpacking(Int16, unsigned.denormalize)),
		spv.GLSLUnpackHalf2x16:   whole(words, unpacking(Float16, resizingFloat(Float32))),
		spv.GLSLUnpackDouble2x32: whole(doubles, giving(words, bitcast)),

		spv.GLSLFindILsb: whole(ints, counting(lowestBit)),
		spv.GLSLFindUMsb: whole(ints, counting(highestBit)),
		spv.GLSLFindSMsb: whole(ints, counting(highestSignedBit)),
	}
})
