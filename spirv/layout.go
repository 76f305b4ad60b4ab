package spirv

// A layouter lays out the types of one module, as its source and its specialization make them.
type layouter struct {
	length     func(array *Type) int
	transposed bool                // the module follows TransposedMatrices
	structs    map[*Type][]*Layout // the members of each struct laid out so far
}

// specialized returns t with the lengths that its arrays have been given.
func (lay *layouter) specialized(t *Type) *Type {
	if t.Kind != Array && t.Kind != RuntimeArray {
		return t
	}
	return lay.arrayOf(t, lay.specialized(t.Elem))
}

// arrayOf returns an array type with its specialized length and the given element.
func (lay *layouter) arrayOf(array, element *Type) *Type {
	changed := *array
	changed.Elem = element
	if array.Kind == Array {
		changed.Len = lay.length(array)
	}
	if changed.Len == array.Len && element == array.Elem {
		return array
	}
	return &changed
}

// of lays out t, which is the type of the member in or of its elements.
func (lay *layouter) of(t *Type, in Member) *Layout {
	l := &Layout{Type: t}
	switch t.Kind {
	case Bool:
		l.Size = 4
	case Pointer:
		l.Size = 8
	case Int, Float:
		l.Size = t.Width / 8
	case Vector:
		l.Size = t.Len * max(t.Elem.Width/8, 1)
	case Matrix:
		return lay.matrix(t, in)
	case Array, RuntimeArray:
		l.Stride, l.Elem = t.Stride, lay.of(t.Elem, in)
		l.Type = lay.arrayOf(t, l.Elem.Type)
		n := l.Type.Len
		l.Size = max(product(n, l.Stride), sum(product(max(n-1, 0), l.Stride), min(n, 1)*l.Elem.Size))
	case Struct:
		l.Members = lay.members(t)
		for _, member := range l.Members {
			l.Size = max(l.Size, sum(member.Offset, member.Size))
		}
	}
	return l
}

func (lay *layouter) matrix(t *Type, in Member) *Layout {
	l := &Layout{Type: t, Stride: in.MatrixStride, RowMajor: in.RowMajor}
	vectors, components := t.Len, t.Elem.Len
	if in.RowMajor {
		vectors, components = components, vectors
	}
	l.Size = max(product(vectors, l.Stride), sum(product(vectors-1, l.Stride), components*t.Scalar().Width/8))
	if lay.transposed {
		l.Type, l.RowMajor, l.IndexedByRows = t.Transposed(), !in.RowMajor, true
	}
	return l
}

func (lay *layouter) members(t *Type) []*Layout {
	if _, done := lay.structs[t]; !done {
		list := make([]*Layout, len(t.Members))
		for i, member := range t.Members {
			list[i] = lay.of(member.Type, member)
			list[i].Name, list[i].Offset = member.label(i), member.Offset
		}
		lay.structs[t] = list
	}
	return lay.structs[t]
}

// Transposed returns the type of a matrix's transpose, which has no ID.
func (t *Type) Transposed() *Type {
	column := &Type{Kind: Vector, Op: t.Elem.Op, Elem: t.Scalar(), Len: t.Len}
	return &Type{Kind: Matrix, Op: t.Op, Elem: column, Len: t.Elem.Len}
}
