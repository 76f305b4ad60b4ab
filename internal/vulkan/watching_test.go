package vulkan

import (
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/vulkan/vk"
	"github.com/spvrun/spvrun/internal/vulkan/watch"
)

// A watchedScene draws the square root of a pushed value times a texel, which it reads only if that value is not zero.
type watchedScene struct {
	*scene
	layout         vk.PipelineLayout
	source, target testImage
}

func newWatchedScene(t *testing.T, options watch.Options) *watchedScene {
	s := &watchedScene{scene: newScene(t)}
	s.watcher = watch.New(options, "", s.messages, nil)
	s.source, s.target = s.newImage(vk.FormatR32Sfloat, 1), s.newImage(vk.FormatR32Sfloat, 1)
	binding := vk.DescriptorSetLayoutBinding{DescriptorType: vk.DescriptorTypeSampledImage, DescriptorCount: 1}
	s.layout = s.newLayout(do(s.scene, &vk.CreateDescriptorSetLayout{CreateInfo: vk.DescriptorSetLayoutCreateInfo{
		Bindings: []vk.DescriptorSetLayoutBinding{binding},
	}}).SetLayout)
	info := s.pipelineInfo(s.rootShader(), 1)
	info.Layout = s.layout
	pipeline := s.newPipeline(info)
	s.name(uint64(pipeline), "roots")
	s.name(uint64(s.source.Image), "source")
	s.bindTriangle()
	s.record(&vk.CmdBindPipeline{Pipeline: pipeline})
	s.record(&vk.CmdBeginDebugUtilsLabelEXT{LabelInfo: vk.DebugUtilsLabelEXT{LabelName: "lighting"}})
	return s
}

func (s *scene) rootShader() []byte {
	return s.assemble(`
		%glsl = OpExtInstImport "GLSL.std.450"
		OpEntryPoint Fragment %main "main" %out
		OpExecutionMode %main OriginUpperLeft
		OpDecorate %out Location 0
		OpDecorate %input DescriptorSet 0
		OpDecorate %input Binding 0
		OpDecorate %Push Block
		OpMemberDecorate %Push 0 Offset 0`, `
		%bool = OpTypeBool
		%nought = OpConstant %float 0
		%ivec3 = OpTypeVector %int 3
		%origin = OpConstantNull %ivec3
		%Image = OpTypeImage %float 2D 0 1 0 1 Unknown
		%imagePointer = OpTypePointer UniformConstant %Image
		%input = OpVariable %imagePointer UniformConstant
		%Push = OpTypeStruct %float
		%pushBlock = OpTypePointer PushConstant %Push
		%pushFloat = OpTypePointer PushConstant %float
		%push = OpVariable %pushBlock PushConstant
		%out = OpVariable %outFloat Output`, `
		%at = OpAccessChain %pushFloat %push %zero
		%value = OpLoad %float %at
		OpStore %out %value
		%reads = OpFOrdNotEqual %bool %value %nought
		OpSelectionMerge %end None
		OpBranchConditional %reads %read %end
		%read = OpLabel
		%image = OpLoad %Image %input
		%texel = OpImageFetch %vec4 %image %origin
		%red = OpCompositeExtract %float %texel 0
		%root = OpExtInst %float %glsl Sqrt %value
		%product = OpFMul %float %root %red
		OpStore %out %product
		OpBranch %end
		%end = OpLabel`)
}

func (s *scene) name(handle uint64, name string) {
	do(s, &vk.SetDebugUtilsObjectNameEXT{NameInfo: vk.DebugUtilsObjectNameInfoEXT{ObjectHandle: handle, ObjectName: name}})
}

func (s *watchedScene) sample(m testImage) {
	s.record(&vk.CmdPushDescriptorSet{Layout: s.layout, DescriptorWrites: []vk.WriteDescriptorSet{{
		DescriptorType: vk.DescriptorTypeSampledImage, DescriptorCount: 1,
		ImageInfo: []vk.DescriptorImageInfo{{ImageView: m.view}},
	}}})
}

var allOfAnImage = vk.ImageSubresourceRange{AspectMask: vk.ImageAspectColor, LevelCount: 1, LayerCount: 1}

func (s *watchedScene) sampleCleared() {
	s.record(&vk.CmdClearColorImage{Image: s.source.Image, Ranges: []vk.ImageSubresourceRange{allOfAnImage}})
	s.sample(s.source)
}

// sampleVideo samples a new image through a Y'CbCr conversion.
func (s *watchedScene) sampleVideo() {
	const twoPlane420 = 1000156003
	image := do(s.scene, &vk.CreateImage{CreateInfo: vk.ImageCreateInfo{
		ImageType: vk.ImageType2D, Format: twoPlane420, Extent: vk.Extent3D{Width: 2, Height: 2, Depth: 1},
		MipLevels: 1, ArrayLayers: 1, Samples: vk.SampleCount1, Usage: vk.ImageUsageSampled,
	}}).Image
	s.name(uint64(image), "video")
	do(s.scene, &vk.BindImageMemory{Image: image, Memory: s.allocate(4096)})
	info := vk.SamplerYcbcrConversionCreateInfo{Format: twoPlane420}
	conversion := do(s.scene, &vk.CreateSamplerYcbcrConversion{CreateInfo: info}).YcbcrConversion
	s.sample(testImage{view: do(s.scene, &vk.CreateImageView{CreateInfo: vk.ImageViewCreateInfo{
		Next:  vk.Chain{&vk.SamplerYcbcrConversionInfo{Conversion: conversion}},
		Image: image, ViewType: vk.ImageViewType2DArray, Format: twoPlane420, SubresourceRange: allOfAnImage,
	}}).View})
}

// finish draws once with each value, and returns what the watcher has said.
func (s *watchedScene) finish(values ...float32) (said string, err error) {
	s.beginRendering(s.target)
	for _, value := range values {
		s.paint(value)
	}
	s.record(&vk.CmdEndRendering{})
	s.run()
	err = s.watcher.Close()
	return s.messages.String(), err
}

func TestACheckNamesEachFaultAndItsDraw(t *testing.T) {
	for _, c := range []struct {
		want  string
		plant func(*watchedScene)
		value float32
	}{
		{"Sqrt: the operand is negative", (*watchedScene).sampleCleared, -1},
		{"is used, but was never written", func(*watchedScene) {}, 1},
		{`"source", which is read before anything has written it`, func(s *watchedScene) { s.sample(s.source) }, 1},
		{`"video", which is read before anything has written it`, (*watchedScene).sampleVideo, 1},
		{"which the draw samples and draws into", func(s *watchedScene) { s.sample(s.target) }, 1},
		{`"source", which has been destroyed`, func(s *watchedScene) {
			s.sampleCleared()
			do(s.scene, &vk.DestroyImageView{ImageView: s.source.view})
		}, 1},
		{"after its contents were discarded", func(s *watchedScene) {
			s.sampleCleared()
			s.record(&vk.CmdPipelineBarrier{ImageMemoryBarriers: []vk.ImageMemoryBarrier{
				{Image: s.source.Image, NewLayout: vk.ImageLayoutGeneral, SubresourceRange: allOfAnImage},
			}})
		}, 1},
	} {
		t.Run(c.want, func(t *testing.T) {
			s := newWatchedScene(t, watch.Options{Check: true})
			c.plant(s)
			said, err := s.finish(0, c.value, c.value) // the first draw does not reach the fault
			const place = `in frame 1, pass 1, draw 2 "lighting", pipeline "roots"`
			if err == nil || strings.Count(said, c.want) != 1 || !strings.Contains(said, place) {
				t.Errorf("the error is %v, and the watcher said:\n%s", err, said)
			}
		})
	}
}

func TestACheckFindsNothingInSoundDraws(t *testing.T) {
	s := newWatchedScene(t, watch.Options{Check: true})
	s.sampleCleared()
	if said, err := s.finish(0, 4); err != nil || said != "no findings in 2 draws and dispatches\n" {
		t.Errorf("the error is %v, and the watcher said:\n%s", err, said)
	}
}

func TestAListCountsAndAHistoryFollowsAPixel(t *testing.T) {
	s := newWatchedScene(t, watch.Options{List: true, Trace: &[3]int{2, 0}})
	s.sampleCleared()
	said, err := s.finish(0, 4)
	for text, times := range map[string]int{
		"3 vertices, 1 primitives, 4 fragments, overdraw 1.00": 2,
		"8 fragments, overdraw 2.00; into 4×1, R32_SFLOAT":     1,
		"pixel (2, 0), primitive 0:\n    attachment 0 = ":      2,
	} {
		if err != nil || strings.Count(said, text) != times {
			t.Errorf("want %q %d times; the error is %v, and the watcher said:\n%s", text, times, err, said)
		}
	}
}

func TestABufferThatIsNeverStoredToNeedsNoDescriptor(t *testing.T) {
	s := newWatchedScene(t, watch.Options{Check: true})
	binding := vk.DescriptorSetLayoutBinding{DescriptorType: vk.DescriptorTypeStorageBuffer, DescriptorCount: 1}
	info := s.pipelineInfo(s.assemble(`
		OpEntryPoint Fragment %main "main" %out
		OpExecutionMode %main OriginUpperLeft
		OpDecorate %out Location 0
		OpDecorate %log DescriptorSet 0
		OpDecorate %log Binding 0
		OpDecorate %Log BufferBlock
		OpMemberDecorate %Log 0 Offset 0`, `
		%bool = OpTypeBool
		%never = OpSpecConstantFalse %bool
		%one = OpConstant %float 1
		%Log = OpTypeStruct %float
		%logBlock = OpTypePointer Uniform %Log
		%logFloat = OpTypePointer Uniform %float
		%log = OpVariable %logBlock Uniform
		%out = OpVariable %outFloat Output`, `
		OpStore %out %one
		OpSelectionMerge %end None
		OpBranchConditional %never %store %end
		%store = OpLabel
		%at = OpAccessChain %logFloat %log %zero
		OpStore %at %one
		OpBranch %end
		%end = OpLabel`), 1)
	info.Layout = s.newLayout(do(s.scene, &vk.CreateDescriptorSetLayout{CreateInfo: vk.DescriptorSetLayoutCreateInfo{
		Bindings: []vk.DescriptorSetLayoutBinding{binding},
	}}).SetLayout)
	s.record(&vk.CmdBindPipeline{Pipeline: s.newPipeline(info)})
	if said, err := s.finish(0); err != nil {
		t.Errorf("the error is %v, and the watcher said:\n%s", err, said)
	}
}
