package diagnose

import (
	"math/bits"

	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// An Identity is an Invocation in each lane.
type Identity struct {
	Stage     spirv.Stage
	ID        [3]ir.Int
	Primitive ir.Int
	// Real holds in all lanes but helpers, which report nothing.
	Real ir.Bool
}

// identityWords is the ID and the primitive of one invocation.
type identityWords [4]uint32

func (id *Identity) words() []ir.Int { return []ir.Int{id.ID[0], id.ID[1], id.ID[2], id.Primitive} }

// identityOf reads a lane of a report that starts with Identity.words.
func identityOf(r *interp.Report, lane int) identityWords {
	return identityWords{r.Args[0][lane], r.Args[1][lane], r.Args[2][lane], r.Args[3][lane]}
}

// afterIdentity returns the other arguments of such a report.
func afterIdentity(r *interp.Report) [][]uint32 { return r.Args[len(identityWords{}):] }

// appendWords appends a lane of each of those.
func appendWords(to []uint32, r *interp.Report, lane int) []uint32 {
	for _, arg := range afterIdentity(r) {
		to = append(to, arg[lane])
	}
	return to
}

func (p *Probe) invocation(w identityWords) Invocation {
	id := [3]int{int(int32(w[0])), int(int32(w[1])), int(int32(w[2]))}
	return Invocation{p.identity.Stage, id, int(int32(w[3]))}
}

// A Probe instruments one program. The methods that ask what it does may be called on nil.
type Probe struct {
	log      *Log
	b        *ir.Builder
	identity Identity
	chosen   ir.Bool
	traces   bool
	prints   bool
	records  bool
	entry    *spirv.EntryPoint // set if it records
	lines    ir.Var[ir.Int]    // that the lane has reported
	// lastFinding is the lane's latest flaw to reach a sink, or zero. Most reach several, and need only one report.
	lastFinding ir.Var[ir.Int]

	subgroupSize int // set if flaws pass between lanes
}

// NewProbe starts to instrument a program. Call it where all lanes that will report are active.
func (g *Log) NewProbe(b *ir.Builder, identity Identity) *Probe {
	p := &Probe{
		log: g, b: b, identity: identity, chosen: identity.Real, prints: g.options.Print,
		lines: ir.NewVar(b.Int(0)),
	}
	p.lastFinding = ir.NewVar(b.Int(0))
	if g.options.Chosen == nil {
		return p
	}
	ours := g.options.Stage == "" || g.options.Stage == identity.Stage
	p.traces, p.prints = ours && g.options.Trace, ours && p.prints
	p.records = p.traces && g.isRecorded()
	axes := 2
	if identity.Stage == spirv.Compute {
		axes = 3
	}
	for axis, n := range g.options.Chosen[:axes] {
		p.chosen = p.chosen.And(identity.ID[axis].Eq(b.Int(int32(n))))
	}
	return p
}

// Traces reports whether Step records anything.
func (p *Probe) Traces() bool { return p != nil && p.traces }

// Real holds in all lanes but helpers.
func (p *Probe) Real() ir.Bool { return p.identity.Real }

// Chosen holds in the lanes of the chosen invocation.
func (p *Probe) Chosen() ir.Bool { return p.chosen }

// Prints reports whether Print records anything.
func (p *Probe) Prints() bool { return p != nil && p.prints }

// Checks reports whether undefined behaviour is looked for.
func (p *Probe) Checks() bool { return p != nil && p.log.options.Check }

// reportStrip hands the identities of a strip to take, and after them some words.
func (p *Probe) reportStrip(words []ir.Int, take listener) {
	p.b.Report(p.log.listen(take), append(p.identity.words(), words...)...)
}

// report hands each active lane's identity and words to take.
func (p *Probe) report(words []ir.Int, take func(h *Handler, lane int, who Invocation, words []uint32)) {
	p.reportStrip(words, func(h *Handler, r *interp.Report) {
		for mask := r.Mask; mask != 0; mask &= mask - 1 {
			lane := bits.TrailingZeros64(mask)
			h.words = appendWords(h.words[:0], r, lane)
			take(h, r.First+lane, p.invocation(identityOf(r, lane)), h.words)
		}
	})
}
