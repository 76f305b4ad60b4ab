package diagnose

import (
	"math/bits"
	"slices"

	"github.com/spvrun/spvrun/interp/ir"
)

// Where only barriers order the accesses to workgroup memory, two of them race if they come from different invocations
// between the same two barriers. So each word has tags of its latest accesses, which generated code compares.
// From its high bits down, a tag is one more than the barriers passed, the invocation, and the number of the access.

// The planes of tags, each as large as workgroup memory.
const (
	writerPlane = iota
	readerPlane
	otherReaderPlane // a second reader, since the last may be the invocation that then writes
	planeCount
)

// accessTagged emits the check of an access to workgroup memory.
func (w *Watcher) accessTagged(a *Access, offset ir.Int) {
	const vectorBytes = 16
	number := slices.IndexFunc(w.tagged, func(b *Access) bool { return b.At == a.At && b.Write == a.Write })
	if number < 0 {
		number, w.tagged = len(w.tagged), append(w.tagged, a)
	}
	s := &w.Scratch
	tag := w.phase.Get().AddConst(1).ShlConst(s.invocationBits).Add(w.LocalIndex)
	tag = tag.ShlConst(s.accessBits).AddConst(int32(number))
	for _, span := range a.Spans {
		for done := uint32(0); done < span.Size; done += vectorBytes {
			words := int(min(span.Size-done, vectorBytes) / 4)
			t := taggedWords{w, a, tag, offset.AddConst(int32(span.Offset + done)), words}
			if a.Write {
				t.write()
			} else {
				t.read()
			}
		}
	}
}

// taggedWords is one to four consecutive words of an access.
type taggedWords struct {
	*Watcher
	access      *Access
	tag, offset ir.Int
	words       int
}

func (t taggedWords) placeIn(plane int) ir.Int {
	return t.offset.AddConst(int32(t.Scratch.plane(plane)))
}

func (t taggedWords) load(plane int) []ir.Int { return t.Memory.LoadWords(t.placeIn(plane), t.words) }

// mark leaves the tag in a plane, and returns what is there afterwards. That is another lane's where two have met.
func (t taggedWords) mark(plane int) []ir.Int {
	t.Memory.Store(t.placeIn(plane), slices.Repeat([]ir.Int{t.tag}, t.words)...)
	return t.load(plane)
}

// isRival holds where a tag is of another invocation, with no barrier since.
func (t taggedWords) isRival(other ir.Int) ir.Bool {
	// Tags of one phase differ only in the bits of the invocation. Taking one away makes no difference a huge one.
	difference := other.Xor(t.tag).ShrConst(t.Scratch.accessBits)
	return difference.AddConst(-1).LessU(other.Const(1<<t.Scratch.invocationBits - 1))
}

func (t taggedWords) anyRival(tags []ir.Int) ir.Bool {
	found := t.probe.b.Bool(false)
	for _, other := range tags {
		found = found.Or(t.isRival(other))
	}
	return found
}

func (t taggedWords) read() {
	b, writers := t.probe.b, t.load(writerPlane)
	b.If(t.anyRival(writers), func() { t.reportTags(writers) })

	// Of several invocations that read a word in one phase, the two planes keep two, so one is a rival to any writer.
	before, after := t.load(readerPlane), t.mark(readerPlane)
	for i := range t.words {
		overwritten := after[i].NotEq(t.tag)
		b.If(overwritten.Or(t.isRival(before[i])), func() {
			t.Memory.Store(t.placeIn(otherReaderPlane).AddConst(int32(4*i)), ir.Select(overwritten, t.tag, before[i]))
		})
	}
}

func (t taggedWords) write() {
	var earlier []ir.Int
	for plane := range t.Scratch.planes {
		earlier = append(earlier, t.load(plane)...)
	}
	races := t.anyRival(earlier).Or(t.anyRival(t.mark(writerPlane)))
	// The lane whose tag was kept sees no rival, but it has raced with the others.
	t.probe.b.IfAny(races, func() { t.reportTags(earlier) }, nil)
}

// reportTags hands over the tags that the words had, plane after plane.
func (t taggedWords) reportTags(earlier []ir.Int) {
	w, a, words := t.Watcher, t.access, t.words
	w.report(append([]ir.Int{t.offset}, earlier...), func(v *visit) {
		tags := v.Args[1 : 1+len(earlier)]
		for mask := v.Mask; mask != 0; mask &= mask - 1 {
			lane := bits.TrailingZeros64(mask)
			for i, tag := range tags {
				w.judgeTag(a, v, lane, tag[lane], v.Args[0][lane]+uint32(4*(i%words)))
			}
			if a.Write {
				w.judgeStrip(a, v, lane)
			}
		}
	})
}

// judgeTag makes a finding if a lane's access races with that of a tag.
func (w *Watcher) judgeTag(a *Access, v *visit, lane int, tag, offset uint32) {
	s := &w.Scratch
	number := tag % (1 << s.accessBits)
	invocation := tag >> s.accessBits % (1 << s.invocationBits)
	phaseShift := s.accessBits + s.invocationBits
	phase, who := v.phase[lane]+1, v.who[lane]
	rival := w.races.firstOf(who) + invocation
	switch {
	case tag>>phaseShift != phase<<phaseShift>>phaseShift || rival == who:
	case tag>>phaseShift != phase: // the count has wrapped, so the tag may be an old one
		w.probe.log.Unchecked("data races in workgroup memory after very many barriers")
	default:
		w.races.found(&touch{who: rival, access: w.tagged[number].number}, a, who, offset)
	}
}

// judgeStrip makes a finding if an earlier lane of the strip writes where a lane does. Accesses of one type either
// coincide or lie apart, and each workgroup has offsets of its own.
func (w *Watcher) judgeStrip(a *Access, v *visit, lane int) {
	offsets := v.Args[0]
	for earlier := lane - 1; earlier >= 0; earlier-- {
		if v.Mask>>earlier&1 != 0 && offsets[earlier] == offsets[lane] {
			w.races.found(&touch{who: v.who[earlier], access: a.number}, a, v.who[lane], offsets[lane])
			return
		}
	}
}
