package toy

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spvrun/spvrun/internal/load/frontend"
)

// loadFolder reads the files that are named after the site's tabs, or else the folder's one export.
func loadFolder(folder string, files Files) (*Toy, error) {
	files.Note(folder)
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	r := newFileReader(files)
	paths := map[string]string{}
	var exports []string
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if isJSON(path) {
			exports = append(exports, path)
		}
		name := tabOf(path)
		if name == "" || entry.IsDir() {
			continue
		}
		if other := paths[name]; other != "" {
			return nil, fmt.Errorf("%s and %s are both the toy's %s", other, path, name)
		}
		paths[name] = path
	}
	switch {
	case paths[Image] == "" && len(exports) == 1:
		return loadExport(exports[0], files)
	case paths[Image] == "":
		return nil, fmt.Errorf("%s has no Image.glsl; a toy's folder has that, and any of Common.glsl, "+
			"BufferA.glsl to BufferD.glsl and CubeA.glsl", folder)
	}
	if path := paths["Common"]; path != "" {
		r.Common = &frontend.Text{Path: path}
		if r.Common.Text, err = files.Read(path); err != nil {
			return nil, err
		}
	}
	for name, path := range paths {
		r.names[filepath.Clean(path)] = name
	}
	for _, name := range siteOrder {
		if paths[name] == "" {
			files.Note(filepath.Join(folder, usualFile(name)))
			continue
		}
		if _, err := r.pass(paths[name]); err != nil {
			return nil, err
		}
	}
	sortAsOnSite(r.Passes)
	return r.finish(), nil
}

// usualFile returns the name that a pass's file is likeliest to get.
func usualFile(pass string) string {
	if len(pass) == 1 {
		return "Buffer" + pass + ".glsl"
	}
	return pass + ".glsl"
}

// tabOf returns the pass that a file is named after, as in "Buffer A.glsl" or "bufA.frag", or "".
func tabOf(path string) string {
	language, _ := frontend.LanguageOf(path)
	if language != frontend.GLSL && !strings.EqualFold(filepath.Ext(path), ".txt") {
		return ""
	}
	stem, _, _ := strings.Cut(filepath.Base(path), ".")
	return passName(stem)
}
