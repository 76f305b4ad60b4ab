package main

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/internal/tool/job"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

// cutTarget splits [TARGET=]VALUE. Without a target, its name is "".
func cutTarget(text string) (target, value string) {
	if target, value, ok := strings.Cut(text, "="); ok && job.IsTarget(target) {
		return target, value
	}
	return "", text
}

// A forTarget is a setting of one target, or of every colour target.
type forTarget[T any] struct {
	target string
	value  T
}

func intoMap[T any](settings *map[string]T) func(forTarget[T]) {
	return func(setting forTarget[T]) {
		if *settings == nil {
			*settings = map[string]T{}
		}
		(*settings)[setting.target] = setting.value
	}
}

func parseTargetFormat(text string) (forTarget[texture.Format], error) {
	target, name := cutTarget(text)
	format, err := texture.ParseFormat(name)
	switch {
	case err != nil:
	case target == job.DepthTarget && !format.HasDepth():
		err = errors.New("want a depth format, such as d16, d24 or d32")
	case target != job.DepthTarget && (format.HasDepth() || format.HasStencil()):
		err = errors.New("want a colour format, or depth=FORMAT")
	}
	return forTarget[texture.Format]{target, format}, err
}

func parseClear(text string) (setting forTarget[[4]float64], err error) {
	setting.target, text = cutTarget(text)
	if setting.target != job.DepthTarget {
		err = parseList(setting.value[:], 4, text, ",", "R,G,B,A", parseFinite)
		return setting, err
	}
	depth, err := parseFinite(text)
	if err != nil || depth < 0 || depth > 1 {
		return setting, errors.New("want a depth from 0 to 1")
	}
	setting.value[0] = depth
	return setting, nil
}

func parseLoad(text string) (job.Texture, error) {
	target, source := cutTarget(text)
	t, err := parseTextureSource(source)
	t.Slot = cmp.Or(target, job.FirstTarget)
	return t, err
}

func parseLayer(text string) (int, error) {
	if face := slices.Index([]string{"+x", "-x", "+y", "-y", "+z", "-z"}, strings.ToLower(text)); face >= 0 {
		return face, nil
	}
	layer, err := between(0, math.MaxInt32)(text)
	if err != nil {
		return 0, errors.New("want a number from 0, or a face: +x, -x, +y, -y, +z or -z")
	}
	return layer, nil
}

func parseDepthBias(text string) (state.DepthBias, error) {
	var numbers [3]float64
	err := parseList(numbers[:], 1, text, ",", "CONSTANT,SLOPE,CLAMP", parseFinite)
	return state.DepthBias{Constant: float32(numbers[0]), Slope: float32(numbers[1]), Clamp: float32(numbers[2])}, err
}
