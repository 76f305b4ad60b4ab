package frontend

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/internal/base/textfile"
)

// Limits on a source with all that it includes.
const (
	maxSourceSize = 16 << 20
	maxFiles      = 4096
)

// A Source is a shader's text, with the files that it includes. It never changes.
//
// Includes are found here and not by the compiler, which gets copies under flat names. So a source means the same
// to every compiler, and nothing around the folder of copies is ever searched.
type Source struct {
	Path     string
	Language Language
	files    []*file // the shader's own comes first
	common   *file   // the code that a Shadertoy's passes share, or nil
}

type file struct {
	path    string // for messages
	name    string // of its copy
	text    string
	tokens  tokens
	virtual bool   // it comes from Options.Includes
	once    bool   // it has #pragma once
	edits   []edit // that point its includes at their copies
}

// NewSource reads the files that a text includes. The path names it in messages, and its folder is searched first.
func NewSource(path string, text []byte, language Language, options Options) (*Source, error) {
	r := &reader{Source: &Source{Path: path, Language: language}, options: options, known: map[string]*file{}}
	if _, err := r.add(path, text); err != nil {
		return nil, err
	}
	r.known[identity(path)] = r.files[0]
	if common := options.Toy.Common; common != nil {
		var err error
		if r.common, err = r.add(common.Path, common.Text); err != nil {
			return nil, err
		}
	}
	for i := 0; i < len(r.files) && language != WGSL; i++ { // the list grows
		if err := r.followIncludes(r.files[i]); err != nil {
			return nil, err
		}
	}
	return r.Source, nil
}

// A reader gathers the files of a source.
type reader struct {
	*Source
	options Options
	known   map[string]*file
	size    int
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (r *reader) add(path string, data []byte) (*file, error) {
	r.size += len(data)
	if r.size > maxSourceSize {
		return nil, fmt.Errorf("%s: the source is larger than the limit of %d MiB", path, maxSourceSize>>20)
	}
	if len(r.files) == maxFiles {
		return nil, fmt.Errorf("%s: the source has more files than the limit of %d", r.Path, maxFiles)
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	f := &file{path: path, name: fmt.Sprintf("included-%d.h", len(r.files)), text: lineEnds.Replace(string(text))}
	if len(r.files) == 0 {
		f.name = inputName(path, r.Language)
	}
	f.tokens = tokenize(f.text, r.Language)
	r.files = append(r.files, f)
	return f, nil
}

// inputName keeps the file's own name, which debug information records, unless a tool could misread it.
func inputName(path string, language Language) string {
	name := strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`<>:"/\|?*`, r) {
			return '_'
		}
		return r
	}, strings.TrimLeft(filepath.Base(path), "-@"))
	named, _ := LanguageOf(name)
	isHeader := strings.EqualFold(filepath.Ext(name), ".hlsli")
	if named != language || isHeader {
		name += "." + strings.ToLower(string(language))
	}
	return name
}

// readAtMost reads a file, but no more of it than shows that it is past a limit.
func readAtMost(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	return data, errors.Join(err, file.Close())
}

// Mentions reports whether some words or marks follow each other in any of the files, outside comments.
func (s *Source) Mentions(texts ...string) bool {
	return slices.ContainsFunc(s.files, func(f *file) bool { return f.tokens.has(texts...) })
}

// HasDirective reports whether the shader's own file has a directive whose name starts with prefix.
func (s *Source) HasDirective(prefix string) bool {
	return slices.ContainsFunc(s.files[0].tokens.directives(), func(line tokens) bool {
		return strings.HasPrefix(line.at(1), prefix)
	})
}

// code returns the tokens of all files, without their directives.
func (s *Source) code() (all tokens) {
	for _, f := range s.files {
		all = append(all, f.tokens.code()...)
	}
	return all
}

// copyOf returns what the compiler gets of a file, with the given edits.
func (s *Source) copyOf(f *file, edits []edit) string {
	text := applyEdits(f.text, slices.Concat(f.edits, edits))
	if !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	if f.once { // which glslang does not know
		guard := fmt.Sprint("SPVRUN_ONCE_", slices.Index(s.files, f))
		return fmt.Sprintf("#ifndef %[1]s\n#define %[1]s\n#line 1\n%[2]s#endif\n", guard, text)
	}
	return text
}

const includeExtension = "#extension GL_GOOGLE_include_directive : enable\n"

// plainTexts returns the copies of the files of a source that is in no dialect.
func (s *Source) plainTexts() (texts []string) {
	for i, f := range s.files {
		var edits []edit
		if i == 0 && s.Language == GLSL && len(s.files) > 1 {
			edits = []edit{f.afterVersion(includeExtension)}
		}
		texts = append(texts, s.copyOf(f, edits))
	}
	return texts
}

// version returns the file's #version line, or nil.
func (f *file) version() tokens {
	for _, line := range f.tokens.directives() {
		if line.at(1) == "version" {
			return line
		}
	}
	return nil
}

// afterVersion returns the edit that adds lines as early as GLSL allows, and keeps the numbers of the rest.
func (f *file) afterVersion(lines string) edit {
	version := f.version()
	if version == nil {
		return edit{0, 0, lines + "#line 1\n"}
	}
	end := version[len(version)-1].end()
	next := strings.Count(f.text[:end], "\n") + 2
	return edit{end, end, fmt.Sprintf("\n%s#line %d", lines, next)}
}
