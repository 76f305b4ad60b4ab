package frontend

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

const (
	outputName    = "compiled.out.spv"
	maxOutputSize = 128 << 20
	keptLogSize   = 64 << 10 // only the first lines are of use to anyone
	maxLogSize    = 64 << 20 // past this, a tool is taken to print without end
	maxLogLines   = 100
)

// A toolError says that a tool failed, and what it said.
type toolError struct {
	program     string
	log         string
	aboutSource bool // the log names a place in the source
}

func (e *toolError) Error() string { return fmt.Sprintf("%s failed: %s", e.program, e.log) }

// run gives the texts of the source's files to the tool in use.
func (j *job) run(ctx context.Context, texts []string) ([]byte, error) {
	files := map[string]string{}
	for i, f := range j.source.files {
		files[f.name] = texts[i]
	}
	j.input = j.source.files[0].name
	if j.Language == Slang { // its imports are the compiler's to find, so it must see the source where that lies
		if info, err := os.Stat(j.source.Path); err == nil && info.Mode().IsRegular() {
			j.input, files = absolute(j.source.Path), nil
		}
	}
	binary, log, err := runInScratch(ctx, j.used.path, j.used.arguments(j), files)
	if failure, failed := errors.AsType[*toolError](err); failed {
		j.explain(failure)
	}
	if err == nil && strings.Contains(log, "Entry point not found") { // glslang warns, and writes an empty shader
		return nil, fmt.Errorf("it has no function called %s", j.Entry)
	}
	return binary, err
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}

// explain makes a log name the files as the user did, and drops the tool's echo of its input's name.
func (j *job) explain(failure *toolError) {
	names := []string{j.input, j.source.Path}
	for _, f := range j.source.files[1:] {
		names = append(names, "./"+f.name, f.path, f.name, f.path)
	}
	failure.log = strings.TrimPrefix(failure.log, j.input+"\n")
	failure.aboutSource = strings.Contains(failure.log, "Linking ") // as glslang says of a missing function
	for i := 0; i < len(names); i += 2 {
		place := regexp.MustCompile(regexp.QuoteMeta(names[i]) + `[:(]\d`)
		failure.aboutSource = failure.aboutSource || place.MatchString(failure.log)
	}
	failure.log = strings.NewReplacer(names...).Replace(failure.log)
}

// runInScratch runs a program in a new folder that holds the given files, and returns its output file and its log.
func runInScratch(
	ctx context.Context, program string, arguments []string, files map[string]string,
) ([]byte, string, error) {
	folder, err := os.MkdirTemp("", "spvrun")
	if err != nil {
		return nil, "", err
	}
	defer func() { _ = os.RemoveAll(folder) }() // nothing more can be done
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			return nil, "", err
		}
	}
	log, err := runProgram(ctx, folder, program, arguments)
	if ctx.Err() != nil {
		return nil, "", context.Cause(ctx)
	}
	output, missing := readAtMost(filepath.Join(folder, outputName), maxOutputSize)
	switch {
	case err == nil && missing == nil:
		return output, log, nil
	case errors.Is(err, errFlood), log == "" && err != nil:
		log = strings.TrimSpace(err.Error() + "\n" + log)
	case log == "":
		log = "it wrote no module"
	}
	return nil, "", &toolError{program: filepath.Base(program), log: log}
}

var errFlood = fmt.Errorf("it printed more than the limit of %d MiB", maxLogSize>>20)

// runProgram returns the start of what a program prints. No process that it starts outlives the call.
func runProgram(ctx context.Context, folder, program string, arguments []string) (string, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	log := &cappedLog{overflow: func() { stop(errFlood) }}
	command := exec.CommandContext(ctx, program, arguments...)
	command.Dir, command.Stdout, command.Stderr = folder, log, log
	command.Env = append(command.Environ(), "NO_COLOR=1")
	if folder != "" { // so that its own temporary files go with the folder
		command.Env = append(command.Env, "TMPDIR="+folder, "TMP="+folder, "TEMP="+folder)
	}
	command.WaitDelay = 50 * time.Millisecond
	err := runAsGroup(command)
	switch {
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case errors.Is(err, exec.ErrWaitDelay): // it succeeded, but a child kept its output open
		err = nil
	}
	return log.String(), err
}

// A cappedLog keeps the start of what is written to it.
type cappedLog struct {
	kept     []byte
	written  int64
	overflow func()
}

func (l *cappedLog) Write(data []byte) (int, error) {
	l.kept = append(l.kept, data[:min(len(data), keptLogSize-len(l.kept))]...)
	l.written += int64(len(data))
	if l.written > maxLogSize {
		l.overflow()
	}
	return len(data), nil
}

var colorCodes = regexp.MustCompile("\x1b\\[[0-9;]*m")

// String returns the first lines, without blank ones, colours or a help text that follows an error.
func (l *cappedLog) String() string {
	var lines []string
	for line := range strings.Lines(colorCodes.ReplaceAllString(string(l.kept), "")) {
		line = strings.TrimRight(line, " \r\n")
		switch {
		case len(lines) > 0 && strings.HasPrefix(line, "Usage:"):
			return strings.Join(lines, "\n")
		case len(lines) == maxLogLines:
			return strings.Join(append(lines, "..."), "\n")
		case line != "":
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}
