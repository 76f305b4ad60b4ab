// Package formats describes Vulkan's formats, and builds the lane code that decodes and encodes
// the texels of the uncompressed ones. Vertex attributes use it too.
package formats

import (
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Kind is the way a channel's bits stand for a number.
type Kind uint8

// The numeric formats of Vulkan. The alpha channel of an sRGB format is UNorm.
const (
	UNorm Kind = iota + 1
	SNorm
	UScaled
	SScaled
	UInt
	SInt
	UFloat
	SFloat
	SRGB
)

var kindNames = [...]string{"", "UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT", "UFLOAT", "SFLOAT", "SRGB"}

func (k Kind) String() string { return kindNames[k] }

// IsInteger reports whether shaders see the channel as an integer.
func (k Kind) IsInteger() bool { return k == UInt || k == SInt }

// IsSigned reports whether the channel can hold negative numbers.
func (k Kind) IsSigned() bool { return k == SNorm || k == SScaled || k == SInt || k == SFloat }

// IsFloat reports whether the channel is stored as a floating-point number.
func (k Kind) IsFloat() bool { return k == UFloat || k == SFloat }

// Channel is a bit field of a texel, which is read as one little-endian number.
// Only a 64-bit channel crosses a 32-bit boundary. A missing channel is zero.
type Channel struct {
	Offset, Bits int
	Kind         Kind
}

// Layout describes one format. It is comparable, so it can be part of a key.
type Layout struct {
	Number uint32 // VkFormat
	Name   string // without VK_FORMAT_
	Bytes  int    // of a texel, or of a compressed block
	// Channels are red, green, blue and alpha. Depth or stencil comes first;
	// a format with both has depth and then stencil.
	Channels       [4]Channel
	Depth, Stencil bool
	// Pack is the size in bytes of the words that hold a packed format's
	// channels, and 0 for other formats.
	Pack int
	// SharedExponent says that the top five bits scale all three channels.
	SharedExponent bool
	// Compression is nil unless texels come in blocks. Such a format has no Channels.
	Compression *Compression
}

// Lookup finds an uncompressed format by its VkFormat number.
func Lookup(number uint32) (Layout, bool) {
	all := All()
	if number-1 < uint32(len(all)) && all[number-1].Number == number {
		return all[number-1], true
	}
	for i := range all {
		if all[i].Number == number {
			return all[i], true
		}
	}
	return Layout{}, false
}

// Named finds an uncompressed format by Vulkan's name for it, such as R8G8B8A8_UNORM.
func Named(name string) (Layout, bool) {
	for _, row := range &table {
		if row.name == name {
			return Lookup(row.number)
		}
	}
	return Layout{}, false
}

// All returns every uncompressed format, in the order of their numbers. The slice is shared.
func All() []Layout { return layouts() }

var layouts = sync.OnceValue(func() []Layout {
	all := make([]Layout, len(table))
	for i, row := range &table {
		all[i] = parseName(row.number, row.name)
	}
	return all
})

// Kind returns the kind of the first channel that the format has.
func (l Layout) Kind() Kind {
	for _, c := range l.Channels {
		if c.Bits > 0 {
			return c.Kind
		}
	}
	return 0
}

// Count returns the number of channels that the format has.
func (l Layout) Count() int {
	n := 0
	for _, c := range l.Channels {
		n += min(c.Bits, 1)
	}
	return n
}

// Words returns the number of 32-bit words that cover one texel.
func (l Layout) Words() int { return (l.Bytes + 3) / 4 }

// Is64 reports whether the channels are 64 bits wide.
func (l Layout) Is64() bool { return l.Channels[0].Bits == 64 }

// DepthAspect returns the layout with depth as its only channel.
func (l Layout) DepthAspect() Layout {
	l.Channels, l.Stencil = [4]Channel{l.Channels[0]}, false
	return l
}

// StencilAspect returns the layout with stencil as its only channel, the first.
func (l Layout) StencilAspect() Layout {
	if l.Depth {
		l.Channels, l.Depth = [4]Channel{l.Channels[1]}, false
	}
	return l
}

// WithKind returns the format that has l's bit fields and the given kind, or l if there is none.
func (l Layout) WithKind(kind Kind) Layout {
	fields := func(l Layout) Layout {
		for i := range l.Channels {
			l.Channels[i].Kind = 0
		}
		l.Number, l.Name = 0, ""
		return l
	}
	for _, other := range All() {
		if other.Kind() == kind && fields(other) == fields(l) {
			return other
		}
	}
	return l
}

// Mask returns the bits of a texel's given word that belong to the channels
// in the set, where bit 0 stands for red.
func (l Layout) Mask(word int, channels uint8) uint32 {
	var mask uint32
	for i, c := range l.Channels {
		if channels>>i&1 != 0 && c.Bits > 0 && c.Offset/32 <= word && word <= (c.Offset+c.Bits-1)/32 {
			mask |= ^uint32(0) >> (32 - min(c.Bits, 32)) << (c.Offset % 32)
		}
	}
	if l.SharedExponent && mask != 0 {
		return ^uint32(0)
	}
	return mask
}

// parseName follows Vulkan, "Identification of Formats": channels run up from
// the lowest address, or down from the top bit of each word of a packed format.
func parseName(number uint32, name string) Layout {
	l := Layout{Number: number, Name: name}
	name = strings.Replace(name, "X8_D", "X8D", 1)
	fields, rest, _ := strings.Cut(name, "_")
	kindName, rest, _ := strings.Cut(rest, "_")
	if _, size, packed := strings.Cut(rest, "PACK"); packed {
		bits, _ := strconv.Atoi(size)
		l.Pack = bits / 8
	}
	at := 0
	for fields != "" {
		letter, bits := fields[0], 0
		for fields = fields[1:]; fields != "" && fields[0] <= '9'; fields = fields[1:] {
			bits = bits*10 + int(fields[0]-'0')
		}
		c := Channel{at, bits, kindNamed(kindName)}
		if word := 8 * l.Pack; word > 0 {
			c.Offset = at/word*word + word - at%word - bits
		}
		l.place(letter, c)
		at += bits
	}
	l.Bytes = at / 8
	if rest == "S8_UINT" {
		l.addStencil()
	}
	return l
}

func kindNamed(name string) Kind {
	return Kind(slices.Index(kindNames[:], name))
}

func (l *Layout) place(letter byte, c Channel) {
	if letter == 'A' && c.Kind == SRGB {
		c.Kind = UNorm
	}
	switch letter {
	case 'R', 'G', 'B', 'A':
		l.Channels[strings.IndexByte("RGBA", letter)] = c
	case 'D':
		l.Channels[0], l.Depth = c, true
	case 'S':
		l.Channels[0], l.Stencil = c, true
	case 'E':
		l.SharedExponent = true
	}
}

// addStencil lays out combined formats as KTX 2 does, since Vulkan leaves it open:
// stencil follows depth and is padded, except that it sits below 24-bit depth.
func (l *Layout) addStencil() {
	depth := &l.Channels[0]
	l.Stencil = true
	if depth.Bits == 24 {
		l.Channels[1] = Channel{0, 8, UInt}
		depth.Offset = 8
		l.Bytes = 4
		return
	}
	l.Channels[1] = Channel{depth.Bits, 8, UInt}
	l.Bytes *= 2
}
