package frontend

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/spvrun/spvrun/texture"
)

// badLookup is the message for a lookup that does not suit its sampler's type.
var badLookup = regexp.MustCompile(`(?m)^(?:ERROR: )?(.*):(\d+): .*'(?:texture|texelFetch)\w*' ?: no matching`)

// retypeChannel tries another type for a channel that has no texture, on the line of a lookup that failed.
// On the site, the texture would have decided it. It reports whether there was a type left to try.
func (w *webGL) retypeChannel(log string) bool {
	match := badLookup.FindStringSubmatch(log)
	if match == nil || w.dialect != Shadertoy {
		return false
	}
	number, _ := strconv.Atoi(match[2]) // it is digits
	line := w.source.line(match[1], number)
	for i := range w.Toy.Channels {
		if w.isTyped[i] || !strings.Contains(line, "iChannel"+strconv.Itoa(i)) {
			continue
		}
		next := map[texture.Type]texture.Type{0: texture.TypeCube, texture.TypeCube: texture.Type3D}
		w.Toy.Channels[i] = next[w.Toy.Channels[i]]
		w.isTyped[i] = w.Toy.Channels[i] == 0 // none helped, so it is 2D after all
		return true
	}
	return false
}

// line returns a line of the file with the given path, or "".
func (s *Source) line(path string, number int) string {
	for _, f := range s.files {
		lines := strings.Split(f.text, "\n")
		if f.path == path && number >= 1 && number <= len(lines) {
			return lines[number-1]
		}
	}
	return ""
}
