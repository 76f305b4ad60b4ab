package interp

import (
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sys/cpu"

	"github.com/spvrun/spvrun/interp/internal/jit"
	"github.com/spvrun/spvrun/interp/internal/jit/arm64"
	"github.com/spvrun/spvrun/interp/internal/jit/x86"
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

var engineNames = [...]string{"auto", "interp", "avx2", "avx512", "neon"}

func (e Engine) String() string {
	if int(e) < len(engineNames) {
		return engineNames[e]
	}
	return fmt.Sprintf("engine %d", e)
}

// Resolve returns the engine that e means here, or an error if the machine lacks it.
func (e Engine) Resolve() (Engine, error) {
	have := available()
	if e == Auto {
		return have[len(have)-1], nil
	}
	if !slices.Contains(have, e) {
		return e, fmt.Errorf("this machine cannot run the %v engine; it has %v", e, have)
	}
	return e, nil
}

// Engines returns the engines that this machine has, the quickest last.
func Engines() []Engine { return slices.Clone(available()) }

var available = sync.OnceValue(func() []Engine {
	engines := []Engine{Interpreter}
	for e, b := range backEnds {
		if b.runsHere {
			engines = append(engines, Engine(e))
		}
	}
	if len(engines) > 1 && !jit.Allowed() {
		return engines[:1]
	}
	return engines
})

// hasAVX2 also stands for F16C, which every CPU with these has.
var hasAVX2 = runtime.GOARCH == "amd64" && cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasBMI1

var backEnds = [len(engineNames)]struct {
	runsHere bool
	target   func() jit.Target
}{
	AVX2:   {hasAVX2, x86.AVX2},
	AVX512: {hasAVX2 && cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VL, x86.AVX512},
	NEON:   {runtime.GOARCH == "arm64", arm64.NEON},
}
