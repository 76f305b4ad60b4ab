package spirv

import "github.com/spvrun/spvrun/internal/spv"

// AsEntryPoint returns a compute entry point of one invocation that starts at f, which may have parameters.
func (m *Module) AsEntryPoint(f *Function) *EntryPoint {
	return &EntryPoint{
		Module: m, Name: f.Name, Model: spv.ExecutionModelGLCompute, Function: f, Used: m.usedVariables(f),
		Modes: []Mode{{spv.ExecutionModeLocalSize, []uint32{1, 1, 1}}},
	}
}
