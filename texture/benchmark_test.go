package texture_test

import (
	"image"
	"image/jpeg"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/spvrun/spvrun/texture"
)

// grainy is a gradient with two bits of noise, which compresses about as a photograph does.
func grainy(b *testing.B, width, height int) *texture.Texture {
	random, texels := rand.New(rand.NewPCG(1, 1)), make([]byte, 0, 4*width*height)
	for i := range width * height {
		x, y, noise := i%width/9, i/width/9, random.IntN(64)
		texels = append(texels, byte(x+noise&3), byte(y+noise>>2&3), byte((x+y)/2+noise>>4), 255)
	}
	return filled(b, texture.RGBA8, texture.Shape{Width: width, Height: height}, texels)
}

// radiance2048 codes the bytes as runs of 128 literals.
func radiance2048(data []byte) []byte {
	file := []byte("#?RADIANCE\n\n-Y 2048 +X 2048\n")
	for at := 0; at < len(data); at += 128 {
		if at%(4*2048) == 0 {
			file = append(file, 2, 2, 2048>>8, 0)
		}
		file = append(append(file, 128), data[at:at+128]...)
	}
	return file
}

func repeat[T any](b *testing.B, name string, f func() (T, error)) {
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			must(f())(b)
		}
	})
}

func BenchmarkLoad2048(b *testing.B) {
	tex, size := grainy(b, 2048, 2048), extent{2048, 2048, 0, 0, 1, 1}
	toJPEG := func(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, &jpeg.Options{Quality: 90}) }
	for _, file := range []struct {
		name string
		data []byte
	}{
		{"KTX2", encoded(b, tex, ".ktx2")},
		{"KTX2-zstd", ktx2(37, 2, size, must(zstd.NewWriter(nil))(b).EncodeAll(tex.Bytes(0), nil))},
		{"KTX2-zlib", ktx2(37, 3, size, deflated(tex.Bytes(0)))},
		{"PNG", encoded(b, tex, ".png")},
		{"JPEG", pictureFile(toJPEG, must(tex.Image())(b))},
		{"EXR", encoded(b, must(tex.Convert(texture.RGBA16F))(b), ".exr")},
		{"Radiance", radiance2048(tex.Bytes(0))},
	} {
		path := filepath.Join(b.TempDir(), file.name)
		if err := os.WriteFile(path, file.data, 0o666); err != nil {
			b.Fatal(err)
		}
		if file.name == "KTX2" {
			repeat(b, "ReadFile", func() ([]byte, error) { return os.ReadFile(path) })
		}
		repeat(b, file.name, func() (*texture.Texture, error) { return texture.Load(path, texture.Options{}) })
	}
}

func BenchmarkProcess2048(b *testing.B) {
	tex := must(grainy(b, 2048, 2048).View(texture.View{Format: texture.SRGBA8}))(b)
	repeat(b, "Convert", func() (*texture.Texture, error) { return tex.Convert(texture.RGBA16F) })
	repeat(b, "WithMips", tex.WithMips)
}

func BenchmarkEncode1080p(b *testing.B) {
	tex := grainy(b, 1920, 1080)
	halves := must(tex.Convert(texture.RGBA16F))(b)
	repeat(b, "PNG", func() ([][]byte, error) { return tex.Encode(".png") })
	repeat(b, "EXR", func() ([][]byte, error) { return halves.Encode(".exr") })
}
