package pipeline

import "github.com/spvrun/spvrun/internal/gpu/render"

// An UnconnectedInputError says that a shader reads an input that no attribute or earlier stage gives.
// It has the fields
//
//	Stage       spirv.Stage
//	Entry, Name string
//	Location    int
type UnconnectedInputError = render.InputError
