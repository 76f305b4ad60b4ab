package vulkan

import (
	"context"
	"errors"

	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

// A commandBuffer turns each command into the engine's as it is recorded.
type commandBuffer struct {
	*device
	commands *gpu.Commands
	// isIncluded is set if another buffer has commands, which then never change. So no buffer can come to execute
	// itself.
	isIncluded   bool
	isSecondary  bool
	isExecutable bool
	*recording   // nil unless it is recording
}

// A recording is what earlier commands have set for later ones.
type recording struct {
	state           drawState
	vertexBuffers   [maxVertexBuffers][]byte
	feedbackBuffers gpu.FeedbackMemory
	shaderObjects   boundShaders
	// draw has the pipeline and indices of the next draw. If isStateCurrent is set, it has the rest of the state too.
	draw           gpu.Draw
	isStateCurrent bool

	compute *gpu.Compute

	forDraws, forDispatches bindPoint

	rendering rendering
}

var noVertexInput = fixed.NewVertexInput(nil)

func (b *commandBuffer) reset() {
	if b.commands == nil || b.isIncluded {
		b.commands, b.isIncluded = new(gpu.Commands), false
	}
	b.commands.Reset()
	b.isExecutable, b.recording = false, nil
}

func (b *commandBuffer) ResetCommandBuffer(*vk.ResetCommandBuffer) error {
	b.reset()
	return nil
}

func (b *commandBuffer) BeginCommandBuffer(c *vk.BeginCommandBuffer) error {
	b.reset()
	b.recording = new(recording)
	b.state.modes.DepthUnrestricted = b.isDepthUnrestricted
	b.forDraws.Addresses, b.forDispatches.Addresses = &b.gpu.Addresses, &b.gpu.Addresses
	if c.BeginInfo.Flags&vk.CommandBufferUsageRenderPassContinue != 0 && c.BeginInfo.InheritanceInfo != nil {
		b.inheritRendering(c.BeginInfo.InheritanceInfo)
	}
	return nil
}

func (b *commandBuffer) EndCommandBuffer(*vk.EndCommandBuffer) error {
	b.isExecutable, b.recording = true, nil
	return nil
}

// admit refuses a command that comes while the buffer is not recording.
func (b *commandBuffer) admit(c vk.Command) {
	switch c.(type) {
	case *vk.BeginCommandBuffer, *vk.ResetCommandBuffer:
	default:
		if b.recording == nil {
			violate("the command buffer is not recording")
		}
	}
}

var errNotExecutable = errors.New("a command buffer has not been recorded, or has been reset")

func (b *commandBuffer) run(ctx context.Context) error {
	if !b.isExecutable {
		return errNotExecutable
	}
	queue := gpu.Queue{Threads: b.settings.threads, BlockViews: &b.gpu.BlockViews}
	if b.watcher != nil {
		queue.Observer = b.watcher.Observer()
	}
	return queue.Run(ctx, b.commands)
}

func (b *commandBuffer) CmdExecuteCommands(c *vk.CmdExecuteCommands) error {
	for _, handle := range c.CommandBuffers {
		secondary := get[*commandBuffer](b, handle)
		if !secondary.isSecondary {
			violate("only secondary command buffers can be executed")
		}
		if !secondary.isExecutable {
			return errNotExecutable
		}
		secondary.isIncluded = true
		b.commands.Execute(secondary.commands)
	}
	return nil
}

// CmdSetDeviceMask has only one device to choose.
func (*commandBuffer) CmdSetDeviceMask(*vk.CmdSetDeviceMask) error { return nil }
