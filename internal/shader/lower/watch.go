package lower

import (
	"slices"

	"github.com/spvrun/spvrun/internal/image/filter"
	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/lanemath"
	"github.com/spvrun/spvrun/spirv"
)

// This file emits what the search for data races needs. Telling the watcher of an access leaves generated code,
// so accesses that cannot race are left out.

// A watch is the lowerer's part in that search.
type watch struct {
	*diagnose.Watcher

	// written has the memory that the shader writes, which a variable that it only reads may overlap.
	written []extent
	// anywhere is set if it also writes memory that is not known until it runs.
	anywhere     bool
	writesImages bool
}

// An extent is the host addresses of a region.
type extent struct{ start, end lanemath.Long }

func extentOf(r ir.Region) extent {
	low, high := r.Address()
	start := lanemath.Long{Low: low, High: high}
	return extent{start, start.Add(lanemath.ZeroExtend(r.Size()))}
}

// planWatching finds the accesses to workgroup memory that need watching, and adds the memory that checking takes:
// the marks of what has been written, and then the watcher's own.
func (s *Shader) planWatching() {
	if s.Entry.Model != grammar.ExecutionModelGLCompute {
		return
	}
	s.quiet = s.quietAccesses()
	s.scratch = diagnose.NewScratch(2*s.workgroupExtent, s.workgroupLanes(), s.Barriers)
	watched, kinds := 0, access(0)
	wholeWords := !s.workgroupExplicit
	for in, isQuiet := range s.quiet {
		if isQuiet {
			continue
		}
		watched++
		kinds |= s.workgroupAccess(in)
		if in.Op == grammar.OpCooperativeMatrixLoadKHR || in.Op == grammar.OpCooperativeMatrixStoreKHR {
			wholeWords = false
		}
	}
	onlyBarriersOrder := !s.isFenced() && !s.subgroupBarriers
	if watched > 0 && wholeWords && onlyBarriersOrder && kinds&atomics == 0 {
		s.scratch.AddTags(s.workgroupExtent, watched, kinds&reads != 0)
	}
	s.WorkgroupBytes = s.scratch.End()
}

func (l *lowerer) startWatching() {
	isCompute := l.Entry.Model == grammar.ExecutionModelGLCompute
	switch {
	case !l.SideEffects && !l.othersWrite && !l.Barriers && l.WorkgroupBytes == 0:
		return
	case !isCompute && l.subgroupBarriers:
		l.probe.Unchecked("data races in " + l.module.Name + ", which has barriers but is no compute shader")
		return
	}
	shape := diagnose.Workgroups{SubgroupSize: l.group.Size, Fenced: l.isFenced(), SubgroupBarriers: l.subgroupBarriers}
	if isCompute {
		shape.Memory, shape.Base, shape.Scratch = l.config.Workgroup, l.workgroupBase(), l.scratch
		shape.Invocations, shape.Number = l.workgroupLanes(), l.config.GroupNumber
		shape.LocalIndex = ir.Int(l.inputsSeen.BuiltIn(grammar.BuiltInLocalInvocationIndex, 0, Interpolation{}))
	}
	if l.quadGroups {
		shape.SubgroupSize = maxWorkgroupLanes // a subgroup is no range of indices, so let its barrier order all
	}
	l.watch = &watch{Watcher: l.probe.Watch(shape)}
	l.watch.anywhere = l.WritesAddresses || l.othersWrite
	if l.config.Inspect != nil {
		l.config.Inspect(l.noteAllWritten)
	} else {
		l.noteAllWritten()
	}
}

func (l *lowerer) noteAllWritten() {
	for i := range l.Uses {
		if l.Uses[i].Written {
			l.noteWritten(&l.Uses[i], &l.resources[i])
		}
	}
}

// isFenced reports whether one invocation can pass what it has done to another, other than by a barrier.
func (s *Shader) isFenced() bool { return s.interlocks || s.fences && s.readsAtomically }

func (l *lowerer) noteWritten(use *Use, r *resource) {
	if use.Count != 1 {
		l.watch.anywhere = true
		return
	}
	result := merger{l: l, several: r.buffer == nil}
	give := func(region ir.Region, _ ir.Int) {
		e := extentOf(region)
		result.give(l.cellsOf([]numeric.Scalar{numeric.OfLong(e.start), numeric.OfLong(e.end)}))
	}
	if r.buffer != nil {
		r.buffer.visit(&pointer{descriptor: l.zero()}, true, give)
	} else {
		filter.Image{Of: r.images, Index: l.zero()}.WithTexel(l.firstTexel(handle{ImageType: r.typ.Image}), give)
		l.watch.writesImages = true
	}
	ends := result.take([]leaf{{typ: numeric.Int64}, {typ: numeric.Int64}})
	l.watch.written = append(l.watch.written, extent{ends[0].Long(), ends[1].Long()})
}

// mayBeWritten holds where the shader can write r through some other variable.
func (l *lowerer) mayBeWritten(r ir.Region) ir.Bool {
	own, overlaps := extentOf(r), l.b.Bool(false)
	for _, other := range l.watch.written {
		overlaps = overlaps.Or(own.start.LessU(other.end).And(other.start.LessU(own.end)))
	}
	return overlaps
}

// mayRace holds where an access to the region r of m has to be watched.
func (l *lowerer) mayRace(m *memory, r ir.Region, a *diagnose.Access) ir.Bool {
	v := m.variable
	switch {
	case m.isWorkgroup:
		return l.b.Bool(true)
	case v != nil && l.isOnlyAccumulated(l.Use(v)):
		return l.b.Bool(false)
	case a.Write || l.watch.anywhere && !m.readOnly || v != nil && l.Use(v).Written:
		return l.b.Bool(true)
	case v != nil && v.Storage == grammar.StorageClassPushConstant:
		return l.b.Bool(false)
	}
	return l.mayBeWritten(r)
}

// isOnlyAccumulated reports whether a dispatch reaches a buffer by nothing but atomics whose results go unused.
// Those neither race nor, without fences, order anything.
func (l *lowerer) isOnlyAccumulated(use *Use) bool {
	mayBeAliased := l.Entry.Model != grammar.ExecutionModelGLCompute || l.config.AllInTurn
	return (use.Reduced || use.Deferred) && !mayBeAliased && !l.isFenced()
}

// watchAccess tells the watcher of an access to leaves at an offset of r. a says whether it reads or writes.
func (l *lowerer) watchAccess(m *memory, y layout, leaves []leaf, r ir.Region, at ir.Int, a diagnose.Access) {
	isQuiet := m.isWorkgroup && l.quiet[l.in] // tags have no room to number these
	if l.watch == nil || len(leaves) == 0 || isQuiet {
		return
	}
	a.At = l.place()
	a.Name = m.name()
	a.Workgroup = m.isWorkgroup
	a.Texel = !m.isWorkgroup && !m.isBuffer
	a.Atomic = a.Atomic || l.in.Op == grammar.OpAtomicLoad || l.in.Op == grammar.OpAtomicStore
	end := uint32(0)
	for _, f := range leaves {
		size := uint32(y.scalarSize(f.typ))
		if a.Texel {
			size = 1 // a texel is accessed as a whole, so its first byte can stand for it
		}
		last := len(a.Spans) - 1
		if last >= 0 && a.Spans[last].Offset+a.Spans[last].Size == f.offset {
			a.Spans[last].Size += size
		} else {
			a.Spans = append(a.Spans, diagnose.Span{Offset: f.offset, Size: size})
		}
		end = max(end, f.offset+size)
	}
	// An access past the end has no effect on others, and is a finding of its own where it matters.
	counts := l.mayRace(m, r, &a).And(fits(r, at, int(end))).AndNot(l.helper())
	l.b.If(counts, func() { l.watch.Access(&a, r, at) })
}

// watchTexel is watchAccess for a read or write of an image.
func (l *lowerer) watchTexel(h handle, image filter.Image, address filter.Address, a diagnose.Access) {
	if l.watch == nil || h.Dim == grammar.DimSubpassData ||
		!h.Storage && h.Dim != grammar.DimBuffer && !l.watch.writesImages {
		return
	}
	image.WithTexel(address, func(r ir.Region, at ir.Int) {
		m := &memory{variable: l.variableOf(h), readOnly: !h.Storage}
		l.watchAccess(m, layout{}, []leaf{{typ: numeric.Int32}}, r, at, a)
	})
}

// tapObserver returns what has to see each texel that a sample reads, or nil. A check does if the image may be written.
func (l *lowerer) tapObserver(h handle, image filter.Image) func(filter.Tap) {
	watches := l.watch != nil && l.watch.writesImages
	if !watches && !l.probe.Traces() {
		return nil
	}
	overlaps := ir.NewVar(l.b.Bool(false))
	if watches {
		image.WithTexel(l.firstTexel(h), func(r ir.Region, _ ir.Int) { overlaps.Set(l.mayBeWritten(r)) })
	}
	return func(tap filter.Tap) {
		if l.probe.Traces() {
			l.traceTap(tap)
		}
		if !watches {
			return
		}
		layer := tap.Layer
		if ir.Value(tap.Face).Valid() {
			layer = layer.MulConst(6).Add(tap.Face)
		}
		address := filter.Address{Coord: append(slices.Clip(tap.Position), layer)[:h.texelCoords()], Level: tap.Level}
		l.b.If(overlaps.Get().And(tap.Weight.NotEq(l.b.Float(0))), func() {
			l.watchTexel(h, image, address, diagnose.Access{Read: true})
		})
	}
}

func (l *lowerer) firstTexel(h handle) filter.Address {
	return filter.Address{Coord: slices.Repeat([]ir.Int{l.zero()}, h.texelCoords())}
}

func (l *lowerer) interlock(in *spirv.Instruction) {
	// It needs no code otherwise: the fragments of a pixel take effect one after another anyway.
	if l.watch != nil {
		l.watch.Interlock(in.Op == grammar.OpBeginInvocationInterlockEXT)
	}
}
