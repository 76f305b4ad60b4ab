package watch

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"

	"github.com/spvrun/spvrun/internal/base/atomicfile"
	"github.com/spvrun/spvrun/internal/image/layout"
)

// Present ends a frame that shows some swapchain images, whose texels are blue, green, red and an unused byte.
func (w *Watcher) Present(images []*layout.Image) {
	w.running.Lock()
	defer w.running.Unlock()
	w.join()
	if w.options.Shots != "" && w.wantsFrame() {
		w.saveShots(images)
	}
	w.now.Frame++
}

// saveShots gives up for good at its first failure, which would otherwise come again in every frame.
func (w *Watcher) saveShots(images []*layout.Image) {
	for window, frame := range images {
		if err := saveShot(filepath.Join(w.options.Shots, w.shotName(window)), frame); err != nil {
			w.sink.Add(&Event{Place: Place{Process: w.now.Process, Frame: w.now.Frame}, Failure: err.Error()})
			w.options.Shots = ""
			return
		}
	}
}

func (w *Watcher) shotName(window int) string {
	name := fmt.Sprintf("frame-%05d", w.now.Frame)
	if w.now.Process > 1 {
		name = fmt.Sprintf("process-%d-%s", w.now.Process, name)
	}
	if window > 0 {
		name += fmt.Sprintf("-window-%d", window+1)
	}
	return name + ".png"
}

func saveShot(path string, frame *layout.Image) error {
	texels, pitch := frame.Surface(0, 0)
	picture := image.NewRGBA(image.Rect(0, 0, frame.Shape().Width, frame.Shape().Height))
	for y := range picture.Rect.Dy() {
		from, to := texels[y*pitch:], picture.Pix[y*picture.Stride:][:picture.Stride]
		for x := 0; x < len(to); x += 4 {
			to[x], to[x+1], to[x+2], to[x+3] = from[x+2], from[x+1], from[x], 0xff
		}
	}
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, picture); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(path, file.Bytes())
}
