// Package lower turns one SPIR-V entry point into lane code.
//
// [Analyze] says what an entry point does, so that the caller can choose how to run it. [Shader.Lower] then
// emits its body into the caller's builder, between the caller's own code for inputs and outputs.
package lower

import (
	"errors"
	"fmt"

	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// Specialization gives the bits of specialization constants by their SpecId. A bool is 0 or 1.
type Specialization map[uint32]uint64

// A Shader is a specialized entry point that can be lowered. It is safe for concurrent use.
type Shader struct {
	Entry *spirv.EntryPoint

	// Uses has the descriptors and push constants that the code mentions, in the module's order.
	Uses []Use
	// Addresses is set if it goes through buffer device addresses, and WritesAddresses if it may write there.
	Addresses, WritesAddresses bool
	// SideEffects is set if it may write a buffer or an image.
	SideEffects bool
	// Ordered is set if the order of those writes can show in a shader that is free of data races. It must then
	// have a fixed strip width, and its runs must take turns (see ir.Builder.AwaitTurn). That holds for atomics other
	// than reductions (see Use), for loops that may poll coherent memory, and for any store outside a compute shader.
	Ordered bool
	// OrderedWorkgroup is set if the order of atomics on workgroup memory can show, which needs a fixed strip width.
	OrderedWorkgroup bool

	// Reads has the inputs that the code mentions. Writes has the outputs, without built-ins that it never writes.
	Reads, Writes []Word
	ReadsLinear   bool // some input is decorated NoPerspective
	Modes         Modes

	WorkgroupSize  [3]int
	WorkgroupBytes int  // of memory for each workgroup, a multiple of 16
	Barriers       bool // it has a barrier across the workgroup
	// Subgroups is set if it has subgroup operations or built-ins. A subgroup is an aligned group of lanes, so
	// the packing of invocations then shows, and each workgroup must start at a multiple of the subgroup size.
	Subgroups bool

	Derivatives      bool // it needs whole quads, with helper lanes
	Discards         bool
	EarlyTests       bool
	WritesDepth      bool // never set together with EarlyTests
	WritesStencil    bool // nor is this
	WritesSampleMask bool
	Prints           bool // it calls debugPrintfEXT
	PerSample        bool // it reads SampleId, SamplePosition or an input decorated Sample

	// Xfb is set if it has that execution mode. Captures then lists what transform feedback writes.
	Xfb      bool
	Captures []Capture

	subgroupSize int  // that the shapes are for
	hasMatrices  bool // the module has cooperative ones

	floats      numeric.Controls
	quadGroups  bool // a compute shader's quads are 2×2 squares
	module      *spirv.Module
	spec        Specialization
	shapes      []*shape // by the index of the type's instruction
	plans       map[*spirv.Function]*plan
	outlined    map[*spirv.Function]bool    // the functions that become subroutines
	accesses    []access                    // by the index of the instruction that makes a pointer or handle
	tables      map[spirv.ID]spirv.ID       // the one constant that is ever stored in a variable
	members     map[spirv.ID]uint64         // of each output block, a bit for each member that is touched
	sets        map[spirv.ID]string         // the names of extended instruction sets
	usedAtomics map[*spirv.Instruction]bool // those whose results are used
	globals     []*spirv.Variable
	hasLoops    bool
	demotes     bool
	kills       bool

	fences           bool // it has memory barriers, or atomics that acquire or release
	readsAtomically  bool // it uses the result of an atomic
	interlocks       bool
	subgroupBarriers bool
	othersWrite      bool // it is checked together with a stage that has side effects

	addressesInTurn bool // as Use.inTurn, for device addresses

	workgroupOffsets  map[*spirv.Variable]int
	workgroupExtent   int  // WorkgroupBytes, without what checking adds
	workgroupExplicit bool // workgroup memory is laid out by decorations

	// These are set if it is checked.
	quiet   map[*spirv.Instruction]bool // of each access to workgroup memory, whether barriers keep it from racing
	scratch diagnose.Scratch
}

// A Use says what a shader does to one variable that the caller binds.
type Use struct {
	Variable *spirv.Variable
	// Read covers loads, samples and atomics; Written covers stores and atomics.
	Read, Written, Atomic bool
	// Aliased is set if the shader expects other variables to reach the same memory: this one is decorated
	// Aliased, Coherent or Volatile, or shares its slot.
	Aliased bool
	// Reduced is set for a buffer that gets nothing but 32-bit atomics of the one commutative kind Reduction,
	// with unused results. Workers may then run on copies of their own, to be combined afterwards.
	Reduced   bool
	Reduction ir.AtomicOp
	// Deferred is the same for float additions, whose order shows. They may be logged, and applied later in order.
	// It is set in compute shaders only, and only if nothing else waits for a turn.
	Deferred bool
	// Count is the number of descriptors: 1 unless it is an array, and 0 for a runtime array.
	Count int
	// MinSize is the size in bytes of a buffer's block, with a runtime array counted as empty.
	MinSize int

	inTurn bool // each access waits for its run's turn
}

// Constant returns the bits that the shader was given for a specialization constant, if any.
func (s *Shader) Constant(id uint32) (bits uint64, isGiven bool) {
	bits, isGiven = s.spec[id]
	return bits, isGiven
}

// Use returns what s does to v, or nil if it does not mention it.
func (s *Shader) Use(v *spirv.Variable) *Use {
	for i := range s.Uses {
		if s.Uses[i].Variable == v {
			return &s.Uses[i]
		}
	}
	return nil
}

// MayRunLong reports whether an invocation may run an instruction of its program more than once.
func (s *Shader) MayRunLong() bool { return s.hasLoops || len(s.outlined) > 0 }

// ErrLoopLimit is wrapped by the error of an invocation that loops too long.
var ErrLoopLimit = errors.New("loop limit")

// LoopLimitError explains that the loop with the given site, as the engine reports it, went past limit.
func (s *Shader) LoopLimitError(site, limit uint32) error {
	return fmt.Errorf("%s: %w: an invocation of %q ran more than %d iterations",
		s.LocateLoop(site), ErrLoopLimit, s.Entry.Name, limit)
}

// LocateLoop names the place of the loop that a failed run gives as its site.
func (s *Shader) LocateLoop(site uint32) string {
	if site >= uint32(len(s.module.Instructions)) {
		return s.module.Name
	}
	return s.module.Locate(&s.module.Instructions[site])
}

// A refusal carries an error from wherever it is found up to Analyze or Lower.
type refusal struct{ error }

func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case refusal:
		*err = r.error
	default:
		panic(r)
	}
}

// refuse ends the work with an error about in, or about the whole entry point if in is nil.
func (s *Shader) refuse(in *spirv.Instruction, format string, args ...any) {
	if in == nil {
		panic(refusal{fmt.Errorf("%s: entry point %q: %w", s.module.Name, s.Entry.Name, fmt.Errorf(format, args...))})
	}
	panic(refusal{s.module.Errorf(in, format, args...)})
}

// index numbers an ID densely, by its instruction.
func (s *Shader) index(id spirv.ID) int32 { return s.module.Def(id).Index }
