package filter

import (
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/interp/ir"
)

// Images is an array of image or texel buffer descriptors, as a program sees it.
type Images interface {
	// Each builds body once for each kind of descriptor that index may pick, with only the lanes that pick it
	// active, and never for a null descriptor. The regions hold a [ViewRecord]'s Words and Texels.
	Each(index ir.Int, body func(key ImageKey, record, texels ir.Region))
}

// Samplers is an array of sampler descriptors, as a program sees it.
type Samplers interface {
	// Each is like that of [Images]. The region holds a [SamplerRecord]'s Words.
	Each(index ir.Int, body func(key SamplerKey, record ir.Region))
}

// An Image is an element of Images. Each lane may have its own index. A null descriptor gives zeros.
type Image struct {
	Of    Images
	Index ir.Int
}

// A Sampler is an element of Samplers. Each lane may have its own index.
type Sampler struct {
	Of    Samplers
	Index ir.Int
}

// OneImage is Images for a program that has a single one, whatever the index.
type OneImage struct {
	Key            ImageKey
	Record, Texels ir.Region
}

// Each builds body for the image.
func (m OneImage) Each(_ ir.Int, body func(key ImageKey, record, texels ir.Region)) {
	body(m.Key, m.Record, m.Texels)
}

// OneSampler is Samplers for a program that has a single one, whatever the index.
type OneSampler struct {
	Key    SamplerKey
	Record ir.Region
}

// Each builds body for the sampler.
func (s OneSampler) Each(_ ir.Int, body func(key SamplerKey, record ir.Region)) {
	body(s.Key, s.Record)
}

// A view is an image that all active lanes share.
type view struct {
	ImageKey
	b              *ir.Builder
	layout         formats.Layout
	record, texels ir.Region
}

func (m Image) each(body func(v *view)) {
	m.Of.Each(m.Index, func(key ImageKey, record, texels ir.Region) {
		body(&view{key, m.Index.Builder(), key.Layout(), record, texels})
	})
}

// compute is each for a body that has a result.
func (m Image) compute(body func(v *view) Texel) Texel {
	result := m.zeros()
	m.each(func(v *view) { result.set(body(v)) })
	return result.get()
}

func (m Image) zeros() vars[ir.Value] {
	zero := ir.Value(m.Index.Const(0))
	return newVars(Texel{zero, zero, zero, zero})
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
