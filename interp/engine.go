package interp

import (
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/klauspost/cpuid/v2"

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
	engines := enginesFor(runtime.GOARCH, &cpuid.CPU)
	if len(engines) > 1 && !jit.Allowed() {
		return engines[:1]
	}
	return engines
})

// enginesFor returns the engines whose instructions a CPU has.
func enginesFor(arch string, cpu *cpuid.CPUInfo) []Engine {
	engines := []Engine{Interpreter}
	for e, b := range backEnds {
		if b.arch == arch && cpu.Supports(b.needs...) {
			engines = append(engines, Engine(e))
		}
	}
	return engines
}

// Every feature that the x86 encoders use. cpuid reports AVX and AVX-512 only if the system saves their registers.
var (
	needsAVX2   = []cpuid.FeatureID{cpuid.CMOV, cpuid.AVX, cpuid.AVX2, cpuid.FMA3, cpuid.F16C, cpuid.BMI1}
	needsAVX512 = append([]cpuid.FeatureID{cpuid.AVX512F, cpuid.AVX512DQ, cpuid.AVX512BW, cpuid.AVX512VL}, needsAVX2...)
)

var backEnds = [len(engineNames)]struct {
	arch   string
	needs  []cpuid.FeatureID
	target func() jit.Target
}{
	AVX2:   {"amd64", needsAVX2, x86.AVX2},
	AVX512: {"amd64", needsAVX512, func() jit.Target { return x86.AVX512(cpuid.CPU.Has(cpuid.AVX512VBMI2)) }},
	NEON:   {"arm64", nil, arm64.NEON},
}
