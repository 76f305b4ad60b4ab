package mesh

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
)

// maxStatementBytes limits one OBJ statement with its continuation lines.
const maxStatementBytes = 64 << 20

var errNotText = errors.New("the file has zero bytes in it, so it is binary, or UTF-16 without a byte-order mark; " +
	"meshes are read from OBJ, glTF and GLB files")

// fullReader fills the whole buffer, so that a long statement is searched for its end only as often as the
// buffer doubles.
type fullReader struct{ io.Reader }

func (r fullReader) Read(buffer []byte) (n int, err error) {
	for n < len(buffer) && err == nil {
		var more int
		more, err = r.Reader.Read(buffer[n:])
		n += more
	}
	return n, err
}

// splitStatements is a bufio.SplitFunc that yields runs of whole statements, each ending in a line break.
func splitStatements(data []byte, atEOF bool) (int, []byte, error) {
	_, rest, found := bytes.Cut(data, []byte{0})
	if found && len(bytes.Trim(rest, "\x00\r\n")) > 0 { // not mere padding
		return 0, nil, errNotText
	}
	if len(data) > maxStatementBytes && !bytes.ContainsAny(data[:maxStatementBytes+1], "\r\n") {
		return 0, nil, bufio.ErrTooLong
	}
	if atEOF && len(data) > 0 {
		return len(data), append(data[:len(data):len(data)], '\n', '\n'), nil
	}
	// The last byte is left alone: it may be the first half of CR LF.
	for i := len(data) - 2; i >= 0; i-- {
		if data[i] == '\n' || data[i] == '\r' && data[i+1] != '\n' {
			if !continues(bytes.TrimSuffix(data[:i], []byte{'\r'})) {
				return i + 1, data[:i+1], nil
			}
		}
	}
	return 0, nil, nil
}

// continues reports whether a line, given without its break, ends in a backslash.
func continues(line []byte) bool {
	return bytes.HasSuffix(bytes.TrimRight(line, " \t"), []byte{'\\'})
}

// scanner reads words and numbers from text that ends in a line break.
type scanner struct {
	text []byte
	pos  int
	line int
}

// endsWord reports whether c is a space, a control character, or starts a comment or a continuation.
func endsWord(c byte) bool { return c <= ' ' || c == '#' || c == '\\' }

// more skips spaces and continuations, and reports whether the statement has another word.
func (s *scanner) more() bool {
	for {
		c := s.text[s.pos]
		switch {
		case c == '\n' || c == '\r' || c == '#':
			return false
		case c <= ' ':
			s.pos++
		case c == '\\' && len(bytes.TrimRight(s.restOfLine(), " \t")) == 1:
			s.nextLine()
		default:
			return true
		}
	}
}

func (s *scanner) restOfLine() []byte {
	end := s.pos
	for s.text[end] != '\n' && s.text[end] != '\r' {
		end++
	}
	return s.text[s.pos:end]
}

func (s *scanner) nextLine() {
	s.pos += len(s.restOfLine()) + 1
	if s.text[s.pos-1] == '\r' && s.pos < len(s.text) && s.text[s.pos] == '\n' {
		s.pos++
	}
	s.line++
}

// skipStatement moves to the break that ends the statement.
func (s *scanner) skipStatement() {
	for rest := s.restOfLine(); continues(rest) && bytes.IndexByte(rest, '#') < 0; rest = s.restOfLine() {
		s.nextLine()
	}
	s.pos += len(s.restOfLine())
}

// word returns the word that more has found.
func (s *scanner) word() []byte {
	start := s.pos
	for s.pos++; !endsWord(s.text[s.pos]); {
		s.pos++
	}
	return s.text[start:s.pos]
}

// digits adds the decimal digits at the position to value, and counts them.
func (s *scanner) digits(value uint64) (uint64, int) {
	rest := s.text[s.pos:]
	n := 0
	for ; rest[n]-'0' <= 9; n++ {
		value = value*10 + uint64(rest[n]-'0')
	}
	s.pos += n
	return value, n
}

func (s *scanner) accept(c byte) bool {
	if s.text[s.pos] != c {
		return false
	}
	s.pos++
	return true
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// number reads the word that more has found as the nearest float32.
func (s *scanner) number() (float32, error) {
	start := s.pos
	negative := s.accept('-')
	mantissa, whole := s.digits(0)
	fraction := 0
	if s.accept('.') {
		mantissa, fraction = s.digits(mantissa)
	}
	n := whole + fraction
	if n > 0 && n < len(powersOfTen) && endsWord(s.text[s.pos]) && s.text[s.pos] != '#' {
		// Both operands are exact, so narrowing the quotient can only go wrong halfway between two float32s.
		x := float64(int64(mantissa)) / powersOfTen[fraction]
		if math.Float64bits(x)&(1<<29-1) != 1<<28 {
			if negative {
				x = -x
			}
			return float32(x), nil
		}
	}
	s.pos = start
	word := s.word()
	if s.text[s.pos] == '#' {
		if whole := microsoftNumber.Find(s.text[start:]); whole != nil {
			s.pos = start + len(whole)
			return narrow(math.NaN()), nil
		}
	}
	return parseNumber(bytes.TrimSuffix(word, []byte{','}))
}

// microsoftNumber matches how older C libraries of Windows print what is not finite.
var microsoftNumber = regexp.MustCompile(`^-?1\.#(IND|INF|QNAN|SNAN|IO|QO|J|R)\d*`)

func parseNumber(word []byte) (float32, error) {
	x, err := strconv.ParseFloat(string(word), 32)
	switch {
	case math.IsNaN(x) || bytes.HasPrefix(bytes.ToLower(bytes.TrimLeft(word, "+-")), []byte("nan")): // or -nan(ind)
		return narrow(math.NaN()), nil
	case err == nil:
		return float32(x), nil
	case math.IsInf(x, 0):
		return 0, fmt.Errorf("%.40q is too large for a 32-bit float", word)
	case bytes.IndexByte(word, ',') >= 0:
		return 0, fmt.Errorf("%.40q has a comma; OBJ numbers have a decimal point and are separated by spaces", word)
	}
	return 0, fmt.Errorf("%.40q is not a number", word)
}
