// Package basis decodes the two Basis Universal formats of KTX 2: ETC1S in BasisLZ, and UASTC.
package basis

import (
	"errors"

	"github.com/spvrun/spvrun/texture/internal/block"
)

// UASTC is the codec of UASTC LDR 4×4, linear or sRGB.
var UASTC = block.Stateless(16, block.RGBA8, func([]byte, int, []byte) { panic("not written yet") })

// ETC1S decodes the images of one BasisLZ file.
type ETC1S struct{}

// NewETC1S reads a KTX 2 file's supercompression global data. images counts every 2D image of the file:
// levels, layers, faces and depth slices. video says that the file has KTXanimData.
func NewETC1S(globalData []byte, images int, video bool) (*ETC1S, error) {
	return nil, errors.New("not written yet")
}

// Decode decodes one image to RGBA8 rows that begin pitch bytes apart. Images are numbered by level
// (the largest first), then layer, face and depth slice, and a video's must be decoded in that order.
// level is all the data of the image's mip level. The first slice gives red, green and blue; the
// second gives alpha, which is 255 if there is none.
func (e *ETC1S) Decode(dst []byte, pitch int, level []byte, image, width, height int) error {
	return errors.New("not written yet")
}
