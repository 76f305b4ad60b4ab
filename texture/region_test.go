package texture_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"log"
	"testing"

	"github.com/spvrun/spvrun/sampler"
	"github.com/spvrun/spvrun/texture"
)

func ExampleTexture_Write() {
	atlas, err := texture.New(texture.R8, texture.Shape{Width: 4, Height: 3})
	if err != nil {
		log.Fatal(err)
	}
	glyph := &image.Alpha{Pix: []byte{1, 2, 0, 3, 4, 0}, Stride: 3, Rect: image.Rect(0, 0, 2, 2)}
	if err := atlas.Write(texture.Region{X: 1, Y: 1, Width: 2, Height: 2}, glyph.Pix, glyph.Stride); err != nil {
		log.Fatal(err)
	}
	fmt.Println(atlas.Read(texture.Region{Y: 1}))
	// Output: [0 1 2 0 0 3 4 0] <nil>
}

func ExampleTexture_Blit() {
	ramp, err := texture.FromFloats(texture.R32F, texture.Shape{Width: 2}, []float32{0, 0, 0, 1, 1, 0, 0, 1})
	if err != nil {
		log.Fatal(err)
	}
	wide, err := texture.New(texture.R8, texture.Shape{Width: 4})
	if err != nil {
		log.Fatal(err)
	}
	if err := wide.Blit(texture.Region{}, ramp, texture.Region{}, texture.BlitOptions{FlipX: true}); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d\n", wide.Bytes(0))
	// Output: [255 191 64 0]
}

func ExampleOver() {
	picture := image.NewNRGBA(image.Rect(0, 0, 2, 2))
	tex, err := texture.Over(picture.Pix, texture.RGBA8, texture.Shape{Width: 2, Height: 2})
	if err != nil {
		log.Fatal(err)
	}
	picture.Set(1, 0, color.White)
	fmt.Println(tex.At(1, 0))
	// Output: [1 1 1 1]
}

func TestRegions(t *testing.T) {
	array := must(texture.Over(count(1, 8), texture.R8, shape{Width: 2, Height: 2, Layers: 2}))(t)
	volume := must(texture.New(texture.R8, shape{Width: 2, Depth: 3}))(t)
	both := must(texture.New(texture.D24S8, shape{Width: 2}))(t)
	stencil := must(both.View(texture.View{Aspect: texture.StencilAspect}))(t)
	nearest := texture.BlitOptions{Filter: sampler.Nearest, FlipY: true}
	for _, err := range []error{
		volume.Copy(texture.Region{Z: 1}, array, texture.Region{Y: 1}),
		array.Blit(texture.Region{Layers: 1}, array, texture.Region{X: 1, Layers: 1}, nearest),
		stencil.Write(texture.Region{X: 1}, []byte{7}, 0),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for tex, want := range map[*texture.Texture][]byte{
		volume: {0, 0, 3, 4, 7, 8}, array: {4, 4, 2, 2, 5, 6, 7, 8}, stencil: {0, 7}, both: {0, 0, 0, 0, 7, 0, 0, 0},
	} {
		if got := must(tex.Read(texture.Region{}))(t); !bytes.Equal(got, want) {
			t.Errorf("%v holds %v, want %v", tex, got, want)
		}
	}
}

func TestRegionErrors(t *testing.T) {
	tex := must(texture.New(texture.RG8, shape{Width: 4, Height: 2}))(t)
	_, short := texture.Over(make([]byte, 15), texture.RG8, tex.Shape())
	for want, err := range map[string]error{
		"3 columns from column 2 are out of range: there are 4": tex.Write(texture.Region{X: 2, Width: 3},
			nil, 0),
		"the region of 4x2 2D, R8G8_UNORM takes 8 bytes, not 9": tex.Write(texture.Region{Y: 1},
			make([]byte, 9), 0),
		"a stride of 9 bytes does not suit rows of 4 texels of 2 bytes": tex.Write(texture.Region{}, make([]byte, 18),
			9),
		"4x2 texels of R8G8_UNORM take 18 bytes, but there are 17": tex.Write(texture.Region{}, make([]byte, 17),
			10),
		"cannot copy 4x2x1 texels to 2x2x1; Blit can scale them": tex.Copy(texture.Region{Width: 2}, tex,
			texture.Region{}),
		"source: the texture is nil or was not made by this package": tex.Copy(texture.Region{}, nil,
			texture.Region{}),
		"R8G8_UNORM image of 4x2 2D: it takes 16 bytes, but has 15": short,
	} {
		if err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// A linear blit samples its source, so it shows whether each way of writing keeps the padded copy up to date.
func TestForSamplingFollowsEveryWrite(t *testing.T) {
	size := shape{Width: 4, Height: 4, Levels: 2}
	other := filled(t, texture.SRGBA8, shape{Width: 3, Height: 3})
	for name, write := range map[string]func(tex *texture.Texture) error{
		"nothing":      func(*texture.Texture) error { return nil },
		"SetBytes":     func(tex *texture.Texture) error { return tex.SetBytes(1, count(90, 16)) },
		"SetFloats":    func(tex *texture.Texture) error { return tex.SetFloats(1, make([]float32, 16)) },
		"GenerateMips": (*texture.Texture).GenerateMips,
		"Write": func(tex *texture.Texture) error {
			return tex.Write(texture.Region{Level: 1, Y: 1},
				count(200, 8), 0)
		},
		"Copy": func(tex *texture.Texture) error {
			return tex.Copy(texture.Region{Level: 1}, other, texture.Region{X: 1, Y: 1})
		},
		"Blit": func(tex *texture.Texture) error {
			return tex.Blit(texture.Region{Level: 1}, other, texture.Region{}, texture.BlitOptions{})
		},
	} {
		plain := filled(t, texture.SRGBA8, size)
		var results [2][]byte
		for i, tex := range []*texture.Texture{plain, must(plain.ForSampling())(t)} {
			large := must(texture.New(texture.RGBA32F, shape{Width: 5, Height: 5}))(t)
			if err := write(tex); err != nil {
				t.Fatal(err)
			}
			if err := large.Blit(texture.Region{}, tex, texture.Region{Level: 1}, texture.BlitOptions{}); err != nil {
				t.Fatal(err)
			}
			results[i] = large.Bytes(0)
		}
		if !bytes.Equal(results[0], results[1]) {
			t.Errorf("after %s the two textures filter differently", name)
		}
	}
}
