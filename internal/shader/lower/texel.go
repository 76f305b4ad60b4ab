package lower

import (
	"github.com/spvrun/spvrun/internal/image/filter"
	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// texelAddress reads the coordinate in operand 1, and the optional operands whose mask is at position options.
func (l *lowerer) texelAddress(h handle, options int) filter.Address {
	n := h.texelCoords()
	address := filter.Address{Coord: ints(l.vector(1, spirv.Int, n)[:n])}
	if h.Dim == grammar.DimSubpassData {
		for axis := range 2 {
			centre := l.inputWord(port{
				builtIn: grammar.BuiltInFragCoord, isBuiltIn: true, Input: Input{Component: axis},
			})
			address.Coord[axis] = address.Coord[axis].Add(ir.Float(centre).ToInt())
		}
		// The fragment's layer is its view's with multiview, and one of the two is always 0.
		layer := l.inputWord(port{builtIn: grammar.BuiltInLayer, isBuiltIn: true})
		view := l.inputWord(port{builtIn: grammar.BuiltInViewIndex, isBuiltIn: true})
		address.Coord = append(address.Coord[:2], ir.Int(layer).Add(ir.Int(view)))
	}
	l.eachImageOperand(options, func(which grammar.ImageOperands, at int) {
		switch which {
		case grammar.ImageOperandsLod:
			address.Level = l.scalar(at, spirv.Int).Index()
		case grammar.ImageOperandsSample:
			address.Sample = l.scalar(at, spirv.Int).Index()
		case grammar.ImageOperandsConstOffset, grammar.ImageOperandsOffset:
			address.Offset = l.texelOffset(h, at)
		default:
			l.validateImageOperand(which)
		}
	})
	return address
}

// fetchTexel lowers OpImageFetch and OpImageRead.
func (l *lowerer) fetchTexel(*spirv.Instruction) {
	h := l.handleOf(l.operand(0), spirv.Image)
	address := l.texelAddress(h, 2)
	l.awaitImageTurn(h)
	l.fromImage(h, func(image filter.Image) []cell {
		l.watchTexel(h, image, address, diagnose.Access{Read: true})
		return spoil(l.texelCells(image.Fetch(address)), l.texelFlaw(image, address))
	})
}

func (l *lowerer) storageHandle(v value) handle {
	h := l.handleOf(v, spirv.Image)
	if !h.Storage || h.Dim == grammar.DimSubpassData {
		l.fail("only a storage image can be written")
	}
	return h
}

func (l *lowerer) writeTexel(*spirv.Instruction) {
	h := l.storageHandle(l.operand(0))
	address := l.texelAddress(h, 3)
	cells := l.components(2, h.texel.Kind)
	signed := h.texel.Signed
	l.eachImageOperand(3, func(which grammar.ImageOperands, _ int) {
		signed = which == grammar.ImageOperandsSignExtend || signed && which != grammar.ImageOperandsZeroExtend
	})
	var texel filter.Texel
	for i, c := range cells {
		switch {
		case c.Type.IsFloat():
			texel[i] = ir.Value(c.Float())
		case signed:
			texel[i] = ir.Value(c.Int())
		default:
			texel[i] = ir.Value(c.Uint())
		}
	}
	if cells[0].Type == numeric.Int64 {
		texel = filter.Texel{cells[0].Low, cells[0].High}
	}
	l.sink(l.operandFlaw())
	l.unlessHelper(func() {
		l.awaitImageTurn(h)
		l.eachImage(h, func(image filter.Image) {
			l.sink(l.texelFlaw(image, address))
			l.watchTexel(h, image, address, diagnose.Access{Write: true})
			image.Write(address, texel)
		})
	})
}

func (l *lowerer) texelPointer(in *spirv.Instruction) {
	h := l.storageHandle(l.read(l.pointerOperand(0)))
	address := l.texelAddress(h, len(in.Args))
	if h.Multisampled {
		address.Sample = l.scalar(2, spirv.Int).Index()
	}
	texel := &memory{inTurn: l.imageTakesTurns(h), visit: func(_ *pointer, _ bool, use func(ir.Region, ir.Int)) {
		l.eachImage(h, func(image filter.Image) {
			l.sink(l.texelFlaw(image, address))
			image.WithTexel(address, use)
		})
	}}
	texel.variable = l.variableOf(h)
	l.definePointer(&pointer{
		storage: texel, shape: l.shape(h.texel), layout: layout{explicit: true}, flaw: l.operandFlaw(),
	})
}

// queryImage lowers the queries of size, levels and samples.
func (l *lowerer) queryImage(in *spirv.Instruction) {
	h := l.handleOf(l.operand(0), spirv.Image)
	var level ir.Int
	if in.Op == grammar.OpImageQuerySizeLod {
		level = l.scalar(1, spirv.Int).Index()
	}
	l.fromImage(h, func(image filter.Image) []cell {
		switch in.Op {
		case grammar.OpImageQueryLevels:
			return l.integers(false, image.Levels())
		case grammar.OpImageQuerySamples:
			return l.integers(false, image.Samples())
		}
		size := image.Size(level)
		return spoil(l.integers(false, size[:min(len(l.resultShape().leaves), len(size))]...),
			l.levelFlaw(image, level))
	})
}
