package gpu

import (
	"context"
	"sync"

	"github.com/spvrun/spvrun/internal/image/filter"
	"github.com/spvrun/spvrun/internal/image/layout"
)

// Shaders sample a compressed image's decoded plane, but write its blocks, through an uncompressed view. A queue
// decodes those as soon as the draws or dispatches have ended, so that any kind of synchronization shows them.

// BlockViews are the storage images that view decoded blocks. The zero value has none, and is safe for concurrent use.
type BlockViews struct {
	// mu is held while decoding too, so that a queue whose mark another has taken waits for the result.
	mu       sync.Mutex
	byRecord map[*filter.ViewRecord]*layout.Image
}

// Add adds a view, with its record as a storage image.
func (v *BlockViews) Add(record *filter.ViewRecord, view *layout.Image) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.byRecord == nil {
		v.byRecord = map[*filter.ViewRecord]*layout.Image{}
	}
	v.byRecord[record] = view
}

// Remove undoes Add.
func (v *BlockViews) Remove(record *filter.ViewRecord) {
	v.mu.Lock()
	defer v.mu.Unlock()
	delete(v.byRecord, record)
}

// decodeWritten may be called on nil.
func (v *BlockViews) decodeWritten(ctx context.Context, threads int) error {
	if v == nil {
		return nil
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	for record, view := range v.byRecord {
		if !record.TakeMark() {
			continue
		}
		if err := view.RefreshLevel(ctx, threads, 0); err != nil {
			return err
		}
	}
	return nil
}

// decodeDrawn decodes the blocks that the draws of a pass have written, as attachments or as storage images.
func (e *execution) decodeDrawn() error {
	for i := range e.target.Colors {
		color := &e.target.Colors[i]
		for _, view := range [...]*layout.Image{color.Image, color.Resolve} {
			if view == nil || !view.ViewsDecodedBlocks() {
				continue
			}
			if err := view.RefreshLevel(e.ctx, e.Threads, 0); err != nil {
				return err
			}
		}
	}
	return e.BlockViews.decodeWritten(e.ctx, e.Threads)
}
