package frontend

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/spirv"
)

// registerClasses are HLSL's, in the order in which they claim a slot.
const registerClasses = "tubs"

// displacement is added to the binding of a register whose own number is taken.
const displacement = 1000

// A register is such as t3. Each class counts by itself, but the compilers make the number alone the binding.
type register struct {
	class  byte
	number uint32
}

func (r register) String() string { return fmt.Sprintf("%c%d", r.class, r.number) }

func registerOf(b *spirv.Binding) register {
	if len(b.Register) > 1 && strings.Contains(registerClasses, b.Register[:1]) {
		if number, err := strconv.ParseUint(b.Register[1:], 10, 32); err == nil {
			return register{b.Register[0], uint32(number)}
		}
	}
	isReadOnly := b.Variable.Decorations.Has(grammar.DecorationNonWritable) ||
		len(b.Type.Members) > 0 && b.Type.Members[0].Decorations.Has(grammar.DecorationNonWritable)
	switch {
	case b.Kind == spirv.UniformBuffer:
		return register{'b', b.Binding}
	case b.Kind == spirv.SamplerDescriptor:
		return register{'s', b.Binding}
	case b.Kind == spirv.StorageImage, b.Kind == spirv.StorageTexelBuffer, b.Kind == spirv.StorageBuffer && !isReadOnly:
		return register{'u', b.Binding}
	}
	return register{'t', b.Binding}
}

// A resource is a variable that needs a slot.
type resource struct {
	*spirv.Binding
	patch *patch // nil if its slot is fixed
	claim
}

// A claim is what variables must agree on to share a slot.
type claim struct {
	set      uint32
	register register
	// declaration is set where stages have registers of their own. They then share only what they declare alike.
	declaration string
}

func resourcesOf(p *patch, r *spirv.Reflection, byDeclaration bool) (all []resource) {
	for i := range r.Bindings {
		b := &r.Bindings[i]
		c := claim{set: b.Set, register: registerOf(b)}
		if byDeclaration {
			c.declaration = fmt.Sprint(b.Name, b.Type)
			for _, member := range b.Type.Members {
				c.declaration += fmt.Sprint(" ", member.Name, member.Type, member.Offset)
			}
		}
		all = append(all, resource{b, p, c})
	}
	rank := func(r resource) int { return strings.IndexByte(registerClasses, r.register.class) }
	slices.SortStableFunc(all, func(a, b resource) int { return cmp.Compare(rank(a), rank(b)) })
	return all
}

// assignSlots gives each claim a slot. The first to ask for a number gets it, and the others move up.
func assignSlots(resources []resource) {
	type slot struct{ set, binding uint32 }
	taken, bindings := map[slot]bool{}, map[claim]uint32{}
	for _, mayMove := range []bool{false, true} {
		for _, r := range resources {
			at := slot{r.set, r.register.number}
			for mayMove && taken[at] {
				at.binding += displacement
			}
			if _, assigned := bindings[r.claim]; !assigned && !taken[at] {
				taken[at], bindings[r.claim] = true, at.binding
			}
		}
	}
	for _, r := range resources {
		if r.patch != nil {
			r.patch.decorate(decoration{r.Variable.ID, whole, grammar.DecorationBinding}, bindings[r.claim])
		}
	}
}
