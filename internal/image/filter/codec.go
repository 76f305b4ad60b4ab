package filter

import (
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/interp/ir"
)

// A color is a texel on its way through a filter. That of an integer format holds integers' bits,
// and is only ever copied.
type color = [4]ir.Float

// A codec turns the words of texels into colors, leaving for after the filter what scaling can wait.
type codec struct {
	layout      formats.Layout
	early, late [4]formats.Scale
	rounded     [4]bool // the channels that go through formats.SRGBToFixed
}

var unscaled = [4]formats.Scale{1, 1, 1, 1}

// ownCodec decodes as the format does. With weights of 16 bits, a filter's sums are exact for channels
// of up to 8. Wider ones are scaled first, so that at least 0 and 1 filter to themselves.
func ownCodec(layout formats.Layout) codec {
	c := codec{layout: layout, early: unscaled, late: layout.Scales()}
	for i, channel := range layout.Channels {
		if channel.Bits > 8 {
			c.early[i], c.late[i] = c.late[i], 1
		}
	}
	return c
}

// filterCodec is ownCodec, except that sRGB channels are rounded to 16 bits, as a padded plane may hold them,
// and scaled after the filter.
func filterCodec(key ImageKey) codec {
	c := ownCodec(key.Layout())
	for i, channel := range c.layout.Channels {
		switch {
		case key.linearized:
			c.layout.Channels[i] = formats.Channel{Offset: 2 * channel.Offset, Bits: 16, Kind: formats.UScaled}
			c.late[i] = formats.LinearOne
		case channel.Kind == formats.SRGB:
			c.layout.Channels[i].Kind, c.late[i], c.rounded[i] = formats.UScaled, formats.LinearOne, true
		}
	}
	if key.linearized {
		c.layout.Bytes *= 2
	}
	return c
}

// sumsExactly reports whether a bilinear filter of the channels rounds nothing.
func (c codec) sumsExactly() bool {
	kind := c.layout.Kind()
	return (kind == formats.UNorm || kind == formats.SNorm) && c.early == unscaled
}

// eager returns the codec that leaves no scaling for later.
func (c codec) eager() codec {
	for i := range c.late {
		c.early[i], c.late[i] = c.early[i]*c.late[i], 1
	}
	return c
}

func (c codec) decode(words []ir.Int) color {
	if c.layout.Kind().IsInteger() {
		return convert[ir.Float](decode(c.layout, words))
	}
	channels := c.layout.DecodeUnscaled(words)
	for i, rounded := range c.rounded {
		if rounded {
			channels[i] = formats.SRGBToFixed(channels[i])
		}
	}
	return scale(channels, c.early)
}

func scale(c color, by [4]formats.Scale) color {
	for i := range c {
		c[i] = by[i].Apply(c[i])
	}
	return c
}

// isLong reports whether a texel is one 64-bit integer, which shaders see as two words.
func isLong(layout formats.Layout) bool {
	return layout.Is64() && layout.Bytes == 8 && layout.Kind().IsInteger()
}

func decode(layout formats.Layout, words []ir.Int) Texel {
	if isLong(layout) {
		return convert[ir.Value]([4]ir.Int{words[0], words[1], words[0].Const(0), words[0].Const(1)})
	}
	return layout.Decode(words)
}

func encode(layout formats.Layout, value Texel) []ir.Int {
	if isLong(layout) {
		return []ir.Int{ir.Int(value[0]), ir.Int(value[1])}
	}
	return layout.Encode(value)
}
