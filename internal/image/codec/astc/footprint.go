package astc

import "sync/atomic"

// lazy holds an entry of a table that is filled in as it is used, since a file needs few of the entries.
type lazy[T any] struct{ value atomic.Pointer[T] }

// get may let two goroutines build the entry at once; either result serves.
func (l *lazy[T]) get(build func() *T) *T {
	v := l.value.Load()
	if v == nil {
		v = build()
		l.value.Store(v)
	}
	return v
}

// footprint holds the tables for one size of block.
type footprint struct {
	*tables
	width, height int
	modes         [1 << 11]lazy[blockMode]
	infills       [maxSide + 1][maxSide + 1]lazy[[]infillTap]
	partitions    [3][1 << 10]lazy[[]uint8]
}

var footprints [maxSide + 1][maxSide + 1]lazy[footprint]

func footprintOf(width, height int) *footprint {
	return footprints[width][height].get(func() *footprint {
		return &footprint{tables: sharedTables(), width: width, height: height}
	})
}

// blockMode describes a block's weights. The zero value stands for an illegal mode.
type blockMode struct {
	width, height int // of the grid
	planes        int
	weights       uint // in all planes
	weightBits    uint
	weightRange   *valueRange
	taps          []infillTap // nil if the grid has a weight for each texel
}

func (f *footprint) mode(field uint) *blockMode {
	return f.modes[field].get(func() *blockMode { return f.newMode(int(field)) })
}

func (f *footprint) newMode(field int) *blockMode {
	width, height, precision, flags := gridLayout(field)
	if precision < 2 || width == 0 || width > f.width || height > f.height {
		return &blockMode{}
	}
	m := &blockMode{
		width:       width,
		height:      height,
		planes:      flags>>1 + 1,
		weightRange: &f.weightRanges[flags&1*6+precision-2],
	}
	m.weights = uint(width * height * m.planes)
	m.weightBits = m.weightRange.size(m.weights)
	if m.weights > maxWeights || m.weightBits < 24 || m.weightBits > 96 {
		return &blockMode{}
	}
	if width != f.width || height != f.height {
		m.taps = *f.infills[width][height].get(func() *[]infillTap { return f.newInfill(width, height) })
	}
	return m
}

// gridLayout follows the specification's "2D block mode layout". precision is its ρ, and
// flags holds the dual-plane bit above the high-precision bit. A reserved mode has no width.
func gridLayout(field int) (width, height, precision, flags int) {
	a, b := field>>5&3, field>>7&3
	flags = field >> 9
	if field&3 != 0 {
		sizes := [4][2]int{{b + 4, a + 2}, {b + 8, a + 2}, {a + 2, b + 8}, {a + 2, b + 6}}
		if b >= 2 {
			sizes[3] = [2]int{b&1 + 2, a + 2}
		}
		size := sizes[field>>2&3]
		return size[0], size[1], field&3<<1 | field>>4&1, flags
	}
	size := [4][2]int{{12, a + 2}, {a + 2, 12}, {a + 6, flags + 6}, [4][2]int{{6, 10}, {10, 6}}[a]}[b]
	if b == 2 {
		flags = 0
	}
	return size[0], size[1], field>>2&3<<1 | field>>4&1, flags
}

var onePartition [maxTexels]uint8

// partition returns the subset of each texel.
func (f *footprint) partition(count, seed uint) []uint8 {
	if count == 1 {
		return onePartition[:]
	}
	return *f.partitions[count-2][seed].get(func() *[]uint8 {
		subsets := Partition(f.width, f.height, int(count), int(seed))
		return &subsets
	})
}
