package determinism

import (
	"encoding/binary"
	"math"

	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/texture"
)

// Inputs are made with integers and exact float arithmetic, so that they are the same everywhere too.

// edges are the bits at which CPUs and formulas are most likely to part.
var edges = []uint32{
	0, 1 << 31, 1, 2, 31, 32, 64, 0x807fffff, 0x00800000, // zeros, shift counts and denormals
	0x7f800000, 0xff800000, 0x7fc00000, 0xffc12345, 0x7f800001, 0x7fffffff, 0xffffffff, // infinities and NaNs
	0x3f000000, 0x3f800000, 0xbf800000, 0x3fc00000, 0xc0200000, 0x3f7fffff, 0x40490fdb, // ties, and π
	0x4f000000, 0xcf000000, 0x4f800000, 0x5f000000, 0x7f7fffff, // the ends of integers and floats
	0x477ff000, 0x33000000, 0x387fc000, 0x42b17218, // the ends of halves, and of exp
}

func (t *trial) check(err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (t *trial) below(n int) int { return int(t.random.Uint64() % uint64(n)) }

// between returns one of 65536 evenly spaced numbers from low up to high.
func (t *trial) between(low, high int) float32 {
	return float32(low<<16+t.below((high-low)<<16)) / (1 << 16)
}

// word returns an edge, random bits, or more often a float of everyday size.
func (t *trial) word() uint32 {
	switch t.below(8) {
	case 0, 1:
		return edges[t.below(len(edges))]
	case 2:
		return uint32(t.random.Uint64())
	}
	const signAndFraction = 0x807fffff
	return uint32(t.random.Uint64())&signAndFraction | uint32(122+t.below(10))<<23
}

func (t *trial) words(n int) (data []byte) {
	for range n {
		data = binary.LittleEndian.AppendUint32(data, t.word())
	}
	return data
}

func (t *trial) noise(n int) (data []byte) {
	for len(data) < n {
		data = binary.LittleEndian.AppendUint64(data, t.random.Uint64())
	}
	return data[:n]
}

func appendFloats(data []byte, floats ...float32) []byte {
	for _, x := range floats {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(x))
	}
	return data
}

func (t *trial) shader(name string) *pipeline.Shader {
	s, err := pipeline.LoadShader("../../../testdata/determinism/" + name + ".spv")
	t.check(err)
	return s
}

func (t *trial) blank(format texture.Format, shape texture.Shape) *texture.Texture {
	tex, err := texture.New(format, shape)
	t.check(err)
	return tex
}

// filled returns a texture of random bits, or of words if it holds floats, whose random bits would be mostly huge or
// tiny.
func (t *trial) filled(format texture.Format, shape texture.Shape) *texture.Texture {
	tex := t.blank(format, shape)
	for level := range tex.Shape().Levels {
		size := len(tex.Bytes(level))
		if format == texture.RGBA32F || format == texture.D32 {
			t.check(tex.SetBytes(level, t.words(size/4)))
		} else {
			t.check(tex.SetBytes(level, t.noise(size)))
		}
	}
	return tex
}

func (t *trial) record(results ...[]byte) {
	for _, data := range results {
		t.results.Write(data)
	}
}

func (t *trial) recordTexture(tex *texture.Texture, err error) {
	t.Helper()
	t.check(err)
	for level := range tex.Shape().Levels {
		t.record(tex.Bytes(level))
	}
}
