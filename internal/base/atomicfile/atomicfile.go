// Package atomicfile writes files whole or not at all.
package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Write replaces the file at path with the parts, one after another. If it
// fails, the old file is as it was. A symbolic link is followed, permissions
// are kept, and a device or pipe, such as /dev/stdout, is written in place.
func Write(path string, parts ...[]byte) error {
	var b Batch
	defer b.Discard()
	if err := b.Add(path, parts...); err != nil {
		return err
	}
	return b.Commit()
}

// Batch writes several files, none of which changes before all are complete.
// The zero value is ready; defer Discard.
type Batch struct {
	staged  []staged
	streams []stream
}

// staged is a finished temporary file that waits to be renamed to target.
type staged struct {
	path, target string
	temp         *os.File
}

// stream is an output that cannot be replaced by renaming.
type stream struct {
	path  string
	parts [][]byte
}

// Add writes the parts to a temporary file beside path. They must not change before Commit.
func (b *Batch) Add(path string, parts ...[]byte) error {
	return describe(path, b.add(path, parts))
}

func (b *Batch) add(path string, parts [][]byte) error {
	target, old, err := resolve(path)
	if err != nil {
		return err
	}
	if target == "" {
		b.streams = append(b.streams, stream{path, parts})
		return nil
	}
	dir, _ := filepath.Split(target)
	file, err := temporaries.create(dir)
	if err != nil {
		return err
	}
	if old != nil {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	if err := writeAndClose(file, parts); err != nil {
		temporaries.discard(file)
		return err
	}
	b.staged = append(b.staged, staged{path, target, file})
	return nil
}

// Commit puts every added file in its place.
func (b *Batch) Commit() error {
	defer b.Discard()
	for _, s := range b.streams { // first, as these can still run out of room
		file, err := os.OpenFile(s.path, os.O_WRONLY|os.O_APPEND, 0)
		if err == nil {
			err = writeAndClose(file, s.parts)
		}
		if err != nil {
			return describe(s.path, err)
		}
	}
	return temporaries.rename(b.staged)
}

// Discard drops what was added and not committed.
func (b *Batch) Discard() {
	for _, s := range b.staged {
		temporaries.discard(s.temp)
	}
	*b = Batch{}
}

// Check reports early, before long work, a path that plainly cannot be written.
func Check(path string) error {
	_, _, err := resolve(path)
	return describe(path, err)
}

// resolve returns the name to rename to, or "" for a stream, and the file that is there now, if any.
func resolve(path string) (target string, old fs.FileInfo, err error) {
	old, err = os.Stat(path)
	switch {
	case path == "":
		return "", nil, errors.New("the file name is empty")
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return "", nil, err
	case old.IsDir():
		return "", nil, errors.New("it is a folder")
	case !old.Mode().IsRegular():
		return "", old, nil
	case old.Mode().Perm()&0o222 == 0:
		return "", nil, errors.New("the file is read-only")
	}
	if target, err = followLinks(path); err != nil || target == "" {
		return "", old, err
	}
	dir, _ := filepath.Split(target)
	if _, err := os.Stat(dir + "."); errors.Is(err, fs.ErrNotExist) {
		return "", nil, fmt.Errorf("the folder %s does not exist", filepath.Clean(dir))
	}
	return target, old, nil
}

// followLinks is EvalSymlinks for a last link that may dangle. It returns ""
// for the name of an open descriptor, whose holder would not see a new file.
func followLinks(path string) (string, error) {
	for range 64 {
		if namesDescriptor(path) {
			return "", nil
		}
		next, err := os.Readlink(path)
		if err != nil {
			return path, nil // not a link
		}
		if !filepath.IsAbs(next) {
			dir, _ := filepath.Split(path) // Join would drop "link/.."
			next = dir + next
		}
		path = next
	}
	return "", errors.New("too many symbolic links")
}

func namesDescriptor(path string) bool {
	return strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/fd/") ||
		path == "/dev/stdout" || path == "/dev/stderr"
}

func writeAndClose(file *os.File, parts [][]byte) error {
	for _, part := range parts {
		if _, err := file.Write(part); err != nil {
			_ = file.Close() // the first error says more
			return err
		}
	}
	return file.Close()
}

// describe names the user's path in place of the temporary one.
func describe(path string, err error) error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	} else if e, ok := errors.AsType[*os.LinkError](err); ok {
		err = e.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
