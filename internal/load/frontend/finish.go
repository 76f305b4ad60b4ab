package frontend

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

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

// restoreDebugInfo puts the user's own names, paths and texts in place of those that the compiler was given.
func (j *job) restoreDebugInfo(p *patch) {
	restored := false // the text of the latest OpSource
	for i := range p.Instructions {
		in := &p.Instructions[i]
		switch in.Op {
		case grammar.OpName:
			p.restoreName(in, 1)
		case grammar.OpMemberName:
			p.restoreName(in, 2)
		case grammar.OpString:
			f := j.source.copyNamed(p.Text(in.Result))
			if f != nil && f != j.source.files[0] {
				name := encodeString(j.source.relativePath(f))
				p.replace(in, encode(in.Op, append([]uint32{uint32(in.Result)}, name...)...))
			}
		case grammar.OpSource:
			restored = len(in.Args) > 3 && p.restoreText(in, j.source.copyNamed(p.Text(in.ID(2))))
		case grammar.OpSourceContinued:
			if restored {
				p.replace(in)
			}
		}
	}
}

func (p *patch) restoreName(in *spirv.Instruction, at int) {
	name := decodeString(in.Args[at:])
	if strings.Contains(name, renamedSuffix) {
		restored := encodeString(strings.ReplaceAll(name, renamedSuffix, ""))
		p.replace(in, encode(in.Op, slices.Concat(in.Args[:at], restored)...))
	}
}

func (p *patch) restoreText(source *spirv.Instruction, f *file) bool {
	if f == nil {
		return false
	}
	const longest = 4*math.MaxUint16 - 32 // bytes in one instruction
	var code [][]uint32
	op, head := grammar.OpSource, source.Args[:3]
	for part := range slices.Chunk([]byte(strings.ReplaceAll(f.text, "\x00", " ")+"\n"), longest) {
		code = append(code, encode(op, slices.Concat(head, encodeString(string(part)))...))
		op, head = grammar.OpSourceContinued, nil
	}
	p.replace(source, code...)
	return true
}

// copyNamed returns the file whose copy a compiler's path leads to, or nil.
func (s *Source) copyNamed(path string) *file {
	for _, f := range s.files {
		if f.name == filepath.Base(path) {
			return f
		}
	}
	return nil
}

func (s *Source) relativePath(f *file) string {
	if path, err := filepath.Rel(filepath.Dir(s.Path), f.path); err == nil && !f.virtual {
		return filepath.ToSlash(path)
	}
	return f.path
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

func (p *patch) newFloat(t *spirv.Type, x float32) uint32 {
	id := p.newID()
	p.declare(encode(grammar.OpConstant, uint32(t.ID), id, math.Float32bits(x)))
	return id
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
