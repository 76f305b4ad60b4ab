package binding

import (
	"cmp"
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/spvrun/spvrun/internal/bind/marshal"
	"github.com/spvrun/spvrun/internal/image/filter"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/spirv"
)

// Resolve checks that a stage has all it uses, and freezes that. It returns the same Bound until a change.
func (t *Table) Resolve(stageIndex int) (*Bound, error) {
	last, s := &t.frozen[stageIndex], t.of.stages[stageIndex]
	if last.bound != nil && !last.newBuffers {
		return last.bound, nil
	}
	r := &Bound{stage: s, buffers: make([]boundBuffer, 0, len(s.buffers))}
	var err error
	if last.bound != nil && !last.newImages {
		r.opaque = last.bound.opaque
	} else if r.opaque, err = t.resolveOpaque(s); err != nil {
		return nil, err
	}
	for _, v := range s.buffers {
		for element := range max(v.count, 1, t.length(v)) {
			b, err := t.resolveBuffer(v, element)
			if err != nil {
				return nil, err
			}
			r.buffers = append(r.buffers, boundBuffer{v, b.data})
		}
	}
	if s.shader.Addresses {
		r.addressed = slices.Clip(t.addressed)
	}
	r.aliased = r.findAliasing()
	var room [64]byte
	if key := r.appendKey(room[:0]); last.bound != nil && last.bound.key == string(key) {
		r.key = last.bound.key
	} else {
		r.key = string(key)
	}
	*last = frozen{bound: r}
	return r, nil
}

// length returns how many elements of a runtime array are bound, and 0 for any other variable.
func (t *Table) length(v *variable) (n int) {
	if v.count > 0 {
		return 0
	}
	for i, b := range t.buffers[v.slot.index] {
		if b.data != nil {
			n = i + 1
		}
	}
	for i, image := range t.images[v.index] {
		if image != nil {
			n = max(n, i+1)
		}
	}
	for i := range t.samplers[v.slot.index].each {
		n = max(n, i+1)
	}
	return n
}

func (t *Table) resolveBuffer(v *variable, element int) (b *buffer, err error) {
	b = t.buffer(v.slot, element)
	switch {
	case b.data != nil:
	case t.of.standIns && !v.isBlock():
		b.data = make([]byte, standInElements*v.standInFormat().Bytes)
	case t.of.standIns:
		b.data, err = t.zeros(v.slot, standInElements)
	case v.Kind == spirv.StorageBuffer && !marshal.IsUnsized(v.Layout):
		b.data, err = t.zeros(v.slot, 0)
	default:
		err = t.of.missing(v, element)
	}
	switch b.shared = true; {
	case err != nil:
		return nil, err
	case len(b.data) < v.least:
		return nil, t.of.errorf(v, "takes %d bytes, but was given %d", v.least, len(b.data))
	case len(b.data) > marshal.MaxBytes:
		return nil, t.of.errorf(v, "was given %d bytes, past the limit of 2 GiB", len(b.data))
	}
	return b, nil
}

func (t *Table) resolveImage(v *variable, element int) (_ *layout.Image, err error) {
	image := t.image(v, element)
	switch {
	case *image != nil:
	case !t.of.standIns:
		err = t.of.missing(v, element)
	case element > 0 && !v.isWritten() || element >= standInElements:
		*image = *t.image(v, element-1)
	default:
		*image, err = v.standInImage()
	}
	return *image, err
}

func (t *Table) resolveOpaque(s *stage) (*opaque, error) {
	o := new(opaque)
	var key []byte
	for _, v := range s.images {
		list := make([]descriptor, max(v.count, 1, t.length(v)))
		key = binary.AppendUvarint(key, uint64(len(list)))
		for element := range list {
			d, err := t.resolveDescriptor(v, element)
			if err != nil {
				return nil, err
			}
			list[element] = d
			imageKey, samplerKey := d.keys()
			key = binary.AppendUvarint(key, t.of.imageKeys.of(imageKey))
			key = binary.AppendUvarint(key, t.of.samplerKeys.of(samplerKey))
		}
		o.descriptors = append(o.descriptors, list)
	}
	o.key = string(key)
	return o, nil
}

func (t *Table) resolveDescriptor(v *variable, element int) (d descriptor, err error) {
	if TakesSampler(v.Binding) {
		d.sampler = filter.NewSamplerRecord(t.samplers[v.slot.index].at(element))
	}
	switch {
	case TakesTexture(v.Binding):
		image, err := t.resolveImage(v, element)
		if err != nil {
			return d, err
		}
		d.view = filter.NewViewRecord(image, v.Type.Image.Storage)
	case TakesTexelBuffer(v.Binding):
		b, err := t.resolveBuffer(v, element)
		if err != nil {
			return d, err
		}
		format := b.format
		if v.checkFormat(format) != nil { // it was bound for another variable of the slot
			format = v.standInFormat()
		}
		d.texels, d.view = b.data, filter.NewTexelBufferRecord(b.data, format)
	}
	return d, err
}

// appendKey spells all that Declare looks at.
func (r *Bound) appendKey(key []byte) []byte {
	key = append(key, r.opaque.key...)
	for _, b := range r.buffers {
		if b.of.count == 0 {
			key = binary.AppendUvarint(key, uint64(b.of.index)+2)
		}
	}
	if r.aliased {
		key = append(key, 1)
	}
	return binary.AppendUvarint(append(key, 0), uint64(len(r.addressed)))
}

// A span is the memory of one buffer.
type span struct {
	start, end uintptr
	written    bool
}

// findAliasing reports whether memory that the stage writes is also bound to it in another way.
func (r *Bound) findAliasing() bool {
	shader := r.stage.shader
	if !shader.SideEffects {
		return false
	}
	var spans []span
	add := func(data []byte, written bool) {
		if start := uintptr(unsafe.Pointer(unsafe.SliceData(data))); len(data) > 0 {
			spans = append(spans, span{start, start + uintptr(len(data)), written})
		}
	}
	for _, b := range r.buffers {
		add(b.data, b.of.use.Written)
	}
	for _, data := range r.addressed {
		add(data, shader.WritesAddresses)
	}
	for i, v := range r.stage.images {
		for _, d := range r.opaque.descriptors[i] {
			add(d.texels, v.use.Written)
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var end, writtenEnd uintptr
	for _, s := range spans {
		if s.start < writtenEnd || s.written && s.start < end {
			return true
		}
		if end = max(end, s.end); s.written {
			writtenEnd = max(writtenEnd, s.end)
		}
	}
	return false
}
