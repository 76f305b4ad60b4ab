package main

import (
	"cmp"
	"log"
	"slices"
	"strings"
)

// checkingTable has how many times as long a frame takes with --check, for draws and for dispatches.
func (s *suite) checkingTable() (string, error) {
	kernels, err := readScenes(kernelDir)
	if err != nil {
		return "", err
	}
	programs := []program{s.ours("plain"), s.ours("checked", "--check")}

	costs := map[string][]cost{}
	for _, sc := range s.chosen(slices.Concat(s.scenes, kernels)) {
		log.Print("checking ", sc.name)
		samples, err := s.compare(programs, sc)
		if err != nil {
			return "", err
		}
		work := "Draws"
		if sc.isDispatch() {
			work = "Dispatches"
		}
		costs[work] = append(costs[work], cost{sc.name, samples[1].Frame / samples[0].Frame})
	}
	rows := table{{"Work", "Geometric mean", "Least", "Greatest"}}
	for _, work := range []string{"Draws", "Dispatches"} {
		if costs[work] != nil {
			rows = append(rows, costRow(work, costs[work]))
		}
	}
	return rows.String(), nil
}

type cost struct {
	scene string
	ratio float64
}

func costRow(work string, costs []cost) []string {
	const named = 3
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(b.ratio, a.ratio) })
	var ratios []float64
	var greatest []string
	for i, c := range costs {
		ratios = append(ratios, c.ratio)
		if i < named {
			greatest = append(greatest, c.scene+" "+times(c.ratio))
		}
	}
	return []string{work, times(geometricMean(ratios)), times(slices.Min(ratios)), strings.Join(greatest, ", ")}
}
