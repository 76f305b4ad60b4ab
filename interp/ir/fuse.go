package ir

import "slices"

// Fused returns the program for a CPU that does some pairs of operations in one instruction.
// Instructions keep their numbers: the second of a pair becomes the fused one, and the first OpNone.
//
//   - Two bitwise operations become an OpLogic.
//   - Comparing an OpAnd with zero becomes an OpTest or OpTestNot.
//   - An OpMaskAnd with a comparison becomes that comparison, with the mask as a third operand.
func (p *Program) Fused() *Program {
	f := fuser{Program: *p, uses: make([]uint8, len(p.Insts))}
	f.Insts, f.Operands = slices.Clone(p.Insts), slices.Grow(slices.Clip(p.Operands), len(p.Operands)/8)
	for r := range Ref(len(p.Insts)) {
		for _, a := range p.Args(r) {
			f.uses[a] = min(f.uses[a]+1, 2)
		}
	}
	for r := p.Body; int(r) < len(f.Insts); r++ {
		switch op := f.Insts[r].Op; {
		case op.has(effect):
			f.start = r
		case isBitwise(op):
			f.fuseLogic(r)
		case op == OpEq || op == OpNe:
			f.fuseTest(r)
		case op == OpMaskAnd:
			f.fuseMask(r)
		}
	}
	return &f.Program
}

type fuser struct {
	Program
	uses   []uint8 // up to 2
	folder folder
	start  Ref // of the straight code that is being looked at
}

func isBitwise(op Op) bool { return op >= OpAnd && op <= OpXor }

// canAbsorb reports whether an operand can be computed in its reader. One from far back would hold its own operands too long.
func (f *fuser) canAbsorb(reader, operand Ref) bool {
	const reach = 12
	return f.uses[operand] == 1 && operand > max(f.start, reader-reach) && f.Insts[operand].Flags&(Uniform|Hoisted) == f.Insts[reader].Flags&Uniform
}

func (f *fuser) absorb(reader, operand Ref, op Op, args ...Ref) {
	f.Insts[reader].Op, f.Insts[operand] = op, Inst{}
	f.setArgs(reader, args)
}

func (f *fuser) fuseLogic(r Ref) {
	const x, y, z = 0xf0, 0xcc, 0xaa // the truth tables of OpLogic's operands
	args := f.Args(r)
	for i, inner := range args {
		if op := f.Insts[inner].Op; isBitwise(op) && f.canAbsorb(r, inner) {
			tables := [3]uint32{z, z}
			tables[i] = f.folder.fold(op, [3]uint32{x, y})
			f.Insts[r].Imm = f.folder.fold(f.Insts[r].Op, tables)
			f.absorb(r, inner, OpLogic, f.Args(inner)[0], f.Args(inner)[1], args[1-i])
			return
		}
	}
}

func (f *fuser) fuseTest(r Ref) {
	args, op := f.Args(r), OpTest
	if f.Insts[r].Op == OpEq {
		op = OpTestNot
	}
	if c, ok := f.Constant(args[1]); ok && c == 0 && f.Insts[args[0]].Op == OpAnd && f.canAbsorb(r, args[0]) {
		f.absorb(r, args[0], op, f.Args(args[0])...)
	}
}

func (f *fuser) fuseMask(r Ref) {
	args := f.Args(r)
	for i, inner := range args {
		if op, sides := f.Insts[inner].Op, f.Args(inner); op.has(givesMask) && (op < OpMaskAnd || op > OpMaskXor) && len(sides) == 2 && f.canAbsorb(r, inner) {
			f.absorb(r, inner, op, sides[0], sides[1], args[1-i])
			return
		}
	}
}
