package astc

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/spvrun/spvrun/internal/image/codec/block"
	"github.com/spvrun/spvrun/internal/image/codec/block/blocktest"
)

type texel = [4]int

var errorColors = map[Profile]texel{
	LDR:  {0x3c00, 0, 0x3c00, 0x3c00},
	SRGB: {255, 0, 255, 255},
	HDR:  {0x3c00, 0, 0x3c00, 0x3c00},
}

// The digests are of what astcenc 4.2.0 makes of the same blocks with -ds and -dH,
// with magenta in place of the NaNs that it gives illegal blocks in HDR.
func TestRandomBlocksMatchAstcenc(t *testing.T) {
	src := blocktest.Noise(New(4, 4, SRGB), blocktest.Side*blocktest.Side)
	for _, tt := range []struct {
		width, height int
		srgb, hdr     string
	}{
		{4, 4, "72fc702f154592fe", "6a0e09c0ff9f9c5c"},
		{5, 4, "1836738be9544ead", "e535b4adc022b7f6"},
		{5, 5, "2da0046ed86b7b77", "dfdd4edd3fc05ee7"},
		{6, 5, "23909b0280743ea8", "44a4ae72bf15a72a"},
		{6, 6, "4a2d49db09f46bd4", "769fc86fea40384c"},
		{8, 5, "02eee2f9baf4b833", "5d8e890577a36840"},
		{8, 6, "23885234a3c7573f", "e0d322d0dd9ef7f4"},
		{8, 8, "194cacaa3e971670", "c53c41025e1342c8"},
		{10, 5, "ecc0f69602fbf7bd", "044933beb8bb5e9b"},
		{10, 6, "b1376409811c74ee", "987e8fcf93499c58"},
		{10, 8, "8697b37467bedb8d", "b42026bfa9f85e72"},
		{10, 10, "cc492ad7cd5bed7f", "1d631745e3f451a1"},
		{12, 10, "af1daf4dd97328c9", "108bc47e1defdd29"},
		{12, 12, "2cd638cf2bc834dc", "000db0b64e2abb05"},
	} {
		blocktest.WantDigest(t, fmt.Sprint(tt.width, "×", tt.height, " sRGB"), New(tt.width, tt.height, SRGB), src, tt.srgb)
		blocktest.WantDigest(t, fmt.Sprint(tt.width, "×", tt.height, " HDR"), New(tt.width, tt.height, HDR), src, tt.hdr)
	}
}

func TestLDRIsHDRWithoutItsEndpoints(t *testing.T) {
	for src := range slices.Chunk(blocktest.Noise(New(6, 5, LDR), 3000), 16) {
		want, srgb := blocktest.Texels(t, New(6, 5, HDR), src), blocktest.Texels(t, New(6, 5, SRGB), src)
		for i, got := range blocktest.Texels(t, New(6, 5, LDR), src) {
			if srgb[i] == errorColors[SRGB] {
				want[i] = errorColors[LDR]
			}
			if got != want[i] {
				t.Fatalf("block %x: texel %d is %x, want %x", src, i, got, want[i])
			}
		}
	}
}

func TestWorkedBlock(t *testing.T) {
	// A 4×4 grid of 2-bit weights, and direct RGB. From the top bit down, the weights are 0, 21, 43 and 64.
	src := new(blocktest.Writer).Put(11, 66).Put(2, 0).Put(4, 8).Put(8, 0, 255, 128, 128, 255, 0).Block()
	src[15] = 0b00_10_01_11
	blocktest.Want(t, "sRGB", New(4, 4, SRGB), src, texel{0, 128, 255, 255}, texel{84, 128, 171, 255},
		texel{171, 128, 84, 255}, texel{255, 128, 0, 255})
	blocktest.Want(t, "LDR", New(4, 4, LDR), src, texel{0, 0x3804, 0x3c00, 0x3c00}, texel{0x3540, 0x3804, 0x395f, 0x3c00})
}

func TestVoidExtents(t *testing.T) {
	void := func(flags int, extent ...int) []byte {
		return new(blocktest.Writer).Put(9, 0x1fc).Put(3, flags).Put(13, extent...).Put(16, 0xffff, 0x8000, 0x4200, 3).Block()
	}
	const ldr, hdr, all = 6, 7, 0x1fff
	blocktest.Want(t, "no extent", New(5, 4, SRGB), void(ldr, all, all, all, all),
		slices.Repeat([]texel{{255, 128, 66, 0}}, 20)...)
	blocktest.Want(t, "LDR", New(12, 10, HDR), void(ldr, 0, 1, 0, 1),
		slices.Repeat([]texel{{0x3c00, 0x3800, 0x3420, 0x300}}, 120)...)
	blocktest.Want(t, "HDR", New(4, 4, HDR), void(hdr, 0, 1, 0, 1), texel{0xffff, 0x8000, 0x4200, 3})
	blocktest.Want(t, "HDR in LDR", New(4, 4, LDR), void(hdr, 0, 1, 0, 1), errorColors[LDR])
	for profile, magenta := range errorColors {
		blocktest.Want(t, "reserved bit", New(4, 4, profile), void(4, 0, 1, 0, 1), magenta)
		blocktest.Want(t, "empty extent", New(4, 4, profile), void(ldr, 0, 1, 5, 5), magenta)
	}
}

func TestUnormHalfRoundsTowardsZero(t *testing.T) {
	value := func(half uint16) float64 {
		if half < 0x400 {
			return math.Ldexp(float64(half), -24)
		}
		return math.Ldexp(float64(half&0x3ff+0x400), int(half>>10)-25)
	}
	for c := range uint16(0xffff) {
		half, x := unormHalf(c), float64(c)/65536
		if value(half) > x || value(half+1) <= x {
			t.Fatalf("unormHalf(%d) = %#x", c, half)
		}
	}
}

func FuzzBlocks(f *testing.F) {
	var codecs []block.Codec
	for _, size := range [][2]int{{4, 4}, {5, 4}, {6, 6}, {8, 5}, {10, 8}, {12, 12}} {
		codecs = append(codecs, New(size[0], size[1], LDR), New(size[0], size[1], SRGB), New(size[0], size[1], HDR))
	}
	blocktest.Fuzz(f, codecs...)
}

// BenchmarkDecode takes legal random blocks, which change mode more often than an encoder's do.
func BenchmarkDecode(b *testing.B) {
	for _, side := range []int{4, 8} {
		for profile, name := range [...]string{LDR: "LDR", SRGB: "sRGB", HDR: "HDR"} {
			c := New(side, side, Profile(profile))
			var legal []byte
			for src := range slices.Chunk(blocktest.Noise(c, 1<<16), 16) {
				if blocktest.Texels(b, c, src)[0] != errorColors[Profile(profile)] {
					legal = append(legal, src...)
				}
			}
			blocktest.Benchmark(b, fmt.Sprintf("%dx%[1]d/%s", side, name), c, legal)
		}
	}
}
