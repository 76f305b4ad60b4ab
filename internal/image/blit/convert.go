package blit

import (
	"math"
	"slices"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/interp/ir"
)

// ConvertTexel returns the words of a texel in another format. It keeps the values that a shader would see
// through the swizzle, as nearly as that format allows.
func ConvertTexel(to, from formats.Layout, swizzle layout.Swizzle, words []ir.Int) []ir.Int {
	if to == from && swizzle == layout.Identity {
		return words
	}
	alphaStays := swizzle[3] == 'a' && !slices.Contains(swizzle[:3], 'a')
	if from.Kind() == formats.SRGB && to.Kind() == formats.SRGB && alphaStays { // the curve would cancel out
		from, to = from.WithKind(formats.UNorm), to.WithKind(formats.UNorm)
	}
	b := words[0].Builder()
	if !from.Kind().IsInteger() || !to.Kind().IsInteger() {
		return to.EncodeFloat(layout.Swizzled(swizzle, from.DecodeFloat(words), b.Float(0), b.Float(1)))
	}
	// Integers keep all 32 bits, which floats would not.
	rgba := layout.Swizzled(swizzle, from.Decode(words), ir.Value(b.Int(0)), ir.Value(b.Int(1)))
	for i, channel := range rgba {
		switch {
		case from.Kind() == to.Kind():
		case from.Kind() == formats.SInt:
			rgba[i] = ir.Value(ir.Int(channel).Max(b.Int(0)))
		default:
			rgba[i] = ir.Value(ir.Int(channel).MinU(b.Int(math.MaxInt32)))
		}
	}
	return to.Encode(rgba)
}

// storeRow writes each lane's texel of a row. Of depth and stencil it keeps the one that format leaves out.
func storeRow(row ir.Region, format formats.Layout, words []ir.Int) {
	offset := row.Builder().LaneIndex().MulConst(int32(format.Bytes))
	if fieldOf(format).bytes < format.Bytes {
		for i, old := range format.Load(row, offset) {
			mask := format.Mask(i, 1)
			words[i] = words[i].AndConst(mask).Or(old.AndConst(^mask))
		}
	}
	format.Store(row, offset, words)
}
