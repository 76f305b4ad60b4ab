package main

import (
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
		"empty/notes.txt":  "",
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
		{"absent.amber", 1, "", "absent.amber"},
		{"s --shard 0/3", 2, "", "want I/N"},
		{"s --target-env spv2", 2, "", "unknown target environment"},
		{"", 2, "", "at least one"},
	}
	for _, tt := range tests {
		var stdout, stderr strings.Builder
		status := execute(t.Context(), strings.Fields("test "+tt.args), &stdout, &stderr)
		if status != tt.status || !strings.Contains(stdout.String(), tt.stdout) || !strings.Contains(stderr.String(), tt.stderr) {
			t.Errorf("test %s: status %d\n%s%s", tt.args, status, &stdout, &stderr)
		}
	}
	if report, err := os.ReadFile("r.xml"); err != nil || !strings.Contains(string(report), `tests="3" failures="1" skipped="1"`) {
		t.Errorf("the report is %s, %v", report, err)
	}
}
