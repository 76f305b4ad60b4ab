package layout

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spvrun/spvrun/internal/image/formats"
)

// Swizzle gives the source of red, green, blue and alpha: 'r', 'g', 'b', 'a', '0' or '1'.
type Swizzle [4]byte

// Identity leaves every channel in its place.
var Identity = Swizzle{'r', 'g', 'b', 'a'}

// ParseSwizzle reads four letters, such as "rrr1". No letters mean Identity.
func ParseSwizzle(text string) (Swizzle, error) {
	lower := strings.ToLower(cmp.Or(text, "rgba"))
	if len(lower) != 4 || strings.Trim(lower, "rgba01") != "" {
		return Swizzle{}, fmt.Errorf("swizzle %q is not four of r, g, b, a, 0 and 1", text)
	}
	return Swizzle([]byte(lower)), nil
}

func (s Swizzle) String() string { return string(s[:]) }

// Swizzled rearranges four channels, which may be numbers or lane values.
func Swizzled[T any](s Swizzle, channels [4]T, zero, one T) [4]T {
	sources := [6]T{channels[0], channels[1], channels[2], channels[3], zero, one}
	for i, letter := range s {
		channels[i] = sources[strings.IndexByte("rgba01", letter)]
	}
	return channels
}

// WithSwizzle returns a view that applies s after the image's own swizzle.
func (m *Image) WithSwizzle(s Swizzle) *Image {
	view := *m
	view.swizzle = Swizzled(s, m.swizzle, '0', '1')
	return &view
}

// WithoutSwizzle returns a view that leaves every channel in its place.
func (m *Image) WithoutSwizzle() *Image {
	view := *m
	view.swizzle = Identity
	return &view
}

// WithLayout returns a view that reads the same bytes in another format or aspect. An uncompressed view
// of one level of a compressed image has a texel for each block.
func (m *Image) WithLayout(layout formats.Layout) (*Image, error) {
	from, to := m.layout.Compression, layout.Compression
	switch {
	case layout.Bytes != m.layout.Bytes:
		return nil, fmt.Errorf("cannot view %s texels of %d bytes as %s texels of %d",
			m.layout.Name, m.layout.Bytes, layout.Name, layout.Bytes)
	case to != nil && (from == nil || from.Class != to.Class):
		return nil, fmt.Errorf("cannot view %s as %s", m.layout.Name, layout.Name)
	case from != nil && to == nil && m.shape.Levels > 1:
		return nil, fmt.Errorf("a %s view of the blocks of %s can have only one level", layout.Name, m.layout.Name)
	}
	view := *m
	view.layout = layout
	if to == nil {
		view.shape.Width, view.shape.Height = m.layout.Blocks(m.shape.Width, m.shape.Height)
	}
	return &view, nil
}

// WithMinLOD returns a view whose levels of detail go no lower than lod, which counts from the view's
// first level.
func (m *Image) WithMinLOD(lod float32) *Image {
	view := *m
	view.minLOD = lod
	return &view
}

// MinLOD returns the limit that WithMinLOD set, brought within the view's levels.
func (m *Image) MinLOD() float32 {
	if m.minLOD > 0 {
		return min(m.minLOD, float32(m.shape.Levels-1))
	}
	return 0
}

// Range is a run of levels or layers. A Count of 0 runs to the end.
type Range struct{ First, Count int }

// Within fills in the count, or says that there are too few of what.
func (r Range) Within(total int, what string) (Range, error) {
	if r.First < 0 || r.First >= total {
		return r, fmt.Errorf("%s %d is out of range: there are %d", what, r.First, total)
	}
	if r.Count < 0 || r.Count > total-r.First {
		return r, fmt.Errorf("%d %ss from %s %d are out of range: there are %d", r.Count, what, what, r.First, total)
	}
	r.Count = cmp.Or(r.Count, total-r.First)
	return r, nil
}

// Sub returns a view of some levels and layers, as the given type. With a zero
// type it keeps the image's own where it can. The slices of one level of a 3D
// image can be viewed as 2D layers.
func (m *Image) Sub(t Type, levels, layers Range) (*Image, error) {
	view, s := *m, m.shape
	slicing := s.Type == Type3D && t.Dimensions() == 2 && t != 0
	if slicing {
		levels.Count = cmp.Or(levels.Count, 1)
	}
	levels, err := levels.Within(s.Levels, "level")
	if err != nil {
		return nil, err
	}
	s.Width, s.Height, s.Depth = s.Size(levels.First)
	if slicing {
		if levels.Count > 1 {
			return nil, fmt.Errorf("a %v view of a 3D image can have only one level", t)
		}
		view.firstLayer *= s.Depth
		s.Layers, s.Depth = s.Layers*s.Depth, 1
	}
	layers.Count = cmp.Or(layers.Count, t.fixedLayers())
	if layers, err = layers.Within(s.Layers, "layer"); err != nil {
		return nil, err
	}
	s.Levels, s.Layers = levels.Count, layers.Count
	if t == 0 && (s.Type == TypeCube && s.Layers != 6 || s.Type == TypeCubeArray && s.Layers%6 != 0) {
		t = inferType(s)
	}
	s.Type = cmp.Or(t, s.Type)
	if view.shape, err = Complete(s, 0); err != nil {
		return nil, fmt.Errorf("cannot view %v as an %w", m.shape, err)
	}
	view.firstLevel += levels.First
	view.firstLayer += layers.First
	return &view, nil
}

// fixedLayers returns the number of layers that the type implies, or 0.
func (t Type) fixedLayers() int {
	switch t {
	case Type1D, Type2D, Type3D:
		return 1
	case TypeCube:
		return 6
	}
	return 0
}
