package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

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

func parseColor(text string) (color [4]float64, err error) {
	err = parseList(color[:], 4, text, ",", "R,G,B,A", parseFinite)
	return color, err
}

type invocation struct {
	stage spirv.Stage
	id    [3]int
}

func parseInvocation(text string) (v invocation, err error) {
	if rest, ok := strings.CutPrefix(text, "vertex:"); ok {
		v.stage, text = spirv.Vertex, rest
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

func parseTexture(text string) (t job.Texture, err error) {
	t.Source = text
	if slot, source, ok := strings.Cut(text, "="); ok && !strings.ContainsAny(slot, `,/\`) && !exists(text) {
		t.Slot, t.Source = slot, source
	}
	blank, isBlank := strings.CutPrefix(t.Source, "blank:")
	if t.Source == "" {
		return t, errors.New("want a file")
	} else if !isBlank {
		t.Load = func() (*texture.Texture, error) { return loadTexture(t.Source) }
		return t, nil
	}
	size, format, hasFormat := strings.Cut(blank, ",")
	if err = parseList(t.Blank[:], 1, size, "x", "blank:WxH", between(1, layout.MaxExtent)); err == nil && hasFormat {
		t.Format, err = texture.ParseFormat(strings.TrimPrefix(format, "format="))
	}
	return t, err
}

func parseSampler(text string) (s job.Sampler, err error) {
	if first, _, _ := strings.Cut(text, ","); strings.Count(first, "=") > 1 {
		s.Slot, text, _ = strings.Cut(text, "=")
	}
	s.State, err = sampler.Parse(text)
	return s, err
}

func parseBuffer(text string) (b job.Buffer, err error) {
	pair, err := parsePair(text)
	if err != nil {
		return b, errors.New("want SLOT=FILE or SLOT=zero:BYTES")
	}
	source, format, hasFormat := strings.Cut(pair.Value, ",format=")
	if b.Slot = pair.Name; hasFormat {
		if b.Format, err = texture.ParseFormat(format); err != nil {
			return b, err
		}
	}
	if size, ok := strings.CutPrefix(source, "zero:"); ok {
		b.Zeros, err = between(0, marshal.MaxBytes)(size)
	} else {
		b.Path = source
	}
	return b, err
}
