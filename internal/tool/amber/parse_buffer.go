package amber

import (
	"github.com/spvrun/spvrun/internal/base/textfile"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/texture"
)

func (p *parser) newBuffer() *buffer {
	b := &buffer{
		shape: texture.Shape{Type: texture.Type2D, Width: 1, Height: 1, Depth: 1, Layers: 1, Levels: 1, Samples: 1},
	}
	b.name = p.buffers.declare(p.scanner, b)
	return b
}

// elementType takes a type, and the layout rules that may follow it.
func (p *parser) elementType() dataType {
	name := p.word("a data type or format")
	return p.dataType(name, typeRules{std140: !p.accept("STD430") && p.accept("STD140")})
}

// resize gives the buffer that many elements, keeping the bytes that it has.
func (p *parser) resize(b *buffer, elements int64) {
	size := min(elements, MaxMemory+1) * int64(b.element.stride())
	if more := size - int64(len(b.data)); more <= 0 {
		b.data = b.data[:size]
	} else if p.reserve(more) {
		b.data = append(b.data, make([]byte, more)...)
	}
}

// fitShape gives the buffer an element for each texel of its first level.
func (p *parser) fitShape(b *buffer) {
	p.resize(b, int64(b.shape.Width)*int64(b.shape.Height)*int64(b.shape.Depth))
	p.reserve(int64(len(b.data)) * int64(b.shape.Samples-1))
}

func (p *parser) buffer() {
	b := p.newBuffer()
	p.oneOf("DATA_TYPE FORMAT")
	b.element = p.elementType()
	sized := false
	for p.more() && !p.atInitializer() {
		word := p.take()
		switch word {
		case "SIZE":
			sized = true
			p.resize(b, int64(p.count()))
		case "WIDTH":
			sized = true
			b.shape.Width = p.integer(1, maxSide)
			p.expect("HEIGHT")
			b.shape.Height = p.integer(1, maxSide)
			p.fitShape(b)
		default:
			p.imageSetting(b, word)
		}
	}
	p.initializer(b, sized)
}

func (p *parser) image() {
	b := p.newBuffer()
	if p.accept("FILE") {
		p.textureFile(b)
		return
	}
	b.shape.Width = 0
	for p.more() && !p.atInitializer() {
		word := p.take()
		switch word {
		case "DATA_TYPE", "FORMAT":
			b.element = p.elementType()
		case "DIM_1D":
			b.shape.Type = texture.Type1D
		case "DIM_2D":
			b.shape.Type = texture.Type2D
		case "DIM_3D":
			b.shape.Type = texture.Type3D
		case "WIDTH":
			b.shape.Width = p.integer(1, maxSide)
		case "HEIGHT":
			b.shape.Height = p.integer(1, maxSide)
		case "DEPTH":
			b.shape.Depth = p.integer(1, maxSide)
		default:
			p.imageSetting(b, word)
		}
	}
	if b.element.fields == nil || b.shape.Width == 0 {
		p.fail("an image needs a FORMAT or DATA_TYPE, and a WIDTH")
	}
	p.fitShape(b)
	p.initializer(b, true)
}

func (p *parser) imageSetting(b *buffer, word string) {
	switch word {
	case "MIP_LEVELS":
		b.shape.Levels = p.integer(1, 16)
	case "SAMPLES":
		b.shape.Samples = p.sampleCount()
	default:
		p.expected("a size or an initializer", word)
	}
}

func (p *parser) sampleCount() int { return 1 << p.oneOf("1 2 4 8 16 32 64") }

func (p *parser) atInitializer() bool {
	word := p.peek()
	return word == "DATA" || word == "FILL" || word == "SERIES_FROM" || word == "FILE"
}

func (p *parser) initializer(b *buffer, sized bool) {
	word := p.take()
	if !sized && (word == "FILL" || word == "SERIES_FROM") {
		p.fail("%s needs a SIZE before it", word)
	}
	want := b.elements()
	switch word {
	case "FILL":
		b.fill(p.number(), number{})
	case "SERIES_FROM":
		start := p.number()
		p.expect("INC_BY")
		b.fill(start, p.number())
	case "DATA":
		start := p.line
		p.values(b, p.scanner, func() bool { return p.inBlock(start) })
		if sized && b.elements() != want {
			p.fail("the data has %d elements, but its size is %d", b.elements(), want)
		}
	case "FILE":
		p.dataFile(b)
	}
}

// value takes a number for the given field.
func (s *scanner) value(f field) number {
	word := s.peek()
	n := s.number()
	if !f.float && !n.integer {
		s.expected("an integer", word)
	}
	return n
}

// values replaces the buffer's contents with the numbers that a scanner gives while more says so.
func (p *parser) values(b *buffer, s *scanner, more func() bool) {
	perElement, count := len(b.element.fields), 0
	for b.data = b.data[:0]; more(); count++ {
		p.resize(b, int64(count/perElement+1))
		if p.err != nil {
			return
		}
		f := b.element.field(count)
		f.store(b.data, s.value(f))
	}
	if count%perElement != 0 {
		s.fail("%d values do not make whole elements of %s, which has %d", count, b.element.name, perElement)
	}
}

func (p *parser) dataFile(b *buffer) {
	switch {
	case p.accept("TEXT"):
		path := p.filePath()
		text, err := textfile.Decode(p.readFile(path, maxFileSize))
		p.check(err)
		file := &scanner{file: path, rest: string(text), line: 1}
		p.values(b, file, func() bool { return file.seek() && !file.accept("END") })
		p.check(file.err)
	case p.accept("BINARY"):
		b.data = p.readFile(p.filePath(), MaxMemory)
		p.resize(b, int64(b.elements()))
	default:
		p.accept("PNG")
		p.pictureFile(b)
	}
}

// pictureFile fills the buffer with a picture's 8-bit red, green, blue and alpha, whatever its format says.
func (p *parser) pictureFile(b *buffer) {
	picture := p.loadTexture()
	if p.err != nil {
		return
	}
	format := texture.RGBA8
	if picture.Format().IsSRGB() {
		format = texture.SRGBA8
	}
	picture, err := picture.Convert(format)
	p.check(err)
	if err == nil {
		b.shape.Width = picture.Shape().Width
		b.shape.Height = picture.Shape().Height
		b.data = picture.Bytes(0)
	}
	if b.element.stride() != format.Size() {
		p.fail("a PNG file needs a format of 4 bytes, not %s", b.element.name)
	}
}

// textureFile is an extension: the image is a texture file of any kind, with its layers, faces and levels.
func (p *parser) textureFile(b *buffer) {
	b.image = p.loadTexture()
	if p.err == nil {
		b.shape = b.image.Shape()
		b.imageIsNewer = true
		b.element = p.dataType(b.image.Format().String(), typeRules{})
		p.resize(b, int64(layout.LevelTexels(b.shape, 0)))
	}
}

func (p *parser) loadTexture() *texture.Texture {
	path := p.filePath()
	var options texture.Options
	for p.more() {
		switch p.keyword("CUBE MIPS SAMPLES") {
		case "CUBE":
			options.Cube = true
		case "MIPS":
			options.Mips = true
		case "SAMPLES":
			options.Samples = p.sampleCount()
		}
	}
	if p.err != nil {
		return nil
	}
	t, err := texture.Load(path, options)
	p.check(err)
	if err == nil {
		p.reserve(int64(layout.LevelTexels(t.Shape(), 0)) * int64(t.Format().Size()))
	}
	return t
}
