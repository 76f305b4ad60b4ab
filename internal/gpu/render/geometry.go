package render

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/raster"
	"github.com/spvrun/spvrun/state"
)

// A batch is consecutive primitives that have the same program and dynamic state.
type batch struct {
	raster.Batch
	program *program
	pieces  []piece

	worker int // that made it
	view   raster.View
	params fragmentParams
	// A group is consecutive pieces with the same fragment resources.
	groupEnds    []int
	groupDraws   []*Draw
	varyings     []uint32
	primitiveIDs []uint32 // only if the fragment shader reads them
}

// A geometry turns batches' pieces into binned primitives, for one worker.
type geometry struct {
	binner  raster.Binner
	run     vertexRun
	corners [raster.MaxVertices]uint32
	// cache finds the vertices that a piece has listed already, by their index modulo its size.
	cache [1 << 13]uint16
}

// makeBatch shades and bins a batch of the wave.
func (w *worker) makeBatch(index int) error {
	b := w.pass.wave[index]
	b.worker = w.number
	dynamic := &b.pieces[0].draw.Dynamic
	b.view = viewOf(dynamic, w.pass.target.size)
	b.params = newFragmentParams(dynamic, &b.view, b.program.pipeline.config.State.DepthClamp)
	b.group()
	// A vertex that no primitive uses may be shaded with its neighbours, but that must never show.
	exact := b.program.ordered || b.program.pipeline.config.Log != nil
	primitives, err := w.shadeVertices(b, exact)
	if _, looped := errors.AsType[*interp.LoopLimitError](err); looped && !exact {
		primitives, err = w.shadeVertices(b, true)
	}
	if err != nil {
		return b.program.vertex.explain(err)
	}
	primitives.Groups = b.groupEnds
	err = w.binner.Bin(w.pass.ctx, &b.Batch, b.program.rasterizer, w.pass.target.grid, &b.view, primitives)
	b.VertexData, b.VertexWords, b.Forms = b.varyings, b.program.vertex.recordWords, &b.program.fragment.forms
	return err
}

func (b *batch) group() {
	b.groupEnds, b.groupDraws, b.primitiveIDs = b.groupEnds[:0], b.groupDraws[:0], b.primitiveIDs[:0]
	end := 0
	for i := range b.pieces {
		p := &b.pieces[i]
		end += p.primitives * p.instances
		if i == 0 || p.draw.Fragment != b.pieces[i-1].draw.Fragment {
			b.groupEnds, b.groupDraws = append(b.groupEnds, 0), append(b.groupDraws, p.draw)
		}
		b.groupEnds[len(b.groupEnds)-1] = end
		for n := 0; b.program.fragment.readsPrimitiveID && n < p.primitives*p.instances; n++ {
			b.primitiveIDs = append(b.primitiveIDs, uint32(p.from.id+n%p.primitives))
		}
	}
}

// shadeVertices shades the vertices of each piece, and returns the corners of their primitives.
func (w *worker) shadeVertices(b *batch, exact bool) (raster.Primitives, error) {
	b.varyings = b.varyings[:0]
	if p := &b.pieces[0]; len(b.pieces) == 1 && !exact && p.isPlainList() {
		indices := p.draw.Indices[4*(p.from.start+3*p.from.inStrip):][:12*p.primitives]
		if low, high := indexRange(indices); isDense(low, high, p.primitives) {
			w.run.setRange(p.draw, low, int(high-low)+1, p.instance)
			return raster.Primitives{Corners: indices, Base: low}, w.shadeRun(b, p.draw, 0)
		}
	}
	corners, vertices := 0, 0
	for i := range b.pieces {
		p := &b.pieces[i]
		w.choose(p, w.corners[corners:][:3*p.primitives*p.instances], vertices, exact)
		if err := w.shadeRun(b, p.draw, vertices); err != nil {
			return raster.Primitives{}, err
		}
		corners, vertices = corners+3*p.primitives*p.instances, vertices+w.run.count
	}
	return raster.Primitives{Corners: interp.Bytes(w.corners[:corners])}, nil
}

// isPlainList reports whether the piece's indices can serve as corners where they lie.
func (p *piece) isPlainList() bool {
	d := p.draw
	return p.instances == 1 && d.Indices != nil && d.IndexType == state.Index32 && !d.restarts() && d.Pipeline.config.State.Topology == state.Triangles
}

// indexRange returns the least and the greatest corner of some primitives.
func indexRange(corners []byte) (low, high uint32) {
	low = ^uint32(0)
	for le := binary.LittleEndian; len(corners) >= 12; corners = corners[12:] {
		a, b, c := le.Uint32(corners), le.Uint32(corners[4:]), le.Uint32(corners[8:])
		low, high = min(low, min(a, b, c)), max(high, max(a, b, c))
	}
	return low, high
}

// isDense reports whether shading all of a range of vertices costs less than finding the ones that are used.
func isDense(low, high uint32, primitives int) bool {
	return high-low < uint32(min(3*primitives, primitives+primitives/4+64))
}

// choose sets the run to the vertices of a piece, and fills corners with their numbers in the batch, from first on.
func (g *geometry) choose(p *piece, corners []uint32, first int, exact bool) {
	one := corners[:3*p.primitives]
	p.draw.assemble(one, p.from)
	low, high := indexRange(interp.Bytes(one))
	count := int(high-low) + 1
	t := &p.draw.Pipeline.topology
	// Without indices, only adjacency and the hub of a fan leave gaps.
	if gapless := p.draw.Indices == nil && t.size <= 3 && (!t.fan || p.from.id == 0); !gapless && (exact || !isDense(low, high, p.primitives)) {
		count = g.listDistinct(one, first)
		g.run.setListed(p.draw, count, p.instance, p.instances)
	} else {
		for i := range one {
			one[i] += uint32(first) - low
		}
		if g.run.setRange(p.draw, low, count, p.instance); p.instances > 1 {
			for i := range count {
				g.run.list[0][i] = low + uint32(i)
			}
			g.run.setListed(p.draw, count, p.instance, p.instances)
		}
	}
	for i := len(one); i < len(corners); i++ {
		corners[i] = corners[i-len(one)] + uint32(count)
	}
}

// listDistinct lists the indices in corners, most of them only once, and replaces each by first plus its
// place in the list. What the cache holds from other pieces fails the test.
func (g *geometry) listDistinct(corners []uint32, first int) (count int) {
	list := &g.run.list[0]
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

// shadeRun shades the chosen vertices, which become those of the batch from first on.
func (w *worker) shadeRun(b *batch, draw *Draw, first int) error {
	v := b.program.vertex
	b.varyings = slices.Grow(b.varyings, w.run.count*v.recordWords)[:(first+w.run.count)*v.recordWords]
	m := w.machine(&v.stage, draw.Pipeline)
	v.projector.Bind(m, &w.binner.Vertices, first, &b.view)
	return v.run(w.pass.ctx, m, draw, &w.run, b.varyings[first*v.recordWords:])
}
