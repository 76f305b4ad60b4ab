package interp

import (
	"slices"

	"github.com/spvrun/spvrun/interp/ir"
)

// An interpreter runs a script, a step at a time over all lanes of a strip.
type interpreter struct {
	*script
	machine   *Machine
	registers []uint32
	strips    []strip
	operands  [][]uint32
	held      []uint32 // a jump's values, while it overwrites them
	untilPoll int
}

// A strip is a group of lanes that run in lockstep.
type strip struct {
	first, launched int   // the index of its first lane, and how many are below the run's count
	lanes           int32 // how many are computed
	offset          int32 // of its registers
	next            int   // the step at which it goes on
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

// words returns the size of the registers of some strips. A narrow last register must still pass for ir.Lanes.
func (s *script) words(strips int) int { return s.hoistedWords + strips*s.stripWords + ir.MaxWidth }

func (t *interpreter) bind(int, []byte, []byte) {}

func (t *interpreter) newStrip(first, count, place int) strip {
	launched, least := min(count-first, int(t.width)), t.program.MinWidth
	return strip{first, launched, int32((launched + least - 1) &^ (least - 1)), int32(t.hoistedWords + place*t.stripWords), t.body}
}

func (t *interpreter) run(count int) error {
	if err := t.resume(&strip{lanes: t.width}, t.body); err != nil {
		return err
	}
	if t.program.HasBarrier {
		return t.runInTurns(count)
	}
	for first := 0; first < count; first += int(t.width) {
		s := t.newStrip(first, count, 0)
		if err := t.resume(&s, len(t.steps)); err != nil {
			return err
		}
		if t.untilPoll -= len(t.steps); t.untilPoll < 0 {
			t.untilPoll = stepsPerPoll
			if err := t.machine.ctx.Err(); err != nil {
				return err
			}
		}
	}
	return nil
}

// runInTurns takes each strip up to its next barrier, until all have ended.
func (t *interpreter) runInTurns(count int) error {
	t.strips = t.strips[:0]
	for first := 0; first < count; first += int(t.width) {
		t.strips = append(t.strips, t.newStrip(first, count, len(t.strips)))
	}
	if lack := t.words(len(t.strips)) - len(t.registers); lack > 0 {
		t.registers = append(t.registers, make([]uint32, lack)...)
	}
	for len(t.strips) > 0 {
		for i := range t.strips {
			if err := t.resume(&t.strips[i], len(t.steps)); err != nil {
				return err
			}
		}
		t.strips = slices.DeleteFunc(t.strips, func(s strip) bool { return s.next == len(t.steps) })
	}
	return nil
}

// resume runs a strip until a barrier, or up to step end.
func (t *interpreter) resume(s *strip, end int) error {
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
		switch op := st.inst.Op; {
		case op.IsJump():
			if op == ir.OpJump || anyLane(args[0]) == (op == ir.OpJumpAny) {
				t.pass(args[len(args)-len(results):], results, st.overlaps)
				t.untilPoll -= max(next-st.target, 0)
				next = st.target
			}
		case op == ir.OpBarrier:
			s.next = next
			return nil
		case op == ir.OpPoll && t.untilPoll > 0:
		default:
			if err := t.execute(st, s, args, results); err != nil {
				return err
			}
		}
	}
	s.next = end
	return nil
}

func (t *interpreter) lanesOf(st *step, s *strip) (args, results [][]uint32) {
	args, results = t.operands[:len(st.args)], t.operands[len(st.args):][:len(st.results)]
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
