package convert

import (
	"fmt"

	"github.com/spvrun/spvrun/internal/image/layout"
)

// cell is the place of a face in a picture of all six.
type cell struct {
	column, row  int
	flipX, flipY bool
}

// net is a way to lay out a cube's faces.
type net struct {
	columns, rows int
	faces         [6]cell
}

var nets = [...]net{
	{4, 3, [6]cell{
		{column: 2, row: 1}, {row: 1}, {column: 1}, {column: 1, row: 2}, {column: 1, row: 1}, {column: 3, row: 1},
	}},
	{3, 4, [6]cell{
		{column: 2, row: 1}, {row: 1}, {column: 1}, {column: 1, row: 2}, {column: 1, row: 1}, {1, 3, true, true},
	}},
	{6, 1, [6]cell{{}, {column: 1}, {column: 2}, {column: 3}, {column: 4}, {column: 5}}},
	{1, 6, [6]cell{{}, {row: 1}, {row: 2}, {row: 3}, {row: 4}, {row: 5}}},
}

// mirroredColumn is OpenEXR's cube map.
var mirroredColumn = net{1, 6, [6]cell{
	{0, 0, true, false}, {0, 1, true, false}, {0, 2, false, true}, {0, 3, false, true}, {0, 4, true, false},
	{0, 5, true, false},
}}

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
		for _, n := range &nets {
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
			if c.flipY {
				from = size - 1 - y
			}
			src := m.Level(0)[((c.row*size+from)*n.columns+c.column)*pitch:]
			copy(dst, src)
			for x := 0; c.flipX && x < pitch; x += bytes {
				copy(dst[x:x+bytes], src[pitch-bytes-x:])
			}
		}
	}
	return cube, nil
}
