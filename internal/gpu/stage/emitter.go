package stage

import (
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/raster"
)

// An emitter stores the vertices of a geometry shader, and a Mark for each primitive that its strips make.
type emitter struct {
	b            *ir.Builder
	most         int32 // vertices in a lane
	kind         raster.Kind
	keep         sinkKey
	slots, marks ir.Region
	names        varyings // the same for every vertex
	dropsOutside ir.Bool

	// These count what the lane has emitted so far.
	vertices, primitives, inStrip ir.Var[ir.Int]
	// outside has the sides of the view volume that the last vertex lies beyond, and outsideBoth those that the last
	// two do.
	outside, outsideBoth ir.Var[ir.Int]
}

func newEmitter(from *streamReader, modes *lower.Modes, sink sinkKey) *emitter {
	b := from.b
	keep := sinkKey{consumer: sink.consumer, captures: true}
	keep.consumer.need(passedBuiltIns[:]...)
	return &emitter{
		b: b, most: int32(modes.Vertices), kind: geometryKind(modes), keep: keep,
		slots: b.NewRegion(ir.RegionInfo{}), marks: b.NewRegion(ir.RegionInfo{}),
		dropsOutside: from.params.Int(&from.params.Fields.DropsOutside).NonZero(),
		vertices:     ir.NewVar(b.Int(0)), primitives: ir.NewVar(b.Int(0)), inStrip: ir.NewVar(b.Int(0)),
		outside: ir.NewVar(b.Int(0)), outsideBoth: ir.NewVar(b.Int(0)),
	}
}

// Vertex drops a vertex past the most that the shader declares.
func (e *emitter) Vertex(stream int, outputs *lower.Outputs) {
	var words []ir.Int
	e.names, words = chooseWords(&e.keep, outputs)
	vertices, laneStart := e.vertices.Get(), e.b.LaneIndex().MulConst(e.most)
	e.b.If(vertices.LessU(e.b.Int(e.most)), func() {
		slot := laneStart.Add(vertices)
		storeRecord(e.slots, slot, padded(e.b, words, e.names.stride()))
		e.vertices.Set(vertices.AddConst(1))
		e.inStrip.Set(e.inStrip.Get().AddConst(1))

		// The vertex ends this primitive of its strip, unless the number is negative.
		number := e.inStrip.Get().AddConst(-int32(3 - e.kind))
		ends := number.GreaterEq(e.b.Int(0))
		if e.kind == raster.Triangle {
			ends = ends.AndNot(e.endsOutside(outputs).And(e.dropsOutside))
		}
		e.b.If(ends, func() {
			mark := slot.MulConst(markSlot).Add(number.AndConst(1).MulConst(markOdd)).AddConst(int32(stream))
			e.marks.Store(laneStart.Add(e.primitives.Get()).ShlConst(2), mark)
			e.primitives.Set(e.primitives.Get().AddConst(1))
		})
	})
}

// endsOutside notes a vertex, and reports whether it and the two before lie beyond one side of the view volume.
// Most triangles do, when a shader sends each to all the faces of a cube map.
func (e *emitter) endsOutside(outputs *lower.Outputs) ir.Bool {
	sides := raster.SidesOutside([4]ir.Float(builtInFloats(e.b, outputs, grammar.BuiltInPosition, 0, 0, 0, 0)))
	shared := sides.And(e.outsideBoth.Get())
	e.outsideBoth.Set(sides.And(e.outside.Get()))
	e.outside.Set(sides)
	return shared.NonZero()
}

// EndPrimitive need not tell streams apart, since a shader that has several emits points.
func (e *emitter) EndPrimitive(int) { e.inStrip.Set(e.b.Int(0)) }
