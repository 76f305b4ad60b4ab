//go:build linux && (amd64 || arm64)

package shim_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/vulkan"
	"github.com/spvrun/spvrun/internal/vulkan/shim"
)

// TestMain lets the test program be the server.
func TestMain(m *testing.M) {
	if len(os.Args) != 3 || os.Args[1] != shim.ServeCommand {
		os.Exit(m.Run())
	}
	if err := vulkan.Serve(cmp.Or(os.Getenv("TEST_PROTOCOL"), os.Args[2]), "v0", nil); err != nil {
		fmt.Fprintln(os.Stderr, "spvrun:", err)
		os.Exit(1)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func needCompiler(t *testing.T) []string {
	compiler := shim.Compiler()
	if _, err := exec.LookPath(compiler[0]); err != nil {
		t.Skip(err)
	}
	return compiler
}

func TestHosts(t *testing.T) {
	compiler, host := needCompiler(t), filepath.Join(t.TempDir(), "host")
	flags := []string{"-Wall", "-Wno-unused", "-Werror", "-o", host, "testdata/host.c", "-ldl"}
	build := exec.Command(compiler[0], slices.Concat(compiler[1:], shim.LanguageFlags(), flags)...)
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	tests := []struct{ name, variable, line string }{
		{name: "round_trip"},
		{name: "lists_and_chains"},
		{name: "more_allocations_than_files"},
		{name: "more_threads_than_pipes"},
		{name: "message_larger_than_the_pipe"},
		{name: "ignored_pointers"},
		{name: "private_data"},
		{name: "swapchain_images_take_turns"},
		{name: "host_copies"},
		{name: "image_past_the_limit"},
		{name: "fence_after_a_brief_image"},
		{name: "host_killed"},
		{name: "forked", line: "device lost: it belongs to the process that forked this one; create a new instance"},
		{name: "null_pointer", line: "device lost: vkQueueSubmit: pSubmits is null"},
		{name: "destroyed_twice", line: "device lost: vkDestroyFence: 0x.* is not a VkFence, or has been destroyed"},
		{name: "made_up_fence", line: "device lost: vkGetFenceStatus: a handle is null or destroyed"},
		{name: "server_killed", line: "device lost: the driver's server was killed by signal 9 .*"},
		{name: "server_crashes", line: "device lost: the driver's server has crashed .SIGABRT.*"},
		{"no_instance", "SPVRUN_THREADS=many", `SPVRUN_THREADS is "many".*`},
		{"no_instance", "SPVRUN_SERVER=/none", "the driver cannot start its server, /none: No such file or directory"},
		{"no_instance", "TEST_PROTOCOL=shim-0", "the driver's library is shim-0, but its server .*v0. needs shim-.*"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			cmd := exec.CommandContext(t.Context(), host, tt.name)
			cmd.Env = []string{shim.ServerVariable + "=" + must(os.Executable())}
			cmd.Env = append(cmd.Env, strings.Fields(tt.variable)...)
			output, err := cmd.CombinedOutput()
			want := "^$"
			if tt.line != "" {
				want = "^spvrun: " + tt.line + "\n$"
			}
			if (err != nil) != (tt.name == "host_killed") || !regexp.MustCompile(want).Match(output) {
				t.Errorf("got %q and %v, want %q", output, err, want)
			}
		})
	}
}

func TestInstall(t *testing.T) {
	compiler, release, folder := needCompiler(t), t.TempDir(), filepath.Join(t.TempDir(), "new", "folder")
	server := filepath.Join(release, "spvrun")
	write := func(path string, data []byte) {
		if err := os.WriteFile(path, data, 0o755); err != nil {
			t.Fatal(err)
		}
	}
	write(server, []byte("program"))
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("CC", "no-such-compiler")
	write(filepath.Join(release, shim.LibraryFile), []byte("another release's"))
	if _, err := shim.Install(folder, server); err == nil || !strings.Contains(err.Error(), "apt install gcc") {
		t.Errorf("without a library or a compiler: %v", err)
	}

	library := must(shim.Build(compiler))
	write(filepath.Join(release, shim.LibraryFile), library)
	manifest := must(shim.Install(folder, server))
	if text := string(must(os.ReadFile(manifest))); !strings.Contains(text, `"./`+shim.LibraryFile+`"`) {
		t.Errorf("the manifest is %s", text)
	}
	if !slices.Equal(must(os.ReadFile(filepath.Join(folder, shim.LibraryFile))), library) {
		t.Error("the library is not the release's")
	}
	if info := must(os.Stat(filepath.Join(folder, shim.ServerFile))); info.Mode() != 0o755 || info.Size() != 7 {
		t.Errorf("the server has mode %v and %d bytes", info.Mode(), info.Size())
	}
}
