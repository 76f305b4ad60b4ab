package vulkan

import (
	"math"

	"github.com/spvrun/spvrun/internal/image/filter"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
	"github.com/spvrun/spvrun/sampler"
)

// A VkSampler is a *filter.SamplerRecord.

func filterOf[F vk.Filter | vk.SamplerMipmapMode](f F) sampler.Filter {
	if within(f, F(vk.FilterLinear)) == F(vk.FilterLinear) {
		return sampler.Linear
	}
	return sampler.Nearest
}

func wrapOf(mode vk.SamplerAddressMode) sampler.Wrap {
	return sampler.Wrap(within(mode, vk.SamplerAddressModeMirrorClampToEdge))
}

func (d *device) CreateSampler(c *vk.CreateSampler) error {
	info := &c.CreateInfo
	s := sampler.State{
		Mag: filterOf(info.MagFilter), Min: filterOf(info.MinFilter), Mip: filterOf(info.MipmapMode),
		WrapU: wrapOf(info.AddressModeU), WrapV: wrapOf(info.AddressModeV), WrapW: wrapOf(info.AddressModeW),
		Bias:          info.MipLodBias,
		MinLOD:        info.MinLod,
		Unnormalized:  info.UnnormalizedCoordinates,
		SeparateFaces: info.Flags&vk.SamplerCreateNonSeamlessCubeMapEXT != 0,
	}
	if info.MaxLod < vk.LodClampNone {
		s.MaxLOD, s.HasMaxLOD = info.MaxLod, true
	}
	if info.AnisotropyEnable {
		s.Anisotropy = info.MaxAnisotropy
	}
	if info.CompareEnable {
		s.Compare = comparisonOf(info.CompareOp)
	}
	if reduction := vk.Find[vk.SamplerReductionModeCreateInfo](info.Next); reduction != nil {
		s.Reduction = sampler.Reduction(within(reduction.ReductionMode, vk.SamplerReductionModeMax))
	}
	if s.WrapU == sampler.ClampToBorder || s.WrapV == sampler.ClampToBorder || s.WrapW == sampler.ClampToBorder {
		setBorder(&s, info)
	}
	if err := s.Validate(); err != nil {
		return err
	}
	put(d, c.Sampler, filter.NewSamplerRecord(s))
	return nil
}

func setBorder(s *sampler.State, info *vk.SamplerCreateInfo) {
	switch info.BorderColor {
	case vk.BorderColorFloatOpaqueBlack, vk.BorderColorIntOpaqueBlack:
		s.Border = sampler.Color{0, 0, 0, 1}
	case vk.BorderColorFloatOpaqueWhite, vk.BorderColorIntOpaqueWhite:
		s.Border = sampler.Color{1, 1, 1, 1}
	case vk.BorderColorFloatCustomEXT:
		for i, word := range customBorder(info) {
			s.Border[i] = math.Float32frombits(word)
		}
	case vk.BorderColorIntCustomEXT:
		for i, word := range customBorder(info) {
			s.IntegerBorder[i] = int32(word)
		}
	}
}

func customBorder(info *vk.SamplerCreateInfo) vk.ClearColorValue {
	custom := vk.Find[vk.SamplerCustomBorderColorCreateInfoEXT](info.Next)
	if custom == nil {
		violate("no VkSamplerCustomBorderColorCreateInfoEXT gives the custom border colour")
	}
	return custom.CustomBorderColor
}

func (d *device) DestroySampler(c *vk.DestroySampler) error {
	remove[*filter.SamplerRecord](d, c.Sampler)
	return nil
}
