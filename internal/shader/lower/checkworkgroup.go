package lower

import (
	"slices"

	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// After a checked shader's workgroup memory comes as much again, in which each byte that has been written is not zero.

// asIntegers returns leaves of integer types that cover the same bytes.
func asIntegers(y layout, leaves []leaf) []leaf {
	integers := make([]leaf, len(leaves))
	for i, f := range leaves {
		integers[i] = leaf{f.offset, integerOfSize(y.scalarSize(f.typ))}
	}
	return integers
}

func (l *lowerer) marksWrites(m *memory) bool {
	return l.checks && m.isWorkgroup && l.WorkgroupBytes > l.workgroupExtent
}

func (l *lowerer) markWritten(m *memory, y layout, leaves []leaf, r ir.Region, at ir.Int) {
	if !l.marksWrites(m) {
		return
	}
	integers, ones := asIntegers(y, leaves), l.newCells(len(leaves))
	for i, f := range integers {
		ones[i].Scalar = numeric.Const(l.b, f.typ, ^uint64(0))
	}
	storeLeaves(r, displace(at, uint32(l.workgroupExtent)), layout{explicit: true}, integers, ones)
}

// spoilUnwritten gives a flaw to the cells that were read from workgroup memory before anything was written there.
func (l *lowerer) spoilUnwritten(m *memory, y layout, leaves []leaf, r ir.Region, at ir.Int, cells []cell) {
	if !l.marksWrites(m) || l.mayBeInitialized(m) {
		return
	}
	marks := l.loadLeaves(r, displace(at, uint32(l.workgroupExtent)), layout{explicit: true}, asIntegers(y, leaves))
	flaw := l.probe.Flaw(l.fault(diagnose.Uninitialised, "it reads "+m.name()+" before the workgroup has written it"))
	for i, mark := range marks {
		isWritten := numeric.Eq(mark.Scalar, numeric.Const(l.b, mark.Type, ^uint64(0)))
		cells[i].flaw = cells[i].flaw.With(diagnose.Choose(isWritten, diagnose.Flaw{}, flaw))
	}
}

// mayBeInitialized reports whether workgroup memory belongs to a variable with an initializer, or may overlap one.
func (l *lowerer) mayBeInitialized(m *memory) bool {
	if m.variable != nil && !l.workgroupExplicit {
		return m.variable.Initializer != 0
	}
	return slices.ContainsFunc(l.Entry.Used, func(v *spirv.Variable) bool {
		return v.Storage == grammar.StorageClassWorkgroup && v.Initializer != 0
	})
}
