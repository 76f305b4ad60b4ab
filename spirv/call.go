package spirv

import "github.com/spvrun/spvrun/internal/shader/grammar"

// AsEntryPoint returns a compute entry point of one invocation that starts at f, which may have parameters.
func (m *Module) AsEntryPoint(f *Function) *EntryPoint {
	return &EntryPoint{
		Module: m, Name: f.Name, Model: grammar.ExecutionModelGLCompute, Function: f, Used: m.usedVariables(f),
		Modes: []Mode{{grammar.ExecutionModeLocalSize, []uint32{1, 1, 1}}},
	}
}
