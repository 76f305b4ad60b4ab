package binding

import (
	"github.com/spvrun/spvrun/internal/image/filter"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// Bound holds the checked resources of one stage for a draw or dispatch. It is safe for concurrent use.
type Bound struct {
	stage     *stage
	key       string
	buffers   []boundBuffer // each element of each of stage.buffers
	addressed [][]byte
	opaque    *opaque
	aliased   bool
}

type boundBuffer struct {
	of   *variable
	data []byte
}

// opaque holds images, samplers and texel buffers. Bounds that differ in their buffers alone share it.
type opaque struct {
	key         string
	descriptors [][]descriptor // for each of stage.images
}

type descriptor struct {
	view    *filter.ViewRecord
	sampler *filter.SamplerRecord
	texels  []byte // of a texel buffer
}

func (d descriptor) keys() (image filter.ImageKey, sampler filter.SamplerKey) {
	if d.view != nil {
		image = d.view.Key
	}
	if d.sampler != nil {
		sampler = d.sampler.Key
	}
	return image, sampler
}

// Key is equal for two Bounds of one stage if a program built with one can run with the other.
func (r *Bound) Key() string { return r.key }

// Aliased reports whether memory that the stage writes is bound to it more than once.
func (r *Bound) Aliased() bool { return r.aliased }

// program has the places of a stage's resources in one lane program.
type program struct {
	firstBuffer  int // the slots of the buffers follow each other
	firstAddress int
	images       []*imageArray // for each of stage.images, or nil
	samplers     []*samplerArray
}

// Resources gives lowering its access to what is bound.
type Resources struct {
	*program
	buffers   map[*spirv.Variable]ir.RegionArray
	addressed ir.RegionArray
	opaque    map[*spirv.Variable]int
}

// Declare makes the regions of the resources in b.
func (r *Bound) Declare(b *ir.Builder) *Resources {
	res := &Resources{program: new(program), buffers: map[*spirv.Variable]ir.RegionArray{}, opaque: map[*spirv.Variable]int{}}
	for first, next := 0, 0; first < len(r.buffers); first = next {
		v := r.buffers[first].of
		for next < len(r.buffers) && r.buffers[next].of == v {
			next++
		}
		regions := b.NewRegionArray(next-first, ir.RegionInfo{ReadOnly: !v.use.Written && !r.aliased, MinSize: v.least})
		res.buffers[v.Variable], res.firstBuffer = regions, regions.Slot()-first
	}
	if shader := r.stage.shader; shader.Addresses {
		const emptyEnds = 2 // for null and for wild addresses
		res.addressed = b.NewRegionArray(len(r.addressed)+emptyEnds, ir.RegionInfo{ReadOnly: !shader.WritesAddresses && !r.aliased})
		res.firstAddress = res.addressed.Slot() + 1
	}
	for i, v := range r.stage.images {
		res.opaque[v.Variable] = i
		res.declare(b, v, r.opaque.descriptors[i], r.aliased)
	}
	return res
}

func (p *program) declare(b *ir.Builder, v *variable, list []descriptor, aliased bool) {
	imageKeys, samplerKeys := make([]filter.ImageKey, len(list)), make([]filter.SamplerKey, len(list))
	for i, d := range list {
		imageKeys[i], samplerKeys[i] = d.keys()
	}
	var images *imageArray
	var samplers *samplerArray
	if v.Kind != spirv.SamplerDescriptor {
		written := v.Type.Image.Storage || aliased && TakesTexelBuffer(v.Binding)
		texels := b.NewRegionArray(len(list), ir.RegionInfo{ReadOnly: !written})
		images = &imageArray{declareElements(b, imageKeys, filter.ViewRecordBytes), texels}
	}
	if TakesSampler(v.Binding) {
		samplers = &samplerArray{declareElements(b, samplerKeys, filter.SamplerRecordBytes)}
	}
	p.images, p.samplers = append(p.images, images), append(p.samplers, samplers)
}

var _ lower.Resources = (*Resources)(nil)

// Buffer returns the regions of a buffer variable or of the push constants.
func (r *Resources) Buffer(v *spirv.Variable) ir.RegionArray { return r.buffers[v] }

// Addressed returns the regions that device addresses reach.
func (r *Resources) Addressed() ir.RegionArray { return r.addressed }

// Images returns the descriptors of an image variable.
func (r *Resources) Images(v *spirv.Variable) filter.Images { return r.images[r.opaque[v]] }

// Samplers returns the descriptors of a sampler or combined variable.
func (r *Resources) Samplers(v *spirv.Variable) filter.Samplers { return r.samplers[r.opaque[v]] }

// Binder returns what to keep beside the kernel.
func (r *Resources) Binder() Binder { return Binder{r.program} }

// A Binder knows the slots of one program's resources.
type Binder struct{ program *program }

// Bind gives a machine of that program the resources of any Bound with the same key.
func (d Binder) Bind(m *interp.Machine, r *Bound) error {
	for i, b := range r.buffers {
		m.Bind(d.program.firstBuffer+i, b.data)
	}
	for i, data := range r.addressed {
		m.Bind(d.program.firstAddress+i, data)
	}
	for i, list := range r.opaque.descriptors {
		for element, given := range list {
			if images := d.program.images[i]; images != nil {
				m.Bind(images.records.Slot()+element, given.view.Words)
				m.Bind(images.texels.Slot()+element, given.view.Texels)
			}
			if samplers := d.program.samplers[i]; samplers != nil {
				m.Bind(samplers.records.Slot()+element, given.sampler.Words)
			}
		}
	}
	return nil
}

// A Reduction is a buffer that gets nothing but atomics of one commutative kind, with unused results.
type Reduction struct {
	Slot int
	Data []byte
	Op   ir.AtomicOp
}

// Reductions appends the buffers that workers may each have a copy of.
func (d Binder) Reductions(to []Reduction, r *Bound) []Reduction {
	for i, b := range r.buffers {
		if b.of.use.Reduced {
			to = append(to, Reduction{d.program.firstBuffer + i, b.data, b.of.use.Reduction})
		}
	}
	return to
}
