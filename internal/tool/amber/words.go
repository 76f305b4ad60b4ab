package amber

import "strings"

// The words for the values of enumerations, in the order of those values in packages state and sampler.
const (
	Filters      = "linear nearest"
	AddressModes = "repeat mirrored_repeat clamp_to_edge clamp_to_border mirror_clamp_to_edge"
	Reductions   = "weighted_average min max"
	CompareOps   = "less_or_equal less equal not_equal greater greater_or_equal never always"
	PolygonModes = "fill line point"
	CullModes    = "none front back front_and_back"
	LineModes    = "rectangular bresenham smooth"
	StencilOps   = `keep zero replace increment_and_clamp decrement_and_clamp
		invert increment_and_wrap decrement_and_wrap`
	BlendOps     = "add subtract reverse_subtract min max"
	BlendFactors = `zero one src_color one_minus_src_color dst_color one_minus_dst_color
		src_alpha one_minus_src_alpha dst_alpha one_minus_dst_alpha
		constant_color one_minus_constant_color constant_alpha one_minus_constant_alpha
		src_alpha_saturate src1_color one_minus_src1_color src1_alpha one_minus_src1_alpha`
	LogicOps = `clear and and_reverse copy and_inverted no_op xor or
		nor equivalent invert or_reverse copy_inverted or_inverted nand set`
)

// Word returns the one that stands for a value in such a list.
func Word[T ~uint8](list string, value T) string { return strings.Fields(list)[value] }
