package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spvrun/spvrun/internal/bind/binding"
	"github.com/spvrun/spvrun/internal/bind/marshal"
	"github.com/spvrun/spvrun/spirv"
)

func entryRows(r inspected) []string {
	rows := []string{fmt.Sprintf("%s entry point %q", r.Stage, r.Name)}
	size := r.WorkgroupSize
	if r.Stage == spirv.Compute {
		rows[0] += fmt.Sprintf(", workgroups of %dx%dx%d", size[0], size[1], size[2])
	}
	rows = append(rows, varyingRows("in", r.Inputs)...)
	rows = append(rows, varyingRows("out", r.Outputs)...)
	for _, c := range r.SpecConstants {
		rows = append(rows, fmt.Sprintf("  spec %d\t%s\t%v = %s", c.ID, c.Name, c.Type, c.Default))
	}
	for _, o := range r.Overrides {
		value := strings.TrimSpace(o.Type + " = " + cmp.Or(o.Default, "no default"))
		rows = append(rows, fmt.Sprintf("  spec %s\t%s\t%s", o.ID, o.Name, value))
	}
	for i := range r.Bindings {
		rows = append(rows, bindingRows(binding.SlotOf(&r.Bindings[i]), &r.Bindings[i])...)
	}
	if r.PushConstants != nil {
		rows = append(rows, bindingRows("push", r.PushConstants)...)
	}
	return rows
}

func varyingRows(direction string, list []spirv.Varying) (rows []string) {
	for _, v := range list {
		place := v.BuiltIn
		if place == "" {
			place = fmt.Sprint(v.Location)
		}
		if v.Component > 0 {
			place += fmt.Sprint(".", v.Component)
		}
		row := fmt.Sprintf("  %s %s\t%s\t%v", direction, place, v.Name, v.Type)
		rows = append(rows, strings.TrimSuffix(row+", "+v.Semantic, ", "))
	}
	return rows
}

func bindingRows(slot string, b *spirv.Binding) []string {
	name, facts := b.Name, []string{}
	if b.Type.Name != name {
		facts = append(facts, b.Type.String())
	}
	switch {
	case b.Arrayed && b.Count == 0:
		name += "[]"
	case b.Arrayed:
		name += fmt.Sprintf("[%d]", b.Count)
	}
	if b.Kind != "" {
		facts = append(facts, string(b.Kind))
	}
	if b.Register != "" {
		facts = append(facts, "register "+b.Register)
	}
	if b.Layout != nil {
		size := fmt.Sprint(b.Layout.Size)
		if marshal.IsUnsized(b.Layout) {
			size += fmt.Sprintf(" + %dn", marshal.SizeFor(b.Layout, 2)-marshal.SizeFor(b.Layout, 1))
		}
		facts = append(facts, size+" bytes")
	}
	if b.Written {
		facts = append(facts, "written")
	} else if !b.Used {
		facts = append(facts, "unused")
	}
	rows := []string{fmt.Sprintf("  %s\t%s\t%s", slot, name, strings.Join(facts, ", "))}
	return memberRows(rows, b.Layout, "  ")
}

// memberRows appends the members of a struct, or of an array's elements, with their offsets in it.
func memberRows(rows []string, l *spirv.Layout, indent string) []string {
	const mostRows = 10000 // nested structs can multiply without bound
	for l != nil && l.Elem != nil {
		l = l.Elem
	}
	for i := 0; l != nil && i < len(l.Members) && len(rows) < mostRows; i++ {
		m := l.Members[i]
		row := fmt.Sprintf("\t%s%s\t%v at %d", indent, m.Name, m.Type, m.Offset)
		if m.Stride > 0 {
			row += fmt.Sprint(", stride ", m.Stride)
		}
		if m.RowMajor {
			row += ", row-major"
		}
		rows = memberRows(append(rows, row), m, indent+"  ")
	}
	return rows
}
