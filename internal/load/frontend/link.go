package frontend

import (
	"fmt"
	"slices"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/spirv"
)

// Link joins the stages of a pipeline, given in the order in which they run, as their languages would. HLSL's and
// Slang's varyings go by their semantics, in Direct3D each stage has its own registers, and only the last stage before
// rasterization turns y. Stages that need none of that come back as they are.
// With standIns, an input that matches no output is left unconnected; otherwise it is an error.
func Link(stages []*spirv.EntryPoint, standIns bool) ([]*spirv.EntryPoint, error) {
	patches := make([]*patch, len(stages))
	hasSemantics := func(e *spirv.EntryPoint) bool { return e.Module.Follows(spirv.Semantics) }
	for i, stage := range stages {
		flipsTooEarly := stage.Module.Follows(spirv.FlippedY) && i+1 < len(stages) &&
			stages[i+1].Stage() != spirv.Fragment
		if hasSemantics(stage) || flipsTooEarly {
			patches[i] = newPatch(stage.Module)
		}
		if flipsTooEarly {
			patches[i].flipY(stage) // back again
		}
		if hasSemantics(stage) && i > 0 {
			if err := linkVaryings(patches[i], stages[i-1].Reflect(), stage.Reflect(), standIns); err != nil {
				return nil, err
			}
		}
	}
	if slices.ContainsFunc(stages, hasSemantics) {
		linkResources(stages, patches)
	}
	linked := slices.Clone(stages)
	for i, p := range patches {
		if p == nil {
			continue
		}
		modules, err := spirv.Parse(p.Name, p.binary())
		if err != nil {
			return nil, err
		}
		linked[i] = modules[0].EntryPoints[slices.Index(p.EntryPoints, stages[i])]
	}
	return linked, nil
}

// linkResources lets stages without registers keep their slots, and then the later stages before the earlier.
func linkResources(stages []*spirv.EntryPoint, patches []*patch) {
	isDirect3D := slices.ContainsFunc(stages, func(e *spirv.EntryPoint) bool {
		return e.Module.Follows(spirv.Direct3D)
	})
	var fixed, movable []resource
	for i, stage := range slices.Backward(stages) {
		if stage.Module.Follows(spirv.Semantics) {
			movable = append(movable, resourcesOf(patches[i], stage.Reflect(), isDirect3D)...)
		} else {
			fixed = append(fixed, resourcesOf(nil, stage.Reflect(), isDirect3D)...)
		}
	}
	assignSlots(append(fixed, movable...))
}

// span counts the locations of a varying. One that has an element for each vertex takes those of one element.
func span(v spirv.Varying, isPerVertex bool) int {
	const most = 128
	t := v.Type
	if isPerVertex && t.Kind == spirv.Array && !v.Variable.Decorations.Has(grammar.DecorationPatch) {
		t = t.Elem
	}
	return min(t.Locations(), most)
}

// linkVaryings moves each input of a stage to the location of the output that has its semantic.
func linkVaryings(p *patch, from, to *spirv.Reflection, standIns bool) error {
	if !slices.ContainsFunc(from.Outputs, func(v spirv.Varying) bool { return v.Semantic != "" }) {
		return nil // such as GLSL, which has only locations to go by
	}
	locations, free := map[semantic]int{}, 0
	for _, out := range from.Outputs {
		s := parseSemantic(out.Semantic)
		count := span(out, from.Stage == spirv.TessellationControl)
		for i := 0; i < count && out.Semantic != "" && out.Location >= 0; i++ {
			locations[semantic{s.name, s.index + i}] = out.Location + i
		}
		free = max(free, out.Location+count)
	}
	for _, in := range to.Inputs {
		free = max(free, in.Location+span(in, to.Stage != spirv.Fragment))
	}
	for _, in := range to.Inputs {
		if in.Semantic == "" || in.Location < 0 || in.Member >= 0 {
			continue
		}
		s, count := parseSemantic(in.Semantic), span(in, to.Stage != spirv.Fragment)
		location, found := locations[s]
		for i := 1; i < count && found; i++ {
			found = locations[semantic{s.name, s.index + i}] == location+i
		}
		if !found && in.Used && !standIns {
			return fmt.Errorf("%s: entry point %q reads %q (%v), but the %s shader has no output with that semantic",
				p.Name, to.Name, in.Name, s, from.Stage)
		}
		if !found {
			location, free = free, free+count
		}
		p.decorate(decoration{in.Variable.ID, whole, grammar.DecorationLocation}, uint32(location))
	}
	return nil
}
