package vec

import (
	"math"
	"testing"
)

func TestSinCos(t *testing.T) {
	for degrees := -720.0; degrees <= 720; degrees += 2.5 {
		sin, cos := SinCos(degrees * Degree)
		wantSin, wantCos := math.Sincos(degrees * Degree)
		if math.Hypot(sin-wantSin, cos-wantCos) > 5e-15 {
			t.Errorf("at %v degrees, got %v and %v, want %v and %v", degrees, sin, cos, wantSin, wantCos)
		}
	}
}
