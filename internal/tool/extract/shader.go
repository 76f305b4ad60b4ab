package extract

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/spirv"
	"github.com/x448/float16"
)

func (s *script) attachShaders() {
	subgroupSize := 0
	for _, stage := range s.stages {
		name := strings.ReplaceAll(string(stage.Entry.Stage()), " ", "_")
		path := s.addFile(name+".spv", stage.Entry.Module.Binary())
		s.declarations.line("SHADER %s %[1]s SPIRV-BIN FILE %s", name, path)
		s.pipeline.line("ATTACH %s ENTRY_POINT %q%s", name, stage.Entry.Name, specializations(stage))

		size := stage.Options.SubgroupSize
		if stage.Subgroups || size != pipeline.DefaultSubgroupSize {
			if subgroupSize != 0 && subgroupSize != size {
				s.refuse("subgroups of both %d and %d in one pipeline", subgroupSize, size)
			}
			subgroupSize = size
			s.pipeline.line("SUBGROUP %s\n    REQUIRED_SIZE %d\n  END", name, size)
		}
		if stage.Options.Robust != s.stages[0].Options.Robust {
			s.refuse("robust buffers in only some stages of a pipeline")
		}
		if stage.Options.ViewIsDevice && uses(stage.Reflect().Inputs, grammar.BuiltInViewIndex) {
			s.refuse("a ViewIndex that is the device's index")
		}
	}
	s.pipeline.lineIf(s.stages[0].Options.Robust, "ROBUST_BUFFERS on")
}

func uses(varyings []spirv.Varying, builtIn grammar.BuiltIn) bool {
	return slices.ContainsFunc(varyings, func(v spirv.Varying) bool { return v.Used && v.BuiltIn == builtIn.String() })
}

// specializations continues an ATTACH, with a line for each constant.
func specializations(stage *program.Stage) string {
	var lines strings.Builder
	for _, c := range stage.Reflect().SpecConstants {
		if bits, isGiven := stage.Constant(c.ID); isGiven {
			fmt.Fprintf(&lines, " \\\n    SPECIALIZE %d AS %s", c.ID, typedValue(c.Type, bits))
		}
	}
	return lines.String()
}

func typedValue(t *spirv.Type, bits uint64) string {
	unused := 64 - t.Width
	switch {
	case t.Kind == spirv.Bool:
		return fmt.Sprint("uint32 ", uint32(bits))
	case t.Kind == spirv.Float && t.Width == 16:
		return fmt.Sprint("float16 ", float64(float16.Frombits(uint16(bits)).Float32()))
	case t.Kind == spirv.Float && t.Width == 32:
		return fmt.Sprint("float ", math.Float32frombits(uint32(bits)))
	case t.Kind == spirv.Float:
		return fmt.Sprint("double ", math.Float64frombits(bits))
	case t.Signed:
		return fmt.Sprintf("int%d %d", t.Width, int64(bits)<<unused>>unused)
	}
	return fmt.Sprintf("uint%d %d", t.Width, bits<<unused>>unused)
}
