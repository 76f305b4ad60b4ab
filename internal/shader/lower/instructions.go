package lower

import (
	"strings"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/internal/shader/subgroup"
	"github.com/spvrun/spvrun/spirv"
)

// A handler lowers one instruction.
type handler func(*lowerer, *spirv.Instruction)

func ignore(*lowerer, *spirv.Instruction) {}

// handler returns what lowers an instruction of a block's body, or nil if it is unsupported.
func (s *Shader) handler(in *spirv.Instruction) handler {
	switch in.Op {
	case grammar.OpNop, grammar.OpLine, grammar.OpNoLine, grammar.OpMemoryBarrier, grammar.OpLifetimeStart,
		grammar.OpLifetimeStop, grammar.OpAssumeTrueKHR:
		return ignore
	case grammar.OpExtInst, grammar.OpExtInstWithForwardRefsKHR:
		return s.extendedHandler(in)
	case grammar.OpFunctionCall:
		return (*lowerer).call
	case grammar.OpPhi:
		return (*lowerer).phi
	case grammar.OpControlBarrier:
		return (*lowerer).controlBarrier

	case grammar.OpVariable:
		return (*lowerer).variable
	case grammar.OpLoad, grammar.OpAtomicLoad:
		return (*lowerer).load
	case grammar.OpStore:
		return (*lowerer).store
	case grammar.OpAtomicStore:
		return (*lowerer).atomicStore
	case grammar.OpCopyMemory:
		return (*lowerer).copyMemory
	case grammar.OpAccessChain, grammar.OpInBoundsAccessChain, grammar.OpPtrAccessChain,
		grammar.OpInBoundsPtrAccessChain:
		return (*lowerer).accessChain
	case grammar.OpArrayLength:
		return (*lowerer).arrayLength
	case grammar.OpPtrEqual, grammar.OpPtrNotEqual:
		return (*lowerer).comparePointers
	case grammar.OpPtrDiff:
		return (*lowerer).pointerDifference
	case grammar.OpConvertPtrToU, grammar.OpConvertUToPtr:
		return (*lowerer).reinterpret
	case grammar.OpBitcast:
		return (*lowerer).bitcast

	case grammar.OpUndef, grammar.OpPoisonKHR:
		return (*lowerer).undefined
	case grammar.OpCopyObject, grammar.OpCopyLogical, grammar.OpExpectKHR:
		return (*lowerer).copyObject
	case grammar.OpFreezeKHR:
		return (*lowerer).freeze
	case grammar.OpCompositeConstruct:
		return (*lowerer).construct
	case grammar.OpCompositeConstructReplicateEXT:
		return (*lowerer).replicate
	case grammar.OpCompositeExtract:
		return (*lowerer).extract
	case grammar.OpCompositeInsert:
		return (*lowerer).insert
	case grammar.OpVectorShuffle:
		return (*lowerer).shuffle
	case grammar.OpVectorExtractDynamic:
		return (*lowerer).extractDynamic
	case grammar.OpVectorInsertDynamic:
		return (*lowerer).insertDynamic
	case grammar.OpSelect:
		return (*lowerer).selectValue

	case grammar.OpCooperativeMatrixLoadKHR:
		return (*lowerer).loadMatrix
	case grammar.OpCooperativeMatrixStoreKHR:
		return (*lowerer).storeMatrix
	case grammar.OpCooperativeMatrixMulAddKHR:
		return (*lowerer).matrixMulAdd
	case grammar.OpCooperativeMatrixLengthKHR:
		return (*lowerer).matrixLength

	case grammar.OpEmitVertex, grammar.OpEmitStreamVertex:
		return (*lowerer).emitVertex
	case grammar.OpEndPrimitive, grammar.OpEndStreamPrimitive:
		return (*lowerer).endPrimitive

	case grammar.OpDemoteToHelperInvocation:
		return (*lowerer).demote
	case grammar.OpBeginInvocationInterlockEXT, grammar.OpEndInvocationInterlockEXT:
		return (*lowerer).interlock
	case grammar.OpIsHelperInvocationEXT:
		return (*lowerer).isHelper

	case grammar.OpSampledImage:
		return (*lowerer).sampledImage
	case grammar.OpImage:
		return (*lowerer).imageOfSampled
	case grammar.OpImageFetch, grammar.OpImageRead:
		return (*lowerer).fetchTexel
	case grammar.OpImageWrite:
		return (*lowerer).writeTexel
	case grammar.OpImageTexelPointer:
		return (*lowerer).texelPointer
	case grammar.OpImageQueryLod:
		return (*lowerer).queryLod
	case grammar.OpImageQuerySize, grammar.OpImageQuerySizeLod, grammar.OpImageQueryLevels, grammar.OpImageQuerySamples:
		return (*lowerer).queryImage
	}
	return familyHandler(in.Op)
}

func familyHandler(op grammar.Op) handler {
	if numeric.Arity(op, 0) > 0 {
		return (*lowerer).arithmetic
	}
	if _, ok := sampleFormOf(op); ok {
		return (*lowerer).sample
	}
	if _, ok := atomicKindOf(op); ok {
		return (*lowerer).atomic
	}
	switch {
	case isDerivative(op):
		return (*lowerer).derivative
	case subgroup.Handles(op):
		return (*lowerer).subgroupOperation
	}
	return nil
}

func isDerivative(op grammar.Op) bool { return op >= grammar.OpDPdx && op <= grammar.OpFwidthCoarse }

func (s *Shader) extendedHandler(in *spirv.Instruction) handler {
	set, number := s.setName(in), grammar.GLSL(in.Args[1])
	switch {
	case set == spirv.SetDebugPrintf:
		return (*lowerer).debugPrintf
	case strings.HasPrefix(set, "NonSemantic."), set == "OpenCL.DebugInfo.100", set == "DebugInfo":
		return ignore
	case set != spirv.SetGLSL || in.Op != grammar.OpExtInst:
		return nil
	case number >= grammar.GLSLInterpolateAtCentroid && number <= grammar.GLSLInterpolateAtOffset:
		return (*lowerer).interpolateAt
	case numeric.Arity(in.Op, number) > 0:
		return (*lowerer).arithmetic
	}
	return nil
}

// setName returns the name of the set of an extended instruction.
func (s *Shader) setName(in *spirv.Instruction) string { return s.sets[in.ID(0)] }
