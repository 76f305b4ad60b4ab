package lower

import (
	"slices"

	"github.com/spvrun/spvrun/internal/image/filter"
	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// A handle is an image, perhaps with a sampler: for each, the number of its resource and its descriptor.
type handle struct {
	spirv.ImageType
	texel *spirv.Type
	cells []cell
}

func (l *lowerer) handleOf(v value, kind spirv.TypeKind) handle {
	if v.shape.Kind != kind {
		l.fail("its image cannot be of type %v", v.shape)
	}
	image := v.shape.Type
	if kind == spirv.SampledImage {
		image = image.Elem
	}
	return handle{image.Image, image.Elem, v.cells}
}

// axes returns how many coordinates pick a place within one layer.
func (h handle) axes() int {
	switch h.Dim {
	case grammar.Dim1D, grammar.DimBuffer:
		return 1
	case grammar.Dim3D, grammar.DimCube:
		return 3
	}
	return 2
}

// texelCoords returns how many coordinates pick a texel. A cube's third counts the faces of all its layers.
func (h handle) texelCoords() int { return h.axes() + oneIf(h.Arrayed && h.Dim != grammar.DimCube) }

// useOf returns the resource that an image comes from, or nil if that is not known until the shader runs.
func (l *lowerer) useOf(h handle) *Use {
	number, known := h.cells[0].Constant()
	if !known || number == 0 || number > uint64(len(l.Uses)) {
		return nil
	}
	return &l.Uses[number-1]
}

// variableOf is useOf for the image's variable.
func (l *lowerer) variableOf(h handle) *spirv.Variable {
	if use := l.useOf(h); use != nil {
		return use.Variable
	}
	return nil
}

func oneIf(present bool) int {
	if present {
		return 1
	}
	return 0
}

func (h handle) fits(r *resource) bool {
	declared := r.typ.Image
	return r.images != nil && declared.Dim == h.Dim && declared.Arrayed == h.Arrayed &&
		declared.Multisampled == h.Multisampled && declared.Storage == h.Storage
}

func (l *lowerer) eachImage(h handle, use func(filter.Image)) {
	l.eachResource(h.cells[0].word(), h.fits, func(r *resource) {
		use(filter.Image{Of: r.images, Index: h.cells[1].word()})
	})
}

// fromImage defines the result as what use gives for h's image.
func (l *lowerer) fromImage(h handle, use func(filter.Image) []cell) {
	_, known := h.cells[0].Constant()
	result := merger{l: l, several: !known}
	l.eachImage(h, func(image filter.Image) { result.give(l.join(l.resultShape(), use(image)).cells) })
	l.defineCells(spoil(result.take(l.resultShape().leaves), l.operandFlaw())...)
}

// fromSampledImage is fromImage for an image with a sampler.
func (l *lowerer) fromSampledImage(h handle, use func(filter.Image, filter.Sampler) []cell) {
	if !takesSampler(h.ImageType) || h.Multisampled || h.Storage {
		l.fail("this kind of image cannot be sampled")
	}
	number, descriptor := h.cells[handleWords].word(), h.cells[handleWords+1].word()
	_, known := number.Constant()
	l.fromImage(h, func(image filter.Image) []cell {
		result := merger{l: l, several: !known}
		l.eachResource(number, func(r *resource) bool { return r.samplers != nil }, func(r *resource) {
			result.give(use(image, filter.Sampler{Of: r.samplers, Index: descriptor}))
		})
		return result.take(l.resultShape().leaves)
	})
}

func (l *lowerer) sampledImage(*spirv.Instruction) {
	image, sampler := l.operand(0), l.operand(1)
	if image.shape.Kind != spirv.Image || sampler.shape.Kind != spirv.Sampler {
		l.fail("it needs an image and a sampler")
	}
	l.defineCells(slices.Concat(image.cells, sampler.cells)...)
}

func (l *lowerer) imageOfSampled(*spirv.Instruction) {
	l.defineCells(l.handleOf(l.operand(0), spirv.SampledImage).cells[:handleWords]...)
}

func floats(cells []cell) []ir.Float {
	list := make([]ir.Float, len(cells))
	for i, c := range cells {
		list[i] = c.Float()
	}
	return list
}

func ints(cells []cell) []ir.Int {
	list := make([]ir.Int, len(cells))
	for i, c := range cells {
		list[i] = c.Index()
	}
	return list
}

// eachImageOperand visits the optional operands whose mask is at position at, with the position of each.
func (l *lowerer) eachImageOperand(at int, visit func(which grammar.ImageOperands, at int)) {
	if at >= len(l.in.Args) {
		return
	}
	mask := l.in.Args[at]
	for at++; mask != 0; mask &= mask - 1 {
		bit := mask & -mask
		visit(grammar.ImageOperands(bit), at)
		operands, _ := grammar.KindImageOperands.Parameters(bit)
		at += len(operands)
	}
}

// A sampleForm says which operands a filtering instruction has.
type sampleForm struct{ implicit, dref, projective, gather bool }

// takes reports whether an optional operand has a meaning for the instruction, and code.
func (f sampleForm) takes(which grammar.ImageOperands) bool {
	switch which {
	case grammar.ImageOperandsBias, grammar.ImageOperandsLod:
		return true
	case grammar.ImageOperandsMinLod, grammar.ImageOperandsGrad:
		return !f.gather
	case grammar.ImageOperandsConstOffsets, grammar.ImageOperandsOffsets:
		return f.gather
	}
	return which == grammar.ImageOperandsConstOffset || which == grammar.ImageOperandsOffset
}

// formOf is sampleFormOf with the operands taken into account: a gather with a bias has an implicit level of detail.
func formOf(in *spirv.Instruction) sampleForm {
	const mask = 3
	form, _ := sampleFormOf(in.Op)
	if form.gather && len(in.Args) > mask {
		form.implicit = grammar.ImageOperands(in.Args[mask])&grammar.ImageOperandsBias != 0
	}
	return form
}

func sampleFormOf(op grammar.Op) (sampleForm, bool) {
	switch {
	case op == grammar.OpImageGather || op == grammar.OpImageDrefGather:
		return sampleForm{gather: true, dref: op == grammar.OpImageDrefGather}, true
	case op >= grammar.OpImageSampleImplicitLod && op <= grammar.OpImageSampleProjDrefExplicitLod:
		variant := op - grammar.OpImageSampleImplicitLod
		return sampleForm{implicit: variant&1 == 0, dref: variant&2 != 0, projective: variant&4 != 0}, true
	}
	return sampleForm{}, false
}

func (l *lowerer) lookup(h handle, form sampleForm) filter.Lookup {
	n := h.axes() + oneIf(h.Arrayed) + oneIf(form.projective)
	lookup := filter.Lookup{Coord: floats(l.vector(1, spirv.Float, n)[:n]), Projective: form.projective}
	if form.dref {
		lookup.Dref = l.scalar(2, spirv.Float).Float()
	}
	l.eachImageOperand(2+oneIf(form.dref || form.gather), func(which grammar.ImageOperands, at int) {
		if !form.takes(which) {
			l.validateImageOperand(which)
			return
		}
		switch which {
		case grammar.ImageOperandsBias:
			lookup.Bias = l.scalar(at, spirv.Float).Float()
		case grammar.ImageOperandsLod:
			lookup.Lod = l.scalar(at, spirv.Float).Float()
		case grammar.ImageOperandsMinLod:
			lookup.MinLod = l.scalar(at, spirv.Float).Float()
		case grammar.ImageOperandsGrad:
			lookup.Dx = floats(l.vector(at, spirv.Float, h.axes())[:h.axes()])
			lookup.Dy = floats(l.vector(at+1, spirv.Float, h.axes())[:h.axes()])
		case grammar.ImageOperandsConstOffset, grammar.ImageOperandsOffset:
			lookup.Offset = l.texelOffset(h, at)
		case grammar.ImageOperandsConstOffsets, grammar.ImageOperandsOffsets:
			lookup.Offsets = l.gatherOffsets(at)
		}
	})
	if (form.implicit || !form.gather) && !ir.Value(lookup.Lod).Valid() && lookup.Dx == nil && !l.Derivatives {
		lookup.Lod = l.b.Float(0)
	}
	return lookup
}

func (l *lowerer) texelOffset(h handle, at int) []ir.Int {
	if h.Dim == grammar.DimCube {
		l.fail("a cube takes no offset")
	}
	return ints(l.vector(at, spirv.Int, h.axes())[:h.axes()])
}

func (l *lowerer) gatherOffsets(at int) [][]ir.Int {
	v := l.operand(at)
	if v.shape.count != 4 || len(v.cells) != 8 || v.shape.Innermost().Scalar().Kind != spirv.Int {
		l.fail("its offsets must be four pairs of integers")
	}
	all := ints(v.cells)
	return [][]ir.Int{all[0:2], all[2:4], all[4:6], all[6:8]}
}

func (l *lowerer) sample(in *spirv.Instruction) {
	form := formOf(in)
	h := l.handleOf(l.operand(0), spirv.SampledImage)
	lookup := l.lookup(h, form)
	channel := 0
	switch {
	case form.gather && h.Dim != grammar.Dim2D && h.Dim != grammar.DimCube:
		l.fail("only 2D and cube images can be gathered")
	case form.projective && (h.Arrayed || h.Dim == grammar.DimCube):
		l.fail("arrays and cubes cannot be projected")
	case form.gather && !form.dref:
		channel = int(min(l.constantOperand(2), 3))
	}
	var flaw diagnose.Flaw
	if form.implicit {
		flaw = l.quadFlaw()
	}
	l.fromSampledImage(h, func(image filter.Image, sampler filter.Sampler) []cell {
		lookup.Trace = l.tapObserver(h, image)
		var texel filter.Texel
		if form.gather {
			texel = image.Gather(sampler, lookup, channel)
		} else {
			texel = image.Sample(sampler, lookup)
		}
		if !flaw.Possible() {
			return l.texelCells(texel)
		}
		return spoil(l.texelCells(texel), diagnose.Choose(image.LodMatters(sampler), flaw, diagnose.Flaw{}))
	})
}

// texelCells returns a texel as the result of the current instruction.
func (l *lowerer) texelCells(texel filter.Texel) []cell {
	t := l.resultShape()
	kind := t.Scalar().Kind
	if kind != spirv.Int && kind != spirv.Float || t.Kind == spirv.Matrix {
		l.fail("its result cannot be of type %v", t)
	}
	cells := l.zeros(t.leaves)
	for i := range cells {
		typ := cells[i].Type
		switch {
		case typ.IsFloat():
			cells[i].Scalar = numeric.NarrowFloat(typ, ir.Float(texel[i]))
		case !typ.Wide():
			cells[i].Scalar = numeric.FromBits(typ, ir.Int(texel[i]), ir.Int{})
		case i == 0:
			cells[i].Scalar = numeric.FromBits(typ, ir.Int(texel[0]), ir.Int(texel[1]))
		case i == 3:
			cells[i].Scalar = numeric.FromBits(typ, ir.Int(texel[3]), l.b.Int(0))
		}
	}
	return cells
}

func (l *lowerer) queryLod(*spirv.Instruction) {
	h := l.handleOf(l.operand(0), spirv.SampledImage)
	coord := floats(l.vector(1, spirv.Float, h.axes())[:h.axes()])
	if l.resultShape().count != 2 {
		l.fail("its result must have two components")
	}
	flaw := l.quadFlaw()
	l.fromSampledImage(h, func(image filter.Image, sampler filter.Sampler) []cell {
		level, lod := image.QueryLod(sampler, coord)
		return spoil(l.texelCells(filter.Texel{ir.Value(level), ir.Value(lod)}), flaw)
	})
}
