package frontend

import (
	"errors"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/internal/base/textfile"
	"github.com/spvrun/spvrun/spirv"
)

// ErrNoMain says that HLSL, which does not mark its entry points, lacks the usual one.
var ErrNoMain = errors.New("it has no function called main")

// ChooseEntry picks a stage's entry point from names that were given for all stages, or returns "" for the default.
// Where the source has several of them and none is named after the stage, the vertex stage's comes first.
func ChooseEntry(source []byte, stage spirv.Stage, names []string) string {
	text, _ := textfile.Decode(source) // Compile reports the error
	present := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !mentions(text, name) })
	if len(present) == 0 && !mentions(text, "main") {
		present = names // an included file may have them
	}
	if len(present) == 0 {
		return ""
	}
	if i := slices.IndexFunc(present, func(name string) bool { return isNamedAfter(name, stage) }); i >= 0 {
		return present[i]
	}
	if stage == spirv.Fragment {
		return present[len(present)-1]
	}
	return present[0]
}

// isNamedAfter reports whether a name is one such as VSMain or main_frag.
func isNamedAfter(name string, stage spirv.Stage) bool {
	words := map[spirv.Stage][]string{spirv.Vertex: {"vs", "vert", "vertex"}, spirv.Fragment: {"ps", "fs", "frag", "fragment", "pixel"}}
	return slices.Contains(words[stage], strings.Trim(strings.Replace(strings.ToLower(name), "main", "", 1), "_"))
}
