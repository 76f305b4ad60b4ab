package vulkan

import (
	"github.com/spvrun/spvrun/internal/image/filter"
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

// A VkSamplerYcbcrConversion is a *filter.Conversion. Views carry it out; a sampler must name the same one,
// and so need not look at it.

func (d *device) CreateSamplerYcbcrConversion(c *vk.CreateSamplerYcbcrConversion) error {
	const cosited = vk.ChromaLocationCositedEven
	info := &c.CreateInfo
	format := formats.FindPlanar(uint32(info.Format))
	if format == nil {
		violate("%v has no chroma, so the device cannot convert it", info.Format)
	}
	put(d, c.YcbcrConversion, &filter.Conversion{
		Format:       format,
		Model:        filter.Model(within(info.YcbcrModel, vk.SamplerYcbcrModelConversionYcbcr2020)),
		NarrowRange:  info.YcbcrRange == vk.SamplerYcbcrRangeItuNarrow,
		Swizzle:      swizzleOf(info.Components),
		Cosited:      [2]bool{info.XChromaOffset == cosited, info.YChromaOffset == cosited},
		ChromaFilter: filterOf(info.ChromaFilter),
	})
	return nil
}

func (d *device) DestroySamplerYcbcrConversion(c *vk.DestroySamplerYcbcrConversion) error {
	remove[*filter.Conversion](d, c.YcbcrConversion)
	return nil
}

// convertedView returns a view of all planes of an image, which only a conversion lets shaders sample.
func (d *device) convertedView(info *vk.ImageViewCreateInfo, format *formats.Planar) (view *imageView, err error) {
	m := get[*deviceImage](d, info.Image)
	if m.planar != format {
		violate("a view of all the planes of an image must have its format")
	}
	planes := make([]*layout.Image, len(m.planes))
	for i := range planes {
		if planes[i], err = subresourcesOf(m.planes[i].bound(), info); err != nil {
			return nil, err
		}
	}
	view = &imageView{attachment: planes[0], texels: planes[0]}
	if link := vk.Find[vk.SamplerYcbcrConversionInfo](info.Next); link != nil {
		conversion := get[*filter.Conversion](d, link.Conversion)
		if conversion.Format != format {
			violate("the view and its Y'CbCr conversion differ in format")
		}
		view.sampled, err = filter.NewConvertedRecord(*conversion, planes)
	}
	return view, err
}
