package texture_test

import (
	"bytes"
	"image"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/texture"
)

type shape = texture.Shape

func TestParseFormat(t *testing.T) {
	for name, want := range map[string]texture.Format{
		"r8": texture.R8, "rg8": texture.RG8, "rgb8": texture.RGB8, "srgb8": texture.SRGB8, "rgba8": texture.RGBA8,
		"SRGBA8": texture.SRGBA8, "bgra8": texture.BGRA8, "sbgra8": texture.SBGRA8, "rgba8ui": texture.RGBA8UI,
		"rgba8i": texture.RGBA8I,
		"r16":    texture.R16, "r16f": texture.R16F, "rg16": texture.RG16, "rg16f": texture.RG16F, "rgba16": texture.RGBA16,
		"rgba16ui": texture.RGBA16UI, "rgba16i": texture.RGBA16I, "rgba16f": texture.RGBA16F, "r32ui": texture.R32UI,
		"r32i": texture.R32I,
		"r32f": texture.R32F, "rg32f": texture.RG32F, "rgb32f": texture.RGB32F, "rgba32ui": texture.RGBA32UI,
		"rgba32i": texture.RGBA32I,
		"rgba32f": texture.RGBA32F, "rgba8_snorm": 38, "d32": 126, "A2B10G10R10_UNORM_PACK32": texture.RGB10A2,
		"vk_format_d24_unorm_s8_uint": texture.D24S8, "VK_FORMAT_A8_UNORM_KHR": 1000470001,
	} {
		if got, err := texture.ParseFormat(name); got != want {
			t.Errorf("%s is %v (%v), want %v", name, got, err, want)
		}
	}
	for _, name := range []string{"", "rgba", "BC7_UNORM_BLOCK"} {
		_, err := texture.ParseFormat(name)
		wantError(t, err, "unknown format")
	}
}

func TestViews(t *testing.T) {
	array := filled(t, texture.R8, shape{Width: 2, Height: 2, Layers: 8, Levels: 2}, count(0, 32), count(100, 8))
	volume := filled(t, texture.R8, shape{Width: 1, Height: 2, Depth: 3}, count(0, 6))
	tests := []struct {
		of     *texture.Texture
		view   texture.View
		want   string
		level0 []byte
	}{
		{array, texture.View{Type: texture.TypeCube, FirstLayer: 1}, "2x2 cube, 2 levels, R8_UNORM", count(4, 24)},
		{array, texture.View{Type: texture.Type2D, FirstLayer: 7, FirstLevel: 1}, "1x1 2D, R8_UNORM", count(107, 1)},
		{array, texture.View{FirstLayer: 6, Levels: 1, Format: 13}, "2x2 2D array, 2 layers, R8_UINT", count(24, 8)},
		{volume, texture.View{Type: texture.Type2D, FirstLayer: 2}, "1x2 2D, R8_UNORM", count(4, 2)},
		{array, texture.View{FirstLayer: 8}, "layer 8 is out of range", nil},
		{array, texture.View{Type: texture.TypeCube, FirstLayer: 3}, "6 layers from layer 3", nil},
		{array, texture.View{Format: texture.RG8}, "cannot view R8_UNORM", nil},
		{array, texture.View{Swizzle: "xyzw"}, "swizzle", nil},
		{array, texture.View{Aspect: texture.DepthAspect}, "lacks the aspect", nil},
		{nil, texture.View{}, "is nil", nil},
		{new(texture.Texture), texture.View{}, "not made by this package", nil},
	}
	for _, tt := range tests {
		got, err := tt.of.View(tt.view)
		if tt.level0 == nil {
			wantError(t, err, tt.want)
		} else if got.String() != tt.want || !bytes.Equal(got.Bytes(0), tt.level0) {
			t.Errorf("%+v is %v: %v (%v), want %s: %v", tt.view, got, got.Bytes(0), err, tt.want, tt.level0)
		}
	}
}

func TestSwizzlesChainAndAspectsSelect(t *testing.T) {
	tex := must(texture.FromFloats(texture.RGBA32F, shape{Width: 1}, []float32{2, 3, 4, 5}))(t)
	once := must(tex.View(texture.View{Swizzle: "bgr0"}))(t)
	if got := must(once.View(texture.View{Swizzle: "ar1b"}))(t).At(0, 0); got != [4]float32{0, 4, 1, 2} {
		t.Errorf("bgr0 and then ar1b give %v", got)
	}
	both := filled(t, texture.D24S8, shape{Width: 1}, []byte{9, 255, 255, 255})
	if got := must(both.View(texture.View{Aspect: texture.StencilAspect}))(t).At(0, 0); got != [4]float32{9, 0, 0, 1} {
		t.Errorf("the stencil aspect is %v", got)
	}
}

func TestConvert(t *testing.T) {
	tests := []struct {
		from, to texture.Format
		in, want []byte
	}{
		{texture.RGB8, texture.BGRA8, count(1, 6), []byte{3, 2, 1, 255, 6, 5, 4, 255}},
		{texture.RGBA8, texture.RGB8, count(1, 8), []byte{1, 2, 3, 5, 6, 7}},
		{texture.SRGBA8, texture.RGBA8, []byte{188, 0, 255, 188}, []byte{128, 0, 255, 188}},
		{texture.SBGRA8, texture.SRGB8, count(1, 4), []byte{3, 2, 1}},
		{texture.R32F, texture.R16, floats(0.25, -1, 7), []byte{0, 0x40, 0, 0, 255, 255}},
		{texture.R32I, texture.R32UI, words(little, 1<<31, 1<<31-1), words(little, 0, 1<<31-1)},
		{texture.R32UI, texture.R32I, words(little, 1<<31, 1<<24+1), words(little, 1<<31-1, 1<<24+1)},
		{texture.R32UI, texture.R32F, words(little, 1<<31), floats(1 << 31)},
		{texture.D16S8, texture.RG32F, []byte{255, 255, 3, 0}, floats(1, 3)},
	}
	for _, tt := range tests {
		tex := filled(t, tt.from, shape{Width: len(tt.in) / tt.from.Size()}, tt.in)
		if got := must(tex.Convert(tt.to))(t).Bytes(0); !bytes.Equal(got, tt.want) {
			t.Errorf("%v %v is %v %v, want %v", tt.from, tt.in, tt.to, got, tt.want)
		}
	}
	large := filled(t, texture.RGB8, shape{Width: 301, Height: 299}, count(0, 3*301*299))
	back := must(must(large.Convert(texture.RGBA16F))(t).Convert(texture.RGB8))(t)
	if !bytes.Equal(back.Bytes(0), large.Bytes(0)) {
		t.Error("an image of several jobs changed on its way through half floats")
	}
}

func TestMips(t *testing.T) {
	tests := []struct {
		name       string
		format     texture.Format
		shape      shape
		base, want []byte
	}{
		{"box", texture.R8, shape{Width: 2, Height: 2, Layers: 2}, []byte{0, 4, 8, 12, 1, 1, 1, 5}, []byte{6, 2}},
		{"sRGB is averaged as light", texture.SRGBA8, shape{Width: 2}, []byte{0, 0, 0, 0, 255, 255, 255, 254},
			[]byte{188, 188, 188, 127}},
		{"odd width", texture.R8, shape{Width: 5}, []byte{0, 0, 100, 0, 50}, []byte{20, 40}},
		{"odd height", texture.R32F, shape{Width: 1, Height: 5}, floats(0, 0, 100, 0, 50), floats(20, 40)},
		{"volume", texture.R8, shape{Width: 2, Height: 2, Depth: 3}, slices.Concat(make([]byte, 11), []byte{120}),
			[]byte{10}},
		{"integers are picked", texture.R32UI, shape{Width: 3, Height: 2}, words(little, 1, 2, 3, 4, 5, 6), words(little, 5)},
		{"from the middle slice", texture.R32UI, shape{Width: 1, Height: 2, Depth: 3}, words(little, 1, 2, 3, 4, 5, 6),
			words(little, 4)},
	}
	for _, tt := range tests {
		tex := must(filled(t, tt.format, tt.shape, tt.base).WithMips())(t)
		if got := tex.Bytes(1); !bytes.Equal(got, tt.want) {
			t.Errorf("%s: level 1 is %v, want %v", tt.name, got, tt.want)
		}
	}
}

func TestKTX2KeepsEverything(t *testing.T) {
	shapes := []shape{
		{Type: texture.Type1D, Width: 5, Levels: 3},
		{Type: texture.Type1DArray, Width: 2},
		{Width: 3, Height: 1},
		{Type: texture.Type3D, Width: 3, Height: 2},
		{Width: 3, Height: 2, Depth: 5, Levels: 2},
		{Type: texture.TypeCube, Width: 3, Height: 3, Levels: 2},
		{Type: texture.TypeCubeArray, Width: 1, Layers: 12},
	}
	for i, texel := range formats.All() {
		shape, swizzle := shapes[i%len(shapes)], "10r0"
		switch {
		case strings.Contains(texel.Name, "SCALED"): // which KTX 2 prohibits
			continue
		case texel.Depth || texel.Stencil:
			shape, swizzle = shapes[0], "rgba"
		case texel.Channels[3].Bits > 0:
			swizzle = "10a0"
		}
		tex := must(filled(t, texture.Format(texel.Number), shape).View(texture.View{Swizzle: swizzle}))(t)
		for level := range tex.Shape().Levels {
			if err := tex.SetBytes(level, count(level, len(tex.Bytes(level)))); err != nil {
				t.Fatal(err)
			}
		}
		back := must(texture.Decode(encoded(t, tex, ".ktx2"), texture.Options{}))(t)
		last := tex.Shape().Levels - 1
		if back.String() != tex.String() || !bytes.Equal(back.Bytes(last), tex.Bytes(last)) ||
			(*layout.Image)(back).Swizzle().String() != swizzle {
			t.Errorf("%v came back as %v, or with other texels", tex, back)
		}
	}
}

// Khronos Data Format Specification, "Four co-sited 8-bit sRGB channels".
func TestKTX2Descriptor(t *testing.T) {
	want := words(little, 92, 0, 2|88<<16, 1|1<<8|2<<16, 0, 4, 0,
		0|7<<16, 0, 0, 255, 8|7<<16|1<<24, 0, 0, 255, 16|7<<16|2<<24, 0, 0, 255, 24|7<<16|31<<24, 0, 0, 255)
	if got := encoded(t, filled(t, texture.SRGBA8, shape{Width: 1}), ".ktx2")[104:][:92]; !bytes.Equal(got, want) {
		t.Errorf("got %x, want %x", got, want)
	}
}

func TestPictures(t *testing.T) {
	tests := []struct {
		name   string
		tex    *texture.Texture
		width  int
		pixels []byte
	}{
		{"sRGB keeps its bytes", filled(t, texture.SRGB8, shape{Width: 1}, count(1, 3)), 1, []byte{1, 2, 3, 255}},
		{"floats are clamped", filled(t, texture.RGB32F, shape{Width: 1}, floats(-1, 0.2, 9)), 1, []byte{0, 51, 255, 255}},
		{"integers are opaque", filled(t, 13, shape{Width: 1}, []byte{7}), 1, []byte{7, 0, 0, 255}},
		{"depth is grey, in 16 bits", filled(t, texture.D16, shape{Width: 1}, count(1, 2)), 1,
			[]byte{1, 2, 1, 2, 1, 2, 255, 255}},
		{"contact sheet", filled(t, texture.RGBA8, shape{Width: 2, Layers: 2, Levels: 2}, count(1, 16), count(17, 8)),
			4, slices.Concat(count(1, 24), make([]byte, 8))},
	}
	for _, tt := range tests {
		fromPNG := must(texture.Decode(encoded(t, tt.tex, "out.PNG"), texture.Options{}))(t)
		for _, got := range []*texture.Texture{fromPNG, must(texture.FromImage(must(tt.tex.Image())(t)))(t)} {
			if got.Shape().Width != tt.width || !bytes.Equal(got.Bytes(0), tt.pixels) {
				t.Errorf("%s: got %v: %v, want %v", tt.name, got, got.Bytes(0), tt.pixels)
			}
		}
	}
	_, err := texture.FromImage(image.White)
	wantError(t, err, "limit")
	wantError(t, tests[0].tex.Save("out.gif"), ".png, .ktx2 or .exr")
}

func reloaded(t *testing.T, tex *texture.Texture, opts texture.Options) (*texture.Texture, error) {
	t.Helper()
	return texture.Decode(encoded(t, tex, ".ktx2"), opts)
}

func TestLoadOptions(t *testing.T) {
	grey := func(s shape) *texture.Texture {
		return filled(t, texture.R8, s, count(0, s.Width*s.Height*max(1, s.Layers)))
	}
	tests := []struct {
		tex    *texture.Texture
		opts   texture.Options
		want   string
		level0 []byte
	}{
		{grey(shape{Width: 2, Height: 1}), texture.Options{Color: texture.SRGB, Mips: true},
			"2x1 2D, 2 levels, R8_SRGB", count(0, 2)},
		{filled(t, texture.SRGB8, shape{Width: 1}, count(0, 3)), texture.Options{Color: texture.Linear},
			"1x1 2D, R8G8B8_UNORM", count(0, 3)},
		{filled(t, texture.R16, shape{Width: 1}, []byte{255, 255}), texture.Options{Color: texture.SRGB},
			"1x1 2D, R32G32B32A32_SFLOAT", floats(1, 0, 0, 1)},
		{grey(shape{Width: 1, Height: 3, Layers: 2}), texture.Options{Flip: true}, "1x3 2D array, 2 layers, R8_UNORM",
			[]byte{2, 1, 0, 5, 4, 3}},
		{grey(shape{Width: 2, Height: 1}), texture.Options{Samples: 2}, "2x1 2D, 2 samples, R8_UNORM", []byte{0, 1, 0, 1}},
		{grey(shape{Width: 1, Height: 1, Layers: 4}), texture.Options{Samples: 2},
			"1x1 2D array, 2 layers, 2 samples, R8_UNORM", count(0, 4)},
		{grey(shape{Width: 4, Height: 3}), texture.Options{Cube: true}, "1x1 cube, R8_UNORM", []byte{6, 4, 1, 9, 5, 7}},
		{grey(shape{Width: 6, Height: 8}), texture.Options{Cube: true}, "2x2 cube, R8_UNORM",
			[]byte{16, 17, 22, 23, 12, 13, 18, 19, 2, 3, 8, 9, 26, 27, 32, 33, 14, 15, 20, 21, 45, 44, 39, 38}},
		{grey(shape{Width: 6, Height: 1}), texture.Options{Cube: true}, "1x1 cube, R8_UNORM", count(0, 6)},
		{grey(shape{Width: 1, Height: 1, Layers: 6}), texture.Options{Cube: true}, "1x1 cube, R8_UNORM", count(0, 6)},
		{grey(shape{Width: 5, Height: 5}), texture.Options{Cube: true}, "cannot make a cube of 5x5 2D", nil},
		{grey(shape{Width: 1, Height: 1, Layers: 3}), texture.Options{Samples: 4}, "3 layers cannot make 4 samples", nil},
		{grey(shape{Width: 1, Height: 1}), texture.Options{Samples: 3}, "power of two", nil},
		{filled(t, texture.R16F, shape{Width: 1}), texture.Options{Color: texture.SRGB},
			"R16_SFLOAT cannot be read as sRGB", nil},
	}
	for _, tt := range tests {
		got, err := reloaded(t, tt.tex, tt.opts)
		if tt.level0 == nil {
			wantError(t, err, tt.want)
		} else if got.String() != tt.want || !bytes.Equal(got.Bytes(0), tt.level0) {
			t.Errorf("%+v gives %v: %v (%v), want %s: %v", tt.opts, got, got.Bytes(0), err, tt.want, tt.level0)
		}
	}
}

// Each pixel of the panorama holds its own direction, so Vulkan's face selection must find each texel of the cube.
func TestCubeFromPanorama(t *testing.T) {
	const size = 32
	var rgba []float32
	for i := range 8 * size * size {
		phi, theta := 2*math.Pi*((float64(i%(4*size))+0.5)/(4*size)-0.5), math.Pi*(0.5-(float64(i/(4*size))+0.5)/(2*size))
		rgba = append(rgba, float32(math.Cos(theta)*math.Sin(phi)), float32(math.Sin(theta)),
			float32(math.Cos(theta)*math.Cos(phi)), 1)
	}
	panorama := must(texture.FromFloats(texture.RGBA32F, shape{Width: 4 * size, Height: 2 * size}, rgba))(t)
	texels := must(must(reloaded(t, panorama, texture.Options{Cube: true}))(t).Floats(0))(t)
	for i := range 6 * size * size {
		x, y, z := float64(texels[4*i]), float64(texels[4*i+1]), float64(texels[4*i+2])
		c := [6][3]float64{{-z, -y, x}, {z, -y, -x}, {x, z, y}, {x, -z, -y}, {x, -y, z}, {-x, -y, -z}}[i/(size*size)]
		column, row := (c[0]/c[2]+1)*size/2-0.5, (c[1]/c[2]+1)*size/2-0.5
		if c[2] <= 0 || math.Hypot(column-float64(i%size), row-float64(i/size%size)) > 0.02 {
			t.Fatalf("texel %d holds (%v, %v, %v), which belongs at (%v, %v)", i, x, y, z, column, row)
		}
	}
}

func TestLoadCube(t *testing.T) {
	dir, paths := t.TempDir(), [6]string{}
	for i := range paths {
		paths[i] = filepath.Join(dir, string(rune('a'+i))+".png")
		if err := filled(t, texture.RGBA8, shape{Width: 1}, count(4*i, 4)).Save(paths[i]); err != nil {
			t.Fatal(err)
		}
	}
	cube := must(texture.LoadCube(paths, texture.Options{Color: texture.SRGB}))(t)
	if cube.String() != "1x1 cube, R8G8B8A8_SRGB" || !bytes.Equal(cube.Bytes(0), count(0, 24)) {
		t.Errorf("got %v: %v", cube, cube.Bytes(0))
	}
	if err := filled(t, texture.RGBA8, shape{Width: 2, Height: 2}).Save(paths[3]); err != nil {
		t.Fatal(err)
	}
	_, err := texture.LoadCube(paths, texture.Options{})
	wantError(t, err, "d.png: this face (2x2 2D, R8G8B8A8_UNORM) differs")
}

func TestFromImageRefusesNil(t *testing.T) {
	for _, img := range []image.Image{nil, (*image.RGBA)(nil)} {
		_, err := texture.FromImage(img)
		wantError(t, err, "nil or empty")
	}
}
