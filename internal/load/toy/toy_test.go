package toy

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/sampler"
)

func inMemory(files map[string]string) Files {
	return Files{Note: func(string) {}, Read: func(path string) ([]byte, error) {
		if text, ok := files[filepath.ToSlash(path)]; ok {
			return []byte(text), nil
		}
		return nil, fs.ErrNotExist
	}}
}

// wiring spells each pass with what its channels hold.
func wiring(t *Toy) string {
	var passes []string
	for _, p := range t.Passes {
		text := p.Name
		for i, c := range p.Channels {
			if c.Load != nil {
				c.Pass = "texture"
			}
			if !c.IsEmpty() {
				text += fmt.Sprintf(" %d=%s%s", i, c.Pass, c.Missing)
			}
		}
		passes = append(passes, text)
	}
	return strings.Join(passes, "; ")
}

const fromAPI = `{"Shader": {"renderpass": [
	{"type": "image", "inputs": [
		{"channel": 1, "ctype": "buffer", "id": 258, "sampler": {"filter": "mipmap", "wrap": "clamp"}},
		{"channel": 2, "ctype": "keyboard", "id": 33}, {"channel": 3, "ctype": "webcam", "id": 31}]},
	{"type": "sound"},
	{"type": "buffer", "name": "Buf B", "outputs": [{"id": 258}]}]}}`

func TestExports(t *testing.T) {
	const image = `{"renderpass": [{"type": "image"}]}`
	for text, want := range map[string]string{
		fromAPI:                         "B; Image 1=B 2=texture 3=the site's webcam",
		"\ufeff[" + image + "]":         "Image",
		`{"shaders": [` + image + `]}`:  "Image",
		"[" + image + "," + image + "]": "a.json: it has 2 shaders; export one at a time",
		`{"Error": "Shader not found"}`: `a.json: it is not a Shadertoy's JSON: it has no "renderpass"`,
		`{"renderpass": [{"type": "image", "inputs": [{"channel": 4}]}]}`: "a.json: pass Image has an input for channel 4",
	} {
		toy, err := Load("a.json", inMemory(map[string]string{"a.json": text}))
		got := fmt.Sprint(err)
		if err == nil {
			got = wiring(toy)
		}
		if got != want {
			t.Errorf("%s\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func TestDirectives(t *testing.T) {
	toy, err := LoadFile("main.glsl", inMemory(map[string]string{
		"main.glsl": "#iChannel0 \"file://blur.glsl\"\r\n#iChannel0::MinFilter " +
			"\"LinearMipMapLinear\"\n#iChannel0::WrapMode 'Mirror'\ncode",
		"blur.glsl": "#iChannel1 \"self\"\n#iChannel2 \"file://x.png\"\n#iChannel3 \"https://example.com/y.png\"",
	}))
	if err != nil {
		t.Fatal(err)
	}
	const want = "blur.glsl 1=blur.glsl 2=texture 3=https://example.com/y.png; Image 0=blur.glsl"
	image := toy.Find("image")
	c := image.Channels[0]
	if wiring(toy) != want || !c.Mips || c.Sampler.HasMaxLOD || c.Sampler.WrapV != sampler.MirroredRepeat {
		t.Errorf("got %s and %+v", wiring(toy), c)
	}
	if got := string(image.Text.Text); got != "\r\n\n\ncode" {
		t.Errorf("the code is %q", got)
	}
}

// The samplers are those of Vulkan's "Mapping of OpenGL to Vulkan filter modes".
func TestMinFilters(t *testing.T) {
	const nearest = sampler.Nearest
	for name, want := range map[string]sampler.State{
		"Linear":               {Mip: nearest, HasMaxLOD: true, MaxLOD: 0.25},
		"LinearMipMapLinear":   {},
		"NearestMipMapNearest": {Min: nearest, Mip: nearest},
	} {
		var c Channel
		if !c.setMinFilter(name) || c.Sampler != want {
			t.Errorf("%s gives %+v, want %+v", name, c.Sampler, want)
		}
	}
	if new(Channel).setMinFilter("LinearMipMapCubic") {
		t.Error("an unknown filter between levels is accepted")
	}
}

func TestTheFacesOfACubeAreInputs(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "main.glsl")
	if err := os.WriteFile(filepath.Join(folder, "px.png"), []byte("damaged"), 0o666); err != nil {
		t.Fatal(err)
	}
	files := inMemory(map[string]string{filepath.ToSlash(path): "#iChannel0 '{}.png'\n#iChannel0::Type 'CubeMap'"})
	var noted []string
	files.Note = func(path string) { noted = append(noted, filepath.Base(path)) }
	toy, err := LoadFile(path, files)
	if err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(noted, " "); got != "px.png nx.png py.png ny.png pz.png nz.png" {
		t.Errorf("the inputs are %s", got)
	}
	if _, err := toy.Find(Image).Channels[0].Load(); !strings.Contains(fmt.Sprint(err), "px.png: not an image") {
		t.Errorf("got %v, want the fault of the face that exists", err)
	}
}

func FuzzToy(f *testing.F) {
	f.Add(fromAPI)
	f.Add("#iChannel0 \"self\"\n#iChannel0::MagFilter \"Nearest\"")
	f.Add("BIN\x00\x01\x00\x00\x00\x01\x00\x00\x00\x01\x00\x00\x00\x01\x00\x00\x00x")
	f.Fuzz(func(t *testing.T, text string) {
		files := inMemory(map[string]string{"a": text})
		_, _ = loadVolume("a", files)
		for _, load := range []func(string, Files) (*Toy, error){loadExport, LoadFile} {
			toy, err := load("a", files)
			if err != nil {
				continue
			}
			for _, p := range toy.Passes {
				for _, c := range p.Channels {
					if c.Pass == Image || c.Pass != "" && toy.Find(c.Pass) == nil {
						t.Errorf("%s reads %s, which is no buffer", p.Name, c.Pass)
					}
				}
			}
		}
	})
}
