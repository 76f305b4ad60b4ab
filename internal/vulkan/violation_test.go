package vulkan

import (
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

func TestACallThatBreaksTheRulesLosesTheDeviceInOneLine(t *testing.T) {
	tests := map[string]func(*scene) vk.Command{
		"vkCmdDraw: no render pass has begun": func(*scene) vk.Command { return &vk.CmdDraw{} },
		"vkCmdDraw: no graphics pipeline or vertex shader is bound": func(s *scene) vk.Command {
			s.beginRendering()
			return &vk.CmdDraw{}
		},
		"vkCmdDispatch: it cannot be in a render pass": func(s *scene) vk.Command {
			s.beginRendering()
			return &vk.CmdDispatch{}
		},
		"vkCmdSetLineWidth: the command buffer is not recording": func(s *scene) vk.Command {
			do(s, &vk.EndCommandBuffer{})
			return &vk.CmdSetLineWidth{}
		},
		"vkCmdFillBuffer: 8 bytes at offset 4 run past the end of a buffer of 8": func(s *scene) vk.Command {
			handle, _ := s.newBuffer(0, 0)
			return &vk.CmdFillBuffer{DstBuffer: handle, DstOffset: 4, Size: 8}
		},
		"vkBindBufferMemory: 64 bytes at offset 64 do not fit in an allocation of 100": func(s *scene) vk.Command {
			handle := do(s, &vk.CreateBuffer{CreateInfo: vk.BufferCreateInfo{Size: 64}}).Buffer
			return &vk.BindBufferMemory{Buffer: handle, Memory: s.allocate(100), MemoryOffset: 64}
		},
		"vkCmdPushConstants: it needs maxPushConstantsSize to be 260, and that is 256": func(*scene) vk.Command {
			return &vk.CmdPushConstants{StageFlags: vk.ShaderStageCompute, Offset: 252, Values: make([]byte, 8)}
		},
		"vkCmdSetDepthCompareOp: 8 is not a VkCompareOp that the device supports": func(*scene) vk.Command {
			return &vk.CmdSetDepthCompareOp{DepthCompareOp: 8}
		},
		"vkCreateRenderPass: subpass 0 uses attachment 3, and there are 0": func(*scene) vk.Command {
			subpass := vk.SubpassDescription{DepthStencilAttachment: &vk.AttachmentReference{Attachment: 3}}
			return &vk.CreateRenderPass{CreateInfo: vk.RenderPassCreateInfo{Subpasses: []vk.SubpassDescription{subpass}}}
		},
	}
	for want, call := range tests {
		s := newScene(t)
		result := s.try(s.aim(call(s)))
		if got := s.messages.String(); result != vk.ErrorDeviceLost || got != "spvrun: device lost: "+want+"\n" {
			t.Errorf("got %v and %q, want %q", result, got, want)
		}
	}
}

func TestAPipelineThatCannotBeMadeSaysWhyAndSparesTheRest(t *testing.T) {
	s := newScene(t)
	good, bad := s.pipelineInfo(s.pushedShader("Location 0"), 1), s.pipelineInfo(s.pushedShader("Location 0"), 1)
	bad.Stages[1].Name = "other"
	c := &vk.CreateGraphicsPipelines{
		CreateInfos: []vk.GraphicsPipelineCreateInfo{bad, good}, Pipelines: make([]vk.Pipeline, 2),
	}
	if result := s.try(s.aim(c)); result != vk.ErrorUnknown || c.Pipelines[0] != 0 || c.Pipelines[1] == 0 {
		t.Errorf("got %v and the handles %v", result, c.Pipelines)
	}
	if got := s.messages.String(); !strings.Contains(got, `has no Fragment entry point called "other"`) {
		t.Errorf("it says %q", got)
	}
	s.run() // the device is alive
}

// Vulkan, "Multiple Pipeline Creation": the handles from the one that fails on are null.
func TestAPipelineThatFailsCanStopThoseAfterIt(t *testing.T) {
	s := newScene(t)
	good, bad := s.pipelineInfo(s.pushedShader("Location 0"), 1), s.pipelineInfo(s.pushedShader("Location 0"), 1)
	bad.Stages[1].Name, bad.Flags = "other", vk.PipelineCreateEarlyReturnOnFailure
	c := &vk.CreateGraphicsPipelines{
		CreateInfos: []vk.GraphicsPipelineCreateInfo{good, bad, good}, Pipelines: make([]vk.Pipeline, 3),
	}
	result := s.try(s.aim(c))
	if result != vk.ErrorUnknown || c.Pipelines[0] == 0 || c.Pipelines[1] != 0 || c.Pipelines[2] != 0 {
		t.Errorf("got %v and the handles %v", result, c.Pipelines)
	}
}
