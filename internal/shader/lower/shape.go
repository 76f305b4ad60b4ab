package lower

import (
	"cmp"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/spirv"
)

const (
	// maxSplitParts is the size past which a value stays in memory and is copied by loops.
	maxSplitParts = 128
	// hugeSize is where sizes saturate. It is past every limit.
	hugeSize = 1 << 30
)

// A shape is a type after specialization.
type shape struct {
	*spirv.Type
	count   int      // of components, columns, elements or members; zero for a runtime array
	elem    *shape   // of a vector, matrix or array
	members []*shape // of a struct
	offsets []int    // of the members in the packed layout
	starts  []int    // of the members among the leaves

	// size is in bytes, in the packed layout. That serves all memory without layout decorations: each
	// scalar takes a word, or two, in order.
	size   int
	parts  int    // counts scalars and empty structs
	leaves []leaf // the scalars in the packed layout, unless it is bulky

	matrix *cooperativeType // set for a cooperative matrix

	contents
}

// contents says what is anywhere in a shape.
type contents struct {
	handles     bool   // pointers, images or samplers that lead to variables
	addresses   bool   // device addresses, held or pointed to
	unsupported string // names what cannot run in it, or in what it points to
}

func (c *contents) include(part *shape) {
	*c = contents{c.handles || part.handles, c.addresses || part.addresses, cmp.Or(c.unsupported, part.unsupported)}
}

// A leaf is a scalar at a byte offset.
type leaf struct {
	offset uint32
	typ    numeric.Type
}

func (t *shape) bulky() bool { return t.parts > maxSplitParts }

func (t *shape) isArray() bool { return t.Kind == spirv.Array || t.Kind == spirv.RuntimeArray }

func (t *shape) isAddress() bool {
	return t.Kind == spirv.Pointer && t.Storage == grammar.StorageClassPhysicalStorageBuffer
}

// part returns the shape of part i, and where it starts among the leaves.
func (t *shape) part(i int) (*shape, int) {
	if t.Kind == spirv.Struct {
		return t.members[i], t.starts[i]
	}
	return t.elem, i * len(t.elem.leaves)
}

func sum(a, b int) int     { return int(min(int64(a)+int64(b), hugeSize)) }
func product(a, b int) int { return int(min(int64(a)*int64(b), hugeSize)) }

func packedSize(t numeric.Type) int { return max(t.Width()/8, 4) }

func (s *Shader) shape(t *spirv.Type) *shape { return s.shapes[s.index(t.ID)] }

// buildShapes specializes every type of the module.
func (s *Shader) buildShapes(constants *evaluator) {
	s.shapes = make([]*shape, len(s.module.Instructions))
	for i := range s.module.Instructions {
		in := &s.module.Instructions[i]
		id := in.Result
		if in.Op == grammar.OpTypeForwardPointer {
			id = in.ID(0)
		}
		t := s.module.Type(id)
		switch {
		case t == nil:
		case t.ID != id:
			s.refuse(in, "the pointer type is not declared")
		case s.shape(t) == nil:
			s.shapes[s.index(id)] = s.newShape(t, constants)
		case t.Kind == spirv.Pointer: // declared forward, and its target is known only now
			s.shape(t).unsupported = cmp.Or(s.shape(t).unsupported, s.targetUnsupported(t))
		}
	}
}

// targetUnsupported names what cannot run in the target of a pointer, if that has been declared.
func (s *Shader) targetUnsupported(pointer *spirv.Type) string {
	target := s.shape(pointer.Elem)
	if target != nil {
		return target.unsupported
	}
	return ""
}

// The words of a pointer or handle that is kept as a value.
const (
	handleWords  = 2 // the number of its Use, and the index of its descriptor
	pointerWords = 3 // the same, and an offset
)

func (s *Shader) newShape(t *spirv.Type, constants *evaluator) *shape {
	made := &shape{Type: t}
	switch t.Kind {
	case spirv.Bool, spirv.Int, spirv.Float:
		made.addScalars(numeric.TypeOf(t), 1)
	case spirv.Image, spirv.Sampler:
		made.addScalars(numeric.Int32, handleWords)
		made.handles = true
	case spirv.SampledImage:
		made.addScalars(numeric.Int32, 2*handleWords)
		made.include(s.shape(t.Elem))
		made.handles = true
	case spirv.Pointer:
		if made.isAddress() {
			made.addScalars(numeric.Int64, 1)
			made.addresses = true
			made.unsupported = s.targetUnsupported(t)
		} else {
			made.addScalars(numeric.Int32, pointerWords)
			made.include(s.shape(t.Elem))
			made.handles = true
		}
	case spirv.Vector, spirv.Matrix:
		made.repeat(s.shape(t.Elem), t.Len)
	case spirv.Array:
		made.repeat(s.shape(t.Elem), constants.count(t.LenID, "the length of an array"))
	case spirv.RuntimeArray:
		made.repeat(s.shape(t.Elem), 0)
		made.parts = hugeSize
	case spirv.Struct:
		for _, member := range t.Members {
			made.addMember(s.shape(member.Type))
		}
		made.parts = max(made.parts, 1)
	case spirv.Opaque:
		if t.Op == grammar.OpTypeCooperativeMatrixKHR {
			s.shapeCooperative(made, constants)
		} else {
			made.parts, made.unsupported = 1, describeOp(t.Op)
		}
	}
	made.unsupported = cmp.Or(made.unsupported, unsupportedInType(t))
	return made
}

func (t *shape) addScalars(typ numeric.Type, n int) {
	for range n {
		t.leaves = append(t.leaves, leaf{uint32(t.size), typ})
		t.size += packedSize(typ)
	}
	t.parts = n
}

func (t *shape) repeat(elem *shape, count int) {
	t.elem, t.count, t.contents = elem, count, elem.contents
	t.size, t.parts = product(elem.size, count), product(elem.parts, count)
	if !t.bulky() {
		t.leaves = make([]leaf, 0, t.parts)
		for i := range count {
			t.leaves = appendShifted(t.leaves, elem.leaves, i*elem.size)
		}
	}
}

func (t *shape) addMember(member *shape) {
	t.members = append(t.members, member)
	t.offsets = append(t.offsets, t.size)
	t.starts = append(t.starts, len(t.leaves))
	t.parts = sum(t.parts, member.parts)
	if t.bulky() {
		t.leaves = nil
	} else {
		t.leaves = appendShifted(t.leaves, member.leaves, t.size)
	}
	t.count++
	t.size = sum(t.size, member.size)
	t.include(member)
}

func appendShifted(to, leaves []leaf, by int) []leaf {
	for _, f := range leaves {
		to = append(to, leaf{f.offset + uint32(by), f.typ})
	}
	return to
}
