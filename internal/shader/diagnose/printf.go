package diagnose

import (
	"fmt"
	"strings"

	"github.com/spvrun/spvrun/internal/shader/numeric"
)

// maxPadding is the most characters of flags, width and precision, which keeps a line short.
const maxPadding = 6

// Printf returns the text of a debugPrintfEXT, whose format is C's with %v2f and the like for vectors,
// and l for 64 bits. Each argument is a scalar or the components of a vector.
func Printf(format string, args [][]numeric.Scalar) (Text, error) {
	var t Text
	for {
		literal, rest, found := strings.Cut(format, "%")
		t.parts = append(t.parts, part{literal: literal})
		if !found {
			return t, nil
		}
		if format, found = strings.CutPrefix(rest, "%"); found {
			t.parts = append(t.parts, part{literal: "%"})
			continue
		}
		end := strings.IndexAny(rest, "diouxXaAeEfFgGp") + 1
		switch {
		case end == 0:
			return t, fmt.Errorf("the format %q is not one that debugPrintfEXT knows", "%"+rest)
		case len(args) == 0:
			return t, fmt.Errorf("the format %q has no argument", "%"+rest[:end])
		}
		for i, x := range args[0] {
			p, err := conversion(rest[:end], x)
			if err != nil {
				return t, err
			}
			if i > 0 {
				t.parts = append(t.parts, part{literal: ", "})
			}
			t.parts = append(t.parts, p)
		}
		format, args = rest[end:], args[1:]
		if rest[end-1] == 'u' {
			format = strings.TrimPrefix(format, "l") // %ul is another way to write %lu
		}
	}
}

// conversion translates one of C's conversions. A value of the wrong kind is printed as what it is.
func conversion(spec string, x numeric.Scalar) (part, error) {
	letter := spec[len(spec)-1:]
	padding, _, _ := strings.Cut(strings.TrimRight(spec[:len(spec)-1], "lh"), "v")
	width, precision, precise := strings.Cut(strings.TrimLeft(padding, "-+ #0"), ".")
	if len(padding) > maxPadding || len(width) > 3 || len(precision) > 3 ||
		strings.Trim(width+precision, "0123456789") != "" {
		return part{}, fmt.Errorf("the format %q is not one that debugPrintfEXT knows", "%"+spec)
	}
	p := part{value: x, signed: letter == "d" || letter == "i"}
	if strings.ContainsAny(letter, "aAeEfFgG") != x.Type.IsFloat() {
		return p, nil
	}
	if !precise && (letter == "g" || letter == "G") {
		padding += ".6"
	}
	p.verb = "%" + padding + strings.NewReplacer("i", "d", "u", "d", "a", "x", "A", "X", "p", "#x").Replace(letter)
	return p, nil
}
