package vulkan

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/spvrun/spvrun/internal/vulkan/vk"
	"github.com/spvrun/spvrun/interp"
)

// A deviceCore is the part of a device that the shim knows about: its memory, its queues, and whether it is lost.
type deviceCore struct {
	*server
	handle vk.Device

	// alive ends when the device is lost or destroyed, which stops its work.
	alive context.Context
	end   context.CancelFunc
	ended sync.Once

	queues      sync.WaitGroup
	allocations map[*memory]struct{}
}

func newDeviceCore(s *server, handle vk.Device) *deviceCore {
	d := &deviceCore{server: s, handle: handle}
	d.alive, d.end = context.WithCancel(context.Background())
	if s.settings.loopTimeout > 0 {
		d.alive = interp.WithStallLimit(d.alive, s.settings.loopTimeout)
	}
	d.allocations = map[*memory]struct{}{}
	return d
}

// lose stops the device for good, and says why. Later failures follow from the first, and are not reported.
func (d *deviceCore) lose(cause error) {
	d.ended.Do(func() {
		if _, ok := errors.AsType[*interp.StallError](cause); ok {
			cause = fmt.Errorf("%w; if the shader is only slow, raise SPVRUN_LOOP_TIMEOUT", cause)
		}
		d.say("device lost: %v", cause)
		d.end()
		d.progress.change(func() { d.connection.Word(uint64(d.handle)).Store(1) })
		d.connection.Announce()
	})
}

// close stops the device's queues, and frees the memory that the program has left.
func (d *deviceCore) close() {
	d.ended.Do(func() { d.progress.change(d.end) })
	d.queues.Wait()
	for m := range d.allocations {
		d.free(m)
	}
}
