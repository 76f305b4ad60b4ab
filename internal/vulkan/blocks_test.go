package vulkan

import (
	"strconv"
	"testing"

	"github.com/spvrun/spvrun/internal/vulkan/vk"
	"github.com/spvrun/spvrun/internal/vulkan/watch"
)

// newBlocks returns a BC4 image of one block, by its own view and by an uncompressed one.
func (s *scene) newBlocks() (compressed, blocks testImage) {
	const bc4Unorm, rg32Uint = 139, 101
	image := do(s, &vk.CreateImage{CreateInfo: vk.ImageCreateInfo{
		Flags:     vk.ImageCreateMutableFormat | vk.ImageCreateBlockTexelViewCompatible | vk.ImageCreateExtendedUsage,
		ImageType: vk.ImageType2D, Format: bc4Unorm, Extent: vk.Extent3D{Width: 4, Height: 4, Depth: 1},
		MipLevels: 1, ArrayLayers: 1, Samples: vk.SampleCount1,
		Usage: vk.ImageUsageSampled | vk.ImageUsageStorage | vk.ImageUsageColorAttachment,
	}}).Image
	do(s, &vk.BindImageMemory{Image: image, Memory: s.allocate(4096)})
	viewAs := func(format vk.Format) testImage {
		info := vk.ImageViewCreateInfo{
			Image: image, ViewType: vk.ImageViewType2DArray, Format: format, SubresourceRange: allOfAnImage,
		}
		return testImage{Image: image, view: do(s, &vk.CreateImageView{CreateInfo: info}).View}
	}
	return viewAs(bc4Unorm), viewAs(rg32Uint)
}

// storeWhite dispatches a shader that writes a block whose first endpoint is 1, and whose texels all take that.
// The view is the first of an array of some length.
func (s *scene) storeWhite(blocks testImage, length uint32) {
	code := s.assemble(`
		OpEntryPoint GLCompute %main "main"
		OpExecutionMode %main LocalSize 1 1 1
		OpDecorate %blocks DescriptorSet 0
		OpDecorate %blocks Binding 0`, `
		%uint = OpTypeInt 32 0
		%ivec3 = OpTypeVector %int 3
		%uvec4 = OpTypeVector %uint 4
		%origin = OpConstantNull %ivec3
		%none = OpConstant %uint 0
		%full = OpConstant %uint 255
		%length = OpConstant %uint `+strconv.Itoa(int(length))+`
		%white = OpConstantComposite %uvec4 %full %none %none %none
		%Image = OpTypeImage %uint 2D 0 1 0 2 Rg32ui
		%Array = OpTypeArray %Image %length
		%arrayPointer = OpTypePointer UniformConstant %Array
		%imagePointer = OpTypePointer UniformConstant %Image
		%blocks = OpVariable %arrayPointer UniformConstant`, `
		%first = OpAccessChain %imagePointer %blocks %zero
		%image = OpLoad %Image %first
		OpImageWrite %image %origin %white`)
	binding := vk.DescriptorSetLayoutBinding{DescriptorType: vk.DescriptorTypeStorageImage, DescriptorCount: length}
	layout := s.newLayout(do(s, &vk.CreateDescriptorSetLayout{CreateInfo: vk.DescriptorSetLayoutCreateInfo{
		Bindings: []vk.DescriptorSetLayoutBinding{binding},
	}}).SetLayout)
	pipeline := do(s, &vk.CreateComputePipelines{
		CreateInfos: []vk.ComputePipelineCreateInfo{{Stage: s.stage(vk.ShaderStageCompute, code), Layout: layout}},
		Pipelines:   make([]vk.Pipeline, 1),
	}).Pipelines[0]
	write := vk.WriteDescriptorSet{
		DescriptorType: vk.DescriptorTypeStorageImage, DescriptorCount: 1,
		ImageInfo: []vk.DescriptorImageInfo{{ImageView: blocks.view}},
	}
	s.record(
		&vk.CmdBindPipeline{PipelineBindPoint: vk.PipelineBindPointCompute, Pipeline: pipeline},
		&vk.CmdPushDescriptorSet{
			PipelineBindPoint: vk.PipelineBindPointCompute, Layout: layout,
			DescriptorWrites: []vk.WriteDescriptorSet{write},
		},
		&vk.CmdDispatch{GroupCountX: 1, GroupCountY: 1, GroupCountZ: 1},
	)
}

func (s *scene) clearToWhite(blocks testImage) {
	attachment := vk.RenderingAttachmentInfo{ImageView: blocks.view, LoadOp: vk.AttachmentLoadOpClear}
	attachment.ClearValue[0] = 255
	s.record(&vk.CmdBeginRendering{RenderingInfo: vk.RenderingInfo{
		RenderArea: pixel(0)[0], LayerCount: 1, ColorAttachments: []vk.RenderingAttachmentInfo{attachment},
	}}, &vk.CmdEndRendering{})
}

func TestWrittenBlocksNeedNoImageBarrier(t *testing.T) {
	store := func(s *scene, blocks testImage) { s.storeWhite(blocks, 1) }
	tests := []struct {
		name     string
		write    func(*scene, testImage)
		isolated bool
	}{
		{"a storage image", store, false},
		{"a storage image, in a dispatch that runs alone", store, true},
		{"a storage image in a table", func(s *scene, blocks testImage) { s.storeWhite(blocks, 1000) }, false},
		{"an attachment", (*scene).clearToWhite, false},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			s := newWatchedScene(t, watch.Options{Check: tt.isolated})
			compressed, blocks := s.newBlocks()
			tt.write(s.scene, blocks)
			s.record(&vk.CmdPipelineBarrier{MemoryBarriers: make([]vk.MemoryBarrier, 1)})
			s.sample(compressed)
			s.beginRendering(s.target)
			s.paint(4)
			s.record(&vk.CmdEndRendering{})
			got := s.download(s.target)
			s.run()
			s.expect(got, 2, 2, 2, 2)
		})
	}
}
