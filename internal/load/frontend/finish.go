package frontend

import (
	"cmp"
	"fmt"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/spirv"
)

// finish gives a compiler's output the meaning that the source has in its own language.
func (j *job) finish(binary []byte) ([]byte, error) {
	wasEdited := j.dialect != Plain || len(j.source.files) > 1
	if j.Language == GLSL && !wasEdited || j.Entry == "" {
		return binary, nil
	}
	modules, err := spirv.Parse("the output of "+j.used.name, binary)
	if err != nil {
		return nil, err
	}
	if len(modules) != 1 || len(modules[0].EntryPoints) != 1 {
		return nil, fmt.Errorf("%s did not write one module with one entry point", j.used.name)
	}
	p, entry := newPatch(modules[0]), modules[0].EntryPoints[0]
	if wasEdited {
		j.restoreDebugInfo(p)
	}
	if j.dialect != Plain {
		p.zeroMarked(!j.Toy.IsUnchecked)
	}
	if j.Language == HLSL || j.Language == Slang {
		r := entry.Reflect()
		if err := cmp.Or(checkStage(r), j.checkLocations(r)); err != nil {
			return nil, err
		}
		j.noteSemantics(p, entry)
	}
	if j.Language == HLSL && j.used.isGlslang() {
		p.mendArithmetic()
	}
	if j.Language == HLSL && !j.ForVulkan {
		j.followDirect3D(p, entry)
	}
	pointsUp := j.Language == WGSL || j.Language == HLSL && !j.ForVulkan
	if pointsUp && j.Stage != spirv.Fragment && j.Stage != spirv.Compute {
		p.flipY(entry)
		p.note(spirv.FlippedY)
	}
	if j.used.name == "tint" {
		p.fixDepthRange(entry)
	}
	return p.binary(), nil
}

// builtIn returns the variable that is a built-in of an entry point, or nil.
func builtIn(entry *spirv.EntryPoint, storage grammar.StorageClass, which grammar.BuiltIn) *spirv.Variable {
	for _, v := range entry.Interface {
		if found, ok := v.Decorations.BuiltIn(); ok && found == which && v.Storage == storage {
			return v
		}
	}
	return nil
}

// flipY makes a stage negate y as it gives each vertex out. In Direct3D and WebGPU y points up, and in Vulkan down.
func (p *patch) flipY(entry *spirv.EntryPoint) {
	position := builtIn(entry, grammar.StorageClassOutput, grammar.BuiltInPosition)
	if position == nil || position.Type.Kind != spirv.Vector { // a control shader's is an array
		return
	}
	var exits []*spirv.Instruction
	for i := range p.Instructions {
		in := &p.Instructions[i]
		if in.Op == grammar.OpEmitVertex || in.Op == grammar.OpEmitStreamVertex {
			exits = append(exits, in)
		}
	}
	for _, block := range entry.Function.Blocks {
		if block.Terminator.Op == grammar.OpReturn && entry.Stage() != spirv.Geometry {
			exits = append(exits, block.Terminator)
		}
	}
	vector := uint32(position.Type.ID)
	scalar := uint32(position.Type.Elem.ID)
	pointer := uint32(position.ID)
	for _, exit := range exits {
		written, y, negated, flipped := p.newID(), p.newID(), p.newID(), p.newID()
		p.insertBefore(exit,
			encode(grammar.OpLoad, vector, written, pointer),
			encode(grammar.OpCompositeExtract, scalar, y, written, 1),
			encode(grammar.OpFNegate, scalar, negated, y),
			encode(grammar.OpCompositeInsert, vector, flipped, negated, written, 1),
			encode(grammar.OpStore, pointer, flipped))
	}
}

// fixDepthRange serves Tint, which clamps frag_depth to a range that it expects in the last two push constants.
// They become 0 and 1. The rasterizer clamps to the viewport's range by itself.
func (p *patch) fixDepthRange(entry *spirv.EntryPoint) {
	push := entry.Reflect().PushConstants
	depth := builtIn(entry, grammar.StorageClassOutput, grammar.BuiltInFragDepth)
	if depth == nil || push == nil || len(push.Type.Members) < 2 {
		return
	}
	first := len(push.Type.Members) - 2
	p.loads(push.Variable, func(load *spirv.Instruction, member int) {
		if member < first || load.Type.Kind != spirv.Float {
			return
		}
		bound := p.newFloat(load.Type, float32(member-first))
		p.replace(load, encode(grammar.OpCopyObject, uint32(load.Type.ID), uint32(load.Result), bound))
		p.replace(p.Def(load.ID(0)))
	})
}
