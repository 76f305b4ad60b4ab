package watch

import (
	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/image/blit"
	"github.com/spvrun/spvrun/internal/image/layout"
)

// What may have been written counts as written, so that a read of unwritten memory is never a false finding.

// WriteBuffer notes that some memory may be written, now or at any later time.
func (o *Objects) WriteBuffer(bytes []byte) { o.locked(func() { o.written.add(spanOf(bytes)) }) }

// Allocate notes that some memory is new.
func (o *Objects) Allocate(bytes []byte) { o.locked(func() { o.written.remove(spanOf(bytes)) }) }

// DiscardImage notes that the whole of an image loses its contents.
func (o *Objects) DiscardImage(handle uint64) { o.locked(func() { o.images[handle].discard() }) }

func (m *deviceImage) write() {
	if m != nil {
		m.isUnwritten = false
	}
}

func (m *deviceImage) discard() {
	if m != nil && !m.isUnwritten {
		m.isUnwritten, m.wasDiscarded = true, true
	}
}

// Transfer implements gpu.Observer.
func (o *Objects) Transfer(t gpu.Transfer) {
	var image *layout.Image
	switch t := t.(type) {
	case blit.FillBuffer:
		o.WriteBuffer(t.To)
	case blit.CopyBuffer:
		o.WriteBuffer(t.To)
	case blit.Download:
		o.WriteBuffer(t.To.Data)
	case blit.Upload:
		image = t.To.Image
	case blit.Copy:
		image = t.To.Image
	case blit.Blit:
		image = t.To.Image
	case blit.Resolve:
		image = t.To.Image
	case blit.Clear:
		image = t.Image
	}
	o.locked(func() { o.byTexels[image].write() })
}

// noteStores follows a pass that has ended.
func (o *Objects) noteStores(t *gpu.Target) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, a := range attachmentsOf(t) {
		if v := o.attachments[a.Resolve]; v != nil && a.Resolve != nil {
			v.image.write()
		}
		v := o.attachments[a.Image]
		if v == nil || a.Image == nil {
			continue
		}
		v.image.write()
		if !a.Store && v.isAllOf(t) {
			v.image.discard()
		}
	}
}

// isAllOf reports whether a pass covers the whole of the view's image.
func (v *View) isAllOf(t *gpu.Target) bool {
	if len(v.image.planes) != 1 {
		return false
	}
	s := v.image.planes[0].Shape()
	return s.Levels*s.Layers*s.Depth == 1 && t.Area.Dx() == s.Width && t.Area.Dy() == s.Height
}

// noteShaderWrites takes all that a command's shaders could write as written.
func (o *Objects) noteShaderWrites(c *command) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, stage := range c.stages {
		for number, use := range stage.Uses {
			if !use.Written {
				continue
			}
			for index := range stage.Interface.Elements(number, c.bindings) {
				bound := stage.Interface.Bound(number, index, c.bindings)
				o.written.add(spanOf(bound.Buffer))
				if v := viewOf(bound.View); v != nil {
					v.image.write()
				} else if bound.View != nil {
					o.written.add(spanOf(bound.View.Texels))
				}
			}
		}
	}
}
