package amber

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/pipeline"
)

// Each invocation stores its number in the one word of a buffer.
const racingScript = `#!amber
SHADER compute store SPIRV-ASM
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %%main "main" %%index
OpExecutionMode %%main LocalSize %d 1 1
OpDecorate %%index BuiltIn LocalInvocationIndex
OpDecorate %%block BufferBlock
OpMemberDecorate %%block 0 Offset 0
OpDecorate %%data DescriptorSet 0
OpDecorate %%data Binding 0
%%void = OpTypeVoid
%%fn = OpTypeFunction %%void
%%uint = OpTypeInt 32 0
%%zero = OpConstant %%uint 0
%%block = OpTypeStruct %%uint
%%to_block = OpTypePointer Uniform %%block
%%to_word = OpTypePointer Uniform %%uint
%%to_input = OpTypePointer Input %%uint
%%data = OpVariable %%to_block Uniform
%%index = OpVariable %%to_input Input
%%main = OpFunction %%void None %%fn
%%start = OpLabel
%%number = OpLoad %%uint %%index
%%word = OpAccessChain %%to_word %%data %%zero
OpStore %%word %%number
OpReturn
OpFunctionEnd
END
BUFFER data DATA_TYPE uint32 DATA 9 END
PIPELINE compute p
  ATTACH store
  BIND BUFFER data AS storage DESCRIPTOR_SET 0 BINDING 0
END
RUN p 1 1 1
EXPECT data IDX 0 LT 2
`

func TestCheckFailsAScriptWithARace(t *testing.T) {
	for _, tt := range []struct {
		invocations  int
		check, fails bool
	}{{2, true, true}, {2, false, false}, {1, true, false}} {
		path := filepath.Join(t.TempDir(), "store.amber")
		if err := os.WriteFile(path, fmt.Appendf(nil, racingScript, tt.invocations), 0o644); err != nil {
			t.Fatal(err)
		}
		err := Run(t.Context(), path, Options{TargetEnv: "spv1.0", Check: tt.check})
		if (err != nil) != tt.fails || err != nil && !strings.Contains(err.Error(), "data race") {
			t.Errorf("%+v: got %v", tt, err)
		}
	}
}

func TestTraceShowsTheChosenInvocation(t *testing.T) {
	path := filepath.Join(t.TempDir(), "store.amber")
	if err := os.WriteFile(path, fmt.Appendf(nil, racingScript, 2), 0o644); err != nil {
		t.Fatal(err)
	}
	var shown string
	trace := &Trace{Chosen: [3]int{1}, Show: func(r *pipeline.Report) { shown = r.String() }}
	if err := Run(t.Context(), path, Options{Trace: trace}); err != nil || !strings.Contains(shown, "number = 1") {
		t.Errorf("got %v, and the trace\n%s", err, shown)
	}
}
