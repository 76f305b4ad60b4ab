package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/spvrun/spvrun/internal/tool/job"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/texture"
)

const cameraKeys = "eye, target, up or light=X,Y,Z; orbit=YAW,PITCH; fov, zoom, near or far=N; ortho"

func addModelFlags(cmd *cobra.Command, s *job.Spec) {
	m := &s.Model
	cmd.Flags().StringVar(&s.Mesh, "mesh", "", "draw an OBJ, glTF or GLB `FILE`; shaders get what their names ask for")
	cmd.Flags().Func("camera", "move the camera with a `SETTING`: "+cameraKeys,
		func(text string) error { return setCamera(&m.View, text) })
	addFlag(cmd, "map", "say what a name in a shader wants of the model: `NAME=MEANING`, such as a_dir=tangent",
		parsePair, intoList(&m.Map))
	addFlag(cmd, "attr", "feed a vertex input: `INPUT=FILE`[,format=F][,stride=N][,offset=N][,instance], "+
		"or INPUT=1,2,3",
		parseAttribute, intoList(&m.Attributes))
	addFlag(cmd, "indices", "draw by the indices in `FILE`[,format=r16ui] (raw, or .json)", parseIndices,
		intoPointer(&m.Indices))
}

func setCamera(v *pipeline.View, text string) (err error) {
	key, value, _ := strings.Cut(text, "=")
	points := map[string]**[3]float64{"eye": &v.Eye, "target": &v.Target, "up": &v.Up, "light": &v.Light}
	numbers := map[string]*float64{"fov": &v.FieldOfView, "zoom": &v.Zoom, "near": &v.Near, "far": &v.Far}
	switch {
	case points[key] != nil:
		point := new([3]float64)
		*points[key] = point
		return parseList(point[:], 3, value, ",", "X,Y,Z", parseFinite)
	case numbers[key] != nil:
		*numbers[key], err = parsePositive(value)
		return err
	case key == "orbit":
		v.Orbit = new([2]float64)
		return parseList(v.Orbit[:], 1, value, ",", "YAW,PITCH", parseFinite)
	case text == "ortho":
		v.Orthographic = true
		return nil
	}
	return errors.New("want " + cameraKeys)
}

func parseAttribute(text string) (a job.Attribute, err error) {
	pair, err := parsePair(text)
	if err != nil {
		return a, errors.New("want INPUT=FILE, or INPUT=NUMBERS")
	}
	isWord := func(part string) bool { return !isNumber(part) }
	if !slices.ContainsFunc(strings.Split(pair.Value, ","), isWord) && !exists(pair.Value) {
		return job.Attribute{Buffer: job.Buffer{Slot: pair.Name}, Constant: pair.Value}, nil
	}
	a, err = parseVertexFile(pair.Value)
	a.Slot = pair.Name
	return a, err
}

func isNumber(text string) bool {
	_, err := parseFinite(text)
	return err == nil
}

func parseIndices(text string) (job.Buffer, error) {
	a, err := parseVertexFile(text)
	if a.Stride != 0 || a.Offset != 0 || a.PerInstance {
		err = errors.New("indices take only a format")
	}
	return a.Buffer, err
}

// parseVertexFile takes options off the end until what is left names a file, which may have commas in it.
func parseVertexFile(text string) (a job.Attribute, err error) {
	a.Path = text
	for err == nil && strings.Contains(a.Path, ",") && !exists(a.Path) {
		comma := strings.LastIndexByte(a.Path, ',')
		option := a.Path[comma+1:]
		key, value, _ := strings.Cut(option, "=")
		a.Path = a.Path[:comma]
		switch key {
		case "format":
			a.Format, err = texture.ParseFormat(value)
		case "stride":
			a.Stride, err = between(1, math.MaxInt32)(value)
		case "offset":
			a.Offset, err = between(0, math.MaxInt32)(value)
		case "instance":
			a.PerInstance = true
		case "raw":
			a.Raw = true
		default:
			err = fmt.Errorf("unknown option %q; the options are format=F, stride=N, offset=N, instance and raw",
				option)
		}
	}
	if err == nil && a.Path == "" {
		err = errors.New("want a file")
	}
	return a, err
}
