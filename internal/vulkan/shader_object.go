package vulkan

import (
	"bytes"
	"crypto/sha256"
	"slices"

	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

// A shaderObject is a VkShaderEXT. Draws join those that are bound into a pipeline, whose state is all dynamic.
type shaderObject struct {
	shader  *program.Shader
	layout  *descriptor.Layout
	spirv   []byte
	compute *gpu.Compute
	// linked has the pipelines that a vertex shader has been part of.
	linked map[boundShaders]*gpu.Graphics
}

type boundShaders [graphicsStages]*shaderObject

// binaryOf returns a shader's binary form: its SPIR-V, behind the driver's UUID and a checksum.
func binaryOf(spirv []byte) []byte {
	sum := sha256.Sum256(spirv)
	return slices.Concat(cacheUUID[:], sum[:], spirv)
}

func (d *device) GetShaderBinaryDataEXT(c *vk.GetShaderBinaryDataEXT) error {
	c.Data = binaryOf(get[*shaderObject](d, c.Shader).spirv)
	return nil
}

func (d *device) CreateShadersEXT(c *vk.CreateShadersEXT) error {
	return inBackground(func() error {
		for i, handle := range c.Shaders {
			s, err := d.newShaderObject(&c.CreateInfos[i])
			if err != nil {
				clear(c.Shaders[i:])
				return d.creationResult(c.Op(), err, vk.ErrorInitializationFailed)
			}
			put(d, handle, s)
		}
		return nil
	})
}

func (d *device) newShaderObject(info *vk.ShaderCreateInfoEXT) (s *shaderObject, err error) {
	s = &shaderObject{spirv: info.Code, layout: d.newPipelineLayout(info.SetLayouts)}
	if info.CodeType == vk.ShaderCodeTypeBinaryEXT {
		s.spirv = info.Code[min(len(info.Code), len(cacheUUID)+sha256.Size):]
		if !bytes.Equal(binaryOf(s.spirv), info.Code) {
			return nil, vk.IncompatibleShaderBinaryEXT
		}
	}
	s.shader, err = d.analyze(newShaderModule(s.spirv), &vk.PipelineShaderStageCreateInfo{
		Next: info.Next, Stage: info.Stage, Name: info.Name, SpecializationInfo: info.SpecializationInfo,
	}, pipelineWide{})
	if err == nil && info.Stage == vk.ShaderStageCompute {
		s.compute, err = d.gpu.NewCompute(s.layout, s.shader)
	}
	return s, err
}

func (d *device) DestroyShaderEXT(c *vk.DestroyShaderEXT) error {
	remove[*shaderObject](d, c.Shader)
	return nil
}

func (b *commandBuffer) CmdBindShadersEXT(c *vk.CmdBindShadersEXT) error {
	for i, stage := range c.Stages {
		var s *shaderObject
		if c.Shaders != nil {
			s = find[*shaderObject](b, c.Shaders[i])
		}
		switch {
		case stage == vk.ShaderStageCompute && s == nil:
			b.compute = nil
		case stage == vk.ShaderStageCompute:
			computePipeline{s.compute}.bindTo(b)
		case s != nil || stage&vk.ShaderStageAllGraphics != 0: // stages that the device lacks may be unbound
			b.shaderObjects[stageIndex(stage)] = s
			b.draw.Pipeline = nil
			b.edit().pipelineOnly = pipelineOnlyState{}
		}
	}
	return nil
}

// link returns the pipeline of some shader objects.
func (d *device) link(bound boundShaders) *gpu.Graphics {
	vertex := bound[0]
	if vertex == nil {
		violate("no graphics pipeline or vertex shader is bound")
	}
	if p := vertex.linked[bound]; p != nil {
		return p
	}
	var parts shadersInLayout
	for i, s := range bound {
		if s != nil {
			parts.shaders[i] = s.shader
			parts.addSets(s.layout.Sets)
		}
	}
	p, err := parts.link(&d.gpu)
	if err != nil {
		violate("%w", err)
	}
	// The map keeps destroyed shaders alive, so it starts afresh now and then.
	const mostKept = 256
	if vertex.linked == nil || len(vertex.linked) == mostKept {
		vertex.linked = map[boundShaders]*gpu.Graphics{}
	}
	vertex.linked[bound] = p
	return p
}
