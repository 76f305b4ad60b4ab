package blit

import (
	"context"
	"fmt"
)

// Upload copies texels or blocks from a buffer into an image.
type Upload struct {
	To     Part
	From   Buffer
	Extent Point // its depth counts only in a 3D image
}

// Run does the transfer.
func (u Upload) Run(ctx context.Context, threads int) error {
	at, err := u.To.check()
	if err != nil {
		return err
	}
	target, source, err := u.From.boxes(at, u.Extent)
	if err != nil {
		return err
	}
	return at.write(ctx, threads, target, source)
}

func (p place) write(ctx context.Context, threads int, target, source box) error {
	if err := target.copyFrom(ctx, threads, source); err != nil {
		return err
	}
	return p.refresh(ctx, threads, target)
}

// Download copies texels or blocks from an image into a buffer.
type Download struct {
	To     Buffer
	From   Part
	Extent Point // its depth counts only in a 3D image
}

// Run does the transfer.
func (d Download) Run(ctx context.Context, threads int) error {
	at, err := d.From.check()
	if err != nil {
		return err
	}
	source, target, err := d.To.boxes(at, d.Extent)
	if err != nil {
		return err
	}
	return target.copyFrom(ctx, threads, source)
}

// Copy copies bytes between images whose texels or blocks have the same size. The layers of an array
// may stand for the slices of a 3D image.
type Copy struct {
	To, From Part
	Extent   Point // in the source's texels; its depth counts only in a 3D image
}

// Run does the transfer.
func (c Copy) Run(ctx context.Context, threads int) error {
	to, from, err := checkBoth(c.To, c.From)
	if err != nil {
		return err
	}
	if to.samples() != from.samples() {
		return fmt.Errorf("cannot copy %d samples to %d", from.samples(), to.samples())
	}
	target, source, err := boxesOf(to, from, c.Extent)
	if err != nil {
		return err
	}
	if target.field.packed != source.field.packed {
		return fmt.Errorf("cannot copy %s texels of %d bytes to %s texels of %d",
			from.format.Name, source.field.packed, to.format.Name, target.field.packed)
	}
	return to.write(ctx, threads, target, source)
}

// boxesOf returns the same number of blocks and slices in two places.
func boxesOf(to, from place, extent Point) (target, source box, err error) {
	blocks := from.blocks(extent)
	if source, err = from.box(blocks); err != nil {
		return target, source, inSource(err)
	}
	slices := to.blocks(extent)[2]
	if slices != blocks[2] {
		return target, source, slicesDiffer(slices, blocks[2])
	}
	target, err = to.box(blocks)
	return target, source, inTarget(err)
}

func slicesDiffer(to, from int) error {
	return fmt.Errorf("the source has %d layers or slices, but the destination %d", from, to)
}
