package mesh

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// squareBuffer has one view, and one accessor, for each of its parts.
func squareBuffer() (data []byte, views string) {
	var list []string
	for _, part := range []any{
		[]float32{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0},
		[]int8{127, 0, -128, 9, 127, 0, -128, 9, 127, 0, -128, 9, 127, 0, -128, 9},
		[]uint16{0, 65535, 13107, 0, 0, 0, 0, 0},
		[]uint8{0, 1, 2, 3},
		[]uint16{3, 2, 1, 0},
		[]uint32{2, 3, 0, 7},
		[]float32{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1},
		[]uint8{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 0, 0, 0, 0, 255, 0, 0, 51, 204, 0, 0, 0, 0, 0, 255},
	} {
		list = append(list, fmt.Sprintf(`{"buffer":0,"byteOffset":%d,"byteLength":%d}`, len(data), binary.Size(part)))
		data, _ = binary.Append(data, binary.LittleEndian, part)
	}
	list[1] = strings.Replace(list[1], "}", `,"byteStride":4}`, 1)
	return data, strings.Join(list, ",")
}

const squareJSON = `{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0,"NORMAL":1,"TEXCOORD_0":2},"mode":4}]}],
"accessors":[
{"bufferView":0,"componentType":5126,"count":4.0,"type":"VEC3"},
{"bufferView":1,"componentType":5120,"normalized":true,"count":4,"type":"VEC3"},
{"bufferView":2,"componentType":5123,"normalized":true,"count":4,"type":"VEC2"},
{"bufferView":3,"componentType":5121,"count":4,"type":"SCALAR"},
{"bufferView":4,"componentType":5123,"count":4,"type":"SCALAR"},
{"bufferView":5,"componentType":5125,"count":3,"type":"SCALAR"},
{"bufferView":6,"componentType":5126,"count":1,"type":"MAT4"},
{"bufferView":7,"componentType":5121,"count":4,"type":"VEC4"},
{"bufferView":7,"byteOffset":16,"componentType":5121,"normalized":true,"count":4,"type":"VEC4"},
{"componentType":5126,"count":4,"type":"VEC3","sparse":{"count":1,
 "indices":{"bufferView":3,"byteOffset":1,"componentType":5121},"values":{"bufferView":0,"byteOffset":24}}}],
"bufferViews":[%s],"buffers":[{"uri":"%s"}]}`

// square is a glTF file of a unit square, with pairs of old and new text replaced.
func square(edits ...string) string {
	data, views := squareBuffer()
	text := strings.NewReplacer(edits...).Replace(fmt.Sprintf(squareJSON, views, "URI"))
	return strings.Replace(text, `"URI"`,
		`"data:application/octet-stream;base64,`+base64.StdEncoding.EncodeToString(data)+`"`, 1)
}

func squareGLB() []byte {
	data, _ := squareBuffer()
	text := square(`"uri":"URI"`, "") + "\x00"
	word := func(n int) []byte { return binary.LittleEndian.AppendUint32(nil, uint32(n)) }
	return slices.Concat([]byte(glbMagic), word(2), word(28+len(text)+len(data)),
		word(len(text)), []byte("JSON"+text), word(len(data)), []byte("BIN\x00"), data)
}

func TestGLTFSources(t *testing.T) {
	data, _ := squareBuffer()
	folder := fstest.MapFS{"parts/a b.bin": {Data: data}}
	want := []Vertex{
		{[3]float32{0, 0, 0}, [3]float32{1, 0, -1}, [2]float32{0, 1}},
		{[3]float32{1, 0, 0}, [3]float32{1, 0, -1}, [2]float32{0.2, 0}},
	}
	for name, text := range map[string]string{
		"data URI":        square(),
		"byte-order mark": "\ufeff\r\n" + square(),
		"GLB":             string(squareGLB()),
		"escaped file":    square("URI", "./parts/a%20b.bin"),
		"Windows path":    square("URI", `parts\\a b.bin`),
		"no scenes":       square(`"scenes":[{"nodes":[0]}],`, ""),
		"no nodes":        square(`"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],`, ""),
		"extensions":      square(`"scenes"`, `"extensionsRequired":["KHR_mesh_quantization","KHR_texture_basisu"],"scenes"`),
	} {
		t.Run(name, func(t *testing.T) {
			m, err := read(strings.NewReader(text), folder)
			if err != nil {
				t.Fatal(err)
			}
			if len(m.Vertices) != 4 || !slices.Equal(m.Vertices[:2], want) || !slices.Equal(m.Indices, []uint32{0, 1, 2}) {
				t.Errorf("got %v", m)
			}
		})
	}
}

func TestGLTFModes(t *testing.T) {
	tests := []struct {
		primitive string
		corners   int
		want      []uint32
	}{
		{`"mode":0`, 1, []uint32{0, 1, 2, 3}},
		{`"mode":1,"indices":4`, 2, []uint32{3, 2, 1, 0}},
		{`"mode":2`, 2, []uint32{0, 1, 1, 2, 2, 3, 3, 0}},
		{`"mode":3,"indices":3`, 2, []uint32{0, 1, 1, 2, 2, 3}},
		{`"indices":5`, 3, []uint32{2, 3, 0}},
		{`"mode":5`, 3, []uint32{0, 1, 2, 1, 3, 2}},
		{`"mode":6`, 3, []uint32{1, 2, 0, 2, 3, 0}},
		{`"indices":3},{"attributes":{"NORMAL":1,"POSITION":0,"TEXCOORD_0":2},"indices":5`, 3, []uint32{0, 1, 2, 2, 3, 0}},
	}
	for _, tt := range tests {
		m := mustParse(t, square(`"mode":4`, tt.primitive))
		if got := *m.indexList(tt.corners); !slices.Equal(got, tt.want) || len(m.Vertices) != 4 {
			t.Errorf("%s: got %v of %d vertices, want %v of 4", tt.primitive, got, len(m.Vertices), tt.want)
		}
	}
}

func TestGLTFPlacement(t *testing.T) {
	const node, primitive = `{"mesh":0}`, `"mode":4`
	half := math.Sqrt(0.5)
	tests := []struct {
		name      string
		edits     []string
		triangles []vector
		normal    vector
	}{
		{"scale, then rotation, then translation", []string{
			node,
			`{"mesh":0,"scale":[4,1,3],"rotation":[0,0,0.7071,0.7071],"translation":[0,0,7]}`,
		},
			[]vector{{0, 0, 7}, {0, 4, 7}, {-1, 4, 7}}, vector{0, 0.6, -0.8}},
		{"parent after child", []string{
			node,
			`{"children":[1],"matrix":[2,0,0,0,0,2,0,0,0,0,2,0,0,1,0,1]},{"mesh":0,"translation":[1,0,0]}`,
		},
			[]vector{{2, 1, 0}, {4, 1, 0}, {4, 3, 0}}, vector{half, 0, -half}},
		{"a mirror keeps the front", []string{node, `{"mesh":0,"scale":[-1,1,1]}`},
			[]vector{{0, 0, 0}, {-1, 1, 0}, {-1, 0, 0}}, vector{-half, 0, -half}},
		{"two instances, one left out", []string{
			node,
			`{"mesh":0,"children":[2]},{"mesh":0},{"mesh":0,"translation":[0,0,1]}`,
		},
			[]vector{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 0, 1}, {1, 0, 1}, {1, 1, 1}}, vector{1, 0, -1}},
		{"flat normals", []string{`"NORMAL":1,`, "", primitive, `"indices":4`},
			[]vector{{0, 1, 0}, {1, 1, 0}, {1, 0, 0}}, vector{0, 0, -1}},
		{"sparse over zeros", []string{`"POSITION":0`, `"POSITION":9`},
			[]vector{{0, 0, 0}, {1, 1, 0}, {0, 0, 0}}, vector{1, 0, -1}},
		{"sparse over a view", []string{
			`"POSITION":0`, `"POSITION":9`, `{"componentType"`, `{"bufferView":0,"componentType"`,
		},
			[]vector{{0, 0, 0}, {1, 1, 0}, {1, 1, 0}}, vector{1, 0, -1}},
		{"morph target", []string{node, `{"mesh":0,"weights":[0.5]}`, primitive, `"targets":[{"POSITION":9,"NORMAL":1}]`},
			[]vector{{0, 0, 0}, {1.5, 0.5, 0}, {1, 1, 0}}, vector{1.5, 0, -1.5}},
		{"a skin replaces the node", []string{`[{"nodes":[0]}]`,
			`[{"nodes":[0,1]}],"skins":[{"joints":[1],"inverseBindMatrices":6}]`,
			node, `{"mesh":0,"skin":0,"translation":[9,9,9]},{"scale":[2,2,2]}`, `"NORMAL"`,
			`"JOINTS_0":7,"WEIGHTS_0":8,"NORMAL"`},
			[]vector{{0, 0, 10}, {2, 0, 10}, {2, 2, 10}}, vector{half, 0, -half}},
	}
	near := func(got [3]float32, want vector) bool {
		d := widen(got).Sub(want)
		return d.Dot(d) < 1e-12
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			m := mustParse(t, square(tt.edits...))
			if !slices.EqualFunc(m.Indices, tt.triangles, func(i uint32, want vector) bool {
				return near(m.Vertices[i].Position, want)
			}) ||
				!near(m.Vertices[0].Normal, tt.normal) {
				t.Errorf("got %v, want corners %v and normal %v", m, tt.triangles, tt.normal)
			}
		})
	}
}

func TestGLTFErrors(t *testing.T) {
	requires := func(name string) string { return square(`"scenes"`, `"extensionsRequired":["`+name+`"],"scenes"`) }
	glb := string(squareGLB())
	for text, want := range map[string]string{
		"{}":                                   "it has no asset.version",
		square()[:200]:                         "line 4: unexpected end of JSON input",
		square(`"2.0"`, `"1.0"`):               `glTF version "1.0" is not supported`,
		square(`"VEC2"`, "2"):                  "line 6: Accessors.Type cannot be a JSON number",
		square(`"mesh":0`, `"mesh":-1`):        "-1 stands where a whole number",
		requires("KHR_draco_mesh_compression"): `"KHR_draco_mesh_compression", which is not supported`,
		requires("EXT_meshopt_compression"):    `"EXT_meshopt_compression", which is not supported`,
		square(`"mesh":0`, ""):                 "no geometry",
		square(`"mesh":0`, `"mesh":1`):         "there is no mesh 1; the file has 1",
		square(`"mesh":0`, `"children":[0]`):   "node 0 has two parents or is its own ancestor",
		square(`"mode":4`, `"mode":7`):         "mesh 0, primitive 0: 7 is not a primitive mode",
		square(`"NORMAL":1`, `"NORMAL":2`):     `NORMAL: accessor 2 is a "VEC2", where a "VEC3" belongs`,
		square(`4.0`, `5`): "POSITION: accessor 0: it ends at byte 60, " +
			"but buffer view 0 has only 48",
		square(`4.0`, `3`, `"mode":4`, `"indices":4`):   "element 0 refers to vertex 3, but there are only 3",
		square(`"bufferView":0,"c`, `"c`, "4.0", "2e9"): "more than 67108863 vertices",
		square(`"POSITION":0`, `"POSITION":9`, `5126,"count":4,`,
			`5126,"count":6e7,`): "sparse accessors expand to more than 512 MiB",
		square("URI", "gone.bin"):          "gone.bin",
		square("URI", "../a.bin"):          "is not in the model's folder",
		square("URI", "data:;base64,AAAA"): "buffer view 0 ends at byte 48, but buffer 0 has only 3",
		square("URI", "data:;base64,?"):    "not valid base64",
		glb[:len(glb)-1]:                   "the GLB file is cut short",
		"glTF\x01" + glb[5:]:               "GLB version 1 is not supported",
	} {
		_, err := parse(text)
		wantError(t, err, want)
	}
}

func FuzzGLTF(f *testing.F) {
	f.Add(squareGLB())
	f.Add([]byte(square(`"mode":4`, `"mode":5,"indices":4,"targets":[{"POSITION":9}]`, `"NORMAL":1`,
		`"JOINTS_0":7,"WEIGHTS_0":8`,
		`{"mesh":0}]`, `{"mesh":0,"skin":0,"weights":[1],"children":[1]},{"mesh":0,"rotation":[0,1,0,0]}],"skins":[{"joints":[1],"inverseBindMatrices":6}]`)))
	f.Fuzz(func(t *testing.T, data []byte) {
		if m, err := read(bytes.NewReader(data), fstest.MapFS{}); err == nil {
			checkWellFormed(t, m)
		}
	})
}
