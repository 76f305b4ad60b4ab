package spirv

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"
)

func readFile(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func assembleWords(text string) ([]uint32, error) {
	listings, err := assemble("t", []byte(text), latest)
	if err != nil {
		return nil, err
	}
	return listings[0].words[headerWords:], nil
}

// lit.spv is what spirv-as makes of lit.spvasm. They differ from ours only in the generator word.
func TestAssembleMatchesSPIRVTools(t *testing.T) {
	got, err := Assemble("lit.spvasm", bytes.ReplaceAll(readFile(t, "lit.spvasm"), []byte("\r"), nil), latest)
	if err != nil {
		t.Fatal(err)
	}
	want := readFile(t, "lit.spv")
	if !bytes.Equal(got[:8], want[:8]) || !bytes.Equal(got[12:], want[12:]) {
		t.Error("the binaries differ")
	}
}

func TestLiterals(t *testing.T) {
	tests := []struct {
		typ, text string
		want      []uint32 // nil if it is refused
	}{
		{"Int 32 0", "4294967295", []uint32{0xffffffff}},
		{"Int 32 0", "-1", nil},
		{"Int 32 1", "2147483648", nil},
		{"Int 32 1", "0x80000000", []uint32{0x80000000}},
		{"Int 32 1", "010", []uint32{8}},
		{"Int 8 1", "-2", []uint32{0xfffffffe}},
		{"Int 8 1", "0xfe", []uint32{0xfffffffe}},
		{"Int 16 0", "0xfffe", []uint32{0xfffe}},
		{"Int 16 0", "65536", nil},
		{"Int 64 1", "-4294967296", []uint32{0, 0xffffffff}},
		{"Float 32", "-0", []uint32{0x80000000}},
		{"Float 32", "1.5e0", []uint32{0x3fc00000}},
		{"Float 32", "1e39", nil},
		{"Float 32", "nan", nil},
		{"Float 32", "0x1p-149", []uint32{1}},
		{"Float 32", "-0x1p+128", []uint32{0xff800000}},
		{"Float 32", "0x1.8p+128", []uint32{0x7fc00000}},
		{"Float 32", "!0x7f800001", []uint32{0x7f800001}},
		{"Float 16", "65504", []uint32{0x7bff}},
		{"Float 16", "0.3", []uint32{0x34cc}},
		{"Float 16", "0x1.8p-23", []uint32{3}},
		{"Float 64", "1", []uint32{0, 0x3ff00000}},
		{"Float 64", "0x1.8p+1024", []uint32{0, 0x7ff80000}},
	}
	for _, tt := range tests {
		t.Run(tt.typ+" "+tt.text, func(t *testing.T) {
			words, err := assembleWords("%t = OpType" + tt.typ + "\n%c = OpConstant %t " + tt.text)
			if (err != nil) != (tt.want == nil) || err == nil && !slices.Equal(words[words[0]>>16+3:], tt.want) {
				t.Errorf("got %#x, %v; want %#x", words, err, tt.want)
			}
		})
	}
}

func TestHexFloatsRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		double, single := rapid.Float64().Draw(t, "double"), rapid.Float32().Draw(t, "single")
		if got, _ := parseFloat(fmt.Sprintf("%x", double), numberType{width: 64}); got != math.Float64bits(double) {
			t.Errorf("%x gives %#x", double, got)
		}
		if got, _ := parseFloat(fmt.Sprintf("%x", single), float32Literal); got != uint64(math.Float32bits(single)) {
			t.Errorf("%x gives %#x", single, got)
		}
	})
}

func TestOperandForms(t *testing.T) {
	tests := []struct {
		name, text string
		want       []uint32 // the last words
	}{
		{"mask parameters in bit order", "%v = OpLoad %t %p Aligned|Volatile 16", []uint32{6<<16 | 61, 1, 2, 3, 3, 16}},
		{"escaped string", `OpSourceExtension "a;\"b"`, []uint32{3<<16 | 4, 0x62223b61, 0}},
		{"raw instruction", "!0x00020011 !1", []uint32{2<<16 | 17, 1}},
		{"raw enumerant", "OpDecorate %a !30 5", []uint32{4<<16 | 71, 1, 30, 5}},
		{"alias", "OpDecorate %a NonUniformEXT", []uint32{3<<16 | 71, 1, 5300}},
		{"wide switch", "%t = OpTypeInt 64 0\n%s = OpUndef %t\nOpSwitch %s %d 4294967297 %c",
			[]uint32{6<<16 | 251, 2, 3, 1, 1, 4}},
		{"specialization", "%c = OpSpecConstantOp %t CompositeExtract %v 2", []uint32{6<<16 | 52, 1, 2, 81, 3, 2}},
		{"extended", "%s = OpExtInstImport \"GLSL.std.450\"\n%r = OpExtInst %t %s Sin %x",
			[]uint32{6<<16 | 12, 2, 3, 1, 13, 4}},
		{"non-semantic", "%s = OpExtInstImport \"NonSemantic.DebugPrintf\"\n%r = OpExtInst %t %s DebugPrintf %x",
			[]uint32{1, 1, 4}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			words, err := assembleWords(tt.text)
			if err != nil || !slices.Equal(words[max(0, len(words)-len(tt.want)):], tt.want) {
				t.Errorf("got %#x, %v; want it to end in %#x", words, err, tt.want)
			}
		})
	}
}

func TestSeveralModules(t *testing.T) {
	first, second := "; SPIR-V\n; Version: 1.3\n"+compute("", ""), "//\n// other\n//\n; SPIR-V\n"+compute("", "")
	modules, err := Parse("t", []byte(first+second))
	if err != nil || len(modules) != 2 {
		t.Fatalf("got %d modules, %v", len(modules), err)
	}
	if modules[0].Version != (Version{1, 3}) || modules[1].Version != latest {
		t.Errorf("versions %v and %v", modules[0].Version, modules[1].Version)
	}
	got, want := int(modules[1].Instructions[0].Line), strings.Count(first, "\n")+5
	if got != want {
		t.Errorf("the second starts at line %d, want %d", got, want)
	}
}

func TestTextAsEditorsSaveIt(t *testing.T) {
	text := compute("", "")
	want, err := Assemble("t", []byte(text), latest)
	wide, wideErr := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+text)))
	if err != nil || wideErr != nil {
		t.Fatal(err, wideErr)
	}
	for name, variant := range map[string]string{
		"CRLF": strings.ReplaceAll(text, "\n", "\r\n"),
		"CR":   "; comment\r" + strings.ReplaceAll(text, "\n", "\r"), "BOM": "\ufeff" + text, "UTF-16": string(wide),
	} {
		if got, err := Assemble("t", []byte(variant), latest); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s: differs, %v", name, err)
		}
	}
}
