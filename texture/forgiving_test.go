package texture_test

import (
	"bytes"
	"os"
	"slices"
	"testing"

	"github.com/spvrun/spvrun/texture"
)

// patched returns a copy of a file with other bytes at an offset.
func patched(file []byte, at int, with []byte) []byte {
	file = slices.Clone(file)
	copy(file[at:], with)
	return file
}

// A wrongHeader is a file that the format's usual reader takes, and what it holds.
type wrongHeader struct {
	name  string
	file  []byte
	shape string
	last  [4]float32 // the last texel of the first level
}

func wrongKTX() []wrongHeader {
	one := extent{1, 1, 0, 0, 1, 1}
	packedFloats := words(little, 15<<6|14<<17|16<<27) // exponents alone: 1, 0.5 and 2
	red := [4]float32{1, 0, 0, 1}
	twoRows := []byte{0, 0, 0, 51, 102, 255}
	return []wrongHeader{
		{"internal format as type", ktx1(little, glFormat{0x8c3a, 1, 0x1907, 0x8c3a, 0x1907}, one, 4, packedFloats),
			"1x1 2D", [4]float32{1, 0.5, 2, 1}},
		{"internal format everywhere", ktx1(little, glFormat{0x8c3a, 1, 0x8c3a, 0x8c3a, 0x8c3a}, one, 4, packedFloats),
			"1x1 2D", [4]float32{1, 0.5, 2, 1}},
		{"no type", ktx1(little, glFormat{0, 1, 0, 0x822e, 0x1903}, one, 4, floats(7)), "1x1 2D", [4]float32{7, 0, 0, 1}},
		{"type of another size", ktx1(little, glFormat{0x1406, 4, 0x1908, 0x881a, 0x1908}, one, 8,
			words(little, 0x3c00, 0x3c00<<16)),
			"1x1 2D", red},
		{"blocks with a type", ktx1(little, glFormat{0x1401, 1, 0x1907, 0x83f0, 0x1907}, extent{4, 4, 0, 0, 1, 1}, 8, redBC1),
			"4x4 2D", red},
		{"integers in a plain format", ktx1(little, glFormat{0x1401, 1, 0x1908, 0x8d7c, 0x1908}, one, 4, count(1, 4)),
			"1x1 2D", [4]float32{1, 2, 3, 4}},
		{"no faces, too many levels", ktx1(little, glDXT1, extent{1, 1, 0, 0, 0, 3}, 8, redBC1), "1x1 2D", red},
		{"size field of zero", ktx1(little, glDXT1, one, 0, redBC1), "1x1 2D", red},
		{"layers padded, not rows", ktx1(little, glLum8, extent{1, 6, 0, 2, 1, 1}, 16,
			slices.Concat(make([]byte, 8), twoRows, []byte{0, 0})), "1x6 2D array, 2 layers", [4]float32{1, 1, 1, 1}},
		{"size without the rows' padding", ktx1(little, glRGB8, extent{1, 4, 0, 0, 1, 1}, 12,
			append(make([]byte, 12), 255, 0, 0, 9)), "1x4 2D", red},
		{"KTX 2 length with padding", ktx2(23, 0, one, []byte{255, 0, 0, 9}), "1x1 2D", red},
	}
}

func wrongDDS() []wrongHeader {
	const pixelFlagsAt, writerAt = 80, 68
	red, grey := [4]float32{1, 0, 0, 1}, [4]float32{0.2, 0.2, 0.2, 1}
	masked := func(flags, bits uint32, masks [4]uint32, data ...byte) []byte {
		return ddsHeader{width: 1, height: 1, flags: flags, bits: bits, masks: masks}.file(data)
	}
	dxt1 := ddsHeader{width: 1, height: 1, fourCC: "DXT1"}.file(redBC1)
	faces := []byte{0, 0, 0, 0, 0, 255}
	return []wrongHeader{
		{"no flags", patched(dxt1, pixelFlagsAt-4, make([]byte, 8)), "1x1 2D", red},
		{"too many levels", ddsHeader{width: 1, height: 1, levels: 9, fourCC: "DXT1"}.file(redBC1), "1x1 2D", red},
		{"levels past 1x1", ddsHeader{width: 1, height: 1, levels: 2, dxgi: 61, layers: 2}.file([]byte{1, 2, 255, 4}),
			"1x1 2D array, 2 layers", red},
		{"levels left out", ddsHeader{width: 4, height: 4, levels: 3, fourCC: "DXT1"}.file(redBC1), "4x4 2D", red},
		{"faces counted as cubes", ddsHeader{width: 1, height: 1, dxgi: 61, misc: 4, layers: 6}.file(faces), "1x1 cube", red},
		{"cube in the first header", ddsHeader{width: 1, height: 1, caps2: 0xfe00, dxgi: 61, layers: 1}.file(faces),
			"1x1 cube", red},
		{"1D with no height", ddsHeader{width: 6, dxgi: 61, dimension: 2}.file(faces), "6 1D", red},
		{"padded rows", ddsHeader{width: 1, height: 2, flags: 0x20000, bits: 8, masks: [4]uint32{0xff}}.
			file([]byte{0, 0, 0, 0, 51, 0, 0, 0}), "1x2 2D", grey},
		{"alpha not counted", masked(0x20001, 8, [4]uint32{0xff, 0, 0, 0xff00}, 51, 255), "1x1 2D", grey},
		{"luminance as RGB", masked(0x41, 16, [4]uint32{0xff, 0, 0, 0xff00}, 51, 255), "1x1 2D", grey},
		{"NVIDIA's luminance", patched(masked(0x40, 8, [4]uint32{0xff}, 51), writerAt, []byte("NVTT")), "1x1 2D", grey},
		{"float by its mask", masked(0x40, 32, [4]uint32{1<<32 - 1}, floats(7)...), "1x1 2D", [4]float32{7, 0, 0, 1}},
		{"3:3:2", masked(0x40, 8, [4]uint32{0xe0, 0x1c, 3}, 0b111_010_01), "1x1 2D", [4]float32{1, 2.0 / 7, 1.0 / 3, 1}},
		{"signed, with luminance", masked(0x40000, 16, [4]uint32{0x1f, 0x3e0, 0xfc00}, 0b011_10001, 0xfc),
			"1x1 2D", [4]float32{-1, 0.2, 1, 1}},
		{"palette", masked(0x20, 8, [4]uint32{}, append(patched(make([]byte, 1024), 8, []byte{51, 51, 51, 255}), 2)...),
			"1x1 2D", grey},
		{"Doom 3's DXT5", ddsHeader{width: 1, height: 1, fourCC: "RXGB"}.
			file(slices.Concat([]byte{255, 0, 0, 0, 0, 0, 0, 0}, redBC1)), "1x1 2D", red},
		{"gli's own format", ddsHeader{width: 1, height: 1, fourCC: "GLI1"}.
			file(append(words(little, 24, 3, 0, 1, 0), 255, 0, 0)), "1x1 2D", red},
	}
}

func TestWrongHeadersAreForgiven(t *testing.T) {
	for _, tt := range slices.Concat(wrongKTX(), wrongDDS()) {
		t.Run(tt.name, func(t *testing.T) {
			tex := must(texture.Decode(tt.file, texture.Options{}))(t)
			values := must(tex.Floats(0))(t)
			if got := [4]float32(values[len(values)-4:]); tex.Shape().String() != tt.shape || got != tt.last {
				t.Errorf("got %v that ends in %v, want %s and %v", tex, got, tt.shape, tt.last)
			}
		})
	}
}

func TestNVIDIAsFlagMeansSRGB(t *testing.T) {
	file := ddsHeader{width: 1, height: 1, fourCC: "DXT1"}.file(redBC1)
	file = patched(patched(file, 68, []byte("NVTT")), 80, words(little, 0x40000004))
	if got := must(texture.Decode(file, texture.Options{}))(t).Format(); !got.IsSRGB() {
		t.Errorf("got %v", got)
	}
}

// exrEdits change a file of the given number of chunks in ways that OpenEXR reads past.
func exrEdits(file []byte, chunks int) map[string][]byte {
	const lastAttribute = "screenWindowWidth\x00float\x00\x04\x00\x00\x00"
	table := bytes.Index(file, []byte(lastAttribute)) + len(lastAttribute) + 4
	for file[table] != 0 { // attributes with later names
		fields := bytes.SplitN(file[table:], []byte{0}, 3)
		table += len(fields[0]) + len(fields[1]) + 2 + 4 + int(little.Uint32(fields[2]))
	}
	table++
	edits := map[string][]byte{
		"empty offset table": patched(file, table, make([]byte, 8*chunks)),
		"offsets swapped":    patched(file, table, slices.Concat(file[table+8:table+16], file[table:table+8])),
	}
	const channel = 18 // bytes, with a name of one letter
	list := bytes.Index(file, []byte("chlist\x00")) + len("chlist\x00") + 4
	edits["channels out of order"] = patched(file, list,
		slices.Concat(file[list+channel:][:channel], file[list:][:channel]))
	if file[5]&2 == 0 { // scanlines
		tiles := slices.Concat([]byte("tiles\x00tiledesc\x00"), words(little, 9, 16, 16), []byte{1})
		edits["tiles left over"] = slices.Concat(file[:8], tiles, file[8:])
	}
	return edits
}

func TestWrongEXRHeadersAreForgiven(t *testing.T) {
	for name, chunks := range map[string]int{"zip": 3, "mipmap": 2, "ripmap": 2} {
		file := must(os.ReadFile("testdata/pattern-" + name + ".exr"))(t)
		want := must(texture.Decode(file, texture.Options{}))(t)
		for edit, edited := range exrEdits(file, chunks) {
			got, err := texture.Decode(edited, texture.Options{})
			if err != nil || got.String() != want.String() || !bytes.Equal(got.Bytes(0), want.Bytes(0)) {
				t.Errorf("%s, %s: got %v and the error %v, or other texels", name, edit, got, err)
			}
		}
	}
}

// TestLossyWebP wants the colours that libwebp's dwebp gives, in the middles of four bars.
func TestLossyWebP(t *testing.T) {
	for name, alpha := range map[string]byte{"bars.webp": 255, "bars-alpha.webp": 128} {
		texels := must(texture.Load("testdata/"+name, texture.Options{}))(t).Bytes(0)
		for bar, want := range [][4]byte{
			{0, 0, 0, alpha}, {255, 255, 255, alpha}, {200, 30, 60, alpha}, {20, 90, 240, alpha},
		} {
			got := [4]byte(texels[4*(16*bar+8):])
			for c := range got {
				if d := int(got[c]) - int(want[c]); d < -2 || d > 2 {
					t.Errorf("%s: bar %d is %v, want %v", name, bar, got, want)
				}
			}
		}
	}
}

func TestNoProhibitedKTX2IsWritten(t *testing.T) {
	scaled := must(texture.ParseFormat("R8G8_USCALED"))(t)
	_, err := filled(t, scaled, texture.Shape{Width: 1}).Encode(".ktx2")
	wantError(t, err, "KTX 2 prohibits R8G8_USCALED; R8G8_UINT has the same bytes")
	if volume, err := texture.New(texture.D16, texture.Shape{Width: 1, Depth: 2}); err == nil {
		_, err = volume.Encode(".ktx2")
		wantError(t, err, "KTX 2 prohibits a 3D image of D16_UNORM")
	}
}
