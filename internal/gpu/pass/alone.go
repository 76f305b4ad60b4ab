package pass

import (
	"context"
	"slices"

	"github.com/spvrun/spvrun/internal/gpu/stage"
	"github.com/spvrun/spvrun/internal/shader/lower"
)

// Vertices holds what a vertex shader wrote.
type Vertices struct {
	// Outputs names the words of a vertex. Their Values are unset.
	Outputs []lower.Output
	// Words has, for each instance and each vertex or index of the draw in turn, stage.BuiltInWords and then the
	// Outputs. Indices that restart a primitive are left out.
	Words []uint32
}

// RunVertices runs the vertex stage of a draw alone, and returns the outputs of up to keep invocations.
func RunVertices(ctx context.Context, d *Draw, keep int, options Options) (*Vertices, error) {
	program, err := d.Pipeline.VertexAlone(&stage.Request{Input: d.Input, Bindings: d.Bindings, Debug: options.Debug})
	if err != nil {
		return nil, err
	}
	const runSize = 1024
	result := &Vertices{Outputs: program.Outputs}
	run := new(stage.VertexRun)
	m := program.NewMachine()
	records := make([]uint32, int(min(runSize, d.Count))*program.RecordWords)
	for instance := uint32(0); instance < d.Instances && d.Count > 0; instance++ {
		for done := uint32(0); done < d.Count; done += min(runSize, d.Count-done) {
			run.Params = d.vertexParams(instance, 0)
			run.Params.Listed = 1
			run.Count = len(d.appendIndices(run.List[0][:0], done, min(runSize, d.Count-done)))
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if err := program.Run(ctx, m, d.sources(), run, stage.Output{Records: records}); err != nil {
				return nil, err
			}
			kept := min(run.Count, keep)
			result.Words = append(result.Words, records[:kept*program.RecordWords]...)
			keep -= kept
		}
	}
	return result, nil
}

// appendIndices appends to an empty list the indices at count positions from first, leaving out restart indices.
func (d *Draw) appendIndices(list []uint32, first, count uint32) []uint32 {
	for i := range count {
		list = append(list, first+i)
	}
	d.lookUp(list)
	if !d.restarts() {
		return list
	}
	restart := ^uint32(0) >> (32 - 8*d.IndexSize)
	return slices.DeleteFunc(list, func(index uint32) bool { return index == restart })
}
