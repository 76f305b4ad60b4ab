// Command bench measures spvrun beside Vulkan drivers, and prints the tables of docs/performance.md.
// Run it from the repository's root:
//
//	go run ./bench -driver lavapipe=/usr/share/vulkan/icd.d/lvp_icd.json
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	sceneDir   = "bench/scenes"
	kernelDir  = "bench/kernels"
	orderedDir = "bench/ordered"
	stageDir   = "bench/stages"
	pagePath   = "docs/performance.md"
	chartPath  = "docs/performance.svg"
)

// A section is a part of the report. The page marks its place by its name.
type section struct {
	name    string
	measure func(*suite) (markdown string, err error)
}

var sections = []section{
	{"machine", (*suite).machine},
	{"headline", (*suite).headline},
	{"frames", (*suite).frameTable},
	{"first-frame", (*suite).firstFrameTable},
	{"threads-and-memory", (*suite).resourceTable},
	{"many-cores", (*suite).manyCoresTable},
	{"engine", (*suite).engineTable},
	{"kernels", (*suite).kernelTable},
	{"stages", (*suite).stageTable},
	{"ordered", (*suite).orderedTable},
	{"checking", (*suite).checkingTable},
	{"build", (*suite).buildTable},
	{"command", (*suite).commandTable},
	{"scaling", (*suite).scalingTable},
	{"library", (*suite).libraryTable},
}

type options struct {
	drivers        []program
	cache, spvrun  string
	only           *regexp.Regexp
	sections       []string
	rounds, frames int
	write          bool
}

func main() {
	log.SetFlags(0)
	if len(os.Args) > 2 && os.Args[1] == launcherVerb {
		os.Exit(launch(os.Args[2:]))
	}
	if err := run(parseFlags()); err != nil {
		log.Fatal("bench: ", err)
	}
}

func parseFlags() (o options) {
	var names []string
	for _, s := range sections {
		names = append(names, s.name)
	}
	flag.Func("driver", "a Vulkan driver, as `NAME=ICD.json`; may be repeated (default: lavapipe and SwiftShader, "+
		"where installed)", func(value string) error {
		driver, err := parseDriver(value)
		o.drivers = append(o.drivers, driver)
		return err
	})
	flag.Func("only", "time only the scenes whose name matches this `regexp`", func(value string) (err error) {
		o.only, err = regexp.Compile(value)
		return err
	})
	flag.Func("section", "measure only this `section`; may be repeated: "+strings.Join(names, ", "),
		func(value string) error {
			o.sections = append(o.sections, value)
			if !slices.Contains(names, value) {
				return errors.New("there is no such section")
			}
			return nil
		})
	flag.StringVar(&o.cache, "cache", "",
		"the `folder` for programs, assets and results (default: spvrun-bench in the user's cache)")
	flag.StringVar(&o.spvrun, "spvrun", "", "the `binary` to measure (default: a build of ./cmd/spvrun)")
	flag.IntVar(&o.rounds, "rounds", 3, "how often the programs take turns; the best round of each counts")
	flag.IntVar(&o.frames, "frames", 5, "timed frames in a round; their median counts")
	flag.BoolVar(&o.write, "write", false, "rewrite the figures in "+pagePath+", and its chart")
	flag.Parse()
	return o
}

func run(o options) error {
	switch {
	case flag.NArg() > 0:
		return fmt.Errorf("unexpected argument %q; -h lists the flags", flag.Arg(0))
	case o.rounds < 1 || o.frames < 1:
		return errors.New("-rounds and -frames must be at least 1")
	case o.write && o.only != nil:
		return errors.New("-write needs every scene; leave out -only")
	}
	s, err := newSuite(o)
	if err != nil {
		return err
	}
	report := map[string]string{}
	for _, part := range sections {
		if o.sections != nil && !slices.Contains(o.sections, part.name) {
			continue
		}
		if report[part.name], err = part.measure(s); err != nil {
			return err
		}
		fmt.Printf("## %s\n\n%s\n", part.name, report[part.name])
	}
	if err := s.disagreement(); err != nil || !o.write {
		return err
	}
	return s.publish(report)
}

func (s *suite) publish(report map[string]string) error {
	if err := rewritePage(filepath.FromSlash(pagePath), report); err != nil {
		return err
	}
	if s.results == nil {
		return nil
	}
	return writeFile(filepath.FromSlash(chartPath), s.chart())
}
