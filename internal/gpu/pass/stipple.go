package pass

// A stipple pattern runs along a whole strip. So a batch that ends within a strip is the last of its wave, and the
// first batch of the next wave starts from its phase.

// hasStippledStrips leaves out the strips of a geometry shader, which end with their invocations.
func (s *step) hasStippledStrips() bool {
	return s.draw.State.Raster.Stippled && s.variant.Geometry == nil && s.makesLineStrips()
}

// isWithinStippledStrip reports whether the cursor is between two lines that share a stipple pattern.
func (p *plan) isWithinStippledStrip() bool {
	if p.primitive == 0 {
		return false
	}
	s := &p.steps[p.next]
	if !s.hasStippledStrips() {
		return false
	}
	return s.endSpan == s.firstSpan || p.spans[s.firstSpan+p.span].continuesStrip()
}

// continuesStrip reports whether a joined span starts with a primitive that is not the first of its strip.
func (s *span) continuesStrip() bool {
	return s.firstRestart > s.start && s.draw.topology().primitives(s.start-s.strip) > 0
}

// takeStipplePhase returns that with which the next batch starts.
func (p *plan) takeStipplePhase() float64 {
	before := p.unfinished
	if before == nil {
		return 0
	}
	p.unfinished = nil
	return before.stipplePhase
}

// deliverStrips is deliver for stippled strips. The binner takes lines that share a vertex for one strip, so where
// a strip starts at the vertex at which the one before has ended, it must start another group.
func (w *worker) deliverStrips(b *batch, pieces []piece, lines shaded) error {
	s, passed := pieces[0].step, 0
	for i := range pieces {
		for length := range pieces[i].stripLengths {
			passed += length
			if !lines.joinsAt(passed) {
				continue
			}
			if err := w.deliver(b, s, 0, lines.split(passed)); err != nil {
				return err
			}
			lines.continuesStrip = false
			passed = 0
		}
	}
	return w.deliver(b, s, 0, lines)
}

// joinsAt reports whether a line starts at the vertex at which the one before it ends.
func (s *shaded) joinsAt(line int) bool {
	return line > 0 && line < s.count() && s.vertex(line, 0) == s.vertex(line-1, 1)
}

// stripLengths yields how many of the piece's primitives each strip has, in each instance.
func (p *piece) stripLengths(yield func(int) bool) {
	if p.spans == nil {
		yield(p.count()) // instances share no vertices, so they can count as one
		return
	}
	d, t := p.step.draw, p.step.draw.topology()
	end := p.spans[len(p.spans)-1].end
	for range p.instances {
		strip := p.spans[0].strip
		for from := p.spans[0].start; from < end; from = strip {
			restart := d.nextRestart(from, end)
			if !yield(int(t.primitives(restart-strip) - t.primitives(from-strip))) {
				return
			}
			strip = restart + 1
		}
	}
}
