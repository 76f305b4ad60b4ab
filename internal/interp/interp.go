// Package interp runs lane programs, on the register interpreter or as machine code.
package interp

import (
	"context"

	"github.com/spvrun/spvrun/internal/ir"
)

// An Engine is a way to run lane programs. All give the same bits.
type Engine uint8

// The engines. Auto is the quickest that this machine has.
const (
	Auto Engine = iota
	Interpreter
	AVX2
	AVX512
	NEON
)

func (e Engine) String() string { return [...]string{"auto", "interp", "avx2", "avx512", "neon"}[e] }

// Resolve returns the engine that e means here, or an error if the machine lacks it.
func (e Engine) Resolve() (Engine, error) { return Interpreter, nil }

// Engines returns the engines that this machine has, without Auto.
func Engines() []Engine { return []Engine{Interpreter} }

// A Kernel is a program that is ready to run. It is safe for concurrent use.
// Its machine code is freed when it and its machines become garbage.
type Kernel struct{}

// Compile prepares p for an engine.
func Compile(p *ir.Program, e Engine) (*Kernel, error) { panic("soon") }

// Build finishes b's program and compiles it.
func Build(b *ir.Builder, e Engine) (*Kernel, error) { panic("soon") }

// Engine returns the engine that runs k.
func (k *Kernel) Engine() Engine { panic("soon") }

// SteppedOps returns how many of k's instructions native code leaves to the interpreter.
func (k *Kernel) SteppedOps() int { panic("soon") }

// A Machine holds the registers and bindings with which one goroutine runs a kernel. Keep it for reuse.
type Machine struct {
	// OnReport is called for each ir.Builder.Report. An error ends the run.
	OnReport func(Report) error
}

// A Report is one strip's visit to an ir.Builder.Report. Its slices are valid during the call only.
type Report struct {
	ID    uint32
	First int        // the LaneIndex of the strip's first lane
	Mask  uint64     // bit i is set if lane First+i is active
	Args  [][]uint32 // Args[k][i] is argument k in lane First+i
}

// A LoopLimitError says that a lane went past the limit of ir.Builder.LimitLoops.
type LoopLimitError struct {
	Site  uint32
	Lane  int
	Limit uint32
}

func (e *LoopLimitError) Error() string { return "loop limit" }

// NewMachine returns a machine with nothing bound.
func (k *Kernel) NewMachine() *Machine { panic("soon") }

// Bind makes data the region of a slot, until it is bound again. It takes a few nanoseconds.
// An unbound region is empty.
func (m *Machine) Bind(slot int, data []byte) { panic("soon") }

// Run executes the program for lanes 0 to count-1. Beyond the hoisted instructions a run costs some
// tens of nanoseconds, so give it hundreds or thousands of lanes. ctx is looked at in counted loops only:
// check it between runs. It allocates nothing after the first time.
func (m *Machine) Run(ctx context.Context, count int) error { panic("soon") }

// Bytes returns the memory of s, for Bind. T must hold no pointers.
func Bytes[T any](s []T) []byte { panic("soon") }
