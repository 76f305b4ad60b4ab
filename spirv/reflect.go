package spirv

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spvrun/spvrun/internal/shader/grammar"
)

// Stage returns the stage that the entry point runs in.
func (e *EntryPoint) Stage() Stage {
	switch e.Model {
	case grammar.ExecutionModelVertex:
		return Vertex
	case grammar.ExecutionModelTessellationControl:
		return TessellationControl
	case grammar.ExecutionModelTessellationEvaluation:
		return TessellationEvaluation
	case grammar.ExecutionModelGeometry:
		return Geometry
	case grammar.ExecutionModelFragment:
		return Fragment
	case grammar.ExecutionModelGLCompute:
		return Compute
	}
	return Stage(e.Model.String())
}

// Reflect describes the entry point.
func (e *EntryPoint) Reflect() *Reflection {
	return e.ReflectSpecialized(func(array *Type) int { return array.Len })
}

// ReflectSpecialized describes the entry point, given the length that specialization gives each type of array.
func (e *EntryPoint) ReflectSpecialized(length func(array *Type) int) *Reflection {
	r := &Reflection{
		Name: e.Name, Stage: e.Stage(), WorkgroupSize: e.workgroupSize(),
		SpecConstants: e.Module.specConstants(),
	}
	use := e.usage()
	layouts := &layouter{length, e.Module.Follows(TransposedMatrices), map[*Type][]*Layout{}}
	for _, v := range e.Module.Variables {
		switch v.Storage {
		case grammar.StorageClassUniform, grammar.StorageClassStorageBuffer, grammar.StorageClassUniformConstant:
			r.Bindings = append(r.Bindings, newBinding(v, use, layouts))
		case grammar.StorageClassPushConstant:
			if r.PushConstants == nil || use.used[v.ID] {
				r.PushConstants = &Binding{
					Name: v.Name, Type: v.Type, Count: 1, Used: use.used[v.ID],
					Layout: layouts.of(v.Type, Member{}), Variable: v,
				}
			}
		}
	}
	slices.SortStableFunc(r.Bindings, func(a, b Binding) int {
		return cmp.Or(cmp.Compare(a.Set, b.Set), cmp.Compare(a.Binding, b.Binding))
	})
	for _, v := range e.Interface {
		switch v.Storage {
		case grammar.StorageClassInput:
			r.Inputs = appendVaryings(r.Inputs, v, use.used[v.ID], layouts)
		case grammar.StorageClassOutput:
			r.Outputs = appendVaryings(r.Outputs, v, use.used[v.ID], layouts)
		}
	}
	return r
}

func (e *EntryPoint) workgroupSize() (size [3]int) {
	if e.Model != grammar.ExecutionModelGLCompute {
		return size
	}
	m := e.Module
	literals, _ := e.Mode(grammar.ExecutionModeLocalSize)
	ids, _ := e.Mode(grammar.ExecutionModeLocalSizeId)
	for axis := range size {
		var n uint64
		switch {
		case m.workgroupSize != 0:
			n, _ = m.component(m.workgroupSize, uint32(axis))
		case ids != nil:
			n, _ = m.Scalar(ID(ids[axis]))
		case literals != nil:
			n = uint64(literals[axis])
		}
		size[axis] = clampSize(n)
	}
	return size
}

func (m *Module) specConstants() (list []SpecConstant) {
	for _, in := range m.Constants {
		id, isSettable := m.Decorations(in.Result).Value(grammar.DecorationSpecId)
		if bits, known := m.Scalar(in.Result); isSettable && known {
			list = append(list, SpecConstant{id, m.Describe(in.Result), in.Type, formatScalar(in.Type, bits)})
		}
	}
	return list
}

func newBinding(v *Variable, use usage, layouts *layouter) Binding {
	b := Binding{
		Name: v.Name, Type: v.Type.Innermost(), Count: 1, Variable: v,
		Used: use.used[v.ID], Written: use.written[v.ID], Compared: use.compared[v.ID],
	}
	b.Set, _ = v.Decorations.Value(grammar.DecorationDescriptorSet)
	b.Binding, _ = v.Decorations.Value(grammar.DecorationBinding)
	b.Register = v.Decorations.semantic()
	for t := layouts.specialized(v.Type); t != b.Type; t = t.Elem {
		b.Arrayed, b.Count = true, product(b.Count, t.Len)
	}
	b.Kind = descriptorKind(v.Storage, b.Type)
	if b.Kind == UniformBuffer || b.Kind == StorageBuffer {
		b.Layout = layouts.of(b.Type, Member{})
	}
	return b
}

func descriptorKind(storage grammar.StorageClass, t *Type) DescriptorKind {
	isImage := t.Kind == Image || t.Kind == SampledImage
	switch {
	case storage == grammar.StorageClassStorageBuffer, t.Decorations.Has(grammar.DecorationBufferBlock):
		return StorageBuffer
	case storage == grammar.StorageClassUniform:
		return UniformBuffer
	case t.Kind == Sampler:
		return SamplerDescriptor
	case !isImage:
		return UnsupportedDescriptor
	case t.Image.Dim == grammar.DimSubpassData:
		return InputAttachment
	case t.Image.Dim == grammar.DimBuffer && t.Image.Storage:
		return StorageTexelBuffer
	case t.Image.Dim == grammar.DimBuffer:
		return UniformTexelBuffer
	case t.Kind == SampledImage:
		return CombinedImageSampler
	case t.Image.Storage:
		return StorageImage
	}
	return SampledTexture
}

func appendVaryings(list []Varying, v *Variable, used bool, layouts *layouter) []Varying {
	whole := Varying{Name: v.Name, Type: layouts.specialized(v.Type), Used: used, Variable: v, Member: -1}
	whole.place(v.Decorations)
	if v.Type.Kind != Struct {
		return append(list, whole)
	}
	next := whole.Location
	for i, member := range v.Type.Members {
		part := Varying{Name: member.label(i), Location: next, Used: used, Variable: v, Member: i}
		part.Type = layouts.specialized(member.Type)
		part.place(member.Decorations)
		if part.BuiltIn == "" {
			next = sum(part.Location, part.Type.Locations())
		}
		list = append(list, part)
	}
	return list
}

func (v *Varying) place(decorations Decorations) {
	if location, ok := decorations.Value(grammar.DecorationLocation); ok {
		v.Location = clampSize(uint64(location))
	}
	if builtIn, ok := decorations.BuiltIn(); ok {
		v.BuiltIn, v.Location = builtIn.String(), -1
	}
	v.Semantic = decorations.semantic()
	component, _ := decorations.Value(grammar.DecorationComponent)
	index, _ := decorations.Value(grammar.DecorationIndex)
	v.Component, v.Index = clampSize(uint64(component)), clampSize(uint64(index))
}

func (m Member) label(index int) string {
	if m.Name == "" {
		return fmt.Sprint("_", index)
	}
	return m.Name
}

// Locations returns how many interface locations a value of the type takes.
func (t *Type) Locations() int {
	switch t.Kind {
	case Vector:
		return (t.Len*max(t.Elem.Width, 32) + 127) / 128
	case Matrix, Array:
		return product(t.Len, t.Elem.Locations())
	case Struct:
		count := 0
		for _, member := range t.Members {
			count = sum(count, member.Type.Locations())
		}
		return count
	}
	return 1
}

// sum and product saturate, so that an absurd size stays absurd.
func sum(a, b int) int     { return clampSize(uint64(a) + uint64(b)) }
func product(a, b int) int { return clampSize(uint64(a) * uint64(b)) }
