// Package toy reads a Shadertoy of several passes: from the site's JSON, from a folder, or from a file that names
// its channels as the Shader Toy extension of Visual Studio Code does.
package toy

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/internal/load/frontend"
	"github.com/spvrun/spvrun/sampler"
	"github.com/spvrun/spvrun/texture"
)

// The names of the passes that are not buffers. Those are A to D.
const (
	Image = "Image"
	Cube  = "CubeA"
)

// A Toy is a list of passes, in the order in which they run. The last one is the Image.
type Toy struct {
	Common *frontend.Text
	Passes []*Pass
	// GuessesChannels says that nothing tells what an empty channel holds. In the site's JSON, it holds nothing.
	GuessesChannels bool
}

// A Pass draws one texture, or the picture.
type Pass struct {
	Name string
	frontend.Text
	Channels [4]Channel
}

// A Channel is one of a pass's inputs. At most one of its first three fields is set.
type Channel struct {
	Pass    string                           // whose latest result it holds
	Load    func() (*texture.Texture, error) // gives it as it is sampled, the right way up and with its mips
	Missing string                           // what it should hold, which cannot be found
	Sampler sampler.State
	Mips    bool // of a pass
	IsGuess bool // nothing says that it holds this pass
	// IsCube and IsVolume give the type of what is missing.
	IsCube, IsVolume bool
}

// IsEmpty reports whether the channel has not been given anything.
func (c Channel) IsEmpty() bool { return c.Pass == "" && c.Load == nil && c.Missing == "" }

// Files gives a toy its files.
type Files struct {
	Read func(path string) ([]byte, error)
	// Note is told of each texture's file, and of each place where a file is missing.
	Note func(path string)
}

// Is reports whether a path can only be a toy: a folder, or JSON.
func Is(path string) bool { return isFolder(path) || isJSON(path) }

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isJSON(path string) bool { return strings.EqualFold(filepath.Ext(path), ".json") }

// Load reads a folder or a JSON file.
func Load(path string, files Files) (*Toy, error) {
	if isFolder(path) {
		return loadFolder(path, files)
	}
	return loadExport(path, files)
}

// Find returns the pass with the given name, however that is spelled, or nil.
func (t *Toy) Find(name string) *Pass {
	for _, p := range t.Passes {
		if p.Name == name || p.Name == passName(name) {
			return p
		}
	}
	return nil
}

// passName turns such spellings as "Buffer A", "bufA" and "buffer_a" into a pass's name, and any other into "".
func passName(spelling string) string {
	letters := strings.NewReplacer(" ", "", "_", "", "-", "").Replace(strings.ToLower(spelling))
	switch letters {
	case "image", "main", "mainimage":
		return Image
	case "cube", "cubea", "cubemap", "cubemapa":
		return Cube
	case "common":
		return "Common"
	}
	letter := strings.TrimPrefix(strings.TrimPrefix(letters, "buffer"), "buf")
	if len(letter) == 1 && letter >= "a" && letter <= "d" {
		return strings.ToUpper(letter)
	}
	return ""
}

// siteOrder is the order in which the site runs its passes.
var siteOrder = []string{"A", "B", "C", "D", Cube, Image}

// sortAsOnSite puts any passes that the site lacks first.
func sortAsOnSite(passes []*Pass) {
	rank := func(p *Pass) int { return slices.Index(siteOrder, p.Name) }
	slices.SortStableFunc(passes, func(a, b *Pass) int { return rank(a) - rank(b) })
}

// BufferSampler is the site's default for a channel that holds a pass.
func BufferSampler() sampler.State { return samplerOf("linear", sampler.ClampToEdge) }

// samplerOf returns the state for one of the site's filters: nearest, linear or mipmap.
func samplerOf(filter string, wrap sampler.Wrap) sampler.State {
	s := sampler.State{WrapU: wrap, WrapV: wrap, WrapW: wrap, HasMaxLOD: filter != "mipmap"}
	if filter == "nearest" {
		s.Mag, s.Min = sampler.Nearest, sampler.Nearest
	}
	return s
}
