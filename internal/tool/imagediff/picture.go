package imagediff

import (
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/texture"
)

// Picture draws the first image in faint grey, with the pixels that differ in
// red, and those that differ within the tolerance in yellow.
func (r *Result) Picture() (*texture.Texture, error) {
	return paint((*texture.Texture)(r.a), func(level, texel int) verdict {
		if r.verdicts[level] == nil {
			return same
		}
		return r.verdicts[level][texel]
	})
}

// Mark is [Result.Picture] for a comparison that the caller has made, of the texels of the first level.
func Mark(image *texture.Texture, differs func(texel int) bool) (*texture.Texture, error) {
	return paint(image, func(level, texel int) verdict {
		if level == 0 && differs(texel) {
			return different
		}
		return same
	})
}

func paint(image *texture.Texture, verdictOf func(level, texel int) verdict) (*texture.Texture, error) {
	picture, err := image.Convert(texture.RGBA8)
	if err != nil {
		return nil, err
	}
	for level := range picture.Shape().Levels {
		texels := (*layout.Image)(picture).Level(level)
		for i := range len(texels) / 4 {
			texel := (*[4]byte)(texels[4*i:])
			switch verdictOf(level, i) {
			case same:
				grey := byte((int(texel[0]) + 2*int(texel[1]) + int(texel[2])) / 12)
				*texel = [4]byte{grey, grey, grey, 255}
			case tolerated:
				*texel = [4]byte{255, 208, 0, 255}
			case different:
				*texel = [4]byte{255, 0, 0, 255}
			}
		}
	}
	return picture, nil
}
