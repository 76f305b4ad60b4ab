package job

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/internal/bind/binding"
	"github.com/spvrun/spvrun/internal/bind/marshal"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/spirv"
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

// lookup returns what is bound to one element of a variable, whichever others share its slot.
func (j *job) lookup(v *spirv.Binding, element int) (pipeline.Resource, error) {
	r, err := j.bindings.Lookup(fmt.Sprintf("%s[%d]", binding.SlotOf(v), element))
	if err != nil || r.Variable == v {
		return r, err
	}
	if named, err := j.bindings.Lookup(fmt.Sprintf("%s[%d]", v.Name, element)); err == nil && named.Variable == v {
		return named, nil
	}
	return r, nil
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
		if _, err := j.bindings.Lookup(s.Slot); err != nil && j.mayLack != nil && j.mayLack(s.Slot) {
			continue
		}
		j.bindings.Sampler(s.Slot, s.State)
		if err := j.blame("--sampler", s.Slot); err != nil {
			return err
		}
	}
	return nil
}

func (j *job) bindBuffers() error {
	for i, spec := range j.Buffers {
		r, err := j.bindings.Lookup(spec.Slot)
		c := j.buffers[i]
		switch {
		case err != nil:
			return fmt.Errorf("--buf %s: %w", spec.Slot, err)
		case spec.Format != 0 && !binding.TakesTexelBuffer(r.Variable):
			return fmt.Errorf("--buf %s: only a texel buffer has a format, and %q is a %s",
				spec.Slot, r.Variable.Name, r.Variable.Kind)
		case c.isJSON:
			_, element := marshal.Head(spec.Slot)
			j.bindings.Set(j.blockName(spec.Slot, r.Variable)+element, c.value)
		case binding.TakesTexelBuffer(r.Variable):
			j.bindings.TexelBuffer(spec.Slot, c.data, cmp.Or(spec.Format, binding.FormatFor(r.Variable)))
		default:
			j.bindings.Buffer(spec.Slot, c.data)
		}
		if err := j.blame("--buf", cmp.Or(spec.Path, spec.Slot)); err != nil {
			return err
		}
	}
	return nil
}

// blockName returns a name under which Set reaches the blocks that a slot means: in every stage, and no others.
func (j *job) blockName(slot string, v *spirv.Binding) string {
	name, _ := marshal.Head(slot)
	isNumber := strings.Contains(name, ":")
	if name == v.Name || name == v.Type.Name || isNumber && v.Layout != nil {
		return name
	}
	for _, other := range j.variables(func(other *spirv.Binding) bool { return other.Layout != nil }) {
		if isNumber && other.Register != "" && name == fmt.Sprintf("%d:%s", other.Set, other.Register[1:]) {
			return binding.SlotOf(other)
		}
	}
	return binding.SlotOf(v)
}

func (j *job) bindPush() error {
	stages := j.Info().Stages
	i := slices.IndexFunc(stages, func(r *spirv.Reflection) bool { return r.PushConstants != nil })
	switch {
	case j.Push == nil:
		return nil
	case j.push.isJSON && i >= 0:
		j.bindings.Set(stages[i].PushConstants.Name, j.push.value)
	default:
		j.bindings.Push(j.push.data)
	}
	return j.blame("--push", j.Push.Path)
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
