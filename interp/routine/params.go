package routine

import (
	"slices"
	"unsafe"

	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
)

// Params is a region that holds one T, a struct of 32-bit numbers. A program names a parameter by the
// address of its field in Fields:
//
//	width := params.Int(&params.Fields.width)
type Params[T any] struct {
	Fields *T
	region ir.Region
}

// NewParams declares the region.
func NewParams[T any](b *ir.Builder) Params[T] {
	fields := new(T)
	return Params[T]{fields, b.NewRegion(ir.RegionInfo{ReadOnly: true, MinSize: int(unsafe.Sizeof(*fields))})}
}

// Int reads an integer field.
func (p Params[T]) Int(field *int32) ir.Int { return p.load(unsafe.Pointer(field)) }

// Float reads a float field.
func (p Params[T]) Float(field *float32) ir.Float { return p.load(unsafe.Pointer(field)).AsFloat() }

// FloatAfter reads the float that lies some bytes after a field, as in a later element of an array.
func (p Params[T]) FloatAfter(field *float32, bytes ir.Int) ir.Float {
	return p.region.Load(bytes.AddConst(int32(p.offset(unsafe.Pointer(field))))).AsFloat()
}

func (p Params[T]) load(field unsafe.Pointer) ir.Int { return p.region.LoadAt(p.offset(field)) }

func (p Params[T]) offset(field unsafe.Pointer) int {
	return int(uintptr(field) - uintptr(unsafe.Pointer(p.Fields)))
}

// Slot returns what to keep of p once the program is built.
func (p Params[T]) Slot() ParamSlot[T] { return ParamSlot[T](p.region.Slot()) }

// A ParamSlot is the slot of a Params.
type ParamSlot[T any] int

// Bind gives a machine its parameters. It reads them anew at each run.
func (s ParamSlot[T]) Bind(m *interp.Machine, values *T) {
	m.Bind(int(s), interp.Bytes(unsafe.Slice(values, 1)))
}

// EachLane returns a constant that differs between lanes: the words in turn, of which there are 1, 2, 4, 8 or 16.
func EachLane(b *ir.Builder, words ...uint32) ir.Int {
	return b.NewTable(slices.Repeat(words, 16/len(words))).LoadSpan(b.Int(0), 16)
}
