package job

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spvrun/spvrun/internal/load/frontend"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/texture"
)

// DefaultFPS is the frame rate of a sequence.
const DefaultFPS = 30

const channels = 4

func (j *job) isShadertoy() bool {
	return len(j.variables(func(v *spirv.Binding) bool {
		return v.Type.Name == frontend.ShadertoyBlock && v.Binding == frontend.ShadertoyBinding
	})) > 0
}

// channelTypes returns the GLSL types that a Shadertoy's channels need for the textures that they will get.
func (s *Spec) channelTypes(textures []*texture.Texture) (types [channels]string) {
	for _, named := range []bool{true, false} {
		for i, t := range s.Textures {
			channel := slices.Index(types[:], "")
			if named {
				channel = channelOf(t.Slot)
			}
			if (t.Slot != "") != named || channel < 0 {
				continue
			}
			glsl := map[texture.Type]string{texture.TypeCube: "samplerCube", texture.Type3D: "sampler3D"}
			types[channel] = cmp.Or(glsl[textures[i].Shape().Type], "sampler2D")
		}
	}
	return types
}

func channelOf(slot string) int {
	for i := range channels {
		if n := strconv.Itoa(i); slot == "iChannel"+n || slot == "0:"+n {
			return i
		}
	}
	return -1
}

// flip turns a 2D texture upside down, since a Shadertoy's v runs upwards.
func flip(t *texture.Texture) error {
	shape := t.Shape()
	for level := 0; level < shape.Levels && shape.Type == texture.Type2D; level++ {
		width, _, _ := shape.Size(level)
		rows := slices.Collect(slices.Chunk(t.Bytes(level), width*t.Format().Size()))
		slices.Reverse(rows)
		if err := t.SetBytes(level, slices.Concat(rows...)); err != nil {
			return err
		}
	}
	return nil
}

// setClock gives a Shadertoy its inputs for a frame, and another shader its time if that was asked for.
func (j *job) setClock(frame int) error {
	fps := cmp.Or(j.FPS, DefaultFPS)
	now := float64(frame) / fps
	if j.Time != nil {
		now += *j.Time
	}
	d, draws := j.runner.(*draw)
	if !draws || !j.isShadertoy() {
		return j.setTime(now)
	}
	var sizes [channels][3]int
	for i := range sizes {
		if r, err := j.bindings.Lookup(fmt.Sprint("0:", i)); err == nil {
			shape := r.Texture.Shape()
			sizes[i] = [3]int{shape.Width, shape.Height, shape.Depth}
		}
	}
	j.bindings.Set(frontend.ShadertoyBlock, map[string]any{
		"iResolution": [3]int{d.width, d.height, 1}, "iChannelResolution": sizes, "iSampleRate": 44100,
		"iTime": now, "iTimeDelta": 1 / fps, "iFrameRate": fps, "iFrame": frame,
		"iChannelTime": [channels]float64{now, now, now, now},
	})
	return j.bindings.Err()
}

func (j *job) setTime(now float64) error {
	if j.Time == nil && j.Frames == 0 {
		return nil
	}
	for _, name := range []string{"time", "iTime", "uTime"} {
		trial := j.NewBindings()
		if trial.Set(name, now); trial.Err() == nil {
			j.bindings.Set(name, now)
			return nil
		}
	}
	return errors.New("--time and --frames need a Shadertoy, or a float named time, iTime or uTime in a block")
}

// framePath numbers a file of a sequence: in place of its %d or %0Nd, or else before its extension.
func (s *Spec) framePath(path string, frame int) string {
	if s.Frames == 0 {
		return path
	}
	if before, rest, ok := strings.Cut(path, "%"); ok {
		digits, after, ok := strings.Cut(rest, "d")
		if width, err := strconv.ParseUint(cmp.Or(digits, "0"), 10, 4); ok && err == nil {
			return fmt.Sprintf("%s%0*d%s", before, int(width), frame, after)
		}
	}
	extension := filepath.Ext(path)
	return fmt.Sprintf("%s-%04d%s", strings.TrimSuffix(path, extension), frame, extension)
}
