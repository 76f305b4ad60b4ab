package amber

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/internal/base/unsupported"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/state"
)

const defaultFramebufferSide = 250

// stageKinds are those that can run.
var stageKinds = []spirv.Stage{
	spirv.Vertex, spirv.TessellationControl, spirv.TessellationEvaluation, spirv.Geometry,
	spirv.Fragment, spirv.Compute,
}

func (p *parser) pipeline() {
	kind := p.keyword("compute graphics raytracing ray_tracing")
	if kind != "compute" && kind != "graphics" {
		p.check(unsupported.Feature("ray tracing"))
	}
	overwrite := state.Equation{Src: state.One}
	always := state.StencilFace{Compare: state.Always}
	d := &pipelineDecl{
		compute: kind == "compute", stages: map[spirv.Stage]stage{}, descriptors: map[slot][]descriptor{},
		width: defaultFramebufferSide, height: defaultFramebufferSide, clearDepth: 1,
		fixed: state.Fixed{
			Depth: state.Depth{Compare: state.Always}, Stencil: state.Stencil{Front: always, Back: always},
			PatchVertices: 3,
		},
		addressed: map[int]descriptor{},
	}
	for i := range d.blends {
		d.blends[i] = state.Blend{Color: overwrite, Alpha: overwrite}
	}
	d.name = p.declared.declare(p.scanner, d)
	p.pipelineBody(d)
}

func (p *parser) derivedPipeline() {
	d := new(pipelineDecl)
	name := p.declared.declare(p.scanner, d)
	p.expect("FROM")
	*d = *p.declared.use(p.scanner)
	if d.stages == nil {
		p.fail("a pipeline cannot derive from itself")
		return
	}
	d.name = name
	d.stages = maps.Clone(d.stages)
	d.descriptors = maps.Clone(d.descriptors)
	d.addressed = maps.Clone(d.addressed)
	p.noteGaps(len(d.addressed))
	for at, list := range d.descriptors {
		d.descriptors[at] = slices.Clone(list)
		p.noteGaps(len(list) - 1)
	}
	d.colors = slices.Clone(d.colors)
	d.resolves = slices.Clone(d.resolves)
	d.vertexInputs = slices.Clone(d.vertexInputs)
	p.pipelineBody(d)
}

func (p *parser) pipelineBody(d *pipelineDecl) {
	d.line = p.line
	p.pipelines = append(p.pipelines, d)
	if len(p.pipelines) > maxPipelines {
		p.fail("the script is past the limit of %d pipelines", maxPipelines)
	}
	for keyword := range p.block() {
		p.pipelineItem(d, keyword)
		p.endLine()
	}
	if _, ok := d.stages[d.firstStage()]; !ok {
		p.fail("pipeline %s has no %s shader", d.name, d.firstStage())
	}
	if sizes := d.subgroupSizes(); len(sizes) > 1 {
		p.check(unsupported.Feature("a pipeline with subgroups of both %d and %d", sizes[0], sizes[1]))
	}
	for _, a := range d.attachments() {
		if a.buffer.image == nil {
			a.buffer.shape.Width, a.buffer.shape.Height = d.width<<a.level, d.height<<a.level
			p.fitShape(a.buffer)
		}
	}
}

// subgroupSizes returns the distinct sizes that the stages require, in ascending order.
func (d *pipelineDecl) subgroupSizes() (sizes []int) {
	for _, st := range d.stages {
		if st.subgroupSize != 0 {
			sizes = append(sizes, st.subgroupSize)
		}
	}
	slices.Sort(sizes)
	return slices.Compact(sizes)
}

func (d *pipelineDecl) firstStage() spirv.Stage {
	if d.compute {
		return spirv.Compute
	}
	return spirv.Vertex
}

// attachments lists every image that the pipeline draws into.
func (d *pipelineDecl) attachments() []attachment {
	all := append(slices.Clone(d.colors), attachment{buffer: d.depthStencil})
	for _, b := range d.resolves {
		all = append(all, attachment{buffer: b})
	}
	return slices.DeleteFunc(all, func(a attachment) bool { return a.buffer == nil })
}

// checkAttachments comes after all pipelines, since the last one to attach a buffer sets its size.
func (p *parser) checkAttachments(d *pipelineDecl) {
	for _, a := range d.attachments() {
		shape := a.buffer.shape
		width, height := d.width<<a.level, d.height<<a.level
		fits := shape.Width == width && shape.Height == height
		if a.buffer.image != nil { // a texture file may be larger
			fits = shape.Width >= width && shape.Height >= height
		}
		if p.err == nil && !fits {
			p.line = d.line
			p.fail("the framebuffer of %s is %dx%d, but %s is %dx%d",
				d.name, d.width, d.height, a.buffer.name, shape.Width, shape.Height)
		}
	}
}

func (p *parser) pipelineItem(d *pipelineDecl, keyword string) {
	switch keyword {
	case "ATTACH":
		p.attach(d)
	case "SHADER_OPTIMIZATION":
		s := p.shaders.use(p.scanner)
		passes := slices.Collect(p.block())
		p.changeStages(d, s, func(st *stage) { st.passes = passes })
	case "SUBGROUP":
		p.subgroup(d)
	case "BIND":
		p.bind(d)
	case "VERTEX_DATA":
		p.vertexData(d)
	case "INDEX_DATA":
		d.indices = p.buffers.use(p.scanner)
	case "FRAMEBUFFER_SIZE":
		d.width, d.height = p.integer(1, maxSide), p.integer(1, maxSide)
	case "VIEWPORT":
		d.dynamic.Viewport = p.viewport()
	case "POLYGON_MODE":
		d.fixed.PolygonMode = state.PolygonMode(p.oneOf(PolygonModes))
	case "DEPTH":
		p.depth(d)
	case "STENCIL":
		p.stencil(d)
	case "BLEND":
		p.blend(d)
	case "PATCH_CONTROL_POINTS":
		d.fixed.PatchVertices = p.count()
	case "COMPILE_OPTIONS", "SET":
		p.check(unsupported.Feature("OpenCL C"))
	default:
		p.pipelineExtension(d, keyword)
	}
}

func (p *parser) attach(d *pipelineDecl) {
	s := p.shaders.use(p.scanner)
	word := s.kind
	if p.accept("TYPE") {
		word = p.keyword(shaderKinds)
	}
	kind := spirv.Stage(strings.ReplaceAll(word, "_", " "))
	switch {
	case s.format == "OPENCL-C":
		p.check(unsupported.Feature("OpenCL C"))
	case kind == "multi":
		p.fail("a multi shader needs a TYPE and an ENTRY_POINT")
	case !slices.Contains(stageKinds, kind):
		p.check(unsupported.Feature("the %s stage", kind))
	case d.compute != (kind == spirv.Compute):
		p.fail("pipeline %s cannot take a %s shader", d.name, kind)
	}
	st := stage{shader: s, entry: "main", constants: map[uint32]constant{}}
	if p.accept("ENTRY_POINT") {
		st.entry = p.word("the entry point's name")
	}
	for p.accept("SPECIALIZE") {
		id := p.uint32()
		p.expect("AS")
		t, _ := vectorType(p.keyword("uint32 int32 float uint8 int8 uint16 int16 float16 uint64 int64 double"), 1)
		f := t.fields[0]
		st.constants[id] = constant{f, f.encode(p.value(f))}
	}
	d.stages[kind] = st
}

// changeStages applies a change to each stage that uses the shader.
func (p *parser) changeStages(d *pipelineDecl, s *shader, change func(*stage)) {
	found := false
	for kind, st := range d.stages {
		if st.shader == s {
			change(&st)
			d.stages[kind], found = st, true
		}
	}
	if !found {
		p.fail("shader %s is not attached to %s", s.name, d.name)
	}
}

func (p *parser) subgroup(d *pipelineDecl) {
	s := p.shaders.use(p.scanner)
	size := 0
	for word := range p.block() {
		switch word {
		case "FULLY_POPULATED", "VARYING_SIZE":
			p.onOff() // subgroups are always filled in order, and of one size
		case "REQUIRED_SIZE":
			size = [...]int{4, 64, 4, 8, 16, 32, 64}[p.oneOf("MIN MAX 4 8 16 32 64")]
		default:
			p.expected("a subgroup setting or END", word)
		}
	}
	p.changeStages(d, s, func(st *stage) { st.subgroupSize = size })
}

func (p *parser) vertexData(d *pipelineDecl) {
	b := p.buffers.use(p.scanner)
	p.expect("LOCATION")
	attribute := state.Attribute{Location: p.integer(0, maxLocation)}
	element := b.element
	layout := state.VertexBuffer{Stride: -1}
	for p.more() {
		word := p.take()
		switch word {
		case "RATE":
			layout.PerInstance = p.oneOf("vertex instance") == 1
		case "FORMAT":
			element = p.elementType()
		case "OFFSET":
			attribute.Offset = p.count()
		case "STRIDE":
			layout.Stride = p.count()
		case "DIVISOR":
			layout.Divisor = uint32(p.wholeNumber(1, math.MaxUint32))
		default:
			p.expected("RATE, FORMAT, OFFSET, STRIDE or DIVISOR", word)
		}
	}
	attribute.Format = element.format
	if element.format == 0 {
		p.fail("%s is not a vertex format; give a FORMAT", element.name)
	}
	if layout.Stride < 0 {
		layout.Stride = element.stride()
	}
	layout.Attributes = []state.Attribute{attribute}
	d.vertexInputs = slices.DeleteFunc(d.vertexInputs, func(in vertexInput) bool {
		return in.layout.Attributes[0].Location == attribute.Location
	})
	d.vertexInputs = append(d.vertexInputs, vertexInput{b, layout})
}
