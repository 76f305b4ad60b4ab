package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/internal/load/frontend"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/state"
)

// conventions is what a graphics pipeline owes to the languages of its shaders.
type conventions struct {
	flipsY bool // the vertex shader negates the y that its source wrote
	// A Shadertoy and its kin are told about their target, and their uniforms start as zeros.
	wantsTarget bool
	looseBlocks []string
}

// link analyzes the stages that are not nil, once they are joined as their languages would join them.
func link(shaders []*Shader, kinds []spirv.Stage, standIns bool) (all []*lower.Shader, err error) {
	var compiled []*Shader
	var entries []*spirv.EntryPoint
	for i, shader := range shaders {
		if shader == nil {
			continue
		}
		shader, entry, err := shader.resolve(kinds[i])
		if err != nil {
			return nil, err
		}
		compiled, entries = append(compiled, shader), append(entries, entry)
	}
	if entries, err = frontend.Link(entries, standIns); err != nil {
		return nil, err
	}
	for i, entry := range entries {
		analyzed, err := compiled[i].specialize(entry)
		if err != nil {
			return nil, err
		}
		all = append(all, analyzed)
	}
	return all, nil
}

func conventionsOf(vertex *spirv.Module, stages []*spirv.Reflection) conventions {
	isLastBeforeRaster := len(stages) == 1 || stages[1].Stage == spirv.Fragment
	c := conventions{flipsY: isLastBeforeRaster && vertex.Follows(spirv.FlippedY)}
	last := stages[len(stages)-1]
	c.wantsTarget = slices.ContainsFunc(last.Bindings, func(b spirv.Binding) bool {
		return b.Used && b.Type.Name == frontend.TargetBlock
	})
	for _, b := range last.Bindings {
		if strings.HasPrefix(b.Type.Name, frontend.LooseBlockPrefix) {
			c.looseBlocks = append(c.looseBlocks, b.Type.Name)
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

// describeTarget fills in the block in which a Shadertoy and its kin learn about their target.
func describeTarget(b *Bindings, t *state.Target) {
	first := t.DepthStencil.Texture
	if len(t.Colors) > 0 && t.Colors[0].Texture != nil {
		first = t.Colors[0].Texture
	}
	shape, format := first.Shape(), first.Format()
	holdsFloats := strings.Contains(format.String(), "FLOAT")
	b.Set(frontend.TargetBlock, []any{cmp.Or(t.Width, shape.Width), cmp.Or(t.Height, shape.Height), holdsFloats})
}
