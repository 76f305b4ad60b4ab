package blit

import (
	"context"
	"sync"

	"github.com/spvrun/spvrun/internal/image/filter"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/routine"
)

// A program is a comparable description of lane code that makes one row of texels, a lane for each.
type program interface {
	build(b *ir.Builder, r regions)
}

// regions are what programs work on, in the order of their slots.
type regions struct {
	target, source, view, sampler ir.Region
	params                        routine.Params[rowParams]
}

const (
	targetSlot = iota
	sourceSlot
	viewSlot
	samplerSlot
	paramsSlot
)

// rowParams says where the texels of a row come from.
type rowParams struct {
	// Lane i of a blit reads at x = (i + first) × scale + origin.
	first, scale, origin float32
	y, z                 float32
	lastX                int32
	samplePitch          int32
}

type kernelKey struct {
	program program
	engine  interp.Engine
}

// A kernel is a compiled program, with the workers that are not in use.
type kernel struct{ idle sync.Pool }

// A worker runs a kernel on one thread.
type worker struct {
	*interp.Machine
	params rowParams
}

var kernels routine.Cache[kernelKey, *kernel]

func compile(key kernelKey) (*kernel, error) {
	b := ir.NewBuilder()
	readOnly := func(size int) ir.Region { return b.NewRegion(ir.RegionInfo{ReadOnly: true, MinSize: size}) }
	target := b.NewRegion(ir.RegionInfo{})
	source := readOnly(0)
	view := readOnly(filter.ViewRecordBytes)
	sampler := readOnly(filter.SamplerRecordBytes)
	key.program.build(b, regions{target, source, view, sampler, routine.NewParams[rowParams](b)})
	built, err := interp.Build(b, key.engine)
	if err != nil {
		return nil, err
	}
	k := new(kernel)
	k.idle.New = func() any { return &worker{Machine: built.NewMachine()} }
	return k, nil
}

// compute runs a program for each row of the box. prepare gives the worker the row's source.
func (b box) compute(ctx context.Context, threads int, key kernelKey, prepare func(w *worker, y, z int)) error {
	k, err := kernels.Get(key, compile)
	if err != nil {
		return err
	}
	return b.eachBand(ctx, threads, func(top, z, count int) error {
		w := k.idle.Get().(*worker)
		defer k.idle.Put(w)
		defer w.Unbind()
		routine.ParamSlot[rowParams](paramsSlot).Bind(w.Machine, &w.params)
		for y := top; y < top+count; y++ {
			prepare(w, y, z)
			w.Bind(targetSlot, b.row(y, z))
			if err := w.Run(ctx, b.size[0]); err != nil {
				return err
			}
		}
		return nil
	})
}
