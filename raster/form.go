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

// Forms knows in which forms a fragment program exists. The second is built only once going without it
// has cost as much as building it will. It is safe for concurrent use.
type Forms struct {
	ready  [NumForms]atomic.Bool
	weight atomic.Int64 // the instructions that shade a block
	// patience is how much more may be lost before the second form is built.
	patience atomic.Int64
	building atomic.Bool
	build    func(Form) (weight int, ok bool)
}

// Start records the program that was built first, which has size instructions. build makes the other form,
// and is nil if there can be none.
func (f *Forms) Start(first Form, size, weight int, build func(Form) (weight int, ok bool)) {
	f.ready[first].Store(true)
	f.weight.Store(int64(weight))
	f.patience.Store(int64(size) * buildCost)
	f.build = build
}

// allow notes a loss that a form would have spared, and reports whether it may be used. The goroutine whose loss
// ends the patience builds the form, while the others go on without it.
func (f *Forms) allow(form Form, loss int64) bool {
	if f.build == nil || f.ready[form].Load() || f.patience.Add(-loss) >= 0 || f.building.Swap(true) {
		return f.ready[form].Load()
	}
	weight, ok := f.build(form)
	if ok && form == ByBlocks { // that form shades blocks and nothing else, so its weight is the better guess
		f.weight.Store(int64(weight))
	}
	f.ready[form].Store(ok)
	return ok
}

// A chooser picks the form for each primitive that one goroutine meets. A change ends a run, so it waits
// until keeping the form has cost as much as that.
type chooser struct {
	form   Form
	regret int64
}

// choose returns the form for a primitive's blocks. If they are ragged, those at the edges have quads that cover
// nothing.
func (c *chooser) choose(forms *Forms, blocks int, ragged bool) Form {
	if !forms.ready[c.form].Load() {
		*c = chooser{form: c.form.other()}
	}
	weight := forms.weight.Load()
	loss := int64(blocks)*quadsCost - runCost
	if ragged {
		// Lanes idle at the end of the last strip, and along the edges: about as many blocks as the root of all.
		loss -= weight * (2 + 1<<(bits.Len(uint(blocks))/2))
	}
	if c.form == ByBlocks {
		loss = -loss
	}
	c.regret = max(c.regret+loss, 0)
	if loss > 0 && c.regret > runCost+2*weight && forms.allow(c.form.other(), loss) {
		*c = chooser{form: c.form.other()}
	}
	return c.form
}
