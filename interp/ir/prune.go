package ir

import "slices"

// removeTrivialParams removes trivial phis: it replaces each parameter that only ever gets one value by that value.
func removeTrivialParams(c *Code) {
	const several Ref = -1
	alias, only := make([]Ref, len(c.Insts)), make([]Ref, len(c.Insts))
	resolve := func(r Ref) Ref {
		for alias[r] != 0 {
			r = alias[r]
		}
		return r
	}
	var jumps, params []Ref
	for i := range c.Insts {
		op := c.Insts[i].Op
		if op.IsJump() {
			jumps = append(jumps, Ref(i))
		} else if op == OpParam {
			params = append(params, Ref(i))
		}
	}
	// Each round settles one more level of nesting. What is left costs a move, and no more.
	const maxRounds = 8
	for round, changed := 0, true; changed && round < maxRounds; round++ {
		for _, jump := range jumps {
			for i, v := range c.JumpValues(jump) {
				param := Ref(c.Insts[jump].Imm) + 1 + Ref(i)
				v = resolve(v)
				if only[param] == 0 && v != param {
					only[param] = v
				} else if v != param && v != only[param] {
					only[param] = several
				}
			}
		}
		changed = false
		for _, param := range params {
			if alias[param] == 0 && only[param] > 0 {
				alias[param], changed = only[param], true
			}
			only[param] = 0
		}
	}
	for i, r := range c.Operands {
		c.Operands[i] = resolve(r)
	}
}

// liveInsts is the mark phase of dead code elimination: it marks the effects, and all that they depend on. A store to
// an array counts only if the array is read.
func liveInsts(c *Code, arrays int) []bool {
	stores := make([][]Ref, arrays)
	live := make([]bool, len(c.Insts))
	// link chains the jumps to a label from the label, and leads from a parameter to its label.
	link := make([]Ref, len(c.Insts))
	var work []Ref
	mark := func(refs ...Ref) {
		for _, r := range refs {
			if !live[r] {
				live[r], work = true, append(work, r)
			}
		}
	}
	var label Ref
	for i := range c.Insts {
		r, in := Ref(i), &c.Insts[i]
		switch {
		case in.Op.IsJump():
			link[r], link[in.Imm] = link[in.Imm], r
			live[r] = true
			mark(c.Args(r)[:len(c.Args(r))-len(c.JumpValues(r))]...)
		case in.Op == OpLabel:
			label, live[r] = r, true
		case in.Op == OpParam:
			link[r] = label
		case in.Op == OpStoreLocal:
			stores[in.Imm] = append(stores[in.Imm], r)
		case in.Op.has(effect):
			mark(r)
		}
	}
	for len(work) > 0 {
		r := work[len(work)-1]
		work = work[:len(work)-1]
		mark(c.Args(r)...)
		for word := 1; word < c.Results(r); word++ {
			live[r+Ref(word)] = true
		}
		in := &c.Insts[r]
		switch in.Op {
		case OpLoadLocal:
			mark(stores[in.Imm]...)
			stores[in.Imm] = nil
		case OpParam:
			for jump := link[link[r]]; jump != 0; jump = link[jump] {
				mark(c.JumpValues(jump)[r-link[r]-1])
			}
		}
	}
	return live
}

// dropOverwrittenStores unmarks the stores to arrays that the same lanes store over before anything can read them.
func dropOverwrittenStores(c *Code, live []bool) {
	type place struct{ index, mask Ref }
	overwritten := map[place]bool{}
	for i := range slices.Backward(c.Insts) {
		op := c.Insts[i].Op
		switch {
		case !live[i]:
		case op == OpStoreLocal:
			args := c.Args(Ref(i))
			at := place{args[0], args[2]}
			live[i], overwritten[at] = !overwritten[at], true
		case len(overwritten) > 0 && (op == OpLoadLocal || op.IsJump() || op.Links()):
			overwritten = map[place]bool{}
		}
	}
}
