package job

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spvrun/spvrun/internal/bind/binding"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/texture"
)

// bindTextures binds those that name their slot, and then gives the rest to the free slots in order.
func (j *job) bindTextures() error {
	var loose []int
	for i, t := range j.Textures {
		if t.Slot == "" {
			loose = append(loose, i)
		} else if err := j.bindTexture(i, t.Slot); err != nil {
			return err
		}
	}
	free := j.freeSlots(len(loose), true)
	if len(free) < len(loose) || j.isShadertoy() {
		free = j.freeSlots(len(loose), false)
	}
	for n, i := range loose {
		if n >= len(free) {
			return fmt.Errorf("--tex %s: the shaders have no image slot left for it", j.Textures[i].Source)
		}
		if err := j.bindTexture(i, free[n]); err != nil {
			return err
		}
	}
	return j.blackenViewerTextures()
}

// freeSlots returns the first few image slots that have no texture.
func (j *job) freeSlots(want int, usedOnly bool) (free []string) {
	isWanted := func(v *spirv.Binding) bool { return binding.TakesTexture(v) && (v.Used || !usedOnly) }
	for _, v := range j.variables(isWanted) {
		for element := 0; len(free) < want && (v.Count == 0 || element < v.Count); element++ {
			r, err := j.lookup(v, element)
			if err != nil {
				break
			}
			slot := fmt.Sprintf("%s[%d]", binding.SlotOf(v), element)
			if r.Texture == nil && !slices.ContainsFunc(j.feeds, func(f feed) bool { return f.slot == v.Name }) {
				free = append(free, slot)
			}
		}
	}
	return free
}

func (j *job) bindTexture(i int, slot string) error {
	spec, tex := &j.Textures[i], j.textures[i]
	r, err := j.bindings.Lookup(slot)
	switch {
	case err != nil && spec.isOptional:
		return nil
	case err != nil:
	case spec.isGuess && binding.ViewType(r.Variable.Type.Image) != texture.Type2D:
		return nil
	case spec.from != nil:
		j.feeds = append(j.feeds, feed{r.Variable.Name, spec.from})
		return nil
	case spec.missing != "":
		return j.checkMissing(spec, r.Variable)
	case spec.Blank != nil && !binding.TakesTexture(r.Variable):
		err = fmt.Errorf("%q takes a %s, not an image", r.Variable.Name, r.Variable.Kind)
	case spec.Blank != nil:
		shape := spec.Blank.shape(binding.ViewType(r.Variable.Type.Image))
		tex, err = texture.New(cmp.Or(spec.Blank.Format, binding.FormatFor(r.Variable)), shape)
	case spec.isUpright:
	case j.isShadertoy():
		tex, err = asOnShadertoy(tex)
	case j.isViewer:
		tex, err = flipped(tex)
	}
	if err == nil && j.onlySamples(r.Variable) {
		err = j.firstFrame.time(func() (err error) {
			tex, err = tex.ForSampling()
			return err
		})
	}
	if err != nil {
		return fmt.Errorf("--tex %s: %w", spec.Source, err)
	}
	j.bindings.Texture(slot, tex)
	if err := j.blame("--tex", spec.Source); err != nil {
		return fmt.Errorf("%w%s", err, textureRemedy(r.Variable, tex.Shape()))
	}
	return nil
}

// onlySamples reports whether the shaders use an image variable, and have no storage image in its slot.
func (j *job) onlySamples(v *spirv.Binding) bool {
	storesThere := func(other *spirv.Binding) bool {
		return other.Set == v.Set && other.Binding == v.Binding && other.Type.Image.Storage
	}
	return v.Used && len(j.variables(storesThere)) == 0
}

func textureRemedy(v *spirv.Binding, given texture.Shape) string {
	switch {
	case !binding.TakesTexture(v):
		return ""
	case v.Type.Image.Multisampled && given.Samples == 1:
		return "; add ,samples=N after the file's name"
	case binding.ViewType(v.Type.Image).IsCube() && !given.Type.IsCube():
		return "; add ,cube after the name of a cross or panorama"
	}
	return ""
}

// shape returns the shape that the blank image has as a type of texture, or as an array of that.
func (b *Blank) shape(kind texture.Type) texture.Shape {
	shape := texture.Shape{Type: kind, Width: b.Size[0], Height: max(b.Size[1], 1), Depth: 1, Layers: 1, Levels: 1}
	third := max(b.Size[2], 1)
	switch {
	case kind == texture.Type1DArray:
		shape.Height, shape.Layers = 1, max(shape.Height, third)
	case kind == texture.Type3D:
		shape.Depth = third
	case kind.IsCube():
		shape.Height = cmp.Or(b.Size[1], b.Size[0])
		shape.Layers = cubeFaces * third
	default:
		shape.Layers = third
	}
	if third > 1 {
		arrays := map[texture.Type]texture.Type{
			texture.Type2D:   texture.Type2DArray,
			texture.TypeCube: texture.TypeCubeArray,
		}
		shape.Type = cmp.Or(arrays[kind], kind)
	}
	if b.Mips {
		shape.Levels = shape.MaxLevels()
	}
	return shape
}

// asOnShadertoy returns a texture the right way up, and with mips, which that site's channels have by default.
func asOnShadertoy(t *texture.Texture) (*texture.Texture, error) {
	t, err := flipped(t)
	shape := t.Shape()
	if err != nil || shape.Levels > 1 || shape.Samples > 1 || t.Format().IsInteger() {
		return t, err
	}
	return t.WithMips()
}

// flipped returns a 2D texture upside down, since v runs upwards in WebGL. Any other is returned as it is.
func flipped(t *texture.Texture) (*texture.Texture, error) {
	shape := t.Shape()
	if shape.Type != texture.Type2D {
		return t, nil
	}
	turned, err := t.Convert(t.Format())
	for level := 0; level < shape.Levels && err == nil; level++ {
		width, _, _ := shape.Size(level)
		rows := slices.Collect(slices.Chunk(turned.Bytes(level), width*t.Format().Size()))
		slices.Reverse(rows)
		err = turned.SetBytes(level, slices.Concat(rows...))
	}
	return turned, err
}
