package toy

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spvrun/spvrun/texture"
)

type loader = func() (*texture.Texture, error)

// media finds copies of the site's textures near a toy. Nothing is downloaded.
type media struct {
	folder  string
	files   Files
	loaders map[request]loader
}

type request struct {
	source, kind     string
	flip, srgb, mips bool
}

func newMedia(toy string, files Files) *media {
	return &media{filepath.Dir(toy), files, map[request]loader{}}
}

// loader returns nil if there is no such file. Passes that ask alike share one texture.
func (m *media) loader(r request) loader {
	if _, known := m.loaders[r]; !known {
		m.loaders[r] = nil
		file := m.find(r.source)
		if file != "" && r.kind == "cubemap" {
			faces := siteFaces(file)
			for _, face := range faces[1:] {
				m.files.Note(face)
			}
		}
		if file != "" && r.kind != "video" && r.kind != "webcam" {
			m.loaders[r] = sync.OnceValues(func() (*texture.Texture, error) { return r.load(file, m.files) })
		}
	}
	return m.loaders[r]
}

// find looks for a path such as /media/a/x.jpg under the toy's folder, and then for x.jpg beside the toy.
func (m *media) find(source string) string {
	within := path.Clean("/" + strings.ReplaceAll(source, `\`, "/"))
	for _, name := range []string{within, path.Join("media", path.Base(within)), path.Base(within)} {
		file := filepath.Join(m.folder, filepath.FromSlash(name))
		info, err := os.Stat(file)
		if err != nil || info.Mode().IsRegular() {
			m.files.Note(file)
		}
		if err == nil && info.Mode().IsRegular() {
			return file
		}
	}
	return ""
}

func (r request) load(file string, files Files) (*texture.Texture, error) {
	options := texture.Options{Color: texture.Linear, Flip: r.flip, Mips: r.mips}
	if r.srgb {
		options.Color = texture.SRGB
	}
	switch r.kind {
	case "volume":
		return loadVolume(file, files)
	case "cubemap":
		faces := siteFaces(file)
		if r.flip {
			faces[2], faces[3] = faces[3], faces[2]
		}
		return texture.LoadCube(faces, options)
	}
	return texture.Load(file, options)
}

// siteFaces returns the files of a cube as the site names them: x.jpg, and then x_1.jpg to x_5.jpg.
func siteFaces(first string) [6]string {
	extension := filepath.Ext(first)
	faces := [6]string{first}
	for i := 1; i < len(faces); i++ {
		faces[i] = fmt.Sprintf("%s_%d%s", strings.TrimSuffix(first, extension), i, extension)
	}
	return faces
}

// loadVolume reads the site's .bin: a mark, three sizes, the number of channels, three more bytes, and the texels.
func loadVolume(file string, files Files) (*texture.Texture, error) {
	data, err := files.Read(file)
	if err != nil {
		return nil, err
	}
	var header struct {
		Mark                 [4]byte
		Width, Height, Depth uint32
		Channels, Layout     uint8
		Format               uint16
	}
	size, err := binary.Decode(data, binary.LittleEndian, &header)
	format := map[uint8]texture.Format{
		1: texture.R8, 2: texture.RG8, 3: texture.RGB8, 4: texture.RGBA8,
	}[header.Channels]
	texels := float64(header.Width) * float64(header.Height) * float64(header.Depth)
	if err != nil || string(header.Mark[:3]) != "BIN" || header.Format != 0 || format == 0 ||
		texels*float64(header.Channels) != float64(len(data)-size) {
		return nil, fmt.Errorf("%s is not one of Shadertoy's volumes of 8-bit texels", file)
	}
	shape := texture.Shape{
		Type: texture.Type3D, Width: int(header.Width), Height: int(header.Height), Depth: int(header.Depth),
	}
	volume, err := filled(format, shape, data[size:])
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return volume.WithMips()
}

func filled(format texture.Format, shape texture.Shape, texels []byte) (*texture.Texture, error) {
	t, err := texture.New(format, shape)
	if err != nil {
		return nil, err
	}
	return t, t.SetBytes(0, texels)
}

// Nothing returns what OpenGL reads where no texture is bound: opaque black.
func Nothing() (*texture.Texture, error) {
	return filled(texture.RGBA8, texture.Shape{Width: 1}, []byte{0, 0, 0, 255})
}

func zeros(isCube bool) loader {
	shape := texture.Shape{Width: 1}
	if isCube {
		shape.Type = texture.TypeCube
	}
	return func() (*texture.Texture, error) { return texture.New(texture.RGBA8, shape) }
}

// noKeys is the keyboard with nothing down, pressed or toggled.
func noKeys() (*texture.Texture, error) {
	return texture.New(texture.R8, texture.Shape{Width: 256, Height: 3})
}

// silence is a row of spectrum at zero, and a row of waveform at rest.
func silence() (*texture.Texture, error) {
	const width = 512
	texels := slices.Concat(make([]byte, width), bytes.Repeat([]byte{128}, width))
	return filled(texture.R8, texture.Shape{Width: width, Height: 2}, texels)
}
