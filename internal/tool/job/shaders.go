package job

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spvrun/spvrun/internal/bind/marshal"
	"github.com/spvrun/spvrun/internal/load/frontend"
	"github.com/spvrun/spvrun/internal/load/toy"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/spirv"
)

// A shaderFile is one stage's SPIR-V, or the source that is to become it.
type shaderFile struct {
	path    string
	data    []byte
	source  *frontend.Source // nil for SPIR-V
	options frontend.Options // its Stage is set for either
}

// readShaders reads each stage. A toy of several passes becomes a job for each.
func (j *job) readShaders() error {
	for _, f := range j.stageFiles() {
		if err := j.readShader(f.stage, f.path); err != nil {
			return err
		}
	}
	return j.checkSourceFlags()
}

func (j *job) readShader(stage spirv.Stage, path string) (err error) {
	f := &shaderFile{path: path, options: j.sourceOptions(stage)}
	if stage == spirv.Fragment && toy.Is(path) {
		return j.readToy(toy.Load, path)
	}
	if f.data, err = j.files.read(fixedInput, path, maxTextBytes); err != nil {
		return err
	}
	language, isSource := f.options.LanguageOf(path)
	if isSource && !spirv.IsBinary(f.data) {
		if stage == spirv.Fragment && language == frontend.GLSL && toy.HasDirectives(f.data) {
			return j.readToy(toy.LoadFile, path)
		}
		if f.source, err = frontend.NewSource(path, f.data, language, f.options); err != nil {
			return err
		}
	}
	j.shaders = append(j.shaders, f)
	if f.source != nil && f.source.Dialect(f.options) == frontend.Viewer {
		j.planViewer(f)
	}
	return nil
}

func (j *job) sourceOptions(stage spirv.Stage) frontend.Options {
	options := j.Sources
	options.Stage, options.Debug = stage, j.Bench == 0
	options.Toy.IsUnchecked = !j.Debug.Check
	options.OnRead = func(path string) { j.files.add(fixedInput, path) }
	options.Toy.HasVertexStage = j.Vert != "" || j.Mesh != ""
	return options
}

// checkSourceFlags refuses what would have no effect.
func (j *job) checkSourceFlags() error {
	hasSource := slices.ContainsFunc(j.shaders, func(f *shaderFile) bool { return f.source != nil })
	hasMacros := slices.ContainsFunc(j.shaders, func(f *shaderFile) bool {
		return f.source != nil && f.source.Language != frontend.WGSL
	})
	switch {
	case !hasSource && j.Sources.Compiler != "":
		return errors.New("--compiler is for source, and these shaders are SPIR-V")
	case !hasMacros && len(j.Sources.Defines)+len(j.Sources.IncludeFolders) > 0:
		return errors.New("-D and -I are for GLSL, HLSL and Slang; SPIR-V and WGSL take --spec")
	}
	return nil
}

// compile turns each source into SPIR-V, all at once.
func (j *job) compile(ctx context.Context) error {
	var tasks []func() error
	for _, each := range j.withPasses() {
		for _, f := range each.shaders {
			if f.source != nil {
				tasks = append(tasks, func() error { return each.compileShader(ctx, f) })
			}
		}
	}
	return j.runTasks(ctx, tasks)
}

func (j *job) compileShader(ctx context.Context, f *shaderFile) (err error) {
	options := f.options
	options.Entry = f.source.ChooseEntry(options.Stage, j.Entries)
	i := slices.IndexFunc(j.Entries, j.isInNoShader)
	if i >= 0 && f.source.Language != frontend.GLSL {
		options.Entry = j.Entries[i] // for the error that lists those that there are
	}
	options.Toy.Channels = j.channelTypes()
	options.Overrides = map[string]string{}
	for _, c := range j.Constants {
		if o, err := f.source.FindOverride(c.Name); err == nil {
			options.Overrides[o.Name] = c.Value
		}
	}
	f.data, err = f.source.Compile(ctx, options)
	return err
}

func (j *job) isInNoShader(name string) bool {
	return !slices.ContainsFunc(j.shaders, func(f *shaderFile) bool {
		return f.source == nil || f.source.Mentions(name)
	})
}

// parse decodes the shaders, and gives each the entry point and the constants that it has.
func (j *job) parse() (map[spirv.Stage]*pipeline.Shader, error) {
	shaders := map[spirv.Stage]*pipeline.Shader{}
	entries, constants := newOffers(len(j.Entries)), newOffers(len(j.Constants))
	for _, f := range j.shaders {
		modules, err := spirv.Parse(f.path, f.data)
		if err != nil {
			return nil, err
		}
		shader := pipeline.NewShader(modules...)
		stage := f.options.Stage
		j.modules = append(j.modules, modules...)
		j.callsPrintf = j.callsPrintf || callsPrintf(modules)
		for i, name := range j.Entries {
			if _, err := shader.WithEntry(name).EntryPoint(stage); entries.taken(i, err) {
				shader = shader.WithEntry(name)
			}
		}
		for i, c := range j.Constants {
			if f.source != nil && f.source.Language == frontend.WGSL {
				constants.taken(i, f.hasOverride(c.Name))
			} else if constants.taken(i, hasConstant(shader, stage, c.Name)) {
				shader = shader.WithConstant(c.Name, c.Value)
			}
		}
		shaders[stage] = shader
	}
	if err := entries.refused(); err != nil {
		return nil, err
	}
	return shaders, constants.refused()
}

func (f *shaderFile) hasOverride(name string) error {
	if _, err := f.source.FindOverride(name); err != nil {
		return fmt.Errorf("%s: %w", f.path, err)
	}
	return nil
}

func hasConstant(shader *pipeline.Shader, stage spirv.Stage, name string) error {
	entry, err := shader.EntryPoint(stage)
	if err != nil {
		return err
	}
	_, err = marshal.FindConstant(entry, name)
	return err
}

// offers records, for things that are offered to every stage, whether any took each.
type offers struct {
	accepted []bool
	refusals []error
}

func newOffers(n int) offers { return offers{make([]bool, n), make([]error, n)} }

func (o offers) taken(i int, refusal error) bool {
	o.accepted[i] = o.accepted[i] || refusal == nil
	o.refusals[i] = errors.Join(o.refusals[i], refusal)
	return refusal == nil
}

func (o offers) refused() error {
	if i := slices.Index(o.accepted, false); i >= 0 {
		return o.refusals[i]
	}
	return nil
}
