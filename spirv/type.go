package spirv

import (
	"fmt"

	"github.com/spvrun/spvrun/internal/shader/grammar"
)

// TypeKind is the kind of a type.
type TypeKind uint8

// The kinds of type. Opaque is any other, such as a cooperative matrix; Type.Op tells which.
const (
	Opaque TypeKind = iota
	Void
	Bool
	Int
	Float
	Vector
	Matrix
	Array
	RuntimeArray
	Struct
	Pointer
	Func
	Image
	Sampler
	SampledImage
)

// Type is a resolved type. Only pointers to physical storage buffers can form a cycle.
type Type struct {
	Kind   TypeKind
	Op     grammar.Op
	ID     ID
	Name   string // of a struct, if it has one
	Width  int    // in bits, of an Int or Float
	Signed bool
	// Elem is the component of a Vector, the column of a Matrix, the element of an array, the target of a Pointer,
	// the result of a Func, the texel component of an Image or the image of a SampledImage.
	Elem *Type
	// Len counts components, columns or elements. For an Array sized by specialization, it is the default,
	// or zero where that is not plain integer arithmetic.
	Len         int
	LenID       ID  // the constant that sizes an Array
	Stride      int // ArrayStride; zero if there is none
	Storage     grammar.StorageClass
	Members     []Member
	Params      []*Type
	Image       ImageType // of an Image, and of a SampledImage too
	Decorations Decorations

	depth, parts int // the height and size of the type, written out as a tree
}

// Member is a member of a struct.
type Member struct {
	Name         string // empty if it has none
	Type         *Type
	Offset       int // zero if there is none
	MatrixStride int
	RowMajor     bool
	Decorations  Decorations
}

// ImageType holds the operands of OpTypeImage.
type ImageType struct {
	Dim          grammar.Dim
	Depth        bool // declared to be a depth image
	Arrayed      bool
	Multisampled bool
	Storage      bool // used without a sampler
	Format       grammar.ImageFormat
}

// Scalar returns the component type of a vector or matrix, and otherwise t itself.
func (t *Type) Scalar() *Type {
	for t.Kind == Vector || t.Kind == Matrix {
		t = t.Elem
	}
	return t
}

// Innermost returns the element type of an array of any rank, and otherwise t itself.
func (t *Type) Innermost() *Type {
	for t.Kind == Array || t.Kind == RuntimeArray {
		t = t.Elem
	}
	return t
}

// String spells the type much as WGSL does: f32, vec3<u32>, array<Light, 4>.
func (t *Type) String() string {
	switch t.Kind {
	case Void:
		return "void"
	case Bool:
		return "bool"
	case Int:
		if t.Signed {
			return fmt.Sprint("i", t.Width)
		}
		return fmt.Sprint("u", t.Width)
	case Float:
		return fmt.Sprint("f", t.Width)
	case Vector:
		return fmt.Sprintf("vec%d<%v>", t.Len, t.Elem)
	case Matrix:
		return fmt.Sprintf("mat%dx%d<%v>", t.Len, t.Elem.Len, t.Scalar())
	case Array:
		return fmt.Sprintf("array<%v, %d>", t.Elem, t.Len)
	case RuntimeArray:
		return fmt.Sprintf("array<%v>", t.Elem)
	case Struct:
		if t.Name != "" {
			return t.Name
		}
		return "struct"
	case Pointer:
		return fmt.Sprintf("ptr<%v, %v>", t.Storage, t.Elem)
	case Func:
		return "function"
	case Image:
		return t.imageString()
	case Sampler:
		return "sampler"
	case SampledImage:
		return "sampler" + t.Image.shape() + "<" + t.Elem.Elem.String() + ">"
	}
	return t.Op.String()
}

func (t *Type) imageString() string {
	switch {
	case !t.Image.Storage:
		return fmt.Sprintf("texture%s<%v>", t.Image.shape(), t.Elem)
	case t.Image.Format == grammar.ImageFormatUnknown:
		return fmt.Sprintf("image%s<%v>", t.Image.shape(), t.Elem)
	}
	return fmt.Sprintf("image%s<%v>", t.Image.shape(), t.Image.Format)
}

func (i ImageType) shape() string {
	s := i.Dim.String()
	if i.Multisampled {
		s += "MS"
	}
	if i.Arrayed {
		s += "Array"
	}
	return s
}
