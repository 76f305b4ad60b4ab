package main

import (
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

func (s *suite) contestants() []program { return append(slices.Clone(s.drivers), s.ours("spvrun")) }

func header(first string, programs []program) []string {
	row := []string{first}
	for _, p := range programs {
		row = append(row, p.name)
	}
	return row
}

// buildTable has what the first frame takes beyond a later one, on a target so small that this is the pipeline's
// building.
func (s *suite) buildTable() (string, error) {
	rows := table{header("Scene", s.contestants())}
	for _, name := range []string{"skybox", "pbr", "raymarch"} {
		sc, err := s.scene(name)
		if err != nil {
			return "", err
		}
		samples, err := s.compare(s.contestants(), sc.with("--size", "16x16"))
		if err != nil {
			return "", err
		}
		row := []string{name}
		for _, m := range samples {
			row = append(row, number(m.First-m.Frame))
		}
		rows = append(rows, row)
	}
	return rows.String(), nil
}

// commandTable times whole processes, from their input files to a PNG.
func (s *suite) commandTable() (string, error) {
	const runsPerRound = 3
	programs := s.contestants()
	rows := table{header("Job", programs)}
	for _, job := range [][2]string{{"skybox", "1920x1080"}, {"raymarch", "64x64"}} {
		sc, err := s.scene(job[0])
		if err != nil {
			return "", err
		}
		best := make([]sample, len(programs))
		for run := range s.rounds * runsPerRound * len(programs) {
			i := run % len(programs)
			m, err := s.runOnce(programs[i], sc.with("--size", job[1]).with("-o", "OUT.png"))
			if err != nil {
				return "", err
			}
			if run == i || m.Wall < best[i].Wall {
				best[i] = m
			}
		}
		row := []string{job[0] + ", " + job[1]}
		for _, m := range best {
			row = append(row, fmt.Sprintf("%s ms, %s KiB", number(m.Wall), number(float64(len(m.result))/1024)))
		}
		rows = append(rows, row)
	}
	return rows.String(), nil
}

// scalingTable compares jobs with others ten times as large.
func (s *suite) scalingTable() (string, error) {
	rows := table{{"Scene", "From", "To", "Frame, ms", "Peak memory, MiB"}}
	for _, job := range []struct{ scene, flag, from, to string }{
		{"skybox", "--size", "1920x1080", "6072x3415"},
		{"pbr", "--size", "1920x1080", "6072x3415"},
		{"msaa", "--size", "1920x1080", "6072x3415"},
		{"triangles", "--mesh", "@knot-100k.obj", "@knot-1m.obj"},
		{"particles", "--instances", "10000", "100000"},
	} {
		sc, err := s.scene(job.scene)
		if err != nil {
			return "", err
		}
		var pair []sample
		for _, value := range []string{job.from, job.to} {
			samples, err := s.compare(s.engines[:1], sc.with("-o", "").with(job.flag, value))
			if err != nil {
				return "", err
			}
			pair = append(pair, samples[0])
		}
		small, large := pair[0], pair[1]
		rows = append(rows, []string{
			job.scene + " `" + job.flag + "`", strings.TrimPrefix(job.from, "@"), strings.TrimPrefix(job.to, "@"),
			fmt.Sprintf("%s → %s (%s)", number(small.Frame), number(large.Frame), times(large.Frame/small.Frame)),
			fmt.Sprintf("%s → %s (%s)", mebibytes(small), mebibytes(large), times(large.PeakBytes/small.PeakBytes)),
		})
	}
	return rows.String(), nil
}

func (s *suite) libraryTable() (string, error) {
	printed, err := output(exec.Command("go", "test", "-run", "^$", "-bench", ".", "-benchmem", "-benchtime",
		"300ms", "./pipeline"))
	if err != nil {
		return "", err
	}
	return benchmarkRows(string(printed)).String(), nil
}

// benchmarkRows reads the lines of go test -bench -benchmem.
func benchmarkRows(printed string) table {
	rows := table{{"Benchmark", "Microseconds", "Bytes allocated", "Allocations"}}
	for line := range strings.Lines(printed) {
		fields := strings.Fields(line)
		figure := func(unit string) string { return fields[slices.Index(fields, unit)-1] }
		if !strings.HasPrefix(line, "Benchmark") || !slices.Contains(fields, "allocs/op") {
			continue
		}
		name := strings.TrimPrefix(fields[0], "Benchmark")
		if dash := strings.LastIndex(name, "-"); dash > 0 {
			name = name[:dash] // the number of cores follows
		}
		nanoseconds, _ := strconv.ParseFloat(figure("ns/op"), 64)
		rows = append(rows, []string{name, number(nanoseconds / 1000), figure("B/op"), figure("allocs/op")})
	}
	return rows
}
