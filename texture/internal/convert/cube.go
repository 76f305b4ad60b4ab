package convert

import (
	"fmt"

	"github.com/spvrun/spvrun/internal/image/layout"
)

// cell is the place of a face in a picture of all six.
type cell struct{ column, row int }

// net is a way to lay out a cube's faces, which are listed as +X, -X, +Y, -Y, +Z, -Z.
type net struct {
	columns, rows int
	faces         [6]cell
	flipX, flipY  [6]bool
}

var (
	cross        = net{columns: 4, rows: 3, faces: [6]cell{{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {3, 1}}}
	uprightCross = net{
		columns: 3, rows: 4, faces: [6]cell{{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {1, 3}},
		flipX: [6]bool{5: true}, flipY: [6]bool{5: true},
	}
	strip        = net{columns: 6, rows: 1, faces: [6]cell{{0, 0}, {1, 0}, {2, 0}, {3, 0}, {4, 0}, {5, 0}}}
	uprightStrip = net{columns: 1, rows: 6, faces: [6]cell{{0, 0}, {0, 1}, {0, 2}, {0, 3}, {0, 4}, {0, 5}}}
	// mirroredColumn is OpenEXR's cube map.
	mirroredColumn = net{
		columns: 1, rows: 6, faces: uprightStrip.faces,
		flipX: [6]bool{0: true, 1: true, 4: true, 5: true}, flipY: [6]bool{2: true, 3: true},
	}
)

// Cube makes a cube of six layers, or of the first level of a 2D image whose
// proportions show it to be a cross, a strip or a panorama. mirrored says that
// a column of faces is seen from outside.
func Cube(m *layout.Image, mirrored bool) (cube *layout.Image, err error) {
	s := m.Shape()
	switch {
	case s.Type.IsCube():
		return m, nil
	case s.Layers == 6:
		return m.Sub(layout.TypeCube, layout.Range{}, layout.Range{})
	case s.Layers%6 == 0:
		return m.Sub(layout.TypeCubeArray, layout.Range{}, layout.Range{})
	case s.Type != layout.Type2D || s.Samples > 1:
	case s.Width == 2*s.Height:
		cube, err = cubeFromPanorama(m)
	case mirrored && mirroredColumn.fits(s):
		cube, err = mirroredColumn.fold(m)
	default:
		for _, n := range []net{cross, uprightCross, strip, uprightStrip} {
			if n.fits(s) {
				cube, err = n.fold(m)
			}
		}
	}
	switch {
	case err != nil:
		return nil, err
	case cube == nil:
		return nil, fmt.Errorf("cannot make a cube of %v: it takes six layers, a cross (4:3 or 3:4), "+
			"a strip (6:1 or 1:6) or a panorama (2:1)", s)
	}
	return cube.WithSwizzle(m.Swizzle()), nil
}

func (n net) fits(s layout.Shape) bool { return s.Width*n.rows == s.Height*n.columns }

func (n net) fold(m *layout.Image) (*layout.Image, error) {
	size, bytes := m.Shape().Width/n.columns, m.Layout().Bytes
	cube, err := layout.New(m.Layout(), layout.Shape{Type: layout.TypeCube, Width: size, Height: size})
	if err != nil {
		return nil, err
	}
	pitch := size * bytes
	for face, c := range n.faces {
		for y := range size {
			dst, from := cube.Plane(0, face, 0)[y*pitch:][:pitch], y
			if n.flipY[face] {
				from = size - 1 - y
			}
			src := m.Level(0)[((c.row*size+from)*n.columns+c.column)*pitch:]
			copy(dst, src)
			for x := 0; n.flipX[face] && x < pitch; x += bytes {
				copy(dst[x:x+bytes], src[pitch-bytes-x:])
			}
		}
	}
	return cube, nil
}
