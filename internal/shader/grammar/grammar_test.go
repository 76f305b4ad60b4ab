package grammar

import "testing"

func TestOpcodesRoundTrip(t *testing.T) {
	for _, e := range opcodes {
		if op, ok := ParseOp(e.name); !ok || uint32(op) != e.value || op.String() != e.name {
			t.Errorf("%s gives %v", e.name, op)
		}
	}
}

func TestFormat(t *testing.T) {
	for want, got := range map[string]string{
		"Bias|ConstOffset": ImageOperands(9).String(),
		"None":             ImageOperands(0).String(),
		"Cube":             Dim(3).String(),
		"99":               Dim(99).String(),
		"InverseSqrt":      GLSL(32).String(),
		"Op(9)":            Op(9).String(),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
