//go:build unix

package frontend

import (
	"io"
	"os"
	"os/exec"
	"testing"
	"time"
)

// The shell's child holds a pipe open for as long as it lives.
func TestChildrenEndWithTheCompiler(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), "sh", "-c", "sleep 60 &")
	command.ExtraFiles = []*os.File{writer}
	if err := runAsGroup(command); err != nil {
		t.Skip("no shell: ", err)
	}
	_ = writer.Close()
	_ = reader.SetReadDeadline(time.Now().Add(30 * time.Second))
	if _, err := io.ReadAll(reader); err != nil {
		t.Errorf("the child lives on: %v", err)
	}
}
