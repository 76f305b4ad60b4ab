package stage

import (
	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/internal/image/filter"
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/raster"
)

// A testResult is what the depth bounds, stencil and depth tests decide for a sample.
type testResult struct {
	passes ir.Bool
	// updates says whether words replace the texel. A word that never changes is unset.
	updates ir.Bool
	words   [2]ir.Int
}

// testDepthStencil tests each sample. outputs is nil before the shader has run.
func (f *fragmentBuilder) testDepthStencil(outputs *lower.Outputs) {
	layout := f.tile.Layout(DepthStencil)
	var depths []ir.Float
	if f.output.Depth.Test {
		depths = f.sampleDepths(outputs)
	}
	for i := range f.samples {
		s, yes := &f.samples[i], f.Bool(true)
		var old []ir.Int
		if f.output.Depth.Test || f.output.Depth.Bounds || f.output.Stencil.Test {
			old = f.loadTexel(DepthStencil, s)
		}
		inBounds, depthPasses, result := yes, yes, testResult{}
		if f.output.Depth.Bounds {
			stored, fields := layout.DecodeFloat(old)[0], f.params.Fields
			inBounds = stored.GreaterEq(f.params.Float(&fields.minBound))
			inBounds = inBounds.And(stored.LessEq(f.params.Float(&fields.maxBound)))
			f.traceBounds(s, stored, inBounds)
		}
		if depths != nil {
			depthPasses, result.words[0] = f.testDepth(layout.DepthAspect(), depths[i], old[0])
		}
		result.passes, result.updates = depthPasses, depthPasses
		if f.output.Stencil.Test {
			f.testStencil(s, &result, layout.StencilAspect().Channels[0], old, outputs)
		}
		result.passes = result.passes.And(inBounds)
		result.updates = result.updates.And(inBounds)
		s.test = result
		if depths != nil {
			f.traceDepth(s, depths[i], layout.DecodeFloat(old)[0], depthPasses)
		}
	}
}

func (f *fragmentBuilder) sampleDepths(outputs *lower.Outputs) []ir.Float {
	depths := f.pixels.Quickly(func(p raster.Primitive) (depths []ir.Float) {
		for _, s := range f.samples {
			depths = append(depths, p.At(raster.Depth, s.offset))
		}
		return depths
	})
	for i := range depths {
		if outputs != nil && f.Shader.WritesDepth {
			depths[i] = builtInFloats(f.Builder.Builder, outputs, grammar.BuiltInFragDepth, 0)[0]
		}
		depths[i] = depths[i].Clamp(f.params.Float(&f.params.Fields.minDepth),
			f.params.Float(&f.params.Fields.maxDepth))
	}
	return depths
}

// testDepth compares in the attachment's own precision. It returns the word to write if depth is written.
func (f *fragmentBuilder) testDepth(layout formats.Layout, depth ir.Float, old ir.Int) (passes ir.Bool, word ir.Int) {
	if layout.Kind().IsFloat() {
		passes = filter.Compare(f.output.Depth.Compare, depth, old.AsFloat())
		word = ir.Int(depth) // clamping left no NaN
	} else {
		field, bits := layout.Channels[0], layout.Encode([4]ir.Value{ir.Value(depth)})[0]
		passes = filter.Compare(f.output.Depth.Compare, bits.Field(field.Offset, field.Bits),
			old.Field(field.Offset, field.Bits))
		word = merge(old, bits, layout.Mask(0, 1))
	}
	if !f.output.Depth.Write {
		return passes, ir.Int{}
	}
	return passes, word
}

// testStencil adds the stencil test to the result of the depth test.
func (f *fragmentBuilder) testStencil(
	s *sample, r *testResult, field formats.Channel, old []ir.Int, outputs *lower.Outputs,
) {
	word, shift, depthPasses := field.Offset/32, field.Offset%32, r.passes
	stored := old[word].Field(shift, 8)
	test := func(face fixed.StencilFace, params *stencilParams) (passes ir.Bool, next ir.Int) {
		reference := f.params.Int(&params.reference)
		if outputs != nil && outputs.BuiltIns[grammar.BuiltInFragStencilRefEXT] != nil {
			reference = ir.Int(outputs.BuiltIns[grammar.BuiltInFragStencilRefEXT][0])
		}
		compared := f.params.Int(&params.compareMask)
		written := f.params.Int(&params.writeMask)
		passes = filter.Compare(face.Compare, reference.And(compared), stored.And(compared))
		next = ir.Select(depthPasses, changeStencil(face.Pass, stored, reference),
			changeStencil(face.DepthFail, stored, reference))
		next = ir.Select(passes, next, changeStencil(face.Fail, stored, reference))
		return passes, stored.And(written.Not()).Or(next.And(written))
	}
	frontPasses, frontNext := test(f.output.Stencil.Front, &f.params.Fields.front)
	backPasses, backNext := test(f.output.Stencil.Back, &f.params.Fields.back)
	back := f.pixels.Primitive().Back()
	passes := ir.Select(back, backPasses, frontPasses)
	next := ir.Select(back, backNext, frontNext)
	f.traceStencil(s, stored, next, passes)

	r.passes = depthPasses.And(passes)
	if !f.changesStencil() {
		r.updates = r.passes
		return
	}
	r.updates = f.Bool(true)
	base := old[word]
	if ir.Value(r.words[0]).Valid() {
		r.words[0] = ir.Select(r.passes, r.words[0], old[0])
		if word == 0 {
			base = r.words[0]
		}
	}
	r.words[word] = merge(base, next.ShlConst(shift), 0xff<<shift)
}

// changeStencil gives the new value in its low byte.
func changeStencil(op fixed.StencilOp, stored, reference ir.Int) ir.Int {
	switch op {
	case fixed.StencilZero:
		return stored.Const(0)
	case fixed.StencilReplace:
		return reference
	case fixed.StencilIncrementClamp:
		return stored.AddConst(1).Min(stored.Const(0xff))
	case fixed.StencilDecrementClamp:
		return stored.AddConst(-1).Max(stored.Const(0))
	case fixed.StencilInvert:
		return stored.Not()
	case fixed.StencilIncrementWrap:
		return stored.AddConst(1)
	case fixed.StencilDecrementWrap:
		return stored.AddConst(-1)
	}
	return stored
}

func (f *fragmentBuilder) stencilChangesOnFailure() bool {
	s := &f.output.Stencil
	return s.Test && s.Front.Fail|s.Front.DepthFail|s.Back.Fail|s.Back.DepthFail != fixed.StencilKeep
}

func (f *fragmentBuilder) changesStencil() bool {
	s := &f.output.Stencil
	return f.stencilChangesOnFailure() || s.Front.Pass|s.Back.Pass != fixed.StencilKeep
}

// writeDepthStencil updates the samples that are alive.
func (f *fragmentBuilder) writeDepthStencil() {
	for i := range f.samples {
		s := &f.samples[i]
		for word, bits := range s.test.words {
			if ir.Value(bits).Valid() {
				f.storeWord(s.alive.And(s.test.updates), DepthStencil, s, word, bits)
			}
		}
	}
}

func (f *fragmentBuilder) dropFailures() {
	for i := range f.samples {
		f.samples[i].alive = f.samples[i].alive.And(f.samples[i].test.passes)
	}
}
