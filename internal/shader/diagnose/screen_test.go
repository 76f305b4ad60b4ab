package diagnose_test

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

// renderPure shades 3 × 3 pixels with pure.frag. Its loop fits the limit once, but not if a second run counted too.
func renderPure(ctx context.Context, options pipeline.Options, variant int, bug bool) error {
	options.MaxLoops = 100
	g := must(pipeline.NewGraphics(nil, load("pure.frag", variant, bug), state.Fixed{}, options))
	return g.Render(ctx, g.NewBindings(), must(texture.New(texture.RG32F, texture.Shape{Width: 3, Height: 3})))
}

func drawPure(t *testing.T, variant int, bug bool, debug pipeline.Debug) *pipeline.Report {
	t.Helper()
	return onEveryEngine(t, debug, func(s session) error { return renderPure(s.ctx, s.options, variant, bug) })
}

func TestFindingsInAScreenedShader(t *testing.T) {
	testBugs(t, drawPure, []bugCase{
		0: {diagnose.Uninitialised, "", [3]int{1, 0}, 3, ""},
		1: {diagnose.Domain, "sqrt", [3]int{2, 0}, 3, "operand -1"},
		2: {diagnose.NaN, "CASE == 2", [3]int{0, 1}, 1, "operands 0, 0"}, // the minimum hides it
		3: {diagnose.Infinity, "exp", [3]int{1, 0}, 6, "operand 100"},
	})
}

// A trace turns the screen off.
func TestTheScreenChangesNoFinding(t *testing.T) {
	for _, variant := range []int{0, 1, 2, 3, 5} {
		screened := drawPure(t, variant, true, pipeline.Debug{Check: true}).Findings
		traced := drawPure(t, variant, true, pipeline.Debug{Check: true, Trace: true, Chosen: &[3]int{}}).Findings
		if len(screened) == 0 || !reflect.DeepEqual(screened, traced) {
			t.Errorf("case %d has %v, but with a trace %v", variant, screened, traced)
		}
	}
}

func TestAFindingThatKeepsALoopFromEndingIsReported(t *testing.T) {
	for _, engine := range pipeline.Engines() {
		ctx, report := pipeline.WithDebug(t.Context(), pipeline.Debug{Check: true})
		err := renderPure(ctx, pipeline.Options{Engine: engine}, 4, true)
		findings := report().Findings
		if !errors.Is(err, pipeline.ErrLoopLimit) || len(findings) != 1 || !strings.Contains(findings[0].Source, "while") {
			t.Errorf("%v: got the error %v and the findings %v", engine, err, findings)
		}
	}
}
