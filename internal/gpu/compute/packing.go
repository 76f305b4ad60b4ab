package compute

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/routine"
)

const (
	runLanes      = 1024      // enough to hide the cost of starting a run
	turnLanes     = 4096      // and of passing a turn from one CPU to another
	runBytes      = 32 << 10  // of workgroup memory in a run of several workgroups, so that it stays in cache
	turnBytes     = 128 << 10 // the same, in a run that takes a turn
	lockstepLanes = 32        // wider strips cost more in registers than barriers do
)

// A packing says how workgroups lie in the lanes of a run. The workgroups of a run are neighbours along x,
// unless rows are folded.
type packing struct {
	size     [3]int
	lanes    int  // invocations in a workgroup
	stride   int  // lanes from one workgroup to the next
	groups   int  // the most workgroups in a run
	width    int  // of every strip, if the order of effects can show; otherwise 0
	narrow   int  // the same, if that only serves to make the workgroup ID uniform
	abreast  int  // workgroups whose rows are interleaved, so that a vector's lanes are neighbours along x
	lockstep bool // a workgroup fits in a strip, so its barriers have nothing to wait for
	spans    bool // a run has several workgroups, each with barriers of its own
	folded   bool // a run goes on from one row of workgroups into the next
}

func pack(s *lower.Shader, subgroupSize int, ordered bool) packing {
	p := packing{size: s.WorkgroupSize, lanes: s.WorkgroupSize[0] * s.WorkgroupSize[1] * s.WorkgroupSize[2]}
	p.stride, p.abreast = p.lanes, 1
	if s.Subgroups {
		p.stride = roundUp(p.stride, subgroupSize)
	}
	if ordered || s.OrderedWorkgroup {
		p.width = max(subgroupSize, ir.MinWidth)
	}
	if ordered { // workgroups that shared a strip would interleave their effects
		p.stride = roundUp(p.stride, p.width)
	}
	lanes := runLanes
	if ordered {
		lanes = turnLanes
	}
	cooperates := s.Barriers || s.WorkgroupBytes > 0
	p.lockstep = cooperates && (p.stride <= lockstepLanes && p.width == 0 || p.stride <= p.width)
	switch {
	case !cooperates:
		// What follows from a workgroup's ID is loaded once for a vector, if that holds no other workgroup.
		alone := readsGroupID(s) && p.stride%ir.MinWidth == 0
		row := p.size[0]
		if (row == 4 || row == 8) && p.lanes > row && !s.Subgroups && !ordered && !alone {
			p.abreast = ir.MinWidth / row
		}
		p.groups = roundUp(max(1, lanes/p.stride), p.abreast)
	case p.lockstep && !ordered:
		p.stride = powerOfTwo(p.stride)
		p.groups = max(1, min(lanes/p.stride, runBytes/max(s.WorkgroupBytes, 1)))
	case ordered: // taking a turn for each workgroup would cost too much
		p.groups = max(1, min(lanes/p.stride, turnBytes/max(s.WorkgroupBytes, 1)))
		p.spans = true
	default:
		p.groups = 1
	}
	if readsGroupID(s) && p.width == 0 && p.groups > 1 && p.stride%ir.MaxWidth == lockstepLanes {
		p.narrow = lockstepLanes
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
	case p.narrow > 0:
		b.ChooseWidth(p.narrow)
	case p.lockstep:
		b.NeedWidth(p.stride)
	}
	if p.lanes == p.stride || p.groups == 1 {
		b.CountIsMultipleOf(p.lanes)
	}
	if p.spans {
		b.BarrierSpan(p.stride)
	}
}

// runLength returns the number of lanes in a run of that many workgroups.
func (p packing) runLength(groups int) int { return (roundUp(groups, p.abreast)-1)*p.stride + p.lanes }

func roundUp(n, step int) int { return (n + step - 1) / step * step }

func powerOfTwo(atLeast int) int { return 1 << bits.Len(uint(atLeast-1)) }

// params are what a program is told of each run.
type params struct {
	base, groupCount [3]int32 // of the dispatch
	firstGroup       [3]int32 // counted from base; with folded rows, x alone counts all workgroups
	runGroups        int32
	isShared         int32 // other workers run the same dispatch
}

// invocation supplies the built-ins of a compute shader.
type invocation struct {
	packing
	b      *ir.Builder
	params routine.Params[params]
}

// lane is the lane's number, in a form whose bound the optimiser can see.
func (v invocation) lane() ir.Int {
	return v.b.LaneIndex().AndConst(uint32(powerOfTwo(v.groups*v.stride) - 1))
}

// group counts the workgroups of the run before this lane's.
func (v invocation) group() ir.Int {
	if v.groups == 1 {
		return v.b.Int(0)
	}
	if v.abreast > 1 {
		before := quotient(v.lane(), v.abreast*v.stride).MulConst(int32(v.abreast))
		return before.Add(remainder(quotient(v.lane(), v.size[0]), v.abreast))
	}
	group := quotient(v.lane(), v.stride)
	if v.stride%cmp.Or(v.width, v.narrow, ir.MaxWidth) == 0 {
		return ir.First(group)
	}
	return group
}

func (v invocation) localIndex() ir.Int {
	if v.groups == 1 {
		return v.lane()
	}
	row := v.size[0]
	if v.abreast > 1 {
		above := remainder(quotient(v.lane(), ir.MinWidth), v.lanes/row)
		return above.MulConst(int32(row)).Add(remainder(v.lane(), row))
	}
	return remainder(v.lane(), v.stride)
}

// exists holds in the lanes that have an invocation. It is unset if all of a run's do.
func (v invocation) exists() (inside ir.Bool) {
	switch {
	case v.abreast > 1:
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
	if n == powerOfTwo(n) {
		return x.ShrConst(bits.TrailingZeros(uint(n)))
	}
	return x.DivU(x.Const(int32(n)))
}

func remainder(x ir.Int, n int) ir.Int {
	if n == powerOfTwo(n) {
		return x.AndConst(uint32(n - 1))
	}
	return x.RemU(x.Const(int32(n)))
}
