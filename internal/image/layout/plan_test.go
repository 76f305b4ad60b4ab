package layout

import (
	"bytes"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/image/formats"
)

const (
	r8, rgba8, srgba8, rg32ui = 9, 37, 43, 101
	bc1, bc4, bc4Signed       = 131, 139, 140

	colorAttachment Usage = 1 << 4
)

func format(number uint32) formats.Layout {
	found, _ := formats.Find(number)
	return found
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestSubresources(t *testing.T) {
	tests := []struct {
		name                 string
		format               uint32
		shape                Shape
		level, layer, offset int
		pitches              Pitches
	}{
		{"array", rgba8, Shape{Width: 5, Height: 3, Layers: 2, Levels: 2}, 1, 1, 128, Pitches{8, 8, 8, 8}},
		{"volume", r8, Shape{Width: 4, Height: 4, Depth: 4, Levels: 3}, 1, 0, 64, Pitches{2, 4, 8, 8}},
		{"samples", r8, Shape{Width: 3, Height: 2, Layers: 2, Samples: 4}, 0, 1, 24, Pitches{3, 6, 6, 24}},
		{"cut blocks", bc1, Shape{Width: 10, Height: 5, Levels: 4}, 2, 0, 64, Pitches{8, 8, 8, 8}},
	}
	for _, tt := range tests {
		offset, pitches := must(PlanOf(format(tt.format), tt.shape, Sampled, Optimal)).Subresource(tt.level, tt.layer)
		if offset != tt.offset || pitches != tt.pitches {
			t.Errorf("%s: at %d with %+v, want %d with %+v", tt.name, offset, pitches, tt.offset, tt.pitches)
		}
	}
}

func TestWhichImagesHaveDerivedPlanes(t *testing.T) {
	small, atlas := Shape{Width: 256, Height: 256}, Shape{Width: 4096, Height: 4096}
	tests := []struct {
		name   string
		format uint32
		shape  Shape
		usage  Usage
		tiling Tiling
		times  int // the size of the texels, to within 5%
	}{
		{"sampled", rgba8, small, Sampled | TransferDestination, Optimal, 2},
		{"sRGB", srgba8, small, Sampled, Optimal, 3},
		{"large", srgba8, atlas, Sampled, Optimal, 1},
		{"attachment", srgba8, small, Sampled | colorAttachment, Optimal, 1},
		{"linear", srgba8, small, Sampled, Linear, 1},
		{"integers", rg32ui, small, Sampled, Optimal, 1},
		{"blocks that are only stored", bc1, atlas, TransferDestination, Optimal, 1},
		{"blocks", bc4, atlas, Sampled, Optimal, 1 + 4},
		{"blocks of either sign", bc4, atlas, Sampled | MutableFormat, Optimal, 1 + 4 + 4},
	}
	for _, tt := range tests {
		plan := must(PlanOf(format(tt.format), tt.shape, tt.usage, tt.tiling))
		times := float64(plan.Size) / float64(plan.TexelBytes())
		if times < float64(tt.times) || times > 1.05*float64(tt.times) || plan.HasDerivedPlanes() != (tt.times > 1) {
			t.Errorf("%s: the image takes %.3f times its texels, want %d", tt.name, times, tt.times)
		}
	}
}

func TestDecodedPlanesCountTowardsTheLimit(t *testing.T) {
	_, err := PlanOf(format(bc1), Shape{Width: 1 << 15, Height: 1 << 15}, Sampled, Optimal)
	if err == nil || !strings.Contains(err.Error(), "the limit is just under 2 GiB") {
		t.Errorf("got %v", err)
	}
}

func counting(plan *Plan) *Image {
	memory := make([]byte, plan.Size)
	for i := range memory {
		memory[i] = byte(i)
	}
	return must(Place(plan, memory))
}

func TestSlicesAreSurfaces(t *testing.T) {
	volume := counting(must(PlanOf(format(r8), Shape{Width: 4, Height: 2, Depth: 6, Levels: 2}, 0, Linear)))
	level := must(volume.Sub(Type3D, Range{First: 1}, Range{}))
	array := must(volume.Sub(Type2DArray, Range{First: 1}, Range{First: 1}))
	for view, layer := range map[*Image]int{level: 2, array: 1} {
		if texels, pitch := view.Surface(layer, 0); !bytes.Equal(texels, []byte{52, 53}) || pitch != 2 {
			t.Errorf("%v: the last slice is %v with a pitch of %d", view.Shape(), texels, pitch)
		}
	}
}

func TestViewsOfBlocks(t *testing.T) {
	m := counting(must(PlanOf(format(bc4), Shape{Width: 10, Height: 6, Layers: 2, Levels: 2}, Sampled, Optimal)))
	blocks := must(must(m.Sub(Type2D, Range{First: 1}, Range{First: 1})).WithLayout(format(rg32ui)))
	if s := blocks.Shape(); s.Width != 2 || s.Height != 1 || blocks.Level(0)[0] != 96+16 {
		t.Errorf("the view is %v, from byte %d", s, blocks.Level(0)[0])
	}
	if must(m.WithLayout(format(bc4Signed))).Decoded() != nil {
		t.Error("an image that is not mutable has a plane for another format")
	}
	for _, other := range []uint32{rg32ui, bc1} { // of two levels, and of another class
		if _, err := m.WithLayout(format(other)); err == nil {
			t.Errorf("it can be viewed as %s", format(other).Name)
		}
	}
}
