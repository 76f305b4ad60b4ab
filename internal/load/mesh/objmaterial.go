package mesh

import (
	"maps"
	"slices"
	"strings"
)

// materialUse is a usemtl statement, with the lengths that the lists of points, lines and triangles had there.
type materialUse struct {
	name   string
	starts [3]int
}

// name reads the rest of a statement as one name, which may hold spaces and #, as "Material #1" does.
func (p *objParser) name() string {
	name := p.restOfLine()
	p.skipStatement()
	return strings.Join(strings.Fields(string(name)), " ")
}

func (p *objParser) useMaterial(name string) {
	p.uses = append(p.uses, materialUse{name, [3]int{p.points.n, p.lines.n, p.triangles.n}})
}

// divide cuts the mesh into parts wherever the material changes.
func (p *objParser) divide(m *Mesh) {
	library := p.library
	m.Files, m.Missing = library.files, library.missing
	indexOf := map[string]int{} // counting from 1
	for _, name := range slices.Sorted(maps.Keys(library.materials)) {
		material := *library.materials[name]
		if material.Textures[BaseColorTexture] != nil { // exporters write any colour beside a texture, even black
			copy(material.BaseColor[:3], NoColor[:])
		}
		if material.Textures[EmissiveTexture] != nil && material.Emissive == [3]float32{} { // black would hide it
			copy(material.Emissive[:], NoColor[:])
		}
		m.Materials = append(m.Materials, material)
		indexOf[name] = len(m.Materials)
	}
	end := materialUse{starts: [3]int{len(m.Points), len(m.Lines), len(m.Indices)}}
	var use materialUse
	for _, next := range append(p.uses, end) {
		for list, first := range use.starts {
			if count := next.starts[list] - first; count > 0 {
				m.Parts = append(m.Parts, Part{
					Corners: list + 1, First: first, Count: count, Material: indexOf[use.name] - 1,
				})
			}
		}
		use = next
	}
}
