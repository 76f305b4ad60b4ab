package fixed

import "math"

// Blend says how a fragment's colour joins what one attachment holds. Integer formats are never blended.
type Blend struct {
	Enable       bool
	Color, Alpha Equation
	// WriteMask has a bit for each channel that is written, red's lowest.
	WriteMask uint8
}

// AllChannels is the write mask that holds nothing back.
const AllChannels = 0b1111

// An Equation is Op(source × Src, destination × Dst).
type Equation struct {
	Src, Dst Factor
	Op       BlendOp
}

// Factor is a VkBlendFactor.
type Factor uint8

// The blend factors. Each odd one from 3 to 13 is one minus the factor before it, and so are 16 and 18.
const (
	Zero              Factor = 0
	One               Factor = 1
	SrcColor          Factor = 2
	DstColor          Factor = 4
	SrcAlpha          Factor = 6
	DstAlpha          Factor = 8
	OneMinusDstAlpha  Factor = 9
	ConstantColor     Factor = 10
	ConstantAlpha     Factor = 12
	SrcAlphaSaturate  Factor = 14
	Src1Color         Factor = 15
	Src1Alpha         Factor = 17
	OneMinusSrc1Alpha Factor = 18
)

// BlendOp is a VkBlendOp.
type BlendOp uint8

// The blend operations.
const (
	Add BlendOp = iota
	Subtract
	ReverseSubtract
	Min
	Max
)

// LogicOp is a VkLogicOp. Its value is a truth table: from the lowest, its bits give the result where source and
// destination are both 1, where only the source is, where only the destination is, and where neither is.
type LogicOp uint8

// LastLogicOp is VK_LOGIC_OP_SET.
const LastLogicOp LogicOp = 15

// Locations say which output of the fragment shader each colour attachment takes. In the zero value, each takes
// the location of its own number.
type Locations [MaxColors]int8

// NoLocation is one that no output has, so that the attachment is not written.
const NoLocation = math.MaxInt8

// Of returns the location of an attachment.
func (l *Locations) Of(attachment int) int { return attachment + int(l[attachment]) }

// Set gives an attachment a location, up to NoLocation.
func (l *Locations) Set(attachment, location int) { l[attachment] = int8(location - attachment) }
