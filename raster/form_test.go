package raster

import "testing"

func TestTheSecondFormWaitsUntilItRepaysItsBuild(t *testing.T) {
	const size, weight, large = 100, 80, 200
	tests := []struct {
		name          string
		first         Form
		possible      bool
		blocks, times int
		want          Form
	}{
		{"one large triangle in a mesh", ByQuads, true, large, 1, ByQuads},
		{"many large triangles", ByQuads, true, large, 100, ByBlocks},
		{"blocks are impossible", ByQuads, false, large, 100000, ByQuads},
		{"tiny triangles stay in quads", ByQuads, true, 1, 100000, ByQuads},
		{"a few tiny triangles", ByBlocks, true, 1, 10, ByBlocks},
		{"many tiny triangles", ByBlocks, true, 1, 10000, ByQuads},
	}
	for _, tt := range tests {
		var forms Forms
		var c chooser
		forms.Start(tt.first, size, weight, func(Form) (int, bool) { return weight, tt.possible })
		for range tt.times {
			c.choose(&forms, tt.blocks, true)
		}
		if c.form != tt.want {
			t.Errorf("%s: form %d, want %d", tt.name, c.form, tt.want)
		}
	}
}
