package watch

import (
	"fmt"
	"strings"

	"github.com/spvrun/spvrun/internal/shader/diagnose"
)

// A Place says where in a program's run something happened, in the program's own names. Numbers count from 1.
type Place struct {
	Process int    `json:"process"`
	Program string `json:"program,omitempty"` // the application's name for itself
	Frame   int    `json:"frame"`
	Pass    int    `json:"pass,omitempty"` // zero outside a pass
	// Draw counts draws and dispatches together. It is zero for the pass as a whole.
	Draw     int      `json:"draw,omitempty"`
	Labels   []string `json:"labels,omitempty"` // from the outermost
	Target   string   `json:"target,omitempty"`
	Pipeline string   `json:"pipeline,omitempty"`
	Shaders  []string `json:"shaders,omitempty"`
}

// String leaves out the process if it is the first, the target and the shaders.
func (p *Place) String() string {
	text := fmt.Sprintf("frame %d", p.Frame)
	if p.Process > 1 {
		text = fmt.Sprintf("process %d%s, %s", p.Process, quoted(p.Program), text)
	}
	switch {
	case p.Pass == 0:
		text += fmt.Sprintf(", dispatch %d", p.Draw)
	case p.Draw == 0:
		text += fmt.Sprintf(", pass %d", p.Pass)
	default:
		text += fmt.Sprintf(", pass %d, draw %d", p.Pass, p.Draw)
	}
	text += quoted(strings.Join(p.Labels, " / "))
	if p.Pipeline != "" {
		text += ", pipeline" + quoted(p.Pipeline)
	}
	return text
}

// quoted returns a name to put after what it names, or nothing.
func quoted(name string) string {
	if name == "" {
		return ""
	}
	return fmt.Sprintf(" %q", name)
}

// Cost is the work of a draw, a dispatch or a whole pass.
type Cost struct {
	Milliseconds float64 `json:"milliseconds"`
	Vertices     uint64  `json:"vertices,omitempty"`
	Primitives   uint64  `json:"primitives,omitempty"`
	Fragments    uint64  `json:"fragments,omitempty"`
	// Overdraw is the fragments for each pixel of the pass's area.
	Overdraw    float64 `json:"overdraw,omitempty"`
	Invocations uint64  `json:"invocations,omitempty"` // of a compute shader
}

func (c *Cost) add(more *Cost) {
	c.Milliseconds += more.Milliseconds
	c.Vertices += more.Vertices
	c.Primitives += more.Primitives
	c.Fragments += more.Fragments
	c.Overdraw += more.Overdraw
}

// An Event is what was learnt at one place.
type Event struct {
	Place
	Cost      *Cost              `json:"cost,omitempty"`
	Findings  []diagnose.Finding `json:"findings,omitempty"`
	Traces    []diagnose.Trace   `json:"traces,omitempty"`
	Prints    []diagnose.Print   `json:"prints,omitempty"`
	Unchecked []string           `json:"unchecked,omitempty"`
	Truncated bool               `json:"truncated,omitempty"`
	// Failure says why something that was asked for could not be done.
	Failure string `json:"failure,omitempty"`
	// QuietDraws counts the draws of a pass that have had no event.
	QuietDraws int `json:"quietDraws,omitempty"`
}

// isQuiet reports whether e tells only that a command has run.
func (e *Event) isQuiet() bool {
	lines := len(e.Findings) + len(e.Traces) + len(e.Prints) + len(e.Unchecked)
	return lines == 0 && e.Cost == nil && e.Failure == "" && !e.Truncated
}

func (e *Event) costLine() string {
	c := e.Cost
	line := fmt.Sprintf("%v: %.3f ms, ", &e.Place, c.Milliseconds)
	if e.Pass == 0 {
		line += fmt.Sprintf("%d invocations", c.Invocations)
	} else {
		line += fmt.Sprintf("%d vertices, %d primitives, %d fragments, overdraw %.2f",
			c.Vertices, c.Primitives, c.Fragments, c.Overdraw)
	}
	if e.Draw == 0 {
		return line + "; into " + e.Target
	}
	return line + "; " + strings.Join(e.Shaders, ", ")
}
