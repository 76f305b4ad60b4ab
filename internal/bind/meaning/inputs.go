package meaning

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spvrun/spvrun/spirv"
)

// byLocation is what an input gets where its name says nothing.
var byLocation = [...]Meaning{Position, Normal, TexCoord}

// OfInputs returns the attribute for each of a stage's inputs, or "" where nothing tells. What chosen returns comes
// first, then the input's name, its semantic, its location and last its type.
func OfInputs(inputs []spirv.Varying, chosen func(spirv.Varying) Meaning) []Meaning {
	meanings := make([]Meaning, len(inputs))
	// Weaker evidence only hands out an attribute that no input has yet.
	guess := func(of func(spirv.Varying) Meaning) {
		for i, in := range inputs {
			m := of(in)
			if meanings[i] == "" && suits(m, in.Type) && !slices.Contains(meanings, m) {
				meanings[i] = m
			}
		}
	}
	for i, in := range inputs {
		meanings[i] = chosen(in)
		named := Attributes.Of(in.Name)
		if meanings[i] == "" && CanFeed(in.Type) {
			meanings[i] = named
		}
	}
	guess(func(in spirv.Varying) Meaning { return Attributes.Of(in.Semantic) })
	guess(func(in spirv.Varying) Meaning {
		if in.Location >= len(byLocation) || isPerInstance(in) {
			return ""
		}
		return byLocation[in.Location]
	})
	guess(func(in spirv.Varying) Meaning {
		if Components(in.Type) != 2 || isPerInstance(in) {
			return ""
		}
		return TexCoord
	})
	return meanings
}

// NamesOf returns the names by which a user may call an input: its own, in full and from the last dot on,
// its semantic and its location.
func NamesOf(in spirv.Varying) []string {
	return []string{in.Name, in.Name[strings.LastIndexByte(in.Name, '.')+1:], in.Semantic, strconv.Itoa(in.Location)}
}

func isPerInstance(in spirv.Varying) bool {
	return strings.Contains(strings.ToLower(in.Name), "instance")
}

// CanFeed reports whether one attribute can fill an input of the type.
func CanFeed(t *spirv.Type) bool { return Components(t) > 0 && t.Scalar().Width <= 32 }

// Components returns the length of a vector, 1 for a number, and 0 for any other type.
func Components(t *spirv.Type) int {
	switch t.Kind {
	case spirv.Int, spirv.Float, spirv.Bool:
		return 1
	case spirv.Vector:
		return t.Len
	}
	return 0
}

// suits reports whether an attribute is a likely meaning of an input of the type.
func suits(m Meaning, t *spirv.Type) bool {
	switch {
	case m == "" || !CanFeed(t) || t.Scalar().Kind != spirv.Float && m != Joints:
		return false
	case m == Normal || m == Tangent || m == Bitangent:
		return Components(t) >= 3
	case m == TexCoord1:
		return Components(t) == 2
	}
	return Components(t) >= 2
}
