package job

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/texture"
)

// toyPass is what a job has as a pass of a Shadertoy or of glslViewer's. The picture is the last pass.
type toyPass struct {
	name     string
	earlier  []*job // of the picture, in the order in which they run
	feeds    []feed
	isViewer bool
	absent   []string // the textures that glslViewer's shader runs without
	// mayLack reports whether a member that the user sets can belong to other passes alone.
	mayLack func(name string) bool

	// An earlier pass draws into one texture while the other, its latest result, can be read.
	latest *texture.Texture
	buffer Blank
	scale  float64 // of the picture's size, if the buffer has none of its own
}

// A feed gives a slot the latest result of a pass.
type feed struct {
	slot string
	from *job
}

// toyInput is what a toy knows of one of its textures.
type toyInput struct {
	from       *job   // the pass that draws it
	missing    string // what it should be, which could not be found
	kind       texture.Type
	isUpright  bool // it needs no flip and no mips
	isGuess    bool // it gives way if the channel is not 2D
	isOptional bool // not every pass declares its slot
}

// withPasses returns the job, and then the passes that come before it.
func (j *job) withPasses() []*job { return append([]*job{j}, j.earlier...) }

// earlierPass returns the one that has a name, or nil.
func (j *job) earlierPass(name string) *job {
	if i := slices.IndexFunc(j.earlier, func(p *job) bool { return p.name == name }); i >= 0 {
		return j.earlier[i]
	}
	return nil
}

// addPass adds a pass that draws a buffer of floats, with the picture's values and clock.
func (j *job) addPass(name string) *job {
	spec := &Spec{
		Frag: j.Frag, Sources: j.Sources, Options: j.Options, Values: j.Values, Samplers: slices.Clone(j.Samplers),
		Time: j.Time, Frames: j.Frames, FPS: j.FPS, Bench: j.Bench, Debug: pipeline.Debug{Check: j.Debug.Check},
	}
	p := &job{Spec: spec, session: j.session}
	p.toyPass = toyPass{name: name, buffer: Blank{Format: texture.RGBA32F}, scale: 1}
	j.earlier = append(j.earlier, p)
	return p
}

// ownSpec lets a job change its description, which the next run under --watch needs as it was.
func (j *job) ownSpec() {
	spec := *j.Spec
	spec.Textures = slices.Clone(spec.Textures)
	spec.Samplers = slices.Clone(spec.Samplers)
	j.Spec = &spec
}

// fitTo gives a pass its target, once the picture's size is known.
func (j *job) fitTo(picture *job) {
	if j.buffer.Size[0] == 0 {
		scaled := func(n int) int { return int(min(max(float64(n)*j.scale, 1), math.MaxInt32)) }
		j.buffer.Size = [3]int{scaled(picture.draw.width), scaled(picture.draw.height)}
	}
	j.Loads = []Texture{{Slot: FirstTarget, Source: j.name, Blank: &j.buffer}}
	j.loads, j.Frames, j.Bench = []*texture.Texture{nil}, 0, 0 // so that no start is kept to go back to
}

// result returns what a pass drew last, which is zeros before the first frame.
func (j *job) result() (_ *texture.Texture, err error) {
	if j.latest == nil {
		drawn := j.draw.target(FirstTarget).whole
		j.latest, err = texture.New(drawn.Format(), drawn.Shape())
	}
	return j.latest, err
}

func (j *job) bindFeeds() error {
	for _, f := range j.feeds {
		latest, err := f.from.result()
		if err != nil {
			return err
		}
		j.bindings.Texture(f.slot, latest)
	}
	return j.bindings.Err()
}

// runPasses runs those before the picture, and gives it their results. With findings, it checks them under --check.
func (j *job) runPasses(ctx context.Context, findings *[]pipeline.Finding) error {
	for _, p := range j.earlier {
		if findings == nil || !j.Debug.Check {
			if err := p.runPass(ctx); err != nil {
				return err
			}
			continue
		}
		checked, collect := pipeline.WithDebug(ctx, pipeline.Debug{Check: true, Accept: j.Debug.Accept})
		if err := p.runPass(checked); err != nil {
			return err
		}
		report := collect()
		*findings = append(*findings, report.Findings...)
		if len(report.Findings) == 0 {
			j.findings = cmp.Or(j.findings, verdict(report))
		}
	}
	return j.bindFeeds()
}

func (j *job) runPass(ctx context.Context) error {
	if err := j.bindFeeds(); err != nil {
		return err
	}
	if err := j.frame(ctx, j.bindings); err != nil {
		return err
	}
	older, err := j.result()
	if err != nil {
		return err
	}
	t := j.draw.target(FirstTarget)
	j.latest, t.whole = t.whole, older
	if j.buffer.Mips {
		return j.latest.GenerateMips()
	}
	return nil
}
