package ir

// hoistedChoices returns the few words of an array that an index may reach, and the value that selects among them, if
// all those words are hoisted. That is the case for a lookup table that a shader fills from uniforms.
func (c *converger) hoistedChoices(id uint32, index Ref) (choices []Ref, by Ref) {
	const maxChoices = 4 * MinWidth
	by, first := index, uint64(0)
	if x, n, ok := c.withConst(OpAdd, by); ok {
		by, first = x, uint64(n)
	}
	by, stride := c.scaling(by)
	for i := uint64(0); c.bound[by] < maxChoices && i <= uint64(c.bound[by]); i++ {
		word := c.knownWord(id, first+i*uint64(stride))
		if c.Insts[word].Flags&(Uniform|Hoisted) != Uniform|Hoisted {
			return nil, 0
		}
		choices = append(choices, word)
	}
	return choices, by
}

// pickHoisted lays the choices across lanes before the run, and picks with a shuffle for each MinWidth of them.
func (c *converger) pickHoisted(choices []Ref, by Ref) (picked Ref) {
	lane := c.op(OpAnd, c.share(Inst{Op: OpLaneIndex}), c.word(MinWidth-1))
	within := c.op(OpAnd, by, c.word(MinWidth-1))
	for start := 0; start < len(choices); start += MinWidth {
		row := choices[start]
		for i, word := range choices[start:min(start+MinWidth, len(choices))] {
			if word != choices[start] {
				row = c.choose(c.op(OpEq, lane, c.word(uint32(i))), word, row)
			}
		}
		if !c.uniform(row) {
			row = c.share(Inst{Op: OpShuffle, Flags: c.Insts[within].Flags & Uniform, Imm: MinWidth}, row, within)
		}
		if start > 0 {
			row = c.choose(c.op(OpLtU, by, c.word(uint32(start))), picked, row)
		}
		picked = row
	}
	return picked
}
