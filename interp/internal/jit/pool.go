package jit

import (
	"encoding/binary"
	"slices"
)

// A pool collects the constants that code reads from memory.
type pool struct {
	data    []byte
	splats  map[uint32]int32
	vectors map[[16]uint32]int32
	spare   int32 // the next free word of a vector that single words share
}

// Splat returns the place of a constant that is the same in all lanes.
func (c *Compiler) Splat(bits uint32) Place {
	if !c.Broadcasts {
		return c.Vector(func(int) uint32 { return bits })
	}
	p := &c.pool
	at, ok := p.splats[bits]
	if !ok {
		if p.spare%VectorAlign == 0 {
			p.spare = int32(len(p.data))
			p.data = append(p.data, make([]byte, VectorAlign)...)
		}
		at, p.spare = p.spare, p.spare+4
		binary.LittleEndian.PutUint32(p.data[at:], bits)
		p.splats[bits] = at
	}
	return Place{Reg: NoReg, Area: Pool, Splat: true, Offset: at}
}

// Vector returns the place of a constant with the given lanes.
func (c *Compiler) Vector(lane func(i int) uint32) Place {
	var words [16]uint32
	for i := range c.Lanes {
		words[i] = lane(i)
	}
	p := &c.pool
	at, ok := p.vectors[words]
	if !ok {
		at = int32(len(p.data))
		p.data = slices.Grow(p.data, 4*c.Lanes)
		for _, w := range words[:c.Lanes] {
			p.data = binary.LittleEndian.AppendUint32(p.data, w)
		}
		p.vectors[words] = at
	}
	return At(Pool, at)
}

// LanesTimes returns the place of a constant: the numbers in the strip of a vector's lanes, times a factor.
func (c *Compiler) LanesTimes(vector, factor int) Place {
	return c.Vector(func(i int) uint32 { return uint32((vector*c.Lanes + i) * factor) })
}
