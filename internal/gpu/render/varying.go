package render

import (
	"fmt"
	"slices"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/raster"
	"github.com/spvrun/spvrun/spirv"
)

// maxVaryingWords bounds the memory of a batch's vertices.
const maxVaryingWords = 1024

// A varying names a word that passes from vertices to fragments.
type varying struct {
	builtIn             grammar.BuiltIn // if location is builtInLocation
	location, component int
}

const builtInLocation = -1

// clipW is the w of a vertex's position, which takes the perspective out of interpolation.
var clipW = varying{grammar.BuiltInPosition, builtInLocation, 3}

// varyings has the words of a vertex's record, in order.
type varyings []varying

// stride is the size of a record in words. Records are read four words at a time.
func (v varyings) stride() int { return (len(v) + 3) &^ 3 }

// chooseVaryings picks the vertex shader's outputs that the fragment stage needs.
func (p *Pipeline) chooseVaryings(outputs *lower.Outputs) (names varyings, words []ir.Int, err error) {
	for i, out := range slices.Concat(outputs.Values, outputs.Unwritten) {
		if occupies(p.inputs, out.Location) || i >= len(outputs.Values) {
			names, words = append(names, varying{0, out.Location, out.Component}), append(words, bitsOf(out))
		}
	}
	addAll := func(which grammar.BuiltIn) {
		for i, value := range outputs.BuiltIns[which] {
			names, words = append(names, varying{which, builtInLocation, i}), append(words, ir.Float(value).Bits())
		}
	}
	addAll(grammar.BuiltInClipDistance)
	if p.reads(grammar.BuiltInCullDistance) {
		addAll(grammar.BuiltInCullDistance)
	}
	if position := outputs.BuiltIns[grammar.BuiltInPosition]; position != nil && p.needsClipW() {
		names, words = append(names, clipW), append(words, ir.Int(position[3]))
	}
	entry := p.config.Vertex.Entry.Name
	if n := len(outputs.BuiltIns[grammar.BuiltInCullDistance]); n > raster.MaxCullDistances {
		err = fmt.Errorf("vertex entry point %q writes %d cull distances; the limit is %d", entry, n, raster.MaxCullDistances)
	} else if len(names) > maxVaryingWords {
		err = fmt.Errorf("vertex entry point %q passes %d components to the fragment stage; the limit is %d", entry, len(names), maxVaryingWords)
	}
	return names, words, err
}

func bitsOf(out lower.Output) ir.Int {
	if out.Kind == lower.Float {
		return ir.Float(out.Value).Bits()
	}
	return ir.Int(out.Value)
}

// reads reports whether the fragment shader reads a built-in.
func (p *Pipeline) reads(which grammar.BuiltIn) bool {
	return slices.ContainsFunc(p.inputs, func(in spirv.Varying) bool { return in.BuiltIn == which.String() })
}

func (p *Pipeline) needsClipW() bool {
	return p.reads(grammar.BuiltInBaryCoordNoPerspKHR) || slices.ContainsFunc(p.inputs, func(in spirv.Varying) bool {
		return lacksPerspective(in.Variable.Decorations, in.Variable.Type)
	})
}

func lacksPerspective(decorations spirv.Decorations, t *spirv.Type) bool {
	return decorations.Has(grammar.DecorationNoPerspective) || slices.ContainsFunc(t.Innermost().Members, func(m spirv.Member) bool {
		return lacksPerspective(m.Decorations, m.Type)
	})
}
