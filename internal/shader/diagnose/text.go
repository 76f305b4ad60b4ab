package diagnose

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/x448/float16"
)

// A Text is words with lane values in between, to be spelled out for the lanes that report it.
// Its methods return a longer Text and leave the old one as it is.
type Text struct{ parts []part }

type part struct {
	literal string
	value   numeric.Scalar // unset in a literal
	signed  bool
	verb    string   // of package fmt; without one, the shortest spelling that reads back
	names   []string // for values from zero
}

// Say returns a text of fixed words.
func Say(literal string) Text { return Text{}.Say(literal) }

func (t Text) add(parts ...part) Text { return Text{append(slices.Clip(t.parts), parts...)} }

// Say appends fixed words.
func (t Text) Say(literal string) Text { return t.add(part{literal: literal}) }

// Then appends another text.
func (t Text) Then(more Text) Text { return t.add(more.parts...) }

// Scalar appends a value of any type.
func (t Text) Scalar(x numeric.Scalar, signed bool) Text {
	return t.add(part{value: x, signed: signed})
}

// Int appends a signed integer.
func (t Text) Int(x ir.Int) Text { return t.Scalar(numeric.OfInt(x), true) }

// Float appends a float.
func (t Text) Float(x ir.Float) Text { return t.Scalar(numeric.OfFloat(x), false) }

// Name appends names[x].
func (t Text) Name(x ir.Int, names ...string) Text {
	return t.add(part{value: numeric.OfInt(x), names: names})
}

// List appends texts in parentheses, or a single one without.
func (t Text) List(items ...Text) Text {
	if len(items) == 1 {
		return t.Then(items[0])
	}
	t = t.Say("(")
	for i, item := range items {
		if i > 0 {
			t.parts = append(t.parts, part{literal: ", "})
		}
		t.parts = append(t.parts, item.parts...)
	}
	return t.Say(")")
}

// words returns what a report must carry.
func (t Text) words(to []ir.Int) []ir.Int {
	for _, p := range t.parts {
		if p.value.Type == 0 {
			continue
		}
		low, high := p.value.Bits()
		to = append(to, low)
		if p.value.Type.Wide() {
			to = append(to, high)
		}
	}
	return to
}

// spell returns the text for one lane's words, and the words that are left.
func (t Text) spell(words []uint32) (string, []uint32) {
	var s strings.Builder
	for i := range t.parts {
		p := &t.parts[i]
		switch {
		case p.value.Type == 0:
			s.WriteString(p.literal)
		case p.value.Type.Wide():
			s.WriteString(p.spell(uint64(words[0]) | uint64(words[1])<<32))
			words = words[2:]
		default:
			s.WriteString(p.spell(uint64(words[0])))
			words = words[1:]
		}
	}
	return s.String(), words
}

func (p *part) spell(bits uint64) string {
	typ := p.value.Type
	unused := 64 - typ.Width()
	switch {
	case bits < uint64(len(p.names)):
		return p.names[bits]
	case typ.IsFloat():
		return p.spellFloat(bits)
	case p.verb != "" && p.signed:
		return fmt.Sprintf(p.verb, int64(bits<<unused)>>unused)
	case p.verb != "":
		return fmt.Sprintf(p.verb, bits)
	case typ == numeric.Bool:
		return strconv.FormatBool(bits != 0)
	case p.signed:
		return strconv.FormatInt(int64(bits<<unused)>>unused, 10)
	}
	return strconv.FormatUint(bits, 10)
}

func (p *part) spellFloat(bits uint64) string {
	x, width := math.Float64frombits(bits), 64
	switch p.value.Type {
	case numeric.Float16:
		x, width = float64(float16.Frombits(uint16(bits)).Float32()), 32
	case numeric.Float32:
		x, width = float64(math.Float32frombits(uint32(bits))), 32
	}
	if p.verb != "" {
		return fmt.Sprintf(p.verb, x)
	}
	return strconv.FormatFloat(x, 'g', -1, width)
}
