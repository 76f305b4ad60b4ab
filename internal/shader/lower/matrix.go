package lower

import (
	"slices"

	"github.com/spvrun/spvrun/internal/shader/cooperative"
	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/spirv"
)

// A cooperativeType is what a shape knows of a cooperative matrix. To all else that shape is a list of components.
type cooperativeType struct {
	cooperative.Shape
	asVector *spirv.Type // for arithmetic by component
}

func (s *Shader) shapeCooperative(made *shape, constants *evaluator) {
	in := s.module.Def(made.ID)
	component := s.module.Type(in.ID(0))
	scope := grammar.Scope(constants.integer(in.ID(1)))
	if component == nil || component.Kind != spirv.Int && component.Kind != spirv.Float {
		s.refuse(in, "its components must be integers or floats")
	}
	size := func(i int) int { return int(min(constants.integer(in.ID(i)), hugeSize)) }
	m := cooperative.Shape{Rows: size(2), Columns: size(3), Lanes: s.subgroupSize}
	s.hasMatrices = true
	switch {
	case scope != grammar.ScopeSubgroup:
		made.parts, made.unsupported = 1, "a cooperative matrix of scope "+scope.String()
	case m.Unsupported() != "":
		made.parts, made.unsupported = 1, m.Unsupported()
	default:
		made.repeat(s.shape(component), m.Length())
		made.matrix = &cooperativeType{m, &spirv.Type{Kind: spirv.Vector, Elem: component, Len: m.Length()}}
	}
}

// withSubgroupSize returns the shader with types that fit a subgroup size, on which a matrix's length depends.
func (s *Shader) withSubgroupSize(size int) *Shader {
	if !s.hasMatrices || size == s.subgroupSize {
		return s
	}
	resized := *s
	resized.subgroupSize = size
	resized.buildShapes(&evaluator{Shader: &resized})
	s.eachInstruction(func(_ *spirv.Function, in *spirv.Instruction) { resized.validateResult(in) })
	for v := range s.workgroupOffsets {
		if resized.shape(v.Type).size != s.shape(v.Type).size {
			s.refuseFeature(s.module.Def(v.ID),
				"workgroup memory whose size follows the length of a cooperative matrix")
		}
	}
	return &resized
}

func (l *lowerer) matrixType(t *shape) *cooperativeType {
	if t.matrix == nil {
		l.fail("%v is not a cooperative matrix", t)
	}
	return t.matrix
}

func (l *lowerer) matrixLength(in *spirv.Instruction) {
	t := l.module.Type(in.ID(0))
	if t == nil {
		l.fail("%s is not a type", l.module.Describe(in.ID(0)))
	}
	feature := l.shape(t).unsupported
	if feature != "" {
		l.refuseFeature(in, "%s", feature)
	}
	l.defineCells(l.integers(false, l.b.Int(int32(l.matrixType(l.shape(t)).Length())))...)
}

// matrixOperand returns operand i with each component changed by convert.
func (l *lowerer) matrixOperand(i int, convert func(cell) numeric.Scalar) cooperative.Matrix {
	v := l.operand(i)
	m := cooperative.Matrix{Shape: l.matrixType(v.shape).Shape}
	for _, c := range v.cells {
		m.Components = append(m.Components, convert(c))
	}
	return m
}

// matrixMulAdd sums in at least 32 bits, and rounds or cuts once at the end.
func (l *lowerer) matrixMulAdd(in *spirv.Instruction) {
	var options grammar.CooperativeMatrixOperands
	if len(in.Args) > 3 {
		options = grammar.CooperativeMatrixOperands(in.Args[3])
	}
	l.validateMatrixProduct()
	result := l.resultShape().leaves[0].typ
	wide := max(result, numeric.Int32)
	if result.IsFloat() {
		wide = max(result, numeric.Float32)
	}
	widened := func(i int, signed grammar.CooperativeMatrixOperands) cooperative.Matrix {
		return l.matrixOperand(i, func(c cell) numeric.Scalar {
			return numeric.Convert(c.Scalar, wide, options&signed != 0)
		})
	}
	a := widened(0, grammar.CooperativeMatrixOperandsMatrixASignedComponentsKHR)
	b := widened(1, grammar.CooperativeMatrixOperandsMatrixBSignedComponentsKHR)
	c := widened(2, grammar.CooperativeMatrixOperandsMatrixCSignedComponentsKHR)
	addends := c.Components
	saturates := options&grammar.CooperativeMatrixOperandsSaturatingAccumulationKHR != 0 && result.IsInt()
	if saturates {
		c.Components = slices.Repeat([]numeric.Scalar{numeric.Const(l.b, wide, 0)}, len(addends))
	}
	cells := l.cellsOf(cooperative.Product(a, b, c))
	for i := range cells {
		cells[i].Scalar = numeric.Convert(cells[i].Scalar, result, false)
		if saturates {
			isSigned := options&grammar.CooperativeMatrixOperandsMatrixResultSignedComponentsKHR != 0
			cells[i].Scalar = numeric.AddSaturating(cells[i].Scalar,
				numeric.Convert(addends[i], result, false), isSigned)
		}
	}
	if l.checks {
		l.checkMatrixMulAdd(cells)
	}
	l.defineCells(cells...)
}

func (l *lowerer) validateMatrixProduct() {
	result := l.resultShape()
	a := l.matrixType(l.operand(0).shape)
	b := l.matrixType(l.operand(1).shape)
	c := l.matrixType(l.operand(2).shape)
	if a.Rows != c.Rows || a.Columns != b.Rows || b.Columns != c.Columns || c.Shape != l.matrixType(result).Shape {
		l.fail("the sizes of its matrices do not fit")
	}
	for i := range 3 {
		if l.operand(i).shape.elem.Kind != result.elem.Kind {
			l.refuseFeature(l.in, "a product of matrices of integers and floats")
		}
	}
}

// checkMatrixMulAdd gives each component of a product the flaws of all that went into it.
func (l *lowerer) checkMatrixMulAdd(results []cell) {
	highest := func(mark func(cell) numeric.Scalar) []numeric.Scalar {
		a := l.matrixOperand(0, mark)
		b := l.matrixOperand(1, mark)
		c := l.matrixOperand(2, mark)
		return cooperative.MulAdd(a, b, c, func(x, y, sum numeric.Scalar) numeric.Scalar {
			return numeric.MaxU(numeric.MaxU(x, y), sum)
		})
	}
	unusual := l.anyFloat(numeric.IsNotFinite, scalarsOf(results))
	for i := range 3 {
		unusual = unusual.Or(flawOf(l.operand(i).cells).Word(l.b).NonZero())
	}
	held := l.newRegisters(results)
	l.b.IfAny(unusual, func() {
		flaws := highest(func(c cell) numeric.Scalar {
			return numeric.OfInt(l.probe.Export(c.flaw, l.group.Size).Word(l.b))
		})
		inherited := highest(func(c cell) numeric.Scalar {
			return numeric.OfInt(l.anyFloat(numeric.IsNotFinite, []numeric.Scalar{c.Scalar}).ToInt())
		})
		for i, c := range results {
			notFinite := l.anyFloat(numeric.IsNotFinite, []numeric.Scalar{c.Scalar})
			flaw := diagnose.Flaw{Int: flaws[i].Uint()}
			born := notFinite.And(inherited[i].Uint().Eq(l.zero()))
			c.flaw = diagnose.Choose(notFinite, flaw, flaw.Finite()).With(l.overflowFlaw(born))
			held.slots[i].set(l, c)
		}
	}, nil)
	copy(results, held.getAll(l))
}
