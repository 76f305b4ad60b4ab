package pipeline_test

import (
	"image"
	"math"
	"testing"

	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

func newSolid(fixed state.Fixed) *pipeline.Graphics {
	return must(pipeline.NewGraphics(load("corner.vert"), load("solid.frag"), withCorners(fixed), pipeline.Options{}))
}

func wholeTarget() pipeline.Draw { return corners(-1, -1, 3, -1, -1, 3) }

func passInto(target *texture.Texture, clear float64) *pipeline.Pass {
	attachment := state.ColorAttachment{Texture: target, Clear: [4]float64{clear}}
	return &pipeline.Pass{Target: state.Target{Colors: []state.ColorAttachment{attachment}}}
}

func TestZeroMeansNone(t *testing.T) {
	g, target := newSolid(state.Fixed{}), newTarget(texture.R32F, 2, 1)
	noInstances, noScissor := wholeTarget(), wholeTarget()
	noInstances.Instances, noScissor.Dynamic.Scissor = new(0), new(image.Rectangle)
	for _, draws := range [][]pipeline.Draw{{noInstances}, {noScissor}, {}} {
		check(t, g.Render(t.Context(), nil, target, draws...))
		wantReds(t, target, 0, 0)
	}
}

func TestFlatInputsComeFromTheProvokingVertex(t *testing.T) {
	target := newTarget(texture.R32F, 1, 1)
	for isLast, want := range map[bool]float32{false: 1, true: 3} {
		check(t, newSolid(state.Fixed{ProvokingLast: isLast}).Render(t.Context(), nil, target, wholeTarget()))
		wantReds(t, target, want)
	}
}

func TestAStippledLineLeavesOutItsLastPixel(t *testing.T) {
	g := newSolid(state.Fixed{Topology: state.Lines, LineMode: state.BresenhamLines, Stippled: true})
	target, draw := newTarget(texture.R32F, 8, 1), corners(-7.0/8, 0, 7.0/8, 0) // from one pixel's centre to another's
	draw.Dynamic.Stipple = state.Stipple{Factor: 2, Pattern: 0b1101}
	check(t, g.Render(t.Context(), nil, target, draw))
	wantReds(t, target, 1, 1, 0, 0, 1, 1, 1, 0)
}

func TestLogicOperationsFollowTheirTruthTables(t *testing.T) {
	// With these bits, VkLogicOp's value is its own result.
	const source, destination = 0b0011, 0b0101
	for op := range state.LogicSet + 1 {
		g, target := newBoxes(state.Fixed{Logic: &op}), newTarget(texture.RGBA8, 1, 1)
		b, pass := g.NewBindings(), passInto(target, destination/255.0)
		b.Set("corners", [4]float32{-1, -1, 1, 1})
		b.Set("tint.r", source/255.0)
		pass.Draw(g, b, pipeline.Draw{Count: 4})
		check(t, pass.Run(t.Context()))
		if got := target.Bytes(0)[0] & 0b1111; got != byte(op) {
			t.Errorf("operation %d gives %04b", op, got)
		}
	}
}

func TestEachViewHasItsLayer(t *testing.T) {
	target := must(texture.New(texture.R32F, texture.Shape{Width: 1, Height: 1, Layers: 3}))
	pass := passInto(target, 9)
	pass.Target.Views = 0b101
	pass.Draw(newScreen("view.frag"), nil, pipeline.Draw{Count: 3})
	check(t, pass.Run(t.Context()))
	wantReds(t, target, 1, 0, 3)
}

func TestADrawReadsWhatEarlierDrawsLeftInItsTarget(t *testing.T) {
	g, target := newScreen("doubled.frag"), newTarget(texture.R32F, 2, 1)
	b, pass := g.NewBindings(), passInto(target, 3)
	b.Texture("before", target)
	for range 3 {
		pass.Draw(g, b, pipeline.Draw{Count: 3})
	}
	check(t, pass.Run(t.Context()))
	wantReds(t, target, 24, 24)
}

func TestIndirectArgumentsAreReadWhenThePassRuns(t *testing.T) {
	const pixels = 5 * 3
	pass, draw := passInto(newTarget(texture.R32F, 5, 3), 0), wholeTarget()
	draw.Indirect, draw.Query = make([]byte, 2*4*4), new(pipeline.Query)
	pass.Draw(newSolid(state.Fixed{}), nil, draw)
	for instances := range uint32(3) {
		copy(draw.Indirect, bytesOf([]uint32{3, instances, 0, 0, 3, 1, 0, 0}))
		check(t, pass.Run(t.Context()))
		got, want := draw.Query.Samples(), uint64(instances+1)*pixels
		if got != want {
			t.Errorf("with %d instances and one more, %d samples pass, want %d", instances, got, want)
		}
	}
}

// vkCmdDrawIndexed's vertexOffset is an int32_t.
func TestABaseVertexIsNotCut(t *testing.T) {
	if math.MaxInt == math.MaxInt32 {
		t.Skip("every int fits")
	}
	draw := wholeTarget()
	draw.BaseVertex = math.MinInt
	if newSolid(state.Fixed{}).Render(t.Context(), nil, newTarget(texture.R32F, 1, 1), draw) == nil {
		t.Error("the draw was made")
	}
}
