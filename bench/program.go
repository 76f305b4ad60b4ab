package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

// A program takes spvrun's flags: it is spvrun, or vkpeer on a driver.
type program struct {
	name, path string
	flags, env []string
	isLavapipe bool
	isOurs     bool
	slow       bool // it gets one round of one frame
}

// A sample is what one run of a program tells, or the best of several.
type sample struct {
	Device     string  `json:"device"`
	First      float64 `json:"first_frame_ms"`
	Frame      float64 `json:"frame_ms"`
	SteppedOps int     `json:"stepped_ops"`
	Serial     float64 `json:"serial_share"`
	Computed   float64 `json:"computed_frame_ms"`
	Wall       float64 `json:"wall_ms"`
	PeakBytes  float64 `json:"peak_bytes"`
	result     []byte  // the file that it wrote
}

func (m sample) best(other sample) sample {
	m.First = min(m.First, other.First)
	m.Frame = min(m.Frame, other.Frame)
	m.Wall = min(m.Wall, other.Wall)
	m.PeakBytes = min(m.PeakBytes, other.PeakBytes)
	return m
}

// hopeless is how many times the best frame of any driver puts another out of later rounds.
const hopeless = 2.5

// compare has the programs take turns at timing a scene's frames.
func (s *suite) compare(programs []program, sc scene) ([]sample, error) {
	samples, fastestDriver := make([]sample, len(programs)), 0.0
	for round := range s.rounds {
		for i, p := range programs {
			isDriver := !p.isOurs
			if round > 0 && (p.slow || isDriver && samples[i].Frame > hopeless*fastestDriver) {
				continue
			}
			m, err := s.timeFrames(p, sc)
			if err != nil {
				return nil, err
			}
			if round > 0 {
				m = m.best(samples[i])
			}
			samples[i] = m
			if isDriver && (fastestDriver == 0 || m.Frame < fastestDriver) {
				fastestDriver = m.Frame
			}
		}
	}
	return samples, nil
}

// timeFrames runs one round. Lavapipe has a mode with 512-bit vectors, which works for dispatches only, and
// gets the better of the two there.
func (s *suite) timeFrames(p program, sc scene) (sample, error) {
	frames := s.frames
	if p.slow {
		frames = 1
	}
	sc = sc.with("--bench", strconv.Itoa(frames))
	m, err := s.runOnce(p, sc)
	if err != nil || !p.isLavapipe || !sc.isDispatch() || s.engines[0].name != "AVX-512" {
		return m, err
	}
	p.env = append(slices.Clone(p.env), "LP_NATIVE_VECTOR_WIDTH=512")
	wide, err := s.runOnce(p, sc)
	return m.best(wide), err
}

func (s *suite) runOnce(p program, sc scene) (m sample, err error) {
	args, resultPath, err := s.arguments(sc)
	if err != nil {
		return m, err
	}
	self, err := os.Executable()
	if err != nil {
		return m, err
	}
	cmd := exec.Command(self, slices.Concat([]string{launcherVerb, p.path}, args, p.flags)...)
	cmd.Env = append(os.Environ(), p.env...)
	printed, err := output(cmd)
	for objects := json.NewDecoder(bytes.NewReader(printed)); err == nil && objects.More(); {
		err = objects.Decode(&m)
	}
	if err == nil && resultPath != "" {
		if m.result, err = os.ReadFile(resultPath); err == nil {
			err = os.Remove(resultPath)
		}
	}
	if err != nil {
		return m, fmt.Errorf("scene %s on %s: %w", sc.name, p.name, err)
	}
	return m, nil
}

// launcherVerb makes this command run another, and print its wall time and peak memory. Linux counts a
// parent's memory towards its child's peak, so the parent must be a small process.
const launcherVerb = "launch"

func launch(args []string) (status int) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		log.Print(err)
		return 1
	}
	fmt.Printf(`{"wall_ms":%g,"peak_bytes":%d}`, time.Since(start).Seconds()*1000, peakBytes(cmd.ProcessState))
	return 0
}

// output returns what a command prints, or an error that holds its complaint.
func output(cmd *exec.Cmd) ([]byte, error) {
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	printed, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s%s", filepath.Base(cmd.Path), err, printed, complaint.Bytes())
	}
	return printed, nil
}
