package frontend

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/spirv"
)

// Errors that are mended by naming an entry point or a stage.
var (
	ErrNoMain             = errors.New("it has no function called main")
	ErrSeveralEntryPoints = errors.New("several entry points")
	ErrNoStage            = errors.New("its stage is unknown; put .vert, .frag or .comp in its name")
)

// NeedsChoice reports whether an error may go away once a stage, an entry point or an override's value is given.
func NeedsChoice(err error) bool {
	return slices.ContainsFunc([]error{ErrNoMain, ErrNoStage, ErrNoValue, errWrongStage}, func(kind error) bool {
		return errors.Is(err, kind)
	})
}

// An Entry is a function that a stage can start at. Its stage is empty if the source does not show it.
type Entry struct {
	Name  string
	Stage spirv.Stage
}

// entries returns the entry points that the text shows. Macros can hide some, and conditions leave some out.
func (s *Source) entries() []Entry {
	switch s.Language {
	case WGSL:
		return wgslEntries(s.code())
	case GLSL:
		return []Entry{{"main", cmp.Or(stageOfExtension(s.Path), s.glslStage())}}
	}
	return hlslEntries(s.code())
}

// glslStage tells the stage from what only one stage can use.
func (s *Source) glslStage() spirv.Stage {
	switch {
	case s.Mentions("local_size_x"), s.Mentions("local_size_x_id"), s.Mentions("gl_GlobalInvocationID"):
		return spirv.Compute
	case s.Mentions("EmitVertex"):
		return spirv.Geometry
	case s.Mentions("gl_TessCoord"):
		return spirv.TessellationEvaluation
	case s.Mentions("gl_out"):
		return spirv.TessellationControl
	case s.Mentions("gl_Position"):
		return spirv.Vertex
	case s.Mentions("gl_FragCoord"), s.Mentions("gl_FragColor"), s.Mentions("gl_FragDepth"):
		return spirv.Fragment
	}
	return ""
}

// Entries returns the entry points that can run and that the options allow. It is never empty, so that compiling
// can say what is wrong.
func (s *Source) Entries(options Options) []Entry {
	all := slices.DeleteFunc(s.entries(), func(e Entry) bool {
		return !canRun(e.Stage) || !fits(e, options.Stage) || options.Entry != "" && e.Name != options.Entry
	})
	for i := range all {
		all[i].Stage = cmp.Or(all[i].Stage, options.Stage)
	}
	i := slices.IndexFunc(all, isMain)
	if i >= 0 && s.Language == HLSL {
		// Others of main's stage are its helpers, or belong to a file that it includes.
		stage := all[i].Stage
		all = slices.DeleteFunc(all, func(e Entry) bool { return e.Stage == stage && !isMain(e) })
	}
	if len(all) == 0 {
		return []Entry{{options.Entry, options.Stage}}
	}
	return all
}

func isMain(e Entry) bool { return e.Name == "main" }

func canRun(stage spirv.Stage) bool {
	_, known := stageWords[stage]
	return known || stage == ""
}

// FindEntry completes the options' choice of stage and entry point, either of which may be empty.
func (s *Source) FindEntry(options Options) (Entry, error) {
	if s.Dialect(options) != Plain {
		return Entry{"main", spirv.Fragment}, nil
	}
	entry, err := s.findEntry(options.Stage, options.Entry)
	if err == nil && !canRun(entry.Stage) {
		err = fmt.Errorf("%s is a %s shader, which cannot run", entry.Name, entry.Stage)
	}
	return entry, err
}

func (s *Source) findEntry(stage spirv.Stage, name string) (Entry, error) {
	all := s.entries()
	if s.Language == GLSL {
		return withStage(Entry{"main", cmp.Or(stage, all[0].Stage)})
	}
	named := Entry{Name: cmp.Or(name, "main")}
	i := slices.IndexFunc(all, func(e Entry) bool { return e.Name == named.Name && fits(e, stage) })
	if i >= 0 {
		named.Stage = cmp.Or(stage, all[i].Stage, stageNamedIn(filepath.Base(s.Path)))
	}
	suitable := slices.DeleteFunc(slices.Clone(all), func(e Entry) bool { return !fits(e, stage) })
	isHidden := s.Mentions(named.Name) && !slices.ContainsFunc(all, func(e Entry) bool { return e.Name == named.Name })
	// Conditions may give a function another stage than the one that was seen. The compiler's output will tell.
	isHidden = isHidden || s.Mentions(named.Name, "(") && (name != "" || len(suitable) == 0) && s.Mentions("#", "else")
	switch {
	case i >= 0 && (name != "" || s.Language != WGSL):
		return withStage(named)
	case isHidden && s.Language != WGSL:
		named.Stage = cmp.Or(stage, stageNamedIn(named.Name), stageNamedIn(filepath.Base(s.Path)))
		if named.Stage == "" && s.Mentions("numthreads") {
			named.Stage = spirv.Compute
		}
		return withStage(named)
	case name == "" && len(suitable) == 1:
		return withStage(Entry{suitable[0].Name, cmp.Or(stage, suitable[0].Stage)})
	case name == "" && len(suitable) > 1:
		return named, fmt.Errorf("it has %w: %s", ErrSeveralEntryPoints, listEntries(suitable))
	case len(all) == 0 && name == "" && stage == "" && s.Language == WGSL: // a file of functions
		return Entry{}, nil
	case len(all) == 0 && name == "" && s.Language != WGSL:
		return named, ErrNoMain
	}
	wanted := strings.TrimSpace(string(stage) + " entry point")
	if name != "" {
		wanted += fmt.Sprintf(" named %q", name)
	}
	return named, fmt.Errorf("it has no %s; it has %s", wanted, listEntries(all))
}

func fits(e Entry, stage spirv.Stage) bool { return stage == "" || e.Stage == "" || e.Stage == stage }

func withStage(e Entry) (Entry, error) {
	if e.Stage == "" {
		return e, ErrNoStage
	}
	return e, nil
}

func listEntries(entries []Entry) string {
	var list []string
	for _, e := range entries {
		list = append(list, strings.TrimSuffix(fmt.Sprintf("%s (%s)", e.Name, e.Stage), " ()"))
	}
	return cmp.Or(strings.Join(list, ", "), "none")
}

// ChooseEntry picks a stage's entry point from names that were given for all stages, or returns "" for the default.
// Where the source does not show their stages, their names do, or else the vertex stage's comes first.
func (s *Source) ChooseEntry(stage spirv.Stage, names []string) string {
	all := s.entries()
	var possible []string
	for _, name := range names {
		i := slices.IndexFunc(all, func(e Entry) bool { return e.Name == name })
		shown := stageNamedIn(name)
		switch {
		case slices.Contains(all, Entry{name, stage}):
			return name
		case i >= 0 && all[i].Stage != "", !s.Mentions(name), s.Language == GLSL:
		case shown == stage:
			return name
		case shown == "":
			possible = append(possible, name)
		}
	}
	switch {
	case len(possible) == 0:
		return ""
	case stage == spirv.Fragment:
		return possible[len(possible)-1]
	}
	return possible[0]
}
