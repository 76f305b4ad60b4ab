package bc

import (
	"math/bits"

	"github.com/spvrun/spvrun/internal/image/codec/block"
)

// bc7Mode is a row of the specification's "Mode-dependent BPTC parameters". All but subsets count bits.
type bc7Mode struct {
	subsets, partition, rotation, selection uint
	color, alpha, endpointP, sharedP        uint
	index, secondIndex                      uint
}

var bc7Modes = [8]bc7Mode{
	{3, 4, 0, 0, 4, 0, 1, 0, 3, 0},
	{2, 6, 0, 0, 6, 0, 0, 1, 3, 0},
	{3, 6, 0, 0, 5, 0, 0, 0, 2, 0},
	{2, 6, 0, 0, 7, 0, 1, 0, 2, 0},
	{1, 0, 2, 1, 5, 6, 0, 0, 2, 3},
	{1, 0, 2, 0, 7, 8, 0, 0, 2, 2},
	{1, 0, 0, 0, 7, 7, 1, 0, 4, 0},
	{2, 6, 0, 0, 5, 5, 1, 0, 2, 0},
}

func decodeBC7(dst []byte, pitch int, src []byte) {
	var texels [16]uint32
	if src[0] != 0 { // the reserved mode is transparent black
		number := uint(bits.TrailingZeros8(src[0]))
		bc7Modes[number].decode(&texels, block.Load(src), number+1)
	}
	block.Store32(dst, pitch, &texels)
}

// decode reads the fields that follow the mode number, from bit at.
func (m *bc7Mode) decode(texels *[16]uint32, b block.Bits, at uint) {
	choiceBits := m.partition + m.rotation + m.selection
	choice := b.Field(at, choiceBits)
	var endpoints [6]block.Color
	at = m.endpoints(&endpoints, b, at+choiceBits)
	if m.secondIndex != 0 {
		m.paintTwoPlanes(texels, endpoints[0], endpoints[1], b, at, choice)
		return
	}
	var ramps [4]block.Ramp
	for i := range m.subsets {
		ramps[i] = block.NewRamp(endpoints[2*i], endpoints[2*i+1], 0)
	}
	p := partitionOf(m.subsets, choice)
	subsets, indices := p.subsets, p.indices(b.From(at), m.index)
	width, mask, weights := m.index&7, block.Mask(m.index)&15, &indexWeights[m.index]
	for i := range texels {
		texels[i] = ramps[subsets&3].At(weights[indices&mask]).Round()
		subsets, indices = subsets>>2, indices>>width
	}
}

// endpoints reads the endpoints and their P-bits, and returns the position after them.
func (m *bc7Mode) endpoints(endpoints *[6]block.Color, b block.Bits, at uint) uint {
	n := 2 * m.subsets
	channel, mask := n*m.color, block.Mask(m.color)
	red := b.From(at)
	green := b.From(at + channel)
	blue := b.From(at + 2*channel)
	alpha := b.From(at + 3*channel)
	at += 3*channel + n*m.alpha
	pBits, extra := b.From(at), m.endpointP|m.sharedP
	for i := range n {
		c := block.RGBA(int32(red&mask), int32(green&mask), int32(blue&mask), int32(alpha&block.Mask(m.alpha)))
		c = c<<(extra&1) | block.Color(pBits>>(i>>(m.sharedP&1)&7)&uint64(extra))*block.Ones
		a := block.Color(0xff << 48)
		if m.alpha != 0 {
			a = widenAll(c, m.alpha+extra) & block.SecondPlane(3)
		}
		endpoints[i] = widenAll(c, m.color+extra)&^block.SecondPlane(3) | a
		red >>= m.color & 63
		green >>= m.color & 63
		blue >>= m.color & 63
		alpha >>= m.alpha & 63
	}
	return at + n*m.endpointP + m.subsets*m.sharedP
}

// widenAll is block.Widen on each component.
func widenAll(c block.Color, n uint) block.Color {
	c <<= (8 - n) & 7
	return (c | c>>(n&15)) & (0xff * block.Ones)
}

// paintTwoPlanes decodes modes 4 and 5, where one component has indices of its own.
func (m *bc7Mode) paintTwoPlanes(texels *[16]uint32, e0, e1 block.Color, b block.Bits, at, choice uint) {
	component := (choice + 3) & 3 // rotation 0 leaves alpha in place
	ramp := block.NewRamp(swapAlpha(e0, component), swapAlpha(e1, component), block.SecondPlane(component))
	colorBits, alphaBits := m.index, m.secondIndex
	colors := whole.indices(b.From(at), colorBits)
	alphas := whole.indices(b.From(at+16*colorBits-1), alphaBits)
	if choice&4 != 0 {
		colors, alphas, colorBits, alphaBits = alphas, colors, alphaBits, colorBits
	}
	colorWeights, alphaWeights := &indexWeights[colorBits], &indexWeights[alphaBits]
	for i := range texels {
		colorWeight := colorWeights[colors&block.Mask(colorBits)&15]
		alphaWeight := alphaWeights[alphas&block.Mask(alphaBits)&15]
		texels[i] = ramp.AtBoth(colorWeight, alphaWeight).Round()
		colors, alphas = colors>>(colorBits&7), alphas>>(alphaBits&7)
	}
}

func swapAlpha(c block.Color, component uint) block.Color {
	difference := (c>>block.Lane(component) ^ c>>block.Lane(3)) & 0xffff
	return c ^ difference<<block.Lane(component) ^ difference<<block.Lane(3)
}
