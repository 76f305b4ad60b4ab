package amber

import (
	"cmp"
	"fmt"

	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

func (r *runner) pipelineOptions(d *pipelineDecl) pipeline.Options {
	options := r.options.Pipeline
	options.StandIns = true // as on a GPU, an input that nothing feeds is no error; a missing BIND still is
	options.Robust, options.ShortBuffers = d.robust, true
	if sizes := d.subgroupSizes(); len(sizes) > 0 {
		options.SubgroupSize = sizes[0]
	}
	return options
}

func (r *runner) dispatch(d *pipelineDecl, x, y, z int) error {
	if r.computes[d] == nil {
		shader, err := r.stageShader(d, spirv.Compute)
		if err != nil {
			return err
		}
		if r.computes[d], err = pipeline.NewCompute(shader, r.pipelineOptions(d)); err != nil {
			return err
		}
	}
	compute := r.computes[d]
	bindings := compute.NewBindings()
	if err := d.bind(bindings, compute.Info().Stages); err != nil {
		return err
	}
	defer d.noteStores(compute.Info().Stages)
	defer d.snapshotAddressed().noteChanges()
	return compute.Dispatch(r.ctx, bindings, x, y, z)
}

// graphicsKey tells apart the draws of one PIPELINE that need different fixed state.
type graphicsKey struct {
	decl      *pipelineDecl
	topology  state.Topology
	generated bool // the vertices are a rectangle's or a grid's
}

func (r *runner) graphicsFor(d *pipelineDecl, call drawCall) (*pipeline.Graphics, error) {
	key := graphicsKey{d, call.topology, call.generated}
	if g := r.graphics[key]; g != nil {
		return g, nil
	}
	var failure error
	shader := func(kind spirv.Stage) *pipeline.Shader {
		s, err := r.stageShader(d, kind)
		failure = cmp.Or(failure, err)
		return s
	}
	stages := pipeline.Stages{
		Vertex:     shader(spirv.Vertex),
		Control:    shader(spirv.TessellationControl),
		Evaluation: shader(spirv.TessellationEvaluation),
		Geometry:   shader(spirv.Geometry),
		Fragment:   shader(spirv.Fragment),
	}
	if failure != nil {
		return nil, failure
	}
	fixed := d.fixed
	fixed.Topology = call.topology
	fixed.Blend = d.blends[:len(d.colors)]
	for _, in := range call.inputs {
		fixed.VertexBuffers = append(fixed.VertexBuffers, in.layout)
	}
	if d.depthStencil == nil || !d.depthStencil.element.format.HasDepth() {
		fixed.Depth = state.Depth{}
	}
	if d.depthStencil == nil || !d.depthStencil.element.format.HasStencil() {
		fixed.Stencil = state.Stencil{}
	}
	g, err := pipeline.NewStages(stages, fixed, r.pipelineOptions(d))
	r.graphics[key] = g
	return g, err
}

func (r *runner) draw(d *pipelineDecl, call drawCall) error {
	g, err := r.graphicsFor(d, call)
	if err != nil {
		return err
	}
	draw, err := call.resolve()
	if err != nil {
		return err
	}
	draw.Dynamic = d.dynamic
	bindings := g.NewBindings()
	if err := d.bind(bindings, g.Info().Stages); err != nil {
		return err
	}
	defer d.noteStores(g.Info().Stages)
	defer d.snapshotAddressed().noteChanges()
	if draw.Feedback, err = d.feedbackBuffers(); err != nil {
		return err
	}
	pass := new(pipeline.Pass)
	pass.Draw(g, bindings, draw)
	return r.runPass(d, pass, true)
}

// feedbackBuffers returns nil if the pipeline binds none.
func (d *pipelineDecl) feedbackBuffers() (_ *pipeline.Feedback, err error) {
	if d.feedback == [maxFeedback]descriptor{} {
		return nil, nil
	}
	buffers := make([][]byte, maxFeedback)
	for i, e := range d.feedback {
		if e.buffer == nil {
			continue
		}
		if buffers[i], err = e.bytes(); err != nil {
			return nil, fmt.Errorf("feedback buffer %d: %w", i, err)
		}
		e.buffer.dataIsNewer = true
	}
	return &pipeline.Feedback{Buffers: buffers}, nil
}

func (call drawCall) resolve() (pipeline.Draw, error) {
	draw := pipeline.Draw{
		First: call.first, Count: call.count, FirstInstance: call.firstInstance, Instances: &call.instances,
	}
	for _, in := range call.inputs {
		draw.VertexBuffers = append(draw.VertexBuffers, in.buffer.bytes())
	}
	if call.indices == nil {
		return draw, nil
	}
	// Amber adds START_IDX to each index, and starts at the first.
	draw.Indices = call.indices.bytes()
	draw.First = 0
	draw.BaseVertex = call.first + call.baseVertex
	element := call.indices.element
	isInteger := len(element.fields) == 1 && !element.fields[0].float
	for _, kind := range []state.IndexType{state.Index32, state.Index16, state.Index8} {
		if isInteger && element.stride() == kind.Size() {
			draw.IndexType = kind
			return draw, nil
		}
	}
	return draw, fmt.Errorf("the indices in %s are %s, not uint8, uint16 or uint32", call.indices.name, element.name)
}

func (r *runner) clear(d *pipelineDecl) error { return r.runPass(d, new(pipeline.Pass), false) }

// runPass runs a pass that loads the pipeline's attachments, or else clears them.
func (r *runner) runPass(d *pipelineDecl, pass *pipeline.Pass, load bool) (err error) {
	if pass.Target, err = d.target(load); err != nil {
		return err
	}
	for _, a := range d.attachments() {
		a.buffer.imageIsNewer = true
	}
	pass.Threads = r.options.Pipeline.Threads
	return pass.Run(r.ctx)
}

func (d *pipelineDecl) target(load bool) (state.Target, error) {
	var failure error
	view := func(b *buffer, level int) *texture.Texture {
		t, err := b.texture(texture.View{FirstLevel: level})
		failure = cmp.Or(failure, err)
		return t
	}
	target := state.Target{
		Width: d.width, Height: d.height, Layers: d.layers, Views: d.viewMask, Samples: d.samples,
		Colors: make([]state.ColorAttachment, len(d.colors)),
	}
	resolves := d.resolves
	for i, a := range d.colors {
		if a.buffer == nil {
			continue
		}
		target.Colors[i] = state.ColorAttachment{
			Texture: view(a.buffer, a.level), Load: load, Clear: d.clearValue(a.buffer.element.format),
		}
		if a.buffer.shape.Samples > 1 && len(resolves) > 0 {
			target.Colors[i].Resolve = view(resolves[0], 0)
			resolves = resolves[1:]
		}
	}
	if len(resolves) > 0 {
		return target, fmt.Errorf("no multisample colour attachment is left to resolve into %s", resolves[0].name)
	}
	if d.depthStencil != nil {
		target.DepthStencil = state.DepthAttachment{
			Texture: view(d.depthStencil, 0), LoadDepth: load, LoadStencil: load,
			ClearDepth: d.clearDepth, ClearStencil: d.clearStencil,
		}
	}
	return target, failure
}

func (d *pipelineDecl) clearValue(format texture.Format) (value [4]float64) {
	for i, level := range d.clearColor {
		value[i] = float64(level)
		if !format.IsInteger() {
			value[i] = float64(float32(level) / 255)
		}
	}
	return value
}
