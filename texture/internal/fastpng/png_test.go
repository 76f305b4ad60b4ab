package fastpng

import (
	"bytes"
	"hash/adler32"
	"image"
	"image/png"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
)

// patterns give byte i of a row.
var patterns = map[string]func(r *rand.Rand, i, y int) byte{
	"zero":   func(*rand.Rand, int, int) byte { return 0 },
	"noise":  func(r *rand.Rand, _, _ int) byte { return byte(r.Uint32()) },
	"falls":  func(_ *rand.Rand, _, y int) byte { return byte(-y) },
	"smooth": func(r *rand.Rand, i, y int) byte { return byte(i/4*(i%4)/9+y*y/700+r.IntN(2)) | byte(i%4/3*255) },
	"stripes": func(r *rand.Rand, i, y int) byte {
		return byte(r.Uint32() * uint32(i/(8+y)%2))
	},
}

func paint(name string, pitch, height int) []byte {
	random, pix := rand.New(rand.NewPCG(1, 2)), make([]byte, pitch*height)
	for i := range pix {
		pix[i] = patterns[name](random, i%pitch, i/pitch)
	}
	return pix
}

func encode(t *testing.T, pix []byte, width, height, bits int) []byte {
	t.Helper()
	parts, err := Encode(pix, width, height, bits)
	if err != nil {
		t.Fatal(err)
	}
	return slices.Concat(parts...)
}

func TestStandardDecoderAgrees(t *testing.T) {
	for name := range patterns {
		for _, size := range [][3]int{
			{1, 1, 8}, {1, 1, 16}, {3, 5, 8}, {64, 64, 8}, {31, 17, 16}, {257, 300, 8}, {131, 400, 16}, {60000, 2, 8},
		} {
			width, height, bits := size[0], size[1], size[2]
			pix := paint(name, width*bits/2, height)
			img, err := png.Decode(bytes.NewReader(encode(t, pix, width, height, bits)))
			if err != nil {
				t.Fatalf("%s %v: %v", name, size, err)
			}
			var got []byte
			switch img := img.(type) {
			case *image.NRGBA:
				got = img.Pix
			case *image.NRGBA64:
				for i := range img.Pix {
					got = append(got, img.Pix[i^1])
				}
			}
			if !bytes.Equal(got, pix) {
				t.Errorf("%s %v: the pixels changed", name, size)
			}
		}
	}
}

func TestBytesDoNotDependOnCores(t *testing.T) {
	pix := paint("smooth", 4*640, 480)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := encode(t, pix, 640, 480, 8)
	runtime.GOMAXPROCS(5)
	if !bytes.Equal(encode(t, pix, 640, 480, 8), want) {
		t.Error("five threads give other bytes than one")
	}
	if len(want) > len(pix)/3 {
		t.Errorf("a smooth image of %d bytes takes %d", len(pix), len(want))
	}
}

func TestAdlerAtItsLargest(t *testing.T) {
	data := bytes.Repeat([]byte{255}, 1<<19+77)
	got, want := adlerOf(data).then(adlerOf(data[:999])).value(), adler32.Checksum(append(data, data[:999]...))
	if got != want {
		t.Errorf("checksum is %#x, want %#x", got, want)
	}
}

func BenchmarkEncode1080p(b *testing.B) {
	for _, name := range []string{"zero", "smooth", "noise"} {
		pix := paint(name, 4*1920, 1080)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(pix)))
			for b.Loop() {
				if _, err := Encode(pix, 1920, 1080, 8); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
