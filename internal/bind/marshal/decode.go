package marshal

import (
	"encoding/binary"
	"fmt"
	"reflect"

	"github.com/spvrun/spvrun/spirv"
)

// Load reads the value at p into what target points to, by the rules of [Place.Store].
// Slices get the length that the data has.
func (p Place) Load(data []byte, target any) error {
	v := reflect.ValueOf(target)
	if v.Kind() != reflect.Pointer || v.IsNil() {
		return fmt.Errorf("the target must be a pointer that is not nil, but is %T", target)
	}
	return decoder(data).load(p, v.Elem())
}

type decoder []byte

func (d decoder) load(p Place, v reflect.Value) error {
	switch {
	case p.isScalar():
		return d.loadScalar(p, v)
	case p.Type.Kind == spirv.Struct && v.Kind() == reflect.Struct:
		return eachField(p, v, d.load)
	case p.isWrapper():
		return d.load(p.part(0), v)
	case isList(v):
		return d.loadList(p, v)
	}
	return mismatch(p.Type, v)
}

func (d decoder) loadList(p Place, v reflect.Value) error {
	n, flat := p.count(len(d)), isSimple(reflect.Zero(v.Type().Elem()))
	switch {
	case flat && p.isArray():
		n *= p.part(0).scalars()
	case flat:
		n = p.scalars()
	}
	if v.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(v.Type(), n, n))
	}
	switch {
	case v.Len() != n:
		return mismatch(p.Type, v)
	case p.isDense(v) && p.Offset+n*p.layout.Stride <= len(d):
		_, err := binary.Decode(d[p.Offset:], binary.LittleEndian, v.Interface())
		return err
	case flat:
		return eachItem(p, len(d), v, d.load)
	}
	return eachPart(p, v, d.load)
}

func (d decoder) loadScalar(p Place, v reflect.Value) error {
	t, bits := p.Type, p.bits(d)
	negative := t.Kind == spirv.Int && t.Signed && toSigned(t, bits) < 0
	switch {
	case t.Kind == spirv.Float && v.CanFloat():
		v.SetFloat(toFloat(t, bits))
	case t.Kind == spirv.Float || !v.CanInt() && !v.CanUint() && v.Kind() != reflect.Bool:
		return mismatch(t, v)
	case v.Kind() == reflect.Bool:
		v.SetBool(bits != 0)
	case v.CanInt() && negative && !v.OverflowInt(toSigned(t, bits)):
		v.SetInt(toSigned(t, bits))
	case v.CanInt() && !negative && int64(bits) >= 0 && !v.OverflowInt(int64(bits)):
		v.SetInt(int64(bits))
	case v.CanUint() && !negative && !v.OverflowUint(bits):
		v.SetUint(bits)
	default:
		return fmt.Errorf("%s is out of range for %v", scalarText(t, bits), v.Type())
	}
	return nil
}

// goType returns the Go type that has the same bits as a 32-bit scalar, or nil.
func goType(t *spirv.Type) reflect.Type {
	switch {
	case t.Width != 32:
		return nil
	case t.Kind == spirv.Float:
		return reflect.TypeFor[float32]()
	case t.Signed:
		return reflect.TypeFor[int32]()
	}
	return reflect.TypeFor[uint32]()
}
