package pass

import (
	"context"

	"github.com/spvrun/spvrun/internal/gpu/stage"
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/routine"
	"github.com/spvrun/spvrun/raster"
)

// A resolveKernel replaces sample 0 of each pixel of a tile by the mean of its samples.
type resolveKernel struct {
	routine.Shared
	planes int
}

type resolveKey struct {
	format  uint32
	samples int
	engine  interp.Engine
}

var resolveKernels routine.Cache[resolveKey, *resolveKernel]

// prepareResolves finds the kernel of each attachment whose samples are averaged. The others keep sample 0.
func (t *target) prepareResolves() (err error) {
	for _, a := range t.attachments {
		resolves := t.format.Samples > 1 && (a.Resolve != nil || a.Image != nil && a.Image.Shape().Samples == 1)
		if resolves && !a.layout.Depth && !a.layout.Kind().IsInteger() {
			a.resolver, err = resolveKernels.Get(resolveKey{a.layout.Number, t.format.Samples, t.engine}, buildResolve)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func buildResolve(key resolveKey) (*resolveKernel, error) {
	layout, _ := formats.Lookup(key.format)
	b, words := ir.NewBuilder(), layout.Words()
	planes := b.NewRegion(ir.RegionInfo{MinSize: key.samples * words * stage.PlaneBytes})
	plane := func(sample, word int) ir.Int { return b.Int(int32((sample*words + word) * stage.PlaneBytes)) }

	samples := make([][]ir.Int, key.samples)
	for sample := range samples {
		for word := range words {
			samples[sample] = append(samples[sample], planes.LoadStream(plane(sample, word)))
		}
	}
	b.If(stage.SamplesDiffer(samples), func() {
		for word, bits := range layout.EncodeFloat(mean(layout, samples)) {
			planes.StoreStream(plane(0, word), bits)
		}
	})
	k := &resolveKernel{planes: planes.Slot()}
	return k, k.Build(b, key.engine)
}

// mean averages in linear space. It scales each term first, so that the sum cannot overflow.
func mean(layout formats.Layout, samples [][]ir.Int) (sum [4]ir.Float) {
	share := samples[0][0].Builder().Float(1 / float32(len(samples)))
	for i, words := range samples {
		for channel, x := range layout.DecodeUnscaled(words) {
			if i == 0 {
				sum[channel] = x.Mul(share)
			} else {
				sum[channel] = x.MulAdd(share, sum[channel])
			}
		}
	}
	for channel, scale := range layout.Scales() {
		sum[channel] = scale.Apply(sum[channel])
	}
	return sum
}

func (k *resolveKernel) run(ctx context.Context, machines *routine.Machines, planes []byte) error {
	m := machines.Get(&k.Shared)
	m.Bind(k.planes, planes)
	return m.Run(ctx, raster.TilePixels)
}
