package interp

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/spvrun/spvrun/internal/testkit/guarded"
	"github.com/spvrun/spvrun/interp/ir"
)

// A memoryCase applies an operation to a region, at offsets that a test chooses.
type memoryCase struct {
	name string
	span int // lanes that must share an offset; 0 is all
	emit func(r ir.Region, at, x ir.Int) []ir.Int
}

func effectCase(name string, span int, emit func(r ir.Region, at, x ir.Int)) memoryCase {
	return memoryCase{name, span, func(r ir.Region, at, x ir.Int) []ir.Int { emit(r, at, x); return nil }}
}

func valueCase(name string, span int, emit func(r ir.Region, at, x ir.Int) ir.Int) memoryCase {
	return memoryCase{name, span, func(r ir.Region, at, x ir.Int) []ir.Int { return []ir.Int{emit(r, at, x)} }}
}

func memoryCases() []memoryCase {
	cases := []memoryCase{
		valueCase("size", 1, func(r ir.Region, _, _ ir.Int) ir.Int { return r.Size() }),
		valueCase("load a quad", 4, func(r ir.Region, at, _ ir.Int) ir.Int { return r.LoadSpan(at, 4) }),
		valueCase("load a span", 16, func(r ir.Region, at, _ ir.Int) ir.Int { return r.LoadSpan(at, 16) }),
		valueCase("load a stream", 0, func(r ir.Region, at, _ ir.Int) ir.Int { return r.LoadStream(at) }),
		valueCase("load a byte", 1, func(r ir.Region, at, _ ir.Int) ir.Int { return r.Load8(at) }),
		valueCase("load a half", 1, func(r ir.Region, at, _ ir.Int) ir.Int { return r.Load16(at) }),
		valueCase("load one byte", 0, func(r ir.Region, at, _ ir.Int) ir.Int { return r.Load8(at) }),
		valueCase("load one half", 0, func(r ir.Region, at, _ ir.Int) ir.Int { return r.Load16(at) }),
		valueCase("lookup", 0, ir.Region.Lookup),
		valueCase("compare and exchange", 1, func(r ir.Region, at, x ir.Int) ir.Int {
			return r.CompareExchange(at, x.AndConst(3), x)
		}),
		effectCase("store a byte", 1, ir.Region.Store8),
		effectCase("store a half", 1, ir.Region.Store16),
		effectCase("store a quad", 4, func(r ir.Region, at, x ir.Int) { r.StoreSpan(at, 4, x) }),
		effectCase("store a span", 16, func(r ir.Region, at, x ir.Int) { r.StoreSpan(at, 16, x) }),
		effectCase("store a stream", 0, ir.Region.StoreStream),
	}
	for n := 1; n <= 4; n++ {
		for _, span := range []int{0, 1} {
			cases = append(cases,
				memoryCase{"load words", span, func(r ir.Region, at, _ ir.Int) []ir.Int { return r.LoadWords(at, n) }},
				effectCase("store words", span, func(r ir.Region, at, x ir.Int) {
					r.Store(at, []ir.Int{x, x.Not(), at, x.Const(7)}[:n]...)
				}))
		}
	}
	for _, words := range []int{1, 2, 4} {
		for _, span := range []int{0, 1} {
			cases = append(cases, memoryCase{"footprint", span, func(r ir.Region, at, x ir.Int) []ir.Int {
				reach := r.Size().AndConst(7).AddConst(1)
				texels := r.Footprint(at, r.Size().AndConst(0x7c), x.Field(4, 8).RemU(reach), x.Field(16, 8).RemU(reach), words)
				return slices.Concat(texels[:]...)
			}})
		}
	}
	for op := range ir.AtomicCompareExchange {
		cases = append(cases,
			valueCase("atomic", 1, func(r ir.Region, at, x ir.Int) ir.Int { return r.Atomic(op, at, x) }),
			valueCase("atomic on one word", 0, func(r ir.Region, at, x ir.Int) ir.Int { return r.Atomic(op, at, x) }),
			effectCase("atomic without result", 1, func(r ir.Region, at, x ir.Int) { r.Atomic(op, at, x) }))
	}
	return cases
}

// randomOffsets are consecutive, close, strided or anywhere, and often at or past the region's ends.
func randomOffsets(rng *rand.Rand, count, span, size int) []uint32 {
	offsets := make([]uint32, count)
	start, kind := uint32(pick(rng.IntN(2) == 0, 4*rng.IntN(40), rng.IntN(size+80)-70)), rng.IntN(6)
	for i := range offsets {
		switch {
		case span != 1 && i > 0 && (span == 0 || i%span != 0):
			offsets[i] = offsets[i-1]
		case kind < 2:
			offsets[i] = start + uint32(4*i)
		case kind == 2:
			offsets[i] = start + uint32(min(i%16, rng.IntN(8))*4)
		case kind == 5:
			offsets[i] = start&^63 + uint32(8*i^rng.IntN(2)*4)
		default:
			offsets[i] = pick(kind == 3 && rng.IntN(4) == 0, randomWord(rng), uint32(rng.IntN(size+8)))
		}
	}
	return offsets
}

// TestMemoryOperations compares each engine with the interpreter, on regions that lie between guard pages.
func TestMemoryOperations(t *testing.T) {
	const lanes = 96
	const room = 2400
	before, after := guarded.Bytes(t, room, true), guarded.Bytes(t, room, false)
	for i, c := range memoryCases() {
		for _, shape := range []struct {
			minSize, keep, add int32
			stored             bool
		}{{0, -1, 0, false}, {0, -1, -12, false}, {400, 0xfc, 8, false}, {0, -1, 4, true}} {
			var machines []*Machine
			for _, v := range variants() {
				machines = append(machines, v.machine(t, func(b *ir.Builder) {
					in, out := b.NewRegion(ir.RegionInfo{ReadOnly: true}), b.NewRegion(ir.RegionInfo{})
					r := b.NewRegion(ir.RegionInfo{MinSize: int(shape.minSize)})
					if shape.stored {
						r = r.Entry(b.Int(0), ir.RegionInfo{})
					}
					at, x := in.LoadStream(b.Int(0)), in.LoadStream(b.Int(4*lanes))
					if c.span == 0 {
						at = in.LoadAt(0)
					}
					b.If(in.LoadStream(b.Int(8*lanes)).NonZero(), func() {
						for k, word := range c.emit(r, at.And(b.Int(shape.keep)).AddConst(shape.add), x) {
							out.StoreStream(b.Int(int32(4*lanes*k)), word)
						}
					})
				}))
			}
			rng := rand.New(rand.NewPCG(uint64(i), 3))
			for range pick(testing.Short(), 4, 80) {
				content := Bytes(randomWords(rng, 600))[:pick(rng.IntN(4) == 0, rng.IntN(70), rng.IntN(room))]
				input := slices.Concat(randomOffsets(rng, lanes, c.span, len(content)), randomWords(rng, lanes),
					make([]uint32, lanes))
				for lane, gaps := 0, rng.IntN(3); lane < lanes; lane++ {
					input[2*lanes+lane] = uint32(max(rng.IntN(4), 2-gaps))
				}
				var want []byte
				count, atEnd := pick(rng.IntN(2) == 0, lanes, 1+rng.IntN(lanes)), rng.IntN(2) == 0
				for k, m := range machines {
					region, results := pick(atEnd, before[room-len(content):], after[:len(content)]), make([]uint32, 16*lanes)
					copy(region, content)
					m.Bind(2, region)
					if shape.stored {
						entry := EntryOf(region)
						m.Bind(2, entry.Bytes())
					}
					run(t, m, count, input, results)
					got := slices.Concat(region, Bytes(results))
					if k == 0 {
						want = got
					} else if !slices.Equal(got, want) {
						t.Fatalf("%s (case %d), %+v, %v: other bytes than the interpreter, for %d bytes and offsets %d",
							c.name, i, shape, variants()[k], len(content), input[:count])
					}
				}
			}
		}
	}
}

func TestAccessOutOfRange(t *testing.T) {
	for _, v := range variants() {
		memory, loaded := []uint32{10, 11, 12}, make([]uint32, 16)
		run(t, v.machine(t, func(b *ir.Builder) {
			r, out := b.NewRegion(ir.RegionInfo{}), b.NewRegion(ir.RegionInfo{})
			at := b.LaneIndex().AddConst(-1).MulConst(4)
			out.StoreStream(b.Int(0), r.Load(at))
			r.Store(at, b.LaneIndex())
		}), 5, memory, loaded)
		if !slices.Equal(loaded[:6], []uint32{12, 10, 11, 12, 12, 0}) || !slices.Equal(memory, []uint32{1, 2, 3}) {
			t.Errorf("%v: loaded %v and left %v", v, loaded[:6], memory)
		}
	}
}
