package main

import (
	"errors"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/pipeline"
)

// addNarrowingFlags adds the flags that keep a part of a trace.
func addNarrowingFlags(cmd *cobra.Command, only *[]pipeline.Region) {
	keep := func(r pipeline.Region) { *only = append(*only, r) }
	addFlag(cmd, "trace-function", "trace only the steps of the function `NAME`", parseFunctionRegion, keep)
	addFlag(cmd, "trace-lines", "trace only the steps of `[FILE:]FIRST[-LAST]`", parseLineRegion, keep)
}

func parseFunctionRegion(name string) (pipeline.Region, error) {
	if name == "" {
		return pipeline.Region{}, errors.New("want the name of a function")
	}
	return pipeline.Region{Function: name}, nil
}

func parseLineRegion(text string) (r pipeline.Region, err error) {
	if colon := strings.LastIndex(text, ":"); colon >= 0 {
		r.File, text = text[:colon], text[colon+1:]
	}
	var lines [2]int
	if err := parseList(lines[:], 1, text, "-", "FIRST-LAST", between(1, math.MaxInt32)); err != nil {
		return r, err
	}
	if lines[1] != 0 && lines[1] < lines[0] {
		return r, errors.New("the last line is before the first")
	}
	r.First, r.Last = lines[0], max(lines[0], lines[1])
	return r, nil
}

// addAcceptFlags adds the flags that leave findings out of a check.
func addAcceptFlags(cmd *cobra.Command, rules *pipeline.Rules, files *[]string) {
	addFlag(cmd, "accept", "accept the findings that a `RULE` names: KIND, PLACE or KIND@PLACE", diagnose.ParseRule,
		func(r diagnose.Rule) { *rules = append(*rules, r) })
	addFlag(cmd, "accept-file", "accept the findings that a `FILE` names, with a rule on each line",
		func(path string) (string, error) { return path, nil },
		func(path string) { *files = append(*files, path) })
}

func checkNarrowing(only []pipeline.Region, traces bool) error {
	if len(only) > 0 && !traces {
		return errors.New("--trace-function and --trace-lines need --trace")
	}
	return nil
}
