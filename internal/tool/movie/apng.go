package movie

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"slices"

	"github.com/spvrun/spvrun/texture"
)

const pngMagic = "\x89PNG\r\n\x1a\n"

var big = binary.BigEndian

// An apng is an animated PNG: the compressed data of each frame's own PNG, in other chunks.
type apng struct {
	fps      float64
	header   []byte // of IHDR
	chunks   [][]byte
	frames   uint32
	sequence uint32
}

func chunk(kind string, data ...[]byte) []byte {
	body := slices.Concat(append([][]byte{[]byte(kind)}, data...)...)
	length := big.AppendUint32(nil, uint32(len(body)-len(kind)))
	return slices.Concat(length, body, big.AppendUint32(nil, crc32.ChecksumIEEE(body)))
}

func (a *apng) nextNumber() []byte {
	a.sequence++
	return big.AppendUint32(nil, a.sequence-1)
}

func (a *apng) Add(frame *texture.Texture) error {
	parts, err := frame.Encode(".png")
	if err != nil {
		return err
	}
	var compressed []byte
	for rest := slices.Concat(parts...)[len(pngMagic):]; len(rest) > 0; {
		data := rest[8 : 8+big.Uint32(rest)]
		switch string(rest[4:8]) {
		case "IHDR":
			a.header = slices.Clone(data)
		case "IDAT":
			compressed = append(compressed, data...)
		}
		rest = rest[12+len(data):]
	}
	frames, seconds := fraction(a.fps)
	size, origin, replace := a.header[:8], make([]byte, 8), []byte{0, 0}
	delay := big.AppendUint16(big.AppendUint16(nil, uint16(seconds)), uint16(frames))
	a.chunks = append(a.chunks, chunk("fcTL", a.nextNumber(), size, origin, delay, replace))
	if a.frames == 0 { // which readers of plain PNG show too
		a.chunks = append(a.chunks, chunk("IDAT", compressed))
	} else {
		a.chunks = append(a.chunks, chunk("fdAT", a.nextNumber(), compressed))
	}
	a.frames++
	return nil
}

func (a *apng) Finish() ([][]byte, error) {
	if a.frames == 0 {
		return nil, errors.New("there are no frames")
	}
	forever := make([]byte, 4)
	head := [][]byte{[]byte(pngMagic), chunk("IHDR", a.header), chunk("acTL", big.AppendUint32(nil, a.frames), forever)}
	return slices.Concat(head, a.chunks, [][]byte{chunk("IEND")}), nil
}
