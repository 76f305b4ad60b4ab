package interp

import (
	"slices"

	"github.com/spvrun/spvrun/interp/internal/jit"
	"github.com/spvrun/spvrun/interp/ir"
)

// A place is the strip in which an instruction is executed.
type place struct {
	first, launched, width int
	locals                 []uint32 // word i of lane l is at i × width + l
}

// execute defines the operations that have no kernel and are not control flow.
// Native code comes here too, for those that it lacks.
func (m *Machine) execute(in *ir.Inst, at place, args, results [][]uint32) error {
	switch {
	case in.Op.IsAccess():
		data, _ := m.regionOf(in, args[0])
		a := area{data, in.Displacement(), uint32(len(data) - in.Bytes())}
		a.access(in, at.first, args[1:], results)
	case in.Op.CallsOut():
		return m.callOut(in, at, args)
	case in.Op == ir.OpRegionWord:
		_, bound := m.regionOf(in, args[0])
		address := jit.AddressOf(bound)
		results[0][0] = [...]uint32{
			ir.RegionSize:        uint32(len(bound)),
			ir.RegionAddressLow:  uint32(address),
			ir.RegionAddressHigh: uint32(address >> 32),
		}[in.Imm]
	case in.Op == ir.OpDouble:
		var words [6]uint32
		for i := range results[0] {
			for k, a := range args {
				words[k] = a[i]
			}
			results[0][i], results[1][i] = ir.DoubleOp(in.Imm).Eval(&words)
		}
	case in.Op == ir.OpStoreLocal:
		for i, index := range args[0] {
			if args[2][i] != 0 {
				at.locals[int(index)*at.width+i] = args[1][i]
			}
		}
	default:
		acrossLanes(in, at, args, results[0])
	}
	return nil
}

// acrossLanes computes the operations whose result depends on which lane it is in.
func acrossLanes(in *ir.Inst, at place, args [][]uint32, d []uint32) {
	switch in.Op {
	case ir.OpLaneIndex:
		for i := range d {
			d[i] = uint32(at.first + i)
		}
	case ir.OpFirstLane:
		d[0] = uint32(at.first)
	case ir.OpLaunched:
		fill(d, ^uint32(0))
		clear(d[at.launched:])
	case ir.OpQuad:
		i0, i1, i2, i3 := in.Imm&3, in.Imm>>2&3, in.Imm>>4&3, in.Imm>>6&3
		for x := args[0]; len(d) >= 4 && len(x) >= 4; d, x = d[4:], x[4:] {
			d[0], d[1], d[2], d[3] = x[i0], x[i1], x[i2], x[i3]
		}
	case ir.OpShuffle:
		for i, from := range args[1][:len(d)] {
			d[i] = args[0][uint32(i)&-in.Imm+from]
		}
	case ir.OpGroup:
		size, from := int(in.Words)*ir.MinWidth, int(in.Imm)*ir.MinWidth
		for start := 0; start < len(d); start += ir.MinWidth {
			copy(d[start:][:ir.MinWidth], args[0][start&-size+from:])
		}
	case ir.OpFMALane:
		var x, y, z ir.Lanes
		for start := 0; start < len(d); start += ir.MinWidth {
			fill(x[start:][:ir.MinWidth], args[0][start+int(in.Imm)])
		}
		copy(y[:], args[1])
		copy(z[:], args[2])
		ir.OpFMA.Kernel()(&z, &x, &y, &z, len(d))
		copy(d, z[:])
	case ir.OpFirst:
		d[0] = args[0][max(firstLane(args[1]), 0)]
	case ir.OpLoadLocal:
		for i, index := range args[0] {
			d[i] = at.locals[int(index)*at.width+i]
		}
	}
}

func firstLane(mask []uint32) int { return slices.Index(mask, ^uint32(0)) }

// callOut executes the operations that concern the world outside the program.
func (m *Machine) callOut(in *ir.Inst, at place, args [][]uint32) error {
	mask, limit := args[len(args)-1], m.kernel.program.LoopLimit
	switch in.Op {
	case ir.OpTrap:
		if lane := firstLane(mask); lane >= 0 {
			return &LoopLimitError{in.Imm, at.first + lane, limit}
		}
	case ir.OpPoll:
		for lane, iterations := range args[0] {
			if iterations > limit && mask[lane] != 0 {
				return &LoopLimitError{in.Imm, at.first + lane, limit}
			}
		}
		return m.poll(in.Imm)
	case ir.OpReport:
		return m.report(Report{ID: in.Imm, First: at.first, Mask: bitsOf(mask), Args: args[:len(args)-1]})
	}
	return nil
}

func (m *Machine) report(r Report) error {
	if r.Mask == 0 || m.OnReport == nil {
		return nil
	}
	return m.OnReport(r)
}

// bitsOf returns a bit for each lane of a mask.
func bitsOf(mask []uint32) (set uint64) {
	for lane, active := range mask {
		set |= uint64(active&1) << (lane % ir.MaxWidth)
	}
	return set
}
