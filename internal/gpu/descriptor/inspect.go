package descriptor

// A Bound is a descriptor as a shader sees it.
type Bound struct {
	Descriptor // whose Buffer has had its dynamic offset and range applied
	// IsWritten is false if the descriptor was never written, which a null descriptor was.
	IsWritten    bool
	Set, Binding int
}

// Bound returns an element of one of the shader's Uses. Push constants are a buffer that has been written.
func (f *Interface) Bound(use, index int, b *Bindings) Bound {
	u := &f.uses[use]
	if u.binding == nil {
		return Bound{Descriptor: Descriptor{Buffer: b.Push}, IsWritten: true}
	}
	e := u.element(b, index)
	bound := Bound{Descriptor: e.Descriptor, IsWritten: e.kind != nil, Set: u.set, Binding: int(u.binding.Number)}
	if u.role == asBuffer {
		bound.Buffer = u.data(b, index)
	}
	return bound
}

// Elements returns how many descriptors one of the shader's Uses has.
func (f *Interface) Elements(use int, b *Bindings) int {
	u := &f.uses[use]
	if u.direct > 0 || u.table(b) == nil {
		return u.direct
	}
	return len(u.table(b).elements)
}
