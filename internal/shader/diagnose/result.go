package diagnose

import (
	"cmp"
	"fmt"
	"iter"
	"strings"
)

// A Result is what a Log collected. It has a JSON form, and String gives one for people.
type Result struct {
	Traces   []Trace   `json:"traces,omitempty"` // one for each fragment of the chosen pixel
	Prints   []Print   `json:"prints,omitempty"` // by invocation, in reading order
	Findings []Finding `json:"findings,omitempty"`
	// NeverRan names the shaders of which a check saw no invocation. Unchecked says what else it could not look at.
	NeverRan  []string `json:"never_ran,omitempty"`
	Unchecked []string `json:"unchecked,omitempty"`
	// Truncated is set if steps or prints were left out: there may be 100,000 from an invocation, and a million in all.
	Truncated bool `json:"truncated,omitempty"`
	// Recorded is set if a debugger took the traces.
	Recorded bool `json:"-"`

	affected map[[2]int]*pixelBlock
}

// A Trace is the steps of one invocation.
type Trace struct {
	Invocation Invocation `json:"invocation"`
	Steps      []Step     `json:"steps"`
}

// A Step gives something a value. One without a value is a remark.
type Step struct {
	Location
	Name  string `json:"name"`
	Value string `json:"value,omitempty"`
}

// A Print is a line from debugPrintfEXT.
type Print struct {
	Invocation Invocation `json:"invocation"`
	Where      string     `json:"where"`
	Text       string     `json:"text"`
}

// A Finding is undefined behaviour, or the birth of a NaN or an infinity, at one instruction.
type Finding struct {
	Kind    Kind   `json:"kind"`
	Message string `json:"message"`
	Location
	Count    int        `json:"count"` // of invocations
	First    Invocation `json:"first"`
	Operands string     `json:"operands,omitempty"` // in the first
	Reaches  Location   `json:"reaches,omitzero"`   // the store, output or branch that the value got to
	Other    Location   `json:"other,omitzero"`     // the second access of a data race
}

// Affected yields, in no particular order, the x and y of each pixel that owes its colour to a fragment
// with a finding.
func (r *Result) Affected() iter.Seq2[int, int] {
	return func(yield func(x, y int) bool) {
		for at, block := range r.affected {
			for y := range block {
				for x, samples := range block[y] {
					if samples != 0 && !yield(at[0]*blockSide+x, at[1]*blockSide+y) {
						return
					}
				}
			}
		}
	}
}

func (r *Result) String() string {
	var lines []string
	for _, t := range r.Traces {
		lines = append(lines, t.String())
	}
	for _, p := range r.Prints {
		lines = append(lines, p.String())
	}
	if r.Truncated {
		lines = append(lines, "(the rest is left out)")
	}
	for _, f := range r.Findings {
		lines = append(lines, f.String())
	}
	return strings.Join(append(lines, r.Gaps()...), "\n")
}

// Gaps has a line for each entry of NeverRan and Unchecked.
func (r *Result) Gaps() (lines []string) {
	for _, shader := range r.NeverRan {
		lines = append(lines, "not checked: no invocation of "+shader+" ran")
	}
	for _, what := range r.Unchecked {
		lines = append(lines, "not checked: "+what)
	}
	return lines
}

// String puts steps under their source lines. Where there is no source, each has its instruction beside it.
func (t Trace) String() string {
	lines, heading := []string{t.Invocation.String() + ":"}, ""
	for _, s := range t.Steps {
		line := s.String()
		if s.Source != "" && strings.HasPrefix(s.Name, "%") {
			line = fmt.Sprintf("%-40s  # %s", line, s.opcode())
		} else if s.Source == "" && s.Where != "" {
			line = fmt.Sprintf("%-40s  # %s: %s", line, s.Where, s.opcode())
		}
		if s.Source != "" && s.Where != heading {
			lines = append(lines, "  "+s.Where+": "+s.Source)
		}
		lines, heading = append(lines, "    "+line), s.Where
	}
	return strings.Join(lines, "\n")
}

func (s Step) String() string {
	if s.Value == "" {
		return s.Name
	}
	return s.Name + " = " + s.Value
}

// opcode is the instruction without its result.
func (l Location) opcode() string {
	if _, rest, ok := strings.Cut(l.Instruction, " = "); ok {
		return rest
	}
	return l.Instruction
}

func (l Location) text() string { return cmp.Or(l.Source, l.Instruction) }

func (l Location) summary() string { return strings.TrimSuffix(l.Where+": "+l.text(), ": ") }

func (p Print) String() string { return p.Invocation.String() + ": " + p.Text }

func (f Finding) String() string {
	s := fmt.Sprintf("%s: %s: %s", f.Where, f.Kind, f.Message)
	if f.First.Stage != "" { // a descriptor's has no invocation
		s += fmt.Sprintf("\n    %s\n    first at %v", f.text(), f.First)
	}
	if f.Operands != "" {
		s += ": " + f.Operands
	}
	if f.Reaches.Where != "" {
		s += "\n    reaches " + f.Reaches.summary()
	}
	if f.Other.Where != "" {
		s += "\n    the other is " + f.Other.summary()
	}
	if f.Count > 1 {
		s += fmt.Sprintf("\n    %d invocations in all", f.Count)
	}
	return s
}
