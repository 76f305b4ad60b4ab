package lower_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/spvrun/spvrun/pipeline"
)

// mixingTree returns a shader whose leaf function, at the end of 2^depth paths, changes a variable through
// a pointer, counts itself in a global, and returns a value. The second call of each level is divergent.
func mixingTree(depth int) source {
	var text strings.Builder
	for i := range depth {
		fmt.Fprintf(&text, `%%mix%[1]d = OpFunction %%u32 None %%mixing
%%p%[1]d = OpFunctionParameter %%pLocal
%%start%[1]d = OpLabel
%%a%[1]d = OpFunctionCall %%u32 %%mix%[2]d %%p%[1]d
%%low%[1]d = OpBitwiseAnd %%u32 %%a%[1]d %%highBits
%%again%[1]d = OpINotEqual %%bool %%low%[1]d %%c0
OpSelectionMerge %%end%[1]d None
OpBranchConditional %%again%[1]d %%then%[1]d %%end%[1]d
%%then%[1]d = OpLabel
%%b%[1]d = OpFunctionCall %%u32 %%mix%[2]d %%p%[1]d
%%sum%[1]d = OpIAdd %%u32 %%a%[1]d %%b%[1]d
OpReturnValue %%sum%[1]d
%%end%[1]d = OpLabel
OpReturnValue %%a%[1]d
OpFunctionEnd
`, i, i+1)
	}
	fmt.Fprintf(&text, `%%mix%d = OpFunction %%u32 None %%mixing
%%p = OpFunctionParameter %%pLocal
%%leaf = OpLabel
%%old = OpLoad %%u32 %%p
%%seen = OpLoad %%u32 %%leaves
%%more = OpIAdd %%u32 %%seen %%c1
OpStore %%leaves %%more
%%scaled = OpIMul %%u32 %%old %%golden
%%new = OpIAdd %%u32 %%scaled %%more
OpStore %%p %%new
OpReturnValue %%old
OpFunctionEnd
%%start = OpFunction %%u32 None %%starting
%%seed = OpFunctionParameter %%u32
%%starts = OpLabel
%%x = OpVariable %%pLocal Function
%%spread = OpIMul %%u32 %%seed %%golden
OpStore %%x %%spread
%%returned = OpFunctionCall %%u32 %%mix0 %%x
%%final = OpLoad %%u32 %%x
%%both = OpBitwiseXor %%u32 %%returned %%final
OpReturnValue %%both
OpFunctionEnd`, depth)
	return source{lanes: 40, functions: text.String(), types: `%mixing = OpTypeFunction %u32 %pLocal
%highBits = OpConstant %u32 0x70000000
%golden = OpConstant %u32 0x9e3779b9
%starting = OpTypeFunction %u32 %u32
%pPrivate = OpTypePointer Private %u32
%leaves = OpVariable %pPrivate Private %c0`, body: "%answer = OpFunctionCall %u32 %start %id\nOpStore %mine %answer"}
}

func TestExplodingCallTreeRuns(t *testing.T) {
	const depth = 16
	var leaves uint32
	var mix func(level int, x *uint32) uint32
	mix = func(level int, x *uint32) uint32 {
		if level == depth {
			old := *x
			leaves++
			*x = old*0x9e3779b9 + leaves
			return old
		}
		a := mix(level+1, x)
		if a&0x70000000 != 0 {
			return a + mix(level+1, x)
		}
		return a
	}
	shader := mixingTree(depth)
	want := make([]uint32, shader.lanes)
	for id := range want {
		x := uint32(id) * 0x9e3779b9
		leaves = 0
		returned := mix(0, &x)
		want[id] = returned ^ x
	}
	expect(t, shader.shader(t), make([]uint32, len(want)), want, nil)
}

func TestCallTreeWithoutLoopsCanBeCancelled(t *testing.T) {
	shader := source{functions: callTree(27), body: "%r = OpFunctionCall %void %call0"}.shader(t)
	for _, engine := range pipeline.Engines() {
		p, err := pipeline.NewCompute(shader, pipeline.Options{Engine: engine})
		must(t, err)
		b := p.NewBindings()
		b.Buffer("0:0", make([]byte, 160))
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		err = p.Dispatch(ctx, b, 60000, 1000, 1)
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("on %v: got %v, want the deadline", engine, err)
		}
	}
}
