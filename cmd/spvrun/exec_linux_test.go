//go:build amd64 || arm64

package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/vulkan/shim"
)

func TestExecErrors(t *testing.T) {
	scratch(t, "text", "not a program")
	t.Setenv("SPVRUN_ENGINE", "") // exec sets it
	for _, tt := range []struct {
		line   string
		status int
		want   string
	}{
		{"driver", 2, "driver takes one folder"},
		{"exec", 2, "exec needs a program"},
		{"exec -- no-such-program", 127, "no-such-program: there is no such program"},
		{"exec -- ./text", 126, "permission denied"},
		{"exec --engine steam -- true", 2, `SPVRUN_ENGINE is "steam"`},
	} {
		if status, _, stderr := spvrun(t.Context(), tt.line); status != tt.status || !strings.Contains(stderr, tt.want) {
			t.Errorf("%s: got %d and %q, want %d and %q", tt.line, status, stderr, tt.status, tt.want)
		}
	}
}

// exec replaces its process, so this test runs itself again.
func TestExecPassesEverythingThrough(t *testing.T) {
	const script = `read line; echo "$line $SPVRUN_THREADS ${VK_DRIVER_FILES##*/} ${VK_ADD_DRIVER_FILES-unset}"; exit 42`
	if os.Getenv("TEST_EXEC") != "" {
		execute(t.Context(), []string{"exec", "--threads", "3", "sh", "-c", script}, os.Stdout, os.Stderr)
		return
	}
	cache := t.TempDir()
	folder := filepath.Join(cache, "spvrun", shim.Protocol()+"-"+runtime.GOARCH) // as if it had been built
	check(t, os.MkdirAll(folder, 0o777))
	check(t, os.WriteFile(filepath.Join(folder, shim.LibraryFile), nil, 0o666))
	check(t, os.WriteFile(filepath.Join(folder, shim.ManifestFile), nil, 0o666))

	cmd := exec.Command(must(os.Executable()), "-test.run", t.Name())
	cmd.Env = append(os.Environ(), "TEST_EXEC=1", "XDG_CACHE_HOME="+cache, "VK_ADD_DRIVER_FILES=other.json")
	cmd.Stdin = strings.NewReader("hello\n")
	output, err := cmd.CombinedOutput()
	exit, ok := errors.AsType[*exec.ExitError](err)
	if want := "hello 3 spvrun_icd.json unset\n"; !ok || exit.ExitCode() != 42 || string(output) != want {
		t.Errorf("got %q and %v, want %q and status 42", output, err, want)
	}
}
