package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"github.com/spvrun/spvrun/internal/load/frontend"
	"github.com/spvrun/spvrun/internal/load/mesh"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/internal/tool/job"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/texture"
)

func newInspectCommand() *cobra.Command {
	var asJSON bool
	var options frontend.Options
	cmd := &cobra.Command{
		Use:     "inspect FILE",
		Short:   "Show a shader's entry points, bindings and layouts, or what a texture or a model holds",
		Example: "  spvrun inspect lit.frag.spv\n  spvrun inspect --json cube.ktx2",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return usageErrorf("inspect takes one shader, texture or model: spvrun inspect FILE")
			}
			path := args[0]
			head, err := readHead(path)
			if err != nil {
				return err
			}
			if texture.Detect(head) {
				return inspectTexture(cmd.OutOrStdout(), path, asJSON)
			}
			if mesh.Detect(path, head) {
				return inspectModel(cmd.OutOrStdout(), path, asJSON)
			}
			entries, err := reflectFile(cmd.Context(), path, options)
			if err != nil {
				return err
			}
			return inspectShader(cmd.OutOrStdout(), entries, asJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().StringVar(&options.Entry, "entry", "", "show only the entry point of this `NAME`")
	addChoice(cmd, "stage", "the `STAGE` of a source that does not show it", []choice[spirv.Stage]{
		{"vert", spirv.Vertex}, {"frag", spirv.Fragment}, {"comp", spirv.Compute},
		{"tesc", spirv.TessellationControl}, {"tese", spirv.TessellationEvaluation}, {"geom", spirv.Geometry},
	}, into(&options.Stage))
	addSourceFlags(cmd, &options)
	return cmd
}

// readHead returns enough of a file to tell its kind.
func readHead(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() { // a toy's folder, or a pipe
		return nil, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	head, err := io.ReadAll(io.LimitReader(file, 256))
	return head, errors.Join(err, file.Close())
}

// inspected is an entry point, with the overrides that it has if it is WGSL.
type inspected struct {
	*spirv.Reflection
	Overrides []frontend.Override `json:"overrides,omitempty"`
}

// reflectFile describes the entry points of SPIR-V, of a source, or of each pass of a toy.
func reflectFile(ctx context.Context, path string, options frontend.Options) (all []inspected, err error) {
	modules, source, err := job.OpenShader(ctx, path, options)
	if err != nil {
		return nil, err
	}
	all = []inspected{}
	for _, m := range modules {
		for _, e := range m.EntryPoints {
			if options.Entry != "" && e.Name != options.Entry {
				continue
			}
			entry := inspected{Reflection: e.Reflect()}
			// Only analysis can work out every length that specialization gives. What cannot run is still shown.
			if analyzed, err := lower.Analyze(e, nil); err == nil {
				entry.Reflection = analyzed.Reflect()
			}
			if source != nil {
				entry.Overrides = source.Overrides()
			}
			all = append(all, entry)
		}
	}
	if len(all) == 0 && options.Entry != "" {
		return nil, fmt.Errorf("%s has no entry point named %q", path, options.Entry)
	}
	return all, nil
}

func inspectShader(w io.Writer, entries []inspected, asJSON bool) error {
	if asJSON {
		return writeJSON(w, map[string][]inspected{"entryPoints": entries})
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

func writeJSON(w io.Writer, report any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false) // or vec4<f32> could not be read
	return encoder.Encode(report)
}
