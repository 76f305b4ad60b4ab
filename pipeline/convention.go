package pipeline

import (
	"cmp"
	"slices"
	"strings"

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
}

// link returns two stages that have been joined as their languages would join them.
func link(vertex, fragment *Shader, standIns bool) (_, _ *Shader, err error) {
	if vertex == nil || fragment == nil {
		return vertex, fragment, nil
	}
	vertex, from, err := vertex.resolve(spirv.Vertex)
	if err != nil {
		return nil, nil, err
	}
	fragment, to, err := fragment.resolve(spirv.Fragment)
	if err != nil {
		return nil, nil, err
	}
	if from, to, err = frontend.Link(from, to, standIns); err != nil {
		return nil, nil, err
	}
	return vertex.withOnly(from), fragment.withOnly(to), nil
}

func (s *Shader) withOnly(entry *spirv.EntryPoint) *Shader {
	return &Shader{modules: []*spirv.Module{entry.Module}, entry: entry.Name, constants: s.constants}
}

func conventionsOf(vertex *spirv.Module, last *spirv.Reflection) conventions {
	c := conventions{flipsY: vertex.Follows(spirv.FlippedY)}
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
