package descriptor

import (
	"slices"

	"github.com/spvrun/spvrun/internal/image/filter"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// Resources are the regions through which one program reaches its descriptors.
type Resources struct {
	// OnUnbound, if set, builds what happens in the lanes that reach a descriptor which was never written.
	// use is the variable's place among the shader's Uses. Otherwise they see a null descriptor.
	OnUnbound func(use int, index ir.Int)
	// OnReach, if set, builds what happens in the lanes that reach any descriptor.
	OnReach func(use int, index ir.Int)

	b           *ir.Builder
	sideEffects bool
	arrays      map[*spirv.Variable]*array
	addresses   addressed
	slots       Slots
}

var _ lower.Resources = (*Resources)(nil)

// Declare makes the regions of a shader's resources in b, for the bindings that have a key.
func Declare(b *ir.Builder, shader *lower.Shader, key string) *Resources {
	r := &Resources{b: b, sideEffects: shader.SideEffects, arrays: map[*spirv.Variable]*array{}}
	reader := keyReader(key)
	for i := range shader.Uses {
		flags, kinds := reader.next()
		a := newArray(r, i, &shader.Uses[i], flags, kinds)
		r.arrays[shader.Uses[i].Variable] = a
		r.slots.uses = append(r.slots.uses, a.slots())
		r.slots.Aliased = r.slots.Aliased || flags&aliasedFlag != 0
	}
	if shader.Addresses {
		table := b.NewRegion(ir.RegionInfo{ReadOnly: true})
		r.addresses = addressed{table, ir.RegionInfo{ReadOnly: !shader.SideEffects}}
		r.slots.addresses = table.Slot()
	}
	return r
}

// Inspect builds code that does not count as reaching the descriptors which it looks at.
func (r *Resources) Inspect(build func()) {
	onUnbound, onReach := r.OnUnbound, r.OnReach
	r.OnUnbound, r.OnReach = nil, nil
	build()
	r.OnUnbound, r.OnReach = onUnbound, onReach
}

// Slots returns what to keep beside the compiled program.
func (r *Resources) Slots() *Slots { return new(r.slots) }

// Buffer returns the regions of a buffer variable or of the push constants.
func (r *Resources) Buffer(v *spirv.Variable) lower.Regions { return buffers{r.arrays[v]} }

// Addressed returns the regions that device addresses reach.
func (r *Resources) Addressed() lower.Regions { return r.addresses }

// Images returns the descriptors of an image variable.
func (r *Resources) Images(v *spirv.Variable) filter.Images { return images{r.arrays[v]} }

// Samplers returns the descriptors of a sampler or combined variable.
func (r *Resources) Samplers(v *spirv.Variable) filter.Samplers { return samplers{r.arrays[v]} }

// LastIndex returns the index of a variable's last descriptor.
func (r *Resources) LastIndex(v *spirv.Variable) ir.Int { return r.arrays[v].clamp(r.b.Int(-1)) }

type addressed struct {
	table ir.Region
	info  ir.RegionInfo
}

func (a addressed) At(number ir.Int) ir.Region {
	return a.table.Entry(number.MinU(lastIndex(a.table, 1)).MulConst(ir.EntryBytes), a.info)
}

// lastIndex returns the index of the last element of a table. An empty table reads as zeros at any index.
func lastIndex(table ir.Region, parts int) ir.Int {
	return table.Size().DivU(table.Builder().Int(int32(parts * ir.EntryBytes))).AddConst(-1)
}

type buffers struct{ *array }

func (a buffers) At(index ir.Int) ir.Region {
	index = a.clamp(index)
	a.reach(index)
	mayBeUnbound := a.isTable || slices.Contains(a.kinds, nil)
	if a.OnUnbound != nil && mayBeUnbound && !a.isPush {
		a.b.If(a.kindNumber(index).Eq(a.b.Int(unbound)), func() { a.OnUnbound(a.number, index) })
	}
	return a.region(dataPart, index)
}

type images struct{ *array }

func (a images) Each(index ir.Int, body func(key filter.ImageKey, record, texels ir.Region)) {
	a.each(index, func(k *kind, same ir.Int) {
		if k.hasImage {
			outer := a.chosen
			a.chosen = &choice{k, same}
			body(k.image, a.region(viewPart, same), a.region(dataPart, same))
			a.chosen = outer
		}
	})
}

type samplers struct{ *array }

func (a samplers) Each(index ir.Int, body func(key filter.SamplerKey, record ir.Region)) {
	visit := func(k *kind, same ir.Int) {
		if k.hasSampler {
			body(k.sampler, a.region(samplerPart, same))
		}
	}
	if a.chosen != nil { // a combined descriptor's sampler comes with its own image alone
		visit(a.chosen.kind, a.chosen.index)
	} else {
		a.each(index, visit)
	}
}
