// Package layout holds the texels of images. It is the inner face of package
// texture: a *texture.Texture converts to a *store.Image and back for free.
//
//	image := (*store.Image)(tex)
package layout

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/spvrun/spvrun/internal/base/memlimit"
	"github.com/spvrun/spvrun/internal/image/formats"
)

// Spare is the least capacity behind each level, which vector loads may overrun.
// What lies there may belong to another level: never write it.
const Spare = 16

// Image is a view of texels that other images may share. Its shape and format never change.
type Image struct {
	shape   Shape
	layout  formats.Layout
	swizzle Swizzle
	levels  [][]byte
	memory  *memory
}

// memory is the state that all views of the same texels have in common.
type memory struct {
	version atomic.Uint64
	derived atomic.Pointer[sync.Map]
}

// New returns an image whose bytes are all zero.
func New(layout formats.Layout, shape Shape) (*Image, error) {
	shape, err := Complete(shape, layout.Bytes)
	if err != nil {
		return nil, err
	}
	if err := memlimit.Check(int64(allTexels(shape)) * int64(layout.Bytes)); err != nil {
		return nil, fmt.Errorf("image of %v: %w", shape, err)
	}
	levels := make([][]byte, shape.Levels)
	for i := range levels {
		levels[i] = Alloc(LevelTexels(shape, i) * layout.Bytes)
	}
	return Wrap(layout, shape, levels)
}

// Alloc returns n zero bytes with spare capacity behind them.
func Alloc(n int) []byte {
	data := make([]byte, n, n+Spare)
	preferHugePages(data)
	return data
}

// Wrap returns an image that takes over the given levels. It copies only those
// that lack spare capacity.
func Wrap(layout formats.Layout, shape Shape, levels [][]byte) (*Image, error) {
	shape, err := Complete(shape, layout.Bytes)
	if err != nil {
		return nil, err
	}
	if len(levels) != shape.Levels {
		return nil, fmt.Errorf("image of %v: given %d levels", shape, len(levels))
	}
	for i, data := range levels {
		if want := LevelTexels(shape, i) * layout.Bytes; len(data) != want {
			return nil, fmt.Errorf("%s image of %v: level %d takes %d bytes, but has %d", layout.Name, shape, i, want, len(data))
		}
		if cap(data)-len(data) < Spare {
			levels[i] = append(Alloc(len(data))[:0], data...)
		}
	}
	return &Image{shape, layout, Identity, levels, new(memory)}, nil
}

// Shape returns the shape, with every field filled in.
func (m *Image) Shape() Shape { return m.shape }

// Layout returns the format, narrowed to one aspect if the view chose one.
func (m *Image) Layout() formats.Layout { return m.layout }

// Swizzle returns the mapping that applies when the image is sampled.
func (m *Image) Swizzle() Swizzle { return m.swizzle }

// Level returns a level's texels, not a copy, tightly packed: layers, in each
// the samples as separate planes, then slices, then rows. After writing to
// them, call Changed.
func (m *Image) Level(level int) []byte { return m.levels[level] }

// Plane returns the part of Level that holds one sample of one layer.
func (m *Image) Plane(level, layer, sample int) []byte {
	w, h, d := m.shape.Size(level)
	size := w * h * d * m.layout.Bytes
	return m.levels[level][(layer*m.shape.Samples+sample)*size:][:size]
}

// Changed drops what was derived from the texels, through any view.
func (m *Image) Changed() {
	m.memory.derived.Store(nil)
	m.memory.version.Add(1)
}

// Version counts the calls of Changed, through any view.
func (m *Image) Version() uint64 { return m.memory.version.Load() }

// derivedKey tells apart views by the texels that they cover, so that equal
// views made at different times share what is derived.
type derivedKey[K comparable, V any] struct {
	first  *byte
	shape  Shape
	format uint32
	depth  bool
	key    K
}

// Derived returns what build makes of the image's texels, and keeps it under
// key until they change. Concurrent callers wait for one call of build.
// Views that differ only in their swizzle share entries.
func Derived[K comparable, V any](m *Image, key K, build func() V) V {
	cache := m.memory.derived.Load()
	for cache == nil {
		m.memory.derived.CompareAndSwap(nil, new(sync.Map))
		cache = m.memory.derived.Load()
	}
	full := derivedKey[K, V]{&m.levels[0][0], m.shape, m.layout.Number, m.layout.Depth, key}
	entry, ok := cache.Load(full)
	if !ok {
		entry, _ = cache.LoadOrStore(full, sync.OnceValue(build))
	}
	return entry.(func() V)()
}
