package vulkan

import (
	"encoding/binary"
	"regexp"
	"testing"
	"time"

	"github.com/spvrun/spvrun/internal/vulkan/vk"
	"github.com/spvrun/spvrun/spirv"
)

const endlessShader = `
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%type = OpTypeFunction %void
%main = OpFunction %void None %type
%start = OpLabel
OpBranch %loop
%loop = OpLabel
OpLoopMerge %end %loop None
OpBranch %loop
%end = OpLabel
OpReturn
OpFunctionEnd
`

// submitEndlessShader returns the device, and a fence that is never signaled.
func submitEndlessShader(h *host) (vk.Device, vk.Fence) {
	code, err := spirv.Assemble("endless", []byte(endlessShader), spirv.Version{Major: 1})
	words := make([]uint32, len(code)/4)
	if err == nil {
		_, err = binary.Decode(code, binary.LittleEndian, words)
	}
	if err != nil {
		h.Fatal(err)
	}
	device := must(h, &vk.CreateDevice{PhysicalDevice: h.physicalDevice}).Device
	module := must(h, &vk.CreateShaderModule{Device: device, CreateInfo: vk.ShaderModuleCreateInfo{Code: words}})
	stage := vk.PipelineShaderStageCreateInfo{Stage: vk.ShaderStageCompute, Module: module.ShaderModule, Name: "main"}
	info := vk.ComputePipelineCreateInfo{
		Stage:  stage,
		Layout: must(h, &vk.CreatePipelineLayout{Device: device}).PipelineLayout,
	}
	pipelines, buffers := make([]vk.Pipeline, 1), make([]vk.CommandBuffer, 1)
	infos := []vk.ComputePipelineCreateInfo{info}
	pipelines = must(h, &vk.CreateComputePipelines{Device: device, CreateInfos: infos, Pipelines: pipelines}).Pipelines
	allocation := vk.CommandBufferAllocateInfo{CommandBufferCount: 1}
	allocation.CommandPool = must(h, &vk.CreateCommandPool{Device: device}).CommandPool
	must(h, &vk.AllocateCommandBuffers{Device: device, AllocateInfo: allocation, CommandBuffers: buffers})
	b, pipeline := buffers[0], pipelines[0]
	must(h, &vk.BeginCommandBuffer{CommandBuffer: b})
	must(h, &vk.CmdBindPipeline{CommandBuffer: b, PipelineBindPoint: vk.PipelineBindPointCompute, Pipeline: pipeline})
	must(h, &vk.CmdDispatch{CommandBuffer: b, GroupCountX: 1, GroupCountY: 1, GroupCountZ: 1})
	must(h, &vk.EndCommandBuffer{CommandBuffer: b})
	queue, done := must(h, &vk.GetDeviceQueue2{Device: device}).Queue, must(h, &vk.CreateFence{Device: device}).Fence
	must(h, &vk.QueueSubmit{Queue: queue, Submits: []vk.SubmitInfo{{CommandBuffers: buffers}}, Fence: done})
	return device, done
}

func TestAnEndlessShaderLosesTheDevice(t *testing.T) {
	h := newHost(t)
	h.settings.loopTimeout = 20 * time.Millisecond
	device, done := submitEndlessShader(h)
	if h.awaitWord(device, uint64(done), 1) {
		t.Fatal("the shader has ended")
	}
	want := "^spvrun: device lost: work of vkQueueSubmit: shader .*: a loop has not ended after 20ms; " +
		"if the shader is only slow, raise SPVRUN_LOOP_TIMEOUT\n$"
	if got := h.messages.String(); !regexp.MustCompile(want).MatchString(got) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDestroyingADeviceStopsItsWork(t *testing.T) {
	h := newHost(t)
	device, _ := submitEndlessShader(h)
	must(h, &vk.DestroyDevice{Device: device})
	if got := h.messages.String(); got != "" {
		t.Errorf("the server says %q", got)
	}
}
