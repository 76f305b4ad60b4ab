package formats

import "github.com/spvrun/spvrun/interp/ir"

// EncodeClear returns the texel of a clear value. color has the bits of four floats or integers, as a shader would
// write them. It goes through the same lane code as a shader's colours, which folds it to constants.
func (l Layout) EncodeClear(color [4]uint32, depth float32, stencil uint8) (words [4]uint32) {
	b := ir.NewBuilder()
	var channels [4]ir.Value
	for i, bits := range color {
		channels[i] = ir.Value(b.Uint(bits))
	}
	if l.Depth {
		channels[0] = ir.Value(b.Float(depth))
		channels[1] = ir.Value(b.Uint(uint32(stencil)))
	} else if l.Stencil {
		channels[0] = ir.Value(b.Uint(uint32(stencil)))
	}
	for i, word := range l.Encode(channels) {
		words[i], _ = word.Constant()
	}
	return words
}
