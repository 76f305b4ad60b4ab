package amber

import (
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// scanner reads a script word by word. It keeps the first error and from then on is at the end of the text,
// so that the grammar above it needs no checks of its own.
type scanner struct {
	file string
	rest string
	line int
	err  error
}

func (s *scanner) check(err error) {
	if err != nil && s.err == nil {
		s.err, s.rest = &Error{s.file, s.line, err}, ""
	}
}

func (s *scanner) fail(format string, args ...any) { s.check(fmt.Errorf(format, args...)) }

func (s *scanner) expected(what, found string) {
	if found == "" {
		s.fail("expected %s, found the end of the line", what)
		return
	}
	s.fail("expected %s, found %.60q", what, found)
}

const blanks = " \t\r,"

// peek returns the next word, or "" at the end of the line. A backslash joins two lines.
func (s *scanner) peek() string {
	for {
		s.rest = strings.TrimLeft(s.rest, blanks)
		after, escaped := strings.CutPrefix(s.rest, `\`)
		if after, joins := strings.CutPrefix(strings.TrimLeft(after, blanks), "\n"); escaped && joins {
			s.rest, s.line = after, s.line+1
			continue
		}
		if strings.HasPrefix(s.rest, `"`) {
			if quoted, err := strconv.QuotedPrefix(s.rest); err == nil {
				return quoted
			}
		}
		if end := strings.IndexAny(s.rest, blanks+"#\n"); end >= 0 {
			return s.rest[:end]
		}
		return s.rest
	}
}

func (s *scanner) take() string {
	word := s.peek()
	s.rest = s.rest[len(word):]
	return word
}

func (s *scanner) more() bool { return s.peek() != "" }

// accept takes the next word if it is the given one.
func (s *scanner) accept(word string) bool {
	if s.peek() != word {
		return false
	}
	s.take()
	return true
}

func (s *scanner) expect(word string) {
	if !s.accept(word) {
		s.expected(word, s.peek())
	}
}

// word takes a name or path, which may be in double quotes.
func (s *scanner) word(what string) string {
	word := s.take()
	if word == "" {
		s.expected(what, "")
	}
	if text, err := strconv.Unquote(word); err == nil && word[0] == '"' {
		return text
	}
	return word
}

func (s *scanner) endLine() {
	if s.more() {
		s.expected("the end of the line", s.peek())
	}
	var ended bool
	_, s.rest, ended = strings.Cut(s.rest, "\n")
	if ended {
		s.line++
	}
}

// seek passes over empty lines, and reports whether a word follows.
func (s *scanner) seek() bool {
	for !s.more() && s.rest != "" {
		s.endLine()
	}
	return s.more()
}

// inBlock reports whether a word follows before the END of the block that began at the given line.
func (s *scanner) inBlock(start int) bool {
	if !s.seek() && s.err == nil {
		s.line = start
		s.fail("this block has no END")
	}
	return s.err == nil && !s.accept("END")
}

// block yields the first word of each item up to END. Items need not be on lines of their own.
func (s *scanner) block() iter.Seq[string] {
	return func(yield func(string) bool) {
		for start := s.line; s.inBlock(start) && yield(s.take()); {
		}
	}
}

// text takes the following lines as they are, up to an END that is the last word on its line.
func (s *scanner) text() string {
	start := s.line
	s.endLine()
	size := 0
	for line := range strings.Lines(s.rest) {
		code, _, _ := strings.Cut(line, "#")
		before, closes := strings.CutSuffix(strings.TrimRight(code, blanks+"\n"), "END")
		last := strings.TrimRight(before, blanks)
		if closes && (last == "" || strings.HasSuffix(last, "}")) {
			text := s.rest[:size+len(before)]
			s.rest = s.rest[len(text)+len("END"):]
			return text
		}
		size += len(line)
		s.line++
	}
	s.line = start
	s.fail("this block has no END")
	return ""
}

// number is a literal, which is an integer or not according to its place.
type number struct {
	real    float64
	bits    uint64 // in two's complement
	integer bool
	hex     bool
}

func parseNumber(word string) (number, bool) {
	if digits, isHex := strings.CutPrefix(word, "0x"); isHex {
		bits, err := strconv.ParseUint(digits, 16, 64)
		return number{real: float64(bits), bits: bits, integer: true, hex: true}, err == nil
	}
	value, err := strconv.ParseFloat(word, 64)
	if err != nil {
		return number{}, false
	}
	if bits, err := strconv.ParseUint(word, 10, 64); err == nil {
		return number{real: value, bits: bits, integer: true}, true
	}
	if signed, err := strconv.ParseInt(word, 10, 64); err == nil {
		return number{real: value, bits: uint64(signed), integer: true}, true
	}
	if math.Abs(value) < 1<<63 {
		return number{real: value, bits: uint64(int64(value))}, true
	}
	return number{real: value}, true
}

func (s *scanner) atNumber() bool {
	_, ok := parseNumber(strings.TrimSuffix(s.peek(), "%"))
	return ok
}

func (s *scanner) number() number {
	word := s.take()
	n, ok := parseNumber(word)
	if !ok {
		s.expected("a number", word)
	}
	return n
}

func (s *scanner) float() float32 { return float32(s.number().real) }

func (s *scanner) wholeNumber(low, high int64) int64 {
	word := s.take()
	n, _ := parseNumber(word)
	if !n.integer || n.real < float64(low) || n.real > float64(high) {
		s.expected(fmt.Sprintf("an integer from %d to %d", low, high), word)
		return low
	}
	return int64(n.bits)
}

func (s *scanner) integer(low, high int) int { return int(s.wholeNumber(int64(low), int64(high))) }
func (s *scanner) count() int                { return s.integer(0, math.MaxInt32) }
func (s *scanner) uint32() uint32            { return uint32(s.wholeNumber(0, math.MaxUint32)) }

// oneOf takes one of the words in a space-separated list, and returns its index.
func (s *scanner) oneOf(list string) int {
	word := s.take()
	choices := strings.Fields(list)
	index := slices.Index(choices, word)
	if index < 0 {
		s.expected("one of "+strings.Join(choices, ", "), word)
	}
	return max(index, 0)
}

func (s *scanner) onOff() bool { return s.oneOf("off on") == 1 }

// names holds the things of one kind that a script has declared.
type names[T any] struct {
	kind  string
	items map[string]*T
}

func newNames[T any](kind string) names[T] { return names[T]{kind, map[string]*T{}} }

// declare takes a new name for item.
func (n names[T]) declare(s *scanner, item *T) string {
	name := s.word("a name")
	if n.items[name] != nil {
		s.fail("there is already a %s called %s", n.kind, name)
	}
	n.items[name] = item
	return name
}

// use takes the name of an earlier declaration. After an error it returns a blank one.
func (n names[T]) use(s *scanner) *T {
	item, err := n.find(s.word("the name of a " + n.kind))
	if err != nil {
		s.check(err)
		return new(T)
	}
	return item
}

func (n names[T]) find(name string) (*T, error) {
	if item := n.items[name]; item != nil {
		return item, nil
	}
	known := slices.Sorted(maps.Keys(n.items))
	return nil, fmt.Errorf("there is no %s called %.60s; so far there are %.60v",
		n.kind, name, known[:min(len(known), 20)])
}
