package convert

import (
	"errors"
	"math"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/lanemath"
)

// faceAxes gives each face's centre, and the directions of its rows and columns.
// Vulkan, "Cube Map Face Selection".
var faceAxes = [6][3][3]float32{
	{{1, 0, 0}, {0, 0, -1}, {0, -1, 0}},
	{{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
	{{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},
	{{0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
	{{0, 0, 1}, {1, 0, 0}, {0, -1, 0}},
	{{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}},
}

// unwrapRow makes one row of a face. Its parameters are the panorama's width and
// height, the face's size, the row's number, and the face's axes.
type unwrapRow struct{ layout formats.Layout }

// cubeFromPanorama resamples an equirectangular image, whose centre is +Z and whose top is +Y.
func cubeFromPanorama(m *layout.Image) (*layout.Image, error) {
	s, texel := m.Shape(), m.Layout()
	if texel.Kind().IsInteger() || texel.Stencil {
		return nil, errors.New("a panorama of integers cannot be resampled")
	}
	size := max(1, s.Width/4)
	cube, err := layout.New(texel, layout.Shape{Type: layout.TypeCube, Width: size, Height: size})
	if err != nil {
		return nil, err
	}
	pitch := size * texel.Bytes
	return cube, each(unwrapRow{texel}, 6*size, size, func(w *worker, row int) error {
		w.params = append(w.params, uint32(s.Width), uint32(s.Height), uint32(size), uint32(row%size))
		for _, axis := range faceAxes[row/size] {
			w.params = append(w.params, math.Float32bits(axis[0]), math.Float32bits(axis[1]), math.Float32bits(axis[2]))
		}
		return w.run(cube.Level(0)[row*pitch:][:pitch], m.Level(0), size)
	})
}

func (p unwrapRow) build(b *ir.Builder, r regions) {
	param := func(i int) ir.Int { return r.params.LoadAt(4 * i) }
	width, height := param(0), param(1)
	centre := func(i ir.Int) ir.Float {
		return i.ShlConst(1).AddConst(1).ToFloat().Div(param(2).ToFloat()).AddConst(-1)
	}
	s, t := centre(b.LaneIndex()), centre(param(3))
	var d [3]ir.Float
	for i := range d {
		d[i] = s.MulAdd(param(7+i).AsFloat(), t.MulAdd(param(10+i).AsFloat(), param(4+i).AsFloat()))
	}
	longitude := lanemath.Atan2(d[0], d[2])
	latitude := lanemath.Atan2(d[1], d[0].MulAdd(d[0], d[2].Mul(d[2])).Sqrt())
	u := longitude.MulConst(1/(2*math.Pi)).AddConst(0.5).MulAdd(width.ToFloat(), b.Float(-0.5))
	v := latitude.MulConst(-1/math.Pi).AddConst(0.5).MulAdd(height.ToFloat(), b.Float(-0.5))

	fetch := func(dx, dy int32) [4]ir.Float {
		x := u.Floor().ToInt().AddConst(dx)
		x = ir.Select(x.Less(b.Int(0)), x.Add(width), ir.Select(x.Less(width), x, x.Sub(width)))
		y := v.Floor().ToInt().AddConst(dy).Clamp(b.Int(0), height.AddConst(-1))
		return p.layout.DecodeFloat(p.layout.LoadExact(r.src, y.Mul(width).Add(x).MulConst(int32(p.layout.Bytes))))
	}
	rgba := mix(mix(fetch(0, 0), fetch(1, 0), u), mix(fetch(0, 1), fetch(1, 1), u), v)
	p.layout.Store(r.dst, b.LaneIndex().MulConst(int32(p.layout.Bytes)), p.layout.EncodeFloat(rgba))
}

// mix blends by the fraction of at.
func mix(a, b [4]ir.Float, at ir.Float) [4]ir.Float {
	for i := range a {
		a[i] = b[i].Sub(a[i]).MulAdd(at.Sub(at.Floor()), a[i])
	}
	return a
}
