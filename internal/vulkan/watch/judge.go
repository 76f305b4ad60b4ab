package watch

import (
	"fmt"
	"slices"

	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/lower"
)

// Only the driver can see what is wrong with a descriptor. It is a finding if some invocation really reaches it.

// A fault is what is wrong with a descriptor. The zero fault is nothing.
type fault struct {
	kind diagnose.Kind
	text string
}

// hasSuspects reports whether a command may reach a descriptor that has a fault.
func (o *Objects) hasSuspects(c *command) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, stage := range c.stages {
		for use := range stage.Uses {
			length := stage.Interface.Length(use)
			if length == 0 { // a table, which is too long to look through
				return true
			}
			for index := range length {
				if o.faultOf(c, &stage.Uses[use], stage.Interface.Bound(use, index, c.bindings)) != (fault{}) {
					return true
				}
			}
		}
	}
	return false
}

// judge returns a finding for each descriptor with a fault that a command has reached.
func (o *Objects) judge(c *command, reached []program.Reach) (findings []diagnose.Finding) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, r := range reached {
		at := slices.IndexFunc(c.stages, func(s *program.Stage) bool { return s.Entry == r.Entry })
		stage := c.stages[at]
		use, bound := &stage.Uses[r.Use], stage.Interface.Bound(r.Use, r.Index, c.bindings)
		fault := o.faultOf(c, use, bound)
		if fault.kind == "" {
			continue
		}
		name := use.Variable.Name
		if use.Count != 1 {
			name += fmt.Sprintf("[%d]", r.Index)
		}
		message := fmt.Sprintf("set %d, binding %d%s %s", bound.Set, bound.Binding, quoted(name), fault.text)
		where := diagnose.Location{Where: r.Entry.Module.Name}
		findings = append(findings, diagnose.Finding{Kind: fault.kind, Message: message, Location: where})
	}
	return findings
}

func (o *Objects) faultOf(c *command, use *lower.Use, bound descriptor.Bound) fault {
	if use.Variable.Storage == grammar.StorageClassPushConstant {
		return fault{}
	}
	view := viewOf(bound.View)
	switch {
	case !bound.IsWritten:
		return fault{diagnose.BadDescriptor, "is used, but was never written"}
	case view != nil:
		return o.faultOfImage(c, use, view)
	case bound.View != nil:
		return o.faultOfBuffer(use, bound.View.Texels)
	}
	return o.faultOfBuffer(use, bound.Buffer)
}

func (o *Objects) faultOfImage(c *command, use *lower.Use, v *View) fault {
	holds, m := "holds the image"+o.nameOf(v), v.image
	kind := use.Variable.Type.Innermost().Image
	switch {
	case v.isDestroyed || m.isDestroyed:
		return fault{diagnose.BadDescriptor, holds + ", which has been destroyed, or whose view has"}
	case !use.Read || kind.Dim == grammar.DimSubpassData:
	case c.Draw != nil && o.isAttached(c.Target, m):
		if !m.allowsFeedback && !kind.Storage && drawsInto(c, v.texels) {
			return fault{diagnose.FeedbackLoop, holds + ", which the draw samples and draws into"}
		}
	case m.isOpaque || !m.isUnwritten:
	case m.wasDiscarded:
		return fault{diagnose.Uninitialised, holds + ", which is read after its contents were discarded"}
	default:
		return fault{diagnose.Uninitialised, holds + ", which is read before anything has written it"}
	}
	return fault{}
}

func (o *Objects) isAttached(t *gpu.Target, m *deviceImage) bool {
	return slices.ContainsFunc(attachmentsOf(t), func(a *gpu.Attachment) bool {
		return a.Image != nil && o.attachments[a.Image] != nil && o.attachments[a.Image].image == m
	})
}

// drawsInto reports whether a draw may write the first level of a view. Samplers often keep away from the others,
// as when a chain of levels is built.
func drawsInto(c *command, view *layout.Image) bool {
	if c.Draw.State.Raster.Discard {
		return false
	}
	overlaps := func(a *gpu.Attachment) bool {
		return a.Image != nil && spanOf(a.Image.Level(0)).overlaps(spanOf(view.Level(0)))
	}
	output := &c.Draw.State.Output
	for i := range c.Target.Colors {
		if output.Blend[i].WriteMask != 0 && overlaps(&c.Target.Colors[i]) {
			return true
		}
	}
	return output.Depth.Test && output.Depth.Write && overlaps(&c.Target.DepthStencil)
}

func (o *Objects) faultOfBuffer(use *lower.Use, bytes []byte) fault {
	s := spanOf(bytes)
	isRetired, isUnwritten := o.retired.overlaps(s), use.Read && !o.written.overlaps(s)
	if len(bytes) == 0 || !isRetired && !isUnwritten {
		return fault{}
	}
	var alive uint64
	for handle, buffer := range o.buffers {
		if buffer.start <= s.start && s.end <= buffer.end {
			alive = max(alive, handle)
		}
	}
	switch {
	case alive == 0 && isRetired:
		return fault{diagnose.BadDescriptor, "holds a buffer that has been destroyed"}
	case alive != 0 && isUnwritten:
		name := quoted(o.buffers[alive].name)
		return fault{
			diagnose.Uninitialised,
			"holds the buffer" + name + ", which is read before anything has written it",
		}
	}
	return fault{}
}
