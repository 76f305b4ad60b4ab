package pipeline_test

import (
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/spvrun/spvrun/pipeline"
)

func function(name string) *pipeline.Function {
	return must(pipeline.NewFunction(load("functions.frag"), name, pipeline.Options{}))
}

func TestCallWithAStruct(t *testing.T) {
	ray := struct{ Origin, Dir mgl32.Vec3 }{mgl32.Vec3{1, 2, 3}, mgl32.Vec3{0, 1, 0}}
	f := function("along")
	for _, distance := range []float32{2, 5} {
		var got mgl32.Vec3
		check(t, f.Call(t.Context(), nil, &got, ray, distance))
		if want := (mgl32.Vec3{1, 2 + distance, 3}); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestCallWritesBackThroughPointers(t *testing.T) {
	var even bool
	var half int
	m := mgl32.Mat2{1, 2, 3, 4}
	check(t, function("split").Call(t.Context(), nil, &even, -14, &half, &m))
	if !even || half != -7 || m != (mgl32.Mat2{1, 3, 2, 4}) {
		t.Errorf("got %v, %v, %v", even, half, m)
	}
}

func TestCallPicksAnOverloadBySignature(t *testing.T) {
	_, err := pipeline.NewFunction(load("functions.frag"), "twice", pipeline.Options{})
	if err == nil || !strings.Contains(err.Error(), "twice(f32), twice(f64)") {
		t.Errorf("got %v, want a list of signatures", err)
	}
	var got float64
	check(t, function("twice(f64)").Call(t.Context(), nil, &got, 0.1))
	if got != 0.2 {
		t.Errorf("got %v, want 0.2", got)
	}
}

func TestCallUsesBindings(t *testing.T) {
	f := function("scaled")
	b := f.NewBindings()
	b.Set("scale", 3)
	var got float32
	check(t, f.Call(t.Context(), b, &got, 4))
	if got != 12 {
		t.Errorf("got %v, want 12", got)
	}
}
