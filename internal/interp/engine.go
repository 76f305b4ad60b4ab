package interp

import (
	"fmt"
	"slices"
	"sync"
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

var available = sync.OnceValue(func() []Engine { return append([]Engine{Interpreter}, nativeEngines()...) })

func nativeEngines() []Engine { return nil }
