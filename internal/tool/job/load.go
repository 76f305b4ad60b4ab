package job

import (
	"context"

	"github.com/spvrun/spvrun/internal/base/workers"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/texture"
)

// inputs holds the contents of the files that a job names.
type inputs struct {
	shaders    []*shaderFile
	textures   []*texture.Texture // nil for one that has no file
	loads      []*texture.Texture // the same
	buffers    []contents
	addressed  []contents
	push       contents
	mesh       *pipeline.Mesh
	attributes []contents
	indices    contents
}

// load reads every input but the shaders, all at once.
func (j *job) load(ctx context.Context) error {
	var tasks []func() error
	for _, each := range j.withPasses() {
		tasks = append(tasks, each.loadTasks()...)
	}
	return j.runTasks(ctx, tasks)
}

func (j *job) runTasks(ctx context.Context, tasks []func() error) error {
	return workers.For(ctx, j.Options.Threads, len(tasks), func(_, i int) error { return tasks[i]() })
}

func (j *job) loadTasks() (tasks []func() error) {
	addTextures := func(specs []Texture) []*texture.Texture {
		loaded := make([]*texture.Texture, len(specs))
		for i, t := range specs {
			j.files.add(imageFile, t.Files...)
			if t.Load != nil {
				tasks = append(tasks, func() (err error) {
					loaded[i], err = t.Load()
					return err
				})
			}
		}
		return loaded
	}
	addBuffers := func(specs []Buffer) []contents {
		loaded := make([]contents, len(specs))
		for i, b := range specs {
			tasks = append(tasks, func() error { return loaded[i].read(j.files, bufferFile, b) })
		}
		return loaded
	}
	if j.Mesh != "" {
		tasks = append(tasks, j.loadModel)
	}
	tasks = append(tasks, j.vertexDataTasks()...)
	j.textures = addTextures(j.Textures)
	j.loads = addTextures(j.Loads)
	j.buffers = addBuffers(j.Buffers)
	j.addressed = addBuffers(j.Addressed)
	if j.Push != nil {
		tasks = append(tasks, func() error { return j.push.read(j.files, fixedInput, *j.Push) })
	}
	return tasks
}
