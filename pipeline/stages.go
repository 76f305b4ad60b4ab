package pipeline

import (
	"errors"
	"fmt"

	"github.com/spvrun/spvrun/internal/bind/stock"
	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/load/frontend"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/state"
)

// Stages are the shaders of a graphics pipeline, in the order in which they run. Those that it lacks are nil.
type Stages struct {
	Vertex *Shader
	// Control and Evaluation are the two tessellation shaders, which come together.
	Control, Evaluation *Shader
	Geometry            *Shader
	Fragment            *Shader
}

// analyze returns the shaders in the order in which they run. With no vertex shader, it makes a screen.
func (s Stages) analyze(standIns bool) (all []*lower.Shader, screen *stock.Screen, err error) {
	hasMiddle := s.Control != nil || s.Evaluation != nil || s.Geometry != nil
	switch {
	case s.Vertex == nil && hasMiddle:
		return nil, nil, errors.New("tessellation and geometry shaders need a vertex shader")
	case s.Vertex == nil && s.Fragment == nil:
		return nil, nil, errors.New("a graphics pipeline needs a vertex or a fragment shader")
	case (s.Control == nil) != (s.Evaluation == nil):
		return nil, nil, errors.New("tessellation needs both a control and an evaluation shader")
	}
	all, err = link(
		[]*Shader{s.Vertex, s.Control, s.Evaluation, s.Geometry, s.Fragment},
		[]spirv.Stage{
			spirv.Vertex, spirv.TessellationControl, spirv.TessellationEvaluation, spirv.Geometry, spirv.Fragment,
		},
		standIns)
	if err != nil {
		return nil, nil, err
	}
	if s.Vertex != nil {
		return all, nil, nil
	}
	fragment := all[0]
	if screen, err = stock.NewScreen(fragment.Entry); err != nil {
		return nil, nil, err
	}
	vertex, err := NewShader(screen.Vertex).analyze(spirv.Vertex)
	return []*lower.Shader{vertex, fragment}, screen, err
}

// link analyzes the stages that are not nil, once they are joined as their languages would join them.
func link(shaders []*Shader, kinds []spirv.Stage, standIns bool) (all []*lower.Shader, err error) {
	var compiled []*Shader
	var entries []*spirv.EntryPoint
	for i, shader := range shaders {
		if shader == nil {
			continue
		}
		shader, entry, err := shader.resolve(kinds[i])
		if err != nil {
			return nil, err
		}
		compiled, entries = append(compiled, shader), append(entries, entry)
	}
	if entries, err = frontend.Link(entries, standIns); err != nil {
		return nil, err
	}
	for i, entry := range entries {
		analyzed, err := compiled[i].specialize(entry)
		if err != nil {
			return nil, err
		}
		all = append(all, analyzed)
	}
	return all, nil
}

// programs returns the engine's form of analyzed stages.
func (c *common) programs(stages []*lower.Shader) (shaders gpu.Shaders) {
	for _, s := range stages {
		switch s.Entry.Stage() {
		case spirv.Vertex:
			shaders.Vertex = c.program(s)
		case spirv.TessellationControl:
			shaders.Control = c.program(s)
		case spirv.TessellationEvaluation:
			shaders.Evaluation = c.program(s)
		case spirv.Geometry:
			shaders.Geometry = c.program(s)
		default:
			shaders.Fragment = c.program(s)
		}
	}
	return shaders
}

// geometryInputs has the kind of primitive that each topology gives a geometry shader.
var geometryInputs = map[state.Topology]grammar.ExecutionMode{
	state.Points:                     grammar.ExecutionModeInputPoints,
	state.Lines:                      grammar.ExecutionModeInputLines,
	state.LineStrip:                  grammar.ExecutionModeInputLines,
	state.Triangles:                  grammar.ExecutionModeTriangles,
	state.TriangleStrip:              grammar.ExecutionModeTriangles,
	state.TriangleFan:                grammar.ExecutionModeTriangles,
	state.LinesWithAdjacency:         grammar.ExecutionModeInputLinesAdjacency,
	state.LineStripWithAdjacency:     grammar.ExecutionModeInputLinesAdjacency,
	state.TrianglesWithAdjacency:     grammar.ExecutionModeInputTrianglesAdjacency,
	state.TriangleStripWithAdjacency: grammar.ExecutionModeInputTrianglesAdjacency,
}

// checkPrimitives makes sure that the stage after the vertex shader takes what the topology gives.
func checkPrimitives(fixed *state.Fixed, stages []*lower.Shader) error {
	next := stages[min(1, len(stages)-1)]
	tessellates := next.Entry.Stage() == spirv.TessellationControl
	switch {
	case tessellates && fixed.Topology != state.Patches:
		return errors.New("tessellation shaders take patches, but the topology is another")
	case !tessellates && fixed.Topology == state.Patches:
		return errors.New("patches need tessellation shaders")
	case tessellates && (fixed.PatchVertices < 1 || fixed.PatchVertices > lower.MaxPatchVertices):
		return fmt.Errorf("a patch has %d vertices; it must have from 1 to %d",
			fixed.PatchVertices, lower.MaxPatchVertices)
	case next.Entry.Stage() == spirv.Geometry && next.Modes.Input != geometryInputs[fixed.Topology]:
		return fmt.Errorf("the geometry shader takes %v, but the topology gives %v",
			next.Modes.Input, geometryInputs[fixed.Topology])
	}
	return nil
}
