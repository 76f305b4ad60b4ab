package debugger

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/google/go-dap"

	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/spirv"
)

type launchArguments struct {
	Args        []string `json:"args"`
	Cwd         string   `json:"cwd"`
	StopOnEntry bool     `json:"stopOnEntry"`
	NoDebug     bool     `json:"noDebug"`
	NoFindings  bool     `json:"noFindings"`
}

// A launch is a command that has run.
type launch struct {
	launchArguments
	*timeline
	sources *sources
	output  string
	err     error
}

// A transcript collects what a command writes, from any goroutine.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(p)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}

// launch runs the command to its end. One that fails can still be debugged as far as it got.
func (s *session) launch(ctx context.Context, a launchArguments) error {
	if s.launched != nil {
		return errors.New("a session has one launch")
	}
	if a.Cwd != "" {
		if err := os.Chdir(a.Cwd); err != nil {
			return fmt.Errorf("cwd: %w", err)
		}
	}
	var output transcript
	recorder := &diagnose.Recorder{Check: !a.NoFindings}
	err := s.command(diagnose.WithRecorder(ctx, recorder), a.Args, &output)
	if ctx.Err() != nil {
		return errors.New("the launch was cancelled")
	}
	all := &sources{hints: pathsAmong(a.Args), listings: map[*spirv.Module]*listing{}}
	t := newTimeline(recorder.Replays(), all)
	switch {
	case len(t.steps) == 0 && err != nil:
		return fmt.Errorf("%s%w", output.String(), err)
	case len(t.steps) == 0:
		return errors.New("no invocation ran where --trace points")
	}
	s.launched = &launch{a, t, all, output.String(), err}
	if !s.hasFilters {
		s.stopsAtFindings = slices.Contains(a.Args, "--check")
	}
	s.afterReply = func() {
		s.placeEarlyBreakpoints()
		s.start(ctx)
	}
	return nil
}

// pathsAmong returns the arguments that name files or folders.
func pathsAmong(args []string) (paths []string) {
	for _, arg := range args {
		_, value, _ := strings.Cut(arg, "=")
		for _, path := range []string{arg, value, strings.TrimPrefix(arg, "-I")} {
			if _, err := os.Stat(path); err == nil && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// start begins the replay, once there is both a launch and a configuration.
func (s *session) start(ctx context.Context) {
	switch {
	case s.launched == nil || !s.isConfigured || s.at >= 0:
	case s.launched.StopOnEntry && !s.launched.NoDebug:
		s.move(ctx, toEntry)
	default:
		s.move(ctx, motions["continue"])
	}
}

// end tells what the command itself said.
func (s *session) end() {
	s.stack = nil
	s.print("stdout", s.launched.output)
	status := 0
	if s.launched.err != nil {
		s.print("stderr", s.launched.err.Error()+"\n")
		status = 1
	}
	s.tell("exited", dap.ExitedEventBody{ExitCode: status})
	s.tell("terminated", nil)
}
