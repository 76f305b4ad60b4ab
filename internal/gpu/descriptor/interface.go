package descriptor

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/spvrun/spvrun/internal/base/alias"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/spirv"
)

// An Interface says where in a pipeline layout the variables of one shader are. It is safe for concurrent use.
type Interface struct {
	shader *lower.Shader
	uses   []use // one for each of the shader's
	sets   []int // those that it uses
	pushes bool
}

// A use is a variable that the shader mentions.
type use struct {
	*lower.Use
	role    role
	set     int
	binding *placedBinding // nil for the push constants
	// direct is the number of descriptors that a machine is handed. It is 0 if the program indexes a table.
	direct int
}

// NewInterface finds a shader's variables in a layout.
func NewInterface(shader *lower.Shader, layout *Layout) (*Interface, error) {
	f := &Interface{shader: shader, uses: make([]use, len(shader.Uses))}
	for i := range shader.Uses {
		u := &f.uses[i]
		*u = use{Use: &shader.Uses[i], role: roleOf(shader.Uses[i].Variable), direct: 1}
		if u.Variable.Storage == grammar.StorageClassPushConstant {
			f.pushes = true
			continue
		}
		if err := u.place(shader.Entry, layout); err != nil {
			return nil, fmt.Errorf("%s: entry point %q uses %q: %w",
				shader.Entry.Module.Name, shader.Entry.Name, u.Variable.Name, err)
		}
		if !slices.Contains(f.sets, u.set) {
			f.sets = append(f.sets, u.set)
		}
	}
	return f, nil
}

func roleOf(v *spirv.Variable) role {
	t := v.Type.Innermost()
	switch {
	case v.Storage != grammar.StorageClassUniformConstant:
		return asBuffer
	case t.Kind == spirv.Sampler:
		return asSampler
	case t.Kind == spirv.SampledImage && t.Image.Dim != grammar.DimBuffer && t.Image.Dim != grammar.DimSubpassData:
		return asCombined
	}
	return asImage
}

func decoratedPlace(_ *spirv.EntryPoint, v *spirv.Variable) (set, binding uint32) {
	set, _ = v.Decorations.Value(grammar.DecorationDescriptorSet)
	binding, _ = v.Decorations.Value(grammar.DecorationBinding)
	return set, binding
}

func (u *use) place(entry *spirv.EntryPoint, layout *Layout) error {
	place := layout.Place
	if place == nil {
		place = decoratedPlace
	}
	set, number := place(entry, u.Variable)
	if set >= uint32(min(len(layout.Sets), MaxSets)) || layout.Sets[set] == nil {
		return fmt.Errorf("the pipeline's layout has no set %d", set)
	}
	i, err := layout.Sets[set].find(number)
	if err != nil {
		return fmt.Errorf("set %d: %w", set, err)
	}
	u.set, u.binding = int(set), &layout.Sets[set].bindings[i]
	if u.binding.Type != Mutable && u.binding.Type.isBuffer() != (u.role == asBuffer) {
		return fmt.Errorf("binding %d of set %d has descriptor type %d, which does not suit it",
			number, set, u.binding.Type)
	}
	isShort := u.Count > 0 && u.Count <= maxDirect
	switch {
	case u.binding.isTable && !isShort:
		u.direct = 0
	case u.Count > 0:
		u.direct = max(min(u.Count, u.binding.length()), 1)
	default:
		u.direct = max(u.binding.length(), 1)
	}
	return nil
}

// table returns the table of a use, or nil if the bound set does not match the pipeline's layout.
func (u *use) table(b *Bindings) *table {
	set := b.Sets[u.set].Set
	if set == nil || u.binding.first >= len(set.tables) ||
		set.tables[u.binding.first].parts != partsOf(u.binding.Type) {
		return nil
	}
	return set.tables[u.binding.first]
}

var unboundElement element

// element returns a descriptor, or an unbound one if the bound set lacks it.
func (u *use) element(b *Bindings, index int) *element {
	var elements []element
	if u.binding.isTable {
		if t := u.table(b); t != nil {
			elements = t.elements
		}
	} else if set := b.Sets[u.set].Set; set != nil && u.binding.first < len(set.direct) {
		elements = set.direct[u.binding.first:]
	}
	if index >= len(elements) {
		return &unboundElement
	}
	return &elements[index]
}

// data returns the bytes of a buffer or the texels of an image.
func (u *use) data(b *Bindings, index int) []byte {
	if u.binding == nil {
		return b.Push
	}
	e := u.element(b, index)
	if !u.binding.Type.IsDynamic() {
		return e.part(dataPart)
	}
	offsets := b.Sets[u.set].Offsets
	at := u.binding.firstOffset + index
	if at >= len(offsets) || uint64(offsets[at]) > uint64(len(e.Buffer)) {
		return nil
	}
	data := e.Buffer[offsets[at]:]
	return data[:min(len(data), e.Range)]
}

// Same reports whether the shader sees the same resources in a as in b. It may miss that it does.
func (f *Interface) Same(a, b *Bindings) bool {
	if a == b {
		return true
	}
	for _, set := range f.sets {
		if a.Sets[set].Set != b.Sets[set].Set || !slices.Equal(a.Sets[set].Offsets, b.Sets[set].Offsets) {
			return false
		}
	}
	samePush := len(a.Push) == len(b.Push) && unsafe.SliceData(a.Push) == unsafe.SliceData(b.Push)
	return (samePush || !f.pushes) && a.Addresses == b.Addresses
}

// HasAttachments reports whether the shader has an input attachment.
func (f *Interface) HasAttachments() bool { return slices.ContainsFunc(f.uses, use.isAttachment) }

func (u use) isAttachment() bool {
	return u.role == asImage && u.Variable.Type.Innermost().Image.Dim == grammar.DimSubpassData
}

// ReadsAttachment reports whether one of the shader's input attachments lies in some memory.
func (f *Interface) ReadsAttachment(b *Bindings, memory []byte) bool {
	for _, u := range f.uses {
		for index := 0; u.isAttachment() && index < u.direct; index++ {
			if alias.Overlap(u.data(b, index), memory) {
				return true
			}
		}
	}
	return false
}
