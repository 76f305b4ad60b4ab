package texture_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"github.com/spvrun/spvrun/texture"
)

type fileCase struct {
	name   string
	file   []byte
	format texture.Format
	shape  string
	level0 []byte
}

// paddedCube is a 2×2 RGB8 cube: rows of 8 bytes, 16 bytes a face, 96 in all.
func paddedCube() (data []byte) {
	for row := range slices.Chunk(count(0, 72), 6) {
		data = append(append(data, row...), 0xee, 0xee)
	}
	return data
}

func floats(values ...float32) (data []byte) {
	for _, v := range values {
		data = little.AppendUint32(data, math.Float32bits(v))
	}
	return data
}

func pictureFile(encode func(io.Writer, image.Image) error, img image.Image) []byte {
	var out bytes.Buffer
	_ = encode(&out, img) // a failure shows as a bad file
	return out.Bytes()
}

func ktxFiles() []fileCase {
	return []fileCase{
		{"KTX 1 cube", ktx1(little, glRGB8, extent{2, 2, 0, 0, 6, 1}, 16, paddedCube()), texture.RGB8,
			"2x2 cube", count(0, 72)},
		{"KTX 1 array of one cube", ktx1(little, glRGB8, extent{2, 2, 0, 1, 6, 1}, 96, paddedCube()), texture.RGB8,
			"2x2 cube array, 6 layers", count(0, 72)},
		{"KTX 1 cube sized as a whole", ktx1(little, glRGB8, extent{2, 2, 0, 0, 6, 1}, 96, paddedCube()),
			texture.RGB8, "2x2 cube", count(0, 72)},
		{"KTX 1 rows not padded", ktx1(little, glRGB8, extent{2, 2, 3, 0, 1, 1}, 36, count(0, 36)), texture.RGB8,
			"2x2x3 3D", count(0, 36)},
		{"KTX 1 padding left out of the sizes",
			ktx1(little, glLum8, extent{2, 2, 0, 0, 1, 2}, 4, []byte{1, 2, 0, 0, 3, 4, 0, 0, 1, 0, 0, 0, 5, 0, 0, 0}),
			texture.R8, "2x2 2D, 2 levels", count(1, 4)},
		{"KTX 1 big-endian", ktx1(binary.BigEndian, glR16, extent{2, 0, 0, 0, 1, 1}, 4, count(1, 4)), texture.R16,
			"2 1D", []byte{2, 1, 4, 3}},
		{"KTX 1 big-endian words, with red in the lowest byte",
			ktx1(binary.BigEndian, glFormat{0x8367, 4, 0x1908, 0x8058, 0x1908}, extent{1, 1, 0, 0, 1, 1}, 4, count(1, 4)),
			texture.RGBA8, "1x1 2D", []byte{4, 3, 2, 1}},
		{"KTX 1 packed", ktx1(little, glRGB565, extent{2, 1, 1, 0, 1, 1}, 4, count(1, 4)), 4, "2x1 2D", count(1, 4)},
		{"KTX 1 sRGB luminance and alpha", ktx1(little, glSLumA8, extent{2, 1, 0, 0, 1, 1}, 4, count(1, 4)),
			texture.SRGBA8, "2x1 2D", []byte{1, 1, 1, 2, 3, 3, 3, 4}},
		{"KTX 1 blocks", ktx1(little, glDXT1, extent{3, 2, 0, 0, 1, 1}, 8, redBC1), texture.RGBA8, "3x2 2D", redTexels[:24]},
		{"KTX 2 cube", ktx2(23, 0, extent{2, 2, 0, 0, 6, 1}, count(0, 72)), texture.RGB8, "2x2 cube", count(0, 72)},
		{"KTX 2 asks for mips", ktx2(9, 0, extent{4, 2, 0, 0, 1, 0}, count(0, 8)), texture.R8,
			"4x2 2D, 3 levels", count(0, 8)},
		{"KTX 2 zstd", ktx2(9, 2, extent{9, 0, 0, 2, 1, 1}, zstdRun(7, 18)), texture.R8, "9 1D array, 2 layers",
			bytes.Repeat([]byte{7}, 18)},
		{"KTX 2 zlib", ktx2(16, 3, extent{2, 2, 0, 0, 1, 1}, deflated(count(0, 8))), texture.RG8, "2x2 2D", count(0, 8)},
		{"KTX 2 layers of blocks", ktx2(132, 0, extent{2, 4, 0, 2, 1, 1}, bytes.Repeat(redBC1, 2)), texture.SRGBA8,
			"2x4 2D array, 2 layers", redTexels},
	}
}

func ddsFiles() []fileCase {
	return []fileCase{
		{"DDS masks", ddsHeader{
			width: 1, height: 1, flags: 0x41, bits: 32, masks: [4]uint32{0xff0000, 0xff00, 0xff, 0xff << 24},
		}.file(count(0, 4)),
			texture.BGRA8, "1x1 2D", count(0, 4)},
		{"DDS volume", ddsHeader{
			width: 1, height: 2, depth: 3, caps2: 0x200000, flags: 0x20000, bits: 8, masks: [4]uint32{0xff},
		}.file(count(0, 6)),
			texture.R8, "1x2x3 3D", count(0, 6)},
		{"DDS cube of blocks", ddsHeader{width: 1, height: 1, caps2: 0xfe00, fourCC: "DXT1"}.file(bytes.Repeat(redBC1, 6)),
			texture.RGBA8, "1x1 cube", redTexels[:24]},
		{"DDS layers with mips", ddsHeader{
			width: 2, height: 2, levels: 2, dxgi: 61, dimension: 3, layers: 2,
		}.file(count(0, 10)),
			texture.R8, "2x2 2D array, 2 layers, 2 levels", []byte{0, 1, 2, 3, 5, 6, 7, 8}},
		{"DDS stencil above depth", ddsHeader{width: 1, height: 1, dxgi: 45, dimension: 3}.file(count(1, 4)),
			texture.D24S8, "1x1 2D", []byte{4, 1, 2, 3}},
	}
}

func plainFiles() []fileCase {
	const radiance = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n"
	bounds, opaque := image.Rect(0, 0, 2, 1), []byte{1, 2, 3, 255, 4, 5, 6, 255}
	rgb := &image.NRGBA{Pix: opaque, Stride: 8, Rect: bounds}
	palette := &image.Paletted{
		Pix:     []byte{1, 0},
		Stride:  2,
		Rect:    bounds,
		Palette: color.Palette{color.NRGBA{9, 8, 7, 0}, color.NRGBA{1, 2, 3, 4}},
	}
	toTIFF := func(w io.Writer, m image.Image) error { return tiff.Encode(w, m, nil) }
	toJPEG := func(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, nil) }
	return []fileCase{
		{"Radiance flat, with a repeat", []byte(radiance + "-Y 1 +X 2\n\x80\x40\x00\x81\x01\x01\x01\x01"),
			texture.RGBA32F, "2x1 2D", floats(1, 0.5, 0, 1, 1, 0.5, 0, 1)},
		{"Radiance runs", []byte(radiance + "+Y 1 +X 8\n\x02\x02\x00\x08\x88\x80\x02\x20\x20\x86\x20\x88\x00\x88\x83"),
			texture.RGBA32F, "8x1 2D", bytes.Repeat(floats(4, 1, 0, 1), 8)},
		{"PNG keeps the colour of clear pixels", pictureFile(png.Encode, palette), texture.RGBA8, "2x1 2D",
			[]byte{1, 2, 3, 4, 9, 8, 7, 0}},
		{"PNG of 16 bits", pictureFile(png.Encode, &image.Gray16{Pix: count(1, 2), Stride: 2, Rect: image.Rect(0, 0, 1, 1)}),
			texture.RGBA16, "1x1 2D", []byte{2, 1, 2, 1, 2, 1, 255, 255}},
		{"PNG", pictureFile(png.Encode, rgb), texture.RGBA8, "2x1 2D", opaque},
		{"BMP", pictureFile(bmp.Encode, rgb), texture.RGBA8, "2x1 2D", opaque},
		{"TIFF", pictureFile(toTIFF, rgb), texture.RGBA8, "2x1 2D", opaque},
		{"JPEG", pictureFile(toJPEG, &image.Gray{Pix: []byte{128, 128}, Stride: 2, Rect: bounds}),
			texture.RGBA8, "2x1 2D", bytes.Repeat([]byte{128, 128, 128, 255}, 2)},
	}
}

func goodFiles() []fileCase { return slices.Concat(ktxFiles(), ddsFiles(), plainFiles()) }

func TestDecode(t *testing.T) {
	for _, tt := range goodFiles() {
		t.Run(tt.name, func(t *testing.T) {
			tex := must(texture.Decode(tt.file, texture.Options{}))(t)
			if tex.Format() != tt.format || tex.Shape().String() != tt.shape || !bytes.Equal(tex.Bytes(0), tt.level0) {
				t.Errorf("got %v: %v\nwant %s, %v: %v", tex, tex.Bytes(0), tt.shape, tt.format, tt.level0)
			}
		})
	}
}

func TestTruncatedFilesAreRefused(t *testing.T) {
	for _, tt := range goodFiles() {
		for n := 0; n < len(tt.file) && tt.name != "TIFF"; n++ { // whose last bytes are optional
			if _, err := texture.Decode(tt.file[:n], texture.Options{}); err == nil {
				t.Errorf("%s: accepted the first %d of %d bytes", tt.name, n, len(tt.file))
			}
		}
	}
}

func TestImpliedSwizzles(t *testing.T) {
	for name, file := range map[string][]byte{
		"KTX 1 luminance": ktx1(little, glLum8, extent{1, 1, 0, 0, 1, 1}, 4, []byte{51, 0, 0, 0}),
		"DDS luminance":   ddsHeader{width: 1, height: 1, flags: 0x20000, bits: 8, masks: [4]uint32{0xff}}.file([]byte{51}),
		"DDS with an unused byte": ddsHeader{
			width: 1, height: 1, flags: 0x40, bits: 32, masks: [4]uint32{0xff0000, 0xff00, 0xff},
		}.
			file([]byte{51, 51, 51, 0}),
	} {
		if got := must(texture.Decode(file, texture.Options{}))(t).At(0, 0); got != [4]float32{0.2, 0.2, 0.2, 1} {
			t.Errorf("%s is %v, want opaque grey", name, got)
		}
	}
}

func TestRefusalsAreClearAndCheap(t *testing.T) {
	hugePNG := encoded(t, filled(t, texture.RGBA8, texture.Shape{Width: 1}), ".png")
	tests := []struct {
		want string
		file []byte
	}{
		{"the file is empty", nil},
		{"not an image of a known kind", []byte("hello")},
		{"Git LFS", []byte("version https://git-lfs.example/spec")},
		{"the file format GIF is not supported", []byte("GIF89a")},
		{"KTX 1: PVRTC is not supported", ktx1(little, glPVRTC, extent{8, 8, 0, 0, 1, 1}, 32, nil)},
		{"ASTC with 3D blocks", ktx1(little, glASTC3D, extent{3, 3, 3, 0, 1, 1}, 16, nil)},
		{"2 faces", ktx2(9, 0, extent{1, 1, 0, 0, 2, 1}, count(0, 2))},
		{"faces must be square", ktx2(9, 0, extent{1, 2, 0, 0, 6, 1}, count(0, 12))},
		{"a full mip chain has only 2 levels", ktx2(9, 0, extent{2, 2, 0, 0, 1, 3}, nil)},
		{"limit of 65536 texels a side", ktx2(9, 0, extent{1<<32 - 1, 1, 0, 0, 1, 1}, nil)},
		{"limit of 16384 layers", ktx2(9, 0, extent{1, 1, 0, 1<<32 - 1, 6, 1}, nil)},
		{"limit is just under 2 GiB", ktx2(109, 0, extent{65536, 65536, 65536, 0, 1, 1}, nil)},
		{"level 0 has 4 bytes, but", ktx2(37, 0, extent{8192, 8192, 0, 0, 1, 1}, count(0, 4))},
		{"level 0 has 10 bytes, but", ktx2(37, 2, extent{8192, 8192, 0, 0, 1, 1}, zstdRun(0, 1<<17))},
		{"would expand to 1024 MiB", ktx2(37, 2, extent{16384, 16384, 0, 0, 1, 1}, bytes.Repeat(zstdRun(0, 1<<17), 8192))},
		{"holds more than the header says", ktx2(9, 2, extent{4, 4, 0, 0, 1, 1}, bytes.Repeat(zstdRun(0, 1<<17), 8192))},
		{"holds more than the header says", ktx2(9, 3, extent{4, 4, 0, 0, 1, 1}, deflated(make([]byte, 1<<20)))},
		{"level 0 claims 5 bytes", ktx1(little, glRGB8, extent{2, 2, 0, 0, 1, 1}, 5, count(0, 17))},
		{"DDS: truncated", ddsHeader{width: 8192, height: 8192, fourCC: "DXT5"}.file(nil)},
		{`FourCC "UYVY"`, ddsHeader{width: 2, height: 2, fourCC: "UYVY"}.file(nil)},
		{"scanline 1: truncated", slices.Concat([]byte("#?RGBE\n\n-Y 2 +X 3\n"), count(0, 16))},
		{"cannot hold 4000 scanlines", []byte("#?RGBE\n\n-Y 4000 +X 4000\n")},
		{"cannot hold the 9000x9000 pixels", withPNGSize(hugePNG, 9000)},
	}
	for _, tt := range tests {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := texture.Decode(tt.file, texture.Options{})
		runtime.ReadMemStats(&after)
		wantError(t, err, tt.want)
		if used := after.TotalAlloc - before.TotalAlloc; used > 4<<20 {
			t.Errorf("%s: allocated %d bytes", tt.want, used)
		}
	}
}

func TestRefusedFeaturesMatchErrUnsupported(t *testing.T) {
	for _, file := range [][]byte{ktx1(little, glPVRTC, extent{8, 8, 0, 0, 1, 1}, 32, nil), []byte("GIF89a")} {
		if _, err := texture.Decode(file, texture.Options{}); !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("got %v", err)
		}
	}
}

func withPNGSize(file []byte, size uint32) []byte {
	copy(file[16:], words(binary.BigEndian, size, size))
	binary.BigEndian.PutUint32(file[29:], crc32.ChecksumIEEE(file[12:29]))
	return file
}

func TestInspectShowsTheFilesOwnFormat(t *testing.T) {
	path := filepath.Join(t.TempDir(), "red.ktx")
	if err := os.WriteFile(path, ktx1(little, glDXT1, extent{4, 4, 0, 0, 1, 0}, 8, redBC1), 0o666); err != nil {
		t.Fatal(err)
	}
	want := texture.Info{
		Container: "KTX 1", Format: "BC1_RGB_UNORM_BLOCK", Decoded: texture.RGBA8, Orientation: "ru", WantsMips: true,
		Shape: texture.Shape{Type: texture.Type2D, Width: 4, Height: 4, Depth: 1, Layers: 1, Levels: 1, Samples: 1},
	}
	if got := must(texture.Inspect(path))(t); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	_, err := texture.Load(path+"x", texture.Options{})
	wantError(t, err, "red.ktxx: ")
}
