// Package imagediff compares two textures, and says how much and where they differ.
package imagediff

import (
	"fmt"
	"image"
	"math"
	"strings"

	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/texture"
)

// Options say which differences to accept. The zero value accepts none.
type Options struct {
	// Tolerance is how far a channel may be off, in the unit of the [Result].
	Tolerance float64
	// Relative allows, on top of that, this share of the larger magnitude.
	Relative float64
	// MaxPixels is how many pixels may be further off.
	MaxPixels int
}

// Check returns an error if an option is negative or NaN.
func (o Options) Check() error {
	least := min(o.Tolerance, o.Relative, float64(o.MaxPixels))
	if least < 0 || math.IsNaN(least) {
		return fmt.Errorf("a tolerance must be zero or more, not %v", least)
	}
	return nil
}

// Pixel is a place, and what both images hold there.
type Pixel struct {
	X, Y, Z, Layer, Sample, Level int
	A, B                          [4]float64
}

// Result is the outcome of a comparison. Differences and values are in 255ths
// if Steps is set, as it is for two normalized images, and otherwise as shaders see them.
type Result struct {
	Pixels    int // in all levels, layers and samples
	Different int // pixels that are beyond the tolerance
	Tolerated int // pixels that differ, within it
	// Largest is the largest difference in a channel; against a NaN it is infinite.
	Largest float64
	Mean    float64         // over all channels, of the finite differences
	Worst   Pixel           // the first pixel that has the largest difference
	First   Pixel           // the first that is beyond the tolerance
	Bounds  image.Rectangle // around those that are beyond it, at the scale of the first level
	Steps   bool

	opts     Options
	a        *layout.Image
	verdicts [][]verdict // by level and texel; nil for a level that is the same
}

type verdict uint8

const (
	same verdict = iota
	tolerated
	different
)

// Match reports whether the images are alike, by the options given.
func (r *Result) Match() bool { return r.Different <= r.opts.MaxPixels }

// Compare compares textures of the same shape, in any formats, by the values that
// a shader would see. The exception is sRGB against sRGB or 8-bit UNORM, as a PNG is:
// those compare by their stored numbers. A NaN equals a NaN, and 0 equals -0.
func Compare(a, b *texture.Texture, opts Options) (*Result, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	sa, sb := a.Shape(), b.Shape()
	sa.Type = sb.Type
	if sa != sb || sa.Width == 0 {
		return nil, fmt.Errorf("the images differ in shape: %v against %v", a.Shape(), sb)
	}
	left, right := newReaders((*layout.Image)(a), (*layout.Image)(b))
	r := &Result{opts: opts, a: left.image, verdicts: make([][]verdict, sa.Levels), Steps: left.steps}
	for part := range runs(sa) {
		r.Pixels += part.count
		if err := r.compareRun(left, right, part); err != nil {
			return nil, err
		}
	}
	r.Mean /= 4 * float64(r.Pixels)
	return r, nil
}

func (r *Result) compareRun(left, right *reader, part run) error {
	if left.sameBytes(right, part) {
		return nil
	}
	a, err := left.read(part)
	if err != nil {
		return err
	}
	b, err := right.read(part)
	if err != nil {
		return err
	}
	for i := range a {
		dropped := droppedDifference(left, right, i)
		if a[i] != b[i] || dropped != [4]float64{} {
			r.judge(part.level, part.first+i, a[i], b[i], dropped)
		}
	}
	return nil
}

func (r *Result) judge(level, index int, a, b, dropped [4]float64) {
	largest, v := 0.0, same
	for c := range a {
		if a[c] == b[c] && dropped[c] == 0 || math.IsNaN(a[c]) && math.IsNaN(b[c]) {
			continue
		}
		d := math.Abs(a[c] - b[c] + dropped[c])
		if math.IsNaN(d) || math.IsInf(d, 0) {
			largest, v = math.Inf(1), different
			continue
		}
		r.Mean += d
		largest = max(largest, d)
		v = max(v, tolerated)
		if d > r.opts.Tolerance+float64(r.opts.Relative*max(math.Abs(a[c]), math.Abs(b[c]))) {
			v = different
		}
	}
	if v != same {
		p := locate(r.a.Shape(), level, index)
		p.A, p.B = a, b
		r.record(p, index, v, largest)
	}
}

func (r *Result) record(p Pixel, index int, v verdict, difference float64) {
	if r.verdicts[p.Level] == nil {
		r.verdicts[p.Level] = make([]verdict, layout.LevelTexels(r.a.Shape(), p.Level))
	}
	r.verdicts[p.Level][index] = v
	if difference > r.Largest {
		r.Largest, r.Worst = difference, p
	}
	if v == tolerated {
		r.Tolerated++
		return
	}
	r.Different++
	if r.Different == 1 {
		r.First = p
	}
	r.Bounds = r.Bounds.Union(image.Rect(p.X<<p.Level, p.Y<<p.Level, (p.X+1)<<p.Level, (p.Y+1)<<p.Level))
}

func locate(s layout.Shape, level, index int) Pixel {
	w, h, d := s.Size(level)
	plane := index / (w * h * d)
	return Pixel{
		X: index % w, Y: index / w % h, Z: index / (w * h) % d,
		Layer: plane / s.Samples, Sample: plane % s.Samples, Level: level,
	}
}

// String gives the counts on its first line, and where the differences are on the next ones.
func (r *Result) String() string {
	if r.Different+r.Tolerated == 0 {
		return fmt.Sprintf("0 of %d pixels differ", r.Pixels)
	}
	unit := ""
	if r.Steps {
		unit = "/255"
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%d of %d pixels differ (%.3g%%)",
		r.Different, r.Pixels, 100*float64(r.Different)/float64(r.Pixels))
	if r.Tolerated > 0 {
		fmt.Fprintf(&text, " beyond the tolerance, and %d within it", r.Tolerated)
	}
	fmt.Fprintf(&text, "\nlargest difference: %s%s at %v", number(r.Largest), unit, r.Worst)
	fmt.Fprintf(&text, "\nmean difference:    %.3g%s", r.Mean, unit)
	if r.Different > 0 {
		fmt.Fprintf(&text, "\nfirst difference:   %v", r.First)
		fmt.Fprintf(&text, "\nall lie within:     (%d, %d) to (%d, %d)",
			r.Bounds.Min.X, r.Bounds.Min.Y, r.Bounds.Max.X-1, r.Bounds.Max.Y-1)
	}
	return text.String()
}

func (p Pixel) String() string {
	return fmt.Sprintf("%s, %s against %s", p.place(), spell(p.A), spell(p.B))
}

func (p Pixel) place() string {
	text := fmt.Sprintf("(%d, %d)", p.X, p.Y)
	for i, n := range [...]int{p.Z, p.Layer, p.Sample, p.Level} {
		if n > 0 {
			text += fmt.Sprintf(" %s %d", [...]string{"slice", "layer", "sample", "level"}[i], n)
		}
	}
	return text
}

func spell(v [4]float64) string {
	return fmt.Sprintf("(%s, %s, %s, %s)", number(v[0]), number(v[1]), number(v[2]), number(v[3]))
}

// number prints integers in full, and other values with the digits that a float32 has.
func number(x float64) string {
	if x == math.Trunc(x) && math.Abs(x) <= 1<<33 {
		return fmt.Sprint(int64(x))
	}
	return fmt.Sprint(float32(x))
}
