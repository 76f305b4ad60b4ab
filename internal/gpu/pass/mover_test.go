package pass_test

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

// A large target is stored by a kernel, except for its ragged edges. Every texel must come back to its place.
func TestLargeTargetsSurviveTheirTiles(t *testing.T) {
	const width, height = 389, 203
	onEveryEngine(t, func(f fixture) {
		g := f.pipeline("color.frag", state.Fixed{Blend: []state.Blend{{Keep: state.AllChannels}}})
		for _, format := range []texture.Format{
			texture.R8, texture.RG8, texture.RGB8, texture.RGBA8, texture.RGBA16F, texture.RGB32F, texture.RGBA32F,
		} {
			want := make([]byte, width*height*format.Size())
			_, err := rand.NewChaCha8([32]byte{}).Read(want)
			f.check(err)
			tex := f.texture(format, width, height, 1)
			f.check(tex.SetBytes(0, want))
			target := colorTarget(tex)
			target.Colors[0].Load = true
			f.run(target, g, nil, drawOf(cover(0, white)...))
			if !bytes.Equal(tex.Bytes(0), want) {
				f.Errorf("%v: the texels changed", format)
			}
		}
	})
}
