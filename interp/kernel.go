// Package interp runs lane programs, on the register interpreter or as machine code.
package interp

import (
	"unsafe"

	"github.com/spvrun/spvrun/interp/internal/jit"
	"github.com/spvrun/spvrun/interp/ir"
)

// A Kernel is a program that is ready to run. It is safe for concurrent use.
// Its machine code is freed when it and its machines become garbage.
type Kernel struct {
	program *ir.Program
	engine  Engine
	stepped int
	start   func(*Machine) runner
}

// Compile prepares p for an engine.
func Compile(p *ir.Program, e Engine) (*Kernel, error) {
	e, err := e.Resolve()
	if err != nil {
		return nil, err
	}
	dump(p)
	if e == Interpreter {
		return &Kernel{program: p, engine: e, start: newScript(p).start}, nil
	}
	return compileNative(p, e, backEnds[e].target())
}

func compileNative(p *ir.Program, e Engine, target jit.Target) (*Kernel, error) {
	code, err := jit.Compile(p, target)
	if err != nil {
		return nil, err
	}
	return &Kernel{p, e, code.Stepped, func(m *Machine) runner { return newNativeRunner(m, code) }}, nil
}

// Build finishes b's program and compiles it.
func Build(b *ir.Builder, e Engine) (*Kernel, error) {
	p, err := b.Finish(ir.Options{})
	if err != nil {
		return nil, err
	}
	return Compile(p, e)
}

// Engine returns the engine that runs k.
func (k *Kernel) Engine() Engine { return k.engine }

// Cost is [ir.Program.Cost], with the weight scaled to the kernel's engine.
func (k *Kernel) Cost() (size, weight int) {
	const interpreted = 8 // less than the real slowdown, since the gathers that it is weighed against slow down too
	size, weight = k.program.Cost()
	if k.engine == Interpreter {
		weight *= interpreted
	}
	return size, weight
}

// Count guesses how often a strip runs an operation, on the scale of Cost.
func (k *Kernel) Count(op ir.Op) (count int) {
	for r, repeats := range k.program.Repeats {
		if k.program.Insts[r].Op == op {
			count += repeats
		}
	}
	return count
}

// SteppedOps returns how many of k's instructions native code leaves to the interpreter.
func (k *Kernel) SteppedOps() int { return k.stepped }

// Bytes returns the memory of s, for Bind. T must hold no pointers.
func Bytes[T any](s []T) []byte {
	var element T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(element)))
}
