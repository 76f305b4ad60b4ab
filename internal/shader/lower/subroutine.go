package lower

import (
	"fmt"
	"slices"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// Sizes in SPIR-V instructions.
const (
	// Up to maxWhollyInlined every call is inlined, so that constants and uniform values reach into it.
	maxWhollyInlined = 1 << 15
	// A function of worthCalling hides the cost of a call. Smaller ones are called only if the shader is still huge.
	worthCalling, smallestCalled = 800, 25
	comfortableSize              = 1 << 17
)

// chooseSubroutines picks the functions to compile once: the large ones that are called from several places.
func (a *analysis) chooseSubroutines() {
	callees, sites := map[*spirv.Function][]*spirv.Function{}, map[*spirv.Function]int{}
	own := map[*spirv.Function]int{}
	a.eachInstruction(func(f *spirv.Function, in *spirv.Instruction) {
		own[f]++
		if in.Op == grammar.OpFunctionCall {
			callee := a.module.Function(in.ID(0))
			callees[f] = append(callees[f], callee)
			sites[callee]++
		}
	})
	for least := worthCalling; least >= smallestCalled; least /= 2 {
		a.outlined = map[*spirv.Function]bool{}
		atSite, total := map[*spirv.Function]int{}, 0
		// inlinedSize returns what a call of f adds to its caller.
		var inlinedSize func(f *spirv.Function) int
		inlinedSize = func(f *spirv.Function) int {
			size, known := atSite[f]
			if known {
				return size
			}
			size = own[f]
			for _, callee := range callees[f] {
				size = sum(size, inlinedSize(callee))
			}
			if size >= least && sites[f] > 1 {
				a.outlined[f] = true
				total = sum(total, size)
				size = 0
			}
			atSite[f] = size
			return size
		}
		size := inlinedSize(a.Entry.Function)
		if sum(total, size) <= comfortableSize {
			return
		}
	}
}

// A subroutine is a function that is compiled once for all calls that pass it the same resources.
type subroutine struct {
	*ir.Subroutine
	// bulky has the arrays that hold large arguments, and last a large result. Other values are passed as words.
	bulky []*pointer
}

type subroutineKey struct {
	function  *spirv.Function
	resources string
}

// callSubroutine emits a call of f and returns its result, unless f has to be inlined here.
func (l *lowerer) callSubroutine(f *spirv.Function, args []value) (result value, called bool) {
	if !l.outlined[f] {
		return result, false
	}
	for i, param := range f.Params {
		args[i] = l.convert(args[i], l.shape(param.Type))
	}
	key, ok := l.keyOfCall(f, args)
	if !ok {
		return result, false
	}
	call := l.in
	s := l.subroutines[key]
	if s == nil {
		s = l.newSubroutine(f, args)
		l.subroutines[key], l.in = s, call
	}
	var words []ir.Int
	for i, arg := range args {
		if !passedShape(arg).handles {
			words = l.send(words, s.bulky[i], l.passedValue(arg))
		}
	}
	words = s.Call(words)
	if l.kills {
		l.when(words[len(words)-1].NonZero(), func() { l.b.Break(l.fragment.end) })
	}
	for i, arg := range args {
		if l.isCopiedOut(f.Params[i]) {
			l.write(arg.at, l.receive(&words, s.bulky[i], arg.at.shape))
		}
	}
	held := s.bulky[len(args)]
	if held != nil {
		return l.read(held), true
	}
	return l.receive(&words, nil, l.shape(f.Type.Elem)), true
}

// send appends the words of v, or copies it to held if that is set.
func (l *lowerer) send(words []ir.Int, held *pointer, v value) []ir.Int {
	if held != nil {
		if v.at != held {
			l.write(held, v)
		}
		return words
	}
	for _, c := range l.split(v) {
		words = appendBits(words, c)
		if l.checks {
			words = append(words, c.flaw.Word(l.b))
		}
	}
	return words
}

// receive is the inverse of send. It takes its words from the front of the list.
func (l *lowerer) receive(words *[]ir.Int, held *pointer, t *shape) value {
	if held != nil {
		return l.view(held)
	}
	next := func(uint32) ir.Int {
		word := (*words)[0]
		*words = (*words)[1:]
		return word
	}
	cells := l.newCells(len(t.leaves))
	for i := range cells {
		cells[i] = l.fromWords(t.leaves[i:i+1], next)[0]
		if l.checks {
			cells[i].flaw.Int = next(0)
		}
	}
	return l.join(t, cells)
}

// passedShape is the shape of what a call copies for an argument.
func passedShape(arg value) *shape {
	if isPassedByCopy(arg.shape) {
		return arg.at.shape
	}
	return arg.shape
}

func (l *lowerer) passedValue(arg value) value {
	if isPassedByCopy(arg.shape) {
		return l.view(arg.at)
	}
	return arg
}

func (l *lowerer) isCopiedOut(param *spirv.Instruction) bool {
	return isPassedByCopy(l.shape(param.Type)) && l.accesses[param.Index]&writes != 0
}

// isPassedByCopy reports whether a parameter points to the caller's variable, which is copied in and out.
func isPassedByCopy(t *shape) bool {
	return t.Kind == spirv.Pointer && t.Storage == grammar.StorageClassFunction
}

// keyOfCall names the resources among a call's arguments. It fails if they are chosen at run time, or if copying
// a variable in and out could differ from pointing to it.
func (l *lowerer) keyOfCall(f *spirv.Function, args []value) (key subroutineKey, ok bool) {
	key.function = f
	if l.shape(f.Type.Elem).handles {
		return key, false
	}
	var copied []storage
	for _, arg := range args {
		switch {
		case isPassedByCopy(arg.shape):
			if arg.at.shape.handles || slices.Contains(copied, arg.at.storage) {
				return key, false
			}
			copied = append(copied, arg.at.storage)
		case arg.shape.handles:
			name, fixed := nameResource(arg)
			if !fixed {
				return key, false
			}
			key.resources += name + ";"
		}
	}
	return key, true
}

// nameResource identifies an image, a sampler or a pointer to a global variable, if it is a constant.
func nameResource(v value) (name string, fixed bool) {
	cells := v.cells
	p := v.at
	if p != nil {
		if len(p.terms) > 0 || v.shape.bulky() {
			return "", false
		}
		name = fmt.Sprintf("%p+%d,%v", p.storage, p.offset, p.layout)
		if ir.Value(p.descriptor).Valid() {
			cells = []cell{intCell(p.descriptor)}
		}
	}
	for _, c := range cells {
		bits, known := c.Constant()
		if !known {
			return "", false
		}
		name += fmt.Sprint(",", bits)
	}
	return name, true
}

func (l *lowerer) newSubroutine(f *spirv.Function, args []value) *subroutine {
	s := &subroutine{bulky: make([]*pointer, len(args)+1)}
	arrays := len(l.arrays)
	words := 0
	for i, arg := range args {
		t := passedShape(arg)
		switch {
		case t.handles:
		case t.bulky():
			s.bulky[i] = l.allocate(t, true)
		default:
			words += t.size / 4
			if l.checks {
				words += len(t.leaves) // a flaw for each
			}
		}
	}
	t := l.shape(f.Type.Elem)
	if t.bulky() {
		s.bulky[len(args)] = l.allocate(t, true)
	}
	l.nested(func() {
		s.Subroutine = l.b.NewSubroutine(words, func(words []ir.Int) (results []ir.Int) {
			if !l.kills {
				return l.subroutineBody(s, f, args, words)
			}
			callerEnd := l.fragment.end
			killed := ir.NewVar(l.b.Int(1))
			l.untilKilled(func() {
				results = l.subroutineBody(s, f, args, words)
				killed.Set(l.zero())
			})
			l.fragment.end = callerEnd
			return append(results, killed.Get())
		})
	})
	l.arrays = l.arrays[:arrays] // the builder keeps them for good
	return s
}

// subroutineBody emits f. Of the first call's arguments it keeps the resources, and takes the rest from words.
func (l *lowerer) subroutineBody(s *subroutine, f *spirv.Function, args []value, words []ir.Int) (results []ir.Int) {
	args = slices.Clone(args)
	for i, arg := range args {
		t := passedShape(arg)
		if t.handles {
			continue
		}
		args[i] = l.receive(&words, s.bulky[i], t)
		if !isPassedByCopy(arg.shape) {
			continue
		}
		variable := s.bulky[i]
		if variable == nil {
			variable = l.allocate(t, l.accesses[f.Params[i].Index]&indexesWidely != 0)
			l.write(variable, args[i])
		}
		args[i] = value{shape: arg.shape, at: variable}
	}
	result := l.inline(f, args)
	for i, arg := range args {
		if l.isCopiedOut(f.Params[i]) {
			results = l.send(results, s.bulky[i], l.view(arg.at))
		}
	}
	return l.send(results, s.bulky[len(args)], result)
}
