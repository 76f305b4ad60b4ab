package stage

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/raster"
	"github.com/spvrun/spvrun/spirv"
)

const (
	// maxVaryingWords bounds the memory of a batch's vertices.
	maxVaryingWords = 1024
	maxLocations    = 128
)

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

func (v varyings) findBuiltIn(which grammar.BuiltIn) int {
	return slices.Index(v, varying{which, builtInLocation, 0})
}

func (v varyings) key() string {
	var key []byte
	for _, word := range v {
		for _, n := range [...]int{int(word.builtIn), word.location, word.component} {
			key = binary.AppendVarint(key, int64(n))
		}
	}
	return string(key)
}

// A consumer is what a fragment shader needs of the stage before it. The zero consumer needs nothing.
type consumer struct {
	locations            [maxLocations]bool
	cullDistances, clipW bool
}

func consumerOf(fragment *spirv.EntryPoint) (c consumer) {
	for _, in := range fragment.Reflect().Inputs {
		if !in.Used {
			continue
		}
		for part := 0; in.BuiltIn == "" && part < in.Type.Locations() && uint(in.Location+part) < maxLocations; part++ {
			c.locations[in.Location+part] = true
		}
		c.cullDistances = c.cullDistances || in.BuiltIn == grammar.BuiltInCullDistance.String()
		c.clipW = c.clipW || in.BuiltIn == grammar.BuiltInBaryCoordNoPerspKHR.String() ||
			lacksPerspective(in.Variable.Decorations, in.Variable.Type)
	}
	return c
}

func lacksPerspective(decorations spirv.Decorations, t *spirv.Type) bool {
	return decorations.Has(grammar.DecorationNoPerspective) || slices.ContainsFunc(t.Innermost().Members, func(m spirv.Member) bool {
		return lacksPerspective(m.Decorations, m.Type)
	})
}

// chooseVaryings picks the outputs that rasterization and the fragment stage need.
func chooseVaryings(entry *spirv.EntryPoint, c *consumer, outputs *lower.Outputs) (names varyings, words []ir.Int, err error) {
	add := func(name varying, word ir.Int) { names, words = append(names, name), append(words, word) }
	for _, out := range outputs.Values {
		if uint(out.Location) < maxLocations && c.locations[out.Location] {
			add(varying{0, out.Location, out.Component}, bitsOf(out))
		}
	}
	for _, out := range outputs.Unwritten {
		add(varying{0, out.Location, out.Component}, bitsOf(out))
	}
	addFloats := func(which grammar.BuiltIn) {
		for i, value := range outputs.BuiltIns[which] {
			add(varying{which, builtInLocation, i}, ir.Float(value).Bits())
		}
	}
	addFloats(grammar.BuiltInClipDistance)
	if c.cullDistances {
		addFloats(grammar.BuiltInCullDistance)
	}
	if position := outputs.BuiltIns[grammar.BuiltInPosition]; position != nil && c.clipW {
		add(clipW, ir.Int(position[3]))
	}
	for _, which := range [...]grammar.BuiltIn{grammar.BuiltInLayer, grammar.BuiltInViewportIndex} {
		if value := outputs.BuiltIns[which]; value != nil {
			add(varying{which, builtInLocation, 0}, ir.Int(value[0]))
		}
	}
	if n := len(outputs.BuiltIns[grammar.BuiltInCullDistance]); n > raster.MaxCullDistances {
		err = fmt.Errorf("%s entry point %q writes %d cull distances; the limit is %d",
			entry.Stage(), entry.Name, n, raster.MaxCullDistances)
	} else if len(names) > maxVaryingWords {
		err = fmt.Errorf("%s entry point %q passes %d components to the fragment stage; the limit is %d",
			entry.Stage(), entry.Name, len(names), maxVaryingWords)
	}
	return names, words, err
}

func bitsOf(out lower.Output) ir.Int {
	if out.Kind == lower.Float {
		return ir.Float(out.Value).Bits()
	}
	return ir.Int(out.Value)
}
