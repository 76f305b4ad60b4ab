package vulkan

import (
	"bytes"
	"slices"
	"testing"

	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

func TestAPipelineSetsOnlyItsStaticState(t *testing.T) {
	s := newScene(t)
	color, fragment := s.newImage(vk.FormatR32Sfloat, 1), s.pushedShader("Location 0")
	static := s.pipelineInfo(fragment, 1)
	static.ViewportState.Scissors = pixel(0)
	dynamic := s.pipelineInfo(fragment, 1, vk.DynamicStateScissor, vk.DynamicStatePrimitiveTopology)
	dynamic.InputAssemblyState.Topology = 1234 // ignored
	s.beginRendering(color)
	s.bindTriangle()
	s.record(&vk.CmdBindPipeline{Pipeline: s.newPipeline(static)})
	s.paint(1)
	s.record(
		&vk.CmdSetScissor{Scissors: pixel(2)},
		&vk.CmdSetPrimitiveTopology{PrimitiveTopology: vk.PrimitiveTopologyTriangleStrip},
		&vk.CmdBindPipeline{Pipeline: s.newPipeline(dynamic)},
	)
	s.paint(2)
	s.record(&vk.CmdSetScissor{Scissors: pixel(3)})
	s.paint(3)
	s.record(&vk.CmdEndRendering{})
	result := s.download(color)
	s.run()
	s.expect(result, 1, 0, 2, 3)
}

// Vulkan, "Dynamic State": state that a pipeline does not include is not disturbed.
func TestAPipelineThatDiscardsLeavesFragmentStateAlone(t *testing.T) {
	s := newScene(t)
	color, fragment := s.newImage(vk.FormatR32Sfloat, 1), s.pushedShader("Location 0")
	discards := s.pipelineInfo(fragment, 1)
	discards.RasterizationState.RasterizerDiscardEnable, discards.ColorBlendState = true, nil
	s.beginRendering(color)
	s.bindTriangle()
	s.record(
		&vk.CmdSetColorWriteMaskEXT{ColorWriteMasks: []vk.ColorComponentFlags{vk.ColorComponentR}},
		&vk.CmdBindPipeline{Pipeline: s.newPipeline(discards)},
	)
	s.paint(1)
	draws := s.pipelineInfo(fragment, 1, vk.DynamicStateColorWriteMaskEXT)
	draws.ViewportState.Scissors = pixel(1)
	s.record(&vk.CmdBindPipeline{Pipeline: s.newPipeline(draws)})
	s.paint(2)
	s.record(&vk.CmdEndRendering{})
	result := s.download(color)
	s.run()
	s.expect(result, 0, 2, 0, 0)
}

func TestEachLibraryBringsItsOwnPart(t *testing.T) {
	s := newScene(t)
	color, fragment := s.newImage(vk.FormatR32Sfloat, 1), s.pushedShader("Location 0")
	var libraries vk.PipelineLibraryCreateInfoKHR
	for part := vertexInputPart; part <= fragmentOutputPart; part <<= 1 {
		info := s.pipelineInfo(fragment, 1)
		info.Flags = vk.PipelineCreateLibraryKHR
		info.Next = append(info.Next, &vk.GraphicsPipelineLibraryCreateInfoEXT{Flags: part})
		if part == preRasterizationPart {
			info.ViewportState.Scissors = pixel(1)
		}
		libraries.Libraries = append(libraries.Libraries, s.newPipeline(info))
	}
	s.beginRendering(color)
	s.bindTriangle()
	s.record(&vk.CmdBindPipeline{Pipeline: s.newPipeline(vk.GraphicsPipelineCreateInfo{Next: vk.Chain{&libraries}})})
	s.paint(5)
	s.record(&vk.CmdEndRendering{})
	result := s.download(color)
	s.run()
	s.expect(result, 0, 5, 0, 0)
}

func TestShaderObjectsDrawAndSurviveAsBinaries(t *testing.T) {
	s := newScene(t)
	creation := func(stage vk.ShaderStageFlags, kind vk.ShaderCodeTypeEXT, code []byte) *vk.CreateShadersEXT {
		info := vk.ShaderCreateInfoEXT{Stage: stage, CodeType: kind, Code: code, Name: "main"}
		return &vk.CreateShadersEXT{CreateInfos: []vk.ShaderCreateInfoEXT{info}, Shaders: make([]vk.ShaderEXT, 1)}
	}
	vertex := do(s, creation(vk.ShaderStageVertex, vk.ShaderCodeTypeSpirvEXT, s.vertexShader())).Shaders[0]
	first := do(s, creation(vk.ShaderStageFragment, vk.ShaderCodeTypeSpirvEXT, s.pushedShader("Location 0"))).Shaders[0]
	binary := do(s, &vk.GetShaderBinaryDataEXT{Shader: first}).Data
	fragment := do(s, creation(vk.ShaderStageFragment, vk.ShaderCodeTypeBinaryEXT, binary)).Shaders[0]
	cut := creation(vk.ShaderStageFragment, vk.ShaderCodeTypeBinaryEXT, binary[:len(binary)-4])
	if got := s.try(s.aim(cut)); got != vk.IncompatibleShaderBinaryEXT || cut.Shaders[0] != 0 {
		t.Errorf("a binary that is cut short gives %v and the handle %d", got, cut.Shaders[0])
	}

	color := s.newImage(vk.FormatR32Sfloat, 1)
	s.beginRendering(color)
	s.bindTriangle()
	s.record(
		&vk.CmdBindShadersEXT{
			Stages:  []vk.ShaderStageFlags{vk.ShaderStageVertex, vk.ShaderStageGeometry, vk.ShaderStageFragment},
			Shaders: []vk.ShaderEXT{vertex, 0, fragment},
		},
		&vk.CmdSetVertexInputEXT{
			VertexBindingDescriptions:   []vk.VertexInputBindingDescription2EXT{{Stride: 8, Divisor: 1}},
			VertexAttributeDescriptions: []vk.VertexInputAttributeDescription2EXT{{Format: vk.FormatR32G32Sfloat}},
		},
		&vk.CmdSetPrimitiveTopology{PrimitiveTopology: vk.PrimitiveTopologyTriangleList},
		&vk.CmdSetViewportWithCount{Viewports: sceneViewports},
		&vk.CmdSetScissorWithCount{Scissors: pixel(2)},
		&vk.CmdSetSampleMaskEXT{Samples: vk.SampleCount1, SampleMask: []uint32{1}},
		&vk.CmdSetColorWriteMaskEXT{ColorWriteMasks: []vk.ColorComponentFlags{vk.ColorComponentR}},
	)
	s.paint(7)
	s.record(&vk.CmdEndRendering{})
	result := s.download(color)
	s.run()
	s.expect(result, 0, 0, 7, 0)
}

func TestAttachmentsTakeTheLocationsThatTheyAreGiven(t *testing.T) {
	s := newScene(t)
	first, second := s.newImage(vk.FormatR32Sfloat, 1), s.newImage(vk.FormatR32Sfloat, 1)
	s.beginRendering(first, second)
	s.bindTriangle()
	s.record(&vk.CmdBindPipeline{Pipeline: s.newPipeline(s.pipelineInfo(s.pushedShader("Location 0"), 2))})
	s.paint(1)
	s.record(&vk.CmdSetRenderingAttachmentLocations{LocationInfo: vk.RenderingAttachmentLocationInfo{
		ColorAttachmentCount: 2, ColorAttachmentLocations: []uint32{vk.AttachmentUnused, 0},
	}})
	s.paint(2)
	s.record(&vk.CmdEndRendering{})
	results := [][]byte{s.download(first), s.download(second)}
	s.run()
	s.expect(results[0], 1, 1, 1, 1)
	s.expect(results[1], 2, 2, 2, 2)
}

func TestDepthIsUnrestrictedOnlyWithTheExtension(t *testing.T) {
	for want, extensions := range map[float32][]string{1: nil, 3: {"VK_EXT_depth_range_unrestricted"}} {
		s := newScene(t, extensions...)
		depth, info := s.newImage(vk.FormatD32Sfloat, 1), s.pipelineInfo(s.pushedShader("BuiltIn FragDepth"), 0)
		vk.Find[vk.PipelineRenderingCreateInfo](info.Next).DepthAttachmentFormat = vk.FormatD32Sfloat
		info.DepthStencilState = &vk.PipelineDepthStencilStateCreateInfo{
			DepthTestEnable: true, DepthWriteEnable: true, DepthCompareOp: vk.CompareOpAlways,
		}
		s.record(&vk.CmdBindPipeline{Pipeline: s.newPipeline(info)}, &vk.CmdBeginRendering{RenderingInfo: vk.RenderingInfo{
			RenderArea: sceneArea, LayerCount: 1, DepthAttachment: &vk.RenderingAttachmentInfo{ImageView: depth.view},
		}})
		s.bindTriangle()
		s.paint(3)
		s.record(&vk.CmdEndRendering{})
		result := s.download(depth)
		s.run()
		s.expect(result, want, want, want, want)
	}
}

func TestAVertexPastTheEndReadsTheLastWholeOne(t *testing.T) {
	s := newScene(t)
	color := s.newImage(vk.FormatR32Sfloat, 1)
	vertices, _ := s.newBuffer(-1, -1, 3, -1, -1, 3, 3)
	indices, indexBytes := s.newBuffer(0)
	copy(indexBytes, []byte{0, 1, 200})
	s.beginRendering(color)
	s.record(
		&vk.CmdBindPipeline{Pipeline: s.newPipeline(s.pipelineInfo(s.pushedShader("Location 0"), 1))},
		&vk.CmdBindVertexBuffers{Buffers: []vk.Buffer{vertices}, Offsets: []uint64{0}},
		&vk.CmdBindIndexBuffer{Buffer: indices, IndexType: vk.IndexTypeUint8},
		&vk.CmdPushConstants{StageFlags: vk.ShaderStageFragment, Values: []byte{0, 0, 0x80, 0x3f}},
		&vk.CmdDrawIndexed{IndexCount: 3, InstanceCount: 1},
		&vk.CmdEndRendering{},
	)
	result := s.download(color)
	s.run()
	s.expect(result, 1, 1, 1, 1)
}

func TestQueriesCountEachDrawsOwnSamplesThroughSecondaries(t *testing.T) {
	s := newScene(t)
	poolInfo := vk.QueryPoolCreateInfo{QueryType: vk.QueryTypeOcclusion, QueryCount: 2}
	pool, primary := do(s, &vk.CreateQueryPool{CreateInfo: poolInfo}).QueryPool, s.commands
	s.commands = s.begin(vk.CommandBufferLevelSecondary, vk.CommandBufferBeginInfo{
		Flags: vk.CommandBufferUsageRenderPassContinue, InheritanceInfo: new(vk.CommandBufferInheritanceInfo),
	})
	info := s.pipelineInfo(s.pushedShader("Location 0"), 0, vk.DynamicStateRasterizationSamplesEXT)
	s.record(&vk.CmdBindPipeline{Pipeline: s.newPipeline(info)})
	s.bindTriangle()
	for _, samples := range []vk.SampleCountFlags{vk.SampleCount1, vk.SampleCount4} {
		s.record(&vk.CmdSetRasterizationSamplesEXT{RasterizationSamples: samples})
		s.paint(0)
	}
	secondary := do(s, &vk.EndCommandBuffer{}).CommandBuffer

	s.commands = primary
	s.beginRendering()
	s.record(
		&vk.CmdBeginQuery{QueryPool: pool},
		&vk.CmdExecuteCommands{CommandBuffers: []vk.CommandBuffer{secondary}},
		&vk.CmdEndQuery{QueryPool: pool},
		&vk.CmdEndRendering{},
	)
	s.run()
	results := &vk.GetQueryPoolResults{
		QueryPool: pool, QueryCount: 2, Stride: 8, Flags: vk.QueryResultWithAvailability,
		DataSize: 16, Data: slices.Repeat([]byte{9}, 16),
	}
	// The second query was never made: its value is left alone.
	want := []byte{sceneWidth * (1 + 4), 0, 0, 0, 1, 0, 0, 0, 9, 9, 9, 9, 0, 0, 0, 0}
	if got := s.try(s.aim(results)); got != vk.NotReady || !bytes.Equal(results.Data, want) {
		t.Errorf("got %v and %v, want %v", got, results.Data, want)
	}
}
