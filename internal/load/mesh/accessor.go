package mesh

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/spvrun/spvrun/internal/base/memlimit"
)

// maxSparseBytes limits the size of all sparse accessors once their gaps are filled.
const maxSparseBytes = 512 << 20

type buffer struct {
	URI string

	data []byte // once read
}

type bufferView struct {
	Buffer, ByteOffset, ByteLength, ByteStride integer
}

// viewRange is a place in a buffer view.
type viewRange struct {
	BufferView *integer
	ByteOffset integer
}

type accessor struct {
	viewRange
	ComponentType componentType
	Normalized    bool
	Count         integer
	Type          string
	Sparse        *struct {
		Count   integer
		Values  viewRange
		Indices struct {
			viewRange
			ComponentType componentType
		}
	}

	elements *elements // once read
}

type componentType = integer

const (
	int8Type    componentType = 5120
	uint8Type   componentType = 5121
	int16Type   componentType = 5122
	uint16Type  componentType = 5123
	uint32Type  componentType = 5125
	float32Type componentType = 5126
)

// componentFormat returns a type's size, or zero if there is no such type, and the value that normalizes to 1.
func componentFormat(t componentType) (size int, one float64) {
	switch t {
	case int8Type:
		return 1, math.MaxInt8
	case uint8Type:
		return 1, math.MaxUint8
	case int16Type:
		return 2, math.MaxInt16
	case uint16Type:
		return 2, math.MaxUint16
	case uint32Type, float32Type:
		return 4, 0
	}
	return 0, 0
}

// elements are an accessor's values, all of which lie within data.
type elements struct {
	data          []byte
	count, stride int
	components    int
	kind          componentType
	size          int     // of a component
	one           float64 // zero unless normalized
}

func (e *elements) at(i, component int) float64 {
	var x float64
	data := e.data[i*e.stride+component*e.size:]
	switch e.kind {
	case float32Type:
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(data)))
	case uint32Type:
		return float64(binary.LittleEndian.Uint32(data))
	case int8Type:
		x = float64(int8(data[0]))
	case uint8Type:
		x = float64(data[0])
	case int16Type:
		x = float64(int16(binary.LittleEndian.Uint16(data)))
	case uint16Type:
		x = float64(binary.LittleEndian.Uint16(data))
	}
	if e.one != 0 {
		return max(x/e.one, -1)
	}
	return x
}

func (e *elements) vector(i int) vector { return vector{e.at(i, 0), e.at(i, 1), e.at(i, 2)} }

// read fills as many of values as an element has components.
func (e *elements) read(values []float32, i int) {
	for component := range e.components {
		values[component] = narrow(e.at(i, component))
	}
}

// index reads a component as an index into a list of limit things.
func (e *elements) index(i, component, limit int, thing string) (int, error) {
	x := e.at(i, component)
	if !(x >= 0 && x < float64(limit)) {
		return 0, fmt.Errorf("element %d refers to %s %.0f, but there are only %d", i, thing, x, limit)
	}
	return int(x), nil
}

// elementType is an accessor's type, with its number of components.
type elementType struct {
	name       string
	components int
}

var scalar, vec2, vec3, vec4, mat4 = elementType{"SCALAR", 1}, elementType{"VEC2", 2}, elementType{"VEC3", 3},
	elementType{"VEC4", 4}, elementType{"MAT4", 16}

// elements reads an accessor that must be of the given type, and have at least so many elements.
func (d *document) elements(i integer, t elementType, least int) (*elements, error) {
	a, err := lookUp(d.Accessors, i, "accessor")
	if err != nil {
		return nil, err
	}
	if a.Type != t.name {
		return nil, fmt.Errorf("accessor %d is a %.10q, where a %q belongs", i, a.Type, t.name)
	}
	if int(a.Count) < least {
		return nil, fmt.Errorf("accessor %d has %d elements, and needs %d", i, a.Count, least)
	}
	if a.elements == nil {
		if a.elements, err = d.readAccessor(a, t.components); err != nil {
			return nil, fmt.Errorf("accessor %d: %w", i, err)
		}
	}
	return a.elements, nil
}

func (d *document) readAccessor(a *accessor, components int) (*elements, error) {
	e, err := d.view(a.viewRange, a.ComponentType, components, a.Count)
	if err != nil {
		return nil, err
	}
	if a.Normalized {
		_, e.one = componentFormat(e.kind)
	}
	if a.Sparse == nil {
		return e, nil
	}
	places, err := d.view(a.Sparse.Indices.viewRange, a.Sparse.Indices.ComponentType, 1, a.Sparse.Count)
	if err != nil {
		return nil, fmt.Errorf("sparse indices: %w", err)
	}
	values, err := d.view(a.Sparse.Values, a.ComponentType, components, a.Sparse.Count)
	if err != nil {
		return nil, fmt.Errorf("sparse values: %w", err)
	}
	d.sparseBytes += int64(max(e.count, places.count)) * int64(components*e.size)
	if d.sparseBytes > maxSparseBytes {
		return nil, fmt.Errorf("the sparse accessors expand to more than %d MiB, which is the limit",
			maxSparseBytes>>20)
	}
	return e, e.substitute(places, values, components*e.size)
}

// substitute applies a sparse accessor's changes to a copy of the elements, which have size bytes each.
func (e *elements) substitute(places, values *elements, size int) error {
	if err := memlimit.Check(int64(e.count * size)); err != nil {
		return err
	}
	dense := make([]byte, e.count*size)
	for i := range e.count {
		copy(dense[i*size:][:size], e.data[i*e.stride:])
	}
	for i := range places.count {
		place, err := places.index(i, 0, e.count, "element")
		if err != nil {
			return fmt.Errorf("sparse indices: %w", err)
		}
		copy(dense[place*size:][:size], values.data[i*values.stride:])
	}
	e.data, e.stride = dense, size
	return nil
}

// view finds count elements in a buffer view. Without a view they are all zero.
func (d *document) view(r viewRange, kind componentType, components int, count integer) (*elements, error) {
	size, _ := componentFormat(kind)
	if size == 0 {
		return nil, fmt.Errorf("%d is not a component type", kind)
	}
	e := &elements{count: int(count), components: components, kind: kind, size: size}
	if r.BufferView == nil {
		e.data = make([]byte, components*size)
		return e, nil
	}
	data, err := d.viewBytes(*r.BufferView)
	if err != nil {
		return nil, err
	}
	e.stride = cmp.Or(int(d.BufferViews[*r.BufferView].ByteStride), components*size)
	end := int64(r.ByteOffset) + int64(max(count-1, 0))*int64(e.stride) + int64(components*size)
	if end > int64(len(data)) {
		return nil, fmt.Errorf("it ends at byte %d, but buffer view %d has only %d", end, *r.BufferView, len(data))
	}
	e.data = data[r.ByteOffset:]
	return e, nil
}
