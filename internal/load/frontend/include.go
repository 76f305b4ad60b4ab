package frontend

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// followIncludes adds the files that f includes, under any condition. An include that cannot be had becomes an
// #error, which counts only if the preprocessor gets there.
func (r *reader) followIncludes(f *file) error {
	for _, line := range f.tokens.directives() {
		switch {
		case line.matches(1, "pragma", "once"):
			f.once = f != r.files[0]
			f.edits = append(f.edits, line.replacing(""))
		case line.at(1) == "include":
			directive, err := r.include(f, line)
			if err != nil {
				return err
			}
			f.edits = append(f.edits, line.replacing(directive))
		}
	}
	if r.Language == Slang {
		return r.followImports(f)
	}
	return nil
}

// include returns the directive that takes the place of an #include.
func (r *reader) include(from *file, line tokens) (string, error) {
	operand := strings.TrimSpace(from.text[line[1].end():line[len(line)-1].end()])
	if isIdentifier(operand) {
		operand = r.macroValue(operand)
	}
	end := -1
	if strings.HasPrefix(operand, `"`) || strings.HasPrefix(operand, "<") {
		end = strings.IndexAny(operand[1:], `">`)
	}
	if end < 0 {
		return "#error an include must name its file in quotes or by a macro with one definition", nil
	}
	name := strings.ReplaceAll(operand[1:1+end], `\`, "/")
	found, err := r.find(from, name)
	if found == nil {
		return fmt.Sprintf(`#error cannot find the included file "%s"`, name), err
	}
	return fmt.Sprintf(`#include "%s"`, found.name), nil
}

// macroValue returns what the options define a macro as, or else its one definition in the files so far, or "".
func (r *reader) macroValue(name string) string {
	for _, define := range slices.Backward(r.options.Defines) {
		if value, ok := strings.CutPrefix(define, name+"="); ok {
			return value
		}
	}
	var values []string
	for _, f := range r.files {
		for _, line := range f.tokens.directives() {
			if line.matches(1, "define", name) {
				values = append(values, strings.TrimSpace(f.text[line[2].end():line[len(line)-1].end()]))
			}
		}
	}
	if len(values) != 1 {
		return ""
	}
	return values[0]
}

// followImports adds the modules that Slang imports. Its compiler finds them again by itself.
func (r *reader) followImports(f *file) error {
	for i, t := range f.tokens {
		if t.text != "import" && t.text != "__include" {
			continue
		}
		name := strings.Trim(f.tokens.at(i+1), `"`)
		for k := i + 2; f.tokens.at(k) == "."; k += 2 {
			name += "/" + f.tokens.at(k+1)
		}
		name = strings.TrimSuffix(name, ".slang") + ".slang"
		found, err := r.find(f, name)
		if found == nil && err == nil {
			_, err = r.find(f, strings.ReplaceAll(name, "_", "-"))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// find returns the file that an include names, or nil.
func (r *reader) find(from *file, name string) (*file, error) {
	for _, key := range []string{path.Join(path.Dir(filepath.ToSlash(from.path)), name), path.Clean(name)} {
		if text, ok := r.options.Includes[key]; ok {
			return r.addOnce("virtual:"+key, key, func() ([]byte, error) { return text, nil })
		}
	}
	for _, candidate := range r.candidates(from, filepath.FromSlash(name)) {
		candidate = withCaseOnDisk(candidate)
		if r.options.OnRead != nil {
			r.options.OnRead(candidate)
		}
		if info, err := os.Stat(candidate); err == nil && info.Mode().IsRegular() {
			read := func() ([]byte, error) { return readAtMost(candidate, maxSourceSize) }
			return r.addOnce(identity(candidate), candidate, read)
		}
	}
	return nil, nil
}

// candidates returns the places of an include: beside its includer, in the given folders, and beside the shader.
func (r *reader) candidates(from *file, name string) (paths []string) {
	if filepath.IsAbs(name) {
		return []string{name}
	}
	if !from.virtual {
		paths = append(paths, join(filepath.Dir(from.path), name))
	}
	for _, folder := range r.options.IncludeFolders {
		paths = append(paths, join(folder, name))
	}
	return append(paths, join(filepath.Dir(r.Path), name))
}

// join is filepath.Join, except where the folder is a link, from which .. leads elsewhere.
func join(folder, name string) string {
	joined := filepath.Join(folder, name)
	target, err := filepath.EvalSymlinks(folder)
	if err != nil || !strings.Contains(name, "..") {
		return joined
	}
	through := filepath.Join(target, name)
	if identity(through) != identity(joined) {
		return through
	}
	return joined
}

func (r *reader) addOnce(key, path string, read func() ([]byte, error)) (*file, error) {
	if f := r.known[key]; f != nil {
		return f, nil
	}
	data, err := read()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.Path, err)
	}
	f, err := r.add(path, data)
	if err != nil {
		return nil, err
	}
	f.virtual = strings.HasPrefix(key, "virtual:")
	r.known[key] = f
	return f, nil
}

// identity is the same for all names of a file.
func identity(path string) string {
	path = absolute(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// withCaseOnDisk mends the letter case of a path, which sources written on Windows and macOS often get wrong.
func withCaseOnDisk(path string) string {
	folder := filepath.Dir(path)
	if _, err := os.Lstat(path); err == nil || folder == path {
		return path
	}
	folder = withCaseOnDisk(folder)
	entries, _ := os.ReadDir(folder) // without them, the path stays as it is
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), filepath.Base(path)) {
			return filepath.Join(folder, entry.Name())
		}
	}
	return filepath.Join(folder, filepath.Base(path))
}
