package diagnose

import (
	"cmp"
	"slices"

	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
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
)

// A Flaw goes with a value in each lane, and names the Fault that spoilt it. Zero is none.
// It becomes a finding only if the value reaches a Sink.
type Flaw struct{ ir.Int }

// lasting marks a flaw that passes to all that is computed from its value. An infinity's does not, since
// arithmetic on infinities is well defined. Being the top bit, it also makes such a flaw prevail.
const lasting = 1 << 31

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

// A birth is what a machine knows of a fault in one lane.
type birth struct {
	who      Invocation
	counted  bool
	operands *Text
	words    []uint32
}

// siteNumber needs the lock. Sites are shared by all inlined copies of an instruction.
func (g *Log) siteNumber(key siteKey) uint32 {
	if g.siteIndex[key] == 0 {
		g.sites = append(g.sites, &site{siteKey: key})
		g.siteIndex[key] = uint32(len(g.sites))
	}
	return g.siteIndex[key]
}

func (p *Probe) number(f Fault) uint32 {
	p.log.mu.Lock()
	defer p.log.mu.Unlock()
	return p.log.siteNumber(siteKey{Fault: f})
}

// Flaw returns the flaw that stands for a fault.
func (p *Probe) Flaw(f Fault) Flaw {
	if f.Kind == Infinity {
		return Flaw{p.b.Uint(p.number(f))}
	}
	return Flaw{p.b.Uint(p.number(f) | lasting)}
}

// Explain remembers the operands of a fault in the lanes where it happens, in case it becomes a finding.
func (p *Probe) Explain(f Fault, where ir.Bool, operands Text) {
	number := p.number(f)
	p.b.If(where.And(p.identity.Real), func() {
		p.report(operands.words(nil), func(m *machine, lane int, who Invocation, words []uint32) {
			if b := m.birth(number, lane, who); !b.counted {
				b.operands, b.words = &operands, append(b.words[:0], words...)
			}
		})
	})
}

func (m *machine) birth(number uint32, lane int, who Invocation) *birth {
	lanes := m.births[number]
	if lane >= len(lanes) {
		lanes = append(lanes, make([]birth, lane+1-len(lanes))...)
		m.births[number] = lanes
	}
	b := &lanes[lane]
	if b.who != who {
		*b = birth{who: who, words: b.words}
	}
	return b
}

// Sink makes findings of the flaws of values that reach a store, an output or a branch, in the lanes where
// that has an effect.
func (p *Probe) Sink(at Place, effective ir.Bool, flaws ...Flaw) {
	var words []ir.Int
	var all Flaw
	for _, f := range flaws {
		if f.Possible() && !slices.Contains(words, f.Int) {
			words, all = append(words, f.Int), all.With(f)
		}
	}
	if !all.Possible() {
		return
	}
	p.b.If(all.NonZero().And(effective).And(p.identity.Real), func() {
		p.report(words, func(m *machine, lane int, who Invocation, flaws []uint32) {
			for _, flaw := range flaws {
				if flaw != 0 {
					p.log.confirm(m.birth(flaw&^lasting, lane, who), flaw&^lasting, at)
				}
			}
		})
	})
}

func (g *Log) confirm(b *birth, number uint32, reaches Place) {
	if b.counted {
		return
	}
	b.counted = true
	g.mu.Lock()
	defer g.mu.Unlock()
	if s := g.sites[number-1]; g.count(s, b.who) {
		if s.reaches, s.operands = reaches, ""; b.operands != nil {
			s.operands, _ = b.operands.spell(b.words)
		}
	}
}

// count adds a case to a site, and reports whether it is now the first. It needs the lock.
func (g *Log) count(s *site, who Invocation) bool {
	if who.Stage == spirv.Fragment {
		g.markPixel(who.ID[0], who.ID[1])
	}
	if s.count++; s.count > 1 && who.compare(s.first) >= 0 {
		return false
	}
	s.first = who
	return true
}

// A pixelBlock has a bit for each pixel of a square.
type pixelBlock [blockSide]uint64

const blockSide = 64

func (g *Log) markPixel(x, y int) {
	key := [2]int{x / blockSide, y / blockSide}
	block := g.affected[key]
	if block == nil {
		block = new(pixelBlock)
		g.affected[key] = block
	}
	block[uint(y)%blockSide] |= 1 << (uint(x) % blockSide)
}

func (g *Log) collectFindings(result *Result) {
	for _, w := range g.watchers {
		w.endWorkgroups()
	}
	found := slices.DeleteFunc(slices.Clone(g.sites), func(s *site) bool { return s.count == 0 })
	slices.SortStableFunc(found, func(a, b *site) int {
		return cmp.Or(cmp.Compare(b.first.Stage, a.first.Stage), cmp.Compare(a.At.Instruction.Index, b.At.Instruction.Index),
			cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Message, b.Message), a.first.compare(b.first))
	})
	for _, s := range found {
		f := Finding{Kind: s.Kind, Message: s.Message, Location: s.At.location(), First: s.first, Operands: s.operands, Count: s.count}
		if f.Other = s.other.location(); s.reaches != s.At {
			f.Reaches = s.reaches.destination()
		}
		result.Findings = append(result.Findings, f)
	}
}
