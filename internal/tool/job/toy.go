package job

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/spvrun/spvrun/internal/load/frontend"
	"github.com/spvrun/spvrun/internal/load/toy"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/texture"
)

const (
	channels    = 4
	toyCubeSide = 1024 // as on the site
)

func (j *job) isShadertoy() bool {
	return len(j.variables(func(v *spirv.Binding) bool {
		return v.Type.Name == frontend.ShadertoyBlock && v.Binding == frontend.ShadertoyBinding
	})) > 0
}

// channelTypes returns the types that a Shadertoy's channels need for the textures that they will get.
func (j *job) channelTypes() (types [channels]texture.Type) {
	var taken [channels]bool
	for _, named := range []bool{true, false} {
		for i, t := range j.Textures {
			channel := slices.Index(taken[:], false)
			if named {
				channel = channelOf(t.Slot)
			}
			if (t.Slot != "") != named || channel < 0 {
				continue
			}
			taken[channel], types[channel] = true, t.kind
			if j.textures[i] != nil {
				types[channel] = j.textures[i].Shape().Type
			} else if t.Blank != nil && t.Blank.Cube {
				types[channel] = texture.TypeCube
			}
		}
	}
	return types
}

func channelOf(slot string) int {
	for i := range channels {
		n := strconv.Itoa(i)
		if slot == "iChannel"+n || slot == "0:"+n {
			return i
		}
	}
	return -1
}

func channelName(i int) string { return fmt.Sprint("iChannel", i) }

// A toyPlan turns a toy's passes into jobs, with the channels that its files and the flags give them.
type toyPlan struct {
	*toy.Toy
	picture *job
	jobs    map[*toy.Pass]*job
	given   map[channelKey]Texture // by a flag
}

type channelKey struct {
	pass    *toy.Pass
	channel int
}

func (j *job) readToy(load func(string, toy.Files) (*toy.Toy, error), path string) error {
	t, err := load(path, toy.Files{
		Read: func(path string) ([]byte, error) { return j.files.read(fixedInput, path, maxTextBytes) },
		Note: func(path string) { j.files.add(fixedInput, path) },
	})
	if err != nil {
		return err
	}
	j.ownSpec()
	plan := &toyPlan{t, j, map[*toy.Pass]*job{}, map[channelKey]Texture{}}
	for _, p := range t.Passes {
		if err := plan.addJob(p); err != nil {
			return err
		}
	}
	flags, samplers := j.Textures, j.Samplers
	if err := plan.applyNamed(flags); err != nil {
		return err
	}
	plan.guessChannels()
	if err := plan.applyLoose(flags); err != nil {
		return err
	}
	for _, p := range t.Passes {
		if err := plan.wire(p, samplers); err != nil {
			return err
		}
	}
	return nil
}

func (t *toyPlan) addJob(p *toy.Pass) (err error) {
	each := t.picture
	options := t.picture.sourceOptions(spirv.Fragment)
	options.Toy.Common, options.Toy.Pass = t.Common, frontend.PicturePass
	if p.Name != toy.Image {
		each, options.Toy.Pass = t.picture.addPass(p.Name), frontend.BufferPass
	}
	if p.Name == toy.Cube {
		each.buffer = Blank{Size: [3]int{toyCubeSide, toyCubeSide}, Format: texture.RGBA16F, Cube: true}
		options.Toy.Pass = frontend.CubePass
	}
	f := &shaderFile{path: p.Path, options: options}
	f.source, err = frontend.NewSource(p.Path, p.Text.Text, frontend.GLSL, options)
	each.name, each.shaders, t.jobs[p] = p.Name, append(each.shaders, f), each
	return err
}

// reads reports whether a pass's code names a channel.
func (t *toyPlan) reads(k channelKey) bool {
	shaders := t.jobs[k.pass].shaders
	return shaders[len(shaders)-1].source.Mentions(channelName(k.channel))
}

func (t *toyPlan) keys() (all []channelKey) {
	for _, p := range t.Passes {
		for i := range channels {
			all = append(all, channelKey{p, i})
		}
	}
	return all
}

// split reads a slot such as A.iChannel0. Without a pass's name, the pass is nil.
func (t *toyPlan) split(slot string) (k channelKey, err error) {
	name, channel, hasPass := strings.Cut(slot, ".")
	if !hasPass {
		channel = slot
	}
	k.channel = channelOf(channel)
	if hasPass {
		k.pass = t.Find(name)
	}
	if k.channel < 0 || hasPass && k.pass == nil {
		var names []string
		for _, p := range t.Passes {
			names = append(names, p.Name)
		}
		return k, fmt.Errorf("%s is no channel; write iChannel0 to iChannel3, "+
			"or one pass's as %s.iChannel0; the passes are %s",
			slot, names[0], strings.Join(names, ", "))
	}
	return k, nil
}

// applyNamed gives a texture to the pass that its slot names, or else to each in which that channel is not a buffer.
func (t *toyPlan) applyNamed(flags []Texture) error {
	for _, forOnePass := range []bool{false, true} {
		for _, flag := range flags {
			if flag.Slot == "" || strings.Contains(flag.Slot, ".") != forOnePass {
				continue
			}
			named, err := t.split(flag.Slot)
			if err != nil {
				return fmt.Errorf("--tex: %w", err)
			}
			isTaken := false
			for _, k := range t.keys() {
				if k == named || !forOnePass && k.channel == named.channel && k.pass.Channels[k.channel].Pass == "" {
					t.give(k, flag)
					isTaken = true
				}
			}
			if !isTaken {
				return fmt.Errorf("--tex: %[1]s holds a buffer in every pass; to replace one, name its pass, "+
					"as in Image.%[1]s",
					flag.Slot)
			}
		}
	}
	return nil
}

// give puts a flag's texture in a channel. In place of a file, the flag may name a pass.
func (t *toyPlan) give(k channelKey, flag Texture) {
	name, wantsMips := strings.CutSuffix(flag.Source, ",mips")
	channel := &k.pass.Channels[k.channel]
	from := t.Find(name)
	if from != nil && from.Name != toy.Image {
		*channel = toy.Channel{Pass: from.Name, Sampler: toy.BufferSampler(), Mips: wantsMips}
		channel.Sampler.HasMaxLOD = !wantsMips
		delete(t.given, k)
		return
	}
	if flag.Load != nil {
		flag.Load = sync.OnceValues(flag.Load)
	}
	t.given[k] = flag
}

func (t *toyPlan) isOpen(k channelKey) bool {
	_, isGiven := t.given[k]
	return !isGiven && t.reads(k) && k.pass.Channels[k.channel].Pass == "" && k.pass.Channels[k.channel].Load == nil
}

// guessChannels gives buffers A to D to channels 0 to 3, where files do not say what those hold.
func (t *toyPlan) guessChannels() {
	var guesses []string
	for _, k := range t.keys() {
		from := t.Find(string(rune('A' + k.channel)))
		if t.GuessesChannels && from != nil && t.isOpen(k) && k.pass.Channels[k.channel].IsEmpty() {
			k.pass.Channels[k.channel] = toy.Channel{Pass: from.Name, Sampler: toy.BufferSampler(), IsGuess: true}
			guesses = append(guesses, fmt.Sprintf("%s.%s=%s", k.pass.Name, channelName(k.channel), from.Name))
		}
	}
	if guesses != nil {
		t.picture.note("assuming %s; --tex changes that", strings.Join(guesses, " "))
	}
}

// applyLoose gives each texture without a slot to the next channel that lacks one, and to those that lack the same.
func (t *toyPlan) applyLoose(flags []Texture) error {
	lacks := func(k channelKey) string {
		if !t.isOpen(k) {
			return ""
		}
		c := k.pass.Channels[k.channel]
		if c.Missing != "" || !t.GuessesChannels {
			return c.Missing
		}
		return channelName(k.channel)
	}
	for _, flag := range flags {
		if flag.Slot != "" {
			continue
		}
		keys := slices.DeleteFunc(t.keys(), func(k channelKey) bool { return lacks(k) == "" })
		if len(keys) == 0 {
			return fmt.Errorf("--tex %s: no channel of the toy lacks a texture; name one, as in Image.iChannel0=FILE",
				flag.Source)
		}
		wanted := lacks(keys[0])
		for _, k := range keys {
			if lacks(k) == wanted {
				t.give(k, flag)
			}
		}
	}
	return nil
}

// wire gives a pass's job its textures and samplers.
func (t *toyPlan) wire(p *toy.Pass, flags []Sampler) error {
	each := t.jobs[p]
	each.Textures, each.Samplers = nil, nil
	for i, c := range p.Channels {
		input, isGiven := t.given[channelKey{p, i}]
		switch {
		case isGiven:
		case c.IsEmpty() && t.GuessesChannels:
			continue
		default:
			input = t.textureOf(c)
		}
		input.Slot = channelName(i)
		each.Textures = append(each.Textures, input)
		if !slices.ContainsFunc(flags, func(s Sampler) bool { return s.Slot == "" }) {
			each.Samplers = append(each.Samplers, Sampler{input.Slot, c.Sampler})
		}
	}
	for _, flag := range flags {
		k, err := t.split(cmp.Or(flag.Slot, channelName(0)))
		if err != nil {
			return fmt.Errorf("--sampler: %w", err)
		}
		if flag.Slot != "" {
			flag.Slot = channelName(k.channel)
		}
		if k.pass == nil || k.pass == p {
			each.Samplers = append(each.Samplers, flag)
		}
	}
	return nil
}

func (t *toyPlan) textureOf(c toy.Channel) Texture {
	input := Texture{Source: cmp.Or(c.Pass, "of the toy"), Load: c.Load}
	input.missing, input.isUpright, input.isGuess = c.Missing, true, c.IsGuess
	if c.IsEmpty() {
		input.Load = toy.Nothing
	}
	if c.Pass != "" {
		input.from = t.jobs[t.Find(c.Pass)]
		input.from.buffer.Mips = input.from.buffer.Mips || c.Mips
	}
	switch {
	case c.IsCube, c.Pass == toy.Cube:
		input.kind = texture.TypeCube
	case c.IsVolume:
		input.kind = texture.Type3D
	case c.Pass != "" && !c.IsGuess:
		input.kind = texture.Type2D
	}
	return input
}

// checkMissing refuses to run without a texture that a toy names and reads.
func (j *job) checkMissing(t *Texture, v *spirv.Binding) error {
	if !v.Used || j.Options.StandIns {
		return nil
	}
	return fmt.Errorf("%s: %s of %s is %s, which is not here; "+
		"put a copy beside the toy, give --tex %s.%s=FILE, or pass --auto",
		j.Frag, t.Slot, j.name, t.missing, j.name, t.Slot)
}
