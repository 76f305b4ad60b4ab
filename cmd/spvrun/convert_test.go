package main

import (
	"os"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/texture"
)

// TestTextureCommands runs a series of commands, in which later ones read what earlier ones wrote.
func TestTextureCommands(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, red := range map[string]float32{"a.png": 0.2, "b,c.png": 0.208} {
		tex, err := texture.FromFloats(texture.RGBA8, texture.Shape{Width: 1}, []float32{red, 0, 0, 1})
		if err == nil {
			err = tex.Save(name)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile("cut.png", []byte("\x89PNG\r\n\x1a\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		line   string
		status int
		want   string
	}{
		{"convert a.png,a.png,a.png,a.png,a.png,a.png,SRGB -o cube.ktx2", 0, ""},
		{"inspect cube.ktx2", 0, "format       R8G8B8A8_SRGB\ntype         cube\nsize         1x1\nlayers       " +
			"1\nfaces        6\n"},
		{"convert cube.ktx2 -o sheet.png", 0, ""},
		{"inspect --json sheet.png", 0, `"width": 6,`},
		{"convert cube.ktx2,linear --layer 5 --format rgba32f -o face.exr", 0, ""},
		{"diff face.exr a.png", 0, "0 of 1 pixels differ"},
		{"diff a.png b,c.png,mips -o diff.png", 1,
			"largest difference: 2/255 at (0, 0), (51, 0, 0, 255) against (53, 0, 0, 255)"},
		{"diff diff.png a.png", 1, "(255, 0, 0, 255) against"},
		{"diff a.png b,c.png --tolerance 2", 0, "and 1 within it"},
		{"diff a.png sheet.png", 1, "differ in shape: 1x1 2D against 6x1 2D"},
		{"diff a.png a.png --tolerance -1", 2, "zero or more"},
		{"convert cut.png -o a.png", 1, "cut.png: PNG: truncated"},
		{"diff face.exr a.png", 0, "0 of 1 pixels differ"},
		{"convert a.png,srbg -o x.png", 2, `unknown texture option "srbg"`},
		{"convert a.png,samples=x -o x.png", 2, "number of samples"},
		{"convert a.png,a.png -o x.png", 2, "a cube takes six files"},
		{"convert a.png -o x.jpg", 2, ".png, .ktx2 or .exr"},
		{"convert a.png --format bc7 -o x.png", 2, `unknown format "bc7"`},
		{"convert a.png --level 1 -o x.png", 1, "a.png: level 1 is out of range"},
	} {
		var out strings.Builder
		status := execute(t.Context(), strings.Fields(step.line), &out, &out)
		if status != step.status || !strings.Contains(out.String(), step.want) {
			t.Errorf("%s: status %d and\n%s\nwant %d and %q", step.line, status, &out, step.status, step.want)
		}
	}
}
