package lower

import (
	"strings"

	"github.com/spvrun/spvrun/internal/base/unsupported"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/spirv"
)

// This file lists what is accepted. Whatever it leaves out is refused by name, so a newer grammar cannot bring
// in anything that is dropped in silence.

// missingFeatures names what instructions and types belong to, by a part of their names.
var missingFeatures = [...]struct{ part, feature string }{
	{"CooperativeVector", "cooperative vectors"},
	{"Ray", "ray tracing and ray queries"},
	{"AccelerationStructure", "ray tracing and ray queries"},
	{"Sparse", "sparse images"},
	{"Untyped", "untyped pointers"},
}

// refuseFeature is refuse for what is valid: the error says that it is not supported.
func (s *Shader) refuseFeature(in *spirv.Instruction, format string, args ...any) {
	s.refuse(in, "%w", unsupported.Feature(format, args...))
}

func describeOp(op grammar.Op) string {
	for _, missing := range missingFeatures {
		if strings.Contains(op.String(), missing.part) {
			return op.String() + ", for " + missing.feature + ","
		}
	}
	return op.String()
}

func (s *Shader) refuseInstruction(in *spirv.Instruction) {
	if in.Op == grammar.OpExtInst {
		s.refuseFeature(in, "instruction %d of the set %q", in.Args[1], s.setName(in))
	}
	s.refuseFeature(in, "%s", describeOp(in.Op))
}

// validateResult refuses an instruction for the type or the decorations of its result.
func (s *Shader) validateResult(in *spirv.Instruction) {
	feature := unsupportedDecoration(s.module.Decorations(in.Result))
	if feature != "" {
		s.refuseFeature(in, "%s", feature)
	}
	if in.Type != nil && s.shape(in.Type).unsupported != "" {
		s.refuseFeature(in, "%s", s.shape(in.Type).unsupported)
	}
}

// unsupportedInType names what cannot run in a type itself, leaving aside its parts, or returns "".
func unsupportedInType(t *spirv.Type) string {
	if t.Kind == spirv.Image && !isSupportedDim(t.Image.Dim) {
		return "the image dimension " + t.Image.Dim.String()
	}
	for _, member := range t.Members {
		feature := unsupportedDecoration(member.Decorations)
		if feature != "" {
			return feature
		}
	}
	return unsupportedDecoration(t.Decorations)
}

func isSupportedDim(dim grammar.Dim) bool {
	switch dim {
	case grammar.Dim1D, grammar.Dim2D, grammar.Dim3D, grammar.DimCube, grammar.DimBuffer, grammar.DimSubpassData:
		return true
	}
	return false
}

func unsupportedDecoration(list spirv.Decorations) string {
	for _, d := range list {
		if !isObeyedDecoration(d.Kind) && !isHint(d.Kind) {
			return "the decoration " + d.Kind.String()
		}
	}
	return ""
}

func isObeyedDecoration(d grammar.Decoration) bool {
	switch d {
	case grammar.DecorationSpecId, grammar.DecorationBlock, grammar.DecorationBufferBlock, grammar.DecorationRowMajor,
		grammar.DecorationColMajor, grammar.DecorationArrayStride, grammar.DecorationMatrixStride,
		grammar.DecorationOffset, grammar.DecorationBuiltIn, grammar.DecorationNoPerspective, grammar.DecorationFlat,
		grammar.DecorationCentroid, grammar.DecorationSample, grammar.DecorationPerVertexKHR,
		grammar.DecorationLocation, grammar.DecorationComponent, grammar.DecorationIndex, grammar.DecorationBinding,
		grammar.DecorationDescriptorSet, grammar.DecorationInputAttachmentIndex, grammar.DecorationAliased,
		grammar.DecorationAliasedPointer, grammar.DecorationXfbBuffer, grammar.DecorationXfbStride,
		grammar.DecorationStream, grammar.DecorationPatch, grammar.DecorationFPRoundingMode:
		return true
	}
	return false
}

// isHint reports whether a decoration only permits or promises something, asks for what is always so, or is for tools.
func isHint(d grammar.Decoration) bool {
	switch d {
	case grammar.DecorationRelaxedPrecision, grammar.DecorationFPFastMathMode, grammar.DecorationNoContraction,
		grammar.DecorationInvariant, grammar.DecorationNoSignedWrap, grammar.DecorationNoUnsignedWrap,
		grammar.DecorationRestrict, grammar.DecorationRestrictPointer, grammar.DecorationVolatile,
		grammar.DecorationCoherent, grammar.DecorationConstant, grammar.DecorationNonWritable,
		grammar.DecorationNonReadable, grammar.DecorationUniform, grammar.DecorationUniformId,
		grammar.DecorationNonUniform, grammar.DecorationAlignment, grammar.DecorationAlignmentId,
		grammar.DecorationMaxByteOffset, grammar.DecorationMaxByteOffsetId, grammar.DecorationLinkageAttributes,
		grammar.DecorationCounterBuffer, grammar.DecorationUserSemantic, grammar.DecorationUserTypeGOOGLE:
		return true
	}
	return false
}

func (s *Shader) validateStage() {
	if !isSupportedStage(s.Entry.Model) {
		s.refuseFeature(nil, "the stage %v", s.Entry.Model)
	}
	hasModes := makesVertices(s.Entry.Model) && s.Entry.Model != grammar.ExecutionModelVertex
	for _, mode := range s.Entry.Modes {
		isOwnMode := hasModes && s.Modes.note(mode)
		if !isOwnMode && !isSupportedMode(mode.Kind) {
			s.refuseFeature(nil, "the execution mode %v", mode.Kind)
		}
		if len(mode.Args) > 0 {
			s.floats.Set(mode.Kind, mode.Args[0])
		}
	}
	s.validateModes()
}

func isSupportedStage(model grammar.ExecutionModel) bool {
	return makesVertices(model) || model == grammar.ExecutionModelFragment || model == grammar.ExecutionModelGLCompute
}

func makesVertices(model grammar.ExecutionModel) bool {
	switch model {
	case grammar.ExecutionModelVertex, grammar.ExecutionModelTessellationControl,
		grammar.ExecutionModelTessellationEvaluation, grammar.ExecutionModelGeometry:
		return true
	}
	return false
}

func isSupportedMode(mode grammar.ExecutionMode) bool {
	switch mode {
	case grammar.ExecutionModeEarlyFragmentTests, grammar.ExecutionModePostDepthCoverage, grammar.ExecutionModeXfb,
		grammar.ExecutionModeLocalSize, grammar.ExecutionModeLocalSizeId, grammar.ExecutionModeDenormFlushToZero,
		grammar.ExecutionModeRoundingModeRTZ, grammar.ExecutionModeDerivativeGroupLinearKHR,
		grammar.ExecutionModeDerivativeGroupQuadsKHR:
		return true // obeyed
	case grammar.ExecutionModeOriginUpperLeft, grammar.ExecutionModeDenormPreserve,
		grammar.ExecutionModeSignedZeroInfNanPreserve, grammar.ExecutionModeRoundingModeRTE,
		grammar.ExecutionModeContractionOff, grammar.ExecutionModeSubgroupUniformControlFlowKHR,
		grammar.ExecutionModeMaximallyReconvergesKHR, grammar.ExecutionModeQuadDerivativesKHR,
		grammar.ExecutionModeRequireFullQuadsKHR, grammar.ExecutionModePixelInterlockOrderedEXT,
		grammar.ExecutionModePixelInterlockUnorderedEXT, grammar.ExecutionModeSampleInterlockOrderedEXT,
		grammar.ExecutionModeSampleInterlockUnorderedEXT:
		return true // always so
	case grammar.ExecutionModeDepthReplacing, grammar.ExecutionModeDepthGreater, grammar.ExecutionModeDepthLess,
		grammar.ExecutionModeDepthUnchanged, grammar.ExecutionModeStencilRefReplacingEXT,
		grammar.ExecutionModeStencilRefUnchangedFrontAMD, grammar.ExecutionModeStencilRefGreaterFrontAMD,
		grammar.ExecutionModeStencilRefLessFrontAMD, grammar.ExecutionModeStencilRefUnchangedBackAMD,
		grammar.ExecutionModeStencilRefGreaterBackAMD, grammar.ExecutionModeStencilRefLessBackAMD,
		grammar.ExecutionModeLocalSizeHint, grammar.ExecutionModeLocalSizeHintId,
		grammar.ExecutionModeFPFastMathDefault, grammar.ExecutionModeArithmeticPoisonKHR:
		return true // promises and permissions
	}
	return false
}

// isSupportedOutput reports whether what follows a stage acts on a built-in output.
func isSupportedOutput(model grammar.ExecutionModel, which grammar.BuiltIn) bool {
	switch which {
	case grammar.BuiltInPosition, grammar.BuiltInPointSize, grammar.BuiltInClipDistance, grammar.BuiltInCullDistance,
		grammar.BuiltInLayer, grammar.BuiltInViewportIndex:
		return makesVertices(model)
	case grammar.BuiltInPrimitiveId:
		return model == grammar.ExecutionModelGeometry
	case grammar.BuiltInTessLevelOuter, grammar.BuiltInTessLevelInner:
		return model == grammar.ExecutionModelTessellationControl
	case grammar.BuiltInFragDepth, grammar.BuiltInSampleMask, grammar.BuiltInFragStencilRefEXT:
		return model == grammar.ExecutionModelFragment
	}
	return false
}

// validateImageOperand refuses an optional operand that its instruction has no code for, unless it needs none.
func (l *lowerer) validateImageOperand(which grammar.ImageOperands) {
	switch which {
	case grammar.ImageOperandsMakeTexelAvailable, grammar.ImageOperandsMakeTexelVisible,
		grammar.ImageOperandsNonPrivateTexel, grammar.ImageOperandsVolatileTexel, grammar.ImageOperandsNontemporal:
		// There are no caches to manage.
	case grammar.ImageOperandsSignExtend, grammar.ImageOperandsZeroExtend:
		// Vulkan makes these agree with the format, by which texels are read. See writeTexel for writes.
	default:
		l.refuseFeature(l.in, "the image operand %v of %v", which, l.in.Op)
	}
}

func (s *Shader) validateVariable(v *spirv.Variable) {
	in := s.module.Def(v.ID)
	s.validateResult(in)
	kind := v.Type.Innermost().Kind
	isHandle := kind == spirv.Image || kind == spirv.Sampler || kind == spirv.SampledImage
	switch v.Storage {
	case grammar.StorageClassUniformConstant:
		if !isHandle {
			s.refuse(in, "Vulkan allows a uniform of type %v only inside a block", v.Type)
		}
	case grammar.StorageClassUniform, grammar.StorageClassStorageBuffer, grammar.StorageClassPushConstant:
		if kind != spirv.Struct {
			s.refuse(in, "a buffer must hold a struct, not %v", v.Type)
		}
	case grammar.StorageClassWorkgroup:
		if s.Entry.Model != grammar.ExecutionModelGLCompute {
			s.refuse(in, "only compute shaders have workgroup memory")
		}
	case grammar.StorageClassInput, grammar.StorageClassOutput, grammar.StorageClassPrivate:
	default:
		s.refuseFeature(in, "the storage class %v", v.Storage)
	}
	if v.Initializer != 0 && !s.takesInitializer(v) {
		s.refuseFeature(in, "this initializer of a %v variable", v.Storage)
	}
}

func (s *Shader) takesInitializer(v *spirv.Variable) bool {
	if v.Storage == grammar.StorageClassWorkgroup {
		return s.module.Def(v.Initializer).Op == grammar.OpConstantNull
	}
	return v.Storage == grammar.StorageClassPrivate || v.Storage == grammar.StorageClassOutput
}
