package numeric

import (
	"math"
	"sync"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/interp/lanemath"
)

var glslRules = sync.OnceValue(func() map[grammar.GLSL]*rule {
	const (
		negative      = "the operand is negative"
		notPositive   = "the operand is zero or negative"
		beyondOne     = "the operand is outside [-1, 1]"
		crossedBounds = "the lower bound is above the upper bound"
		notFinite     = "the operand is infinite or NaN"
	)
	return map[grammar.GLSL]*rule{
		grammar.GLSLRound:      unary(floats, roundEven),
		grammar.GLSLRoundEven:  unary(floats, roundEven),
		grammar.GLSLTrunc:      unary(floats, trunc),
		grammar.GLSLFloor:      unary(floats, floor),
		grammar.GLSLCeil:       unary(floats, ceil),
		grammar.GLSLFract:      unary(floats, fract),
		grammar.GLSLFAbs:       unary(floats, abs),
		grammar.GLSLSAbs:       unary(ints, abs),
		grammar.GLSLFSign:      unary(floats, sign),
		grammar.GLSLSSign:      unary(ints, sign),
		grammar.GLSLModf:       whole(floats, eachPair(modf)).storingSecond(),
		grammar.GLSLModfStruct: whole(floats, eachPair(modf)),
		grammar.GLSLFrexp: whole(floats, eachPair(frexp)).storingSecond().
			unless(notFinite, test1(IsNotFinite)),
		grammar.GLSLFrexpStruct: whole(floats, eachPair(frexp)).
			unless(notFinite, test1(IsNotFinite)),
		grammar.GLSLLdexp: whole(floats, each2(ldexp), intEach).
			unless("the exponent is too large", test2(exponentIsTooLarge)),

		grammar.GLSLFMin: binary(floats, quickMin),
		grammar.GLSLNMin: binary(floats, Min),
		grammar.GLSLSMin: binary(ints, Min),
		grammar.GLSLUMin: binary(ints, MinU),
		grammar.GLSLFMax: binary(floats, quickMax),
		grammar.GLSLNMax: binary(floats, Max),
		grammar.GLSLSMax: binary(ints, Max),
		grammar.GLSLUMax: binary(ints, MaxU),
		grammar.GLSLFClamp: ternary(floats, clamp).
			unless(crossedBounds, boundsCross(less)),
		grammar.GLSLNClamp: ternary(floats, clampNumber).
			unless(crossedBounds, boundsCross(less)),
		grammar.GLSLSClamp: ternary(ints, clamp).
			unless(crossedBounds, boundsCross(less)),
		grammar.GLSLUClamp: ternary(ints, clampU).
			unless(crossedBounds, boundsCross(lessU)),
		grammar.GLSLFMix: ternary(floats, mix),
		grammar.GLSLStep: binary(floats, step),
		grammar.GLSLSmoothStep: ternary(floats, smoothStep).
			unless("the first edge is not below the second", test2(swapped(lessEq))),
		grammar.GLSLFma: ternary(floats, mulAdd),

		grammar.GLSLRadians: unary(floats, scaling(math.Pi/180)).keepingHalves(),
		grammar.GLSLDegrees: unary(floats, scaling(180/math.Pi)).keepingHalves(),
		grammar.GLSLSin:     elementary(lanemath.Sin),
		grammar.GLSLCos:     elementary(lanemath.Cos),
		grammar.GLSLTan:     elementary(lanemath.Tan),
		grammar.GLSLAsin: elementary(lanemath.Asin).
			unless(beyondOne, magnitudeIs(swapped(less), 1)),
		grammar.GLSLAcos: elementary(lanemath.Acos).
			unless(beyondOne, magnitudeIs(swapped(less), 1)),
		grammar.GLSLAtan: elementary(lanemath.Atan),
		grammar.GLSLAtan2: binary(shorter, atan2).
			unless("both operands are zero", test2(bothAreZero)),
		grammar.GLSLSinh:  elementary(lanemath.Sinh),
		grammar.GLSLCosh:  elementary(lanemath.Cosh),
		grammar.GLSLTanh:  elementary(lanemath.Tanh),
		grammar.GLSLAsinh: elementary(lanemath.Asinh),
		grammar.GLSLAcosh: elementary(lanemath.Acosh).
			unless("the operand is below 1", operandIs(less, 1)),
		grammar.GLSLAtanh: elementary(lanemath.Atanh).
			unless("the operand is outside (-1, 1)", magnitudeIs(swapped(lessEq), 1)),
		grammar.GLSLPow: binary(shorter, pow).
			unless("the base is negative, or zero with an exponent that is not positive", test2(powIsUndefined)),
		grammar.GLSLExp:  elementary(lanemath.Exp),
		grammar.GLSLExp2: elementary(lanemath.Exp2),
		grammar.GLSLLog: elementary(lanemath.Log).
			unless(notPositive, operandIs(lessEq, 0)),
		grammar.GLSLLog2: elementary(lanemath.Log2).
			unless(notPositive, operandIs(lessEq, 0)),
		grammar.GLSLSqrt: unary(floats, sqrt).
			unless(negative, operandIs(less, 0)),
		grammar.GLSLInverseSqrt: unary(floats, inverseSqrt).unless(notPositive, operandIs(lessEq, 0)),

		grammar.GLSLLength:   whole(floats, length),
		grammar.GLSLDistance: whole(floats, distance, alike),
		grammar.GLSLCross:    whole(floats, cross, alike),
		grammar.GLSLNormalize: whole(floats, normalize).
			unless("the vector's length is zero", lengthIsZero),
		grammar.GLSLFaceForward:   whole(floats, faceForward, alike, alike),
		grammar.GLSLReflect:       whole(floats, reflect, alike),
		grammar.GLSLRefract:       whole(floats, refract, alike, oneFloat),
		grammar.GLSLDeterminant:   whole(floats, determinant),
		grammar.GLSLMatrixInverse: whole(floats, inverse).unless("the matrix is singular", isSingular),

		grammar.GLSLPackSnorm4x8:     whole(singles, packing(4, signed.normalize(Int8))),
		grammar.GLSLPackUnorm4x8:     whole(singles, packing(4, unsigned.normalize(Int8))),
		grammar.GLSLPackSnorm2x16:    whole(singles, packing(2, signed.normalize(Int16))),
		grammar.GLSLPackUnorm2x16:    whole(singles, packing(2, unsigned.normalize(Int16))),
		grammar.GLSLPackHalf2x16:     whole(singles, packing(2, resizingFloat(Float16))),
		grammar.GLSLPackDouble2x32:   whole(words, giving(doubles, bitcast)),
		grammar.GLSLUnpackSnorm4x8:   whole(words, unpacking(Int8, signed.denormalize)),
		grammar.GLSLUnpackUnorm4x8:   whole(words, unpacking(Int8, unsigned.denormalize)),
		grammar.GLSLUnpackSnorm2x16:  whole(words, unpacking(Int16, signed.denormalize)),
		grammar.GLSLUnpackUnorm2x16:  whole(words, unpacking(Int16, unsigned.denormalize)),
		grammar.GLSLUnpackHalf2x16:   whole(words, unpackHalves),
		grammar.GLSLUnpackDouble2x32: whole(doubles, giving(words, bitcast)),

		grammar.GLSLFindILsb: whole(ints, counting(lowestBit)),
		grammar.GLSLFindUMsb: whole(ints, counting(highestBit)),
		grammar.GLSLFindSMsb: whole(ints, counting(highestSignedBit)),
	}
})
