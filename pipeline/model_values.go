package pipeline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/spvrun/spvrun/internal/bind/binding"
	"github.com/spvrun/spvrun/internal/bind/camera"
	"github.com/spvrun/spvrun/internal/bind/meaning"
	"github.com/spvrun/spvrun/spirv"
)

// A leaf is a member of a block that is no struct.
type leaf struct {
	*spirv.Layout
	path   string // from the block
	parent string // the name of the struct or block that holds it
	block  *spirv.Binding
	wanted meaning.Meaning
}

// wrapped is the name of the one member of a block that a compiler has put around a variable, as naga does.
const wrapped = "_0"

// name is the leaf as its source has it.
func (l leaf) name() string {
	if l.Name == wrapped {
		return l.parent
	}
	return strings.TrimPrefix(l.path[1:], wrapped+".")
}

// leaves lists the members that the caller does not keep.
func (s *supplier) leaves(list []leaf, holder leaf) []leaf {
	const most = 1024 // nested structs can multiply without bound
	for _, member := range holder.Members {
		l := holder
		l.Layout = member
		l.path = holder.path + "." + member.Name
		l.parent = cmp.Or(holder.Name, holder.parent)
		if holder.Name == wrapped {
			l.parent = holder.parent
		}
		switch {
		case len(list) == most:
		case s.keeps(member.Name):
			s.setsView = s.setsView || placesInView(meaning.Matrices.Of(member.Name))
		case member.Type.Kind == spirv.Struct:
			list = s.leaves(list, l)
		default:
			l.wanted = s.meaningOf(l)
			list = append(list, l)
		}
	}
	return list
}

func placesInView(m meaning.Meaning) bool { return m == meaning.View || m == meaning.ViewProjection }

// fillBlocks fills the members that have a meaning. In a block that has any, the rest are zero.
func (s *supplier) fillBlocks(blocks []*spirv.Binding) {
	var leaves []leaf
	for _, v := range blocks {
		leaves = append(leaves, s.leaves(nil, leaf{Layout: v.Layout, parent: cmp.Or(v.Name, v.Type.Name), block: v})...)
	}
	s.settleSpaces(leaves)
	isFilled := map[*spirv.Binding]bool{}
	for _, l := range leaves {
		if l.wanted != "" {
			isFilled[l.block] = true
			s.match(Match{Name: l.name(), Meaning: string(l.wanted)})
			s.fill(binding.SlotOf(l.block)+l.path, l.Type, l.wanted)
		}
	}
	for _, l := range leaves {
		if l.wanted == "" && isFilled[l.block] {
			s.match(Match{Name: l.name(), Meaning: "0"})
		}
	}
}

// settleSpaces says what the model's own matrices are. They keep vertices and normals in world space, unless the
// shaders take them straight to view space: by a "modelView", or by a projection and a "model" with no view between.
func (s *supplier) settleSpaces(leaves []leaf) {
	var hasProjection, hasModelView bool
	hasView := s.setsView
	for _, l := range leaves {
		hasProjection = hasProjection || l.wanted == meaning.Projection
		hasView = hasView || placesInView(l.wanted)
		hasModelView = hasModelView || l.wanted == meaning.View && strings.Contains(strings.ToLower(l.Name), "model")
	}
	settled := map[meaning.Meaning]meaning.Meaning{
		meaning.Model: meaning.Identity, meaning.InverseModel: meaning.Identity, meaning.NormalMatrix: meaning.Identity,
	}
	if hasProjection && !hasView {
		settled[meaning.Model], settled[meaning.InverseModel] = meaning.View, meaning.InverseView
	}
	if hasProjection && !hasView || hasModelView {
		delete(settled, meaning.NormalMatrix)
	}
	for i, l := range leaves {
		leaves[i].wanted = cmp.Or(settled[l.wanted], l.wanted)
	}
}

func (s *supplier) meaningOf(l leaf) meaning.Meaning {
	words, t := meaning.Values, l.Type
	isArray := t.Kind == spirv.Array || t.Kind == spirv.RuntimeArray
	if t.Kind == spirv.Matrix || isArray && t.Elem.Kind == spirv.Matrix {
		words = meaning.Matrices
	}
	guess := words.Of(l.parent + l.Name) // as in light.position
	if guess == "" && !strings.Contains(strings.ToLower(l.parent), "light") {
		guess = words.Of(l.name())
	}
	fits := func(m meaning.Meaning) bool { // of arrays, only those of joints and of cameras
		return meaning.Components(t) > 0 || t.Kind == spirv.Matrix ||
			words == meaning.Matrices && s.cameraValue(m, t) != nil
	}
	if !fits(guess) || !s.guessesMaterials() && s.cameraValue(guess, t) == nil {
		guess = ""
	}
	wanted := s.choose(words, guess, l.name(), l.Name, l.block.Name+"."+l.name())
	if wanted != "" && !fits(wanted) {
		s.err = cmp.Or(s.err, fmt.Errorf("%s is a %v, which cannot hold %s", l.name(), t, wanted))
		return ""
	}
	return wanted
}

func (s *supplier) fill(path string, t *spirv.Type, wanted meaning.Meaning) {
	set := func(b *Bindings, value []float32) {
		if meaning.Components(t) == 1 {
			b.Set(path, value[0])
		} else {
			b.Set(path, value)
		}
	}
	if value := s.cameraValue(wanted, t); value != nil {
		set(s.bindings, value)
		return
	}
	s.supplies = append(s.supplies, func(b *Bindings, m *Material) { set(b, materialValue(m, wanted, t)) })
}

// cameraValue returns a value in the shape of a type, or nil if the meaning is not the camera's.
func (s *supplier) cameraValue(wanted meaning.Meaning, t *spirv.Type) []float32 {
	c := s.camera
	switch wanted {
	case meaning.CameraPosition:
		return asVector(t, float32(c.Eye[0]), float32(c.Eye[1]), float32(c.Eye[2]))
	case meaning.LightPosition:
		return asVector(t, float32(c.Light[0]), float32(c.Light[1]), float32(c.Light[2]))
	}
	rotation := c.View
	rotation[0][3], rotation[1][3], rotation[2][3] = 0, 0, 0
	matrix, found := map[meaning.Meaning]camera.Matrix{
		meaning.Identity: camera.Identity, meaning.Model: camera.Identity, meaning.InverseModel: camera.Identity,
		meaning.View: c.View, meaning.Projection: c.Projection, meaning.ViewProjection: c.Projection.Times(c.View),
		meaning.InverseView: c.InverseView, meaning.InverseProjection: c.InverseProjection,
		meaning.InverseViewProjection: c.InverseView.Times(c.InverseProjection),
		meaning.NormalMatrix:          rotation, meaning.LightViewProjection: c.LightViewProjection,
	}[wanted]
	switch {
	case !found:
		return nil
	case t.Kind == spirv.Matrix:
		return asMatrix(t, matrix)
	}
	return slices.Repeat(asMatrix(t.Elem, matrix), cmp.Or(t.Len, s.mesh.source.JointCount()))
}

func materialValue(m *Material, wanted meaning.Meaning, t *spirv.Type) []float32 {
	truth := map[bool]float32{true: 1}
	switch wanted {
	case meaning.BaseColor:
		return asVector(t, m.BaseColor[:]...)
	case meaning.Emissive:
		return asVector(t, m.Emissive[:]...)
	}
	for role, name := range meaning.MaterialTextures {
		source := cmp.Or(m.textures()[role], &MaterialTexture{UVTransform: mgl32.Ident3()})
		switch wanted {
		case meaning.UVSet(name):
			return asVector(t, float32(source.UVSet))
		case meaning.UVTransform(name):
			matrix := camera.Identity
			for i, x := range source.UVTransform {
				matrix[i%3][i/3] = float64(x)
			}
			return asMatrix(t, matrix)
		}
	}
	return asVector(t, map[meaning.Meaning]float32{
		meaning.Metallic: m.Metallic, meaning.Roughness: m.Roughness, meaning.Transmission: m.Transmission,
		meaning.NormalScale: m.NormalScale, meaning.OcclusionStrength: m.OcclusionStrength,
		meaning.AlphaMode: float32(m.AlphaMode), meaning.AlphaCutoff: m.AlphaCutoff,
		meaning.DoubleSided: truth[m.DoubleSided], meaning.Unlit: truth[m.Unlit],
	}[wanted])
}

// asVector cuts values to the length of a type, or fills them up with ones.
func asVector(t *spirv.Type, values ...float32) []float32 {
	return slices.Concat(values, []float32{1, 1, 1})[:meaning.Components(t)]
}

func asMatrix(t *spirv.Type, m camera.Matrix) []float32 { return m.Columns(t.Len, t.Elem.Len) }
