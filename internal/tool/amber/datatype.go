package amber

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spvrun/spvrun/internal/base/ceil"
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/texture"
	"github.com/x448/float16"
)

// field is one number in an element of a buffer.
type field struct {
	offset, size  int // in bytes
	float, signed bool
}

// dataType lays out one element of a buffer.
type dataType struct {
	name        string
	fields      []field
	size, align int            // the size leaves out the padding after a vec3
	format      texture.Format // zero if no format matches
}

func (t dataType) stride() int { return max(ceil.Multiple(t.size, max(t.align, 1)), 1) }

// field returns the place of the buffer's i-th number.
func (t dataType) field(i int) field {
	f := t.fields[i%len(t.fields)]
	f.offset += i / len(t.fields) * t.stride()
	return f
}

func (t dataType) equal(other dataType) bool {
	return t.format == other.format && t.stride() == other.stride() && slices.Equal(t.fields, other.fields)
}

func (t *dataType) add(part dataType, offset int) {
	for _, f := range part.fields {
		f.offset += offset
		t.fields = append(t.fields, f)
	}
	t.size, t.align = max(t.size, offset+part.size), max(t.align, part.align)
}

// formatType is the element of a Vulkan format. A packed texel is one integer.
func formatType(name string) (dataType, bool) {
	layout, known := formats.Named(name)
	if !known {
		return dataType{}, false
	}
	t := dataType{name: name, size: layout.Bytes, align: 1, format: texture.Format(layout.Number)}
	if layout.Pack > 0 {
		t.fields = []field{{size: layout.Bytes}}
		return t, true
	}
	for _, c := range layout.Channels {
		if c.Bits > 0 {
			t.fields = append(t.fields, field{c.Offset / 8, c.Bits / 8, c.Kind.IsFloat(), c.Kind.IsSigned()})
		}
	}
	if !layout.Depth {
		slices.SortFunc(t.fields, func(a, b field) int { return cmp.Compare(a.offset, b.offset) })
	}
	t.align = t.size
	if len(t.fields) == 3 {
		t.align = t.size / 3 * 4
	}
	return t, true
}

// vectorType is the element of a vector with the given components, or of a scalar.
func vectorType(scalar string, components int) (dataType, bool) {
	bits, kind := "", "SFLOAT"
	switch scalar {
	case "float16":
		bits = "16"
	case "float":
		bits = "32"
	case "double":
		bits = "64"
	case "int8", "int16", "int32", "int64":
		bits, kind = scalar[len("int"):], "SINT"
	case "uint8", "uint16", "uint32", "uint64":
		bits, kind = scalar[len("uint"):], "UINT"
	}
	var name string
	for _, channel := range "RGBA"[:components] {
		name += string(channel) + bits
	}
	return formatType(name + "_" + kind)
}

// typeRules are what the layout of a type depends on, beyond its name.
type typeRules struct {
	std140                    bool
	arrayStride, matrixStride int // zero for the usual ones
}

// asElement pads a type to be an element of an array, or a column of a matrix.
func (t dataType) asElement(std140 bool, stride int) dataType {
	if std140 {
		t.align = max(t.align, 16)
	}
	t.size = max(t.stride(), stride)
	return t
}

// numericType lays out a scalar, vector or matrix, or one element of an array of them, such as vec2<float>[].
func numericType(name string, rules typeRules) (dataType, bool) {
	base, isArray := strings.CutSuffix(name, "[]")
	shape, scalar, isComposite := strings.Cut(base, "<")
	scalar, closed := strings.CutSuffix(scalar, ">")
	isSize := func(c byte) bool { return c >= '2' && c <= '4' }
	var t dataType
	known := false
	switch {
	case !isComposite:
		t, known = vectorType(base, 1)
	case closed && len(shape) == 4 && shape[:3] == "vec" && isSize(shape[3]):
		t, known = vectorType(scalar, int(shape[3]-'0'))
	case closed && len(shape) == 6 && shape[:3] == "mat" && isSize(shape[3]) && shape[4] == 'x' && isSize(shape[5]):
		var column dataType
		column, known = vectorType(scalar, int(shape[5]-'0'))
		column = column.asElement(rules.std140, rules.matrixStride)
		for i := range int(shape[3] - '0') {
			t.add(column, i*column.size)
		}
	}
	if isArray {
		t = t.asElement(rules.std140, rules.arrayStride)
	}
	t.name = name
	return t, known
}

// structDecl is a STRUCT, laid out by both sets of rules.
type structDecl struct{ std430, std140 dataType }

func (s *structDecl) layout(std140 bool) *dataType {
	if std140 {
		return &s.std140
	}
	return &s.std430
}

func (f field) load(data []byte) uint64 {
	var word [8]byte
	copy(word[:], data[f.offset:f.offset+f.size])
	return binary.LittleEndian.Uint64(word[:])
}

func (f field) store(data []byte, n number) {
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], f.encode(n))
	copy(data[f.offset:], word[:f.size])
}

func (f field) encode(n number) uint64 {
	switch {
	case !f.float:
		return n.bits & (1<<(8*f.size) - 1)
	case f.size == 8:
		return math.Float64bits(n.real)
	case f.size == 4:
		return uint64(math.Float32bits(float32(n.real)))
	}
	return uint64(truncateToHalf(float32(n.real)))
}

// truncateToHalf drops the bits that a half has no room for, and makes a denormal zero, as Amber does.
func truncateToHalf(x float32) float16.Float16 {
	const smallestNormal, signBit, spareBits = 0x1p-14, 1 << 31, 1<<13 - 1
	bits := math.Float32bits(x) &^ spareBits
	if x > -smallestNormal && x < smallestNormal {
		bits &= signBit
	}
	return float16.Fromfloat32(math.Float32frombits(bits))
}

func (f field) signedValue(bits uint64) int64 {
	return int64(bits) << (64 - 8*f.size) >> (64 - 8*f.size)
}

func (f field) value(bits uint64) float64 {
	switch {
	case f.float && f.size == 8:
		return math.Float64frombits(bits)
	case f.float && f.size == 4:
		return float64(math.Float32frombits(uint32(bits)))
	case f.float:
		return float64(float16.Frombits(uint16(bits)).Float32())
	case f.signed:
		return float64(f.signedValue(bits))
	}
	return float64(bits)
}

func (f field) text(bits uint64) string {
	switch {
	case f.float:
		return strconv.FormatFloat(f.value(bits), 'g', -1, max(32, 8*f.size))
	case f.signed:
		return fmt.Sprint(f.signedValue(bits))
	}
	return fmt.Sprint(bits)
}

// holds reports whether a field has room for a number. In hexadecimal, an integer gives the bits and has no sign.
func (f field) holds(n number) bool {
	switch {
	case f.float:
		return math.IsInf(f.value(f.encode(n)), 0) == math.IsInf(n.real, 0)
	case f.signed && !n.hex:
		hasWrapped := int64(n.bits) < 0 && n.real > 0 || int64(n.bits) >= 0 && n.real < 0
		return f.signedValue(n.bits) == int64(n.bits) && !hasWrapped
	}
	return f.encode(n) == n.bits && n.real >= 0
}

func (f field) String() string {
	switch {
	case f.float:
		return fmt.Sprintf("a %d-bit float", 8*f.size)
	case f.signed:
		return fmt.Sprintf("a signed %d-bit integer", 8*f.size)
	}
	return fmt.Sprintf("an unsigned %d-bit integer", 8*f.size)
}
