package ir

// Order says how the strips of a run wait for each other and for other runs.
type Order struct {
	// HasTurn is set if the program has an OpTurn. The machine then binds a word at TurnSlot, which is zero
	// unless the run has yet to wait.
	HasTurn  bool
	TurnSlot int
	// KeepStripOrder and BarrierSpan come from the Builder methods of those names.
	KeepStripOrder bool
	BarrierSpan    int
}

// AwaitTurn belongs before each effect whose order between runs can show. A run takes all its strips as far as
// their first turns, calls the machine's OnTurn once, and then finishes them in the usual order.
// Where no lane is active, or the run has had its turn, it costs a test.
func (b *Builder) AwaitTurn() {
	if !b.order.HasTurn {
		b.turnPending = b.NewRegion(RegionInfo{MinSize: 4})
		b.order.HasTurn, b.order.TurnSlot = true, b.turnPending.Slot()
	}
	b.emit(Inst{Op: OpTurn}, Value(b.turnPending.LoadAt(0).NonZero()))
}

// KeepStripOrder stops a strip from overtaking one that awaits its turn, unless they are in different barrier spans.
// It is for programs with effects that are private to a run or span, but whose order within it can show.
func (b *Builder) KeepStripOrder() { b.order.KeepStripOrder = true }

// BarrierSpan makes barriers wait only for the strips of each aligned span of that many lanes, which must be
// a multiple of the strip width. Spans run one after another.
func (b *Builder) BarrierSpan(lanes int) { b.order.BarrierSpan = lanes }
