package lower

import (
	"maps"
	"slices"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/subgroup"
	"github.com/spvrun/spvrun/spirv"
)

// An analysis fills in a Shader.
type analysis struct {
	*Shader
	constants evaluator
	costs     map[*spirv.Function]cost
	flow      flow
}

// A cost measures a function with all its calls inlined.
type cost struct{ instructions, depth int }

// Analyze specializes an entry point, and refuses it if it is unsupported or past a limit.
func Analyze(entry *spirv.EntryPoint, spec Specialization) (shader *Shader, err error) {
	defer catch(&err)
	s := &Shader{
		Entry: entry, module: entry.Module, spec: maps.Clone(spec), subgroupSize: defaultSubgroupSize,
		plans: map[*spirv.Function]*plan{}, sets: map[spirv.ID]string{},
	}
	a := analysis{Shader: s, constants: evaluator{Shader: s}, costs: map[*spirv.Function]cost{}, flow: newFlow(s)}
	s.validateStage()
	s.Xfb = s.hasMode(grammar.ExecutionModeXfb)
	s.EarlyTests = s.hasMode(grammar.ExecutionModeEarlyFragmentTests)
	s.quadGroups = s.hasMode(grammar.ExecutionModeDerivativeGroupQuadsKHR) &&
		entry.Model == grammar.ExecutionModelGLCompute
	s.buildShapes(&a.constants)
	for _, v := range s.variables() {
		s.validateVariable(v)
		a.flow.noteVariable(s.module.Def(v.ID))
	}
	if a.function(entry.Function).instructions > maxWhollyInlined {
		a.chooseSubroutines()
	}
	a.flow.finish()
	s.Discards = s.kills || s.demotes
	if s.Discards && entry.Model != grammar.ExecutionModelFragment {
		s.refuse(nil, "only fragment shaders can discard")
	}
	a.listUses()
	a.readInterface()
	if entry.Model == grammar.ExecutionModelGLCompute {
		a.sizeWorkgroup()
		a.layOutWorkgroup()
	}
	return s, nil
}

func (s *Shader) hasMode(mode grammar.ExecutionMode) bool {
	_, ok := s.Entry.Mode(mode)
	return ok
}

// variables returns the global variables that the code mentions, and the outputs that it only declares.
func (s *Shader) variables() []*spirv.Variable {
	if s.globals == nil {
		s.globals = append([]*spirv.Variable{}, s.Entry.Used...)
		listed := make(map[*spirv.Variable]bool, len(s.globals))
		for _, v := range s.globals {
			listed[v] = true
		}
		for _, v := range s.Entry.Interface {
			if v.Storage == grammar.StorageClassOutput && !listed[v] {
				s.globals = append(s.globals, v)
				listed[v] = true
			}
		}
	}
	return s.globals
}

func (a *analysis) function(f *spirv.Function) cost {
	if known, ok := a.costs[f]; ok {
		return known
	}
	a.validateResult(a.module.Def(f.ID))
	for _, param := range f.Params {
		a.validateResult(param)
		a.flow.noteType(param)
	}
	p := a.newPlan(f)
	a.plans[f] = p
	total := cost{depth: p.depth}
	for _, block := range p.blocks {
		total.instructions += 1 + len(block.Body)
		for i := range block.Body {
			in := &block.Body[i]
			a.instruction(in)
			if in.Op == grammar.OpFunctionCall {
				callee := a.function(a.module.Function(in.ID(0)))
				total = cost{sum(total.instructions, callee.instructions), max(total.depth, p.depth+callee.depth)}
			}
		}
		a.flow.noteTerminator(f, block.Terminator)
	}
	switch {
	case total.instructions >= maxCalledInstructions:
		a.refuse(nil, "with all that it calls, function %s is past the limit of %d instructions", f.Name,
			maxCalledInstructions)
	case total.depth-1 > maxNesting: // its own body is the first level
		a.refuse(nil, "with its calls inlined, function %s is nested past the limit of %d levels", f.Name, maxNesting)
	}
	a.costs[f] = total
	return total
}

func (a *analysis) instruction(in *spirv.Instruction) {
	isExtended := in.Op == grammar.OpExtInst || in.Op == grammar.OpExtInstWithForwardRefsKHR
	if isExtended && a.setName(in) == "" {
		a.sets[in.ID(0)] = a.module.Text(in.ID(0))
	}
	if a.handler(in) == nil {
		a.refuseInstruction(in)
	}
	a.validateResult(in)
	a.flow.note(in)
	form := formOf(in)
	_, modifies := atomicKindOf(in.Op)
	switch {
	case in.Op == grammar.OpExtInst:
		a.Prints = a.Prints || a.setName(in) == spirv.SetDebugPrintf
	case in.Op == grammar.OpMemoryBarrier:
		a.fences = true
	case in.Op == grammar.OpBeginInvocationInterlockEXT:
		a.interlocks = true
	case modifies || in.Op == grammar.OpAtomicLoad || in.Op == grammar.OpAtomicStore:
		a.fences = a.fences || a.mayOrder(in.ID(2))
		a.readsAtomically = a.readsAtomically || in.Op == grammar.OpAtomicLoad
	case form.implicit, isDerivative(in.Op), in.Op == grammar.OpImageQueryLod:
		a.needQuads(in, !form.implicit)
	case in.Op == grammar.OpDemoteToHelperInvocation:
		a.demotes = true
	case in.Op == grammar.OpControlBarrier:
		wide := a.constants.integer(in.ID(0)) <= uint64(grammar.ScopeWorkgroup)
		a.Barriers = a.Barriers || wide && a.Entry.Model == grammar.ExecutionModelGLCompute
		a.Subgroups = a.Subgroups || !wide
		a.subgroupBarriers = a.subgroupBarriers || !wide || !a.Barriers
		a.fences = a.fences || a.mayOrder(in.ID(2)) && a.constants.integer(in.ID(1)) != uint64(grammar.ScopeWorkgroup)
	case in.Op == grammar.OpCooperativeMatrixLoadKHR, in.Op == grammar.OpCooperativeMatrixStoreKHR,
		in.Op == grammar.OpCooperativeMatrixMulAddKHR:
		a.Subgroups = true
	case subgroup.Handles(in.Op):
		a.Subgroups = true
		a.Derivatives = a.Derivatives || a.Entry.Model == grammar.ExecutionModelFragment
	}
}

// mayOrder reports whether memory semantics acquire or release.
func (a *analysis) mayOrder(semantics spirv.ID) bool {
	const ordering = grammar.MemorySemanticsAcquire | grammar.MemorySemanticsRelease |
		grammar.MemorySemanticsAcquireRelease | grammar.MemorySemanticsSequentiallyConsistent
	bits, known := a.module.Scalar(semantics)
	return !known || grammar.MemorySemantics(bits)&ordering != 0
}

// needQuads notes an instruction that looks across a quad. Where there are none, an implicit level of detail is zero.
func (a *analysis) needQuads(in *spirv.Instruction, required bool) {
	switch {
	case a.Entry.Model == grammar.ExecutionModelFragment:
		a.Derivatives = true
	case a.quadGroups || a.hasMode(grammar.ExecutionModeDerivativeGroupLinearKHR):
		a.Derivatives, a.Subgroups = true, true
	case required:
		a.refuse(in, "a %s shader has no derivatives", a.Entry.Stage())
	}
}

func (a *analysis) listUses() {
	for _, v := range a.Entry.Used {
		uses := a.accesses[a.index(v.ID)]
		switch v.Storage {
		case grammar.StorageClassWorkgroup:
			a.OrderedWorkgroup = a.OrderedWorkgroup || uses.atomicsShowOrder()
		case grammar.StorageClassUniformConstant, grammar.StorageClassUniform, grammar.StorageClassStorageBuffer,
			grammar.StorageClassPushConstant:
			a.addUse(v, uses)
		}
	}
	a.markAliases()
	a.WritesAddresses = a.flow.addressed&writes != 0
	a.noteEffects(a.WritesAddresses, a.flow.addressed&atomics != 0)
	a.findOrder()
}

func (a *analysis) addUse(v *spirv.Variable, uses access) {
	t := a.shape(v.Type)
	use := Use{Variable: v, Count: 1, Read: uses&(reads|atomics) != 0}
	for ; t.isArray(); t = t.elem {
		use.Count = product(use.Count, t.count)
	}
	if use.Count > maxDescriptors {
		a.refuse(a.module.Def(v.ID), "it is past the limit of %d descriptors", maxDescriptors)
	}
	if t.Kind == spirv.Struct {
		use.MinSize = layout{explicit: true}.extent(t)
	}
	if isWritable(v) {
		use.Written, use.Atomic = uses&writes != 0, uses&atomics != 0
	}
	if use.Atomic && t.Kind == spirv.Struct {
		op, only := uses.reduction()
		use.Reduction, use.Reduced = op, only && op.Commutes()
		use.Deferred = only && !op.Commutes()
	}
	if !use.Reduced {
		a.noteEffects(use.Written, use.Atomic)
	}
	a.SideEffects = a.SideEffects || use.Written
	a.Uses = append(a.Uses, use)
}

func (a *analysis) markAliases() {
	sharers := map[uint64]int{}
	for _, use := range a.Uses {
		sharers[slotOf(use.Variable)]++
	}
	for i := range a.Uses {
		v := a.Uses[i].Variable
		onMember := slices.ContainsFunc(v.Type.Innermost().Members, func(m spirv.Member) bool {
			return expectsAliases(m.Decorations)
		})
		a.Uses[i].Aliased = onMember || expectsAliases(v.Decorations) || sharers[slotOf(v)] > 1
	}
}

func expectsAliases(d spirv.Decorations) bool {
	return d.Has(grammar.DecorationAliased) || isCoherent(d)
}

// slotOf returns a variable's set and binding as one number.
func slotOf(v *spirv.Variable) uint64 {
	if v.Storage == grammar.StorageClassPushConstant {
		return 1 << 63
	}
	set, _ := v.Decorations.Value(grammar.DecorationDescriptorSet)
	binding, _ := v.Decorations.Value(grammar.DecorationBinding)
	return uint64(set)<<32 | uint64(binding)
}

func (a *analysis) noteEffects(written, atomic bool) {
	a.SideEffects = a.SideEffects || written
	a.Ordered = a.Ordered || written && (atomic || a.Entry.Model != grammar.ExecutionModelGLCompute)
}

// writesBuiltIn reports whether an output variable gives a built-in a value that counts.
func (s *Shader) writesBuiltIn(v *spirv.Variable, which grammar.BuiltIn) bool {
	if s.EarlyTests && (which == grammar.BuiltInFragDepth || which == grammar.BuiltInFragStencilRefEXT) {
		return false
	}
	if v.Type.Kind == spirv.Struct && v.Initializer == 0 {
		member := slices.IndexFunc(v.Type.Members, func(m spirv.Member) bool {
			builtIn, ok := m.Decorations.BuiltIn()
			return ok && builtIn == which
		})
		return s.members[v.ID]&memberBit(uint64(member)) != 0
	}
	return s.accesses[s.index(v.ID)]&writes != 0
}

func (a *analysis) readInterface() {
	a.PerSample = a.Entry.Model == grammar.ExecutionModelFragment && slices.ContainsFunc(a.Entry.Interface, namesSample)
	for _, v := range a.variables() {
		if v.Storage != grammar.StorageClassInput && v.Storage != grammar.StorageClassOutput {
			continue
		}
		for _, p := range a.mapPorts(v).ports {
			a.listWords(v, p)
			switch {
			case v.Storage == grammar.StorageClassInput:
				a.noteInput(p)
			case p.isBuiltIn && a.writesBuiltIn(v, p.builtIn):
				if !isSupportedOutput(a.Entry.Model, p.builtIn) {
					a.refuseFeature(a.module.Def(v.ID), "the built-in %v as an output of a %s shader", p.builtIn,
						a.Entry.Stage())
				}
				a.WritesDepth = a.WritesDepth || p.builtIn == grammar.BuiltInFragDepth
				a.WritesStencil = a.WritesStencil || p.builtIn == grammar.BuiltInFragStencilRefEXT
				a.WritesSampleMask = a.WritesSampleMask || p.builtIn == grammar.BuiltInSampleMask
			}
		}
		a.Captures = append(a.Captures, a.capturesOf(v).list...)
	}
}

// namesSample reports whether a variable is SampleId or SamplePosition. Vulkan counts those as used if the interface
// merely lists them.
func namesSample(v *spirv.Variable) bool {
	builtIn, ok := v.Decorations.BuiltIn()
	return ok && (builtIn == grammar.BuiltInSampleId || builtIn == grammar.BuiltInSamplePosition)
}

func (a *analysis) listWords(v *spirv.Variable, p port) {
	words := []Word{p.word()}
	if p.Kind == Bits {
		p.Component++
		words = append(words, p.word())
	}
	if v.Storage == grammar.StorageClassInput {
		a.Reads = append(a.Reads, words...)
		a.ReadsLinear = a.ReadsLinear || p.NoPerspective
	} else if !p.isBuiltIn || a.writesBuiltIn(v, p.builtIn) {
		a.Writes = append(a.Writes, words...)
	}
}

func (a *analysis) noteInput(p port) {
	a.PerSample = a.PerSample || p.Sample && a.Entry.Model == grammar.ExecutionModelFragment
	if !p.isBuiltIn {
		return
	}
	switch p.builtIn {
	case grammar.BuiltInSampleId, grammar.BuiltInSamplePosition:
		a.PerSample = true
	case grammar.BuiltInSubgroupSize, grammar.BuiltInNumSubgroups, grammar.BuiltInSubgroupId,
		grammar.BuiltInSubgroupLocalInvocationId, grammar.BuiltInSubgroupEqMask, grammar.BuiltInSubgroupGeMask,
		grammar.BuiltInSubgroupGtMask, grammar.BuiltInSubgroupLeMask, grammar.BuiltInSubgroupLtMask:
		a.Subgroups = true
	}
}
