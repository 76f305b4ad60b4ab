package texture_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/spvrun/spvrun/texture"
)

func TestEXRFromTheReferenceEncoder(t *testing.T) {
	for name, shape := range map[string]string{
		"none": "23x5 2D", "rle": "23x5 2D", "zips": "23x5 2D", "zip": "23x37 2D", "piz": "23x37 2D", "pxr24": "23x37 2D",
		"mipmap": "23x37 2D, 6 levels", "ripmap": "23x37 2D",
	} {
		t.Run(name, func(t *testing.T) {
			file := must(os.ReadFile("testdata/pattern-" + name + ".exr"))(t)
			tex := must(texture.Decode(file, texture.Options{}))(t)
			var want []byte
			for i := range 23 * tex.Shape().Height {
				x, y := i%23, i/23
				want = append(want, floats(float32(x*y%16)/4, float32(x-y/2), float32(y), 0.5)...)
			}
			if tex.Shape().String() != shape || !bytes.Equal(tex.Bytes(0), want) {
				t.Errorf("got %v, or other texels than the pattern's", tex)
			}
			if last := tex.Bytes(tex.Shape().Levels - 1); !bytes.HasSuffix(last, floats(0.5)) {
				t.Errorf("the last level ends in %v, want an alpha of 0.5", last[len(last)-4:])
			}
			for n := 0; n < len(file) && name != "ripmap"; n += 7 {
				if _, err := texture.Decode(file[:n], texture.Options{}); err == nil {
					t.Fatalf("accepted the first %d of %d bytes", n, len(file))
				}
			}
		})
	}
}

// OpenEXR's own decodings of DWA differ between CPUs by the last bit of a perceptual half, which is under 1%.
func TestLossyEXRAgreesWithTheReferenceDecoder(t *testing.T) {
	for name, tolerance := range map[string]float64{"b44a": 0, "dwaa": 0.01} {
		values := func(suffix string) []float32 {
			return must(must(texture.Load("testdata/pattern-"+name+suffix+".exr", texture.Options{}))(t).Floats(0))(t)
		}
		got := values("")
		for i, want := range values("-decoded") {
			if math.Abs(float64(got[i]-want)) > tolerance*math.Abs(float64(want)) {
				t.Fatalf("%s: value %d is %v, want %v", name, i, got[i], want)
			}
		}
	}
}

func TestEXRNamesWhatItLacks(t *testing.T) {
	const attribute = "compression\x00\x01\x00\x00\x00"
	file := bytes.Replace(must(os.ReadFile("testdata/pattern-none.exr"))(t), []byte(attribute+"\x00"),
		[]byte(attribute+"\x0a"), 1)
	_, err := texture.Decode(file, texture.Options{})
	wantError(t, err, "OpenEXR: HTJ2K compression is not supported")
}

func TestEXRKeepsEveryBit(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for _, format := range []texture.Format{texture.RGBA16F, texture.RGBA32F, texture.RGBA32UI} {
		texels := make([]byte, 7*40*format.Size())
		must(random.Read(texels[:len(texels)/2]))(t) // one chunk that does not shrink, and two that do
		tex := filled(t, format, texture.Shape{Width: 7, Height: 40}, texels)
		back := must(texture.Decode(encoded(t, tex, ".exr"), texture.Options{}))(t)
		if back.String() != tex.String() || !bytes.Equal(back.Bytes(0), texels) {
			t.Errorf("%v came back as %v, or with other texels", tex, back)
		}
	}
}

func TestWebP(t *testing.T) {
	if got := must(texture.Load("testdata/pattern.webp", texture.Options{}))(t).Bytes(0); !bytes.Equal(got, count(1, 8)) {
		t.Errorf("got %v, want the bytes 1 to 8", got)
	}
}
