package main

import (
	"context"
	"encoding/binary"
	"image"
	"log"
	"math"
	"path/filepath"
	"strconv"

	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

// The workloads here do through the library what programs do and a single draw does not. Each returns its frame.

const workloadDir = "bench/workloads"

type frame func()

// must ends the program on an error, which only a broken set-up can cause.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal("bench: ", err)
	}
}

func workloadShader(name string) *pipeline.Shader {
	return must(pipeline.LoadShader(filepath.Join(workloadDir, name)))
}

func newTexture(format texture.Format, width, height int) *texture.Texture {
	return must(texture.New(format, texture.Shape{Width: width, Height: height}))
}

func fullHD(format texture.Format) *pipeline.Pass {
	return &pipeline.Pass{
		Target: state.Target{Colors: []state.ColorAttachment{{Texture: newTexture(format, 1920, 1080)}}},
	}
}

func frameOf(pass *pipeline.Pass) frame { return func() { check(pass.Run(context.Background())) } }

const atlasSide, glyphSide = 4096, 16

// An atlas is a large sRGB texture, and a draw of 16×16 pixels that filters it, as a browser's glyphs do.
type atlas struct {
	texture, target *texture.Texture
	graphics        *pipeline.Graphics
	bindings        *pipeline.Bindings
	updates         int
}

func newAtlas() *atlas {
	a := &atlas{
		texture: newTexture(texture.SRGBA8, atlasSide, atlasSide),
		target:  newTexture(texture.RGBA8, glyphSide, glyphSide),
	}
	a.graphics = must(pipeline.NewGraphics(nil, workloadShader("material.frag"), state.Fixed{}, pipeline.Options{}))
	a.bindings = a.graphics.NewBindings()
	a.bindings.Texture("picture", a.texture)
	a.bindings.Set("tint", [4]float32{1, 1, 1, 1})
	return a
}

func (a *atlas) draw() { check(a.graphics.Render(context.Background(), a.bindings, a.target)) }

func (a *atlas) updateAndDraw() {
	const across = atlasSide / glyphSide
	var glyph [4 * glyphSide * glyphSide]byte
	column, row := a.updates%across, a.updates/across%across
	a.updates++
	check(a.texture.Write(texture.Region{
		X: column * glyphSide, Y: row * glyphSide, Width: glyphSide, Height: glyphSide,
	}, glyph[:], 0))
	a.draw()
}

// halfFloatPass blends over a whole target, which it loads or clears.
func halfFloatPass(loads bool) frame {
	fixed := state.Fixed{Blend: []state.Blend{state.AddBlend()}}
	g := must(pipeline.NewGraphics(nil, must(pipeline.LoadShader(filepath.Join(sceneDir, "tint.frag"))),
		fixed, pipeline.Options{StandIns: true}))
	pass := fullHD(texture.RGBA16F)
	pass.Target.Colors[0].Load = loads
	pass.Draw(g, nil, pipeline.Draw{Count: 3})
	return frameOf(pass)
}

// A textureArray is a shader that reads eight of any number of textures.
type textureArray struct {
	graphics *pipeline.Graphics
	bindings *pipeline.Bindings
	count    int
}

func newTextureArray() *textureArray {
	g := must(pipeline.NewGraphics(nil, workloadShader("bindless.frag"), state.Fixed{}, pipeline.Options{}))
	return &textureArray{graphics: g, bindings: g.NewBindings()}
}

func (a *textureArray) grow() {
	a.bindings.Texture("pictures["+strconv.Itoa(a.count)+"]", newTexture(texture.RGBA8, 16, 16))
	a.count++
	a.bindings.Set("count", a.count)
}

func boundTextures(count int) frame {
	a, target := newTextureArray(), newTexture(texture.RGBA8, 1920, 1080)
	for a.count < count {
		a.grow()
	}
	return func() { check(a.graphics.Render(context.Background(), a.bindings, target)) }
}

// The mesh of many draws is a grid of 100 × 100 objects, each of 10 × 5 cells: a million triangles in all.
const (
	objectsAcross             = 100
	objectColumns, objectRows = 10, 5
	gridColumns, gridRows     = objectsAcross * objectColumns, objectsAcross * objectRows
)

// objectIndices returns those of one object: a list of triangles, or a strip for each row with restarts between.
func objectIndices(object int, asStrips bool) (indices []uint32) {
	left, top := object%objectsAcross*objectColumns, object/objectsAcross*objectRows
	at := func(x, y int) uint32 { return uint32((top+y)*(gridColumns+1) + left + x) }
	for y := range objectRows {
		for x := range objectColumns + 1 {
			if asStrips {
				indices = append(indices, at(x, y), at(x, y+1))
			} else if x < objectColumns {
				indices = append(indices, at(x, y), at(x, y+1), at(x+1, y), at(x+1, y), at(x, y+1), at(x+1, y+1))
			}
		}
		if asStrips {
			indices = append(indices, math.MaxUint32)
		}
	}
	return indices
}

// manyDraws draws the mesh whole, or an object at a time: each with the next of four pipelines, and with a scissor,
// a uniform buffer and a texture of its own.
func manyDraws(isSplit, asStrips bool) *pipeline.Pass {
	const objects, pipelines = objectsAcross * objectsAcross, 4
	fixed := state.Fixed{Depth: state.Depth{Test: true, Write: true}}
	if asStrips {
		fixed.Topology, fixed.PrimitiveRestart = state.TriangleStrip, true
	}
	var indices []byte
	for object := range objects {
		indices = must(binary.Append(indices, binary.LittleEndian, objectIndices(object, asStrips)))
	}
	var graphics [pipelines]*pipeline.Graphics
	var bindings [pipelines]*pipeline.Bindings
	vertex, fragment := workloadShader("grid.vert"), workloadShader("material.frag")
	for i := range graphics {
		graphics[i] = must(pipeline.NewGraphics(vertex, fragment.WithConstant("gloss", 0.1*float64(i+1)),
			fixed, pipeline.Options{}))
		bindings[i] = graphics[i].NewBindings()
		bindings[i].Set("columns", gridColumns)
		bindings[i].Set("rows", gridRows)
	}
	pictures := make([]*texture.Texture, 61)
	for i := range pictures {
		pictures[i] = newTexture(texture.RGBA8, 64, 64)
	}
	pass, draws := fullHD(texture.RGBA8), 1
	pass.Target.DepthStencil = state.DepthAttachment{Format: texture.D32, ClearDepth: 1}
	if isSplit {
		draws = objects
	}
	count := len(indices) / 4 / draws
	for i := range draws {
		b := bindings[i%pipelines]
		b.Set("tint", [4]float32{float32(i), 1, 1, 1})
		b.Texture("picture", pictures[i%len(pictures)])
		scissor := image.Rect(0, 0, 1920+i, 1080)
		pass.Draw(graphics[i%pipelines], b, pipeline.Draw{
			Indices: indices,
			First:   i * count,
			Count:   count,
			Dynamic: state.Dynamic{Scissor: &scissor},
		})
	}
	return pass
}

// pixelLists builds a list of fragments for each pixel, from four layers of a mesh. It returns the lists' memory too.
func pixelLists(threads int) (frame, []byte) {
	const width, height, columns, rows, layers, nodeBytes = 1280, 720, 20, 10, 4, 12
	g := must(pipeline.NewGraphics(workloadShader("grid.vert"), workloadShader("lists.frag"),
		state.Fixed{Topology: state.TriangleStrip, PrimitiveRestart: true}, pipeline.Options{}))
	var indices []uint32
	for y := range uint32(rows) {
		for x := range uint32(columns + 1) {
			indices = append(indices, y*(columns+1)+x, (y+1)*(columns+1)+x)
		}
		indices = append(indices, math.MaxUint32)
	}
	nodes := make([]byte, 4+nodeBytes*(width*height*layers+1))
	heads := make([]byte, 4*width*height)
	b := g.NewBindings()
	b.Set("columns", columns)
	b.Set("rows", rows)
	b.Buffer("Nodes", nodes)
	b.Texture("heads", must(texture.Over(heads, texture.R32UI, texture.Shape{Width: width, Height: height})))
	pass := &pipeline.Pass{Target: state.Target{Width: width, Height: height}, Threads: threads}
	pass.Draw(g, b, pipeline.Draw{
		Indices:   must(binary.Append(nil, binary.LittleEndian, indices)),
		Count:     len(indices),
		Instances: new(layers),
	})
	return func() {
		clear(nodes[:4])
		clear(heads)
		check(pass.Run(context.Background()))
	}, nodes
}
