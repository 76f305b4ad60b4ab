package jit

import (
	"fmt"
	"runtime"
	"unsafe"

	"github.com/spvrun/spvrun/interp/ir"
)

// Code is a compiled program. Its pages are freed when it becomes garbage.
type Code struct {
	Layout
	Stepped int    // how many instructions are left to the interpreter
	Text    []byte // valid while the Code is reachable
	// Start runs the hoisted instructions and goes on into Body. Both are addresses for FrameHeader.Resume.
	Start, Body uint64
	pool        []byte
}

func newCode(c *Compiler, text []byte, body int) (*Code, error) {
	pages, err := mapExecutable(text)
	if err != nil {
		return nil, fmt.Errorf("cannot get executable memory: %w", err)
	}
	start := uint64(uintptr(unsafe.Pointer(&pages[0])))
	code := &Code{
		Layout: c.Layout, Stepped: c.stepped, Text: pages[:len(text)], Start: start, Body: start + uint64(body),
	}
	code.pool = Aligned(len(c.pool.data) + 1)
	copy(code.pool, c.pool.data)
	runtime.AddCleanup(code, unmap, pages)
	return code, nil
}

// Resume runs the code from where the frame left off. It returns the instruction for which the code has
// exited, or 0 at the end of the program, and the frame that came to it, which in a ring may be another.
func (c *Code) Resume(context *ContextHeader, frame *FrameHeader) (ir.Ref, *FrameHeader) {
	reason, last := enter(context, frame, &c.pool[0])
	runtime.KeepAlive(c)
	return ir.Ref(reason), last
}

// Precede makes next the frame after f in a ring. The caller keeps it alive.
func (f *FrameHeader) Precede(next *FrameHeader) { f.Next = uint64(uintptr(unsafe.Pointer(next))) }

// Allowed reports whether this process may make memory executable.
func Allowed() bool {
	if needsSignedCode() {
		return false
	}
	pages, err := mapExecutable([]byte{0})
	if err == nil {
		unmap(pages)
	}
	return err == nil
}
