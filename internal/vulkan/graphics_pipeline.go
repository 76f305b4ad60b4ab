package vulkan

import (
	"cmp"
	"slices"

	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

// The four parts of a graphics pipeline. A library has some of them.
const (
	vertexInputPart      = vk.GraphicsPipelineLibraryVertexInputInterfaceEXT
	preRasterizationPart = vk.GraphicsPipelineLibraryPreRasterizationShadersEXT
	fragmentShaderPart   = vk.GraphicsPipelineLibraryFragmentShaderEXT
	fragmentOutputPart   = vk.GraphicsPipelineLibraryFragmentOutputInterfaceEXT
	allParts             = vertexInputPart | preRasterizationPart | fragmentShaderPart | fragmentOutputPart
)

// A graphicsPipeline is shaders, and some state that binding it sets as the commands for dynamic state would.
type graphicsPipeline struct {
	shaders gpu.Shaders
	sets    [maxSets]*descriptor.SetLayout
	linked  *gpu.Graphics // nil in a library

	state  drawState
	static []*stateItem // the items of state that count
}

func (d *device) CreateGraphicsPipelines(c *vk.CreateGraphicsPipelines) error {
	return d.createPipelines(c.Op(), c.Pipelines, func(i int) (pipeline, error) {
		return d.newGraphicsPipeline(&c.CreateInfos[i])
	})
}

func (d *device) newGraphicsPipeline(info *vk.GraphicsPipelineCreateInfo) (p *graphicsPipeline, err error) {
	isLibrary := info.Flags&vk.PipelineCreateLibraryKHR != 0
	if flags := vk.Find[vk.PipelineCreateFlags2CreateInfo](info.Next); flags != nil {
		isLibrary = flags.Flags&vk.PipelineCreate2LibraryKHR != 0
	}
	var libraries []vk.Pipeline
	if list := vk.Find[vk.PipelineLibraryCreateInfoKHR](info.Next); list != nil {
		libraries = list.Libraries
	}
	var parts vk.GraphicsPipelineLibraryFlagsEXT
	if chosen := vk.Find[vk.GraphicsPipelineLibraryCreateInfoEXT](info.Next); chosen != nil {
		parts = chosen.Flags
	} else if !isLibrary && len(libraries) == 0 {
		parts = allParts
	}

	p = &graphicsPipeline{state: stateOf(info), static: staticItems(info, parts)}
	if layout, ok := lookUp[*descriptor.Layout](d, info.Layout); ok {
		copy(p.sets[:], layout.Sets)
	}
	if err := d.addShaders(p, info, parts); err != nil {
		return nil, err
	}
	for _, handle := range libraries {
		p.include(get[*graphicsPipeline](d, handle))
	}
	if !isLibrary {
		p.linked, err = d.gpu.NewGraphics(&descriptor.Layout{Sets: p.sets[:]}, p.shaders)
	}
	return p, err
}

// staticItems returns the state of some parts of a pipeline, less what it leaves to commands.
func staticItems(info *vk.GraphicsPipelineCreateInfo, parts vk.GraphicsPipelineLibraryFlagsEXT) []*stateItem {
	isDynamic := func(state vk.DynamicState) bool {
		return info.DynamicState != nil && slices.Contains(info.DynamicState.DynamicStates, state)
	}
	items := make([]*stateItem, 0, len(stateItems))
	for i := range stateItems {
		item := &stateItems[i]
		if item.part&parts != 0 && !slices.ContainsFunc(item.dynamic, isDynamic) {
			items = append(items, item)
		}
	}
	return items
}

// placeOf returns where a pipeline keeps the shader of a stage, and the part that it belongs to.
func placeOf(shaders *gpu.Shaders, stage vk.ShaderStageFlags) (**program.Shader, vk.GraphicsPipelineLibraryFlagsEXT) {
	switch stage {
	case vk.ShaderStageVertex:
		return &shaders.Vertex, preRasterizationPart
	case vk.ShaderStageFragment:
		return &shaders.Fragment, fragmentShaderPart
	}
	violate("spvrun does not support the stage %#x in a graphics pipeline", uint32(stage))
	return nil, 0
}

func (d *device) addShaders(
	p *graphicsPipeline, info *vk.GraphicsPipelineCreateInfo, parts vk.GraphicsPipelineLibraryFlagsEXT,
) (err error) {
	for i := range info.Stages {
		place, part := placeOf(&p.shaders, info.Stages[i].Stage)
		if parts&part == 0 {
			continue
		}
		if *place, err = d.shaderOf(&info.Stages[i], info.Next); err != nil {
			return err
		}
	}
	return nil
}

// include adds the parts that a library has.
func (p *graphicsPipeline) include(library *graphicsPipeline) {
	p.shaders.Vertex = cmp.Or(p.shaders.Vertex, library.shaders.Vertex)
	p.shaders.Fragment = cmp.Or(p.shaders.Fragment, library.shaders.Fragment)
	for i, set := range library.sets {
		p.sets[i] = cmp.Or(p.sets[i], set)
	}
	library.setStatic(&p.state)
	p.static = append(p.static, library.static...)
}

func (p *graphicsPipeline) setStatic(to *drawState) {
	for _, item := range p.static {
		item.copy(to, &p.state)
	}
}

func (p *graphicsPipeline) bindTo(b *commandBuffer) {
	if p.linked == nil {
		violate("a pipeline library cannot be bound")
	}
	b.draw.Pipeline = p.linked
	p.setStatic(b.edit())
}
