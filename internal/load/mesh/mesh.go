// Package mesh reads the geometry and materials of Wavefront OBJ, glTF and GLB files.
package mesh

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/spvrun/spvrun/internal/base/memlimit"
	"github.com/spvrun/spvrun/internal/base/textfile"
)

// Vertex is one interleaved vertex, laid out as a vertex buffer holds it.
type Vertex struct {
	Position, Normal [3]float32
	TexCoord         [2]float32
}

// The places of a Vertex's fields, and its size, in bytes.
const (
	PositionOffset = 0
	NormalOffset   = 12
	TexCoordOffset = 24
	Stride         = 32
)

const indexBytes = 4

// Limits that keep each of a mesh's buffers under 2 GiB.
const (
	maxVertices = 1<<26 - 1
	maxIndices  = 1<<29 - 1
)

var (
	errTooManyVertices = fmt.Errorf("the mesh has more than %d vertices, which is the limit", maxVertices)
	errTooManyIndices  = fmt.Errorf("the mesh has more than %d indices, which is the limit", maxIndices)
)

// Mesh is all the geometry of one file. At least one of its index lists is not empty.
type Mesh struct {
	Vertices []Vertex
	Indices  []uint32   // three for each triangle
	Lines    []uint32   // two for each line segment
	Points   []uint32   // one for each point; every vertex, if the file has nothing but vertices
	Min, Max [3]float32 // bounds of the finite positions that the index lists use
	Extras
	// HasNormals and HasTexCoords say whether the file gives any.
	HasNormals, HasTexCoords bool

	Parts     []Part // cover the index lists
	Materials []Material
	// BottomUp says that v = 0 is the bottom of a picture, as in OBJ, and not its top.
	BottomUp bool
	// Files are those that were read beside the model's own, by their paths from its folder.
	// Missing are the material libraries that it names and lacks.
	Files, Missing []string
}

// Load reads a mesh file. Its contents, not its name, decide the format.
func Load(path string) (*Mesh, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	m, err := read(f, os.DirFS(filepath.Dir(path)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

// read takes the folder in which the files that a glTF refers to are found.
func read(r io.Reader, folder fs.FS) (m *Mesh, err error) {
	raw := bufio.NewReaderSize(r, 64<<10)
	text := bufio.NewReader(textfile.NewReader(raw))
	isGLB := begins(raw, glbMagic)
	isGLTF := !isGLB && begins(text, "{")
	if isGLB || isGLTF { // these are read whole
		if err := checkRoomFor(r); err != nil {
			return nil, err
		}
	}
	switch {
	case isGLB:
		m, err = readGLB(raw, folder)
	case isGLTF:
		m, err = readGLTF(text, nil, folder)
	default:
		m, err = readOBJ(text, folder)
	}
	if err != nil {
		return nil, err
	}
	m.measure()
	return m, nil
}

// checkRoomFor foresees that a file will not fit in memory. Any other reader has no known size.
func checkRoomFor(r io.Reader) error {
	file, isFile := r.(fs.File)
	if !isFile {
		return nil
	}
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return memlimit.Check(info.Size())
}

// Detect reports whether a file is meant as a model: by how it starts, or for OBJ, which has no mark, by its name.
func Detect(name string, head []byte) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return bytes.HasPrefix(head, []byte(glbMagic)) || extension == ".gltf" || extension == ".obj"
}

// begins looks ahead, past white space.
func begins(r *bufio.Reader, prefix string) bool {
	start, _ := r.Peek(1024) // reading meets the error again
	return bytes.HasPrefix(bytes.TrimSpace(start), []byte(prefix))
}

// Drawn returns the triangles, or else the lines, or else the points, and the number of corners that each has.
func (m *Mesh) Drawn() (indices []uint32, corners int) {
	corners = 3
	for corners > 1 && len(*m.indexList(corners)) == 0 {
		corners--
	}
	return *m.indexList(corners), corners
}

// indexList returns the list for elements with so many corners.
func (m *Mesh) indexList(corners int) *[]uint32 {
	return [...]*[]uint32{&m.Points, &m.Lines, &m.Indices}[corners-1]
}

// measure sets the bounds.
func (m *Mesh) measure() {
	used := make([]bool, len(m.Vertices))
	for _, list := range [][]uint32{m.Indices, m.Lines, m.Points} {
		for _, i := range list {
			used[i] = true
		}
	}
	first := true
	for i := range m.Vertices {
		p := m.Vertices[i].Position
		if !used[i] || !finite(p) {
			continue
		}
		if first {
			m.Min, m.Max, first = p, p, false
		}
		for axis, x := range p {
			m.Min[axis], m.Max[axis] = min(m.Min[axis], x), max(m.Max[axis], x)
		}
	}
}

func finite(p [3]float32) bool {
	sum := float64(p[0]) + float64(p[1]) + float64(p[2]) // too wide to overflow
	return !math.IsNaN(sum) && !math.IsInf(sum, 0)
}
