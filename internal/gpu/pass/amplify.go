package pass

import (
	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/internal/gpu/stage"
	"github.com/spvrun/spvrun/internal/gpu/tessellate"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/raster"
)

// Tessellation and geometry shaders make any number of primitives from one. A worker takes them through the stages a
// few thousand vertices at a time, and its batch grows by as many parts as they need.

const (
	// domainVertices is how many vertices of patches are evaluated in one run, but for the rest of the last patch.
	domainVertices = 1024
	// slotWords bounds the memory that one run of a geometry shader emits into, so that it stays in the cache.
	slotWords = 1 << 16
)

var _ [raster.MaxVertices - domainVertices - tessellate.MaxVertices]struct{} // a run's vertices fit in a group

// An amplifier has one worker's memory for the stages between the vertex shader and the rasterizer.
type amplifier struct {
	assembled, patches, tessellated stage.Stream
	domain                          stage.Domain
	emitted                         stage.Emitted
	usedSlots                       []uint32
	streams                         [stage.MaxStreams]emittedStream
}

// An emittedStream is the primitives that a geometry shader has emitted to one stream.
type emittedStream struct {
	corners []uint32
	origins []stage.Origin
}

// amplify takes pieces that share a group through all stages.
func (w *worker) amplify(b *batch, pieces []piece) error {
	s, stream := pieces[0].step, &w.assembled
	stream.Records, stream.Origins = stream.Records[:0], stream.Origins[:0]
	primitives, err := w.shadeVertices(&stream.Records, pieces)
	if err != nil {
		return err
	}
	stream.Corners = w.corners[:len(primitives.Corners)/4]
	stream.Params = stage.StreamParams{CornersEach: int32(s.cornersEach()), ViewIndex: int32(s.viewIndex)}
	for _, p := range pieces {
		for n := range p.primitives * p.instances {
			instance := p.step.draw.FirstInstance + p.instance + n/p.primitives
			stream.Origins = append(stream.Origins,
				stage.Origin{PrimitiveID: p.firstID + n%p.primitives, Instance: instance})
		}
	}
	if s.variant.Control != nil {
		return w.tessellate(b, s, stream)
	}
	return w.runGeometry(b, s, stream)
}

func (w *worker) tessellate(b *batch, s *step, from *stage.Stream) (err error) {
	control, patches, domain, made := s.variant.Control, &w.patches, &w.domain, &w.tessellated
	patches.Origins, patches.Params = from.Origins, from.Params
	patches.Records, err = control.Run(w.pass.ctx, w.machines.Get(&control.Shared), s.draw.sources(),
		from, patches.Records)
	s.scope.Count(ControlPatches, uint64(len(from.Origins)))

	config := s.draw.Pipeline.Tessellator
	config.Clockwise = config.Clockwise != s.draw.State.DomainLowerLeft
	for patch := 0; patch < len(from.Origins) && err == nil; {
		domain.Mesh.Reset()
		domain.Places, made.Origins = domain.Places[:0], made.Origins[:0]
		for ; patch < len(from.Origins) && len(domain.Places) < domainVertices; patch++ {
			domain.Mesh.Add(config, control.Levels(patches.Records, patch))
			for vertex := range len(domain.Mesh.U) - len(domain.Places) {
				domain.Places = append(domain.Places, stage.PlaceOf(patch, vertex))
			}
			for len(made.Origins) < len(domain.Mesh.Corners)/3 {
				made.Origins = append(made.Origins, from.Origins[patch])
			}
		}
		err = w.evaluate(b, s)
	}
	return err
}

// evaluate runs the worker's domain through the stages that are left.
func (w *worker) evaluate(b *batch, s *step) error {
	evaluation := s.variant.Evaluation
	made := &w.tessellated
	vertices := len(w.domain.Places)
	made.Records, made.Corners = made.Records[:0], w.domain.Mesh.Corners
	records, start := &made.Records, len(b.vertexData)
	if s.variant.Geometry == nil {
		records = &b.vertexData
	}
	to := w.output(records, &evaluation.Sink, 0, vertices)
	err := evaluation.Run(w.pass.ctx, w.machines.Get(&evaluation.Shared), s.draw.sources(), &w.patches, &w.domain, to)
	s.scope.Count(EvaluationInvocations, uint64(vertices))
	switch {
	case err != nil:
		return err
	case s.variant.Geometry == nil:
		return w.deliver(b, s, 0, b.shadedOf(s, start, made.Corners, made.Origins))
	}
	made.Params = stage.StreamParams{CornersEach: 3, ViewIndex: int32(s.viewIndex)}
	return w.runGeometry(b, s, made)
}

// shadedOf describes primitives whose vertices' records start at a place, and keeps their IDs if they are read.
func (b *batch) shadedOf(s *step, records int, corners []uint32, origins []stage.Origin) shaded {
	primitives := shaded{records: records, firstID: len(b.primitiveIDs)}
	primitives.Corners = interp.Bytes(corners)
	for i := 0; s.readsPrimitiveID() && i < len(origins); i++ {
		b.primitiveIDs = append(b.primitiveIDs, origins[i].PrimitiveID)
	}
	return primitives
}

func (w *worker) runGeometry(b *batch, s *step, from *stage.Stream) error {
	g, ctx := s.variant.Geometry, w.pass.ctx
	total := len(from.Origins) * g.Invocations
	// Whole strips, where they fit, so that how runs are cut does not show in subgroups.
	most := min(max(slotWords/max(g.SlotsEach*g.SlotWords, 1)&^63, 64), raster.MaxVertices/g.SlotsEach)
	s.scope.Count(GeometryInvocations, uint64(total))
	if s.scope == nil { // so no query counts them, and no feedback captures them
		from.Params.DropsOutside = 1
	}
	for first := 0; first < total; first += most {
		from.Params.FirstLane = int32(first)
		err := g.Run(ctx, w.machines.Get(&g.Shared), s.draw.sources(), from, min(most, total-first), &w.emitted)
		if err != nil {
			return err
		}
		w.assembleEmitted(s, from)
		start := len(b.vertexData)
		to := w.output(&b.vertexData, s.variant.Last, 0, len(w.usedSlots))
		if err := g.Collector.Run(ctx, w.machines.Get(&g.Collector.Shared), &w.emitted, w.usedSlots, to); err != nil {
			return err
		}
		for number := range w.streams {
			stream := &w.streams[number]
			s.scope.Count(GeometryPrimitives, uint64(len(stream.origins)))
			if err := w.deliver(b, s, number, b.shadedOf(s, start, stream.corners, stream.origins)); err != nil {
				return err
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// emittedTopologies has what a geometry shader emits, for each kind of primitive.
var emittedTopologies = [...]fixed.Topology{
	raster.Triangle: fixed.TriangleStrip, raster.Line: fixed.LineStrip, raster.Point: fixed.Points,
}

// assembleEmitted lists the primitives that a run has marked, and the slots that they use.
func (a *amplifier) assembleEmitted(s *step, from *stage.Stream) {
	g := s.variant.Geometry
	strip := &topologies[emittedTopologies[s.variant.Kind]]
	patterns, size := strip.patterns(s.draw.State), strip.size
	for i := range a.streams {
		a.streams[i].corners, a.streams[i].origins = a.streams[i].corners[:0], a.streams[i].origins[:0]
	}
	used, unlisted := a.usedSlots[:0], uint32(0)
	for lane, count := range a.emitted.Counts {
		origin := from.Origins[(int(from.Params.FirstLane)+lane)/g.Invocations]
		for _, mark := range a.emitted.Marks[lane*g.SlotsEach:][:count] {
			// Slots only go up, so the primitive's are now the last in the list.
			end := mark.LastSlot() + 1
			for slot := max(unlisted, end-size); slot < end; slot++ {
				used = append(used, slot)
			}
			unlisted = end

			stream := &a.streams[mark.Stream()]
			pattern := &patterns[mark.Parity()]
			first := uint32(len(used)) - size
			stream.corners = append(stream.corners, first+pattern[0], first+pattern[1], first+pattern[2])
			stream.origins = append(stream.origins, origin)
		}
	}
	a.usedSlots = used
}
