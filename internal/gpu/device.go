// Package gpu is the engine as Vulkan sees it: a device with pipelines, lists of commands, and queues that run them.
// The Go API and the Vulkan driver are both thin layers on it.
//
// It has no names and no defaults. Memory is any []byte, images are placed in it by package layout, descriptor sets
// are those of package descriptor, and state is that of package fixed. Whatever it is given, generated code stays
// inside its resources.
package gpu

import (
	"crypto/sha256"

	"github.com/spvrun/spvrun/internal/gpu/compute"
	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/internal/gpu/stage"
)

// A Device keeps the programs of its pipelines, in one cache of bounded size, and the addresses of its buffers.
// The zero Device is ready, and it is safe for concurrent use.
type Device struct {
	// Addresses is for the Bindings of the device's commands.
	Addresses descriptor.Addresses
	// BlockViews is for the device's queues.
	BlockViews BlockViews

	programs program.Cache
}

// A ShaderID is a hash of all that makes a shader: its module, entry point, specialization and options.
type ShaderID [sha256.Size]byte

// Shader returns the shader that analyze made for an ID, so that pipelines with equal shaders share their programs.
func (d *Device) Shader(id ShaderID, analyze func() (*program.Shader, error)) (*program.Shader, error) {
	return program.Get(&d.programs, id, analyze)
}

type (
	// Graphics is a graphics pipeline: shaders in a layout. Each draw brings its own state.
	Graphics = stage.Pipeline
	// Shaders are the stages of a graphics pipeline.
	Shaders = stage.Shaders
	// Compute is a compute pipeline.
	Compute = compute.Pipeline
)

// NewGraphics finds the shaders' variables in a layout. Programs are built as draws need them.
func (d *Device) NewGraphics(layout *descriptor.Layout, shaders Shaders) (*Graphics, error) {
	return stage.NewPipeline(&d.programs, layout, shaders)
}

// NewCompute finds a shader's variables in a layout. Programs are built as dispatches need them.
func (d *Device) NewCompute(layout *descriptor.Layout, shader *program.Shader) (*Compute, error) {
	return compute.NewPipeline(&d.programs, layout, shader)
}
