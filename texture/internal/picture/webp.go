package picture

import (
	"image"
	"io"

	"golang.org/x/image/webp"
)

// DecodeWebP decodes a WebP file. Go returns the planes of a lossy one in a type that means JPEG's full range,
// but they are BT.601 with black at 16 and white at 235 (RFC 9649, section 2.5).
func DecodeWebP(r io.Reader) (image.Image, error) {
	img, err := webp.Decode(r)
	switch lossy := img.(type) {
	case *image.YCbCr:
		return fromLimitedRange(lossy), err
	case *image.NYCbCrA:
		rgba := fromLimitedRange(&lossy.YCbCr)
		for y := range rgba.Rect.Dy() {
			for x := range rgba.Rect.Dx() {
				rgba.Pix[rgba.PixOffset(x, y)+3] = lossy.A[lossy.AOffset(x, y)]
			}
		}
		return rgba, err
	}
	return img, err
}

// BT.601's factors for the limited range, in 65536ths.
const (
	lumaScale   = 76309  // 255/219
	redFromCr   = 104597 // 1.402 × 255/224
	greenFromCb = 25675  // 0.344136 × 255/224
	greenFromCr = 53279  // 0.714136 × 255/224
	blueFromCb  = 132201 // 1.772 × 255/224
)

// fromLimitedRange converts 4:2:0 planes. As libwebp does, it interpolates chroma between the four nearest samples.
func fromLimitedRange(planes *image.YCbCr) *image.NRGBA {
	rgba := image.NewNRGBA(planes.Rect)
	width, height := planes.Rect.Dx(), planes.Rect.Dy()
	for y := range height {
		nearRow, farRow := chromaAround(y, height)
		for x := range width {
			near, far := chromaAround(x, width)
			chroma := func(plane []byte) int {
				along := func(row int) int {
					return 3*int(plane[row*planes.CStride+near]) + int(plane[row*planes.CStride+far])
				}
				return (3*along(nearRow)+along(farRow)+8)/16 - 128
			}
			luma := (int(planes.Y[y*planes.YStride+x]) - 16) * lumaScale
			cb, cr := chroma(planes.Cb), chroma(planes.Cr)
			*(*[4]byte)(rgba.Pix[rgba.PixOffset(x, y):]) = [4]byte{
				toByte(luma + redFromCr*cr), toByte(luma - greenFromCb*cb - greenFromCr*cr),
				toByte(luma + blueFromCb*cb), 255,
			}
		}
	}
	return rgba
}

// chromaAround returns the chroma samples that lie a quarter and three quarters of their spacing from a pixel.
func chromaAround(pixel, pixels int) (near, far int) {
	near = pixel / 2
	far = near - 1 + 2*(pixel%2)
	return near, min(max(far, 0), (pixels-1)/2)
}

func toByte(fixed int) byte { return byte(min(max((fixed+1<<15)>>16, 0), 255)) }
