// Package render runs draws: the vertex stage, rasterization, the fragment stage and the operations on
// attachments, tile by tile.
package render

import (
	"context"

	"github.com/spvrun/spvrun/internal/binding"
	"github.com/spvrun/spvrun/internal/interp"
	"github.com/spvrun/spvrun/internal/ir"
	"github.com/spvrun/spvrun/internal/lower"
	"github.com/spvrun/spvrun/state"
)

// Config describes a graphics pipeline.
type Config struct {
	// Fragment may be nil, for a pass that draws depth alone or for [RunVertices].
	Vertex, Fragment *lower.Shader
	State            state.Fixed
	Engine           interp.Engine
	SubgroupSize     int
	LoopLimit        uint32
	// ZeroInputs feeds zeros to inputs that nothing supplies, which are otherwise an error.
	ZeroInputs bool
	// Lower, if set, is called in place of shader.Lower, so that it can add instrumentation.
	// It may be called for both stages at once.
	Lower func(shader *lower.Shader, b *ir.Builder, config lower.Config) (*lower.Outputs, error)
}

// A Pipeline compiles programs as draws need them, for each kind of target and of resources, and keeps
// them. It is safe for concurrent use.
type Pipeline struct{}

// NewPipeline checks the state and that the stages fit together. It compiles nothing.
func NewPipeline(config Config) (*Pipeline, error) { panic("soon") }

// SteppedOps returns how many instructions of the programs built so far native code leaves to the interpreter.
func (p *Pipeline) SteppedOps() int { panic("soon") }

// A Draw is one draw call.
type Draw struct {
	Pipeline *Pipeline
	// Vertex and Fragment are the resources of each stage. Draws that share a pointer are batched together.
	Vertex, Fragment *binding.Bound
	VertexBuffers    [][]byte
	// Indices makes the draw an indexed one, unless it is nil.
	Indices   []byte
	IndexType state.IndexType
	// First and Count select vertices, or indices. BaseVertex is added to each index.
	First, Count, BaseVertex int
	// Instances is taken as it is: zero draws nothing.
	FirstInstance, Instances int
	Dynamic                  state.Dynamic
	// OnReport gets the reports of instrumentation, with the shader that made them. The pass then runs on one
	// thread, in primitive order.
	OnReport func(shader *lower.Shader, report interp.Report) error
}

// Run clears or loads the target, makes the draws in order, and stores and resolves the result.
// It checks everything before it writes anything.
func Run(ctx context.Context, threads int, target *state.Target, draws []Draw) error { panic("soon") }

// Vertices holds what a vertex shader wrote.
type Vertices struct {
	// Outputs names the words of a vertex. Their Values are unset.
	Outputs []lower.Output
	// Words has, for each instance and each vertex or index of the draw in turn: the four words of Position,
	// PointSize, and then the Outputs.
	Words []uint32
}

// BuiltInWords is the number of words in front of each vertex's Outputs.
const BuiltInWords = 5

// RunVertices runs the vertex stage of a draw alone, and returns the outputs of up to keep invocations.
func RunVertices(ctx context.Context, draw *Draw, keep int) (*Vertices, error) { panic("soon") }
