package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/internal/bind/meaning"
	"github.com/spvrun/spvrun/internal/load/mesh"
)

// modelReport is what inspect says of a model.
type modelReport struct {
	Vertices   int               `json:"vertices"`
	Triangles  int               `json:"triangles"`
	Lines      int               `json:"lines"`
	Points     int               `json:"points"`
	Parts      int               `json:"parts"`
	Min        [3]float32        `json:"min"`
	Max        [3]float32        `json:"max"`
	Attributes []meaning.Meaning `json:"attributes"` // those that the file has
	Materials  []materialReport  `json:"materials"`
	Missing    []string          `json:"missing,omitempty"`
}

type materialReport struct {
	Name        string            `json:"name"`
	BaseColor   [4]float32        `json:"baseColor"`
	Metallic    float32           `json:"metallic"`
	Roughness   float32           `json:"roughness"`
	Emissive    [3]float32        `json:"emissive"`
	AlphaMode   string            `json:"alphaMode"`
	DoubleSided bool              `json:"doubleSided"`
	Textures    map[string]string `json:"textures"` // the images' names, by role
}

func inspectModel(w io.Writer, path string, asJSON bool) error {
	m, err := mesh.Load(path)
	if err != nil {
		return err
	}
	report := modelReport{
		Vertices: len(m.Vertices), Triangles: len(m.Indices) / 3, Lines: len(m.Lines) / 2, Points: len(m.Points),
		Parts: len(m.Parts), Min: m.Min, Max: m.Max, Attributes: attributesOf(m),
		Materials: []materialReport{}, Missing: m.Missing,
	}
	for _, material := range m.Materials {
		report.Materials = append(report.Materials, reportMaterial(material))
	}
	if asJSON {
		return writeJSON(w, report)
	}
	_, err = io.WriteString(w, report.text())
	return err
}

func attributesOf(m *mesh.Mesh) []meaning.Meaning {
	has := map[meaning.Meaning]bool{
		meaning.Position: true, meaning.Normal: m.HasNormals, meaning.TexCoord: m.HasTexCoords,
		meaning.TexCoord1: m.TexCoords1 != nil, meaning.Tangent: m.Tangents != nil, meaning.Color: m.Colors != nil,
		meaning.Joints: m.Joints != nil, meaning.Weights: m.Weights != nil,
	}
	return slices.DeleteFunc([]meaning.Meaning{
		meaning.Position, meaning.Normal, meaning.TexCoord, meaning.TexCoord1,
		meaning.Tangent, meaning.Color, meaning.Joints, meaning.Weights,
	}, func(attribute meaning.Meaning) bool { return !has[attribute] })
}

func reportMaterial(m mesh.Material) materialReport {
	r := materialReport{
		m.Name, m.BaseColor, m.Metallic, m.Roughness, m.Emissive, m.AlphaMode.String(), m.DoubleSided,
		map[string]string{},
	}
	for role, t := range m.Textures {
		if t != nil {
			r.Textures[mesh.TextureRole(role).String()] = t.Image.Name
		}
	}
	return r
}

func (r modelReport) text() string {
	var text strings.Builder
	line := func(name string, value any) {
		if value != 0 {
			fmt.Fprintf(&text, "%-12s %v\n", name, value)
		}
	}
	line("vertices", r.Vertices)
	line("triangles", r.Triangles)
	line("lines", r.Lines)
	line("points", r.Points)
	line("parts", r.Parts)
	line("bounds", fmt.Sprint(r.Min, " to ", r.Max))
	line("attributes", strings.Trim(fmt.Sprint(r.Attributes), "[]"))
	for _, name := range r.Missing {
		line("missing", name)
	}
	for _, m := range r.Materials {
		facts := fmt.Sprintf("%q: baseColor %v, metallic %v, roughness %v",
			m.Name, m.BaseColor, m.Metallic, m.Roughness)
		if m.Emissive != [3]float32{} {
			facts += fmt.Sprint(", emissive ", m.Emissive)
		}
		line("material", facts+", "+m.AlphaMode)
		for role := range mesh.TextureRoles {
			if image, found := m.Textures[role.String()]; found {
				line("", fmt.Sprintf("%v texture: %s", role, image))
			}
		}
	}
	return text.String()
}
