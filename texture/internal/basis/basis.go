// Package basis decodes the two Basis Universal formats of KTX 2: ETC1S in BasisLZ, and UASTC.
package basis

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/spvrun/spvrun/internal/image/codec/block"
)

// The codecs of UASTC LDR 4×4, which rounds differently in linear and in sRGB. Illegal blocks decode to magenta.
var (
	UASTC     = uastcCodec(false)
	UASTCSRGB = uastcCodec(true)
)

// ETC1S decodes the images of one BasisLZ file. Unless that is a video, it may decode several at once.
type ETC1S struct {
	codebooks
	models
	images []byte // the descriptors
	video  bool

	lastImage  int // of a video
	lastBlocks []byte
}

const (
	headerBytes     = 20
	descriptorBytes = 20
	pFrameFlag      = 2
)

// NewETC1S reads a KTX 2 file's supercompression global data. images counts every 2D image of the file:
// levels, layers, faces and depth slices. video says that the file has KTXanimData.
func NewETC1S(globalData []byte, images int, video bool) (*ETC1S, error) {
	if len(globalData) < headerBytes {
		return nil, fmt.Errorf("the BasisLZ global data has %d bytes, too few for its header", len(globalData))
	}
	le := binary.LittleEndian
	var sections [4][]byte
	rest := globalData[headerBytes:]
	for i, name := range [...]string{"image descriptors", "endpoints", "selectors", "Huffman tables"} {
		size := uint64(images) * descriptorBytes
		if i > 0 {
			size = uint64(le.Uint32(globalData[4*i:]))
		}
		if size > uint64(len(rest)) {
			return nil, fmt.Errorf("the BasisLZ %s need %d bytes, but the global data has only %d left",
				name, size, len(rest))
		}
		sections[i], rest = rest[:size], rest[size:]
	}
	e := &ETC1S{images: sections[0], video: video}
	if err := e.readEndpoints(sections[1], int(le.Uint16(globalData))); err != nil {
		return nil, fmt.Errorf("BasisLZ endpoints: %w", err)
	}
	if err := e.readSelectors(sections[2], int(le.Uint16(globalData[2:]))); err != nil {
		return nil, fmt.Errorf("BasisLZ selectors: %w", err)
	}
	if err := e.readModels(sections[3]); err != nil {
		return nil, fmt.Errorf("BasisLZ Huffman tables: %w", err)
	}
	return e, nil
}

// Decode decodes one image to RGBA8 rows that begin pitch bytes apart. Images are numbered by level
// (the largest first), then layer, face and depth slice, and a video's must be decoded in that order.
// level is all the data of the image's mip level. The first slice gives red, green and blue; the
// second gives alpha, which is 255 if there is none.
func (e *ETC1S) Decode(dst []byte, pitch int, level []byte, image, width, height int) error {
	blocks, slices, err := e.unpack(level, image, (width+3)/4, (height+3)/4)
	if err != nil {
		return fmt.Errorf("BasisLZ image %d: %w", image, err)
	}
	if e.video {
		e.lastImage, e.lastBlocks = image, blocks
	}
	paint := e.paintOpaque
	if slices == 2 {
		paint = e.paintWithAlpha
	}
	return block.Stateless(slices*referenceBytes, block.RGBA8, paint).Decode(dst, pitch, blocks, width, height)
}

// unpack undoes the entropy coding. Each block that it returns has a reference for each of the image's slices.
func (e *ETC1S) unpack(level []byte, image, across, down int) (blocks []byte, slices int, err error) {
	field := func(i int) uint64 { return uint64(binary.LittleEndian.Uint32(e.images[image*descriptorBytes+4*i:])) }
	slices = 1
	if field(4) != 0 {
		slices = 2
	}
	stride := slices * referenceBytes
	blocks = make([]byte, across*down*stride)
	pFrame := field(0)&pFrameFlag != 0
	if pFrame {
		if e.lastImage != image-1 || len(e.lastBlocks) != len(blocks) {
			return nil, 0, errors.New("it is a P-frame, but follows no frame of an animation")
		}
		copy(blocks, e.lastBlocks)
	}
	for i := range slices {
		offset, size := field(1+2*i), field(2+2*i)
		if offset+size > uint64(len(level)) {
			return nil, 0, fmt.Errorf("a slice ends at byte %d, but its level has only %d", offset+size, len(level))
		}
		s := e.newSlice(level[offset:offset+size], across, pFrame)
		if err := s.decode(blocks[i*referenceBytes:], stride, down); err != nil {
			return nil, 0, err
		}
	}
	return blocks, slices, nil
}
