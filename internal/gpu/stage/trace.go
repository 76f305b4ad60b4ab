package stage

import (
	"fmt"

	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp/ir"
)

// newProbe returns a probe that treats the lanes that are not alive here as helpers, or nil if nothing is debugged.
func (f *fragmentBuilder) newProbe() *diagnose.Probe {
	if f.Log == nil || f.Shader == nil {
		return nil
	}
	return f.Shader.NewProbe(f.Log, f.Builder.Builder, f.newInputs(), f.anyAlive().Not())
}

// trace adds a step of the fixed functions, for a sample that is alive.
func (f *fragmentBuilder) trace(s *sample, name string, value func(start diagnose.Text) diagnose.Text) {
	if !f.probe.Traces() {
		return
	}
	label := diagnose.Say(name)
	if f.tile.Samples > 1 {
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
		return verdict(t, passes).Say(": ").Float(depth).Say(fmt.Sprintf(" %v ", f.output.Depth.Compare)).Float(stored)
	})
}

func (f *fragmentBuilder) traceStencil(s *sample, stored, next ir.Int, passes ir.Bool) {
	f.trace(s, "stencil test", func(t diagnose.Text) diagnose.Text {
		return verdict(t, passes).Say(": ").Int(stored).Say(" becomes ").Int(next)
	})
}

func (f *fragmentBuilder) traceColor(s *sample, attachment int, old, stored []ir.Int) {
	spell := func(t diagnose.Text, words []ir.Int) diagnose.Text {
		layout := f.tile.Layout(attachment)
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

// checkColor tells a check which channels of an output reach an attachment, and which samples they paint.
func (f *fragmentBuilder) checkColor(attachment int, outputs *lower.Outputs, blend fixed.Blend) {
	if !f.probe.Checks() {
		return
	}
	layout, replaces := f.tile.Layout(attachment), !blend.Enable && !f.output.Logic
	var kept []lower.Output
	for channel := range layout.Count() {
		isMasked := blend.WriteMask>>channel&1 == 0
		replaces = replaces && !isMasked
		if out, found := outputs.Find(f.output.Locations.Of(attachment), channel, 0); found && !isMasked {
			kept = append(kept, out)
		}
	}
	f.If(f.anyAlive(), func() {
		for _, out := range kept {
			outputs.Require(out)
		}
	})
	for i := 0; attachment == 0 && i < len(f.samples); i++ {
		f.If(f.samples[i].alive, func() { f.probe.Painted(f.samples[i].index, replaces) })
	}
}

// checkDiscard tells a check of a sample that stays as it is because its fragment was discarded.
func (f *fragmentBuilder) checkDiscard(s *sample, outputs *lower.Outputs) {
	if f.probe.Checks() {
		f.If(s.alive.And(outputs.Discarded), func() { f.probe.Painted(s.index, false) })
	}
}
