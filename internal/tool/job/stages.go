package job

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/state"
)

// A stageFile is the path that a flag gives for a stage.
type stageFile struct {
	stage spirv.Stage
	path  string
}

// stageFiles returns the stages that are given, in the order in which they run.
func (s *Spec) stageFiles() []stageFile {
	return slices.DeleteFunc([]stageFile{
		{spirv.Vertex, s.Vert}, {spirv.TessellationControl, s.Tesc}, {spirv.TessellationEvaluation, s.Tese},
		{spirv.Geometry, s.Geom}, {spirv.Fragment, s.Frag}, {spirv.Compute, s.Comp},
	}, func(f stageFile) bool { return f.path == "" })
}

// hasMiddleStages reports whether any shader comes between the vertex and fragment stages.
func (s *Spec) hasMiddleStages() bool { return cmp.Or(s.Tesc, s.Tese, s.Geom) != "" }

func (s *Spec) checkStages() error {
	isTraced := func(f stageFile) bool { return f.stage == s.Debug.Stage }
	switch {
	case s.hasMiddleStages() && s.Vert == "":
		return errors.New("--tesc, --tese and --geom need --vert")
	case (s.Tesc == "") != (s.Tese == ""):
		return errors.New("--tesc and --tese need each other")
	case s.Patch != 0 && s.Tesc == "":
		return errors.New("--patch needs --tesc and --tese")
	case s.Topology != nil && s.Tesc != "":
		return errors.New("tessellation takes patches; give their size with --patch, and no --topology")
	case s.Debug.Stage != "" && !slices.ContainsFunc(s.stageFiles(), isTraced):
		return fmt.Errorf("an invocation of the %s shader can be chosen only if that shader is given", s.Debug.Stage)
	}
	return nil
}

// geometryInputs has the topology that gives each kind of primitive to a geometry shader, and its vertices.
var geometryInputs = []struct {
	mode     grammar.ExecutionMode
	topology state.Topology
	vertices int
}{
	{grammar.ExecutionModeInputPoints, state.Points, 1},
	{grammar.ExecutionModeInputLines, state.Lines, 2},
	{grammar.ExecutionModeInputLinesAdjacency, state.LinesWithAdjacency, 4},
	{grammar.ExecutionModeInputTrianglesAdjacency, state.TrianglesWithAdjacency, 6},
}

// followStages takes the topology from the stage after the vertex shader. Without vertex data, one primitive is drawn.
func (d *draw) followStages(stages pipeline.Stages) error {
	vertices := d.call.Count
	switch {
	case stages.Control != nil:
		entry, err := stages.Control.EntryPoint(spirv.TessellationControl)
		if err != nil {
			return err
		}
		outputs, _ := entry.Mode(grammar.ExecutionModeOutputVertices)
		vertices = d.spec.Patch
		if vertices == 0 && len(outputs) == 0 {
			return errors.New("the control shader does not say how many vertices a patch has; give --patch")
		} else if vertices == 0 {
			vertices = int(outputs[0])
		}
		d.fixed.Topology, d.fixed.PatchVertices = state.Patches, vertices
	case stages.Geometry != nil && d.spec.Mesh == "":
		entry, err := stages.Geometry.EntryPoint(spirv.Geometry)
		if err != nil {
			return err
		}
		for _, input := range geometryInputs {
			if _, takes := entry.Mode(input.mode); takes {
				d.fixed.Topology, vertices = input.topology, input.vertices
			}
		}
	}
	if d.call.VertexBuffers == nil && d.call.Indices == nil {
		d.call.Count = vertices
	}
	return nil
}
