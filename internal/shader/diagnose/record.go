package diagnose

import (
	"slices"
	"strings"

	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

const (
	maxLaneLines = 100_000   // steps and prints of one invocation
	maxLines     = 1_000_000 // of all together
)

// A record is the steps and prints of one run of a shader.
type record struct {
	who       Invocation
	probe     *Probe
	steps     []Step
	prints    []Print
	truncated bool
}

// A laneKey finds the record that a lane is writing.
type laneKey struct {
	probe *Probe
	lane  int
}

// Step adds "name = value" to the trace of the chosen invocation, where it is active. Either may be empty.
func (p *Probe) Step(at Place, name, value Text) {
	if !p.Traces() {
		return
	}
	p.line(at, value.words(name.words(nil)), func(r *record, where Location, words []uint32) {
		step := Step{Location: where}
		step.Name, words = name.spell(words)
		step.Value, _ = value.spell(words)
		r.steps = append(r.steps, step)
	})
}

// Print records a line that the shader prints.
func (p *Probe) Print(at Place, text Text) {
	if !p.Prints() {
		return
	}
	p.line(at, text.words(nil), func(r *record, where Location, words []uint32) {
		line, _ := text.spell(words)
		r.prints = append(r.prints, Print{r.who, where.Where, strings.TrimRight(line, "\n")})
	})
}

func (p *Probe) line(at Place, words []ir.Int, add func(*record, Location, []uint32)) {
	var where Location
	count := p.lines.Get()
	p.b.If(p.chosen.And(count.LessEq(p.b.Int(maxLaneLines))), func() {
		p.lines.Set(count.AddConst(1))
		p.report(append(words, count), func(m *machine, lane int, who Invocation, words []uint32) {
			g, key, count := p.log, laneKey{p, lane}, words[len(words)-1]
			g.mu.Lock()
			defer g.mu.Unlock()
			g.lines = min(g.lines, maxLines) + 1
			if g.lines > maxLines {
				return
			}
			if count == 0 {
				m.open[key] = &record{who: who, probe: p}
				g.records = append(g.records, m.open[key])
			}
			if where == (Location{}) {
				where = at.location()
			}
			r := m.open[key]
			if count == maxLaneLines {
				r.truncated = true
			} else {
				add(r, where, words)
			}
		})
	})
}

func (g *Log) collectRecords(result *Result) {
	slices.SortStableFunc(g.records, func(a, b *record) int { return a.who.compare(b.who) })
	for i, r := range g.records {
		if i > 0 && r.repeats(g.records[i-1]) {
			continue
		}
		if len(r.steps) > 0 {
			result.Traces = append(result.Traces, Trace{r.who, r.steps})
		}
		result.Prints, result.Truncated = append(result.Prints, r.prints...), result.Truncated || r.truncated
	}
}

// repeats reports whether r shades a vertex again, which happens when primitives far apart share it.
func (r *record) repeats(earlier *record) bool {
	return r.who.Stage == spirv.Vertex && r.who == earlier.who && r.probe == earlier.probe &&
		slices.Equal(r.steps, earlier.steps) && slices.Equal(r.prints, earlier.prints)
}
