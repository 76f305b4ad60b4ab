package pass

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/internal/gpu/stage"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/raster"
)

// A geometry turns pieces into binned primitives, for one worker.
type geometry struct {
	binner  raster.Binner
	sorter  sorter
	run     stage.VertexRun
	corners [raster.MaxVertices]uint32
	// cache finds the vertices that a piece has listed already, by their index modulo its size.
	cache [1 << 13]uint16
}

// makeBatch shades and bins a batch.
func (w *worker) makeBatch(of *wave, b *batch) error {
	b.parts, b.captures = nil, b.captures[:0]
	b.vertexData, b.primitiveIDs, b.captured = b.vertexData[:0], b.primitiveIDs[:0], b.captured[:0]
	w.beginPart(b)
	w.binner.StipplePhase = b.stipplePhase
	for rest := b.pieces; len(rest) > 0; {
		n := 1
		for n < len(rest) && shareGroup(rest[n-1].step, rest[n].step) {
			n++
		}
		if err := w.addPieces(b, rest[:n]); err != nil {
			return err
		}
		rest = rest[n:]
	}
	b.stipplePhase = w.binner.StipplePhase
	w.endPart()
	if b.clear != nil {
		w.part.Touches = b.clear.appendTouches(w.part.Touches, &w.pass.target)
	}
	for _, p := range b.parts {
		p.VertexData = b.vertexData
		for i := range p.groups {
			g := &p.groups[i]
			g.Varyings = b.vertexData[g.records:]
			g.PrimitiveIDs = b.primitiveIDs[min(g.firstID, len(b.primitiveIDs)):]
		}
		if !of.isOrdered {
			w.link(of, p)
		}
	}
	return nil
}

func (w *worker) beginPart(b *batch) {
	w.part, w.roomInPart = b.addPart(), raster.MaxPrimitives
	w.part.groups = w.part.groups[:0]
	w.binner.Begin(&w.part.Batch, w.pass.target.grid, w.pass.target.format.Samples)
}

func (w *worker) endPart() { w.binner.End() }

// shareGroup reports whether the primitives of two steps can be set up and shaded together.
func shareGroup(a, b *step) bool {
	if !a.variant.Equal(b.variant) || a.scope != b.scope || a.viewIndex != b.viewIndex {
		return false
	}
	x, y := a.draw, b.draw
	if x.Dynamic != y.Dynamic || x.State != y.State && *x.State != *y.State {
		return false
	}
	// Each piece has a run of the vertex program to itself, but later stages run once for all.
	for _, stage := range x.Pipeline.Stages[1:] {
		if !stage.Interface.Same(x.Bindings, y.Bindings) {
			return false
		}
	}
	return true
}

// addPieces shades and bins pieces that share a group.
func (w *worker) addPieces(b *batch, pieces []piece) error {
	s := pieces[0].step
	for i, view := range s.views() {
		w.binner.Vertices.SetViewport(i, &view.Viewport)
	}
	if s.variant.Last != &s.variant.Vertex.Sink {
		return w.amplify(b, pieces)
	}
	primitives := shaded{records: len(b.vertexData), firstID: len(b.primitiveIDs), continuesStrip: pieces[0].continuesStrip}
	var err error
	if primitives.Primitives, err = w.shadeVertices(&b.vertexData, pieces); err != nil {
		return err
	}
	if s.readsPrimitiveID() {
		b.appendPrimitiveIDs(pieces)
	}
	if s.hasStippledStrips() {
		return w.deliverStrips(b, pieces, primitives)
	}
	return w.deliver(b, s, 0, primitives)
}

// shadeVertices appends the records of the pieces' vertices, and returns the corners of their primitives.
func (w *worker) shadeVertices(records *[]uint32, pieces []piece) (raster.Primitives, error) {
	// A vertex that no primitive uses may be shaded with its neighbours, but that must never show.
	start, exact := len(*records), pieces[0].step.variant.Exact
	primitives, err := w.shadeChosen(records, pieces, exact)
	if err != nil && !exact && isInvocationError(err) {
		*records = (*records)[:start]
		return w.shadeChosen(records, pieces, true)
	}
	return primitives, err
}

// isInvocationError reports whether one invocation alone may have caused an error.
func isInvocationError(err error) bool {
	_, unbound := errors.AsType[*program.UnboundError](err)
	return unbound || errors.Is(err, lower.ErrLoopLimit)
}

func (b *batch) appendPrimitiveIDs(pieces []piece) {
	for _, p := range pieces {
		for n := range p.primitives * p.instances {
			b.primitiveIDs = append(b.primitiveIDs, p.firstID+n%p.primitives)
		}
	}
}

func (w *worker) shadeChosen(records *[]uint32, pieces []piece, exact bool) (raster.Primitives, error) {
	p := &pieces[0]
	if len(pieces) == 1 && !exact {
		if indices := p.plainList(); indices != nil {
			if low, high := indexRange(indices); isDense(low, high, 3*p.count()) {
				w.chooseRange(p, low, int(high-low)+1)
				return raster.Primitives{Corners: indices, Base: low}, w.shadeRun(records, p.step, 0)
			}
		}
	}
	corners, vertices := 0, 0
	for i := range pieces {
		p := &pieces[i]
		w.choose(p, w.corners[corners:][:p.step.cornersEach()*p.count()], vertices, exact)
		if err := w.shadeRun(records, p.step, vertices); err != nil {
			return raster.Primitives{}, err
		}
		corners += p.step.cornersEach() * p.count()
		vertices += w.run.Count
	}
	return raster.Primitives{Corners: interp.Bytes(w.corners[:corners])}, nil
}

// plainList returns the piece's indices if they can serve as corners where they lie, and otherwise nil.
func (p *piece) plainList() []byte {
	if p.instances != 1 || p.step.draw.Pipeline.Geometry != nil {
		return nil
	}
	return p.listedIndices(4)
}

// indexRange returns the least and the greatest of some corners.
func indexRange(corners []byte) (low, high uint32) {
	low = math.MaxUint32
	for le := binary.LittleEndian; len(corners) >= 12; corners = corners[12:] {
		a, b, c := le.Uint32(corners), le.Uint32(corners[4:]), le.Uint32(corners[8:])
		low, high = min(low, min(a, b, c)), max(high, max(a, b, c))
	}
	for ; len(corners) >= 4; corners = corners[4:] {
		low = min(low, binary.LittleEndian.Uint32(corners))
		high = max(high, binary.LittleEndian.Uint32(corners))
	}
	return low, high
}

// isDense reports whether shading all of a range of vertices costs less than finding the ones that some corners use.
func isDense(low, high uint32, corners int) bool {
	triangles := corners / 3
	return high-low < uint32(min(corners, triangles+triangles/4+64))
}

// choose sets the run to the vertices of a piece, and fills corners with their numbers in the group, from first on.
func (g *geometry) choose(p *piece, corners []uint32, first int, exact bool) {
	one := corners[:p.step.cornersEach()*int(p.primitives)]
	d := p.step.draw
	if d.IndexSize == 0 && p.isTriangleList() {
		copy(corners, counting()[first:])
		g.chooseRange(p, d.First+3*p.firstID, len(one))
		return
	}
	p.assemble(one)
	low, high := indexRange(interp.Bytes(one))
	count := int(high-low) + 1
	t := p.step.draw.topology()
	// Without indices, only adjacency and the hub of a fan leave gaps.
	gapless := p.step.draw.IndexSize == 0 && t.size <= 3 && (!t.fan || p.firstID == 0) && high-low < uint32(len(one))
	if !gapless && (exact || !isDense(low, high, len(one))) {
		count = g.listDistinct(one, first)
		g.chooseListed(p, count)
	} else {
		for i := range one {
			one[i] += uint32(first) - low
		}
		g.chooseRange(p, low, count)
	}
	for i := len(one); i < len(corners); i++ {
		corners[i] = corners[i-len(one)] + uint32(count)
	}
}

// counting has the corners of triangles that share no vertex.
var counting = sync.OnceValue(func() []uint32 {
	corners := make([]uint32, raster.MaxVertices)
	for i := range corners {
		corners[i] = uint32(i)
	}
	return corners
})

// chooseRange sets the run to consecutive indices, in each of the piece's instances.
func (g *geometry) chooseRange(p *piece, first uint32, count int) {
	if p.instances > 1 {
		for i := range count {
			g.run.List[0][i] = first + uint32(i)
		}
		g.chooseListed(p, count)
		return
	}
	g.run.Params = p.step.draw.vertexParams(p.instance, p.step.viewIndex)
	g.run.Count = count
	g.run.Params.Vertex += int32(first)
}

// chooseListed sets the run to the indices at the start of its list, in each of the piece's instances.
func (g *geometry) chooseListed(p *piece, count int) {
	r := &g.run
	r.Params = p.step.draw.vertexParams(p.instance, p.step.viewIndex)
	r.Count = count * int(p.instances)
	r.Params.Listed = 1
	indices, instances := r.List[0][:r.Count], r.List[1][:r.Count]
	clear(instances[:count])
	for i := count; i < len(indices); i++ {
		indices[i], instances[i] = indices[i-count], instances[i-count]+1
	}
}

// listDistinct lists the indices in corners, most of them only once, and replaces each by first plus its place in
// the list. The cache is never cleared: an entry counts only if the list has that index at that place.
func (g *geometry) listDistinct(corners []uint32, first int) (count int) {
	list := &g.run.List[0]
	for i, index := range corners {
		place := &g.cache[index%uint32(len(g.cache))]
		if int(*place) >= count || list[*place] != index {
			*place, list[count] = uint16(count), index
			count++
		}
		corners[i] = uint32(first) + uint32(*place)
	}
	return count
}

// shadeRun shades the chosen vertices, which become those of the group from first on.
func (w *worker) shadeRun(records *[]uint32, s *step, first int) error {
	v := s.variant.Vertex
	s.scope.Count(VertexInvocations, uint64(w.run.Count))
	to := w.output(records, &v.Sink, first, w.run.Count)
	return v.Run(w.pass.ctx, w.machines.Get(&v.Shared), s.draw.sources(), &w.run, to)
}

// output extends records by room for some vertices of a sink, which are those of the group from first on.
func (g *geometry) output(records *[]uint32, sink *stage.Sink, first, count int) stage.Output {
	start, words := len(*records), count*sink.RecordWords
	*records = slices.Grow(*records, words)[:start+words]
	return stage.Output{Records: (*records)[start:], Positions: &g.binner.Vertices, First: first}
}
