package texture

import (
	"context"

	"github.com/spvrun/spvrun/internal/image/blit"
	"github.com/spvrun/spvrun/internal/image/layout"
)

// Over returns a texture whose texels are the start of memory itself: its levels end to end, each laid out as
// in [Texture.Bytes]. What the caller writes there between runs shows in the next, and what runs draw or store
// shows there, with no copy.
func Over(memory []byte, format Format, shape Shape) (*Texture, error) {
	texel, err := format.checked()
	if err != nil {
		return nil, err
	}
	plan, err := layout.PlanOf(texel, shape, 0, layout.Linear)
	if err != nil {
		return nil, err
	}
	return outer(layout.Place(plan, memory))
}

// ForSampling returns a texture to use in place of t that is quicker to filter, with the same results, but
// cannot be drawn into or be a storage image. Its methods can still write it. It is a copy that takes up to about
// three times the memory, or t itself where that would gain nothing.
func (t *Texture) ForSampling() (*Texture, error) {
	if err := t.check(); err != nil {
		return nil, err
	}
	from := t.inner()
	plan, err := layout.PlanOf(from.Layout(), t.Shape(), layout.Sampled, layout.Optimal)
	if err != nil || !plan.HasDerivedPlanes() || from.HasDerivedPlanes() {
		return t, err
	}
	to, err := layout.NewFor(layout.Sampled, from.Layout(), t.Shape())
	if err != nil {
		return nil, err
	}
	for level := range t.Shape().Levels {
		if err := (*Texture)(to).SetBytes(level, from.Level(level)); err != nil {
			return nil, err
		}
	}
	return outer(to.WithSwizzle(from.Swizzle()), nil)
}

// replace copies data over a level's texels, on all cores.
func (t *Texture) replace(level int, data []byte) error {
	if err := (blit.CopyBuffer{To: t.inner().Level(level), From: data}).Run(context.Background(), 0); err != nil {
		return err
	}
	return t.refresh(level)
}

// refresh must follow any write to a level that package blit does not do.
func (t *Texture) refresh(level int) error {
	return t.inner().RefreshLevel(context.Background(), 0, level)
}
