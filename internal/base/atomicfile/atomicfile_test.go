package atomicfile

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantFile(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func wantEntries(t *testing.T, dir string, want int) {
	t.Helper()
	if entries, err := os.ReadDir(dir); err != nil || len(entries) != want {
		t.Errorf("the folder holds %v (%v), want %d files", entries, err, want)
	}
}

func TestBatchChangesAllOrNothing(t *testing.T) {
	dir := t.TempDir()
	first, second := filepath.Join(dir, "first"), filepath.Join(dir, "second")
	must(t, Write(first, []byte("o"), []byte("ld")))

	var b Batch
	must(t, b.Add(first, []byte("new")))
	err := b.Add(filepath.Join(dir, "missing", "x"))
	if err == nil || !strings.Contains(err.Error(), "missing does not exist") {
		t.Errorf("a missing folder gives %v", err)
	}
	b.Discard()
	wantFile(t, first, "old")
	wantEntries(t, dir, 1)

	must(t, b.Add(first, []byte("1")))
	must(t, b.Add(second, []byte("2")))
	must(t, b.Commit())
	wantFile(t, first, "1")
	wantFile(t, second, "2")
	wantEntries(t, dir, 2)
}

func TestRefusals(t *testing.T) {
	dir := t.TempDir()
	locked := filepath.Join(dir, "locked")
	must(t, os.WriteFile(locked, []byte("old"), 0o444))
	for path, want := range map[string]string{dir: "it is a folder", locked: "read-only", "": "name is empty"} {
		if err := Write(path, []byte("new")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("writing %q gives %v, want %q", path, err, want)
		}
	}
	wantFile(t, locked, "old")
}

func TestKeepsLinksAndPermissions(t *testing.T) {
	if runtime.GOOS == "windows" || runtime.GOARCH == "wasm" {
		t.Skip("no symbolic links or permission bits")
	}
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	must(t, os.Symlink("target", link))
	must(t, Write(link, []byte("through a dangling link")))
	must(t, os.Chmod(target, 0o600))
	must(t, Write(link, []byte("new")))
	wantFile(t, target, "new")
	if info, err := os.Stat(target); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the target is %v (%v), want mode 0600", info, err)
	}
	if to, err := os.Readlink(link); to != "target" {
		t.Errorf("the link leads to %q (%v)", to, err)
	}
}

func TestDevicesAreWrittenInPlace(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /dev/full")
	}
	must(t, Check("/dev/stdout"))
	dir := t.TempDir()
	var b Batch
	must(t, b.Add(filepath.Join(dir, "file"), []byte("x")))
	must(t, b.Add("/dev/full", []byte("x")))
	if err := b.Commit(); err == nil || err.Error() != "cannot write /dev/full: no space left on device" {
		t.Errorf("a full device gives %v", err)
	}
	wantEntries(t, dir, 0)
}

func TestShutdownLeavesNothing(t *testing.T) {
	folder := t.TempDir()
	t.Cleanup(func() { temporaries.closed = false })
	var batch Batch
	if err := batch.Add(filepath.Join(folder, "before"), []byte("a")); err != nil {
		t.Fatal(err)
	}
	Shutdown()
	if batch.Add(filepath.Join(folder, "after"), []byte("b")) == nil || batch.Commit() == nil {
		t.Error("writing goes on after Shutdown")
	}
	if left, err := os.ReadDir(folder); len(left) > 0 || err != nil {
		t.Errorf("the folder holds %v (%v)", left, err)
	}
}
