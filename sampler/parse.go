package sampler

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Parse reads settings such as "filter=nearest,wrap=clamp,maxlod=2" into a State that is otherwise zero.
// Later settings override earlier ones, and letter case does not matter.
//
//	filter, mag, min, mip       linear, nearest; filter sets the other three, but yields to them
//	wrap, wrapu, wrapv, wrapw   repeat, mirror, clamp, border, mirror-clamp; wrap likewise
//	border                      transparent, black, white, or R:G:B:A
//	compare                     never, less, equal, less-equal, greater, not-equal, greater-equal, always
//	bias, minlod, maxlod, aniso a number
//	reduce                      average, min, max
//	coords                      normalized, unnormalized
func Parse(text string) (State, error) {
	given := map[string]string{}
	for item := range strings.SplitSeq(text, ",") {
		key, value, ok := strings.Cut(strings.ToLower(item), "=")
		key = strings.TrimSpace(key)
		switch {
		case key == "" && !ok:
			continue
		case !slices.ContainsFunc(settings, func(s setting) bool { return s.key == key }):
			return State{}, fmt.Errorf("%q is not a sampler setting; write KEY=VALUE with one of %s",
				strings.TrimSpace(item), keyList())
		case !ok:
			return State{}, fmt.Errorf("sampler setting %q has no value; write %s=VALUE", key, key)
		}
		given[key] = strings.TrimSpace(value)
	}
	var state State
	for _, s := range settings {
		if value, ok := given[s.key]; ok {
			if err := s.set(&state, value); err != nil {
				return State{}, fmt.Errorf("sampler setting %s=%s: %w", s.key, value, err)
			}
		}
	}
	if err := state.Validate(); err != nil {
		return State{}, fmt.Errorf("sampler: %w", err)
	}
	return state, nil
}

type setting struct {
	key string
	set func(s *State, value string) error
}

// settings apply in this order, so that the particular overrides the general.
var settings = []setting{
	{"filter", func(s *State, v string) error { return choose(v, filterNames, &s.Mag, &s.Min, &s.Mip) }},
	{"mag", func(s *State, v string) error { return choose(v, filterNames, &s.Mag) }},
	{"min", func(s *State, v string) error { return choose(v, filterNames, &s.Min) }},
	{"mip", func(s *State, v string) error { return choose(v, filterNames, &s.Mip) }},
	{"wrap", func(s *State, v string) error { return choose(v, wrapNames, &s.WrapU, &s.WrapV, &s.WrapW) }},
	{"wrapu", func(s *State, v string) error { return choose(v, wrapNames, &s.WrapU) }},
	{"wrapv", func(s *State, v string) error { return choose(v, wrapNames, &s.WrapV) }},
	{"wrapw", func(s *State, v string) error { return choose(v, wrapNames, &s.WrapW) }},
	{"border", func(s *State, v string) error { return color(v, &s.Border) }},
	{"compare", func(s *State, v string) error { return choose(v, compareNames, &s.Compare) }},
	{"bias", func(s *State, v string) error { return number(v, &s.Bias) }},
	{"minlod", func(s *State, v string) error { return number(v, &s.MinLOD) }},
	{"maxlod", func(s *State, v string) error { s.HasMaxLOD = true; return number(v, &s.MaxLOD) }},
	{"aniso", func(s *State, v string) error { return number(v, &s.Anisotropy) }},
	{"reduce", func(s *State, v string) error { return choose(v, reductionNames, &s.Reduction) }},
	{"coords", coords},
}

func keyList() string {
	keys := make([]string, len(settings))
	for i, s := range settings {
		keys[i] = s.key
	}
	return strings.Join(keys, ", ")
}

func choose[T ~uint8](value string, names []string, fields ...*T) error {
	i := slices.Index(names, value)
	if i < 0 {
		return fmt.Errorf("want one of %s", strings.Join(names, ", "))
	}
	for _, field := range fields {
		*field = T(i)
	}
	return nil
}

func number(value string, field *float32) error {
	x, err := strconv.ParseFloat(strings.TrimSpace(value), 32)
	if err != nil || math.IsNaN(x) {
		return errors.New("want a number")
	}
	*field = float32(x)
	return nil
}

func coords(s *State, value string) error {
	var choice uint8
	err := choose(value, []string{"normalized", "unnormalized"}, &choice)
	s.Unnormalized = choice == 1
	return err
}

func color(value string, field *Color) error {
	if named, ok := map[string]Color{"transparent": {}, "black": {3: 1}, "white": {1, 1, 1, 1}}[value]; ok {
		*field = named
		return nil
	}
	parts := strings.Split(value, ":")
	for i, part := range parts {
		if len(parts) != len(field) || number(part, &field[i]) != nil {
			return errors.New("want transparent, black, white, or four numbers as R:G:B:A")
		}
	}
	return nil
}
