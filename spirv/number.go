package spirv

import (
	"fmt"
	"math"
	"math/bits"
	"strconv"
	"strings"
)

// numberType is the type of a literal number in assembly text.
type numberType struct {
	width         int
	float, signed bool
}

var (
	uint32Literal  = numberType{width: 32}
	float32Literal = numberType{width: 32, float: true}
)

func (t numberType) String() string {
	switch {
	case t.float:
		return fmt.Sprintf("%d-bit float", t.width)
	case t.signed:
		return fmt.Sprintf("%d-bit signed integer", t.width)
	}
	return fmt.Sprintf("%d-bit unsigned integer", t.width)
}

// appendNumber encodes a literal, low word first.
func appendNumber(words []uint32, text string, t numberType) ([]uint32, error) {
	parse := parseInteger
	if t.float {
		parse = parseFloat
	}
	value, ok := parse(text, t)
	if !ok || strings.Contains(text, "_") {
		return words, fmt.Errorf("%q is not a %v", shorten(text), t)
	}
	words = append(words, uint32(value))
	if t.width > 32 {
		words = append(words, uint32(value>>32))
	}
	return words, nil
}

func cutSign(text string) (digits string, negative bool) {
	digits, negative = strings.CutPrefix(text, "-")
	if negative {
		return digits, true
	}
	return strings.TrimPrefix(text, "+"), false
}

func isHex(digits string) bool {
	return strings.HasPrefix(digits, "0x") || strings.HasPrefix(digits, "0X")
}

// parseInteger sign-extends a signed value. In hexadecimal, it may be given by its bits.
func parseInteger(text string, t numberType) (uint64, bool) {
	digits, negative := cutSign(text)
	if t.signed && (negative || !isHex(digits)) {
		value, err := strconv.ParseInt(text, 0, t.width)
		return uint64(value), err == nil
	}
	value, err := strconv.ParseUint(digits, 0, t.width)
	if t.signed {
		value = uint64(signExtend(value, t.width))
	}
	return value, err == nil && !negative
}

func parseFloat(text string, t numberType) (uint64, bool) {
	digits, negative := cutSign(text)
	value, ok := parseMagnitude(digits, t.width)
	if negative {
		value |= 1 << (t.width - 1)
	}
	return value, ok
}

func parseMagnitude(digits string, width int) (uint64, bool) {
	if isHex(digits) {
		mantissa, exponent, ok := parseHexFloat(digits[2:])
		return packFloat(mantissa, exponent, width), ok
	}
	if digits == "" || digits[0] != '.' && !isNumber(digits[:1]) {
		return 0, false // infinities and NaNs are written in hexadecimal
	}
	value, err := strconv.ParseFloat(digits, max(width, 32))
	switch width {
	case 64:
		return math.Float64bits(value), err == nil
	case 32:
		return uint64(math.Float32bits(float32(value))), err == nil
	}
	// SPIRV-Tools takes a half from the nearest single, rounding towards zero.
	fraction, exponent := math.Frexp(value)
	if err != nil || exponent > 16 {
		return 0, false
	}
	return packFloat(uint64(fraction*(1<<24)), exponent-24, width), true
}

// parseHexFloat reads the text after "0x" as mantissa × 2^exponent. Digits that do not fit are dropped.
func parseHexFloat(text string) (mantissa uint64, exponent int, ok bool) {
	digits, power, _ := strings.Cut(strings.ToLower(text), "p")
	scale, err := strconv.ParseInt(power, 10, 24)
	whole, fraction, _ := strings.Cut(digits, ".")
	exponent = int(scale) - 4*len(fraction)
	for _, c := range []byte(whole + fraction) {
		digit := strings.IndexByte("0123456789abcdef", c)
		switch {
		case digit < 0:
			return 0, 0, false
		case mantissa>>60 != 0:
			exponent += 4
		default:
			mantissa = mantissa<<4 | uint64(digit)
		}
	}
	return mantissa, exponent, err == nil && whole+fraction != ""
}

// packFloat encodes mantissa × 2^exponent, rounding towards zero.
// The exponent just past the largest finite one spells infinities and NaNs.
func packFloat(mantissa uint64, exponent, width int) uint64 {
	if mantissa == 0 {
		return 0
	}
	fractionBits := 52
	switch width {
	case 16:
		fractionBits = 10
	case 32:
		fractionBits = 23
	}
	special := 1<<(width-1-fractionBits) - 1
	biased := exponent + bits.Len64(mantissa) - 1 + special/2
	significand := mantissa << bits.LeadingZeros64(mantissa) >> (63 - fractionBits)
	switch {
	case biased > special:
		return uint64(special) << fractionBits
	case biased <= 0:
		return significand >> (1 - biased)
	}
	return uint64(biased)<<fractionBits | truncate(significand, fractionBits)
}
