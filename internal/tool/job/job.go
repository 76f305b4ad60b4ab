package job

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"runtime"
	"strings"

	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/spirv"
)

// A Console is where a job's text goes.
type Console struct {
	Out io.Writer
	// Notes is told what was assumed. It is standard error.
	Notes io.Writer
	// Data gets the results that are saved to [StandardOutput].
	Data io.Writer
	// Progress, if set, is called after each frame of a sequence.
	Progress func(done, total int)
}

func (c Console) note(format string, args ...any) {
	if c.Notes != nil {
		_, _ = fmt.Fprintf(c.Notes, format+"\n", args...) // a note is no result
	}
}

// A runner is the part of a job that differs between draws and dispatches.
type runner interface {
	NewBindings() *pipeline.Bindings
	Info() pipeline.Info
	// frame does all the work of one frame.
	frame(ctx context.Context, b *pipeline.Bindings) error
	// describe returns the stage's outputs as text.
	describe() ([]string, error)
}

// A session is what the jobs of one run share.
type session struct {
	Console
	files *fileSet
	// firstFrame is the time from SPIR-V to results, with the preparing of textures but without reading inputs
	// or allocating targets.
	firstFrame stopwatch
}

// A job is one draw or dispatch. A toy has one for each pass.
type job struct {
	*Spec
	*session
	inputs
	runner
	toyPass
	draw        *draw // the runner, or nil if that is a dispatch
	bindings    *pipeline.Bindings
	modules     []*spirv.Module // of all its stages
	callsPrintf bool
	findings    error // of the first frame that had any
}

// Run carries out a job that has passed [Spec.Check].
func Run(ctx context.Context, s *Spec, console Console) error {
	return withRemedy(run(ctx, s, &session{Console: console, files: new(fileSet)}))
}

func run(ctx context.Context, s *Spec, shared *session) error {
	j := &job{Spec: s, session: shared}
	if err := j.prepare(ctx); err != nil {
		return err
	}
	out := j.newOutputs()
	for frame := range s.Skip {
		if err := j.skipFrame(ctx, frame); err != nil {
			return err
		}
	}
	for done := range max(s.Frames, 1) {
		if err := j.runFrame(ctx, s.Skip+done, out); err != nil {
			return err
		}
		if s.Frames > 0 && j.Progress != nil {
			j.Progress(done+1, s.Frames)
		}
	}
	if s.Bench > 0 {
		return cmp.Or(j.bench(ctx), j.findings)
	}
	return j.findings
}

// prepare does all that comes before the first frame, for the job and for the passes before it.
func (j *job) prepare(ctx context.Context) error {
	if err := j.checkOutputs(j.Skip); err != nil { // before any long work
		return err
	}
	if err := j.readAcceptFiles(); err != nil {
		return err
	}
	if err := j.readAndCompile(ctx); err != nil {
		return err
	}
	for _, each := range j.withPasses() { // the picture first, since the others take its size
		if err := each.setUp(j); err != nil {
			return err
		}
	}
	if j.Bench > 0 {
		runtime.GC() // of what loading left
	}
	return cmp.Or(j.checkSaves(), j.checkDebug(), j.checkOutputs(j.Skip))
}

// readAndCompile compiles last, since a toy's textures decide the types of its channels.
func (j *job) readAndCompile(ctx context.Context) error {
	if err := j.readShaders(); err != nil {
		return err
	}
	if err := j.load(ctx); err != nil {
		return err
	}
	return j.compile(ctx)
}

func (j *job) setUp(picture *job) error {
	if j != picture {
		j.fitTo(picture)
	}
	if err := j.firstFrame.time(j.build); err != nil {
		return err
	}
	j.bindings = j.NewBindings()
	if err := j.bind(); err != nil {
		return err
	}
	if j.draw == nil {
		return nil
	}
	if err := j.draw.supplyModel(j); err != nil { // its textures decide the targets' colour space
		return err
	}
	return j.draw.allocate()
}

func (j *job) build() error {
	shaders, err := j.parse()
	if err != nil {
		return err
	}
	if j.Comp == "" {
		j.draw, err = newDraw(j, pipeline.Stages{
			Vertex: shaders[spirv.Vertex], Geometry: shaders[spirv.Geometry], Fragment: shaders[spirv.Fragment],
			Control: shaders[spirv.TessellationControl], Evaluation: shaders[spirv.TessellationEvaluation],
		})
		j.runner = j.draw
		return err
	}
	c, err := pipeline.NewCompute(shaders[spirv.Compute], j.Options)
	j.runner = dispatch{c, j.Groups}
	return err
}

// skipFrame runs a frame for the sake of what carries over to the next.
func (j *job) skipFrame(ctx context.Context, frame int) error {
	if err := j.startFrame(frame); err != nil {
		return err
	}
	return j.runAll(ctx, ctx, nil)
}

func (j *job) startFrame(frame int) error {
	for _, each := range j.withPasses() {
		if err := each.setValues(frame); err != nil {
			return err
		}
	}
	if frame == 0 {
		return nil
	}
	return j.rewind()
}

// runAll runs a toy's earlier passes, and then the job itself under its own context.
func (j *job) runAll(ctx, debugged context.Context, findings *[]pipeline.Finding) error {
	if err := j.runPasses(ctx, findings); err != nil {
		return err
	}
	return j.frame(debugged, j.bindings)
}

func (j *job) runFrame(ctx context.Context, frame int, out *outputs) error {
	if err := j.startFrame(frame); err != nil {
		return err
	}
	var ofPasses []pipeline.Finding
	debugged, collect := j.debug(ctx)
	err := j.firstFrame.time(func() error { return j.runAll(ctx, debugged, &ofPasses) })
	if ctx.Err() != nil {
		return ctx.Err()
	}
	report := collect()
	if len(ofPasses) > 0 {
		report.Findings = append(ofPasses, report.Findings...)
	}
	if err := cmp.Or(err, j.writeReport(j.Out, report, err == nil)); err != nil {
		return err
	}
	if j.draw != nil {
		if err := j.draw.paint(report); err != nil {
			return err
		}
	}
	if j.prints() {
		return j.print()
	}
	j.findings = cmp.Or(j.findings, verdict(report))
	return out.save(ctx, frame)
}

// rewind makes the targets that were loaded what their files have again.
func (j *job) rewind() error {
	if j.draw != nil {
		return j.draw.rewind()
	}
	return nil
}

func (j *job) print() error {
	lines, err := j.describe()
	if err != nil {
		return err
	}
	lines = append(lines, j.describeWritten()...)
	if len(lines) == 0 && !j.callsPrintf {
		lines = []string{"the shader ran; it has no outputs and writes no buffer"}
	}
	return writeLines(j.Out, lines)
}

func writeLines(w io.Writer, lines []string) (err error) {
	if len(lines) > 0 {
		_, err = fmt.Fprintln(w, strings.Join(lines, "\n"))
	}
	return err
}

type dispatch struct {
	*pipeline.Compute
	groups [3]int
}

func (d dispatch) frame(ctx context.Context, b *pipeline.Bindings) error {
	return d.Dispatch(ctx, b, d.groups[0], d.groups[1], d.groups[2])
}

func (dispatch) describe() ([]string, error) { return nil, nil }
