package job

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/internal/base/memlimit"
	"github.com/spvrun/spvrun/internal/base/textfile"
	"github.com/spvrun/spvrun/internal/base/workers"
	"github.com/spvrun/spvrun/internal/bind/marshal"
	"github.com/spvrun/spvrun/internal/load/frontend"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/texture"
)

// maxTextBytes limits shaders and JSON files.
const maxTextBytes = 128 << 20

// inputs holds the contents of the files that a job names.
type inputs struct {
	shaders   []shaderFile
	textures  []*texture.Texture // nil for a blank one
	buffers   []contents
	addressed []contents
	push      contents
	mesh      *pipeline.Mesh
}

type shaderFile struct {
	stage spirv.Stage
	path  string
	data  []byte
}

// contents is the bytes of a raw file, or the value of a JSON one.
type contents struct {
	data   []byte
	value  any
	isJSON bool
}

// load reads every input, all at once, and then compiles what is source.
func (s *Spec) load(ctx context.Context) (*inputs, error) {
	in := &inputs{
		textures: make([]*texture.Texture, len(s.Textures)),
		buffers:  make([]contents, len(s.Buffers)), addressed: make([]contents, len(s.Addressed)),
		shaders: slices.DeleteFunc(
			[]shaderFile{{stage: spirv.Vertex, path: s.Vert}, {stage: spirv.Fragment, path: s.Frag}, {stage: spirv.Compute, path: s.Comp}},
			func(f shaderFile) bool { return f.path == "" }),
	}
	tasks := s.tasks(in)
	if err := workers.For(ctx, s.Options.Threads, len(tasks), func(_, i int) error { return tasks[i]() }); err != nil {
		return nil, err
	}
	return in, workers.For(ctx, s.Options.Threads, len(in.shaders), func(_, i int) error { return s.compile(ctx, in, i) })
}

func (s *Spec) tasks(in *inputs) (tasks []func() error) {
	for i, f := range in.shaders {
		tasks = append(tasks, func() (err error) { in.shaders[i].data, err = readFile(f.path, maxTextBytes); return err })
	}
	if s.Mesh != "" {
		tasks = append(tasks, func() (err error) { in.mesh, err = pipeline.LoadMesh(s.Mesh); return err })
	}
	for i, t := range s.Textures {
		if t.Load != nil {
			tasks = append(tasks, func() (err error) { in.textures[i], err = t.Load(); return err })
		}
	}
	for i, b := range s.Buffers {
		tasks = append(tasks, func() error { return in.buffers[i].read(b) })
	}
	for i, b := range s.Addressed {
		tasks = append(tasks, func() error { return in.addressed[i].read(b) })
	}
	if s.Push != "" {
		tasks = append(tasks, func() error { return in.push.read(Buffer{Path: s.Push}) })
	}
	return tasks
}

func (s *Spec) compile(ctx context.Context, in *inputs, i int) (err error) {
	f := &in.shaders[i]
	language, isSource := frontend.LanguageOf(f.path)
	if !isSource || spirv.IsBinary(f.data) {
		return nil
	}
	options := frontend.Options{Stage: f.stage, Debug: s.Bench == 0, Channels: s.channelTypes(in.textures)}
	options.Entry = frontend.ChooseEntry(f.data, f.stage, s.Entries)
	f.data, err = frontend.Compile(ctx, f.path, f.data, language, options)
	return err
}

func isJSON(path string) bool { return strings.EqualFold(filepath.Ext(path), ".json") }

func (c *contents) read(b Buffer) (err error) {
	if b.Path == "" {
		if err := memlimit.Check(int64(b.Zeros)); err != nil {
			return fmt.Errorf("%s=zero:%d: %w", b.Slot, b.Zeros, err)
		}
		c.data = make([]byte, b.Zeros)
		return nil
	}
	if c.isJSON = isJSON(b.Path); !c.isJSON {
		c.data, err = readFile(b.Path, marshal.MaxBytes)
		return err
	}
	text, err := readFile(b.Path, maxTextBytes)
	if err != nil {
		return err
	}
	if text, err = textfile.Decode(text); err == nil {
		c.value, err = marshal.ParseJSON(text)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", b.Path, err)
	}
	return nil
}

func readFile(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() <= limit {
		if err := memlimit.Check(info.Size()); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		data := bytes.NewBuffer(make([]byte, 0, min(info.Size()+bytes.MinRead, limit)))
		if n, err := data.ReadFrom(io.LimitReader(file, limit+1)); err != nil || n <= limit {
			return data.Bytes(), err
		}
	}
	return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, (limit+1)>>20)
}
