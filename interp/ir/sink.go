package ir

// sink reorders instructions so that fewer values are live at once: a cheap operation waits until its value
// is first needed, if that keeps at most one operand alive for longer. So a packed texel stays packed until
// each channel is used, and what only a rarely taken branch needs is computed there.
func sink(c *Code, order []Ref) []Ref {
	type facts struct {
		firstUse, lastUse int32 // places in order
		severalBlocks     bool
		waits, placed     bool
	}
	of := make([]facts, len(c.Insts))
	blockAt, loopOf := blocksAndLoops(c, order)
	for place, r := range order {
		for _, a := range c.Args(r) {
			of[a].lastUse = int32(place)
		}
	}
	for i := len(order) - 1; i >= 0; i-- {
		r, place := order[i], int32(i)
		f := &of[r]
		block := blockAt[f.firstUse]
		if f.firstUse > place && canWait(c, r) &&
			(block == blockAt[place] || !f.severalBlocks && loopOf[block] == loopOf[blockAt[place]]) {
			extended := 0
			for _, a := range c.Args(r) {
				in := &c.Insts[a]
				if !in.Is(Hoisted) && of[a].lastUse < f.firstUse {
					extended++
				}
			}
			f.waits = extended <= 1
			if f.waits {
				place = f.firstUse
			}
		}
		for _, a := range c.Args(r) {
			use := &of[a]
			if use.firstUse == 0 {
				use.firstUse = place
			}
			use.severalBlocks = use.severalBlocks || blockAt[use.firstUse] != blockAt[place]
			use.firstUse, use.lastUse = min(use.firstUse, place), max(use.lastUse, place)
		}
	}
	sunk := make([]Ref, 0, len(order))
	var emit func(r Ref)
	emit = func(r Ref) {
		for _, a := range c.Args(r) {
			if of[a].waits && !of[a].placed {
				emit(a)
			}
		}
		of[r].placed, sunk = true, append(sunk, r)
	}
	for _, r := range order {
		if !of[r].waits {
			emit(r)
		}
	}
	return sunk
}

// canWait leaves slow operations where they are, and does not keep a mask alive in place of a word.
func canWait(c *Code, r Ref) bool {
	in := &c.Insts[r]
	switch {
	case in.Is(Hoisted) || in.Op == OpFDiv || in.Op == OpFSqrt || in.Op == OpSelect:
		return false
	default:
		return in.Op.Kernel() != nil || in.Op == OpQuad || in.Op.has(position)
	}
}

// blocksAndLoops numbers the straight runs of code, and gives each the label of its innermost loop.
func blocksAndLoops(c *Code, order []Ref) (blockAt []int32, loopOf []Ref) {
	blockAt, loopOf = make([]int32, len(order)), []Ref{0}
	loops := []Ref{0}
	for place, r := range order {
		in := &c.Insts[r]
		if in.Op == OpLabel {
			if in.Imm != 0 {
				loops = append(loops, r)
			}
			loopOf = append(loopOf, loops[len(loops)-1])
		}
		blockAt[place] = int32(len(loopOf) - 1)
		if in.Op.IsJump() {
			if Ref(in.Imm) < r {
				loops = loops[:len(loops)-1]
			}
			loopOf = append(loopOf, loops[len(loops)-1])
		}
	}
	return blockAt, loopOf
}
