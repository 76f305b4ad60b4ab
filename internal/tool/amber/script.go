// Package amber reads and runs AmberScript, the scene format of Google's Amber and the Vulkan conformance tests.
//
// Where Amber's manual and its program differ, scripts are written against the program, and so is this package.
package amber

import (
	"fmt"

	"github.com/spvrun/spvrun/sampler"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

// MaxMemory is the most bytes that a script's buffers and files may have together.
const MaxMemory = 1 << 30

// The other limits on a script.
const (
	maxFileSize    = 64 << 20
	maxFields      = 1 << 16 // in all of its structs, nested ones written out
	maxPadding     = 1 << 20 // the largest block that a short buffer is padded to
	maxSide        = 1 << 14
	maxGridCells   = 1 << 20
	maxFeedback    = 4 // buffers
	maxLocation    = 63
	maxElements    = 1 << 16 // in an array of descriptors; also the buffers that have addresses
	maxPipelines   = 4096
	maxDescriptors = 4096    // slots in one pipeline
	maxGaps        = 1 << 20 // elements that ELEMENT passes over or DERIVE_PIPELINE copies, in all
)

// Error is a fault in a script, an expectation that failed, or a run that did.
type Error struct {
	File string
	Line int
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err) }
func (e *Error) Unwrap() error { return e.Err }

// script is a parsed script. Running it changes its buffers.
type script struct {
	path         string
	files        []string // all that were read
	buffers      names[buffer]
	virtualFiles map[string][]byte
	pipelines    []*pipelineDecl
	commands     []command
}

// command is a step of a script.
type command struct {
	line int
	run  func(*runner) error
}

type shader struct {
	name      string
	kind      string // as the script spells it: vertex, geometry, multi and so on
	format    string
	targetEnv string
	source    []byte
	path      string // of the file that holds the source
	line      int    // of the declaration
	offset    int    // the number of lines in that file before the source
}

// stage is a shader as one pipeline uses it.
type stage struct {
	shader       *shader
	entry        string
	constants    map[uint32]constant
	passes       []string
	subgroupSize int
}

// constant is the value of a SPECIALIZE.
type constant struct {
	field field
	bits  uint64
}

type slot struct{ set, binding uint32 }

// descriptor is one element of what is bound to a slot. With no kind, it is a null descriptor.
type descriptor struct {
	kind    spirv.DescriptorKind
	buffer  *buffer
	sampler *sampler.State
	level   int
	offset  int
	size    int            // negative for all that follows the offset
	format  texture.Format // of a texel buffer, if it is not the buffer's own
	aspect  texture.Aspect
	swizzle string
}

type attachment struct {
	buffer *buffer
	level  int
}

type vertexInput struct {
	buffer *buffer
	layout state.VertexBuffer
}

// pipelineDecl is a PIPELINE block.
type pipelineDecl struct {
	name        string
	line        int
	compute     bool
	stages      map[spirv.Stage]stage
	descriptors map[slot][]descriptor
	push        *buffer
	addressed   map[int]descriptor // by the high word of the device address
	robust      bool

	width, height int
	layers        int
	samples       int
	viewMask      uint32
	colors        []attachment // by location
	resolves      []*buffer
	depthStencil  *buffer
	vertexInputs  []vertexInput
	indices       *buffer
	feedback      [maxFeedback]descriptor
	fixed         state.Fixed
	dynamic       state.Dynamic
	blends        [maxLocation + 1]state.Blend

	clearColor   [4]int
	clearDepth   float32
	clearStencil uint8
}
