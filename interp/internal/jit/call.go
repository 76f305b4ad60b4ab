package jit

import "github.com/spvrun/spvrun/interp/ir"

// returnAddressBytes is the size of a subroutine's place in the frame. None calls itself, so one place is enough.
const returnAddressBytes = 8

// A subroutine has the labels of its first instruction, and of the one after its last.
type subroutine struct{ entry, end Label }

// callOrReturn emits an OpSubroutine, OpReturn or OpCall. No value stays in a register across any of them.
func (c *Compiler) callOrReturn() {
	c.flush()
	number := c.Current.Imm
	returnAddress := c.returnsOffset + int32(number)*returnAddressBytes
	switch c.Current.Op {
	case ir.OpSubroutine:
		s := subroutine{c.target.NewLabel(), c.target.NewLabel()}
		c.subroutines = append(c.subroutines, s)
		c.target.Jump(s.end)
		c.target.Bind(s.entry)
		c.target.SaveReturn(returnAddress)
	case ir.OpReturn:
		c.target.Return(returnAddress)
		c.target.Bind(c.subroutines[number].end)
	default:
		c.target.Call(c.subroutines[number].entry)
	}
}
