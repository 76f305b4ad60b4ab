package amber

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spvrun/spvrun/texture"
)

type tolerance struct {
	amount  float64
	percent bool
}

// allows reports whether value is close enough to reference. A NaN is close to a NaN, and to nothing else.
func (t tolerance) allows(value, reference float64) bool {
	if math.IsNaN(value) || math.IsNaN(reference) || math.IsInf(reference, 0) {
		return cmp.Compare(value, reference) == 0
	}
	if t.percent {
		return math.Abs(value-reference) <= t.amount/100*math.Abs(reference)
	}
	return math.Abs(value-reference) <= t.amount
}

func (t tolerance) String() string {
	if t.percent {
		return fmt.Sprint(t.amount, "%")
	}
	return fmt.Sprint(t.amount)
}

// valueProbe expects numbers at a byte offset.
type valueProbe struct {
	buffer     *buffer
	offset     int
	comparator string
	tolerances []tolerance // only the first counts
	values     []number
}

func (p valueProbe) check() error {
	element, data := p.buffer.element, p.buffer.bytes()
	if p.offset%element.stride() != 0 {
		return fmt.Errorf("IDX %d is not a multiple of the %d bytes in an element of %s",
			p.offset, element.stride(), p.buffer.name)
	}
	room := (len(data) - p.offset) / element.stride() * len(element.fields)
	if len(p.values) > room {
		return fmt.Errorf("%d values at byte %d run past the %d bytes of %s",
			len(p.values), p.offset, len(data), p.buffer.name)
	}
	var first string
	wrong := 0
	for i, want := range p.values {
		f := element.field(i)
		f.offset += p.offset
		got := f.load(data)
		if !p.holds(f, got, want) {
			wrong++
			if wrong == 1 {
				first = fmt.Sprintf("%s at byte %d: expected %s, got %s",
					p.buffer.name, f.offset, p.describe(f, want), f.text(got))
			}
		}
	}
	switch {
	case wrong == 0:
		return nil
	case len(p.values) == 1:
		return errors.New(first)
	}
	return fmt.Errorf("%s (%d of %d values differ)", first, wrong, len(p.values))
}

// expectedField is how an expected value is held: a half is compared with a single.
func expectedField(f field) field {
	if f.float {
		f.size = max(f.size, 4)
	}
	return f
}

func (p valueProbe) describe(f field, want number) string {
	f = expectedField(f)
	text := f.text(f.encode(want))
	switch {
	case p.tolerances != nil:
		return fmt.Sprintf("%s within %v", text, p.tolerances[0])
	case p.comparator != "EQ":
		return p.comparator + " " + text
	default:
		return text
	}
}

func (p valueProbe) holds(f field, gotBits uint64, expected number) bool {
	wantBits := expectedField(f).encode(expected)
	got, want := f.value(gotBits), expectedField(f).value(wantBits)
	order := cmp.Compare(gotBits, wantBits)
	switch {
	case p.tolerances != nil && !f.float && !p.tolerances[0].percent: // a float64 would drop the last bits of 64
		if f.signed {
			gotBits = uint64(f.signedValue(gotBits)) ^ 1<<63
			wantBits = uint64(f.signedValue(wantBits)) ^ 1<<63
		}
		return float64(max(gotBits, wantBits)-min(gotBits, wantBits)) <= p.tolerances[0].amount
	case p.tolerances != nil:
		return p.tolerances[0].allows(got, want)
	case f.float && (p.comparator == "EQ" || p.comparator == "NE"):
		return tolerance{1e-6, true}.allows(got, want) == (p.comparator == "EQ")
	case f.float && (math.IsNaN(got) || math.IsNaN(want)):
		return false
	case f.float:
		order = cmp.Compare(got, want)
	case f.signed:
		order = cmp.Compare(f.signedValue(gotBits), f.signedValue(wantBits))
	}
	return satisfies(order, p.comparator)
}

// satisfies reports whether a result of cmp.Compare is one that a comparator accepts.
func satisfies(order int, comparator string) bool {
	switch comparator {
	case "LT":
		return order < 0
	case "LE":
		return order <= 0
	case "GT":
		return order > 0
	case "GE":
		return order >= 0
	case "NE":
		return order != 0
	}
	return order == 0
}

// pixelProbe expects one colour over a rectangle. Colours are in 255ths, and tolerances are not.
type pixelProbe struct {
	buffer              *buffer
	x, y, width, height int
	color               [4]int
	channels            int
	tolerances          []tolerance
}

func (p pixelProbe) tolerance(channel int) tolerance {
	switch len(p.tolerances) {
	case 0:
		return tolerance{amount: 0.002}
	case 4:
		return p.tolerances[channel]
	}
	return p.tolerances[0]
}

func (p pixelProbe) check() error {
	b := p.buffer
	if p.x > b.shape.Width-p.width || p.y > b.shape.Height-p.height || b.elements() < b.shape.Width*b.shape.Height {
		return fmt.Errorf("%dx%d pixels at (%d, %d) lie outside %s, which is %dx%d",
			p.width, p.height, p.x, p.y, b.name, b.shape.Width, b.shape.Height)
	}
	colors, err := p.read()
	if err != nil {
		return fmt.Errorf("%s: %w", b.name, err)
	}
	first, wrong := 0, 0
	for i := p.width*p.height - 1; i >= 0; i-- {
		if !p.matches(colors[4*i:]) {
			first, wrong = i, wrong+1
		}
	}
	if wrong == 0 {
		return nil
	}
	var want, got []string
	for c := range p.channels {
		want = append(want, strconv.Itoa(p.color[c]))
		got = append(got, strconv.FormatFloat(float64(colors[4*first+c])*255, 'g', 5, 64))
	}
	err = fmt.Errorf("%s at (%d, %d): expected %s, got %s (%d of %d pixels differ)",
		b.name, p.x+first%p.width, p.y+first/p.width, strings.Join(want, " "), strings.Join(got, " "),
		wrong, p.width*p.height)
	return mismatch{err, b, func(texel int) bool {
		x, y := texel%b.shape.Width-p.x, texel/b.shape.Width-p.y
		return x >= 0 && x < p.width && y >= 0 && y < p.height && !p.matches(colors[4*(y*p.width+x):])
	}}
}

func (p pixelProbe) matches(color []float32) bool {
	for c := range p.channels {
		// A percentage is of the actual value here, as in Amber.
		if !p.tolerance(c).allows(float64(float32(p.color[c])/255), float64(color[c])) {
			return false
		}
	}
	return true
}

// read returns the rectangle's red, green, blue and alpha as a shader would see them.
func (p pixelProbe) read() ([]float32, error) {
	b, format := p.buffer, p.buffer.element.format
	if format == 0 {
		return nil, fmt.Errorf("%s is not a colour format", b.element.name)
	}
	rowSize, stride := p.width*format.Size(), b.element.stride()
	texels := make([]byte, p.height*rowSize)
	for row := range p.height {
		restride(texels[row*rowSize:][:rowSize], format.Size(), b.bytes()[((p.y+row)*b.shape.Width+p.x)*stride:],
			stride)
	}
	area, err := texture.New(format, texture.Shape{Width: p.width, Height: p.height})
	if err == nil {
		err = area.SetBytes(0, texels)
	}
	if err != nil {
		return nil, err
	}
	return area.Floats(0)
}
