package mesh

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"

	"github.com/spvrun/spvrun/internal/base/memlimit"
	"github.com/spvrun/spvrun/internal/base/unsupported"
)

// The attributes that an OBJ corner refers to, in the order v/vt/vn.
const (
	position = iota
	texCoord
	normal
)

var attributeNames = [...]string{"position (v)", "texture coordinate (vt)", "normal (vn)"}

// corner holds a one-based index for each attribute, or zero where there is none.
type corner [3]uint32

// reference is an index, and the line that has it.
type reference struct {
	index uint32
	line  int
}

// objParser reads statements into an objBuilder.
type objParser struct {
	scanner
	objBuilder
	furthest [3]reference // checked at the end, since a face may come before its vertices
	corners  []uint32     // of the current statement
	library  *materialLibrary
	uses     []materialUse
	// unknown is the first statement that was passed over. It is an error only if the file proves not to be OBJ.
	unknown error
	isFlat  bool // the first position has two coordinates
}

func readOBJ(text io.Reader, folder fs.FS) (*Mesh, error) {
	p := objParser{scanner: scanner{line: 1}, library: newMaterialLibrary(folder)}
	runs := bufio.NewScanner(fullReader{text})
	runs.Buffer(make([]byte, 64<<10), maxStatementBytes+len("\r\n")+1)
	runs.Split(splitStatements)
	for runs.Scan() {
		for p.text, p.pos = runs.Bytes(), 0; p.pos < len(p.text); p.nextLine() {
			if err := p.statement(); err != nil {
				return nil, fmt.Errorf("line %d: %w", p.line, err)
			}
		}
	}
	if errors.Is(runs.Err(), bufio.ErrTooLong) {
		return nil, fmt.Errorf("line %d is longer than the limit of %d MiB", p.line, maxStatementBytes>>20)
	} else if runs.Err() != nil {
		return nil, runs.Err()
	}
	for attribute, ref := range p.furthest {
		// Some exporters refer to texture coordinates or normals although they write none.
		n := p.count(attribute)
		if int(ref.index) > n && (n > 0 || attribute == position) {
			return nil, fmt.Errorf("line %d: there is no %s number %d; the file has %d",
				ref.line, attributeNames[attribute], ref.index, n)
		}
	}
	if p.positions.n == 0 && p.unknown != nil {
		return nil, fmt.Errorf("%w; meshes are read from OBJ, glTF and GLB files", p.unknown)
	}
	if err := memlimit.Check(p.meshBytes()); err != nil {
		return nil, err
	}
	m, err := p.build()
	if err == nil {
		p.divide(m)
	}
	return m, err
}

func (p *objParser) statement() error {
	if !p.more() {
		return nil
	}
	return p.dispatch(p.word())
}

func (p *objParser) dispatch(keyword []byte) error {
	switch string(keyword) {
	case "v":
		return p.attribute(position, 3)
	case "vn":
		return p.attribute(normal, 3)
	case "vt":
		return p.attribute(texCoord, 1)
	case "f", "fo":
		return p.element(3, p.addFace)
	case "l":
		return p.element(2, p.addPolyline)
	case "p":
		return p.element(1, p.addPoints)
	case "mtllib":
		p.library.add(p.name())
		return nil
	case "usemtl":
		p.useMaterial(p.name())
		return nil
	case "g", "o", "s", "mg", "usemap", "maplib", "vp", "vc", "vw", "lod",
		"bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj", "ctech", "stech":
		p.skipStatement() // none of these changes the geometry
		return nil
	case "cstype", "deg", "bmat", "step", "curv", "curv2", "surf", "parm", "trim", "hole", "scrv", "sp", "con", "end":
		return fmt.Errorf("%w; export the model as polygons", unsupported.Feature("free-form geometry (%q)", keyword))
	}
	lower := bytes.ToLower(keyword)
	if !bytes.Equal(lower, keyword) && len(keyword) <= len("shadow_obj") {
		return p.dispatch(lower)
	}
	if !extensionKeyword.Match(keyword) {
		return fmt.Errorf("%.20q is not a Wavefront OBJ statement; meshes are read from OBJ, glTF and GLB files",
			keyword)
	}
	if p.unknown == nil {
		p.unknown = fmt.Errorf("line %d: %.20q is not a Wavefront OBJ statement", p.line, keyword)
	}
	p.skipStatement()
	return nil
}

// extensionKeyword matches what may be some tool's own statement, which other readers pass over.
// Anything else may be a damaged vertex, without which all later indices would be wrong.
var extensionKeyword = regexp.MustCompile(`^([a-zA-Z_]+|[a-zA-Z_]{3}\w+|vt[1-9])$`)

// attribute reads v, vt or vn. After a position may come a weight, which is dropped, or a colour.
func (p *objParser) attribute(attribute, least int) error {
	var value [7]float32
	n := 0
	for ; p.more(); n++ {
		x, err := p.number()
		if err != nil {
			return err
		}
		if n < len(value) {
			value[n] = x
		}
	}
	if attribute == position && p.positions.n == 0 {
		p.isFlat = n == 2
	}
	if attribute == position && p.isFlat {
		least = 2
	}
	if n < least {
		return fmt.Errorf("a %s needs %d numbers, but this one has %d", attributeNames[attribute], least, n)
	}
	if attribute == position && n >= 6 {
		p.addColor([3]float32(value[3:]))
	}
	return p.addAttribute(attribute, [3]float32(value[:]))
}

// element reads a face, a line or points. One with too few corners covers nothing.
func (p *objParser) element(least int, add func(corners []uint32)) error {
	p.corners = p.corners[:0]
	for p.more() {
		c, err := p.corner()
		if err != nil {
			return err
		}
		p.corners = append(p.corners, p.vertex(c))
	}
	if len(p.corners) >= least {
		add(p.corners)
	}
	return p.checkLimits()
}

// corner reads v, v/vt, v//vn or v/vt/vn.
func (p *objParser) corner() (c corner, err error) {
	start := p.pos
	for attribute := range c {
		negative := !p.accept('+') && p.accept('-')
		index, n := p.digits(0)
		if n > 0 {
			if c[attribute], err = p.resolve(attribute, index, negative); err != nil {
				return c, err
			}
		}
		if n > 18 || n == 0 && negative {
			c[position] = 0
		}
		if !p.accept('/') {
			break
		}
	}
	if c[position] == 0 || !endsWord(p.text[p.pos]) {
		p.pos = start
		return c, fmt.Errorf("%.40q is not a vertex of the form v, v/vt, v//vn or v/vt/vn", p.word())
	}
	return c, nil
}

// resolve makes an index absolute: negative ones count back from the latest attribute.
func (p *objParser) resolve(attribute int, index uint64, negative bool) (uint32, error) {
	switch {
	case index == 0 && attribute != position: // how some exporters say that there is none
		return 0, nil
	case index == 0:
		return 0, fmt.Errorf("there is no %s number 0; OBJ counts from 1", attributeNames[attribute])
	case index > maxVertices:
		return 0, fmt.Errorf("index %d is past the limit of %d vertices", index, maxVertices)
	case negative:
		n := p.count(attribute)
		if int(index) > n {
			return 0, fmt.Errorf("there is no %s number -%d; only %d come before this line",
				attributeNames[attribute], index, n)
		}
		return uint32(n + 1 - int(index)), nil
	case uint32(index) > p.furthest[attribute].index:
		p.furthest[attribute] = reference{uint32(index), p.line}
	}
	return uint32(index), nil
}
