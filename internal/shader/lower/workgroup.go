package lower

import (
	"slices"

	"github.com/spvrun/spvrun/internal/base/ceil"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/spirv"
)

func (s *Shader) workgroupLanes() int {
	return product(product(s.WorkgroupSize[0], s.WorkgroupSize[1]), s.WorkgroupSize[2])
}

func (a *analysis) sizeWorkgroup() {
	var size []uint64
	literals, _ := a.Entry.Mode(grammar.ExecutionModeLocalSize)
	ids, _ := a.Entry.Mode(grammar.ExecutionModeLocalSizeId)
	id := a.module.WorkgroupSizeID()
	switch {
	case id != 0 && slices.Contains(a.module.EntryPoints, a.Entry):
		size = a.constants.components(id)
	case ids != nil:
		for _, id := range ids {
			size = append(size, a.constants.integer(spirv.ID(id)))
		}
	default:
		for _, n := range literals {
			size = append(size, uint64(n))
		}
	}
	if len(size) != len(a.WorkgroupSize) {
		a.refuse(nil, "it does not state its workgroup size")
	}
	for axis, n := range size {
		a.WorkgroupSize[axis] = int(min(n, hugeSize))
	}
	lanes := a.workgroupLanes()
	if lanes == 0 || lanes > maxWorkgroupLanes {
		a.refuse(nil, "its workgroup is %d×%d×%d, but the limit is 1 to %d invocations", size[0], size[1], size[2],
			maxWorkgroupLanes)
	}
	if a.quadGroups && (size[0]%2 != 0 || size[1]%2 != 0) {
		a.refuse(nil, "its workgroup is %d×%d×%d, but DerivativeGroupQuadsKHR needs an even width and height",
			size[0], size[1], size[2])
	}
}

// layOutWorkgroup puts variables one after another. Blocks instead all start at zero, and alias each other.
func (a *analysis) layOutWorkgroup() {
	a.workgroupOffsets = map[*spirv.Variable]int{}
	a.workgroupExplicit = slices.ContainsFunc(a.Entry.Used, func(v *spirv.Variable) bool {
		return v.Storage == grammar.StorageClassWorkgroup && v.Type.Decorations.Has(grammar.DecorationBlock)
	})
	for _, v := range a.Entry.Used {
		if v.Storage != grammar.StorageClassWorkgroup {
			continue
		}
		if !a.workgroupExplicit {
			a.workgroupOffsets[v] = a.WorkgroupBytes
		}
		end := sum(a.workgroupOffsets[v], layout{explicit: a.workgroupExplicit}.extent(a.shape(v.Type)))
		a.WorkgroupBytes = max(a.WorkgroupBytes, ceil.Multiple(end, 16))
	}
	a.workgroupExtent = a.WorkgroupBytes
	if a.WorkgroupBytes > maxWorkgroupBytes {
		a.refuse(nil, "its workgroup memory is past the limit of %d bytes", maxWorkgroupBytes)
	}
}
