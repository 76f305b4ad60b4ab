package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spvrun/spvrun/internal/bind/marshal"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/spirv"
)

// A Console is where a job's text goes.
type Console struct {
	Out io.Writer
	// Progress, if set, is called after each frame of a sequence.
	Progress func(done, total int)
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

type job struct {
	*Spec
	*inputs
	runner
	bindings    *pipeline.Bindings
	callsPrintf bool
	findings    error // of the first frame that had any
	// elapsed is the time of the first frame: from SPIR-V to results, with the preparing of textures but
	// without reading inputs or allocating targets.
	elapsed time.Duration
}

// Run carries out a job that has passed [Spec.Check].
func Run(ctx context.Context, s *Spec, console Console) error {
	j := &job{Spec: s}
	if err := s.checkOutputs(); err != nil {
		return err
	}
	if err := abandonable(ctx, func() error { return j.prepare(ctx) }); err != nil {
		return withRemedy(err)
	}
	for frame := range max(s.Frames, 1) {
		if err := j.runFrame(ctx, frame, console.Out); err != nil {
			return withRemedy(err)
		}
		if s.Frames > 0 && console.Progress != nil {
			console.Progress(frame+1, s.Frames)
		}
	}
	if s.Bench > 0 {
		return cmp.Or(j.bench(ctx, console.Out), j.findings)
	}
	return j.findings
}

// abandonable waits for work, which writes no files, unless ctx is done first.
func abandonable(ctx context.Context, work func() error) error {
	const grace = 20 * time.Millisecond // for work that watches ctx to end its child processes
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		err = work()
	}()
	select {
	case <-done:
		return err
	case <-ctx.Done():
	}
	select {
	case <-done:
	case <-time.After(grace):
	}
	return ctx.Err()
}

func (j *job) timed(work func() error) error {
	start := time.Now()
	err := work()
	j.elapsed += time.Since(start)
	return err
}

func (j *job) prepare(ctx context.Context) (err error) {
	if j.inputs, err = j.load(ctx); err != nil {
		return err
	}
	if err := j.timed(j.build); err != nil {
		return err
	}
	if d, ok := j.runner.(*draw); ok {
		if err := d.allocate(); err != nil {
			return err
		}
	}
	j.bindings = j.NewBindings()
	if err := j.bind(); err != nil {
		return err
	}
	if j.Bench > 0 {
		runtime.GC() // of what loading left
	}
	return cmp.Or(j.checkSaves(), j.checkDebug())
}

func (j *job) build() error {
	shaders, err := j.parse()
	if err != nil {
		return err
	}
	if j.Comp == "" {
		j.runner, err = newDraw(j.Spec, j.inputs, shaders[spirv.Vertex], shaders[spirv.Fragment])
		return err
	}
	c, err := pipeline.NewCompute(shaders[spirv.Compute], j.Options)
	j.runner = dispatch{c, j.Groups}
	return err
}

// parse decodes the shaders, and gives each the entry point and the constants that it has.
func (j *job) parse() (map[spirv.Stage]*pipeline.Shader, error) {
	shaders := map[spirv.Stage]*pipeline.Shader{}
	entries, constants := newOffers(len(j.Entries)), newOffers(len(j.Constants))
	for _, f := range j.shaders {
		modules, err := spirv.Parse(f.path, f.data)
		if err != nil {
			return nil, err
		}
		shader := pipeline.NewShader(modules...)
		j.callsPrintf = j.callsPrintf || callsPrintf(modules)
		for i, name := range j.Entries {
			if _, err := shader.WithEntry(name).EntryPoint(f.stage); entries.taken(i, err) {
				shader = shader.WithEntry(name)
			}
		}
		for i, c := range j.Constants {
			if constants.taken(i, hasConstant(shader, f.stage, c.Name)) {
				shader = shader.WithConstant(c.Name, c.Value)
			}
		}
		shaders[f.stage] = shader
	}
	if err := entries.refused(); err != nil {
		return nil, err
	}
	return shaders, constants.refused()
}

func hasConstant(shader *pipeline.Shader, stage spirv.Stage, name string) error {
	entry, err := shader.EntryPoint(stage)
	if err != nil {
		return err
	}
	_, err = marshal.FindConstant(entry, name)
	return err
}

// offers records, for things that are offered to every stage, whether any took each.
type offers struct {
	accepted []bool
	refusals []error
}

func newOffers(n int) offers { return offers{make([]bool, n), make([]error, n)} }

func (o offers) taken(i int, refusal error) bool {
	o.accepted[i], o.refusals[i] = o.accepted[i] || refusal == nil, errors.Join(o.refusals[i], refusal)
	return refusal == nil
}

func (o offers) refused() error {
	if i := slices.Index(o.accepted, false); i >= 0 {
		return o.refusals[i]
	}
	return nil
}

func (j *job) runFrame(ctx context.Context, frame int, out io.Writer) error {
	if err := j.setValues(frame); err != nil {
		return err
	}
	debugged, collect := j.debug(ctx)
	err := abandonable(ctx, func() error { return j.timed(func() error { return j.frame(debugged, j.bindings) }) })
	if ctx.Err() != nil {
		return ctx.Err()
	}
	report := collect()
	if err := cmp.Or(err, j.writeReport(out, report, err == nil)); err != nil {
		return err
	}
	if d, draws := j.runner.(*draw); draws {
		if err := d.paint(report); err != nil {
			return err
		}
	}
	if j.prints() {
		return j.print(out)
	}
	j.findings = cmp.Or(j.findings, verdict(report))
	return j.save(ctx, frame)
}

func (j *job) print(out io.Writer) error {
	lines, err := j.describe()
	if err != nil {
		return err
	}
	if lines = append(lines, j.describeWritten()...); len(lines) == 0 && !j.callsPrintf {
		lines = []string{"the shader ran; it has no outputs and writes no buffer"}
	}
	return writeLines(out, lines)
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
