// Package ktx reads KTX 1 and KTX 2 files, and writes KTX 2.
package ktx

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"github.com/spvrun/spvrun/internal/base/ceil"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/texture/internal/payload"
)

// The first bytes of each version's files.
const (
	Magic1 = "\xabKTX 11\xbb\r\n\x1a\n"
	Magic2 = "\xabKTX 20\xbb\r\n\x1a\n"
)

// extent is the run of header fields that both versions share. A height, depth
// or layer count of 0 means that there is no such axis.
type extent struct{ Width, Height, Depth, Layers, Faces, Levels uint32 }

func (e extent) apply(f *payload.File) error {
	switch {
	case e.Faces != 1 && e.Faces != 6:
		return fmt.Errorf("the header gives %d faces, but a texture has 1 or 6", e.Faces)
	case e.Width == 0:
		return errors.New("the header gives a width of 0")
	}
	types := [2]layout.Type{layout.Type2D, layout.Type2DArray}
	switch {
	case e.Faces == 6:
		types = [2]layout.Type{layout.TypeCube, layout.TypeCubeArray}
	case e.Depth > 1: // common tools write 1 for a flat image
		types = [2]layout.Type{layout.Type3D, layout.Type3D}
	case e.Height == 0:
		types = [2]layout.Type{layout.Type1D, layout.Type1DArray}
	}
	f.Shape = layout.Shape{
		Type:  types[min(e.Layers, 1)],
		Width: payload.Count(e.Width), Height: payload.Count(e.Height), Depth: payload.Count(e.Depth),
		Layers: int(min(max(e.Layers, 1), 1<<24) * e.Faces), Levels: payload.Count(e.Levels),
	}
	f.WantsMips = e.Levels == 0
	return nil
}

// metadata returns the values of a key/value section by lower-case key, since
// writers differ in case. A damaged entry ends the list; texels do not depend on it.
func metadata(section []byte, order binary.ByteOrder) map[string]string {
	values := map[string]string{}
	for len(section) >= 4 {
		size := order.Uint32(section)
		section = section[4:]
		if uint64(size) > uint64(len(section)) {
			break
		}
		key, value, _ := bytes.Cut(section[:size], []byte{0})
		name := strings.ToLower(string(key))
		if strings.HasPrefix(name, "ktx") {
			values[name] = string(bytes.TrimRight(value, "\x00"))
		}
		section = section[min(ceil.Multiple(int(size), 4), len(section)):]
	}
	return values
}

// orientation keeps the letters of "rd" or "S=r,T=d" that give a direction.
func orientation(value string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("rlduio", r) {
			return r
		}
		return -1
	}, value)
}

// readHeader decodes the fixed-size header that follows the magic bytes.
func readHeader[H header1 | header2](data []byte, order binary.ByteOrder) (H, error) {
	var h H
	part, err := payload.Part(data, uint64(len(Magic1)), uint64(binary.Size(h)), "the header")
	if err == nil {
		_, err = binary.Decode(part, order, &h)
	}
	return h, err
}
