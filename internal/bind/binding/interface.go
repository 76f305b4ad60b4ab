// Package binding connects the variables of shaders with the buffers, images and samplers bound to them.
//
// An [Interface] lists a pipeline's variables and a [Table] holds what the caller has bound. For each draw or
// dispatch the table is checked, and resolved to descriptor sets.
package binding

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spvrun/spvrun/internal/bind/marshal"
	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/spirv"
)

// MaxElements is the length of the longest array of descriptors.
const MaxElements = 1 << 16

// An Interface has the variables of all stages of a pipeline. It is safe for concurrent use.
type Interface struct {
	// TakesShortBuffers accepts a buffer that ends before its block does. Set it before making tables.
	TakesShortBuffers bool

	stages    []*stage
	slots     []*slot
	push      *slot
	named     map[string][]*variable // by SET:BINDING, by name and by the name of the block
	registers []*variable            // those that have one
	variables int
	standIns  bool
	layout    descriptor.Layout
}

type stage struct {
	shader     *lower.Shader
	reflection *spirv.Reflection
	used       []*variable
	byVariable map[*spirv.Variable]*variable // the same
}

// A slot is a set and binding, or the push constants.
type slot struct {
	index     int
	label     string
	variables []*variable // the used ones first
}

type variable struct {
	*spirv.Binding
	index int
	stage int
	slot  *slot
	use   *lower.Use // nil if the entry point does not use it
	count int        // of descriptors, after specialization; 0 for a runtime array
	least int        // bytes up to the end of a block's last scalar, after specialization
}

// NewInterface describes the stages of a pipeline. With standIns, tables make up what is not bound.
func NewInterface(standIns bool, shaders ...*lower.Shader) (*Interface, error) {
	f := &Interface{named: map[string][]*variable{}, standIns: standIns}
	slots := map[string]*slot{}
	for i, shader := range shaders {
		s := &stage{shader: shader, reflection: shader.Reflect(), byVariable: map[*spirv.Variable]*variable{}}
		f.stages = append(f.stages, s)
		for k := range s.reflection.Bindings {
			f.add(slots, &s.reflection.Bindings[k], i)
		}
		if b := s.reflection.PushConstants; b != nil {
			f.push = f.add(slots, b, i)
		}
		for _, v := range s.used {
			if v.count > MaxElements {
				return nil, f.errorf(v, "is an array of %d descriptors; the limit is %d", v.count, MaxElements)
			}
		}
	}
	f.makeLayout()
	return f, nil
}

// SlotOf returns the name that every variable answers to: its set and binding, as in "0:2", or "push constants".
func SlotOf(b *spirv.Binding) string {
	if isPush(b) {
		return "push constants"
	}
	return fmt.Sprintf("%d:%d", b.Set, b.Binding)
}

func isPush(b *spirv.Binding) bool { return b.Kind == "" }

func (f *Interface) add(slots map[string]*slot, b *spirv.Binding, stageIndex int) *slot {
	label := SlotOf(b)
	at, s := slots[label], f.stages[stageIndex]
	if at == nil {
		at = &slot{index: len(f.slots), label: label}
		slots[label] = at
		f.slots = append(f.slots, at)
	}
	v := &variable{
		Binding: b, index: f.variables, stage: stageIndex, slot: at, use: s.shader.Use(b.Variable), count: b.Count,
	}
	f.variables++
	v.measure()
	if v.use != nil {
		s.used = append(s.used, v)
		s.byVariable[b.Variable] = v
	}
	at.variables = usedFirst(at.variables, v)
	for _, name := range slices.Compact([]string{label, b.Name, b.Type.Name}) {
		if name != "" {
			f.named[name] = usedFirst(f.named[name], v)
		}
	}
	if b.Register != "" {
		f.registers = usedFirst(f.registers, v)
	}
	return at
}

// inRegister returns the HLSL variables that a name such as "t0" means. Given a kind of resource, a SET:BINDING
// means the registers of that number too, since a texture and a sampler can both be number 0.
func (f *Interface) inRegister(name string, takes func(*spirv.Binding) bool) (found []*variable) {
	for _, v := range f.registers {
		hasNumber := takes != nil && takes(v.Binding) && name == fmt.Sprintf("%d:%s", v.Set, v.Register[1:])
		if hasNumber || v.Set == 0 && name == v.Register {
			found = append(found, v)
		}
	}
	return found
}

func usedFirst(list []*variable, v *variable) []*variable {
	i := slices.IndexFunc(list, func(other *variable) bool { return other.use == nil })
	if v.use != nil && i >= 0 {
		return slices.Insert(list, i, v)
	}
	return append(list, v)
}

func (v *variable) measure() {
	if v.isBlock() {
		v.least = v.Layout.Size - marshal.Padding(v.Layout)
	}
	if v.use != nil {
		v.count, v.least = v.use.Count, v.use.MinSize
	}
}

func (v *variable) isBlock() bool { return v.Layout != nil }

func (v *variable) isWritten() bool { return v.use != nil && v.use.Written }

// TakesTexture reports whether a variable is bound to a texture.
func TakesTexture(b *spirv.Binding) bool {
	return (b.Type.Kind == spirv.Image || b.Type.Kind == spirv.SampledImage) && !TakesTexelBuffer(b)
}

// TakesTexelBuffer reports whether a variable is bound to a buffer with a format.
func TakesTexelBuffer(b *spirv.Binding) bool {
	return b.Kind == spirv.UniformTexelBuffer || b.Kind == spirv.StorageTexelBuffer
}

// TakesSampler reports whether a variable is bound to a sampler.
func TakesSampler(b *spirv.Binding) bool {
	return b.Kind == spirv.SamplerDescriptor || b.Kind == spirv.CombinedImageSampler
}

func takesBuffer(b *spirv.Binding) bool { return b.Layout != nil }

// Reflections describes the stages.
func (f *Interface) Reflections() []*spirv.Reflection {
	all := make([]*spirv.Reflection, len(f.stages))
	for i, s := range f.stages {
		all[i] = s.reflection
	}
	return all
}

// find returns the variables that a name such as "0:1", "albedo" or "maps[2]" means, and the element, or -1.
func (f *Interface) find(name string) (found []*variable, element int, err error) {
	found = f.named[name]
	if found != nil {
		return found, -1, nil
	}
	head, rest := marshal.Head(name)
	found = f.named[head]
	if found == nil {
		found = f.wrapping(head)
	}
	if found == nil {
		found = f.inRegister(head, nil)
	}
	if found == nil {
		return nil, 0, f.undeclared(name)
	}
	if element, rest, err = found[0].element(rest); err == nil && rest != "" {
		err = fmt.Errorf("%q is not a slot: write SET:BINDING or a variable's name, with [i] for an element", name)
	}
	return found, element, err
}

// wrapping returns the blocks whose only member has the name. In GLSL, that is often the only name in sight.
func (f *Interface) wrapping(name string) (found []*variable) {
	for _, s := range f.slots {
		for _, v := range s.variables {
			if s != f.push && v.isBlock() && !v.Arrayed && len(v.Layout.Members) == 1 &&
				v.Layout.Members[0].Name == name {
				found = usedFirst(found, v)
			}
		}
	}
	return found
}

// element takes the index of a descriptor from the front of path. It is -1 if there is none.
func (v *variable) element(path string) (element int, rest string, err error) {
	inner, indexed := strings.CutPrefix(path, "[")
	text, rest, closed := strings.Cut(inner, "]")
	if !indexed || !closed {
		return -1, path, nil
	}
	limit := v.count
	if limit == 0 {
		limit = MaxElements
	}
	if element, err = strconv.Atoi(text); err != nil || element < 0 || element >= limit {
		return 0, "", fmt.Errorf("%v has no element %s: it has %d", v, text, limit)
	}
	return element, rest, nil
}
