package vulkan

import (
	"github.com/spvrun/spvrun/internal/image/filter"
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
	"github.com/spvrun/spvrun/internal/vulkan/watch"
)

type imageView struct {
	// attachment has all aspects of the format, whichever the view names. texels is what shaders see.
	attachment, texels *layout.Image
	// The records are made when they are first needed.
	sampled, storage *filter.ViewRecord
	watched          *watch.View // nil without a watcher
}

// rangeOf converts levels or layers. The count may be VK_REMAINING_MIP_LEVELS or VK_REMAINING_ARRAY_LAYERS.
func rangeOf(first, count uint32) layout.Range {
	if count == vk.RemainingArrayLayers {
		count = 0
	}
	return layout.Range{First: int(first), Count: int(count)}
}

func swizzleOf(mapping vk.ComponentMapping) layout.Swizzle {
	const letters = "01rgba" // from VK_COMPONENT_SWIZZLE_ZERO on
	swizzle := layout.Identity
	for i, source := range [...]vk.ComponentSwizzle{mapping.R, mapping.G, mapping.B, mapping.A} {
		if source != vk.ComponentSwizzleIdentity {
			swizzle[i] = letters[within(source, vk.ComponentSwizzleA)-vk.ComponentSwizzleZero]
		}
	}
	return swizzle
}

func (d *device) CreateImageView(c *vk.CreateImageView) error {
	view, err := d.newView(&c.CreateInfo)
	if err != nil {
		return err
	}
	put(d, c.View, view)
	if view.texels.ViewsDecodedBlocks() {
		d.gpu.BlockViews.Add(view.record(true), view.texels)
	}
	return nil
}

func subresourcesOf(image *layout.Image, info *vk.ImageViewCreateInfo) (*layout.Image, error) {
	part := &info.SubresourceRange
	viewType := layout.Type1D + layout.Type(within(info.ViewType, vk.ImageViewTypeCubeArray))
	levels := rangeOf(part.BaseMipLevel, part.LevelCount)
	layers := rangeOf(part.BaseArrayLayer, part.LayerCount)
	return image.Sub(viewType, levels, layers)
}

func (d *device) newView(info *vk.ImageViewCreateInfo) (*imageView, error) {
	if planar := formats.FindPlanar(uint32(info.Format)); planar != nil {
		return d.convertedView(info, planar)
	}
	part := &info.SubresourceRange
	texels, err := subresourcesOf(d.texelsOf(info.Image, part.AspectMask), info)
	if err != nil {
		return nil, err
	}
	view, format := new(imageView), formatOf(info.Format)
	if view.attachment, err = texels.WithLayout(format); err != nil {
		return nil, err
	}
	if texels, err = texels.WithLayout(format.Narrowed(formats.Aspects(part.AspectMask))); err != nil {
		return nil, err
	}
	if limit := vk.Find[vk.ImageViewMinLodCreateInfoEXT](info.Next); limit != nil {
		texels = texels.WithMinLOD(limit.MinLod - float32(part.BaseMipLevel))
	}
	view.texels = texels.WithSwizzle(swizzleOf(info.Components))
	return view, nil
}

func (d *device) DestroyImageView(c *vk.DestroyImageView) error {
	view := remove[*imageView](d, c.ImageView)
	if view != nil && view.texels.ViewsDecodedBlocks() {
		d.gpu.BlockViews.Remove(view.storage)
	}
	return nil
}

// record returns what a descriptor holds of the view, which may be null.
func (v *imageView) record(isStorage bool) *filter.ViewRecord {
	if v == nil {
		return nil
	}
	record := &v.sampled
	if isStorage {
		record = &v.storage
	}
	if *record == nil {
		*record = filter.NewViewRecord(v.texels, isStorage)
		v.watched.AddRecord(*record)
	}
	return *record
}
