package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"strings"
	"testing"
)

var program = file{"spvrun", 0o755, []byte("code")}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestTarKeepsTheProgramExecutable(t *testing.T) {
	archive := tar.NewReader(must(gzip.NewReader(bytes.NewReader(must(packTar("root", []file{program}))))))
	header, data := must(archive.Next()), must(io.ReadAll(archive))
	if header.Name != "root/spvrun" || header.Mode != 0o755 || string(data) != "code" {
		t.Errorf("got %s, mode %o: %q", header.Name, header.Mode, data)
	}
}

func TestZip(t *testing.T) {
	packed := must(packZip("root", []file{program}))
	archive := must(zip.NewReader(bytes.NewReader(packed), int64(len(packed))))
	if data := must(fs.ReadFile(archive, "root/spvrun")); string(data) != "code" {
		t.Errorf("got %q", data)
	}
}

func TestBadArguments(t *testing.T) {
	for _, tt := range []struct{ version, platform, want string }{
		{"1.2.3", "linux/amd64", "not a version"},
		{"v1.2.3 beta", "linux/amd64", "not a version"},
		{"v1.2.3", "linux", "not a platform"},
	} {
		err := release(tt.version, t.TempDir(), []string{tt.platform})
		if err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%s for %s: got %v, want %q", tt.version, tt.platform, err, tt.want)
		}
	}
}
