package interp

import "github.com/spvrun/spvrun/interp/ir"

// A script is a program laid out for the register interpreter.
type script struct {
	program      *ir.Program
	width        int32
	steps        []step
	body         int // the first step that runs for each strip
	hoistedWords int // the registers that all strips share come first
	stripWords   int
	maxOperands  int
}

// A register says where the interpreter keeps a value's lanes: at + (the strip's offset & own).
type register struct {
	at  int32
	own int32 // all ones if each strip has its own, and 0 if it is hoisted
}

type step struct {
	kernel     ir.Kernel
	d, a, b, c register
	uniform    bool // only the first lanes are computed
	spread     bool // and then copied to the rest, for an instruction that reads them all
	inst       *ir.Inst

	args, results []register // the results of a jump are its label's parameters
	target        int
	overlaps      bool // a jump's values include parameters that it writes
}

func newScript(p *ir.Program) *script {
	slots := p.Slots(p.LastUses())
	s := &script{program: p, width: int32(p.MaxWidth), steps: make([]step, 0, len(p.Insts))}
	s.hoistedWords = slots.Hoisted * p.MaxWidth
	s.stripWords = (slots.Body + p.LocalWords) * p.MaxWidth
	pool := make([]register, 0, len(p.Operands)+len(p.Insts))
	add := func(r ir.Ref) {
		if p.Insts[r].Is(ir.Hoisted) {
			pool = append(pool, register{slots.Of[r] * s.width, 0})
		} else {
			pool = append(pool, register{(slots.Of[r] + int32(p.LocalWords)) * s.width, -1})
		}
	}
	spread, stepOf := readInAllLanes(p), make([]int, len(p.Insts)+1)
	for i := range p.Insts {
		r, in := ir.Ref(i), &p.Insts[i]
		stepOf[i+1] = len(s.steps)
		if !in.Op.HasCode() {
			continue
		}
		st := step{kernel: in.Op.Kernel(), uniform: isOneWord(in), inst: in}
		start, args := len(pool), p.Args(r)
		for _, a := range args {
			add(a)
		}
		first, results := r, p.Results(r)
		if in.Op.IsJump() {
			first, results = ir.Ref(in.Imm)+1, len(p.JumpValues(r))
		}
		for k := range ir.Ref(results) {
			add(first + k)
			st.spread = st.spread || st.uniform && spread[first+k]
		}
		st.args, st.results = pool[start:][:len(args)], pool[start+len(args):]
		if in.Op.IsJump() {
			st.dropIdleCopies()
		}
		last := len(args) - 1
		if st.kernel != nil {
			st.d, st.a, st.b, st.c = st.results[0], st.args[0], st.args[min(1, last)], st.args[last]
		}
		s.maxOperands = max(s.maxOperands, len(args)+results)
		s.steps = append(s.steps, st)
		stepOf[i+1] = len(s.steps)
	}
	for i := range s.steps {
		st := &s.steps[i]
		if st.inst.Op.IsJump() {
			st.target = stepOf[st.inst.Imm]
		}
	}
	s.linkSubroutines()
	s.body = stepOf[p.Body]
	return s
}

// linkSubroutines aims each call at its subroutine's first step, and each subroutine's start past its end.
func (s *script) linkSubroutines() {
	starts := make([]int, s.program.Subroutines)
	for i := range s.steps {
		st := &s.steps[i]
		switch st.inst.Op {
		case ir.OpSubroutine:
			starts[st.inst.Imm] = i
		case ir.OpReturn:
			s.steps[starts[st.inst.Imm]].target = i + 1
		case ir.OpCall:
			st.target = starts[st.inst.Imm] + 1
		}
	}
}

// dropIdleCopies removes a jump's copies of a register to itself, and finds whether one of the others overwrites the
// source of a later one.
func (st *step) dropIdleCopies() {
	skipped, kept := len(st.args)-len(st.results), 0
	values, written := st.args[skipped:], make(map[register]bool, len(st.results))
	for i, param := range st.results {
		if values[i] != param {
			st.overlaps = st.overlaps || written[values[i]]
			values[kept], st.results[kept] = values[i], param
			written[param] = true
			kept++
		}
	}
	st.args, st.results = st.args[:skipped+kept], st.results[:kept]
}

// readInAllLanes marks the operands of the instructions that are not uniform.
func readInAllLanes(p *ir.Program) []bool {
	read := make([]bool, len(p.Insts))
	for i := range p.Insts {
		in := &p.Insts[i]
		if !in.Is(ir.Uniform) || in.Op == ir.OpFirst {
			for _, a := range p.Args(ir.Ref(i)) {
				read[a] = true
			}
		}
	}
	return read
}

// isOneWord reports whether all lanes of a value hold the same word. An entry's address takes two.
func isOneWord(in *ir.Inst) bool { return in.Is(ir.Uniform) && in.Op != ir.OpEntry }
