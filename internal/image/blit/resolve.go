package blit

import (
	"context"
	"fmt"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
)

// Resolve gives each texel the mean of the samples of a multisample one of the same format.
// Integers, depth and stencil take sample 0.
type Resolve struct {
	To, From Part
	Extent   Point
	Engine   interp.Engine
}

// Run does the transfer.
func (r Resolve) Run(ctx context.Context, threads int) error {
	to, from, err := checkBoth(r.To, r.From)
	if err != nil {
		return err
	}
	samples := from.samples()
	if to.format != from.format || to.samples() > 1 || samples == 1 {
		return fmt.Errorf("cannot resolve %s %v into %s %v", from.format.Name, from.image.Shape(), to.format.Name,
			to.image.Shape())
	}
	target, source, err := boxesOf(to, from, r.Extent)
	if err != nil {
		return err
	}
	source = source.apartFrom(target)
	if from.format.Aspects() != formats.ColorAspect || from.format.Kind().IsInteger() {
		source.size[2], source.slicePitch = target.size[2], source.slicePitch*samples
		return to.write(ctx, threads, target, source)
	}
	err = target.compute(ctx, threads, kernelKey{resolveRow{to.format, samples}, r.Engine}, func(w *worker, y, z int) {
		w.params.samplePitch = int32(source.slicePitch)
		w.Bind(sourceSlot, source.data[z*samples*source.slicePitch+y*source.rowPitch:])
	})
	if err != nil {
		return err
	}
	return to.refresh(ctx, threads, target)
}

type resolveRow struct {
	format  formats.Layout
	samples int
}

func (p resolveRow) build(b *ir.Builder, r regions) {
	offset := b.LaneIndex().MulConst(int32(p.format.Bytes))
	pitch := r.params.Int(&r.params.Fields.samplePitch)
	samples := make([][]ir.Int, p.samples)
	for i := range samples {
		samples[i] = p.format.LoadExact(r.source, offset.Add(pitch.MulConst(int32(i))))
	}
	b.IfElse(SamplesDiffer(p.format, samples),
		func() { storeRow(r.target, p.format, MeanOfSamples(p.format, samples)) },
		func() { storeRow(r.target, p.format, samples[0]) })
}

// SamplesDiffer holds where the words of a texel's samples are not all the same. Elsewhere a resolve
// keeps them as they are.
func SamplesDiffer(format formats.Layout, samples [][]ir.Int) ir.Bool {
	differences := samples[0][0].Const(0)
	for _, words := range samples[1:] {
		for i, word := range words {
			differences = differences.Or(word.Xor(samples[0][i]).AndConst(format.Mask(i, 0xf)))
		}
	}
	return differences.NonZero()
}

// MeanOfSamples averages in linear space. It scales each term first, so that the sum cannot overflow.
func MeanOfSamples(format formats.Layout, samples [][]ir.Int) []ir.Int {
	var sum [4]ir.Float
	share := samples[0][0].Builder().Float(1 / float32(len(samples)))
	for i, words := range samples {
		for channel, x := range format.DecodeUnscaled(words) {
			if i == 0 {
				sum[channel] = x.Mul(share)
			} else {
				sum[channel] = x.MulAdd(share, sum[channel])
			}
		}
	}
	for channel, scale := range format.Scales() {
		sum[channel] = scale.Apply(sum[channel])
	}
	return format.EncodeFloat(sum)
}
