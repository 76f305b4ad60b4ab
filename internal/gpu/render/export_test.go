package render

import (
	"math"
	"testing"

	"github.com/spvrun/spvrun/raster"
)

// StartWith makes the test's fragment programs start in a form, where they can, whatever their first draw.
func StartWith(t *testing.T, form raster.Form) {
	usual := pixelsForBlocks
	t.Cleanup(func() { pixelsForBlocks = usual })
	if pixelsForBlocks = math.MaxInt; form == raster.ByBlocks {
		pixelsForBlocks = 0
	}
}
