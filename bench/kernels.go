package main

import (
	"log"
	"slices"
)

// kernelTable times the compute kernels that are written in the styles of real programs.
func (s *suite) kernelTable() (string, error) {
	scenes, err := readScenes(kernelDir)
	if err != nil {
		return "", err
	}
	// Lavapipe is the only driver that has 8- and 16-bit types.
	drivers := slices.DeleteFunc(slices.Clone(s.drivers), func(p program) bool { return !p.isLavapipe })
	programs := slices.Concat(drivers, s.engines)
	rows := table{header("Dispatch, ms", programs)}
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
		for _, m := range samples {
			row = append(row, number(m.Frame))
		}
		rows = append(rows, row)
	}
	return rows.String(), nil
}
