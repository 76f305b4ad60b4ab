package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAcceptedFindingHidesNoOther(t *testing.T) {
	folder := t.TempDir()
	shader, rules := filepath.Join(folder, "two.spvasm"), filepath.Join(folder, "rules")
	check(t, os.WriteFile(shader, []byte(`OpCapability Shader
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %out
OpExecutionMode %main OriginUpperLeft
OpDecorate %out Location 0
%void = OpTypeVoid
%fn = OpTypeFunction %void
%float = OpTypeFloat 32
%ptr = OpTypePointer Output %float
%out = OpVariable %ptr Output
%minus = OpConstant %float -1
%main = OpFunction %void None %fn
%top = OpLabel
%root = OpExtInst %float %glsl Sqrt %minus
%log = OpExtInst %float %glsl Log %minus
%sum = OpFAdd %float %root %log
OpStore %out %sum
OpReturn
OpFunctionEnd`), 0o600))
	check(t, os.WriteFile(rules, []byte("\ufeff# both\r\ntwo.spvasm:15\r\ntwo.spvasm:16\r\n"), 0o600))
	for flag, want := range map[string]string{
		"--accept=two.spvasm:15": "two.spvasm:16: outside", "--accept=two.spvasm:16": "two.spvasm:15: outside",
		"--accept=outside-the-domain": "no findings", "--accept-file=" + rules: "no findings", "--accept=nonsense": "no kind",
	} {
		var out strings.Builder
		status := execute(t.Context(), []string{"--frag", shader, "--size", "1x1", "--check", flag}, &out, &out)
		if !strings.Contains(out.String(), want) || (status == 0) != (want == "no findings") {
			t.Errorf("%s exits with %d and prints\n%s\nwant %q", flag, status, &out, want)
		}
	}
}

func TestCheckTakesInterpolationFunctions(t *testing.T) {
	shader := filepath.Join(t.TempDir(), "centroid.spvasm")
	check(t, os.WriteFile(shader, []byte(`OpCapability Shader
OpCapability InterpolationFunction
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %in %out
OpExecutionMode %main OriginUpperLeft
OpDecorate %in Location 0
OpDecorate %out Location 0
%void = OpTypeVoid
%fn = OpTypeFunction %void
%float = OpTypeFloat 32
%pIn = OpTypePointer Input %float
%pOut = OpTypePointer Output %float
%in = OpVariable %pIn Input
%out = OpVariable %pOut Output
%main = OpFunction %void None %fn
%top = OpLabel
%x = OpExtInst %float %glsl InterpolateAtCentroid %in
OpStore %out %x
OpReturn
OpFunctionEnd`), 0o600))
	var out strings.Builder
	if execute(t.Context(), []string{"--frag", shader, "--size", "1x1", "--auto", "--check"}, &out, &out) != 0 {
		t.Errorf("a sound shader fails its check:\n%s", &out)
	}
}

func TestTraceIsNarrowed(t *testing.T) {
	for _, tt := range []struct{ flag, has, lacks string }{
		{"--trace-function=square", "result = 9", "light.power ="},
		{"--trace-function=brighten", "by = 3", "result = "},
		{"--trace-lines=26-27", "sum = 46", "texel"},
		{"--trace-lines=lights.frag:29", "root = NaN", "sum = "},
		{"--trace-lines=other.frag:29", "no shader has code at other.frag:29", "root"},
		{"--trace-function=cube", "no shader has a function cube", "root"},
	} {
		var out strings.Builder
		execute(t.Context(), lightsArgs(debuggerData+"lights.frag.spv", tt.flag), &out, &out)
		if !strings.Contains(out.String(), tt.has) || strings.Contains(out.String(), tt.lacks) {
			t.Errorf("%s prints\n%s\nwant %q without %q", tt.flag, &out, tt.has, tt.lacks)
		}
	}
}

func TestNoOutputReplacesAcceptedRules(t *testing.T) {
	const rules = "outside-the-domain\n"
	scratch(t, "rules.png", rules, "rules.xml", rules, "a.amber", "#!amber\nBUFFER b DATA_TYPE uint8 DATA 1 END\n")
	t.Setenv("SPVRUN_ACCEPT", "") // so that what exec sets is undone
	t.Setenv("SPVRUN_REPORT", "")
	for _, line := range []string{
		"--frag uv.frag.spv --size 1x1 --check --accept-file rules.png -o rules.png",
		"test --check --accept-file rules.xml --junit rules.xml a.amber",
		"test --check --accept-file rules.xml --save b=rules.xml a.amber",
		"exec --accept-file rules.xml --report rules.xml -- no-such-program",
	} {
		status, _, stderr := spvrun(t.Context(), line)
		if status == 0 || !strings.Contains(stderr, "which is an input") {
			t.Errorf("%s: status %d: %s", line, status, stderr)
		}
	}
}
