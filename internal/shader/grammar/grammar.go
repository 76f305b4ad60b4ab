// Package grammar holds SPIR-V's opcodes, enumerations and operand grammar, as static data.
//
// The instructions of GLSL.std.450, NonSemantic.Shader.DebugInfo.100 and NonSemantic.DebugPrintf
// are the enumerations GLSL, Debug and Printf.
package grammar

import (
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
)

//go:generate go run ./gen $SPIRV_GRAMMAR

// Op is an opcode.
type Op uint16

// Kind is a kind of operand.
type Kind uint8

// Category says how the operands of a kind are encoded.
type Category uint8

// The categories of operand kinds.
const (
	Id Category = iota
	Literal
	ValueEnum
	BitEnum
	Composite
)

// Quantifier says how often an operand occurs.
type Quantifier uint8

// The quantifiers of operands.
const (
	One Quantifier = iota
	Optional
	Many
)

// Operand is one position in the grammar of an instruction or enumerant.
type Operand struct {
	Kind  Kind
	Count Quantifier
}

type entry struct {
	value    uint32
	name     string
	aliases  []string
	operands []Operand
}

// enumeration is sorted by value.
type enumeration []entry

type kindInfo struct {
	name     string
	category Category
	bases    []Operand
	enumeration
}

func (e enumeration) find(value uint32) *entry {
	i := sort.Search(len(e), func(i int) bool { return e[i].value >= value })
	if i == len(e) || e[i].value != value {
		return nil
	}
	return &e[i]
}

func (op Op) entry() *entry {
	if int(op) >= len(opcodeRows) || opcodeRows[op] == 0 {
		return nil
	}
	return &opcodes[opcodeRows[op]-1]
}

func (op Op) String() string {
	e := op.entry()
	if e != nil {
		return e.name
	}
	return fmt.Sprintf("Op(%d)", uint16(op))
}

// Operands returns the grammar of op, result type and result included, and whether op is known.
func (op Op) Operands() ([]Operand, bool) {
	e := op.entry()
	if e != nil {
		return e.operands, true
	}
	return nil, false
}

var opsByName = sync.OnceValue(func() map[string]Op {
	ops := make(map[string]Op, 2*len(opcodes))
	for _, e := range opcodes {
		ops[e.name] = Op(e.value)
		for _, alias := range e.aliases {
			ops[alias] = Op(e.value)
		}
	}
	return ops
})

// ParseOp finds an opcode by its name or an alias, such as "OpLoad".
func ParseOp(name string) (Op, bool) {
	op, ok := opsByName()[name]
	return op, ok
}

func (k Kind) String() string { return kinds[k].name }

// Category returns how operands of this kind are encoded.
func (k Kind) Category() Category { return kinds[k].category }

// Bases returns the parts of a composite kind.
func (k Kind) Bases() []Operand { return kinds[k].bases }

// Parameters returns the operands that follow an enumerant or a single bit, and whether it is known.
func (k Kind) Parameters(value uint32) ([]Operand, bool) {
	e := kinds[k].find(value)
	if e != nil {
		return e.operands, true
	}
	return nil, false
}

// Values returns every enumerant of the kind, in ascending order.
func (k Kind) Values() []uint32 {
	values := make([]uint32, len(kinds[k].enumeration))
	for i, e := range kinds[k].enumeration {
		values[i] = e.value
	}
	return values
}

// Parse finds an enumerant by its name or an alias.
func (k Kind) Parse(name string) (uint32, bool) {
	for i := range kinds[k].enumeration {
		e := &kinds[k].enumeration[i]
		if e.name == name || slices.Contains(e.aliases, name) {
			return e.value, true
		}
	}
	return 0, false
}

// Format names an enumerant, or the bits of a mask joined by "|". What is unknown is given as a number.
func (k Kind) Format(value uint32) string {
	e := kinds[k].find(value)
	if e != nil {
		return e.name
	}
	if k.Category() != BitEnum || value&(value-1) == 0 {
		return strconv.FormatUint(uint64(value), 10)
	}
	var names []string
	for ; value != 0; value &= value - 1 {
		names = append(names, k.Format(value&-value))
	}
	return strings.Join(names, "|")
}

// EncodeString returns the words of a literal string, which end in a zero byte.
func EncodeString(text string) []uint32 {
	words := make([]uint32, len(text)/4+1)
	for i := range len(text) {
		words[i/4] |= uint32(text[i]) << (i % 4 * 8)
	}
	return words
}
