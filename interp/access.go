package interp

import (
	"encoding/binary"
	"sync/atomic"

	"github.com/spvrun/spvrun/interp/internal/jit"
	"github.com/spvrun/spvrun/interp/ir"
)

// An area is a region as one memory operation sees it.
type area struct {
	data         []byte
	displacement uint32
	limit        uint32 // the highest offset at which the operation fits
}

// clamped returns the bytes that a load at offset reads.
func (a *area) clamped(offset uint32) []byte { return a.data[min(offset+a.displacement, a.limit):] }

// exact returns the bytes that a store at offset writes, or nil if it is dropped.
func (a *area) exact(offset uint32) []byte {
	offset += a.displacement
	if offset <= a.limit {
		return a.data[offset:]
	}
	return nil
}

var le = binary.LittleEndian

// regionOf returns what an instruction sees of its region, and the same before padding.
func (m *Machine) regionOf(in *ir.Inst, slot []uint32) (data, bound []byte) {
	if !in.Is(ir.Indirect) {
		return m.regions[slot[0]].data, m.regions[slot[0]].bound
	}
	bound = jit.Open(uint64(slot[0]) | uint64(slot[1])<<32)
	if len(bound) < in.Bytes() {
		return jit.Zeros()[:in.Bytes()], bound
	}
	return bound, bound
}

// access defines the memory operations. args starts with the offsets.
func (a *area) access(in *ir.Inst, first int, args, results [][]uint32) {
	offsets, mask := args[0], args[len(args)-1]
	switch in.Op {
	case ir.OpLoad:
		a.load(offsets, results)
	case ir.OpLoad8, ir.OpLoad16:
		a.loadNarrow(in.Op, offsets, results[0])
	case ir.OpEntry:
		address := jit.AddressOf(a.clamped(offsets[0]))
		for i := range results[0] {
			results[0][i] = uint32(address >> (i % 2 * 32))
		}
	case ir.OpLoadRows:
		a.loadRows(offsets, args[1], results)
	case ir.OpLookup:
		var table [16]uint32
		readWords(table[:], a.clamped(offsets[0]))
		d := results[0]
		for i, index := range args[1][:len(d)] {
			d[i] = table[index%16]
		}
	case ir.OpLoadSpan, ir.OpLoadStream:
		for start := 0; start < len(offsets); start += int(in.Words) {
			readWords(results[0][start:][:in.Words], a.clamped(spanOffset(in, offsets, first, start)))
		}
	case ir.OpStoreSpan, ir.OpStoreStream:
		for start := 0; start < len(offsets); start += int(in.Words) {
			span := a.exact(spanOffset(in, offsets, first, start))
			for i, x := range args[1][start:][:in.Words] {
				if mask[start+i] != 0 && span != nil {
					le.PutUint32(span[4*i:], x)
				}
			}
		}
	case ir.OpAtomic:
		if in.Is(ir.Locked) {
			a.reduce(ir.AtomicOp(in.Imm), args)
		} else {
			a.atomic(ir.AtomicOp(in.Imm), args, results[0])
		}
	default:
		a.store(in.Op, offsets, args[1:len(args)-1], mask)
	}
}

// readWords fills d, whose length is a multiple of 4.
func readWords(d []uint32, data []byte) {
	for ; len(d) >= 4 && len(data) >= 16; d, data = d[4:], data[16:] {
		d[0], d[1], d[2], d[3] = le.Uint32(data), le.Uint32(data[4:]), le.Uint32(data[8:]), le.Uint32(data[12:])
	}
}

func spanOffset(in *ir.Inst, offsets []uint32, first, lane int) uint32 {
	if in.Op == ir.OpLoadStream || in.Op == ir.OpStoreStream {
		return offsets[lane] + 4*uint32(first+lane)
	}
	return offsets[lane]
}

func (a *area) load(offsets []uint32, results [][]uint32) {
	var at ir.Lanes
	for i, offset := range offsets[:len(results[0])] {
		at[i%ir.MaxWidth] = min(offset+a.displacement, a.limit)
	}
	a.gather(&at, results)
}

// loadNarrow reads in inactive lanes too, as gather does.
//
//go:norace
func (a *area) loadNarrow(op ir.Op, offsets, d []uint32) {
	for i, offset := range offsets[:len(d)] {
		from := a.clamped(offset)
		d[i] = uint32(from[0])
		if op == ir.OpLoad16 {
			d[i] |= uint32(from[1]) << 8
		}
	}
}

func (a *area) loadRows(offsets, pitches []uint32, results [][]uint32) {
	var upper, lower ir.Lanes
	for i, offset := range offsets[:len(results[0])] {
		pitch := min(pitches[i], a.limit)
		offset = min(offset+a.displacement, a.limit-pitch)
		upper[i%ir.MaxWidth], lower[i%ir.MaxWidth] = offset, offset+pitch
	}
	a.gather(&upper, results[:len(results)/2])
	a.gather(&lower, results[len(results)/2:])
}

// gather reads the words from offsets that are known to fit.
// Inactive lanes read too, perhaps what another thread is writing; their words go unused, so that is no race.
//
//go:norace
func (a *area) gather(offsets *ir.Lanes, results [][]uint32) {
	data := a.data
	for ; len(results) >= 2; results, data = results[2:], data[8:] {
		low, high := results[0], results[1][:len(results[0])]
		for i, at := range offsets[:len(low)] {
			pair := le.Uint64(data[at : uint(at)+8 : uint(at)+8])
			low[i], high[i] = uint32(pair), uint32(pair>>32)
		}
	}
	for _, d := range results {
		for i, at := range offsets[:len(d)] {
			d[i] = le.Uint32(data[at : uint(at)+4 : uint(at)+4])
		}
	}
}

func (a *area) store(op ir.Op, offsets []uint32, words [][]uint32, mask []uint32) {
	for i, offset := range offsets {
		to := a.exact(offset)
		switch {
		case mask[i] == 0 || to == nil:
		case op == ir.OpStore8:
			to[0] = byte(words[0][i])
		case op == ir.OpStore16:
			le.PutUint16(to, uint16(words[0][i]))
		default:
			for k, x := range words {
				le.PutUint32(to[4*k:], x[i])
			}
		}
	}
}

func (a *area) atomic(op ir.AtomicOp, args [][]uint32, found []uint32) {
	x, expected, mask := args[1], args[2], args[3]
	for i, offset := range args[0] {
		found[i] = 0
		if word := a.exact(offset); mask[i] != 0 && word != nil {
			found[i] = le.Uint32(word)
			le.PutUint32(word, op.Eval(found[i], x[i], expected[i]))
		}
	}
}

func (a *area) reduce(op ir.AtomicOp, args [][]uint32) {
	x, mask := args[1], args[3]
	for i, offset := range args[0] {
		at := a.exact(offset)
		if mask[i] == 0 || at == nil {
			continue
		}
		word := &wordsOf(at)[0]
		old := atomic.LoadUint32(word)
		for !atomic.CompareAndSwapUint32(word, old, op.Eval(old, x[i], 0)) {
			old = atomic.LoadUint32(word)
		}
	}
}
