package interp

import "github.com/spvrun/spvrun/interp/ir"

// An interpreter runs a script, a step at a time over all lanes of a strip.
type interpreter struct {
	*script
	machine   *Machine
	registers []uint32
	strips    []strip
	operands  [][]uint32
	held      []uint32 // a jump's values, while it overwrites them
	untilPoll int
	mustHoist bool // the run has yet to compute its hoisted values
}

// A strip is a group of lanes that run in lockstep.
type strip struct {
	first, launched int   // the index of its first lane, and how many are below the run's count
	end             int   // the lane at which its frame runs out of strips
	lanes           int32 // how many are computed
	offset          int32 // of its registers
	next            int   // the step at which it goes on
	returns         []int // the steps after the calls that it is in
}

// stepsPerPoll is how many steps pass between looks at the context and the loop limit.
const stepsPerPoll = 1 << 14

func (s *script) start(m *Machine) runner {
	t := &interpreter{script: s, machine: m, operands: make([][]uint32, s.maxOperands)}
	t.registers = make([]uint32, s.words(1))
	for r := range s.program.Body {
		if c, ok := s.program.Constant(r); ok {
			fill(t.registers[int32(r)*s.width:][:s.width], c)
		}
	}
	return t
}

// words returns the size of the registers of some strips, with padding so that the last can be cast to ir.Lanes.
func (s *script) words(strips int) int { return s.hoistedWords + strips*s.stripWords + ir.MaxWidth }

func (t *interpreter) runRing(span) (bool, error) { return false, nil }

func (t *interpreter) bind(int, []byte, []byte) {}

func (t *interpreter) shape() (width, frameBytes int) { return int(t.width), 4 * t.stripWords }

func (t *interpreter) launch(frame, first, end int) {
	if frame == len(t.strips) {
		t.strips = append(t.strips, strip{offset: int32(t.hoistedWords + frame*t.stripWords)})
		t.registers = append(t.registers, make([]uint32, t.words(len(t.strips))-len(t.registers))...)
	}
	s := &t.strips[frame]
	s.end = end
	t.moveTo(s, first)
	t.mustHoist = t.mustHoist || first == 0
}

// moveTo starts the strip whose first lane is given.
func (t *interpreter) moveTo(s *strip, first int) {
	least := t.program.MinWidth
	s.first, s.next, s.returns = first, t.body, s.returns[:0]
	s.launched = min(s.end-first, int(t.width))
	s.lanes = int32((s.launched + least - 1) &^ (least - 1))
}

func (t *interpreter) detach(frame int) int {
	s := &t.strips[frame]
	s.end = s.first + s.launched
	return s.end
}

func (t *interpreter) resume(frame int) (status, error) {
	if t.mustHoist {
		t.mustHoist = false
		if _, err := t.runSteps(&strip{lanes: t.width}, t.body); err != nil {
			return ended, err
		}
	}
	for s := &t.strips[frame]; ; t.moveTo(s, s.first+s.launched) {
		stop, err := t.runSteps(s, len(t.steps))
		if stop != ended || err != nil || t.program.HasBarrier || s.first+s.launched == s.end {
			return stop, err
		}
		t.untilPoll -= len(t.steps)
		if t.untilPoll < 0 {
			t.untilPoll = stepsPerPoll
			if err := t.machine.ctx.Err(); err != nil {
				return ended, err
			}
		}
	}
}

// runSteps runs a strip until it has to wait, or up to step end.
func (t *interpreter) runSteps(s *strip, end int) (status, error) {
	registers, offset, lanes := t.registers, s.offset, int(s.lanes)
	at := func(r register) *ir.Lanes { return (*ir.Lanes)(registers[r.at+offset&r.own:]) }
	for next := s.next; next < end; {
		st := &t.steps[next]
		next++
		if st.kernel != nil {
			d, n := at(st.d), lanes
			if st.uniform {
				n = 1
			}
			st.kernel(d, at(st.a), at(st.b), at(st.c), n)
			if st.spread {
				fill(d[:lanes], d[0])
			}
			continue
		}
		args, results := t.lanesOf(st, s)
		op := st.inst.Op
		switch {
		case op.IsJump():
			if op == ir.OpJump || anyLane(args[0]) == (op == ir.OpJumpAny) {
				t.pass(args[len(args)-len(results):], results, st.overlaps)
				t.untilPoll -= max(next-st.target, 0)
				next = st.target
			}
		case op == ir.OpSubroutine:
			next = st.target
		case op == ir.OpCall:
			s.returns = append(s.returns, next)
			t.untilPoll -= ir.CallCost
			next = st.target
		case op == ir.OpReturn:
			last := len(s.returns) - 1
			next, s.returns = s.returns[last], s.returns[:last]
		case op == ir.OpBarrier:
			s.next = next
			return atBarrier, nil
		case op == ir.OpTurn:
			if t.machine.mustStopForTurn() && anyLane(args[0]) {
				s.next = next
				return atTurn, nil
			}
		case op == ir.OpPoll && t.untilPoll > 0:
		default:
			if err := t.execute(st, s, args, results); err != nil {
				return ended, err
			}
		}
	}
	return ended, nil
}

func (t *interpreter) lanesOf(st *step, s *strip) (args, results [][]uint32) {
	args = t.operands[:len(st.args)]
	results = t.operands[len(st.args):][:len(st.results)]
	for i, r := range st.args {
		args[i] = t.registers[r.at+s.offset&r.own:][:s.lanes]
	}
	for i, r := range st.results {
		results[i] = t.registers[r.at+s.offset&r.own:][:s.lanes]
	}
	return args, results
}

func (t *interpreter) pass(values, params [][]uint32, overlaps bool) {
	if overlaps {
		t.held = t.held[:0]
		for _, v := range values {
			t.held = append(t.held, v...)
		}
	}
	for i, v := range values {
		if overlaps {
			v = t.held[i*len(v):]
		}
		copy(params[i], v)
	}
}

func (t *interpreter) execute(st *step, s *strip, args, results [][]uint32) error {
	if st.inst.Op == ir.OpPoll {
		t.untilPoll = stepsPerPoll
	}
	if st.uniform {
		for i := range results {
			results[i] = results[i][:1]
		}
	}
	locals := t.registers[s.offset:][:t.program.LocalWords*int(t.width)]
	err := t.machine.execute(st.inst, place{s.first, s.launched, int(t.width), locals}, args, results)
	if st.uniform {
		for _, r := range results {
			if st.spread {
				fill(r[:s.lanes], r[0])
			} else {
				fill(r[:ir.KernelStep], r[0])
			}
		}
	}
	return err
}

func fill(lanes []uint32, x uint32) {
	for ; len(lanes) >= 4; lanes = lanes[4:] {
		lanes[0], lanes[1], lanes[2], lanes[3] = x, x, x, x
	}
}

func anyLane(mask []uint32) bool {
	for ; len(mask) >= 4; mask = mask[4:] {
		if mask[0]|mask[1]|mask[2]|mask[3] != 0 {
			return true
		}
	}
	return false
}
