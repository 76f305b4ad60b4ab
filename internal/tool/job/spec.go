// Package job carries out one draw or dispatch as the command line describes it: it reads the inputs, builds
// and runs the pipeline, and writes or prints the results.
package job

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spvrun/spvrun/internal/load/frontend"
	"github.com/spvrun/spvrun/internal/tool/movie"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/sampler"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

// Spec describes a job. Nil pointers and zero numbers stand for flags that were not given.
type Spec struct {
	Vert, Frag, Comp string
	Tesc, Tese, Geom string
	Entries          []string
	Constants        []Pair
	Sources          frontend.Options // its language, compiler, macros and folders
	Options          pipeline.Options

	Textures  []Texture
	Samplers  []Sampler
	Buffers   []Buffer
	Addressed []Buffer // Slot is the member that gets the address
	Push      *Buffer
	Values    []Pair

	Groups [3]int

	Mesh                string
	Model               ModelSpec
	Vertices, Instances *int
	Patch               int // vertices in one
	Topology            *state.Topology
	Depth               *state.Compare
	DepthBias           state.DepthBias
	Cull                state.Cull
	Blend               state.Blend

	Size    [2]int
	Samples int
	// Formats and Clears go by a target's name. The name "" stands for every colour target.
	Formats      map[string]texture.Format
	Clears       map[string][4]float64
	Loads        []Texture // Slot is a target's name
	Layer, Level *int      // of those

	Time         *float64
	Skip, Frames int
	FPS          float64

	Saves []Pair // a slot or target, and its file
	Bench int
	// Scaling runs those frames on one CPU, and computes how long they would take on Options.Threads.
	Scaling bool
	Debug   pipeline.Debug
	// AcceptFiles have more rules for Debug.Accept.
	AcceptFiles []string
	JSON        bool // of the report
}

// A Pair is the two sides of NAME=VALUE.
type Pair struct{ Name, Value string }

// A Texture is an image for a slot, or for the next free one.
type Texture struct {
	Slot   string
	Source string // as the user wrote it
	Files  []string
	Load   func() (*texture.Texture, error)
	Blank  *Blank // in place of Load

	toyInput
}

// A Blank is an image of zeros. Its third size is the depth, or the number of layers or cubes.
type Blank struct {
	Size       [3]int
	Format     texture.Format
	Cube, Mips bool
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
	Raw        bool           // the file's bytes are wanted, even if they are text
	Format     texture.Format // of a texel buffer
}

// The names of targets. A colour target's is followed by its location.
const (
	DepthTarget = "depth"
	ColorTarget = "color"
	FirstTarget = ColorTarget + "0"
)

// StandardOutput is the name of a file that is none.
const StandardOutput = "-"

const maxColorTargets = 8

// colorIndex returns the location of a name such as "color1".
func colorIndex(name string) (int, bool) {
	digits, ok := strings.CutPrefix(name, ColorTarget)
	i, err := strconv.Atoi(digits)
	return i, ok && err == nil && len(digits) == 1 && i < maxColorTargets
}

// IsTarget reports whether a name is depth, or color0 to color7.
func IsTarget(name string) bool {
	_, isColor := colorIndex(name)
	return isColor || name == DepthTarget
}

func (s *Spec) isTarget(name string) bool { return s.Comp == "" && IsTarget(name) }

// saved returns the files that a slot or target is saved to.
func (s *Spec) saved(name string) (paths []string) {
	for _, save := range s.Saves {
		if save.Name == name {
			paths = append(paths, save.Value)
		}
	}
	return paths
}

func (s *Spec) saves(name string) bool { return s.saved(name) != nil }

// loadIndex returns the index in Loads of a target, or -1.
func (s *Spec) loadIndex(name string) int {
	return slices.IndexFunc(s.Loads, func(t Texture) bool { return t.Slot == name })
}

// prints reports whether the job has no other way to show its results.
func (s *Spec) prints() bool {
	return len(s.Saves) == 0 && s.Bench == 0 && !s.Debug.Check && !s.Debug.Trace && !s.JSON
}

// UsesStandardOutput reports whether a result goes there, so that text must go elsewhere.
func (s *Spec) UsesStandardOutput() bool {
	return slices.ContainsFunc(s.Saves, func(p Pair) bool { return p.Value == StandardOutput })
}

// Check finds flags that contradict each other.
func (s *Spec) Check() error {
	draws := cmp.Or(s.Vert, s.Frag, s.Mesh) != "" || s.hasMiddleStages()
	switch {
	case s.Comp == "" && !draws:
		return errors.New("nothing to run: give --frag, --vert, --comp or --mesh")
	case s.Comp != "" && draws:
		return errors.New("--comp cannot be combined with --vert, --frag or --mesh")
	case s.Scaling && s.Bench == 0:
		return errors.New("--scaling needs --bench")
	case s.Frames > 0 && s.Bench > 0:
		return errors.New("--frames cannot be combined with --bench")
	case s.Debug.Trace && s.Bench > 0:
		return errors.New("--trace cannot be combined with --bench")
	case s.Vert != "" && s.Frag == "" && s.flagForColor() != "":
		return fmt.Errorf("%s needs --frag: a vertex shader alone makes no picture", s.flagForColor())
	case len(s.Loads) == 0 && (s.Layer != nil || s.Level != nil):
		return errors.New("--layer and --level choose a part of what --load gives")
	}
	if err := s.checkStages(); err != nil {
		return err
	}
	if draws && s.Depth == nil && s.Mesh == "" {
		if flag := s.flagForDepth(); flag != "" {
			return fmt.Errorf("%s needs --depth", flag)
		}
	}
	for i, load := range s.Loads {
		if s.loadIndex(load.Slot) != i {
			return fmt.Errorf("--load is given twice for %s", load.Slot)
		}
	}
	return cmp.Or(s.checkModel(), s.checkSaveNames())
}

// flagForColor returns a flag that has no meaning without a colour target, or "".
func (s *Spec) flagForColor() string {
	isColor := func(target string) bool { return target != DepthTarget }
	switch {
	case slices.ContainsFunc(s.Loads, func(t Texture) bool { return isColor(t.Slot) }):
		return "--load without depth="
	case slices.ContainsFunc(slices.Collect(maps.Keys(s.Clears)), isColor):
		return "--clear without depth="
	case slices.ContainsFunc(slices.Collect(maps.Keys(s.Formats)), isColor):
		return "--format without depth="
	}
	return ""
}

// flagForDepth returns a flag that has no meaning without a depth test, or "".
func (s *Spec) flagForDepth() string {
	_, clears := s.Clears[DepthTarget]
	switch {
	case s.saves(DepthTarget):
		return "--save depth=FILE"
	case s.loadIndex(DepthTarget) >= 0:
		return "--load depth=FILE"
	case clears:
		return "--clear depth=Z"
	case s.Formats[DepthTarget] != 0:
		return "--format depth=FORMAT"
	case s.DepthBias != state.DepthBias{}:
		return "--depth-bias"
	}
	return ""
}

func (s *Spec) checkSaveNames() error {
	for i, save := range s.Saves {
		_, isColor := colorIndex(save.Name)
		isSame := func(p Pair) bool { return placeOf(p.Value) == placeOf(save.Value) }
		switch {
		case isColor && s.Vert != "" && s.Frag == "":
			return fmt.Errorf("%s needs --frag: a vertex shader alone makes no picture", save.Value)
		case slices.ContainsFunc(s.Saves[:i], isSame):
			return fmt.Errorf("%s is named as an output twice", save.Value)
		case s.isTarget(save.Name):
			if err := checkImageName(save.Value); err != nil {
				return err
			}
		}
	}
	return nil
}

// placeOf is the same for all paths that lead to one name in one folder.
func placeOf(path string) string {
	folder, err := filepath.Abs(filepath.Dir(path))
	if err == nil {
		folder, err = filepath.EvalSymlinks(folder)
	}
	if err != nil { // writing it will fail, and say why
		return filepath.Clean(path)
	}
	return filepath.Join(folder, filepath.Base(path))
}

func checkImageName(path string) error {
	if path == StandardOutput || movie.Is(path) {
		return nil
	}
	if err := texture.CheckExtension(path); err != nil {
		return fmt.Errorf("%w, and a movie's in .apng or .gif", err)
	}
	return nil
}
