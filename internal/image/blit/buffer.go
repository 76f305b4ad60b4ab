package blit

import (
	"context"
	"encoding/binary"
	"fmt"

	"github.com/spvrun/spvrun/internal/base/alias"
	"github.com/spvrun/spvrun/internal/base/ceil"
	"github.com/spvrun/spvrun/internal/base/workers"
)

// CopyBuffer copies all of From to the start of To. It also serves for vkCmdUpdateBuffer.
type CopyBuffer struct{ To, From []byte }

// Run does the transfer.
func (c CopyBuffer) Run(ctx context.Context, threads int) error {
	if len(c.From) > len(c.To) {
		return fmt.Errorf("%d bytes do not fit a buffer of %d", len(c.From), len(c.To))
	}
	if alias.Overlap(c.To[:len(c.From)], c.From) {
		copy(c.To, c.From)
		return nil
	}
	return eachPiece(ctx, threads, len(c.From), func(start, end int) { copy(c.To[start:end], c.From[start:end]) })
}

// FillBuffer repeats a word through all the whole words of To.
type FillBuffer struct {
	To   []byte
	Word uint32
}

// Run does the transfer.
func (f FillBuffer) Run(ctx context.Context, threads int) error {
	word := binary.LittleEndian.AppendUint32(nil, f.Word)
	return eachPiece(ctx, threads, len(f.To)&^3, func(start, end int) { fill(f.To[start:end], word) })
}

func eachPiece(ctx context.Context, threads, size int, do func(start, end int)) error {
	return workers.For(ctx, threads, ceil.Div(size, jobBytes), func(_, job int) error {
		start := job * jobBytes
		do(start, start+min(jobBytes, size-start))
		return nil
	})
}

// fill repeats a pattern, copying from a start of data that stays in the nearest cache.
func fill(data, pattern []byte) {
	const cached = 8 << 10
	filled := copy(data, pattern)
	for filled < min(cached, len(data)) {
		filled += copy(data[filled:], data[:filled])
	}
	for start := data[:filled]; filled < len(data); {
		filled += copy(data[filled:], start)
	}
}
