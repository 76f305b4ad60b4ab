package job

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

// A target is an image that a draw writes, all or a part of.
type target struct {
	name  string
	whole *texture.Texture
	// keeps says that the pass starts from what it holds, and start is what that was before the first frame.
	keeps bool
	start *texture.Texture
}

// target returns the one that a name such as "color1" or "depth" means, or nil.
func (d *draw) target(name string) *target {
	if i := slices.IndexFunc(d.targets, func(t *target) bool { return t.name == name }); i >= 0 {
		return d.targets[i]
	}
	return nil
}

// loadedShape returns the shape of one of the targets that --load gives.
func (d *draw) loadedShape(i int) texture.Shape {
	blank := d.spec.Loads[i].Blank
	if blank == nil {
		return d.loads[i].Shape()
	}
	if blank.Cube {
		return blank.shape(texture.TypeCube)
	}
	return blank.shape(texture.Type2D)
}

func (d *draw) loadsCube() bool { return len(d.loads) > 0 && d.loadedShape(0).Type.IsCube() }

func orZero(number *int) int { return *cmp.Or(number, new(0)) }

// chooseSize takes the size of the loaded targets' level, or else the one that was asked for.
func (d *draw) chooseSize() error {
	size, from := d.spec.Size, "--size"
	for i, load := range d.spec.Loads {
		shape, level := d.loadedShape(i), orZero(d.spec.Level)
		if shape.Levels == 1 && i > 0 { // such as depth for one level of a colour target
			level = 0
		}
		if level >= shape.Levels {
			return fmt.Errorf("--level %d: the levels of %s are 0 to %d", level, load.Source, shape.Levels-1)
		}
		width, height, _ := shape.Size(level)
		if size[0] != 0 && size != [2]int{width, height} {
			return fmt.Errorf("--load %s: it is %dx%d there, but %s has %dx%d",
				load.Source, width, height, from, size[0], size[1])
		}
		size, from = [2]int{width, height}, load.Source
	}
	d.width, d.height = cmp.Or(size[0], defaultSide), cmp.Or(size[1], defaultSide)
	return nil
}

// layerCount counts the layers, faces or slices that a texture has at the level that is drawn.
func (d *draw) layerCount(t *texture.Texture) int {
	shape := t.Shape()
	_, _, depth := shape.Size(min(orZero(d.spec.Level), shape.Levels-1))
	return shape.Layers * depth
}

// layers returns those that a frame draws: the chosen one, or every face of a cube.
func (d *draw) layers() (first, count int) {
	if d.spec.Layer == nil && d.coversFaces {
		return 0, d.loadedShape(0).Layers
	}
	return orZero(d.spec.Layer), 1
}

// allocate makes the targets: the first colour, and those that are loaded, saved or printed.
func (d *draw) allocate() error {
	d.pass = pipeline.Pass{Threads: d.spec.Options.Threads}
	d.pass.Target = state.Target{Width: d.width, Height: d.height, Samples: d.spec.Samples}
	for location := 0; location < maxColorTargets && d.fragment() != nil; location++ {
		if err := d.allocateColor(location); err != nil {
			return err
		}
	}
	if d.fixed.Depth.Test {
		if err := d.allocateDepth(); err != nil {
			return err
		}
	}
	return d.checkLayers()
}

func (d *draw) allocateColor(location int) error {
	s := d.spec
	name := fmt.Sprint(ColorTarget, location)
	output := d.outputAt(location)
	isNamed := s.saves(name) || s.loadIndex(name) >= 0
	_, hasClear := s.Clears[name]
	switch {
	case (hasClear || s.Formats[name] != 0) && output == nil && location > 0:
		return fmt.Errorf("%s: the fragment shader has no output at location %d", name, location)
	case s.saves(name) && output == nil && location > 0:
		return fmt.Errorf("--save %s: the fragment shader has no output at location %d", name, location)
	case !isNamed && (output == nil || location > 0 && !s.prints()):
		return nil
	}
	holdsIntegers := output != nil && output.Kind == spirv.Int
	format := s.Formats[name]
	all := s.Formats[""]
	if format == 0 && (location == 0 || output == nil || all.IsInteger() == holdsIntegers) {
		format = all
	}
	t, err := d.addTarget(name, format, d.defaultFormat(name, output))
	if err != nil {
		return err
	}
	if format := t.whole.Format(); output != nil && format.IsInteger() != holdsIntegers {
		suffix := map[texture.Format]string{texture.RGBA32F: "f", texture.RGBA32I: "i", texture.RGBA32UI: "ui"}
		return fmt.Errorf("--format %v cannot hold the fragment shader's %v output; use one such as rgba32%s",
			format, output, suffix[exactFormat(output)])
	}
	value, isGiven := s.Clears[name]
	if !isGiven {
		value, isGiven = s.Clears[""]
	}
	t.keeps = t.keeps && !isGiven
	colors := &d.pass.Target.Colors
	*colors = append(*colors, make([]state.ColorAttachment, location-len(*colors))...)
	*colors = append(*colors, state.ColorAttachment{Clear: value, Load: t.keeps})
	return nil
}

func (d *draw) allocateDepth() error {
	s, depth := d.spec, &d.pass.Target.DepthStencil
	*depth = state.DepthAttachment{Format: cmp.Or(s.Formats[DepthTarget], texture.D32), ClearDepth: 1}
	compare := d.fixed.Depth.Compare
	if compare == state.Greater || compare == state.GreaterEqual {
		depth.ClearDepth = 0 // or nothing could pass
	}
	value, isGiven := s.Clears[DepthTarget]
	if isGiven {
		depth.ClearDepth = float32(value[0])
	}
	i := s.loadIndex(DepthTarget)
	if i < 0 && !s.saves(DepthTarget) {
		return nil
	}
	format := s.Formats[DepthTarget]
	if i >= 0 && d.loads[i] != nil && !d.loads[i].Format().HasDepth() { // it was saved as a picture
		format = depth.Format
	}
	t, err := d.addTarget(DepthTarget, format, depth.Format)
	if err != nil {
		return err
	}
	// The zeros of a blank image are no depth to test against.
	t.keeps = t.keeps && !isGiven && d.loads[i] != nil
	depth.Format, depth.LoadDepth, depth.LoadStencil = 0, t.keeps, t.keeps
	return nil
}

// addTarget makes a target in the format that is asked for, or else in its file's, or else in the usual one.
func (d *draw) addTarget(name string, asked, usual texture.Format) (t *target, err error) {
	t = &target{name: name}
	d.targets = append(d.targets, t)
	i := d.spec.loadIndex(name)
	switch {
	case i < 0:
		t.whole, err = texture.New(cmp.Or(asked, usual), texture.Shape{Width: d.width, Height: d.height})
		return t, err
	case d.loads[i] == nil:
		t.whole, err = texture.New(cmp.Or(asked, d.spec.Loads[i].Blank.Format, usual), d.loadedShape(i))
	default:
		t.whole, err = d.continued(d.loads[i], asked, usual)
	}
	t.keeps = true
	if err == nil && max(d.spec.Frames, 1)+d.spec.Skip+d.spec.Bench > 1 {
		t.start, err = t.whole.Convert(t.whole.Format())
	}
	if err != nil {
		return nil, fmt.Errorf("--load %s: %w", d.spec.Loads[i].Source, err)
	}
	return t, nil
}

// continued returns a file's image as a target. A PNG does not say that it is sRGB, so one is taken to be
// whenever the target would be, and then keeps its bytes.
func (d *draw) continued(loaded *texture.Texture, asked, usual texture.Format) (*texture.Texture, error) {
	if loaded.Format() == texture.RGBA8 && cmp.Or(asked, usual) == texture.SRGBA8 {
		return loaded.View(texture.View{Format: texture.SRGBA8})
	}
	format := loaded.Format()
	if usual == texture.RGBA32F && !format.IsInteger() && !d.spec.prints() { // for OpenEXR
		format = usual
	}
	return loaded.Convert(cmp.Or(asked, format))
}

// defaultFormat returns a format that loses nothing of an output that its destination could hold.
func (d *draw) defaultFormat(name string, output *spirv.Type) texture.Format {
	holdsFloats := slices.ContainsFunc(d.spec.saved(name), func(path string) bool { return hasExtension(path, ".exr") })
	switch {
	case output != nil && output.Kind == spirv.Int, d.spec.prints(), holdsFloats:
		return exactFormat(output)
	case d.srgb:
		return texture.SRGBA8
	}
	return texture.RGBA8
}

// exactFormat returns the format that holds any output of a type unchanged.
func exactFormat(component *spirv.Type) texture.Format {
	switch {
	case component == nil || component.Kind != spirv.Int:
		return texture.RGBA32F
	case component.Signed:
		return texture.RGBA32I
	}
	return texture.RGBA32UI
}

func (d *draw) checkLayers() error {
	first, count := d.layers()
	most := 1
	for _, t := range d.targets {
		n := d.layerCount(t.whole)
		most = max(most, n)
		switch {
		case n > 1 && d.spec.Layer == nil && !d.coversFaces:
			return fmt.Errorf("--load: %s has %d layers, faces or slices; choose one with --layer", t.name, n)
		case n > 1 && first+count > n:
			return fmt.Errorf("--layer %d: the layers of %s are 0 to %d", first+count-1, t.name, n-1)
		}
	}
	if first >= most {
		return fmt.Errorf("--layer %d: what --load gives has one layer", first)
	}
	return nil
}

// attach points the pass at a layer of each target that has several, and at the chosen level likewise.
func (d *draw) attach(layer int) (err error) {
	for _, t := range d.targets {
		part, shape := t.whole, t.whole.Shape()
		view := texture.View{Type: texture.Type2D, Levels: 1, Layers: 1}
		if shape.Levels > 1 {
			view.FirstLevel = orZero(d.spec.Level)
		}
		if d.layerCount(t.whole) > 1 {
			view.FirstLayer = layer
		}
		if shape.Levels*shape.Layers*shape.Depth > 1 {
			if part, err = t.whole.View(view); err != nil {
				return err
			}
		}
		if location, isColor := colorIndex(t.name); isColor {
			d.pass.Target.Colors[location].Texture = part
		} else {
			d.pass.Target.DepthStencil.Texture = part
		}
	}
	return nil
}

func (d *draw) rewind() error {
	for _, t := range d.targets {
		for level := 0; t.start != nil && level < t.start.Shape().Levels; level++ {
			if err := t.whole.SetBytes(level, t.start.Bytes(level)); err != nil {
				return err
			}
		}
	}
	return nil
}
