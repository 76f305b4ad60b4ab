package filter

import (
	"slices"
	"unique"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/sampler"
)

// A Model is VkSamplerYcbcrModelConversion.
type Model uint8

// The models.
const (
	RGBIdentity Model = iota
	YCbCrIdentity
	BT709
	BT601
	BT2020
)

// A Conversion is VkSamplerYcbcrConversion. Chroma is reconstructed implicitly, as part of filtering.
type Conversion struct {
	Format       *formats.Planar
	Model        Model
	NarrowRange  bool
	Swizzle      layout.Swizzle
	Cosited      [2]bool // whether chroma lies at the even texels along each axis, and not between two
	ChromaFilter sampler.Filter
}

// A conversionKey is what a program must know of a view with a conversion.
type conversionKey struct {
	Conversion
	chroma [2]ImageKey // of the format's sources after the first
}

// The record of such a view is that of its first source. Entries follow, of the record and the texels of each
// other source, since planes may lie in different allocations.
const chromaEntries = ViewRecordBytes

// NewConvertedRecord describes a view of a Planar format, given the same view, of one level, of each of its planes.
func NewConvertedRecord(c Conversion, planes []*layout.Image) (*ViewRecord, error) {
	var sources []*ViewRecord
	for _, source := range c.Format.Sources {
		image, err := reinterpreted(planes[source.Plane], source.Format, len(sources) == 0)
		if err != nil {
			return nil, err
		}
		sources = append(sources, NewViewRecord(image.WithSwizzle(source.Channels), false))
	}
	record, key := sources[0], conversionKey{Conversion: c}
	record.chroma = sources[1:]
	for i, source := range record.chroma {
		key.chroma[i] = source.Key
		entries := []interp.Entry{interp.EntryOf(source.Words), interp.EntryOf(source.Texels)}
		record.Words = append(record.Words, interp.Bytes(entries)...)
	}
	record.Key.conversion = unique.Make(key)
	return record, nil
}

// reinterpreted views a plane in a source's format. Of a block of two texels, luma takes each half as a texel.
func reinterpreted(plane *layout.Image, format formats.Layout, isLuma bool) (*layout.Image, error) {
	if !isLuma || plane.Layout().Compression == nil {
		return plane.WithLayout(format)
	}
	shape := plane.Shape()
	shape.Width += shape.Width % 2
	plan, err := layout.PlanOf(format, shape, layout.Sampled, layout.Linear)
	if err != nil {
		return nil, err
	}
	texels, _ := plane.Span()
	return layout.Place(plan, texels)
}

// Converts reports whether the view has a Y'CbCr conversion.
func (k ImageKey) Converts() bool { return k.conversion != unique.Handle[conversionKey]{} }

// sampleConverted follows "Implicit Reconstruction" and "Sampler Y'CbCr Conversion".
func (l *lookup) sampleConverted() Texel {
	key := l.conversion.Value()
	stored := color{3: l.b.Float(1)}
	for i, source := range key.Format.Sources {
		from := l
		if i > 0 {
			from = l.ofChroma(&key, i-1)
		}
		for k, x := range from.complete(from.sample()) {
			if source.Channels[k] != '0' {
				stored[k] = ir.Float(x)
			}
		}
	}
	c := layout.Swizzled(key.Swizzle, stored, l.b.Float(0), l.b.Float(1))
	if key.Model != RGBIdentity {
		c = key.toRGB(key.expand(c, l.layout.Channels[0].Bits))
	}
	return convert[ir.Value](c)
}

// ofChroma returns the same lookup in another source.
func (l *lookup) ofChroma(key *conversionKey, i int) *lookup {
	entry := func(n int) ir.Region {
		return l.record.Entry(l.b.Int(int32(chromaEntries+(2*i+n)*ir.EntryBytes)), ir.RegionInfo{ReadOnly: true})
	}
	chroma := *l
	chroma.view = &view{key.chroma[i], l.b, key.chroma[i].Layout(), entry(0), entry(1)}
	chroma.axes = slices.Clone(l.axes)
	for axis, halved := range key.Format.Halved {
		if !halved {
			continue
		}
		chroma.modes.mag, chroma.modes.min = key.ChromaFilter, key.ChromaFilter
		texel := chroma.firstLevel().reciprocal(axis)
		if l.modes.unnormalized {
			chroma.axes[axis], texel = l.axes[axis].MulConst(0.5), l.b.Float(1)
		}
		if key.Cosited[axis] {
			chroma.axes[axis] = texel.MulAdd(l.b.Float(0.25), chroma.axes[axis])
		}
	}
	return &chroma
}

// expand is "Sampler Y'CbCr Range Expansion", of red chroma, luma and blue chroma of so many bits.
func (c *Conversion) expand(x color, bits int) color {
	largest, step := float64(int(1)<<bits-1), float64(int(1)<<(bits-8))
	zeros := [3]float64{128 * step, 0, 128 * step}
	ranges := [3]float64{largest, largest, largest}
	if c.NarrowRange {
		zeros[1], ranges = 16*step, [3]float64{224 * step, 219 * step, 224 * step}
	}
	for k, span := range ranges {
		x[k] = x[k].MulAdd(x[k].Const(float32(largest/span)), x[k].Const(float32(-zeros[k]/span)))
	}
	return x
}

// lumaWeights has the shares of red and of blue in each model's luma.
var lumaWeights = map[Model][2]float64{BT709: {0.2126, 0.0722}, BT601: {0.299, 0.114}, BT2020: {0.2627, 0.0593}}

// toRGB is "Sampler Y'CbCr Model Conversion".
func (c *Conversion) toRGB(x color) color {
	weights, ok := lumaWeights[c.Model]
	if !ok {
		return x
	}
	cr, luma, cb := x[0], x[1], x[2]
	red, blue := weights[0], weights[1]
	green, redRange, blueRange := 1-red-blue, 2*(1-red), 2*(1-blue)
	plus := func(sum, chroma ir.Float, times float64) ir.Float {
		return chroma.MulAdd(chroma.Const(float32(times)), sum)
	}
	return color{
		plus(luma, cr, redRange),
		plus(plus(luma, cr, -red*redRange/green), cb, -blue*blueRange/green),
		plus(luma, cb, blueRange),
		x[3],
	}
}
