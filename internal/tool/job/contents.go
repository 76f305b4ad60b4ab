package job

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/spvrun/spvrun/internal/base/memlimit"
	"github.com/spvrun/spvrun/internal/base/pages"
	"github.com/spvrun/spvrun/internal/base/textfile"
	"github.com/spvrun/spvrun/internal/bind/marshal"
)

// contents is the bytes of a raw file, or the value of a JSON one.
type contents struct {
	data   []byte
	value  any
	isJSON bool
}

func hasExtension(path string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
}

func isJSON(path string) bool { return hasExtension(path, ".json") }

func (c *contents) read(files *fileSet, r role, b Buffer) (err error) {
	if b.Path == "" {
		if err := memlimit.Check(int64(b.Zeros)); err != nil {
			return fmt.Errorf("%s=zero:%d: %w", b.Slot, b.Zeros, err)
		}
		c.data = pages.Make(b.Zeros, b.Zeros)
		return nil
	}
	limit := int64(marshal.MaxBytes)
	if isJSON(b.Path) && !b.Raw {
		limit = maxTextBytes
	}
	if c.data, err = files.read(r, b.Path, limit); err != nil || b.Raw {
		return err
	}
	if err := c.interpret(b.Path); err != nil {
		return fmt.Errorf("%s: %w", b.Path, err)
	}
	return nil
}

// interpret reads JSON under any name, and refuses other text, whose character codes are seldom what is meant.
func (c *contents) interpret(path string) (err error) {
	const headSize = 4096
	head, _ := textfile.Decode(c.data[:min(len(c.data), headSize)]) // what cannot be decoded is not text
	if bytes.HasPrefix(c.data, []byte("\x93NUMPY")) {
		return errors.New("it is NumPy's format, which has a header; write the bytes alone with tofile")
	}
	if !isJSON(path) && !isText(head, len(c.data) > headSize) {
		return nil
	}
	text := c.data
	if !bytes.HasPrefix(text, head) { // it has a byte-order mark
		if text, err = textfile.Decode(text); err != nil {
			return err
		}
	}
	opensAsJSON := bytes.IndexAny(bytes.TrimSpace(head), "[{") == 0
	if isJSON(path) || opensAsJSON {
		c.value, err = marshal.ParseJSON(text)
		c.isJSON = err == nil
	}
	isNumber := len(bytes.Trim(text, "0123456789.-")) == 0
	switch {
	case c.isJSON, isJSON(path):
		return err
	case hasExtension(path, ".bin", ".raw"), !isText(text, false):
		return nil
	case opensAsJSON:
		return fmt.Errorf("%w; for the file's bytes, add ,raw after its name", err)
	case bytes.ContainsAny(text, " \n,"), hasExtension(path, ".txt", ".csv"), isNumber:
		return errors.New("it is text, but not JSON; write numbers as [1, 2, 3], " +
			"or for the file's bytes, add ,raw after its name")
	}
	return nil
}

// isText reports whether data is printable UTF-8. Where it was cut short, its last character may be too.
func isText(data []byte, isCut bool) bool {
	if isCut {
		data = data[:max(len(data)-utf8.UTFMax, 0)]
		data = bytes.TrimRightFunc(data, func(r rune) bool { return r == utf8.RuneError })
	}
	return len(data) > 0 && !bytes.ContainsFunc(data, func(r rune) bool {
		return r == utf8.RuneError || unicode.IsControl(r) && r != '\n' && r != '\r' && r != '\t'
	})
}
