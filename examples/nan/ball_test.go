package nan

import (
	"strings"
	"testing"

	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/spvtest"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

func TestCheckFindsTheRoot(t *testing.T) {
	g, err := pipeline.NewGraphics(nil, spvtest.Shader(t, "ball.frag.spv"), state.Fixed{}, pipeline.Options{})
	if err != nil {
		t.Fatal(err)
	}
	target, err := texture.New(texture.RGBA32F, texture.Shape{Width: 4, Height: 4})
	if err != nil {
		t.Fatal(err)
	}
	ctx, report := pipeline.WithDebug(t.Context(), pipeline.Debug{Check: true})
	if err := g.Render(ctx, nil, target); err != nil {
		t.Fatal(err)
	}
	// Of 4×4 pixels, only the corners lie outside the ball.
	if found := report().Findings; len(found) != 1 || !strings.Contains(found[0].Source, "sqrt") || found[0].Count != 4 {
		t.Errorf("want one finding, at the square root, in 4 pixels; got\n%v", report())
	}
}

func TestMendedHasNoFindings(t *testing.T) {
	spvtest.Render(t, spvtest.Scene{Fragment: spvtest.Shader(t, "mended.frag.spv"), Check: true})
}
