package job

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spvrun/spvrun/pipeline"
)

// A ModelSpec says how vertex data and a model meet the shaders.
type ModelSpec struct {
	Map        []Pair // a name in a shader, and what it means
	View       pipeline.View
	Attributes []Attribute
	Indices    *Buffer
}

func (s *Spec) checkModel() error {
	m := &s.Model
	switch {
	case s.Mesh == "" && m.Map != nil:
		return errors.New("--map needs --mesh")
	case s.Mesh == "" && m.View != pipeline.View{}:
		return errors.New("--camera needs --mesh")
	case s.Vert == "" && (m.Attributes != nil || m.Indices != nil):
		return errors.New("--attr and --indices need --vert")
	}
	return nil
}

func (j *job) loadModel() (err error) {
	j.files.add(fixedInput, j.Mesh)
	if j.mesh, err = pipeline.LoadMesh(j.Mesh); err != nil {
		return err
	}
	j.files.add(fixedInput, j.mesh.Files...)
	return nil
}

// fitModel sets the state and the vertices that the model and the attributes need, and returns shaders for the stages
// that have none. The flags are applied after it.
func (d *draw) fitModel(j *job, vertex, fragment *pipeline.Shader) (_, _ *pipeline.Shader, err error) {
	if j.mesh != nil {
		fitting := pipeline.Fitting{
			Vertex: vertex, Fragment: fragment, Width: d.width, Height: d.height, View: j.Model.View,
			Map: map[string]string{}, SkipBadImages: j.Options.StandIns, KeepSamplers: len(j.Samplers) > 0,
		}
		for _, pair := range j.Model.Map {
			fitting.Map[pair.Name] = pair.Value
		}
		for _, a := range j.Model.Attributes {
			fitting.Map[a.Slot] = "none"
		}
		if d.model, err = j.mesh.Fit(fitting); err != nil {
			return nil, nil, fmt.Errorf("--mesh %s: %w", j.Mesh, err)
		}
		vertex, fragment = d.model.Vertex, d.model.Fragment
		d.fixed, d.call = d.model.State, d.model.Draw
	}
	return vertex, fragment, d.addVertexData(j, vertex)
}

// supplyModel gives the shaders what they ask of the model and the user has not given, and says what that was.
func (d *draw) supplyModel(j *job) error {
	if d.model == nil {
		return nil
	}
	var keep []string
	for _, pair := range j.Values {
		keep = append(keep, pair.Name)
	}
	err := d.model.Supply(j.bindings, keep...)
	if _, isImage := errors.AsType[*pipeline.ImageError](err); isImage {
		err = fmt.Errorf("%w; --auto goes on without it", err)
	}
	if err != nil {
		return fmt.Errorf("--mesh %s: %w", j.Mesh, err)
	}
	d.srgb = d.srgb || d.model.Linear
	for _, name := range j.mesh.Missing {
		j.note("%s: its materials are grey, since %s cannot be read", j.Mesh, name)
	}
	if len(d.model.Matches) > 0 {
		var matches []string
		for _, match := range d.model.Matches {
			matches = append(matches, match.String())
		}
		j.note("matched %s", strings.Join(matches, ", "))
	}
	return nil
}

// record adds the draws of one frame to the pass.
func (d *draw) record(b *pipeline.Bindings) {
	model := cmp.Or(d.model, new(pipeline.Model))
	model.Draw = d.call
	for call := range model.Draws(b) {
		d.pass.Draw(d.Graphics, b, call)
	}
}
