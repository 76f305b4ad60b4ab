package jit

import (
	"slices"

	"github.com/spvrun/spvrun/interp/ir"
)

// fused returns the program for a CPU that does some pairs of operations in one instruction.
// Instructions keep their numbers: the second of a pair becomes the fused one, and the first OpNone.
//
//   - Two bitwise operations become an OpLogic.
//   - Joining opposite shifts becomes an OpFunnel: of one value, or with funnels of any two.
//   - Comparing an OpAnd with zero becomes an OpTest or OpTestNot.
//   - An OpMaskAnd with a comparison becomes that comparison, with the mask as a third operand.
func fused(p *ir.Program, funnels bool) *ir.Program {
	f := fuser{Program: *p, uses: make([]uint8, len(p.Insts))}
	f.Insts = slices.Clone(p.Insts)
	f.Operands = slices.Grow(slices.Clip(p.Operands), len(p.Operands)/8)
	for r := range ir.Ref(len(p.Insts)) {
		for _, a := range p.Args(r) {
			f.uses[a] = min(f.uses[a]+1, 2)
		}
	}
	for r := p.Body; int(r) < len(f.Insts); r++ {
		op := f.Insts[r].Op
		switch {
		case op.HasEffect():
			f.start = r
		case op == ir.OpOr && f.fuseFunnel(r, funnels):
		case op.IsBitwise():
			f.fuseLogic(r)
		case op == ir.OpEq || op == ir.OpNe:
			f.fuseTest(r)
		case op == ir.OpMaskAnd:
			f.fuseMask(r)
		}
	}
	return &f.Program
}

type fuser struct {
	ir.Program
	uses  []uint8     // up to 2
	lanes [3]ir.Lanes // room for onBits
	start ir.Ref      // of the straight code that is being looked at
}

// canAbsorb reports whether an operand can be fused into its reader. It must be near, or its own operands would stay
// live for too long.
func (f *fuser) canAbsorb(reader, operand ir.Ref) bool {
	const reach = 16
	asOften := f.Insts[operand].Flags&(ir.Uniform|ir.Hoisted) == f.Insts[reader].Flags&ir.Uniform
	return asOften && f.uses[operand] == 1 && operand > max(f.start, reader-reach)
}

func (f *fuser) absorb(reader, operand ir.Ref, op ir.Op, args ...ir.Ref) {
	f.Insts[reader].Op, f.Insts[operand] = op, ir.Inst{}
	f.SetArgs(reader, args)
}

func (f *fuser) fuseLogic(r ir.Ref) {
	const x, y, z = 0xf0, 0xcc, 0xaa // the truth tables of OpLogic's operands
	args := f.Args(r)
	for i, inner := range args {
		op := f.Insts[inner].Op
		if op.IsBitwise() && f.canAbsorb(r, inner) {
			tables := [2]uint32{z, z}
			tables[i] = f.onBits(op, x, y)
			f.Insts[r].Imm = f.onBits(f.Insts[r].Op, tables[0], tables[1])
			f.absorb(r, inner, ir.OpLogic, f.Args(inner)[0], f.Args(inner)[1], args[1-i])
			return
		}
	}
}

func (f *fuser) fuseFunnel(r ir.Ref, ofTwo bool) bool {
	left, right := f.Args(r)[0], f.Args(r)[1]
	if f.Insts[left].Op == ir.OpShr {
		left, right = right, left
	}
	areShifts := f.Insts[left].Op == ir.OpShl && f.Insts[right].Op == ir.OpShr
	if !areShifts || !f.canAbsorb(r, left) || !f.canAbsorb(r, right) {
		return false
	}
	high, low := f.Args(left)[0], f.Args(right)[0]
	up, upKnown := f.Constant(f.Args(left)[1])
	down, downKnown := f.Constant(f.Args(right)[1])
	if !upKnown || !downKnown || up+down != 32 || high != low && !ofTwo {
		return false
	}
	f.Insts[r].Imm, f.Insts[right] = up, ir.Inst{}
	f.absorb(r, left, ir.OpFunnel, high, low)
	return true
}

func (f *fuser) fuseTest(r ir.Ref) {
	args, op := f.Args(r), ir.OpTest
	if f.Insts[r].Op == ir.OpEq {
		op = ir.OpTestNot
	}
	if c, ok := f.Constant(args[1]); ok && c == 0 && f.Insts[args[0]].Op == ir.OpAnd && f.canAbsorb(r, args[0]) {
		f.absorb(r, args[0], op, f.Args(args[0])...)
	}
}

func (f *fuser) fuseMask(r ir.Ref) {
	args := f.Args(r)
	for i, inner := range args {
		op, sides := f.Insts[inner].Op, f.Args(inner)
		if op.IsComparison() && len(sides) == 2 && f.canAbsorb(r, inner) {
			f.absorb(r, inner, op, sides[0], sides[1], args[1-i])
			return
		}
	}
}

// onBits computes a bitwise operation.
func (f *fuser) onBits(op ir.Op, x, y uint32) uint32 {
	d, a, b := &f.lanes[0], &f.lanes[1], &f.lanes[2]
	a[0], b[0] = x, y
	op.Kernel()(d, a, b, b, 1)
	return d[0]
}
