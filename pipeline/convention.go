package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/internal/bind/binding"
	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/load/frontend"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/state"
)

// conventions is what a graphics pipeline owes to the languages of its shaders.
type conventions struct {
	flipsY bool // the vertex shader negates the y that its source wrote
	// A Shadertoy and its kin are told about their target, and their uniforms start as zeros.
	wantsTarget bool
	looseBlocks []string
	resolutions []resolution
}

// A resolution is a uniform in which a host gives the size of the picture.
type resolution struct {
	path       string
	components int
}

func conventionsOf(vertex *spirv.Module, stages []*spirv.Reflection) conventions {
	isLastBeforeRaster := len(stages) == 1 || stages[1].Stage == spirv.Fragment
	c := conventions{flipsY: isLastBeforeRaster && vertex.Follows(spirv.FlippedY)}
	last := stages[len(stages)-1]
	c.wantsTarget = slices.ContainsFunc(last.Bindings, func(b spirv.Binding) bool {
		return b.Used && b.Type.Name == frontend.TargetBlock
	})
	for _, b := range last.Bindings {
		isLoose := strings.HasPrefix(b.Type.Name, frontend.LooseBlockPrefix)
		if isLoose {
			c.looseBlocks = append(c.looseBlocks, b.Type.Name)
		}
		for _, m := range b.Type.Members {
			isResolution := m.Name == "iResolution" || m.Name == "u_resolution"
			fits := m.Type.Kind == spirv.Vector && m.Type.Elem.Kind == spirv.Float && m.Type.Len <= 3
			if isResolution && fits && (isLoose || b.Type.Name == frontend.ShadertoyBlock) {
				c.resolutions = append(c.resolutions, resolution{b.Type.Name + "." + m.Name, m.Type.Len})
			}
		}
	}
	return c
}

// start gives new bindings what OpenGL would.
func (c *conventions) start(b *Bindings) *Bindings {
	for _, name := range c.looseBlocks {
		b.Set(name, struct{}{})
	}
	return b
}

// resolveForTarget tells a Shadertoy or its kin about the target, and freezes its resources. A resolution that is
// zero is the target's size for this draw alone, so that the next may have another target.
func (c *conventions) resolveForTarget(t *binding.Table, target *state.Target) (*descriptor.Bindings, error) {
	first := target.DepthStencil.Texture
	if len(target.Colors) > 0 && target.Colors[0].Texture != nil {
		first = target.Colors[0].Texture
	}
	width := cmp.Or(target.Width, first.Shape().Width)
	height := cmp.Or(target.Height, first.Shape().Height)
	holdsFloats := strings.Contains(first.Format().String(), "FLOAT")
	err := t.SetValue(frontend.TargetBlock, []any{width, height, holdsFloats})

	unset := slices.DeleteFunc(slices.Clone(c.resolutions), func(r resolution) bool { return r.isSet(t) })
	for _, r := range unset {
		err = cmp.Or(err, r.set(t, [3]int{width, height, 1}))
	}
	if err != nil {
		return nil, err
	}
	bound, err := t.Resolve(len(t.Interface().Layout().Sets))
	for _, r := range unset {
		err = cmp.Or(err, r.set(t, [3]int{}))
	}
	return bound, err
}

func (r resolution) isSet(t *binding.Table) bool {
	var size []float64
	err := t.Value(r.path, &size) // it fails where the block has no buffer yet
	return err == nil && slices.Max(size) != 0
}

func (r resolution) set(t *binding.Table, size [3]int) error {
	return t.SetValue(r.path, size[:r.components])
}
