package frontend

import (
	"bytes"
	"strings"
	"unicode"
)

// mentions reports whether source text has a word outside its comments.
func mentions(text []byte, word string) bool {
	if !bytes.Contains(text, []byte(word)) {
		return false
	}
	for found := range strings.FieldsFuncSeq(withoutComments(string(text)), isSeparator) {
		if found == word {
			return true
		}
	}
	return false
}

// declaredFunctions returns the names in GLSL text that come between a built-in type and a parenthesis.
func declaredFunctions(text []byte) (names []string) {
	fields := strings.Fields(strings.NewReplacer("(", " ( ", ";", " ", "}", " ").Replace(withoutComments(string(text))))
	for i := 2; i < len(fields); i++ {
		switch strings.TrimRight(fields[i-2], "234x") {
		case "void", "bool", "int", "uint", "float", "bvec", "ivec", "uvec", "vec", "mat":
			if fields[i] == "(" {
				names = append(names, fields[i-1])
			}
		}
	}
	return names
}

func isSeparator(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func withoutComments(text string) string {
	var code strings.Builder
	for text != "" {
		var before string
		before, text, _ = strings.Cut(text, "/")
		code.WriteString(before + " ")
		if rest, ok := strings.CutPrefix(text, "/"); ok {
			_, text, _ = strings.Cut(rest, "\n")
		} else if rest, ok := strings.CutPrefix(text, "*"); ok {
			_, text, _ = strings.Cut(rest, "*/")
		}
	}
	return code.String()
}
