package frontend

import (
	"fmt"
	"slices"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/spirv"
)

// Link joins two stages as their languages would: HLSL's and Slang's varyings go by their semantics, and in Direct3D
// each stage has its own registers. Other stages come back as they are. With standIns, an input that matches no
// output is left unconnected; otherwise it is an error.
func Link(vertex, fragment *spirv.EntryPoint, standIns bool) (_, _ *spirv.EntryPoint, err error) {
	stages := []*spirv.EntryPoint{fragment, vertex} // the pixel shader keeps the slots that it has alone
	var patches [2]*patch
	for i, stage := range stages {
		if stage.Module.Follows(spirv.Semantics) {
			patches[i] = newPatch(stage.Module)
		}
	}
	if patches == [2]*patch{} {
		return vertex, fragment, nil
	}
	byDeclaration := vertex.Module.Follows(spirv.Direct3D) || fragment.Module.Follows(spirv.Direct3D)
	var resources []resource
	for i, stage := range stages {
		own := resourcesOf(patches[i], stage.Reflect(), byDeclaration)
		if patches[i] == nil {
			resources = append(own, resources...)
		} else {
			resources = append(resources, own...)
		}
	}
	assignSlots(resources)
	if patches[0] != nil {
		if err := linkVaryings(patches[0], vertex.Reflect(), fragment.Reflect(), standIns); err != nil {
			return nil, nil, err
		}
	}
	for i, p := range patches {
		if p == nil {
			continue
		}
		modules, err := spirv.Parse(p.Name, p.binary())
		if err != nil {
			return nil, nil, err
		}
		stages[i] = modules[0].EntryPoints[slices.Index(p.EntryPoints, stages[i])]
	}
	return stages[1], stages[0], nil
}

// linkVaryings moves each input of a fragment shader to the location of the output that has its semantic.
func linkVaryings(p *patch, vertex, fragment *spirv.Reflection, standIns bool) error {
	const maxLocations = 128
	locations, free := map[semantic]int{}, 0
	for _, out := range vertex.Outputs {
		if out.Location < 0 {
			continue
		}
		s := parseSemantic(out.Semantic)
		for i := 0; i < min(out.Type.Locations(), maxLocations) && out.Semantic != ""; i++ {
			locations[semantic{s.name, s.index + i}] = out.Location + i
		}
		free = max(free, out.Location+out.Type.Locations())
	}
	if !hasSemantics(vertex) { // such as GLSL, which has only locations to go by
		return nil
	}
	for _, in := range fragment.Inputs {
		free = max(free, in.Location+in.Type.Locations())
	}
	for _, in := range fragment.Inputs {
		if in.Semantic == "" || in.Location < 0 || in.Member >= 0 {
			continue
		}
		s := parseSemantic(in.Semantic)
		location, found := locations[s]
		for i := 1; i < in.Type.Locations() && found; i++ {
			found = locations[semantic{s.name, s.index + i}] == location+i
		}
		if !found && in.Used && !standIns {
			return fmt.Errorf("%s: entry point %q reads %q (%v), but the vertex shader has no output with that semantic",
				p.Name, fragment.Name, in.Name, s)
		}
		if !found {
			location, free = free, free+in.Type.Locations()
		}
		p.decorate(decoration{in.Variable.ID, -1, grammar.DecorationLocation}, uint32(location))
	}
	return nil
}

func hasSemantics(r *spirv.Reflection) bool {
	return slices.ContainsFunc(r.Outputs, func(v spirv.Varying) bool { return v.Semantic != "" })
}
