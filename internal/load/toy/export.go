package toy

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/spvrun/spvrun/internal/base/textfile"
	"github.com/spvrun/spvrun/internal/load/frontend"
	"github.com/spvrun/spvrun/sampler"
)

// An export is a shader as the site's export button, its API or its own pages give it. They differ in a few names.
type export struct {
	Shader     *export
	Shaders    []export
	Renderpass []exportedPass
}

type exportedPass struct {
	Name, Type, Code string
	Inputs           []exportedInput
	Outputs          []struct{ ID word }
}

type exportedInput struct {
	Channel       int
	ID            word
	Type, Ctype   string
	Filepath, Src string
	Sampler       struct{ Filter, Wrap, Vflip, Srgb word }
}

// A word is a string, a number or a truth value, which the site uses interchangeably.
type word string

func (w *word) UnmarshalJSON(text []byte) error {
	*w = word(bytes.Trim(text, `"`))
	return nil
}

func loadExport(path string, files Files) (*Toy, error) {
	data, err := files.Read(path)
	if err != nil {
		return nil, err
	}
	passes, err := parseExport(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	t, err := fromExport(path, passes, newMedia(path, files))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

func parseExport(data []byte) ([]exportedPass, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	var e export
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("[")) {
		err = json.Unmarshal(text, &e.Shaders)
	} else {
		err = json.Unmarshal(text, &e)
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("it is not a Shadertoy's JSON: %w", err)
	case len(e.Shaders) > 1:
		return nil, fmt.Errorf("it has %d shaders; export one at a time", len(e.Shaders))
	case len(e.Shaders) == 1:
		e = e.Shaders[0]
	}
	if e.Shader != nil {
		e = *e.Shader
	}
	if len(e.Renderpass) == 0 {
		return nil, errors.New(`it is not a Shadertoy's JSON: it has no "renderpass"`)
	}
	return e.Renderpass, nil
}

// passWithID returns the pass that the site's fixed id stands for, or "".
func passWithID(id word) string {
	return map[word]string{
		"257": "A", "258": "B", "259": "C", "260": "D", "41": Cube,
		"4dXGR8": "A", "XsXGR8": "B", "4sXGR8": "C", "XdfGR8": "D", "4dX3Rr": Cube,
	}[id]
}

func (p *exportedPass) name() (string, error) {
	name := passName(p.Name)
	if len(p.Outputs) > 0 {
		name = cmp.Or(passWithID(p.Outputs[0].ID), name)
	}
	switch {
	case p.Type == "image", p.Type == "common", p.Type == "cubemap":
		return passName(p.Type), nil
	case name == "" || p.Type != "" && p.Type != "buffer":
		return "", fmt.Errorf("its pass %q, of type %q, is not one that the site has", p.Name, p.Type)
	}
	return name, nil
}

func fromExport(path string, exported []exportedPass, media *media) (*Toy, error) {
	t := new(Toy)
	writers, inputs := map[word]string{}, map[*Pass][]exportedInput{}
	for _, e := range exported {
		if e.Type == "sound" { // it has no part in the picture
			continue
		}
		name, err := e.name()
		if err != nil {
			return nil, err
		}
		text := frontend.Text{Path: fmt.Sprintf("%s#%s", path, name), Text: []byte(e.Code)}
		if name == "Common" {
			t.Common = &text
			continue
		}
		if t.Find(name) != nil {
			return nil, fmt.Errorf("it has two passes called %s", name)
		}
		p := &Pass{Name: name, Text: text}
		t.Passes, inputs[p] = append(t.Passes, p), e.Inputs
		for _, output := range e.Outputs {
			writers[output.ID] = name
		}
	}
	if t.Find(Image) == nil {
		return nil, errors.New("it has no Image pass")
	}
	sortAsOnSite(t.Passes)
	for _, p := range t.Passes {
		for _, in := range inputs[p] {
			if in.Channel < 0 || in.Channel >= len(p.Channels) {
				return nil, fmt.Errorf("pass %s has an input for channel %d", p.Name, in.Channel)
			}
			p.Channels[in.Channel] = in.channel(writers, media)
		}
	}
	return t, nil
}

func (in *exportedInput) channel(writers map[word]string, media *media) Channel {
	wrap := sampler.Repeat
	if in.Sampler.Wrap == "clamp" {
		wrap = sampler.ClampToEdge
	}
	filter := cmp.Or(string(in.Sampler.Filter), "mipmap")
	c := Channel{Sampler: samplerOf(filter, wrap), Mips: filter == "mipmap"}
	kind, source := cmp.Or(in.Type, in.Ctype), cmp.Or(in.Filepath, in.Src)
	isCubePass := passWithID(in.ID) == Cube || strings.HasPrefix(path.Base(source), "cubemap00")
	isPass := kind == "buffer" || kind == "cubemap" && isCubePass
	switch {
	case isPass && writers[in.ID] != "":
		c.Pass = writers[in.ID]
	case isPass: // nothing draws it
		c.Load = zeros(kind == "cubemap")
	case kind == "keyboard":
		c.Load = noKeys
	case kind == "music", kind == "musicstream", kind == "mic":
		c.Load = silence
	default:
		c.Load = media.loader(request{source, kind, in.Sampler.Vflip == "true", in.Sampler.Srgb == "true", c.Mips})
		if c.Load == nil {
			c.Missing = strings.TrimSpace("the site's " + kind + " " + source)
		}
		c.IsCube, c.IsVolume = kind == "cubemap", kind == "volume"
	}
	return c
}
