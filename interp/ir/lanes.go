package ir

// The narrowest and the widest strip.
const (
	MinWidth = 16
	MaxWidth = 64
)

// LaneIndex is the lane's number in the run, from 0. Lanes past the run's count are never active.
func (b *Builder) LaneIndex() Int { return Int(b.emit(Inst{Op: OpLaneIndex})) }

// Active is true in the lanes that are executing this place. Since arithmetic is computed in every lane,
// Select(b.Active(), x, identity) is how to give inactive lanes a value before a Shuffle.
func (b *Builder) Active() Bool { return Bool(b.emit(Inst{Op: opActive, Flags: Mask})) }

// NeedWidth makes strips at least this wide (a power of two up to MaxWidth), so that each aligned group
// of that many lanes runs in lockstep.
func (b *Builder) NeedWidth(lanes int) { b.minWidth = max(b.minWidth, lanes) }

// FixWidth makes strips exactly this wide (16, 32 or 64) on every engine. That fixes the order of
// effects: by strip, then instruction, then ascending lane.
func (b *Builder) FixWidth(lanes int) {
	b.ChooseWidth(lanes)
	b.orderShows = true
}

// ChooseWidth is FixWidth for a program that is free of races, whose stores may therefore be merged.
func (b *Builder) ChooseWidth(lanes int) {
	b.NeedWidth(lanes)
	b.maxWidth = lanes
}

// FixWidest is FixWidth at the greatest width that the program allows so far.
func (b *Builder) FixWidest() { b.FixWidth(b.maxWidth) }

// FewLanes says that the program will run for so few lanes that the time to compile it matters more than its speed.
func (b *Builder) FewLanes() { b.fewLanes = true }

// WholeStrips drops the mask of launched lanes: those past the run's count may then be active, up to the end of the
// last strip. It is for programs whose results that cannot change.
func (b *Builder) WholeStrips() { b.wholeStrips = true }

// CountIsMultipleOf promises that every run's count is a multiple of lanes, so that strips or groups of lanes are
// launched whole.
func (b *Builder) CountIsMultipleOf(lanes int) { b.launchedTogether = lanes & -lanes }

// Quad gives lanes 0 to 3 of each quad the x of that quad's lanes i0 to i3, in one instruction.
// An inactive lane of a quad that has an active one gives the same value on every engine: what the
// arithmetic would give had it followed the active lanes.
func Quad[T Int | Float](x T, i0, i1, i2, i3 int) T {
	return T(Value(x).b.emit(Inst{Op: OpQuad, Imm: uint32(i0&3 | i1&3<<2 | i2&3<<4 | i3&3<<6)}, Value(x)))
}

// QuadLane gives each lane the x of lane i of its quad.
func QuadLane[T Int | Float](x T, i int) T { return Quad(x, i, i, i, i) }

// Shuffle gives each lane the x of lane (from mod size) of its aligned group of size lanes.
// size is a power of two from 4 to MaxWidth.
func Shuffle[T Int | Float](x T, from Int, size int) T {
	from.b.NeedWidth(size)
	return T(from.b.emit(Inst{Op: OpShuffle, Imm: uint32(size)}, Value(x), Value(from.AndConst(uint32(size-1)))))
}

// RepeatGroup gives each group of MinWidth lanes the x of group number from, within each aligned size lanes.
// It is a Shuffle that moves whole vectors.
func RepeatGroup[T Int | Float](x T, from, size int) T {
	b, groups := Value(x).b, size/MinWidth
	b.NeedWidth(size)
	return T(b.emit(Inst{Op: OpGroup, Words: uint8(groups), Imm: uint32(from % groups)}, Value(x)))
}

// MulAddLane is MulAdd with the x of one lane of each group of MinWidth: a step of a matrix product.
// It costs no more than MulAdd, since the CPU reads that lane from memory.
func (x Float) MulAddLane(lane int, y, z Float) Float {
	return Float(x.b.emit(Inst{Op: OpFMALane, Imm: uint32(lane % MinWidth)}, Value(x), Value(y), Value(z)))
}

// First is the x of the strip's first active lane, in all lanes. Work on it is done once, and a load from
// it is a broadcast. Strips differ between engines, so use it only in lanes where x equals it.
func First(x Int) Int { return Int(x.b.emit(Inst{Op: OpFirst}, Value(x))) }

// EachDistinct runs body once for each value that x has in the active lanes, with just those lanes
// active, in the order of their first lanes.
func (b *Builder) EachDistinct(x Int, body func(same Int)) {
	if _, ok := x.Constant(); ok {
		body(x)
		return
	}
	b.Loop(func(exit Label) {
		same := First(x)
		b.If(x.Eq(same), func() {
			body(same)
			b.Break(exit)
		})
	})
}

// EachLane runs body for one active lane at a time, in ascending order.
func (b *Builder) EachLane(body func()) { b.EachDistinct(b.LaneIndex(), func(Int) { body() }) }
