package compute

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/spvrun/spvrun/internal/base/ceil"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/routine"
)

const (
	runLanes  = 1024 // enough to amortise the start of a run
	turnLanes = 4096 // enough to amortise passing a turn from one CPU to another

	// A run of several workgroups has at most this much workgroup memory, so that it stays in cache.
	runBytes  = 32 << 10
	turnBytes = 128 << 10 // for a run that takes a turn

	// lockstepLanes is the largest workgroup that runs as one strip. A wider strip would lose more by spilling
	// registers than it saves in barriers.
	lockstepLanes = 32
)

// A packing says how workgroups lie in the lanes of a run. The workgroups of a run are neighbours along x,
// unless rows are folded.
type packing struct {
	size   [3]int
	lanes  int // invocations in a workgroup
	stride int // lanes from one workgroup to the next
	groups int // the most workgroups in a run

	// width, unless 0, is the strip width that every engine must use, because results depend on it.
	width int
	// preferredWidth, unless 0, keeps each strip within one workgroup, whose ID is then uniform.
	preferredWidth int
	// interleaved is how many narrow workgroups have their rows side by side, so that a vector's lanes are neighbours
	// along x.
	interleaved int

	lockstep      bool // a workgroup fits in a strip, so its barriers have nothing to wait for
	groupBarriers bool // a run has several workgroups, each with barriers of its own
	folded        bool // a run goes on from one row of workgroups into the next
}

// pack chooses the packing of a shader's workgroups. With ordered, the result may depend on the order of invocations.
func pack(s *lower.Shader, subgroupSize int, ordered bool) packing {
	size := s.WorkgroupSize
	p := packing{size: size, lanes: size[0] * size[1] * size[2], interleaved: 1}
	p.stride = p.lanes
	if s.Subgroups {
		p.stride = ceil.Multiple(p.stride, subgroupSize)
	}
	if ordered || s.OrderedWorkgroup {
		p.width = max(subgroupSize, ir.MinWidth)
	}
	if ordered { // workgroups that shared a strip would interleave their effects
		p.stride = ceil.Multiple(p.stride, p.width)
	}
	lanes := runLanes
	if ordered {
		lanes = turnLanes
	}
	cooperates := s.Barriers || s.WorkgroupBytes > 0
	p.lockstep = cooperates && (p.stride <= lockstepLanes && p.width == 0 || p.stride <= p.width)
	switch {
	case !cooperates:
		// Interleaving would make the workgroup ID, and all that is loaded by it, differ between a vector's lanes.
		uniformID := readsGroupID(s) && p.stride%ir.MinWidth == 0
		row := p.size[0]
		if (row == 4 || row == 8) && p.lanes > row && !s.Subgroups && !ordered && !uniformID {
			p.interleaved = ir.MinWidth / row
		}
		p.groups = ceil.Multiple(max(1, lanes/p.stride), p.interleaved)
	case p.lockstep && !ordered:
		p.stride = nextPowerOfTwo(p.stride)
		p.groups = max(1, min(lanes/p.stride, runBytes/max(s.WorkgroupBytes, 1)))
	case ordered: // taking a turn for each workgroup would cost too much
		p.groups = max(1, min(lanes/p.stride, turnBytes/max(s.WorkgroupBytes, 1)))
		p.groupBarriers = true
	default:
		p.groups = 1
	}
	if readsGroupID(s) && p.width == 0 && p.groups > 1 && p.stride%ir.MaxWidth == lockstepLanes {
		p.preferredWidth = lockstepLanes
	}
	return p
}

func readsGroupID(s *lower.Shader) bool {
	return slices.ContainsFunc(s.Reads, func(w lower.Word) bool {
		return w.IsBuiltIn && w.BuiltIn == grammar.BuiltInWorkgroupId
	})
}

// isWorthFolding reports whether a dispatch's rows are so short that runs should take several. That makes workgroup
// IDs differ between lanes, so it pays only where strips would be mostly empty, or runs too short for their turns.
func isWorthFolding(s *lower.Shader, subgroupSize int, groups [3]uint32) bool {
	if groups[1] == 1 && groups[2] == 1 {
		return false
	}
	p := pack(s, subgroupSize, s.Ordered)
	shortRow := uint64(lockstepLanes)
	if s.Ordered {
		shortRow = runLanes
	}
	return p.groups > 1 && uint64(groups[0])*uint64(p.stride) < shortRow
}

// constrain tells a builder how the lanes of its program must run together.
func (p packing) constrain(b *ir.Builder) {
	switch {
	case p.width > 0:
		b.FixWidth(p.width)
	case p.preferredWidth > 0:
		b.ChooseWidth(p.preferredWidth)
	case p.lockstep:
		b.NeedWidth(p.stride)
	}
	if p.lanes == p.stride || p.groups == 1 {
		b.CountIsMultipleOf(p.lanes)
	}
	if p.groupBarriers {
		b.BarrierSpan(p.stride)
	}
}

// runLength returns the number of lanes in a run of that many workgroups.
func (p packing) runLength(groups int) int {
	return (ceil.Multiple(groups, p.interleaved)-1)*p.stride + p.lanes
}

func nextPowerOfTwo(atLeast int) int { return 1 << bits.Len(uint(atLeast-1)) }

// params are the program's parameters, which are set for each run.
type params struct {
	base, groupCount [3]int32 // of the dispatch
	firstGroup       [3]int32 // relative to base; with folded rows, x is a linear index over the whole dispatch
	runGroups        int32
	isShared         int32 // 1 if other workers run the same dispatch
}

// invocation supplies the built-ins of a compute shader.
type invocation struct {
	packing
	b      *ir.Builder
	params routine.Params[params]
}

// lane is the lane's number, in a form whose bound the optimiser can see.
func (v invocation) lane() ir.Int {
	return v.b.LaneIndex().AndConst(uint32(nextPowerOfTwo(v.groups*v.stride) - 1))
}

// group is the index, within the run, of the lane's workgroup.
func (v invocation) group() ir.Int {
	if v.groups == 1 {
		return v.b.Int(0)
	}
	if v.interleaved > 1 {
		before := quotient(v.lane(), v.interleaved*v.stride).MulConst(int32(v.interleaved))
		return before.Add(remainder(quotient(v.lane(), v.size[0]), v.interleaved))
	}
	group := quotient(v.lane(), v.stride)
	if v.stride%cmp.Or(v.width, v.preferredWidth, ir.MaxWidth) == 0 {
		return ir.First(group)
	}
	return group
}

func (v invocation) localIndex() ir.Int {
	if v.groups == 1 {
		return v.lane()
	}
	row := v.size[0]
	if v.interleaved > 1 {
		above := remainder(quotient(v.lane(), ir.MinWidth), v.lanes/row)
		return above.MulConst(int32(row)).Add(remainder(v.lane(), row))
	}
	return remainder(v.lane(), v.stride)
}

// exists is true in the lanes that hold an invocation rather than padding. It is unset if a run has no padding.
func (v invocation) exists() (inside ir.Bool) {
	switch {
	case v.interleaved > 1:
		return v.group().LessU(v.params.Int(&v.params.Fields.runGroups))
	case v.groups > 1 && v.lanes < v.stride:
		return v.localIndex().LessU(v.b.Int(int32(v.lanes)))
	}
	return inside
}

func (v invocation) localID(axis int) ir.Int {
	below := 1
	for _, n := range v.size[:axis] {
		below *= n
	}
	return remainder(quotient(v.localIndex(), below), v.size[axis])
}

func (v invocation) isShared() ir.Bool { return v.params.Int(&v.params.Fields.isShared).NonZero() }

func (v invocation) base(axis int) ir.Int { return v.params.Int(&v.params.Fields.base[axis]) }

// firstGroup is the ID of the run's first workgroup, unless rows are folded.
func (v invocation) firstGroup(axis int) ir.Int {
	return v.base(axis).Add(v.params.Int(&v.params.Fields.firstGroup[axis]))
}

func (v invocation) groupCount(axis int) ir.Int {
	return v.params.Int(&v.params.Fields.groupCount[axis])
}

func (v invocation) groupID(axis int) ir.Int {
	switch {
	case v.folded:
		number := v.params.Int(&v.params.Fields.firstGroup[0]).Add(v.group())
		for below := range axis {
			number = number.DivU(v.groupCount(below))
		}
		if axis < 2 {
			number = number.RemU(v.groupCount(axis))
		}
		return v.base(axis).Add(number)
	case axis == 0:
		return v.firstGroup(0).Add(v.group())
	}
	return v.firstGroup(axis)
}

// groupNumber counts the dispatch's workgroups from 0, row by row. Rows must not be folded.
func (v invocation) groupNumber() ir.Int {
	first := func(axis int) ir.Int { return v.params.Int(&v.params.Fields.firstGroup[axis]) }
	row := first(2).Mul(v.groupCount(1)).Add(first(1))
	return row.Mul(v.groupCount(0)).Add(first(0)).Add(v.group())
}

func (v invocation) globalID(axis int) ir.Int {
	if axis == 0 && v.stride == v.size[0] && !v.folded {
		return v.firstGroup(0).MulConst(int32(v.stride)).Add(v.b.LaneIndex())
	}
	return v.groupID(axis).MulConst(int32(v.size[axis])).Add(v.localID(axis))
}

func (v invocation) Input(lower.Input) ir.Value { return ir.Value(v.b.Int(0)) }

func (v invocation) BuiltIn(which grammar.BuiltIn, axis int, _ lower.Interpolation) ir.Value {
	if axis >= len(v.size) {
		return ir.Value{}
	}
	switch which {
	case grammar.BuiltInLocalInvocationIndex:
		return ir.Value(v.localIndex())
	case grammar.BuiltInLocalInvocationId:
		return ir.Value(v.localID(axis))
	case grammar.BuiltInWorkgroupId:
		return ir.Value(v.groupID(axis))
	case grammar.BuiltInGlobalInvocationId:
		return ir.Value(v.globalID(axis))
	case grammar.BuiltInNumWorkgroups:
		return ir.Value(v.groupCount(axis))
	case grammar.BuiltInDeviceIndex:
		return ir.Value(v.b.Int(0))
	}
	return ir.Value{}
}

func quotient(x ir.Int, n int) ir.Int {
	if n == nextPowerOfTwo(n) {
		return x.ShrConst(bits.TrailingZeros(uint(n)))
	}
	return x.DivU(x.Const(int32(n)))
}

func remainder(x ir.Int, n int) ir.Int {
	if n == nextPowerOfTwo(n) {
		return x.AndConst(uint32(n - 1))
	}
	return x.RemU(x.Const(int32(n)))
}
