package block

import (
	"bytes"
	"encoding/binary"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

// numbered paints each texel of a 5×3 block with the block's one byte, and its place in the block.
var numbered = Codec{5, 3, 1, R16, func() Func {
	return func(dst []byte, pitch int, src []byte) {
		for i := range 15 {
			copy(dst[i/5*pitch+i%5*2:], []byte{src[0], byte(i)})
		}
	}
}}

func TestOneThreadTakesOneDecoder(t *testing.T) {
	var decoders atomic.Int32
	counted := numbered
	counted.NewFunc = func() Func {
		decoders.Add(1)
		return numbered.NewFunc()
	}
	const across, down = blocksPerTask, 32
	dst, src := make([]byte, 2*15*across*down), make([]byte, across*down)
	err := counted.DecodePart(t.Context(), 1, dst, 2*5*across, src, across, 5*across, 3*down)
	if err != nil || decoders.Load() != 1 {
		t.Errorf("it took %d decoders (error %v)", decoders.Load(), err)
	}
}

func TestDecodeFillsTheImageAndNothingElse(t *testing.T) {
	for _, size := range [][2]int{{1, 1}, {5, 3}, {6, 4}, {14, 2}, {1003, 302}, {5*blocksPerTask + 1, 7}} {
		width, height := size[0], size[1]
		across, pitch := (width+4)/5, 2*width+3
		src := make([]byte, across*((height+2)/3))
		for i := range src {
			src[i] = byte(i % 251)
		}
		got := bytes.Repeat([]byte{0xee}, (height-1)*pitch+2*width)
		want := bytes.Clone(got)
		for i := range width * height {
			x, y := i%width, i/width
			copy(want[y*pitch+2*x:], []byte{src[y/3*across+x/5], byte(y%3*5 + x%5)})
		}
		if err := numbered.Decode(got, pitch, src, width, height); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%d×%d is wrong (error %v)", width, height, err)
		}
	}
}

func TestDecodeRefusesTooFewBlocks(t *testing.T) {
	err := numbered.Decode(make([]byte, 48), 12, make([]byte, 3), 6, 4)
	if want := "6×4 texels need 4 bytes of blocks, but there are 3"; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestBits(t *testing.T) {
	src := []byte("sixteen bytes..\xff")
	reversed := slices.Clone(src)
	slices.Reverse(reversed)
	b, number := Load(src), new(big.Int).SetBytes(reversed)
	for at := range uint(128) {
		for i := range uint(64) {
			if got := uint(b.From(at) >> i & 1); got != number.Bit(int(at+i)) {
				t.Fatalf("bit %d of From(%d) is %d", i, at, got)
			}
		}
		for end := range uint(129) {
			if got := b.Below(end).Field(at, 1); (got == 1) != (at < end && number.Bit(int(at)) == 1) {
				t.Fatalf("bit %d of Below(%d) is %d", at, end, got)
			}
		}
		if b.Reverse().Field(127-at, 1) != b.Field(at, 1) {
			t.Fatalf("Reverse loses bit %d", at)
		}
	}
}

func TestRampKeepsComponentsApart(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	random := func() int32 { return min(max(rng.Int32N(400)-70, 0), 255) }
	for range 10000 {
		e0, e1 := [4]int32{random(), random(), random(), random()}, [4]int32{random(), random(), random(), random()}
		first, second, component := rng.Int32N(65), rng.Int32N(65), rng.UintN(4)
		r := NewRamp(RGBA(e0[0], e0[1], e0[2], e0[3]), RGBA(e1[0], e1[1], e1[2], e1[3]), SecondPlane(component))
		for c, got := range binary.LittleEndian.AppendUint32(nil, r.AtBoth(uint8(first), uint8(second)).Round()) {
			w := first
			if uint(c) == component {
				w = second
			}
			if want := (e0[c]*(64-w) + e1[c]*w + 32) >> 6; int32(got) != want {
				t.Fatalf("component %d from %v to %v at %d is %d, want %d", c, e0, e1, w, got, want)
			}
		}
	}
}
