package pass

import (
	"image"
	"testing"

	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/raster"
)

func TestOnlyViewsThatShareNoPixelAreApart(t *testing.T) {
	whole, left, right := image.Rect(0, 0, 16, 8), image.Rect(0, 0, 8, 8), image.Rect(8, 0, 16, 8)
	view := func(x float32, scissor image.Rectangle) fixed.View {
		return fixed.View{Viewport: raster.Viewport{X: x, Width: 8, Height: 8}, Scissor: scissor}
	}
	for _, tt := range []struct {
		name  string
		views []fixed.View
		kind  raster.Kind
		want  bool
	}{
		{"side by side", []fixed.View{view(0, whole), view(8, whole)}, raster.Triangle, true},
		{"overlapping", []fixed.View{view(0, whole), view(20, whole), view(7, whole)}, raster.Triangle, false},
		{"wide points leave their viewport", []fixed.View{view(0, whole), view(8, whole)}, raster.Point, false},
		{"but not their scissor", []fixed.View{view(0, left), view(8, right)}, raster.Point, true},
	} {
		if got := areApart(tt.views, tt.kind); got != tt.want {
			t.Errorf("%s: got %v", tt.name, got)
		}
	}
}
