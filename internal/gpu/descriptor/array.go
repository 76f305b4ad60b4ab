package descriptor

import (
	"slices"

	"github.com/spvrun/spvrun/internal/image/filter"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
)

// An array is the descriptors of one variable, as a program that is being built sees them.
type array struct {
	*Resources
	number          int // among the shader's Uses
	role            role
	isTable, isPush bool
	isMutable       bool
	// kinds has that of each descriptor, or each that a table may hold.
	kinds []*kind
	infos [numParts]ir.RegionInfo

	table   ir.Region
	direct  [numParts]ir.RegionArray
	numbers *ir.Region // of the kinds of direct descriptors, once a run-time index needs them

	chosen *choice // set while the code for one image is being built
}

type choice struct {
	kind  *kind
	index ir.Int
}

// roleParts has the parts that a variable in each role reads.
var roleParts = [numRoles][]part{
	asBuffer:   {dataPart},
	asImage:    {dataPart, viewPart},
	asSampler:  {samplerPart},
	asCombined: {dataPart, viewPart, samplerPart},
}

func newArray(r *Resources, number int, use *lower.Use, flags uint32, kinds []*kind) *array {
	a := &array{
		Resources: r, number: number, role: roleOf(use.Variable), kinds: kinds,
		isTable: flags&tableFlag != 0, isPush: use.Variable.Storage == grammar.StorageClassPushConstant,
		isMutable: flags&mutableFlag != 0,
	}
	mayChange := use.Written || flags&aliasedFlag != 0 ||
		a.role == asImage && use.Variable.Type.Innermost().Image.Storage
	mayChange = mayChange || use.Aliased && r.sideEffects
	a.infos[dataPart] = ir.RegionInfo{ReadOnly: !mayChange, Texels: a.role != asBuffer}
	if a.role == asBuffer && flags&shortFlag == 0 {
		a.infos[dataPart].MinSize = use.MinSize
	}
	a.infos[dataPart].ExactSize = int(flags >> sizeShift % widestAccess)
	a.infos[viewPart] = ir.RegionInfo{ReadOnly: true, MinSize: filter.ViewRecordBytes}
	a.infos[samplerPart] = ir.RegionInfo{ReadOnly: true, MinSize: filter.SamplerRecordBytes}
	if a.isTable {
		a.table = r.b.NewRegion(ir.RegionInfo{ReadOnly: true})
		return a
	}
	for _, p := range roleParts[a.role] {
		a.direct[p] = r.b.NewRegionArray(len(kinds), a.infos[p])
	}
	return a
}

func (a *array) slots() (first [numParts]int) {
	if a.isTable {
		return [numParts]int{a.table.Slot()}
	}
	for _, p := range roleParts[a.role] {
		first[p] = a.direct[p].Slot()
	}
	return first
}

// stride is the number of a table's entries for each descriptor.
func (a *array) stride() int {
	if a.role == asBuffer && !a.isMutable {
		return 1
	}
	return int(numParts)
}

// clamp turns an index past the end into the last.
func (a *array) clamp(index ir.Int) ir.Int {
	switch {
	case a.isTable:
		return index.MinU(lastIndex(a.table, a.stride()))
	case len(a.kinds) == 1:
		return a.b.Int(0)
	}
	return index.MinU(a.b.Int(int32(len(a.kinds) - 1)))
}

func (a *array) entryOffset(p part, index ir.Int) ir.Int {
	return index.MulConst(int32(a.stride() * ir.EntryBytes)).AddConst(int32(p) * ir.EntryBytes)
}

// region returns a part of a descriptor, whose index is clamped and the same in all active lanes.
func (a *array) region(p part, index ir.Int) ir.Region {
	if a.isTable {
		return a.table.Entry(a.entryOffset(p, a.clamp(index)), a.infos[p])
	}
	return a.direct[p].At(index)
}

func (a *array) kindNumber(index ir.Int) ir.Int {
	if a.isTable {
		return a.table.Load(a.entryOffset(dataPart, index).AddConst(int32(interp.EntryTagOffset)))
	}
	if n, ok := index.Constant(); ok {
		return a.b.Uint(numberOf(a.kinds[n]))
	}
	if a.numbers == nil {
		numbers := make([]uint32, len(a.kinds))
		for i, k := range a.kinds {
			numbers[i] = numberOf(k)
		}
		a.numbers = new(a.b.NewTable(numbers))
	}
	return a.numbers.Load(index.ShlConst(2))
}

func (a *array) reach(index ir.Int) {
	if a.OnReach != nil && !a.isPush {
		a.OnReach(a.number, index)
	}
}

// each builds body once for each kind that index may pick, with just the lanes that pick it active.
// body gets an index that is the same in all of them.
func (a *array) each(index ir.Int, body func(k *kind, same ir.Int)) {
	visit := func(k *kind, same ir.Int) {
		if k != nil {
			body(k, same)
		} else if a.OnUnbound != nil {
			a.OnUnbound(a.number, same)
		}
	}
	index = a.clamp(index)
	a.reach(index)
	if n, ok := index.Constant(); ok && !a.isTable {
		visit(a.kinds[n], index)
		return
	}
	cases := a.cases()
	a.b.EachDistinct(index, func(same ir.Int) {
		if len(cases) == 1 {
			visit(cases[0].seen, same)
			return
		}
		found := a.kindNumber(same)
		for _, c := range cases {
			matches := a.b.Bool(false)
			for _, number := range c.numbers {
				matches = matches.Or(found.Eq(a.b.Uint(number)))
			}
			a.b.If(matches, func() { visit(c.seen, same) })
		}
	})
}

// A kindCase is the kinds that the variable sees as one.
type kindCase struct {
	seen    *kind
	numbers []uint32
}

func (a *array) cases() (cases []kindCase) {
	kinds := a.kinds
	if a.isTable {
		kinds = append(slices.Clip(kinds), nil)
	}
	for _, k := range kinds {
		var seen *kind
		if k != nil {
			seen = k.seenAs[a.role]
		}
		i := slices.IndexFunc(cases, func(c kindCase) bool { return c.seen == seen })
		if i < 0 {
			i, cases = len(cases), append(cases, kindCase{seen: seen})
		}
		if !slices.Contains(cases[i].numbers, numberOf(k)) {
			cases[i].numbers = append(cases[i].numbers, numberOf(k))
		}
	}
	return cases
}
