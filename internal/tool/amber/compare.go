package amber

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// comparison holds the two buffers of an EQ_BUFFER, RMSE_BUFFER or EQ_HISTOGRAM_EMD_BUFFER.
type comparison struct{ a, b *buffer }

func (c comparison) compatible() error {
	describe := func(b *buffer) string { return fmt.Sprintf("%s has %d of %s", b.name, b.elements(), b.element.name) }
	switch {
	case !c.a.element.equal(c.b.element) || c.a.elements() != c.b.elements():
		return fmt.Errorf("the buffers cannot be compared: %s, and %s", describe(c.a), describe(c.b))
	case c.a.elements() == 0:
		return errors.New("the buffers cannot be compared: they are empty")
	}
	return nil
}

func (c comparison) numbers() int { return c.a.elements() * len(c.a.element.fields) }

func (c comparison) equal() error {
	if err := c.compatible(); err != nil {
		return err
	}
	a, b := c.a.bytes(), c.b.bytes()
	if slices.Equal(a, b) {
		return nil
	}
	first, wrong := 0, 0
	for i := c.numbers() - 1; i >= 0; i-- {
		f := c.a.element.field(i)
		if f.load(a) != f.load(b) {
			first, wrong = i, wrong+1
		}
	}
	if wrong == 0 {
		return fmt.Errorf("%s and %s differ in the padding between their values", c.a.name, c.b.name)
	}
	f := c.a.element.field(first)
	place := fmt.Sprint("byte ", f.offset)
	element, width := first/len(c.a.element.fields), c.a.shape.Width
	if width > 1 {
		place += fmt.Sprintf(", pixel (%d, %d)", element%width, element/width)
	}
	return c.mismatch(fmt.Errorf("%s at %s: expected %s as in %s, got %s (%d of %d values differ)",
		c.a.name, place, f.text(f.load(b)), c.b.name, f.text(f.load(a)), wrong, c.numbers()))
}

func (c comparison) mismatch(err error) error {
	a, b, size := c.a.bytes(), c.b.bytes(), c.a.element.stride()
	return mismatch{err, c.a, func(i int) bool { return !slices.Equal(a[i*size:][:size], b[i*size:][:size]) }}
}

func (c comparison) within(name string, measure func() (float64, error), limit float64) error {
	if err := c.compatible(); err != nil {
		return err
	}
	distance, err := measure()
	if err != nil || distance <= limit {
		return err
	}
	return c.mismatch(fmt.Errorf("%s against %s: expected a %s of at most %.6g, got %.6g",
		c.a.name, c.b.name, name, limit, distance))
}

// rootMeanSquare is in the units that the buffers store, so 0 to 255 for 8-bit colour.
func (c comparison) rootMeanSquare() (float64, error) {
	a, b, sum := c.a.bytes(), c.b.bytes(), 0.0
	for i := range c.numbers() {
		f := c.a.element.field(i)
		if f.load(a) != f.load(b) {
			difference := f.value(f.load(a)) - f.value(f.load(b))
			sum += float64(difference * difference)
		}
	}
	return math.Sqrt(sum / float64(c.numbers())), nil
}

// histogramDistance is the earth mover's distance between histograms, from 0 to 1, in the worst channel.
// In one dimension, that is the area between the cumulative histograms.
func (c comparison) histogramDistance() (float64, error) {
	const channels, bins = 4, 256
	element := c.a.element
	if len(element.fields) != channels || element.stride() != channels || element.fields[0].signed {
		return 0, fmt.Errorf("histograms need four unsigned 8-bit channels, not %s", element.name)
	}
	var surplus [channels][bins]int64
	b := c.b.bytes()
	for i, value := range c.a.bytes() {
		surplus[i%channels][value]++
		surplus[i%channels][b[i]]--
	}
	var worst int64
	for _, histogram := range &surplus {
		var carried, work int64
		for _, count := range histogram {
			carried += count
			work += max(carried, -carried)
		}
		worst = max(worst, work)
	}
	return float64(worst) / float64(c.a.elements()) / bins, nil
}
