package ir

import "slices"

// arrange lists the live instructions, the hoisted ones first, and returns where the others start.
func arrange(c *Code, live []bool, optimize bool) ([]Ref, Ref) {
	order := make([]Ref, 0, len(c.Insts))
	for i := range c.Insts {
		if live[i] && c.Insts[i].Is(Hoisted) {
			order = append(order, Ref(i))
		}
	}
	body := Ref(len(order) + 1)
	dropDeadJumpValues(c, live)
	moved, before := make([]bool, len(c.Insts)), map[Ref][]Ref{}
	if optimize {
		findInvariants(c, live, moved, before)
	}
	for i := range c.Insts {
		if c.Insts[i].Op == OpJump {
			order = append(order, before[Ref(i)]...)
		}
		if live[i] && !moved[i] && !c.Insts[i].Is(Hoisted) {
			order = append(order, Ref(i))
		}
	}
	return order, body
}

// findInvariants is loop-invariant code motion. It lists, for the jump into each loop, the instructions that every
// iteration would compute alike.
func findInvariants(c *Code, live, moved []bool, before map[Ref][]Ref) {
	type loop struct {
		entry, end       Ref
		conditionalUntil Ref // a jump within the loop may skip the instructions before it
	}
	var loops []loop
	place := make([]Ref, len(c.Insts))
	for i := range c.Insts {
		r, in := Ref(i), &c.Insts[i]
		if !live[i] || in.Is(Hoisted) {
			continue
		}
		for len(loops) > 0 && loops[len(loops)-1].end < r {
			loops = loops[:len(loops)-1]
		}
		place[r] = r
		switch {
		case in.Op == OpLabel && in.Imm != 0:
			loops = append(loops, loop{entry: r - 1, end: Ref(in.Imm)})
		case len(loops) == 0:
		case in.Op.IsJump():
			inner := &loops[len(loops)-1]
			if Ref(in.Imm) < inner.end {
				inner.conditionalUntil = max(inner.conditionalUntil, Ref(in.Imm))
			}
		case in.Op == OpResult:
			place[r] = place[c.Args(r)[0]]
			moved[r] = moved[c.Args(r)[0]]
		case !in.Op.has(effect) && in.Op != OpParam && !in.readsChangingMemory():
			var ready Ref
			for _, a := range c.Args(r) {
				ready = max(ready, place[a])
			}
			for l := len(loops) - 1; l >= 0 && ready <= loops[l].entry && loops[l].conditionalUntil <= r; l-- {
				place[r], moved[r] = loops[l].entry, true
			}
		}
	}
	// There are few mask registers, so a mask is moved out only if a word that is moved needs it.
	needed := make([]bool, len(c.Insts))
	for i := range slices.Backward(c.Insts) {
		moved[i] = moved[i] && (needed[i] || !c.Insts[i].Is(Mask))
		if moved[i] {
			for _, a := range c.Args(Ref(i)) {
				needed[a] = true
			}
		}
	}
	for i := range c.Insts {
		if moved[i] {
			before[place[i]] = append(before[place[i]], Ref(i))
		}
	}
}

// dropDeadJumpValues takes from each jump the values for parameters that are not live.
func dropDeadJumpValues(c *Code, live []bool) {
	for i := range c.Insts {
		in := &c.Insts[i]
		if in.Op.IsJump() {
			values, kept := c.JumpValues(Ref(i)), 0
			for k, v := range values {
				if live[int(in.Imm)+1+k] {
					values[kept] = v
					kept++
				}
			}
			in.n -= int32(len(values) - kept)
		}
	}
}

// renumber copies the instructions in the given order.
func renumber(c *Code, order []Ref) Code {
	renamed := make([]Ref, len(c.Insts))
	for i, r := range order {
		renamed[r] = Ref(i + 1)
	}
	out := Code{make([]Inst, 1, len(order)+1), make([]Ref, 0, 2*len(order))}
	for _, r := range order {
		in := c.Insts[r]
		if in.Op.IsJump() || in.Op == OpLabel {
			in.Imm = uint32(renamed[in.Imm])
		}
		args := out.Args(out.add(in, c.Args(r)...))
		for i, a := range args {
			args[i] = renamed[a]
		}
	}
	return out
}
