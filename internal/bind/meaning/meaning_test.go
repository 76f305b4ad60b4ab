package meaning

import (
	"slices"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/spirv"
)

func TestNames(t *testing.T) {
	tests := []struct {
		words *Vocabulary
		want  Meaning
		names string
	}{
		{Attributes, Position, "inPos a_position aPos POSITION0 in.var.POSITION input.Pos " +
			"vertexPosition_modelspace inWorldPos"},
		{Attributes, TexCoord, "uv inUV0 a_texcoord_0 TEXCOORD aTexCoords"},
		{Attributes, TexCoord1, "inUV1 a_texcoord_1"},
		{Attributes, Joints, "inJointIndices BLENDINDICES0 a_joints_0"},
		{Attributes, "", "instancePos inEyePos inViewPos inLightVec POSITION1 _12 a"},
		{Textures, BaseColor, "samplerColorMap u_BaseColorSampler albedoMap texture_diffuse1 _MainTex"},
		{Textures, "", "shadowMap samplerBRDFLUT sNormalHeightMap"},
		{Matrices, ViewProjection, "u_ModelViewProjectionMatrix gWorldViewProj MVP"},
		{Matrices, Identity, "jointMatrices u_jointMatrix"},
		{Values, BaseColor, "u_BaseColorFactor"},
		{Values, "", "color position time"},
	}
	for _, tt := range tests {
		for name := range strings.FieldsSeq(tt.names) {
			if got := tt.words.Of(name); got != tt.want {
				t.Errorf("%s means %q, want %q", name, got, tt.want)
			}
		}
	}
}

func TestOfInputs(t *testing.T) {
	vec := func(n int, name string) spirv.Varying {
		name, semantic, _ := strings.Cut(name, ":")
		float := &spirv.Type{Kind: spirv.Float, Width: 32}
		return spirv.Varying{Name: name, Semantic: semantic, Type: &spirv.Type{Kind: spirv.Vector, Len: n, Elem: float}}
	}
	tests := []struct {
		name   string
		inputs []spirv.Varying
		want   []Meaning
	}{
		{"no names", []spirv.Varying{vec(3, ""), vec(3, ""), vec(2, "")}, []Meaning{Position, Normal, TexCoord}},
		{"a vec2 is no normal", []spirv.Varying{vec(3, "p"), vec(2, "q")}, []Meaning{Position, TexCoord}},
		{"names before places", []spirv.Varying{vec(2, "uv"), vec(3, "color"), vec(4, "pos")},
			[]Meaning{TexCoord, Color, Position}},
		{"nothing twice", []spirv.Varying{vec(3, "glow"), vec(3, "pos")}, []Meaning{"", Position}},
		{"semantics", []spirv.Varying{vec(3, "n:NORMAL0"), vec(3, "p:POSITION"), vec(3, "Tangent:TEXCOORD1")},
			[]Meaning{Normal, Position, Tangent}},
		{"instances", []spirv.Varying{vec(3, "pos"), vec(3, "instanceOffset")}, []Meaning{Position, ""}},
	}
	for _, tt := range tests {
		for i := range tt.inputs {
			tt.inputs[i].Location = i
		}
		if got := OfInputs(tt.inputs, func(spirv.Varying) Meaning { return "" }); !slices.Equal(got, tt.want) {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}
