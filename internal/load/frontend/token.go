package frontend

import (
	"cmp"
	"slices"
	"strings"
)

// A token is a word, a number, a string or one mark of punctuation. All four languages split alike.
type token struct {
	text  string
	start int // in the file's text
	// directive is one more than the offset of the # that starts the token's line, or 0 in ordinary code.
	directive int
}

func (t token) end() int { return t.start + len(t.text) }

// startsDirective reports whether t is the # at the start of a line.
func (t token) startsDirective() bool { return t.directive == t.start+1 }

// tokens is a file's code, without comments.
type tokens []token

func isWordByte(c byte) bool {
	return c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= 0x80
}

func isIdentifier(text string) bool {
	return text != "" && (text[0] < '0' || text[0] > '9') && wordLength(text) == len(text)
}

func wordLength(text string) (n int) {
	for n < len(text) && isWordByte(text[n]) {
		n++
	}
	return n
}

// tokenize splits text whose lines end in \n.
func tokenize(text string, language Language) (list tokens) {
	directive, atLineStart := 0, true
	for at := 0; at < len(text); {
		rest, length := text[at:], 1
		switch {
		case rest[0] == '\n':
			directive, atLineStart = 0, true
		case strings.HasPrefix(rest, "\\\n"):
			length = 2
		case rest[0] <= ' ':
		case strings.HasPrefix(rest, "//"):
			length = lineCommentLength(rest, language)
		case strings.HasPrefix(rest, "/*"):
			length = blockCommentLength(rest, language)
		default:
			if rest[0] == '#' && atLineStart {
				directive = at + 1
			}
			length, atLineStart = tokenLength(rest), false
			list = append(list, token{rest[:length], at, directive})
		}
		at += length
	}
	return list
}

func tokenLength(text string) int {
	if text[0] == '"' {
		end := strings.IndexAny(text[1:], "\"\n")
		if end >= 0 && text[1+end] == '"' {
			return end + 2
		}
	}
	return max(1, wordLength(text))
}

// lineCommentLength counts the lines that a backslash joins on, except in WGSL.
func lineCommentLength(text string, language Language) int {
	for i := range len(text) {
		if text[i] == '\n' && (text[i-1] != '\\' || language == WGSL) {
			return i
		}
	}
	return len(text)
}

// blockCommentLength lets comments nest in WGSL alone.
func blockCommentLength(text string, language Language) int {
	depth := 1
	for i := 2; i+1 < len(text); i++ {
		switch {
		case text[i:i+2] == "*/" && depth == 1:
			return i + 2
		case text[i:i+2] == "*/":
			depth--
			i++
		case text[i:i+2] == "/*" && language == WGSL:
			depth++
			i++
		}
	}
	return len(text)
}

// at returns the text of a token, or "" past either end.
func (list tokens) at(i int) string {
	if i < 0 || i >= len(list) {
		return ""
	}
	return list[i].text
}

// matches reports whether the tokens from i on are the given ones.
func (list tokens) matches(i int, texts ...string) bool {
	for k, text := range texts {
		if list.at(i+k) != text {
			return false
		}
	}
	return true
}

// index returns where the given tokens first follow each other, or -1.
func (list tokens) index(texts ...string) int {
	for i := range list {
		if list.matches(i, texts...) {
			return i
		}
	}
	return -1
}

func (list tokens) has(texts ...string) bool { return list.index(texts...) >= 0 }

// code returns the tokens outside directives.
func (list tokens) code() tokens {
	return slices.DeleteFunc(slices.Clone(list), func(t token) bool { return t.directive != 0 })
}

// unconditional returns the code that is outside every #if.
func (list tokens) unconditional() (code tokens) {
	depth := 0
	for i, t := range list {
		if t.startsDirective() {
			switch list.at(i + 1) {
			case "if", "ifdef", "ifndef":
				depth++
			case "endif":
				depth--
			}
		}
		if t.directive == 0 && depth == 0 {
			code = append(code, t)
		}
	}
	return code
}

// directives returns the lines that start with #.
func (list tokens) directives() (lines []tokens) {
	for start := 0; start < len(list); {
		end := start + 1
		for end < len(list) && list[end].directive == list[start].directive {
			end++
		}
		if list[start].directive != 0 {
			lines = append(lines, list[start:end])
		}
		start = end
	}
	return lines
}

// nesting is 1 for a bracket that opens, -1 for one that closes, and otherwise 0.
func nesting(text string) int {
	switch text {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}

// until returns the index of the first of some marks from i on, outside the brackets that open on the way.
// It stops sooner at a bracket that closes an earlier one, or at the end.
func (list tokens) until(i int, marks ...string) int {
	for depth := 0; i < len(list); i++ {
		if depth == 0 && slices.Contains(marks, list[i].text) {
			break
		}
		depth += nesting(list[i].text)
		if depth < 0 {
			break
		}
	}
	return min(i, len(list))
}

// splitAtCommas keeps what is in brackets together.
func (list tokens) splitAtCommas() (all []tokens) {
	for start := 0; start < len(list); {
		end := list.until(start, ",")
		all = append(all, list[start:end])
		start = end + 1
	}
	return all
}

// An edit replaces a part of a text.
type edit struct {
	start, end int
	text       string
}

// replacing returns the edit that puts text in place of a run of tokens.
func (list tokens) replacing(text string) edit {
	return edit{list[0].start, list[len(list)-1].end(), text}
}

// applyEdits keeps the number of each line. Of edits that overlap, the one that starts first is made.
func applyEdits(text string, edits []edit) string {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	var edited strings.Builder
	done := 0
	for _, e := range edits {
		if e.start < done {
			continue
		}
		edited.WriteString(text[done:e.start])
		edited.WriteString(e.text)
		edited.WriteString(strings.Repeat("\n", strings.Count(text[e.start:e.end], "\n")))
		done = e.end
	}
	edited.WriteString(text[done:])
	return edited.String()
}
