package pass

import "bytes"

// With primitive restart, only the indices tell how many primitives a draw has and where its strips start. So the
// indices are cut into spans, which workers scan in parallel. A quick serial pass then joins the results.

// spanIndices is the length of a span. A batch takes whole spans, so it is below raster.MaxPrimitives.
const spanIndices = 1024

// A span is the positions [start, end) of a draw. A primitive belongs to the span that has its last vertex.
type span struct {
	draw       *Draw
	start, end uint32

	// Set by scan:
	firstRestart uint32 // or end, if it has none
	lastStrip    uint32 // the position after its last restart, or 0

	// primitives counts only those after firstRestart, until joinSpans adds the others.
	primitives uint32
	// strip is where the strip that reaches into the span starts.
	strip uint32
}

func (d *Draw) restarts() bool { return d.IndexSize > 0 && d.State.Restart }

// appendSpans cuts a draw into spans. Past the end of the index buffer there is no restart, so it stops there.
func (d *Draw) appendSpans(spans []span) []span {
	count := uint32(min(uint64(d.Count), uint64(len(d.indexBytes(0))/d.IndexSize)))
	for start := uint32(0); start < count; start += min(spanIndices, count-start) {
		spans = append(spans, span{draw: d, start: start, end: start + min(spanIndices, count-start)})
	}
	return spans
}

// nextRestart returns the first position from start to before end that restarts, or end.
func (d *Draw) nextRestart(start, end uint32) uint32 {
	size := d.IndexSize
	data := d.indexBytes(start)[:int(end-start)*size]
	allOnes := []byte{0xff, 0xff, 0xff, 0xff}[:size]
	for at := 0; ; at += size {
		found := bytes.IndexByte(data[at:], 0xff)
		if found < 0 {
			return end
		}
		at += found &^ (size - 1)
		if bytes.Equal(data[at:at+size], allOnes) {
			return start + uint32(at/size)
		}
	}
}

// continuesTo reports whether the draw has the positions from start to before end, and none of them restarts.
func (d *Draw) continuesTo(start, end uint32) bool {
	if end > d.Count || !d.restarts() {
		return end <= d.Count
	}
	return len(d.indexBytes(end-1)) >= d.IndexSize && d.nextRestart(start, end) == end
}

// scan reads the span's indices.
func (s *span) scan() {
	d := s.draw
	s.firstRestart = d.nextRestart(s.start, s.end)
	for restart := s.firstRestart; restart < s.end; {
		s.lastStrip = restart + 1
		restart = d.nextRestart(s.lastStrip, s.end)
		s.primitives += d.topology().primitives(restart - s.lastStrip)
	}
}

// joinSpans completes the scanned spans of a draw. It returns their primitives, and whether any has a restart.
func joinSpans(spans []span) (primitives uint32, restarts bool) {
	var strip uint32
	for i := range spans {
		s, t := &spans[i], spans[i].draw.topology()
		s.strip = strip
		s.primitives += t.primitives(s.firstRestart-strip) - t.primitives(s.start-strip)
		primitives += s.primitives
		strip = max(strip, s.lastStrip)
	}
	return primitives, strip > 0
}

// assembleSpans fills corners with the positions of each primitive of some consecutive spans.
func (d *Draw) assembleSpans(corners []uint32, spans []span, cornersEach int) {
	t, strip := d.topology(), spans[0].strip
	for from, end := spans[0].start, spans[len(spans)-1].end; from < end; from = strip {
		restart := d.nextRestart(from, end)
		before := t.primitives(from - strip)
		// A program that rewrites its indices while they are drawn may make more primitives than were counted.
		n := min(cornersEach*int(t.primitives(restart-strip)-before), len(corners))
		d.assembleStrip(corners[:n], strip, before)
		corners, strip = corners[n:], restart+1
	}
	clear(corners)
}
