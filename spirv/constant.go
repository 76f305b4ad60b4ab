package spirv

import (
	"fmt"
	"math"
	"strconv"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/x448/float16"
)

// Scalar returns the bits of a scalar constant, or of a specialization constant's default, zero-extended.
// An OpSpecConstantOp has a value here only if it is plain integer arithmetic.
func (m *Module) Scalar(id ID) (bits uint64, ok bool) {
	d := m.def(id)
	if d.known {
		return d.bits, true
	}
	return 0, false
}

func (r *resolver) declareConstant(in *Instruction) error {
	r.Constants = append(r.Constants, in)
	d := r.def(in.Result)
	if builtIn, ok := d.decorations.BuiltIn(); ok && builtIn == grammar.BuiltInWorkgroupSize {
		r.workgroupSize = in.Result
	}
	switch in.Op {
	case grammar.OpConstant, grammar.OpSpecConstant:
		d.bits, d.known = literalBits(in.Type, in.Args), true
	case grammar.OpConstantTrue, grammar.OpSpecConstantTrue, grammar.OpConstantFalse, grammar.OpSpecConstantFalse:
		if in.Type.Kind != Bool {
			return fmt.Errorf("its type is %v, not bool", in.Type)
		}
		d.known = true
		if in.Op == grammar.OpConstantTrue || in.Op == grammar.OpSpecConstantTrue {
			d.bits = 1
		}
	case grammar.OpConstantNull:
		d.known = in.Type.Kind == Bool || in.Type.Width > 0
	case grammar.OpConstantComposite, grammar.OpSpecConstantComposite:
		return r.checkComposite(in)
	case grammar.OpSpecConstantOp:
		if in.Type.Kind == Int {
			d.bits, d.known = r.defaultOf(grammar.Op(in.Args[0]), in.Args[1:])
			d.bits = truncate(d.bits, in.Type.Width)
		}
	}
	return nil
}

func (r *resolver) checkComposite(in *Instruction) error {
	want := in.Type.Len
	kind := in.Type.Kind
	switch {
	case kind == Struct:
		want = len(in.Type.Members)
	case kind == Opaque, kind == Array && r.Def(in.Type.LenID).Op != grammar.OpConstant:
		want = len(in.Args)
	case want == 0:
		return fmt.Errorf("%v is not a composite of fixed size", in.Type)
	}
	if len(in.Args) != want {
		return fmt.Errorf("%v has %d parts, not %d", in.Type, want, len(in.Args))
	}
	for i := range in.Args {
		if r.TypeOf(in.ID(i)) == nil {
			return fmt.Errorf("%s is not a value", r.reference(in.ID(i)))
		}
	}
	return nil
}

// defaultOf works out the integer expressions that size arrays and workgroups in practice, for reflection.
func (r *resolver) defaultOf(op grammar.Op, args []uint32) (uint64, bool) {
	if len(args) != 2 {
		return 0, false
	}
	if op == grammar.OpCompositeExtract {
		return r.component(ID(args[0]), args[1])
	}
	a, aKnown := r.Scalar(ID(args[0]))
	b, bKnown := r.Scalar(ID(args[1]))
	if !aKnown || !bKnown {
		return 0, false
	}
	width := r.TypeOf(ID(args[0])).Width
	switch {
	case op == grammar.OpIAdd:
		return a + b, true
	case op == grammar.OpISub:
		return a - b, true
	case op == grammar.OpIMul:
		return a * b, true
	case op == grammar.OpUDiv && b != 0:
		return a / b, true
	case op == grammar.OpSDiv && signExtend(b, width) != 0:
		return uint64(signExtend(a, width) / signExtend(b, width)), true
	case op == grammar.OpShiftLeftLogical:
		return a << b, true
	case op == grammar.OpShiftRightLogical:
		return a >> b, true
	}
	return 0, false
}

// component is Scalar for a part of a composite constant.
func (m *Module) component(id ID, index uint32) (uint64, bool) {
	in := m.Def(id)
	switch in.Op {
	case grammar.OpConstantCompositeReplicateEXT, grammar.OpSpecConstantCompositeReplicateEXT:
		return m.Scalar(in.ID(0))
	case grammar.OpConstantComposite, grammar.OpSpecConstantComposite:
		if index < uint32(len(in.Args)) {
			return m.Scalar(in.ID(int(index)))
		}
	}
	return 0, false
}

func formatScalar(t *Type, bits uint64) string {
	switch {
	case t.Kind == Bool:
		return strconv.FormatBool(bits != 0)
	case t.Kind == Int && t.Signed:
		return strconv.FormatInt(signExtend(bits, t.Width), 10)
	case t.Kind == Int:
		return strconv.FormatUint(bits, 10)
	case t.Width == 16:
		return fmt.Sprint(float16.Frombits(uint16(bits)).Float32())
	case t.Width == 32:
		return fmt.Sprint(math.Float32frombits(uint32(bits)))
	}
	return fmt.Sprint(math.Float64frombits(bits))
}
