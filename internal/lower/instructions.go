package lower

import (
	"strings"

	"github.com/spvrun/spvrun/internal/numeric"
	"github.com/spvrun/spvrun/internal/spv"
	"github.com/spvrun/spvrun/internal/subgroup"
	"github.com/spvrun/spvrun/spirv"
)

// A handler lowers one instruction.
type handler func(*lowerer, *spirv.Instruction)

func ignore(*lowerer, *spirv.Instruction) {}

// handler returns what lowers an instruction of a block's body, or nil if it is unsupported.
func (s *Shader) handler(in *spirv.Instruction) handler {
	switch in.Op {
	case spv.OpNop, spv.OpLine, spv.OpNoLine, spv.OpMemoryBarrier, spv.OpLifetimeStart, spv.OpLifetimeStop, spv.OpAssumeTrueKHR:
		return ignore
	case spv.OpExtInst, spv.OpExtInstWithForwardRefsKHR:
		return s.extendedHandler(in)
	case spv.OpFunctionCall:
		return (*lowerer).call
	case spv.OpPhi:
		return (*lowerer).phi
	case spv.OpControlBarrier:
		return (*lowerer).controlBarrier

	case spv.OpVariable:
		return (*lowerer).variable
	case spv.OpLoad, spv.OpAtomicLoad:
		return (*lowerer).load
	case spv.OpStore:
		return (*lowerer).store
	case spv.OpAtomicStore:
		return (*lowerer).atomicStore
	case spv.OpCopyMemory:
		return (*lowerer).copyMemory
	case spv.OpAccessChain, spv.OpInBoundsAccessChain, spv.OpPtrAccessChain, spv.OpInBoundsPtrAccessChain:
		return (*lowerer).accessChain
	case spv.OpArrayLength:
		return (*lowerer).arrayLength
	case spv.OpPtrEqual, spv.OpPtrNotEqual:
		return (*lowerer).comparePointers
	case spv.OpPtrDiff:
		return (*lowerer).pointerDifference
	case spv.OpConvertPtrToU, spv.OpConvertUToPtr:
		return (*lowerer).reinterpret
	case spv.OpBitcast:
		return (*lowerer).bitcast

	case spv.OpUndef:
		return (*lowerer).undefined
	case spv.OpCopyObject, spv.OpCopyLogical, spv.OpExpectKHR:
		return (*lowerer).copyObject
	case spv.OpCompositeConstruct:
		return (*lowerer).construct
	case spv.OpCompositeExtract:
		return (*lowerer).extract
	case spv.OpCompositeInsert:
		return (*lowerer).insert
	case spv.OpVectorShuffle:
		return (*lowerer).shuffle
	case spv.OpVectorExtractDynamic:
		return (*lowerer).extractDynamic
	case spv.OpVectorInsertDynamic:
		return (*lowerer).insertDynamic
	case spv.OpSelect:
		return (*lowerer).selectValue

	case spv.OpDemoteToHelperInvocation:
		return (*lowerer).demote
	case spv.OpIsHelperInvocationEXT:
		return (*lowerer).isHelper

	case spv.OpSampledImage:
		return (*lowerer).sampledImage
	case spv.OpImage:
		return (*lowerer).imageOfSampled
	case spv.OpImageFetch, spv.OpImageRead:
		return (*lowerer).fetchTexel
	case spv.OpImageWrite:
		return (*lowerer).writeTexel
	case spv.OpImageTexelPointer:
		return (*lowerer).texelPointer
	case spv.OpImageQueryLod:
		return (*lowerer).queryLod
	case spv.OpImageQuerySize, spv.OpImageQuerySizeLod, spv.OpImageQueryLevels, spv.OpImageQuerySamples:
		return (*lowerer).queryImage
	}
	return familyHandler(in.Op)
}

func familyHandler(op spv.Op) handler {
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

func isDerivative(op spv.Op) bool { return op >= spv.OpDPdx && op <= spv.OpFwidthCoarse }

func (s *Shader) extendedHandler(in *spirv.Instruction) handler {
	set, number := s.setName(in), spv.GLSL(in.Args[1])
	switch {
	case set == spirv.SetDebugPrintf:
		return (*lowerer).debugPrintf
	case strings.HasPrefix(set, "NonSemantic."), set == "OpenCL.DebugInfo.100", set == "DebugInfo":
		return ignore
	case set != spirv.SetGLSL || in.Op != spv.OpExtInst:
		return nil
	case number >= spv.GLSLInterpolateAtCentroid && number <= spv.GLSLInterpolateAtOffset:
		return (*lowerer).interpolateAt
	case numeric.Arity(in.Op, number) > 0:
		return (*lowerer).arithmetic
	}
	return nil
}

// setName returns the name of the set of an extended instruction.
func (s *Shader) setName(in *spirv.Instruction) string { return s.sets[in.ID(0)] }
