package ir

import (
	bin "encoding/binary"
	"slices"
)

// RegionInfo describes a piece of memory that is bound to a machine before it runs.
type RegionInfo struct {
	// ReadOnly promises that nothing writes the memory during a run. Loads are then shared, and hoisted
	// out of the run if their address is fixed; that is how a program takes parameters.
	ReadOnly bool
	// MinSize promises that many bytes, which lets the optimiser drop bounds checks below it.
	// It grows to the size of the largest access. Machines pad what is shorter, at the cost of a copy.
	MinSize int
	// ExactSize, unless it is 0, promises that length, and so that no copy is made. An access that is wider reads zeros
	// and writes nothing. It is for a few bytes that other regions or machines reach too.
	ExactSize int
	// Texels hints that it holds an image, whose rows the strips of a run tend to read from left to right.
	Texels bool
	// Data, if set, is bound already.
	Data []byte

	largest uint32 // of a table's words
}

// A Region is memory that lanes address by unsigned byte offsets, which need not be aligned. It is at most
// 2 GiB. A load that does not fit reads the last bytes that do; a store or atomic that does not fit is
// dropped. Within one operation, lanes write in ascending order. Nothing synchronises machines with each other.
type Region struct {
	slot         Int
	first, count int
	stored       *storedEntry // if set, slot only names the builder
}

// EntryBytes is the size of an interp.Entry, and of the largest access.
const EntryBytes = 64

// A storedEntry says where the entry of a region lies.
type storedEntry struct {
	parent   Region
	offset   Int
	readOnly bool
}

// Entry returns the region that the interp.Entry at a byte offset of r describes. The result may hold entries too.
//
// offset must be the same in all active lanes (see [Builder.EachDistinct]), and is clamped like a load's. Entries
// are trusted: in every lane, active or not, offset must lead to one or to zeros, and none may change during a run.
//
// Of info, only ReadOnly counts, since such a region cannot be padded. Where it is shorter than an access, a load
// reads zeros and a store is dropped. It has no Slot.
func (r Region) Entry(offset Int, info RegionInfo) Region {
	return Region{slot: r.slot, stored: &storedEntry{r, First(offset), info.ReadOnly}}
}

// A RegionArray is several regions, of which a program picks one at run time.
type RegionArray struct {
	b            *Builder
	first, count int
}

// NewRegion declares a region.
func (b *Builder) NewRegion(info RegionInfo) Region { return b.NewRegionArray(1, info).At(b.Int(0)) }

// NewRegionArray declares count regions, with consecutive slots.
func (b *Builder) NewRegionArray(count int, info RegionInfo) RegionArray {
	a := RegionArray{b, len(b.regions), max(count, 1)}
	for range a.count {
		b.regions = append(b.regions, info)
	}
	return a
}

// NewTable declares a read-only region that holds words, of which there must be some.
func (b *Builder) NewTable(words []uint32) Region {
	data := make([]byte, 0, 4*len(words))
	for _, w := range words {
		data = bin.LittleEndian.AppendUint32(data, w)
	}
	return b.NewRegion(RegionInfo{ReadOnly: true, MinSize: len(data), Data: data, largest: slices.Max(words)})
}

// At returns element index, or the last one if it is past the end. index must be the same in all active
// lanes: see [Builder.EachDistinct].
func (a RegionArray) At(index Int) Region {
	if _, ok := index.Constant(); !ok {
		index = First(index)
	}
	slot := index.MinU(a.b.Int(int32(a.count - 1))).AddConst(int32(a.first))
	return Region{slot: slot, first: a.first, count: a.count}
}

// Slot returns the number under which a machine binds the first element.
func (a RegionArray) Slot() int { return a.first }

// Slot returns the number under which a machine binds r, which must come from NewRegion.
func (r Region) Slot() int { return r.first }

// Builder returns the builder that declared r.
func (r Region) Builder() *Builder { return r.slot.b }

// slotFor returns the first operand of an access to r, and gives the access r's flags.
func (r Region) slotFor(in *Inst) Value {
	if e := r.stored; e != nil {
		in.Flags |= Indirect
		if e.readOnly {
			in.Flags |= ReadOnly
		}
		// An address cannot pass through a variable, so each access finds it anew. The optimiser shares them.
		return e.parent.access(Inst{Op: OpEntry, Words: EntryBytes / 4, Flags: ReadOnly}, First(e.offset))
	}
	choices := r.slot.b.regions[r.first:][:r.count]
	if choices[0].ReadOnly {
		in.Flags |= ReadOnly
	}
	size := in.Bytes()
	if size > choices[0].MinSize {
		for i := range choices {
			choices[i].MinSize = size
		}
	}
	return Value(r.slot)
}

// isNarrowerThan reports whether r's ExactSize leaves no room for an access of that many bytes.
func (r Region) isNarrowerThan(bytes int) bool {
	if r.stored != nil {
		return false
	}
	size := r.slot.b.regions[r.first].ExactSize
	return size > 0 && size < bytes
}

func (r Region) access(in Inst, args ...Int) Value {
	if r.isNarrowerThan(in.Bytes()) {
		return Value(r.slot.Const(0))
	}
	var room [8]Value
	values := append(room[:0], r.slotFor(&in))
	for _, a := range args {
		values = append(values, Value(a))
	}
	return r.slot.b.emit(in, values...)
}

// Size is the length in bytes of what is bound, before any padding.
func (r Region) Size() Int { return r.word(RegionSize) }

// Address is where what is bound lies in the host's memory, for telling whether two accesses meet.
func (r Region) Address() (low, high Int) { return r.word(RegionAddressLow), r.word(RegionAddressHigh) }

// A RegionWord is what an OpRegionWord tells of a region.
type RegionWord uint32

// The words.
const (
	RegionSize RegionWord = iota
	RegionAddressLow
	RegionAddressHigh
)

func (r Region) word(w RegionWord) Int { return Int(r.access(Inst{Op: OpRegionWord, Imm: uint32(w)})) }

// Load reads a word. It is a broadcast if offset is plainly the same in each 16 lanes, nearly as quick if the offsets
// of neighbouring lanes lie close together or in a few clusters, and otherwise a gather.
func (r Region) Load(offset Int) Int { return Int(r.access(Inst{Op: OpLoad, Words: 1}, offset)) }

// Load8 reads a byte, and zero-extends it.
func (r Region) Load8(offset Int) Int { return Int(r.access(Inst{Op: OpLoad8}, offset)) }

// Load16 reads two bytes, and zero-extends them.
func (r Region) Load16(offset Int) Int { return Int(r.access(Inst{Op: OpLoad16}, offset)) }

// LoadAt reads the word at a fixed offset.
func (r Region) LoadAt(offset int) Int { return r.Load(r.slot.Const(int32(offset))) }

// LoadWords reads 1 to 4 consecutive words in each lane. Two cost about what one gather does, and four
// not much more.
func (r Region) LoadWords(offset Int, n int) []Int {
	if r.isNarrowerThan(4 * n) {
		return slices.Repeat([]Int{r.slot.Const(0)}, n)
	}
	return r.slot.b.results(r.access(Inst{Op: OpLoad, Words: uint8(n)}, offset), n)
}

// Store writes 1 to 4 consecutive words in each active lane. One word at consecutive offsets is a single
// vector store; four words are much quicker than four stores.
func (r Region) Store(offset Int, words ...Int) {
	r.access(Inst{Op: OpStore, Words: uint8(len(words))}, append([]Int{offset}, words...)...)
}

// Store8 writes x's low byte in each active lane.
func (r Region) Store8(offset, x Int) { r.access(Inst{Op: OpStore8}, offset, x) }

// Store16 writes x's low half in each active lane.
func (r Region) Store16(offset, x Int) { r.access(Inst{Op: OpStore16}, offset, x) }

// LoadSpan gives each aligned group of 4 or 16 lanes that many consecutive words, with one plain vector
// load. offset must be the same in all lanes of a group, active or not.
func (r Region) LoadSpan(offset Int, lanes int) Int {
	return Int(r.access(Inst{Op: OpLoadSpan, Words: uint8(lanes)}, offset))
}

// StoreSpan is the store that matches LoadSpan. Groups write in ascending order, and may rewrite the
// words of their inactive lanes with what they hold, so no other machine may be writing the same span.
func (r Region) StoreSpan(offset Int, lanes int, word Int) {
	r.access(Inst{Op: OpStoreSpan, Words: uint8(lanes)}, offset, word)
}

// LoadStream reads the word at start + 4 × LaneIndex, and is the quickest load. start must be the same in
// all lanes. It is a span of 16 lanes, so the array needs room for a multiple of 16 words.
func (r Region) LoadStream(start Int) Int {
	return Int(r.access(Inst{Op: OpLoadStream, Words: 16}, First(start)))
}

// StoreStream is the store that matches LoadStream.
func (r Region) StoreStream(start, word Int) {
	r.access(Inst{Op: OpStoreStream, Words: 16}, First(start), word)
}

// Lookup reads word (index mod 16) of the 16 words from start, with one permute. start must be the same
// in all lanes.
func (r Region) Lookup(start, index Int) Int {
	return Int(r.access(Inst{Op: OpLookup, Words: 16}, First(start), index))
}

// Footprint reads the 2×2 texels from (x, y) of an image whose rows start at base + y × pitch and whose
// texels have 1, 2 or 4 words. They come as (x, y), (x+1, y), (x, y+1), (x+1, y+1).
// Where they do not fit, first the pitch and then the offset are reduced until they do.
func (r Region) Footprint(base, pitch, x, y Int, words int) (texels [4][]Int) {
	offset := base.Add(y.Mul(pitch)).Add(x.MulConst(int32(4 * words)))
	rows := func(at Int, n int) []Int {
		args := []Int{at, pitch}
		if words < 4 {
			args = append(args, x.Add(y.ShlConst(16)))
		}
		return r.slot.b.results(r.access(Inst{Op: OpLoadRows, Words: uint8(n)}, args...), 2*n)
	}
	if words == 4 {
		left, right := rows(offset, 4), rows(offset.AddConst(16), 4)
		return [4][]Int{left[:4:4], right[:4:4], left[4:], right[4:]}
	}
	return [4][]Int(slices.Collect(slices.Chunk(rows(offset, 2*words), words)))
}

// Atomic combines x into the word at offset, one active lane after another, and returns the word that each
// lane found, or zero. It is atomic within a machine only. Other operations can be built on EachLane.
func (r Region) Atomic(op AtomicOp, offset, x Int) Int {
	return Int(r.access(Inst{Op: OpAtomic, Words: 1, Imm: uint32(op)}, offset, x, x))
}

// Reduce is an Atomic of an operation that commutes, for words that other machines are reducing into at the same
// time. It is several times slower. offset is rounded down to a multiple of 4, and the region must start at one.
func (r Region) Reduce(op AtomicOp, offset, x Int) {
	r.access(Inst{Op: OpAtomic, Flags: Locked, Words: 1, Imm: uint32(op)}, offset.AndConst(^uint32(3)), x, x)
}

// CompareExchange is an Atomic that stores x if the word equals expected.
func (r Region) CompareExchange(offset, expected, x Int) Int {
	return Int(r.access(Inst{Op: OpAtomic, Words: 1, Imm: uint32(AtomicCompareExchange)}, offset, x, expected))
}
