package ktx

import (
	"encoding/binary"
	"fmt"

	"github.com/spvrun/spvrun/internal/base/ceil"
	"github.com/spvrun/spvrun/internal/base/unsupported"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/texture/internal/payload"
)

type header2 struct {
	VkFormat, TypeSize            uint32
	Extent                        extent
	Scheme                        uint32
	DFDOffset, DFDBytes           uint32
	MetadataOffset, MetadataBytes uint32
	GlobalOffset, GlobalBytes     uint64
}

type levelEntry struct{ Offset, Bytes, UncompressedBytes uint64 }

const (
	header2Bytes    = 80
	levelEntryBytes = 24
)

// The supercompression schemes.
const (
	schemeNone = iota
	schemeBasisLZ
	schemeZstd
	schemeZlib
)

var little = binary.LittleEndian

// Parse2 parses a KTX 2 file.
func Parse2(data []byte) (*payload.File, error) {
	h, err := readHeader[header2](data, little)
	if err != nil {
		return nil, err
	}
	if h.Scheme > schemeZlib {
		return nil, unsupported.Feature("supercompression scheme %d", h.Scheme)
	}
	f := &payload.File{Compression: [...]string{"", "BasisLZ", "zstd", "zlib"}[h.Scheme]}
	if f.Format, err = h.format(data); err != nil {
		return nil, err
	}
	if err := h.Extent.apply(f); err != nil {
		return nil, err
	}
	if h.Extent.Depth == 1 && h.Extent.Faces == 1 && h.Extent.Layers == 0 { // KTX 2 writers mean it
		f.Shape.Type = layout.Type3D
	}
	if err := f.Check(len(data)); err != nil {
		return nil, err
	}
	section, err := payload.Part(data, uint64(h.MetadataOffset), uint64(h.MetadataBytes), "the metadata")
	if err != nil {
		return nil, err
	}
	values := metadata(section, little)
	f.Orientation = orientation(values["ktxorientation"])
	f.Swizzle = values["ktxswizzle"]
	if f.Format.Layout.Depth || f.Format.Layout.Stencil { // "no effect on depth or stencil texture formats"
		f.Swizzle = ""
	}
	levels, err := h.levels(f, data)
	if err != nil {
		return nil, err
	}
	switch h.Scheme {
	case schemeNone:
		f.Levels = payload.Ready(levels)
	case schemeZstd:
		f.Levels = func() ([][]byte, error) { return expand(f, levels, payload.Unzstd) }
	case schemeZlib:
		f.Levels = func() ([][]byte, error) { return expand(f, levels, payload.Inflate) }
	case schemeBasisLZ:
		global, err := payload.Part(data, h.GlobalOffset, h.GlobalBytes, "the BasisLZ codebooks")
		if err != nil {
			return nil, err
		}
		_, video := values["ktxanimdata"]
		f.Levels = func() ([][]byte, error) { return decodeETC1S(f, levels, global, video) }
	}
	return f, nil
}

func (h header2) format(data []byte) (payload.Format, error) {
	if h.VkFormat == 0 {
		dfd, err := payload.Part(data, uint64(h.DFDOffset), uint64(h.DFDBytes), "the data format descriptor")
		if err != nil {
			return payload.Format{}, err
		}
		return basisFormat(dfd, h.Scheme)
	}
	format, err := payload.Vulkan(h.VkFormat)
	if err == nil && h.Scheme == schemeBasisLZ {
		err = fmt.Errorf("BasisLZ cannot hold %s", format.Name)
	}
	return format, err
}

// levels returns each level's bytes in the file, having checked that they can hold it.
func (h header2) levels(f *payload.File, data []byte) ([][]byte, error) {
	index, err := payload.Part(data, header2Bytes, uint64(f.Shape.Levels*levelEntryBytes), "the level index")
	if err != nil {
		return nil, err
	}
	levels := make([][]byte, f.Shape.Levels)
	for i := range levels {
		entry := index[i*levelEntryBytes:]
		levels[i], err = payload.Part(data, little.Uint64(entry), little.Uint64(entry[8:]), fmt.Sprintf("level %d", i))
		if err != nil {
			return nil, err
		}
		has, needs := int64(len(levels[i])), f.LayerBytes(i)*f.Shape.Layers
		if h.Scheme == schemeNone && isPadded(f, i, has) {
			levels[i], has = levels[i][:needs], int64(needs)
		}
		ratio := [...]int64{
			schemeNone: 1, schemeBasisLZ: 1 << 31, schemeZstd: payload.MaxZstdRatio, schemeZlib: payload.MaxZlibRatio,
		}[h.Scheme]
		if has*ratio < int64(needs) || h.Scheme == schemeNone && has != int64(needs) {
			return nil, fmt.Errorf("level %d has %d bytes, but in %s and %v it takes %d",
				i, has, f.Format.Name, f.Shape, needs)
		}
	}
	return levels, nil
}

// isPadded reports whether a level's length counts the padding after it, which libktx forgives.
// It must not be padding after each row, which would move the texels.
func isPadded(f *payload.File, level int, length int64) bool {
	width, _, _ := f.Shape.Size(level)
	row := f.Format.ImageBytes(width, 1)
	size := int64(f.LayerBytes(level) * f.Shape.Layers)
	mayPadRows := size > row && length == size/row*int64(ceil.Multiple(int(row), 4))
	return length > size && length < size+16 && !mayPadRows
}

func expand(f *payload.File, levels [][]byte, decompress func(dst, src []byte) error) ([][]byte, error) {
	expanded := make([][]byte, len(levels))
	for i, level := range levels {
		expanded[i] = layout.Alloc(f.LayerBytes(i) * f.Shape.Layers)
		if err := decompress(expanded[i], level); err != nil {
			return nil, fmt.Errorf("level %d: %w", i, err)
		}
	}
	return expanded, nil
}
