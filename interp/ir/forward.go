package ir

// Small arrays have a slot for each word, which holds the value that all lanes are known to have stored
// there, or 0. So an array that is filled once and then read at constant indices costs what variables do.
const maxForwardedWords = 256

// arraySlots says where the slots of an array are: the lanes that made it first, then its words.
type arraySlots struct {
	owners slot
	words  int
}

func (a arraySlots) word(i uint32) slot { return a.owners + 1 + slot(i) }

// reserveArraySlots numbers the slots of the small arrays from first, and returns the next free one.
func (c *converger) reserveArraySlots(first slot) slot {
	c.arrays = make([]arraySlots, len(c.b.arrays))
	for id, a := range c.b.arrays {
		if a.words <= maxForwardedWords && c.optimize {
			c.arrays[id] = arraySlots{first, a.words}
			first += slot(1 + a.words)
		}
	}
	return first
}

// clearArray replays the creation of a small array.
func (c *converger) clearArray(id uint32) {
	a, zero := c.b.arrays[id], c.word(0)
	if c.arrays[id].words > 0 {
		c.set(c.arrays[id].owners, c.active())
	}
	for i := range a.words {
		c.storeLocal(id, c.word(uint32(a.base+i)), zero)
	}
}

func (c *converger) storeLocal(id uint32, index, value Ref) {
	at, constant := c.Constant(index)
	lanes, known := c.active(), Ref(0)
	if constant && c.arrays[id].words > 0 && lanes == c.values[c.arrays[id].owners] {
		lanes, known = c.mask(true), value // the others have no such array
	}
	if c.survey.lazy[id] {
		value = c.raw(value)
	}
	c.lastWrite = c.append(Inst{Op: OpStoreLocal, Imm: id}, index, value, lanes)
	if !constant {
		c.forgetArray(id)
	} else if c.arrays[id].words > 0 {
		c.set(c.arrays[id].word(at-uint32(c.b.arrays[id].base)), known)
	}
}

func (c *converger) loadLocal(id uint32, index Ref) Ref {
	var known Ref
	if at, constant := c.Constant(index); constant {
		known = c.knownWord(id, uint64(at))
	} else if choices, by := c.hoistedChoices(id, index); choices != nil {
		known = c.pickHoisted(choices, by)
	}
	if known != 0 {
		return known
	}
	loaded := c.share(Inst{Op: OpLoadLocal, Imm: id}, index)
	if c.survey.lazy[id] {
		return c.op(OpCanonical, loaded)
	}
	return loaded
}

// knownWord returns the value at a place among all arrays, or 0.
func (c *converger) knownWord(id uint32, at uint64) Ref {
	at -= uint64(c.b.arrays[id].base)
	if at < uint64(c.arrays[id].words) {
		return c.values[c.arrays[id].word(uint32(at))]
	}
	return 0
}

func (c *converger) forgetArray(id uint32) {
	for i := range c.arrays[id].words {
		c.set(c.arrays[id].word(uint32(i)), 0)
	}
}
