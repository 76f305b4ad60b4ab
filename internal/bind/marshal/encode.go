package marshal

import (
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/spvrun/spvrun/internal/base/memlimit"
	"github.com/spvrun/spvrun/spirv"
)

// Encode returns a buffer that holds value. See [Place.Store].
func Encode(l *spirv.Layout, value any) ([]byte, error) {
	data, err := grow(nil, int64(l.Size))
	if err != nil {
		return nil, err
	}
	return Root(l).Store(data, value)
}

// Store writes value into data, which grows as needed, and leaves what value does not mention.
// Structs and maps fill structs by name, and lists fill the rest. A flat list of numbers fills
// anything, matrices by column. A struct with one member also takes that member's value.
func (p Place) Store(data []byte, value any) ([]byte, error) {
	e := encoder{data}
	err := e.store(p, reflect.ValueOf(value))
	return e.data, err
}

type encoder struct{ data []byte }

func grow(data []byte, size int64) ([]byte, error) {
	if size < 0 || size > MaxBytes {
		return data, errors.New("the buffer would be past the limit: it must be under 2 GiB")
	}
	if size > int64(cap(data)) {
		if err := memlimit.Check(size); err != nil {
			return data, err
		}
	}
	return append(data, make([]byte, max(0, int(size)-len(data)))...), nil
}

func indirect(v reflect.Value) reflect.Value {
	const deepest = 16 // a pointer may lead to itself
	for i := 0; i < deepest && (v.Kind() == reflect.Interface || v.Kind() == reflect.Pointer); i++ {
		v = v.Elem()
	}
	return v
}

func isList(v reflect.Value) bool {
	return v.Kind() == reflect.Slice || v.Kind() == reflect.Array || isJSON(v, '[')
}

func isRecord(v reflect.Value) bool {
	isMap := v.Kind() == reflect.Map && v.Type().Key().Kind() == reflect.String
	return v.Kind() == reflect.Struct || isMap || isJSON(v, '{')
}

func isSimple(v reflect.Value) bool { return !isList(v) && !isRecord(v) }

func mismatch(t *spirv.Type, v reflect.Value) error {
	given := "null"
	switch {
	case isList(v):
		given = fmt.Sprintf("a list of %d", length(v))
	case v.Kind() == reflect.Map, isJSON(v, '{'):
		given = "an object"
	case v.Kind() == reflect.String:
		given = "the single value " + v.String()
	case v.IsValid():
		given = "a " + v.Type().String()
	}
	return fmt.Errorf("%v does not match %s", t, given)
}

func (e *encoder) store(p Place, v reflect.Value) error {
	v = indirect(v)
	switch {
	case p.isScalar():
		return e.storeScalar(p, v)
	case p.Type.Kind == spirv.Struct && isRecord(v):
		return eachField(p, v, e.store)
	case p.isWrapper():
		return e.store(p.part(0), v)
	case isList(v):
		return e.storeList(p, v)
	case p.isArray() && isSimple(v) && v.IsValid():
		return e.storeList(p, reflect.ValueOf([]any{v.Interface()}))
	}
	return mismatch(p.Type, v)
}

func (e *encoder) storeScalar(p Place, v reflect.Value) error {
	bits, err := scalarBits(p.Type, v)
	if err != nil {
		return err
	}
	size := min(scalarSize(p.Type), 8)
	if e.data, err = grow(e.data, int64(p.Offset)+int64(size)); err != nil {
		return err
	}
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], bits)
	copy(e.data[p.Offset:], word[:size])
	return nil
}

func (e *encoder) storeList(p Place, v reflect.Value) (err error) {
	n, each := length(v), 1 // each counts the items of v that one part takes
	items := newCursor(v)
	first, _ := items.take()
	flat := n > 0 && isSimple(indirect(first))
	if flat && p.isArray() {
		each = max(1, p.part(0).scalars())
	}
	switch {
	case p.isArray() && (n%each != 0 || p.Type.Kind == spirv.Array && n/each > p.Type.Len):
		return mismatch(p.Type, v)
	case p.isArray():
		e.data, err = grow(e.data, int64(p.Offset)+int64(n/each)*int64(p.layout.Stride))
	case flat && n == p.scalars():
	case n == p.count(0):
		flat = false
	default:
		return mismatch(p.Type, v)
	}
	switch {
	case err != nil:
		return err
	case p.isDense(v):
		_, err = binary.Encode(e.data[p.Offset:], binary.LittleEndian, v.Interface())
		return err
	case flat:
		return eachItem(p, len(e.data), v, e.store)
	}
	return eachPart(p, v, e.store)
}

// isDense reports whether a slice has the very bytes of the array at p.
func (p Place) isDense(v reflect.Value) bool {
	if !p.isArray() || v.Kind() != reflect.Slice || p.layout.Stride != scalarSize(p.Type.Elem) {
		return false
	}
	item := v.Type().Elem()
	return item == goType(p.Type.Elem) && int(item.Size()) == p.layout.Stride
}

// A mover moves one value to or from its place.
type mover func(Place, reflect.Value) error

// eachPart pairs the items of a list with the parts of p.
func eachPart(p Place, list reflect.Value, move mover) error {
	items := newCursor(list)
	for i := 0; ; i++ {
		item, more := items.take()
		if !more {
			return nil
		}
		if err := move(p.part(i), item); err != nil {
			return Within("["+strconv.Itoa(i)+"]", err)
		}
	}
}

var errListEnded = errors.New("the list has ended")

// eachItem pairs the items of a flat list with the scalars of p.
func eachItem(p Place, size int, list reflect.Value, move mover) error {
	items := newCursor(list)
	err := p.eachScalar(size, func(s Place) error {
		item, more := items.take()
		if !more {
			return errListEnded
		}
		return move(s, item)
	})
	if err == nil || errors.Is(err, errListEnded) {
		return nil
	}
	return Within("["+strconv.Itoa(items.taken-1)+"]", err)
}

// maxFields is the most members that a struct can have.
const maxFields = 1 << 18

type field struct {
	name  string
	value reflect.Value
}

// fields lists a map's entries by name, or a struct's exported fields, renamed by their spv tags.
func fields(v reflect.Value) (all []field) {
	if isJSON(v, '{') {
		for items := newCursor(v); len(all) <= maxFields; {
			key, more := items.take()
			if !more {
				break
			}
			value, _ := items.take()
			all = append(all, field{key.String(), value})
		}
		return all
	}
	if v.Kind() == reflect.Map {
		for key, value := range v.Seq2() {
			all = append(all, field{key.String(), value})
		}
		slices.SortFunc(all, func(a, b field) int { return strings.Compare(a.name, b.name) })
		return all
	}
	for i := range v.NumField() {
		f := v.Type().Field(i)
		if name, tagged := f.Tag.Lookup("spv"); f.IsExported() && name != "-" {
			if !tagged {
				name = f.Name
			}
			all = append(all, field{name, v.Field(i)})
		}
	}
	return all
}

// eachField pairs fields with the members of p: by name, or in order if the shader has no names.
func eachField(p Place, record reflect.Value, move mover) error {
	all := fields(record)
	if len(all) > maxFields {
		return fmt.Errorf("an object has more keys than the limit of %d", maxFields)
	}
	if record.Kind() == reflect.Struct && len(all) == 0 && record.NumField() > 0 {
		return fmt.Errorf("%v has no exported fields", record.Type())
	}
	inOrder := record.Kind() == reflect.Struct && len(all) == len(p.Type.Members) &&
		!slices.ContainsFunc(p.Type.Members, func(m spirv.Member) bool { return m.Name != "" })
	for i, f := range all {
		member, err := p.member(f.name)
		if inOrder {
			member, err = p.part(i), nil
		}
		if err != nil && p.isWrapper() && p.Type.Members[0].Name == "" {
			return move(p.part(0), record)
		}
		if err != nil {
			return err
		}
		if err := move(member, f.value); err != nil {
			return Within("."+f.name, err)
		}
	}
	return nil
}

// A pathError says where in a value something is wrong.
type pathError struct {
	path  string
	cause error
}

func (e *pathError) Error() string { return strings.TrimPrefix(e.path, ".") + ": " + e.cause.Error() }

// Within puts one more step in front of the path that an error names.
func Within(step string, err error) error {
	if inner, ok := errors.AsType[*pathError](err); ok {
		return &pathError{step + inner.path, inner.cause}
	}
	return &pathError{step, err}
}
