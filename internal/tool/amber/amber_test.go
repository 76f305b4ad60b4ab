package amber

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/base/unsupported"
	"github.com/spvrun/spvrun/spirv"
)

// runText runs a script whose text starts at line 2.
func runText(t *testing.T, text string) error {
	t.Helper()
	s, err := parse("t", []byte("#!amber\n"+text))
	if err != nil {
		return err
	}
	return s.run(t.Context(), Options{})
}

func readScript(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(bytes.ReplaceAll(data, []byte("\r"), nil))
}

func TestScriptsPassInOrder(t *testing.T) {
	paths, err := Find([]string{"testdata", "testdata/cube.amber"})
	if err != nil || len(paths) != 4 {
		t.Fatalf("found %v, %v", paths, err)
	}
	var reported []string
	_, err = RunAll(t.Context(), paths, Options{}, 0, func(r Result) {
		reported = append(reported, r.Path)
		if r.Err != nil {
			t.Error(r.Err)
		}
	})
	if err != nil || !slices.Equal(reported, paths) {
		t.Errorf("reported %v, %v", reported, err)
	}
}

func TestEquivalentScripts(t *testing.T) {
	text := readScript(t, "compute.amber")
	_, rest, _ := strings.Cut(text, "SPIRV-ASM\n")
	assembly, _, _ := strings.Cut(rest, "END\n")
	module, err := spirv.Assemble("t", []byte(assembly), spirv.Version{Major: 1})
	if err != nil {
		t.Fatal(err)
	}
	declare := func(with string) string {
		return strings.Replace(text, "SHADER compute affine SPIRV-ASM\n"+assembly+"END\n", with, 1)
	}
	for name, variant := range map[string]string{
		"CRLF":      strings.ReplaceAll(text, "\n", "\r\n"),
		"continued": strings.ReplaceAll(text, " AS ", " \\ \n\tAS\t"),
		"hex":       declare(fmt.Sprintf("SHADER compute affine SPIRV-HEX\n% #x\nEND\n", module)),
		"virtual file": declare("VIRTUAL_FILE \"a b\"\n" + assembly +
			"END # done\nSHADER compute affine SPIRV-ASM TARGET_ENV spv1.3 VIRTUAL_FILE \"a b\"\n"),
		"unused stage": "DEVICE_FEATURE geometryShader\nSHADER geometry g GLSL\nvoid main() { BLEND\n}END\n" + text,
	} {
		if err := runText(t, variant); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestLayouts(t *testing.T) {
	const structs = "STRUCT inner\nint32 a\nfloat b\nEND\nSTRUCT outer\ninner x\nfloat y\nEND\n" +
		"STRUCT packed\nint32 w\nvec3<float> x\nfloat y\nEND\nSTRUCT placed STRIDE 40\nfloat a OFFSET 8\nmat2x2<float> m " +
		"MATRIX_STRIDE 12\nEND\n"
	tests := []struct {
		typ     string
		offsets []int
		stride  int
	}{
		{"vec3<float>", []int{0, 4, 8}, 16},
		{"vec3<int8>", []int{0, 1, 2}, 4},
		{"int16[] STD430", []int{0}, 2},
		{"int16[] STD140", []int{0}, 16},
		{"mat2x2<float>", []int{0, 4, 8, 12}, 16},
		{"mat2x2<float> STD140", []int{0, 4, 16, 20}, 32},
		{"mat2x3<float>", []int{0, 4, 8, 16, 20, 24}, 32},
		{"B8G8R8A8_UNORM", []int{0, 1, 2, 3}, 4},
		{"A2B10G10R10_UINT_PACK32", []int{0}, 4},
		{"outer", []int{0, 4, 8}, 12},
		{"outer STD140", []int{0, 4, 16}, 32},
		{"packed", []int{0, 16, 20, 24, 28}, 32},
		{"placed", []int{8, 16, 20, 28, 32}, 40},
	}
	for _, tt := range tests {
		p := newParser("t", structs+tt.typ)
		for p.seek() && p.accept("STRUCT") {
			p.structure()
		}
		element := p.elementType()
		var offsets []int
		for _, f := range element.fields {
			offsets = append(offsets, f.offset)
		}
		if p.err != nil || !slices.Equal(offsets, tt.offsets) || element.stride() != tt.stride {
			t.Errorf("%s: got %v by %d, %v; want %v by %d", tt.typ, offsets, element.stride(), p.err, tt.offsets, tt.stride)
		}
	}
}

func TestExpectations(t *testing.T) {
	const buffers = `BUFFER i DATA_TYPE int8 DATA -1 0xfe 3 END
		BUFFER u DATA_TYPE uint64 DATA 18446744073709551615 END
		BUFFER f DATA_TYPE vec2<float> DATA 100 0.1 nan 2 END
		BUFFER h DATA_TYPE float16 DATA 1.0009 END
		IMAGE a FORMAT B8G8R8A8_UNORM DIM_2D WIDTH 2 HEIGHT 1 DATA 1 2 3 4 1 2 3 4 END
		IMAGE b FORMAT B8G8R8A8_UNORM DIM_2D WIDTH 2 HEIGHT 1 DATA 1 2 3 4 1 2 67 4 END
		EXPECT `
	for expectation, want := range map[string]string{
		"i IDX 0 EQ -1 -2 3":       "",
		"i IDX 1 LT 0":             "",
		"i IDX 0 GE -1 -1 4":       "i at byte 1: expected GE -1, got -2 (2 of 3 values differ)",
		"i IDX 2 EQ 3 0":           "2 values at byte 2 run past the 3 bytes of i",
		"i IDX 2 EQ 259":           "i holds a signed 8-bit integer there, which cannot be 259",
		"i IDX 0 EQ 255":           "i holds a signed 8-bit integer there, which cannot be 255",
		"i IDX 0 EQ 0xff":          "",
		"i IDX 0 EQ 0x1ff":         "i holds a signed 8-bit integer there, which cannot be 0x1ff",
		"i IDX 0 TOLERANCE 2 EQ 1": "",
		"u IDX 0 EQ -1":            "u holds an unsigned 64-bit integer there, which cannot be -1",
		"u IDX 0 TOLERANCE 1 EQ 18446744073709551613": "u at byte 0: expected 18446744073709551613 within 1, " +
			"got 18446744073709551615",
		"f IDX 0 LT 1e40": "f holds a 32-bit float there, which cannot be 1e40",
		"u IDX 0 GT 1":    "",
		"u IDX 0 EQ 18446744073709551614": "u at byte 0: expected 18446744073709551614, " +
			"got 18446744073709551615",
		"f IDX 0 EQ 100 0.1 NaN 2":                      "",
		"f IDX 0 TOLERANCE 2% EQ 102":                   "",
		"f IDX 0 TOLERANCE 1 EQ 102":                    "f at byte 0: expected 102 within 1, got 100",
		"f IDX 8 LE 1":                                  "f at byte 8: expected LE 1, got NaN",
		"f IDX 4 NE 1":                                  "IDX 4 is not a multiple of the 8 bytes in an element of f",
		"h IDX 0 EQ 1":                                  "",
		"a IDX 0 0 SIZE 2 1 EQ_RGBA 3 2 1 4":            "",
		"b IDX 0 0 SIZE 2 1 EQ_RGB 3 2 1":               "b at (1, 0): expected 3 2 1, got 67 2 1 (1 of 2 pixels differ)",
		"b IDX 0 0 SIZE 2 1 EQ_RGB 3 2 1 TOLERANCE 0.3": "",
		"b IDX 1 0 SIZE 2 1 EQ_RGB 3 2 1":               "2x1 pixels at (1, 0) lie outside b, which is 2x1",
		"a EQ_BUFFER a":                                 "",
		"a EQ_BUFFER b": "a at byte 6, pixel (1, 0): expected 67 as in b, " +
			"got 3 (1 of 8 values differ)",
		"a EQ_BUFFER i": "the buffers cannot be compared: a has 2 of B8G8R8A8_UNORM, " +
			"and i has 3 of int8",
		"a RMSE_BUFFER b TOLERANCE 23": "",
		"a RMSE_BUFFER b TOLERANCE 22": "a against b: expected a root mean square error of at most 22, " +
			"got 22.6274",
		"a EQ_HISTOGRAM_EMD_BUFFER b TOLERANCE 0.1": "a against b: expected a histogram distance of at most " +
			"0.1, got 0.125",
	} {
		err := runText(t, buffers+expectation)
		if want == "" && err != nil || want != "" && (err == nil || err.Error() != "t:8: "+want) {
			t.Errorf("%s: got %v, want %q", expectation, err, want)
		}
	}
}

func sparseArrays(count int) (text string) {
	for binding := range count {
		text += fmt.Sprintf("BIND NULL DESCRIPTOR_SET 0 BINDING %d ELEMENT 65535\n", binding)
	}
	return text
}

func TestRefusals(t *testing.T) {
	const graphics = "SHADER vertex v PASSTHROUGH\nPIPELINE graphics p\nATTACH v\n"
	compute := readScript(t, "compute.amber")
	tests := []struct {
		name, text, want string
		status           Status
	}{
		{"lower case", "run p 1 1 1", `t:2: expected a command in capitals`, Failed},
		{"unknown name", "BUFFER a FORMAT R8_UNORM\nCOPY b TO a", "t:3: there is no buffer called b; so far there are [a]",
			Failed},
		{"twice", "SAMPLER s\nSAMPLER s", "t:3: there is already a sampler called s", Failed},
		{"open block", graphics, "t:3: this block has no END", Failed},
		{"open shader", "SHADER compute c GLSL\nvoid main() {}\n", "t:2: this block has no END", Failed},
		{"fraction", "BUFFER a DATA_TYPE int32 DATA\n1\n2.5 END", `t:4: expected an integer, found "2.5"`, Failed},
		{"part of an element", "BUFFER a DATA_TYPE vec2<float> DATA 1 2 3 END",
			"3 values do not make whole elements", Failed},
		{"huge", "BUFFER a DATA_TYPE vec4<double> SIZE 2000000000 FILL 1", "past the limit of 1024 MiB", Failed},
		{"missing file", "BUFFER a DATA_TYPE float SIZE 1 FILE TEXT absent.txt", "absent.txt", Failed},
		{"bad assembly", "SHADER compute c SPIRV-ASM\n\nOpFrob\nEND\nPIPELINE compute p\nATTACH c\nEND",
			`t:2: shader c: t:4: unknown instruction "OpFrob"`, Failed},
		{"unbound", strings.Replace(compute, "BINDING 0\n", "BINDING 1\n", 1),
			"(set 0, binding 0): the shader uses this storage buffer, but pipeline doubler has no BIND", Failed},
		{"endless failures", "BUFFER a DATA_TYPE int8 DATA 1 END\nREPEAT 2000000000\nEXPECT a IDX 0 EQ 2\nEND",
			"too many expectations have failed", Failed},
		{"a channel that is not there", "IMAGE a FORMAT R8_UNORM WIDTH 1 FILL 9\nEXPECT a IDX 0 0 SIZE 1 1 EQ_RGB 9 9 9",
			"expected 9 9 9, got 9 0 0", Failed},
		{"address", "BUFFER a FORMAT R8_UNORM\n" + graphics + "BIND BUFFER a AS device_address 16",
			`t:6: expected an address that is from 1 to 65536 times 0x100000000, found "16"`, Failed},
		{"gaps", graphics + sparseArrays(17), "past the limit of 1048576 elements", Failed},
		{"switch", graphics + "CLOCKWISE yes", `t:5: expected one of off, on, found "yes"`, Failed},
		{"stage", "SHADER any_hit g GLSL\nEND\n" + graphics + "ATTACH g\nEND",
			"t:7: the any hit stage is not supported", Unsupported},
		{"two subgroup sizes", "SHADER fragment f GLSL\nEND\n" + graphics +
			"ATTACH f\nSUBGROUP v REQUIRED_SIZE 8 END\nSUBGROUP f REQUIRED_SIZE 4 END\nEND",
			"a pipeline with subgroups of both 4 and 8 is not supported", Unsupported},
		{"rays", "PIPELINE raytracing p", "ray tracing is not supported", Unsupported},
		{"advanced blend", graphics + "BLEND COLOR_OP screen END\nEND",
			"the advanced blend operation screen is not supported", Unsupported},
		{"no compiler", "SHADER compute c GLSL\nEND\nPIPELINE compute p\nATTACH c\nEND", "install glslang", Unsupported},
	}
	t.Setenv("PATH", t.TempDir())
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			r := Result{Err: runText(t, tt.text)}
			if r.Status() != tt.status || !strings.Contains(r.Err.Error(), tt.want) {
				t.Errorf("got %v: %v; want %v: %s", r.Status(), r.Err, tt.status, tt.want)
			}
		})
	}
}

func TestOtherFilesNeverPass(t *testing.T) {
	for text, want := range map[string]Status{
		"":                           Failed,
		"# nothing\n":                Failed,
		"#!amber\rRUN p 1 1 1\r":     Failed,
		"[compute shader]\n[test]\n": Unsupported,
	} {
		if _, err := parse("t", []byte(text)); (Result{Err: err}).Status() != want {
			t.Errorf("%q: got %v, want %v", text, err, want)
		}
	}
}

func TestJUnit(t *testing.T) {
	text, err := JUnit([]Result{
		{Path: "d/a.amber"},
		{Path: "b.amber", Err: errors.New("1 < 2\nmore")},
		{Path: "c.amber", Err: unsupported.Feature("x")},
	})
	var got struct {
		Suite junitSuite `xml:"testsuite"`
	}
	if err := errors.Join(err, xml.Unmarshal(text, &got)); err != nil {
		t.Fatal(err)
	}
	s := got.Suite
	if s.Tests != 3 || s.Failures != 1 || s.Skipped != 1 || s.Cases[0].Class != "d" ||
		s.Cases[1].Failure.Summary != "1 < 2" || s.Cases[2].Skipped == nil {
		t.Errorf("got %s", text)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(readScript(f, "compute.amber"))
	f.Add(readScript(f, "graphics.amber"))
	f.Add("#!amber\nSTRUCT s STRIDE 32\nmat2x2<float> m OFFSET 4\nEND\nBUFFER a DATA_TYPE s STD140 SIZE 2 FILL 1\n" +
		"IMAGE b FORMAT R8G8B8_SNORM DIM_3D WIDTH 2 HEIGHT 2 DEPTH 2 MIP_LEVELS 2 SERIES_FROM 1 INC_BY 2\nSAMPLER c " +
		"MIN_LOD 0.5\n" +
		"EXPECT a IDX 0 TOLERANCE 1% EQ 1 2\nEXPECT b IDX 0 0 SIZE 1 1 EQ_RGB 1 2 3\nEXPECT a RMSE_BUFFER a TOLERANCE 1\n")
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "FILE") || strings.Contains(text, "REPEAT") && !strings.Contains(text, "PIPELINE") {
			t.Skip("it would read files, or run for long")
		}
		s, err := parse("t", []byte(text))
		if err == nil && len(s.pipelines) == 0 {
			err = s.run(t.Context(), Options{})
		}
		if err != nil && !strings.HasPrefix(err.Error(), "t:") {
			t.Errorf("the error names no place: %v", err)
		}
	})
}

func TestHalvesAreTruncatedAndDenormalsFlushed(t *testing.T) {
	for x, want := range map[float64]uint64{1.0009: 0x3c00, 0x1p-14: 0x0400, 0x1.ffep-15: 0, -0x1.cp-24: 0x8000} {
		if got := (field{size: 2, float: true}).encode(number{real: x}); got != want {
			t.Errorf("%v is %#x, want %#x", x, got, want)
		}
	}
}

func TestAWriteThroughAnAddressReachesTheImage(t *testing.T) {
	const assembly = `OpCapability Shader
		OpCapability PhysicalStorageBufferAddresses
		OpCapability Int64
		OpMemoryModel PhysicalStorageBuffer64 GLSL450
		OpEntryPoint GLCompute %main "main"
		OpExecutionMode %main LocalSize 1 1 1
		%void = OpTypeVoid
		%fn = OpTypeFunction %void
		%uint = OpTypeInt 32 0
		%ulong = OpTypeInt 64 0
		%pointer = OpTypePointer PhysicalStorageBuffer %uint
		%address = OpConstant %ulong 0x100000000
		%seven = OpConstant %uint 7
		%main = OpFunction %void None %fn
		%start = OpLabel
		%p = OpConvertUToPtr %pointer %address
		OpStore %p %seven Aligned 4
		OpReturn
		OpFunctionEnd`
	s, err := parse("t", []byte("#!amber\nSHADER compute write SPIRV-ASM TARGET_ENV spv1.5\n"+assembly+`
END
		IMAGE a FORMAT R32_UINT DIM_2D WIDTH 1 HEIGHT 1 FILL 1
		PIPELINE compute p
		ATTACH write
		BIND BUFFER a AS device_address 0x100000000
		END
		RUN p 1 1 1`))
	if err != nil {
		t.Fatal(err)
	}
	a := s.buffers.items["a"]
	if err := errors.Join(a.upload(), s.run(t.Context(), Options{}), a.upload()); err != nil {
		t.Fatal(err)
	}
	if got := a.image.Bytes(0)[0]; got != 7 {
		t.Errorf("the image has %d, want 7", got)
	}
}
