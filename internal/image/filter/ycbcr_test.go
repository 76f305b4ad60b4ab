package filter

import (
	jpeg "image/color"
	"math"
	"testing"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/sampler"
)

const gbgr422, threePlane420, twoPlane420 = 1000156000, 1000156002, 1000156003

// converted returns a view of four by two texels, with the given bytes in each plane.
func converted(c Conversion, number uint32, state sampler.State, data ...[]byte) setup {
	c.Format, c.Swizzle = formats.FindPlanar(number), layout.Identity
	var planes []*layout.Image
	for i, format := range c.Format.Planes {
		shape := layout.Shape{Width: 4 >> min(i, 1), Height: 2 >> min(i, 1)}
		plan := must(layout.PlanOf(format, shape, layout.Sampled, layout.Linear))
		planes = append(planes, must(layout.Place(plan, make([]byte, plan.Size))))
		copy(planes[i].Level(0), data[i])
	}
	return setup{records: []*ViewRecord{must(NewConvertedRecord(c, planes))}, samplers: []sampler.State{state}}
}

// JPEG's colours are those of BT.601 at full range.
func TestConversionAgreesWithJPEG(t *testing.T) {
	c, luma := Conversion{Model: BT601, ChromaFilter: sampler.Nearest}, []byte{90, 100, 110, 120, 130, 140, 150, 160}
	var rows []row
	for i := range luma {
		rows = append(rows, row{(float32(i%4) + 0.5) / 4, (float32(i/4) + 0.5) / 2, 0})
	}
	for name, s := range map[string]setup{
		"three planes": converted(c, threePlane420, nearest, luma, []byte{100, 150}, []byte{170, 90}),
		"two planes":   converted(c, twoPlane420, nearest, luma, []byte{100, 170, 150, 90}),
		"packed": converted(c, gbgr422, nearest,
			[]byte{90, 100, 100, 170, 110, 150, 120, 90, 130, 100, 140, 170, 150, 150, 160, 90}),
	} {
		for i, got := range s.run(t, rows, explicit(2)) {
			r, g, b := jpeg.YCbCrToRGB(luma[i], [2]byte{100, 150}[i%4/2], [2]byte{170, 90}[i%4/2])
			for k, want := range [4]byte{r, g, b, 255} {
				if math.Abs(float64(255*got.float(k))-float64(want)) > 1 {
					t.Errorf("%s, texel %d: got %v, want %d in channel %d", name, i, got.floats(), want, k)
				}
			}
		}
	}
}

func TestNarrowRangeAndChromaSites(t *testing.T) {
	c := Conversion{Model: YCbCrIdentity, NarrowRange: true}
	rows := []row{{0.125, 0.5, 0}, {0.375, 0.5, 0}, {0.625, 0.5, 0}}
	planes := [][]byte{make([]byte, 8), {0, 16, 0, 240}}
	wantRed(t, converted(c, twoPlane420, clamped, planes...).run(t, rows, explicit(2)), 1e-6, -0.5, -0.25, 0.25)
	c.Cosited[0] = true
	wantRed(t, converted(c, twoPlane420, clamped, planes...).run(t, rows, explicit(2)), 1e-6, -0.5, 0, 0.5)
}
