// Package convert changes the format and the shape of images, with lane programs.
package convert

import (
	"context"
	"sync"

	"github.com/spvrun/spvrun/internal/base/ceil"
	"github.com/spvrun/spvrun/internal/base/workers"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
)

// regions are what every program here works on, in the order of their slots.
type regions struct{ dst, src, params ir.Region }

// A program is a comparable description of lane code, and so its own cache key.
type program interface {
	build(b *ir.Builder, r regions)
}

var kernels sync.Map // program → *interp.Kernel

func compile(p program) (*interp.Kernel, error) {
	if k, ok := kernels.Load(p); ok {
		return k.(*interp.Kernel), nil
	}
	b, readOnly := ir.NewBuilder(), ir.RegionInfo{ReadOnly: true}
	p.build(b, regions{b.NewRegion(ir.RegionInfo{}), b.NewRegion(readOnly), b.NewRegion(readOnly)})
	k, err := interp.Build(b, interp.Auto)
	if err == nil {
		kernels.Store(p, k)
	}
	return k, err
}

// worker runs a program.
type worker struct {
	machine *interp.Machine
	params  []uint32
}

// run executes one lane for each texel of dst.
func (w *worker) run(dst, src []byte, lanes int) error {
	w.machine.Bind(0, dst)
	w.machine.Bind(1, src)
	w.machine.Bind(2, interp.Bytes(w.params))
	return w.machine.Run(context.Background(), lanes)
}

// texelsPerJob is enough work to be worth handing to another core.
const texelsPerJob = 1 << 15

// each compiles p, and calls do for items 0 to count-1 of about the given number of texels, on all cores.
func each(p program, count, texels int, do func(w *worker, item int) error) error {
	kernel, err := compile(p)
	if err != nil {
		return err
	}
	batch := max(1, texelsPerJob/texels)
	return workers.Each(ceil.Div(count, batch), func(w *worker, job int) error {
		if w.machine == nil {
			w.machine = kernel.NewMachine()
		}
		for item := job * batch; item < min(count, (job+1)*batch); item++ {
			w.params = w.params[:0]
			if err := do(w, item); err != nil {
				return err
			}
		}
		return nil
	})
}
