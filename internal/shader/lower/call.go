package lower

import (
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// maxCallWords limits the arguments of a function that is called directly, and its results.
const maxCallWords = 1 << 16

// callEntry runs the entry point's function on Config.Arguments, and returns Outputs.Results.
func (l *lowerer) callEntry() []ir.Int {
	f, words := l.Entry.Function, l.config.Arguments
	args := make([]value, len(f.Params))
	for i, param := range f.Params {
		l.in = param
		t := l.shape(param.Type)
		byPointer := t.Kind == spirv.Pointer &&
			(t.Storage == grammar.StorageClassFunction || t.Storage == grammar.StorageClassPrivate)
		if byPointer {
			t = l.shape(t.Elem)
		}
		l.validatePassable(t)
		if t.size/4 > len(words) {
			l.fail("no argument is given for it")
		}
		p := l.allocate(t, l.accesses[param.Index]&indexesWidely != 0)
		leaves := layout{}.appendLeaves(nil, t, 0)
		p.storage.store(l, p, leaves, l.fromWords(leaves, func(offset uint32) ir.Int { return words[offset/4] }))
		words = words[t.size/4:]
		args[i] = value{shape: l.shape(param.Type), at: p}
		if !byPointer {
			args[i] = l.view(p)
		}
	}
	l.in = l.module.Def(f.ID)
	results := l.appendWords(nil, l.inline(f, args))
	for _, arg := range args {
		if arg.shape.Kind == spirv.Pointer && !arg.shape.isAddress() {
			results = l.appendWords(results, l.view(arg.at))
		}
	}
	return results
}

func (l *lowerer) validatePassable(t *shape) {
	if t.handles || max(t.size/4, t.parts) > maxCallWords {
		l.fail("a function that is called directly cannot take or give %v", t)
	}
}

func (l *lowerer) appendWords(words []ir.Int, v value) []ir.Int {
	l.validatePassable(v.shape)
	var cells []cell
	if v.shape.bulky() {
		cells = v.at.storage.load(l, v.at, v.at.layout.appendLeaves(nil, v.shape, 0))
	} else {
		cells = l.split(v)
	}
	l.sinkCells(cells...)
	for _, c := range cells {
		words = appendBits(words, c)
	}
	return words
}

// appendBits appends a scalar's words as memory holds them.
func appendBits(words []ir.Int, c cell) []ir.Int {
	low, high := c.Bits()
	if c.Type.Wide() {
		return append(words, low, high)
	}
	return append(words, low)
}
