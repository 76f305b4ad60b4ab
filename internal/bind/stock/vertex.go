// Package stock has the shaders that stand in for stages that the user leaves out.
package stock

import (
	"fmt"
	"strings"

	"github.com/spvrun/spvrun/spirv"
)

// vertexText is what all the vertex shaders share. Its gaps take the sections of a vertexShader.
const vertexText = `
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %%main "main" %%clip %s
%s
OpDecorate %%clip BuiltIn Position
%%void = OpTypeVoid
%%function = OpTypeFunction %%void
%%float1 = OpTypeFloat 32
%%float2 = OpTypeVector %%float1 2
%%float3 = OpTypeVector %%float1 3
%%float4 = OpTypeVector %%float1 4
%%zero = OpConstant %%float1 0
%%one = OpConstant %%float1 1
%%clipPointer = OpTypePointer Output %%float4
%%clip = OpVariable %%clipPointer Output
%s
%%main = OpFunction %%void None %%function
%%start = OpLabel
%s
OpReturn
OpFunctionEnd
`

// A vertexShader is SPIR-V assembly in the making. Its code must store the position in %clip.
type vertexShader struct {
	variables, annotations, declarations, code strings.Builder

	outputs int
}

// declare adds an input or an output.
func (s *vertexShader) declare(name, class, typ string, decorations ...string) {
	fmt.Fprintf(&s.variables, " %s", name)
	for _, decoration := range decorations {
		fmt.Fprintf(&s.annotations, "OpDecorate %s %s\n", name, decoration)
	}
	fmt.Fprintf(&s.declarations, "%sPointer = OpTypePointer %s %s\n", name, class, typ)
	fmt.Fprintf(&s.declarations, "%s = OpVariable %[1]sPointer %[2]s\n", name, class)
}

// output adds an output that is given a value.
func (s *vertexShader) output(location, component int, typ, value string) {
	name := fmt.Sprintf("%%out%d", s.outputs)
	s.outputs++
	s.declare(name, "Output", typ, fmt.Sprint("Location ", location), fmt.Sprint("Component ", component))
	fmt.Fprintf(&s.code, "OpStore %s %s\n", name, value)
}

func (s *vertexShader) assemble(name string) ([]*spirv.Module, error) {
	return spirv.Parse(name, fmt.Appendf(nil, vertexText, &s.variables, &s.annotations, &s.declarations, &s.code))
}
