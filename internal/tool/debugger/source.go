package debugger

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/go-dap"

	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/spirv"
)

// A source is a text to step through: a file, or one that the client has to ask for by its reference.
type source struct {
	dap.Source
	text  string
	file  os.FileInfo
	lines map[int]bool // that have code
}

// A location is a line of a source. The zero location is none.
type location struct {
	source *source
	line   int
}

// sources holds the sources of all modules.
type sources struct {
	hints    []string // the arguments of the command, among which are the files that it read
	all      []*source
	listings map[*spirv.Module]*listing
}

// A listing says where the instructions of one module are shown.
type listing struct {
	module    *spirv.Module
	files     map[string]*source // by their names in the module; nil for one that cannot be had
	hasSource bool
	assembly  *source
	mentions  map[spirv.ID]span // of each variable in a function
}

// stopAt returns the line that an instruction is stepped as. There is none for code that a compiler has added.
func (l *listing) stopAt(in *spirv.Instruction) location {
	if !l.hasSource {
		return l.locate(in)
	}
	p := l.module.Position(in)
	if p.Line == 0 || l.files[p.File] == nil {
		return location{}
	}
	return location{l.files[p.File], p.Line}
}

// locate returns an instruction's line of source, or else of assembly.
func (l *listing) locate(in *spirv.Instruction) location {
	switch {
	case l.hasSource && l.stopAt(in).source != nil:
		return l.stopAt(in)
	case l.assembly.file != nil:
		return location{l.assembly, int(in.Line)}
	}
	return location{l.assembly, int(in.Index) + 1}
}

// eachRunning visits the instructions that can be steps.
func eachRunning(m *spirv.Module, visit func(*spirv.Instruction)) {
	for _, f := range m.Functions {
		for _, block := range f.Blocks {
			for i := range block.Body {
				if m.Runs(&block.Body[i]) {
					visit(&block.Body[i])
				}
			}
			visit(block.Terminator)
		}
	}
}

func (s *sources) listingOf(m *spirv.Module) *listing {
	if s.listings[m] != nil {
		return s.listings[m]
	}
	l := &listing{module: m, files: map[string]*source{}, mentions: mentionsOf(m)}
	s.listings[m] = l
	used := map[string][]spirv.Position{}
	var names []string
	eachRunning(m, func(in *spirv.Instruction) {
		p := m.Position(in)
		if p.Line > 0 && used[p.File] == nil {
			names = append(names, p.File)
		}
		if p.Line > 0 {
			used[p.File] = append(used[p.File], p)
		}
	})
	for _, name := range names {
		l.files[name] = s.find(m, name, used[name])
		l.hasSource = l.hasSource || l.files[name] != nil
	}
	l.assembly = s.assemblyOf(m)
	eachRunning(m, func(in *spirv.Instruction) {
		at := l.stopAt(in)
		if at.source != nil {
			at.source.lines[at.line] = true
		}
	})
	return l
}

// find returns the file that debug information names. If that is gone or has changed, the module's own copy serves.
func (s *sources) find(m *spirv.Module, name string, used []spirv.Position) *source {
	base := diagnose.BaseName(name)
	var paths []string
	for _, hint := range append([]string{m.Name}, s.hints...) {
		folder := filepath.Dir(hint)
		paths = append(paths, filepath.Join(folder, name), filepath.Join(folder, base), filepath.Join(hint, name))
	}
	paths = slices.Insert(paths, 1, name)
	for _, path := range paths { // a compiler is given the shader in a.amber as a.amber.glsl
		paths = append(paths, strings.TrimSuffix(path, filepath.Ext(path)))
	}
	for _, path := range paths {
		found := s.open(path)
		if found != nil && agrees(found.text, m, used) {
			return found
		}
	}
	text := m.SourceText(name)
	if text != "" {
		return s.serve(base, text)
	}
	return nil
}

// agrees reports whether a text has the lines of code that a module holds, if it holds any.
func agrees(text string, m *spirv.Module, used []spirv.Position) bool {
	lines := strings.Split(text, "\n")
	return !strings.Contains(text, "\x00") && !slices.ContainsFunc(used, func(p spirv.Position) bool {
		held := strings.TrimSpace(m.SourceLine(p))
		return held != "" && (p.Line > len(lines) || !strings.Contains(lines[p.Line-1], held))
	})
}

func (s *sources) assemblyOf(m *spirv.Module) *source {
	if m.Instructions[0].Line > 0 {
		found := s.open(m.Name)
		if found != nil {
			return found
		}
	}
	var text strings.Builder
	for i := range m.Instructions {
		text.WriteString(m.Disassemble(&m.Instructions[i]) + "\n")
	}
	return s.serve(diagnose.BaseName(m.Name)+".spvasm", text.String())
}

func (s *sources) serve(name, text string) *source {
	served := &source{
		Source: dap.Source{Name: name, SourceReference: len(s.all) + 1},
		text:   text,
		lines:  map[int]bool{},
	}
	s.all = append(s.all, served)
	return served
}

// open returns the one source of a file, or nil if it cannot be read.
func (s *sources) open(path string) *source {
	const largest = 64 << 20
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return nil
	}
	known := s.lookUp(dap.Source{Path: path})
	if known != nil {
		return known
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil
	}
	opened := &source{dap.Source{Name: filepath.Base(path), Path: absolute}, string(text), info, map[int]bool{}}
	s.all = append(s.all, opened)
	return opened
}

// lookUp returns the source that a client means, or nil.
func (s *sources) lookUp(wanted dap.Source) *source {
	if wanted.SourceReference > 0 && wanted.SourceReference <= len(s.all) {
		return s.all[wanted.SourceReference-1]
	}
	info, err := os.Stat(wanted.Path)
	for _, each := range s.all {
		if err == nil && each.file != nil && os.SameFile(info, each.file) {
			return each
		}
	}
	return nil
}

// lineWithCode returns the first line at or after one that has code, or zero.
func (s *source) lineWithCode(from int) (first int) {
	for line := range s.lines {
		if line >= from && (first == 0 || line < first) {
			first = line
		}
	}
	return first
}
