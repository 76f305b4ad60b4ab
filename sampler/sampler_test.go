package sampler

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

func ExampleParse() {
	state, _ := Parse("filter=nearest,wrap=clamp,wrapv=mirror")
	fmt.Println(state.Mag, state.WrapU, state.WrapV)
	// Output: nearest clamp mirror
}

func TestParse(t *testing.T) {
	tests := map[string]State{
		"":                                    {},
		"filter=linear,wrap=repeat":           {},
		"compare=less-equal,reduce=average,":  {},
		"filter=nearest":                      {Mag: Nearest, Min: Nearest, Mip: Nearest},
		"mip=linear,filter=nearest":           {Mag: Nearest, Min: Nearest},
		"MAG = Nearest , min=linear":          {Mag: Nearest},
		"mag=nearest,mag=linear":              {},
		"wrapw=mirror-clamp,wrap=border":      {WrapU: ClampToBorder, WrapV: ClampToBorder, WrapW: MirrorClampToEdge},
		"wrapu=mirror,wrapv=clamp":            {WrapU: MirroredRepeat, WrapV: ClampToEdge},
		"border=black":                        {Border: Color{0, 0, 0, 1}},
		"border=white":                        {Border: Color{1, 1, 1, 1}},
		"border=1:0.5:-2:0":                   {Border: Color{1, 0.5, -2, 0}},
		"compare=greater-equal":               {Compare: GreaterEqual},
		"compare=never":                       {Compare: Never},
		"bias=-0.75,minlod=0.5,maxlod=2.25":   {Bias: -0.75, MinLOD: 0.5, MaxLOD: 2.25, HasMaxLOD: true},
		"maxlod=0":                            {HasMaxLOD: true},
		"aniso=16,reduce=max":                 {Anisotropy: 16, Reduction: Maximum},
		"coords=unnormalized,compare=always,": {Unnormalized: true, Compare: Always},
	}
	for text, want := range tests {
		if got, err := Parse(text); err != nil || got != want {
			t.Errorf("Parse(%q) = %+v, %v; want %+v", text, got, err, want)
		}
	}
}

func TestParseErrors(t *testing.T) {
	tests := map[string]string{
		"nearest":           `"nearest" is not a sampler setting; write KEY=VALUE with one of filter, mag, min, mip, wrap,`,
		"=1":                `"=1" is not a sampler setting`,
		"wrap":              `sampler setting "wrap" has no value; write wrap=VALUE`,
		"wrap=edge":         "sampler setting wrap=edge: want one of repeat, mirror, clamp, border, mirror-clamp",
		"bias=high":         "sampler setting bias=high: want a number",
		"minlod=nan":        "sampler setting minlod=nan: want a number",
		"border=1:0:0":      "sampler setting border=1:0:0: want transparent, black, white, or four numbers as R:G:B:A",
		"border=1:0:0:0:0":  "or four numbers",
		"bias=17":           "sampler: bias must be from -16 to 16, not 17",
		"aniso=32":          "sampler: aniso must be from 1 to 16, not 32",
		"minlod=3,maxlod=2": "sampler: maxlod 2 is less than minlod 3",
	}
	for text, want := range tests {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q) fails with %v; want %q", text, err, want)
		}
	}
}

func TestValidate(t *testing.T) {
	tests := map[string]State{
		"there is no filter 2":        {Mip: 2},
		"there is no wrap mode 9":     {WrapV: 9},
		"there is no comparison 8":    {Compare: 8},
		"there is no reduction 3":     {Reduction: 3},
		"not NaN":                     {MinLOD: float32(math.NaN())},
		"unless HasMaxLOD is set":     {MaxLOD: 4},
		"from 1 to 16, not 0.5":       {Anisotropy: 0.5},
		"from -16 to 16, not NaN":     {Bias: float32(math.NaN())},
		"maxlod -1 is less than minl": {MaxLOD: -1, HasMaxLOD: true},
	}
	for want, state := range tests {
		if err := state.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v fails with %v; want %q", state, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("filter=nearest,wrap=border,border=1:0:0:1,compare=less,bias=1,maxlod=3,aniso=4,reduce=min")
	f.Fuzz(func(t *testing.T, text string) {
		if state, err := Parse(text); err == nil && state.Validate() != nil {
			t.Fatalf("Parse(%q) gives the invalid %+v", text, state)
		}
	})
}
