package marshal

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/spvrun/spvrun/spirv"
	"github.com/x448/float16"
)

// ScalarBits returns the bits of a Go number, Boolean or numeral as a scalar of type t, zero-extended.
func ScalarBits(t *spirv.Type, value any) (uint64, error) {
	return scalarBits(t, indirect(reflect.ValueOf(value)))
}

func scalarBits(t *spirv.Type, v reflect.Value) (uint64, error) {
	switch {
	case v.Kind() == reflect.String && isSimple(v):
		return parseScalar(t, strings.TrimSpace(v.String()))
	case v.Kind() == reflect.Bool && t.Kind != spirv.Float:
		if v.Bool() {
			return 1, nil
		}
		return 0, nil
	case v.CanFloat():
		return fromFloat(t, v.Float())
	case v.CanInt() && v.Int() < 0:
		return fromInteger(t, -uint64(v.Int()), true)
	case v.CanInt():
		return fromInteger(t, uint64(v.Int()), false)
	case v.CanUint():
		return fromInteger(t, v.Uint(), false)
	}
	return 0, mismatch(t, v)
}

func parseScalar(t *spirv.Type, text string) (uint64, error) {
	truth := strings.EqualFold(text, "true")
	if truth || strings.EqualFold(text, "false") {
		return scalarBits(t, reflect.ValueOf(truth))
	}
	digits, negative := strings.CutPrefix(strings.ToLower(text), "-")
	base := 10
	if hex, ok := strings.CutPrefix(digits, "0x"); ok {
		digits, base = hex, 16
	}
	if n, err := strconv.ParseUint(digits, base, 64); err == nil && (t.Kind != spirv.Float || base == 16) {
		return fromInteger(t, n, negative)
	}
	precision := 64
	if t.Kind == spirv.Float && t.Width == 32 {
		precision = 32 // or it would be rounded twice
	}
	x, err := strconv.ParseFloat(text, precision)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return 0, fmt.Errorf("%s is out of range for %v", text, t)
	case err != nil:
		return 0, fmt.Errorf("%q is not a number", text)
	case t.Kind == spirv.Float && t.Width == 16:
		x = offHalfTie(x, text)
	}
	return fromFloat(t, x)
}

func fromFloat(t *spirv.Type, x float64) (uint64, error) {
	switch {
	case t.Kind != spirv.Float && (x != math.Trunc(x) || math.Abs(x) >= 1<<64):
		return 0, fmt.Errorf("%v is not a value of %v", x, t)
	case t.Kind != spirv.Float:
		return fromInteger(t, uint64(math.Abs(x)), x < 0)
	case x != x: // one NaN on every platform
		return map[int]uint64{16: 0x7e00, 32: 0x7fc00000, 64: 0x7ff8 << 48}[t.Width], nil
	}
	bits := math.Float64bits(x)
	switch t.Width {
	case 16:
		bits = uint64(nearestHalf(x))
	case 32:
		bits = uint64(math.Float32bits(float32(x)))
	}
	if math.IsInf(toFloat(t, bits), 0) && !math.IsInf(x, 0) {
		return 0, fmt.Errorf("%v is out of range for %v", x, t)
	}
	return bits, nil
}

func fromInteger(t *spirv.Type, magnitude uint64, negative bool) (uint64, error) {
	all := ^uint64(0) >> (64 - 8*scalarSize(t))
	limit, bits, sign := all, magnitude, ""
	switch {
	case t.Kind == spirv.Float && negative:
		return fromFloat(t, -roundInteger(t, magnitude))
	case t.Kind == spirv.Float:
		return fromFloat(t, roundInteger(t, magnitude))
	case negative && t.Signed:
		limit, bits, sign = all/2+1, -magnitude&all, "-"
	case negative:
		limit, sign = 0, "-"
	case t.Signed:
		limit = all / 2
	case t.Kind == spirv.Bool:
		limit = 1
	}
	if magnitude > limit {
		return 0, fmt.Errorf("%s%d is out of range for %v", sign, magnitude, t)
	}
	return bits, nil
}

func toFloat(t *spirv.Type, bits uint64) float64 {
	switch t.Width {
	case 16:
		return float64(float16.Frombits(uint16(bits)).Float32())
	case 32:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

func toSigned(t *spirv.Type, bits uint64) int64 { return int64(bits<<(64-t.Width)) >> (64 - t.Width) }

// bits reads a scalar. What lies past the end of data is zero.
func (p Place) bits(data []byte) uint64 {
	var word [8]byte
	if p.Offset >= 0 && p.Offset < len(data) {
		copy(word[:min(scalarSize(p.Type), 8)], data[p.Offset:])
	}
	return binary.LittleEndian.Uint64(word[:])
}

// scalarText spells a scalar with the fewest digits that give its bits back.
func scalarText(t *spirv.Type, bits uint64) string {
	switch {
	case t.Kind == spirv.Bool:
		return strconv.FormatBool(bits != 0)
	case t.Kind == spirv.Float:
		x, style := toFloat(t, bits), byte('g')
		size := math.Abs(x)
		if size >= 1e-4 && size < 1e9 {
			style = 'f'
		}
		return strconv.FormatFloat(x, style, -1, max(t.Width, 32))
	case t.Signed:
		return strconv.FormatInt(toSigned(t, bits), 10)
	}
	return strconv.FormatUint(bits, 10)
}

// Number returns the value of a scalar's bits. A Boolean is 0 or 1.
func Number(t *spirv.Type, bits uint64) float64 {
	switch {
	case t.Kind == spirv.Float:
		return toFloat(t, bits)
	case t.Signed:
		return float64(toSigned(t, bits))
	}
	return float64(bits)
}
