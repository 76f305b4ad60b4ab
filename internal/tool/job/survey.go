package job

import (
	"context"

	"github.com/spvrun/spvrun/internal/load/frontend"
	"github.com/spvrun/spvrun/internal/load/toy"
	"github.com/spvrun/spvrun/spirv"
)

// OpenShader returns the modules of a shader for inspection: of SPIR-V, of each entry point of a source, or of each
// pass of a toy in the order in which they run. It returns a single source too.
func OpenShader(ctx context.Context, path string, options frontend.Options) ([]*spirv.Module, *frontend.Source, error) {
	if toy.Is(path) {
		modules, err := openToy(ctx, path, options)
		return modules, nil, err
	}
	modules, source, err := frontend.Open(path, options)
	switch {
	case err != nil || source == nil:
	case source.Language == frontend.GLSL && source.HasDirective("iChannel"):
		modules, err = openToy(ctx, path, options)
	default:
		modules, err = source.Survey(ctx, options)
	}
	return modules, source, withRemedy(err)
}

func openToy(ctx context.Context, path string, options frontend.Options) (all []*spirv.Module, err error) {
	j := &job{Spec: &Spec{Frag: path, Sources: options}, session: &session{files: new(fileSet)}}
	if err := j.readAndCompile(ctx); err != nil {
		return nil, err
	}
	for _, each := range append(j.earlier, j) {
		modules, err := spirv.Parse(each.shaders[0].path, each.shaders[0].data)
		if err != nil {
			return nil, err
		}
		all = append(all, modules...)
	}
	return all, nil
}
