package imagediff

import (
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/texture"
)

// Picture draws the first image in faint grey, with the pixels that differ in
// red, and those that differ within the tolerance in yellow.
func (r *Result) Picture() (*texture.Texture, error) {
	picture, err := (*texture.Texture)(r.a).Convert(texture.RGBA8)
	if err != nil {
		return nil, err
	}
	for level, verdicts := range r.verdicts {
		texels := (*layout.Image)(picture).Level(level)
		for i := range len(texels) / 4 {
			texel := (*[4]byte)(texels[4*i:])
			grey := byte((int(texel[0]) + 2*int(texel[1]) + int(texel[2])) / 12)
			colours := [...][4]byte{same: {grey, grey, grey, 255}, tolerated: {255, 208, 0, 255}, different: {255, 0, 0, 255}}
			if *texel = colours[same]; verdicts != nil {
				*texel = colours[verdicts[i]]
			}
		}
	}
	return picture, nil
}
