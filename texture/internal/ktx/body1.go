package ktx

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/spvrun/spvrun/internal/base/ceil"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/texture/internal/payload"
)

// padding says what a writer of KTX 1 rounds up to four bytes. Levels always are.
type padding uint8

const (
	paddedRows   padding = iota // as the specification asks
	paddedLayers                // each layer or face, as gli does
	unpadded
)

// body is what follows the metadata of a KTX 1 file: for each level, a size field and its texels.
type body struct {
	*payload.File
	data  []byte
	order binary.ByteOrder
}

// storedLevel is where a level's rows are. A row is of texels or of blocks.
type storedLevel struct {
	data                 []byte
	rows, rowBytes       int // in one layer
	rowPitch, layerPitch int64
	claimed              int64 // by the size field
	layers               int64
	claimsPerFace        bool // the field may cover one face
}

// explains reports whether the size field fits layers of the given size.
func (l storedLevel) explains(layer int64) bool {
	return l.claimed == layer*l.layers || l.claimsPerFace && l.claimed == layer
}

func (l storedLevel) exact() bool { return l.explains(l.layerPitch) }

// plausible also accepts a size field that leaves the padding out.
func (l storedLevel) plausible() bool {
	return l.exact() || l.explains(int64(l.rows)*int64(l.rowBytes))
}

// A reading is the levels that a file has if it is padded in one way.
type reading struct {
	levels []storedLevel // up to the one that the file ends in
	spare  int           // bytes after the last level
	err    error
}

// locate finds the levels. Writers get both the padding and the size fields wrong, so it takes the padding that
// best explains the fields and the size of the file.
func (b body) locate() ([]storedLevel, error) {
	readings := []reading{b.read(paddedRows), b.read(paddedLayers), b.read(unpadded)}
	fieldsMeanNothing := !slices.ContainsFunc(readings, func(r reading) bool {
		return len(r.levels) > 0 && r.levels[0].plausible()
	})
	for _, fits := range []func(reading) bool{
		func(r reading) bool { return r.spare == 0 && (fieldsMeanNothing || r.all(storedLevel.plausible)) },
		func(r reading) bool { return r.all(storedLevel.exact) },
		func(r reading) bool { return r.all(storedLevel.plausible) },
	} {
		for _, r := range readings {
			if r.err == nil && fits(r) {
				return r.levels, nil
			}
		}
	}
	for i, l := range readings[paddedRows].levels {
		if !l.plausible() {
			return nil, fmt.Errorf("level %d claims %d bytes, but in %s and %v each layer or face takes %d",
				i, l.claimed, b.Format.Name, b.Shape, l.layerPitch)
		}
	}
	return nil, readings[paddedRows].err
}

func (r reading) all(holds func(storedLevel) bool) bool {
	return !slices.ContainsFunc(r.levels, func(l storedLevel) bool { return !holds(l) })
}

func (b body) read(p padding) (r reading) {
	rest := b.data
	for level := range b.Shape.Levels {
		if len(rest) < 4 {
			r.err = fmt.Errorf("truncated: the file ends before level %d", level)
			return r
		}
		l := b.measure(level, p)
		l.claimed, rest = int64(b.order.Uint32(rest)), rest[4:]
		size := l.layerPitch * l.layers
		if size > int64(len(rest)) {
			r.err = fmt.Errorf("truncated: level %d takes %d bytes, but only %d are left", level, size, len(rest))
			r.levels = append(r.levels, l)
			return r
		}
		l.data = rest[:size]
		rest = rest[min(ceil.Multiple(int(size), 4), len(rest)):]
		r.levels = append(r.levels, l)
	}
	r.spare = len(rest)
	return r
}

func (b body) measure(level int, p padding) storedLevel {
	width, _, _ := b.Shape.Size(level)
	l := storedLevel{
		rowBytes:      int(b.Format.ImageBytes(width, 1)),
		layers:        int64(b.Shape.Layers),
		claimsPerFace: b.Shape.Type.IsCube(),
	}
	l.rows = b.LayerBytes(level) / l.rowBytes
	l.rowPitch = int64(l.rowBytes)
	if p == paddedRows {
		l.rowPitch += -l.rowPitch & 3
	}
	l.layerPitch = l.rowPitch * int64(l.rows)
	if p == paddedLayers {
		l.layerPitch += -l.layerPitch & 3
	}
	return l
}

// pack returns the texels without padding.
func (l storedLevel) pack() []byte {
	size := l.rows * l.rowBytes * int(l.layers)
	if size == len(l.data) {
		return l.data
	}
	packed := layout.Alloc(size)[:0]
	for layer := range slices.Chunk(l.data, int(l.layerPitch)) {
		for row := range l.rows {
			packed = append(packed, layer[row*int(l.rowPitch):][:l.rowBytes]...)
		}
	}
	return packed
}
