package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spvrun/spvrun/internal/bind/camera"
	"github.com/spvrun/spvrun/internal/bind/meaning"
	"github.com/spvrun/spvrun/internal/bind/stock"
	"github.com/spvrun/spvrun/internal/load/mesh"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/state"
)

// A View moves the camera. With the zero value it frames the whole model. It has the fields
//
//	Eye, Target, Up   *[3]float64
//	Orbit             *[2]float64 // in place of Eye: degrees around the target from +z, and above it
//	FieldOfView, Zoom float64     // degrees across the shorter side; a factor
//	Orthographic      bool
//	Near, Far         float64
//	Light             *[3]float64
type View = camera.View

// A Fitting says how a mesh is to be drawn.
type Fitting struct {
	// With no Vertex shader, a camera gives the fragment shader the attributes that it asks for.
	// With neither shader, the model is lit and has its own materials.
	Vertex, Fragment *Shader
	// Width and Height are the target's.
	Width, Height int
	View          View
	// Map says what a name in a shader means, where that cannot be told from the name: {"a_dir": "tangent"}.
	// A key is an input or its location, a texture or its slot, or a member of a block. "none" gives it nothing,
	// or an input zeros.
	Map map[string]string
	// SkipBadImages goes on without a texture that cannot be loaded. Otherwise that is an error.
	SkipBadImages bool
	// KeepSamplers leaves the samplers as the bindings have them, and not as each material says.
	KeepSamplers bool
}

// A Model is a mesh that has been fitted to shaders. Make a pipeline of its Vertex, Fragment and State,
// let [Model.Supply] fill the bindings, and call [Model.Render] or add its [Model.Draws] to a pass.
type Model struct {
	Vertex, Fragment *Shader
	State            state.Fixed
	// Draw draws the whole mesh. Each of [Model.Draws] starts as a copy of it.
	Draw Draw
	// Matches say what the shaders' names were taken to mean: inputs, and after Supply textures and values too.
	Matches []Match
	// Linear reports that the shaders are the built-in ones or are given sRGB textures, so that what they
	// write is best kept in an sRGB target.
	Linear bool

	mesh     *Mesh
	fitting  Fitting
	camera   *camera.Camera
	unmapped map[string]bool // the keys of Map that no shader has used
	builtIn  bool
	supplies []supply
}

// A Match is a name in a shader, and what it gets.
type Match struct {
	Name, Meaning string
	// Note says if the model has no such thing, and what stands in for it.
	Note string
}

func (m Match) String() string {
	if m.Note != "" {
		return fmt.Sprintf("%s=%s (%s)", m.Name, m.Meaning, m.Note)
	}
	return m.Name + "=" + m.Meaning
}

// Fit lays the mesh out for the inputs of shaders, by their names, semantics, locations and types.
// An input that nothing matches is left unconnected.
func (m *Mesh) Fit(f Fitting) (model *Model, err error) {
	defer guard(&err)
	if m == nil || m.source == nil || f.Width <= 0 || f.Height <= 0 {
		return nil, errors.New("fitting needs a mesh from LoadMesh, and a width and height above zero")
	}
	model = &Model{
		Vertex: f.Vertex, Fragment: f.Fragment, State: m.State, Draw: m.Draw,
		mesh: m, fitting: f, unmapped: map[string]bool{},
	}
	for name := range f.Map {
		model.unmapped[name] = true
	}
	model.State.VertexBuffers, model.Draw.VertexBuffers = nil, nil
	if f.Vertex == nil && f.Fragment == nil {
		if err := model.light(); err != nil {
			return nil, err
		}
	}
	shot := camera.Shot{Min: m.Min, Max: m.Max, Aspect: float64(f.Width) / float64(f.Height), Headlamp: model.builtIn}
	if f.Vertex == nil {
		err = model.addCamera(shot)
	} else {
		err = model.feedVertexShader(shot)
	}
	if err != nil {
		return nil, err
	}
	return model, nil
}

// light chooses the built-in fragment shader.
func (m *Model) light() error {
	modules, err := stock.Lit()
	m.Fragment, m.Linear, m.builtIn = NewShader(modules...), true, true
	if slices.ContainsFunc(m.mesh.Parts, func(p Part) bool { return p.Material.isSeeThrough() }) {
		m.State.Blend = []state.Blend{state.AlphaBlend()}
	}
	return err
}

func (m *Model) feedVertexShader(shot camera.Shot) error {
	entry, err := m.Vertex.EntryPoint(spirv.Vertex)
	if err != nil {
		return err
	}
	shot.Roomy, shot.YUp = true, entry.Module.Follows(spirv.FlippedY)
	if m.camera, err = camera.New(m.fitting.View, shot); err != nil {
		return err
	}
	return m.eachInput(entry, func(in spirv.Varying, attribute meaning.Meaning) {
		m.feed(in.Location, attribute, in.Type)
	})
}

func (m *Model) addCamera(shot camera.Shot) error {
	entry, err := m.Fragment.EntryPoint(spirv.Fragment)
	if err != nil {
		return err
	}
	if m.camera, err = camera.New(m.fitting.View, shot); err != nil {
		return err
	}
	m.feed(0, meaning.Position, &spirv.Type{Kind: spirv.Float})
	var passed []stock.Passed
	err = m.eachInput(entry, func(in spirv.Varying, attribute meaning.Meaning) {
		p := stock.Passed{
			From: 1 + len(passed), Location: in.Location, Component: in.Component,
			Components: meaning.Components(in.Type), Integer: in.Type.Scalar().Kind == spirv.Int,
		}
		passed = append(passed, p)
		m.feed(p.From, attribute, in.Type)
	})
	if err == nil {
		m.Vertex, err = cameraShader(m.camera, passed)
	}
	return err
}

// eachInput visits the inputs that an entry point uses and that have a meaning.
func (m *Model) eachInput(entry *spirv.EntryPoint, visit func(spirv.Varying, meaning.Meaning)) error {
	inputs := slices.DeleteFunc(slices.Clone(entry.Reflect().Inputs), func(in spirv.Varying) bool {
		return in.BuiltIn != ""
	})
	slices.SortStableFunc(inputs, func(a, b spirv.Varying) int { return cmp.Compare(a.Location, b.Location) })
	meanings := meaning.OfInputs(inputs, func(in spirv.Varying) meaning.Meaning {
		return m.mapped(meaning.NamesOf(in)...)
	})
	for i, in := range inputs {
		attribute := meanings[i]
		name := cmp.Or(in.Name, fmt.Sprint("location ", in.Location))
		isInteger := in.Type.Scalar().Kind == spirv.Int
		switch {
		case attribute == "" || !in.Used:
			continue
		case attribute != meaning.None && !meaning.Attributes.Has(attribute):
			return fmt.Errorf("the input %s cannot mean %q; it can mean %v", name, attribute, meaning.Attributes)
		case attribute != meaning.None && (!meaning.CanFeed(in.Type) || isInteger && attribute != meaning.Joints):
			return fmt.Errorf("the input %s is a %v, which cannot hold the attribute %s", name, in.Type, attribute)
		case !meaning.CanFeed(in.Type):
			continue
		case attribute == meaning.Tangent && m.builtIn && !m.mesh.hasTexture(mesh.NormalTexture):
			attribute = meaning.None // they would be computed for nothing
		}
		if attribute == meaning.Tangent || attribute == meaning.Bitangent {
			if err := m.mesh.source.CheckRoomForTangents(); err != nil {
				return fmt.Errorf("the input %s: %w", name, err)
			}
		}
		visit(in, attribute)
		m.match(Match{name, string(attribute), m.mesh.noteOn(attribute)})
	}
	return nil
}

// mapped returns the meaning that the fitting gives to any of the names of one thing, or "".
func (m *Model) mapped(names ...string) meaning.Meaning {
	for _, name := range names {
		if word, found := m.fitting.Map[name]; found {
			delete(m.unmapped, name)
			return meaning.Meaning(word)
		}
	}
	return ""
}

func (m *Model) checkMap() error {
	if len(m.unmapped) > 0 {
		return fmt.Errorf("the shaders have no input, texture or member called %q to map",
			slices.Min(slices.Collect(maps.Keys(m.unmapped))))
	}
	return nil
}

func (m *Model) match(match Match) {
	if !m.builtIn && match.Meaning != string(meaning.None) && !slices.Contains(m.Matches, match) {
		m.Matches = append(m.Matches, match)
	}
}
