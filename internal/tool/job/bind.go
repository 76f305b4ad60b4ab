package job

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spvrun/spvrun/internal/bind/binding"
	"github.com/spvrun/spvrun/internal/bind/marshal"
	"github.com/spvrun/spvrun/internal/load/frontend"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/texture"
)

// variables returns those of all stages that keep accepts, by set and binding, one for each slot.
func (j *job) variables(keep func(*spirv.Binding) bool) (all []*spirv.Binding) {
	for _, stage := range j.Info().Stages {
		for i := range stage.Bindings {
			if keep(&stage.Bindings[i]) {
				all = append(all, &stage.Bindings[i])
			}
		}
	}
	order := func(a, b *spirv.Binding) int {
		return cmp.Or(cmp.Compare(a.Set, b.Set), cmp.Compare(a.Binding, b.Binding))
	}
	slices.SortStableFunc(all, order)
	return slices.CompactFunc(all, func(a, b *spirv.Binding) bool { return order(a, b) == 0 })
}

// blame returns the bindings' error, as the fault of an argument.
func (j *job) blame(flag, argument string) error {
	if err := j.bindings.Err(); err != nil {
		return fmt.Errorf("%s %s: %w", flag, argument, err)
	}
	return nil
}

func (j *job) bind() error {
	for _, step := range []func() error{j.bindSamplers, j.bindTextures, j.bindBuffers, j.bindPush, j.bindAddresses} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (j *job) bindSamplers() error {
	for _, s := range j.Samplers {
		if s.Slot == "" {
			for _, v := range j.variables(binding.TakesSampler) {
				j.bindings.Sampler(binding.SlotOf(v), s.State)
			}
		}
	}
	for _, s := range j.Samplers {
		if s.Slot == "" {
			continue
		}
		j.bindings.Sampler(s.Slot, s.State)
		if err := j.blame("--sampler", s.Slot); err != nil {
			return err
		}
	}
	return nil
}

// bindTextures binds those that name their slot, and then gives the rest to the free slots in order.
func (j *job) bindTextures() error {
	var loose []int
	for i, t := range j.Textures {
		if t.Slot == "" {
			loose = append(loose, i)
		} else if err := j.bindTexture(i, t.Slot); err != nil {
			return err
		}
	}
	free := j.freeSlots(len(loose), true)
	if len(free) < len(loose) || j.isShadertoy() {
		free = j.freeSlots(len(loose), false)
	}
	for n, i := range loose {
		if n >= len(free) {
			return fmt.Errorf("--tex %s: the shaders have no image slot left for it", j.Textures[i].Source)
		}
		if err := j.bindTexture(i, free[n]); err != nil {
			return err
		}
	}
	return nil
}

// freeSlots returns the first few image slots that have no texture.
func (j *job) freeSlots(want int, usedOnly bool) (free []string) {
	for _, v := range j.variables(func(v *spirv.Binding) bool { return binding.TakesTexture(v) && (v.Used || !usedOnly) }) {
		for element := 0; len(free) < want && (v.Count == 0 || element < v.Count); element++ {
			slot := fmt.Sprintf("%s[%d]", binding.SlotOf(v), element)
			r, err := j.bindings.Lookup(slot)
			if err != nil {
				break
			}
			if r.Texture == nil {
				free = append(free, slot)
			}
		}
	}
	return free
}

func (j *job) bindTexture(i int, slot string) error {
	spec := &j.Textures[i]
	r, err := j.bindings.Lookup(slot)
	switch {
	case err != nil:
	case !binding.TakesTexture(r.Variable) && spec.Load == nil:
		err = fmt.Errorf("%q takes a %s, not an image", r.Variable.Name, r.Variable.Kind)
	case spec.Load == nil:
		j.textures[i], err = blank(r.Variable, spec)
	case j.isShadertoy():
		err = flip(j.textures[i])
	}
	if err == nil && j.onlySamples(r.Variable) {
		err = j.timed(func() (err error) {
			j.textures[i], err = j.textures[i].ForSampling()
			return err
		})
	}
	if err != nil {
		return fmt.Errorf("--tex %s: %w", spec.Source, err)
	}
	j.bindings.Texture(slot, j.textures[i])
	if err := j.blame("--tex", spec.Source); err != nil {
		return fmt.Errorf("%w%s", err, textureRemedy(r.Variable, j.textures[i].Shape()))
	}
	spec.Slot = slot
	return nil
}

// onlySamples reports whether the shaders use an image variable, and have no storage image in its slot.
func (j *job) onlySamples(v *spirv.Binding) bool {
	storesThere := func(other *spirv.Binding) bool {
		return other.Set == v.Set && other.Binding == v.Binding && other.Type.Image.Storage
	}
	return v.Used && len(j.variables(storesThere)) == 0
}

func textureRemedy(v *spirv.Binding, given texture.Shape) string {
	switch {
	case !binding.TakesTexture(v):
		return ""
	case v.Type.Image.Multisampled && given.Samples == 1:
		return "; add ,samples=N after the file's name"
	case binding.ViewType(v.Type.Image).IsCube() && !given.Type.IsCube():
		return "; add ,cube after the name of a cross or panorama"
	}
	return ""
}

// blank returns an image of zeros. Its third size is the depth, or the number of layers or cubes.
func blank(v *spirv.Binding, spec *Texture) (*texture.Texture, error) {
	shape := texture.Shape{Type: binding.ViewType(v.Type.Image), Width: spec.Blank[0], Height: spec.Blank[1]}
	switch third := max(spec.Blank[2], 1); {
	case shape.Type == texture.Type1DArray:
		shape.Height, shape.Layers = 1, max(shape.Height, third)
	case shape.Type == texture.Type3D:
		shape.Depth = third
	case shape.Type.IsCube():
		shape.Layers = 6 * third
	default:
		shape.Layers = third
	}
	return texture.New(cmp.Or(spec.Format, binding.FormatFor(v)), shape)
}

func (j *job) bindBuffers() error {
	for i, spec := range j.Buffers {
		r, err := j.bindings.Lookup(spec.Slot)
		switch c := j.buffers[i]; {
		case err != nil:
			return fmt.Errorf("--buf %s: %w", spec.Slot, err)
		case c.isJSON:
			_, element := marshal.Head(spec.Slot)
			j.bindings.Set(binding.SlotOf(r.Variable)+element, c.value)
		case binding.TakesTexelBuffer(r.Variable):
			j.bindings.TexelBuffer(spec.Slot, c.data, cmp.Or(spec.Format, binding.FormatFor(r.Variable)))
		case spec.Format != 0:
			return fmt.Errorf("--buf %s: only a texel buffer has a format, and %q is a %s", spec.Slot, r.Variable.Name, r.Variable.Kind)
		default:
			j.bindings.Buffer(spec.Slot, c.data)
		}
		if err := j.blame("--buf", cmp.Or(spec.Path, spec.Slot)); err != nil {
			return err
		}
	}
	return nil
}

func (j *job) bindPush() error {
	stages := j.Info().Stages
	switch i := slices.IndexFunc(stages, func(r *spirv.Reflection) bool { return r.PushConstants != nil }); {
	case j.Push == "":
	case j.push.isJSON && i >= 0:
		j.bindings.Set(stages[i].PushConstants.Name, j.push.value)
	default:
		j.bindings.Push(j.push.data)
	}
	return j.blame("--push", j.Push)
}

func (j *job) bindAddresses() error {
	for i, spec := range j.Addressed {
		if j.addressed[i].isJSON {
			return fmt.Errorf("--address %s: what a pointer reaches must be raw bytes, not JSON", spec.Path)
		}
		j.bindings.Set(spec.Slot, j.bindings.Address(j.addressed[i].data))
		if err := j.blame("--address", spec.Slot); err != nil {
			return err
		}
	}
	return nil
}

// setValues sets the clock, and then the user's own values.
func (j *job) setValues(frame int) error {
	if err := j.setClock(frame); err != nil {
		return err
	}
	for _, pair := range j.Values {
		value, err := marshal.ParseValue(pair.Value)
		if err != nil {
			return fmt.Errorf("--set %s: %w", pair.Name, err)
		}
		j.bindings.Set(pair.Name, value)
		if err := j.bindings.Err(); err != nil {
			return fmt.Errorf("--set: %w", err)
		}
	}
	return nil
}

// withRemedy adds, to an error of the library's, the flag that mends it.
func withRemedy(err error) error {
	if errors.Is(err, pipeline.ErrSeveralEntryPoints) {
		return fmt.Errorf("%w; pick one with --entry", err)
	}
	if errors.Is(err, pipeline.ErrLoopLimit) {
		return fmt.Errorf("%w; if the loop does end, raise --max-loops", err)
	}
	if errors.Is(err, frontend.ErrNoMain) {
		return fmt.Errorf("%w; name the entry point with --entry", err)
	}
	if _, ok := errors.AsType[*pipeline.UnconnectedInputError](err); ok {
		return fmt.Errorf("%w; --auto gives it zeros", err)
	}
	missing, ok := errors.AsType[*pipeline.MissingBindingError](err)
	if !ok {
		return err
	}
	v := missing.Variable
	slot := binding.SlotOf(v)
	if v.Arrayed {
		slot += fmt.Sprintf("[%d]", missing.Element)
	}
	flags := "--buf " + slot + "=FILE"
	switch {
	case v.Kind == "":
		flags = "--push FILE or --set NAME=VALUE"
	case v.Kind == spirv.UniformBuffer:
		flags += " or --set NAME=VALUE"
	case v.Kind == spirv.StorageImage:
		flags = "--tex " + slot + "=FILE or " + slot + "=blank:WxH"
	case binding.TakesTexture(v):
		flags = "--tex " + slot + "=FILE"
	default:
		flags += " or " + slot + "=zero:BYTES"
	}
	return fmt.Errorf("%w with %s, or pass --auto", err, flags)
}
