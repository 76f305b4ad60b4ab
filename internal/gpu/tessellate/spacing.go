package tessellate

import "math"

// MaxLevel is the most segments that an edge is cut into.
const MaxLevel = 64

// Coordinates are multiples of 1/one, so that 1 - x and 1 - u - v are exact in a float32.
const one = 1 << 22

// shortest keeps the vertices of a fractional edge apart where its two short segments would have no length.
const shortest = one >> 14

// Spacing says how a level becomes segments.
type Spacing uint8

// The spacings.
const (
	Equal Spacing = iota
	FractionalEven
	FractionalOdd
)

// A division is the places at which an edge is cut, from 0 to one. It is symmetric, so that two patches agree on the
// edge that they share, whichever way each runs along it.
type division struct {
	segments int
	at       [MaxLevel + 1]int32
}

// divide follows Vulkan, "Tessellator Spacing".
func (d *division) divide(level float32, spacing Spacing) {
	f, n := spacing.round(level)
	d.segments = n
	long := one / float64(n)
	if spacing != Equal && n > 2 {
		// As on GPUs, a long segment shrinks evenly from its length among n − 2 to its length among n.
		long += float64((one/float64(n-2) - long) * float64((float64(n)-f)/2))
	}
	// The two short segments lie next to the middle, which is a vertex or a long segment.
	middle := int32(one / 2)
	if n%2 == 1 {
		middle -= int32(math.RoundToEven(long / 2))
	}
	for i := range n / 2 {
		d.at[i] = min(int32(math.RoundToEven(float64(float64(i)*long))), max(middle-shortest, 0))
	}
	if n > 1 {
		middle = max(middle, shortest)
	}
	d.at[n/2] = middle
	for i := n/2 + 1; i <= n; i++ {
		d.at[i] = one - d.at[n-i]
	}
}

// round returns a level once it is clamped, and its number of segments.
func (s Spacing) round(level float32) (clamped float64, segments int) {
	low, high := 1.0, float64(MaxLevel)
	switch s {
	case FractionalEven:
		low = 2
	case FractionalOdd:
		high--
	}
	clamped = low // for NaN too
	if float64(level) > low {
		clamped = min(float64(level), high)
	}
	segments = int(math.Ceil(clamped))
	if s == FractionalEven && segments%2 == 1 || s == FractionalOdd && segments%2 == 0 {
		segments++
	}
	return clamped, segments
}

// divideInner is divide for an inner level of a patch that has more than its corners, where 1 counts as 1 + ε.
func (d *division) divideInner(level float32, spacing Spacing) {
	switch {
	case level > 1:
		d.divide(level, spacing)
	case spacing == FractionalOdd: // whose inner vertices then lie on the patch's edge
		*d = division{segments: 3, at: [MaxLevel + 1]int32{0, 0, one, one}}
	default:
		d.divide(2, spacing)
	}
}
