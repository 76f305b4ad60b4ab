package lower_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/spirv"
)

func TestAnalysisOfEffects(t *testing.T) {
	const add = "%a = OpAtomicIAdd %u32 %mine %c1 %c0 %c1\n"
	type facts struct{ read, written, reduced, ordered bool }
	tests := []struct {
		name, body string
		want       facts
	}{
		{"a load", "%x = OpLoad %u32 %mine", facts{read: true}},
		{"a store by a callee", "%r = OpFunctionCall %void %clear %mine", facts{written: true}},
		{"sums", add + "%b = OpAtomicISub %u32 %mine %c1 %c0 %c2\n%n = OpArrayLength %u32 %data 0",
			facts{true, true, true, false}},
		{"a sum whose result is used", add + "%b = OpIAdd %u32 %a %a", facts{true, true, false, true}},
		{"a sum and a load", add + "%x = OpLoad %u32 %mine", facts{true, true, false, true}},
		{"a sum and a maximum", add + "%b = OpAtomicUMax %u32 %mine %c1 %c0 %c2", facts{true, true, false, true}},
		{"an exchange", "%a = OpAtomicExchange %u32 %mine %c1 %c0 %c1", facts{true, true, false, true}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			entry, err := source{body: tt.body, types: "%clearing = OpTypeFunction %void %pWord",
				functions: `%clear = OpFunction %void None %clearing
%p = OpFunctionParameter %pWord
%clears = OpLabel
OpStore %p %c0
OpReturn
OpFunctionEnd`}.shader(t).EntryPoint(spirv.Compute)
			must(t, err)
			s, err := lower.Analyze(entry, nil)
			must(t, err)
			use := s.Uses[0]
			if (facts{use.Read, use.Written, use.Reduced, s.Ordered}) != tt.want {
				t.Errorf("got %+v with Ordered %v, want %+v", use, s.Ordered, tt.want)
			}
		})
	}
}

// callTree returns functions of which %call0 makes two to the power of depth calls.
func callTree(depth int) string {
	var text strings.Builder
	for i := range depth + 1 {
		fmt.Fprintf(&text, "%%call%d = OpFunction %%void None %%action\n%%l%[1]d = OpLabel\n", i)
		if i < depth {
			fmt.Fprintf(&text, "%%a%d = OpFunctionCall %%void %%call%d\n%%b%[1]d = OpFunctionCall %%void %%call%[2]d\n", i, i+1)
		}
		text.WriteString("OpReturn\nOpFunctionEnd\n")
	}
	return text.String()
}

// nestedIfs returns a body in which the invocations from 1 store 1, inside depth selections.
func nestedIfs(depth int) string {
	var text strings.Builder
	text.WriteString("%test = OpINotEqual %bool %id %c0\n")
	for i := range depth {
		fmt.Fprintf(&text, "OpSelectionMerge %%m%d None\nOpBranchConditional %%test %%t%[1]d %%m%[1]d\n%%t%[1]d = OpLabel\n", i)
	}
	text.WriteString("OpStore %mine %c1\n")
	for i := depth - 1; i >= 0; i-- {
		fmt.Fprintf(&text, "OpBranch %%m%d\n%%m%[1]d = OpLabel\n", i)
	}
	return text.String()
}

func TestDeepNesting(t *testing.T) {
	expect(t, source{lanes: 2, body: nestedIfs(1024)}.shader(t), []uint32{0, 0}, []uint32{0, 1}, nil)
}

func TestRefusals(t *testing.T) {
	const huge = "%n = OpConstant %u32 2000000000\n%huge = OpTypeArray %u32 %n\n"
	tests := []struct {
		name        string
		source      source
		want        string
		unsupported bool
	}{
		{"cooperative matrices", source{
			types: "%m = OpTypeCooperativeMatrixKHR %f32 %c2 %c8 %c8 %c0",
			body:  "%x = OpUndef %m",
		},
			"a cooperative matrix of scope Workgroup is not supported", true},
		{"ray queries", source{
			types: "%q = OpTypeRayQueryKHR\n%pq = OpTypePointer Function %q",
			body:  "%v = OpVariable %pq Function",
		},
			"for ray tracing and ray queries, is not supported", true},
		{"an instruction", source{body: "%x = OpReadClockKHR %u64 %c3"}, "OpReadClockKHR is not supported", true},
		{"a mode", source{notes: "OpExecutionMode %main RoundingModeRTPINTEL 32"},
			"RoundingModeRTPINTEL is not supported", true},
		{"a call tree", source{functions: callTree(40), body: "%r = OpFunctionCall %void %call0"},
			"past the limit of 1073741824 instructions", false},
		{"nesting", source{body: nestedIfs(1100)}, "nested past the limit", false},
		{"a local array", source{
			types: huge + "%p = OpTypePointer Function %huge",
			body:  "%v = OpVariable %p Function",
		},
			"arrays of one invocation are past the limit", false},
		{"workgroup memory", source{
			types: huge + "%p = OpTypePointer Workgroup %huge\n%v = OpVariable %p Workgroup",
			body:  "%x = OpLoad %huge %v",
		},
			"workgroup memory is past the limit", false},
		{"a workgroup", source{lanes: 5000}, "5000×1×1", false},
		{"a loop without a merge", source{body: "OpBranch %spin\n%spin = OpLabel\nOpBranch %spin\n%end = OpLabel"},
			"not structured", false},
		{"a store of the wrong type", source{body: "OpStore %mine %true"},
			"OpStore %mine %true: it has bool where it needs u32", false},
		{"a part that is not there", source{body: "%x = OpCompositeExtract %u32 %xyz 3"},
			"vec3<u32> has no part 3", false},
		{"a derivative", source{body: "%f = OpConvertUToF %f32 %id\n%d = OpDPdx %f32 %f"},
			"a compute shader has no derivatives", false},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			_, err := dispatch(t, tt.source.shader(t), pipeline.Options{}, []uint32{0}, nil)
			if err == nil || !strings.Contains(err.Error(), tt.want) ||
				errors.Is(err, errors.ErrUnsupported) != tt.unsupported {
				t.Errorf("got %v, want %q (unsupported: %v)", err, tt.want, tt.unsupported)
			}
		})
	}
}
