package interp

import (
	"runtime"
	"slices"
	"testing"

	"github.com/spvrun/spvrun/interp/internal/jit"
	"github.com/spvrun/spvrun/interp/ir"
)

// Each lane picks one of four descriptors, which leads through a record to a buffer. It reads a word and writes one.
func TestEntriesInMemory(t *testing.T) {
	const lanes = 40
	for _, v := range variants() {
		buffers := [][]uint32{make([]uint32, lanes), make([]uint32, 16), make([]uint32, 16)}
		buffers[0][0], buffers[1][0], buffers[2][0] = 100, 200, 0x01020304
		records := []Entry{EntryOf(Bytes(buffers[0])), EntryOf(Bytes(buffers[1])[:8]), EntryOf(Bytes(buffers[2])[:2])}
		set := make([]Entry, 4) // the last is null
		for i := range records {
			set[i] = EntryOf(records[i].Bytes())
			set[i].Tag[1] = uint32(10 * (i + 1))
		}
		m := v.machine(t, func(b *ir.Builder) {
			out, descriptors := b.NewRegion(ir.RegionInfo{}), b.NewRegion(ir.RegionInfo{ReadOnly: true})
			b.EachDistinct(b.LaneIndex().AndConst(3), func(index ir.Int) {
				at := index.MinU(b.Int(3)).MulConst(ir.EntryBytes)
				record := descriptors.Entry(at, ir.RegionInfo{ReadOnly: true})
				buffer := record.Entry(b.Int(0), ir.RegionInfo{})
				tag := descriptors.Load(at.AddConst(int32(EntryTagOffset) + 4))
				out.Store(b.LaneIndex().MulConst(12), buffer.LoadAt(0), buffer.Size(), tag)
				buffer.Store(b.LaneIndex().ShrConst(2).AddConst(1).MulConst(4), b.LaneIndex())
				b.If(index.GreaterU(b.Int(1)), func() { buffer.Store(b.Int(0), b.Int(-1)) })
			})
		})
		got := make([]uint32, 3*lanes)
		m.Bind(1, Bytes(set))
		run(t, m, lanes, got)
		runtime.KeepAlive(records)
		want := slices.Repeat([]uint32{100, 4 * lanes, 10, 200, 8, 20, 0, 2, 30, 0, 0, 0}, lanes/4)
		if !slices.Equal(got, want) {
			t.Errorf("%v: read %v", v, got)
		}
		written := slices.Concat(buffers[0][:4], buffers[1][:3], buffers[2][:2])
		if !slices.Equal(written, []uint32{100, 0, 4, 8, 200, 1, 0, 0x01020304, 0}) {
			t.Errorf("%v: wrote %v", v, written)
		}
	}
}

func TestUnbind(t *testing.T) {
	for _, v := range variants() {
		m := v.machine(t, func(b *ir.Builder) {
			out, in := b.NewRegion(ir.RegionInfo{}), b.NewRegion(ir.RegionInfo{ReadOnly: true})
			out.Store(b.Int(0), in.LoadAt(0), b.NewTable([]uint32{5}).LoadAt(0))
		})
		got := make([]uint32, 2)
		run(t, m, 1, got, []uint32{7})
		m.Unbind()
		run(t, m, 1, got)
		if !slices.Equal(got, []uint32{0, 5}) {
			t.Errorf("%v: read %v, want nothing from the region and 5 from the table", v, got)
		}
	}
}

func TestAddressOfRegion(t *testing.T) {
	for _, v := range variants() {
		data, got := make([]uint32, 1), make([]uint32, 4)
		entry, address := EntryOf(Bytes(data)), jit.AddressOf(Bytes(data))
		m := v.machine(t, func(b *ir.Builder) {
			out, padded := b.NewRegion(ir.RegionInfo{}), b.NewRegion(ir.RegionInfo{MinSize: 32})
			set := b.NewRegion(ir.RegionInfo{})
			for i, r := range []ir.Region{padded, set.Entry(b.Int(0), ir.RegionInfo{})} {
				low, high := r.Address()
				out.Store(b.Int(int32(8*i)), low, high)
			}
		})
		m.Bind(2, entry.Bytes())
		run(t, m, 1, got, data)
		if want := slices.Repeat([]uint32{uint32(address), uint32(address >> 32)}, 2); !slices.Equal(got, want) {
			t.Errorf("%v: got %x, want %x", v, got, want)
		}
	}
}
