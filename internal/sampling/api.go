// Package sampling builds the image operations of shaders as lane code, and prepares the memory that they read.
//
// A program depends on the keys of its images and samplers alone. Declare each descriptor with its keys, build
// operations on its elements, and afterwards bind any image or sampler that has the same key.
package sampling

import (
	"github.com/spvrun/spvrun/internal/ir"
	"github.com/spvrun/spvrun/internal/store"
	"github.com/spvrun/spvrun/internal/texel"
	"github.com/spvrun/spvrun/sampler"
)

// An ImageKey is what a program must know of an image or texel buffer when it is built. It is comparable.
type ImageKey struct{ format uint32 }

// ImageKeyOf returns the key of an image view.
func ImageKeyOf(image *store.Image) ImageKey { panic("soon") }

// BufferKeyOf returns the key of a texel buffer.
func BufferKeyOf(layout texel.Layout) ImageKey { panic("soon") }

// Layout returns the format that shaders see.
func (k ImageKey) Layout() texel.Layout { panic("soon") }

// A SamplerKey is what a program must know of a sampler when it is built. It is comparable.
type SamplerKey struct{ mag sampler.Filter }

// SamplerKeyOf returns the key of a valid sampler.
func SamplerKeyOf(s sampler.State) SamplerKey { panic("soon") }

// A Binding is the memory for one slot of a machine. It serves any number of machines, until the image changes.
type Binding struct {
	Slot int
	Data []byte
}

// Images is one image descriptor of a program, or an array of them.
type Images struct{}

// DeclareImages declares an element for each key. The keys may differ. Storage images may be written.
func DeclareImages(b *ir.Builder, keys []ImageKey, storage bool) *Images { panic("soon") }

// At returns an element, or the last one if index is past the end. Each lane may have its own index.
func (a *Images) At(index ir.Int) Image { panic("soon") }

// Bindings appends the memory that makes image an element. Call it when the program is complete: it prepares
// the copies that the program's operations need, if the image has not cached them, as an upload to a GPU would.
// After a run that wrote to a storage image, call its Changed.
func (a *Images) Bindings(to []Binding, element int, image *store.Image) []Binding { panic("soon") }

// BufferBindings appends the memory that makes data an element of texel buffers.
func (a *Images) BufferBindings(to []Binding, element int, data []byte) []Binding { panic("soon") }

// Samplers is one sampler descriptor of a program, or an array of them.
type Samplers struct{}

// DeclareSamplers declares an element for each key. The keys may differ.
func DeclareSamplers(b *ir.Builder, keys []SamplerKey) *Samplers { panic("soon") }

// At returns an element, or the last one if index is past the end. Each lane may have its own index.
func (a *Samplers) At(index ir.Int) Sampler { panic("soon") }

// Bindings appends the memory that makes s an element.
func (a *Samplers) Bindings(to []Binding, element int, s sampler.State) []Binding { panic("soon") }

// An Image is an element of Images.
type Image struct {
	Of    *Images
	Index ir.Int
}

// A Sampler is an element of Samplers.
type Sampler struct {
	Of    *Samplers
	Index ir.Int
}

// A Texel is red, green, blue and alpha: floats, or integers if the format has them.
// A 64-bit format gives the low and the high word of red.
type Texel = [4]ir.Value

// A Lookup holds the operands of a filtering instruction. Those that it lacks stay zero.
type Lookup struct {
	// Coord is the instruction's whole coordinate: the axes, and then the layer or the projective divisor.
	Coord      []ir.Float
	Projective bool
	// Dref makes it a depth comparison, whose result is the first channel.
	Dref ir.Float
	// With neither Lod nor Dx and Dy, the level of detail comes from differences within the quad.
	Lod, Bias, MinLod ir.Float
	Dx, Dy            []ir.Float
	// Offset moves the lookup by whole texels. It need not be constant.
	Offset []ir.Int
	// Offsets gives each of a gather's four texels an offset of its own.
	Offsets [][]ir.Int
	// Trace, if set, is called while building, for each texel, at a place where just the lanes that use it are active.
	Trace func(Tap)
}

// A Tap is one texel of a lookup.
type Tap struct {
	Lod                ir.Float // after bias and clamps
	Level, Layer, Face ir.Int   // Face is unset unless the image is a cube
	Position           []ir.Int // after wrapping; -1 or the size means the border, or a cube's next face
	Texel              Texel    // before any depth comparison
	Integer            bool     // whether Texel holds integers
	Weight             ir.Float
}

// Sample filters the image.
func (m Image) Sample(s Sampler, l Lookup) Texel { panic("soon") }

// Gather returns one channel, or the depth comparison, of the four texels that a linear filter would read.
func (m Image) Gather(s Sampler, l Lookup, channel int) Texel { panic("soon") }

// QueryLod returns the level that an implicit lookup would read, and its level of detail before clamps.
func (m Image) QueryLod(s Sampler, coord []ir.Float) (level, lod ir.Float) { panic("soon") }

// An Address names one texel. Operands that the instruction lacks stay zero.
type Address struct {
	// Coord is the axes and then the layer. For a cube it is x, y, and 6 × layer + face.
	Coord         []ir.Int
	Offset        []ir.Int
	Level, Sample ir.Int
}

// Fetch reads one texel of a sampled image, storage image, input attachment or texel buffer.
// Out of range it gives zeros.
func (m Image) Fetch(at Address) Texel { panic("soon") }

// Write stores one texel of a storage image or texel buffer, in the active lanes where at is in range.
// Unset channels are zero.
func (m Image) Write(at Address, value Texel) { panic("soon") }

// WithTexel runs body, for atomics, in the active lanes where at is in range. It may build body several times.
func (m Image) WithTexel(at Address, body func(memory ir.Region, offset ir.Int)) { panic("soon") }

// InRange reports whether the image has a texel at the address.
func (m Image) InRange(at Address) ir.Bool { panic("soon") }

// Size returns the extent of a level (which may be unset) along each axis and then, for an array, the
// number of layers or cubes. What is left of the three is zero.
func (m Image) Size(level ir.Int) [3]ir.Int { panic("soon") }

// Levels returns the number of mip levels.
func (m Image) Levels() ir.Int { panic("soon") }

// Samples returns the number of samples in a texel.
func (m Image) Samples() ir.Int { panic("soon") }
