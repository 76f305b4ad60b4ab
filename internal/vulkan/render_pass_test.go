package vulkan

import (
	"math"
	"testing"

	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

// The first subpass draws one view of an attachment that is not stored. The second reads both its views, of which
// the other is cleared only then.
func TestASubpassReadsWhatEachViewWasLeft(t *testing.T) {
	s := newScene(t)
	middle, final := s.newImage(vk.FormatR32Sfloat, 2), s.newImage(vk.FormatR32Sfloat, 2)
	pass := do(s, &vk.CreateRenderPass{CreateInfo: vk.RenderPassCreateInfo{
		Next: vk.Chain{&vk.RenderPassMultiviewCreateInfo{ViewMasks: []uint32{0b01, 0b11}}},
		Attachments: []vk.AttachmentDescription{
			{Format: vk.FormatR32Sfloat, LoadOp: vk.AttachmentLoadOpClear, StoreOp: vk.AttachmentStoreOpDontCare},
			{Format: vk.FormatR32Sfloat, LoadOp: vk.AttachmentLoadOpDontCare},
		},
		Subpasses: []vk.SubpassDescription{
			{ColorAttachments: []vk.AttachmentReference{{Attachment: 0}}},
			{
				InputAttachments: []vk.AttachmentReference{{Attachment: 0}},
				ColorAttachments: []vk.AttachmentReference{{Attachment: 1}},
			},
		},
	}}).RenderPass
	framebuffer := do(s, &vk.CreateFramebuffer{CreateInfo: vk.FramebufferCreateInfo{
		RenderPass: pass, AttachmentCount: 2, Attachments: []vk.ImageView{middle.view, final.view}, Layers: 1,
	}}).Framebuffer
	input := vk.DescriptorSetLayoutBinding{DescriptorType: vk.DescriptorTypeInputAttachment, DescriptorCount: 1}
	layout := s.newLayout(do(s, &vk.CreateDescriptorSetLayout{CreateInfo: vk.DescriptorSetLayoutCreateInfo{
		Bindings: []vk.DescriptorSetLayoutBinding{input},
	}}).SetLayout)

	writer := s.pipelineInfo(s.pushedShader("Location 0"), 1)
	writer.RenderPass, writer.ViewportState.Scissors = pass, pixel(1)
	reader := s.pipelineInfo(s.assemble(`
		OpEntryPoint Fragment %main "main" %out
		OpExecutionMode %main OriginUpperLeft
		OpDecorate %out Location 0
		OpDecorate %input DescriptorSet 0
		OpDecorate %input Binding 0`, `
		%ivec2 = OpTypeVector %int 2
		%here = OpConstantNull %ivec2
		%Input = OpTypeImage %float SubpassData 0 0 0 2 Unknown
		%inputPointer = OpTypePointer UniformConstant %Input
		%input = OpVariable %inputPointer UniformConstant
		%out = OpVariable %outFloat Output`, `
		%image = OpLoad %Input %input
		%texel = OpImageRead %vec4 %image %here
		%value = OpCompositeExtract %float %texel 0
		OpStore %out %value`), 1)
	reader.RenderPass, reader.Subpass, reader.Layout = pass, 1, layout

	s.bindTriangle()
	s.record(&vk.CmdBeginRenderPass{RenderPassBegin: vk.RenderPassBeginInfo{
		RenderPass: pass, Framebuffer: framebuffer, RenderArea: sceneArea,
		ClearValues: []vk.ClearValue{{math.Float32bits(8)}},
	}}, &vk.CmdBindPipeline{Pipeline: s.newPipeline(writer)})
	s.paint(1)
	s.record(&vk.CmdNextSubpass{}, &vk.CmdBindPipeline{Pipeline: s.newPipeline(reader)})
	s.record(&vk.CmdPushDescriptorSet{Layout: layout, DescriptorWrites: []vk.WriteDescriptorSet{{
		DescriptorType: input.DescriptorType, DescriptorCount: 1,
		ImageInfo: []vk.DescriptorImageInfo{{ImageView: middle.view}},
	}}})
	s.paint(0)
	s.record(&vk.CmdEndRenderPass{})
	result := s.download(final)
	s.run()
	s.expect(result, 8, 1, 8, 8, 8, 8, 8, 8)
}
