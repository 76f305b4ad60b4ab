package astc

// infillTap makes one texel's weight from a cell of the grid.
type infillTap struct {
	factors uint64 // of the cell's four corners, 16 bits each, the first highest
	cell    uint8
}

// newInfill follows the specification's "Weight Infill" for a grid of width × height.
func (f *footprint) newInfill(width, height int) *[]infillTap {
	position := func(texel, side, gridSide int) (whole, fraction int) {
		g := ((1024+side/2)/(side-1)*texel*(gridSide-1) + 32) >> 6
		return g >> 4, g & 15
	}
	taps := make([]infillTap, 0, f.width*f.height)
	for y := range f.height {
		for x := range f.width {
			js, fs := position(x, f.width, width)
			jt, ft := position(y, f.height, height)
			w11 := (fs*ft + 8) >> 4
			w00, w01, w10 := 16-fs-ft+w11, fs-w11, ft-w11
			taps = append(taps, infillTap{
				uint64(w00)<<48 | uint64(w01)<<32 | uint64(w10)<<16 | uint64(w11),
				uint8(jt*width + js),
			})
		}
	}
	return &taps
}

// weightGrid has the four corners of each cell, 16 bits each, the first lowest.
// Multiplying a cell by a tap's factors leaves their dot product in the highest 16 bits.
type weightGrid [maxWeights]uint64

// infill gives each texel its weight in the plane that stored starts with.
func (g *weightGrid) infill(weights, stored []uint8, m *blockMode) {
	step, below := m.planes, m.planes*m.width
	if m.taps == nil {
		for i := range weights {
			weights[i] = stored[i*step]
		}
		return
	}
	// Corners past the grid's edge are arbitrary, and have a factor of zero.
	cell := uint64(stored[0])<<16 | uint64(stored[below])<<48
	for i := range m.width * m.height {
		next := (i + 1) * step
		cell = cell>>16&0x0000ffff_0000ffff | uint64(stored[next])<<16 | uint64(stored[next+below])<<48
		g[i%maxWeights] = cell
	}
	for i, tap := range m.taps[:len(weights)] {
		weights[i] = uint8((g[tap.cell%maxWeights]*tap.factors + 8<<48) >> 52)
	}
}
