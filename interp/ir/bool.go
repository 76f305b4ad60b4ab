package ir

// Bool is a truth value in each lane.
type Bool Value

// Builder returns the builder that made x.
func (x Bool) Builder() *Builder { return x.b }

// And is x && y.
func (x Bool) And(y Bool) Bool { return binary[Bool](OpMaskAnd, x, y) }

// AndNot is x && !y.
func (x Bool) AndNot(y Bool) Bool { return binary[Bool](OpMaskAndNot, x, y) }

// Or is x || y.
func (x Bool) Or(y Bool) Bool { return binary[Bool](OpMaskOr, x, y) }

// Xor is x != y.
func (x Bool) Xor(y Bool) Bool { return binary[Bool](OpMaskXor, x, y) }

// Not is !x.
func (x Bool) Not() Bool { return x.Xor(x.b.Bool(true)) }

// ToInt is 1 or 0.
func (x Bool) ToInt() Int { return Select(x, x.b.Int(1), x.b.Int(0)) }

// Select is yes in the lanes where c holds, and no in the others.
func Select[T Lane](c Bool, yes, no T) T {
	if known, ok := Value(c).Constant(); ok {
		if known != 0 {
			return yes
		}
		return no
	}
	kind := c.b.source.Insts[Value(yes).id].Flags & Mask
	return T(c.b.emit(Inst{Op: OpSelect, Flags: kind}, Value(c), Value(yes), Value(no)))
}
