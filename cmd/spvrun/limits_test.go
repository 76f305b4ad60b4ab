package main

import (
	"encoding/binary"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/spirv"
)

// computeShader returns a module whose main starts with the invocation's index in %i, and a bool made from it in %flag.
func computeShader(localSize int, declarations, body, functions string) string {
	return fmt.Sprintf(`OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %%main "main" %%index
OpExecutionMode %%main LocalSize %d 1 1
OpDecorate %%index BuiltIn LocalInvocationIndex
%%void = OpTypeVoid
%%fn = OpTypeFunction %%void
%%bool = OpTypeBool
%%uint = OpTypeInt 32 0
%%input = OpTypePointer Input %%uint
%%index = OpVariable %%input Input
%%one = OpConstant %%uint 1
%s
%%main = OpFunction %%void None %%fn
%%start = OpLabel
%%i = OpLoad %%uint %%index
%%flag = OpIEqual %%bool %%i %%one
%s
OpReturn
OpFunctionEnd
%s`, localSize, declarations, body, functions)
}

// repeated gives a pattern n times, with its number from 0 for # and the next number for @.
func repeated(n int, pattern string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "@", fmt.Sprint(i+1)).Replace(pattern) + "\n")
	}
	return text.String()
}

// callChain returns a shader whose functions each make the given calls to the next, and the last of them its own.
func callChain(depth int, calls, last string) string {
	const function = "%f# = OpFunction %void None %fn\n%l# = OpLabel\nCALLS\nOpReturn\nOpFunctionEnd"
	return computeShader(1, "", "%r = OpFunctionCall %void %f0",
		repeated(depth, strings.Replace(function, "CALLS", calls, 1))+
			strings.NewReplacer("CALLS", last, "#", fmt.Sprint(depth)).Replace(function))
}

func arrayShader(class string, length int) string {
	return computeShader(1, fmt.Sprintf(`%%length = OpConstant %%uint %d
%%array = OpTypeArray %%uint %%length
%%toArray = OpTypePointer %s %%array
%%toElement = OpTypePointer %[2]s %%uint
%%v = OpVariable %%toArray %[2]s`, length, class), "%p = OpAccessChain %toElement %v %i\nOpStore %p %i", "")
}

func nestedShader(depth int) string {
	body := repeated(depth, "OpSelectionMerge %m# None\nOpBranchConditional %flag %h# %m#\n%h# = OpLabel")
	for i := depth - 1; i >= 0; i-- {
		body += fmt.Sprintf("OpBranch %%m%d\n%%m%[1]d = OpLabel\n", i)
	}
	return computeShader(1, "", body, "")
}

// TestLimits wants a job past each kind of limit refused by name, before much is allocated.
func TestLimits(t *testing.T) {
	const call, mostAllocated = "%a# = OpFunctionCall %void %f@", 64 << 20
	const comp, flat = "--comp in.spvasm", "--frag flat.frag.spv "
	tests := []struct{ name, line, shader, want string }{
		{"module size", "--comp huge.spv", "", "huge.spv is larger than the limit of 128 MiB"},
		{"recursion", comp, callChain(2, call, "%back = OpFunctionCall %void %f0"), "recursion: f0 calls itself"},
		{"exploding calls", comp, callChain(60, call+"\n%b# = OpFunctionCall %void %f@", ""),
			"past the limit of 1073741824 instructions"},
		{"deep calls", comp, callChain(2000, call, ""), "calls are nested past the limit of 1024 levels"},
		{"deep branches", comp, nestedShader(2000), "control flow is nested past the limit of 1024 levels"},
		{"deep types", comp, computeShader(1, "%t0 = OpTypeStruct %uint\n"+repeated(300, "%t@ = OpTypeStruct %t#"), "", ""),
			"types are nested past the limit of 255 levels"},
		{"exploding types", comp, computeShader(1, "%t0 = OpTypeStruct %uint\n"+repeated(60, "%t@ = OpTypeStruct %t# %t#"),
			"", ""),
			"past the limit of 262144 members"},
		{"invocation memory", comp, arrayShader("Private", 1<<28),
			"arrays of one invocation are past the limit of 1048576 bytes"},
		{"workgroup memory", comp, arrayShader("Workgroup", 1<<28), "workgroup memory is past the limit of 4194304 bytes"},
		{"workgroup size", comp, computeShader(4097, "", "", ""), "the limit is 1 to 4096 invocations"},
		{"workgroups", comp + " --groups 65536,65536", computeShader(1, "", "", ""), "0 to 2147483647 in all"},
		{"target side", "--frag uv.frag.spv --size 16385x16385 -o out.png", "", "from 1 to 16384"},
		{"target size", "--frag uv.frag.spv --size 16384x16384 --format rgba32f -o out.ktx2", "",
			"the limit is just under 2 GiB"},
		{"image size", flat + "--tex blank:65536x65536", "", "the limit is just under 2 GiB"},
		{"image in a file", flat + "--tex claim.hdr", "", "limit of 65536 texels a side"},
		{"buffer size", step + "--buf 0:0=zero:2147483648", "", "from 0 to 2147483647"},
		{"buffer by index", step + "--set particles[2000000000].position=1,2,3", "", "index 2000000000 is out of range"},
	}
	scratch(t, "huge.spv", "", "claim.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 100000 +X 100000\n")
	check(t, os.Truncate("huge.spv", 128<<20+1))
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			check(t, os.WriteFile("in.spvasm", []byte(tt.shader), 0o666))
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			status, _, stderr := spvrun(t.Context(), tt.line)
			runtime.ReadMemStats(&after)
			if first, _, _ := strings.Cut(stderr, "\n"); status == 0 || !strings.Contains(first, tt.want) {
				t.Errorf("got status %d and %q, want %q", status, first, tt.want)
			}
			if allocated := after.TotalAlloc - before.TotalAlloc; allocated > mostAllocated {
				t.Errorf("the refusal allocated %d MiB", allocated>>20)
			}
		})
	}
}

// TestExactlyAtLimits wants each job to run with the value that docs/limits.md states, and to fail with one more.
func TestExactlyAtLimits(t *testing.T) {
	const comp, script = "--comp in.spvasm", "test in.amber"
	const drawer = "SHADER vertex v PASSTHROUGH\nPIPELINE graphics p\nATTACH v\nFRAMEBUFFER_SIZE 1 1\n"
	flags := func(format string) func(int) (string, string) {
		return func(n int) (string, string) { return fmt.Sprintf(format, n), "" }
	}
	tests := []struct {
		name  string
		limit int
		job   func(n int) (line, text string)
	}{
		{"workgroup size", 4096, func(n int) (string, string) { return comp, computeShader(n, "", "", "") }},
		{"workgroup memory", 4 << 20 / 4, func(n int) (string, string) { return comp, arrayShader("Workgroup", n) }},
		{"invocation memory", 1 << 20 / 4, func(n int) (string, string) { return comp, arrayShader("Private", n) }},
		{"nested branches", 1024, func(n int) (string, string) { return comp, nestedShader(n) }},
		{"nested calls", 1024, func(n int) (string, string) {
			return comp, callChain(n-1, "%a# = OpFunctionCall %void %f@", "")
		}},
		{"nested types", 255, func(n int) (string, string) {
			return comp, computeShader(1, "%t0 = OpTypeStruct %uint\n"+repeated(n-1, "%t@ = OpTypeStruct %t#"), "", "")
		}},
		{"members", 262144, func(n int) (string, string) { // each member of t1 counts with its 511 own
			members := strings.Repeat(" %t0", 511) + strings.Repeat(" %uint", n-511*512)
			return comp, computeShader(1, "%t0 = OpTypeStruct"+strings.Repeat(" %uint", 511)+"\n%t1 = OpTypeStruct"+members,
				"", "")
		}},
		{"entry points", 4096, func(n int) (string, string) {
			more := repeated(n-1, `OpEntryPoint GLCompute %main "e#" %index`)
			return comp + " --entry main", strings.Replace(computeShader(1, "", "", ""), "OpExecutionMode",
				more+"OpExecutionMode", 1)
		}},
		{"id bound", 4194303, func(n int) (string, string) {
			module := must(spirv.Assemble("in", []byte(computeShader(1, "", "", "")), spirv.Version{Major: 1}))
			binary.LittleEndian.PutUint32(module[12:], uint32(n))
			return comp, string(module)
		}},
		{"target side", 16384, flags("--frag uv.frag.spv --size %dx1 -o out.ktx2")},
		{"image side", 65536, flags("--frag flat.frag.spv --size 1x1 --tex blank:%dx1")},
		{"threads", 1024, flags("--frag uv.frag.spv --size 1x1 --threads %d")},
		{"anisotropy", 16, flags("--frag flat.frag.spv --size 1x1 --auto --sampler aniso=%d")},
		{"bias", 16, flags("--frag flat.frag.spv --size 1x1 --auto --sampler bias=-%d")},
		{"vertex stride", 16 << 20, func(n int) (string, string) {
			return fmt.Sprint("--vert in.spvasm --attr 0=zeros.bin,stride=", n), inputShader("p vec4")
		}},
		{"nested JSON", 10000, func(n int) (string, string) {
			return "inspect in.gltf", `{"asset":{"version":"2.0"},"extras":` + strings.Repeat("[", n-1) +
				strings.Repeat("]", n-1) +
				`,"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],"accessors":[{"componentType":5126,"count":3,"type":"VEC3"}]}`
		}},
		{"side in a script", 16384, func(n int) (string, string) {
			return script, fmt.Sprintf("#!amber\nIMAGE a FORMAT R8_UNORM WIDTH %d FILL 1\nEXPECT a IDX 0 EQ 1", n)
		}},
		{"numbers in structs", 65536, func(n int) (string, string) {
			return script, "#!amber\nSTRUCT s\n" + repeated(n, "float m#") + "END\n" + drawer + "END"
		}},
		{"pipelines", 4096, func(n int) (string, string) {
			return script, "#!amber\n" + drawer + "END\n" + repeated(n-1, "DERIVE_PIPELINE d# FROM p\nEND")
		}},
		{"bindings", 4096, func(n int) (string, string) {
			return script, "#!amber\nSAMPLER s\n" + drawer + repeated(n, "BIND SAMPLER s DESCRIPTOR_SET 0 BINDING #") + "END"
		}},
	}
	scratch(t, "zeros.bin", strings.Repeat("\x00", 16))
	for _, tt := range tests {
		for n, want := range map[int]bool{tt.limit: true, tt.limit + 1: false} {
			line, text := tt.job(n)
			for _, name := range []string{"in.spvasm", "in.amber", "in.gltf"} {
				check(t, os.WriteFile(name, []byte(text), 0o666))
			}
			if status, _, stderr := spvrun(t.Context(), line); (status == 0) != want {
				t.Errorf("%s at %d: status %d: %.200s", tt.name, n, status, stderr)
			}
		}
	}
}
