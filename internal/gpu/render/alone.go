package render

import (
	"context"
	"fmt"

	"github.com/spvrun/spvrun/internal/shader/lower"
)

// Vertices holds what a vertex shader wrote.
type Vertices struct {
	// Outputs names the words of a vertex. Their Values are unset.
	Outputs []lower.Output
	// Words has, for each instance and each vertex or index of the draw in turn: the four words of Position,
	// PointSize, and then the Outputs. Indices that restart a primitive are left out.
	Words []uint32
}

// BuiltInWords is the number of words in front of each vertex's Outputs.
const BuiltInWords = 5

// RunVertices runs the vertex stage of a draw alone, and returns the outputs of up to keep invocations.
func RunVertices(ctx context.Context, draw *Draw, keep int) (*Vertices, error) {
	if err := checkDraw(draw); err != nil {
		return nil, fmt.Errorf("draw: %w", err)
	}
	program, err := draw.Pipeline.vertexProgram(vertexKey{draw.Vertex.Key(), true}, draw.Vertex)
	if err != nil {
		return nil, err
	}
	const runSize = 1024
	result, run, m := &Vertices{Outputs: program.outputs}, new(vertexRun), program.NewMachine()
	records := make([]uint32, min(runSize, draw.Count)*program.recordWords)
	if log := draw.Pipeline.config.Log; log != nil {
		m.OnReport = log.Handler()
	}
	for instance := 0; instance < draw.Instances && draw.Count > 0; instance++ {
		for done := 0; done < draw.Count; done += min(runSize, draw.Count-done) {
			count := 0
			for i := range min(runSize, draw.Count-done) {
				if position := draw.First + done + i; !draw.restartsAt(position) {
					run.list[0][count] = draw.index(position)
					count++
				}
			}
			run.setListed(draw, count, instance, 1)
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if err := program.run(ctx, m, draw, run, records); err != nil {
				return nil, program.explain(err)
			}
			kept := min(count, max(keep, 0))
			result.Words, keep = append(result.Words, records[:kept*program.recordWords]...), keep-kept
		}
	}
	return result, nil
}
