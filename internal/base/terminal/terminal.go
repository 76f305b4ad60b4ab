// Package terminal keeps the text of users' files from acting as commands to a terminal.
package terminal

import (
	"fmt"
	"io"
	"os"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
	"golang.org/x/text/transform"
)

// A Writer passes text on with its control characters spelled out, as in \u001b. Tabs and line breaks stay.
// JSON spells characters the same way, so it keeps its meaning. Several goroutines may write at once.
//
// It does this for pipes and files too, since a pager or a log viewer shows those on a terminal later.
type Writer struct {
	raw     io.Writer
	mutex   sync.Mutex
	escaped *transform.Writer
}

// NewWriter returns a Writer that writes to w.
func NewWriter(w io.Writer) *Writer {
	return &Writer{raw: w, escaped: transform.NewWriter(w, escaper{})}
}

func (w *Writer) Write(text []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.escaped.Write(text)
}

// Raw returns the writer beneath a [Writer], for output that is not text or that moves the cursor.
// It returns any other writer as it is.
func Raw(w io.Writer) io.Writer {
	if text, ok := w.(*Writer); ok {
		return text.raw
	}
	return w
}

// Is reports whether w writes to a terminal.
func Is(w io.Writer) bool {
	file, ok := Raw(w).(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// escaper is the transformer that spells out control characters.
type escaper struct{ transform.NopResetter }

func (escaper) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for read < len(src) {
		rest := src[read:]
		if !atEOF && (!utf8.FullRune(rest) || string(rest) == "\r") { // the next write decides what this is
			return written, read, transform.ErrShortSrc
		}
		shown, size := firstCharacter(rest)
		if len(shown) > len(dst)-written {
			return written, read, transform.ErrShortDst
		}
		written += copy(dst[written:], shown)
		read += size
	}
	return written, read, nil
}

// firstCharacter returns how to show the character that starts text, and its size there.
func firstCharacter(text []byte) (shown []byte, size int) {
	r, size := utf8.DecodeRune(text)
	switch {
	case r == '\n', r == '\t', r == '\r' && len(text) > 1 && text[1] == '\n':
		return text[:size], size
	case r == utf8.RuneError && size == 1: // a lone byte may be a control in an 8-bit terminal
		return []byte(string(utf8.RuneError)), size
	case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
		return fmt.Appendf(nil, `\u%04x`, r), size
	}
	return text[:size], size
}
