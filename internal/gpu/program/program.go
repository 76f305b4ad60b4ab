// Package program has what the programs of all shader stages share: their options, the way that they are built
// around a shader, and the cache that keeps them.
package program

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"sync/atomic"

	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/routine"
	"github.com/spvrun/spvrun/spirv"
)

// Options say how a shader runs.
type Options struct {
	// Engine must not be interp.Auto.
	Engine       interp.Engine
	SubgroupSize int
	// LoopLimit is how many iterations one invocation may make. With 0, only the context ends a loop.
	LoopLimit uint32
	// Robust makes reads past the end of a buffer give zeros, as robustBufferAccess2 does.
	Robust bool
	// RobustImages keeps a check from finding fault with texels outside an image, as robustImageAccess defines those.
	RobustImages bool
	// ViewIsDevice makes the ViewIndex built-in the device's index, which is 0, in every view.
	ViewIsDevice bool
	// RefuseUnbound fails a run that reaches a descriptor which was never written, with an [*UnboundError].
	RefuseUnbound bool
}

// A Shader is an analysed entry point with its options. Programs are cached by its address.
type Shader struct {
	*lower.Shader
	Options Options
	// Emit, if set, is called in place of the shader's Lower.
	Emit Emit

	stepped atomic.Int64
}

// Emit emits a shader's body: it calls lower.Shader.Lower, and may add code around it.
type Emit func(*lower.Shader, *ir.Builder, lower.Config) (*lower.Outputs, error)

// SteppedOps returns how many instructions of the programs built so far native code leaves to the interpreter.
func (s *Shader) SteppedOps() int { return int(s.stepped.Load()) }

// Size is for a [Cache].
func (s *Shader) Size() int { return len(s.Entry.Module.Instructions) }

// A Stage is a shader in a pipeline layout.
type Stage struct {
	*Shader
	Interface *descriptor.Interface
}

// NewStage finds a shader's variables in a layout.
func NewStage(shader *Shader, layout *descriptor.Layout) (*Stage, error) {
	variables, err := descriptor.NewInterface(shader.Shader, layout)
	if err != nil {
		return nil, err
	}
	return &Stage{shader, variables}, nil
}

// A Builder records a program around a shader.
type Builder struct {
	*ir.Builder
	// Shader is nil in a fragment program that has none. Log is nil unless the program is instrumented.
	Shader *lower.Shader
	Log    *diagnose.Log

	source    *Shader
	resources *descriptor.Resources
	reached   *Reached
}

// The IDs of the reports of an unbound descriptor and of any. Those of a log count from 0.
const (
	unboundReport = math.MaxUint32 - iota
	reachReport
)

// A Key is what every program depends on. Each stage adds its own state.
type Key struct {
	Source *Shader
	// Resources is from [descriptor.Interface.AppendKey].
	Resources string
	// Writer is set only for a check: to another stage of the pipeline, with whose stores the shader's loads may race.
	Writer *lower.Shader
}

// NewBuilder starts a program.
func (c *Cache) NewBuilder(key Key) *Builder {
	source := key.Source
	b := &Builder{Builder: ir.NewBuilder(), Shader: source.Shader, Log: c.Log, source: source, reached: c.Reached}
	if b.Shader == nil {
		return b
	}
	b.Shader = b.Shader.Instrumented(c.Log, key.Writer)
	if source.Options.LoopLimit > 0 {
		b.LimitLoops(source.Options.LoopLimit)
	}
	b.resources = descriptor.Declare(b.Builder, b.Shader, key.Resources)
	if c.Reached != nil {
		b.resources.OnReach = func(use int, index ir.Int) { b.Report(reachReport, b.Int(int32(use)), index) }
	}
	if source.Options.RefuseUnbound {
		b.resources.OnUnbound = func(use int, index ir.Int) { b.Report(unboundReport, b.Int(int32(use)), index) }
	}
	return b
}

// Options returns those of the shader.
func (b *Builder) Options() Options { return b.source.Options }

// Aliased reports whether the program may reach memory that it writes through more than one variable.
func (b *Builder) Aliased() bool { return b.resources.Slots().Aliased }

// Lower emits the shader. It fills in the resources and options of config.
func (b *Builder) Lower(config lower.Config) (*lower.Outputs, error) {
	config.Resources, config.Inspect = b.resources, b.resources.Inspect
	config.SubgroupSize = b.source.Options.SubgroupSize
	config.ZeroPastEnd = b.source.Options.Robust
	config.RobustImages = b.source.Options.RobustImages
	if b.source.Options.ViewIsDevice {
		config.Inputs = deviceAsView{config.Inputs}
	}
	if b.source.Emit != nil {
		return b.source.Emit(b.Shader, b.Builder, config)
	}
	return b.Shader.Lower(b.Builder, config)
}

type deviceAsView struct{ lower.Inputs }

func (in deviceAsView) BuiltIn(which grammar.BuiltIn, component int, at lower.Interpolation) ir.Value {
	if which == grammar.BuiltInViewIndex {
		which = grammar.BuiltInDeviceIndex
	}
	return in.Inputs.BuiltIn(which, component, at)
}

// A Program is a compiled Builder.
type Program struct {
	routine.Shared
	// Slots is nil if there is no shader.
	Slots *descriptor.Slots

	shader  *lower.Shader
	log     *diagnose.Log
	reached *Reached
}

// Compile finishes the program into p.
func (b *Builder) Compile(p *Program) error {
	p.shader, p.log, p.reached = b.Shader, b.Log, b.reached
	if b.resources != nil {
		p.Slots = b.resources.Slots()
	}
	if err := p.Build(b.Builder, b.source.Options.Engine); err != nil {
		return err
	}
	b.source.stepped.Add(int64(p.SteppedOps()))
	return nil
}

// Size returns the number of the program's instructions.
func (p *Program) Size() int {
	size, _ := p.Cost()
	return size
}

// Listen makes a machine of the program pass on its reports, unless it does already. It returns the handler that it
// has made for them, or nil.
func (p *Program) Listen(m *interp.Machine) *diagnose.Handler {
	if m.OnReport != nil {
		return nil
	}
	if p.log == nil {
		m.OnReport = refuseUnbound
		return nil
	}
	handler := p.log.NewHandler()
	m.OnReport = func(r interp.Report) error {
		switch r.ID {
		case unboundReport:
			return refuseUnbound(r)
		case reachReport:
			p.reached.add(p.shader.Entry, &r)
			return nil
		}
		return handler.Report(r)
	}
	return handler
}

func refuseUnbound(r interp.Report) error {
	lane := bits.TrailingZeros64(r.Mask)
	return &UnboundError{use: int(r.Args[0][lane]), Element: int(r.Args[1][lane])}
}

// Explain puts the failure of a run in the shader's terms.
func (p *Program) Explain(err error) error {
	if limit, ok := errors.AsType[*interp.LoopLimitError](err); ok {
		return p.shader.LoopLimitError(limit.Site, limit.Limit)
	}
	if stall, ok := errors.AsType[*interp.StallError](err); ok {
		return fmt.Errorf("%s: %w", p.shader.LocateLoop(stall.Site), err)
	}
	if unbound, ok := errors.AsType[*UnboundError](err); ok {
		unbound.Entry, unbound.Variable = p.shader.Entry, p.shader.Uses[unbound.use].Variable
	}
	return err
}

// An UnboundError says that a shader reached a descriptor that was never written.
type UnboundError struct {
	Entry    *spirv.EntryPoint
	Variable *spirv.Variable
	Element  int

	use int
}

func (e *UnboundError) Error() string {
	return fmt.Sprintf("%s: entry point %q uses element %d of %q, but nothing is bound there",
		e.Entry.Module.Name, e.Entry.Name, e.Element, e.Variable.Name)
}
