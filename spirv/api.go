package spirv

import "errors"

// Parse reads a binary module, or assembly text holding one module or several. The name is used in messages.
func Parse(name string, data []byte) ([]*Module, error) { return nil, errors.ErrUnsupported }

// Load reads and parses a file.
func Load(path string) ([]*Module, error) { return nil, errors.ErrUnsupported }

// Position is a place in the shader's source.
type Position struct {
	File         string
	Line, Column int
}

// Position returns where in the source an instruction comes from; Line is zero if the module does not say.
func (m *Module) Position(in *Instruction) Position { return Position{} }

// SourceLine returns the text of a line of source, or "" if the module does not hold it.
func (m *Module) SourceLine(p Position) string { return "" }

// Locate names the place of an instruction: its source line, else its line of assembly, else its index.
func (m *Module) Locate(in *Instruction) string { return "" }

// Disassemble returns one instruction as assembly text.
func (m *Module) Disassemble(in *Instruction) string { return "" }

// Errorf returns an error that names the file, the instruction and the cause.
func (m *Module) Errorf(in *Instruction, format string, args ...any) error { return nil }

// Scalar returns the bits of a scalar constant, or of a specialization constant's default, zero-extended.
func (m *Module) Scalar(id ID) (bits uint64, ok bool) { return 0, false }

// Case is one case of an OpSwitch.
type Case struct {
	Value  uint64 // zero-extended from the selector's width
	Target ID
}

// Cases returns the cases of an OpSwitch, without its default.
func (m *Module) Cases(in *Instruction) []Case { return nil }

// EachID calls visit with every ID among the Args of an instruction.
func (m *Module) EachID(in *Instruction, visit func(ID)) {}

func decodeString([]uint32) string { return "" }

// Stage returns the stage that the entry point runs in.
func (e *EntryPoint) Stage() Stage { return "" }

// Reflect describes the entry point.
func (e *EntryPoint) Reflect() *Reflection { return nil }

// WorkgroupSizeID returns the constant decorated as the WorkgroupSize built-in, which overrides the execution modes, or zero.
func (m *Module) WorkgroupSizeID() ID { return 0 }
