// Package exr reads flat OpenEXR images, in scanlines or tiles, and writes them in scanlines.
package exr

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/internal/base/unsupported"
)

// Magic is the first bytes of a file.
const Magic = "v/1\x01"

var little = binary.LittleEndian

// sampleType is the type of a channel's values.
type sampleType uint32

const (
	uintSample sampleType = iota
	halfSample
	floatSample
)

func (t sampleType) bytes() int {
	if t == halfSample {
		return 2
	}
	return 4
}

type channel struct {
	name     string
	kind     sampleType
	isLinear bool // to the eye, which tells lossy methods how to round
}

// Flags in the version field.
const (
	flagTiled     = 0x200
	flagDeep      = 0x800
	flagMultipart = 0x1000
)

// The level modes of a tiled file.
const (
	oneLevel = iota
	mipmap
	ripmap
)

// maxChannels is far above what a renderer's output has, and bounds the size of a line.
const maxChannels = 1024

type tiling struct{ width, height, mode, rounding int }

type header struct {
	channels      []channel
	method        *method
	top           int32
	width, height int64
	tiled         bool
	tile          tiling // zero for scanlines
	partType      string
	cube          bool
	multipart     bool
	tableAt       int // where the offsets of the chunks are
}

var errHeaderEnds = errors.New("truncated: the file ends within its header")

// readHeader reads the first part's attributes, and skips those of any others.
func readHeader(data []byte) (*header, error) {
	if len(data) < 8 {
		return nil, errHeaderEnds
	}
	version := little.Uint32(data[4:])
	if version&0xff != 2 {
		return nil, unsupported.Feature("version %d", version&0xff)
	}
	// These are OpenEXR's values for attributes that a file lacks.
	h := &header{method: &methods[zipMethod], width: 64, height: 64, multipart: version&flagMultipart != 0}
	rest, err := eachAttribute(data[8:], h.set)
	for more := h.multipart; err == nil && more; {
		more = len(rest) > 0 && rest[0] != 0
		rest, err = eachAttribute(rest, func(string, []byte) error { return nil })
	}
	if err != nil {
		return nil, err
	}
	h.tableAt = len(data) - len(rest)
	return h, h.complete(version)
}

// complete settles what the attributes mean together. In a file of one part the version's flags say how it is
// stored, whatever attributes a tool has copied from another file.
func (h *header) complete(version uint32) error {
	deep := version&flagDeep != 0
	h.tiled = version&flagTiled != 0
	if h.multipart {
		deep, h.tiled = strings.HasPrefix(h.partType, "deep"), h.partType == "tiledimage"
	}
	if !h.tiled {
		h.tile = tiling{}
	}
	// Samples are in the order of their channels' names, even where the list is not.
	slices.SortStableFunc(h.channels, func(a, b channel) int { return strings.Compare(a.name, b.name) })
	h.channels = slices.Compact(h.channels)
	switch {
	case deep:
		return unsupported.Feature("deep data")
	case len(h.channels) == 0:
		return errors.New("the header lists no channels")
	case h.width < 1 || h.height < 1:
		return errors.New("the data window is empty")
	case h.tiled && (h.tile.width < 1 || h.tile.height < 1 || h.tile.mode > ripmap || h.tile.rounding > 1):
		return errors.New("the tile description is missing or invalid")
	}
	return nil
}

// eachAttribute visits one list of attributes, and returns what follows it.
func eachAttribute(data []byte, visit func(name string, value []byte) error) ([]byte, error) {
	for {
		name, rest, ok := bytes.Cut(data, []byte{0})
		if ok && len(name) == 0 {
			return rest, nil
		}
		_, rest, _ = bytes.Cut(rest, []byte{0}) // the type
		if len(rest) < 4 || uint64(little.Uint32(rest)) > uint64(len(rest)-4) {
			return nil, errHeaderEnds
		}
		end := 4 + int(little.Uint32(rest))
		if err := visit(string(name), rest[4:end]); err != nil {
			return nil, err
		}
		data = rest[end:]
	}
}

func (h *header) set(name string, value []byte) error {
	int32At := func(at int) int64 { return int64(int32(little.Uint32(value[at:]))) }
	switch {
	case name == "channels":
		return h.setChannels(value)
	case name == "compression" && len(value) == 1:
		if int(value[0]) >= len(methods) {
			return unsupported.Feature("compression method %d", value[0])
		}
		h.method = &methods[value[0]]
		if h.method.lines == 0 {
			return unsupported.Feature("%s compression", h.method.name)
		}
	case name == "dataWindow" && len(value) == 16:
		h.top, h.width, h.height = int32(int32At(4)), int32At(8)-int32At(0)+1, int32At(12)-int32At(4)+1
	case name == "tiles" && len(value) == 9:
		h.tile.width, h.tile.height = int(min(int32At(0), 1<<20)), int(min(int32At(4), 1<<20))
		h.tile.mode, h.tile.rounding = int(value[8]&15), int(value[8]>>4)
	case name == "type":
		h.partType = strings.TrimRight(string(value), "\x00")
	case name == "envmap" && len(value) == 1:
		h.cube = value[0] == 1
	}
	return nil
}

func (h *header) setChannels(list []byte) error {
	for len(list) > 0 && list[0] != 0 {
		name, rest, _ := bytes.Cut(list, []byte{0})
		switch {
		case len(rest) < 16 || little.Uint32(rest) > uint32(floatSample):
			return fmt.Errorf("channel %.40q is invalid", name)
		case little.Uint32(rest[8:]) != 1 || little.Uint32(rest[12:]) != 1:
			return unsupported.Feature("the subsampled channel %.40q", name)
		case len(h.channels) == maxChannels:
			return fmt.Errorf("more than the limit of %d channels", maxChannels)
		}
		h.channels = append(h.channels, channel{string(name), sampleType(little.Uint32(rest)), rest[4] != 0})
		list = rest[16:]
	}
	return nil
}

// sources returns the channels that give red, green, blue and alpha, or -1.
// It takes the unnamed layer, or else the first that has colours.
func (h *header) sources() [4]int {
	index := map[string]int{}
	layers := []string{""}
	for i, c := range h.channels {
		name := strings.ToUpper(c.name)
		index[name] = i + 1
		layers = append(layers, name[:strings.LastIndexByte(name, '.')+1])
	}
	for _, layer := range layers {
		find := func(name string) int { return index[layer+name] - 1 }
		r, g, b := find("R"), find("G"), find("B")
		if max(r, g, b) >= 0 {
			return [4]int{r, g, b, find("A")}
		}
		x, y, z := find("X"), find("Y"), find("Z")
		if min(x, y) >= 0 {
			return [4]int{x, y, z, find("A")}
		} else if y >= 0 {
			return [4]int{y, y, y, find("A")}
		}
	}
	sources := [4]int{-1, -1, -1, -1}
	for i := range min(4, len(h.channels)) {
		sources[i] = i
	}
	return sources
}

// pixelBytes is the size of all channels of one pixel.
func (h *header) pixelBytes() int {
	size := 0
	for _, c := range h.channels {
		size += c.kind.bytes()
	}
	return size
}
