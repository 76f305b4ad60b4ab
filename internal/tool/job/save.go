package job

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spvrun/spvrun/internal/base/atomicfile"
	"github.com/spvrun/spvrun/internal/bind/binding"
	"github.com/spvrun/spvrun/internal/bind/marshal"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/texture"
)

// resource returns what a name on the left of --save means.
func (j *job) resource(name string) (pipeline.Resource, error) {
	if d, ok := j.runner.(*draw); ok && j.isTarget(name) {
		return pipeline.Resource{Texture: d.target(name)}, nil
	}
	if i := slices.IndexFunc(j.Addressed, func(b Buffer) bool { return b.Slot == name }); i >= 0 {
		return pipeline.Resource{Buffer: j.addressed[i].data}, nil
	}
	return j.bindings.Lookup(name)
}

// checkSaves refuses, before the run, what could not be saved after it.
func (j *job) checkSaves() error {
	for _, save := range j.Saves {
		r, err := j.resource(save.Name)
		switch v := r.Variable; {
		case err != nil:
		case r.Texture != nil || v != nil && binding.TakesTexture(v):
			err = texture.CheckExtension(save.Value)
		case isJSON(save.Value) && (v == nil || v.Layout == nil):
			err = errors.New("only a uniform or storage buffer can be saved as JSON")
		case v != nil && binding.TakesSampler(v) && !binding.TakesTexelBuffer(v):
			err = errors.New("a sampler cannot be saved")
		}
		if err != nil {
			return fmt.Errorf("--save %s: %w", save.Name, err)
		}
	}
	return nil
}

// save writes every output file, or none.
func (j *job) save(ctx context.Context, frame int) error {
	files := make([][][]byte, len(j.Saves))
	err := abandonable(ctx, func() (err error) {
		for i, save := range j.Saves {
			if files[i], err = j.encode(save); err != nil {
				return fmt.Errorf("%s: %w", save.Value, err)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	var batch atomicfile.Batch
	defer batch.Discard()
	for i, save := range j.Saves {
		if err := batch.Add(j.framePath(save.Value, frame), files[i]...); err != nil {
			return err
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return batch.Commit()
}

func (j *job) encode(save Pair) ([][]byte, error) {
	r, err := j.resource(save.Name)
	switch {
	case err != nil:
		return nil, err
	case r.Texture != nil:
		return r.Texture.Encode(save.Value)
	case r.Buffer == nil:
		return nil, fmt.Errorf("there is nothing to save: %s is neither bound nor used", save.Name)
	case isJSON(save.Value):
		return [][]byte{marshal.Root(r.Variable.Layout).JSON(r.Buffer)}, nil
	}
	return [][]byte{r.Buffer}, nil
}
