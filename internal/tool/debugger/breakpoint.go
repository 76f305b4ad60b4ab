package debugger

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/go-dap"

	"github.com/spvrun/spvrun/spirv"
)

// findingsFilter is the exception filter that stops at findings.
const findingsFilter = "findings"

type breakpoints struct {
	all             []*breakpoint
	lastID          int
	stopsAtFindings bool
	hasFilters      bool // the client has chosen stopsAtFindings
}

// A breakpoint is at a line of a file, or at the start of a function.
type breakpoint struct {
	id        int
	file      dap.Source
	line      int
	function  string
	condition string

	// Once it is placed:
	isPlaced bool
	at       location
	test     expression
}

func (s *session) setBreakpoints(a dap.SetBreakpointsArguments) (dap.SetBreakpointsResponseBody, error) {
	s.all = slices.DeleteFunc(s.all, func(b *breakpoint) bool {
		isServed := a.Source.SourceReference > 0
		return b.function == "" && b.file.SourceReference == a.Source.SourceReference &&
			(isServed || b.file.Path == a.Source.Path)
	})
	if a.Breakpoints == nil { // the older form
		for _, line := range a.Lines {
			a.Breakpoints = append(a.Breakpoints, dap.SourceBreakpoint{Line: line})
		}
	}
	placed := []dap.Breakpoint{}
	for _, b := range a.Breakpoints {
		placed = append(placed, s.add(&breakpoint{file: a.Source, line: b.Line - s.lineShift, condition: b.Condition}))
	}
	return dap.SetBreakpointsResponseBody{Breakpoints: placed}, nil
}

func (s *session) setFunctionBreakpoints(
	a dap.SetFunctionBreakpointsArguments,
) (dap.SetBreakpointsResponseBody, error) {
	s.all = slices.DeleteFunc(s.all, func(b *breakpoint) bool { return b.function != "" })
	placed := []dap.Breakpoint{}
	for _, b := range a.Breakpoints {
		placed = append(placed, s.add(&breakpoint{function: b.Name, condition: b.Condition}))
	}
	return dap.SetBreakpointsResponseBody{Breakpoints: placed}, nil
}

func (s *session) setExceptionBreakpoints(a dap.SetExceptionBreakpointsArguments) (none, error) {
	s.hasFilters = true
	s.stopsAtFindings = slices.Contains(a.Filters, findingsFilter)
	return none{}, nil
}

func (s *session) add(b *breakpoint) dap.Breakpoint {
	s.lastID++
	b.id = s.lastID
	s.all = append(s.all, b)
	return s.describe(b)
}

// placeEarlyBreakpoints places those that were set before the launch.
func (s *session) placeEarlyBreakpoints() {
	for _, b := range s.all {
		s.tell("breakpoint", dap.BreakpointEventBody{Reason: "changed", Breakpoint: s.describe(b)})
	}
}

// describe places a breakpoint, and says where it is or why it cannot be.
func (s *session) describe(b *breakpoint) dap.Breakpoint {
	if err := s.place(b); err != nil {
		return dap.Breakpoint{Id: b.id, Message: err.Error()}
	}
	b.isPlaced = true
	if b.function != "" {
		return dap.Breakpoint{Id: b.id, Verified: true}
	}
	return dap.Breakpoint{Id: b.id, Verified: true, Source: &b.at.source.Source, Line: b.at.line + s.lineShift}
}

func (s *session) place(b *breakpoint) (err error) {
	if strings.TrimSpace(b.condition) != "" {
		if b.test, err = parseExpression(b.condition); err != nil {
			return fmt.Errorf("the condition: %w", err)
		}
	}
	if s.launched == nil {
		return errors.New("the shader has not been launched yet")
	}
	if b.function != "" {
		for m := range s.launched.sources.listings {
			if slices.ContainsFunc(m.Functions, func(f *spirv.Function) bool { return f.Name == b.function }) {
				return nil
			}
		}
		return fmt.Errorf("the traced shader has no function %s", b.function)
	}
	file := s.launched.sources.lookUp(b.file)
	if file == nil || len(file.lines) == 0 {
		return errors.New("the traced shader was not compiled from this text, or has no debug information")
	}
	b.at = location{file, file.lineWithCode(b.line)}
	if b.at.line == 0 {
		return errors.New("there is no code at or after this line")
	}
	return nil
}

// hits reports whether a breakpoint stops a step that starts a line. A condition on a variable that has no value
// yet is false. Any other fault in it stops the replay, so that it is seen.
func (s *session) hits(b *breakpoint, at int) bool {
	here := s.launched.steps[at]
	f := here.frame
	switch {
	case !b.isPlaced,
		b.function != "" && (f.firstLine != at || f.function.Name != b.function),
		b.function == "" && f.listing.stopAt(here.in) != b.at:
		return false
	case b.test == nil:
		return true
	}
	result, err := b.test.scalar(view{f, here.in, at})
	if _, isEarly := errors.AsType[noValueError](err); err != nil && !isEarly {
		s.print("stderr", fmt.Sprintf("the condition %s: %v\n", b.condition, err))
		return true
	}
	return result.isTrue()
}
