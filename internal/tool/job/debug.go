package job

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/texture"
)

// debug returns the context for one frame, and what gives its report, which is nil if nothing is instrumented.
func (j *job) debug(ctx context.Context) (context.Context, func() *pipeline.Report) {
	d := j.Debug
	d.Print = j.callsPrintf && j.Bench == 0
	if !d.Check && !d.Trace && !d.Print && !j.JSON {
		return ctx, func() *pipeline.Report { return nil }
	}
	stages := j.Info().Stages
	d.Stage = cmp.Or(d.Stage, stages[len(stages)-1].Stage)
	return pipeline.WithDebug(ctx, d)
}

func callsPrintf(modules []*spirv.Module) bool {
	return slices.ContainsFunc(modules, func(m *spirv.Module) bool {
		for i := range m.Instructions {
			in := &m.Instructions[i]
			switch {
			case in.Op == grammar.OpMemoryModel: // imports come before it
				return false
			case in.Op == grammar.OpExtInstImport && m.Text(in.Result) == spirv.SetDebugPrintf:
				return true
			}
		}
		return false
	})
}

// checkDebug refuses a report that can only be empty.
func (j *job) checkDebug() error {
	if j.JSON && j.Bench == 0 && !j.Debug.Check && !j.Debug.Trace && !j.callsPrintf {
		return errors.New("--json has nothing to print without --trace, --check or a shader that calls debugPrintfEXT")
	}
	if err := j.checkRegions(); err != nil {
		return err
	}
	d := j.draw
	at := j.Debug.Chosen
	if at != nil && d != nil && d.fragment() != nil && j.Debug.Stage == "" && (at[0] >= d.width || at[1] >= d.height) {
		return fmt.Errorf("pixel %d,%d is outside the target of %dx%d", at[0], at[1], d.width, d.height)
	}
	return nil
}

// checkRegions refuses to narrow a trace to code that no shader has.
func (j *job) checkRegions() error {
	for _, region := range j.Debug.Only {
		switch {
		case slices.ContainsFunc(j.modules, region.IsIn):
		case region.Function != "":
			return fmt.Errorf("--trace-function: no shader has a function %s", region.Function)
		default:
			return fmt.Errorf("--trace-lines: no shader has code at %v; lines need debug information", region)
		}
	}
	return nil
}

// writeReport prints a report. What is absent from that of an unfinished run proves nothing.
func (j *job) writeReport(w io.Writer, r *pipeline.Report, finished bool) error {
	switch {
	case r == nil || j.Bench > 0:
		return nil
	case j.JSON:
		e := json.NewEncoder(w)
		e.SetIndent("", "  ")
		e.SetEscapeHTML(false)
		return e.Encode(r)
	}
	var lines []string
	switch {
	case !finished || !j.Debug.Trace || len(r.Traces) > 0 || r.Recorded:
	case len(j.Debug.Only) > 0:
		lines = append(lines, "no invocation ran that part of the shader there")
	default:
		lines = append(lines, "no invocation ran there")
	}
	if text := r.String(); text != "" {
		lines = append(lines, text)
	}
	if finished && j.Debug.Check && verdict(r) == nil {
		lines = append(lines, "no findings")
	}
	return writeLines(w, lines)
}

// verdict fails if the check found anything, or could not look at everything.
func verdict(r *pipeline.Report) error {
	switch {
	case r == nil || len(r.Findings)+len(r.Gaps()) == 0:
		return nil
	case len(r.Findings) == 0:
		return errors.New(r.Gaps()[0])
	}
	first := r.Findings[0]
	if len(r.Findings) == 1 {
		return fmt.Errorf("1 finding: %s: %s: %s", first.Where, first.Kind, first.Message)
	}
	return fmt.Errorf("%d findings; the first: %s: %s: %s", len(r.Findings), first.Where, first.Kind, first.Message)
}

// paint turns the pixels that have findings magenta, in the first colour target.
func (d *draw) paint(r *pipeline.Report) error {
	if r == nil || len(r.Findings) == 0 || !d.spec.saves(FirstTarget) || d.coversFaces {
		return nil
	}
	target := d.pass.Target.Colors[0].Texture
	mark, err := texture.FromFloats(target.Format(), texture.Shape{Width: 1}, []float32{1, 0, 1, 1})
	if err != nil {
		return err
	}
	texels, magenta := target.Bytes(0), mark.Bytes(0)
	for x, y := range r.Affected() {
		if x >= 0 && x < d.width && y >= 0 && y < d.height {
			copy(texels[(y*d.width+x)*len(magenta):], magenta)
		}
	}
	return target.SetBytes(0, texels)
}
