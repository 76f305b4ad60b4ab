package stage

import (
	"cmp"
	"context"
	"fmt"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/internal/gpu/tessellate"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/raster"
)

// tessellatorOf joins the modes of the two shaders, either of which may state each.
func tessellatorOf(control, evaluation *lower.Shader) (config tessellate.Config, patchVertices int, err error) {
	a, b := &control.Modes, &evaluation.Modes
	domains := map[grammar.ExecutionMode]tessellate.Domain{
		grammar.ExecutionModeTriangles: tessellate.Triangles, grammar.ExecutionModeQuads: tessellate.Quads,
		grammar.ExecutionModeIsolines: tessellate.Isolines,
	}
	domain, hasDomain := domains[cmp.Or(b.Input, a.Input)]
	patchVertices = cmp.Or(a.Vertices, b.Vertices)
	if !hasDomain || patchVertices == 0 {
		return config, 0, fmt.Errorf(
			"%s: the tessellation shaders must state a domain and the number of vertices in a patch",
			evaluation.Entry.Module.Name)
	}
	config = tessellate.Config{
		Domain: domain, Clockwise: cmp.Or(b.Order, a.Order) == grammar.ExecutionModeVertexOrderCw,
		Points: a.Points || b.Points,
	}
	switch cmp.Or(b.Spacing, a.Spacing) {
	case grammar.ExecutionModeSpacingFractionalEven:
		config.Spacing = tessellate.FractionalEven
	case grammar.ExecutionModeSpacingFractionalOdd:
		config.Spacing = tessellate.FractionalOdd
	}
	return config, patchVertices, nil
}

func tessellatedKind(config tessellate.Config) raster.Kind {
	switch {
	case config.Points:
		return raster.Point
	case config.Domain == tessellate.Isolines:
		return raster.Line
	}
	return raster.Triangle
}

// A patchLayout is that of the memory in which tessellation control leaves a patch: the patch's own record, which
// starts with its tessellate.Levels, and then one for each of its vertices.
type patchLayout struct {
	own, each varyings
	vertices  int
}

func patchPlanOf(control *lower.Shader, vertices int) *patchLayout {
	l := &patchLayout{vertices: vertices}
	addLevels := func(which grammar.BuiltIn, n int) {
		for i := range n {
			l.own = append(l.own, varying{IsBuiltIn: true, BuiltIn: which, Component: i, Patch: true})
		}
	}
	addLevels(grammar.BuiltInTessLevelOuter, len(tessellate.Levels{}.Outer))
	addLevels(grammar.BuiltInTessLevelInner, len(tessellate.Levels{}.Inner))
	for _, word := range control.Writes {
		list := &l.each
		if word.Patch {
			list = &l.own
		}
		if !slices.Contains(*list, word) {
			*list = append(*list, word)
		}
	}
	return l
}

func (l *patchLayout) words() int { return l.own.stride() + l.vertices*l.each.stride() }

// record returns the names and the byte offset of the record of a patch, or of one of its vertices if that is set.
func (l *patchLayout) record(patch, vertex ir.Int) (varyings, ir.Int) {
	start := patch.MulConst(int32(4 * l.words()))
	if !ir.Value(vertex).Valid() {
		return l.own, start
	}
	vertex = vertex.MinU(vertex.Const(int32(l.vertices - 1)))
	return l.each, start.Add(vertex.MulConst(int32(4 * l.each.stride()))).AddConst(int32(4 * l.own.stride()))
}

type controlKey struct {
	program.Key
	inputs   string
	vertices int
}

// Control is the program of a tessellation control shader. A patch's invocations are neighbouring lanes of one strip.
type Control struct {
	recorded
	// PatchWords is the size of what it leaves for each patch.
	PatchWords int

	layout    *patchLayout
	lanesEach int
	stream    streamSlots
	patches   int
}

func recordControl(cache *program.Cache, key controlKey, inputs varyings) (*Control, error) {
	return program.Get(cache, key, func() (*Control, error) {
		b := cache.NewBuilder(key.Key)
		c := &Control{layout: patchPlanOf(b.Shader, key.vertices), lanesEach: 1 << bits.Len(uint(key.vertices-1))}
		// Invocations may race on their patch, and a fixed width makes even that come out the same on every engine.
		b.FixWidth(max(c.lanesEach, ir.MinWidth, orderedLanes(b.Shader, b.Options()), subgroupLanes(b)))
		reader := newStreamReader(b.Builder, inputs, c.lanesEach)
		patch := sharedPatch{c.layout, b.NewRegion(ir.RegionInfo{}), reader.primitive}
		var err error
		b.If(reader.invocation.LessU(b.Int(int32(key.vertices))), func() {
			_, err = lowerWith(b, lower.Config{Inputs: reader, Patch: patch, Lockstep: true})
		})
		c.PatchWords = c.layout.words()
		c.stream = reader.slots()
		c.patches = patch.memory.Slot()
		c.hold(b)
		return c, err
	})
}

func subgroupLanes(b *program.Builder) int {
	if b.Shader.Subgroups {
		return b.Options().SubgroupSize
	}
	return 0
}

type sharedPatch struct {
	layout *patchLayout
	memory ir.Region
	patch  ir.Int
}

func (p sharedPatch) locate(word lower.Word, vertex ir.Int) (offset ir.Int, exists bool) {
	names, record := p.layout.record(p.patch, vertex)
	i := slices.Index(names, word)
	return record.AddConst(int32(4 * i)), i >= 0
}

func (p sharedPatch) Load(word lower.Word, vertex ir.Int) ir.Int {
	if offset, exists := p.locate(word, vertex); exists {
		return p.memory.Load(offset)
	}
	return p.patch.Const(0)
}

func (p sharedPatch) Store(word lower.Word, vertex, bits ir.Int) {
	if offset, exists := p.locate(word, vertex); exists {
		p.memory.Store(offset, bits)
	}
}

// Run shades the patches of a stream, and returns their memory, for which it reuses that of patches.
func (c *Control) Run(
	ctx context.Context, m *interp.Machine, from Sources, stream *Stream, patches []uint32,
) ([]uint32, error) {
	patches = resized(patches, len(stream.Origins)*c.PatchWords)
	clear(patches)
	c.stream.bind(m, stream)
	m.Bind(c.patches, interp.Bytes(patches))
	return patches, c.run(ctx, m, from.Pipeline.Control, from.Bindings, len(stream.Origins)*c.lanesEach)
}

// Levels returns those of one of the patches that Run has left.
func (c *Control) Levels(patches []uint32, patch int) *tessellate.Levels {
	return (*tessellate.Levels)(unsafe.Pointer(&patches[patch*c.PatchWords:][:c.layout.own.stride()][0]))
}
