package pipeline_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

// withCorners adds the vertex buffer that corner.vert reads.
func withCorners(fixed state.Fixed) state.Fixed {
	fixed.VertexBuffers = []state.VertexBuffer{{Stride: 8, Attributes: []state.Attribute{{Format: texture.RG32F}}}}
	return fixed
}

// corners draws vertices, given as x and y in turn.
func corners(positions ...float32) pipeline.Draw {
	return pipeline.Draw{VertexBuffers: [][]byte{bytesOf(positions)}, Count: len(positions) / 2}
}

func redsOf(t *texture.Texture) (reds []float32) {
	for texel := range slices.Chunk(must(t.Floats(0)), 4) {
		reds = append(reds, texel[0])
	}
	return reds
}

func wantReds(t *testing.T, target *texture.Texture, want ...float32) {
	t.Helper()
	if got := redsOf(target); !slices.Equal(got, want) {
		t.Errorf("the target holds %v, want %v", got, want)
	}
}

func TestAGeometryShaderPicksLayers(t *testing.T) {
	eachWay(t, func(t *testing.T, options pipeline.Options) {
		stages := pipeline.Stages{Vertex: load("corner.vert"), Geometry: load("layers.geom"), Fragment: load("solid.frag")}
		g := must(pipeline.NewStages(stages, withCorners(state.Fixed{Topology: state.Points}), options))
		target := must(texture.New(texture.R32F, texture.Shape{Width: 2, Height: 1, Layers: 4}))
		check(t, g.Render(t.Context(), nil, target, corners(make([]float32, 2*500)...)))
		wantReds(t, target, 4990, 4990, 4991, 4991, 4992, 4992, 0, 0)

		flat := newTarget(texture.R32F, 2, 1)
		check(t, g.Render(t.Context(), nil, flat, corners(make([]float32, 2*500)...)))
		wantReds(t, flat, 4992, 4992) // the last primitive, whatever its layer
	})
}

func TestStripsThatLeaveTheViewKeepTheirFacingAndIDs(t *testing.T) {
	eachWay(t, func(t *testing.T, options pipeline.Options) {
		stages := pipeline.Stages{Vertex: load("corner.vert"), Geometry: load("ribbon.geom"), Fragment: load("numbered.frag")}
		g := must(pipeline.NewStages(stages, withCorners(state.Fixed{Topology: state.Points}), options))
		target := must(texture.New(texture.R32F, texture.Shape{Width: 2, Height: 1, Layers: 3}))
		check(t, g.Render(t.Context(), nil, target, corners(make([]float32, 2*300)...)))
		// Each layer has the last ribbon that went to it, and odd ones face away.
		wantReds(t, target, -297, -297, 298, 298, -299, -299)
	})
}

func TestFeedbackKeepsTheOrderOfPrimitivesUntilItIsFull(t *testing.T) {
	const points, room = 30000, 29000
	var want []uint32
	for number := range uint32(points) {
		want = append(want, slices.Repeat([]uint32{number}, int(number%3))...)
	}
	eachWay(t, func(t *testing.T, options pipeline.Options) {
		stages := pipeline.Stages{Vertex: load("corner.vert"), Geometry: load("repeat.geom")}
		g := must(pipeline.NewStages(stages, withCorners(state.Fixed{Topology: state.Points, Discard: true}), options))
		draw := corners(make([]float32, 2*points)...)
		draw.Feedback, draw.Query = &pipeline.Feedback{Buffers: [][]byte{make([]byte, 4*room)}}, new(pipeline.Query)
		check(t, g.Render(t.Context(), nil, newTarget(texture.R32F, 1, 1), draw))
		if !bytes.Equal(draw.Feedback.Written(0), bytesOf(want[:room])) {
			t.Error("the buffer does not hold the first primitives in order")
		}
		if got := draw.Query.Primitives(); got != uint64(len(want)) {
			t.Errorf("%d primitives were generated, want %d", got, len(want))
		}
	})
}

func newSquares(options pipeline.Options) *pipeline.Graphics {
	stages := pipeline.Stages{
		Vertex: load("corner.vert"), Control: load("square.tesc"), Evaluation: load("square.tese"),
		Fragment: load("solid.frag"),
	}
	fixed := state.Fixed{Topology: state.Patches, PatchVertices: 2, Blend: []state.Blend{state.AddBlend()}}
	return must(pipeline.NewStages(stages, withCorners(fixed), options))
}

func TestPatchesCoverEachPixelOnceAtAnyLevel(t *testing.T) {
	const side = 24
	eachWay(t, func(t *testing.T, options pipeline.Options) {
		g, target, random := newSquares(options), newTarget(texture.R32F, side, side), rand.New(rand.NewPCG(1, 2))
		b := g.NewBindings()
		level := func() float32 { return 0.5 + 20*random.Float32() }
		for range 5 {
			b.Set("outer", [4]float32{level(), level(), level(), level()})
			b.Set("inner", [2]float32{level(), level()})
			check(t, g.Render(t.Context(), b, target, corners(-1, -1, 0, 1, 0, -1, 1, 1)))
			wantReds(t, target, slices.Repeat([]float32{1}, side*side)...)
		}
	})
}

func TestLevelsSayHowManyTrianglesAPatchHas(t *testing.T) {
	g := newSquares(pipeline.Options{})
	for level, want := range map[float32]uint64{0: 0, 1: 2, 3: 2 * 3 * 3, 5.5: 2 * 7 * 7} {
		b, draw := g.NewBindings(), corners(-1, -1, 1, 1)
		b.Set("outer", [4]float32{level, level, level, level})
		b.Set("inner", [2]float32{level, level})
		draw.Query = new(pipeline.Query)
		check(t, g.Render(t.Context(), b, newTarget(texture.R32F, 4, 4), draw))
		if got := draw.Query.Primitives(); got != want {
			t.Errorf("level %g makes %d triangles, want %d", level, got, want)
		}
	}
}

func TestStagesThatDoNotFitAreNamed(t *testing.T) {
	vertex, control, evaluation := load("corner.vert"), load("square.tesc"), load("square.tese")
	tessellating := pipeline.Stages{Vertex: vertex, Control: control, Evaluation: evaluation}
	for want, c := range map[string]struct {
		stages pipeline.Stages
		fixed  state.Fixed
	}{
		"need a vertex shader":      {pipeline.Stages{Geometry: load("layers.geom")}, state.Fixed{}},
		"both a control and":        {pipeline.Stages{Vertex: vertex, Control: control}, state.Fixed{}},
		"take patches":              {tessellating, state.Fixed{}},
		"patches need tessellation": {pipeline.Stages{Vertex: vertex}, state.Fixed{Topology: state.Patches}},
		"a patch has 33 vertices":   {tessellating, state.Fixed{Topology: state.Patches, PatchVertices: 33}},
		"takes InputPoints":         {pipeline.Stages{Vertex: vertex, Geometry: load("layers.geom")}, state.Fixed{}},
	} {
		_, err := pipeline.NewStages(c.stages, withCorners(c.fixed), pipeline.Options{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want one with %q", err, want)
		}
	}
}

func TestEveryVertexOfAPatchHasRoomInAShorterArray(t *testing.T) {
	code := must(os.ReadFile("testdata/short.tesc.spv"))
	outputVertices := func(count uint32) []byte {
		return bytesOf([]uint32{uint32(grammar.ExecutionModeOutputVertices), count})
	}
	control := must(pipeline.ParseShader("short", bytes.Replace(code, outputVertices(1), outputVertices(2), 1)))
	stages := pipeline.Stages{
		Vertex: load("corner.vert"), Control: control, Evaluation: load("square.tese"), Fragment: load("solid.frag"),
	}
	g := must(pipeline.NewStages(stages, withCorners(state.Fixed{Topology: state.Patches, PatchVertices: 2}),
		pipeline.Options{}))
	target := newTarget(texture.R32F, 2, 2)
	check(t, g.Render(t.Context(), nil, target, corners(-1, -1, 1, 1)))
	wantReds(t, target, 1, 1, 1, 1)
}

func TestALaterDrawOfThePassReadsWhatFeedbackCaptured(t *testing.T) {
	points := withCorners(state.Fixed{Topology: state.Points})
	stages := pipeline.Stages{Vertex: load("corner.vert"), Geometry: load("repeat.geom")}
	capturing := points
	capturing.Discard = true
	// A point far outside the view, until small integers replace it. As floats, those are nearly zero.
	capture, show := corners(make([]float32, 2*3)...), corners(5, 5)
	capture.Feedback = &pipeline.Feedback{Buffers: show.VertexBuffers}

	target := newTarget(texture.R32F, 1, 1)
	pass := pipeline.Pass{Target: state.Target{Colors: []state.ColorAttachment{{Texture: target}}}}
	pass.Draw(must(pipeline.NewStages(stages, capturing, pipeline.Options{})), nil, capture)
	pass.Draw(must(pipeline.NewGraphics(load("corner.vert"), load("solid.frag"), points, pipeline.Options{})), nil, show)
	check(t, pass.Run(t.Context()))
	wantReds(t, target, 1)
}
