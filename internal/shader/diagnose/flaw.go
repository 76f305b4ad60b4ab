package diagnose

import (
	"cmp"
	"slices"

	"github.com/spvrun/spvrun/interp/ir"
)

// A Kind is a kind of finding.
type Kind string

// The kinds of finding.
const (
	NaN                 Kind = "NaN"
	Infinity            Kind = "infinity"
	Domain              Kind = "outside the domain"
	Uninitialised       Kind = "uninitialised"
	OutOfRange          Kind = "out of range"
	DivergentDerivative Kind = "divergent derivative"
	DivergentBarrier    Kind = "divergent barrier"
	DataRace            Kind = "data race"
	// Only the driver can see these.
	BadDescriptor Kind = "bad descriptor"
	FeedbackLoop  Kind = "feedback loop"
)

var kinds = []Kind{
	NaN, Infinity, Domain, Uninitialised, OutOfRange, DivergentDerivative, DivergentBarrier, DataRace,
	BadDescriptor, FeedbackLoop,
}

// A Flaw goes with a value in each lane, and names the Fault that spoilt it. Zero is none.
// It becomes a finding only if the value reaches a Sink.
type Flaw struct{ ir.Int }

// The bits of a flaw.
const (
	// lasting marks a flaw that passes to all that is computed from its value. An infinity's does not, since
	// arithmetic on infinities is well defined. Being the top bit, it also makes such a flaw prevail.
	lasting = 1 << 31
	// written is set unless the fault is of the kind Uninitialised, so that other faults prevail over those.
	written = 1 << 30
	// origin is one more than the lane of the subgroup in which the fault happened, or zero for the flaw's own.
	originShift = 23
	originMask  = 0x7f << originShift
	siteMask    = 1<<originShift - 1
)

// Possible reports whether the flaw may be other than zero. The zero Flaw is not.
func (f Flaw) Possible() bool { return ir.Value(f.Int).Valid() }

// Word returns the flaw as a value of b.
func (f Flaw) Word(b *ir.Builder) ir.Int {
	if f.Possible() {
		return f.Int
	}
	return b.Int(0)
}

// With returns the flaw of a value that is computed from two.
func (f Flaw) With(g Flaw) Flaw {
	if !f.Possible() || !g.Possible() || f == g {
		return cmp.Or(f, g)
	}
	return Flaw{f.MaxU(g.Int)}
}

// Finite returns what is left of f in a result that is finite.
func (f Flaw) Finite() Flaw {
	if !f.Possible() {
		return f
	}
	return Flaw{f.Min(f.Const(0))}
}

// SplitBlank returns f as the first result where the value is uninitialised, and as the second elsewhere.
func (f Flaw) SplitBlank() (blank, rest Flaw) {
	if !f.Possible() {
		return f, f
	}
	isWritten := f.AndConst(written).NonZero()
	return Choose(isWritten, Flaw{}, f), Choose(isWritten, f, Flaw{})
}

// Export prepares a flaw to pass to other lanes of its subgroup, which will then name this one. A helper's is dropped.
func (p *Probe) Export(f Flaw, subgroupSize int) Flaw {
	if !f.Possible() {
		return f
	}
	p.subgroupSize = subgroupSize
	origin := p.b.LaneIndex().AndConst(uint32(subgroupSize - 1)).AddConst(1).ShlConst(originShift)
	isOwn := f.NonZero().AndNot(f.AndConst(originMask).NonZero())
	return Choose(p.identity.Real, Choose(isOwn, Flaw{f.Or(origin)}, f), Flaw{})
}

// Choose is yes where c holds, and no elsewhere.
func Choose(c ir.Bool, yes, no Flaw) Flaw {
	if yes == no {
		return yes
	}
	return Flaw{ir.Select(c, yes.Word(c.Builder()), no.Word(c.Builder()))}
}

// A Fault is one thing that can go wrong at one instruction.
type Fault struct {
	At      Place
	Kind    Kind
	Message string
}

type siteKey struct {
	Fault
	other Place // of a data race
}

// A site gathers the cases of one fault.
type site struct {
	siteKey
	count    int
	first    Invocation
	operands string
	reaches  Place
}

// siteNumber needs the lock. Sites are shared by all inlined copies of an instruction.
func (g *Log) siteNumber(key siteKey) uint32 {
	if g.siteIndex[key] == 0 {
		g.sites = append(g.sites, &site{siteKey: key})
		g.siteIndex[key] = uint32(len(g.sites))
	}
	return g.siteIndex[key]
}

// site needs the lock.
func (g *Log) site(key siteKey) *site { return g.sites[g.siteNumber(key)-1] }

func (p *Probe) number(f Fault) uint32 {
	p.log.mu.Lock()
	defer p.log.mu.Unlock()
	return p.log.siteNumber(siteKey{Fault: f})
}

func (g *Log) accepts(key siteKey) bool {
	return len(g.options.Accept) > 0 && g.options.Accept.Accepts((&site{siteKey: key}).finding())
}

// Flaw returns the flaw that stands for a fault.
func (p *Probe) Flaw(f Fault) Flaw {
	if p.log.accepts(siteKey{Fault: f}) {
		return Flaw{p.b.Uint(0)}
	}
	switch f.Kind {
	case Infinity:
		return Flaw{p.b.Uint(p.number(f) | written)}
	case Uninitialised:
		return Flaw{p.b.Uint(p.number(f) | lasting)}
	}
	return Flaw{p.b.Uint(p.number(f) | written | lasting)}
}

// Suspicion is Flaw for code that only tests whether there is one. Of two flaws the later numbered prevails, so it
// gives no number, but to a blank: that may pass to the next stage.
func (p *Probe) Suspicion(f Fault) Flaw {
	if f.Kind == Uninitialised || p.log.accepts(siteKey{Fault: f}) {
		return p.Flaw(f)
	}
	return Flaw{p.b.Uint(written | lasting)}
}

// add counts invocations, of which who is the first, and reports whether it is the first of all. It needs the lock.
func (s *site) add(who Invocation, count int) bool {
	isFirst := s.count == 0 || who.compare(s.first) < 0
	s.count += count
	if isFirst {
		s.first = who
	}
	return isFirst
}

func (g *Log) collectFindings(result *Result) {
	var found []*site
	for _, s := range g.sites {
		if s.count > 0 && !g.accepts(s.siteKey) {
			found = append(found, s)
		}
	}
	slices.SortStableFunc(found, func(a, b *site) int {
		return cmp.Or(cmp.Compare(b.first.Stage, a.first.Stage),
			cmp.Compare(a.At.Instruction.Index, b.At.Instruction.Index),
			cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Message, b.Message), a.first.compare(b.first))
	})
	for _, s := range found {
		result.Findings = append(result.Findings, s.finding())
	}
}

func (s *site) finding() Finding {
	f := Finding{
		Kind: s.Kind, Message: s.Message, Location: s.At.location(), First: s.first,
		Operands: s.operands, Count: s.count, Other: s.other.location(),
	}
	if s.reaches != s.At {
		f.Reaches = s.reaches.destination()
	}
	return f
}
