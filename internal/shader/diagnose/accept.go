package diagnose

import (
	"fmt"
	"slices"
	"strings"
)

// A Rule accepts the findings of a kind, at a place, or both.
type Rule struct {
	kind  Kind   // empty for any
	place string // empty for any
}

// Rules accept findings that are known to be harmless.
type Rules []Rule

// ParseRule reads KIND, PLACE or KIND@PLACE. A place is written as a finding begins: a shader or file, alone or
// with its line or instruction.
func ParseRule(text string) (Rule, error) {
	text = strings.TrimSpace(text)
	name, place, hasBoth := strings.Cut(text, "@")
	at := slices.IndexFunc(kinds, func(k Kind) bool {
		return strings.EqualFold(string(k), strings.ReplaceAll(strings.TrimSpace(name), "-", " "))
	})
	switch {
	case at >= 0:
		return Rule{kinds[at], strings.TrimSpace(place)}, nil
	case hasBoth || !strings.ContainsAny(text, ".:0123456789") && !strings.HasPrefix(text, "shader "):
		return Rule{}, fmt.Errorf("%q is no kind of finding and no place; the kinds are %q", text, kinds)
	}
	return Rule{place: text}, nil
}

// ParseRules reads a rule from each line that is not blank and does not start with #. The name is for messages.
func ParseRules(name, text string) (rules Rules, err error) {
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		rule, err := ParseRule(line)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, i+1, err)
		}
		rules = append(rules, rule)
	}
	return rules, nil
}

// Accepts reports whether any of the rules does. A data race is accepted at either of its places.
func (rules Rules) Accepts(f Finding) bool {
	return slices.ContainsFunc(rules, func(r Rule) bool {
		return (r.kind == "" || r.kind == f.Kind) && (r.place == "" || r.covers(f.Where) || r.covers(f.Other.Where))
	})
}

func (r Rule) covers(where string) bool {
	withoutFolder := BaseName(where)
	return strings.HasPrefix(where+":", r.place+":") || strings.HasPrefix(withoutFolder+":", r.place+":")
}
