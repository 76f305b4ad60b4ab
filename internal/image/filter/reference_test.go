package filter

import (
	"encoding/binary"
	"math"
	"math/rand/v2"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/sampler"
)

// This file is the Vulkan specification's chapter on sampling, in float64, with no regard for speed.

type (
	vec3 [3]float64
	rgba [4]float64
)

func (a vec3) dot(b vec3) float64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }

func (a vec3) plus(k float64, b vec3) vec3 {
	return vec3{a[0] + k*b[0], a[1] + k*b[1], a[2] + k*b[2]}
}

// randomImage fills an image with random bits, except that floats stay between -2 and 2.
func randomImage(rng *rand.Rand, texel formats.Layout, shape layout.Shape) *layout.Image {
	image := must(layout.New(texel, shape))
	for level := range image.Shape().Levels {
		data := image.Level(level)
		for i := range data {
			data[i] = byte(rng.Uint32())
		}
		for ; len(data) > 0; data = data[texel.Bytes:] {
			tame(rng, texel, data)
		}
	}
	return image
}

func tame(rng *rand.Rand, layout formats.Layout, data []byte) {
	for _, c := range layout.Channels {
		top := c.Offset + c.Bits - 1
		switch {
		case layout.SharedExponent:
			top = 31
		case c.Kind == formats.SFloat && c.Bits == 32:
			binary.LittleEndian.PutUint32(data[c.Offset/8:], math.Float32bits(2*rng.Float32()-0.5))
			continue
		case c.Kind == formats.SFloat:
			top--
		case c.Kind != formats.UFloat:
			continue
		}
		data[top/8] &^= 1 << (top % 8)
	}
}

func bitsAt(data []byte, offset, count int) (n uint64) {
	for i := range count {
		n |= uint64(data[(offset+i)/8]>>((offset+i)%8)&1) << i
	}
	return n
}

func srgbToLinear(x float64) float64 {
	if x <= 0.04045 {
		return x / 12.92
	}
	return math.Pow((x+0.055)/1.055, 2.4)
}

func channelValue(layout formats.Layout, c formats.Channel, data []byte) float64 {
	n := bitsAt(data, c.Offset, c.Bits)
	signed := float64(int64(n) << (64 - c.Bits) >> (64 - c.Bits))
	smallFloat := func(n uint64, mantissaBits int) float64 {
		exponent, mantissa := int(n>>mantissaBits&31), float64(n&(1<<mantissaBits-1))
		return math.Ldexp(mantissa+float64(min(exponent, 1)<<mantissaBits), max(exponent, 1)-15-mantissaBits)
	}
	switch {
	case layout.SharedExponent:
		return math.Ldexp(float64(n), int(bitsAt(data, 27, 5))-24)
	case c.Kind == formats.UNorm:
		return float64(n) / (math.Ldexp(1, c.Bits) - 1)
	case c.Kind == formats.SRGB:
		return srgbToLinear(float64(n) / 255)
	case c.Kind == formats.SNorm:
		return max(signed/(math.Ldexp(1, c.Bits-1)-1), -1)
	case c.Kind == formats.UFloat:
		return smallFloat(n, c.Bits-5)
	case c.Kind == formats.SFloat && c.Bits == 16:
		return math.Copysign(smallFloat(n, 10), signed)
	case c.Kind == formats.SFloat:
		return float64(math.Float32frombits(uint32(n)))
	case c.Kind.IsSigned():
		return signed
	}
	return float64(n)
}

func texelValue(layout formats.Layout, data []byte) rgba {
	value := rgba{3: 1}
	for k, c := range layout.Channels {
		if c.Bits > 0 {
			value[k] = channelValue(layout, c, data)
		}
	}
	return value
}

// valueOf reads a result as shaders would for a format.
func valueOf(r result, layout formats.Layout) (value rgba) {
	for k := range value {
		switch layout.Kind() {
		case formats.UInt:
			value[k] = float64(r[k])
		case formats.SInt:
			value[k] = float64(int32(r[k]))
		default:
			value[k] = float64(r.float(k))
		}
	}
	return value
}

// A reference is an image and a sampler.
type reference struct {
	sampler.State
	image    *layout.Image
	shape    layout.Shape
	layout   formats.Layout
	compares bool
}

// operands are those of one lookup. nudge moves its position, in texels.
type operands struct {
	p, offset, nudge vec3
	layer, dref      float64
}

// faceAxes gives, for each face, the directions of s and t and the major axis.
var faceAxes = [6][3]vec3{
	{{0, 0, -1}, {0, -1, 0}, {1, 0, 0}}, {{0, 0, 1}, {0, -1, 0}, {-1, 0, 0}},
	{{1, 0, 0}, {0, 0, 1}, {0, 1, 0}}, {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}},
	{{1, 0, 0}, {0, -1, 0}, {0, 0, 1}}, {{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}},
}

func faceOf(dir vec3) (face int, st vec3) {
	for f, axes := range faceAxes { // on a tie z wins over y, and y over x
		if dir.dot(axes[2]) >= dir.dot(faceAxes[face][2]) {
			face = f
		}
	}
	axes := faceAxes[face]
	return face, vec3{0.5*dir.dot(axes[0])/dir.dot(axes[2]) + 0.5, 0.5*dir.dot(axes[1])/dir.dot(axes[2]) + 0.5}
}

func (r reference) baseLod(p, dx, dy vec3) float64 {
	rho := func(d vec3) (length float64) {
		if r.shape.Type.IsCube() {
			face, _ := faceOf(p)
			axes := faceAxes[face]
			rc, dr := p.dot(axes[2]), d.dot(axes[2])
			d = vec3{}.plus(0.5/(rc*rc), vec3{rc*d.dot(axes[0]) - p.dot(axes[0])*dr, rc*d.dot(axes[1]) - p.dot(axes[1])*dr})
		}
		for axis, n := range extentOf(r.shape, 0)[:r.shape.Type.Dimensions()] {
			length = math.Hypot(length, d[axis]*float64(n))
		}
		return length
	}
	return math.Log2(max(rho(dx), rho(dy)))
}

// sample filters at a level of detail that includes the shader's bias.
func (r reference) sample(o operands, lod, minLod float64) rgba {
	lod = max(lod+float64(r.Bias), float64(r.MinLOD), minLod)
	if r.HasMaxLOD {
		lod = min(lod, float64(r.MaxLOD))
	}
	if r.Unnormalized {
		lod = 0
	}
	filter, d := r.Min, min(lod, float64(r.shape.Levels-1))
	if lod <= 0 {
		filter = r.Mag
	}
	if r.Mip == sampler.Nearest {
		d = math.Ceil(d+0.5) - 1
	}
	var texels []rgba
	var weights []float64
	for i, share := range []float64{1 - (d - math.Floor(d)), d - math.Floor(d)} {
		more, moreWeights := r.footprint(o, min(int(d)+i, r.shape.Levels-1), filter == sampler.Linear)
		for n, weight := range moreWeights {
			if share*weight > 0 {
				texels, weights = append(texels, more[n]), append(weights, share*weight)
			}
		}
	}
	return layout.Swizzled(r.image.Swizzle(), r.reduce(texels, weights), 0, 1)
}

func (r reference) reduce(texels []rgba, weights []float64) rgba {
	value := texels[0]
	for n, t := range texels {
		for k := range value {
			switch r.Reduction {
			case sampler.Minimum:
				value[k] = min(value[k], t[k])
			case sampler.Maximum:
				value[k] = max(value[k], t[k])
			default:
				value[k] += weights[n] * (t[k] - texels[0][k])
			}
		}
	}
	return value
}

func (r reference) gather(o operands, channel int) (value rgba) {
	texels, _ := r.footprint(o, 0, true)
	for i, n := range []int{2, 3, 1, 0} {
		value[i] = layout.Swizzled(r.image.Swizzle(), texels[n], 0, 1)[channel]
	}
	return value
}

// footprint returns the texels that a filter reads, after any depth comparison, and their weights.
func (r reference) footprint(o operands, level int, linear bool) (texels []rgba, weights []float64) {
	faces, face, st := 1, 0, o.p
	if r.shape.Type.IsCube() {
		faces, r.WrapU, r.WrapV = 6, sampler.ClampToEdge, sampler.ClampToEdge
		face, st = faceOf(o.p)
	}
	layer := int(min(max(math.RoundToEven(o.layer), 0), float64(r.shape.Layers/faces-1)))*faces + face
	corners := 1
	if linear {
		corners = 1 << r.shape.Type.Dimensions()
	}
	for corner := range corners {
		at, weight := r.corner(o, st, level, corner, linear)
		sources := []rgba{r.wrapped(level, layer, at)}
		if faces == 6 && linear {
			sources = r.acrossSeams(level, layer, at)
		}
		var mean rgba
		for _, source := range sources {
			for k, x := range r.compared(source, o.dref) {
				mean[k] += x / float64(len(sources))
			}
		}
		if r.layout.Kind().IsInteger() {
			mean = sources[0]
		}
		texels, weights = append(texels, mean), append(weights, weight)
	}
	return texels, weights
}

func (r reference) corner(o operands, st vec3, level, corner int, linear bool) (at [3]int, weight float64) {
	weight = 1
	for axis, n := range extentOf(r.shape, level)[:r.shape.Type.Dimensions()] {
		if r.Unnormalized {
			n = 1
		}
		u, side := st[axis]*float64(n)+o.offset[axis]+o.nudge[axis], corner>>axis&1
		if linear {
			u -= 0.5
			weight *= math.Abs(float64(1-side) - (u - math.Floor(u)))
		}
		at[axis] = int(math.Floor(u)) + side
	}
	return at, weight
}

func (r reference) compared(t rgba, dref float64) rgba {
	if !r.compares {
		return t
	}
	if r.layout.Kind() == formats.UNorm {
		dref = min(max(dref, 0), 1)
	}
	passes := [...]bool{
		sampler.Never: false, sampler.Less: dref < t[0], sampler.Equal: dref == t[0], sampler.LessEqual: dref <= t[0],
		sampler.Greater: dref > t[0], sampler.NotEqual: dref != t[0], sampler.GreaterEqual: dref >= t[0],
		sampler.Always: true,
	}
	if passes[r.Compare] {
		return rgba{1, 0, 0, 1}
	}
	return rgba{0, 0, 0, 1}
}

// acrossSeams returns the texel at a position on a face or just off it, or the three that meet at a corner.
func (r reference) acrossSeams(level, layer int, at [3]int) []rgba {
	n, axes := extentOf(r.shape, level)[0], faceAxes[layer%6]
	inside := func(i int) int { return min(max(i, 0), n-1) }
	read := func(i, j int) rgba {
		place := func(i int) float64 { return min(max(float64(2*i+1)/float64(n)-1, -1.000001), 1.000001) }
		face, st := faceOf(axes[2].plus(place(i), axes[0]).plus(place(j), axes[1]))
		return r.fetch(level, layer/6*6+face, 0, [3]int{inside(int(st[0] * float64(n))), inside(int(st[1] * float64(n)))})
	}
	i, j := at[0], at[1]
	if i != inside(i) && j != inside(j) {
		return []rgba{read(inside(i), inside(j)), read(i, inside(j)), read(inside(i), j)}
	}
	return []rgba{read(i, j)}
}

func (r reference) wrapped(level, layer int, at [3]int) rgba {
	mirror := func(i int) int { return max(i, -1-i) }
	for axis, n := range extentOf(r.shape, level) {
		i := at[axis]
		switch [3]sampler.Wrap{r.WrapU, r.WrapV, r.WrapW}[axis] {
		case sampler.Repeat:
			i = (i%n + n) % n
		case sampler.MirroredRepeat:
			i = n - 1 - mirror((i%(2*n)+2*n)%(2*n)-n)
		case sampler.MirrorClampToEdge:
			i = mirror(i)
		case sampler.ClampToBorder:
			if i < 0 || i >= n {
				return r.border()
			}
		}
		at[axis] = min(max(i, 0), n-1)
	}
	return r.fetch(level, layer, 0, at)
}

func (r reference) border() rgba {
	value := rgba{3: 1}
	for k, c := range r.layout.Channels {
		if c.Kind.IsInteger() {
			value[k] = math.Trunc(float64(r.Border[k]))
		} else if c.Bits > 0 {
			value[k] = float64(r.Border[k])
		}
	}
	return value
}

func (r reference) fetch(level, layer, sample int, at [3]int) rgba {
	n := extentOf(r.shape, level)
	return texelValue(r.layout, r.image.Plane(level, layer, sample)[((at[2]*n[1]+at[1])*n[0]+at[0])*r.layout.Bytes:])
}

func newReference(image *layout.Image, s sampler.State) reference {
	r := reference{State: s, image: image, shape: image.Shape(), layout: NewViewRecord(image, false).Key.Layout()}
	if r.layout.Kind().IsInteger() {
		r.Mag, r.Min, r.Mip = sampler.Nearest, sampler.Nearest, sampler.Nearest
	}
	r.Unnormalized = r.Unnormalized && !r.shape.Type.IsCube()
	return r
}
