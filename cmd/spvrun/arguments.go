package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spvrun/spvrun/internal/bind/marshal"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/internal/tool/job"
	"github.com/spvrun/spvrun/raster"
	"github.com/spvrun/spvrun/sampler"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/texture"
)

func between(low, high int) func(string) (int, error) {
	return func(text string) (int, error) {
		n, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil || n < low || n > high {
			return 0, fmt.Errorf("want a whole number from %d to %d", low, high)
		}
		return n, nil
	}
}

func parseFinite(text string) (float64, error) {
	x, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, errors.New("want a number")
	}
	return x, nil
}

func parsePositive(text string) (float64, error) {
	if x, err := parseFinite(text); err == nil && x > 0 {
		return x, nil
	}
	return 0, errors.New("want a number above 0")
}

// parseTimeout takes 0 for none.
func parseTimeout(text string) (time.Duration, error) {
	limit, err := time.ParseDuration(text)
	if err != nil || limit < 0 {
		return 0, errors.New("want a duration such as 30s or 500ms")
	}
	return limit, nil
}

// parseList fills the front of values from text, which must have at least the given number of them.
func parseList[T any](values []T, least int, text, separator, form string, parse func(string) (T, error)) (err error) {
	parts := strings.Split(strings.ToLower(text), separator)
	if len(parts) < least || len(parts) > len(values) {
		return errors.New("want " + form)
	}
	for i, part := range parts {
		if values[i], err = parse(part); err != nil {
			return fmt.Errorf("in %s, %w", form, err)
		}
	}
	return nil
}

func parseGroups(text string) ([3]int, error) {
	groups := [3]int{1, 1, 1}
	err := parseList(groups[:], 1, text, ",", "X,Y,Z", between(0, math.MaxInt32))
	return groups, err
}

func parseSize(text string) (size [2]int, err error) {
	err = parseList(size[:], 2, text, "x", "WxH", between(1, raster.MaxSize))
	return size, err
}

type invocation struct {
	stage spirv.Stage
	id    [3]int
}

func parseInvocation(text string) (v invocation, err error) {
	if word, rest, ok := strings.Cut(text, ":"); ok {
		stages := map[string]spirv.Stage{
			"vertex": spirv.Vertex, "geom": spirv.Geometry,
			"tesc": spirv.TessellationControl, "tese": spirv.TessellationEvaluation,
		}
		v.stage, text = stages[word], rest
		if v.stage == "" {
			return v, errors.New("want vertex, tesc, tese or geom before the colon")
		}
	}
	err = parseList(v.id[:], 1, text, ",", "X,Y,Z", between(0, math.MaxInt32))
	return v, err
}

func parsePair(text string) (job.Pair, error) {
	name, value, _ := strings.Cut(text, "=")
	if name == "" || value == "" {
		return job.Pair{}, errors.New("want a name, then = and a value")
	}
	return job.Pair{Name: name, Value: value}, nil
}

// parseTexture reads [SLOT=]SOURCE. A file whose name has an equals sign comes before a slot.
func parseTexture(text string) (job.Texture, error) {
	files, _, _ := parseTextureArg(text) // a mistake in it is reported when it is loaded
	slot, source, hasSlot := strings.Cut(text, "=")
	if !hasSlot || strings.ContainsAny(slot, `,/\`) || len(files) > 0 && exists(files[0]) {
		slot, source = "", text
	}
	t, err := parseTextureSource(source)
	t.Slot = slot
	return t, err
}

// parseTextureSource reads FILE[,OPTION...] or blank:WxH[,OPTION...].
func parseTextureSource(source string) (t job.Texture, err error) {
	t.Source = source
	blank, isBlank := strings.CutPrefix(source, "blank:")
	switch {
	case source == "":
		err = errors.New("want a file")
	case isBlank:
		t.Blank, err = parseBlank(blank)
	default:
		t.Files, _, _ = parseTextureArg(source) // as above
		t.Load = func() (*texture.Texture, error) { return loadTexture(source) }
	}
	return t, err
}

func parseBlank(text string) (*job.Blank, error) {
	var blank job.Blank
	words := strings.Split(strings.ToLower(text), ",")
	err := parseList(blank.Size[:], 1, words[0], "x", "blank:WxH", between(1, layout.MaxExtent))
	for _, word := range words[1:] {
		switch {
		case err != nil:
		case word == "cube":
			blank.Cube = true
		case word == "mips":
			blank.Mips = true
		default:
			blank.Format, err = texture.ParseFormat(strings.TrimPrefix(word, "format="))
		}
	}
	return &blank, err
}

func parseSampler(text string) (s job.Sampler, err error) {
	if first, _, _ := strings.Cut(text, ","); strings.Count(first, "=") > 1 {
		s.Slot, text, _ = strings.Cut(text, "=")
	}
	s.State, err = sampler.Parse(text)
	return s, err
}

func parsePush(text string) (job.Buffer, error) { return parseBuffer("push=" + text) }

func parseBuffer(text string) (b job.Buffer, err error) {
	pair, err := parsePair(text)
	if err != nil {
		return b, errors.New("want SLOT=FILE or SLOT=zero:BYTES")
	}
	b.Slot = pair.Name
	source := pair.Value
	for !exists(source) {
		comma := strings.LastIndex(source, ",")
		format, isFormat := strings.CutPrefix(source[comma+1:], "format=")
		if comma < 0 || !isFormat && source[comma+1:] != "raw" {
			break
		}
		if !isFormat {
			b.Raw = true
		} else if b.Format, err = texture.ParseFormat(format); err != nil {
			return b, err
		}
		source = source[:comma]
	}
	if size, ok := strings.CutPrefix(source, "zero:"); ok {
		b.Zeros, err = between(0, marshal.MaxBytes)(size)
	} else {
		b.Path = source
	}
	return b, err
}
