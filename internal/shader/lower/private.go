package lower

import (
	"cmp"
	"slices"

	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// maxSelectBytes is the largest array that is indexed by a chain of selects, not kept in memory.
const maxSelectBytes = 64

// maxStackSelects is that limit, in elements, for an index that will surely not become a constant.
const maxStackSelects = 8

// variable lowers an OpVariable that each invocation has for itself.
func (l *lowerer) variable(in *spirv.Instruction) {
	t, uses := l.shape(in.Type.Elem), l.accesses[in.Index]
	// glslang copies a constant array into a variable in order to index it.
	id := l.tables[in.Result]
	if id != 0 && uses&writes == 0 && (uses&indexes != 0 || t.bulky()) {
		l.definePointer(l.tableOf(t, id))
		return
	}
	p := l.allocate(t, uses&indexesWidely != 0)
	if len(in.Args) > 1 {
		l.write(p, l.operand(1))
	} else if l.checks {
		p.storage.(privateStorage).watchWrites(l, l.nameOf(in.Result))
	}
	l.definePointer(p)
}

// tableOf returns the table of a constant, of which there is one however many variables copy it.
func (l *lowerer) tableOf(t *shape, id spirv.ID) *pointer {
	v := l.convert(l.value(id), t)
	if t.bulky() {
		return v.at
	}
	if l.smallTables[id] == nil {
		l.smallTables[id] = l.newTable(t, id)
	}
	return l.smallTables[id]
}

// allocate makes room for a value, which starts as zeros.
func (l *lowerer) allocate(t *shape, indexed bool) *pointer {
	if !indexed && !t.bulky() {
		r := l.newRegisters(l.zeros(t.leaves))
		r.leaves = t.leaves
		return &pointer{storage: r, shape: t}
	}
	s := &scratch{words: l.newArray(t)}
	if l.checks {
		s.shadow = l.newArray(t)
	}
	return &pointer{storage: s, shape: t}
}

func (l *lowerer) newArray(t *shape) ir.Array {
	array := l.b.NewArray(t.size / 4)
	l.arrays = append(l.arrays, array)
	bytes := product(l.b.LocalWords(), 4)
	if l.checks {
		bytes /= 2 // the shadow of each array does not count
	}
	switch {
	case bytes > maxPrivateBytes:
		l.fail("the arrays of one invocation are past the limit of %d bytes", maxPrivateBytes)
	case l.Barriers && product(bytes, l.workgroupLanes()) > maxSuspendedBytes:
		l.fail("the arrays of a workgroup with barriers are past the limit of %d bytes", maxSuspendedBytes)
	}
	return array
}

// releaseArrays frees all but the oldest keep arrays.
func (l *lowerer) releaseArrays(keep int) {
	if len(l.arrays) > keep {
		l.arrays[keep].Release()
		l.arrays = l.arrays[:keep]
	}
}

// eachPlace visits every offset that p can have, with the lanes in which it does.
func (l *lowerer) eachPlace(offset uint32, terms []term, here ir.Bool, visit func(offset uint32, here ir.Bool)) {
	if len(terms) == 0 {
		visit(offset, here)
		return
	}
	for i := range uint32(terms[0].count) {
		at := here.And(terms[0].index.Eq(l.b.Uint(i)))
		l.eachPlace(offset+i*terms[0].stride, terms[1:], at, visit)
	}
}

// pick loads from a storage that has no addresses, by a chain of selects.
func (l *lowerer) pick(p *pointer, leaves []leaf, get func(leaf) cell) []cell {
	cells := l.newCells(len(leaves))
	first := true
	l.eachPlace(p.offset, p.terms, l.b.Bool(true), func(offset uint32, here ir.Bool) {
		for i, f := range leaves {
			c := get(leaf{offset + f.offset, f.typ})
			if first {
				cells[i] = c
			} else {
				cells[i] = choose(here, c, cells[i])
			}
		}
		first = false
	})
	return cells
}

// findLeaf returns the position of f among the leaves of a variable.
func (l *lowerer) findLeaf(leaves []leaf, f leaf) int {
	i := int(f.offset / 4)
	if i >= len(leaves) || leaves[i].offset != f.offset {
		i, _ = slices.BinarySearchFunc(leaves, f, func(a, b leaf) int { return cmp.Compare(a.offset, b.offset) })
	}
	if i >= len(leaves) || leaves[i] != f {
		l.fail("the pointer's type does not match its variable")
	}
	return i
}

// fromWords makes the cells of leaves from the words at their offsets.
func (l *lowerer) fromWords(leaves []leaf, word func(offset uint32) ir.Int) []cell {
	cells := l.newCells(len(leaves))
	for i, f := range leaves {
		low, high := word(f.offset), ir.Int{}
		if f.typ.Wide() {
			high = word(f.offset + 4)
		}
		cells[i].Scalar = numeric.FromBits(f.typ, low, high)
	}
	return cells
}

// A table is a constant in the packed layout.
type table struct {
	words    []uint32
	region   ir.Region
	declared bool
}

func (t *table) load(l *lowerer, p *pointer, leaves []leaf) []cell {
	const lookupWords = 16 // that one permute picks from
	if len(p.terms) == 0 {
		return l.fromWords(leaves, func(offset uint32) ir.Int { return l.b.Uint(t.words[(p.offset+offset)/4]) })
	}
	if !t.declared {
		padding := make([]uint32, max(lookupWords-len(t.words), 0))
		t.region = l.b.NewTable(slices.Concat(t.words, padding))
		t.declared = true
	}
	if len(t.words) > lookupWords {
		return l.loadLeaves(t.region, p.address(l.b, 1), p.layout, leaves)
	}
	base := p.address(l.b, 4)
	return l.fromWords(leaves, func(offset uint32) ir.Int {
		return t.region.Lookup(l.zero(), displace(base, offset/4))
	})
}

// store ignores the one store that its variable gets, which is of the constant itself.
func (*table) store(*lowerer, *pointer, []leaf, []cell) {}

// nowhere reads as zeros and keeps nothing.
type nowhere struct{}

func (nowhere) load(l *lowerer, _ *pointer, leaves []leaf) []cell { return l.zeros(leaves) }
func (nowhere) store(*lowerer, *pointer, []leaf, []cell)          {}
