package formats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/x448/float16"

	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
)

// eval runs f on groups of n words, on every engine, and returns the groups that it gives.
func eval(t *testing.T, n int, in []uint32, f func([]ir.Int) []ir.Int) (out []uint32) {
	t.Helper()
	for i, engine := range interp.Engines() {
		b := ir.NewBuilder()
		src, dst := b.NewRegion(ir.RegionInfo{ReadOnly: true}), b.NewRegion(ir.RegionInfo{})
		results := f(Layout{Bytes: 4 * n}.Load(src, b.LaneIndex().MulConst(int32(4*n))))
		Layout{Bytes: 4 * len(results)}.Store(dst, b.LaneIndex().MulConst(int32(4*len(results))), results)
		kernel, err := interp.Build(b, engine)
		if err != nil {
			t.Fatal(err)
		}
		got, m := make([]uint32, len(in)/n*len(results)), kernel.NewMachine()
		m.Bind(src.Slot(), interp.Bytes(in))
		m.Bind(dst.Slot(), interp.Bytes(got))
		if err := m.Run(t.Context(), len(in)/n); err != nil {
			t.Fatal(err)
		}
		if i > 0 && !slices.Equal(got, out) {
			t.Fatalf("%v gives other bits than %v", engine, interp.Engines()[0])
		}
		out = got
	}
	return out
}

func decode(t *testing.T, l Layout, words []uint32) []uint32 {
	t.Helper()
	return eval(t, l.Words(), words, func(in []ir.Int) (out []ir.Int) {
		for _, x := range l.DecodeFloat(in) {
			out = append(out, x.Bits())
		}
		return out
	})
}

func encode(t *testing.T, l Layout, rgba []uint32) []uint32 {
	t.Helper()
	return eval(t, 4, rgba, func(in []ir.Int) []ir.Int {
		return l.EncodeFloat([4]ir.Float{in[0].AsFloat(), in[1].AsFloat(), in[2].AsFloat(), in[3].AsFloat()})
	})
}

func (c Channel) bitsOf(words []uint32) uint64 {
	if c.Bits == 64 {
		return uint64(words[c.Offset/32]) | uint64(words[c.Offset/32+1])<<32
	}
	return uint64(words[c.Offset/32]>>(c.Offset%32)) & (1<<c.Bits - 1)
}

// reference is the specification's value of a channel.
func reference(l Layout, i int, words []uint32) float64 {
	c := l.Channels[i]
	if c.Bits == 0 {
		return float64(i / 3)
	}
	n := c.bitsOf(words)
	signed := float64(int64(n<<(64-c.Bits)) >> (64 - c.Bits))
	switch {
	case l.SharedExponent:
		return math.Ldexp(float64(n), int(words[0]>>27)-24)
	case c.Kind == UNorm:
		return float64(n) / (math.Ldexp(1, c.Bits) - 1)
	case c.Kind == SNorm:
		return max(signed/(math.Ldexp(1, c.Bits-1)-1), -1)
	case c.Kind == SRGB && n <= 10:
		return float64(n) / 255 / 12.92
	case c.Kind == SRGB:
		return math.Pow((float64(n)/255+0.055)/1.055, 2.4)
	case c.Kind == UInt || c.Kind == UScaled:
		return float64(n)
	case c.Kind == SInt || c.Kind == SScaled:
		return signed
	case c.Bits == 64:
		return math.Float64frombits(n)
	case c.Bits == 32:
		return float64(math.Float32frombits(uint32(n)))
	case c.Bits == 16:
		return float64(float16.Frombits(uint16(n)).Float32())
	}
	return float64(float16.Frombits(uint16(n << (15 - c.Bits))).Float32())
}

// someTexels has every value of each channel of up to 11 bits, and many of the wider ones.
func someTexels(l Layout) []uint32 {
	random := rand.New(rand.NewPCG(1, uint64(l.Number)))
	words := make([]uint32, 3000*l.Words())
	for i := range words {
		words[i] = random.Uint32()
	}
	for _, c := range l.Channels {
		for n := 0; n < 2048 && c.Bits > 0; n++ {
			word, mask := &words[n*l.Words()+c.Offset/32], uint32(uint64(1)<<min(c.Bits, 32)-1)
			*word = *word&^(mask<<(c.Offset%32)) | uint32(n-1024)&mask<<(c.Offset%32)
		}
	}
	return words
}

func TestDecodeIsCorrectlyRounded(t *testing.T) {
	for _, l := range All() {
		words := someTexels(l)
		for i, bits := range decode(t, l, words) {
			got, want := math.Float32frombits(bits), reference(l, i%4, words[i/4*l.Words():])
			near := l.Channels[i%4].Kind == SRGB && want != 0 && want < 0.999 && math.Abs(float64(got)-want) < 6e-7
			if got != float32(want) && !near && (got == got || want == want) {
				t.Fatalf("%s: channel %d of %#x is %v, want %v", l.Name, i%4, words[i/4*l.Words():][:l.Words()], got, want)
			}
		}
	}
}

func TestEncodeUndoesDecode(t *testing.T) {
	for _, l := range All() {
		if l.Is64() && l.Kind().IsInteger() {
			continue // they pass through 32 bits
		}
		values := decode(t, l, someTexels(l))
		for i, got := range decode(t, l, encode(t, l, values)) {
			if want := values[i]; got != want && !math.IsNaN(float64(math.Float32frombits(want)+math.Float32frombits(got))) {
				t.Fatalf("%s: channel %d: %v comes back as %v", l.Name, i%4, math.Float32frombits(want), math.Float32frombits(got))
			}
		}
	}
}

func TestWideUNormIsExact(t *testing.T) {
	for _, name := range []string{"R16_UNORM", "R16_SNORM", "X8_D24_UNORM_PACK32"} {
		l := named(t, name)
		var words []uint32
		for n := range uint32(1 << 16) {
			words = append(words, n)
			if l.Depth {
				words = append(words, n<<8, n<<8|0xff, 1<<24-1-n, 1<<23-1<<15+n)
			}
		}
		values := decode(t, l, words)
		back := encode(t, l, values)
		for i, n := range words {
			got, want := math.Float32frombits(values[4*i]), float32(reference(l, 0, words[i:]))
			if got != want || back[i] != n && want != -1 {
				t.Fatalf("%s: %d decodes to %v and back to %d, want %v", name, n, got, back[i], want)
			}
		}
	}
}

func TestEncodeEdges(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	tests := []struct {
		format string
		rgba   [4]float32
		want   uint32
	}{
		{"R8G8B8A8_UNORM", [4]float32{nan, -1, inf, 0.5}, 0x80ff0000},
		{"R8G8B8A8_SRGB", [4]float32{nan, 0.5, 2, 0.25}, 0x40ffbc00},
		{"R8G8B8A8_SNORM", [4]float32{nan, -2, 2, -0.5}, 0xc07f8100},
		{"R8G8B8A8_UINT", [4]float32{nan, -3, 300, 2.5}, 0x02ff0000},
		{"R8G8B8A8_SINT", [4]float32{nan, -300, inf, -1.5}, 0xfe7f8000},
		{"R8G8B8A8_SSCALED", [4]float32{nan, -300, 300, -1}, 0xff7f8000},
		{"R32_UINT", [4]float32{3e9}, 3e9},
		{"R32_UINT", [4]float32{inf}, math.MaxUint32},
		{"R5G6B5_UNORM_PACK16", [4]float32{1, 0, 0.5}, 0xf810},
		{"A2B10G10R10_UNORM_PACK32", [4]float32{1, 0, 0, 0.5}, 0x800003ff},
		{"R16G16_SFLOAT", [4]float32{-2, 1e6}, 0x7c00c000},
		{"B10G11R11_UFLOAT_PACK32", [4]float32{-1, 1e9, inf}, 0x7bf<<11 | 0x3e0<<22},
		{"B10G11R11_UFLOAT_PACK32", [4]float32{1 + 1.0/128, 1 + 3.0/128, 0x1p-19}, 0x3c0 | 0x3c2<<11 | 1<<22},
		{"B10G11R11_UFLOAT_PACK32", [4]float32{nan, -inf}, 0x7e0},
		{"E5B9G9R9_UFLOAT_PACK32", [4]float32{1, 0.5, nan}, 16<<27 | 128<<9 | 256},
		{"E5B9G9R9_UFLOAT_PACK32", [4]float32{0.9995, -1, 0}, 16<<27 | 256},
		{"E5B9G9R9_UFLOAT_PACK32", [4]float32{inf, 0, 0}, 31<<27 | 511},
		{"D24_UNORM_S8_UINT", [4]float32{1, 7}, 0xffffff07},
	}
	for _, tt := range tests {
		var in []uint32
		for _, x := range tt.rgba {
			in = append(in, math.Float32bits(x))
		}
		if got := encode(t, named(t, tt.format), in)[0]; got != tt.want {
			t.Errorf("%s of %v is %#x, want %#x", tt.format, tt.rgba, got, tt.want)
		}
	}
}

func TestSRGBEncodeRoundsToNearest(t *testing.T) {
	const steps = 1 << 16
	var in []uint32
	for i := range steps + 1 {
		x := float32(i) / steps
		in = append(in, math.Float32bits(x*x), 0, 0, 0)
	}
	for i, got := range encode(t, named(t, "R8_SRGB"), in) {
		x := float64(math.Float32frombits(in[4*i]))
		want := 255 * (1.055*math.Pow(x, 1/2.4) - 0.055)
		if x <= 0.0031308 {
			want = 255 * 12.92 * x
		}
		if math.Abs(float64(got)-want) > 0.5005 {
			t.Fatalf("%v encodes as %d, want %v", x, got, want)
		}
	}
}

func TestIntegersKeepTheirBits(t *testing.T) {
	tests := []struct {
		layout     Layout
		word, back uint32
		want       [4]uint32
	}{
		{named(t, "R32_UINT"), 0xfffffff1, 0xfffffff1, [4]uint32{0xfffffff1, 0, 0, 1}},
		{named(t, "R8G8_SINT"), 0xaaaa7f80, 0x7f80, [4]uint32{0xffffff80, 127, 0, 1}},
		{named(t, "D24_UNORM_S8_UINT").StencilAspect(), 0x12345678, 0x78, [4]uint32{0x78, 0, 0, 1}},
	}
	for _, tt := range tests {
		got := eval(t, 1, []uint32{tt.word}, func(in []ir.Int) []ir.Int {
			v := tt.layout.Decode(in)
			return []ir.Int{ir.Int(v[0]), ir.Int(v[1]), ir.Int(v[2]), ir.Int(v[3]), tt.layout.Encode(v)[0]}
		})
		if [4]uint32(got) != tt.want || got[4] != tt.back {
			t.Errorf("%s: %#x gives %#x, want %#x and %#x", tt.layout.Name, tt.word, got, tt.want, tt.back)
		}
	}
}
