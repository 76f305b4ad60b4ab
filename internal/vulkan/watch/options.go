package watch

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spvrun/spvrun/internal/shader/diagnose"
)

// Options say what to learn about a program.
type Options struct {
	Check, List bool
	// Trace is a pixel or a global invocation ID.
	Trace *[3]int
	// Process, Frame and Draw count from 1. Each that is not zero narrows what is looked at.
	Process, Frame, Draw int
	// Shots and Extract are folders, and Report is a file.
	Shots, Extract, Report string
	Accepted               diagnose.Rules
}

// Any reports whether there is anything to learn.
func (o *Options) Any() bool { return o.isolates() || o.Shots != "" || o.Report != "" }

// isolates reports whether draws and dispatches must run one at a time.
func (o *Options) isolates() bool { return o.Check || o.List || o.Trace != nil || o.Extract != "" }

// ReadOptions reads the variables that the flags of spvrun exec set.
func ReadOptions(getenv func(string) string) (o Options, err error) {
	r := variables{getenv: getenv}
	o.Check, o.List = r.isOn("SPVRUN_CHECK"), r.isOn("SPVRUN_LIST")
	o.Shots, o.Extract, o.Report = getenv("SPVRUN_SHOTS"), getenv("SPVRUN_EXTRACT"), getenv("SPVRUN_REPORT")
	if place := r.numbers("SPVRUN_TRACE", ",", 2, 3, 0, "X,Y or X,Y,Z"); place != nil {
		o.Trace = new([3]int)
		copy(o.Trace[:], place)
	}
	if frame := r.numbers("SPVRUN_FRAME", ",", 1, 1, 1, "a frame's number, from 1"); frame != nil {
		o.Frame = frame[0]
	}
	draw := r.numbers("SPVRUN_DRAW", ":", 1, 2, 1, "N or PROCESS:N, each from 1")
	switch len(draw) {
	case 1:
		o.Draw = draw[0]
	case 2:
		o.Process, o.Draw = draw[0], draw[1]
	}
	if r.err != nil {
		return o, r.err
	}
	if o.Extract != "" && o.Draw == 0 {
		return o, errors.New("--extract needs --draw, to say which; --list numbers them")
	}
	o.Accepted, err = diagnose.ParseRules("SPVRUN_ACCEPT", getenv("SPVRUN_ACCEPT"))
	return o, err
}

// variables reads the environment, and keeps the last error.
type variables struct {
	getenv func(string) string
	err    error
}

func (v *variables) isOn(name string) bool {
	text := v.getenv(name)
	isOn, err := strconv.ParseBool(text)
	if err != nil && text != "" {
		v.err = fmt.Errorf("%s is %q; give 1 or 0", name, text)
	}
	return isOn
}

// numbers returns nil for a variable that is not set.
func (v *variables) numbers(name, separator string, fewest, most, lowest int, form string) (numbers []int) {
	text := v.getenv(name)
	if text == "" {
		return nil
	}
	parts := strings.Split(text, separator)
	for _, part := range parts {
		n, err := strconv.ParseInt(strings.TrimSpace(part), 10, 32)
		if err != nil || int(n) < lowest || len(parts) < fewest || len(parts) > most {
			v.err = fmt.Errorf("%s is %q; give %s", name, text, form)
			return nil
		}
		numbers = append(numbers, int(n))
	}
	return numbers
}
