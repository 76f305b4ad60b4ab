package pipeline

import (
	"context"
	"strings"

	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/spirv"
)

// Debug says what to learn about a run. It changes no result.
type Debug struct {
	// Check looks for undefined behaviour and for the birth of NaNs, in every invocation.
	Check bool
	// Accept leaves out the findings that are known to be harmless.
	Accept Rules
	// Trace records each step of the chosen invocation.
	Trace bool
	// Print records the lines of debugPrintfEXT: in the chosen invocation if there is one, and otherwise in all.
	Print bool
	// Chosen is a pixel's x and y, a vertex's index and instance, or a global invocation ID.
	Chosen *[3]int
	// Stage is the stage of Chosen. If it is empty, every stage has a chosen invocation.
	Stage spirv.Stage
	// Only, unless it is empty, narrows a trace to these regions. Steps outside them do not count towards its limit.
	Only []Region
}

// Rules accept findings.
type Rules = diagnose.Rules

// ParseRules reads rules of the form KIND, PLACE or KIND@PLACE, as in "data race@sort.comp:40". Each text may have
// several, one on each line, and lines of comment that start with #.
func ParseRules(texts ...string) (Rules, error) {
	return diagnose.ParseRules("rules", strings.Join(texts, "\n"))
}

// A Region is the Function of that name with the calls of it, or else the lines from First to Last, of one File
// or of any.
type Region = diagnose.Region

// A Report is what debugging has learnt. It has a JSON form, String gives one for people, and Affected
// yields the pixels that have findings. Its fields are
//
//	Traces    []Trace // one for each fragment of the chosen pixel
//	Prints    []Print
//	Findings  []Finding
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
// reports on them once they have returned, even with an error. Such runs have programs of their own,
// which the context keeps.
func WithDebug(ctx context.Context, d Debug) (context.Context, func() *Report) {
	options := diagnose.Options{
		Check: d.Check, Mark: true, Accept: d.Accept, Trace: d.Trace, Print: d.Print, Chosen: d.Chosen,
		Stage: d.Stage, Only: d.Only,
	}
	if ctx == nil { // the run will refuse it
		return nil, diagnose.NewLog(options).Result
	}
	options.Recorder = diagnose.RecorderOf(ctx)
	log := diagnose.NewLog(options)
	return context.WithValue(ctx, debugKey{}, &program.Cache{Log: log}), log.Result
}

// queueOf returns the queue for a run, which reports to the context's log if it has one.
func queueOf(ctx context.Context, threads int) gpu.Queue {
	debug, _ := ctx.Value(debugKey{}).(*program.Cache)
	return gpu.Queue{Threads: threads, Debug: debug}
}
