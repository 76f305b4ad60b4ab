package diagnose

import (
	"math"

	"github.com/spvrun/spvrun/spirv"
)

// A Grid is the workgroups of a dispatch. Its invocations have serial numbers from 1: by workgroup, with x varying
// fastest, and then by local index.
type Grid struct {
	Base, Groups [3]uint32
	Size         [3]int
}

// maxSerial leaves room for the invocations of one report.
const maxSerial = math.MaxUint32 - 1<<20

// Dispatch says that the current Command is a dispatch. Call it before any of its invocations run.
func (g *Log) Dispatch(grid Grid) {
	if !g.Checks() {
		return
	}
	r := &g.races
	r.grid, r.lanes = &grid, uint32(grid.Size[0]*grid.Size[1]*grid.Size[2])
	invocations := uint64(r.lanes)
	for _, count := range grid.Groups {
		invocations *= uint64(count)
	}
	r.serial = uint32(min(invocations, math.MaxUint32))
}

func (g *Grid) invocation(workgroup, local uint32) Invocation {
	v := Invocation{Stage: spirv.Compute}
	for axis, size := range g.Size {
		id := g.Base[axis] + workgroup%g.Groups[axis]
		v.ID[axis] = int(id)*size + int(local)%size
		workgroup /= g.Groups[axis]
		local /= uint32(size)
	}
	return v
}

// invocation names the invocation that has a serial number.
func (r *races) invocation(who uint32) Invocation {
	if r.grid != nil {
		return r.grid.invocation((who-1)/r.lanes, (who-1)%r.lanes)
	}
	l := &r.loners[who-1]
	return l.probe.invocation(l.id)
}
