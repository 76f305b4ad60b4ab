package filter

import (
	"fmt"

	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/sampler"
)

// A Binding is the memory for one slot of a machine. It serves any number of machines, until the image changes.
type Binding struct {
	Slot int
	Data []byte
}

// A form is a way to lay out an image's texels in one region.
type form struct {
	storage storage
	repeat  [3]bool // the axes on which a padded copy's apron holds the far edge, and not the near one
}

type storage uint8

const (
	ownFirstLevel storage = iota // the image's own memory
	joinedLevels                 // a copy of its levels, end to end
	paddedLevels                 // a copy with an apron: see padding
)

func paddedForm(image ImageKey, s SamplerKey) form {
	f := form{storage: paddedLevels}
	for axis := range image.dimensions() {
		f.repeat[axis] = s.wrap[axis] == sampler.Repeat
	}
	return f
}

// Bindings appends the memory that makes image an element. Call it when the program is complete: it makes
// the copies that the program's operations need, unless the image has them from before.
// After a run that wrote to a storage image, call its Changed.
func (a *Images) Bindings(to []Binding, element int, image *layout.Image) ([]Binding, error) {
	to = append(to, Binding{a.descriptors.Slot() + element, descriptorOf(image)})
	for _, s := range a.sources {
		if !s.usedAt[element] && !s.usedBy[a.keys[element]] {
			continue
		}
		data, err := texelsOf(image, s.form)
		if err != nil {
			return nil, err
		}
		to = append(to, Binding{s.regions.Slot() + element, data})
	}
	return to, nil
}

// BufferBindings appends the memory that makes data an element of texel buffers.
func (a *Images) BufferBindings(to []Binding, element int, data []byte) []Binding {
	for _, s := range a.sources {
		to = append(to, Binding{s.regions.Slot() + element, data})
	}
	return to
}

// Bindings appends the memory that makes s an element.
func (a *Samplers) Bindings(to []Binding, element int, s sampler.State) []Binding {
	return append(to, Binding{a.descriptors.Slot() + element, describeSampler(s)})
}

// Prepare makes the copy that filtering image with s reads, as an upload to a GPU would, so that the first
// draw need not. The image keeps it until its texels change.
func Prepare(image *layout.Image, s sampler.State) error {
	key := ImageKeyOf(image)
	modes := SamplerKeyOf(s).on(key)
	if key.multisample || modes.unnormalized || modes.mag == sampler.Nearest && modes.min == sampler.Nearest {
		return nil
	}
	_, err := texelsOf(image, paddedForm(key, modes))
	return err
}

func descriptorOf(image *layout.Image) descriptor {
	return layout.Derived(image, struct{}{}, func() descriptor {
		return describeImage(image.Shape(), image.Layout().Bytes, newPadding(image))
	})
}

// texelsOf returns an image's texels in a form, with spare bytes behind them for loads of whole words.
func texelsOf(image *layout.Image, f form) ([]byte, error) {
	data := image.Level(0)
	switch f.storage {
	case joinedLevels:
		data = layout.Derived(image, f, func() []byte { return joinLevels(image) })
	case paddedLevels:
		data = layout.Derived(image, f, func() []byte { return newPadding(image).copyOf(image, f.repeat) })
		if data == nil {
			return nil, fmt.Errorf("the %s image of %v is too large to filter: with a border of one texel it is over the limit of 2 GiB",
				image.Layout().Name, image.Shape())
		}
	}
	return data[:len(data)+layout.Spare], nil
}

func joinLevels(image *layout.Image) []byte {
	size := 0
	for level := range image.Shape().Levels {
		size += len(image.Level(level))
	}
	joined := layout.Alloc(size)[:0]
	for level := range image.Shape().Levels {
		joined = append(joined, image.Level(level)...)
	}
	return joined
}
