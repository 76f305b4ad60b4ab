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

	// For a Recorder:
	command uint32
	events  []*Site
	words   []uint32 // of all the events
}

// limits returns how many lines or events one invocation may have, and how many all may.
func (g *Log) limits() (each, all int) {
	if g.isRecorded() {
		return maxLaneEvents, maxEvents
	}
	return maxLaneLines, maxLines
}

// A laneKey finds the record that a lane is writing.
type laneKey struct {
	probe *Probe
	lane  int
}

// Step adds "name = value" to the trace of the chosen invocation, where it is active. Either may be empty.
func (p *Probe) Step(at Place, name, value Text) {
	if p.Records() {
		p.recordText(Remarked, at, name, value)
		return
	}
	if !p.Traces() || !p.log.options.keeps(at) {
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
	if p.records {
		p.recordText(Printed, at, Text{}, text)
		return
	}
	p.line(at, text.words(nil), func(r *record, where Location, words []uint32) {
		line, _ := text.spell(words)
		r.prints = append(r.prints, Print{r.who, where.Where, strings.TrimRight(line, "\n")})
	})
}

func (p *Probe) line(at Place, words []ir.Int, add func(*record, Location, []uint32)) {
	var where Location
	laneLimit, limit := p.log.limits()
	count := p.lines.Get()
	p.b.If(p.chosen.And(count.LessEq(p.b.Int(int32(laneLimit)))), func() {
		p.lines.Set(count.AddConst(1))
		p.report(append(words, count), func(h *Handler, lane int, who Invocation, words []uint32) {
			g, key, count := p.log, laneKey{p, lane}, words[len(words)-1]
			g.mu.Lock()
			defer g.mu.Unlock()
			g.lines = min(g.lines, limit) + 1
			if g.lines > limit {
				return
			}
			if count == 0 {
				h.open[key] = &record{who: who, probe: p, command: g.commands.Load()}
				g.records = append(g.records, h.open[key])
			}
			if where == (Location{}) {
				where = at.location()
			}
			r := h.open[key]
			if int(count) == laneLimit {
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
		result.Prints = append(result.Prints, r.prints...)
		result.Truncated = result.Truncated || r.truncated
	}
}

// repeats reports whether r shades a vertex again, which happens when primitives far apart share it.
func (r *record) repeats(earlier *record) bool {
	return r.who.Stage == spirv.Vertex && r.who == earlier.who && r.probe == earlier.probe &&
		slices.Equal(r.steps, earlier.steps) && slices.Equal(r.prints, earlier.prints) &&
		slices.Equal(r.events, earlier.events) && slices.Equal(r.words, earlier.words)
}
