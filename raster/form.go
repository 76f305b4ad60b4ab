package raster

import (
	"math/bits"
	"sync/atomic"
)

// A Form is a way to lay pixels in the lanes of a fragment program. Both give the same bits.
type Form uint8

// The forms.
const (
	// ByQuads packs the covered quads of any number of primitives, and so wastes the fewest lanes.
	ByQuads Form = iota
	// ByBlocks takes whole blocks of one primitive. Its data is read once for a run, and a block is one
	// vector of the tile. It needs blocks of 4×4 pixels, and does not keep the order of an [Order].
	ByBlocks
	NumForms
)

func (f Form) other() Form { return ByBlocks - f }

// Costs, in machine instructions.
const (
	runCost   = 350  // of starting a run
	quadsCost = 150  // of listing a block's quads, and of gathering and scattering their data
	buildCost = 5000 // of building each instruction of a program
)

// Forms tracks in which forms a fragment program has been built. The second is built lazily: once the time lost by
// going without it equals the time that building it will take. It is safe for concurrent use.
type Forms struct {
	ready  [NumForms]atomic.Bool
	weight atomic.Int64 // the instructions that shade a block
	// buildBudget is how many more instructions may be lost before the second form is built.
	buildBudget atomic.Int64
	building    atomic.Bool
	build       func(Form) (weight int, ok bool)
}

// Start records the program that was built first, which has size instructions. build makes the other form,
// and is nil if there can be none.
func (f *Forms) Start(first Form, size, weight int, build func(Form) (weight int, ok bool)) {
	f.ready[first].Store(true)
	f.weight.Store(int64(weight))
	f.buildBudget.Store(int64(size) * buildCost)
	f.build = build
}

// allow records a loss that a form would have avoided, and reports whether the form may be used. The goroutine that
// exhausts the budget builds the form, while the others go on without it.
func (f *Forms) allow(form Form, loss int64) bool {
	if f.build == nil || f.ready[form].Load() || f.buildBudget.Add(-loss) >= 0 || f.building.Swap(true) {
		return f.ready[form].Load()
	}
	weight, ok := f.build(form)
	if ok && form == ByBlocks { // that form shades blocks and nothing else, so its weight is the better guess
		f.weight.Store(int64(weight))
	}
	f.ready[form].Store(ok)
	return ok
}

// A chooser picks the form for each primitive that one goroutine meets. It has hysteresis: a switch ends a run, so it
// waits until the present form has lost as much as that costs.
type chooser struct {
	form Form
	lost int64 // instructions, by keeping form
}

// choose returns the form for a primitive's blocks. If they are ragged, those at the edges have quads that cover
// nothing.
func (c *chooser) choose(forms *Forms, blocks int, ragged bool) Form {
	if !forms.ready[c.form].Load() {
		*c = chooser{form: c.form.other()}
	}
	weight := forms.weight.Load()
	loss := int64(blocks)*quadsCost - runCost // how much more ByQuads costs than ByBlocks
	if ragged {
		// ByBlocks leaves lanes idle in the last strip, and in the blocks along the edges. Those number about the
		// square root of all blocks.
		loss -= weight * (2 + 1<<(bits.Len(uint(blocks))/2))
	}
	if c.form == ByBlocks {
		loss = -loss
	}
	c.lost = max(c.lost+loss, 0)
	if loss > 0 && c.lost > runCost+2*weight && forms.allow(c.form.other(), loss) {
		*c = chooser{form: c.form.other()}
	}
	return c.form
}
