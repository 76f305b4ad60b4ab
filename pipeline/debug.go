package pipeline

import (
	"context"

	"github.com/spvrun/spvrun/internal/gpu/render"
	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/spirv"
)

// Debug says what to learn about a run. It changes no result.
type Debug struct {
	// Check looks for undefined behaviour and for the birth of NaNs, in every invocation.
	Check bool
	// Trace records each step of the chosen invocation.
	Trace bool
	// Print records the lines of debugPrintfEXT: in the chosen invocation if there is one, and otherwise in all.
	Print bool
	// Chosen is a pixel's x and y, a vertex's index and instance, or a global invocation ID.
	Chosen *[3]int
	// Stage is the stage of Chosen. If it is empty, every stage has a chosen invocation.
	Stage spirv.Stage
}

// A Report is what debugging has learnt. It has a JSON form, String gives one for people, and Affected
// yields the pixels that have findings. Its fields are
//
//	Traces    []Trace // one for each fragment of the chosen pixel
//	Prints    []Print
//	Findings  []Finding
//	NeverRan  []string // shaders of which a check saw no invocation
//	Unchecked []string // what else it could not look at
//	Truncated bool    // steps or prints were left out
type Report = diagnose.Result

// A Trace has the Steps of one Invocation, each with a Name, a Value and Where it was made.
type Trace = diagnose.Trace

// A Print is the Text that an Invocation printed, and Where.
type Print = diagnose.Print

// A Finding is undefined behaviour, or the birth of a NaN or an infinity, at one instruction. It has a Kind and
// a Message, says Where that is, and gives the Count of invocations with the First and its Operands.
type Finding = diagnose.Finding

type debugKey struct{}

// WithDebug returns a context in which draws, dispatches and calls are instrumented, and a function that
// reports on them once they have returned, even with an error. Such runs compile their programs anew.
func WithDebug(ctx context.Context, d Debug) (context.Context, func() *Report) {
	log := diagnose.NewLog(diagnose.Options{Check: d.Check, Trace: d.Trace, Print: d.Print, Chosen: d.Chosen, Stage: d.Stage})
	if ctx != nil {
		ctx = context.WithValue(ctx, debugKey{}, log)
	}
	return ctx, log.Result
}

// logOf returns the log that a run reports to, or nil.
func logOf(ctx context.Context) *diagnose.Log {
	log, _ := ctx.Value(debugKey{}).(*diagnose.Log)
	return log
}

// instrument returns the draws with pipelines that report to log, unless that is nil.
func instrument(log *diagnose.Log, plain []render.Draw, pipelines ...*Graphics) (draws []render.Draw, err error) {
	if log == nil {
		return plain, nil
	}
	instrumented := map[*render.Pipeline]*render.Pipeline{}
	for _, g := range pipelines {
		config := g.config
		config.Log = log
		config.Vertex = g.config.Vertex.Instrumented(log, g.config.Fragment)
		config.Fragment = g.config.Fragment.Instrumented(log, g.config.Vertex)
		if instrumented[g.renderer], err = render.NewPipeline(config); err != nil {
			return nil, err
		}
	}
	for _, draw := range plain {
		draw.Pipeline = instrumented[draw.Pipeline]
		draws = append(draws, draw)
	}
	return draws, nil
}
