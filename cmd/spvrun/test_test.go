package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTestCommand(t *testing.T) {
	t.Chdir(t.TempDir())
	const buffer = "#!amber\nBUFFER b DATA_TYPE int32 DATA 1 END\n"
	for name, text := range map[string]string{
		"s/a.amber":        buffer + "EXPECT b IDX 0 EQ 1\n",
		"s/b.amber":        buffer + "EXPECT b IDX 0 EQ 2\n",
		"s/deeper/c.AMBER": buffer + "PIPELINE raytracing p\n",
		"slow.amber":       buffer + "REPEAT 2000000000\nEXPECT b IDX 0 EQ 1\nEND\n",
		"empty/notes.txt":  "notes",
		"idle.amber":       buffer,
	} {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	tests := []struct {
		args           string
		status         int
		stdout, stderr string
	}{
		{"s --junit r.xml", 1, "1 passed, 1 failed, 1 unsupported", "b.amber:3: b at byte 0: expected 2, got 1"},
		{"s --shard 1/3 -v", 0, "a.amber\n1 passed, 0 failed, 0 unsupported", ""},
		{"s --shard 3/3", 1, "0 passed, 0 failed, 1 unsupported", "c.AMBER:3: ray tracing is not supported"},
		{"slow.amber --timeout 1ms", 1, "1 failed", "ran past the timeout of 1ms"},
		{"empty", 1, "", "empty holds no .amber files"},
		{"idle.amber", 1, "1 failed", "runs and expects nothing"},
		{"--junit s/a.amber s/b.amber", 1, "", "will not write over s/a.amber"},
		{"--junit empty/notes.txt s", 1, "", "which is not XML"},
		{"s --save b=b.bin", 2, "", "--save takes one script, not 3"},
		{"s/a.amber --save c=c.bin", 1, "1 failed", "there is no buffer called c"},
		{"s/a.amber --save b=s/b.amber", 1, "1 failed", "will not write over s/b.amber"},
		{"absent.amber", 1, "", "absent.amber"},
		{"s --shard 0/3", 2, "", "want I/N"},
		{"s --target-env spv2", 2, "", "unknown target environment"},
		{"", 2, "", "at least one"},
	}
	for _, tt := range tests {
		var stdout, stderr strings.Builder
		status := execute(t.Context(), strings.Fields("test "+tt.args), &stdout, &stderr)
		if status != tt.status || !strings.Contains(stdout.String(), tt.stdout) ||
			!strings.Contains(stderr.String(), tt.stderr) {
			t.Errorf("test %s: status %d\n%s%s", tt.args, status, &stdout, &stderr)
		}
	}
	report, err := os.ReadFile("r.xml")
	if err != nil || !strings.Contains(string(report), `tests="3" failures="1" skipped="1"`) {
		t.Errorf("the report is %s, %v", report, err)
	}
}

func TestTestFollowsLinks(t *testing.T) {
	scratch(t, "one.txt", "1")
	check(t, os.Mkdir("suite", 0o777))
	check(t, os.Mkdir("elsewhere", 0o777))
	script := "#!amber\nBUFFER b DATA_TYPE int32 SIZE 1 FILE TEXT ../one.txt\nEXPECT b IDX 0 EQ 2\n"
	check(t, os.WriteFile("elsewhere/bad.amber", []byte(script), 0o666))
	if os.Symlink("../elsewhere", "suite/linked") != nil || os.Symlink("../suite", "elsewhere/loop") != nil {
		t.Skip("this system allows no links")
	}
	status, stdout, stderr := spvrun(t.Context(), "test suite")
	if status != 1 || !strings.Contains(stdout, "0 passed, 1 failed") || !strings.Contains(stderr, "expected 2, got 1") {
		t.Errorf("status %d\n%s%s", status, stdout, stderr)
	}
}

func TestTestSavesAndIllustrates(t *testing.T) {
	const script = "#!amber\nIMAGE a FORMAT R8_UNORM WIDTH 3 HEIGHT 1 DATA 0 120 255 END\nEXPECT a IDX 1 0 SIZE 2 1 " +
		"EQ_RGB 255 0 0"
	scratch(t, "a.amber", script)
	status, _, stderr := spvrun(t.Context(), "test a.amber --save a=a.ktx2 --save a=a.bin")
	if status != 1 || !strings.Contains(stderr, "see a.actual.png and a.diff.png") {
		t.Fatalf("status %d: %s", status, stderr)
	}
	for path, want := range map[string]string{
		"a.ktx2":       "\x00\x78\xff",
		"a.actual.png": "\x00\x00\x00\xff\x78\x00\x00\xff\xff\x00\x00\xff",
		"a.diff.png":   "\x00\x00\x00\xff\xff\x00\x00\xff\x15\x15\x15\xff",
	} {
		if got := string(picture(path).Bytes(0)); got != want {
			t.Errorf("%s holds %q, want %q", path, got, want)
		}
	}
	if got := readText("a.bin"); got != "\x00\x78\xff" {
		t.Errorf("a.bin holds %q", got)
	}
	check(t, os.WriteFile("a.amber", []byte(script+" TOLERANCE 1"), 0o666))
	succeed(t, "test a.amber")
	if exists("a.actual.png") || exists("a.diff.png") {
		t.Error("a run that passes leaves the pictures")
	}
}

func TestTestKeepsAPictureThatTheScriptReads(t *testing.T) {
	const script = "#!amber\nIMAGE a FORMAT R8G8B8A8_UNORM WIDTH 2 HEIGHT 1 FILL %d\n"
	scratch(t, "a.amber", fmt.Sprintf(script, 7)+"EXPECT a IDX 0 0 SIZE 2 1 EQ_RGB 0 0 0")
	spvrun(t.Context(), "test a.amber")
	golden := readText("a.actual.png")
	for fill, want := range map[int]int{7: 0, 8: 1} {
		text := fmt.Sprintf(script, fill) + "IMAGE golden FILE a.actual.png\nEXPECT a EQ_BUFFER golden"
		check(t, os.WriteFile("a.amber", []byte(text), 0o666))
		status, _, stderr := spvrun(t.Context(), "test a.amber")
		if status != want || !exists("a.actual.png") || readText("a.actual.png") != golden {
			t.Fatalf("with %d: the status is %d, want %d and the picture as it was: %s", fill, status, want, stderr)
		}
	}
}

func TestDiffKeepsItsInputs(t *testing.T) {
	scratch(t)
	const sky = "examples/cubemap/sky.png"
	status, _, stderr := spvrun(t.Context(), "diff "+sky+",srgb "+sky+",flip -o "+sky)
	if status != 1 || !strings.Contains(stderr, "which is an input") {
		t.Errorf("status %d: %s", status, stderr)
	}
}
