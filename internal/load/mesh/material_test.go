package mesh

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestOBJMaterials(t *testing.T) {
	folder := fstest.MapFS{
		"my things.mtl": {Data: []byte("\ufeffnewmtl Material #1\r\nKd 1 0.5 0\r\nd 0.25\r\nNs 30\r\n" +
			"newmtl wood\r\n\tKd 0\r\n\tmap_Kd -s 2 3 1 -clamp on C:\\art\\old oak.png\r\n")},
		"old oak.png": {},
	}
	text := "mtllib my things.mtl\nmtllib lost.mtl\n" + corners +
		"f 1 2 3\nusemtl wood\nf 1 2 3 4\nusemtl Material #1\nf 1 2 4\nusemtl other\nl 1 2\n"
	m, err := read(strings.NewReader(text), folder)
	if err != nil {
		t.Fatal(err)
	}
	if want := []Part{{3, 0, 3, -1}, {3, 3, 6, 1}, {3, 9, 3, 0}, {2, 0, 2, -1}}; !slices.Equal(m.Parts, want) {
		t.Errorf("the parts are %v, want %v", m.Parts, want)
	}
	got := m.Materials[0]
	if got.BaseColor != [4]float32{1, 0.5, 0, 0.25} || got.AlphaMode != Blend || got.Roughness != 0.5 {
		t.Errorf("the first material is %+v", got)
	}
	want := &Texture{
		Image:     &Image{Name: "old oak.png", Path: "old oak.png"},
		Transform: [9]float32{2, 0, 0, 0, 3, 0, 0, 0, 1}, Sampler: Sampler{WrapS: ClampToEdge, WrapT: ClampToEdge},
	}
	if got := m.Materials[1]; !reflect.DeepEqual(got.Textures[BaseColorTexture], want) || got.BaseColor != NoColor {
		t.Errorf("the second material is %+v with %+v", got, got.Textures[BaseColorTexture])
	}
	if !slices.Equal(m.Files, []string{"my things.mtl"}) || !slices.Equal(m.Missing, []string{"lost.mtl"}) {
		t.Errorf("read %q, and missed %q", m.Files, m.Missing)
	}
}

// In the MTL specification, v and w are optional after -s and -o.
func TestMTLMaps(t *testing.T) {
	folder := fstest.MapFS{"a.mtl": {Data: []byte("newmtl lamp\nmap_Ke -s 2 -o 0.5 glow.png")}}
	m, err := read(strings.NewReader("mtllib a.mtl\n"+corners), folder)
	if err != nil {
		t.Fatal(err)
	}
	lamp := m.Materials[0]
	if got, want := lamp.Textures[EmissiveTexture].Transform, [9]float32{2, 0, 0, 0, 1, 0, 0.5, 0, 1}; got != want {
		t.Errorf("the transform is %v, want %v", got, want)
	}
	if lamp.Emissive != [3]float32{1, 1, 1} {
		t.Errorf("the map is multiplied by %v", lamp.Emissive)
	}
}

func TestOBJColors(t *testing.T) {
	for _, text := range []string{"v 0 0 0 1 0.2 0\nv 1 0 0", "v 0 0 0 255 51 0\nv 1 0 0"} {
		got, want := mustParse(t, text).Colors, [][4]float32{{1, 0.2, 0, 1}, NoColor}
		if !slices.Equal(got, want) {
			t.Errorf("%q has the colours %v, want %v", text, got, want)
		}
	}
	if got := mustParse(t, "v 1 0 0\nv 0 0 0 255 51 0").Colors[0]; got != NoColor {
		t.Errorf("a position before the first colour has %v, want white", got)
	}
}

func TestGLTFMaterials(t *testing.T) {
	m := mustParse(t, square(`"mode":4`, `"material":1`, `"scenes"`, `
		"materials":[{},{"name":"paint","alphaMode":"MASK","emissiveFactor":[1,0.5,0],
			"pbrMetallicRoughness":{"metallicFactor":0,"baseColorTexture":{"index":0,"extensions":
				{"KHR_texture_transform":{"offset":[5,6],"scale":[2,3],"rotation":1.5707963267948966,"texCoord":1}}}},
			"normalTexture":{"index":1,"scale":2},"occlusionTexture":{"index":-1},
			"extensions":{"KHR_materials_emissive_strength":{"emissiveStrength":4}}}],
		"textures":[{"source":0,"sampler":0},{"extensions":{"KHR_texture_basisu":{"source":1}}}],
		"images":[{"bufferView":3},{"uri":"maps/a%20b.ktx2"}],"samplers":[{"magFilter":9728}],"scenes"`))
	plain := Material{
		BaseColor: NoColor, Metallic: 1, Roughness: 1, NormalScale: 1, OcclusionStrength: 1, AlphaCutoff: 0.5,
	}
	if m.Materials[0] != plain || !slices.Equal(m.Parts, []Part{{3, 0, 3, 1}}) {
		t.Errorf("got %+v, and the parts %v", m.Materials[0], m.Parts)
	}
	paint := m.Materials[1]
	if paint.Emissive != [3]float32{4, 2, 0} || paint.Metallic != 0 || paint.NormalScale != 2 || paint.AlphaMode != Mask ||
		paint.Textures[OcclusionTexture] != nil || paint.Textures[NormalTexture].Image.Path != "maps/a b.ktx2" {
		t.Errorf("got %+v", paint)
	}
	color := paint.Textures[BaseColorTexture]
	data, err := color.Image.Read()
	if string(data) != "\x00\x01\x02\x03" || color.TexCoord != 1 || color.Sampler.MagFilter != Nearest {
		t.Errorf("got %+v, which holds %q (%v)", color, data, err)
	}
	for i, want := range []float64{0, -2, 0, 3, 0, 0, 5, 6, 1} {
		if math.Abs(float64(color.Transform[i])-want) > 1e-6 {
			t.Errorf("element %d of the transform is %v, want %v", i, color.Transform[i], want)
		}
	}
}

func TestGLTFExtras(t *testing.T) {
	const extras = `"COLOR_0":0,"TEXCOORD_1":2,"JOINTS_0":7,"WEIGHTS_0":8,"TANGENT":8`
	for _, normals := range []string{`"NORMAL":1,`, ""} { // without them, each corner is copied
		m := mustParse(t, square(`"NORMAL":1,"TEXCOORD_0":2`, normals+extras))
		if m.Colors[2] != [4]float32{1, 1, 0, 1} || m.TexCoords1[1] != [2]float32{0.2, 0} ||
			m.Weights[2] != [4]float32{0.2, 0.8} {
			t.Errorf("got %+v", m.Extras)
		}
		if (m.Tangents != nil) != (normals != "") {
			t.Errorf("with %q the tangents are %v", normals, m.Tangents)
		}
	}
	mirrored := mustParse(t, square(`"TEXCOORD_0":2`, `"TANGENT":0`, `"mesh":0`, `"mesh":0,"scale":[-2,1,1]`))
	got, want := mirrored.AllTangents()[1], [4]float32{-1, 0, 0, -1}
	if got != want {
		t.Errorf("in a mirror the tangent is %v, want %v", got, want)
	}
}

func TestComputedTangents(t *testing.T) {
	tests := []struct {
		name, texCoords string
		bottomUp        bool
		tangent         [4]float32
		bitangent       [3]float32
	}{
		{"upright", "0 0,1 0,1 1", true, [4]float32{1, 0, 0, 1}, [3]float32{0, 1, 0}},
		{"upright in glTF", "0 1,1 1,1 0", false, [4]float32{1, 0, 0, 1}, [3]float32{0, 1, 0}},
		{"mirrored", "1 0,0 0,0 1", true, [4]float32{-1, 0, 0, -1}, [3]float32{0, 1, 0}},
		{"on its side", "0 1,0 0,1 0", true, [4]float32{0, 1, 0, 1}, [3]float32{-1, 0, 0}},
		{"no area", "0 0,0 0,0 0", true, [4]float32{1, 0, 0, 1}, [3]float32{0, 1, 0}},
	}
	for _, tt := range tests {
		m := mustParse(t, corners+"vt "+strings.ReplaceAll(tt.texCoords, ",", "\nvt ")+"\nf 1/1 2/2 3/3")
		m.BottomUp = tt.bottomUp
		tangents := m.AllTangents()
		if bitangent := m.Bitangents(tangents)[0]; tangents[0] != tt.tangent || bitangent != tt.bitangent {
			t.Errorf("%s: got %v and %v, want %v and %v", tt.name, tangents[0], bitangent, tt.tangent, tt.bitangent)
		}
	}
}
