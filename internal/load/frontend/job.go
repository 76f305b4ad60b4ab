package frontend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// job is one run of a tool, in a scratch folder that holds its input and output.
type job struct {
	Options
	language Language
	target   target
	path     string // as the user gave it
	input    string // in the scratch folder
	include  string // the absolute folder of path
}

const outputName = "compiled.out.spv"

func newJob(path string, language Language, options Options) (*job, error) {
	j := &job{Options: options, language: language, path: path, input: inputName(path, language)}
	j.Stage = cmp.Or(j.Stage, stageOf(path))
	if j.Stage == "" && (language == GLSL || language == HLSL) {
		return nil, errors.New("its stage is unknown; put .vert, .frag or .comp in its name")
	}
	var err error
	if j.target, err = parseTarget(cmp.Or(j.TargetEnv, "vulkan1.2")); err != nil {
		return nil, err
	}
	j.include, err = filepath.Abs(filepath.Dir(path))
	return j, err
}

// inputName keeps the file's own name, which debug information records, unless a tool could misread it.
func inputName(path string, language Language) string {
	name := strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`<>:"/\|?*`, r) {
			return '_'
		}
		return r
	}, strings.TrimLeft(filepath.Base(path), "-@"))
	if named, _ := LanguageOf(name); named != language {
		name += "." + strings.ToLower(string(language))
	}
	return name
}

func (j *job) run(ctx context.Context, program string, arguments []string, input []byte) ([]byte, error) {
	folder, err := os.MkdirTemp("", "spvrun")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	if err := j.writeInputs(folder, input); err != nil {
		return nil, fmt.Errorf("%s: %w", j.path, err)
	}
	command := exec.CommandContext(ctx, program, arguments...)
	command.Dir, command.WaitDelay = folder, 50*time.Millisecond
	log, err := command.CombinedOutput()
	if errors.Is(err, exec.ErrWaitDelay) { // it succeeded, but its output was slow to close
		err = nil
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	module, missing := os.ReadFile(filepath.Join(folder, outputName))
	if err != nil || missing != nil {
		return nil, fmt.Errorf("%s: %s failed: %s", j.path, filepath.Base(program), j.diagnostics(string(log), err))
	}
	return module, nil
}

func (j *job) writeInputs(folder string, input []byte) error {
	for name, text := range j.Includes {
		if !filepath.IsLocal(name) {
			return fmt.Errorf("the included file %q is not a relative path inside its folder", name)
		}
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, text, 0o600); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(folder, j.input), input, 0o600)
}

// diagnostics returns what the tool said, naming the file as the user did, without an echo of that name or a help text.
func (j *job) diagnostics(log string, failure error) string {
	var kept []string
	for line := range strings.Lines(log) {
		if strings.HasPrefix(line, "Usage:") {
			break
		}
		if line = strings.TrimRight(line, " \r\n"); line != "" && line != j.input {
			kept = append(kept, strings.ReplaceAll(line, j.input+":", j.path+":"))
		}
	}
	switch {
	case len(kept) > 0:
		return strings.Join(kept, "\n")
	case failure != nil:
		return failure.Error()
	}
	return "it wrote no module"
}
