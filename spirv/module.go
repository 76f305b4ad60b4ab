// Package spirv reads SPIR-V 1.0 to 1.6, as binary or as assembly text, into modules whose types,
// variables, functions and entry points are resolved, and reflects what each entry point needs.
//
// A module is never changed after it is parsed, and is safe for concurrent use.
package spirv

import (
	"strconv"
	"strings"

	"github.com/spvrun/spvrun/internal/shader/grammar"
)

// ID names the result of an instruction. Zero is no ID.
type ID uint32

// Version is a SPIR-V version.
type Version struct{ Major, Minor uint8 }

// Module is a parsed module. Its instructions match the grammar and every ID that they use is defined,
// but operands are not checked against the types that an instruction wants.
type Module struct {
	Name         string // of the file, for messages
	Version      Version
	Bound        ID // every ID is below it
	Capabilities []grammar.Capability
	Extensions   []string
	Instructions []Instruction
	Constants    []*Instruction // constants, specialization constants and global OpUndef, each after those it uses
	Variables    []*Variable    // outside functions
	Functions    []*Function
	EntryPoints  []*EntryPoint

	words     []uint32
	index     []int32 // by ID, into defs; defs[0] is blank
	defs      []definition
	labels    []string // by ID, as the assembly text spells them
	positions []Position
	sources   map[string]*source

	workgroupSize ID
}

// definition is all that is known about one ID.
type definition struct {
	inst        *Instruction
	name        string
	named       bool  // by the module itself, if only as ""
	known       bool  // whether bits holds a constant's value
	owner       int32 // one more than the index of the function that it is local to
	bits        uint64
	decorations Decorations
	typ         *Type
	variable    *Variable
	function    *Function
	block       *Block
}

// Instruction is one instruction of a module.
type Instruction struct {
	Op     grammar.Op
	Result ID       // zero if there is none
	Type   *Type    // of the result; nil if there is none
	Args   []uint32 // the operand words after the result type and the result
	Index  int32    // in Module.Instructions
	Line   int32    // in the assembly text; zero in a binary module

	typeID   ID
	position int32 // one more than an index into Module.positions
}

// ID returns Args[i] as an ID.
func (in *Instruction) ID(i int) ID { return ID(in.Args[i]) }

// Variable is an OpVariable outside any function.
type Variable struct {
	ID          ID
	Name        string // its own; for an unnamed block, that of the block's type; else "%" and its number
	Storage     grammar.StorageClass
	Type        *Type // what it holds, not the pointer
	Initializer ID
	Decorations Decorations
}

// Function is a function with its body. No function calls itself, directly or through others.
type Function struct {
	ID     ID
	Name   string // without the mangled parameter list that glslang adds
	Type   *Type
	Params []*Instruction
	Blocks []*Block // the entry block first

	body      []Instruction
	calls     []*Instruction
	variables []*Variable // the globals that it mentions
}

// Block is a basic block.
type Block struct {
	ID         ID
	Index      int           // in Function.Blocks
	Body       []Instruction // phis first; without the label, merge and terminator, but with OpLine and its kin
	Merge      *Instruction  // OpSelectionMerge or OpLoopMerge, or nil
	Terminator *Instruction  // its targets are blocks of the same function
}

// EntryPoint is a function that a stage starts at.
type EntryPoint struct {
	Module    *Module
	Name      string
	Model     grammar.ExecutionModel
	Function  *Function
	Interface []*Variable // as OpEntryPoint lists them
	Used      []*Variable // the variables that the function and its callees mention, in module order
	Modes     []Mode
}

// Mode is an execution mode, from OpExecutionMode or OpExecutionModeId.
type Mode struct {
	Kind grammar.ExecutionMode
	Args []uint32
}

// Mode returns the operands of an execution mode, and whether the entry point declares it.
func (e *EntryPoint) Mode(kind grammar.ExecutionMode) ([]uint32, bool) {
	for _, mode := range e.Modes {
		if mode.Kind == kind {
			return mode.Args, true
		}
	}
	return nil, false
}

func (m *Module) def(id ID) *definition {
	if id >= ID(len(m.index)) {
		return &m.defs[0]
	}
	return &m.defs[m.index[id]]
}

// Def returns the instruction that defines id, or nil.
func (m *Module) Def(id ID) *Instruction { return m.def(id).inst }

// Type returns the type that id declares, or nil.
func (m *Module) Type(id ID) *Type { return m.def(id).typ }

// TypeOf returns the type of the value id, or nil if it is no value.
func (m *Module) TypeOf(id ID) *Type {
	in := m.Def(id)
	if in != nil {
		return in.Type
	}
	return nil
}

// Variable returns the global variable id, or nil.
func (m *Module) Variable(id ID) *Variable { return m.def(id).variable }

// Function returns the function id, or nil.
func (m *Module) Function(id ID) *Function { return m.def(id).function }

// Block returns the block whose label is id, or nil.
func (m *Module) Block(id ID) *Block { return m.def(id).block }

// Decorations returns the decorations of id, those of its groups included.
func (m *Module) Decorations(id ID) Decorations { return m.def(id).decorations }

// NameOf returns the name of id from debug information, OpName or the assembly text, or "".
func (m *Module) NameOf(id ID) string {
	d := m.def(id)
	if d.named || id >= ID(len(m.labels)) || isNumber(m.labels[id]) {
		return d.name
	}
	return m.labels[id]
}

func isNumber(s string) bool { return strings.Trim(s, "0123456789") == "" }

// Describe returns the name of id, or else "%" and its number.
func (m *Module) Describe(id ID) string {
	name := m.NameOf(id)
	if name != "" {
		return name
	}
	return m.reference(id)
}

// reference spells id as an operand in assembly text.
func (m *Module) reference(id ID) string {
	if id < ID(len(m.labels)) && m.labels[id] != "" {
		return "%" + m.labels[id]
	}
	return "%" + strconv.FormatUint(uint64(id), 10)
}

// WorkgroupSizeID returns the constant decorated as the WorkgroupSize built-in, or zero.
// It overrides the execution modes.
func (m *Module) WorkgroupSizeID() ID { return m.workgroupSize }

// Text returns the string of an OpString, or the set's name of an OpExtInstImport; otherwise "".
func (m *Module) Text(id ID) string {
	in := m.Def(id)
	if in != nil && (in.Op == grammar.OpString || in.Op == grammar.OpExtInstImport) {
		return decodeString(in.Args)
	}
	return ""
}

// Names of extended instruction sets, as Module.Text returns them.
const (
	SetGLSL        = "GLSL.std.450"
	SetDebugInfo   = "NonSemantic.Shader.DebugInfo.100"
	SetDebugPrintf = "NonSemantic.DebugPrintf"
)

// Decoration is one decoration with its operands.
type Decoration struct {
	Kind grammar.Decoration
	Args []uint32
}

// Decorations are those of one ID or struct member.
type Decorations []Decoration

// Has reports whether the decoration is present.
func (d Decorations) Has(kind grammar.Decoration) bool {
	_, ok := d.Value(kind)
	return ok
}

// Value returns the first operand of a decoration, if it has one, and whether it is present.
func (d Decorations) Value(kind grammar.Decoration) (uint32, bool) {
	for i := range d {
		if d[i].Kind != kind {
			continue
		}
		if len(d[i].Args) == 0 {
			return 0, true
		}
		return d[i].Args[0], true
	}
	return 0, false
}

// BuiltIn returns the operand of the BuiltIn decoration, and whether there is one.
func (d Decorations) BuiltIn() (grammar.BuiltIn, bool) {
	v, ok := d.Value(grammar.DecorationBuiltIn)
	return grammar.BuiltIn(v), ok
}
