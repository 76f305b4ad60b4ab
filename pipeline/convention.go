package pipeline

import (
	"cmp"
	"image"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/internal/bind/binding"
	"github.com/spvrun/spvrun/internal/bind/marshal"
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
	block, member string
	components    int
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
				c.resolutions = append(c.resolutions, resolution{b.Type.Name, m.Name, m.Type.Len})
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

// A targetMemory is where one draw of a Shadertoy or its kin reads about its target. No other draw has these bytes,
// so a pass fills them in each time that it runs.
type targetMemory struct {
	description boundValue
	resolutions []boundValue
}

// A boundValue is a place in the bytes of a block.
type boundValue struct {
	marshal.Place
	block []byte
}

// resolveForTarget freezes the resources of a Shadertoy or its kin. A resolution that is zero stands for the target's
// size.
func (c *conventions) resolveForTarget(t *binding.Table) (bound *descriptor.Bindings, m targetMemory, err error) {
	unset := slices.DeleteFunc(slices.Clone(c.resolutions), func(r resolution) bool { return r.isSet(t) })
	if err := detach(t, unset); err != nil {
		return nil, m, err
	}
	if m.description, err = locate(t, frontend.TargetBlock, ""); err != nil {
		return nil, m, err
	}
	m.resolutions = make([]boundValue, len(unset))
	for i, r := range unset {
		if m.resolutions[i], err = locate(t, r.block, r.member); err != nil {
			return nil, m, err
		}
	}
	if bound, err = t.Resolve(len(t.Interface().Layout().Sets)); err != nil {
		return nil, m, err
	}
	return bound, m, detach(t, unset)
}

// detach gives the table bytes of its own for what a pass fills in: setting a value copies a block that is shared.
func detach(t *binding.Table, unset []resolution) error {
	err := t.SetValue(frontend.TargetBlock, struct{}{})
	for _, r := range unset {
		err = cmp.Or(err, t.SetValue(r.path(), make([]int, r.components)))
	}
	return err
}

func locate(t *binding.Table, block, member string) (boundValue, error) {
	variable, data, _, err := t.Lookup(block)
	if err != nil {
		return boundValue{}, err
	}
	place, err := marshal.Root(variable.Layout).Find(member)
	return boundValue{place, data}, err
}

func (m *targetMemory) fill(target *state.Target, size image.Point) error {
	first := target.DepthStencil.Texture
	if len(target.Colors) > 0 && target.Colors[0].Texture != nil {
		first = target.Colors[0].Texture
	}
	holdsFloats := strings.Contains(first.Format().String(), "FLOAT")
	err := m.description.set([]any{size.X, size.Y, holdsFloats})
	for _, r := range m.resolutions {
		err = cmp.Or(err, r.set([]int{size.X, size.Y, 1}[:r.Type.Len]))
	}
	return err
}

func (s boundValue) set(value any) error {
	_, err := s.Store(s.block, value) // the block has room, so it is changed in place
	return err
}

func (r resolution) path() string { return r.block + "." + r.member }

func (r resolution) isSet(t *binding.Table) bool {
	var size []float64
	err := t.Value(r.path(), &size) // it fails where the block has no buffer yet
	return err == nil && slices.Max(size) != 0
}
