package render

import (
	"fmt"

	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/interp/ir"
)

// newProbe returns the probe for which the lanes that are alive here are real, or nil.
func (f *fragmentBuilder) newProbe() *diagnose.Probe {
	log := f.pipeline.config.Log
	if log == nil || f.program.shader == nil {
		return nil
	}
	return f.program.shader.NewProbe(log, f.Builder, f.newInputs(), f.anyAlive().Not())
}

// trace adds a step of the fixed functions, for a sample that is alive.
func (f *fragmentBuilder) trace(s *sample, name string, value func(start diagnose.Text) diagnose.Text) {
	if !f.probe.Traces() {
		return
	}
	label := diagnose.Say(name)
	if f.format.samples > 1 {
		label = label.Say(", sample ").Int(s.index)
	}
	f.If(s.alive, func() { f.probe.Step(diagnose.Place{}, label, value(diagnose.Text{})) })
}

func verdict(t diagnose.Text, passes ir.Bool) diagnose.Text {
	return t.Name(passes.ToInt(), "fails", "passes")
}

func (f *fragmentBuilder) traceBounds(s *sample, stored ir.Float, passes ir.Bool) {
	f.trace(s, "depth bounds test", func(t diagnose.Text) diagnose.Text {
		return verdict(t, passes).Say(": the attachment holds ").Float(stored)
	})
}

func (f *fragmentBuilder) traceDepth(s *sample, depth, stored ir.Float, passes ir.Bool) {
	f.trace(s, "depth test", func(t diagnose.Text) diagnose.Text {
		return verdict(t, passes).Say(": ").Float(depth).Say(fmt.Sprintf(" %v ", f.fixed.Depth.Compare)).Float(stored)
	})
}

func (f *fragmentBuilder) traceStencil(s *sample, stored, next ir.Int, passes ir.Bool) {
	f.trace(s, "stencil test", func(t diagnose.Text) diagnose.Text {
		return verdict(t, passes).Say(": ").Int(stored).Say(" becomes ").Int(next)
	})
}

func (f *fragmentBuilder) traceColor(s *sample, attachment int, old, stored []ir.Int) {
	spell := func(t diagnose.Text, words []ir.Int) diagnose.Text {
		layout := f.format.layout(attachment)
		var channels []diagnose.Text
		for _, value := range layout.DecodeFloat(words) {
			channels = append(channels, diagnose.Text{}.Float(value))
		}
		return t.List(channels[:layout.Count()]...)
	}
	f.trace(s, fmt.Sprint("attachment ", attachment), func(t diagnose.Text) diagnose.Text {
		return spell(spell(t, stored).Say(", was "), old)
	})
}
