// Package diagnose builds the lane code that reports on a running shader, and turns its reports into
// traces, printed lines and findings of undefined behaviour.
//
// A [Log] serves any number of passes and dispatches, each inside [Log.Command]. Programs are built with a
// [Probe] of it, and each of their machines reports to a [Handler].
// What it then gives does not depend on the engine or the threads.
package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/spvrun/spvrun/spirv"
)

// Options says what to collect.
type Options struct {
	// Trace records each step of the chosen invocation.
	Trace bool
	// Print records what debugPrintfEXT prints, in the chosen invocation if there is one and otherwise in all.
	Print bool
	// Check looks for undefined behaviour in all invocations.
	Check bool
	// Mark makes a check note which pixels its findings affect.
	Mark bool

	// Chosen is a pixel's x and y, a vertex's index and instance, or a global invocation ID.
	Chosen *[3]int
	// Stage is the stage of Chosen. If it is empty, every stage has a chosen invocation.
	Stage spirv.Stage

	// Accept leaves findings out. Their values count as sound, so they hide no others and mark no pixels.
	Accept Rules
	// Only, unless it is empty, narrows a trace to these regions.
	Only []Region
	// Recorder, if set, gets the trace and its prints in place of the Result.
	Recorder *Recorder
}

// An Invocation names one run of a shader.
type Invocation struct {
	Stage spirv.Stage `json:"stage"`
	// ID is a pixel's x and y with the sample, a vertex's index and instance, or a global invocation ID.
	// In the stages between, it is the primitive or patch, the number within that, and the instance.
	ID        [3]int `json:"id"`
	Primitive int    `json:"primitive,omitempty"` // of a fragment
}

func (v Invocation) String() string {
	switch {
	case v.Stage == spirv.Compute:
		return fmt.Sprintf("invocation (%d, %d, %d)", v.ID[0], v.ID[1], v.ID[2])
	case v.Stage == spirv.Vertex && v.ID[1] == 0:
		return fmt.Sprintf("vertex %d", v.ID[0])
	case v.Stage == spirv.Vertex:
		return fmt.Sprintf("vertex %d of instance %d", v.ID[0], v.ID[1])
	case v.Stage != spirv.Fragment:
		return v.ofPrimitive()
	case v.ID[2] != 0:
		return fmt.Sprintf("sample %d of pixel (%d, %d), primitive %d", v.ID[2], v.ID[0], v.ID[1], v.Primitive)
	}
	return fmt.Sprintf("pixel (%d, %d), primitive %d", v.ID[0], v.ID[1], v.Primitive)
}

// ofPrimitive names an invocation of a tessellation or geometry shader.
func (v Invocation) ofPrimitive() string {
	text := fmt.Sprintf("geometry invocation %d of primitive %d", v.ID[1], v.ID[0])
	switch v.Stage {
	case spirv.TessellationControl:
		text = fmt.Sprintf("control invocation %d of patch %d", v.ID[1], v.ID[0])
	case spirv.TessellationEvaluation:
		text = fmt.Sprintf("tessellated vertex %d of patch %d", v.ID[1], v.ID[0])
	}
	if v.ID[2] != 0 {
		text += fmt.Sprintf(" of instance %d", v.ID[2])
	}
	return text
}

var stageOrder = []spirv.Stage{
	spirv.Vertex, spirv.TessellationControl, spirv.TessellationEvaluation, spirv.Geometry, spirv.Fragment,
	spirv.Compute,
}

// compare orders invocations by stage, and then in reading order.
func (v Invocation) compare(w Invocation) int {
	if v.Stage == spirv.Fragment && w.Stage == spirv.Fragment {
		return cmp.Or(cmp.Compare(v.ID[1], w.ID[1]), cmp.Compare(v.ID[0], w.ID[0]),
			cmp.Compare(v.Primitive, w.Primitive), cmp.Compare(v.ID[2], w.ID[2]))
	}
	byStage := cmp.Compare(slices.Index(stageOrder, v.Stage), slices.Index(stageOrder, w.Stage))
	return cmp.Or(byStage, cmp.Compare(v.ID[2], w.ID[2]), cmp.Compare(v.ID[1], w.ID[1]), cmp.Compare(v.ID[0], w.ID[0]))
}

// A Place is an instruction of a shader. The zero Place stands for the fixed functions around shaders.
type Place struct {
	Module      *spirv.Module
	Instruction *spirv.Instruction
}

// A Location describes a Place for people.
type Location struct {
	Where       string `json:"where,omitempty"`  // file and line, or the instruction's number
	Source      string `json:"source,omitempty"` // the line's text, if the module holds it
	Instruction string `json:"instruction,omitempty"`
}

func (p Place) location() Location {
	if p.Module == nil {
		return Location{}
	}
	m, in := p.Module, p.Instruction
	return Location{m.Locate(in), strings.TrimSpace(m.SourceLine(m.Position(in))), m.Disassemble(in)}
}

// destination is location for a place that a value gets to, which is a variable's declaration for an output.
func (p Place) destination() Location {
	if p.Module != nil && p.Module.Variable(p.Instruction.Result) != nil {
		return Location{Where: "the output " + p.Module.Variable(p.Instruction.Result).Name}
	}
	return p.location()
}

// A Log collects the reports of programs. It is safe for concurrent use.
type Log struct {
	options       Options
	hidesFindings bool // they are looked for only for the recorder

	mu        sync.Mutex
	listeners []listener // by the ID of a report
	records   []*record
	lines     int // in all records
	sites     []*site
	siteIndex map[siteKey]uint32
	marks     marks
	coverage  coverage

	races    races
	commands atomic.Uint32 // that have ended
}

// NewLog returns an empty log.
func NewLog(options Options) *Log {
	g := &Log{options: options, siteIndex: map[siteKey]uint32{}}
	if g.isRecorded() {
		options.Recorder.attach(g)
	}
	if g.options.Check {
		if g.options.Mark {
			g.marks = marks{blocks: map[[2]int]*pixelBlock{}, hints: make([]byte, 4*hintSide*hintSide)}
		}
		g.coverage.ran = map[*spirv.EntryPoint][]byte{}
		g.races.log, g.races.command = g, newCommand()
	}
	return g
}

func (g *Log) isRecorded() bool { return g.options.Trace && g.options.Recorder != nil }

// Traces reports whether the steps of an invocation are collected. It may be called on nil.
func (g *Log) Traces() bool { return g != nil && g.options.Trace }

// Checks reports whether undefined behaviour is looked for. It may be called on nil.
func (g *Log) Checks() bool { return g != nil && g.options.Check }

// Result returns what has been collected. Call it when the run has ended, even if that failed.
func (g *Log) Result() *Result {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.hidesFindings {
		return &Result{Recorded: true}
	}
	_, limit := g.limits()
	r := &Result{Truncated: g.lines > limit, Recorded: g.isRecorded(), affected: g.marks.blocks}
	if g.options.Check {
		g.coverage.collect(r)
	}
	g.collectRecords(r)
	g.collectFindings(r)
	return r
}

// Take is Result for a log that serves one command after another. It leaves out NeverRan and marks, and empties the log.
func (g *Log) Take() *Result {
	g.mu.Lock()
	defer g.mu.Unlock()
	r := &Result{Truncated: g.lines > maxLines, Unchecked: g.coverage.gaps}
	g.collectRecords(r)
	g.collectFindings(r)
	for i := 0; i < len(g.sites) && len(r.Findings) > 0; i++ {
		g.sites[i].count = 0
	}
	g.records, g.lines, g.coverage.gaps = nil, 0, nil
	return r
}
