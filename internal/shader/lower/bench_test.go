package lower_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// plainSetting gives a shader its lane's number for every input, and empty buffers.
type plainSetting struct {
	lower.Resources
	b *ir.Builder
}

func (s plainSetting) Input(lower.Input) ir.Value { return ir.Value(s.b.LaneIndex()) }

func (s plainSetting) BuiltIn(grammar.BuiltIn, int, lower.Interpolation) ir.Value {
	return ir.Value(s.b.LaneIndex())
}

func (s plainSetting) Buffer(*spirv.Variable) lower.Regions {
	return s.b.NewRegionArray(1, ir.RegionInfo{})
}

// manySelections returns a body of count selections, each of which changes a variable.
func manySelections(count int) string {
	body := []string{"%v = OpVariable %pLocal Function"}
	for i := range count {
		body = append(body, strings.ReplaceAll(`%x# = OpLoad %u32 %v
%less# = OpULessThan %bool %x# %id
OpSelectionMerge %merge# None
OpBranchConditional %less# %then# %merge#
%then# = OpLabel
%y# = OpIMul %u32 %x# %c3
%z# = OpIAdd %u32 %y# %id
OpStore %v %z#
OpBranch %merge#
%merge# = OpLabel`, "#", fmt.Sprint(i)))
	}
	return strings.Join(body, "\n")
}

// BenchmarkLower analyses and lowers shaders of growing size. The time per instruction should stay level.
func BenchmarkLower(b *testing.B) {
	for _, count := range []int{100, 1000, 10000} {
		entry, err := source{body: manySelections(count)}.shader(b).EntryPoint(spirv.Compute)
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
