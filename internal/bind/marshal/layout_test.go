package marshal

import (
	"bytes"
	"encoding/hex"
	"math"
	"reflect"
	"testing"

	"github.com/spvrun/spvrun/spirv"
	"pgregory.net/rapid"
)

func integer(width int, signed bool) *spirv.Type {
	return &spirv.Type{Kind: spirv.Int, Width: width, Signed: signed}
}

func float(width int) *spirv.Type { return &spirv.Type{Kind: spirv.Float, Width: width} }

// block is struct { u8 flag; row_major mat2<f16> m at 4, stride 8; i16 rest[] at 20, stride 4 }.
func block() *spirv.Layout {
	matrix := &spirv.Type{Kind: spirv.Matrix, Len: 2, Elem: &spirv.Type{Kind: spirv.Vector, Len: 2, Elem: float(16)}}
	l := Tight(&spirv.Type{Kind: spirv.Struct, Name: "Block", Members: []spirv.Member{
		{Name: "flag", Type: integer(8, false)}, {Name: "m", Type: matrix},
		{Name: "the_rest", Type: &spirv.Type{Kind: spirv.RuntimeArray, Elem: integer(16, true)}},
	}})
	m, rest := l.Members[1], l.Members[2]
	m.Offset, m.Stride, m.RowMajor, m.Size = 4, 8, true, 16
	rest.Offset, rest.Stride, l.Size = 20, 4, 20
	return l
}

func encodeJSON(text string) ([]byte, error) {
	value, err := ParseJSON([]byte(text))
	if err != nil {
		return nil, err
	}
	return Encode(block(), value)
}

func TestScalars(t *testing.T) {
	tests := []struct {
		typ   *spirv.Type
		value any
		want  uint64
		err   string
	}{
		{integer(8, true), -128, 0x80, ""},
		{integer(8, true), 128, 0, "128 is out of range for i8"},
		{integer(32, false), "0xFFFFFFFF", math.MaxUint32, ""},
		{integer(32, false), "010", 10, ""},
		{integer(32, false), "1e3", 1000, ""},
		{integer(32, true), 1.5, 0, "1.5 is not a value of i32"},
		{integer(64, false), "18446744073709551615", math.MaxUint64, ""},
		{integer(64, true), "-9223372036854775808", 1 << 63, ""},
		{float(16), 1, 0x3c00, ""},
		{float(16), 70000, 0, "70000 is out of range for f16"},
		{float(16), 1 + 0x1p-11, 0x3c00, ""}, // a tie goes to the even half
		{float(16), 1 + 0x1p-11 + 0x1p-40, 0x3c01, ""},
		{float(16), -(1 + 0x3p-11 - 0x1p-40), 0xbc01, ""},
		{float(16), 0x1p-25 + 0x1p-60, 1, ""},
		{float(16), 65519.99999, 0x7bff, ""},
		{float(16), "1.00048828125", 0x3c00, ""},
		{float(16), "1.00048828125000000000001", 0x3c01, ""},
		{float(16), "-Infinity", 0xfc00, ""},
		{float(32), uint64(1<<60 + 1<<36 + 1), 0x5d800001, ""},
		{float(32), "-0", 1 << 31, ""},
		{float(32), "-Infinity", 0xff800000, ""},
		{float(32), "NaN", 0x7fc00000, ""},
		{float(32), "1.00000005960464477539062500001", 0x3f800001, ""}, // rounding through a double would give 1
		{float(32), "1,5", 0, `"1,5" is not a number`},
		{float(64), float32(0.5), 0x3fe << 52, ""},
		{&spirv.Type{Kind: spirv.Bool}, "TRUE", 1, ""},
		{&spirv.Type{Kind: spirv.Bool}, 2, 0, "2 is out of range for bool"},
	}
	for _, tt := range tests {
		got, err := ScalarBits(tt.typ, tt.value)
		if got != tt.want || (err != nil) != (tt.err != "") || err != nil && err.Error() != tt.err {
			t.Errorf("%v as %v: got %#x, %v; want %#x, %q", tt.value, tt.typ, got, err, tt.want, tt.err)
		}
	}
}

func TestJSON(t *testing.T) {
	const full = "07000000" + "003c004200000000" + "0040004400000000" + "ffff0000" + "02000000"
	for text, want := range map[string]string{
		`{"flag": 7, "m": [[1, 2], [3, 4]], "the_rest": [-1, 2]}`: full,
		`{"Flag": 7, "M": [1, 2, 3, 4], "theRest": [-1, 2]}`:      full,
		`{}`:                     "0000000000000000000000000000000000000000",
		`{"m": [1, 2, 3]}`:       "m: mat2x2<f16> does not match a list of 3",
		`{"m": [[1, 2], [3]]}`:   "m[1]: vec2<f16> does not match a list of 1",
		`{"the_rest": [1, "x"]}`: `the_rest[1]: "x" is not a number`,
		`{"flag": null}`:         "flag: u8 does not match null",
		`{"flga": 1}`:            `Block has no member "flga"; it has flag, m, the_rest`,
		"{}\n{}":                 "line 2: text follows the JSON value",
		"{\n\"flag\":":           "line 2: the JSON ends too early",
		`[-Infinity]`:            `line 1: in JSON, "NaN" and "Infinity" need quotes`,
		"[1]\n// one":            "line 2: text follows the JSON value",
		"// one\n[1]":            "line 1: JSON has no comments",
		" ":                      "there is no JSON value in it",
	} {
		data, err := encodeJSON(text)
		got := hex.EncodeToString(data)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func TestValuesSurviveBytesAndJSON(t *testing.T) {
	type value struct {
		Flag    uint8
		M       [4]float32
		TheRest []int16
	}
	rapid.Check(t, func(t *rapid.T) {
		want := value{Flag: rapid.Uint8().Draw(t, "flag"), TheRest: rapid.SliceOfN(rapid.Int16(), 1, 9).Draw(t, "rest")}
		for i := range want.M {
			want.M[i] = float32(rapid.IntRange(-2048, 2048).Draw(t, "m")) / 1024
		}
		data, err := Encode(block(), want)
		if err != nil {
			t.Fatal(err)
		}
		var got value
		if err := Root(block()).Load(data, &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, %v; want %v", got, err, want)
		}
		if again, err := encodeJSON(string(Root(block()).JSON(data))); err != nil || !bytes.Equal(again, data) {
			t.Fatalf("through JSON: got %x, %v; want %x", again, err, data)
		}
	})
}

func FuzzJSON(f *testing.F) {
	f.Add(`{"flag": 7, "m": [[1, 2], [3, "NaN"]], "the_rest": [-1, 2]}`, "m[1].y")
	f.Add(`[1, [1, 2, 3, 4], []]`, "the_rest[3]")
	f.Fuzz(func(t *testing.T, text, path string) {
		if p, err := Root(block()).Find(path); err == nil && p.Offset < 0 {
			t.Fatalf("%s is at %d", path, p.Offset)
		}
		data, err := encodeJSON(text)
		if err != nil {
			return
		}
		if again, err := encodeJSON(string(Root(block()).JSON(data))); err != nil || !bytes.Equal(again, data) {
			t.Fatalf("%x came back as %x, %v", data, again, err)
		}
	})
}
