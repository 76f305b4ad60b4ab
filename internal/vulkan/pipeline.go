package vulkan

import (
	"errors"

	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

// A pipeline is a VkPipeline of either bind point.
type pipeline interface {
	bindTo(*commandBuffer)
}

// pipelineWide is what a pipeline says of all its stages.
type pipelineWide struct {
	chain vk.Chain
	flags vk.PipelineCreateFlags2
}

func pipelineWideOf(flags vk.PipelineCreateFlags, chain vk.Chain) pipelineWide {
	if newer := vk.Find[vk.PipelineCreateFlags2CreateInfo](chain); newer != nil {
		return pipelineWide{chain, newer.Flags}
	}
	return pipelineWide{chain, vk.PipelineCreateFlags2(flags)}
}

// createPipelines makes a pipeline for each handle. It says why one fails, and leaves its handle null.
func (d *device) createPipelines(
	op vk.Op, handles []vk.Pipeline, wholes []pipelineWide, create func(i int) (pipeline, error),
) error {
	return inBackground(func() (result error) {
		for i, handle := range handles {
			p, err := create(i)
			if err == nil {
				put(d, handle, p)
				continue
			}
			handles[i] = 0
			result = d.creationResult(op, err, vk.ErrorUnknown)
			if wholes[i].flags&vk.PipelineCreate2EarlyReturnOnFailure != 0 {
				clear(handles[i:])
				break
			}
		}
		return result
	})
}

// creationResult returns err if it is a result. Otherwise it says what err is, and returns the nearest result.
func (d *device) creationResult(op vk.Op, err error, nearest vk.Result) vk.Result {
	if result, ok := errors.AsType[vk.Result](err); ok {
		return result
	}
	d.say("%v: %v", op, err)
	return nearest
}

func (d *device) DestroyPipeline(c *vk.DestroyPipeline) error {
	remove[pipeline](d, c.Pipeline)
	return nil
}

func (b *commandBuffer) CmdBindPipeline(c *vk.CmdBindPipeline) error {
	get[pipeline](b, c.Pipeline).bindTo(b)
	return nil
}

type computePipeline struct{ *gpu.Compute }

func (d *device) CreateComputePipelines(c *vk.CreateComputePipelines) error {
	wholes := converted(c.CreateInfos, func(info vk.ComputePipelineCreateInfo) pipelineWide {
		return pipelineWideOf(info.Flags, info.Next)
	})
	return d.createPipelines(c.Op(), c.Pipelines, wholes, func(i int) (pipeline, error) {
		info := &c.CreateInfos[i]
		if info.Stage.Stage != vk.ShaderStageCompute {
			violate("a compute pipeline's stage must be VK_SHADER_STAGE_COMPUTE_BIT")
		}
		shader, err := d.shaderOf(&info.Stage, wholes[i])
		if err != nil {
			return nil, err
		}
		compute, err := d.gpu.NewCompute(get[*descriptor.Layout](d, info.Layout), shader)
		return computePipeline{compute}, err
	})
}

// Dispatches of different pipelines do not overlap. Other drivers seldom let them, so real programs leave out the
// barrier between two passes of a filter.
func (p computePipeline) bindTo(b *commandBuffer) {
	if b.compute != p.Compute && !b.rendering.isActive {
		b.commands.Barrier()
	}
	b.compute = p.Compute
}
