package diagnose

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"sync"

	"github.com/spvrun/spvrun/spirv"
)

// The limits of recording, in events.
const (
	maxLaneEvents = 2_000_000 // of one invocation
	maxEvents     = 4_000_000 // of all together
)

// A Recorder takes what a trace would print, with the structure that a debugger needs to replay it.
type Recorder struct {
	// Check looks for findings even if the options of a Log do not. Its Result then leaves them out.
	Check bool

	mu   sync.Mutex
	logs []*Log
}

type recorderKey struct{}

// WithRecorder returns a context for runs whose traces go to r.
func WithRecorder(ctx context.Context, r *Recorder) context.Context {
	return context.WithValue(ctx, recorderKey{}, r)
}

// RecorderOf returns the recorder of a context, or nil.
func RecorderOf(ctx context.Context) *Recorder {
	r, _ := ctx.Value(recorderKey{}).(*Recorder)
	return r
}

func (r *Recorder) attach(g *Log) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.logs = append(r.logs, g)
	g.hidesFindings = !g.options.Check
	g.options.Check = g.options.Check || r.Check
}

// A Replay is all that one invocation did.
type Replay struct {
	Invocation Invocation
	Entry      *spirv.EntryPoint
	Truncated  bool
	// Shared has the races and divergent barriers of the whole run, which are between invocations.
	Shared []SharedFinding

	record *record
}

// A SharedFinding is a finding with the one or two instructions that take part in it.
type SharedFinding struct {
	Finding
	At, Other *spirv.Instruction
}

// Replays returns the invocations that were traced, in the order of their draws and dispatches.
// Call it when the runs have ended.
func (r *Recorder) Replays() (replays []Replay) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, g := range r.logs {
		replays = append(replays, g.replays()...)
	}
	return replays
}

func (g *Log) replays() (replays []Replay) {
	g.mu.Lock()
	defer g.mu.Unlock()
	var shared []SharedFinding
	for _, s := range g.sites {
		if s.count > 0 && (s.Kind == DataRace || s.Kind == DivergentBarrier) && !g.accepts(s.siteKey) {
			shared = append(shared, SharedFinding{s.finding(), s.At.Instruction, s.other.Instruction})
		}
	}
	records := slices.Clone(g.records)
	slices.SortStableFunc(records, func(a, b *record) int {
		return cmp.Or(cmp.Compare(a.command, b.command), a.who.compare(b.who))
	})
	for i, r := range records {
		if len(r.events) == 0 || i > 0 && r.repeats(records[i-1]) {
			continue
		}
		replays = append(replays, Replay{r.who, r.probe.entry, r.truncated || g.lines > maxEvents, shared, r})
	}
	return replays
}

// Events yields what happened, in order.
func (r Replay) Events() iter.Seq[Event] {
	return func(yield func(Event) bool) {
		words := r.record.words
		for _, site := range r.record.events {
			if !yield(Event{site, words[:site.words], r.record}) {
				return
			}
			words = words[site.words:]
		}
	}
}
