package filter

import "github.com/spvrun/spvrun/interp/ir"

// query is compute for up to four integers. The rest are zero.
func (m Image) query(body func(v *view) []ir.Int) [4]ir.Int {
	return convert[ir.Int](m.compute(func(v *view) Texel {
		zero := v.b.Int(0)
		words := [4]ir.Int{zero, zero, zero, zero}
		copy(words[:], body(v))
		return convert[ir.Value](words)
	}))
}

// Size returns the extent of a level (which may be unset) along each axis and then, for an array, the
// number of layers or cubes. What is left of the three is zero, and so is all for a level out of range.
func (m Image) Size(level ir.Int) [3]ir.Int {
	size := m.query(func(v *view) (size []ir.Int) {
		for axis := range v.dimensions() {
			size = append(size, v.level(level).extent(axis))
		}
		if v.kind.IsArray() {
			size = append(size, v.arrayLength())
		}
		for i, n := range size {
			size[i] = ir.Select(v.hasLevel(level), n, v.b.Int(0))
		}
		return size
	})
	return [3]ir.Int(size[:3])
}

// arrayLength returns the number of layers, or of cubes.
func (v *view) arrayLength() ir.Int {
	if v.kind.IsCube() {
		return v.word(layersWord).DivU(v.b.Int(6))
	}
	return v.word(layersWord)
}

// Levels returns the number of mip levels.
func (m Image) Levels() ir.Int {
	return m.query(func(v *view) []ir.Int { return []ir.Int{v.word(levelsWord)} })[0]
}

// Samples returns the number of samples in a texel.
func (m Image) Samples() ir.Int {
	return m.query(func(v *view) []ir.Int { return []ir.Int{v.word(samplesWord)} })[0]
}

// QueryLod returns the level that an implicit lookup would read, and its level of detail before clamps.
func (m Image) QueryLod(s Sampler, coord []ir.Float) (level, lod ir.Float) {
	result := m.look(s, Lookup{Coord: coord}, func(l *lookup) Texel {
		lod := l.biased(l.stretch(l.place(l.axes)).lod)
		return convert[ir.Value](color{l.levelOf(l.clamped(lod)), lod, lod, lod})
	})
	return ir.Float(result[0]), ir.Float(result[1])
}

// LodMatters reports whether the level of detail can change what a lookup gives.
func (m Image) LodMatters(s Sampler) ir.Bool {
	result := m.look(s, Lookup{}, func(l *lookup) Texel {
		matters := ir.Value(l.b.Bool(l.lodMatters()).ToInt())
		return Texel{matters, matters, matters, matters}
	})
	return ir.Int(result[0]).NonZero()
}
