// Package job carries out one draw or dispatch as the command line describes it: it reads the inputs, builds
// and runs the pipeline, and writes or prints the results.
package job

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spvrun/spvrun/internal/base/atomicfile"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/sampler"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

// Spec describes a job. Nil pointers and zero numbers stand for flags that were not given.
type Spec struct {
	Vert, Frag, Comp string
	Entries          []string
	Constants        []Pair
	Options          pipeline.Options

	Textures  []Texture
	Samplers  []Sampler
	Buffers   []Buffer
	Addressed []Buffer // Slot is the member that gets the address
	Push      string
	Values    []Pair

	Groups [3]int

	Mesh                string
	Vertices, Instances *int
	Topology            *state.Topology
	Size                [2]int
	Samples             int
	Format              texture.Format
	Clear               [4]float64
	Depth               *state.Compare
	Cull                state.Cull
	Blend               state.Blend

	Time   *float64
	Frames int
	FPS    float64

	Saves []Pair // a slot or target, and its file
	Bench int
	// Scaling runs those frames on one CPU, and computes how long they would take on Options.Threads.
	Scaling bool
	Debug   pipeline.Debug
	JSON    bool // of the report
}

// A Pair is the two sides of NAME=VALUE.
type Pair struct{ Name, Value string }

// A Texture is an image for a slot, or for the next free one.
type Texture struct {
	Slot   string
	Source string                           // as the user wrote it
	Load   func() (*texture.Texture, error) // nil for a blank image
	Blank  [3]int
	Format texture.Format // of a blank image
}

// A Sampler is sampler state for a slot, or for all.
type Sampler struct {
	Slot  string
	State sampler.State
}

// A Buffer is a file, or else Zeros bytes, for a slot.
type Buffer struct {
	Slot, Path string
	Zeros      int
	Format     texture.Format // of a texel buffer
}

// The names under which targets are saved. A colour target's is followed by its location.
const (
	DepthTarget = "depth"
	ColorTarget = "color"
)

const maxColorTargets = 8

// colorIndex returns the location of a name such as "color1".
func colorIndex(name string) (int, bool) {
	digits, ok := strings.CutPrefix(name, ColorTarget)
	i, err := strconv.Atoi(digits)
	return i, ok && err == nil && len(digits) == 1 && i < maxColorTargets
}

func (s *Spec) isTarget(name string) bool {
	_, isColor := colorIndex(name)
	return s.Comp == "" && (isColor || name == DepthTarget)
}

func (s *Spec) saves(name string) bool {
	return slices.ContainsFunc(s.Saves, func(p Pair) bool { return p.Name == name })
}

// prints reports whether the job has no other way to show its results.
func (s *Spec) prints() bool {
	return len(s.Saves) == 0 && s.Bench == 0 && !s.Debug.Check && !s.Debug.Trace && !s.JSON
}

// Check finds flags that contradict each other.
func (s *Spec) Check() error {
	draws := cmp.Or(s.Vert, s.Frag, s.Mesh) != ""
	switch {
	case s.Comp == "" && !draws:
		return errors.New("nothing to run: give --frag, --vert, --comp or --mesh")
	case s.Comp != "" && draws:
		return errors.New("--comp cannot be combined with --vert, --frag or --mesh")
	case s.Debug.Stage == spirv.Vertex && s.Vert == "":
		return errors.New("a vertex can be chosen only with --vert")
	case s.Scaling && s.Bench == 0:
		return errors.New("--scaling needs --bench")
	case s.Frames > 0 && s.Bench > 0:
		return errors.New("--frames cannot be combined with --bench")
	case draws && s.saves(DepthTarget) && s.Depth == nil && (s.Mesh == "" || s.Vert != ""):
		return errors.New("--save depth=FILE needs --depth")
	}
	for i, save := range s.Saves {
		_, isColor := colorIndex(save.Name)
		switch {
		case isColor && s.Vert != "" && s.Frag == "":
			return fmt.Errorf("%s needs --frag: a vertex shader alone makes no picture", save.Value)
		case slices.ContainsFunc(s.Saves[:i], func(p Pair) bool { return filepath.Clean(p.Value) == filepath.Clean(save.Value) }):
			return fmt.Errorf("%s is named as an output twice", save.Value)
		case s.isTarget(save.Name):
			if err := texture.CheckExtension(save.Value); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkOutputs refuses, before any long work, files that cannot be written.
func (s *Spec) checkOutputs() error {
	for _, save := range s.Saves {
		if err := atomicfile.Check(s.framePath(save.Value, 0)); err != nil {
			return err
		}
	}
	return nil
}
