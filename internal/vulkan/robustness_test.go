package vulkan

import (
	"testing"

	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

func TestAStageOverridesItsPipelineAndThatItsDevice(t *testing.T) {
	images := func(behavior vk.PipelineRobustnessImageBehavior) vk.Chain {
		return vk.Chain{&vk.PipelineRobustnessCreateInfo{Images: behavior}}
	}
	on := images(vk.PipelineRobustnessImageBehaviorRobustImageAccess)
	off := images(vk.PipelineRobustnessImageBehaviorDisabled)
	core := vk.Chain{&vk.PhysicalDeviceVulkan13Features{RobustImageAccess: true}}
	buffers := vk.Chain{&vk.PhysicalDeviceRobustness2FeaturesKHR{RobustBufferAccess2: true}}
	for _, c := range []struct {
		name                    string
		device, pipeline, stage vk.Chain
		want                    robustness
	}{
		{name: "nothing"},
		{name: "the device's", device: core, want: robustness{images: true}},
		{name: "turned off by the pipeline", device: core, pipeline: off},
		{name: "turned on by the stage", pipeline: off, stage: on, want: robustness{images: true}},
		{name: "buffers left to the device", device: buffers, pipeline: on, want: robustness{true, true}},
	} {
		got := enabledRobustness(c.device).inPipeline(c.stage, c.pipeline)
		if got != c.want {
			t.Errorf("%s: got %+v, want %+v", c.name, got, c.want)
		}
	}
}

func TestALibraryOfVertexInputMakesTheLinkedShaderRobust(t *testing.T) {
	var shaders, linked graphicsPipeline
	shaders.shaders[0] = new(program.Shader)
	linked.include(&graphicsPipeline{hasRobustInput: true})
	linked.include(&shaders)
	linked.makeInputRobust()
	if !linked.shaders[0].Options.Robust || shaders.shaders[0].Options.Robust {
		t.Errorf("the linked shader has %+v, and the library's %+v", linked.shaders[0].Options, shaders.shaders[0].Options)
	}
}
