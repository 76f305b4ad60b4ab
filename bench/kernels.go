package main

import (
	"log"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// kernelTable times the compute kernels that are written in the styles of real programs.
func (s *suite) kernelTable() (string, error) {
	return s.besideLavapipe("Dispatch, ms", kernelDir, s.engines)
}

// stageTable times tessellation, a geometry shader and transform feedback, with vkpeer on spvrun's Vulkan driver.
func (s *suite) stageTable() (string, error) {
	manifest, err := output(exec.Command(s.spvrun, "driver", filepath.Join(s.cache, "driver")))
	if err != nil {
		return "", err
	}
	var ours []program
	for _, engine := range s.engines {
		env := []string{"VK_DRIVER_FILES=" + strings.TrimSpace(string(manifest))}
		if i := slices.Index(engine.flags, "--engine"); i >= 0 {
			env = append(env, "SPVRUN_ENGINE="+engine.flags[i+1])
		}
		ours = append(ours, program{name: engine.name, path: s.drivers[0].path, env: env, isOurs: true})
	}
	return s.besideLavapipe("Frame, ms", stageDir, ours)
}

// besideLavapipe times a folder's scenes, which need what SwiftShader lacks: 8- and 16-bit types, or more stages.
func (s *suite) besideLavapipe(title, dir string, ours []program) (string, error) {
	scenes, err := readScenes(dir)
	if err != nil {
		return "", err
	}
	drivers := s.lavapipeOnly()
	programs := slices.Concat(drivers, ours)
	rows := table{header(title, programs)}
	ratios := make([][]float64, len(programs))
	for _, sc := range s.chosen(scenes) {
		log.Print("timing ", sc.name)
		samples, err := s.compare(programs, sc)
		if err == nil && len(drivers) > 0 {
			err = findFault(sc, samples[:len(drivers)], samples[len(drivers):])
		}
		if err != nil {
			return "", err
		}
		row := []string{sc.name}
		for i, m := range samples {
			cell := number(m.Frame)
			if len(drivers) > 0 && i >= len(drivers) {
				ratio := samples[0].Frame / m.Frame
				ratios[i] = append(ratios[i], ratio)
				cell += " (" + times(ratio) + ")"
			}
			row = append(row, cell)
		}
		rows = append(rows, row)
	}
	means := []string{"**Geometric mean**"}
	for _, column := range ratios {
		cell := ""
		if column != nil {
			cell = "**" + times(geometricMean(column)) + "**"
		}
		means = append(means, cell)
	}
	return append(rows, means).String(), nil
}
