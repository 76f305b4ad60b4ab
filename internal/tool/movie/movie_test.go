package movie

import (
	"bytes"
	"image/gif"
	"image/png"
	"slices"
	"testing"

	"github.com/spvrun/spvrun/texture"
	"pgregory.net/rapid"
)

type failer interface{ Fatal(...any) }

func row(t failer, texels []byte) *texture.Texture {
	frame, err := texture.New(texture.RGBA8, texture.Shape{Width: len(texels) / 4})
	if err == nil {
		err = frame.SetBytes(0, texels)
	}
	if err != nil {
		t.Fatal(err)
	}
	return frame
}

func encode(t failer, name string, fps float64, frames ...[]byte) []byte {
	m := New(name, fps)
	for _, texels := range frames {
		if err := m.Add(row(t, texels)); err != nil {
			t.Fatal(err)
		}
	}
	parts, err := m.Finish()
	if err != nil {
		t.Fatal(err)
	}
	return slices.Concat(parts...)
}

// A frame's fdAT, less its sequence number, is the IDAT of a PNG.
func TestAnimatedPNG(t *testing.T) {
	frames := [][]byte{{1, 2, 3, 4}, {5, 6, 7, 8}}
	file := encode(t, "a.APNG", 12.5, frames...)
	var kinds string
	chunks := map[string][]byte{}
	for rest := file[len(pngMagic):]; len(rest) > 0; rest = rest[12+big.Uint32(rest):] {
		kinds += string(rest[4:8]) + " "
		chunks[string(rest[4:8])] = rest[8 : 8+big.Uint32(rest)]
	}
	control := []byte{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 25, 0, 0}
	if kinds != "IHDR acTL fcTL IDAT fcTL fdAT IEND " || !bytes.Equal(chunks["fcTL"], control) ||
		big.Uint32(chunks["acTL"]) != 2 || big.Uint32(chunks["fdAT"]) != 2 {
		t.Errorf("the chunks are %s: %v", kinds, chunks)
	}
	second := slices.Concat([]byte(pngMagic), chunk("IHDR", chunks["IHDR"]),
		chunk("IDAT", chunks["fdAT"][4:]), chunk("IEND"))
	for i, file := range [][]byte{file, second} {
		img, err := png.Decode(bytes.NewReader(file))
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := texture.FromImage(img); !bytes.Equal(got.Bytes(0), frames[i]) {
			t.Errorf("frame %d is %v", i, got.Bytes(0))
		}
	}
}

// Up to 256 colours are exact. More are close on average, which is what dithering is for.
func TestGIFKeepsColours(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pixels := rapid.SampledFrom([]int{1, 7, 256, 600}).Draw(t, "pixels")
		texels := rapid.SliceOfN(rapid.Byte(), 4*pixels, 4*pixels).Draw(t, "texels")
		img, err := gif.Decode(bytes.NewReader(encode(t, "a.gif", 30, texels)))
		if err != nil {
			t.Fatal(err)
		}
		drift := 0
		for x := range pixels {
			r, g, b, _ := img.At(x, 0).RGBA()
			if got := []byte{byte(r), byte(g), byte(b)}; pixels <= paletteSize && !bytes.Equal(got, texels[4*x:4*x+3]) {
				t.Fatalf("pixel %d is %v, want %v", x, got, texels[4*x:4*x+3])
			}
			drift += int(byte(g)) - int(texels[4*x+1])
		}
		if max(drift, -drift) > 4*pixels {
			t.Fatalf("green is off by %d in %d pixels", drift, pixels)
		}
	})
}

func TestGIFDelaysDoNotDrift(t *testing.T) {
	black := make([]byte, 4)
	got, err := gif.DecodeAll(bytes.NewReader(encode(t, "a.gif", 30, black, black, black)))
	if err != nil || !slices.Equal(got.Delay, []int{3, 4, 3}) {
		t.Errorf("got %v, %v", got, err)
	}
}

// BT.601's values for white, black and red.
func TestStream(t *testing.T) {
	var out bytes.Buffer
	s := Stream{To: &out, FPS: 29.97}
	if err := s.Add(row(t, []byte{255, 255, 255, 0, 0, 0, 0, 255, 255, 0, 0, 255})); err != nil {
		t.Fatal(err)
	}
	want := "YUV4MPEG2 W3 H1 F2997:100 Ip A1:1 C444 XCOLORRANGE=LIMITED\nFRAME\n" +
		string([]byte{235, 16, 81, 128, 128, 90, 128, 128, 240})
	if out.String() != want {
		t.Errorf("got %q, want %q", &out, want)
	}
}
