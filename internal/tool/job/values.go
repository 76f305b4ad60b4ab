package job

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/internal/bind/binding"
	"github.com/spvrun/spvrun/internal/bind/marshal"
	"github.com/spvrun/spvrun/internal/load/frontend"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/texture"
)

// DefaultFPS is the frame rate of a sequence.
const DefaultFPS = 30

func (s *Spec) fps() float64 { return cmp.Or(s.FPS, DefaultFPS) }

// setValues sets the clock, and then the user's own values. What shaders write is set only once, and carries over.
func (j *job) setValues(frame int) error {
	if err := j.setClock(frame); err != nil {
		return err
	}
	for _, pair := range j.Values {
		if frame > 0 && j.isWritten(pair.Name) {
			continue
		}
		value, err := marshal.ParseValue(pair.Value)
		if err != nil {
			return fmt.Errorf("--set %s: %w", pair.Name, err)
		}
		if name, _ := marshal.Head(pair.Name); j.mayLack != nil && j.mayLack(name) && j.looseUniform(name) == nil {
			continue
		}
		j.bindings.Set(pair.Name, value)
		if err := j.bindings.Err(); err != nil {
			return fmt.Errorf("--set: %w", err)
		}
	}
	return nil
}

// isWritten reports whether a path leads into a buffer that shaders write.
func (j *job) isWritten(path string) bool {
	name, _ := marshal.Head(path)
	return len(j.variables(func(v *spirv.Binding) bool {
		return v.Written && v.Layout != nil && (marshal.Root(v.Layout).Has(name) ||
			slices.Contains([]string{v.Name, v.Type.Name, v.Register, binding.SlotOf(v)}, name))
	})) > 0
}

// setClock gives a toy its inputs for a frame, and another shader its time if that was asked for.
func (j *job) setClock(frame int) error {
	now := float64(frame)/j.fps() + *cmp.Or(j.Time, new(0.0))
	if j.draw == nil || !j.isShadertoy() && !j.isViewer {
		return j.setTime(now)
	}
	if err := j.bindFeeds(); err != nil { // for their sizes
		return err
	}
	width, height, delta := float64(j.draw.width), float64(j.draw.height), 1/j.fps()
	if j.isShadertoy() {
		var sizes [channels][3]int
		for i := range sizes {
			if r, err := j.bindings.Lookup(fmt.Sprint("0:", i)); err == nil {
				sizes[i] = sizeOf(r.Texture)
			}
		}
		j.bindings.Set(frontend.ShadertoyBlock, map[string]any{
			"iResolution": [3]float64{width, height, 1}, "iChannelResolution": sizes, "iSampleRate": 44100,
			"iTime": now, "iTimeDelta": delta, "iFrameRate": j.fps(), "iFrame": frame,
			"iChannelTime": [channels]float64{now, now, now, now}, "iDate": [4]float64{3: now},
		})
	}
	j.setLoose("u_resolution resolution uResolution iResolution", width, height, 1)
	j.setLoose("u_time time uTime iTime iGlobalTime", now)
	j.setLoose("u_delta iTimeDelta", delta)
	j.setLoose("u_frame iFrame", float64(frame))
	j.setLoose("u_date iDate", 0, 0, 0, now)
	j.setLoose("u_pixelDensity", 1)
	for _, v := range j.variables(binding.TakesTexture) {
		if r, err := j.lookup(v, 0); err == nil && !slices.Contains(j.absent, v.Name) {
			size := sizeOf(r.Texture)
			j.setLoose(v.Name+"Resolution", float64(size[0]), float64(size[1]), float64(size[2]))
		}
	}
	return j.bindings.Err()
}

func sizeOf(t *texture.Texture) [3]int {
	shape := t.Shape()
	return [3]int{shape.Width, shape.Height, shape.Depth}
}

// looseUniform returns the type of a uniform that its source declares outside any block, or nil.
func (j *job) looseUniform(name string) *spirv.Type {
	isLoose := func(v *spirv.Binding) bool { return strings.HasPrefix(v.Type.Name, frontend.LooseBlockPrefix) }
	for _, v := range j.variables(isLoose) {
		for _, member := range v.Type.Members {
			if member.Name == name {
				return member.Type
			}
		}
	}
	return nil
}

// setLoose sets any loose uniform with one of some names, to as many of the numbers as it holds.
func (j *job) setLoose(names string, numbers ...float64) {
	for name := range strings.FieldsSeq(names) {
		t := j.looseUniform(name)
		switch {
		case t == nil:
		case t.Kind == spirv.Vector:
			j.bindings.Set(name, append(slices.Clip(numbers), 0, 0, 0)[:t.Len])
		case t.Kind == spirv.Float, t.Kind == spirv.Int && numbers[0] == float64(int32(numbers[0])):
			j.bindings.Set(name, numbers[0])
		}
	}
}

func (j *job) setTime(now float64) error {
	if j.Time == nil && j.Frames == 0 && j.Skip == 0 {
		return nil
	}
	for _, name := range []string{"time", "iTime", "uTime"} {
		trial := j.NewBindings()
		trial.Set(name, 0.5)
		// A simulation may keep a clock of its own, in a buffer that it writes.
		if trial.Err() == nil && (j.Time != nil || !j.isWritten(name)) {
			j.bindings.Set(name, now)
			return nil
		}
	}
	if j.Time == nil {
		return nil
	}
	return errors.New("--time needs a Shadertoy, or a float named time, iTime or uTime in a block")
}
