package pipeline

import (
	"errors"
	"fmt"
	"sync"

	"github.com/spvrun/spvrun/internal/bind/binding"
	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/sampler"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/texture"
)

// Bindings hold the resources of one pipeline's shaders, as Vulkan's descriptor sets and push constants do.
//
// A slot is "SET:BINDING", or the name of a variable, its block or the block's only member, with "[i]" for an
// element of an array.
// What a shader does not use needs no binding, a sampler starts as the zero [sampler.State], and a storage
// buffer of fixed size starts as zeros. A new value, or a new resource of the same kind, compiles nothing.
//
// The first mistake is kept, and returned by [Bindings.Err] and by whatever runs with the bindings.
// They are safe for concurrent use.
type Bindings struct {
	mu    sync.Mutex
	table *binding.Table
	err   error
}

// A MissingBindingError says that a shader uses a variable, or reaches an element of an array, to which nothing
// is bound. It has the fields
//
//	Entry    *spirv.EntryPoint
//	Variable *spirv.Binding
//	Element  int // of an array of descriptors
type MissingBindingError = binding.MissingError

var errNoBindings = errors.New("the bindings are nil or were not made by a pipeline's NewBindings")

// use calls do with the table, unless a mistake has been made.
func (b *Bindings) use(do func(*binding.Table) error) (err error) {
	if b == nil || b.table == nil {
		return errNoBindings
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	defer guard(&err)
	if b.err != nil {
		return b.err
	}
	return do(b.table)
}

// change is use for calls whose error is kept.
func (b *Bindings) change(do func(*binding.Table) error) {
	_ = b.use(func(t *binding.Table) error {
		defer guard(&b.err)
		b.err = do(t)
		return nil
	})
}

// Err returns the first mistake that was made in filling b, or nil.
func (b *Bindings) Err() error { return b.use(func(*binding.Table) error { return nil }) }

// Texture binds a sampled image, storage image or input attachment.
func (b *Bindings) Texture(slot string, tex *texture.Texture) {
	b.change(func(t *binding.Table) error {
		if tex.Format() == 0 {
			return fmt.Errorf("the texture for %s is nil or empty", slot)
		}
		return t.SetImage(slot, (*layout.Image)(tex))
	})
}

// Sampler binds a sampler, or the sampler half of a combined one. An array without an index gets it in every element.
func (b *Bindings) Sampler(slot string, state sampler.State) {
	b.change(func(t *binding.Table) error { return t.SetSampler(slot, state) })
}

// Buffer binds a uniform or storage buffer. Shaders read and write data itself, not a copy.
func (b *Bindings) Buffer(slot string, data []byte) {
	b.change(func(t *binding.Table) error { return t.SetBuffer(slot, data) })
}

// TexelBuffer binds data as a row of texels.
func (b *Bindings) TexelBuffer(slot string, data []byte, format texture.Format) {
	b.change(func(t *binding.Table) error {
		layout, _ := formats.Lookup(uint32(format))
		return t.SetTexelBuffer(slot, data, layout)
	})
}

// Null binds Vulkan's null descriptor, which reads as zeros and drops writes.
func (b *Bindings) Null(slot string) {
	b.change(func(t *binding.Table) error { return t.SetNull(slot) })
}

// Push sets the push constants to a copy of data.
func (b *Bindings) Push(data []byte) {
	b.change(func(t *binding.Table) error { return t.SetPush(data) })
}

// Address lets shaders reach data through pointers, and returns the device address of its first byte.
func (b *Bindings) Address(data []byte) (address uint64) {
	b.change(func(t *binding.Table) (err error) {
		address, err = t.Address(data)
		return err
	})
	return address
}

// Set stores a Go value in a buffer or the push constants, laid out as the shader declares. The name is a
// slot, or a path such as "time", "light.dir" or "scene.lights[2].color". Setting a whole slot or a whole
// runtime array makes a new buffer, of the size that the value needs.
//
// Structs and maps fill structs by name, whatever the case of the letters; the tag `spv:"name"` renames a
// field. Slices and arrays, such as mathgl's vectors and matrices, fill the rest. What is never set is zero.
// Draws that a pass holds already keep the old value, unless the shader writes that buffer.
func (b *Bindings) Set(name string, value any) {
	b.change(func(t *binding.Table) error { return t.SetValue(name, value) })
}

// Get reads from a buffer into the Go value that target points to, by the rules of [Bindings.Set].
func (b *Bindings) Get(name string, target any) error {
	return b.use(func(t *binding.Table) error { return t.Value(name, target) })
}

// A Resource is what a slot holds.
type Resource struct {
	Variable *spirv.Binding
	Buffer   []byte
	Texture  *texture.Texture
}

// Lookup returns a slot's variable and what is bound to it. It fails if no shader declares the slot.
func (b *Bindings) Lookup(slot string) (r Resource, err error) {
	err = b.use(func(t *binding.Table) (err error) {
		var image *layout.Image
		r.Variable, r.Buffer, image, err = t.Lookup(slot)
		r.Texture = (*texture.Texture)(image)
		return err
	})
	return r, err
}

func (c *common) newBindings() *Bindings { return &Bindings{table: c.variables.NewTable()} }

// resolve freezes the resources of the first stages. Nil bindings have nothing bound.
func (c *common) resolve(b *Bindings, stages int) (*descriptor.Bindings, error) {
	return c.resolveWith(b, func(t *binding.Table) (*descriptor.Bindings, error) { return t.Resolve(stages) })
}

// resolveWith lets freeze change the table first, with no other goroutine in between.
func (c *common) resolveWith(
	b *Bindings, freeze func(*binding.Table) (*descriptor.Bindings, error),
) (bound *descriptor.Bindings, err error) {
	if b == nil {
		b = c.newBindings()
	}
	err = b.use(func(t *binding.Table) (err error) {
		if t.Interface() != c.variables {
			return errors.New("the bindings belong to another pipeline")
		}
		bound, err = freeze(t)
		return err
	})
	return bound, err
}
