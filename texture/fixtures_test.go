package texture_test

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/texture"
)

var little = binary.LittleEndian

// must unwraps a result: must(f())(t).
func must[T any](v T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}

// count returns the bytes first, first+1, and so on.
func count(first, n int) []byte {
	data := make([]byte, n)
	for i := range data {
		data[i] = byte(first + i)
	}
	return data
}

func words(order binary.AppendByteOrder, values ...uint32) (data []byte) {
	for _, v := range values {
		data = order.AppendUint32(data, v)
	}
	return data
}

// filled returns a texture whose levels hold the given bytes.
func filled(t testing.TB, format texture.Format, shape texture.Shape, levels ...[]byte) *texture.Texture {
	t.Helper()
	tex := must(texture.New(format, shape))(t)
	for i, data := range levels {
		if err := tex.SetBytes(i, data); err != nil {
			t.Fatal(err)
		}
	}
	return tex
}

func encoded(t testing.TB, tex *texture.Texture, extension string) []byte {
	t.Helper()
	return slices.Concat(must(tex.Encode(extension))(t)...)
}

// glFormat is a KTX 1 header's type, type size, format, internal format and base format.
type glFormat [5]uint32

var (
	glRGB8    = glFormat{0x1401, 1, 0x1907, 0x8051, 0x1907}
	glR16     = glFormat{0x1403, 2, 0x1903, 0x822a, 0x1903}
	glRGB565  = glFormat{0x8363, 2, 0x1907, 0x8d62, 0x1907}
	glSLumA8  = glFormat{0x1401, 1, 0x190a, 0x8c45, 0x190a}
	glLum8    = glFormat{0x1401, 1, 0x1909, 0x8040, 0x1909}
	glDXT1    = glFormat{0, 1, 0, 0x83f0, 0x1907}
	glPVRTC   = glFormat{0, 1, 0, 0x8c00, 0x1907}
	glASTC3D  = glFormat{0, 1, 0, 0x93c0, 0x1908}
	redBC1    = []byte{0, 0xf8, 0, 0, 0, 0, 0, 0}
	redTexels = bytes.Repeat([]byte{255, 0, 0, 255}, 16)
)

// extent is a KTX header's width, height, depth, layers, faces and levels.
type extent [6]uint32

// ktx1 builds a file with one level, whose size field says imageSize.
func ktx1(order binary.AppendByteOrder, format glFormat, e extent, imageSize uint32, data []byte) []byte {
	pair := "KTXOrientation\x00S=r,T=u\x00"
	metadata := slices.Concat(words(order, uint32(len(pair))), []byte(pair), make([]byte, -len(pair)&3))
	return slices.Concat([]byte("\xabKTX 11\xbb\r\n\x1a\n"), words(order, 0x04030201), words(order, format[:]...),
		words(order, e[:]...), words(order, uint32(len(metadata))), metadata, words(order, imageSize), data)
}

// ktx2 builds a file with one level and no descriptor.
func ktx2(format, scheme uint32, e extent, data []byte) []byte {
	size := uint32(len(data))
	return slices.Concat([]byte("\xabKTX 20\xbb\r\n\x1a\n"), words(little, format, 1), words(little, e[:]...),
		words(little, scheme), make([]byte, 32), words(little, 104, 0, size, 0, size, 0), data)
}

// ddsHeader has the fields of a DDS file that matter. A DXGI format makes it a DX10 one.
type ddsHeader struct {
	width, height, depth, levels, caps2 uint32
	flags, bits                         uint32
	fourCC                              string
	masks                               [4]uint32
	dxgi, dimension, misc, layers       uint32
}

func (h ddsHeader) file(data []byte) []byte {
	var dx10 []byte
	if h.dxgi != 0 {
		h.fourCC, dx10 = "DX10", words(little, h.dxgi, h.dimension, h.misc, h.layers, 0)
	}
	if h.fourCC != "" {
		h.flags = 4
	}
	return slices.Concat([]byte("DDS "), words(little, 124, 0x21007, h.height, h.width, 0, h.depth, h.levels),
		make([]byte, 44),
		words(little, 32, h.flags), []byte(h.fourCC + "\x00\x00\x00\x00")[:4], words(little, h.bits),
		words(little, h.masks[:]...),
		words(little, 0x1000, h.caps2, 0, 0, 0), dx10, data)
}

func deflated(data []byte) []byte {
	var out bytes.Buffer
	w := zlib.NewWriter(&out)
	_, _ = w.Write(data) // a buffer takes everything
	_ = w.Close()
	return out.Bytes()
}

// zstdRun is a Zstandard frame of n times one byte, for n up to 128 KiB.
func zstdRun(b byte, n uint32) []byte {
	const windowOf128KiB, lastRunBlock = 7 << 3, 0b011
	return slices.Concat([]byte{0x28, 0xb5, 0x2f, 0xfd, 0, windowOf128KiB},
		words(little, n<<3|lastRunBlock)[:3], []byte{b})
}
