package formats

import "github.com/spvrun/spvrun/interp/ir"

// Load reads the words of the texels at the given byte offsets. It reads whole
// words, so the region needs up to three spare bytes behind the last texel.
func (l Layout) Load(r ir.Region, offset ir.Int) []ir.Int {
	var words []ir.Int
	for at := 0; at < l.Words(); at += 4 {
		words = append(words, r.LoadWords(offset.AddConst(int32(4*at)), min(4, l.Words()-at))...)
	}
	return words
}

// LoadExact is Load for a region that may end with its last texel.
func (l Layout) LoadExact(r ir.Region, offset ir.Int) []ir.Int {
	rest := l.Bytes % 4
	l.Bytes -= rest
	words := l.Load(r, offset)
	if rest > 0 {
		words = append(words, LoadPartialWord(r, offset.AddConst(int32(l.Bytes)), rest))
	}
	return words
}

// LoadPartialWord loads one to three bytes into the low end of a word, even the last bytes of a region.
func LoadPartialWord(r ir.Region, offset ir.Int, bytes int) ir.Int {
	switch bytes {
	case 1:
		return r.Load8(offset)
	case 2:
		return r.Load16(offset)
	}
	return r.Load16(offset).Or(r.Load8(offset.AddConst(2)).ShlConst(16))
}

// missing has the value of each channel that a format lacks.
var missing = [4]int{0, 0, 0, 1}

// Decode returns red, green, blue and alpha as a shader sees them: an ir.Int for
// an integer channel, and an ir.Float for any other. Missing ones are 0, 0, 0, 1.
// Bits of words past the end of the texel are ignored. A 64-bit channel is
// narrowed to 32 bits; its full value is words 2i and 2i+1.
func (l Layout) Decode(words []ir.Int) (rgba [4]ir.Value) {
	for i, c := range l.Channels {
		switch {
		case c.Kind.IsInteger():
			rgba[i] = ir.Value(c.field(words))
		case c.Bits == 0 && l.Kind().IsInteger():
			rgba[i] = ir.Value(words[0].Const(int32(missing[i])))
		default:
			rgba[i] = ir.Value(l.scale(i).Apply(l.unscaled(words, i)))
		}
	}
	return rgba
}

// DecodeFloat is Decode with integers converted to the nearest floats.
func (l Layout) DecodeFloat(words []ir.Int) (rgba [4]ir.Float) {
	for i := range rgba {
		rgba[i] = l.scale(i).Apply(l.unscaled(words, i))
	}
	return rgba
}

// DecodeUnscaled is DecodeFloat short of its last step, a linear one, so that a
// filter can take that step once. sRGB channels are already linear and scaled.
func (l Layout) DecodeUnscaled(words []ir.Int) (rgba [4]ir.Float) {
	for i := range rgba {
		rgba[i] = l.unscaled(words, i)
	}
	return rgba
}

// Scales returns the step that DecodeUnscaled leaves out, for each channel.
func (l Layout) Scales() (scales [4]Scale) {
	for i := range scales {
		scales[i] = l.scale(i)
	}
	return scales
}

// Scale is the unscaled value that stands for 1.
type Scale float32

// Apply divides x by s. The reciprocal is split in two, which makes the
// quotient of every normalized integer the correctly rounded one.
func (s Scale) Apply(x ir.Float) ir.Float {
	if s == 1 {
		return x
	}
	reciprocal := 1 / float64(s)
	high := float32(reciprocal)
	return x.MulAdd(x.Const(high), x.MulConst(float32(reciprocal-float64(high))))
}

func (l Layout) scale(channel int) Scale {
	c := l.Channels[channel]
	if c.Kind == UNorm || c.Kind == SNorm {
		return Scale(c.largest())
	}
	return 1
}

// largest is the largest integer that a channel of up to 32 bits holds.
func (c Channel) largest() uint32 {
	if c.Kind.IsSigned() {
		return 1<<(c.Bits-1) - 1
	}
	return 1<<c.Bits - 1
}

// field extracts the channel's bits, or the low word of a 64-bit channel.
func (c Channel) field(words []ir.Int) ir.Int {
	word, at := words[c.Offset/32], c.Offset%32
	switch {
	case c.Bits >= 32:
		return word
	case c.Kind.IsSigned():
		return word.SignedField(at, c.Bits)
	}
	return word.Field(at, c.Bits)
}

func (l Layout) unscaled(words []ir.Int, channel int) ir.Float {
	c := l.Channels[channel]
	switch {
	case c.Bits == 0:
		return words[0].Builder().Float(float32(missing[channel]))
	case c.Bits == 64:
		return c.double(words).ToFloat()
	case l.SharedExponent:
		return c.field(words).ToFloat().Mul(powerOfTwo(words[0].ShrConst(sharedExponentAt).AddConst(-sharedBias)))
	case c.Kind.IsFloat():
		return c.float(words)
	case c.Kind == SRGB:
		return SRGBToLinear(c.field(words).ToFloat())
	case c.Kind == SNorm: // the two lowest integers both stand for -1
		return c.field(words).ToFloat().Max(words[0].Builder().Float(-float32(c.largest())))
	case c.Kind == UInt && c.Bits == 32:
		return c.field(words).ToFloatU()
	}
	return c.field(words).ToFloat()
}

func (c Channel) float(words []ir.Int) ir.Float {
	switch c.Bits {
	case 32:
		return c.field(words).AsFloat()
	case 16:
		return words[c.Offset/32].ShrConst(c.Offset % 32).HalfToFloat()
	}
	return c.field(words).ShlConst(15 - c.Bits).HalfToFloat() // a half with no sign and a shorter mantissa
}

func (c Channel) double(words []ir.Int) ir.Double {
	low, high := words[c.Offset/32], words[c.Offset/32+1]
	switch c.Kind {
	case SInt:
		return high.ToDouble().MulAdd(low.Builder().Double(1<<32), low.ToDoubleU())
	case UInt:
		return high.ToDoubleU().MulAdd(low.Builder().Double(1<<32), low.ToDoubleU())
	}
	return ir.Double{Low: low, High: high}
}

// A shared exponent e scales each mantissa by 2^(e - sharedBias).
const (
	sharedExponentAt = 27
	sharedBias       = 15 + 9
)

func powerOfTwo(n ir.Int) ir.Float { return n.AddConst(127).ShlConst(23).AsFloat() }
