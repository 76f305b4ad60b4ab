package numeric

import (
	"slices"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/interp/ir"
)

// A rule is all that is known of one instruction. The result type is checked against what compute gives.
type rule struct {
	first   typeSet
	rest    []role
	compute formula
	// keepsHalves keeps 16-bit operands as they are. Otherwise compute sees 32-bit floats, and its results are
	// narrowed once. That rounds +, −, ×, / and √ correctly.
	keepsHalves bool
	stores      bool // the second half of the results goes to a pointer

	outside formula // gives Bools, of which any is true outside the domain
	why     string
}

// A formula appends an instruction's results to dst, or nothing if the sizes of the operands do not fit.
type formula func(in *Instruction, dst []Scalar) []Scalar

// A typeSet has a bit for each Type that an operand may have.
type typeSet uint16

const (
	bools   typeSet = 1 << Bool
	ints    typeSet = 1<<Int8 | 1<<Int16 | 1<<Int32 | 1<<Int64
	words   typeSet = 1 << Int32
	singles typeSet = 1 << Float32
	doubles typeSet = 1 << Float64
	shorter typeSet = 1<<Float16 | singles // what the elementary functions take
	floats          = shorter | doubles
)

func (s typeSet) has(t Type) bool { return s>>t&1 != 0 }

// A role says what an operand after the first must be.
type role uint8

const (
	alike       role = iota // of the first operand's type and size
	anySize                 // of its type
	oneAlike                // a scalar of its type
	intEach                 // an integer for each of its components
	oneInt                  // a scalar integer
	oneFloat                // a scalar float
	accumulator             // a scalar of the result type
)

func (r role) admits(in *Instruction, operand []Scalar) bool {
	first, t := in.Operands[0], CommonType(operand)
	switch r {
	case alike:
		return t == first[0].Type && len(operand) == len(first)
	case anySize:
		return t == first[0].Type
	case oneAlike:
		return t == first[0].Type && len(operand) == 1
	case intEach:
		return t.IsInt() && len(operand) == len(first)
	case oneInt:
		return t.IsInt() && len(operand) == 1
	case oneFloat:
		return t.IsFloat() && len(operand) == 1
	}
	return t == TypeOf(in.Result) && len(operand) == 1
}

func (r *rule) accepts(in *Instruction) bool {
	if len(in.Operands) != 1+len(r.rest) || !r.first.has(CommonType(in.Operands[0])) {
		return false
	}
	for i, role := range r.rest {
		if !role.admits(in, in.Operands[1+i]) {
			return false
		}
	}
	return true
}

func (r *rule) run(in *Instruction, dst []Scalar) []Scalar {
	if in.Strict {
		compute := strictFormula(in.GLSL)
		if compute != nil {
			return compute(in, dst)
		}
	}
	if in.Rounding == grammar.FPRoundingModeRTZ {
		compute := towardZeroFormula(in)
		if compute != nil {
			return compute(in, dst)
		}
	}
	if r.keepsHalves || in.Operands[0][0].Type != Float16 {
		return r.compute(in, dst)
	}
	out := r.compute(in.widened(), dst)
	for i := len(dst); i < len(out); i++ {
		if out[i].Type == Float32 {
			out[i] = NarrowFloat(Float16, out[i].Float())
		}
	}
	return out
}

// widened returns the instruction with its halves as 32-bit floats.
func (in *Instruction) widened() *Instruction {
	wide := *in
	wide.Operands = slices.Clone(in.Operands)
	for k, operand := range in.Operands {
		if operand[0].Type == Float16 {
			wide.Operands[k] = make([]Scalar, len(operand))
			for i, x := range operand {
				wide.Operands[k][i] = OfFloat(x.Float())
			}
		}
	}
	return &wide
}

// whole is the rule of an instruction that looks at all components together.
func whole(first typeSet, compute formula, rest ...role) *rule {
	return &rule{first: first, rest: rest, compute: compute}
}

// unary, binary and ternary are the rules of instructions that work component by component.
func unary(types typeSet, f func(x Scalar) Scalar) *rule { return whole(types, each1(f)) }

func binary(types typeSet, f func(x, y Scalar) Scalar) *rule { return whole(types, each2(f), alike) }

func ternary(types typeSet, f func(x, y, z Scalar) Scalar) *rule {
	return whole(types, each3(f), alike, alike)
}

func comparison(types typeSet, f func(x, y Scalar) ir.Bool) *rule {
	return whole(types, test2(f), alike)
}

// elementary is the rule of a function that has no 64-bit form.
func elementary(f func(ir.Float) ir.Float) *rule {
	return unary(shorter, func(x Scalar) Scalar { return OfFloat(f(x.Float())) })
}

// unless restricts the rule's domain.
func (r *rule) unless(why string, outside formula) *rule {
	r.why, r.outside = why, outside
	return r
}

func (r *rule) keepingHalves() *rule {
	r.keepsHalves = true
	return r
}

func (r *rule) storingSecond() *rule {
	r.stores = true
	return r
}

func each(f func(in *Instruction, i int) Scalar) formula {
	return func(in *Instruction, dst []Scalar) []Scalar {
		dst = slices.Grow(dst, len(in.Operands[0]))
		for i := range in.Operands[0] {
			dst = append(dst, f(in, i))
		}
		return dst
	}
}

func each1(f func(x Scalar) Scalar) formula {
	return each(func(in *Instruction, i int) Scalar { return f(in.Operands[0][i]) })
}

func each2(f func(x, y Scalar) Scalar) formula {
	return each(func(in *Instruction, i int) Scalar { return f(in.Operands[0][i], in.component(1, i)) })
}

func each3(f func(x, y, z Scalar) Scalar) formula {
	return each(func(in *Instruction, i int) Scalar {
		return f(in.Operands[0][i], in.component(1, i), in.component(2, i))
	})
}

// eachTo is each1 for a function that needs the result's scalar type, which must be among types.
func eachTo(types typeSet, f func(x Scalar, to Type) Scalar) formula {
	return giving(types, each(func(in *Instruction, i int) Scalar { return f(in.Operands[0][i], TypeOf(in.Result)) }))
}

// giving restricts f to results whose scalars are among types.
func giving(types typeSet, f formula) formula {
	return func(in *Instruction, dst []Scalar) []Scalar {
		if !types.has(TypeOf(in.Result)) {
			return dst
		}
		return f(in, dst)
	}
}

// eachPair gives the first results of all components, and then their second results.
func eachPair(f func(in *Instruction, i int) (first, second Scalar)) formula {
	return func(in *Instruction, dst []Scalar) []Scalar {
		at, n := len(dst), len(in.Operands[0])
		dst = append(dst, make([]Scalar, 2*n)...)
		for i := range n {
			dst[at+i], dst[at+n+i] = f(in, i)
		}
		return dst
	}
}

// extended is the rule of integer arithmetic that gives a low and a high half.
func extended(f func(x, y Scalar) (low, high Scalar)) *rule {
	return whole(ints, eachPair(func(in *Instruction, i int) (Scalar, Scalar) {
		return f(in.Operands[0][i], in.Operands[1][i])
	}), alike)
}

func test1(f func(x Scalar) ir.Bool) formula {
	return each1(func(x Scalar) Scalar { return OfBool(f(x)) })
}

func test2(f func(x, y Scalar) ir.Bool) formula {
	return each2(func(x, y Scalar) Scalar { return OfBool(f(x, y)) })
}

// folding combines all components into one.
func folding(f func(x, y Scalar) Scalar) formula {
	return func(in *Instruction, dst []Scalar) []Scalar {
		sum := in.Operands[0][0]
		for _, x := range in.Operands[0][1:] {
			sum = f(sum, x)
		}
		return append(dst, sum)
	}
}
