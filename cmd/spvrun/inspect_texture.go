package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/spvrun/spvrun/texture"
)

// textureReport is what inspect says of a texture. Unlike a texture.Shape, it counts faces apart from layers.
type textureReport struct {
	Container   string `json:"container"`
	Format      string `json:"format"`
	Decoded     string `json:"decoded_format"`
	Type        string `json:"type"`
	Width       int    `json:"width"`
	Height      int    `json:"height"`
	Depth       int    `json:"depth"`
	Layers      int    `json:"layers"`
	Faces       int    `json:"faces"`
	Levels      int    `json:"levels"`
	WantsMips   bool   `json:"generate_mips,omitempty"`
	Compression string `json:"compression,omitempty"`
	Swizzle     string `json:"swizzle,omitempty"`
	Orientation string `json:"orientation,omitempty"`
}

func inspectTexture(w io.Writer, path string, asJSON bool) error {
	info, err := texture.Inspect(path)
	if err != nil {
		return err
	}
	s, faces := info.Shape, 1
	if s.Type.IsCube() {
		faces = 6
	}
	report := textureReport{
		info.Container, info.Format, info.Decoded.String(), s.Type.String(), s.Width, s.Height, s.Depth,
		s.Layers / faces, faces, s.Levels, info.WantsMips, info.Compression, info.Swizzle, info.Orientation,
	}
	if asJSON {
		return writeJSON(w, report)
	}
	_, err = io.WriteString(w, report.text(s.Type.Dimensions()))
	return err
}

func (r textureReport) text(dimensions int) string {
	var text strings.Builder
	line := func(name, value string) {
		if value != "" {
			fmt.Fprintf(&text, "%-12s %s\n", name, value)
		}
	}
	format, levels := r.Format, fmt.Sprint(r.Levels)
	if r.Decoded != r.Format {
		format += ", loaded as " + r.Decoded
	}
	if r.WantsMips {
		levels += "; the rest are generated on loading"
	}
	line("container", r.Container)
	line("format", format)
	line("type", r.Type)
	sides := []string{fmt.Sprint(r.Width), fmt.Sprint(r.Height), fmt.Sprint(r.Depth)}
	line("size", strings.Join(sides[:dimensions], "x"))
	line("layers", fmt.Sprint(r.Layers))
	line("faces", fmt.Sprint(r.Faces))
	line("levels", levels)
	line("compression", r.Compression)
	line("swizzle", r.Swizzle)
	line("orientation", cmp.Or(spellOrientation(r.Orientation), "not stated"))
	return text.String()
}

func spellOrientation(letters string) string {
	if letters == "" {
		return ""
	}
	directions := map[byte]string{'r': "right", 'l': "left", 'd': "down", 'u': "up", 'i': "in", 'o': "out"}
	var axes []string
	for i := range min(3, len(letters)) {
		axes = append(axes, "xyz"[i:i+1]+" "+directions[letters[i]])
	}
	return letters + " (" + strings.Join(axes, ", ") + ")"
}
