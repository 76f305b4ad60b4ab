package lower_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/texture"
)

// The tests of this file walk the grammar. Each enumerant must be refused by name, or stand in a list here of
// those that someone has found to be obeyed or to need no code.

func walkGrammar(t *testing.T, kind grammar.Kind, accepted string, try func(enumerant string) error) {
	t.Helper()
	for _, value := range kind.Values() {
		name := kind.Format(value)
		parameters, _ := kind.Parameters(value)
		err := try(name + placeholders(parameters))
		switch {
		case slices.Contains(strings.Fields(accepted), name):
			if errors.Is(err, errors.ErrUnsupported) {
				t.Errorf("%v %s is listed as accepted, but: %v", kind, name, err)
			}
		case !errors.Is(err, errors.ErrUnsupported) || !strings.Contains(err.Error(), name):
			t.Errorf("%v %s is not refused by name: %v", kind, name, err)
		}
	}
}

// placeholders spells operands that fit the grammar.
func placeholders(parameters []grammar.Operand) (text string) {
	for _, p := range parameters {
		switch {
		case p.Kind.Category() == grammar.Id:
			text += " %c1"
		case p.Kind == grammar.KindLiteralString:
			text += ` "x"`
		case p.Kind.Category() == grammar.Literal:
			text += " 1"
		default:
			first := p.Kind.Values()[0]
			more, _ := p.Kind.Parameters(first)
			text += " " + p.Kind.Format(first) + placeholders(more)
		}
	}
	return text
}

func analyze(text string) (*lower.Shader, error) {
	modules, err := spirv.Parse("test.spvasm", []byte(text))
	if err != nil {
		return nil, err
	}
	return lower.Analyze(modules[0].EntryPoints[0], nil)
}

func analysisError(s source) error {
	_, err := analyze(s.String())
	return err
}

func TestEveryDecoration(t *testing.T) {
	const accepted = `SpecId Block BufferBlock RowMajor ColMajor ArrayStride MatrixStride Offset BuiltIn NoPerspective
		Flat Centroid Sample PerVertexKHR Location Component Index Binding DescriptorSet InputAttachmentIndex Aliased
		AliasedPointer XfbBuffer XfbStride Stream Patch FPRoundingMode

		RelaxedPrecision FPFastMathMode NoContraction Invariant NoSignedWrap NoUnsignedWrap Restrict RestrictPointer
		Volatile Coherent Constant NonWritable NonReadable Uniform UniformId NonUniform Alignment AlignmentId
		MaxByteOffset MaxByteOffsetId LinkageAttributes CounterBuffer UserSemantic UserTypeGOOGLE`
	for _, target := range []string{
		"OpDecorate %data", "OpDecorate %words", "OpMemberDecorate %Data 0", "OpDecorate %id", "OpDecorate %main",
	} {
		walkGrammar(t, grammar.KindDecoration, accepted, func(enumerant string) error {
			return analysisError(source{notes: target + " " + enumerant})
		})
	}
}

func TestEveryExecutionMode(t *testing.T) {
	const accepted = `EarlyFragmentTests PostDepthCoverage Xfb LocalSize LocalSizeId DenormFlushToZero RoundingModeRTZ
		DerivativeGroupLinearKHR DerivativeGroupQuadsKHR

		OriginUpperLeft DenormPreserve SignedZeroInfNanPreserve RoundingModeRTE ContractionOff
		SubgroupUniformControlFlowKHR MaximallyReconvergesKHR QuadDerivativesKHR RequireFullQuadsKHR
		PixelInterlockOrderedEXT PixelInterlockUnorderedEXT SampleInterlockOrderedEXT SampleInterlockUnorderedEXT
		DepthReplacing DepthGreater DepthLess DepthUnchanged StencilRefReplacingEXT StencilRefUnchangedFrontAMD
		StencilRefGreaterFrontAMD StencilRefLessFrontAMD StencilRefUnchangedBackAMD StencilRefGreaterBackAMD
		StencilRefLessBackAMD LocalSizeHint LocalSizeHintId FPFastMathDefault ArithmeticPoisonKHR`
	walkGrammar(t, grammar.KindExecutionMode, accepted, func(enumerant string) error {
		return analysisError(source{notes: "OpExecutionMode %main " + enumerant})
	})
}

func TestEveryBuiltInOutput(t *testing.T) {
	for model, accepted := range map[string]string{
		"Vertex":    "Position PointSize ClipDistance CullDistance Layer ViewportIndex",
		"Fragment":  "FragDepth SampleMask FragStencilRefEXT",
		"GLCompute": "",
	} {
		walkGrammar(t, grammar.KindBuiltIn, accepted, func(enumerant string) error {
			text := source{
				notes: "OpDecorate %out BuiltIn " + enumerant,
				types: "%pOut = OpTypePointer Output %u32\n%out = OpVariable %pOut Output",
				body:  "OpStore %out %c1",
			}.String()
			_, err := analyze(strings.Replace(text, "GLCompute", model, 1))
			return err
		})
	}
}

func TestEveryBuiltInInputOfCompute(t *testing.T) {
	const accepted = `NumWorkgroups WorkgroupSize WorkgroupId LocalInvocationId GlobalInvocationId LocalInvocationIndex
		DeviceIndex SubgroupSize NumSubgroups SubgroupId SubgroupLocalInvocationId SubgroupEqMask SubgroupGeMask
		SubgroupGtMask SubgroupLeMask SubgroupLtMask HelperInvocation`
	walkGrammar(t, grammar.KindBuiltIn, accepted, func(enumerant string) error {
		_, err := dispatch(t, source{
			notes: "OpDecorate %in BuiltIn " + enumerant,
			types: "%pIn = OpTypePointer Input %u32\n%in = OpVariable %pIn Input",
			body:  "%x = OpLoad %u32 %in\nOpStore %mine %x",
		}.shader(t), pipeline.Options{}, []uint32{0}, nil)
		return err
	})
}

func TestEveryStorageClass(t *testing.T) {
	const accepted = "UniformConstant Input Uniform Output Workgroup Private Function PushConstant StorageBuffer"
	walkGrammar(t, grammar.KindStorageClass, accepted, func(enumerant string) error {
		return analysisError(source{
			types: fmt.Sprintf("%%p = OpTypePointer %s %%u32\n%%v = OpVariable %%p %[1]s", enumerant),
			body:  "%x = OpLoad %u32 %v",
		})
	})
}

// withPicture returns a source whose body finds a sampled image in %sampled, and its image in %image.
func withPicture(dim, body string) source {
	return source{
		notes: "OpName %picture \"picture\"\nOpDecorate %picture DescriptorSet 0\nOpDecorate %picture Binding 1",
		types: `%Image = OpTypeImage %f32 ` + dim + ` 0 0 0 1 Unknown
%Sampled = OpTypeSampledImage %Image
%pSampled = OpTypePointer UniformConstant %Sampled
%picture = OpVariable %pSampled UniformConstant
%f32x4 = OpTypeVector %f32 4
%where = OpConstantNull %f32x4`,
		body: "%sampled = OpLoad %Sampled %picture\n%image = OpImage %Image %sampled\n" + body,
	}
}

func TestEveryDimension(t *testing.T) {
	walkGrammar(t, grammar.KindDim, "1D 2D 3D Cube Buffer SubpassData", func(enumerant string) error {
		return analysisError(withPicture(enumerant, ""))
	})
}

func TestEveryImageOperand(t *testing.T) {
	const always = `None ConstOffset Offset MakeTexelAvailable MakeTexelVisible NonPrivateTexel VolatileTexel SignExtend
		ZeroExtend Nontemporal `
	picture, err := texture.New(texture.RGBA8, texture.Shape{Width: 2, Height: 2})
	must(t, err)
	for instruction, accepted := range map[string]string{
		"OpImageSampleImplicitLod %f32x4 %sampled %where": "Bias Lod Grad MinLod",
		"OpImageGather %f32x4 %sampled %where %c0":        "Bias Lod ConstOffsets Offsets",
		"OpImageFetch %f32x4 %image %xyz":                 "Lod Sample",
	} {
		walkGrammar(t, grammar.KindImageOperands, always+accepted, func(enumerant string) error {
			shader := withPicture("2D", "%texel = "+instruction+" "+enumerant).shader(t)
			_, err := dispatch(t, shader, pipeline.Options{}, []uint32{0}, func(b *pipeline.Bindings) {
				b.Texture("picture", picture)
			})
			return err
		})
	}
}

func TestEveryGroupOperation(t *testing.T) {
	walkGrammar(t, grammar.KindGroupOperation, "Reduce InclusiveScan ExclusiveScan ClusteredReduce",
		func(enumerant string) error {
			shader := source{body: "%sum = OpGroupNonUniformIAdd %u32 %c3 " + enumerant + " %id"}.shader(t)
			_, err := dispatch(t, shader, pipeline.Options{}, []uint32{0}, nil)
			return err
		})
}

func TestEveryStage(t *testing.T) {
	const accepted = "Vertex TessellationControl TessellationEvaluation Geometry Fragment GLCompute"
	walkGrammar(t, grammar.KindExecutionModel, accepted, func(enumerant string) error {
		text := source{}.String()
		if enumerant == "Geometry" {
			text = strings.Replace(text, "OpExecutionMode",
				"OpExecutionMode %main InputPoints\nOpExecutionMode %main OutputPoints\nOpExecutionMode", 1)
		}
		_, err := analyze(strings.Replace(text, "GLCompute", enumerant, 1))
		return err
	})
}
