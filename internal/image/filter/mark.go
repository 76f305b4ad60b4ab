package filter

import (
	"sync/atomic"

	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
)

// Blocks that a shader writes must be decoded again. What is bound does not tell which those are: an array may hold
// views that the shader never reaches, and whose memory is another resource's by now. So each write sets a mark.

// markEntry is where the entry of the mark lies in a record's Words. Programs trust entries, so every record has
// one there, which is empty if it has no mark.
const markEntry = (4*imageWords + ir.EntryBytes - 1) / ir.EntryBytes * ir.EntryBytes

func (r *ViewRecord) addMark() {
	r.Key.marksWrites = true
	r.mark = make([]uint32, 1)
	entry := interp.EntryOf(interp.Bytes(r.mark))
	copy(r.Words[markEntry:], entry.Bytes())
}

func (v *view) markWrite() {
	mark := v.record.Entry(v.b.Int(int32(markEntry)), ir.RegionInfo{})
	mark.Store(v.b.Int(0), v.b.Int(1))
}

// TakeMark reports whether a shader has written through the record since the last call. The record must be that of a
// storage image that views decoded blocks.
func (r *ViewRecord) TakeMark() bool {
	return atomic.LoadUint32(&r.mark[0]) != 0 && atomic.SwapUint32(&r.mark[0], 0) != 0
}
