package render

import (
	"github.com/spvrun/spvrun/internal/bind/binding"
	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/routine"
	"github.com/spvrun/spvrun/raster"
	"github.com/spvrun/spvrun/state"
)

// A fragmentProgram takes a pixel in each lane from its coverage to the tile's memory.
type fragmentProgram struct {
	stage
	pixels                       raster.Binder
	params                       routine.ParamSlot[fragmentParams]
	tile, varyings, primitiveIDs int
}

type fragmentParams struct {
	minDepth, maxDepth            float32
	minBound, maxBound            float32
	constants                     [4]float32
	frontReference, backReference int32
}

func newFragmentParams(d *state.Dynamic, view *raster.View, depthClamp bool) fragmentParams {
	p := fragmentParams{
		minDepth: min(view.Viewport.MinDepth, view.Viewport.MaxDepth), maxDepth: max(view.Viewport.MinDepth, view.Viewport.MaxDepth),
		minBound: d.MinDepthBound, maxBound: d.MaxDepthBound, constants: d.BlendConstants,
		frontReference: int32(d.FrontReference), backReference: int32(d.BackReference),
	}
	if !depthClamp {
		p.minDepth, p.maxDepth = min(p.minDepth, 0), max(p.maxDepth, 1)
	}
	return p
}

func (f *fragmentProgram) bind(m *interp.Machine, draw *Draw, b *batch, tile []byte) error {
	f.params.Bind(m, &b.params)
	m.Bind(f.tile, tile)
	m.Bind(f.varyings, interp.Bytes(b.varyings))
	m.Bind(f.primitiveIDs, interp.Bytes(b.primitiveIDs))
	if f.shader == nil {
		return nil
	}
	return f.binder.Bind(m, draw.Fragment)
}

// A fragmentBuilder records a fragmentProgram.
type fragmentBuilder struct {
	*ir.Builder
	pipeline  *Pipeline
	program   *fragmentProgram
	fixed     *state.Fixed
	format    *targetFormat
	pattern   raster.Pattern
	resources *binding.Resources

	pixels                      *raster.Reader
	params                      routine.Params[fragmentParams]
	tile, records, primitiveIDs ir.Region
	varyings                    varyings

	// samples has those that one invocation stands for: one if perSample is set, and otherwise all.
	samples   []sample
	perSample bool
	probe     *diagnose.Probe
}

type sample struct {
	index  ir.Int
	offset *[2]ir.Float // from the pixel's centre; nil if it is the centre
	// covered says whether the primitive covers it, and alive whether nothing has dropped it since.
	covered, alive ir.Bool
	test           testResult
}

func (s *fragmentStage) build(form raster.Form, bound *binding.Bound) (*fragmentProgram, error) {
	p, format, program := s.pipeline, &s.format, new(fragmentProgram)
	program.shader = p.config.Fragment
	b := p.newBuilder(program.shader)
	if s.small {
		b.FewLanes()
	}
	f := &fragmentBuilder{
		Builder: b, pipeline: p, program: program, fixed: &p.config.State, format: format, pattern: raster.StandardPattern(format.samples),
		pixels: raster.NewReader(b, form), params: routine.NewParams[fragmentParams](b), varyings: s.varyings,
		tile:    b.NewRegion(ir.RegionInfo{MinSize: format.offset(len(format.formats))}),
		records: b.NewRegion(ir.RegionInfo{ReadOnly: true}), primitiveIDs: b.NewRegion(ir.RegionInfo{ReadOnly: true}),
	}
	program.pixels, program.params = f.pixels.Binder(), f.params.Slot()
	program.tile, program.varyings, program.primitiveIDs = f.tile.Slot(), f.records.Slot(), f.primitiveIDs.Slot()
	if program.shader != nil {
		f.resources = bound.Declare(b)
		f.perSample = format.samples > 1 && (program.shader.PerSample || f.fixed.SampleShading)
	}
	var err error
	if f.perSample {
		f.pattern.Each(b, func(index ir.Int) { err = f.invoke(f.newSample(index)) })
	} else {
		samples := make([]sample, format.samples)
		for i := range samples {
			samples[i] = f.newSample(b.Int(int32(i)))
		}
		err = f.invoke(samples...)
	}
	if err != nil {
		return nil, err
	}
	return program, p.compile(&program.stage, b)
}

func (f *fragmentBuilder) newSample(index ir.Int) sample {
	s := sample{index: index}
	if f.format.samples > 1 {
		s.offset = new(f.pattern.Offset(index))
	}
	s.covered = f.pixels.Covers(index).AndNot(hasBit(f.Uint(f.fixed.SkipSamples), index))
	for word, v := range f.varyings {
		if v.location == builtInLocation && v.builtIn == grammar.BuiltInClipDistance {
			s.covered = s.covered.AndNot(f.interpolate(word, s.offset, false).Less(f.Float(0)))
		}
	}
	s.alive = s.covered
	return s
}

func hasBit(x, bit ir.Int) ir.Bool { return x.And(x.Const(1).Shl(bit)).NonZero() }

// When the depth and stencil tests happen.
type testOrder uint8

const (
	// testsFirst tests and writes before shading.
	testsFirst testOrder = iota
	// writesLast tests before shading, and writes for the samples that the shader leaves alive.
	writesLast
	testsLast
)

func (f *fragmentBuilder) testOrder() testOrder {
	s := f.program.shader
	switch {
	case s == nil || s.EarlyTests:
		return testsFirst
	case s.WritesDepth || s.WritesStencil || s.SideEffects || f.probe.Traces():
		return testsLast
	case !s.Discards && !s.WritesSampleMask && !f.fixed.AlphaToCoverage:
		return testsFirst
	case f.stencilChangesOnFailure():
		return testsLast
	}
	return writesLast
}

// invoke emits Vulkan's "Fragment Operations" for one invocation in each lane.
func (f *fragmentBuilder) invoke(samples ...sample) (err error) {
	f.samples = samples
	f.probe = f.newProbe()
	order := f.testOrder()
	// Unless samples that fail change something, strips in which all fail can skip the writes too.
	writesWithShader := order == testsFirst && f.program.shader != nil && !f.stencilChangesOnFailure()
	if order != testsLast {
		f.testDepthStencil(nil)
		if order == testsFirst && !writesWithShader {
			f.writeDepthStencil()
		}
		f.dropFailures()
	}
	if f.program.shader == nil {
		return nil
	}
	if order != testsLast && !f.probe.Traces() {
		f.probe = f.newProbe() // what the tests dropped is a helper now
	}
	shaded := f.anyAlive()
	runs, helper := shaded, ir.Bool{}
	if f.program.shader.Derivatives {
		runs, helper = anyInQuad(shaded), shaded.Not()
	}
	f.If(runs, func() {
		if writesWithShader {
			f.writeDepthStencil()
		}
		var outputs *lower.Outputs
		if outputs, err = f.pipeline.lower(&f.program.stage, f.Builder, f.resources, lower.Config{Inputs: f.newInputs(), Helper: helper, Probe: f.probe}); err == nil {
			f.retire(outputs, order)
		}
	})
	return err
}

func (f *fragmentBuilder) anyAlive() ir.Bool {
	alive := f.Bool(false)
	for _, s := range f.samples {
		alive = alive.Or(s.alive)
	}
	return alive
}

func anyInQuad(c ir.Bool) ir.Bool {
	zero := c.ToInt().Const(0)
	x := ir.Select(c, zero.Const(-1), zero)
	x = x.Or(ir.Quad(x, 1, 0, 3, 2))
	return x.Or(ir.Quad(x, 2, 3, 0, 1)).Less(zero)
}

// retire does all that follows the shader.
func (f *fragmentBuilder) retire(outputs *lower.Outputs, order testOrder) {
	alpha, hasAlpha := outputs.Find(0, 3, 0)
	for i := range f.samples {
		s := &f.samples[i]
		f.checkDiscard(s, outputs)
		s.alive = s.alive.AndNot(outputs.Discarded)
		if mask := outputs.BuiltIns[grammar.BuiltInSampleMask]; mask != nil {
			s.alive = s.alive.And(hasBit(ir.Int(mask[0]), s.index))
		}
		if f.fixed.AlphaToCoverage && hasAlpha && alpha.Kind == lower.Float {
			threshold := s.index.ToFloat().AddConst(0.5).MulConst(1 / float32(f.format.samples))
			s.alive = s.alive.And(ir.Float(alpha.Value).GreaterEq(threshold))
		}
	}
	if order == testsLast {
		f.testDepthStencil(outputs)
	}
	if order != testsFirst {
		f.writeDepthStencil()
		f.dropFailures()
	}
	for attachment, format := range f.format.formats[:maxColors] {
		if format != 0 {
			f.writeColor(attachment, outputs)
		}
	}
}

// place returns the offset in the tile of a word of the lane's span.
func (f *fragmentBuilder) place(attachment int, s *sample, word int) ir.Int {
	plane := s.index.MulConst(int32(f.format.layout(attachment).Words() * planeBytes)).AddConst(int32(f.format.offset(attachment) + word*planeBytes))
	return f.pixels.Offset.Add(plane)
}

func (f *fragmentBuilder) loadTexel(attachment int, s *sample) []ir.Int {
	words := make([]ir.Int, f.format.layout(attachment).Words())
	for i := range words {
		words[i] = f.tile.LoadSpan(f.place(attachment, s, i), f.pixels.Span)
	}
	return words
}

// storeWord writes a word of a texel in the lanes where c holds.
func (f *fragmentBuilder) storeWord(c ir.Bool, attachment int, s *sample, word int, bits ir.Int) {
	at := f.place(attachment, s, word)
	f.If(c, func() { f.tile.StoreSpan(at, f.pixels.Span, bits) })
}

// merge takes the bits of mask from x, and the others from old.
func merge(old, x ir.Int, mask uint32) ir.Int { return old.AndConst(^mask).Or(x.AndConst(mask)) }
