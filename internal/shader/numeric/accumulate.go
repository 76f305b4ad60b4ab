package numeric

import "github.com/spvrun/spvrun/internal/shader/grammar"

// Convert returns a float as the nearest of another float type, or extends or cuts an integer to another width.
func Convert(x Scalar, to Type, isSigned bool) Scalar {
	if x.Type.IsFloat() {
		return resizeFloat(x, to, grammar.FPRoundingModeRTE)
	}
	return signedness(isSigned).resize(x, to)
}

// MulAdd is x × y + z, for integers or floats. Floats are rounded once.
func MulAdd(x, y, z Scalar) Scalar {
	if x.Type.IsFloat() {
		return mulAdd(x, y, z)
	}
	return Add(Mul(x, y), z)
}

// Reinterpret returns the bits of scalars as those of another type, lowest first. They must fill a whole number.
func Reinterpret(scalars []Scalar, to Type) []Scalar { return reinterpret(nil, scalars, to) }

// AddSaturating is x + y for integers, or the nearest value of their type.
func AddSaturating(x, y Scalar, isSigned bool) Scalar {
	return signedness(isSigned).addSaturating(x, y)
}
