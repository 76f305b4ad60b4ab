package texture

import (
	"bytes"
	"errors"
	"fmt"
	"image/jpeg"
	"image/png"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
	"golang.org/x/image/webp"

	"github.com/spvrun/spvrun/internal/base/unsupported"
	"github.com/spvrun/spvrun/texture/internal/dds"
	"github.com/spvrun/spvrun/texture/internal/exr"
	"github.com/spvrun/spvrun/texture/internal/fastpng"
	"github.com/spvrun/spvrun/texture/internal/ktx"
	"github.com/spvrun/spvrun/texture/internal/payload"
	"github.com/spvrun/spvrun/texture/internal/picture"
	"github.com/spvrun/spvrun/texture/internal/radiance"
)

// container is a kind of file, known by the bytes at a place near its start.
type container struct {
	name  string
	at    int
	magic string
	parse func(data []byte) (*payload.File, error) // nil for a kind that is only refused by name
}

var (
	pngCodec  = picture.Codec{Config: png.DecodeConfig, Decode: png.Decode, MaxPixelsPerByte: 8 * payload.MaxZlibRatio}
	jpegCodec = picture.Codec{Config: jpeg.DecodeConfig, Decode: jpeg.Decode, MaxPixelsPerByte: 8 * 64}
	webpCodec = picture.Codec{Config: webp.DecodeConfig, Decode: picture.DecodeWebP}
	bmpCodec  = picture.Codec{Config: bmp.DecodeConfig, Decode: bmp.Decode, MaxPixelsPerByte: 8}
	tiffCodec = picture.Codec{Config: tiff.DecodeConfig, Decode: tiff.Decode, MaxPixelsPerByte: 1 << 15}
)

var containers = [...]container{
	{"KTX 1", 0, ktx.Magic1, ktx.Parse1},
	{"KTX 2", 0, ktx.Magic2, ktx.Parse2},
	{"DDS", 0, dds.Magic, dds.Parse},
	{"OpenEXR", 0, exr.Magic, exr.Parse},
	{"Radiance HDR", 0, radiance.Magic, radiance.Parse},
	{"PNG", 0, fastpng.Magic, pngCodec.Parse},
	{"JPEG", 0, "\xff\xd8\xff", jpegCodec.Parse},
	{"WebP", 8, "WEBP", webpCodec.Parse},
	{"BMP", 0, "BM", bmpCodec.Parse},
	{"TIFF", 0, "II*\x00", tiffCodec.Parse},
	{"TIFF", 0, "MM\x00*", tiffCodec.Parse},
	{"GIF", 0, "GIF8", nil},
	{"Photoshop", 0, "8BPS", nil},
	{"PVR", 0, "PVR\x03", nil},
	{"raw ASTC (.astc)", 0, "\x13\xab\xa1\x5c", nil},
	{"raw Basis Universal (.basis)", 0, "sB\x13\x00", nil},
	{"AVIF or HEIF", 4, "ftyp", nil},
}

const readable = "KTX 1, KTX 2, DDS, OpenEXR, Radiance HDR, PNG, JPEG, WebP, BMP and TIFF"

func findContainer(data []byte) (container, bool) {
	for _, c := range &containers {
		if len(data) > c.at && bytes.HasPrefix(data[c.at:], []byte(c.magic)) {
			return c, true
		}
	}
	return container{}, false
}

// parse reads a file's header, and leaves its texels for later.
func parse(data []byte) (*payload.File, error) {
	c, ok := findContainer(data)
	switch {
	case len(data) == 0:
		return nil, errors.New("the file is empty")
	case bytes.HasPrefix(data, []byte("version https://git-lfs")):
		return nil, errors.New("this is a Git LFS pointer, not the image; run git lfs pull")
	case !ok:
		return nil, fmt.Errorf("not an image of a known kind (it starts with %q); those are %s",
			data[:min(len(data), 12)], readable)
	case c.parse == nil:
		return nil, fmt.Errorf("%w, only %s", unsupported.Feature("the file format %s", c.name), readable)
	}
	f, err := c.parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.name, err)
	}
	f.Container = c.name
	return f, nil
}

// Detect reports whether data starts like an image file.
func Detect(data []byte) bool {
	_, ok := findContainer(data)
	return ok
}

// Info describes a texture as its file stores it.
type Info struct {
	Container   string // such as "KTX 2"
	Format      string // the file's own, such as BC7_SRGB_BLOCK
	Decoded     Format // the format of the loaded texture
	Shape       Shape
	Compression string // on top of Format, such as "zstd", or ""
	Swizzle     string // such as "rrr1", or ""
	// Orientation says where x, y and z grow: right or left, down or up, in or
	// out, as in "rd". It is "" if the file does not say. Loading never flips.
	Orientation string
	WantsMips   bool // the file has one level, and asks for the rest to be generated
}

// Inspect describes an image file without decoding its texels.
func Inspect(path string) (Info, error) {
	f, err := withFile(path, parse)
	if err != nil {
		return Info{}, err
	}
	return Info{
		f.Container, f.Format.Name, Format(f.Format.Layout.Number), f.Shape, f.Compression, f.Swizzle,
		f.Orientation, f.WantsMips,
	}, nil
}
