package exr

import (
	"bytes"
	"math"

	"github.com/klauspost/compress/zlib"

	"github.com/spvrun/spvrun/internal/base/ceil"
	"github.com/spvrun/spvrun/internal/base/workers"
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
)

// Layout returns the format in which to hand an image of the given one to Encode, so that nothing is lost.
func Layout(from formats.Layout) formats.Layout {
	layout, _ := formats.Named(typeOf(from).rgbaFormat())
	return layout
}

func typeOf(l formats.Layout) sampleType {
	switch {
	case l.Kind() == formats.UInt:
		return uintSample
	case l.Kind().IsFloat() && l.Channels[0].Bits <= 16:
		return halfSample
	}
	return floatSample
}

// Encode returns the parts of a ZIP-compressed file that holds a 2D image in a format from Layout.
func Encode(m *layout.Image) ([][]byte, error) {
	s, kind := m.Shape(), typeOf(m.Layout())
	step, pitch := methods[zipMethod].lines, s.Width*m.Layout().Bytes
	parts := make([][]byte, 1+ceil.Div(s.Height, step))
	err := workers.Each(len(parts)-1, func(w *chunkWriter, i int) (err error) {
		rows := m.Level(0)[i*step*pitch : min((i+1)*step, s.Height)*pitch]
		parts[1+i], err = w.encode(rows, pitch, kind.bytes(), i*step)
		return err
	})
	head := encodeHeader(s, kind)
	at := len(head) + 8*(len(parts)-1)
	for _, part := range parts[1:] {
		head, at = little.AppendUint64(head, uint64(at)), at+len(part)
	}
	parts[0] = head
	return parts, err
}

func encodeHeader(s layout.Shape, kind sampleType) []byte {
	var channels []byte
	for _, name := range []byte("ABGR") {
		channels = appendWords(append(channels, name, 0), uint32(kind), 0, 1, 1)
	}
	window := appendWords(nil, 0, 0, uint32(s.Width-1), uint32(s.Height-1))
	one := appendWords(nil, math.Float32bits(1))
	head := appendWords([]byte(Magic), 2)
	for _, a := range []struct {
		name, kind string
		value      []byte
	}{
		{"channels", "chlist", append(channels, 0)},
		{"compression", "compression", []byte{zipMethod}},
		{"dataWindow", "box2i", window},
		{"displayWindow", "box2i", window},
		{"lineOrder", "lineOrder", []byte{0}},
		{"pixelAspectRatio", "float", one},
		{"screenWindowCenter", "v2f", make([]byte, 8)},
		{"screenWindowWidth", "float", one},
	} {
		head = append(appendWords(append(head, a.name+"\x00"+a.kind+"\x00"...), uint32(len(a.value))), a.value...)
	}
	return append(head, 0)
}

func appendWords(out []byte, words ...uint32) []byte {
	for _, word := range words {
		out = little.AppendUint32(out, word)
	}
	return out
}

type chunkWriter struct {
	lines, packed []byte
	compressed    bytes.Buffer
	zlib          *zlib.Writer
}

// encode returns the chunk for some rows of RGBA texels, from row y on.
func (w *chunkWriter) encode(rows []byte, pitch, sampleBytes, y int) (chunk []byte, err error) {
	w.lines = w.lines[:0]
	for row := 0; row < len(rows); row += pitch {
		for c := 3; c >= 0; c-- { // channels go in the order of their names
			for at := row + c*sampleBytes; at < row+pitch; at += 4 * sampleBytes {
				w.lines = append(w.lines, rows[at:at+sampleBytes]...)
			}
		}
	}
	predict(resize(&w.packed, len(rows)), w.lines)
	if w.zlib == nil {
		if w.zlib, err = zlib.NewWriterLevel(nil, 2); err != nil {
			return nil, err
		}
	}
	w.compressed.Reset()
	w.zlib.Reset(&w.compressed)
	if _, err = w.zlib.Write(w.packed); err == nil {
		err = w.zlib.Close()
	}
	data := w.compressed.Bytes()
	if len(data) >= len(w.lines) {
		data = w.lines
	}
	return append(appendWords(nil, uint32(y), uint32(len(data))), data...), err
}
