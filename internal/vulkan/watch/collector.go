package watch

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/spvrun/spvrun/internal/base/atomicfile"
	"github.com/spvrun/spvrun/internal/shader/diagnose"
)

// A Collector prints and sums up the events of any number of processes. It is safe for concurrent use.
type Collector struct {
	options Options
	out     io.Writer
	// printsAtOnce prints each finding when it first comes, and so with no total.
	printsAtOnce bool

	mu       sync.Mutex
	report   report
	known    map[findingKey]*finding
	failures []error
}

// A report is the JSON file.
type report struct {
	Processes int `json:"processes"`
	// Commands counts the draws and dispatches that were looked at.
	Commands  int        `json:"commands"`
	Findings  []*finding `json:"findings"`
	Unchecked []string   `json:"unchecked,omitempty"`
	Events    []*Event   `json:"events,omitempty"` // costs, traces and prints
}

func (r *report) extent() string {
	if r.Commands == 1 {
		return "one draw or dispatch"
	}
	return fmt.Sprintf("%d draws and dispatches", r.Commands)
}

// A finding has the Place at which it first came, and the Count of invocations in all its Commands.
type finding struct {
	diagnose.Finding
	Place
	Commands int `json:"commands"`
}

type findingKey struct {
	kind                        diagnose.Kind
	where, instruction, message string
}

// NewCollector returns a collector that prints findings when it is closed, and all else at once.
func NewCollector(options Options, out io.Writer) *Collector {
	return &Collector{
		options: options,
		out:     out,
		known:   map[findingKey]*finding{},
		report:  report{Findings: []*finding{}},
	}
}

// Join returns the number of a process that is about to draw or dispatch for the first time.
func (c *Collector) Join() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.report.Processes++
	return c.report.Processes
}

func (c *Collector) print(lines ...string) {
	_, _ = fmt.Fprintln(c.out, strings.Join(lines, "\n")) // there is nowhere else to complain
}

// Add takes one of a process's events.
func (c *Collector) Add(e *Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e.Failure != "" {
		c.failures = append(c.failures, fmt.Errorf("%v: %s", &e.Place, e.Failure))
	}
	if e.Draw != 0 {
		c.report.Commands++
	}
	c.report.Commands += e.QuietDraws
	if e.Cost != nil {
		c.print(e.costLine())
	}
	for _, t := range e.Traces {
		c.print(fmt.Sprintf("%v: %v", &e.Place, t))
	}
	for _, p := range e.Prints {
		c.print(fmt.Sprintf("%v: %v", &e.Place, p))
	}
	if e.Truncated {
		c.print("(the rest is left out)")
	}
	for _, f := range e.Findings {
		c.addFinding(f, &e.Place)
	}
	for _, gap := range e.Unchecked {
		if !slices.Contains(c.report.Unchecked, gap) {
			c.report.Unchecked = append(c.report.Unchecked, gap)
		}
	}
	if c.options.Report != "" && (e.Cost != nil || e.Traces != nil || e.Prints != nil) {
		e.Findings, e.Unchecked = nil, nil
		c.report.Events = append(c.report.Events, e)
	}
}

func (c *Collector) addFinding(f diagnose.Finding, at *Place) {
	key := findingKey{f.Kind, f.Where, f.Instruction, f.Message}
	if known := c.known[key]; known != nil {
		known.Count += f.Count
		known.Commands++
		return
	}
	first := &finding{Finding: f, Place: *at, Commands: 1}
	c.known[key] = first
	c.report.Findings = append(c.report.Findings, first)
	if c.printsAtOnce {
		c.print(first.String())
	}
}

func (f *finding) String() string {
	text := fmt.Sprintf("%v\n    in %v", f.Finding, &f.Place)
	if f.Commands > 1 {
		text += fmt.Sprintf(", and %d more", f.Commands-1)
	}
	return text + "\n    with " + strings.Join(f.Shaders, ", ")
}

// Close prints what is left and writes the report. It returns an error if there are findings, or if something
// that was asked for was not done.
func (c *Collector) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	r, o := &c.report, &c.options
	if !c.printsAtOnce {
		for _, f := range r.Findings {
			c.print(f.String())
		}
	}
	for _, gap := range r.Unchecked {
		c.print("not checked: " + gap)
	}
	switch {
	case !o.isolates():
	case r.Processes == 0:
		c.failures = append(c.failures, errors.New("the program made no draw or dispatch on this driver"))
	case r.Commands == 0:
		c.failures = append(c.failures, errors.New("the program never came to that frame or draw; --list numbers them"))
	case len(r.Findings) > 0:
		c.failures = append(c.failures,
			fmt.Errorf("findings: %d, in %s", len(r.Findings), r.extent()))
	case len(r.Unchecked) > 0:
		c.failures = append(c.failures, errors.New("the check was not complete"))
	case o.Check:
		c.print("no findings in " + r.extent())
	}
	return errors.Join(append(c.failures, c.writeReport())...)
}

func (c *Collector) writeReport() error {
	if c.options.Report == "" {
		return nil
	}
	text, err := json.MarshalIndent(&c.report, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(c.options.Report, text, []byte("\n"))
}
