package debugger

import (
	"testing"

	"github.com/spvrun/spvrun/spirv"
)

// FuzzExpression checks that any text is refused or has a value that can be shown.
func FuzzExpression(f *testing.F) {
	seeds := []string{"1+2*3", "any(isnan(.5/0))", "%", "%1.x", "a[1].xy", "~0x1u>>-1", "1e999", "(1).", "1[0]"}
	for _, seed := range seeds {
		f.Add(seed)
	}
	who := &invocation{entry: &spirv.EntryPoint{Module: new(spirv.Module)}}
	empty := view{frame: &frame{invocation: who, function: new(spirv.Function)}}
	f.Fuzz(func(t *testing.T, text string) {
		e, err := parseExpression(text)
		if err != nil {
			return
		}
		if n, err := e(empty); err == nil && n.text(0) == unknown {
			t.Errorf("%q has neither a value nor an error", text)
		}
	})
}
