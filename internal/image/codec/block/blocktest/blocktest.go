// Package blocktest holds what the tests of the block codecs share.
package blocktest

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"testing"

	"github.com/spvrun/spvrun/internal/image/codec/block"
)

// Writer packs fields from the lowest bit of the first byte up.
type Writer struct {
	Data []byte
	Bits int
}

// Put appends each value as a field of width bits.
func (w *Writer) Put(width int, values ...int) *Writer {
	for _, v := range values {
		for i := range width {
			if w.Bits%8 == 0 {
				w.Data = append(w.Data, 0)
			}
			w.Data[w.Bits/8] |= byte(v>>i&1) << (w.Bits % 8)
			w.Bits++
		}
	}
	return w
}

// Block returns the fields, padded with zeros to 128 bits.
func (w *Writer) Block() []byte { return w.Put(128-w.Bits, 0).Data }

// Noise returns blocks that any language can reproduce: the SHA-256 of 0, 1, 2, ... as little-endian 32-bit numbers.
func Noise(c block.Codec, blocks int) []byte {
	var data []byte
	for i := uint32(0); len(data) < blocks*c.Bytes; i++ {
		sum := sha256.Sum256(binary.LittleEndian.AppendUint32(nil, i))
		data = append(data, sum[:]...)
	}
	return data[:blocks*c.Bytes]
}

// Image decodes an image whose rows have no padding.
func Image(t testing.TB, c block.Codec, src []byte, width, height int) []byte {
	t.Helper()
	dst := make([]byte, width*height*c.Texel.Size())
	if err := c.Decode(dst, width*c.Texel.Size(), src, width, height); err != nil {
		t.Fatal(err)
	}
	return dst
}

// Texels decodes one block, and returns its texels in row order, as stored.
func Texels(t testing.TB, c block.Codec, src []byte) [][4]int {
	t.Helper()
	data := Image(t, c, src, c.Width, c.Height)
	texels := make([][4]int, c.Width*c.Height)
	for i := range texels {
		texel := data[i*c.Texel.Size():][:c.Texel.Size()]
		for k := range 4 {
			switch {
			case c.Texel == block.RGBA8:
				texels[i][k] = int(texel[k])
			case 2*k >= len(texel):
			case c.Texel == block.R16Snorm || c.Texel == block.RG16Snorm:
				texels[i][k] = int(int16(binary.LittleEndian.Uint16(texel[2*k:])))
			default:
				texels[i][k] = int(binary.LittleEndian.Uint16(texel[2*k:]))
			}
		}
	}
	return texels
}

// Want checks the first texels of one block.
func Want(t *testing.T, name string, c block.Codec, src []byte, want ...[4]int) {
	t.Helper()
	for i, got := range Texels(t, c, src)[:len(want)] {
		if got != want[i] {
			t.Errorf("%s: texel %d is %v, want %v", name, i, got, want[i])
		}
	}
}

// Side is the width and height, in blocks, of the images whose digests were taken from other decoders.
const Side = 128

// WantDigest checks the start of the SHA-256 of an image of Side × Side blocks.
func WantDigest(t *testing.T, name string, c block.Codec, src []byte, want string) {
	t.Helper()
	sum := sha256.Sum256(Image(t, c, src, Side*c.Width, Side*c.Height))
	got := hex.EncodeToString(sum[:8])
	if got != want {
		t.Errorf("%s: the texels have digest %s, want %s", name, got, want)
	}
}

// Fuzz checks that every bit pattern decodes, and that the block before it makes no difference.
func Fuzz(f *testing.F, codecs ...block.Codec) {
	for i, c := range codecs {
		f.Add(uint8(i), Noise(c, 2))
	}
	f.Fuzz(func(t *testing.T, which uint8, src []byte) {
		c := codecs[int(which)%len(codecs)]
		src = append(bytes.Clone(src), make([]byte, 2*c.Bytes)...)
		if !bytes.HasSuffix(Image(t, c, src, c.Width, 2*c.Height), Image(t, c, src[c.Bytes:], c.Width, c.Height)) {
			t.Error("a block decodes differently after another")
		}
	})
}

// Benchmark decodes 2048×2048 texels, repeating the given blocks.
func Benchmark(b *testing.B, name string, c block.Codec, blocks []byte) {
	const side = 2048
	src := bytes.Repeat(blocks, (side/c.Width+1)*(side/c.Height+1)*c.Bytes/len(blocks)+1)
	dst := make([]byte, side*side*c.Texel.Size())
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			if err := c.Decode(dst, side*c.Texel.Size(), src, side, side); err != nil {
				b.Fatal(err)
			}
		}
	})
}
