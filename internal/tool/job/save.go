package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spvrun/spvrun/internal/base/atomicfile"
	"github.com/spvrun/spvrun/internal/bind/binding"
	"github.com/spvrun/spvrun/internal/bind/marshal"
	"github.com/spvrun/spvrun/internal/tool/movie"
	"github.com/spvrun/spvrun/internal/tool/overwrite"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/texture"
)

// resource returns what a name on the left of --save means.
func (j *job) resource(name string) (r pipeline.Resource, err error) {
	if j.draw != nil && j.isTarget(name) {
		r.Texture = j.draw.target(name).whole
		return r, nil
	}
	if i := slices.IndexFunc(j.Addressed, func(b Buffer) bool { return b.Slot == name }); i >= 0 {
		return pipeline.Resource{Buffer: j.addressed[i].data}, nil
	}
	if pass := j.earlierPass(name); pass != nil {
		if r.Texture, err = pass.result(); err == nil {
			r.Texture, err = flipped(r.Texture)
		}
		return r, err
	}
	r, err = j.bindings.Lookup(name)
	if err == nil && binding.TakesTexture(r.Variable) {
		r.Buffer = nil // of another variable in its slot
	}
	return r, err
}

func isImage(r pipeline.Resource) bool {
	return r.Texture != nil || r.Variable != nil && binding.TakesTexture(r.Variable)
}

// checkSaves refuses, before the run, what could not be saved after it.
func (j *job) checkSaves() error {
	for _, save := range j.Saves {
		r, err := j.resource(save.Name)
		v := r.Variable
		switch {
		case err != nil:
		case isImage(r):
			err = checkImageName(save.Value)
		case isJSON(save.Value) && (v == nil || v.Layout == nil):
			err = errors.New("only a uniform or storage buffer can be saved as JSON")
		case v != nil && binding.TakesSampler(v) && !binding.TakesTexelBuffer(v):
			err = errors.New("a sampler cannot be saved")
		case holdsImage(save.Value):
			err = fmt.Errorf("will not write a buffer over %s, which is an image", save.Value)
		}
		if err != nil {
			return fmt.Errorf("--save %s: %w", save.Name, err)
		}
	}
	return nil
}

// holdsImage asks the name too, since a buffer's bytes can start like anything.
func holdsImage(path string) bool {
	extensions := strings.Fields(".png .jpg .jpeg .ktx .ktx2 .exr .dds .hdr .webp .bmp .tif .tiff")
	return hasExtension(path, extensions...) && texture.Detect(overwrite.Head(path))
}

// checkOutputs refuses files that cannot be written, or must not be. Until the pipeline is built, it is not
// known what each output is, and only sources are protected.
func (j *job) checkOutputs(frame int) error {
	for _, save := range j.Saves {
		if save.Value == StandardOutput {
			continue
		}
		var protected []string
		if j.bindings != nil {
			protected = j.files.otherThan(j.roleOf(save.Name))
		}
		if err := overwrite.Check(j.framePath(save.Value, frame), protected...); err != nil {
			return err
		}
	}
	return nil
}

func (j *job) roleOf(name string) role {
	if j.isTarget(name) || j.earlierPass(name) != nil {
		return imageFile
	}
	if r, err := j.resource(name); err == nil && isImage(r) {
		return imageFile
	}
	return bufferFile
}

var frameNumber = regexp.MustCompile(`%(\d{0,2})d`)

// framePath numbers a file of a sequence: in place of the last %d or %0Nd in its name, or else before its extension.
func (s *Spec) framePath(path string, frame int) string {
	if s.Frames == 0 || path == StandardOutput || movie.Is(path) {
		return path
	}
	folder, name := filepath.Split(path)
	matches := frameNumber.FindAllStringSubmatchIndex(name, -1)
	if matches == nil {
		extension := filepath.Ext(name)
		return fmt.Sprintf("%s%s-%04d%s", folder, strings.TrimSuffix(name, extension), frame, extension)
	}
	last := matches[len(matches)-1]
	width, _ := strconv.Atoi(name[last[2]:last[3]]) // none is 0
	return fmt.Sprintf("%s%s%0*d%s", folder, name[:last[0]], width, frame, name[last[1]:])
}

// outputs writes a job's results, frame by frame.
type outputs struct {
	*job
	movies []movie.Movie // by j.Saves; nil for any other file
	stream movie.Stream
}

func (j *job) newOutputs() *outputs {
	o := &outputs{job: j, stream: movie.Stream{To: j.Data, FPS: j.fps()}}
	for _, save := range j.Saves {
		o.movies = append(o.movies, movie.New(save.Value, j.fps()))
	}
	return o
}

// save writes every file of a frame, or none. A movie is written with the last frame.
func (o *outputs) save(ctx context.Context, frame int) error {
	if frame > o.Skip {
		if err := o.checkOutputs(frame); err != nil {
			return err
		}
	}
	var batch atomicfile.Batch
	defer batch.Discard()
	for i, save := range o.Saves {
		parts, err := o.encode(i, frame == o.Skip+max(o.Frames, 1)-1)
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", save.Value, err)
		case save.Value == StandardOutput:
			_, err = o.Data.Write(slices.Concat(parts...))
		case parts != nil:
			err = batch.Add(o.framePath(save.Value, frame), parts...)
		}
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
	}
	return o.files.write(batch.Commit)
}

// encode returns the parts of one output's file, or nil if there is none yet.
func (o *outputs) encode(i int, isLast bool) ([][]byte, error) {
	save := o.Saves[i]
	r, err := o.resource(save.Name)
	switch {
	case err != nil:
		return nil, err
	case r.Texture == nil && r.Buffer == nil:
		return nil, fmt.Errorf("there is nothing to save: %s is neither bound nor used", save.Name)
	case r.Texture == nil && isJSON(save.Value):
		return [][]byte{marshal.Root(r.Variable.Layout).JSON(r.Buffer)}, nil
	case r.Texture == nil:
		return [][]byte{r.Buffer}, nil
	case save.Value == StandardOutput && o.Frames > 0:
		return nil, o.stream.Add(r.Texture)
	case save.Value == StandardOutput:
		return r.Texture.Encode(".png")
	case o.movies[i] == nil:
		return r.Texture.Encode(save.Value)
	}
	if err := o.movies[i].Add(r.Texture); err != nil || !isLast {
		return nil, err
	}
	return o.movies[i].Finish()
}
