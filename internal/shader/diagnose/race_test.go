package diagnose_test

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

// dispatchShared runs three workgroups of shared.comp twice, so that one dispatch could be taken to race with the next.
func dispatchShared(t *testing.T, variant int, bug bool, debug pipeline.Debug) *pipeline.Report {
	t.Helper()
	return onEveryEngine(t, debug, func(s session) error {
		c := must(pipeline.NewCompute(load("shared.comp", variant, bug), s.options))
		b := c.NewBindings()
		for range 2 {
			data := make([]byte, 16+4*200)
			b.Buffer("0:0", data)
			b.Buffer("0:2", data[16:])
			counts := must(texture.New(texture.R32UI, texture.Shape{Width: 120}))
			for _, name := range []string{"counts", "sampledCounts", "list[0]", "list[1]"} {
				b.Texture(name, counts)
			}
			if err := c.Dispatch(s.ctx, b, 3, 1, 1); err != nil {
				return err
			}
		}
		return nil
	})
}

func TestFindingsInSharedMemoryAndSubgroups(t *testing.T) {
	testBugs(t, dispatchShared, []bugCase{
		0:  {diagnose.DataRace, "imageStore", [3]int{50}, 2, "with invocation (7, 0, 0)"},
		1:  {diagnose.DataRace, "imageLoad", [3]int{50}, 2, "with invocation (71, 0, 0)"},
		2:  {diagnose.DataRace, "bytes[", [3]int{50}, 2, "byte 4, with invocation (4, 0, 0)"},
		3:  {diagnose.DataRace, "data[8", [3]int{50}, 2, "byte 44, with invocation (1, 0, 0)"},
		4:  {diagnose.DataRace, "data[id] = y", [3]int{7}, 2, "byte 28, with invocation (50, 0, 0)"},
		5:  {diagnose.DataRace, "data[50] = data[0]", [3]int{50}, 2, "byte 16, with invocation (0, 0, 0)"},
		6:  {diagnose.DataRace, "data[84] = data[1]", [3]int{84}, 2, "byte 20, with invocation (1, 0, 0)"},
		7:  {diagnose.DataRace, "float(flags[0])", [3]int{119}, 2, "byte 0, with invocation (79, 0, 0)"},
		8:  {diagnose.DataRace, "return tile[", [3]int{39}, 6, "byte 0, with invocation (0, 0, 0)"},
		9:  {diagnose.DataRace, "y = tile[BUG", [3]int{0}, 6, "byte 128, with invocation (32, 0, 0)"},
		10: {diagnose.Uninitialised, "float(total)", [3]int{0}, 240, ""},
		11: {diagnose.Uninitialised, "y = tile[local]", [3]int{0}, 6, ""},
		12: {diagnose.Domain, "subgroupAdd", [3]int{5}, 2, "operand -4"},
		13: {diagnose.Domain, "subgroupExclusiveAdd", [3]int{30}, 6, "operand -4"},
		14: {diagnose.Domain, "subgroupShuffleUp", [3]int{0}, 12, ""},
		15: {diagnose.Domain, "subgroupBroadcast", [3]int{0}, 12, "operand 0"},
		16: {diagnose.Infinity, "subgroupMax", [3]int{0}, 2, "operands 1, 0"},
		17: {diagnose.OutOfRange, "subgroupAny", [3]int{9}, 2, "byte 4012 of 816"},
		18: {diagnose.Infinity, "subgroupMul", [3]int{0}, 80, ""},
		19: {diagnose.OutOfRange, "0x30000000", [3]int{0}, 4, "byte 2147483664 of 816"},
		20: {diagnose.DataRace, "textureLod", [3]int{50}, 2, "with invocation (7, 0, 0)"},
		21: {diagnose.OutOfRange, "list[", [3]int{50}, 2, "index 2, length 2"},
		22: {diagnose.OutOfRange, "case 22", [3]int{50}, 2, "level 1 of 1"},
	})
}

// Loads that cannot race must not use up the room that tags have for those that can.
func TestRacesAfterManyLoadsThatCannotRace(t *testing.T) {
	tests := []struct {
		name      string
		neighbour int
		want      []string
	}{
		{"each reads its own word", 0, nil},
		{"each reads its neighbour's word", 1, []string{"8 from invocation (8, 0, 0): byte 4, with invocation (9, 0, 0)"}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			shader := must(pipeline.LoadShader("testdata/taps.comp.spv")).WithConstant("NEIGHBOUR", tt.neighbour)
			report := onEveryEngine(t, pipeline.Debug{Check: true}, func(s session) error {
				c := must(pipeline.NewCompute(shader, s.options))
				b := c.NewBindings()
				b.Buffer("0:0", make([]byte, 4*16))
				return c.Dispatch(s.ctx, b, 2, 1, 1)
			})
			var got []string
			for _, f := range report.Findings {
				got = append(got, fmt.Sprintf("%d from %v: %s", f.Count, f.First, f.Operands))
			}
			if !slices.Equal(got, tt.want) {
				t.Errorf("want %q, got\n%v", tt.want, report)
			}
		})
	}
}

func TestTheReportSaysWhatWasTooLargeToCheck(t *testing.T) {
	diagnose.LimitRaceBytes(t, 100)
	report := dispatchShared(t, 8, false, pipeline.Debug{Check: true})
	if len(report.Findings) > 0 || !strings.HasPrefix(report.String(), "not checked: data races") {
		t.Errorf("got\n%v", report)
	}
}

// drawStages draws some triangles of stages.vert and stages.frag over 2 × 2 pixels with a red and a green channel.
func drawStages(t *testing.T, variant int, bug bool, debug pipeline.Debug, vertices int) *pipeline.Report {
	t.Helper()
	return drawLayers(t, load("stages.vert", variant, bug), load("stages.frag", variant, bug), debug, vertices)
}

func drawLayers(t *testing.T, vertex, fragment *pipeline.Shader, debug pipeline.Debug, vertices int) *pipeline.Report {
	t.Helper()
	return onEveryEngine(t, debug, func(s session) error {
		g := must(pipeline.NewGraphics(vertex, fragment, state.Fixed{}, s.options))
		b := g.NewBindings()
		b.Buffer("0:0", make([]byte, 64))
		target := must(texture.New(texture.RG32F, texture.Shape{Width: 2, Height: 2}))
		pass := pipeline.Pass{Target: state.Target{Colors: []state.ColorAttachment{{Texture: target}}}}
		pass.Draw(g, b, pipeline.Draw{Count: vertices, Instances: new(2)})
		return pass.Run(s.ctx)
	})
}

func TestFindingsAcrossStages(t *testing.T) {
	drawBoth := func(t *testing.T, variant int, bug bool, debug pipeline.Debug) *pipeline.Report {
		return drawStages(t, variant, bug, debug, 3)
	}
	testBugs(t, drawBoth, []bugCase{
		0: {diagnose.Uninitialised, "shade.x + shade.y", [3]int{0, 0}, 8, ""},
		1: {diagnose.DataRace, "CASE == 1", [3]int{2, 0}, 2, "byte 0, with vertex 0"},
		2: {diagnose.DataRace, "CASE == 2", [3]int{0, 0}, 2, "byte 0, with vertex 0"},
		3: {diagnose.Uninitialised, "", [3]int{0, 0}, 6, ""},
		4: {diagnose.DataRace, "CASE == 4", [3]int{0, 0}, 4, "byte 0, with pixel (0, 0), primitive 0"},
		5: {diagnose.DataRace, "CASE == 5 && BUG", [3]int{0, 0}, 4, "byte 0, with pixel (0, 0), primitive 0"},
		6: {diagnose.Uninitialised, "", [3]int{1, 1}, 2, ""},
		7: {diagnose.Uninitialised, "color.r += value", [3]int{0, 0}, 8, ""},
	})
}

func TestASoundFragmentClearsTheMark(t *testing.T) {
	var got []image.Point
	for x, y := range drawStages(t, 8, true, pipeline.Debug{Check: true}, 3).Affected() {
		got = append(got, image.Pt(x, y))
	}
	want := []image.Point{{0, 0}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestASoundFragmentClearsTheMarkOfOneInItsStrip(t *testing.T) {
	fragment := must(pipeline.LoadShader("testdata/layers.frag.spv"))
	report := drawLayers(t, load("stages.vert", 8, false), fragment, pipeline.Debug{Check: true}, 3)
	for x, y := range report.Affected() {
		t.Errorf("pixel (%d, %d) is marked", x, y)
	}
	if len(report.Findings) != 1 {
		t.Errorf("want the first layer's finding, got\n%v", report)
	}
}

func TestAShaderThatNeverRanIsNotChecked(t *testing.T) {
	got := drawStages(t, 0, true, pipeline.Debug{Check: true}, 0).NeverRan
	want := []string{"the fragment shader testdata/stages.frag.spv", "the vertex shader testdata/stages.vert.spv"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
