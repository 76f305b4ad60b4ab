package filter

import (
	"slices"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/interp/ir"
)

// elements is an array of descriptors, each with its key.
type elements[K comparable] struct {
	b           *ir.Builder
	keys        []K
	descriptors ir.RegionArray
	// For a run-time index: the keys without repeats, and a table of each element's place among them.
	distinct []K
	places   ir.Region
}

func declare[K comparable](b *ir.Builder, keys []K, descriptorWords int) elements[K] {
	info := ir.RegionInfo{ReadOnly: true, MinSize: 4 * descriptorWords}
	return elements[K]{b: b, keys: keys, descriptors: b.NewRegionArray(len(keys), info)}
}

// fixed returns the element that index picks, if that is known while building.
func (e *elements[K]) fixed(index ir.Int) (int, bool) {
	n, ok := index.Constant()
	last := len(e.keys) - 1
	return int(min(n, uint32(last))), ok || last == 0
}

// each builds body for the elements that index picks, with just the lanes that pick each one active.
// body gets an index that is the same in all of them.
func (e *elements[K]) each(index ir.Int, body func(key K, same ir.Int)) {
	if n, ok := e.fixed(index); ok {
		body(e.keys[n], e.b.Int(int32(n)))
		return
	}
	e.classify()
	e.b.EachDistinct(index.MinU(e.b.Int(int32(len(e.keys)-1))), func(same ir.Int) {
		if len(e.distinct) == 1 {
			body(e.distinct[0], same)
			return
		}
		place := e.places.Load(same.ShlConst(2))
		for i, key := range e.distinct {
			e.b.If(place.Eq(e.b.Int(int32(i))), func() { body(key, same) })
		}
	})
}

func (e *elements[K]) classify() {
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
		e.places = e.b.NewTable(places)
	}
}

// compute is each for a body that has a result.
func (e *elements[K]) compute(index ir.Int, body func(key K, same ir.Int) Texel) Texel {
	if n, ok := e.fixed(index); ok {
		return body(e.keys[n], e.b.Int(int32(n)))
	}
	zero := ir.Value(e.b.Int(0))
	result := newVars(Texel{zero, zero, zero, zero})
	e.each(index, func(key K, same ir.Int) { result.set(body(key, same)) })
	return result.get()
}

// vars holds four channels across control flow.
type vars[T ir.Lane] [4]ir.Var[T]

func newVars[T ir.Lane](initial [4]T) (v vars[T]) {
	for i := range v {
		v[i] = ir.NewVar(initial[i])
	}
	return v
}

func (v vars[T]) set(values [4]T) {
	for i := range v {
		v[i].Set(values[i])
	}
}

func (v vars[T]) get() (values [4]T) {
	for i := range v {
		values[i] = v[i].Get()
	}
	return values
}

func convert[To, From ir.Lane](from [4]From) [4]To {
	return [4]To{To(from[0]), To(from[1]), To(from[2]), To(from[3])}
}

func isSet[T ir.Lane](x T) bool { return ir.Value(x).Valid() }

// Images is one image descriptor of a program, or an array of them.
type Images struct {
	elements[ImageKey]
	storage bool
	sources []*source
}

// A source is the regions that hold one form of the elements' texels.
type source struct {
	form    form
	regions ir.RegionArray
	usedAt  map[int]bool // elements with a constant index
	usedBy  map[ImageKey]bool
}

// DeclareImages declares an element for each key, of which there must be one or more. The keys may differ.
// Storage images may be written.
func DeclareImages(b *ir.Builder, keys []ImageKey, storage bool) *Images {
	return &Images{elements: declare(b, keys, imageWords), storage: storage}
}

// An Image is an element of Images.
type Image struct {
	of    *Images
	index ir.Int
}

// At returns an element, or the last one if index is past the end. Each lane may have its own index.
func (a *Images) At(index ir.Int) Image { return Image{a, index} }

func (m Image) each(body func(v *view)) {
	m.of.each(m.index, func(key ImageKey, same ir.Int) { body(m.of.view(key, same)) })
}

func (m Image) compute(body func(v *view) Texel) Texel {
	return m.of.compute(m.index, func(key ImageKey, same ir.Int) Texel { return body(m.of.view(key, same)) })
}

// A view is an image that all active lanes share.
type view struct {
	ImageKey
	b          *ir.Builder
	layout     formats.Layout
	descriptor ir.Region
	of         *Images
	element    ir.Int
}

func (a *Images) view(key ImageKey, element ir.Int) *view {
	return &view{key, a.b, key.Layout(), a.descriptors.At(element), a, element}
}

// memory returns the region that holds the view's texels in the given form.
func (v *view) memory(f form) ir.Region {
	a := v.of
	i := slices.IndexFunc(a.sources, func(s *source) bool { return s.form == f })
	if i < 0 {
		regions := a.b.NewRegionArray(len(a.keys), ir.RegionInfo{ReadOnly: !a.storage})
		i, a.sources = len(a.sources), append(a.sources, &source{f, regions, map[int]bool{}, map[ImageKey]bool{}})
	}
	if n, ok := a.fixed(v.element); ok {
		a.sources[i].usedAt[n] = true
	} else {
		a.sources[i].usedBy[v.ImageKey] = true
	}
	return a.sources[i].regions.At(v.element)
}

// Samplers is one sampler descriptor of a program, or an array of them.
type Samplers struct{ elements[SamplerKey] }

// DeclareSamplers declares an element for each key, of which there must be one or more. The keys may differ.
func DeclareSamplers(b *ir.Builder, keys []SamplerKey) *Samplers {
	return &Samplers{declare(b, keys, samplerWords)}
}

// A Sampler is an element of Samplers.
type Sampler struct {
	of    *Samplers
	index ir.Int
}

// At returns an element, or the last one if index is past the end. Each lane may have its own index.
func (a *Samplers) At(index ir.Int) Sampler { return Sampler{a, index} }
