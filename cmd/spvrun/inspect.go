package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"github.com/spvrun/spvrun/internal/bind/binding"
	"github.com/spvrun/spvrun/internal/bind/marshal"
	"github.com/spvrun/spvrun/internal/load/frontend"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/texture"
)

func newInspectCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "inspect FILE",
		Short:   "Show a shader's entry points, bindings and layouts, or a texture's shape and format",
		Example: "  spvrun inspect lit.frag.spv\n  spvrun inspect --json cube.ktx2",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return usageErrorf("inspect takes one shader or texture: spvrun inspect FILE")
			}
			path := args[0]
			head, err := readHead(path)
			if err != nil {
				return err
			}
			if texture.Detect(head) {
				return inspectTexture(cmd.OutOrStdout(), path, asJSON)
			}
			modules, err := frontend.Load(cmd.Context(), path, frontend.Options{})
			if err != nil {
				return err
			}
			return inspectShader(cmd.OutOrStdout(), modules, asJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

// readHead returns enough of a file to tell its kind.
func readHead(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	head, err := io.ReadAll(io.LimitReader(file, 256))
	return head, errors.Join(err, file.Close())
}

func inspectShader(w io.Writer, modules []*spirv.Module, asJSON bool) error {
	entries := []*spirv.Reflection{}
	for _, m := range modules {
		for _, e := range m.EntryPoints {
			entries = append(entries, e.Reflect())
		}
	}
	if asJSON {
		e := json.NewEncoder(w)
		e.SetIndent("", "  ")
		e.SetEscapeHTML(false)
		return e.Encode(map[string][]*spirv.Reflection{"entryPoints": entries})
	}
	var rows []string
	for _, r := range entries {
		rows = append(rows, entryRows(r)...)
	}
	if len(rows) == 0 {
		rows = []string{"no entry points"}
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if _, err := fmt.Fprintln(table, strings.Join(rows, "\n")); err != nil {
		return err
	}
	return table.Flush()
}

func entryRows(r *spirv.Reflection) []string {
	rows := []string{fmt.Sprintf("%s entry point %q", r.Stage, r.Name)}
	if size := r.WorkgroupSize; r.Stage == spirv.Compute {
		rows[0] += fmt.Sprintf(", workgroups of %dx%dx%d", size[0], size[1], size[2])
	}
	rows = append(append(rows, varyingRows("in", r.Inputs)...), varyingRows("out", r.Outputs)...)
	for _, c := range r.SpecConstants {
		rows = append(rows, fmt.Sprintf("  spec %d\t%s\t%v = %s", c.ID, c.Name, c.Type, c.Default))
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
		rows = append(rows, fmt.Sprintf("  %s %s\t%s\t%v", direction, place, v.Name, v.Type))
	}
	return rows
}

func bindingRows(slot string, b *spirv.Binding) []string {
	name, facts := b.Name, []string{}
	if b.Type.Name != name {
		facts = append(facts, b.Type.String())
	}
	if b.Arrayed {
		name += strings.Replace(fmt.Sprintf("[%d]", b.Count), "[0]", "[]", 1)
	}
	if b.Kind != "" {
		facts = append(facts, string(b.Kind))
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
