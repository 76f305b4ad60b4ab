package binding

import (
	"slices"

	"github.com/spvrun/spvrun/internal/image/filter"
	"github.com/spvrun/spvrun/interp/ir"
)

// elements is an array of descriptors, each with its key.
type elements[K comparable] struct {
	keys    []K
	records ir.RegionArray
	// For a run-time index: the keys without repeats, and a table of each element's place among them.
	distinct []K
	places   ir.Region
}

func declareElements[K comparable](b *ir.Builder, keys []K, recordBytes int) elements[K] {
	return elements[K]{keys: keys, records: b.NewRegionArray(len(keys), ir.RegionInfo{ReadOnly: true, MinSize: recordBytes})}
}

// each builds body for the elements that index picks, with just the lanes that pick each one active.
// body gets an index that is the same in all of them.
func (e *elements[K]) each(index ir.Int, body func(key K, same ir.Int)) {
	b, last := index.Builder(), uint32(len(e.keys)-1)
	if n, ok := index.Constant(); ok || last == 0 {
		body(e.keys[min(n, last)], b.Uint(min(n, last)))
		return
	}
	e.classify(b)
	b.EachDistinct(index.MinU(b.Uint(last)), func(same ir.Int) {
		if len(e.distinct) == 1 {
			body(e.distinct[0], same)
			return
		}
		place := e.places.Load(same.ShlConst(2))
		for i, key := range e.distinct {
			b.If(place.Eq(b.Int(int32(i))), func() { body(key, same) })
		}
	})
}

func (e *elements[K]) classify(b *ir.Builder) {
	if e.distinct != nil {
		return
	}
	places := make([]uint32, len(e.keys))
	for i, key := range e.keys {
		place := slices.Index(e.distinct, key)
		if place < 0 {
			place, e.distinct = len(e.distinct), append(e.distinct, key)
		}
		places[i] = uint32(place)
	}
	if len(e.distinct) > 1 {
		e.places = b.NewTable(places)
	}
}

type imageArray struct {
	elements[filter.ImageKey]
	texels ir.RegionArray
}

func (a *imageArray) Each(index ir.Int, body func(key filter.ImageKey, record, texels ir.Region)) {
	a.each(index, func(key filter.ImageKey, same ir.Int) { body(key, a.records.At(same), a.texels.At(same)) })
}

type samplerArray struct{ elements[filter.SamplerKey] }

func (a *samplerArray) Each(index ir.Int, body func(key filter.SamplerKey, record ir.Region)) {
	a.each(index, func(key filter.SamplerKey, same ir.Int) { body(key, a.records.At(same)) })
}
