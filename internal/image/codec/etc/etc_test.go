package etc

import (
	"encoding/binary"
	"testing"

	"github.com/spvrun/spvrun/internal/image/codec/block"
	"github.com/spvrun/spvrun/internal/image/codec/block/blocktest"
)

func bytesOf(words ...uint64) (src []byte) {
	for _, w := range words {
		src = binary.BigEndian.AppendUint64(src, w)
	}
	return src
}

// The colours are those of the specification's examples.
func TestColorModes(t *testing.T) {
	const indexIsColumn = 0xff00_f0f0
	type texels = [][4]int
	tests := []struct {
		name  string
		codec block.Codec
		word  uint64
		want  texels
	}{
		{"individual", RGB, 0x4e_b3_98_80<<32 | indexIsColumn, texels{
			{86, 205, 171, 255}, {128, 247, 213, 255}, {236, 49, 134, 255}, {230, 43, 128, 255},
		}},
		{"differential", RGB, 0xec_d5_43_4e<<32 | indexIsColumn, texels{
			{248, 223, 75, 255}, {255, 243, 95, 255}, {193, 176, 77, 255}, {164, 147, 48, 255},
		}},
		{"flipped", RGB, 0xec_d5_43_4f<<32 | indexIsColumn, texels{
			{248, 223, 75, 255}, {255, 243, 95, 255}, {230, 205, 57, 255}, {210, 185, 37, 255},
		}},
		{"punchthrough", RGBA1, 0xec_d5_43_4c<<32 | indexIsColumn,
			texels{{239, 214, 66, 255}, {255, 243, 95, 255}, {}, {164, 147, 48, 255}}},
		{"T", RGB, 0xf9_18_4c_db<<32 | indexIsColumn, texels{
			{221, 17, 136, 255}, {100, 236, 253, 255}, {68, 204, 221, 255}, {36, 172, 189, 255},
		}},
		{"H", RGB, 0x68_1c_26_6e<<32 | indexIsColumn, texels{
			{253, 49, 168, 255}, {189, 0, 104, 255}, {100, 236, 253, 255}, {36, 172, 189, 255},
		}},
		{"planar", RGB, 0x19_01_fb_66<<32 | 5<<25 | 37<<19 | 40<<13 | 112<<6 | 45,
			texels{{48, 129, 251, 255}, {87, 99, 226, 255}, {126, 70, 201, 255}, {164, 40, 175, 255}, {77, 153, 234, 255}}},
	}
	for _, tt := range tests {
		blocktest.Want(t, tt.name, tt.codec, bytesOf(tt.word), tt.want...)
	}
}

func TestEAC(t *testing.T) {
	// Table 13, with the modifiers -10 and 9 in the first two texels of the top row.
	eac := func(base int8, multiplier uint64) uint64 {
		return uint64(base)<<56 | multiplier<<52 | 13<<48 | 3<<45 | 7<<33
	}
	type texel = [4]int
	blocktest.Want(t, "alpha", RGBA, bytesOf(eac(103, 2), 0), texel{2, 2, 2, 83}, texel{2, 2, 2, 121})
	blocktest.Want(t, "unsigned", R11, bytesOf(eac(103, 2)), texel{21386}, texel{972<<5 + 972>>6})
	blocktest.Want(t, "multiplier 0, and the top", RG11, bytesOf(eac(103, 0), eac(-1, 1)),
		texel{818<<5 + 818>>6, 1964<<5 + 1964>>6}, texel{837<<5 + 837>>6, 65535})
	blocktest.Want(t, "signed", R11Signed, bytesOf(eac(60, 0)), texel{15054})
	blocktest.Want(t, "negative, and -128", RG11Signed, bytesOf(eac(-60, 2), eac(-128, 1)),
		texel{-(640<<5 + 640>>5), -32767}, texel{-(336<<5 + 336>>5), -(944<<5 + 944>>5)})
}

// The digests are of what SwiftShader, from Chromium 156, makes of the same blocks.
func TestRandomBlocksMatchSwiftShader(t *testing.T) {
	src := blocktest.Noise(RGBA, blocktest.Side*blocktest.Side)
	blocktest.WantDigest(t, "RGB", RGB, src, "049db5b57c150753")
	blocktest.WantDigest(t, "RGBA1", RGBA1, src, "1a7715632c19eeed")
	blocktest.WantDigest(t, "RGBA", RGBA, src, "f616eab0925f0db2")
}

func FuzzBlocks(f *testing.F) { blocktest.Fuzz(f, RGB, RGBA1, RGBA, R11, R11Signed, RG11, RG11Signed) }

func BenchmarkDecode(b *testing.B) {
	for name, c := range map[string]block.Codec{"RGB": RGB, "RGBA": RGBA, "R11": R11, "RG11": RG11} {
		blocktest.Benchmark(b, name, c, blocktest.Noise(c, 1<<16))
	}
}
