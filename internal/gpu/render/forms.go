package render

import (
	"errors"
	"sync"

	"github.com/spvrun/spvrun/internal/bind/binding"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/raster"
)

type fragmentKey struct {
	resources string
	format    targetFormat
	small     bool // the target has fewer than smallTarget pixels
}

// A golden test's image often takes less time to shade than its program does to compile.
const smallTarget = 1 << 15

// A fragmentStage has the fragment program of one key, in each form that has been needed.
type fragmentStage struct {
	pipeline                *Pipeline
	format                  targetFormat
	varyings                varyings
	small, readsPrimitiveID bool

	forms    raster.Forms
	programs [raster.NumForms]struct {
		once    sync.Once
		program *fragmentProgram
		err     error
	}
}

// With this many pixels of the target for each vertex of a draw, its primitives are likely large. Tests change it.
var pixelsForBlocks = 256

// newFragmentStage builds the form that a draw is likely to need most.
func (p *Pipeline) newFragmentStage(key fragmentKey, target *target, varyings varyings, draw *Draw) (*fragmentStage, error) {
	s := &fragmentStage{
		pipeline: p, format: key.format, small: key.small, varyings: varyings,
		readsPrimitiveID: p.reads(grammar.BuiltInPrimitiveId) || p.config.Log != nil,
	}
	takesBlocks := raster.StandardPattern(s.format.samples).HasSquareBlocks() && !p.showsLanes()
	first := raster.ByQuads
	if takesBlocks && target.size.X*target.size.Y/max(draw.Count, 1)/max(draw.Instances, 1) >= pixelsForBlocks {
		first = raster.ByBlocks
	}
	program, err := s.program(first, draw.Fragment)
	if err != nil {
		return nil, err
	}
	size, weight := program.Cost()
	s.forms.Start(first, size, weight, takesBlocks)
	return s, nil
}

// showsLanes reports whether effects, reports or subgroup operations can show which pixels are shaded together.
func (p *Pipeline) showsLanes() bool {
	shader := p.config.Fragment
	return p.config.Log != nil || shader != nil && (shader.SideEffects || shader.Subgroups)
}

// program returns the program in a form, which it builds on first use.
func (s *fragmentStage) program(form raster.Form, bound *binding.Bound) (*fragmentProgram, error) {
	p := &s.programs[form]
	p.once.Do(func() {
		p.err = errors.New("internal error: building the fragment program panicked")
		if p.program, p.err = s.build(form, bound); p.err == nil && form == raster.ByBlocks {
			_, weight := p.program.Cost()
			s.forms.Weigh(weight)
		}
	})
	return p.program, p.err
}
