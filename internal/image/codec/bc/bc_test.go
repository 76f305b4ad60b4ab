package bc

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/spvrun/spvrun/internal/image/codec/block"
	"github.com/spvrun/spvrun/internal/image/codec/block/blocktest"
)

// realColor is texel i of a BC1 block by the specification's formulas, in real numbers.
func realColor(src []byte, i int, alwaysFour bool) (c [4]float64) {
	c0, c1, code := binary.LittleEndian.Uint16(src), binary.LittleEndian.Uint16(src[2:]), src[4+i/4]>>(i%4*2)&3
	share := [4]float64{0, 1, 1. / 3, 2. / 3}[code]
	if c0 <= c1 && !alwaysFour {
		if code == 3 {
			return c
		}
		share = [3]float64{0, 1, 0.5}[code]
	}
	for k, f := range []struct{ shift, top uint16 }{{11, 31}, {5, 63}, {0, 31}} {
		c[k] = (float64(c0>>f.shift&f.top)*(1-share) + float64(c1>>f.shift&f.top)*share) / float64(f.top)
	}
	c[3] = 1
	return c
}

// realChannel is the same for a BC4 block.
func realChannel(src []byte, i int, signed bool) float64 {
	raw0, raw1, one, least := float64(src[0]), float64(src[1]), 255.0, 0.0
	if signed {
		raw0, raw1, one, least = float64(int8(src[0])), float64(int8(src[1])), 127, -1
	}
	e0, e1, code := max(raw0/one, -1), max(raw1/one, -1), float64(binary.LittleEndian.Uint64(src)>>(16+3*i)&7)
	switch {
	case code < 2:
		return e0 + (e1-e0)*code
	case raw0 > raw1:
		return e0 + (e1-e0)*(code-1)/7
	case code < 6:
		return e0 + (e1-e0)*(code-1)/5
	case code == 6:
		return least
	}
	return 1
}

func TestBC1ToBC5AreNearestToTheFormulas(t *testing.T) {
	type texel = [4]float64
	withAlpha := func(c texel, alpha float64) texel { return texel{c[0], c[1], c[2], alpha} }
	tests := []struct {
		name    string
		codec   block.Codec
		one     float64
		formula func(b []byte, i int) texel
	}{
		{"BC1 RGB", BC1RGB, 255, func(b []byte, i int) texel { return withAlpha(realColor(b, i, false), 1) }},
		{"BC1 RGBA", BC1RGBA, 255, func(b []byte, i int) texel { return realColor(b, i, false) }},
		{"BC2", BC2, 255, func(b []byte, i int) texel {
			return withAlpha(realColor(b[8:], i, true), float64(b[i/2]>>(i%2*4)&15)/15)
		}},
		{"BC3", BC3, 255, func(b []byte, i int) texel {
			return withAlpha(realColor(b[8:], i, true),
				realChannel(b, i, false))
		}},
		{"BC4", BC4, 65535, func(b []byte, i int) texel { return texel{realChannel(b, i, false)} }},
		{"BC4 signed", BC4Signed, 32767, func(b []byte, i int) texel { return texel{realChannel(b, i, true)} }},
		{"BC5", BC5, 65535, func(b []byte, i int) texel {
			return texel{
				realChannel(b, i, false), realChannel(b[8:], i, false),
			}
		}},
		{"BC5 signed", BC5Signed, 32767, func(b []byte, i int) texel {
			return texel{
				realChannel(b, i, true), realChannel(b[8:], i, true),
			}
		}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			equalEndpoints := slices.Repeat([]byte{0x80, 0x80, 0x80, 0x80, 0xe4, 0xff, 0x1b, 0xf6}, 2)
			for src := range slices.Chunk(append(blocktest.Noise(tt.codec, 4000), equalEndpoints...), tt.codec.Bytes) {
				for i, got := range blocktest.Texels(t, tt.codec, src) {
					for c, want := range tt.formula(src, i) {
						if math.Abs(float64(got[c])-want*tt.one) > 0.500001 {
							t.Fatalf("block %x: component %d of texel %d is %d, want %v", src, c, i, got[c], want*tt.one)
						}
					}
				}
			}
		})
	}
}

func TestWorkedBPTCBlocks(t *testing.T) {
	fields := func() *blocktest.Writer { return new(blocktest.Writer) }
	// The P-bits make the endpoints (0, 254, 128, 2) and (255, 1, 129, 255); the weights are 0, 64 and 34.
	blocktest.Want(t, "BC7 mode 6", BC7,
		fields().Put(7, 1<<6, 0, 127, 127, 0, 64, 64, 1, 127).Put(1, 0, 1).Put(3, 0).Put(4, 15, 8).Block(),
		[4]int{0, 254, 128, 2}, [4]int{255, 1, 129, 255}, [4]int{135, 120, 129, 136})
	blocktest.Want(t, "BC7 mode 5, red and alpha swapped", BC7,
		fields().Put(6, 1<<5).Put(2, 1).Put(7, 127, 0, 0, 0, 0, 0).Put(8, 7, 0).Block(),
		[4]int{7, 0, 0, 255})
	blocktest.Want(t, "BC7 reserved", BC7, fields().Put(8, 0, 255, 255).Block(), [4]int{})

	mode3 := fields().Put(5, 3).Put(10, 1023, 0, 512).Block()
	blocktest.Want(t, "BC6H mode 3", BC6H, mode3, [4]int{0x7bff, 0, 0x3e0f, 0x3c00})
	blocktest.Want(t, "BC6H mode 3, signed", BC6HSigned, mode3, [4]int{0x805d, 0, 0xfbff, 0x3c00})
	blocktest.Want(t, "BC6H reserved", BC6H, fields().Put(5, 19).Put(10, 1023).Block(), [4]int{0, 0, 0, 0x3c00})
}

// The digests are of what Mesa's lavapipe 26.2.3 makes of the same blocks.
func TestRandomBPTCBlocksMatchLavapipe(t *testing.T) {
	src := blocktest.Noise(BC7, blocktest.Side*blocktest.Side)
	blocktest.WantDigest(t, "BC6H", BC6H, src, "265e41e3f729f292")
	blocktest.WantDigest(t, "BC6H signed", BC6HSigned, src, "1fab913052e3c2b5")
	blocktest.WantDigest(t, "BC7", BC7, src, "a31f521446959053")
}

func FuzzBlocks(f *testing.F) {
	blocktest.Fuzz(f, BC1RGB, BC1RGBA, BC2, BC3, BC4, BC4Signed, BC5, BC5Signed, BC6H, BC6HSigned, BC7)
}

func BenchmarkDecode(b *testing.B) {
	for name, c := range map[string]block.Codec{
		"BC1": BC1RGBA, "BC2": BC2, "BC3": BC3, "BC4": BC4, "BC5": BC5, "BC6H": BC6H, "BC7": BC7,
	} {
		blocktest.Benchmark(b, name, c, blocktest.Noise(c, 1<<16))
	}
}
