package ir

type scopeID int32

const rootScope scopeID = 0

// A scope is one construct of the recorded program: a block, a loop, an if, or an arm of an if.
type scope struct {
	parent     scopeID
	start, end Ref // its opening and closing markers
	closed     bool
}

// A Label names the end of a Block or Loop, for Break.
type Label struct{ scope scopeID }

func (b *Builder) construct(op Op, body func(), args ...Value) {
	id := scopeID(len(b.scopes))
	start := b.emit(Inst{Op: op, Imm: uint32(id)}, args...).id
	b.scopes = append(b.scopes, scope{parent: b.current, start: start})
	b.current = id
	if body != nil {
		body()
	}
	s := &b.scopes[id]
	s.end, s.closed = b.record(Inst{Op: opEnd, Imm: uint32(id)}), true
	b.current = s.parent
}

// Block runs body once. Lanes that Break to end skip the rest, and all lanes reconverge there.
func (b *Builder) Block(body func(end Label)) {
	b.construct(opBlock, func() { body(Label{b.current}) })
}

// Loop runs body again and again, until every lane has left by Break. They reconverge at exit.
func (b *Builder) Loop(body func(exit Label)) {
	b.construct(opLoop, func() { body(Label{b.current}) })
	b.afterLoop()
}

// For runs body for i = 0, 1, … while i < n. It can be cancelled, but does not count towards the loop limit.
func (b *Builder) For(n Int, body func(i Int)) {
	i := NewVar(b.Int(0))
	b.Loop(func(exit Label) {
		b.BreakIf(i.Get().GreaterEq(n), exit)
		b.poll()
		body(i.Get())
		i.Set(i.Get().AddConst(1))
	})
}

// Break sends the active lanes to the end of an enclosing Block or Loop. What follows it is never run.
func (b *Builder) Break(to Label) {
	if b.scopes[to.scope].closed {
		panic("ir: break to a construct that has ended")
	}
	b.record(Inst{Op: opBreak, Imm: uint32(to.scope)})
}

// BreakIf breaks in the lanes where c holds.
func (b *Builder) BreakIf(c Bool, to Label) { b.If(c, func() { b.Break(to) }) }

// If runs then in the lanes where c holds.
func (b *Builder) If(c Bool, then func()) { b.IfElse(c, then, nil) }

// IfElse runs then in the lanes where c holds, and otherwise in the rest. Either may be nil. They run in
// that order, unless only otherwise ends in a Break.
// Short arms become selects, longer ones are skipped when they have no lanes, and a condition that is
// the same in all lanes is a plain jump.
func (b *Builder) IfElse(c Bool, then, otherwise func()) { b.branch(opIf, c, then, otherwise) }

// IfAny runs then in all active lanes if c holds in any of them, and otherwise (which may be nil) if not.
// It is for shortcuts: since strips differ between engines, then must give a lane in which c is false
// exactly what otherwise would. Code is laid out in favour of the case that c holds nowhere.
func (b *Builder) IfAny(c Bool, then, otherwise func()) { b.branch(opIfAny, c, then, otherwise) }

func (b *Builder) branch(op Op, c Bool, then, otherwise func()) {
	b.construct(op, func() {
		b.construct(opArm, then)
		b.construct(opArm, otherwise)
	}, Value(c))
}

func (b *Builder) arms(branch scopeID) (then, otherwise scopeID) {
	then = branch + 1
	return then, scopeID(b.source.Insts[b.scopes[then].end+1].Imm)
}

func (b *Builder) endsInBreak(arm scopeID) bool {
	return b.source.Insts[b.scopes[arm].end-1].Op == opBreak
}

// Barrier waits until every strip of the run has reached a barrier or ended.
func (b *Builder) Barrier() { b.record(Inst{Op: OpBarrier}) }

// Report hands args to the machine's report handler, if any lane is active. It leaves generated code,
// so guard it with a condition that is rarely true. id is the client's own.
func (b *Builder) Report(id uint32, args ...Int) {
	values := make([]Value, len(args))
	for i, a := range args {
		values[i] = Value(a)
	}
	b.emit(Inst{Op: OpReport, Imm: id}, values...)
}
