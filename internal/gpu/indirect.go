package gpu

import "encoding/binary"

// Indirect says where the arguments of draws lie in memory.
type Indirect struct {
	// Arguments has a VkDrawIndirectCommand, or for an indexed draw a VkDrawIndexedIndirectCommand, every Stride bytes.
	Arguments []byte
	Stride    int
	Draws     uint32
	// Count, if it is not nil, starts with a word that says how many of the Draws to make.
	Count []byte
}

// DrawIndirect draws d with the arguments that memory holds when its turn comes. Draws past its end are left out.
func (c *Commands) DrawIndirect(d *Draw, from Indirect) { c.add(&indirectDraw{*d, from}) }

type indirectDraw struct {
	draw Draw
	Indirect
}

func (c *indirectDraw) run(e *execution) error {
	count := c.Draws
	if c.Count != nil {
		count = min(count, wordAt(c.Count, 0))
	}
	arguments := c.Arguments
	for i := uint32(0); i < count && len(arguments) > 0; i++ {
		d := c.draw
		d.DrawIndex = i
		d.Count = wordAt(arguments, 0)
		d.Instances = wordAt(arguments, 1)
		d.First = wordAt(arguments, 2)
		if d.IndexSize > 0 {
			d.BaseVertex, d.FirstInstance = int32(wordAt(arguments, 3)), wordAt(arguments, 4)
		} else {
			d.FirstInstance = wordAt(arguments, 3)
		}
		if d.Count > 0 && d.Instances > 0 {
			if err := e.draw(new(d)); err != nil {
				return err
			}
		}
		if c.Stride <= 0 {
			break
		}
		arguments = arguments[min(c.Stride, len(arguments)):]
	}
	return nil
}

// wordAt returns a word of memory, or 0 if that is too short to have it.
func wordAt(memory []byte, index int) uint32 {
	if len(memory) < 4*index+4 {
		return 0
	}
	return binary.LittleEndian.Uint32(memory[4*index:])
}
