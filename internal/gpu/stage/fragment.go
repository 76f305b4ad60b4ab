package stage

import (
	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/routine"
	"github.com/spvrun/spvrun/raster"
	"unsafe"
)

// A fragmentBuilder records a FragmentProgram.
type fragmentBuilder struct {
	*program.Builder
	*fragmentKey
	program *FragmentProgram
	pattern raster.Pattern

	pixels                                 *raster.Reader
	params                                 routine.Params[fragmentParams]
	memory, records, primitiveIDs, counter ir.Region
	varyings                               varyings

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

func (s *Fragment) build(form raster.Form) (*FragmentProgram, error) {
	key := &s.key
	shader := key.Key
	if shader.Source == nil {
		shader.Source = &program.Shader{Options: program.Options{Engine: key.engine}}
	}
	b := newBuilder(s.cache, shader)
	f := &fragmentBuilder{
		Builder: b, fragmentKey: key, pattern: raster.StandardPattern(key.tile.Samples), varyings: s.varyings,
		pixels:       raster.NewReader(b.Builder, form),
		params:       routine.NewParams[fragmentParams](b.Builder),
		memory:       b.NewRegion(ir.RegionInfo{MinSize: key.tile.Offset(NumAttachments)}),
		records:      b.NewRegion(ir.RegionInfo{ReadOnly: true}),
		primitiveIDs: b.NewRegion(ir.RegionInfo{ReadOnly: true}),
		counter:      b.NewRegion(ir.RegionInfo{MinSize: int(unsafe.Sizeof(FragmentCounts{}))}),
		perSample:    b.Shader != nil && key.tile.Samples > 1 && (b.Shader.PerSample || key.output.SampleShading),
	}
	f.program = &FragmentProgram{
		pixels: f.pixels.Binder(), params: f.params.Slot(),
		tile: f.memory.Slot(), varyings: f.records.Slot(), primitiveIDs: f.primitiveIDs.Slot(),
		counter: f.counter.Slot(),
	}
	var err error
	if f.perSample {
		f.pattern.Each(b.Builder, func(index ir.Int) { err = f.invoke(f.newSample(index)) })
	} else {
		samples := make([]sample, key.tile.Samples)
		for i := range samples {
			samples[i] = f.newSample(b.Int(int32(i)))
		}
		err = f.invoke(samples...)
	}
	if err != nil {
		return nil, err
	}
	return f.program, b.Compile(&f.program.Program)
}

func (f *fragmentBuilder) newSample(index ir.Int) sample {
	s := sample{index: index}
	if f.tile.Samples > 1 {
		s.offset = new(f.pattern.Offset(index))
	}
	s.covered = f.pixels.Covers(index).AndNot(hasBit(f.Uint(uint32(^f.output.SampleMask)), index))
	for word, v := range f.varyings {
		if v.IsBuiltIn && v.BuiltIn == grammar.BuiltInClipDistance {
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
	s := f.Shader
	switch {
	case s == nil || s.EarlyTests:
		return testsFirst
	case s.WritesDepth || s.WritesStencil || s.SideEffects || f.probe.Traces():
		return testsLast
	case !s.Discards && !s.WritesSampleMask && !f.output.AlphaToCoverage:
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
	writesWithShader := order == testsFirst && f.Shader != nil && !f.stencilChangesOnFailure()
	if order != testsLast {
		if f.output.Depth.Write || f.changesStencil() {
			f.awaitTile()
		}
		f.testDepthStencil(nil)
		if order == testsFirst && !writesWithShader {
			f.writeDepthStencil()
		}
		f.dropFailures()
	}
	// With early tests, Vulkan counts samples before the shader can drop them.
	countsEarly := f.Shader == nil || f.Shader.EarlyTests
	if countsEarly {
		f.countSamples()
	}
	if f.Shader == nil {
		return nil
	}
	if order != testsLast && !f.probe.Traces() {
		f.probe = f.newProbe() // what the tests dropped is a helper now
	}
	shaded := f.anyAlive()
	if f.counts {
		f.counter.Atomic(ir.AtomicAdd, f.Int(int32(unsafe.Offsetof(FragmentCounts{}.Invocations))), shaded.ToInt())
	}
	runs, helper := shaded, ir.Bool{}
	if f.Shader.Derivatives {
		runs, helper = anyInQuad(shaded), shaded.Not()
	}
	f.If(runs, func() {
		if writesWithShader {
			f.writeDepthStencil()
		}
		var outputs *lower.Outputs
		outputs, err = f.Lower(lower.Config{Inputs: f.newInputs(), Helper: helper, Probe: f.probe})
		if err != nil {
			return
		}
		f.retire(outputs, order)
		if !countsEarly {
			f.countSamples()
		}
	})
	return err
}

// awaitTile comes before the tile is touched. The runs of a shader with side effects are spread over workers
// whatever their tiles, so each must wait for those before it.
func (f *fragmentBuilder) awaitTile() {
	if f.Shader != nil && f.Shader.SideEffects {
		f.AwaitTurn()
	}
}

func (f *fragmentBuilder) countSamples() {
	if !f.counts {
		return
	}
	count := f.Int(0)
	for _, s := range f.samples {
		count = count.Add(s.alive.ToInt())
	}
	f.counter.Atomic(ir.AtomicAdd, f.Int(int32(unsafe.Offsetof(FragmentCounts{}.Samples))), count)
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
		if f.output.AlphaToCoverage && hasAlpha && alpha.Kind == lower.Float {
			threshold := s.index.ToFloat().AddConst(0.5).MulConst(1 / float32(f.tile.Samples))
			s.alive = s.alive.And(ir.Float(alpha.Value).GreaterEq(threshold))
		}
	}
	if f.tile.Formats != (TileFormat{}).Formats {
		f.awaitTile()
	}
	if order == testsLast {
		f.testDepthStencil(outputs)
	}
	if order != testsFirst {
		f.writeDepthStencil()
		f.dropFailures()
	}
	for attachment, blend := range f.output.Blend {
		if blend.WriteMask != 0 {
			f.writeColor(attachment, blend, outputs)
		}
	}
}

// place returns the offset in the tile of a word of the lane's span.
func (f *fragmentBuilder) place(attachment int, s *sample, word int) ir.Int {
	sampleBytes := f.tile.Layout(attachment).Words() * PlaneBytes
	plane := s.index.MulConst(int32(sampleBytes)).AddConst(int32(f.tile.Offset(attachment) + word*PlaneBytes))
	return f.pixels.Offset.Add(plane)
}

func (f *fragmentBuilder) loadTexel(attachment int, s *sample) []ir.Int {
	f.program.uses |= 1 << attachment
	words := make([]ir.Int, f.tile.Layout(attachment).Words())
	for i := range words {
		words[i] = f.memory.LoadSpan(f.place(attachment, s, i), f.pixels.Span)
	}
	return words
}

// storeWord writes a word of a texel in the lanes where c holds.
func (f *fragmentBuilder) storeWord(c ir.Bool, attachment int, s *sample, word int, bits ir.Int) {
	f.program.writes |= 1 << attachment
	at := f.place(attachment, s, word)
	f.If(c, func() { f.memory.StoreSpan(at, f.pixels.Span, bits) })
}

// merge takes the bits of mask from x, and the others from old.
func merge(old, x ir.Int, mask uint32) ir.Int { return old.AndConst(^mask).Or(x.AndConst(mask)) }
