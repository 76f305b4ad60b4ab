package render

import (
	"cmp"
	"fmt"
	"image"
	"math"

	"github.com/spvrun/spvrun/raster"
	"github.com/spvrun/spvrun/state"
)

// The sizes of batches depend on the draws alone, since they show in the order of side effects and in
// what shares a subgroup. Those of waves never show.
const (
	minBatch       = 256 // primitives
	batchesPerPass = 16  // at least, if they are not too small
	maxWaveBatches = 256
	waveBytes      = 3 << 20
	waveBytesEach  = 3 << 19 // for each thread, if that is more
	primitiveBytes = 80      // besides those of its vertices
)

// A plannedDraw is a checked draw that has something to draw.
type plannedDraw struct {
	*Draw
	program    *program
	primitives int // in each instance
	// joins is set if it can share a batch with the one before.
	joins bool
}

// A piece is the same primitives from each of some instances of a draw.
type piece struct {
	draw                *Draw
	from                cursor
	primitives          int
	instance, instances int
}

// A planner cuts draws into batches.
type planner struct {
	draws     []plannedDraw
	batchSize int

	// What comes next:
	next, instance int
	at             cursor
}

// prepare checks the draws, and builds their programs.
func (p *pass) prepare(draws []Draw) error {
	p.plan = planner{draws: p.plan.draws[:0]}
	var total float64
	var last plannedDraw
	for i := range draws {
		d := plannedDraw{Draw: &draws[i]}
		sameDynamic := last.Draw != nil && last.Dynamic == d.Dynamic
		err := checkDraw(d.Draw)
		if err == nil && !sameDynamic {
			err = checkDynamic(&d.Dynamic)
		}
		if err != nil {
			return fmt.Errorf("draw %d: %w", i, err)
		}
		if last.Draw != nil && samePrograms(last.Draw, d.Draw) {
			d.program = last.program
		} else if d.program, err = d.Pipeline.program(d.Draw, p); err != nil {
			return err
		}
		end := d.begin()
		d.skip(&end, math.MaxInt)
		if d.primitives = end.id; d.primitives > 0 && d.Instances > 0 {
			d.joins = d.program == last.program && sameDynamic && !d.program.ordered
			p.plan.draws, last = append(p.plan.draws, d), d
			total += float64(float64(d.primitives) * float64(d.Instances))
		}
	}
	p.plan.batchSize = max(int(min(total/batchesPerPass, raster.MaxPrimitives)), minBatch)
	return nil
}

func samePrograms(a, b *Draw) bool {
	return a.Pipeline == b.Pipeline && (a.Vertex == b.Vertex || a.Vertex.Key() == b.Vertex.Key()) &&
		(a.Fragment == b.Fragment || a.Pipeline.config.Fragment == nil || a.Fragment.Key() == b.Fragment.Key())
}

func (p *planner) done() bool { return p.next == len(p.draws) }

// planWave fills the pass's wave. A batch with side effects has a wave to itself.
func (p *pass) planWave() {
	p.wave = p.wave[:0]
	for room := max(waveBytes, p.pool.Threads()*waveBytesEach); room > 0 && len(p.wave) < maxWaveBatches && !p.plan.done(); {
		program := p.plan.draws[p.plan.next].program
		if program.ordered && len(p.wave) > 0 {
			return
		}
		if len(p.wave) == len(p.batches) {
			p.batches = append(p.batches, new(batch))
		}
		p.wave = p.batches[:len(p.wave)+1]
		room -= p.plan.fill(p.wave[len(p.wave)-1]) * (primitiveBytes + 4*program.vertex.recordWords)
		if program.ordered {
			return
		}
	}
}

// fill gives a batch the next pieces, and returns how many primitives they have.
func (p *planner) fill(b *batch) (primitives int) {
	b.program, b.pieces = p.draws[p.next].program, b.pieces[:0]
	for !p.done() && primitives < p.batchSize {
		d := &p.draws[p.next]
		if p.at.id == 0 {
			p.at = d.begin()
		}
		room := p.batchSize - primitives
		next := piece{d.Draw, p.at, min(d.primitives-p.at.id, room), p.instance, 1}
		if next.primitives == d.primitives {
			next.instances = min(d.Instances-p.instance, room/d.primitives)
		}
		b.pieces, primitives = append(b.pieces, next), primitives+next.primitives*next.instances
		if p.at.id+next.primitives < d.primitives {
			d.skip(&p.at, next.primitives)
			break
		}
		if p.at.id, p.instance = 0, p.instance+next.instances; p.instance == d.Instances {
			if p.instance, p.next = 0, p.next+1; !p.done() && !p.draws[p.next].joins {
				break
			}
		}
	}
	return primitives
}

// viewOf fills in the defaults of a draw's state, for a target of the given size.
func viewOf(d *state.Dynamic, size image.Point) raster.View {
	view := raster.View{
		Viewport: cmp.Or(d.Viewport, state.Viewport{Width: float32(size.X), Height: float32(size.Y), MaxDepth: 1}),
		Bounds:   image.Rectangle{Max: size}, LineWidth: min(cmp.Or(d.LineWidth, 1), raster.MaxWidth), Bias: d.DepthBias,
	}
	if d.Scissor != (image.Rectangle{}) {
		view.Bounds = view.Bounds.Intersect(d.Scissor)
	}
	return view
}
