package vulkan

import (
	"cmp"
	"math/bits"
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

// graphicsStages counts those from the vertex to the fragment stage.
const graphicsStages = 5

func stageIndex(stage vk.ShaderStageFlags) int {
	index := bits.TrailingZeros32(uint32(stage))
	if index >= graphicsStages {
		violate("spvrun does not support the stage %#x in a graphics pipeline", uint32(stage))
	}
	return index
}

// shadersInLayout collects what libraries or shader objects bring to a pipeline.
type shadersInLayout struct {
	shaders [graphicsStages]*program.Shader
	sets    [maxSets]*descriptor.SetLayout
}

// addSets takes the layouts of the sets that have none yet.
func (p *shadersInLayout) addSets(sets []*descriptor.SetLayout) {
	for i, set := range sets {
		p.sets[i] = cmp.Or(p.sets[i], set)
	}
}

func (p *shadersInLayout) link(device *gpu.Device) (*gpu.Graphics, error) {
	s := &p.shaders
	return device.NewGraphics(&descriptor.Layout{Sets: p.sets[:]}, gpu.Shaders{
		Vertex: s[0], Control: s[1], Evaluation: s[2], Geometry: s[3], Fragment: s[4],
	})
}

// A graphicsPipeline is shaders, and some state that binding it sets as the commands for dynamic state would.
type graphicsPipeline struct {
	shadersInLayout
	linked *gpu.Graphics // nil in a library

	state  drawState
	static []*stateItem // the items of state that count

	hasRobustInput bool // its vertex input part asks for robustBufferAccess2
}

func (d *device) CreateGraphicsPipelines(c *vk.CreateGraphicsPipelines) error {
	wholes := converted(c.CreateInfos, func(info vk.GraphicsPipelineCreateInfo) pipelineWide {
		return pipelineWideOf(info.Flags, info.Next)
	})
	return d.createPipelines(c.Op(), c.Pipelines, wholes, func(i int) (pipeline, error) {
		return d.newGraphicsPipeline(&c.CreateInfos[i], wholes[i])
	})
}

func (d *device) newGraphicsPipeline(
	info *vk.GraphicsPipelineCreateInfo, whole pipelineWide,
) (p *graphicsPipeline, err error) {
	isLibrary := whole.flags&vk.PipelineCreate2LibraryKHR != 0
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
	p.hasRobustInput = parts&vertexInputPart != 0 && d.robustness.inPipeline(whole.chain).buffers
	if layout, ok := lookUp[*descriptor.Layout](d, info.Layout); ok {
		p.addSets(layout.Sets)
	}
	if err := d.addShaders(p, info.Stages, parts, whole); err != nil {
		return nil, err
	}
	for _, handle := range libraries {
		p.include(get[*graphicsPipeline](d, handle))
	}
	if isLibrary {
		return p, nil
	}
	if p.alwaysDiscards() { // it then has no fragment parts, so binding it leaves their state alone
		p.static = slices.DeleteFunc(p.static, func(item *stateItem) bool {
			return item.part == fragmentShaderPart || item.part == fragmentOutputPart
		})
	}
	p.makeInputRobust()
	p.linked, err = p.link(&d.gpu)
	return p, err
}

// makeInputRobust passes the robustness of the vertex input part to a vertex shader from another library, since it is
// the shader that fetches vertices.
func (p *graphicsPipeline) makeInputRobust() {
	vertex := p.shaders[0]
	if p.hasRobustInput && vertex != nil && !vertex.Options.Robust {
		p.shaders[0] = &program.Shader{Shader: vertex.Shader, Options: vertex.Options}
		p.shaders[0].Options.Robust = true
	}
}

func (p *graphicsPipeline) alwaysDiscards() bool {
	return p.state.modes.Raster.Discard && slices.ContainsFunc(p.static, func(item *stateItem) bool {
		return slices.Contains(item.dynamic, vk.DynamicStateRasterizerDiscardEnable)
	})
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

func (d *device) addShaders(
	p *graphicsPipeline, stages []vk.PipelineShaderStageCreateInfo,
	parts vk.GraphicsPipelineLibraryFlagsEXT, whole pipelineWide,
) (err error) {
	for i := range stages {
		stage, part := stages[i].Stage, preRasterizationPart
		if stage == vk.ShaderStageFragment {
			part = fragmentShaderPart
		}
		if parts&part == 0 {
			continue
		}
		p.shaders[stageIndex(stage)], err = d.shaderOf(&stages[i], whole)
		if err != nil {
			return err
		}
	}
	return nil
}

// include adds the parts that a library has.
func (p *graphicsPipeline) include(library *graphicsPipeline) {
	for i, shader := range library.shaders {
		p.shaders[i] = cmp.Or(p.shaders[i], shader)
	}
	p.addSets(library.sets[:])
	p.hasRobustInput = p.hasRobustInput || library.hasRobustInput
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
	b.draw.Pipeline, b.shaderObjects = p.linked, boundShaders{}
	p.setStatic(b.edit())
}
