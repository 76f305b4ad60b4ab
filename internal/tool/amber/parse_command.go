package amber

import (
	"math"
	"strings"

	"github.com/spvrun/spvrun/state"
)

type action = func(*runner) error

func (p *parser) repeat() action {
	count := p.integer(1, math.MaxInt32)
	var body []command
	for keyword := range p.block() {
		body = append(body, p.command(keyword))
		p.endLine()
	}
	return func(r *runner) (err error) {
		for i := 0; i < count && len(body) > 0 && err == nil; i++ {
			err = r.runAll(body)
		}
		return err
	}
}

func (p *parser) command(keyword string) command {
	c := command{line: p.line}
	switch keyword {
	case "RUN":
		c.run = p.run()
	case "EXPECT":
		c.run = p.expectation()
	case "COPY":
		c.run = p.copy()
	case "CLEAR":
		d := p.graphicsPipeline()
		c.run = func(r *runner) error { return r.clear(d) }
	case "CLEAR_COLOR":
		d := p.graphicsPipeline()
		color := p.color(4)
		c.run = func(*runner) error { d.clearColor = color; return nil }
	case "CLEAR_DEPTH":
		d := p.graphicsPipeline()
		depth := p.float()
		c.run = func(*runner) error { d.clearDepth = depth; return nil }
	case "CLEAR_STENCIL":
		d := p.graphicsPipeline()
		stencil := uint8(p.integer(0, math.MaxUint8))
		c.run = func(*runner) error { d.clearStencil = stencil; return nil }
	default:
		p.expected("a command in capitals, such as SHADER, BUFFER, PIPELINE, RUN or EXPECT", keyword)
	}
	return c
}

func (p *parser) graphicsPipeline() *pipelineDecl {
	d := p.declared.use(p.scanner)
	if d.compute {
		p.fail("%s is not a graphics pipeline", d.name)
	}
	return d
}

func (p *parser) color(channels int) (color [4]int) {
	for i := range channels {
		color[i] = p.integer(0, math.MaxUint8)
	}
	return color
}

func (p *parser) copy() action {
	from := p.buffers.use(p.scanner)
	p.expect("TO")
	to := p.buffers.use(p.scanner)
	if from == to || from.element.stride() != to.element.stride() || to.image != nil {
		p.fail("COPY needs two buffers whose elements have the same size, the second not from a texture file")
	}
	to.shape.Width, to.shape.Height = from.shape.Width, from.shape.Height
	p.resize(to, int64(from.elements()))
	return func(*runner) error {
		copy(to.bytes(), from.bytes())
		to.dataIsNewer = true
		return nil
	}
}

func (p *parser) run() action {
	p.accept("TIMED_EXECUTION")
	d := p.declared.use(p.scanner)
	if d.compute {
		x, y, z := p.count(), p.count(), p.count()
		return func(r *runner) error { return r.dispatch(d, x, y, z) }
	}
	var call drawCall
	switch p.keyword("DRAW_RECT DRAW_GRID DRAW_ARRAY") {
	case "DRAW_RECT":
		call = p.rectangle(d).strip()
	case "DRAW_GRID":
		area := p.rectangle(d)
		p.expect("CELLS")
		columns := p.integer(1, maxGridCells)
		rows := p.integer(1, maxGridCells/columns)
		return func(r *runner) error { return r.draw(d, area.grid(columns, rows)) }
	default:
		call = p.drawArray(d)
	}
	return func(r *runner) error { return r.draw(d, call) }
}

// rectangle takes a position and size in pixels, and returns them in clip space.
func (p *parser) rectangle(d *pipelineDecl) rectangle {
	scale := func(side int) float32 { return float32(p.float() / float32(side) * 2) }
	if len(d.vertexInputs) > 1 {
		p.fail("a rectangle or grid gives only a position, but pipeline %s has several VERTEX_DATA", d.name)
	}
	p.expect("POS")
	x, y := scale(d.width)-1, scale(d.height)-1
	p.expect("SIZE")
	return rectangle{x, y, scale(d.width), scale(d.height)}
}

func (p *parser) topology() state.Topology {
	switch {
	case p.accept("TRIANGLE_fan"): // the manual's spelling
		return state.TriangleFan
	case p.accept("PATCH_LIST"):
		return state.Patches
	}
	return state.Topology(p.oneOf(`TRIANGLE_LIST TRIANGLE_STRIP TRIANGLE_FAN POINT_LIST LINE_LIST LINE_STRIP
		LINE_LIST_WITH_ADJACENCY LINE_STRIP_WITH_ADJACENCY TRIANGLE_LIST_WITH_ADJACENCY TRIANGLE_STRIP_WITH_ADJACENCY`))
}

func (p *parser) drawArray(d *pipelineDecl) drawCall {
	p.expect("AS")
	call := drawCall{topology: p.topology(), instances: 1, inputs: d.vertexInputs}
	var counted *buffer // gives the default count
	if len(d.vertexInputs) > 0 {
		counted = d.vertexInputs[0].buffer
	}
	for p.more() {
		switch p.keyword("INDEXED START_IDX COUNT START_INSTANCE INSTANCE_COUNT BASE_VERTEX") {
		case "BASE_VERTEX":
			call.baseVertex = p.integer(math.MinInt32, math.MaxInt32)
		case "INDEXED":
			call.indices, counted = d.indices, d.indices
			if d.indices == nil {
				p.fail("pipeline %s has no INDEX_DATA", d.name)
			}
		case "START_IDX":
			call.first = p.count()
		case "COUNT":
			call.count = p.integer(1, math.MaxInt32)
		case "START_INSTANCE":
			call.firstInstance = p.count()
		default:
			call.instances = p.integer(1, math.MaxInt32)
		}
	}
	switch {
	case counted == nil && call.count == 0:
		p.fail("pipeline %s has no VERTEX_DATA, so the draw needs a COUNT", d.name)
	case counted == nil:
	case call.count > 0 && call.indices == nil && !d.vertexInputs[0].hasElementPerVertex():
	case call.count > counted.elements()-call.first:
		p.fail("the draw runs past the %d elements of %s", counted.elements(), counted.name)
	case call.count == 0:
		call.count = counted.elements() - call.first
	}
	return call
}

func (in vertexInput) hasElementPerVertex() bool {
	return in.layout.Stride == in.buffer.element.stride() && !in.layout.PerInstance
}

func (p *parser) expectation() action {
	b := p.buffers.use(p.scanner)
	var check func() error
	if kind := p.keyword("IDX EQ_BUFFER RMSE_BUFFER EQ_HISTOGRAM_EMD_BUFFER"); kind != "IDX" {
		check = p.bufferComparison(b, kind)
	} else if x := p.count(); p.atNumber() {
		check = p.pixelProbe(b, x).check
	} else {
		check = p.valueProbe(b, x).check
	}
	return func(r *runner) error { return r.expect(check) }
}

func (p *parser) bufferComparison(b *buffer, kind string) func() error {
	c := comparison{b, p.buffers.use(p.scanner)}
	if kind == "EQ_BUFFER" {
		return c.equal
	}
	p.expect("TOLERANCE")
	limit := float64(p.float())
	if kind == "RMSE_BUFFER" {
		return func() error { return c.within("root mean square error", c.rootMeanSquare, limit) }
	}
	return func() error { return c.within("histogram distance", c.histogramDistance, limit) }
}

func (p *parser) tolerances() (list []tolerance) {
	if !p.accept("TOLERANCE") {
		return nil
	}
	for p.atNumber() {
		digits, percent := strings.CutSuffix(p.take(), "%")
		n, _ := parseNumber(digits)
		list = append(list, tolerance{n.real, percent || p.accept("%")})
	}
	if len(list) < 1 || len(list) > 4 {
		p.fail("TOLERANCE takes one to four numbers")
	}
	return list
}

func (p *parser) pixelProbe(b *buffer, x int) pixelProbe {
	probe := pixelProbe{buffer: b, x: x, y: p.count()}
	p.expect("SIZE")
	probe.width, probe.height = p.integer(1, maxSide), p.integer(1, maxSide)
	probe.channels = 3 + p.oneOf("EQ_RGB EQ_RGBA")
	probe.color = p.color(probe.channels)
	probe.tolerances = p.tolerances()
	return probe
}

func (p *parser) valueProbe(b *buffer, offset int) valueProbe {
	probe := valueProbe{
		buffer:     b,
		offset:     offset,
		tolerances: p.tolerances(),
		comparator: p.keyword("EQ NE LT LE GT GE"),
	}
	if probe.tolerances != nil && probe.comparator != "EQ" {
		p.fail("TOLERANCE goes only with EQ")
	}
	for more := p.err == nil; more; more = p.more() {
		f := b.element.field(len(probe.values))
		word := p.peek()
		n := p.value(f)
		if !expectedField(f).holds(n) { // cut to size, it would be some other number
			p.fail("%s holds %v there, which cannot be %s", b.name, f, word)
		}
		probe.values = append(probe.values, n)
	}
	return probe
}
