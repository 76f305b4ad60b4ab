package marshal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"unsafe"
)

// jsonText is a valid JSON list or object. It is read as it is stored, since a tree of its values would take
// dozens of times its size.
type jsonText string

// ParseJSON checks JSON, and returns it as a value for [Place.Store] that keeps every digit of its numbers.
// The text must not change while the value is in use.
func ParseJSON(text []byte) (any, error) {
	if !json.Valid(text) {
		return nil, syntaxError(text)
	}
	return jsonValue(strings.TrimSpace(unsafe.String(unsafe.SliceData(text), len(text)))), nil
}

func syntaxError(text []byte) error {
	d := json.NewDecoder(bytes.NewReader(text))
	err := d.Decode(new(json.RawMessage))
	at := int(d.InputOffset())
	syntax, isSyntax := errors.AsType[*json.SyntaxError](err)
	switch {
	case isSyntax:
		at = int(max(syntax.Offset-1, 0))
		err = explain(err, text[:at], text[at:])
	case errors.Is(err, io.EOF):
		return errors.New("there is no JSON value in it")
	case err != nil:
		at, err = len(text), errors.New("the JSON ends too early")
	default:
		at = len(text) - len(bytes.TrimLeft(text[at:], jsonSpace))
		err = errors.New("text follows the JSON value")
	}
	return fmt.Errorf("line %d: %w", 1+bytes.Count(text[:at], []byte("\n")), err)
}

// explain names the habits of other languages that JSON lacks, where a syntax error lies between two texts.
func explain(err error, before, after []byte) error {
	switch {
	case bytes.HasPrefix(after, []byte("NaN")), bytes.HasPrefix(after, []byte("Inf")):
		return errors.New(`in JSON, "NaN" and "Infinity" need quotes`)
	case bytes.IndexAny(after, "/#") == 0:
		return errors.New("JSON has no comments")
	case bytes.IndexAny(after, "]}") == 0 && bytes.HasSuffix(bytes.TrimSpace(before), []byte(",")):
		return errors.New("JSON allows no comma before a closing bracket")
	}
	return err
}

const jsonSpace = " \t\r\n"

// jsonValue leaves a number as its digits.
func jsonValue(text string) any {
	switch text[0] {
	case '[', '{':
		return jsonText(text)
	case '"':
		var unquoted string
		_ = json.Unmarshal([]byte(text), &unquoted) // it is valid
		return unquoted
	case 't', 'f':
		return text[0] == 't'
	case 'n':
		return nil
	}
	return text
}

// isJSON reports whether v is JSON that opens with the given bracket.
func isJSON(v reflect.Value, bracket byte) bool {
	return v.Kind() == reflect.String && v.Type() == reflect.TypeFor[jsonText]() && v.String()[0] == bracket
}

// jsonLength returns the length of the value that text starts with, inside a list or an object.
func jsonLength(text string) int {
	depth, quoted := 0, false
	for i := 0; ; i++ {
		c := text[i]
		switch {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[' || c == '{':
			depth++
		case depth > 0 && (c == ']' || c == '}'):
			depth--
		case depth == 0 && (c <= ' ' || c == ',' || c == ':' || c == ']' || c == '}'):
			return i
		}
	}
}

// length counts the items of a list.
func length(list reflect.Value) int {
	if list.Kind() != reflect.String {
		return list.Len()
	}
	items := newCursor(list)
	for items.skip() != "" {
	}
	return items.taken
}

// A cursor gives the items of a list one after another, or the keys and values of a JSON object in turn.
type cursor struct {
	list  reflect.Value // unset for JSON
	rest  string
	taken int
}

func newCursor(v reflect.Value) cursor {
	if v.Kind() == reflect.String {
		return cursor{rest: v.String()[1:]}
	}
	return cursor{list: v}
}

// take returns the next item, or false at the end.
func (c *cursor) take() (reflect.Value, bool) {
	if !c.list.IsValid() {
		if item := c.skip(); item != "" {
			return reflect.ValueOf(jsonValue(item)), true
		}
	} else if c.taken < c.list.Len() {
		c.taken++
		return c.list.Index(c.taken - 1), true
	}
	return reflect.Value{}, false
}

// skip returns the text of the next item of JSON, or "" at the end.
func (c *cursor) skip() string {
	for c.rest[0] <= ' ' || c.rest[0] == ',' || c.rest[0] == ':' {
		c.rest = c.rest[1:]
	}
	item := c.rest[:jsonLength(c.rest)]
	if item != "" {
		c.rest = c.rest[len(item):]
		c.taken++
	}
	return item
}
