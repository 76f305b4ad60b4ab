package toy

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/spvrun/spvrun/internal/base/textfile"
	"github.com/spvrun/spvrun/internal/load/frontend"
	"github.com/spvrun/spvrun/sampler"
	"github.com/spvrun/spvrun/texture"
)

// directive matches lines such as #iChannel0 "file://a.glsl" and #iChannel0::WrapMode "Clamp".
var directive = regexp.MustCompile(`(?m)^[ \t]*#iChannel([0-3])(?:::(\w+))?[ \t]+["']([^"'\r\n]*)["']`)

const maxPasses = 64

// HasDirectives reports whether a shader's text says what its channels hold.
func HasDirectives(data []byte) bool {
	text, _ := textfile.Decode(data) // the compiler's turn reports the error
	return bytes.Contains(text, []byte("#iChannel")) && directive.Match(text)
}

// LoadFile reads a picture's source, and the passes and textures that its directives name.
func LoadFile(path string, files Files) (*Toy, error) {
	r := newFileReader(files)
	r.names[filepath.Clean(path)] = Image
	if _, err := r.pass(path); err != nil {
		return nil, err
	}
	return r.finish(), nil
}

// A fileReader gathers passes from their files. Each comes after those that it reads, where that is possible.
type fileReader struct {
	*Toy
	files Files
	names map[string]string // by path, where they are known beforehand
	read  map[string]*Pass  // by path
}

func newFileReader(files Files) *fileReader {
	return &fileReader{&Toy{GuessesChannels: true}, files, map[string]string{}, map[string]*Pass{}}
}

func (r *fileReader) pass(path string) (*Pass, error) {
	key := filepath.Clean(path)
	if p := r.read[key]; p != nil {
		return p, nil
	}
	if len(r.read) == maxPasses {
		return nil, fmt.Errorf("%s: the toy has more passes than the limit of %d", path, maxPasses)
	}
	text, err := r.files.Read(path)
	if err != nil {
		return nil, err
	}
	if text, err = textfile.Decode(text); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	p := &Pass{Name: cmp.Or(r.names[key], key), Text: frontend.Text{Path: path, Text: directive.ReplaceAll(text, nil)}}
	r.read[key] = p
	var settings [4]map[string]string
	for _, match := range directive.FindAllSubmatch(text, -1) {
		channel := match[1][0] - '0'
		if settings[channel] == nil {
			settings[channel] = map[string]string{}
		}
		settings[channel][string(match[2])] = string(match[3])
	}
	for i := range settings {
		if p.Channels[i], err = r.channel(path, settings[i]); err != nil {
			return nil, fmt.Errorf("%s: #iChannel%d: %w", path, i, err)
		}
	}
	r.Passes = append(r.Passes, p)
	return p, nil
}

// channel returns the channel that has the given settings, in which "" is the key of its source.
func (r *fileReader) channel(from string, settings map[string]string) (c Channel, err error) {
	source := strings.TrimPrefix(settings[""], "file://")
	path := filepath.FromSlash(source)
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(from), path)
	}
	language, _ := frontend.LanguageOf(path)
	switch {
	case source == "":
		return c, nil
	case strings.Contains(source, "://"):
		c.Missing = source
	case source == "self", language == frontend.GLSL:
		if source == "self" {
			path = from
		}
		p, err := r.pass(path)
		if err != nil {
			return c, err
		}
		c.Pass, c.Sampler = p.Name, BufferSampler()
	default:
		c.Load = r.texture(path, settings["Type"] == "CubeMap")
	}
	return c, c.apply(settings)
}

// texture loads a file, or the six of a cube whose faces' names stand in place of {}.
func (r *fileReader) texture(path string, isCube bool) loader {
	if !isCube {
		r.files.Note(path)
		return sync.OnceValues(func() (*texture.Texture, error) {
			return texture.Load(path, texture.Options{Flip: true, Mips: true})
		})
	}
	faces := facesOf(path)
	for _, face := range faces {
		r.files.Note(face)
	}
	return sync.OnceValues(func() (*texture.Texture, error) {
		return texture.LoadCube(faces, texture.Options{Mips: true})
	})
}

// facesOf puts in place of {} the first set of names whose first face exists, or else the last set.
func facesOf(pattern string) (faces [6]string) {
	for _, names := range [][6]string{
		{"e", "w", "u", "d", "n", "s"},
		{"east", "west", "up", "down", "north", "south"},
		{"px", "nx", "py", "ny", "pz", "nz"},
		{"posx", "negx", "posy", "negy", "posz", "negz"},
	} {
		for i, name := range names {
			faces[i] = strings.Replace(pattern, "{}", name, 1)
		}
		if _, err := os.Stat(faces[0]); err == nil {
			break
		}
	}
	return faces
}

var filters = map[string]sampler.Filter{"Nearest": sampler.Nearest, "Linear": sampler.Linear}

func (c *Channel) apply(settings map[string]string) error {
	wraps := map[string]sampler.Wrap{
		"Repeat": sampler.Repeat, "Clamp": sampler.ClampToEdge, "Mirror": sampler.MirroredRepeat,
	}
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		value, known := settings[key], true
		switch key {
		case "":
		case "Type":
			known = value == "CubeMap" || value == "Texture2D"
		case "WrapMode":
			c.Sampler.WrapU, known = wraps[value]
			c.Sampler.WrapV = c.Sampler.WrapU
		case "MagFilter":
			c.Sampler.Mag, known = filters[value]
		case "MinFilter":
			known = c.setMinFilter(value)
		default:
			known = false
		}
		if !known {
			return fmt.Errorf("%s %q is not a setting of a channel", key, value)
		}
	}
	return nil
}

// setMinFilter takes a name of OpenGL's, such as Linear or NearestMipMapLinear, and reports whether it is one.
func (c *Channel) setMinFilter(name string) bool {
	withinName, betweenName, hasMips := strings.Cut(name, "MipMap")
	within, knowsWithin := filters[withinName]
	between, knowsBetween := filters[betweenName]
	c.Mips = hasMips
	c.Sampler.Min = within
	c.Sampler.HasMaxLOD = !hasMips
	if hasMips {
		c.Sampler.Mip = between
		return knowsWithin && knowsBetween
	}
	// As Vulkan advises, a limit of 0.25 keeps to level 0 and still tells minification from magnification.
	c.Sampler.Mip = sampler.Nearest
	c.Sampler.MaxLOD = 0.25
	return knowsWithin
}

// finish makes a picture that some pass reads into a buffer, and adds a picture that shows it.
func (r *fileReader) finish() *Toy {
	const feedback = "Self"
	picture, isRead := r.Find(Image), false
	for _, p := range r.Passes {
		for i := range p.Channels {
			if p.Channels[i].Pass == Image {
				p.Channels[i].Pass, isRead = feedback, true
			}
		}
	}
	if isRead {
		const show = "void mainImage(out vec4 color, in vec2 pixel) { color = texelFetch(iChannel0, ivec2(pixel), 0); }"
		picture.Name = feedback
		text := frontend.Text{Path: picture.Path + "#" + Image, Text: []byte(show)}
		r.Passes = append(r.Passes, &Pass{Name: Image, Text: text, Channels: [4]Channel{{Pass: feedback}}})
	}
	return r.Toy
}
