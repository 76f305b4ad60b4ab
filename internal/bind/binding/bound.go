package binding

import (
	"slices"
	"sync/atomic"

	"github.com/spvrun/spvrun/internal/image/filter"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/sampler"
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
	prepared    atomic.Pointer[[]prepared]
}

type descriptor struct {
	image      *layout.Image
	texels     []byte
	sampler    sampler.State
	imageKey   filter.ImageKey
	samplerKey filter.SamplerKey
}

// prepared is the memory that one program reads for an opaque, until an image changes.
type prepared struct {
	program  *program
	version  uint64
	bindings []filter.Binding
}

// Key is equal for two Bounds of one stage if a program built with one can run with the other.
func (r *Bound) Key() string { return r.key }

// Aliased reports whether memory that the stage writes is bound to it more than once.
func (r *Bound) Aliased() bool { return r.aliased }

// Changed tells the storage images that the stage has run. A stage that is absent has a nil Bound.
func (r *Bound) Changed() {
	if r == nil || !r.stage.shader.SideEffects {
		return
	}
	for i, v := range r.stage.images {
		for _, d := range r.opaque.descriptors[i] {
			if d.image != nil && v.use.Written {
				d.image.Changed()
			}
		}
	}
}

// program has the places of a stage's resources in one lane program.
type program struct {
	firstBuffer  int // the slots of the buffers follow each other
	firstAddress int
	images       []*filter.Images // for each of stage.images, or nil
	samplers     []*filter.Samplers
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
		imageKeys[i], samplerKeys[i] = d.imageKey, d.samplerKey
	}
	var images *filter.Images
	var samplers *filter.Samplers
	if v.Kind != spirv.SamplerDescriptor {
		images = filter.DeclareImages(b, imageKeys, v.Type.Image.Storage || aliased && TakesTexelBuffer(v.Binding))
	}
	if TakesSampler(v.Binding) {
		samplers = filter.DeclareSamplers(b, samplerKeys)
	}
	p.images, p.samplers = append(p.images, images), append(p.samplers, samplers)
}

var _ lower.Resources = (*Resources)(nil)

// Buffer returns the regions of a buffer variable or of the push constants.
func (r *Resources) Buffer(v *spirv.Variable) ir.RegionArray { return r.buffers[v] }

// Addressed returns the regions that device addresses reach.
func (r *Resources) Addressed() ir.RegionArray { return r.addressed }

// Images returns the descriptors of an image variable.
func (r *Resources) Images(v *spirv.Variable) *filter.Images { return r.images[r.opaque[v]] }

// Samplers returns the descriptors of a sampler or combined variable.
func (r *Resources) Samplers(v *spirv.Variable) *filter.Samplers { return r.samplers[r.opaque[v]] }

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
	if len(r.opaque.descriptors) == 0 {
		return nil
	}
	bindings, err := r.opaque.bindings(d.program)
	for _, b := range bindings {
		m.Bind(b.Slot, b.Data)
	}
	return err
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

func (o *opaque) bindings(p *program) ([]filter.Binding, error) {
	var version uint64
	for _, list := range o.descriptors {
		for i := range list {
			if image := list[i].image; image != nil {
				version += image.Version()
			}
		}
	}
	var known []prepared
	if list := o.prepared.Load(); list != nil {
		known = *list
	}
	for i := range known {
		if known[i].program == p && known[i].version == version {
			return known[i].bindings, nil
		}
	}
	return o.prepare(p, version, known)
}

func (o *opaque) prepare(p *program, version uint64, known []prepared) (bindings []filter.Binding, err error) {
	for i, list := range o.descriptors {
		for element, d := range list {
			if d.image != nil {
				if bindings, err = p.images[i].Bindings(bindings, element, d.image); err != nil {
					return nil, err
				}
			} else if p.images[i] != nil {
				bindings = p.images[i].BufferBindings(bindings, element, d.texels)
			}
			if p.samplers[i] != nil {
				bindings = p.samplers[i].Bindings(bindings, element, d.sampler)
			}
		}
	}
	fresh := slices.DeleteFunc(slices.Clone(known), func(old prepared) bool { return old.version != version })
	fresh = append(fresh, prepared{p, version, bindings})
	o.prepared.Store(&fresh)
	return bindings, nil
}
