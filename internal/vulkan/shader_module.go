package vulkan

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"sync"

	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/spirv"
)

// A shaderModule is read when a pipeline first needs it, since only that call can tell the program of an error.
type shaderModule struct {
	hash  func() [sha256.Size]byte
	parse func() (*spirv.Module, error)
}

func newShaderModule(code []byte) *shaderModule {
	m := new(shaderModule)
	m.hash = sync.OnceValue(func() [sha256.Size]byte { return sha256.Sum256(code) })
	m.parse = sync.OnceValues(func() (*spirv.Module, error) {
		name := m.name()
		if !spirv.IsBinary(code) {
			return nil, fmt.Errorf("%s does not start with SPIR-V's magic number", name)
		}
		modules, err := spirv.Parse(name, code)
		if err != nil {
			return nil, err
		}
		return modules[0], nil
	})
	return m
}

// name is the same in every run.
func (m *shaderModule) name() string {
	hash := m.hash()
	return fmt.Sprintf("shader %x", hash[:4])
}

func (d *device) CreateShaderModule(c *vk.CreateShaderModule) error {
	put(d, c.ShaderModule, newShaderModule(interp.Bytes(c.CreateInfo.Code)))
	return nil
}

func (d *device) DestroyShaderModule(c *vk.DestroyShaderModule) error {
	remove[*shaderModule](d, c.ShaderModule)
	return nil
}

var executionModels = map[vk.ShaderStageFlags]grammar.ExecutionModel{
	vk.ShaderStageVertex:                 grammar.ExecutionModelVertex,
	vk.ShaderStageTessellationControl:    grammar.ExecutionModelTessellationControl,
	vk.ShaderStageTessellationEvaluation: grammar.ExecutionModelTessellationEvaluation,
	vk.ShaderStageGeometry:               grammar.ExecutionModelGeometry,
	vk.ShaderStageFragment:               grammar.ExecutionModelFragment,
	vk.ShaderStageCompute:                grammar.ExecutionModelGLCompute,
}

func (m *shaderModule) entryPoint(name string, stage vk.ShaderStageFlags) (*spirv.EntryPoint, error) {
	model, ok := executionModels[stage]
	if !ok {
		return nil, fmt.Errorf("spvrun does not support the shader stage %#x", uint32(stage))
	}
	module, err := m.parse()
	if err != nil {
		return nil, err
	}
	for _, entry := range module.EntryPoints {
		if entry.Name == name && entry.Model == model {
			return entry, nil
		}
	}
	return nil, fmt.Errorf("%s has no %v entry point called %q", module.Name, model, name)
}

// shaderOf analyses one stage of a pipeline.
func (d *device) shaderOf(info *vk.PipelineShaderStageCreateInfo, whole pipelineWide) (*program.Shader, error) {
	inline := vk.Find[vk.ShaderModuleCreateInfo](info.Next)
	if inline != nil && info.Module == 0 {
		return d.analyze(newShaderModule(interp.Bytes(inline.Code)), info, whole)
	}
	return d.analyze(get[*shaderModule](d, info.Module), info, whole)
}

func (d *device) analyze(
	module *shaderModule, info *vk.PipelineShaderStageCreateInfo, whole pipelineWide,
) (*program.Shader, error) {
	constants := specializationOf(info.SpecializationInfo)
	robust := d.robustness.inPipeline(info.Next, whole.chain)
	options := program.Options{
		Engine:       d.engine,
		SubgroupSize: subgroupSizeOf(info.Next),
		Robust:       robust.buffers,
		RobustImages: robust.images,
		ViewIsDevice: whole.flags&vk.PipelineCreate2ViewIndexFromDeviceIndex != 0,
	}
	// Maps are printed in the order of their keys.
	identity := fmt.Appendf(nil, "%x %q %d %v %v", module.hash(), info.Name, info.Stage, constants, options)
	return d.gpu.Shader(gpu.ShaderID(sha256.Sum256(identity)), func() (*program.Shader, error) {
		entry, err := module.entryPoint(info.Name, info.Stage)
		if err != nil {
			return nil, err
		}
		shader, err := lower.Analyze(entry, constants)
		if err != nil {
			return nil, err
		}
		return &program.Shader{Shader: shader, Options: options}, nil
	})
}

func specializationOf(info *vk.SpecializationInfo) lower.Specialization {
	if info == nil {
		return nil
	}
	constants, size := lower.Specialization{}, uint64(len(info.Data))
	for _, entry := range info.MapEntries {
		if entry.Size > size || uint64(entry.Offset) > size-entry.Size {
			violate("specialization constant %d lies outside the %d bytes of data", entry.ConstantID, size)
		}
		var value [8]byte
		copy(value[:], info.Data[entry.Offset:][:entry.Size])
		constants[entry.ConstantID] = binary.LittleEndian.Uint64(value[:])
	}
	return constants
}

func subgroupSizeOf(chain vk.Chain) int {
	required := vk.Find[vk.PipelineShaderStageRequiredSubgroupSizeCreateInfo](chain)
	if required == nil {
		return defaultSubgroupSize
	}
	size := required.RequiredSubgroupSize
	if size < minSubgroupSize || size > maxSubgroupSize || size&(size-1) != 0 {
		violate("the subgroup size is %d, and must be a power of two from %d to %d",
			size, minSubgroupSize, maxSubgroupSize)
	}
	return int(size)
}
