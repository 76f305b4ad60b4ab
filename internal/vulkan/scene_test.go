package vulkan

import (
	"encoding/binary"
	"reflect"
	"testing"

	"github.com/spvrun/spvrun/internal/vulkan/vk"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/spirv"
)

// A scene is a device with one command buffer, which is recording.
type scene struct {
	*host
	handle   vk.Device
	queue    vk.Queue
	pool     vk.CommandPool
	commands vk.CommandBuffer
}

// Its images are a row of pixels of one float each.
const sceneWidth = 4

var sceneArea = vk.Rect2D{Extent: vk.Extent2D{Width: sceneWidth, Height: 1}}

func newScene(t *testing.T, extensions ...string) *scene {
	s := &scene{host: newHost(t)}
	info := vk.DeviceCreateInfo{EnabledExtensionNames: extensions}
	s.handle = must(s.host, &vk.CreateDevice{PhysicalDevice: s.physicalDevice, CreateInfo: info}).Device
	t.Cleanup(func() { _ = s.try(&vk.DestroyDevice{Device: s.handle}) })
	s.queue = do(s, &vk.GetDeviceQueue2{}).Queue
	s.pool = do(s, &vk.CreateCommandPool{}).CommandPool
	s.commands = s.begin(vk.CommandBufferLevelPrimary, vk.CommandBufferBeginInfo{})
	return s
}

// aim fills in a call's first argument: the scene's device or command buffer.
func (s *scene) aim(c vk.Command) vk.Command {
	first := reflect.ValueOf(c).Elem().Field(0)
	if first.Type() == reflect.TypeFor[vk.Device]() {
		first.SetUint(uint64(s.handle))
	} else {
		first.SetUint(uint64(s.commands))
	}
	return c
}

func do[C vk.Command](s *scene, c C) C {
	s.Helper()
	must(s.host, s.aim(c))
	return c
}

func (s *scene) record(commands ...vk.Command) {
	s.Helper()
	for _, c := range commands {
		do(s, c)
	}
}

func (s *scene) begin(level vk.CommandBufferLevel, info vk.CommandBufferBeginInfo) vk.CommandBuffer {
	handle := do(s, &vk.AllocateCommandBuffers{
		AllocateInfo:   vk.CommandBufferAllocateInfo{CommandPool: s.pool, Level: level, CommandBufferCount: 1},
		CommandBuffers: make([]vk.CommandBuffer, 1),
	}).CommandBuffers[0]
	must(s.host, &vk.BeginCommandBuffer{CommandBuffer: handle, BeginInfo: info})
	return handle
}

func (s *scene) run() {
	s.Helper()
	do(s, &vk.EndCommandBuffer{})
	s.submit(s.handle, s.queue, s.commands)
}

func (s *scene) allocate(size uint64) vk.DeviceMemory {
	info := vk.MemoryAllocateInfo{AllocationSize: size, MemoryTypeIndex: sharedMemoryType}
	return do(s, &vk.AllocateMemory{AllocateInfo: info}).Memory
}

// newBuffer returns a buffer of floats, and its mapped bytes.
func (s *scene) newBuffer(values ...float32) (vk.Buffer, []byte) {
	size := uint64(4 * len(values))
	handle, memory := do(s, &vk.CreateBuffer{CreateInfo: vk.BufferCreateInfo{Size: size}}).Buffer, s.allocate(size)
	do(s, &vk.BindBufferMemory{Buffer: handle, Memory: memory})
	copy(s.mapped(memory), interp.Bytes(values))
	return handle, s.mapped(memory)
}

func floatsOf(bytes []byte) []float32 {
	values := make([]float32, len(bytes)/4)
	_, _ = binary.Decode(bytes, binary.LittleEndian, values) // they fit
	return values
}

type testImage struct {
	vk.Image
	view   vk.ImageView
	aspect vk.ImageAspectFlags
	layers uint32
}

func (s *scene) newImage(format vk.Format, layers uint32) testImage {
	m := testImage{layers: layers, aspect: vk.ImageAspectFlags(formatOf(format).Aspects())}
	m.Image = do(s, &vk.CreateImage{CreateInfo: vk.ImageCreateInfo{
		ImageType: vk.ImageType2D, Format: format, Extent: vk.Extent3D{Width: sceneWidth, Height: 1, Depth: 1},
		MipLevels: 1, ArrayLayers: layers, Samples: vk.SampleCount1, Usage: vk.ImageUsageInputAttachment,
	}}).Image
	size := do(s, &vk.GetImageMemoryRequirements{Image: m.Image}).MemoryRequirements.Size
	do(s, &vk.BindImageMemory{Image: m.Image, Memory: s.allocate(size)})
	m.view = do(s, &vk.CreateImageView{CreateInfo: vk.ImageViewCreateInfo{
		Image: m.Image, ViewType: vk.ImageViewType2DArray, Format: format,
		SubresourceRange: vk.ImageSubresourceRange{AspectMask: m.aspect, LevelCount: 1, LayerCount: layers},
	}}).View
	return m
}

// download records a copy of an image, and returns where it goes.
func (s *scene) download(m testImage) []byte {
	handle, bytes := s.newBuffer(make([]float32, sceneWidth*m.layers)...)
	do(s, &vk.CmdCopyImageToBuffer{SrcImage: m.Image, DstBuffer: handle, Regions: []vk.BufferImageCopy{{
		ImageSubresource: vk.ImageSubresourceLayers{AspectMask: m.aspect, LayerCount: vk.RemainingArrayLayers},
		ImageExtent:      vk.Extent3D{Width: sceneWidth, Height: 1, Depth: 1},
	}}})
	return bytes
}

func (s *scene) expect(bytes []byte, want ...float32) {
	s.Helper()
	if got := floatsOf(bytes); !reflect.DeepEqual(got, want) {
		s.Errorf("got %v, want %v", got, want)
	}
}

// assemble makes a module of its head, which ends with the decorations, its globals and the body of its one function.
func (s *scene) assemble(head, globals, body string) []byte {
	s.Helper()
	const types = `
		%void = OpTypeVoid
		%signature = OpTypeFunction %void
		%float = OpTypeFloat 32
		%int = OpTypeInt 32 1
		%vec4 = OpTypeVector %float 4
		%zero = OpConstant %int 0
		%outFloat = OpTypePointer Output %float
	`
	text := "OpCapability Shader\nOpCapability InputAttachment\nOpMemoryModel Logical GLSL450\n" + head + types + globals +
		"\n%main = OpFunction %void None %signature\n%start = OpLabel\n" + body + "\nOpReturn\nOpFunctionEnd\n"
	code, err := spirv.Assemble("test", []byte(text), spirv.Version{Major: 1})
	if err != nil {
		s.Fatal(err)
	}
	return code
}

// vertexShader passes attribute 0 on as the position.
func (s *scene) vertexShader() []byte {
	return s.assemble(`
		OpEntryPoint Vertex %main "main" %in %position
		OpDecorate %in Location 0
		OpDecorate %position BuiltIn Position`, `
		%inVec4 = OpTypePointer Input %vec4
		%outVec4 = OpTypePointer Output %vec4
		%in = OpVariable %inVec4 Input
		%position = OpVariable %outVec4 Output`, `
		%value = OpLoad %vec4 %in
		OpStore %position %value`)
}

// pushedShader writes the first push constant to an output with the given decoration.
func (s *scene) pushedShader(decoration string) []byte {
	return s.assemble(`
		OpEntryPoint Fragment %main "main" %out
		OpExecutionMode %main OriginUpperLeft
		OpDecorate %out `+decoration+`
		OpDecorate %Push Block
		OpMemberDecorate %Push 0 Offset 0`, `
		%Push = OpTypeStruct %float
		%pushBlock = OpTypePointer PushConstant %Push
		%pushFloat = OpTypePointer PushConstant %float
		%push = OpVariable %pushBlock PushConstant
		%out = OpVariable %outFloat Output`, `
		%at = OpAccessChain %pushFloat %push %zero
		%value = OpLoad %float %at
		OpStore %out %value`)
}

func (s *scene) stage(stage vk.ShaderStageFlags, code []byte) vk.PipelineShaderStageCreateInfo {
	words := make([]uint32, len(code)/4)
	copy(interp.Bytes(words), code)
	info := vk.ShaderModuleCreateInfo{CodeSize: uint64(len(code)), Code: words}
	module := do(s, &vk.CreateShaderModule{CreateInfo: info}).ShaderModule
	return vk.PipelineShaderStageCreateInfo{Stage: stage, Module: module, Name: "main"}
}

func (s *scene) newLayout(sets ...vk.DescriptorSetLayout) vk.PipelineLayout {
	return do(s, &vk.CreatePipelineLayout{CreateInfo: vk.PipelineLayoutCreateInfo{SetLayouts: sets}}).PipelineLayout
}

var sceneViewports = []vk.Viewport{{Width: sceneWidth, Height: 1, MaxDepth: 1}}

// pipelineInfo describes a pipeline that draws the triangle of bindTriangle into some float attachments.
func (s *scene) pipelineInfo(fragment []byte, colors int, dynamic ...vk.DynamicState) vk.GraphicsPipelineCreateInfo {
	formats := &vk.PipelineRenderingCreateInfo{ColorAttachmentCount: uint32(colors)}
	blend := &vk.PipelineColorBlendStateCreateInfo{AttachmentCount: uint32(colors)}
	for range colors {
		formats.ColorAttachmentFormats = append(formats.ColorAttachmentFormats, vk.FormatR32Sfloat)
		red := vk.PipelineColorBlendAttachmentState{ColorWriteMask: vk.ColorComponentR}
		blend.Attachments = append(blend.Attachments, red)
	}
	return vk.GraphicsPipelineCreateInfo{
		Next: vk.Chain{formats}, StageCount: 2, Layout: s.newLayout(),
		Stages: []vk.PipelineShaderStageCreateInfo{
			s.stage(vk.ShaderStageVertex, s.vertexShader()), s.stage(vk.ShaderStageFragment, fragment),
		},
		VertexInputState: &vk.PipelineVertexInputStateCreateInfo{
			VertexBindingDescriptions:   []vk.VertexInputBindingDescription{{Stride: 8}},
			VertexAttributeDescriptions: []vk.VertexInputAttributeDescription{{Format: vk.FormatR32G32Sfloat}},
		},
		InputAssemblyState: &vk.PipelineInputAssemblyStateCreateInfo{Topology: vk.PrimitiveTopologyTriangleList},
		ViewportState: &vk.PipelineViewportStateCreateInfo{
			ViewportCount: 1, Viewports: sceneViewports, ScissorCount: 1, Scissors: []vk.Rect2D{sceneArea},
		},
		RasterizationState: &vk.PipelineRasterizationStateCreateInfo{LineWidth: 1},
		MultisampleState:   &vk.PipelineMultisampleStateCreateInfo{RasterizationSamples: vk.SampleCount1},
		ColorBlendState:    blend,
		DynamicState:       &vk.PipelineDynamicStateCreateInfo{DynamicStates: dynamic},
	}
}

func (s *scene) newPipeline(info vk.GraphicsPipelineCreateInfo) vk.Pipeline {
	s.Helper()
	c := &vk.CreateGraphicsPipelines{CreateInfos: []vk.GraphicsPipelineCreateInfo{info}, Pipelines: make([]vk.Pipeline, 1)}
	return do(s, c).Pipelines[0]
}

// bindTriangle binds three vertices that cover the viewport.
func (s *scene) bindTriangle() {
	vertices, _ := s.newBuffer(-1, -1, 3, -1, -1, 3)
	do(s, &vk.CmdBindVertexBuffers{Buffers: []vk.Buffer{vertices}, Offsets: []uint64{0}})
}

func (s *scene) beginRendering(colors ...testImage) {
	attachment := func(m testImage) vk.RenderingAttachmentInfo { return vk.RenderingAttachmentInfo{ImageView: m.view} }
	do(s, &vk.CmdBeginRendering{RenderingInfo: vk.RenderingInfo{
		RenderArea: sceneArea, LayerCount: 1, ColorAttachments: converted(colors, attachment),
	}})
}

// paint draws the triangle with a push constant.
func (s *scene) paint(value float32) {
	s.Helper()
	s.record(
		&vk.CmdPushConstants{StageFlags: vk.ShaderStageFragment, Values: interp.Bytes([]float32{value})},
		&vk.CmdDraw{VertexCount: 3, InstanceCount: 1},
	)
}

func pixel(x int32) []vk.Rect2D {
	return []vk.Rect2D{{Offset: vk.Offset2D{X: x}, Extent: vk.Extent2D{Width: 1, Height: 1}}}
}
