package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A file is an entry of an archive.
type file struct {
	name string
	mode fs.FileMode
	data []byte
}

// fixedTime dates every entry, so that the same source gives the same archive.
var fixedTime = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// documents returns the manual, and the examples that its commands run.
func documents() (files []file, err error) {
	tree := os.DirFS(".")
	for _, root := range []string{"LICENSE", "README.md", "docs", "examples"} {
		err = errors.Join(err, fs.WalkDir(tree, root, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := fs.ReadFile(tree, name)
			files = append(files, file{name, 0o644, data})
			return err
		}))
	}
	return files, err
}

// notices returns the licences of Go and of the modules that are linked into the command.
func (p platform) notices() (text []byte, err error) {
	const row = `{{if .Standard}}Go {{.Root}}{{else if not .Module.Main}}{{.Module.Path}} {{.Module.Dir}}{{end}}`
	list, err := p.goCommand("list", "-deps", "-f", row, command)
	if err != nil {
		return nil, err
	}
	for _, line := range slices.Compact(slices.Sorted(strings.SplitSeq(list, "\n"))) {
		module, folder, _ := strings.Cut(line, " ")
		names, _ := fs.Glob(os.DirFS(folder), "LICEN[CS]E*")
		if len(names) == 0 {
			return nil, fmt.Errorf("%s has no licence file in %s", module, folder)
		}
		licence, err := os.ReadFile(filepath.Join(folder, names[0]))
		if err != nil {
			return nil, err
		}
		text = fmt.Appendf(text, "==== %s\n\n%s\n", module, licence)
	}
	return text, nil
}

func packTar(root string, files []file) ([]byte, error) {
	var out bytes.Buffer
	compressor := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressor)
	for _, f := range files {
		header := tar.Header{
			Name:    path.Join(root, f.name),
			Mode:    int64(f.mode),
			Size:    int64(len(f.data)),
			ModTime: fixedTime,
		}
		if err := archive.WriteHeader(&header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), compressor.Close())
	return out.Bytes(), err
}

func packZip(root string, files []file) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, f := range files {
		header := zip.FileHeader{Name: path.Join(root, f.name), Method: zip.Deflate, Modified: fixedTime}
		header.SetMode(f.mode)
		entry, err := archive.CreateHeader(&header)
		if err != nil {
			return nil, err
		}
		if _, err := entry.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}
