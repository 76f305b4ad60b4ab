package job

import (
	"github.com/spvrun/spvrun/internal/bind/stock"
	"github.com/spvrun/spvrun/pipeline"
)

func (j *job) loadModel() (err error) {
	j.files.add(fixedInput, j.Mesh)
	j.mesh, err = pipeline.LoadMesh(j.Mesh)
	return err
}

// fitModel sets the state and the vertices that the model needs, and returns shaders for the stages that have none.
// The flags are applied after it.
func (d *draw) fitModel(j *job, vertex, fragment *pipeline.Shader) (_, _ *pipeline.Shader, err error) {
	if j.mesh == nil {
		return vertex, fragment, nil
	}
	d.fixed, d.call = j.mesh.State, j.mesh.Draw
	if vertex == nil {
		if vertex, err = j.mesh.Camera(d.width, d.height); err != nil {
			return nil, nil, err
		}
	}
	if fragment == nil && j.Vert == "" {
		modules, err := stock.Normals()
		if err != nil {
			return nil, nil, err
		}
		fragment = pipeline.NewShader(modules...)
	}
	return vertex, fragment, nil
}

// record adds the draws of one frame to the pass.
func (d *draw) record(b *pipeline.Bindings) { d.pass.Draw(d.Graphics, b, d.call) }
