package state

// Blend says how a fragment's colour joins what one attachment holds. Integer formats are never blended.
type Blend struct {
	Enable       bool
	Color, Alpha Equation
	// Keep names the channels that are never written: the complement of Vulkan's write mask.
	Keep Channels
}

// An Equation is Op(source × Src, destination × Dst).
type Equation struct {
	Src, Dst Factor
	Op       BlendOp
}

// AlphaBlend lays the source over the destination, by the source's alpha.
func AlphaBlend() Blend {
	return Blend{
		Enable: true,
		Color:  Equation{SrcAlpha, OneMinusSrcAlpha, Add},
		Alpha:  Equation{One, OneMinusSrcAlpha, Add},
	}
}

// AddBlend adds the source to the destination.
func AddBlend() Blend {
	return Blend{Enable: true, Color: Equation{One, One, Add}, Alpha: Equation{One, One, Add}}
}

// Channels is a set of colour channels.
type Channels uint8

// The channels.
const (
	Red Channels = 1 << iota
	Green
	Blue
	Alpha
	AllChannels = Red | Green | Blue | Alpha
)

// Factor weighs a colour in an [Equation]. The values are those of VkBlendFactor.
type Factor uint8

// The blend factors. Src1 is the fragment shader's output with index 1.
const (
	Zero Factor = iota
	One
	SrcColor
	OneMinusSrcColor
	DstColor
	OneMinusDstColor
	SrcAlpha
	OneMinusSrcAlpha
	DstAlpha
	OneMinusDstAlpha
	ConstantColor
	OneMinusConstantColor
	ConstantAlpha
	OneMinusConstantAlpha
	SrcAlphaSaturate
	Src1Color
	OneMinusSrc1Color
	Src1Alpha
	OneMinusSrc1Alpha
)

// BlendOp joins the two terms of an [Equation]. The values are those of VkBlendOp.
type BlendOp uint8

// The blend operations. Min and Max ignore the factors.
const (
	Add BlendOp = iota
	Subtract
	ReverseSubtract
	Min
	Max
)

// LogicOp joins the bits of a fragment's colour with those that an attachment holds. The values are those of VkLogicOp.
type LogicOp uint8

// The logic operations. Reverse inverts the destination, and Inverted the source.
const (
	LogicClear LogicOp = iota
	LogicAnd
	LogicAndReverse
	LogicCopy
	LogicAndInverted
	LogicNoOp
	LogicXor
	LogicOr
	LogicNor
	LogicEquivalent
	LogicInvert
	LogicOrReverse
	LogicCopyInverted
	LogicOrInverted
	LogicNand
	LogicSet
)
