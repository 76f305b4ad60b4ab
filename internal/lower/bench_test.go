package lower_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/spvrun/spvrun/internal/ir"
	"github.com/spvrun/spvrun/internal/lower"
	"github.com/spvrun/spvrun/internal/spv"
	"github.com/spvrun/spvrun/spirv"
)

// plainSetting gives a shader its lane's number for every input, and empty buffers.
type plainSetting struct {
	lower.Resources
	b *ir.Builder
}

func (s plainSetting) Input(lower.Input) ir.Value { return ir.Value(s.b.LaneIndex()) }

func (s plainSetting) BuiltIn(spv.BuiltIn, int, lower.Interpolation) ir.Value {
	return ir.Value(s.b.LaneIndex())
}

func (s plainSetting) Buffer(*spirv.Variable) ir.RegionArray {
	return s.b.NewRegionArray(1, ir.RegionInfo{})
}

// BenchmarkLower analyses and lowers random shaders of growing size. The time per instruction should stay level.
func BenchmarkLower(b *testing.B) {
	for _, functions := range []int{2, 20, 200} {
		g, calls := &generator{Rand: rand.New(rand.NewPCG(1, 1)), noCalls: true}, "%lent = OpVariable %pLocal Function\n"
		for i := range functions {
			g.function()
			calls += fmt.Sprintf("%%call%d = OpFunctionCall %%u32 %s %%id %%lent\n", i, g.functions[i].id)
		}
		program := g.source(1, g.functions[0])
		program.body = calls
		entry, err := program.shader(b).EntryPoint(spirv.Compute)
		must(b, err)
		b.Run(fmt.Sprint(len(entry.Module.Instructions), " instructions"), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				shader, err := lower.Analyze(entry, nil)
				must(b, err)
				setting := plainSetting{b: ir.NewBuilder()}
				setting.b.LimitLoops(1000)
				_, err = shader.Lower(setting.b, lower.Config{Inputs: setting, Resources: setting})
				must(b, err)
			}
		})
	}
}
