package debugger

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/spirv"
)

// A number is a scalar to compute with. Integers and booleans have both fields set.
type number struct {
	kind    spirv.TypeKind
	float   float64
	integer int64
}

func integer(i int64) number   { return number{spirv.Int, float64(i), i} }
func float(x float64) number   { return number{kind: spirv.Float, float: x} }
func (n number) isFloat() bool { return n.kind == spirv.Float }
func (n number) isTrue() bool  { return n.float != 0 }

func boolean(b bool) number {
	if b {
		return number{spirv.Bool, 1, 1}
	}
	return number{kind: spirv.Bool}
}

// numberOf reads a scalar as it is shown, so that a float that shows as 0.1 equals the literal 0.1.
func numberOf(s diagnose.Scalar) number {
	switch {
	case s.Type == numeric.Bool:
		return boolean(s.Bits != 0)
	case s.Type.IsFloat():
		x, _ := strconv.ParseFloat(s.String(), 64) // every spelling reads back
		return float(x)
	case s.Signed:
		unused := 64 - s.Type.Width()
		return integer(int64(s.Bits<<unused) >> unused)
	}
	return integer(int64(s.Bits))
}

func parseLiteral(token string) (number, error) {
	if i, err := strconv.ParseUint(strings.TrimRight(token, "uU"), 0, 64); err == nil {
		return integer(int64(i)), nil
	}
	x, err := strconv.ParseFloat(strings.TrimRight(token, "fF"), 64)
	if err != nil {
		return number{}, fmt.Errorf("%s is not a number", token)
	}
	return float(x), nil
}

// node returns a node that has always held the number.
func (n number) node() *node {
	value := diagnose.Scalar{Bits: uint64(n.integer), Type: numeric.Int64, Signed: true}
	switch n.kind {
	case spirv.Float:
		value = diagnose.Scalar{Bits: math.Float64bits(n.float), Type: numeric.Float64}
	case spirv.Bool:
		value.Type = numeric.Bool
	}
	return &node{typ: &spirv.Type{Kind: n.kind, Width: 64, Signed: true}, history: []change{{-1, value}}}
}

func constant(n number) expression {
	held := n.node()
	return func(view) (*node, error) { return held, nil }
}

func isVector(n *node) bool { return n.typ.Kind == spirv.Vector }

// vectorOf returns a vector of components, or the only one.
func vectorOf(components []*node) *node {
	if len(components) == 1 {
		return components[0]
	}
	typ := &spirv.Type{Kind: spirv.Vector, Elem: components[0].typ, Len: len(components)}
	vector := &node{typ: typ, parts: map[int]*node{}}
	for i, component := range components {
		vector.parts[i] = component
	}
	return vector
}

// numbers evaluates a scalar or a vector.
func (e expression) numbers(v view) (numbers []number, err error) {
	n, err := e(v)
	if err != nil {
		return nil, err
	}
	if n.isComposite() && !isVector(n) {
		return nil, fmt.Errorf("%v is neither a scalar nor a vector", n.typ)
	}
	for i := range max(n.typ.Len, 1) {
		component := n
		if isVector(n) {
			component = n.part(i)
		}
		value, known := component.before(v.step)
		if !known {
			return nil, noValueError("an operand")
		}
		numbers = append(numbers, numberOf(value))
	}
	return numbers, nil
}

func (e expression) scalar(v view) (number, error) {
	numbers, err := e.numbers(v)
	if err != nil {
		return number{}, err
	}
	if len(numbers) > 1 {
		return number{}, errors.New("a vector stands where a scalar must; use a component, any() or all()")
	}
	return numbers[0], nil
}

func nodeOf(numbers []number) *node {
	components := make([]*node, len(numbers))
	for i, n := range numbers {
		components[i] = n.node()
	}
	return vectorOf(components)
}

// binary works on each component, with a scalar standing for all of them.
func binary(operator string, left, right expression) expression {
	if operator == "&&" || operator == "||" {
		return func(v view) (*node, error) {
			n, err := left.scalar(v)
			if err == nil && n.isTrue() == (operator == "&&") {
				n, err = right.scalar(v)
			}
			return boolean(n.isTrue()).node(), err
		}
	}
	return func(v view) (*node, error) {
		a, leftErr := left.numbers(v)
		b, err := right.numbers(v)
		if err := cmp.Or(leftErr, err); err != nil {
			return nil, err
		}
		if len(a) != len(b) && min(len(a), len(b)) > 1 {
			return nil, fmt.Errorf("%s has vectors of %d and %d components", operator, len(a), len(b))
		}
		results := make([]number, max(len(a), len(b)))
		for i := range results {
			results[i], err = operate(operator, a[i%len(a)], b[i%len(b)])
			if err != nil {
				return nil, err
			}
		}
		return nodeOf(results), nil
	}
}

func operate(operator string, a, b number) (number, error) {
	if a.isFloat() || b.isFloat() {
		if result, ok := operateOnEither(operator, a.float, b.float, float); ok {
			return result, nil
		}
		return number{}, fmt.Errorf("%s needs integers", operator)
	}
	x, y := a.integer, b.integer
	if y == 0 && (operator == "/" || operator == "%") {
		return number{}, errors.New("division by zero")
	}
	switch operator {
	case "%":
		return integer(x % y), nil
	case "&":
		return integer(x & y), nil
	case "|":
		return integer(x | y), nil
	case "^":
		return integer(x ^ y), nil
	case "<<":
		return integer(x << uint64(y)), nil
	case ">>":
		return integer(x >> uint64(y)), nil
	}
	result, _ := operateOnEither(operator, x, y, integer)
	return result, nil
}

// operateOnEither has the operators that integers and floats share.
func operateOnEither[T int64 | float64](operator string, x, y T, wrap func(T) number) (number, bool) {
	switch operator {
	case "+":
		return wrap(x + y), true
	case "-":
		return wrap(x - y), true
	case "*":
		return wrap(x * y), true
	case "/":
		return wrap(x / y), true
	}
	holds, ok := map[string]bool{
		"==": x == y, "!=": x != y, "<": x < y, "<=": x <= y, ">": x > y, ">=": x >= y,
	}[operator]
	return boolean(holds), ok
}

var functions = map[string]func([]number) []number{
	"isnan": eachComponent(func(n number) number { return boolean(math.IsNaN(n.float)) }),
	"isinf": eachComponent(func(n number) number { return boolean(math.IsInf(n.float, 0)) }),
	"abs": eachComponent(func(n number) number {
		return number{n.kind, math.Abs(n.float), max(n.integer, -n.integer)}
	}),
	"any": func(all []number) []number { return []number{boolean(slices.ContainsFunc(all, number.isTrue))} },
	"all": func(all []number) []number {
		return []number{boolean(!slices.ContainsFunc(all, func(n number) bool { return !n.isTrue() }))}
	},
	"length": func(all []number) []number {
		sum := 0.0
		for _, n := range all {
			sum += float64(n.float * n.float)
		}
		return []number{float(math.Sqrt(sum))}
	},
}

func eachComponent(f func(number) number) func([]number) []number {
	return func(all []number) []number {
		for i, n := range all {
			all[i] = f(n)
		}
		return all
	}
}

func call(name string, argument expression) expression {
	return func(v view) (*node, error) {
		numbers, err := argument.numbers(v)
		if err != nil {
			return nil, err
		}
		return nodeOf(functions[name](numbers)), nil
	}
}
