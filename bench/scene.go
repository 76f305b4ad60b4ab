package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/internal/base/textfile"
)

// A kind says what a scene's result holds.
type kind string

const (
	picture kind = "image"
	floats  kind = "floats"
	words   kind = "words"
)

// A scene is a line of scenes.txt. In its flags, @name is a generated asset and OUT is the result file.
type scene struct {
	name  string
	kind  kind
	flags []string
	dir   string // has its shaders
}

func readScenes(dir string) (scenes []scene, err error) {
	path := filepath.Join(dir, "scenes.txt")
	data, err := os.ReadFile(path)
	if err == nil {
		data, err = textfile.Decode(data)
	}
	if err != nil {
		return nil, err
	}
	for i, line := range strings.Split(string(data), "\n") {
		fields := strings.Fields(line)
		if len(fields) == 0 || fields[0][0] == '#' {
			continue
		}
		if len(fields) < 3 || !slices.Contains([]kind{picture, floats, words}, kind(fields[1])) {
			return nil, fmt.Errorf("%s:%d: want a name, then image, floats or words, then flags", path, i+1)
		}
		sc := scene{fields[0], kind(fields[1]), fields[2:], dir}
		if sc.kind == picture {
			sc = sc.with("-o", "OUT.ktx2")
		}
		if sc.kind == picture && !slices.Contains(sc.flags, "--format") {
			sc = sc.with("--format", "rgba8") // vkpeer's default; spvrun's follows the textures
		}
		scenes = append(scenes, sc)
	}
	return scenes, nil
}

// with returns the scene with one flag set to value, or left out if value is empty.
func (sc scene) with(name, value string) scene {
	sc.flags = slices.Clone(sc.flags)
	if i := slices.Index(sc.flags, name); i >= 0 {
		sc.flags = slices.Delete(sc.flags, i, i+2)
	}
	if value != "" {
		sc.flags = append(sc.flags, name, value)
	}
	return sc
}

func (sc scene) isDispatch() bool { return slices.Contains(sc.flags, "--comp") }

func isShader(flag string) bool {
	return slices.Contains([]string{".vert", ".tesc", ".tese", ".geom", ".frag", ".comp"}, filepath.Ext(flag))
}

// arguments makes the scene's shaders and assets, and returns its command line and its result file.
func (s *suite) arguments(sc scene) (args []string, result string, err error) {
	for _, arg := range sc.flags {
		if slot, name, ok := strings.Cut(arg, "@"); ok {
			arg, err = asset(s.cache, name)
			arg = slot + arg
		} else if slot, extension, ok := strings.Cut(arg, "OUT"); ok {
			result = filepath.Join(s.cache, "result"+extension)
			arg = slot + result
		} else if isShader(arg) {
			arg, err = s.compile(sc.dir, arg)
		}
		if err != nil {
			return nil, "", fmt.Errorf("scene %s: %w", sc.name, err)
		}
		args = append(args, arg)
	}
	return args, result, nil
}

func (s *suite) compile(dir, name string) (binary string, err error) {
	source, binary := filepath.Join(dir, name), filepath.Join(s.cache, filepath.Base(dir)+"-"+name+".spv")
	if !isNewer(binary, source) {
		_, err = output(exec.Command(s.glslang, "--target-env", "vulkan1.1", source, "-o", binary))
	}
	return binary, err
}
