package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/internal/base/unsupported"
	"github.com/spvrun/spvrun/internal/base/vec"
	"github.com/spvrun/spvrun/internal/base/workers"
	"github.com/spvrun/spvrun/internal/bind/binding"
	"github.com/spvrun/spvrun/internal/bind/marshal"
	"github.com/spvrun/spvrun/internal/bind/meaning"
	"github.com/spvrun/spvrun/internal/load/mesh"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/texture"
)

// A supply gives the bindings one texture or value of a material.
type supply func(*Bindings, *Material)

// An ImageError says that one of a model's textures cannot be loaded.
type ImageError struct{ Err error }

func (e *ImageError) Error() string { return "a texture of the model: " + e.Err.Error() }
func (e *ImageError) Unwrap() error { return e.Err }

// Supply finds, by their names, the textures and members of blocks that the camera and the materials can fill.
// It sets the camera's values, and loads the textures that [Model.Draws] will bind.
//
// It leaves alone the textures and buffers that b already has, and the names in keep, which the caller means to set.
func (m *Model) Supply(b *Bindings, keep ...string) (err error) {
	defer guard(&err)
	if m == nil || m.mesh == nil {
		return errors.New("the model is nil or was not made by Fit")
	}
	s := supplier{Model: m, bindings: b, keep: keep}
	var stages []*spirv.Reflection
	err = b.use(func(t *binding.Table) error {
		stages = t.Interface().Reflections()
		return nil
	})
	if err != nil {
		return err
	}
	m.supplies = nil
	var textures, blocks []*spirv.Binding
	for _, stage := range stages {
		for i := range stage.Bindings {
			v := &stage.Bindings[i]
			if isPlainTexture(v) && s.isFree(v) {
				textures = append(textures, v)
			} else if v.Layout != nil && !v.Written && !v.Arrayed && s.isFree(v) {
				blocks = append(blocks, v)
			}
		}
		v := stage.PushConstants
		if v != nil && s.isFree(v) {
			blocks = append(blocks, v)
		}
	}
	s.fillBlocks(blocks)
	for _, v := range textures {
		s.texture(v, len(textures) == 1)
	}
	if err := cmp.Or(s.err, m.checkMap()); err != nil {
		return err
	}
	if err := s.loadImages(); err != nil {
		return err
	}
	for _, give := range m.supplies { // so that the bindings are whole, for whatever runs with them
		give(b, m.mesh.Parts[0].Material)
	}
	return b.Err()
}

// A supplier is the state of [Model.Supply].
type supplier struct {
	*Model
	bindings *Bindings
	keep     []string
	roles    []mesh.TextureRole // that the shaders sample
	setsView bool               // the caller keeps a view matrix
	err      error
}

func isPlainTexture(v *spirv.Binding) bool {
	return binding.TakesTexture(v) && !v.Arrayed && !v.Compared && !v.Type.Image.Storage &&
		!v.Type.Image.Multisampled &&
		v.Kind != spirv.InputAttachment && binding.ViewType(v.Type.Image) == texture.Type2D
}

func (s *supplier) isFree(v *spirv.Binding) bool {
	r, err := s.bindings.Lookup(binding.SlotOf(v))
	isKept := s.keeps(binding.SlotOf(v)) || s.keeps(v.Name) || s.keeps(v.Type.Name)
	if err != nil || r.Buffer != nil || r.Texture != nil || isKept {
		return false
	}
	if !v.Used {
		s.mapped(v.Name, binding.SlotOf(v)) // to map it is no mistake
	}
	return v.Used
}

// keeps reports whether one of the caller's names ends in the given one, with or without indices.
func (s *supplier) keeps(name string) bool {
	return name != "" && slices.ContainsFunc(s.keep, func(path string) bool {
		last, _ := marshal.Head(path[strings.LastIndexByte(path, '.')+1:])
		return path == name || last == name
	})
}

// guessesMaterials is false for a model that has none. A user who then leaves a texture unbound has more likely
// forgotten it than meant white.
func (s *supplier) guessesMaterials() bool { return len(s.mesh.Materials) > 0 || s.builtIn }

// choose returns the meaning that the fitting gives a name, or else the guess.
func (s *supplier) choose(words *meaning.Vocabulary, guess meaning.Meaning, names ...string) meaning.Meaning {
	chosen := s.mapped(names...)
	switch {
	case chosen == "":
		return guess
	case chosen == meaning.None:
		return ""
	case !words.Has(chosen):
		s.err = cmp.Or(s.err, fmt.Errorf("%s cannot mean %q; it can mean %v", names[0], chosen, words))
		return ""
	}
	return chosen
}

// texture takes a shader's only texture as the base colour, whatever its name.
func (s *supplier) texture(v *spirv.Binding, isOnly bool) {
	guess, slot := meaning.Textures.Of(v.Name), binding.SlotOf(v)
	if guess == "" && isOnly && s.mesh.hasTexture(mesh.BaseColorTexture) {
		guess = meaning.BaseColor
	}
	if !s.guessesMaterials() {
		guess = ""
	}
	wanted := s.choose(meaning.Textures, guess, v.Name, slot)
	if wanted == "" {
		return
	}
	role := mesh.MetallicRoughnessTexture
	swizzle := map[meaning.Meaning]string{meaning.Metallic: "bbb1", meaning.Roughness: "ggg1"}[wanted]
	if swizzle == "" {
		role = mesh.TextureRole(slices.Index(meaning.MaterialTextures[:], wanted))
	}
	standIn, note := [4]float32{1, 1, 1, 1}, "none: white"
	if role == mesh.NormalTexture {
		standIn, note = [4]float32{0.5, 0.5, 1, 1}, "none: flat"
	}
	if s.mesh.hasTexture(role) {
		s.Linear, note = s.Linear || role.IsColor(), ""
	}
	s.match(Match{cmp.Or(v.Name, slot), string(wanted), note})
	s.roles = append(s.roles, role)
	plain, err := texture.FromFloats(texture.RGBA16F, texture.Shape{Width: 1}, standIn[:])
	s.err = cmp.Or(s.err, err)
	setsSampler := binding.TakesSampler(v) && !s.fitting.KeepSamplers
	s.supplies = append(s.supplies, func(b *Bindings, material *Material) {
		source, image := material.textures()[role], plain
		if loaded := source.loaded(swizzle); loaded != nil {
			image = loaded
			if setsSampler {
				b.Sampler(slot, source.Sampler)
			}
		}
		b.Texture(slot, image)
	})
}

// loaded returns the texture with a swizzle, if one is given, or nil if there is no texture.
func (t *MaterialTexture) loaded(swizzle string) *texture.Texture {
	if t == nil || t.Load == nil {
		return nil
	}
	image, err := t.loadForDrawing()
	if err == nil && swizzle != "" {
		image, err = image.View(texture.View{Swizzle: swizzle})
	}
	if err != nil { // Supply has reported it
		return nil
	}
	return image
}

// loadForDrawing refuses a texture whose coordinates no shader can be given, since a mesh keeps only two sets.
func (t *MaterialTexture) loadForDrawing() (*texture.Texture, error) {
	if t.UVSet > 1 {
		return nil, fmt.Errorf("%s: %w, only sets 0 and 1", t.Name, unsupported.Feature("texCoord %d", t.UVSet))
	}
	return t.Load()
}

// loadImages decodes, on all CPUs, the textures that the draws will use.
func (s *supplier) loadImages() error {
	var wanted []*MaterialTexture
	seen := map[*MaterialTexture]bool{nil: true}
	for _, part := range s.mesh.Parts {
		for _, role := range s.roles {
			t := part.Material.textures()[role]
			if !seen[t] && t.Load != nil {
				wanted, seen[t] = append(wanted, t), true
			}
		}
	}
	failures := make([]error, len(wanted))
	err := workers.Each(len(wanted), func(_ *struct{}, i int) error {
		_, failures[i] = wanted[i].loadForDrawing()
		return nil
	})
	first := cmp.Or(failures...)
	if first != nil && !s.fitting.SkipBadImages {
		return &ImageError{first}
	}
	return err
}

// Render is [Graphics.Render] for the model's draws.
func (m *Model) Render(ctx context.Context, g *Graphics, b *Bindings, target *texture.Texture) error {
	return g.render(ctx, b, target, m.Draws(b))
}

// Draws yields a draw for each material in turn, having put its textures and values in b. Parts that can be seen
// through come last, the furthest first. If the shaders take nothing from materials, there is just one draw.
// Indices past the mesh's own have the material of its last part.
func (m *Model) Draws(b *Bindings) iter.Seq[Draw] {
	return func(yield func(Draw) bool) {
		if m == nil {
			return
		}
		if len(m.supplies) == 0 {
			yield(m.Draw)
			return
		}
		var bound *Material
		lastPart := m.mesh.Parts[len(m.mesh.Parts)-1]
		for _, part := range m.orderedParts() {
			for i := 0; i < len(m.supplies) && part.Material != bound; i++ {
				m.supplies[i](b, part.Material)
			}
			bound = part.Material
			d := m.Draw
			d.First = max(part.First, m.Draw.First)
			end := m.Draw.First + m.Draw.Count
			if part.end() < lastPart.end() {
				end = min(end, part.end())
			}
			d.Count = max(end-d.First, 0)
			if !yield(d) {
				return
			}
		}
	}
}

func (m *Model) orderedParts() (ordered []Part) {
	type distantPart struct {
		Part
		distance float64
	}
	var seeThrough []distantPart
	for _, part := range m.mesh.Parts {
		last := len(ordered) - 1
		switch {
		case part.Material.isSeeThrough():
			seeThrough = append(seeThrough, distantPart{part, m.middleOf(part).Sub(m.camera.Eye).Length()})
		case last >= 0 && ordered[last].Material == part.Material && ordered[last].end() == part.First:
			ordered[last].Count += part.Count
		default:
			ordered = append(ordered, part)
		}
	}
	slices.SortStableFunc(seeThrough, func(a, b distantPart) int { return cmp.Compare(b.distance, a.distance) })
	for _, part := range seeThrough {
		ordered = append(ordered, part.Part)
	}
	return ordered
}

func (m *Model) middleOf(part Part) (sum vec.Vector) {
	source := m.mesh.source
	indices, _ := source.Drawn()
	for _, i := range indices[min(part.First, len(indices)):min(part.end(), len(indices))] {
		sum = sum.Add(vec.Widen(source.Vertices[i].Position))
	}
	return sum.Scale(1 / float64(part.Count))
}
