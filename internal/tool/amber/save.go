package amber

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/internal/base/atomicfile"
	"github.com/spvrun/spvrun/internal/tool/imagediff"
	"github.com/spvrun/spvrun/internal/tool/overwrite"
	"github.com/spvrun/spvrun/texture"
)

// A Save asks for a buffer as the script leaves it: as an image if the path has an image's extension,
// and otherwise as its bytes.
type Save struct{ Buffer, Path string }

func (s Save) isImage() bool {
	return filepath.Ext(s.Path) != "" && texture.CheckExtension(s.Path) == nil
}

// misleadingExtensions promise something else than a buffer's bytes.
var misleadingExtensions = strings.Fields(".jpg .jpeg .bmp .tga .dds .ktx .hdr .json")

// checkSaves refuses, before the run, what could not be saved after it.
func (s *script) checkSaves(saves []Save) error {
	for _, save := range saves {
		b, err := s.buffers.find(save.Buffer)
		switch {
		case err != nil:
		case save.isImage() && b.element.format == 0:
			err = fmt.Errorf("an image cannot hold %s", b.element.name)
		case slices.Contains(misleadingExtensions, strings.ToLower(filepath.Ext(save.Path))):
			err = fmt.Errorf("cannot write %s: use .png, .ktx2 or .exr for an image, or .bin for the bytes", save.Path)
		default:
			err = overwrite.Check(save.Path, s.files...)
		}
		if err != nil {
			return fmt.Errorf("%s: --save %s: %w", s.path, save.Buffer, err)
		}
	}
	return nil
}

// save writes every file, or none.
func (s *script) save(saves []Save) error {
	var batch atomicfile.Batch
	defer batch.Discard()
	for _, save := range saves {
		parts, err := s.buffers.items[save.Buffer].encode(save)
		if err == nil {
			err = batch.Add(save.Path, parts...)
		}
		if err != nil {
			return fmt.Errorf("%s: --save %s: %w", s.path, save.Buffer, err)
		}
	}
	return batch.Commit()
}

func (b *buffer) encode(save Save) ([][]byte, error) {
	if !save.isImage() {
		return [][]byte{b.bytes()}, nil
	}
	if !b.isPicture() {
		return nil, errors.New("it has no WIDTH and HEIGHT, and is no attachment; save its bytes as .bin")
	}
	image, err := b.texture(texture.View{})
	if err != nil {
		return nil, err
	}
	return image.Encode(save.Path)
}

// isPicture reports whether the buffer's elements are the texels of an image.
func (b *buffer) isPicture() bool {
	texels := b.shape.Width * b.shape.Height * b.shape.Depth
	return b.element.format != 0 && (b.image != nil || b.elements() == texels)
}

// A mismatch is a failed comparison of a buffer, with the means to tell where it failed.
type mismatch struct {
	error
	buffer  *buffer
	differs func(element int) bool
}

// picturePaths returns where a failed comparison leaves the image, and a map of its wrong pixels.
func (s *script) picturePaths() (actual, difference string) {
	stem := strings.TrimSuffix(s.path, filepath.Ext(s.path))
	return stem + ".actual.png", stem + ".diff.png"
}

func (s *script) removePictures() {
	actual, difference := s.picturePaths()
	for _, path := range []string{actual, difference} {
		if !overwrite.IsAmong(path, s.files) { // the script may have adopted it as its golden picture
			_ = os.Remove(path) // there is usually none
		}
	}
}

// illustrate writes the pictures for the script's first failed comparison of an image, and adds that to the error.
func (r *runner) illustrate(failure error) error {
	m, ok := errors.AsType[mismatch](failure)
	if !ok || !r.options.Pictures || r.illustrated || !m.buffer.isPicture() || m.buffer.elements() == 1 {
		return failure
	}
	r.illustrated = true
	actual, difference := r.picturePaths()
	err := cmp.Or(overwrite.Check(actual, r.files...), overwrite.Check(difference, r.files...))
	if err == nil {
		err = m.draw(actual, difference)
	}
	if err != nil {
		return fmt.Errorf("%w; there is no picture of it: %w", failure, err)
	}
	return fmt.Errorf("%w; see %s and %s", failure, actual, difference)
}

func (m mismatch) draw(actualPath, differencePath string) error {
	image, err := m.buffer.texture(texture.View{})
	if err != nil {
		return err
	}
	difference, err := imagediff.Mark(image, func(texel int) bool {
		return texel < m.buffer.elements() && m.differs(texel)
	})
	if err != nil {
		return err
	}
	if err := image.Save(actualPath); err != nil {
		return err
	}
	return difference.Save(differencePath)
}
