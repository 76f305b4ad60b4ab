package determinism

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

func formatScenes() (scenes []scene) {
	for f := texture.Format(1); f <= texture.D32S8; f++ {
		if f.Size() != 0 && !strings.Contains(f.String(), "64") { // 64-bit formats are for vertices and atomics
			scenes = append(scenes, scene{"format/" + f.String(), func(t *trial) { useFormat(t, f) }})
		}
	}
	return scenes
}

// useFormat samples a format, converts from and to it, and makes its mips.
func useFormat(t *trial, f texture.Format) {
	shape, part := texture.Shape{Width: 11, Height: 7}, 0
	if f.IsInteger() {
		part = 1 + strings.Count(f.String(), "SINT")
	}
	g, b := t.graphics(nil, t.shader("copy.frag").WithConstant("0", part), state.Fixed{})
	for i, other := range []texture.Format{texture.R8, texture.R32UI, texture.R32I} {
		b.Texture(fmt.Sprint("0:", i), t.blank(other, shape))
	}
	source, target := t.filled(f, shape), t.blank(texture.RGBA32F, texture.Shape{Width: 16, Height: 9})
	b.Texture(fmt.Sprint("0:", part), source)
	t.recordTexture(target, g.Render(t.Context(), b, target))
	t.recordTexture(source.WithMips())
	t.recordTexture(t.filled(texture.RGBA32F, shape).Convert(f))
}

// blockFormats has OpenGL's number for one format of each family, with the width and bytes of its blocks.
var blockFormats = []struct {
	name                 string
	number, width, bytes uint32
}{
	{"bc1", 0x83f1, 4, 8}, {"bc2", 0x83f2, 4, 16}, {"bc3", 0x83f3, 4, 16}, {"bc4-signed", 0x8dbc, 4, 8},
	{"bc5", 0x8dbd, 4, 16},
	{"bc6h", 0x8e8f, 4, 16}, {"bc6h-signed", 0x8e8e, 4, 16}, {"bc7", 0x8e8c, 4, 16},
	{"etc2", 0x9278, 4, 16}, {"etc2-punch", 0x9276, 4, 8}, {"eac-signed", 0x9273, 4, 16},
	{"astc-4x4", 0x93b0, 4, 16}, {"astc-8x8-srgb", 0x93d7, 8, 16},
}

// ktx returns a KTX 1 file of one square level.
func ktx(format, width uint32, blocks []byte) []byte {
	file := []byte("\xabKTX 11\xbb\r\n\x1a\n")
	for _, field := range []uint32{0x04030201, 0, 1, 0, format, 0, width, width, 0, 0, 1, 1, 0, uint32(len(blocks))} {
		file = binary.LittleEndian.AppendUint32(file, field)
	}
	return append(file, blocks...)
}

func fileScenes() []scene {
	scenes := []scene{{"file/panorama", func(t *trial) {
		parts, err := t.filled(texture.RGBA16, texture.Shape{Width: 64, Height: 32}).Encode(".exr")
		t.check(err)
		t.recordTexture(texture.Decode(bytes.Join(parts, nil), texture.Options{Cube: true, Mips: true}))
	}}, {"file/model", drawModel}}
	for _, f := range blockFormats {
		scenes = append(scenes, scene{"file/" + f.name, func(t *trial) {
			const across = 32
			t.recordTexture(texture.Decode(ktx(f.number, across*f.width, t.noise(int(across*across*f.bytes))),
				texture.Options{}))
		}})
	}
	return scenes
}
