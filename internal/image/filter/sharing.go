package filter

import "github.com/spvrun/spvrun/interp/ir"

// maxInlined is how many lookups are built for the descriptors of one array before its instructions share them.
// A call costs about as much as the lookup itself, so it pays only where compiling would take a tenth of a second.
const maxInlined = 128

// SharingCode returns images whose lookups share code once there is much of it. An instruction is built for each
// kind of image and of sampler that it may meet, so with many kinds and many instructions a program would
// take long to compile. Instructions of one form then call one subroutine, which gives the same bits.
// The Samplers that are used with the result must be comparable.
func SharingCode(images Images) Images {
	return &sharing{Images: images, forms: map[form]*sharedForm{}}
}

type sharing struct {
	Images
	inlined int // of lookups that have several kinds
	forms   map[form]*sharedForm
}

// A form is all that the code of a lookup depends on, besides its images.
type form struct {
	operation
	samplers                  Samplers
	fixedImage, fixedSampler  bool // whether the indices are constants, which may leave one kind
	projective                bool
	dref, lod, bias, minLod   bool
	coords, gradient, offsets int
}

type sharedForm struct {
	kinds      int // as many as its first instruction met
	subroutine *ir.Subroutine
}

func formOf(m Image, s Sampler, operands *Lookup, op operation) form {
	f := form{
		operation: op, samplers: s.Of, projective: operands.Projective,
		dref: isSet(operands.Dref), lod: isSet(operands.Lod),
		bias: isSet(operands.Bias), minLod: isSet(operands.MinLod),
		coords: len(operands.Coord), gradient: len(operands.Dx),
		offsets: len(operands.Offset) + 4*len(operands.Offsets),
	}
	_, f.fixedImage = m.Index.Constant()
	_, f.fixedSampler = s.Index.Constant()
	return f
}

// perform builds a lookup in place, or calls the subroutine for its form.
func (m Image) perform(s Sampler, operands Lookup, op operation) Texel {
	shared, ok := m.Of.(*sharing)
	if !ok || operands.Trace != nil {
		return m.look(s, operands, op.build)
	}
	key := formOf(m, s, &operands, op)
	if shared.forms[key] == nil {
		shared.forms[key] = new(sharedForm)
	}
	f := shared.forms[key]
	if f.kinds > 1 && shared.inlined+f.kinds > maxInlined {
		return f.call(m, s, operands, op)
	}
	f.kinds = 0
	result := m.look(s, operands, func(l *lookup) Texel {
		f.kinds++
		return op.build(l)
	})
	if f.kinds > 1 {
		shared.inlined += f.kinds
	}
	return result
}

func (f *sharedForm) call(m Image, s Sampler, operands Lookup, op operation) Texel {
	args := []ir.Int{m.Index, s.Index}
	operands.mapped(func(word ir.Int) ir.Int {
		args = append(args, word)
		return word
	})
	if f.subroutine == nil {
		f.subroutine = m.Index.Builder().NewSubroutine(len(args), func(params []ir.Int) []ir.Int {
			next := func(ir.Int) ir.Int {
				param := params[0]
				params = params[1:]
				return param
			}
			m.Index, s.Index = next(m.Index), next(s.Index)
			build := func(l *lookup) Texel { return l.asBits(op.build(l)) }
			result := convert[ir.Int](m.look(s, operands.mapped(next), build))
			return result[:]
		})
	}
	return convert[ir.Value]([4]ir.Int(f.subroutine.Call(args)))
}

// asBits settles the bits of any NaN, which a caller could not tell from those of a float that was only copied.
func (l *lookup) asBits(t Texel) Texel {
	if !l.layout.Kind().IsInteger() {
		for i, x := range t {
			t[i] = ir.Value(ir.Float(x).Bits())
		}
	}
	return t
}

// mapped returns a copy in which replace has changed the word of each operand that is set, in a fixed order.
func (l Lookup) mapped(replace func(word ir.Int) ir.Int) Lookup {
	float := func(x ir.Float) ir.Float { return replace(x.Bits()).AsFloat() }
	for _, x := range []*ir.Float{&l.Dref, &l.Lod, &l.Bias, &l.MinLod} {
		if isSet(*x) {
			*x = float(*x)
		}
	}
	l.Coord = mapAll(l.Coord, float)
	l.Dx = mapAll(l.Dx, float)
	l.Dy = mapAll(l.Dy, float)
	l.Offset = mapAll(l.Offset, replace)
	l.Offsets = mapAll(l.Offsets, func(offset []ir.Int) []ir.Int { return mapAll(offset, replace) })
	return l
}

func mapAll[T any](list []T, replace func(T) T) (mapped []T) {
	for _, x := range list {
		mapped = append(mapped, replace(x))
	}
	return mapped
}
