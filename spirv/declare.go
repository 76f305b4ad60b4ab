package spirv

import (
	"errors"
	"fmt"
	"math"

	"github.com/spvrun/spvrun/internal/base/unsupported"
	"github.com/spvrun/spvrun/internal/shader/grammar"
)

func (r *resolver) declareType(in *Instruction) error {
	if in.Op == grammar.OpTypeForwardPointer {
		return r.declareForwardPointer(in)
	}
	if in.Result == 0 {
		return unsupported.Feature("this instruction")
	}
	d := r.def(in.Result)
	t, forward := d.typ, d.typ != nil
	if !forward {
		t = new(Type)
	}
	t.Op, t.ID, t.Decorations = in.Op, in.Result, d.decorations
	stride, _ := d.decorations.Value(grammar.DecorationArrayStride)
	t.Stride = clampSize(uint64(stride))
	if err := r.fillType(t, in); err != nil {
		return err
	}
	switch {
	case forward && (t.Elem.Kind != Struct || t.Storage != grammar.StorageClassPhysicalStorageBuffer):
		return errors.New("a forward pointer must point to a struct in a physical storage buffer")
	case t.depth > maxTypeDepth:
		return fmt.Errorf("types are nested past the limit of %d levels", maxTypeDepth)
	case t.parts > maxTypeParts:
		return fmt.Errorf("the type is past the limit of %d members, nested ones included", maxTypeParts)
	}
	d.typ = t
	return nil
}

func (r *resolver) declareForwardPointer(in *Instruction) error {
	d := r.def(in.ID(0))
	if d.inst.Op != grammar.OpTypePointer {
		return fmt.Errorf("%s is not a pointer type", r.reference(in.ID(0)))
	}
	if d.typ == nil {
		// The target is a placeholder until OpTypePointer is reached.
		d.typ = &Type{Kind: Pointer, Storage: grammar.StorageClass(in.Args[1]), Elem: &Type{Kind: Struct}}
	}
	return nil
}

func clampSize(n uint64) int { return int(min(n, math.MaxInt32)) }

// part returns the type id as a part of t.
func (r *resolver) part(t *Type, id ID) (*Type, error) {
	part := r.Type(id)
	switch {
	case part == nil:
		return nil, fmt.Errorf("%s is not a type", r.reference(id))
	case part.Kind == Func, part.Kind == Void && t.Kind != Func && t.Kind != Image && t.Kind != Pointer:
		return nil, fmt.Errorf("%v cannot be part of another type", part)
	}
	t.depth = max(t.depth, part.depth+1)
	if t.Kind != Pointer {
		t.parts = min(t.parts+part.parts+1, maxTypeParts+1)
	}
	return part, nil
}

func (r *resolver) fillType(t *Type, in *Instruction) (err error) {
	switch in.Op {
	case grammar.OpTypeVoid:
		t.Kind = Void
	case grammar.OpTypeBool:
		t.Kind = Bool
	case grammar.OpTypeSampler:
		t.Kind = Sampler
	case grammar.OpTypeInt, grammar.OpTypeFloat:
		return fillNumber(t, in)
	case grammar.OpTypeVector, grammar.OpTypeMatrix:
		return r.fillVector(t, in)
	case grammar.OpTypeArray:
		return r.fillArray(t, in)
	case grammar.OpTypeRuntimeArray:
		t.Kind = RuntimeArray
		t.Elem, err = r.part(t, in.ID(0))
	case grammar.OpTypeStruct:
		return r.fillStruct(t, in)
	case grammar.OpTypePointer:
		t.Kind, t.Storage = Pointer, grammar.StorageClass(in.Args[0])
		target, err := r.part(t, in.ID(1))
		if err == nil {
			t.Elem = target
		}
		return err
	case grammar.OpTypeFunction:
		return r.fillFunction(t, in)
	case grammar.OpTypeImage, grammar.OpTypeSampledImage:
		return r.fillImage(t, in)
	}
	return err
}

func fillNumber(t *Type, in *Instruction) error {
	width := in.Args[0]
	switch {
	case in.Op == grammar.OpTypeFloat && len(in.Args) > 1:
		return unsupported.Feature("the floating-point encoding %v", grammar.FPEncoding(in.Args[1]))
	case width != 16 && width != 32 && width != 64 && (width != 8 || in.Op == grammar.OpTypeFloat):
		return unsupported.Feature("a width of %d bits", width)
	}
	t.Kind, t.Width = Float, int(width)
	if in.Op == grammar.OpTypeInt {
		t.Kind, t.Signed = Int, in.Args[1] != 0
	}
	return nil
}

func (r *resolver) fillVector(t *Type, in *Instruction) (err error) {
	if t.Elem, err = r.part(t, in.ID(0)); err != nil {
		return err
	}
	if in.Args[1] < 2 || in.Args[1] > 4 {
		return unsupported.Feature("a size of %d, rather than 2, 3 or 4,", in.Args[1])
	}
	t.Len = int(in.Args[1])
	kind := t.Elem.Kind
	switch {
	case in.Op == grammar.OpTypeVector && (kind == Bool || kind == Int || kind == Float):
		t.Kind = Vector
	case in.Op == grammar.OpTypeMatrix && kind == Vector && t.Elem.Elem.Kind == Float:
		t.Kind = Matrix
	default:
		return fmt.Errorf("it cannot be made of %v", t.Elem)
	}
	return nil
}

func (r *resolver) fillArray(t *Type, in *Instruction) (err error) {
	t.Kind, t.LenID = Array, in.ID(1)
	if t.Elem, err = r.part(t, in.ID(0)); err != nil {
		return err
	}
	length := r.Def(t.LenID)
	isFixed := length.Op == grammar.OpConstant
	if !isFixed && length.Op != grammar.OpSpecConstant && length.Op != grammar.OpSpecConstantOp ||
		length.Type.Kind != Int {
		return fmt.Errorf("its length %s is not an integer constant", r.reference(t.LenID))
	}
	bits, _ := r.Scalar(t.LenID)
	negative := length.Type.Signed && signExtend(bits, length.Type.Width) < 0
	switch {
	case bits > 0 && bits <= math.MaxInt32 && !negative:
		t.Len = int(bits)
	case isFixed:
		return fmt.Errorf("its length %s is not between 1 and %d", formatScalar(length.Type, bits), math.MaxInt32)
	}
	return nil
}

func (r *resolver) fillStruct(t *Type, in *Instruction) (err error) {
	t.Kind, t.Name, t.Members = Struct, r.NameOf(t.ID), make([]Member, len(in.Args))
	for _, note := range r.memberNotes[t.ID] {
		if note.member >= uint32(len(t.Members)) {
			return fmt.Errorf("the %v at %s is for member %d, but there are only %d", note.in.Op, r.place(note.in),
				note.member, len(t.Members))
		}
		member := &t.Members[note.member]
		if note.in.Op == grammar.OpMemberName {
			member.Name = decodeString(note.in.Args[2:])
		}
		member.Decorations = append(member.Decorations, note.decorations...)
	}
	for i := range t.Members {
		member := &t.Members[i]
		if member.Type, err = r.part(t, in.ID(i)); err != nil {
			return err
		}
		offset, _ := member.Decorations.Value(grammar.DecorationOffset)
		stride, _ := member.Decorations.Value(grammar.DecorationMatrixStride)
		member.Offset = clampSize(uint64(offset))
		member.MatrixStride = clampSize(uint64(stride))
		member.RowMajor = member.Decorations.Has(grammar.DecorationRowMajor)
	}
	return nil
}

func (r *resolver) fillFunction(t *Type, in *Instruction) (err error) {
	t.Kind, t.Params = Func, make([]*Type, len(in.Args)-1)
	for i := range t.Params {
		if t.Params[i], err = r.part(t, in.ID(i+1)); err != nil {
			return err
		}
	}
	t.Elem, err = r.part(t, in.ID(0))
	return err
}

func (r *resolver) fillImage(t *Type, in *Instruction) (err error) {
	t.Kind = Image
	if t.Elem, err = r.part(t, in.ID(0)); err != nil {
		return err
	}
	kind := t.Elem.Kind
	switch {
	case in.Op == grammar.OpTypeSampledImage && kind == Image:
		t.Kind, t.Image = SampledImage, t.Elem.Image
	case in.Op == grammar.OpTypeImage && (kind == Int || kind == Float):
		t.Image = ImageType{
			Dim: grammar.Dim(in.Args[1]), Depth: in.Args[2] == 1, Arrayed: in.Args[3] != 0,
			Multisampled: in.Args[4] != 0, Storage: in.Args[5] == 2, Format: grammar.ImageFormat(in.Args[6]),
		}
	default:
		return fmt.Errorf("it cannot be made of %v", t.Elem)
	}
	return nil
}
