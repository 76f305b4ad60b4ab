package basis

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/image/codec/block/blocktest"
)

// stream writes BasisLZ with codes that are all of one length, so that a symbol is its own code.
type stream struct{ blocktest.Writer }

// The length of the codes of each table.
const (
	colorBits, predictionBits, deltaBits, selectorBits, runBits = 5, 9, 2, 12, 6
)

func (s *stream) code(length int, symbols ...int) *stream {
	for _, symbol := range symbols {
		s.Put(length, int(bits.Reverse16(uint16(symbol))>>(16-length)))
	}
	return s
}

// table gives each of so many symbols a code of one length, with runs where they fit.
func (s *stream) table(symbols, length int) *stream {
	s.Put(14, symbols).Put(5, 21).Put(3, slices.Repeat([]int{5}, 21)...)
	s.code(5, length)
	for symbols--; symbols >= 7; symbols -= min(symbols, 134) {
		s.code(5, 20).Put(7, min(symbols, 134)-7)
	}
	return s.code(5, slices.Repeat([]int{length}, symbols)...)
}

// shades are the colours of the test codebook: (16, 16, 16) with table 0, (31, 0, 17) with table 1, and (0, 4, 17)
// with table 7.
var shades = [3][4]texel{
	{{124, 124, 124, 255}, {130, 130, 130, 255}, {134, 134, 134, 255}, {140, 140, 140, 255}},
	{{238, 0, 123, 255}, {250, 0, 135, 255}, {255, 5, 145, 255}, {255, 17, 157, 255}},
	{{0, 0, 0, 255}, {0, 0, 93, 255}, {47, 80, 187, 255}, {183, 216, 255, 255}},
}

// selectorRows holds each of the four selectors, a byte for each row.
var selectorRows = [4][4]int{{0xe4, 0x1b, 0, 0xff}, {0x55, 0x55, 0x55, 0x55}, {0xaa, 0, 0, 3}, {0xff, 0xf0, 0x0f, 0xc3}}

// The selector symbols past the codebook.
const history, historySize, selectorRun = 4, 4, 8

// globalData has a descriptor for each five words.
func globalData(descriptors ...int) []byte {
	var endpoints, selectors, tables stream
	for range 4 {
		endpoints.table(32, colorBits)
	}
	endpoints.Put(1, 0)
	endpoints.code(colorBits, 0, 0, 0, 0, 1, 15, 16, 1, 6, 1, 4, 0)
	selectors.Put(3, 0)
	selectors.table(256, 8).Put(8, selectorRows[0][:]...)
	for i := 4; i < 16; i++ {
		selectors.code(8, selectorRows[i/4][i%4]^selectorRows[i/4-1][i%4])
	}
	tables.table(257, predictionBits).table(3, deltaBits).table(selectorRun+1, selectorBits).table(64,
		runBits).Put(13, historySize)
	header := new(blocktest.Writer).Put(16, 3, 4).Put(32, len(endpoints.Data), len(selectors.Data), len(tables.Data),
		0).Put(32, descriptors...)
	return slices.Concat(header.Data, endpoints.Data, selectors.Data, tables.Data)
}

func group(topLeft, topRight, bottomLeft, bottomRight int) int {
	return topLeft | topRight<<2 | bottomLeft<<4 | bottomRight<<6
}

// reference is a block's endpoint and selector.
type reference [2]int

// mixedSlice has 3×2 blocks, and uses every kind of prediction.
func mixedSlice() ([]byte, []reference) {
	var s stream
	s.code(predictionBits, group(fromDelta, fromDelta, fromAbove, fromAboveLeft))
	s.code(deltaBits, 2).code(selectorBits, 3).code(deltaBits, 2).code(selectorBits, 1) // the history becomes 0 0 3 1
	s.code(predictionBits, group(fromLeft, 0, fromDelta, 0))
	s.code(selectorBits, history+3, history+1, 2) // 0 1 3 0, then 1 0 3 0, then 1 0 2 0
	s.code(deltaBits, 1).code(selectorBits, history+2)
	return s.Data, []reference{{2, 3}, {1, 1}, {1, 1}, {2, 1}, {2, 2}, {0, 2}}
}

// runSlice has 8×2 blocks that count through the endpoints, with runs of predictions and of selectors.
func runSlice() (data []byte, want []reference) {
	var s stream
	for i := range 16 {
		switch i {
		case 0:
			s.code(predictionBits, group(fromDelta, fromDelta, fromDelta, fromDelta))
		case 2:
			s.code(predictionBits, 256).Put(5, 0) // three groups
		}
		s.code(deltaBits, 1)
		switch i {
		case 0, 1, 2: // bring selector 3 to the front
			s.code(selectorBits, []int{3, history + 2, history + 1}[i])
		case 3:
			s.code(selectorBits, selectorRun).code(runBits, 1) // four blocks
		case 7:
			s.code(selectorBits, selectorRun).code(runBits, 63).Put(8, 0x80|6, 0) // nine
		}
		want = append(want, reference{(i + 1) % 3, 3})
	}
	return s.Data, want
}

func decodeETC1S(global, level []byte, images, width, height int) ([]byte, error) {
	e, err := NewETC1S(global, images, images > 1)
	dst := make([]byte, width*height*4)
	for image := 0; image < images && err == nil; image++ {
		err = e.Decode(dst, width*4, level, image, width, height)
	}
	return dst, err
}

func TestETC1S(t *testing.T) {
	mixed, mixedBlocks := mixedSlice()
	runs, runBlocks := runSlice()
	var change stream // of the first block only
	change.code(predictionBits, group(fromDelta, fromAboveLeft, fromAboveLeft, fromAboveLeft)).code(deltaBits,
		0).code(selectorBits, 0)
	change.code(predictionBits, group(fromAboveLeft, 0, fromAboveLeft, 0))
	changed := append([]reference{{0, 0}}, mixedBlocks[1:]...)
	level := slices.Concat(mixed, runs, change.Data)
	tests := []struct {
		name          string
		descriptors   []int
		width, height int
		color, alpha  []reference
	}{
		{"predictions and history", []int{0, 0, len(mixed), 0, 0}, 11, 7, mixedBlocks, nil},
		{"runs", []int{0, len(mixed), len(runs), 0, 0}, 32, 8, runBlocks, nil},
		{"alpha", []int{0, len(mixed), len(runs), len(mixed), len(runs)}, 32, 8, runBlocks, runBlocks},
		{"P-frame", []int{0, 0, len(mixed), 0, 0, pFrameFlag, len(mixed) + len(runs), len(change.Data), 0, 0},
			12, 8, changed, nil},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			dst, err := decodeETC1S(globalData(tt.descriptors...), level, len(tt.descriptors)/5, tt.width, tt.height)
			if err != nil {
				t.Fatal(err)
			}
			for i := range tt.width * tt.height {
				x, y := i%tt.width, i/tt.width
				at := func(blocks []reference) texel {
					r := blocks[y/4*((tt.width+3)/4)+x/4]
					return shades[r[0]][selectorRows[r[1]][y%4]>>(x%4*2)&3]
				}
				want := at(tt.color)
				if tt.alpha != nil {
					want[3] = at(tt.alpha)[1]
				}
				if got := (texel{int(dst[4*i]), int(dst[4*i+1]), int(dst[4*i+2]), int(dst[4*i+3])}); got != want {
					t.Fatalf("texel (%d, %d) is %v, want %v", x, y, got, want)
				}
			}
		})
	}
}

func TestETC1SErrors(t *testing.T) {
	mixed, _ := mixedSlice()
	good := globalData(0, 0, len(mixed), 0, 0)
	starting := func(s *stream) []byte { return append(s.Data, mixed...) }
	noEndpoints := slices.Clone(good)
	binary.LittleEndian.PutUint16(noEndpoints, 0)
	for _, tt := range []struct {
		global, level []byte
		want          string
	}{
		{good[:19], mixed, "too few for its header"},
		{good[:len(good)-1], mixed, "the BasisLZ Huffman tables need"},
		{good, mixed[:3], "image 0: a slice ends at byte 12, but its level has only 3"},
		{globalData(0, 0, 5, 0, 0), mixed, "the data ends too soon"},
		{globalData(pFrameFlag, 0, len(mixed), 0, 0), mixed, "it is a P-frame, but follows no frame"},
		{good, starting(new(stream).code(predictionBits, 300)), "a code that is not in its Huffman table"},
		{good, starting(new(stream).code(predictionBits, group(fromAbove, 0, 0, 0))), "does not exist"},
		{noEndpoints, mixed, "does not exist"},
	} {
		if _, err := decodeETC1S(tt.global, tt.level, 1, 12, 8); err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("got error %v, want one with %q", err, tt.want)
		}
	}
}

func TestHuffmanCodesAreCanonical(t *testing.T) {
	// The example of RFC 1951, section 3.2.2, with H's code split to make room for long ones.
	lengths, codes := []uint8{3, 3, 3, 3, 3, 2, 4, 5, 0, 16, 11}, []int{2, 3, 4, 5, 6, 0, 14, 30, 0, 0xf820, 0x7c0}
	for symbol, length := range lengths {
		r := bitReader{data: new(stream).code(int(length), codes[symbol]).Data}
		if got := r.symbol(r.newHuffman(lengths)); length > 0 && (got != symbol || r.err != nil) {
			t.Errorf("symbol %d reads as %d, %v", symbol, got, r.err)
		}
	}
	var r bitReader
	r.newHuffman([]uint8{1, 1, 2})
	if r.err == nil {
		t.Error("a table with too many codes is accepted")
	}
}

func FuzzETC1S(f *testing.F) {
	mixed, _ := mixedSlice()
	runs, _ := runSlice()
	f.Add(globalData(0, 0, len(mixed), 0, 0, pFrameFlag, 0, len(mixed), 0, 0), mixed, uint8(12), uint8(8))
	f.Add(globalData(0, 0, len(runs), 0, len(runs), 0, 0, len(runs), 0, 0), runs, uint8(32), uint8(8))
	f.Fuzz(func(t *testing.T, global, level []byte, width, height uint8) {
		_, err := decodeETC1S(global, level, 2, int(width), int(height))
		if err != nil && !strings.Contains(err.Error(), "BasisLZ") {
			t.Errorf("the error %q does not name the format", err)
		}
	})
}

func BenchmarkETC1S(b *testing.B) {
	const side = 2048
	var s stream
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range side * side / 16 {
		if i%2 == 0 && i/(side/4)%2 == 0 {
			s.code(predictionBits, group(fromDelta, fromDelta, fromDelta, fromDelta))
		}
		s.code(deltaBits, rng.IntN(3)).code(selectorBits, rng.IntN(history+historySize))
	}
	global := globalData(0, 0, len(s.Data), 0, 0)
	for b.Loop() {
		if _, err := decodeETC1S(global, s.Data, 1, side, side); err != nil {
			b.Fatal(err)
		}
	}
}
