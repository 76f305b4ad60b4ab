package filter

import (
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/sampler"
)

type ordered[T any] interface {
	Builder() *ir.Builder
	Eq(T) ir.Bool
	NotEq(T) ir.Bool
	Less(T) ir.Bool
	LessEq(T) ir.Bool
}

// Compare applies a comparison, as samplers and the depth and stencil tests do.
func Compare[T ordered[T]](op sampler.Compare, reference, stored T) ir.Bool {
	switch op {
	case sampler.Less:
		return reference.Less(stored)
	case sampler.LessEqual:
		return reference.LessEq(stored)
	case sampler.Greater:
		return stored.Less(reference)
	case sampler.GreaterEqual:
		return stored.LessEq(reference)
	case sampler.Equal:
		return reference.Eq(stored)
	case sampler.NotEqual:
		return reference.NotEq(stored)
	}
	return reference.Builder().Bool(op == sampler.Always)
}
