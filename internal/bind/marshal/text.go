package marshal

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spvrun/spvrun/spirv"
)

// ParseValue reads a value from a command line: a number, numbers between commas, or JSON.
func ParseValue(text string) (any, error) {
	text = strings.TrimSpace(text)
	switch {
	case strings.HasPrefix(text, "["), strings.HasPrefix(text, "{"):
		return ParseJSON([]byte(text))
	case strings.Contains(text, ","):
		return strings.Split(text, ","), nil
	}
	return text, nil
}

// JSON returns the value at p as indented JSON. Infinities and NaNs become strings.
func (p Place) JSON(data []byte) []byte { return append(p.appendJSON(nil, data, "\n"), '\n') }

func (p Place) appendJSON(out, data []byte, newline string) []byte {
	if p.isScalar() {
		bits := p.bits(data)
		x := toFloat(p.Type, bits)
		if p.Type.Kind == spirv.Float && (x != x || math.IsInf(x, 0)) {
			return strconv.AppendQuote(out, scalarText(p.Type, bits))
		}
		return append(out, scalarText(p.Type, bits)...)
	}
	n, brackets, inner := p.count(len(data)), "[]", newline+"  "
	if p.Type.Kind == spirv.Struct {
		brackets = "{}"
	}
	oneLine := n == 0 || p.Type.Kind != spirv.Struct && p.part(0).isScalar()
	out = append(out, brackets[0])
	for i := range n {
		if i > 0 {
			out = append(out, ',')
		}
		if !oneLine {
			out = append(out, inner...)
		} else if i > 0 {
			out = append(out, ' ')
		}
		if p.Type.Kind == spirv.Struct {
			name, _ := json.Marshal(p.layout.Members[i].Name) // a string cannot fail
			out = append(append(out, name...), ": "...)
		}
		out = p.part(i).appendJSON(out, data, inner)
	}
	if !oneLine {
		out = append(out, newline...)
	}
	return append(out, brackets[1])
}

// Lines describes the value at p for people, as "name: type = value", one line for each member of a
// struct. Long arrays are cut, and a last line says so if there would be more than limit.
func (p Place) Lines(name string, data []byte, limit int) []string {
	var lines []string
	var walk func(p Place, name string)
	walk = func(p Place, name string) {
		if p.Type.Innermost().Kind != spirv.Struct {
			lines = append(lines, fmt.Sprintf("%s: %v = %s", name, p.Type, p.Text(data)))
			return
		}
		for i := 0; i < p.count(len(data)) && len(lines) <= limit; i++ {
			if p.isArray() {
				walk(p.part(i), fmt.Sprintf("%s[%d]", name, i))
			} else {
				walk(p.part(i), strings.TrimPrefix(name+"."+p.layout.Members[i].Name, "."))
			}
		}
	}
	walk(p, name)
	if len(lines) > limit {
		lines[limit] = "..."
	}
	return lines
}

// Text spells the value at p on one line, with long arrays cut.
func (p Place) Text(data []byte) string {
	const width = 120
	if p.isScalar() {
		return scalarText(p.Type, p.bits(data))
	}
	var parts []string
	for i, length, n := 0, 0, p.count(len(data)); i < n; i++ {
		if p.isArray() && length > width {
			parts = append(parts, fmt.Sprintf("... %d more", n-i))
			break
		}
		parts = append(parts, p.part(i).Text(data))
		length += len(parts[i]) + len(", ")
	}
	if p.isArray() {
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return "(" + strings.Join(parts, ", ") + ")"
}
