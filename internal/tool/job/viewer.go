package job

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/spvrun/spvrun/internal/bind/binding"
	"github.com/spvrun/spvrun/internal/bind/marshal"
	"github.com/spvrun/spvrun/internal/load/toy"
	"github.com/spvrun/spvrun/spirv"
)

// planViewer gives a shader of glslViewer's its textures as u_tex0 and so on, and a pass for each of its buffers.
// The same source draws u_buffer0 under the macro BUFFER_0, and u_doubleBuffer0 under DOUBLE_BUFFER_0.
func (j *job) planViewer(f *shaderFile) {
	const mostBuffers = 16
	j.ownSpec()
	loose := 0
	for i := range j.Textures {
		t := &j.Textures[i]
		name := fmt.Sprint("u_tex", loose)
		if t.Slot == "" && f.source.Mentions(name) {
			t.Slot = name
			loose++
		}
		if t.Load != nil {
			t.Load = sync.OnceValues(t.Load)
		}
	}
	for _, kind := range []Pair{{"u_buffer", "BUFFER_"}, {"u_doubleBuffer", "DOUBLE_BUFFER_"}} {
		for i := range mostBuffers {
			name, macro := fmt.Sprint(kind.Name, i), fmt.Sprint(kind.Value, i)
			if !f.source.Mentions(name) || !f.source.Mentions(macro) {
				continue
			}
			p, variant := j.addPass(name), *f
			variant.options.Defines = append(slices.Clip(f.options.Defines), macro)
			variant.options.Toy.IsViewerBuffer, variant.options.Toy.HasVertexStage = true, false
			p.shaders = []*shaderFile{&variant}
			p.sizeFromComment(f.data)
			j.Textures = append(j.Textures, Texture{Slot: name, Source: name, toyInput: toyInput{from: p}})
			if !slices.ContainsFunc(j.Samplers, func(s Sampler) bool { return s.Slot == "" }) {
				j.Samplers = slices.Insert(j.Samplers, 0, Sampler{name, toy.BufferSampler()})
			}
		}
	}
	mayLack := func(path string) bool {
		name, _ := marshal.Head(path)
		return j.earlier != nil && f.source.Mentions(name)
	}
	for i := range j.Textures {
		j.Textures[i].isOptional = mayLack(j.Textures[i].Slot)
	}
	for _, each := range j.withPasses() {
		each.isViewer, each.mayLack, each.Textures, each.Samplers = true, mayLack, j.Textures, j.Samplers
	}
}

// sizeFromComment obeys a size or a scale after the buffer's declaration, as in "u_buffer0; // 512x512".
func (j *job) sizeFromComment(source []byte) {
	match := regexp.MustCompile(j.name + `\s*;[ \t]*//[ \t]*(?:(\d{1,5})x(\d{1,5})|(\d*\.\d+))`).FindSubmatch(source)
	switch {
	case match == nil:
	case match[3] != nil:
		j.scale, _ = strconv.ParseFloat(string(match[3]), 64) // the pattern lets only numbers through
	default:
		j.buffer.Size[0], _ = strconv.Atoi(string(match[1]))
		j.buffer.Size[1], _ = strconv.Atoi(string(match[2]))
	}
}

// blackenViewerTextures lets a shader run without a texture whose size it asks for. That is how it finds out that
// there is none, and so the size stays zero.
func (j *job) blackenViewerTextures() error {
	for _, v := range j.variables(func(v *spirv.Binding) bool {
		return j.isViewer && v.Used && binding.TakesTexture(v)
	}) {
		r, err := j.lookup(v, 0)
		if err != nil || r.Texture != nil || j.Options.StandIns || j.looseUniform(v.Name+"Resolution") == nil {
			continue
		}
		black, err := toy.Nothing()
		if err != nil {
			return err
		}
		j.bindings.Texture(v.Name, black)
		j.absent = append(j.absent, v.Name)
		if j.name == "" {
			j.note("%s has no texture, and reads as black; --tex gives it one", v.Name)
		}
	}
	return j.bindings.Err()
}
