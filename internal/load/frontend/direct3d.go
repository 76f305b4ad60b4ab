package frontend

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/spirv"
)

// noteSemantics gives each resource its register and a slot of its own, and each varying the semantic that links it.
func (j *job) noteSemantics(p *patch, entry *spirv.EntryPoint) {
	p.note(spirv.TransposedMatrices)
	p.note(spirv.Semantics)
	p.addExtension("SPV_GOOGLE_hlsl_functionality1")
	r := entry.Reflect()
	resources := resourcesOf(p, r, false)
	for _, resource := range resources {
		label := decoration{resource.Variable.ID, whole, grammar.DecorationUserSemantic}
		p.decorate(label, grammar.EncodeString(resource.register.String())...)
	}
	assignSlots(resources)

	code := j.source.code()
	pinned := pinnedSemantics(code)
	for i, v := range slices.Concat(r.Inputs, r.Outputs) {
		if i < len(r.Inputs) && v.Semantic == "" { // glslang forgets those of a patch's control points
			v.Semantic = controlPointSemantic(code, j.Entry, v.Name[strings.LastIndex(v.Name, ".")+1:])
		}
		if v.Semantic == "" || v.BuiltIn != "" || v.Member >= 0 {
			continue
		}
		label := decoration{v.Variable.ID, whole, grammar.DecorationUserSemantic}
		s := parseSemantic(v.Semantic)
		if r.Stage != spirv.Vertex && i < len(r.Inputs) && slices.Contains(pinned[s], v.Location) {
			p.undecorate(label) // the source asks to be linked by location
			continue
		}
		s.index += flattenedElement(v.Name) * v.Type.Locations()
		p.decorate(label, grammar.EncodeString(s.String())...)
	}
}

var errWrongStage = errors.New("is for another stage")

// checkStage refuses a function whose outputs are those of another stage, which glslang compiles without a word.
func checkStage(r *spirv.Reflection) error {
	for _, out := range r.Outputs {
		shown := stageOfSemantics(nil, []string{strings.ToUpper(out.Semantic)})
		if shown != "" && (shown == spirv.Fragment) != (r.Stage == spirv.Fragment) {
			return fmt.Errorf("%s writes %s, and so %w than the %s stage", r.Name, out.Semantic, errWrongStage, r.Stage)
		}
	}
	return nil
}

// checkLocations refuses what glslang makes of an array that has [[vk::location]], or is in a patch.
func (j *job) checkLocations(r *spirv.Reflection) error {
	for _, list := range [][]spirv.Varying{r.Inputs, r.Outputs} {
		names := map[[3]int]string{}
		for _, v := range list {
			place := [3]int{v.Location, v.Component, v.Index}
			if other, isTaken := names[place]; isTaken && v.Location >= 0 {
				return fmt.Errorf("%s gave location %d to both %s and %s; compile this with dxc",
					j.used.name, v.Location, other, v.Name)
			}
			names[place] = v.Name
		}
	}
	return nil
}

// flattenedElement returns the index in a name such as "in.uv[1]". glslang makes a variable of each element of
// an array, and gives all of them the semantic of the first.
func flattenedElement(name string) int {
	index, _ := strconv.Atoi(strings.TrimSuffix(name[strings.LastIndex(name, "[")+1:], "]")) // none is 0
	return index
}

// followDirect3D undoes what the compilers change of HLSL to suit Vulkan.
func (j *job) followDirect3D(p *patch, entry *spirv.EntryPoint) {
	p.note(spirv.Direct3D)
	if position := builtIn(entry, grammar.StorageClassInput, grammar.BuiltInFragCoord); position != nil {
		p.invertW(position)
	}
	if j.used.name != "slangc" { // which does this by itself
		p.countFromZero(entry)
	}
	if j.used.isGlslang() && !j.source.Mentions("vk", ":", ":", "offset") {
		p.packStructuredBuffers(entry)
	}
}

// mendArithmetic undoes GLSL's rules, which glslang gives to HLSL too. There, a remainder has the sign of the
// dividend, and min, max and clamp pass over a NaN.
func (p *patch) mendArithmetic() {
	remainders := map[grammar.Op]grammar.Op{grammar.OpFMod: grammar.OpFRem, grammar.OpSMod: grammar.OpSRem}
	extremes := map[grammar.GLSL]grammar.GLSL{
		grammar.GLSLFMin: grammar.GLSLNMin, grammar.GLSLFMax: grammar.GLSLNMax, grammar.GLSLFClamp: grammar.GLSLNClamp,
	}
	for i := range p.Instructions {
		in := &p.Instructions[i]
		op, args := remainders[in.Op], in.Args
		if in.Op == grammar.OpExtInst && p.Text(in.ID(0)) == spirv.SetGLSL && extremes[grammar.GLSL(args[1])] != 0 {
			op, args = in.Op, slices.Clone(args)
			args[1] = uint32(extremes[grammar.GLSL(args[1])])
		}
		if op != 0 {
			p.replace(in, encode(op, append([]uint32{uint32(in.Type.ID), uint32(in.Result)}, args...)...))
		}
	}
}

// invertW gives a pixel's SV_Position the w of clip space. FragCoord has its reciprocal.
func (p *patch) invertW(position *spirv.Variable) {
	const w = 3
	scalar := uint32(position.Type.Scalar().ID)
	one := p.newFloat(position.Type.Scalar(), 1)
	p.loads(position, func(load *spirv.Instruction, part int) {
		code, loaded := p.loadAs(load)
		switch part {
		case w:
			p.replace(load, code, encode(grammar.OpFDiv, scalar, uint32(load.Result), one, loaded))
		case whole:
			reciprocal, inverted := p.newID(), p.newID()
			p.replace(load, code,
				encode(grammar.OpCompositeExtract, scalar, reciprocal, loaded, w),
				encode(grammar.OpFDiv, scalar, inverted, one, reciprocal),
				encode(grammar.OpCompositeInsert, uint32(load.Type.ID), uint32(load.Result), inverted, loaded, w))
		}
	})
}

// countFromZero takes a draw's first vertex and instance off SV_VertexID and SV_InstanceID.
func (p *patch) countFromZero(entry *spirv.EntryPoint) {
	var added []uint32
	for _, pair := range [][2]grammar.BuiltIn{
		{grammar.BuiltInVertexIndex, grammar.BuiltInBaseVertex},
		{grammar.BuiltInInstanceIndex, grammar.BuiltInBaseInstance},
	} {
		index := builtIn(entry, grammar.StorageClassInput, pair[0])
		if index == nil || builtIn(entry, grammar.StorageClassInput, pair[1]) != nil {
			continue
		}
		base, integer := p.newID(), uint32(index.Type.ID)
		p.declare(encode(grammar.OpVariable, uint32(p.TypeOf(index.ID).ID), base, uint32(grammar.StorageClassInput)))
		p.decorate(decoration{spirv.ID(base), whole, grammar.DecorationBuiltIn}, uint32(pair[1]))
		p.loads(index, func(load *spirv.Instruction, _ int) {
			code, loaded := p.loadAs(load)
			first := p.newID()
			p.replace(load, code,
				encode(grammar.OpLoad, integer, first, base),
				encode(grammar.OpISub, integer, uint32(load.Result), loaded, first))
		})
		added = append(added, base)
	}
	if len(added) > 0 {
		p.addCapability(grammar.CapabilityDrawParameters)
		p.addExtension("SPV_KHR_shader_draw_parameters")
		in := p.first(func(in *spirv.Instruction) bool { return in.Op == grammar.OpEntryPoint })
		p.replace(in, encode(in.Op, slices.Concat(in.Args, added)...))
	}
}

// packStructuredBuffers lays their elements out as C would. glslang pads them as GLSL's std430 does.
func (p *patch) packStructuredBuffers(entry *spirv.EntryPoint) {
	packer := packer{p, map[*spirv.Type]extent{}}
	for _, b := range entry.Reflect().Bindings {
		if b.Kind == spirv.StorageBuffer && len(b.Type.Members) == 1 &&
			b.Type.Members[0].Type.Kind == spirv.RuntimeArray {
			packer.pack(b.Type)
		}
	}
}

type packer struct {
	*patch
	packed map[*spirv.Type]extent
}

type extent struct{ size, alignment int }

func (e extent) roundedUp(offset int) int {
	return (offset + e.alignment - 1) / e.alignment * e.alignment
}

func (p packer) pack(t *spirv.Type) extent {
	e, done := p.packed[t]
	if done {
		return e
	}
	switch t.Kind {
	case spirv.Vector, spirv.Matrix:
		e = p.pack(t.Elem)
		e.size *= t.Len
	case spirv.Array, spirv.RuntimeArray:
		e = p.pack(t.Elem)
		p.decorate(decoration{t.ID, whole, grammar.DecorationArrayStride}, uint32(max(e.size, 1)))
		e.size *= t.Len
	case spirv.Struct:
		e = p.packStruct(t)
	default:
		e.size = max(t.Width/8, 1)
		e.alignment = e.size
	}
	p.packed[t] = e
	return e
}

func (p packer) packStruct(t *spirv.Type) extent {
	total := extent{alignment: 1}
	for i, member := range t.Members {
		e := p.pack(member.Type)
		offset := e.roundedUp(total.size)
		p.decorate(decoration{t.ID, i, grammar.DecorationOffset}, uint32(offset))
		matrix := member.Type.Innermost()
		if matrix.Kind == spirv.Matrix {
			components := matrix.Elem.Len
			if member.RowMajor {
				components = matrix.Len
			}
			p.decorate(decoration{t.ID, i, grammar.DecorationMatrixStride}, uint32(components*e.alignment))
		}
		total = extent{offset + e.size, max(total.alignment, e.alignment)}
	}
	total.size = total.roundedUp(total.size)
	return total
}
