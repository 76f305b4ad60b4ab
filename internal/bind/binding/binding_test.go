package binding

import (
	"testing"

	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/sampler"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/texture"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newTable(shader string) *Table {
	entry := must(spirv.Load("../../../pipeline/testdata/" + shader + ".spv"))[0].EntryPoints[0]
	return must(NewInterface(true, must(lower.Analyze(entry, nil)))).NewTable()
}

// keyOf returns what decides the program of a table's only stage.
func keyOf(t *Table) string {
	variables := must(descriptor.NewInterface(t.of.stages[0].shader, t.of.Layout()))
	return string(variables.AppendKey(nil, must(t.Resolve(1))))
}

func newImage(format texture.Format, shape layout.Shape) *layout.Image {
	return (*layout.Image)(must(texture.New(format, shape)))
}

func TestOnlyAnotherKindOfResourceChangesTheKey(t *testing.T) {
	bindImage := func(format texture.Format, shape layout.Shape) func(*Table) error {
		return func(t *Table) error { return t.SetImage("maps[1]", newImage(format, shape)) }
	}
	tests := []struct {
		name     string
		change   func(*Table) error
		compiles bool
	}{
		{"value", func(t *Table) error { return t.SetValue("parts[0].x", 3) }, false},
		{"larger buffer", func(t *Table) error { return t.SetBuffer("parts[0]", make([]byte, 999)) }, false},
		{"larger texture", bindImage(texture.RGBA32F, layout.Shape{Width: 64, Height: 32, Levels: 7}), false},
		{"array of one layer", bindImage(texture.RGBA32F,
			layout.Shape{Type: layout.Type2DArray, Width: 4, Height: 4, Levels: 3}), false},
		{"other format", bindImage(texture.RGBA8, layout.Shape{Width: 64, Height: 32, Levels: 7}), true},
		{"other filter", func(t *Table) error { return t.SetSampler("filters", sampler.State{Min: sampler.Nearest}) }, true},
		{"longer array", func(t *Table) error { return t.SetBuffer("parts[1]", make([]byte, 4)) }, false},
		{"one more address", func(t *Table) error { _, err := t.Address(make([]byte, 4)); return err }, false},
	}
	for _, tt := range tests {
		table := newTable("resources.comp")
		before, keyBefore := must(table.Resolve(1)), keyOf(table)
		if must(table.Resolve(1)) != before {
			t.Fatal("an unchanged table gave new bindings")
		}
		if err := tt.change(table); err != nil {
			t.Fatal(err)
		}
		if keyAfter := keyOf(table); (keyAfter != keyBefore) != tt.compiles {
			t.Errorf("%s: the key went from %q to %q; want a change: %v", tt.name, keyBefore, keyAfter, tt.compiles)
		}
	}
}

func TestAliasingIsOverlapWithWhatIsWritten(t *testing.T) {
	memory := make([]byte, 32)
	for start, want := range map[int]bool{4: false, 5: true, 12: true, 15: true, 16: false} {
		table := newTable("alias.comp")
		for name, data := range map[string][]byte{"source": memory[start:][:4], "sink": memory[8:16]} {
			if err := table.SetBuffer(name, data); err != nil {
				t.Fatal(err)
			}
		}
		if got := descriptor.Declare(ir.NewBuilder(), table.of.stages[0].shader, keyOf(table)).Slots().Aliased; got != want {
			t.Errorf("4 bytes from %d against 8 from 8: aliased is %v", start, got)
		}
	}
}
