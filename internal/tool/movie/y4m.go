package movie

import (
	"fmt"
	"io"

	"github.com/spvrun/spvrun/texture"
)

// A Stream writes YUV4MPEG2, which tells its reader the size and the frame rate. The colours are BT.601's, in its
// limited range, as readers assume of the format. Every pixel has its own chroma, and alpha is dropped.
type Stream struct {
	To      io.Writer
	FPS     float64
	started bool
}

// Add writes a frame.
func (s *Stream) Add(frame *texture.Texture) error {
	img, err := picture(frame)
	if err != nil {
		return err
	}
	var out []byte
	if !s.started {
		frames, seconds := fraction(s.FPS)
		out = fmt.Appendf(out, "YUV4MPEG2 W%d H%d F%d:%d Ip A1:1 C444 XCOLORRANGE=LIMITED\n",
			img.Rect.Dx(), img.Rect.Dy(), frames, seconds)
		s.started = true
	}
	out = append(out, "FRAME\n"...)
	// The rows of BT.601's matrix and their offsets, for values from 0 to 255, with 16 bits of fraction.
	for _, row := range [3][4]int{{16829, 33039, 6416, 16}, {-9714, -19070, 28784, 128}, {28784, -24103, -4681, 128}} {
		for i := 0; i < len(img.Pix); i += 4 {
			sum := row[0]*int(img.Pix[i]) + row[1]*int(img.Pix[i+1]) + row[2]*int(img.Pix[i+2])
			out = append(out, uint8((sum+row[3]<<16+1<<15)>>16))
		}
	}
	_, err = s.To.Write(out)
	return err
}
