package frontend

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/spvrun/spvrun/internal/bind/marshal"
	"github.com/spvrun/spvrun/spirv"
)

func wgslEntries(code tokens) (entries []Entry) {
	var stage spirv.Stage
	for i, t := range code {
		switch {
		case t.text == "@" && slices.Contains([]string{"vertex", "fragment", "compute"}, code.at(i+1)):
			stage = spirv.Stage(code.at(i + 1))
		case t.text == "fn" && stage != "":
			entries = append(entries, Entry{code.at(i + 1), stage})
			stage = ""
		}
	}
	return entries
}

// An Override is WGSL's specialization constant. The compilers put its value in as they compile.
type Override struct {
	Name    string `json:"name"`
	ID      string `json:"id,omitempty"`
	Type    string `json:"type,omitempty"`    // empty if it follows from the default
	Default string `json:"default,omitempty"` // as written
}

// IsCalled reports whether name is the override's name or its id.
func (o Override) IsCalled(name string) bool { return name == o.Name || name == o.ID && name != "" }

// Overrides returns those that the source declares.
func (s *Source) Overrides() (all []Override) {
	if s.Language != WGSL {
		return nil
	}
	code := s.files[0].tokens
	for i, t := range code {
		if t.text != "override" {
			continue
		}
		o := Override{Name: code.at(i + 1)}
		if code.matches(i-5, "@", "id", "(") {
			o.ID = code.at(i - 2)
			if id, err := strconv.ParseUint(strings.TrimRight(o.ID, "iu"), 0, 16); err == nil {
				o.ID = strconv.FormatUint(id, 10)
			}
		}
		if code.at(i+2) == ":" {
			o.Type = code.at(i + 3)
		}
		equals := code.until(i, "=", ";")
		if code.at(equals) == "=" {
			o.Default = strings.TrimSpace(s.files[0].text[code[equals].end():code[code.until(equals, ";")-1].end()])
		}
		all = append(all, o)
	}
	return all
}

// FindOverride returns the override with the given name or id.
func (s *Source) FindOverride(name string) (Override, error) {
	var known []string
	for _, o := range s.Overrides() {
		if o.IsCalled(name) {
			return o, nil
		}
		known = append(known, o.Name)
	}
	return Override{}, fmt.Errorf("it has no override %q; it has %s", name, cmp.Or(strings.Join(known, ", "), "none"))
}

// ErrNoValue says that an entry point uses an override that has no default and was given no value.
var ErrNoValue = errors.New("has no value")

// overrideValues spells values as both compilers take them: as numbers, under the id where there is one.
func (j *job) overrideValues() (spelled []string, err error) {
	values := map[Override]string{}
	for _, name := range slices.Sorted(maps.Keys(j.Overrides)) {
		o, err := j.source.FindOverride(name)
		if err != nil {
			return nil, err
		}
		values[o] = j.Overrides[name]
	}
	isUsed := sync.OnceValue(func() map[string]bool { return reachableNames(j.source.code(), j.Entry) })
	for _, o := range j.source.Overrides() {
		value, given := values[o]
		switch {
		case given:
		case o.Default != "":
			continue
		case !j.Survey && isUsed()[o.Name]:
			return nil, fmt.Errorf("override %s %w", o.Name, ErrNoValue)
		default:
			value = "1" // naga wants one even where it is not used
		}
		number, err := o.number(value)
		if err != nil {
			return nil, fmt.Errorf("override %s: %w", o.Name, err)
		}
		spelled = append(spelled, cmp.Or(o.ID, o.Name)+"="+strconv.FormatFloat(number, 'f', -1, 64))
	}
	return spelled, nil
}

// reachableNames returns the words in a function's declaration, and in the declarations that those name in turn.
func reachableNames(code tokens, function string) map[string]bool {
	declarations := map[string]tokens{}
	for start := 0; start < len(code); {
		end := code.until(start, ";", "{")
		head := code[start:end]
		if code.at(end) == "{" {
			end = code.until(end + 1)
		}
		name := head.until(0, "fn", "override", "const", "var", "struct", "alias") + 1
		if head.at(name) == "<" {
			name = head.until(name, ">") + 1
		}
		declarations[head.at(name)] = code[start:end]
		start = end + 1
	}
	reached := map[string]bool{function: true}
	for pending := []string{function}; len(pending) > 0; pending = pending[1:] {
		declaration := declarations[pending[0]]
		for i, t := range declaration {
			if !reached[t.text] && declaration.at(i-1) != "." {
				reached[t.text] = true
				pending = append(pending, t.text)
			}
		}
	}
	return reached
}

// number refuses a value that the override cannot hold, which a compiler would round or cut.
func (o Override) number(value string) (float64, error) {
	t := o.scalarType()
	if t.Kind == spirv.Opaque && (strings.EqualFold(value, "true") || strings.EqualFold(value, "false")) {
		t = &spirv.Type{Kind: spirv.Bool}
	} else if t.Kind == spirv.Opaque {
		t = &spirv.Type{Kind: spirv.Float, Width: 64}
	}
	bits, err := marshal.ScalarBits(t, value)
	return marshal.Number(t, bits), err
}

// scalarType returns the override's type, which is Opaque if neither it nor a plain default is written.
func (o Override) scalarType() *spirv.Type {
	name := o.Type
	_, notWhole := strconv.ParseInt(strings.TrimRight(o.Default, "iu"), 0, 64)
	switch {
	case name != "":
	case o.Default == "true", o.Default == "false":
		name = "bool"
	case notWhole == nil && strings.HasSuffix(o.Default, "u"):
		name = "u32"
	case notWhole == nil:
		name = "i32"
	}
	switch name {
	case "bool":
		return &spirv.Type{Kind: spirv.Bool}
	case "i32", "u32":
		return &spirv.Type{Kind: spirv.Int, Width: 32, Signed: name == "i32"}
	case "f32":
		return &spirv.Type{Kind: spirv.Float, Width: 32}
	case "f16":
		return &spirv.Type{Kind: spirv.Float, Width: 16}
	}
	return new(spirv.Type)
}
