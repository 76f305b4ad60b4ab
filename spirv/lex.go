package spirv

import "strings"

// token is a word or a quoted string of assembly text. It is empty at the end of the text.
type token struct {
	text    string
	line    int32
	opens   bool    // a "; SPIR-V" line comes before it
	version Version // from a "; Version:" line before it, or zero
}

// lexer keeps two tokens in view, since "%a =" starts an instruction and "%a" alone does not.
type lexer struct {
	rest        string
	line        int32
	next, after token
}

func newLexer(text string) *lexer {
	l := &lexer{rest: text, line: 1}
	l.take()
	l.take()
	return l
}

func (l *lexer) take() token {
	t := l.next
	l.next, l.after = l.after, l.scan()
	return t
}

// atInstruction reports whether the operands of the last instruction are over.
func (l *lexer) atInstruction() bool {
	text := l.next.text
	if len(text) > 2 && text[:2] == "Op" && text[2] >= 'A' && text[2] <= 'Z' {
		return true
	}
	return text == "" || l.next.opens || text[0] == '%' && l.after.text == "="
}

func (l *lexer) scan() (t token) {
	for l.rest != "" {
		c := l.rest[0]
		switch {
		case isSpace(c):
			if c == '\n' {
				l.line++
			}
			l.rest = l.rest[1:]
		case c == ';', strings.HasPrefix(l.rest, "//"): // Tint puts the second kind between modules
			end := strings.IndexAny(l.rest, "\r\n")
			if end < 0 {
				end = len(l.rest)
			}
			t.noteComment(strings.TrimSpace(l.rest[:end]))
			l.rest = l.rest[end:]
		default:
			t.line = l.line
			t.text = l.word()
			return t
		}
	}
	t.line = l.line
	return t
}

func (t *token) noteComment(comment string) {
	if comment == "; SPIR-V" {
		t.opens = true
	}
	if v, ok := strings.CutPrefix(comment, "; Version: 1."); ok && t.opens && len(v) == 1 && isNumber(v) {
		t.version = Version{1, v[0] - '0'}
	}
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

func (l *lexer) word() string {
	end, quoted, escaped := 0, false, false
	for ; end < len(l.rest); end++ {
		c := l.rest[end]
		if !quoted && !escaped && (isSpace(c) || c == ';') {
			break
		}
		if c == '\n' {
			l.line++
		}
		if c == '"' && !escaped {
			quoted = !quoted
		}
		escaped = c == '\\' && !escaped
	}
	word := l.rest[:end]
	l.rest = l.rest[end:]
	return word
}

// unquote returns the contents of a string, in which a backslash keeps the next byte as it is.
func unquote(word string) (string, bool) {
	if word[0] != '"' {
		return "", false
	}
	text := make([]byte, 0, len(word))
	for i := 1; i < len(word); i++ {
		if word[i] == '"' {
			return string(text), i == len(word)-1
		}
		if word[i] == '\\' && i+1 < len(word) {
			i++
		}
		text = append(text, word[i])
	}
	return "", false
}
