package job

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/spvrun/spvrun/internal/base/memlimit"
	"github.com/spvrun/spvrun/internal/base/pages"
)

// maxTextBytes limits shaders and JSON files.
const maxTextBytes = 128 << 20

// A role is what a file is to a run. An output may replace an input only of its own role.
type role int

const (
	fixedInput role = iota // such as a shader or a model
	imageFile
	bufferFile
)

// A fileSet holds the files that a run reads, and how each was just before. It is safe for concurrent use.
type fileSet struct {
	mu    sync.Mutex
	files map[inputFile]os.FileInfo // nil for one that is missing
}

type inputFile struct {
	path string
	role role
}

func stat(path string) os.FileInfo {
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	return info
}

func (s *fileSet) add(r role, paths ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.files == nil {
		s.files = map[inputFile]os.FileInfo{}
	}
	for _, path := range paths {
		if _, known := s.files[inputFile{path, r}]; !known {
			s.files[inputFile{path, r}] = stat(path)
		}
	}
}

// otherThan returns the inputs that an output must not replace.
func (s *fileSet) otherThan(r role) (paths []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for f := range s.files {
		if f.role != r {
			paths = append(paths, f.path)
		}
	}
	return paths
}

// write calls work, which writes files. What it does to the inputs is not a change to them.
func (s *fileSet) write(work func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var outputs []inputFile
	for f, old := range s.files {
		if f.role != fixedInput && isUnchanged(old, stat(f.path)) {
			outputs = append(outputs, f)
		}
	}
	err := work()
	for _, f := range outputs {
		s.files[f] = stat(f.path)
	}
	return err
}

// changed returns an input that is no longer as it was read, or "".
func (s *fileSet) changed() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for f, old := range s.files {
		if !isUnchanged(old, stat(f.path)) {
			return f.path
		}
	}
	return ""
}

func isUnchanged(old, now os.FileInfo) bool {
	switch {
	case old == nil || now == nil:
		return old == now
	case !now.Mode().IsRegular():
		return os.SameFile(old, now)
	}
	return os.SameFile(old, now) && old.Size() == now.Size() && old.ModTime().Equal(now.ModTime())
}

// read adds a file to the set, and returns its contents.
func (s *fileSet) read(r role, path string, limit int64) ([]byte, error) {
	s.add(r, path)
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() <= limit {
		if err := memlimit.Check(info.Size()); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		data := bytes.NewBuffer(pages.Make(0, int(min(info.Size()+bytes.MinRead, limit))))
		if n, err := data.ReadFrom(io.LimitReader(file, limit+1)); err != nil || n <= limit {
			return data.Bytes(), err
		}
	}
	return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, (limit+1)>>20)
}
