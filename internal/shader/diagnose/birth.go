package diagnose

import (
	"math/bits"
	"slices"

	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
)

// A birth is what a machine knows of a fault in one lane.
type birth struct {
	who      identityWords
	command  uint32
	counted  bool
	operands *Text
	words    []uint32
}

// belongTo forgets what is known of an earlier invocation in the lane.
func (b *birth) belongTo(who identityWords, command uint32) {
	if b.who != who || b.command != command {
		b.who, b.command, b.counted, b.operands = who, command, false, nil
	}
}

// birthsOf returns the births of a site in the lanes of a run, at least to the end of a strip.
func (h *Handler) birthsOf(number uint32, r *interp.Report) []birth {
	lanes := h.births[number]
	missing := r.First + bits.Len64(r.Mask) - len(lanes)
	if missing > 0 {
		lanes = append(lanes, make([]birth, missing)...)
		h.births[number] = lanes
	}
	return lanes
}

// Explain remembers the operands of a fault in the lanes where it happens, in case it becomes a finding.
func (p *Probe) Explain(f Fault, where ir.Bool, operands Text) {
	if !p.records && p.log.accepts(siteKey{Fault: f}) {
		return
	}
	number := p.number(f)
	p.b.If(where.And(p.identity.Real), func() {
		p.record(Site{Kind: Faulted, At: f.At.Instruction, value: operands, fault: number}, operands.words(nil))
		p.reportStrip(operands.words(nil), func(h *Handler, r *interp.Report) {
			births, command := h.birthsOf(number, r), p.log.commands.Load()
			for mask := r.Mask; mask != 0; mask &= mask - 1 {
				lane := bits.TrailingZeros64(mask)
				b := &births[r.First+lane]
				b.belongTo(identityOf(r, lane), command)
				if !b.counted {
					b.operands, b.words = &operands, appendWords(b.words[:0], r, lane)
				}
			}
		})
	})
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
		p.record(Site{Kind: Spoilt, At: at.Instruction}, slices.Clone(words))
		isNew := p.b.Bool(false)
		for _, flaw := range words {
			isNew = isNew.Or(flaw.NonZero().AndNot(flaw.Eq(p.lastFinding.Get())))
		}
		p.lastFinding.Set(all.Int)
		p.b.If(isNew, func() {
			p.reportStrip(words, func(h *Handler, r *interp.Report) {
				for _, flaws := range afterIdentity(r) {
					p.confirmAll(h, r, flaws, at)
				}
			})
		})
	})
}

// confirmAll counts the flaws that the active lanes of a strip hold.
func (p *Probe) confirmAll(h *Handler, r *interp.Report, flaws []uint32, reaches Place) {
	for rest := r.Mask; rest != 0; {
		flaw := flaws[bits.TrailingZeros64(rest)]
		holders := rest & lanesThatHold(flaw, flaws)
		if flaw != 0 {
			p.confirm(h, r, holders, flaw, reaches)
		}
		rest &^= holders
	}
}

func lanesThatHold(word uint32, lanes []uint32) (mask uint64) {
	for lane, x := range lanes {
		if x == word {
			mask |= 1 << (lane % 64)
		}
	}
	return mask
}

// confirm counts one flaw that some lanes hold, once for each invocation in which it was born.
func (p *Probe) confirm(h *Handler, r *interp.Report, holders uint64, flaw uint32, reaches Place) {
	number := flaw & siteMask
	births, command := h.birthsOf(number, r), p.log.commands.Load()
	var first *birth
	count := 0
	for ; holders != 0; holders &= holders - 1 {
		lane := bits.TrailingZeros64(holders)
		b := p.origin(births, flaw, r.First+lane)
		if b == nil { // a fault that is not explained counts for the lane that holds it
			b = &births[r.First+lane]
			b.belongTo(identityOf(r, lane), command)
		}
		if b.counted {
			continue
		}
		b.counted = true
		count++
		if first == nil || p.invocation(b.who).compare(p.invocation(first.who)) < 0 {
			first = b
		}
	}
	if first == nil {
		return
	}
	p.log.mu.Lock()
	defer p.log.mu.Unlock()
	s := p.log.sites[number-1]
	if s.add(p.invocation(first.who), count) {
		s.reaches, s.operands = reaches, ""
		if first.operands != nil {
			s.operands, _ = first.operands.spell(first.words)
		}
	}
}

// origin returns the birth of a flaw that has come to a lane from another of its subgroup, if it has been explained.
func (p *Probe) origin(births []birth, flaw uint32, lane int) *birth {
	from := int(flaw & originMask >> originShift)
	if from == 0 {
		return nil
	}
	born := lane&^(p.subgroupSize-1) + from - 1
	if born >= len(births) || births[born].operands == nil {
		return nil
	}
	return &births[born]
}
