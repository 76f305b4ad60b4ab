package diagnose

import "github.com/spvrun/spvrun/interp/ir"

// marks says which pixels owe their colour to a fragment that has a finding.
type marks struct {
	blocks map[[2]int]*pixelBlock
	// hints is read by lane code, and has a word that is not zero for each marked pixel, by the low bits of its
	// place. It spares most sound fragments a report.
	hints []byte
}

// A pixelBlock has, for each pixel of a square, a bit for each sample.
type pixelBlock [blockSide][blockSide]uint8

const (
	blockSide = 64
	hintSide  = 256
)

// Painted notes that the active fragments decide the colour of a sample: they write it, or are discarded. Those with
// a finding mark it. If they replace all that was there, the others clear the mark.
func (p *Probe) Painted(sample ir.Int, replaces bool) {
	if !p.Checks() || !p.log.options.Mark {
		return
	}
	g, spoilt := p.log, p.lastFinding.Get().NonZero()
	matters := spoilt
	if replaces {
		x, y := p.identity.ID[0].AndConst(hintSide-1), p.identity.ID[1].AndConst(hintSide-1)
		hint := p.b.NewRegion(ir.RegionInfo{Data: g.marks.hints}).Load(y.MulConst(hintSide).Add(x).ShlConst(2))
		matters = matters.Or(hint.NonZero())
	}
	// A sound fragment may replace a marked one of the same strip, of which there is no hint yet.
	p.b.IfAny(matters, func() {
		p.report([]ir.Int{sample, spoilt.ToInt()}, func(_ *Handler, _ int, who Invocation, words []uint32) {
			g.mu.Lock()
			defer g.mu.Unlock()
			g.marks.set(uint(who.ID[0]), uint(who.ID[1]), 1<<words[0], words[1] != 0)
		})
	}, nil)
}

func (m *marks) set(x, y uint, samples uint8, marked bool) {
	key := [2]int{int(x / blockSide), int(y / blockSide)}
	block := m.blocks[key]
	switch {
	case marked:
		if block == nil {
			block = new(pixelBlock)
			m.blocks[key] = block
		}
		block[y%blockSide][x%blockSide] |= samples
		m.hints[4*(y%hintSide*hintSide+x%hintSide)] = 1
	case block != nil:
		block[y%blockSide][x%blockSide] &^= samples
	}
}
