package convert

import (
	"fmt"

	"github.com/spvrun/spvrun/internal/base/ceil"
	"github.com/spvrun/spvrun/internal/image/layout"
)

// grid is the place of one level's 2D images on a contact sheet.
type grid struct{ x, y, columns, images int }

// Sheet returns a 2D image as it is, and lays any other out on a contact sheet.
// Each level is a grid of its layers, samples and slices, with six faces to a
// row for cubes. The first level is on top, and the others side by side below it.
func Sheet(m *layout.Image) (*layout.Image, error) {
	s := m.Shape()
	if s.Depth*s.Layers*s.Samples*s.Levels == 1 {
		return m, nil
	}
	grids, size := arrange(s)
	sheet, err := layout.New(m.Layout(), size)
	if err != nil {
		return nil, fmt.Errorf("the contact sheet is an %w", err)
	}
	bytes := m.Layout().Bytes
	for level, g := range grids {
		w, h, _ := s.Size(level)
		for row := range g.images * h {
			image := row / h
			x, y := g.x+image%g.columns*w, g.y+image/g.columns*h+row%h
			copy(sheet.Level(0)[(y*size.Width+x)*bytes:], m.Level(level)[row*w*bytes:][:w*bytes])
		}
	}
	return sheet, nil
}

func arrange(s layout.Shape) (grids []grid, size layout.Shape) {
	x, y := 0, 0
	for level := range s.Levels {
		w, h, d := s.Size(level)
		g := grid{x, y, 1, d * s.Layers * s.Samples}
		switch {
		case s.Type.IsCube():
			g.columns = 6
		case s.Type.Dimensions() > 1:
			for g.columns*g.columns < g.images {
				g.columns++
			}
		}
		right, bottom := x+g.columns*w, y+ceil.Div(g.images, g.columns)*h
		grids = append(grids, g)
		size.Width = max(size.Width, right)
		size.Height = max(size.Height, bottom)
		if level == 0 {
			y = bottom
		} else {
			x = right
		}
	}
	return grids, size
}
