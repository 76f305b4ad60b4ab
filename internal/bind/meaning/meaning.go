// Package meaning tells from the names in a shader what it wants of a model: which vertex attributes, textures and
// values. Names are compared without letter case, underscores and the affixes that styles add, as in a_Normal.
package meaning

import (
	"maps"
	"slices"
	"strings"
	"unicode"
)

// A Meaning is something that a model or its camera can give a shader.
type Meaning string

// None gives nothing.
const None Meaning = "none"

// A Vocabulary is the meanings of one kind, with the names that shaders have for them.
type Vocabulary struct {
	meanings           []Meaning
	byName             map[string]Meaning
	prefixes, suffixes []string
}

// newVocabulary takes, for each meaning, its other names in lower case between spaces.
func newVocabulary(prefixes, suffixes string, synonyms map[Meaning]string) *Vocabulary {
	v := &Vocabulary{
		meanings: slices.Sorted(maps.Keys(synonyms)), byName: map[string]Meaning{},
		prefixes: strings.Fields(prefixes), suffixes: strings.Fields(suffixes),
	}
	for meaning, names := range synonyms {
		for name := range strings.FieldsSeq(names + " " + strings.ToLower(string(meaning))) {
			v.byName[name] = meaning
		}
	}
	return v
}

// Of returns what a name means, or "". Of a name such as input.Normal, the last part counts.
func (v *Vocabulary) Of(name string) Meaning {
	const mostAffixes = 3
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name[strings.LastIndexByte(name, '.')+1:])
	stems := []string{name}
	for range mostAffixes + 1 {
		var shorter []string
		for _, stem := range stems {
			if meaning, known := v.byName[stem]; known {
				return meaning
			}
			shorter = append(shorter, v.withoutOneAffix(stem)...)
		}
		stems = shorter
	}
	return ""
}

func (v *Vocabulary) withoutOneAffix(name string) (stems []string) {
	for _, prefix := range v.prefixes {
		if stem, found := strings.CutPrefix(name, prefix); found {
			stems = append(stems, stem)
		}
	}
	for _, suffix := range v.suffixes {
		if stem, found := strings.CutSuffix(name, suffix); found {
			stems = append(stems, stem)
		}
	}
	return stems
}

// Has reports whether a meaning is of this kind.
func (v *Vocabulary) Has(m Meaning) bool { return slices.Contains(v.meanings, m) }

// String lists the meanings.
func (v *Vocabulary) String() string {
	var list strings.Builder
	for _, m := range v.meanings {
		list.WriteString(string(m) + ", ")
	}
	return list.String() + "or " + string(None)
}
