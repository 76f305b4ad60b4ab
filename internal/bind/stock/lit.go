package stock

import (
	_ "embed"

	"github.com/spvrun/spvrun/spirv"
)

//go:generate go run ../../load/frontend/precompile .

//go:embed lit.frag.spv
var litModule []byte

// Lit returns the fragment shader that shows a model with its materials. It is lit.frag.
func Lit() ([]*spirv.Module, error) { return spirv.Parse("the built-in fragment shader", litModule) }
