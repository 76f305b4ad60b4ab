package pass

import (
	"errors"
	"fmt"

	"github.com/spvrun/spvrun/internal/base/ceil"
	"github.com/spvrun/spvrun/internal/base/workers"
	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/internal/gpu/stage"
	"github.com/spvrun/spvrun/raster"
)

// Where batches end affects results: the order of side effects, and which pixels share a subgroup. So it must depend
// on the draws alone. Where waves end affects no result, so their size may follow the number of threads.
const (
	minBatch       = 256 // primitives
	batchesPerPass = 16  // at least, if they are not too small
	// A batch ends after this many draws, since even a small one takes about a microsecond.
	maxBatchPieces = 128

	maxWaveBatches     = 256
	waveBytes          = 3 << 19
	waveBytesPerThread = 3 << 18 // for each thread, if that is more
	primitiveBytes     = 80      // what a binned primitive takes, besides its vertices
	// orderedWaveBatches is the size of a wave whose fragment shader has side effects. It is fixed, since the vertex
	// shaders of later waves can see those.
	orderedWaveBatches = 8

	// patchWeight is a guess at how many primitives a patch becomes.
	patchWeight = 64

	// The sizes of the jobs of Pass.prepare.
	stepsPerJob = 64
	spansPerJob = 32
)

// A step is a draw into one view, or a clear.
type step struct {
	draw      *Draw
	clear     *clearStep
	scope     *Scope
	viewIndex int
	// With primitive restart, the step's spans are plan.spans[firstSpan:endSpan].
	firstSpan, endSpan int

	// Set by Pass.prepare:
	variant    *stage.Variant
	primitives uint32 // in each instance
}

func (s *step) hasOrderedFragments() bool {
	return s.variant != nil && s.variant.Rasterizer != nil && s.variant.Rasterizer.OrderedLanes != 0
}

func (s *step) hasOrderedVertices() bool { return s.variant != nil && s.variant.Ordered }

// hasEffects reports whether its shaders have side effects, through which the order of work could be observed.
func (s *step) hasEffects() bool { return s.hasOrderedVertices() || s.hasOrderedFragments() }

// hasAnyResult reports whether drawing it can change or count anything. If not, it is skipped.
func (s *step) hasAnyResult() bool {
	return s.variant.Fragment != nil || s.variant.Exact || s.scope != nil
}

func (s *step) readsPrimitiveID() bool {
	return s.variant.Fragment != nil && s.variant.Fragment.ReadsPrimitiveID
}

// weight estimates how many primitives tessellation or a geometry shader makes of each of the draw's.
func (s *step) weight() uint32 {
	g := s.variant.Geometry
	switch {
	case s.variant.Control != nil:
		return patchWeight
	case g != nil: // at least 2, since it may have twice the corners of a triangle
		return uint32(min(max(g.Invocations*g.SlotsEach/3, 2), patchWeight))
	}
	return 1
}

// likelyBytes estimates the memory that each of the draw's primitives takes in a wave.
func (s *step) likelyBytes() int {
	made := int(s.weight())
	if s.variant.Geometry != nil { // most emit less than they declare, or to views that see few of the primitives
		made = ceil.Div(made, 4)
	}
	return made * (primitiveBytes + 4*s.variant.Last.RecordWords)
}

// A piece is the part of a draw that is in one batch: a range of primitives in each of a range of instances.
type piece struct {
	step                *step
	spans               []span // nil unless the draw restarts
	firstID, primitives uint32
	instance, instances uint32
	continuesStrip      bool // whether it takes over a stipple pattern from the batch before
}

func (p *piece) count() int { return int(p.primitives * p.instances) }

// A plan cuts steps into batches.
type plan struct {
	steps     []step
	spans     []span
	batchSize uint32
	// unfinished is the last batch of the latest wave, if it ends within a stippled strip.
	unfinished *batch

	// The cursor: the next step, and the span, primitive and instance within it.
	next, span          int
	primitive, instance uint32
}

func (p *plan) reset() {
	clear(p.steps)
	clear(p.spans)
	*p = plan{steps: p.steps[:0], spans: p.spans[:0]}
}

func (p *plan) addDraw(d *Draw, viewIndex int, scope *Scope) {
	first := len(p.spans)
	if d.restarts() {
		p.spans = d.appendSpans(p.spans)
	}
	p.steps = append(p.steps, step{
		draw: d, scope: scope, viewIndex: viewIndex, firstSpan: first, endSpan: len(p.spans),
	})
}

// prepare finds the programs of the steps, and counts their primitives.
func (p *Pass) prepare() error {
	plan := &p.plan
	jobs := ceil.Div(len(plan.steps), stepsPerJob) + ceil.Div(len(plan.spans), spansPerJob)
	if err := workers.For(p.ctx, p.threads, jobs, p.prepareJob); err != nil {
		return err
	}
	var total float64
	for i := range plan.steps {
		s := &plan.steps[i]
		if s.endSpan-s.firstSpan > 0 {
			if primitives, restarts := joinSpans(plan.spans[s.firstSpan:s.endSpan]); restarts {
				s.primitives = primitives
			} else {
				s.endSpan = s.firstSpan
			}
		}
		if s.draw != nil {
			total += float64(float64(s.primitives) * float64(s.draw.Instances) * float64(s.weight()))
			s.scope.Count(InputVertices, uint64(s.draw.Count)*uint64(s.draw.Instances))
			s.scope.Count(InputPrimitives, uint64(s.primitives)*uint64(s.draw.Instances))
		}
	}
	plan.batchSize = max(uint32(min(total/batchesPerPass, raster.MaxPrimitives)), minBatch)
	plan.skipEmpty()
	return nil
}

// prepareRange is one job of prepare. The first jobs take steps, and the rest scan spans for restart indices.
func (p *Pass) prepareRange(_, job int) error {
	steps, spans := p.plan.steps, p.plan.spans
	stepJobs := ceil.Div(len(steps), stepsPerJob)
	if job >= stepJobs {
		first := (job - stepJobs) * spansPerJob
		for i := first; i < min(first+spansPerJob, len(spans)); i++ {
			spans[i].scan()
		}
		return nil
	}
	var before *step
	for i := job * stepsPerJob; i < min((job+1)*stepsPerJob, len(steps)); i++ {
		s := &steps[i]
		if s.draw != nil {
			if err := p.prepareDraw(s, before); err != nil {
				return err
			}
			before = s
		}
	}
	return nil
}

// prepareDraw finds the programs of a draw. It reuses those of the draw before, if that is not nil and has the same.
func (p *Pass) prepareDraw(s, before *step) (err error) {
	d := s.draw
	topology := d.State.Topology
	switch {
	case topology > fixed.Patches:
		return fmt.Errorf("there is no topology %d", topology)
	case (topology == fixed.Patches) != (d.Pipeline.Control != nil):
		return errors.New("a draw must be of patches if its pipeline tessellates, and only then")
	}
	s.primitives = d.topology().primitives(d.Count)
	if before != nil && before.scope == s.scope && samePrograms(before.draw, d) {
		s.variant = before.variant
		return nil
	}
	area := p.target.area.Size()
	s.variant, err = d.Pipeline.Variant(&stage.Request{
		Input: d.Input, State: d.State, Bindings: d.Bindings, Tile: &p.target.format, Counts: s.scope.countsFragments(),
		PixelsPerVertex: int(uint32(area.X*area.Y) / max(d.Count, 1) / max(d.Instances, 1)),
		Debug:           p.options.Debug, Threads: p.threads,
	})
	return err
}

func samePrograms(a, b *Draw) bool {
	return a.Pipeline == b.Pipeline && a.Input == b.Input && a.State == b.State && a.Bindings == b.Bindings
}

func (p *plan) done() bool { return p.next == len(p.steps) }

// skipEmpty moves past the steps that do nothing.
func (p *plan) skipEmpty() {
	for ; !p.done(); p.next++ {
		s := &p.steps[p.next]
		if s.clear != nil || s.primitives > 0 && s.draw.Instances > 0 && s.hasAnyResult() {
			return
		}
	}
}

// fillWave gives a wave the next batches. A draw with side effects has its waves to itself.
func (p *plan) fillWave(w *wave, threads int) {
	w.batches = w.batches[:0]
	if p.done() {
		return
	}
	first := &p.steps[p.next]
	w.hasEffects, w.isOrdered = first.hasEffects(), first.hasOrderedFragments()
	most, room := maxWaveBatches, max(waveBytes, threads*waveBytesPerThread)
	if first.hasOrderedVertices() {
		most = 1
	} else if w.isOrdered {
		most = orderedWaveBatches
	}
	// A full wave goes on until the threads can have as many batches each.
	for !p.done() && len(w.batches) < most && (room > 0 || w.hasEffects || len(w.batches)%threads != 0) {
		s := &p.steps[p.next]
		if s != first && (w.hasEffects || s.hasEffects()) {
			return
		}
		b := w.addBatch()
		b.stipplePhase = p.takeStipplePhase()
		room -= p.fillBatch(b)
		if p.isWithinStippledStrip() { // the next batch needs this one's result, so it cannot be made alongside
			p.unfinished = b
			return
		}
	}
}

// fillBatch gives a batch the next pieces or clear, and returns about how many bytes it will take.
func (p *plan) fillBatch(b *batch) (bytes int) {
	first := &p.steps[p.next]
	b.pieces, b.clear = b.pieces[:0], first.clear
	if first.clear != nil {
		p.next++
		p.skipEmpty()
		return 0
	}
	for room := p.batchSize; room > 0 && len(b.pieces) < maxBatchPieces && !p.done(); {
		s := &p.steps[p.next]
		if s != first && (s.clear != nil || s.hasEffects() || first.hasEffects()) {
			break
		}
		if s == first && s.draw.State.Raster.Stippled && len(b.pieces) == 0 {
			room = raster.MaxPrimitives // a cut within a strip ends the wave, so cut as seldom as possible
		}
		weight := s.weight()
		next, fits := p.cut(s, room/weight, len(b.pieces) == 0)
		if !fits {
			break
		}
		if next.primitives > 0 {
			b.pieces = append(b.pieces, next)
			room -= min(room, uint32(next.count())*weight)
			bytes += next.count() * s.likelyBytes()
		}
		p.movePast(&next)
	}
	return bytes
}

// cut returns the next piece of a step, with at most room primitives. Spans are never split, so an empty batch takes
// one even if it has more.
func (p *plan) cut(s *step, room uint32, isBatchEmpty bool) (next piece, fits bool) {
	next = piece{
		step:           s,
		firstID:        p.primitive,
		primitives:     min(s.primitives-p.primitive, room),
		instance:       p.instance,
		instances:      1,
		continuesStrip: p.isWithinStippledStrip(),
	}
	if room == 0 {
		return next, false
	}
	if s.endSpan > s.firstSpan {
		rest := p.spans[s.firstSpan+p.span : s.endSpan]
		next.primitives = 0
		n := 0
		for ; n < len(rest); n++ {
			required := isBatchEmpty && n == 0
			if next.primitives+rest[n].primitives > room && !required {
				break
			}
			next.primitives += rest[n].primitives
		}
		if n == 0 {
			return next, false
		}
		next.spans = rest[:n]
	}
	if next.primitives == s.primitives {
		next.instances = max(min(s.draw.Instances-p.instance, room/s.primitives), 1)
	}
	return next, true
}

// movePast advances the cursor past a piece that a batch has taken.
func (p *plan) movePast(taken *piece) {
	p.primitive += taken.primitives
	p.span += len(taken.spans)
	if p.primitive < taken.step.primitives {
		return
	}
	p.primitive, p.span = 0, 0
	p.instance += taken.instances
	if p.instance == taken.step.draw.Instances {
		p.instance = 0
		p.next++
		p.skipEmpty()
	}
}
