package diagnose_test

import (
	"context"
	"image"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/sampler"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func load(file string, variant int, bug bool) *pipeline.Shader {
	return must(pipeline.LoadShader("testdata/"+file+".spv")).WithConstant("CASE", variant).WithConstant("BUG", bug)
}

// A session is what a debugged run on one engine needs.
type session struct {
	ctx     context.Context
	options pipeline.Options
}

// onEveryEngine returns the report of work, and checks that it is the same on all.
func onEveryEngine(t *testing.T, debug pipeline.Debug, work func(session) error) (first *pipeline.Report) {
	t.Helper()
	for _, engine := range pipeline.Engines() {
		ctx, result := pipeline.WithDebug(t.Context(), debug)
		if err := work(session{ctx, pipeline.Options{Engine: engine}}); err != nil {
			t.Fatal(err)
		}
		report := result()
		if first == nil {
			first = report
		} else if !reflect.DeepEqual(report, first) {
			t.Errorf("%v reports\n%v\nbut the first engine\n%v", engine, report, first)
		}
	}
	return first
}

func stripes() *texture.Texture {
	return must(texture.FromFloats(texture.R32F, texture.Shape{Width: 8},
		slices.Repeat([]float32{1, 0, 0, 1, 3, 0, 0, 1}, 4)))
}

// dispatch runs two workgroups of bugs.comp.
func dispatch(t *testing.T, variant int, bug bool, debug pipeline.Debug) *pipeline.Report {
	t.Helper()
	return onEveryEngine(t, debug, func(s session) error {
		c := must(pipeline.NewCompute(load("bugs.comp", variant, bug), s.options))
		b := c.NewBindings()
		b.Buffer("0:0", make([]byte, 4+4*15))
		b.Texture("picture", stripes())
		return c.Dispatch(s.ctx, b, 2, 1, 1)
	})
}

// draw shades 3 × 3 pixels with bugs.frag.
func draw(t *testing.T, variant int, bug bool, debug pipeline.Debug) *pipeline.Report {
	t.Helper()
	return drawFiltered(t, variant, bug, debug, sampler.Nearest)
}

func drawFiltered(t *testing.T, variant int, bug bool, debug pipeline.Debug,
	minFilter sampler.Filter) *pipeline.Report {
	t.Helper()
	return onEveryEngine(t, debug, func(s session) error {
		g := must(pipeline.NewGraphics(nil, load("bugs.frag", variant, bug), state.Fixed{}, s.options))
		b := g.NewBindings()
		b.Texture("picture", stripes())
		b.Sampler("picture", sampler.State{Mag: sampler.Linear, Min: minFilter})
		return g.Render(s.ctx, b, must(texture.New(texture.RGBA8, texture.Shape{Width: 3, Height: 3})))
	})
}

type bugCase struct {
	kind     diagnose.Kind
	source   string // a part of the line
	first    [3]int
	count    int
	operands string
}

func testBugs(t *testing.T, run func(*testing.T, int, bool, pipeline.Debug) *pipeline.Report, cases []bugCase) {
	for variant, want := range cases {
		t.Run(string(want.kind), func(t *testing.T) {
			twin := run(t, variant, false, pipeline.Debug{Check: true})
			if twin.String() != "" {
				t.Errorf("case %d without the bug has findings:\n%v", variant, twin)
			}
			report := run(t, variant, true, pipeline.Debug{Check: true})
			if !slices.ContainsFunc(report.Findings, func(f diagnose.Finding) bool {
				return bugCase{f.Kind, want.source, f.First.ID, f.Count, f.Operands} == want &&
					strings.Contains(f.Source, want.source)
			}) || len(report.Findings) != 1 {
				t.Errorf("case %d: want only %+v, got\n%v", variant, want, report)
			}
		})
	}
}

func TestFindingsInCompute(t *testing.T) {
	testBugs(t, dispatch, []bugCase{
		0:  {diagnose.Domain, "sqrt", [3]int{0}, 2, "operand -2"},
		1:  {diagnose.Infinity, "case 1:", [3]int{0}, 1, "operands 1, 0"},
		2:  {diagnose.NaN, "case 2:", [3]int{0}, 1, "operands 0, +Inf"},
		3:  {diagnose.Domain, "pow", [3]int{0}, 1, "operands -0.5, 2"},
		4:  {diagnose.Domain, "normalize", [3]int{0}, 1, "operand (0, 0)"},
		5:  {diagnose.Domain, "clamp", [3]int{7}, 1, "operands 0.5, 7, 6"},
		6:  {diagnose.Domain, "<<", [3]int{7}, 1, "operands 1, 32"},
		7:  {diagnose.Domain, "8u /", [3]int{0}, 1, "operands 8, 0"},
		8:  {diagnose.Uninitialised, "unset > 1.0", [3]int{0}, 1, ""},
		9:  {diagnose.Uninitialised, "y = list", [3]int{0}, 8, ""},
		10: {diagnose.OutOfRange, "case 10:", [3]int{7}, 1, "index 20, length 20"},
		11: {diagnose.OutOfRange, "case 11:", [3]int{7}, 1, "byte 64 of 64"},
		12: {diagnose.OutOfRange, "imageLoad", [3]int{7}, 1, "texel (8, 0), size (8, 1)"},
		13: {diagnose.OutOfRange, "imageStore", [3]int{0}, 8, "texel (0, 1), size (8, 1)"},
		14: {diagnose.DivergentBarrier, "case 14:", [3]int{1}, 6, "3 of 4 invocations"},
		15: {diagnose.DataRace, "y = tile[3", [3]int{0}, 8, "byte 12, with invocation (3, 0, 0)"},
		16: {diagnose.DataRace, "case 16:", [3]int{4}, 4, "byte 4, with invocation (0, 0, 0)"},
		17: {diagnose.Uninitialised, "case 17:", [3]int{0}, 8, ""},
		18: {diagnose.DataRace, "data[4] = data[0]", [3]int{4}, 1, "byte 4, with invocation (0, 0, 0)"},
	})
}

// Such a load happens to read the buffer's last word, but nothing may depend on that.
func TestALoadPastTheEndIsNoRace(t *testing.T) {
	report := dispatch(t, 20, true, pipeline.Debug{Check: true})
	if len(report.Findings) != 1 || report.Findings[0].Kind != diagnose.OutOfRange {
		t.Errorf("want only the access out of range, got\n%v", report)
	}
}

func TestFindingsInFragments(t *testing.T) {
	testBugs(t, draw, []bugCase{
		0: {diagnose.DivergentDerivative, "dFdx(p.y)", [3]int{0, 0}, 3, "2 of 4 invocations are here"},
		1: {diagnose.DivergentDerivative, "texture", [3]int{0, 0}, 3, "2 of 4 invocations are here"},
		2: {diagnose.Domain, "log", [3]int{2, 0}, 3, "operand -0.5"}, // the twin has it in helpers only
		3: {diagnose.Domain, "sqrt", [3]int{0, 0}, 3, "operand -0.5"},
		4: {diagnose.Domain, "dFdx(sqrt", [3]int{0, 0}, 3, "operand -0.5"}, // only its neighbour keeps it
	})
}

func TestADerivativeThatCannotChangeASampleIsNoFinding(t *testing.T) {
	report := drawFiltered(t, 1, true, pipeline.Debug{Check: true}, sampler.Linear)
	if len(report.Findings) > 0 {
		t.Errorf("one level and one filter give\n%v", report)
	}
}

func TestFindingsNameTheOtherPlace(t *testing.T) {
	race := dispatch(t, 15, true, pipeline.Debug{Check: true}).Findings[0]
	if race.Other.Source != "case 15: tile[local] = x;" {
		t.Errorf("the race is with %+v", race.Other)
	}
	root := dispatch(t, 0, true, pipeline.Debug{Check: true}).Findings[0]
	if root.Reaches.Source != "data[id] = y;" {
		t.Errorf("the square root reaches %+v", root.Reaches)
	}
}

func TestAffectedPixels(t *testing.T) {
	var got []image.Point
	for x, y := range draw(t, 2, true, pipeline.Debug{Check: true}).Affected() {
		got = append(got, image.Pt(x, y))
	}
	want := []image.Point{{2, 0}, {2, 1}, {2, 2}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// expectInOrder checks that text has each of lines, one after another.
func expectInOrder(t *testing.T, text string, lines ...string) {
	t.Helper()
	rest := text
	for _, line := range lines {
		var found bool
		if _, rest, found = strings.Cut(rest, line); !found {
			t.Fatalf("no %q where it belongs in\n%s", line, text)
		}
	}
}

func TestTrace(t *testing.T) {
	report := dispatch(t, 19, false, pipeline.Debug{Trace: true, Chosen: &[3]int{5}})
	expectInOrder(t, report.String(), "invocation (5, 0, 0):\n", "    id = 5\n", "    local = 1\n",
		"    call halved\n    whole = 5\n",
		"  bugs.comp:12: float part = whole * 0.5;\n", "    part = 2.5\n", "    y = 2.5\n", "data[5] = 2.5")
}

func TestTraceShowsTexels(t *testing.T) {
	// u is 0.125 at the first pixel, halfway between the first two of eight texels.
	report := drawFiltered(t, 1, false, pipeline.Debug{Trace: true, Chosen: &[3]int{0, 0}, Stage: "fragment"},
		sampler.Linear)
	expectInOrder(t, report.String(), "pixel (0, 0), primitive 0:\n", "p = (0.5, 0.5)\n",
		"texel (0, 0) layer 0 level 0", "weight 0.3125 = (1", "texel (1, 0) layer 0 level 0", "weight 0.3125 = (3",
		"color = (2, 0, 0, 1)")
}

func TestPrintf(t *testing.T) {
	all := dispatch(t, 19, false, pipeline.Debug{Print: true})
	expectInOrder(t, all.String(), "invocation (0, 0, 0): 0:  0.00 of -1, 0, 0%\n",
		"invocation (1, 0, 0): 1:  0.50 of -1, 1, 10%\ninvocation (1, 0, 0): again\n",
		"invocation (7, 0, 0): 7:  3.50 of -1, 7, 70%")
	one := dispatch(t, 19, false, pipeline.Debug{Print: true, Chosen: &[3]int{2}})
	want := "invocation (2, 0, 0): 2:  1.00 of -1, 2, 20%"
	if one.String() != want {
		t.Errorf("got %q, want %q", one, want)
	}
}
