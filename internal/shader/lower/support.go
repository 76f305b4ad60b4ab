package lower

import (
	"strings"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/spirv"
)

// missingFeatures names what instructions and types belong to, by a part of their names.
var missingFeatures = [...]struct{ part, feature string }{
	{"CooperativeMatrix", "cooperative matrices"},
	{"CooperativeVector", "cooperative vectors"},
	{"Ray", "ray tracing and ray queries"},
	{"AccelerationStructure", "ray tracing and ray queries"},
	{"Sparse", "sparse images"},
	{"Untyped", "untyped pointers"},
	{"Interlock", "fragment shader interlocks"},
}

func (s *Shader) refuseOp(in *spirv.Instruction, op grammar.Op) {
	for _, missing := range missingFeatures {
		if strings.Contains(op.String(), missing.part) {
			s.refuseUnsupported(in, "%s are not supported (%v)", missing.feature, op)
		}
	}
	s.refuseUnsupported(in, "%v is not supported", op)
}

func (s *Shader) refuseInstruction(in *spirv.Instruction) {
	if in.Op == grammar.OpExtInst {
		s.refuseUnsupported(in, "instruction %d of the set %q is not supported", in.Args[1], s.setName(in))
	}
	s.refuseOp(in, in.Op)
}

func (s *Shader) checkType(in *spirv.Instruction) {
	if in.Type == nil {
		return
	}
	if t := s.shape(in.Type).unsupported; t != nil {
		s.refuseOp(in, t.Op)
	}
}

func (s *Shader) checkStage() {
	if !isSupportedStage(s.Entry.Model) {
		s.refuseUnsupported(nil, "%v shaders are not supported; vertex, fragment and compute shaders are", s.Entry.Model)
	}
	for _, mode := range s.Entry.Modes {
		if !isSupportedMode(mode.Kind) {
			s.refuseUnsupported(nil, "the execution mode %v is not supported", mode.Kind)
		}
	}
}

func isSupportedStage(model grammar.ExecutionModel) bool {
	return model == grammar.ExecutionModelVertex || model == grammar.ExecutionModelFragment || model == grammar.ExecutionModelGLCompute
}

// isSupportedMode reports whether a mode is obeyed, or asks for what is always so.
func isSupportedMode(mode grammar.ExecutionMode) bool {
	switch mode {
	case grammar.ExecutionModeOriginUpperLeft, grammar.ExecutionModeEarlyFragmentTests, grammar.ExecutionModeDepthReplacing,
		grammar.ExecutionModeDepthGreater, grammar.ExecutionModeDepthLess, grammar.ExecutionModeDepthUnchanged,
		grammar.ExecutionModeStencilRefReplacingEXT, grammar.ExecutionModeLocalSize, grammar.ExecutionModeLocalSizeId,
		grammar.ExecutionModeLocalSizeHint, grammar.ExecutionModeDenormPreserve, grammar.ExecutionModeSignedZeroInfNanPreserve,
		grammar.ExecutionModeRoundingModeRTE, grammar.ExecutionModeFPFastMathDefault, grammar.ExecutionModeContractionOff,
		grammar.ExecutionModeSubgroupUniformControlFlowKHR, grammar.ExecutionModeMaximallyReconvergesKHR,
		grammar.ExecutionModeQuadDerivativesKHR, grammar.ExecutionModeRequireFullQuadsKHR, grammar.ExecutionModeDerivativeGroupLinearKHR:
		return true
	}
	return false
}

func (s *Shader) checkVariable(v *spirv.Variable) {
	in := s.module.Def(v.ID)
	s.checkType(in)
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
		s.refuseUnsupported(in, "the storage class %v is not supported", v.Storage)
	}
}
