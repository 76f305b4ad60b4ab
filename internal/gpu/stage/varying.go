package stage

import (
	"encoding/binary"
	"slices"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/lower"
)

const (
	// maxVaryingWords bounds the memory of a batch's vertices.
	maxVaryingWords = 1024
	maxLocations    = 128
)

// A varying names a word that passes from one stage to the next.
type varying = lower.Word

// captureLocation is the Location of a word for transform feedback. Its Component is its index among the captures.
const captureLocation = -1

func builtInWord(which grammar.BuiltIn, component int) varying {
	return varying{IsBuiltIn: true, BuiltIn: which, Component: component}
}

func inputWord(which lower.Input) varying {
	return varying{Location: which.Location, Component: which.Component, Patch: which.Patch}
}

// clipW is the w of a vertex's position, which takes the perspective out of interpolation.
var clipW = builtInWord(grammar.BuiltInPosition, 3)

// varyings has the words of a vertex's record, in order.
type varyings []varying

// stride is the size of a record in words. Records are read four words at a time.
func (v varyings) stride() int { return (len(v) + 3) &^ 3 }

func (v varyings) findBuiltIn(which grammar.BuiltIn) int {
	return slices.Index(v, builtInWord(which, 0))
}

// key is equal for equal lists.
func (v varyings) key() string {
	var key []byte
	for _, word := range v {
		builtIn := -1
		if word.IsBuiltIn {
			builtIn = int(word.BuiltIn)
		}
		for _, n := range [...]int{builtIn, word.Location, word.Component} {
			key = binary.AppendVarint(key, int64(n))
		}
	}
	return string(key)
}

// passedBuiltIns are those that a later stage may read.
var passedBuiltIns = [...]grammar.BuiltIn{
	grammar.BuiltInPosition, grammar.BuiltInPointSize, grammar.BuiltInClipDistance, grammar.BuiltInCullDistance,
	grammar.BuiltInLayer, grammar.BuiltInViewportIndex, grammar.BuiltInPrimitiveId,
}

// A consumer is what a stage needs of the one before it. The zero consumer needs nothing.
type consumer struct {
	locations [maxLocations]bool
	builtIns  [len(passedBuiltIns)]bool
	clipW     bool
}

// consumerOf returns what a shader reads. It takes nil for a stage that is absent.
func consumerOf(shader *lower.Shader) (c consumer) {
	if shader == nil {
		return c
	}
	for _, word := range shader.Reads {
		if word.IsBuiltIn {
			c.need(word.BuiltIn)
			c.clipW = c.clipW || word.BuiltIn == grammar.BuiltInBaryCoordNoPerspKHR
		} else if uint(word.Location) < maxLocations {
			c.locations[word.Location] = true
		}
	}
	c.clipW = (c.clipW || shader.ReadsLinear) && shader.Entry.Model == grammar.ExecutionModelFragment
	return c
}

func (c *consumer) need(builtIns ...grammar.BuiltIn) {
	for _, which := range builtIns {
		if i := slices.Index(passedBuiltIns[:], which); i >= 0 {
			c.builtIns[i] = true
		}
	}
}
