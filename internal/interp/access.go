package interp

import (
	"encoding/binary"

	"github.com/spvrun/spvrun/internal/ir"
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
	if offset += a.displacement; offset <= a.limit {
		return a.data[offset:]
	}
	return nil
}

var le = binary.LittleEndian

// access defines the memory operations. args starts with the offsets.
func access(in *ir.Inst, data []byte, first int, args, results [][]uint32) {
	a := area{data, in.Displacement(), uint32(len(data) - in.Bytes())}
	offsets, mask := args[0], args[len(args)-1]
	switch in.Op {
	case ir.OpLoad:
		a.load(offsets, results)
	case ir.OpLoadRows:
		a.loadRows(offsets, args[1], results)
	case ir.OpLookup:
		table := a.clamped(offsets[0])
		for i := range results[0] {
			results[0][i] = le.Uint32(table[args[1][i]%16*4:])
		}
	case ir.OpLoadSpan, ir.OpLoadStream:
		for start := 0; start < len(offsets); start += int(in.Words) {
			span, d := a.clamped(spanOffset(in, offsets, first, start)), results[0][start:][:in.Words]
			for i := range d {
				d[i] = le.Uint32(span[4*i:])
			}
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
		a.atomic(ir.AtomicOp(in.Imm), args, results[0])
	default:
		a.store(in.Op, offsets, args[1:len(args)-1], mask)
	}
}

func spanOffset(in *ir.Inst, offsets []uint32, first, lane int) uint32 {
	if in.Op == ir.OpLoadStream || in.Op == ir.OpStoreStream {
		return offsets[lane] + 4*uint32(first+lane)
	}
	return offsets[lane]
}

func (a *area) load(offsets []uint32, results [][]uint32) {
	for word, d := range results {
		data, displacement, limit := a.data[4*word:], a.displacement, a.limit
		for i, offset := range offsets[:len(d)] {
			at := int(min(offset+displacement, limit))
			d[i] = le.Uint32(data[at : at+4 : at+4])
		}
	}
}

func (a *area) loadRows(offsets, pitches []uint32, results [][]uint32) {
	var room [2][ir.MaxWidth]uint32
	upper, lower := room[0][:len(results[0])], room[1][:len(results[0])]
	for i := range upper {
		pitch := min(pitches[i], a.limit)
		upper[i] = min(offsets[i]+a.displacement, a.limit-pitch)
		lower[i] = upper[i] + pitch
	}
	rows := area{data: a.data, limit: a.limit}
	rows.load(upper, results[:len(results)/2])
	rows.load(lower, results[len(results)/2:])
}

func (a *area) store(op ir.Op, offsets []uint32, words [][]uint32, mask []uint32) {
	for i, offset := range offsets {
		switch to := a.exact(offset); {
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
