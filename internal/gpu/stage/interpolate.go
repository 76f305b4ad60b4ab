package stage

import (
	"slices"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/raster"
)

// fragmentInputs is what a fragment shader reads.
type fragmentInputs struct {
	*fragmentBuilder
	// The usual ways to read each varying are prepared up front, and the optimiser drops those that go unused.
	flat, smooth []ir.Float
	depth, q     ir.Float
}

func (f *fragmentBuilder) newInputs() *fragmentInputs {
	n := len(f.varyings)
	values := f.pixels.Quickly(func(p raster.Primitive) []ir.Float {
		values := make([]ir.Float, 2*n+2)
		b1, b2 := f.barycentric(p, f.usualOffset(), false)
		for word := 0; word < n; word += 4 {
			vertices := f.fourWords(p, word)
			for i := range min(4, n-word) {
				values[word+i] = vertices[f.provokingVertex()][i].AsFloat()
				values[n+word+i] = f.mix(vertices, i, b1, b2)
			}
		}
		values[2*n] = p.At(raster.Depth, f.sampleOffset())
		values[2*n+1] = p.At(raster.InverseW, f.sampleOffset())
		return values
	})
	return &fragmentInputs{f, values[:n], values[n : 2*n], values[2*n], values[2*n+1]}
}

// provokingVertex returns the one that gives flat inputs. Lines and points repeat their last vertex.
func (f *fragmentBuilder) provokingVertex() int {
	if f.provokingLast {
		return 2
	}
	return 0
}

// sampleOffset is the invocation's position: the offset of its sample, or nil for the pixel's centre.
func (f *fragmentBuilder) sampleOffset() *[2]ir.Float {
	if f.perSample {
		return f.samples[0].offset
	}
	return nil
}

// usualOffset is where an input with no decoration is evaluated.
func (f *fragmentBuilder) usualOffset() *[2]ir.Float {
	if f.output.SampleShading {
		return f.sampleOffset()
	}
	return nil
}

func (f *fragmentBuilder) offsetOf(at lower.Interpolation) *[2]ir.Float {
	switch {
	case ir.Value(at.AtOffset[0]).Valid():
		return &at.AtOffset
	case f.tile.Samples == 1:
		return nil
	case ir.Value(at.AtSample).Valid():
		return new(f.pattern.Offset(at.AtSample))
	case at.Centroid && !f.perSample:
		return f.centroid()
	case at.Centroid || at.Sample:
		return f.sampleOffset()
	}
	return f.usualOffset()
}

// centroid is the first covered sample, or the pixel's centre if all samples are covered or none is.
func (f *fragmentBuilder) centroid() *[2]ir.Float {
	zero, all := f.Float(0), f.Bool(true)
	offset := [2]ir.Float{zero, zero}
	for _, s := range slices.Backward(f.samples) {
		offset = [2]ir.Float{ir.Select(s.covered, s.offset[0], offset[0]), ir.Select(s.covered, s.offset[1], offset[1])}
		all = all.And(s.covered)
	}
	return &[2]ir.Float{ir.Select(all, zero, offset[0]), ir.Select(all, zero, offset[1])}
}

// fourWords reads, from each of the primitive's vertices, the aligned four words that hold the given one.
func (f *fragmentBuilder) fourWords(p raster.Primitive, word int) (vertices [3][4]ir.Int) {
	for i, vertex := range p.Vertices() {
		vertices[i] = p.Load(f.records, vertex.MulConst(int32(4*f.varyings.stride())).AddConst(int32(word/4*16)))
	}
	return vertices
}

// barycentric returns the weights of vertices 1 and 2: perspective-correct, unless linear is set.
func (f *fragmentBuilder) barycentric(p raster.Primitive, offset *[2]ir.Float, linear bool) (b1, b2 ir.Float) {
	if f.kind == raster.Point {
		return f.Float(0), f.Float(0)
	}
	b1, b2 = p.At(raster.Weight1, offset), p.At(raster.Weight2, offset)
	if f.smooth {
		b2 = f.Float(0)
	}
	word := slices.Index(f.varyings, clipW)
	if linear && word >= 0 {
		vertices := f.fourWords(p, word)
		return b1.Mul(vertices[1][word%4].AsFloat()), b2.Mul(vertices[2][word%4].AsFloat())
	}
	w := p.W(offset)
	return b1.Mul(w), b2.Mul(w)
}

// mix interpolates one word. It works on differences, so that a value which all vertices share comes out exactly.
func (f *fragmentBuilder) mix(vertices [3][4]ir.Int, word int, b1, b2 ir.Float) ir.Float {
	first := vertices[0][word%4].AsFloat()
	value := first
	for i, share := range []ir.Float{b1, b2}[:2-f.kind] {
		value = vertices[1+i][word%4].AsFloat().Sub(first).MulAdd(share, value)
	}
	return value
}

func (f *fragmentBuilder) interpolate(word int, offset *[2]ir.Float, linear bool) ir.Float {
	p := f.pixels.Primitive()
	b1, b2 := f.barycentric(p, offset, linear)
	return f.mix(f.fourWords(p, word), word, b1, b2)
}

func (in *fragmentInputs) Input(which lower.Input) ir.Value {
	return ir.Value(in.read(inputWord(which), which.Interpolation))
}

func (in *fragmentInputs) read(which varying, at lower.Interpolation) ir.Float {
	word := slices.Index(in.varyings, which)
	switch {
	case word < 0:
		return in.Float(0)
	case ir.Value(at.Vertex).Valid():
		vertices := in.fourWords(in.pixels.Primitive(), word)
		later := ir.Select(at.Vertex.Eq(in.Int(1)), vertices[1][word%4], vertices[2][word%4]).AsFloat()
		return ir.Select(at.Vertex.NonZero(), later, vertices[0][word%4].AsFloat())
	case at.Flat:
		return in.flat[word]
	}
	offset := in.offsetOf(at)
	if at.NoPerspective || offset != in.usualOffset() {
		return in.interpolate(word, offset, at.NoPerspective)
	}
	return in.smooth[word]
}

func (in *fragmentInputs) BuiltIn(which grammar.BuiltIn, component int, at lower.Interpolation) ir.Value {
	p := in.pixels.Primitive()
	switch which {
	case grammar.BuiltInFragCoord:
		position := [...]ir.Float{in.pixels.X.Add(in.inPixel(0)), in.pixels.Y.Add(in.inPixel(1)), in.depth, in.q}
		return ir.Value(position[component%4])
	case grammar.BuiltInSamplePosition:
		return ir.Value(in.inPixel(component % 2))
	case grammar.BuiltInPointCoord:
		return ir.Value(p.At(raster.Weight1+raster.Plane(component%2), in.sampleOffset()))
	case grammar.BuiltInBaryCoordKHR, grammar.BuiltInBaryCoordNoPerspKHR:
		b1, b2 := in.barycentric(p, in.offsetOf(at), which == grammar.BuiltInBaryCoordNoPerspKHR)
		return ir.Value([...]ir.Float{in.Float(1).Sub(b1).Sub(b2), b1, b2}[component%3])
	case grammar.BuiltInClipDistance, grammar.BuiltInCullDistance:
		return ir.Value(in.read(builtInWord(which, component), at))
	case grammar.BuiltInFrontFacing:
		return ir.Value(p.Back().Not())
	case grammar.BuiltInPrimitiveId:
		if word := in.varyings.findBuiltIn(which); word >= 0 { // a geometry shader has written it
			return ir.Value(in.flat[word])
		}
		in.program.readsPrimitiveID = true
		return ir.Value(in.primitiveIDs.Load(p.Number().ShlConst(2)))
	case grammar.BuiltInSampleId:
		return ir.Value(in.samples[0].index)
	case grammar.BuiltInSampleMask:
		return ir.Value(in.sampleMask(component))
	case grammar.BuiltInLayer:
		return ir.Value(in.params.Int(&in.params.Fields.layer))
	case grammar.BuiltInViewportIndex:
		return ir.Value(in.params.Int(&in.params.Fields.viewport))
	case grammar.BuiltInViewIndex:
		return ir.Value(in.params.Int(&in.params.Fields.viewIndex))
	case grammar.BuiltInDeviceIndex, grammar.BuiltInShadingRateKHR:
		return ir.Value(in.Int(0))
	case grammar.BuiltInFragSizeEXT, grammar.BuiltInFragInvocationCountEXT:
		return ir.Value(in.Int(1))
	}
	return ir.Value{}
}

// inPixel is the invocation's position from the corner of its pixel.
func (in *fragmentInputs) inPixel(axis int) ir.Float {
	if offset := in.sampleOffset(); offset != nil {
		return offset[axis].AddConst(0.5)
	}
	return in.Float(0.5)
}

func (in *fragmentInputs) sampleMask(word int) ir.Int {
	mask := in.Int(0)
	if word > 0 {
		return mask
	}
	_, afterTests := in.Shader.Entry.Mode(grammar.ExecutionModePostDepthCoverage)
	for _, s := range in.samples {
		if afterTests {
			s.covered = s.alive
		}
		mask = mask.Or(s.covered.ToInt().Shl(s.index))
	}
	return mask
}
