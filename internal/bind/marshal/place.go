// Package marshal moves values between buffers, laid out as a shader declares, and Go values, JSON and text.
package marshal

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spvrun/spvrun/spirv"
)

// MaxBytes is the size of the largest buffer.
const MaxBytes = 1<<31 - 1

// A Place is where one value lies in a buffer.
type Place struct {
	Type   *spirv.Type
	Offset int

	layout *spirv.Layout // nil inside a vector or matrix
	step   int           // between a vector's components
}

// Root returns the place of a whole buffer.
func Root(l *spirv.Layout) Place { return placeAt(l, 0) }

func placeAt(l *spirv.Layout, offset int) Place {
	return Place{Type: l.Type, Offset: offset, layout: l, step: scalarSize(l.Type.Scalar())}
}

// scalarSize counts a Boolean as a word, and a pointer as a device address.
func scalarSize(t *spirv.Type) int {
	switch t.Kind {
	case spirv.Bool:
		return 4
	case spirv.Pointer:
		return 8
	}
	return t.Width / 8
}

func (p Place) isScalar() bool {
	k := p.Type.Kind
	return k != spirv.Struct && k != spirv.Vector && k != spirv.Matrix && !p.isArray()
}

func (p Place) isArray() bool { return p.Type.Kind == spirv.Array || p.Type.Kind == spirv.RuntimeArray }

// isWrapper reports whether p is a struct with one member, which stands for that member.
func (p Place) isWrapper() bool { return p.Type.Kind == spirv.Struct && len(p.layout.Members) == 1 }

// count returns the number of parts. A runtime array has as many as fit in size bytes.
func (p Place) count(size int) int {
	switch p.Type.Kind {
	case spirv.Struct:
		return len(p.layout.Members)
	case spirv.RuntimeArray:
		room := size - p.Offset - p.layout.Elem.Size
		if room >= 0 && p.layout.Stride > 0 {
			return room/p.layout.Stride + 1
		}
		return 0
	}
	return p.Type.Len
}

// part returns a member, element, column or component.
func (p Place) part(i int) Place {
	switch p.Type.Kind {
	case spirv.Struct:
		return placeAt(p.layout.Members[i], p.Offset+p.layout.Members[i].Offset)
	case spirv.Vector:
		return Place{Type: p.Type.Elem, Offset: p.Offset + i*p.step}
	case spirv.Matrix:
		across, down := p.layout.Stride, p.step
		if p.layout.RowMajor {
			across, down = down, across
		}
		return Place{Type: p.Type.Elem, Offset: p.Offset + i*across, step: down}
	}
	return placeAt(p.layout.Elem, p.Offset+i*p.layout.Stride)
}

// scalars counts the scalars in p, without those of runtime arrays.
func (p Place) scalars() (n int) {
	switch {
	case p.isScalar():
		return 1
	case p.Type.Kind != spirv.Struct:
		return p.count(0) * p.part(0).scalars()
	}
	for i := range p.count(0) {
		n += p.part(i).scalars()
	}
	return n
}

// eachScalar visits the scalars of p in order, until visit fails.
func (p Place) eachScalar(size int, visit func(Place) error) error {
	if p.isScalar() {
		return visit(p)
	}
	for i := range p.count(size) {
		if err := p.part(i).eachScalar(size, visit); err != nil {
			return err
		}
	}
	return nil
}

// Members returns the names by which Find reaches the members of a struct.
func (p Place) Members() []string {
	if p.Type.Kind != spirv.Struct {
		return nil
	}
	var names []string
	for _, m := range p.layout.Members {
		names = append(names, m.Name)
	}
	if p.isWrapper() {
		names = append(names, p.part(0).Members()...)
	}
	return names
}

// Has reports whether p is a struct with a member of that name.
func (p Place) Has(name string) bool {
	_, ok := p.lookup(name)
	return ok
}

func (p Place) member(name string) (Place, error) {
	if found, ok := p.lookup(name); ok {
		return found, nil
	}
	if p.Type.Kind != spirv.Struct {
		return p, fmt.Errorf("%v has no member %q", p.Type, name)
	}
	return p, fmt.Errorf("%v has no member %q; it has %s", p.Type, name, strings.Join(p.Members(), ", "))
}

// lookup finds a struct's member by its name, or else by one that differs in case and underscores only.
func (p Place) lookup(name string) (Place, bool) {
	if p.Type.Kind != spirv.Struct {
		return p, false
	}
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, alike} {
		for i, m := range p.layout.Members {
			if same(m.Name, name) {
				return p.part(i), true
			}
		}
	}
	if p.isWrapper() {
		return p.part(0).lookup(name)
	}
	return p, false
}

func alike(a, b string) bool {
	return strings.EqualFold(strings.ReplaceAll(a, "_", ""), strings.ReplaceAll(b, "_", ""))
}

// Find follows a path such as lights[2].color.x.
func (p Place) Find(path string) (Place, error) {
	var err error
	for path != "" && err == nil {
		if rest, indexed := strings.CutPrefix(path, "["); indexed {
			index, after, closed := strings.Cut(rest, "]")
			if !closed {
				return p, fmt.Errorf("%q lacks its ]", path)
			}
			p, err = p.index(index)
			path = after
			continue
		}
		var name string
		name, path = Head(strings.TrimPrefix(path, "."))
		component := max(strings.Index("xyzw", name), strings.Index("rgba", name))
		if p.Type.Kind == spirv.Vector && len(name) == 1 && component >= 0 {
			p, err = p.index(strconv.Itoa(component))
		} else {
			p, err = p.member(name)
		}
	}
	return p, err
}

// Head splits a path after its first name.
func Head(path string) (name, rest string) {
	if end := strings.IndexAny(path, ".["); end >= 0 {
		return path[:end], path[end:]
	}
	return path, ""
}

func (p Place) index(text string) (Place, error) {
	for p.isWrapper() {
		p = p.part(0)
	}
	if p.isScalar() || p.Type.Kind == spirv.Struct {
		return p, fmt.Errorf("%v cannot be indexed", p.Type)
	}
	if p.Type.Kind == spirv.Matrix && p.layout.IndexedByRows {
		transpose := *p.layout
		transpose.Type, transpose.RowMajor = p.Type.Transposed(), !p.layout.RowMajor
		p = placeAt(&transpose, p.Offset)
	}
	i, err := strconv.Atoi(text)
	if err != nil || i < 0 || i >= p.count(MaxBytes) {
		return p, fmt.Errorf("index %s is out of range for %v", text, p.Type)
	}
	return p.part(i), nil
}

// Tight lays out a type that has no layout of its own: its scalars follow each other, with no gaps.
func Tight(t *spirv.Type) *spirv.Layout {
	l := &spirv.Layout{Type: t, Size: scalarSize(t.Scalar())}
	switch t.Kind {
	case spirv.Vector:
		l.Size *= t.Len
	case spirv.Matrix:
		l.Stride = l.Size * t.Elem.Len
		l.Size = l.Stride * t.Len
	case spirv.Array, spirv.RuntimeArray:
		l.Elem = Tight(t.Elem)
		l.Stride, l.Size = l.Elem.Size, l.Elem.Size*t.Len
	case spirv.Struct:
		for i, m := range t.Members {
			member := Tight(m.Type)
			member.Name, member.Offset = m.Name, l.Size
			if m.Name == "" {
				member.Name = "_" + strconv.Itoa(i)
			}
			l.Members, l.Size = append(l.Members, member), l.Size+member.Size
		}
	}
	return l
}

// IsUnsized reports whether the layout ends in a runtime array.
func IsUnsized(l *spirv.Layout) bool {
	for len(l.Members) > 0 {
		l = l.Members[len(l.Members)-1]
	}
	return l.Type.Kind == spirv.RuntimeArray
}

// SizeFor returns the bytes that a buffer takes if its runtime array, if any, has n elements.
func SizeFor(l *spirv.Layout, n int) int {
	p := Root(l)
	for p.Type.Kind == spirv.Struct && p.count(0) > 0 {
		p = p.part(p.count(0) - 1)
	}
	if p.Type.Kind != spirv.RuntimeArray {
		return l.Size
	}
	return int(min(MaxBytes, max(int64(l.Size), int64(p.Offset)+int64(n)*int64(p.layout.Stride))))
}

// Padding returns how many bytes at the end of a layout's Size hold no scalar.
func Padding(l *spirv.Layout) int {
	p := Root(l)
	for !p.isScalar() {
		n := p.count(0)
		if n == 0 {
			return 0
		}
		last := p.part(n - 1)
		for i := 0; i < n && p.Type.Kind == spirv.Struct; i++ {
			if p.part(i).Offset > last.Offset {
				last = p.part(i)
			}
		}
		p = last
	}
	return max(0, l.Size-p.Offset-scalarSize(p.Type))
}
