package mesh

import (
	"io/fs"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/spvrun/spvrun/internal/base/textfile"
)

// materialLibrary gathers the materials that an OBJ file's MTL files define.
// As for every other reader of OBJ, nothing in those is an error.
type materialLibrary struct {
	folder    fs.FS
	materials map[string]*Material
	images    map[string]*Image
	tried     map[string]bool
	files     []string
	missing   []string
}

func newMaterialLibrary(folder fs.FS) *materialLibrary {
	return &materialLibrary{
		folder: folder, materials: map[string]*Material{}, images: map[string]*Image{}, tried: map[string]bool{},
	}
}

// add reads the files that an mtllib statement names: one whose name has spaces, or else one for each word.
func (l *materialLibrary) add(names string) {
	if l.tried[names] {
		return
	}
	l.tried[names] = true
	if l.read(names) {
		return
	}
	found := false
	for name := range strings.FieldsSeq(names) {
		found = l.read(name) || found
	}
	if !found {
		l.missing = append(l.missing, names)
	}
}

func (l *materialLibrary) read(name string) bool {
	name = l.find(".", name)
	if slices.Contains(l.files, name) {
		return true
	}
	data, err := readPlainFile(l.folder, name)
	if err == nil {
		data, err = textfile.Decode(data)
	}
	if err != nil {
		return false
	}
	l.files = append(l.files, name)
	current := new(Material) // what comes before any newmtl is dropped
	for line := range strings.FieldsFuncSeq(string(data), func(r rune) bool { return r == '\n' || r == '\r' }) {
		words := strings.Fields(line)
		switch {
		case len(words) < 2:
		case strings.EqualFold(words[0], "newmtl"):
			current = new(DefaultMaterial())
			current.Name = strings.Join(words[1:], " ")
			l.materials[current.Name] = current
		default:
			l.set(current, strings.ToLower(words[0]), words[1:], path.Dir(name))
		}
	}
	return true
}

// find returns the path of a file from the model's folder. Exporters often write a path that held on their own
// machine, so where there is no such file it takes one of that name beside the file that refers to it.
func (l *materialLibrary) find(from, name string) string {
	name = strings.ReplaceAll(strings.Trim(name, `"`), `\`, "/")
	stated, beside := path.Join(from, name), path.Join(from, path.Base(name))
	if _, err := fs.Stat(l.folder, stated); err == nil {
		return stated
	}
	if _, err := fs.Stat(l.folder, beside); err == nil {
		return beside
	}
	return stated
}

func (l *materialLibrary) set(m *Material, keyword string, words []string, folder string) {
	values := leadingNumbers(words)
	switch {
	case keyword == "map_kd":
		m.Textures[BaseColorTexture] = l.texture(words, folder)
	case keyword == "map_ke":
		m.Textures[EmissiveTexture] = l.texture(words, folder)
	case keyword == "norm":
		m.Textures[NormalTexture] = l.texture(words, folder)
	case len(values) == 0:
	case keyword == "kd":
		copy(m.BaseColor[:3], asColor(values))
	case keyword == "ke":
		copy(m.Emissive[:], asColor(values))
	case keyword == "ns": // the roughness whose highlight is as wide as Blinn-Phong's with this exponent
		m.Roughness = float32(math.Sqrt(math.Sqrt(2 / (max(float64(values[0]), 0) + 2))))
	case keyword == "pr":
		m.Roughness = values[0]
	case keyword == "pm":
		m.Metallic = values[0]
	case keyword == "d" && values[0] > 0 && values[0] < 1: // some exporters write 0 for opaque
		m.BaseColor[3], m.AlphaMode = values[0], Blend
	}
}

func leadingNumbers(words []string) (values []float32) {
	for _, word := range words {
		x, err := strconv.ParseFloat(word, 32)
		if err != nil {
			break
		}
		values = append(values, float32(x))
	}
	return values
}

// asColor takes a lone number as grey.
func asColor(values []float32) []float32 {
	if len(values) < 3 {
		return []float32{values[0], values[0], values[0]}
	}
	return values
}

// texture reads options, such as "-s 2 2 1" or "-clamp on", and then a file's name.
func (l *materialLibrary) texture(words []string, folder string) *Texture {
	t := &Texture{Transform: noTransform}
	for len(words) > 2 && strings.HasPrefix(words[0], "-") {
		values := leadingNumbers(words[1 : len(words)-1])
		option := words[0]
		switch {
		case option == "-s":
			scale := [2]float32{1, 1}
			copy(scale[:], values)
			t.Transform[0], t.Transform[4] = scale[0], scale[1]
		case option == "-o":
			copy(t.Transform[6:8], values)
		case option == "-clamp" && words[1] == "on":
			t.Sampler.WrapS, t.Sampler.WrapT = ClampToEdge, ClampToEdge
		}
		words = words[1+max(len(values), 1):]
	}
	name := l.find(folder, strings.Join(words, " "))
	if l.images[name] == nil {
		l.images[name] = &Image{Name: name, Path: name}
	}
	t.Image = l.images[name]
	return t
}
