package lower

import (
	"github.com/spvrun/spvrun/internal/image/filter"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// A resource is what the caller bound to one Use. As a storage it holds the handles of images and samplers.
type resource struct {
	number   int // one more than its index in Uses
	typ      *spirv.Type
	buffer   *memory
	images   filter.Images
	samplers filter.Samplers
}

func (l *lowerer) declareResources() {
	if l.Addresses {
		l.declareAddressed()
	}
	l.resources = make([]resource, len(l.Uses))
	for i := range l.Uses {
		v, r := l.Uses[i].Variable, &l.resources[i]
		l.in = l.module.Def(v.ID)
		r.number, r.typ = i+1, v.Type.Innermost()
		p := &pointer{storage: r, shape: l.shape(v.Type), descriptor: l.zero(), descriptors: r.typ != v.Type}
		if v.Storage != grammar.StorageClassUniformConstant {
			r.buffer = l.bufferMemory(r.number, &l.Uses[i], p.descriptors)
			p.storage, p.layout.explicit = r.buffer, true
		}
		if r.typ.Kind == spirv.Image || r.typ.Kind == spirv.SampledImage {
			r.images = filter.SharingCode(l.config.Resources.Images(v))
		}
		if r.typ.Kind == spirv.Sampler || r.typ.Kind == spirv.SampledImage && takesSampler(r.typ.Image) {
			r.samplers = l.config.Resources.Samplers(v)
		}
		l.definePointer(p)
	}
}

func takesSampler(t spirv.ImageType) bool {
	return t.Dim != grammar.DimBuffer && t.Dim != grammar.DimSubpassData
}

func (r *resource) load(l *lowerer, p *pointer, leaves []leaf) []cell {
	cells := l.newCells(len(leaves))
	each := len(l.shape(r.typ).leaves)
	first := p.descriptor
	if len(cells) > each {
		first = first.MulConst(int32(len(cells) / each))
	}
	for i := 0; i+1 < len(cells); i += handleWords {
		cells[i] = intCell(l.b.Int(int32(r.number)))
		cells[i+1] = intCell(displace(first, uint32(i/each)))
	}
	return cells
}

func (*resource) store(l *lowerer, _ *pointer, _ []leaf, _ []cell) {
	l.fail("it writes to an image or sampler variable")
}

// eachResource visits the resource with a number. If that is known only at run time, it visits all that fit,
// each for its own lanes.
func (l *lowerer) eachResource(number ir.Int, fits func(*resource) bool, visit func(*resource)) {
	if n, ok := number.Constant(); ok {
		if n-1 < uint32(len(l.resources)) && fits(&l.resources[n-1]) {
			visit(&l.resources[n-1])
		}
		return
	}
	for i := range l.resources {
		r := &l.resources[i]
		if fits(r) {
			l.when(number.Eq(l.b.Int(int32(r.number))), func() { visit(r) })
			l.validateSize()
		}
	}
}
