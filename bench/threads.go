package main

import (
	"bytes"
	"fmt"
	"log"
	"slices"
	"strconv"
)

// manyCoresTable has each scene's serial share, and the speed-ups that follow from the times of its tasks.
func (s *suite) manyCoresTable() (string, error) {
	ordered, err := readScenes(orderedDir)
	if err != nil {
		return "", err
	}
	rows := table{{"Scene", "Serial share", "16 cores, computed", "64 cores, computed"}}
	for _, sc := range s.chosen(slices.Concat(s.scenes, ordered)) {
		log.Print("recording the tasks of ", sc.name)
		var on []sample
		for _, cores := range []int{1, 16, 64} {
			m, err := s.timeFrames(s.ours("spvrun", "--scaling", "--threads", strconv.Itoa(cores)), sc)
			if err != nil {
				return "", err
			}
			on = append(on, m)
		}
		share := fmt.Sprintf("%.1f%%", 100*on[1].Serial)
		gain := func(m sample) string { return times(on[0].Computed / m.Computed) }
		rows = append(rows, []string{sc.name, share, gain(on[1]), gain(on[2])})
	}
	rows = append(rows, s.manyDrawsOnManyCores())
	return rows.String(), nil
}

// orderedTable times the dispatches whose atomics have an order, on one thread and on two, beside the drivers.
func (s *suite) orderedTable() (string, error) {
	scenes, err := readScenes(orderedDir)
	if err != nil {
		return "", err
	}
	// Lavapipe is the only driver that has float atomics.
	drivers := s.lavapipeOnly()
	programs := slices.Concat(drivers, []program{
		s.ours("One thread", "--threads", "1"), s.ours("Two threads", "--threads", "2"),
	})
	rows := table{append(header("Dispatch, ms", programs), "Gain")}
	for _, sc := range s.chosen(scenes) {
		log.Print("timing ", sc.name)
		samples, err := s.compare(programs, sc)
		if err != nil {
			return "", err
		}
		one, two := samples[len(drivers)], samples[len(drivers)+1]
		if !bytes.Equal(one.result, two.result) {
			return "", fmt.Errorf("scene %s gives other bytes on two threads than on one", sc.name)
		}
		row := []string{sc.name}
		for _, m := range samples {
			row = append(row, number(m.Frame))
		}
		rows = append(rows, append(row, times(one.Frame/two.Frame)))
	}
	return rows.String(), nil
}
