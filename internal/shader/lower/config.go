package lower

import (
	"github.com/spvrun/spvrun/internal/image/filter"
	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// Config connects a shader to the code around it.
//
// Inputs is called where the shader needs a value, which may be inside control flow and more than once. So it
// must keep no value that it made during a call: it emits the code again, and the optimiser shares it.
type Config struct {
	Inputs    Inputs
	Resources Resources
	// Inspect, if set, is given the code with which a check looks at resources that the shader may never reach.
	Inspect func(build func())

	// SubgroupSize is a power of two from 4 to 64. Zero means 32.
	SubgroupSize int

	// ZeroPastEnd makes loads past the end of a bound buffer give zeros, as robustBufferAccess2 asks. The buffer
	// may be shorter than its block, or empty. Otherwise they read the last bytes that fit.
	ZeroPastEnd bool
	// RobustImages says that texels outside an image may be accessed. They read as zeros anyway, so only a check cares.
	RobustImages bool

	// Helper holds in the helper lanes of a fragment shader. If it is unset there are none.
	Helper ir.Bool

	// Workgroup is the workgroup memory of a compute shader. The workgroups of a run have Shader.WorkgroupBytes
	// of it each, which the caller fills with zeros before the run. GroupInRun says which is the lane's.
	Workgroup  ir.Region
	GroupInRun ir.Int
	// GroupNumber, which only a check needs, is the place of the lane's workgroup in its [diagnose.Grid].
	GroupNumber ir.Int
	// Lockstep promises that each workgroup lies within one strip, so that barriers have nothing to wait for.
	Lockstep bool
	// AllInTurn makes every access to a storage buffer or image wait for its run's turn. It is for resources that
	// overlap, of which the shader cannot know.
	AllInTurn bool
	// Accumulate, if set, emits the atomics on buffers that are Use.Reduced or Use.Deferred, which then take no turn.
	Accumulate func(use *Use, r ir.Region, offset, x ir.Int)

	// Emitter is for a geometry shader, and Patch for a tessellation control shader, whose invocations for one patch
	// must lie in one strip. Their outputs go there, and not to what Lower returns.
	Emitter Emitter
	Patch   Patch

	// Arguments are for an entry point from spirv.Module.AsEntryPoint: the bits of each scalar of each parameter
	// in turn, in one word or, low first, in two. A pointer gets the value that it points to.
	Arguments []ir.Int

	// Probe, if set, instruments the shader. See Shader.NewProbe.
	Probe *diagnose.Probe
}

// Inputs supplies what the stage before gives.
type Inputs interface {
	// Input returns one component of one location.
	Input(Input) ir.Value
	// BuiltIn returns one word of a built-in: a component of a vector, or an element of an array. FrontFacing
	// and the like may be a truth value or a word. at matters to barycentric coordinates, and to what each
	// vertex of a primitive has.
	// HelperInvocation, WorkgroupSize and the built-ins of subgroups are never asked for.
	// An unset Value makes lowering fail with an error that names the built-in.
	BuiltIn(which grammar.BuiltIn, component int, at Interpolation) ir.Value
}

// Kind is the kind of a word at a stage's interface. 8- and 16-bit numbers are widened to a word of their
// kind. A 64-bit number is two words of kind Bits, in consecutive components, the low one first.
type Kind uint8

// The kinds of word.
const (
	Float Kind = iota
	Signed
	Unsigned
	Bits
)

// An Input names one word of a stage's inputs.
type Input struct {
	Location, Component int
	Kind                Kind
	Patch               bool // it belongs to a patch, and not to one of its vertices
	Interpolation
}

// Interpolation says where and how a fragment's input is evaluated. The zero value is with perspective,
// at the pixel's centre.
type Interpolation struct {
	Flat          bool // set for every kind but Float
	NoPerspective bool
	Centroid      bool
	Sample        bool // at the sample that is being shaded

	// At most one of these is set, and then Centroid and Sample are not.
	AtSample ir.Int      // at this sample
	AtOffset [2]ir.Float // at this offset in pixels from the centre
	Vertex   ir.Int      // not interpolated: the value at this vertex of the primitive or patch
}

// Resources supplies what descriptors and push constants hold. It is asked only about Shader.Uses.
type Resources interface {
	// Buffer returns the regions of a uniform or storage buffer, one for each descriptor, or the one region
	// of the push constants. It is called once for each variable, before any control flow of the shader's.
	Buffer(v *spirv.Variable) Regions
	// Addressed returns the buffers that device addresses can reach. An address's high word is the index of
	// its region, and its low word the offset. So that null reaches nothing, leave region 0 empty; so that
	// wild addresses do not, the last one too. It is called at most once.
	Addressed() Regions
	// Images and Samplers return the descriptors of a variable; a combined image sampler has both. Input
	// attachments and texel buffers are images too. They are called as Buffer is.
	Images(v *spirv.Variable) filter.Images
	Samplers(v *spirv.Variable) filter.Samplers
	// LastIndex returns the index of the last descriptor that is bound to a runtime array. Only checks ask.
	LastIndex(v *spirv.Variable) ir.Int
}

// Regions is memories of which a program picks one. The index is the same in all active lanes, and one past
// the end means the last. An [ir.RegionArray] is one.
type Regions interface {
	At(index ir.Int) ir.Region
}

// Outputs holds what a shader has written when it ends. What it declares and does not write is zero.
// The words of floats are as arithmetic left them: take Float.Bits where the bits of a NaN could show.
type Outputs struct {
	Values []Output // by index, location and component
	// BuiltIns has the words of each built-in that the shader may write, such as Position or ClipDistance.
	BuiltIns map[grammar.BuiltIn][]ir.Value
	// Unwritten is set when checking. The next stage asks for these words as inputs, to learn which of Values
	// have not been written.
	Unwritten []Output
	// Captured is Shader.Captures with the values.
	Captured []Capture
	// Discarded holds in the lanes that were killed or demoted. It is the constant false unless Shader.Discards.
	Discarded ir.Bool
	// Results is what the function returns, and then what its pointer parameters point to, as in Config.Arguments.
	Results []ir.Int

	probe *diagnose.Probe
}

// An Output is one word of a stage's outputs.
type Output struct {
	Location, Component int
	Index               int // 1 for a second blend source
	Kind                Kind
	Value               ir.Value

	blank diagnose.Flaw // where it has not been written
	place diagnose.Place
}

// Find returns the output at a location and component, and whether there is one.
func (o *Outputs) Find(location, component, index int) (Output, bool) {
	for _, out := range o.Values {
		if out.Location == location && out.Component == component && out.Index == index {
			return out, true
		}
	}
	return Output{}, false
}
