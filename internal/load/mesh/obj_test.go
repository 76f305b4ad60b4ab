package mesh

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/spvrun/spvrun/interp"
)

func parse(text string) (*Mesh, error) { return read(strings.NewReader(text), fstest.MapFS{}) }

func mustParse(t *testing.T, text string) *Mesh {
	t.Helper()
	m, err := parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}

const (
	corners  = "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\n"
	quadFace = "f 1/1/1 2/2/1 3/2/1 4/1/1\n"
	quadData = corners + "vt 0.25 0.5\nvt 1 0\nvn 0 0 3\n"
	quad     = quadData + quadFace
)

func TestOBJSpellings(t *testing.T) {
	long := [3]float32{0, 0, 3}
	want := &Mesh{
		Vertices: []Vertex{
			{[3]float32{0, 0, 0}, long, [2]float32{0.25, 0.5}}, {[3]float32{2, 0, 0}, long, [2]float32{1, 0}},
			{[3]float32{2, 1, 0}, long, [2]float32{1, 0}}, {[3]float32{0, 1, 0}, long, [2]float32{0.25, 0.5}},
		},
		Indices:  []uint32{0, 1, 2, 0, 2, 3},
		Max:      [3]float32{2, 1, 0},
		Parts:    []Part{{Corners: 3, Count: 6, Material: -1}},
		BottomUp: true, HasNormals: true, HasTexCoords: true,
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(quad)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"plain":               quad,
		"CR LF":               strings.ReplaceAll(quad, "\n", "\r\n"),
		"CR":                  strings.ReplaceAll(quad, "\n", "\r"),
		"byte-order mark":     "\ufeff" + quad,
		"UTF-16":              utf16,
		"capitals":            strings.ToUpper(quad),
		"no last line break":  strings.TrimSpace(quad),
		"last line continues": strings.TrimSpace(quad) + "\\",
		"tabs and blanks":     strings.NewReplacer(" ", " \t", "\n", " \n\n  ").Replace(quad),
		"comments":            "# C:\\models\\\n" + strings.ReplaceAll(quad, "\n", "# note\n"),
		"continuations":       "g a \\\n b\n" + strings.ReplaceAll(quad, " ", "\\ \r\n"),
		"materials":           "mtllib a\\b.mtl\no caf\xe9\n" + quadData + "usemtl red\ns off\n" + quadFace,
		"negative indices":    quadData + "f -4/-2/-1 -3/-1/-1 -2/-1/-1 -1/-2/-1\n",
		"colours and weights": strings.NewReplacer("v 2 0 0", "v 2 0 0 1", "v 2 1 0", "v 2 1 0 .5 .5 1",
			"vt 1 0", "vt 1").Replace(quad),
		"a tool's own statements": "t crease 2/1/0 1 2 3\nKd 1 1 1\n" + quad,
		"faces of no area":        quad + "f 1/1/1 2/2/1\nf\nl 1/1/1\n",
		"commas between numbers":  strings.Replace(quad, "v 2 1 0", "v 2, 1, 0", 1),
		"two dimensions":          "v 0 0\nv 2 0\nv 2 1\nv 0 1\n" + quad[len(corners):],
		"padded with zeros":       quad + "\x00\x00\x00",
		"exponents":               strings.NewReplacer("0.25", "2.5E-1", "0.5", "+.5", "v 2", "v 2.").Replace(quad),
	} {
		t.Run(name, func(t *testing.T) {
			got := mustParse(t, text)
			got.Colors, got.Missing = nil, nil
			if !reflect.DeepEqual(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
}

func TestOBJIndices(t *testing.T) {
	tests := []struct {
		name, text               string
		vertices                 int
		triangles, lines, points []uint32
	}{
		{"file order", corners + "f 4 3 1", 4, []uint32{3, 2, 0}, nil, nil},
		{"a seam splits once", quadData + "f 1/1 2/1 3/1\nf 1/2 3/1 4/1\nf 1/2 2/1 4/1", 5,
			[]uint32{0, 1, 2, 4, 2, 3, 4, 1, 3}, nil, nil},
		{"face first", "f 1 2 3\n" + corners, 7, []uint32{4, 5, 6}, nil, nil},
		{"lines and points", corners + "l 1 2 3\np 4 1", 4, nil, []uint32{0, 1, 1, 2}, []uint32{3, 0}},
		{"point cloud", corners, 4, nil, nil, []uint32{0, 1, 2, 3}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			m := mustParse(t, tt.text)
			if len(m.Vertices) != tt.vertices || !slices.Equal(m.Indices, tt.triangles) || !slices.Equal(m.Lines, tt.lines) ||
				!slices.Equal(m.Points, tt.points) {
				t.Errorf("got %d vertices, triangles %v, lines %v, points %v", len(m.Vertices), m.Indices, m.Lines, m.Points)
			}
		})
	}
}

func TestOBJComputesNormalsAcrossSeams(t *testing.T) {
	// Triangles of areas 2 and 1.5 face +Z and +Y, and meet along the X axis.
	m := mustParse(t, "v 0 0 0\nv 1 0 0\nv 0 4 0\nv 0 0 3\nv 9 9 9\nvt 0 0\nf 1 2 3\nf 1/1 4/1 2/1\n")
	shared := [3]float32{0, 0.6, 0.8}
	for i, want := range [][3]float32{shared, shared, {0, 0, 1}, shared, {0, 1, 0}, shared} {
		if got := m.Vertices[m.Indices[i]].Normal; got != want {
			t.Errorf("corner %d has normal %v, want %v", i, got, want)
		}
	}
	if want := [3]float32{1, 4, 3}; m.Max != want {
		t.Errorf("the bounds end at %v, want %v, without the unused vertex", m.Max, want)
	}
}

// These are what tinyobjloader reads past.
func TestOBJWithoutUsableAttributes(t *testing.T) {
	for name, text := range map[string]string{
		"index 0":              quadData + "f 1/0/0 2/0/0 3/0/0",
		"none in the file":     corners + "f 1/1/1 2/2/2 3/3/3",
		"NaN":                  corners + "vt nan NaN\nvn -nan(ind) -nan(ind) nan(snan)\nf 1/1/1 2/1/1 3/1/1",
		"NaN in older Windows": corners + "vt 1.#INF00 0\nvn -1.#IND00 1.#QNAN0 -1.#IND\nf 1/1/1 2/1/1 3/1/1",
	} {
		want := Vertex{Position: [3]float32{2, 0, 0}, Normal: [3]float32{0, 0, 1}}
		if got := mustParse(t, text).Vertices[1]; got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestLongestStatement(t *testing.T) {
	mustParse(t, strings.Repeat("#", maxStatementBytes)+"\r\n"+quad)
}

// checkPolygon wants triangles that all face one way and add up to the polygon's area, and so cover it once.
func checkPolygon(t *testing.T, outline [][2]int) {
	t.Helper()
	var text, face strings.Builder
	var want int64
	for i, p := range outline {
		next := outline[(i+1)%len(outline)]
		want += int64(p[0])*int64(next[1]) - int64(p[1])*int64(next[0])
		fmt.Fprintf(&text, "v 5 %d %d\n", p[0], p[1])
		fmt.Fprintf(&face, " %d", i+1)
	}
	m, got := mustParse(t, text.String()+"f"+face.String()), 0.0
	for c := range slices.Chunk(m.Indices, 3) {
		area := areaNormal(widen(m.Vertices[c[0]].Position), widen(m.Vertices[c[1]].Position),
			widen(m.Vertices[c[2]].Position))[0]
		got += area
		if area*float64(want) < 0 {
			t.Fatalf("polygon %v: triangle %v is turned over", outline[:min(len(outline), 40)], c)
		}
	}
	if got != float64(want) || len(m.Indices) != 3*(len(outline)-2) {
		t.Fatalf("polygon %v: %d triangles with twice the area %v, want %d",
			outline[:min(len(outline), 40)], len(m.Indices)/3, got, want)
	}
}

func TestConcavePolygons(t *testing.T) {
	outlines := [][][2]int{
		{{0, 0}, {2, 1}, {4, 0}, {2, 4}},
		{{0, 0}, {5, 0}, {5, 3}, {4, 3}, {4, 1}, {3, 1}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}},
		{{0, 0}, {3, 0}, {6, 0}, {6, 6}, {0, 6}, {0, 0}, {2, 2}, {2, 4}, {4, 4}, {4, 2}, {2, 2}}, // with a hole
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 100 { // skylines, whose small coordinates put many corners in line
		n := 2 + rng.IntN(12)
		outline := [][2]int{{n, 0}, {0, 0}}
		for x := range n + 1 {
			outline = append(outline, [2]int{x, 1 + rng.IntN(4)})
		}
		outlines = append(outlines, outline)
	}
	for range 100 { // stars, whose corners are sorted by angle
		var outline [][2]int
		for i, n := 0, 5+rng.IntN(30); i < n; i++ {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(n))
			radius := float64(20 + rng.IntN(200))
			outline = append(outline, [2]int{int(radius * cos), int(radius * sin)})
		}
		outlines = append(outlines, outline)
	}
	for _, outline := range outlines {
		for range 2 {
			for start := range outline {
				checkPolygon(t, slices.Concat(outline[start:], outline[:start]))
			}
			slices.Reverse(outline)
		}
	}
}

// largestPolygons have exactly as many corners as the limit allows.
func largestPolygons() map[string][][2]int {
	var spikes, comb, spiral, back [][2]int
	polar := func(radius, angle float64) [2]int {
		return [2]int{int(radius * math.Cos(angle)), int(radius * math.Sin(angle))}
	}
	for i := range maxConcaveCorners - 1 {
		spikes = append(spikes, polar(float64(2-i%2)*1e6, 1.5*math.Pi*float64(i)/maxConcaveCorners))
	}
	for i := range maxConcaveCorners / 4 {
		comb = append(comb, [2]int{2 * i, 1}, [2]int{2 * i, 1000}, [2]int{2*i + 1, 1000}, [2]int{2*i + 1, 1})
	}
	comb[0][1], comb[len(comb)-1][1] = 0, 0
	for i := range maxConcaveCorners / 2 {
		angle := float64(i) / 50
		spiral, back = append(spiral, polar(1e3*(angle+13), angle)), append(back, polar(1e3*(angle+10), angle))
	}
	slices.Reverse(back)
	return map[string][][2]int{"spikes": append(spikes, [2]int{}), "comb": comb, "spiral": append(spiral, back...)}
}

func TestLargestPolygons(t *testing.T) {
	for name, outline := range largestPolygons() {
		t.Run(name, func(t *testing.T) { checkPolygon(t, outline) })
	}
}

func TestNumbersAreTheNearestFloat(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	words := []string{"16777217", "-0", "0.000000000000001", "1e-50", "123456789012345678901234567890"}
	for range 100000 {
		x := rng.Float32() * float32(rng.IntN(1000))
		halfway := (float64(x) + float64(math.Nextafter32(x, 1e9))) / 2
		words = append(words, strconv.FormatFloat(halfway, 'f', rng.IntN(16), 64))
	}
	for _, word := range words {
		want, _ := strconv.ParseFloat(word, 32)
		s := scanner{text: []byte(word + "\n")}
		if got, err := s.number(); err != nil || math.Float32bits(got) != math.Float32bits(float32(want)) {
			t.Fatalf("%s reads as %v, %v; want %v", word, got, err, want)
		}
	}
}

func TestOBJErrors(t *testing.T) {
	zigzag := "v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 4 0\nf" + strings.Repeat(" 1 2 3 4", maxConcaveCorners)
	for text, want := range map[string]string{
		"":                                       "the file has no vertices",
		"solid cube":                             `line 1: "solid" is not a Wavefront OBJ statement`,
		"v 0 0 0\r\nv 1 \\\r\n2":                 "line 3: a position (v) needs 3 numbers, but this one has 2",
		"v 1,5 2 3":                              `line 1: "1,5" has a comma`,
		"v\x00 \x001\x00":                        "UTF-16 without a byte-order mark",
		strings.Repeat("#", maxStatementBytes+1): "line 1 is longer than the limit of 64 MiB",
		"v 1 2 3x":                               `line 1: "3x" is not a number`,
		"v 1 2 1e99":                             "too large",
		"cstype bezier":                          `free-form geometry ("cstype") is not supported`,
		corners + "v1 2 3":                       `line 5: "v1" is not a Wavefront OBJ statement`,
		corners + "f 0 1 2":                      "line 5: there is no position (v) number 0",
		corners + "f 1 2 5\n#":                   "line 5: there is no position (v) number 5; the file has 4",
		corners + "f 1 2 -5":                     "line 5: there is no position (v) number -5",
		quadData + "f 1//1 2//2 3//1":            "line 8: there is no normal (vn) number 2",
		corners + "f 1 2 3.0":                    `line 5: "3.0" is not a vertex`,
		corners + "f 1 2 /3":                     `line 5: "/3" is not a vertex`,
		corners + "f 1 2 4294967297":             "past the limit",
		zigzag:                                   "a concave face has 65536 vertices",
		"p 18446744073709551617\nv 1 ":           "is not a vertex",
	} {
		_, err := parse(text)
		wantError(t, err, want)
	}
}

func TestFreeFormGeometryMatchesErrUnsupported(t *testing.T) {
	if _, err := parse("cstype bezier"); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}

// grid has 2 × side² triangles.
func grid(side int, lineEnd string) []byte {
	var b bytes.Buffer
	for i := range (side + 1) * (side + 1) {
		x, y := float64(i%(side+1))/8, float64(i/(side+1))/8
		fmt.Fprintf(&b, "v %.5f %.5f \\%[3]s-1.23456%[3]svn 0.0000 0.6000 -0.8000%[3]svt %.5[1]f %.5[2]f%[3]s", x, y, lineEnd)
	}
	for i := range side * side {
		a := i + i/side + 1
		for _, t := range [][3]int{{a, a + 1, a + side + 1}, {a + 1, a + side + 2, a + side + 1}} {
			fmt.Fprintf(&b, "f %[1]d/%[1]d/%[1]d %[2]d/%[2]d/%[2]d %[3]d/%[3]d/%[3]d%s", t[0], t[1], t[2], lineEnd)
		}
	}
	return b.Bytes()
}

func TestLoadAcrossBuffersAndPages(t *testing.T) {
	const side = 80
	path := filepath.Join(t.TempDir(), "grid.obj")
	for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
		text := grid(side, lineEnd)
		if err := os.WriteFile(path, text, 0o600); err != nil {
			t.Fatal(err)
		}
		m, err := Load(path)
		if err != nil {
			t.Fatal(err)
		}
		if len(interp.Bytes(m.Vertices)) != (side+1)*(side+1)*Stride || len(m.Indices) != side*side*6 {
			t.Fatalf("got %d vertices and %d indices", len(m.Vertices), len(m.Indices))
		}
		for i, v := range m.Vertices {
			want := [2]float32{float32(i%(side+1)) / 8, float32(i/(side+1)) / 8}
			if v.TexCoord != want || [2]float32(v.Position[:]) != want {
				t.Fatalf("vertex %d is %v, want it at %v", i, v, want)
			}
		}
		_, err = parse(string(text) + "0ops")
		wantError(t, err, fmt.Sprintf("line %d:", bytes.Count(text, []byte(lineEnd))+1))
	}
}

// checkWellFormed is what drawing relies on.
func checkWellFormed(t *testing.T, m *Mesh) {
	t.Helper()
	all, covered := slices.Concat(m.Indices, m.Lines, m.Points), 0
	for _, part := range m.Parts {
		covered += len((*m.indexList(part.Corners))[part.First:][:part.Count])
	}
	if covered != len(all) || len(m.AllTangents()) != len(m.Vertices) {
		t.Fatalf("parts %v for %d indices", m.Parts, len(all))
	}
	if len(all) == 0 || int(slices.Max(all)) >= len(m.Vertices) || len(m.Indices)%3 != 0 || len(m.Lines)%2 != 0 {
		t.Fatalf("%d vertices with triangles %v, lines %v, points %v", len(m.Vertices), m.Indices, m.Lines, m.Points)
	}
}

func FuzzOBJ(f *testing.F) {
	f.Add(quad)
	f.Add(string(grid(1, "\r\n")))
	f.Add("v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 4 nan # top\ng a\\\nb\nf -4 2 3 4\nl 1 2\np 3\\")
	f.Fuzz(func(t *testing.T, text string) {
		if m, err := parse(text); err == nil {
			checkWellFormed(t, m)
		}
	})
}

func BenchmarkOBJMillionTriangles(b *testing.B) {
	text := grid(708, "\n")
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := read(bytes.NewReader(text), fstest.MapFS{}); err != nil {
			b.Fatal(err)
		}
	}
}
