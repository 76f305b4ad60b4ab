package camera

import (
	"math"
	"testing"
)

// project returns a point's place in the picture, from -1 to 1, and its depth.
func project(m Matrix, p vector) vector {
	clip := m.Times(Matrix{{p[0]}, {p[1]}, {p[2]}, {1}})
	return vector{clip[0][0], clip[1][0], clip[2][0]}.Scale(1 / clip[3][0])
}

var box = Shot{Min: [3]float32{1, 2, 3}, Max: [3]float32{3, 8, 4}, Aspect: 2}

func TestEveryOrbitFramesTheModel(t *testing.T) {
	for i := range 200 {
		view := View{
			Orbit:        &[2]float64{float64(i) * 37, float64(i%13)*15 - 90},
			FieldOfView:  float64(i % 150),
			Orthographic: i%7 == 0,
		}
		c, err := New(view, box)
		if err != nil {
			t.Fatal(err)
		}
		for corner := range 8 {
			var p vector
			for axis := range p {
				p[axis] = float64([2][3]float32{box.Min, box.Max}[corner>>axis&1][axis])
			}
			for _, m := range []Matrix{c.Projection.Times(c.View), c.LightViewProjection} {
				if at := project(m, p); !(math.Abs(at[0]) < 1 && math.Abs(at[1]) < 1 && at[2] > 0 && at[2] < 1) {
					t.Fatalf("view %d puts %v at %v", i, p, at)
				}
			}
			back := project(c.InverseView.Times(c.InverseProjection), project(c.Projection.Times(c.View), p))
			if back.Sub(p).Length() > 1e-9 {
				t.Fatalf("view %d: %v comes back as %v", i, p, back)
			}
		}
	}
}

func TestGivenView(t *testing.T) {
	view := View{Eye: &[3]float64{5, 0, 0}, Target: &[3]float64{}, FieldOfView: 90, Near: 1, Far: 5}
	c, err := New(view, box)
	if err != nil {
		t.Fatal(err)
	}
	// Seen from +x, -z is to the right. At a distance of 5 the picture is 20 wide and 10 high, and y runs down.
	got, want := project(c.Projection.Times(c.View), vector{0, 5, -5}), (vector{0.5, -1, 1})
	if got.Sub(want).Length() > 1e-12 {
		t.Errorf("got %v, want %v", got, want)
	}
	view.Target = view.Eye
	if _, err := New(view, box); err == nil {
		t.Error("a camera can look at its own eye")
	}
}
