package lower_test

import (
	"math"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/pipeline"
)

func TestControlFlow(t *testing.T) {
	const add = `%add = OpFunction %void None %adding
%to = OpFunctionParameter %pWord
%amount = OpFunctionParameter %u32
%adds = OpLabel
%before = OpLoad %u32 %to
%after = OpIAdd %u32 %before %amount
OpStore %to %after
OpReturn
OpFunctionEnd`
	const types = `%adding = OpTypeFunction %void %pWord %u32
%c100 = OpConstant %u32 100
%big = OpConstant %u64 4294967296`
	tests := []struct {
		name, body   string
		before, want []uint32
	}{
		{"cases fall through the default", `%selector = OpLoad %u32 %mine
OpStore %mine %c0
OpSelectionMerge %end None
OpSwitch %selector %default 2 %two 0 %zero
%zero = OpLabel
%r0 = OpFunctionCall %void %add %mine %c1
OpBranch %default
%default = OpLabel
%r1 = OpFunctionCall %void %add %mine %c10
OpBranch %two
%two = OpLabel
%r2 = OpFunctionCall %void %add %mine %c100
OpBranch %end
%end = OpLabel`, []uint32{0, 2, 5}, []uint32{111, 100, 110}},

		{"a 64-bit selector matches in all its bits", `%wide = OpUConvert %u64 %id
%selector = OpIAdd %u64 %wide %big
OpSelectionMerge %end None
OpSwitch %selector %end 1 %one 4294967298 %two
%one = OpLabel
OpBranch %end
%two = OpLabel
OpBranch %end
%end = OpLabel
%x = OpPhi %u32 %c9 %entry %c1 %one %c2 %two
OpStore %mine %x`, []uint32{0, 0, 0}, []uint32{9, 9, 2}},

		{"phis swap at once in a loop of one block", `OpBranch %loop
%loop = OpLabel
%a = OpPhi %u32 %c3 %entry %b %loop
%b = OpPhi %u32 %c4 %entry %a %loop
%i = OpPhi %u32 %c0 %entry %next %loop
%next = OpIAdd %u32 %i %c1
%more = OpULessThan %bool %i %id
OpLoopMerge %end %loop None
OpBranchConditional %more %loop %end
%end = OpLabel
OpStore %mine %a`, []uint32{0, 0, 0}, []uint32{3, 4, 3}},

		{"a selection merges at the continue target", `OpBranch %loop
%loop = OpLabel
%i = OpPhi %u32 %c0 %entry %next %again
OpLoopMerge %end %again None
OpBranch %body
%body = OpLabel
%hit = OpULessThan %bool %i %id
OpSelectionMerge %again None
OpBranchConditional %hit %then %again
%then = OpLabel
OpBranch %again
%again = OpLabel
%step = OpPhi %u32 %c10 %then %c1 %body
%r = OpFunctionCall %void %add %mine %step
%next = OpIAdd %u32 %i %c1
%done = OpIEqual %bool %next %c3
OpBranchConditional %done %end %loop
%end = OpLabel`, []uint32{0, 0, 0}, []uint32{3, 12, 21}},

		{"a case is the continue target, and the merge block is never reached", `OpBranch %loop
%loop = OpLabel
%i = OpPhi %u32 %id %entry %next %again
OpLoopMerge %end %again None
OpBranch %body
%body = OpLabel
OpSelectionMerge %dead None
OpSwitch %i %again 4 %leave
%leave = OpLabel
OpReturn
%dead = OpLabel
OpUnreachable
%again = OpLabel
%r = OpFunctionCall %void %add %mine %c1
%next = OpIAdd %u32 %i %c1
OpBranch %loop
%end = OpLabel`, []uint32{0, 0, 0}, []uint32{4, 3, 2}},

		{"the sides of a selection meet before its merge block", `%first = OpIEqual %bool %id %c0
%second = OpIEqual %bool %id %c1
OpSelectionMerge %end None
OpBranchConditional %first %then %else
%then = OpLabel
OpBranch %both
%else = OpLabel
OpBranchConditional %second %end %both
%both = OpLabel
%x = OpPhi %u32 %c4 %then %c5 %else
OpStore %mine %x
OpBranch %end
%end = OpLabel
%r = OpFunctionCall %void %add %mine %c10`, []uint32{0, 0, 0}, []uint32{14, 10, 15}},

		{"a loop that never repeats", `OpBranch %loop
%loop = OpLabel
%first = OpIEqual %bool %id %c0
OpLoopMerge %end %again None
OpBranchConditional %first %end %body
%body = OpLabel
OpStore %mine %c5
OpBranch %end
%again = OpLabel
OpBranch %loop
%end = OpLabel
%r = OpFunctionCall %void %add %mine %c1`, []uint32{0, 0, 0}, []uint32{1, 6, 6}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			expect(t, source{lanes: 3, types: types, functions: add, body: tt.body}.shader(t), tt.before, tt.want, nil)
		})
	}
}

func TestLoopLimitNamesThePlace(t *testing.T) {
	shader := source{lanes: 2, notes: `%file = OpString "spin.comp"`, body: `OpBranch %loop
%loop = OpLabel
%i = OpPhi %u32 %c0 %entry %next %loop
%next = OpIAdd %u32 %i %c1
%bound = OpLoad %u32 %mine
%more = OpULessThan %bool %next %bound
OpLine %file 12 0
OpLoopMerge %end %loop None
OpBranchConditional %more %loop %end
%end = OpLabel`}.shader(t)
	for _, engine := range pipeline.Engines() {
		options := pipeline.Options{Engine: engine, MaxLoops: 1000}
		_, err := dispatch(t, shader, options, []uint32{1, 1000}, nil)
		must(t, err)
		for _, trips := range []uint32{1001, math.MaxUint32} {
			if _, err = dispatch(t, shader, options, []uint32{1, trips}, nil); err == nil ||
				!strings.Contains(err.Error(), "spin.comp:12: loop limit") {
				t.Errorf("%d iterations on %v: got %v, want the loop limit at spin.comp:12", trips, engine, err)
			}
		}
	}
}
