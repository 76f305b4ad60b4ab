package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/spvrun/spvrun/internal/base/atomicfile"
	"github.com/spvrun/spvrun/texture"
)

// asset returns the path of a generated input, and makes it on first use.
func asset(cache, name string) (string, error) {
	path := filepath.Join(cache, name)
	generate, known := assets[name]
	if !known {
		return "", fmt.Errorf("there is no asset @%s", name)
	}
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	data, err := generate()
	if err != nil {
		return "", err
	}
	return path, atomicfile.Write(path, data)
}

var assets = map[string]func() ([]byte, error){
	"cube.ktx": waves{
		texture.RGBA8,
		texture.Shape{Type: texture.TypeCube, Width: 1024, Height: 1024, Levels: 11},
		0,
		1,
	}.ktx1,
	"probes.ktx2": waves{
		texture.RGBA16F,
		texture.Shape{Type: texture.TypeCubeArray, Width: 128, Height: 128, Layers: 8 * 6, Levels: 8},
		0,
		2,
	}.ktx2,
	"depth-cubes.ktx2": waves{
		texture.D32,
		texture.Shape{Type: texture.TypeCubeArray, Width: 512, Height: 512, Layers: 4 * 6},
		0,
		1,
	}.ktx2,
	"depth.ktx2":   waves{texture.D32, texture.Shape{Width: 2048, Height: 2048}, 0.3, 1}.ktx2,
	"albedo.ktx2":  waves{texture.SRGBA8, texture.Shape{Width: 1024, Height: 1024, Levels: 11}, 0.03, 0.7}.ktx2,
	"detail.ktx2":  waves{texture.RGBA8, texture.Shape{Width: 1024, Height: 1024, Levels: 11}, 0, 1}.ktx2,
	"heights.ktx2": waves{texture.R32F, texture.Shape{Width: 1024, Height: 1024}, 0, 1}.ktx2,
	"frame.ktx2":   waves{texture.RGBA8, texture.Shape{Width: 1920, Height: 1080}, 0, 1}.ktx2,
	"layers.ktx2": waves{
		texture.SRGBA8,
		texture.Shape{Width: 512, Height: 512, Layers: 4, Levels: 10},
		0.03,
		0.7,
	}.ktx2,
	"volume.ktx2":   waves{texture.RGBA8, texture.Shape{Width: 96, Height: 96, Depth: 96}, 0, 1}.ktx2,
	"knot-20k.obj":  knot{400, 25}.obj,
	"knot-100k.obj": knot{1000, 50}.obj,
	"knot-1m.obj":   knot{2500, 200}.obj,
	"camera.bin":    camera,
	"floats.bin":    randomFloats(512 * 512).bin,
	"particles.bin": randomFloats(8 * 500_000).bin,
	"halves.bin":    randomHalves,
}

// waves is a pattern with detail at several scales, which fades down the mip chain as a filtered image's does.
type waves struct {
	format    texture.Format
	shape     texture.Shape
	low, high float64
}

func (w waves) texture() (*texture.Texture, error) {
	t, err := texture.New(w.format, w.shape)
	for level := 0; err == nil && level < t.Shape().Levels; level++ {
		err = t.SetFloats(level, w.level(t.Shape(), level))
	}
	return t, err
}

func (w waves) level(s texture.Shape, level int) []float32 {
	width := max(s.Width>>level, 1)
	height := max(s.Height>>level, 1)
	depth := max(s.Depth>>level, 1)
	centre := func(index, size int) float64 { return (float64(index%size) + 0.5) / float64(size) }
	rgba := make([]float32, 4*width*height*depth*s.Layers)
	for i := range len(rgba) / 4 {
		x := centre(i, width)
		y := centre(i/width, height)
		z := centre(i/(width*height), depth)
		layer := i / (width * height * depth)
		for channel := 0; channel < 4 && (channel == 0 || !w.format.HasDepth()); channel++ {
			v, phase := 0.5, float64(channel)*1.7+float64(layer)*0.9
			for k, weight := 2.0, 0.24; k < float64(width)/4; k, weight = k*3, weight*0.55 {
				v += weight * math.Sin(2*math.Pi*k*(x+z)+phase*k) * math.Cos(2*math.Pi*k*(y-z)+phase)
			}
			rgba[4*i+channel] = float32(w.low + (w.high-w.low)*v)
		}
	}
	return rgba
}

func (w waves) ktx2() ([]byte, error) {
	t, err := w.texture()
	if err != nil {
		return nil, err
	}
	parts, err := t.Encode(".ktx2")
	return slices.Concat(parts...), err
}

// ktx1 encodes an RGBA8 cube map.
func (w waves) ktx1() ([]byte, error) {
	const byteOrder, unsignedByte, rgba, rgba8, faces = 0x04030201, 0x1401, 0x1908, 0x8058, 6
	t, err := w.texture()
	if err != nil {
		return nil, err
	}
	size, levels := uint32(w.shape.Width), w.shape.Levels
	file, err := binary.Append([]byte("\xabKTX 11\xbb\r\n\x1a\n"), binary.LittleEndian,
		[]uint32{byteOrder, unsignedByte, 1, rgba, rgba8, rgba, size, size, 0, 0, faces, uint32(levels), 0})
	for level := range levels {
		data := t.Bytes(level)
		file = append(binary.LittleEndian.AppendUint32(file, uint32(len(data)/faces)), data...)
	}
	return file, err
}

// A knot is a tube around a trefoil, with 2 × rings × sides triangles.
type knot struct{ rings, sides int }

func (k knot) obj() ([]byte, error) {
	curve := func(t float64) mgl64.Vec3 {
		r := 2 + math.Cos(3*t)
		return mgl64.Vec3{1.5 * r * math.Cos(2*t), 0.8 * r * math.Sin(2*t), math.Sin(3 * t)}
	}
	var b bytes.Buffer
	for i := range k.rings + 1 {
		u := float64(i) / float64(k.rings)
		centre := curve(2 * math.Pi * u)
		along := curve(2*math.Pi*u + 1e-4).Sub(centre).Normalize()
		side := along.Cross(mgl64.Vec3{0, 0, 1}).Normalize()
		for j := range k.sides + 1 {
			v := float64(j) / float64(k.sides)
			n := side.Mul(math.Cos(2 * math.Pi * v)).Add(side.Cross(along).Mul(math.Sin(2 * math.Pi * v)))
			p := centre.Add(n.Mul(0.6))
			fmt.Fprintf(&b, "v %.5f %.5f %.5f\nvn %.4f %.4f %.4f\nvt %.5f %.5f\n",
				p[0], p[1], p[2], n[0], n[1], n[2], u*8, v)
		}
	}
	for i := range k.rings {
		for j := range k.sides {
			a, c := i*(k.sides+1)+j+1, (i+1)*(k.sides+1)+j+1
			for _, t := range [][3]int{{a, c, a + 1}, {a + 1, c, c + 1}} {
				fmt.Fprintf(&b, "f %[1]d/%[1]d/%[1]d %[2]d/%[2]d/%[2]d %[3]d/%[3]d/%[3]d\n", t[0], t[1], t[2])
			}
		}
	}
	return b.Bytes(), nil
}

// camera is the Camera block of model.vert: an eye at z = 6 looking down -z, and a parallel light.
func camera() ([]byte, error) {
	const focal, near, far = 2.0, 0.5, 20.0
	const a = far / (near - far)
	return binary.Append(nil, binary.LittleEndian, []float32{
		focal * 9 / 16, 0, 0, 0, 0, -focal, 0, 0, 0, 0, a, -1, 0, 0, a * (near - 6), 6,
		0.18, 0, -0.04, 0, 0, 0.25, -0.05, 0, -0.05, -0.08, -0.06, 0, 0, 0, 0.6, 1,
		0, 0, 6, 1,
	})
}

// randomFloats is a number of floats between -1 and 1.
type randomFloats int

func (n randomFloats) bin() ([]byte, error) {
	random, values := rand.New(rand.NewPCG(1, 1)), make([]float32, n)
	for i := range values {
		values[i] = random.Float32()*2 - 1
	}
	return binary.Append(nil, binary.LittleEndian, values)
}

// randomHalves gives ±0.5, ±1 and ±1.5, whose short sums of products are exact.
func randomHalves() ([]byte, error) {
	random, values := rand.New(rand.NewPCG(1, 1)), make([]uint16, 512*1024)
	for i := range values {
		values[i] = []uint16{0x3800, 0x3c00, 0x3e00}[random.IntN(3)] | uint16(random.IntN(2))<<15
	}
	return binary.Append(nil, binary.LittleEndian, values)
}
