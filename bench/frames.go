package main

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"math"
	"slices"
)

// A result has the best samples of one scene.
type result struct {
	scene                  string
	drivers, engines       []sample
	interpreter, oneThread sample
	twoThreads             sample
	fault                  error
}

// peer has the best figures of any driver.
func (r result) peer() sample {
	best := r.drivers[0]
	for _, m := range r.drivers {
		best = best.best(m)
	}
	return best
}

// measureScenes times every scene, once for all the sections that need it.
func (s *suite) measureScenes() error {
	if s.results != nil {
		return nil
	}
	for _, sc := range s.chosen(s.scenes) {
		log.Print("timing ", sc.name)
		r, err := s.measureScene(sc)
		if err != nil {
			return err
		}
		s.results = append(s.results, r)
	}
	if s.results == nil {
		return errors.New("no scene's name matches -only")
	}
	return nil
}

func (s *suite) measureScene(sc scene) (result, error) {
	interpreter := s.ours("interpreter", "--engine", "interp")
	interpreter.slow = true
	programs := slices.Concat(s.drivers, s.engines, []program{
		interpreter,
		s.ours("one thread", "--threads", "1"),
		s.ours("two threads", "--threads", "2"),
	})
	samples, err := s.compare(programs, sc)
	if err != nil {
		return result{}, err
	}
	drivers, ours := samples[:len(s.drivers)], samples[len(s.drivers):]
	rest := ours[len(s.engines):]
	fault := findFault(sc, drivers, ours)
	for i := range samples {
		samples[i].result = nil
	}
	return result{sc.name, drivers, ours[:len(s.engines)], rest[0], rest[1], rest[2], fault}, nil
}

func findFault(sc scene, drivers, ours []sample) error {
	var theirs [][]byte
	for _, m := range drivers {
		theirs = append(theirs, m.result)
	}
	if slices.ContainsFunc(ours, func(m sample) bool { return !bytes.Equal(m.result, ours[0].result) }) {
		return fmt.Errorf("scene %s: spvrun's result differs between engines or thread counts", sc.name)
	}
	if !agrees(sc.kind, ours[0].result, theirs) {
		return fmt.Errorf("scene %s: spvrun's result is far from every driver's", sc.name)
	}
	return nil
}

func (s *suite) disagreement() (err error) {
	for _, r := range s.results {
		err = errors.Join(err, r.fault)
	}
	return err
}

// A ratio is how many times better spvrun does in a scene.
type ratio func(result) float64

func frameRatio(engine int) ratio {
	return func(r result) float64 { return r.peer().Frame / r.engines[engine].Frame }
}

func interpreterRatio(r result) float64 { return r.peer().Frame / r.interpreter.Frame }
func firstFrameRatio(r result) float64  { return r.peer().First / r.engines[0].First }
func threadRatio(r result) float64      { return r.oneThread.Frame / r.twoThreads.Frame }

// summarize returns the geometric mean of a ratio over the scenes, and its least value.
func (s *suite) summarize(of ratio) (mean, least float64) {
	var ratios []float64
	for _, r := range s.results {
		ratios = append(ratios, of(r))
	}
	return geometricMean(ratios), slices.Min(ratios)
}

func geometricMean(ratios []float64) float64 {
	sum := 0.0
	for _, x := range ratios {
		sum += math.Log(x)
	}
	return math.Exp(sum / float64(len(ratios)))
}

// A column is a figure of each scene. If it has a ratio, that follows in brackets and is summed up below.
type column struct {
	title  string
	figure func(result) string
	ratio  ratio
}

func (s *suite) sceneTable(columns ...column) (string, error) {
	if err := s.measureScenes(); err != nil {
		return "", err
	}
	rows := make(table, len(s.results)+3)
	rows[0] = []string{"Scene"}
	rows[len(rows)-2] = []string{"**Geometric mean**"}
	rows[len(rows)-1] = []string{"**Least**"}
	for i, r := range s.results {
		rows[1+i] = []string{r.scene}
	}
	for _, c := range columns {
		for i, cell := range s.cells(c) {
			rows[i] = append(rows[i], cell)
		}
	}
	return rows.String(), nil
}

func (s *suite) cells(c column) []string {
	cells := []string{c.title}
	for _, r := range s.results {
		cell := c.figure(r)
		if c.ratio != nil {
			cell += " (" + times(c.ratio(r)) + ")"
		}
		cells = append(cells, cell)
	}
	if c.ratio == nil {
		return append(cells, "", "")
	}
	mean, least := s.summarize(c.ratio)
	return append(cells, "**"+times(mean)+"**", "**"+times(least)+"**")
}

func (s *suite) driverColumns(suffix string, figure func(sample) string) (columns []column) {
	for i, d := range s.drivers {
		columns = append(columns, column{
			title:  d.name + suffix,
			figure: func(r result) string { return figure(r.drivers[i]) },
		})
	}
	return columns
}

func (s *suite) frameTable() (string, error) {
	columns := s.driverColumns("", func(m sample) string { return number(m.Frame) })
	for i, e := range s.engines {
		columns = append(columns, column{
			"spvrun, " + e.name,
			func(r result) string { return number(r.engines[i].Frame) },
			frameRatio(i),
		})
	}
	return s.sceneTable(append(columns, column{
		"spvrun, interpreter",
		func(r result) string { return number(r.interpreter.Frame) },
		interpreterRatio,
	})...)
}

func (s *suite) firstFrameTable() (string, error) {
	columns := s.driverColumns("", func(m sample) string { return number(m.First) })
	return s.sceneTable(append(columns, column{
		"spvrun",
		func(r result) string { return number(r.engines[0].First) },
		firstFrameRatio,
	})...)
}

func (s *suite) resourceTable() (string, error) {
	return s.sceneTable(slices.Concat([]column{
		{"One thread, ms", func(r result) string { return number(r.oneThread.Frame) }, nil},
		{"Two threads, ms", func(r result) string { return number(r.twoThreads.Frame) }, threadRatio},
		{"Stepped operations", func(r result) string { return fmt.Sprint(r.engines[0].SteppedOps) }, nil},
	}, s.driverColumns(", MiB", mebibytes), []column{
		{"spvrun, MiB", func(r result) string { return mebibytes(r.engines[0]) }, nil},
	})...)
}

func (s *suite) headline() (string, error) {
	if err := s.measureScenes(); err != nil {
		return "", err
	}
	rows := table{
		{fmt.Sprintf("Against the fastest driver, over %d scenes", len(s.results)), "Geometric mean", "Least"},
	}
	add := func(title string, of ratio) {
		mean, least := s.summarize(of)
		rows = append(rows, []string{title, times(mean), times(least)})
	}
	for i, e := range s.engines {
		add("Frames, "+e.name, frameRatio(i))
	}
	add("Frames, interpreter", interpreterRatio)
	add("First frame, from SPIR-V", firstFrameRatio)
	return rows.String(), nil
}
