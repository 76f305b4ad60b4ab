package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"github.com/spvrun/spvrun/internal/base/atomicfile"
	"github.com/spvrun/spvrun/interp"
)

// A suite has the programs to compare, and what is known of them so far.
type suite struct {
	options
	glslang string
	// engines has spvrun on each native engine of this CPU, the default one first.
	engines []program
	scenes  []scene
	results []result
}

func newSuite(o options) (s *suite, err error) {
	s = &suite{options: o}
	if s.scenes, err = readScenes(sceneDir); err != nil {
		return nil, fmt.Errorf("%w; run this from the repository's root", err)
	}
	if s.cache == "" {
		if s.cache, err = os.UserCacheDir(); err != nil {
			return nil, err
		}
		s.cache = filepath.Join(s.cache, "spvrun-bench")
	}
	if err := os.MkdirAll(s.cache, 0o755); err != nil {
		return nil, err
	}
	if s.glslang, err = exec.LookPath("glslang"); err != nil {
		if s.glslang, err = exec.LookPath("glslangValidator"); err != nil {
			return nil, errors.New("the scenes are GLSL, and glslang is not on PATH; install it (Debian: " +
				"glslang-tools)")
		}
	}
	if err := s.prepareDrivers(); err != nil {
		return nil, err
	}
	return s, s.prepareEngines()
}

func parseDriver(value string) (program, error) {
	name, icd, ok := strings.Cut(value, "=")
	if !ok || name == "" {
		return program{}, errors.New("write NAME=ICD.json")
	}
	icd, err := filepath.Abs(icd)
	if err == nil {
		_, err = os.Stat(icd)
	}
	return program{
		name: name, env: []string{"VK_DRIVER_FILES=" + icd, "MESA_SHADER_CACHE_DISABLE=true"},
		isLavapipe: strings.HasPrefix(filepath.Base(icd), "lvp_"),
	}, err
}

func installedDrivers() (drivers []program) {
	for _, known := range [][2]string{
		{"lavapipe", "/usr/share/vulkan/icd.d/lvp_icd*.json"},
		{"SwiftShader", "/usr/lib/chromium/vk_swiftshader_icd.json"},
	} {
		files, _ := filepath.Glob(known[1])
		if len(files) == 0 {
			continue
		}
		if driver, err := parseDriver(known[0] + "=" + files[len(files)-1]); err == nil {
			drivers = append(drivers, driver)
		}
	}
	return drivers
}

func (s *suite) prepareDrivers() error {
	if s.drivers == nil {
		s.drivers = installedDrivers()
	}
	if s.drivers == nil {
		return errors.New("found no Vulkan driver; install one (Debian: " +
			"mesa-vulkan-drivers) or pass -driver NAME=ICD.json")
	}
	source := filepath.FromSlash("bench/vkpeer/vkpeer.cpp")
	peer := filepath.Join(s.cache, "vkpeer")
	for i := range s.drivers {
		s.drivers[i].path = peer
	}
	if isNewer(peer, source) {
		return nil
	}
	if _, err := output(exec.Command("c++", "-std=c++17", "-O2", "-o", peer, source, "-lvulkan", "-lz")); err != nil {
		return fmt.Errorf("building vkpeer takes a C++ compiler, Vulkan's headers and zlib (Debian: "+
			"g++ libvulkan-dev zlib1g-dev): %w", err)
	}
	return nil
}

func (s *suite) prepareEngines() error {
	if s.spvrun == "" {
		s.spvrun = filepath.Join(s.cache, "spvrun.exe") // a name that every system can run
		if _, err := output(exec.Command("go", "build", "-o", s.spvrun, "./cmd/spvrun")); err != nil {
			return err
		}
	}
	for _, e := range []struct {
		title  string
		engine interp.Engine
	}{{"AVX-512", interp.AVX512}, {"AVX2", interp.AVX2}, {"NEON", interp.NEON}} {
		if _, err := e.engine.Resolve(); err == nil {
			s.engines = append(s.engines, s.ours(e.title, "--engine", e.engine.String()))
		}
	}
	if s.engines == nil {
		s.engines = []program{s.ours("spvrun")}
	}
	return nil
}

func (s *suite) ours(name string, flags ...string) program {
	return program{name: name, path: s.spvrun, flags: flags, isOurs: true}
}

func (s *suite) lavapipeOnly() []program {
	return slices.DeleteFunc(slices.Clone(s.drivers), func(p program) bool { return !p.isLavapipe })
}

// chosen returns the scenes that -only leaves.
func (s *suite) chosen(scenes []scene) []scene {
	isLeftOut := func(sc scene) bool { return s.only != nil && !s.only.MatchString(sc.name) }
	return slices.DeleteFunc(slices.Clone(scenes), isLeftOut)
}

func (s *suite) scene(name string) (scene, error) {
	if i := slices.IndexFunc(s.scenes, func(sc scene) bool { return sc.name == name }); i >= 0 {
		return s.scenes[i], nil
	}
	return scene{}, fmt.Errorf("%s has no scene %q", sceneDir, name)
}

func (s *suite) machine() (string, error) {
	cpu := cpuid.CPU
	text := fmt.Sprintf("- CPU: %s (family %d, model %d), %d cores\n- Go: %s, %s/%s\n",
		strings.TrimSpace(cpu.BrandName), cpu.Family, cpu.Model, runtime.NumCPU(), runtime.Version(),
		runtime.GOOS, runtime.GOARCH)
	sc, err := s.scene("raymarch")
	if err != nil {
		return "", err
	}
	samples, err := s.compare(s.drivers, sc.with("--size", "8x8"))
	for i, m := range samples {
		text += fmt.Sprintf("- %s: %s\n", s.drivers[i].name, m.Device)
	}
	return text + fmt.Sprintf("- Rounds: %d, of %d timed frames each\n", s.rounds, s.frames), err
}

func isNewer(path, than string) bool {
	a, errA := os.Stat(path)
	b, errB := os.Stat(than)
	return errA == nil && errB == nil && a.ModTime().After(b.ModTime())
}

func writeFile(path, text string) error { return atomicfile.Write(path, []byte(text)) }
