package pass

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/internal/gpu/stage"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/raster"
)

// A geometry turns pieces into binned primitives, for one worker.
type geometry struct {
	binner  raster.Binner
	run     stage.VertexRun
	corners [raster.MaxVertices]uint32
	// cache finds the vertices that a piece has listed already, by their index modulo its size.
	cache [1 << 13]uint16
}

// makeBatch shades and bins a batch.
func (w *worker) makeBatch(of *wave, b *batch) error {
	target := &w.pass.target
	varyings := b.VertexData[:0]
	w.binner.Begin(&b.Batch, target.grid, target.format.Samples)
	b.VertexData, b.groups, b.primitiveIDs = varyings, b.groups[:0], b.primitiveIDs[:0]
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
	w.binner.End()
	for i := range b.groups {
		g := &b.groups[i]
		g.Varyings, g.PrimitiveIDs = b.VertexData[g.varyingsStart:], b.primitiveIDs[g.firstID:]
	}
	if b.clear != nil {
		b.Touches = b.clear.appendTouches(b.Touches, target)
	}
	if !of.isOrdered {
		w.link(of, b)
	}
	return nil
}

// shareGroup reports whether the primitives of two steps can be set up and shaded together.
func shareGroup(a, b *step) bool {
	if !a.variant.Equal(b.variant) || a.query != b.query || a.viewIndex != b.viewIndex {
		return false
	}
	x, y := a.draw, b.draw
	sameFacing := x.State.Cull == y.State.Cull && x.State.Clockwise == y.State.Clockwise
	fragment := x.Pipeline.Fragment
	return sameFacing && x.Dynamic == y.Dynamic && (fragment == nil || fragment.Interface.Same(x.Bindings, y.Bindings))
}

// addPieces shades and bins pieces that share a group.
func (w *worker) addPieces(b *batch, pieces []piece) error {
	s := pieces[0].step
	views := s.draw.Dynamic.Views
	for i := range min(len(views), fixed.MaxViewports) {
		w.binner.Vertices.SetViewport(i, &views[i].Viewport)
	}
	g := group{step: s, varyingsStart: len(b.VertexData), firstID: len(b.primitiveIDs)}
	// A vertex that no primitive uses may be shaded with its neighbours, but that must never show.
	exact := s.variant.Vertex.Exact
	primitives, err := w.shadeVertices(b, pieces, exact)
	if !exact && isInvocationError(err) {
		b.VertexData = b.VertexData[:g.varyingsStart]
		primitives, err = w.shadeVertices(b, pieces, true)
	}
	if err != nil || s.variant.Fragment == nil || len(views) == 0 {
		return err
	}
	if s.variant.Fragment.ReadsPrimitiveID {
		b.appendPrimitiveIDs(pieces)
	}
	return w.binByDestination(b, g, primitives)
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

// shadeVertices shades the vertices of each piece, and returns the corners of their primitives.
func (w *worker) shadeVertices(b *batch, pieces []piece, exact bool) (raster.Primitives, error) {
	if p := &pieces[0]; len(pieces) == 1 && !exact {
		if indices := p.plainList(); indices != nil {
			if low, high := indexRange(indices); isDense(low, high, p.primitives) {
				w.chooseRange(p, low, int(high-low)+1)
				return raster.Primitives{Corners: indices, Base: low}, w.shadeRun(b, p.step, 0)
			}
		}
	}
	corners, vertices := 0, 0
	for i := range pieces {
		p := &pieces[i]
		w.choose(p, w.corners[corners:][:3*p.count()], vertices, exact)
		if err := w.shadeRun(b, p.step, vertices); err != nil {
			return raster.Primitives{}, err
		}
		corners += 3 * p.count()
		vertices += w.run.Count
	}
	return raster.Primitives{Corners: interp.Bytes(w.corners[:corners])}, nil
}

// plainList returns the piece's indices if they can serve as corners where they lie, and otherwise nil.
func (p *piece) plainList() []byte {
	d := p.step.draw
	if p.instances != 1 || d.IndexSize != 4 || p.spans != nil || d.State.Topology != fixed.Triangles {
		return nil
	}
	indices := d.indexBytes(3 * p.firstID)
	if len(indices) < 12*p.count() {
		return nil
	}
	return indices[:12*p.count()]
}

// indexRange returns the least and the greatest corner of some primitives.
func indexRange(corners []byte) (low, high uint32) {
	low = math.MaxUint32
	for le := binary.LittleEndian; len(corners) >= 12; corners = corners[12:] {
		a, b, c := le.Uint32(corners), le.Uint32(corners[4:]), le.Uint32(corners[8:])
		low, high = min(low, min(a, b, c)), max(high, max(a, b, c))
	}
	return low, high
}

// isDense reports whether shading all of a range of vertices costs less than finding the ones that are used.
func isDense(low, high, primitives uint32) bool {
	return high-low < min(3*primitives, primitives+primitives/4+64)
}

// choose sets the run to the vertices of a piece, and fills corners with their numbers in the group, from first on.
func (g *geometry) choose(p *piece, corners []uint32, first int, exact bool) {
	one := corners[:3*p.primitives]
	p.assemble(one)
	low, high := indexRange(interp.Bytes(one))
	count := int(high-low) + 1
	t := p.step.draw.topology()
	// Without indices, only adjacency and the hub of a fan leave gaps.
	gapless := p.step.draw.IndexSize == 0 && t.size <= 3 && (!t.fan || p.firstID == 0) && low <= high && count <= len(one)
	if !gapless && (exact || !isDense(low, high, p.primitives)) {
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

// chooseRange sets the run to consecutive indices, in each of the piece's instances.
func (g *geometry) chooseRange(p *piece, first uint32, count int) {
	if p.instances > 1 {
		for i := range count {
			g.run.List[0][i] = first + uint32(i)
		}
		g.chooseListed(p, count)
		return
	}
	g.run.Params, g.run.Count = p.step.draw.vertexParams(p.instance, p.step.viewIndex), count
	g.run.Params.Vertex += int32(first)
}

// chooseListed sets the run to the indices at the start of its list, in each of the piece's instances.
func (g *geometry) chooseListed(p *piece, count int) {
	r := &g.run
	r.Params, r.Count = p.step.draw.vertexParams(p.instance, p.step.viewIndex), count*int(p.instances)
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
func (w *worker) shadeRun(b *batch, s *step, first int) error {
	v := s.variant.Vertex
	start, words := len(b.VertexData), w.run.Count*v.RecordWords
	b.VertexData = slices.Grow(b.VertexData, words)[:start+words]
	m := w.machines.Get(&v.Shared)
	v.Project(m, &w.binner.Vertices, first)
	return v.Run(w.pass.ctx, m, s.draw.vertexSources(), &w.run, b.VertexData[start:])
}
