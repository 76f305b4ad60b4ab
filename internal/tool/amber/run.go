package amber

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/spirv"
)

// maxFailures ends a script whose expectations keep failing, as they may in a REPEAT.
const maxFailures = 10

// Options say how scripts run.
type Options struct {
	// TargetEnv is for shaders that name none. If it is empty, they are compiled for spv1.0.
	TargetEnv string
	Pipeline  pipeline.Options
	// Check makes a script fail if its shaders have undefined behaviour.
	Check bool
	// Accept leaves harmless findings out of that.
	Accept pipeline.Rules
	// AcceptFiles are where the caller has read such rules. No output replaces them.
	AcceptFiles []string
	// Trace, if set, records the steps of one invocation in each draw and dispatch.
	Trace *Trace
	// Saves are written once every command has run, whether or not the expectations held.
	Saves []Save
	// Pictures lets a failed comparison of an image leave NAME.actual.png and NAME.diff.png beside the script.
	// The next run removes them.
	Pictures bool
}

// A Trace chooses an invocation, as [pipeline.Debug] does.
type Trace struct {
	Chosen [3]int
	// Stage, if it is empty, is the last one of the script's last pipeline.
	Stage spirv.Stage
	// Only, unless it is empty, narrows the trace.
	Only []pipeline.Region
	// Show gets the result, even of a script that fails.
	Show func(*pipeline.Report)
}

// Run runs the script in a file, and returns nil if every command ran and every expectation held.
// The error matches errors.ErrUnsupported if the script needs something that cannot run here.
func Run(ctx context.Context, path string, options Options) error {
	data, err := readFile(path, maxFileSize)
	if err != nil {
		return err
	}
	s, err := parse(path, data)
	if err != nil {
		return err
	}
	if len(s.commands) == 0 && len(s.pipelines) == 0 && len(options.Saves) == 0 {
		return fmt.Errorf("%s: the script compiles, runs and expects nothing", path)
	}
	s.files = append(s.files, options.AcceptFiles...)
	if err := s.checkSaves(options.Saves); err != nil {
		return err
	}
	if options.Pictures {
		s.removePictures()
	}
	if !options.Check && options.Trace == nil {
		return s.run(ctx, options)
	}
	return s.debug(ctx, options)
}

// debug runs the script with its shaders checked or traced.
func (s *script) debug(ctx context.Context, options Options) error {
	debug := pipeline.Debug{Check: options.Check, Accept: options.Accept}
	if t := options.Trace; t != nil {
		debug.Trace = true
		debug.Print = true
		debug.Chosen = &t.Chosen
		debug.Stage = cmp.Or(t.Stage, s.lastStage())
		debug.Only = t.Only
	}
	ctx, finish := pipeline.WithDebug(ctx, debug)
	failures := []error{s.run(ctx, options)}
	report := finish()
	if options.Trace != nil && !report.Recorded {
		options.Trace.Show(&pipeline.Report{Traces: report.Traces, Prints: report.Prints, Truncated: report.Truncated})
	}
	for _, finding := range report.Findings {
		failures = append(failures, fmt.Errorf("%s: %s", s.path, strings.TrimSpace(finding.String())))
	}
	for _, what := range report.Unchecked { // a script may well expect that a shader does not run
		failures = append(failures, fmt.Errorf("%s: not checked: %s", s.path, what))
	}
	return errors.Join(failures...)
}

// lastStage returns that of the last pipeline.
func (s *script) lastStage() (last spirv.Stage) {
	for _, d := range s.pipelines {
		for _, kind := range stageKinds {
			if d.stages[kind].shader != nil {
				last = kind
			}
		}
	}
	return last
}

// runner holds what has been built for a script so far.
type runner struct {
	*script
	ctx     context.Context
	options Options

	modules  map[moduleKey]*pipeline.Shader
	computes map[*pipelineDecl]*pipeline.Compute
	graphics map[graphicsKey]*pipeline.Graphics

	current     int // the line that is running
	failures    []error
	illustrated bool
}

var errEnough = errors.New("stopped, since too many expectations have failed")

func (s *script) run(ctx context.Context, options Options) error {
	r := &runner{
		script: s, ctx: ctx, options: options, modules: map[moduleKey]*pipeline.Shader{},
		computes: map[*pipelineDecl]*pipeline.Compute{}, graphics: map[graphicsKey]*pipeline.Graphics{},
	}
	err := r.compileAll()
	if err == nil {
		err = r.runAll(s.commands)
	}
	if err == nil || errors.Is(err, errEnough) {
		err = errors.Join(err, s.save(options.Saves))
	}
	if err != nil && len(r.failures) > 0 {
		err = errors.New(err.Error()) // a script that has failed is not merely unsupported
	}
	return errors.Join(append(r.failures, err)...)
}

func (r *runner) runAll(commands []command) error {
	for _, c := range commands {
		r.current = c.line
		err := context.Cause(r.ctx)
		if err == nil {
			err = c.run(r)
		}
		if _, located := errors.AsType[*Error](err); located {
			return err
		} else if err != nil {
			return &Error{r.path, c.line, err}
		}
	}
	return nil
}

// expect notes a failed check, and lets the script go on so that one run shows several.
func (r *runner) expect(check func() error) error {
	if err := check(); err != nil {
		if len(r.failures) == maxFailures {
			return errEnough
		}
		r.failures = append(r.failures, &Error{r.path, r.current, r.illustrate(err)})
	}
	return nil
}
