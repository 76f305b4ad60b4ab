package basis

import (
	"slices"
	"testing"

	"github.com/spvrun/spvrun/internal/image/codec/block/blocktest"
)

type texel = [4]int

var magenta = texel{255, 0, 255, 255}

func TestWorkedUASTCBlocks(t *testing.T) {
	fields := func() *blocktest.Writer { return new(blocktest.Writer) }
	blocktest.Want(t, "solid", UASTC, fields().Put(5, 0x17).Put(8, 1, 2, 3, 4).Block(),
		slices.Repeat([]texel{{1, 2, 3, 4}}, 16)...)
	blocktest.Want(t, "reserved mode", UASTC, fields().Put(7, 0x45).Block(), magenta)
	blocktest.Want(t, "pattern 11 of mode 3", UASTC, fields().Put(5, 3).Put(15, 0).Put(4, 11).Block(), magenta)

	// Mode 1 with weights 0, 21 and 64. At 21, red is 0.66 and green 254.34, which the two roundings treat differently.
	mode1 := fields().Put(6, 0x35).Put(15, 0).Put(8, 0, 2, 255, 253, 9, 9).Put(1, 0).Put(2, 1, 3).Block()
	blocktest.Want(t, "linear", UASTC, mode1, texel{0, 255, 9, 255}, texel{0, 255, 9, 255}, texel{2, 253, 9, 255})
	blocktest.Want(t, "sRGB", UASTCSRGB, mode1, texel{0, 255, 9, 255}, texel{1, 254, 9, 255}, texel{2, 253, 9, 255})
}

// The digest is of what Basis Universal's transcoder, as three.js r170 has it, makes of the same blocks.
// It refuses a file with illegal blocks, so those are zeroed.
func TestRandomUASTCBlocksMatchTheReference(t *testing.T) {
	blocks := blocktest.Noise(UASTC, blocktest.Side*blocktest.Side)
	for src := range slices.Chunk(blocks, 16) {
		if slices.Equal(blocktest.Texels(t, UASTC, src), slices.Repeat([]texel{magenta}, 16)) {
			clear(src)
		}
	}
	blocktest.WantDigest(t, "UASTC", UASTC, blocks, "bdcbb9319586a24b")
}

func FuzzUASTC(f *testing.F) { blocktest.Fuzz(f, UASTC, UASTCSRGB) }

func BenchmarkUASTC(b *testing.B) {
	blocktest.Benchmark(b, "linear", UASTC, blocktest.Noise(UASTC, 1<<16))
}
