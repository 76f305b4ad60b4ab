package spirv

import "github.com/spvrun/spvrun/internal/shader/grammar"

// A Convention is a rule of a source language that Vulkan does not share. When spvrun compiles a source, it notes
// these in the module with OpSourceExtension. A module from anywhere else follows none.
type Convention string

// The conventions.
const (
	// TransposedMatrices says that each matrix of the module is the transpose of its source's, as for HLSL.
	TransposedMatrices Convention = "spvrun: transposed matrices"
	// Semantics says that stages are linked by the semantics of their variables, and resources have registers.
	Semantics Convention = "spvrun: semantics and registers"
	// FlippedY says that the shader negates the y that its source wrote, for which y points up.
	FlippedY Convention = "spvrun: flipped y"
	// Direct3D says that clockwise triangles face front, that each stage has registers of its own, and that a read
	// past the end of a buffer gives zeros.
	Direct3D Convention = "spvrun: Direct3D"
)

// Follows reports whether the module notes a convention.
func (m *Module) Follows(c Convention) bool {
	for i := range m.Instructions {
		in := &m.Instructions[i]
		if in.Op == grammar.OpSourceExtension && decodeString(in.Args) == string(c) {
			return true
		}
		if in.Type != nil { // the declarations have begun
			break
		}
	}
	return false
}

// semantic returns the string of the UserSemantic decoration, or "".
func (d Decorations) semantic() string {
	for _, decoration := range d {
		if decoration.Kind == grammar.DecorationUserSemantic {
			return decodeString(decoration.Args)
		}
	}
	return ""
}
