package extract

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/tool/amber"
)

// topologies are in the order of [fixed.Topology].
const topologies = `POINT_LIST LINE_LIST LINE_STRIP TRIANGLE_LIST TRIANGLE_STRIP TRIANGLE_FAN
	LINE_LIST_WITH_ADJACENCY LINE_STRIP_WITH_ADJACENCY TRIANGLE_LIST_WITH_ADJACENCY TRIANGLE_STRIP_WITH_ADJACENCY
	PATCH_LIST`

func (s *script) describeDraw() {
	s.checkDraw()
	if s.err != nil {
		return
	}
	s.describeTarget()
	s.describeState()
	d := s.Draw
	lastVertex := uint64(d.First) + uint64(d.Count) - 1
	selection := fmt.Sprint("START_IDX ", d.First)
	if d.IndexSize > 0 {
		indices := s.declareIndices()
		lastVertex = lastIndexed(d, indices)
		selection = "INDEXED"
		if d.BaseVertex != 0 {
			selection += fmt.Sprint(" BASE_VERTEX ", d.BaseVertex)
		}
	}
	s.declareVertices(lastVertex)
	if d.Count == 0 || d.Instances == 0 {
		s.commands.line("# It drew %d vertices, %d times.", d.Count, d.Instances)
		return
	}
	s.commands.line("RUN work DRAW_ARRAY AS %s %s COUNT %d START_INSTANCE %d INSTANCE_COUNT %d",
		amber.Word(topologies, d.State.Topology), selection, d.Count, d.FirstInstance, d.Instances)
}

func (s *script) checkDraw() {
	d := s.Draw
	if d.State.RasterizedStream != 0 {
		s.refuse("that stream %d of a geometry shader is rasterized", d.State.RasterizedStream)
	}
	indexBytes := uint64(d.Count) * uint64(d.IndexSize)
	if indexBytes > amber.MaxMemory {
		s.refuse("%d indices, which are past its limit of %d MiB", d.Count, amber.MaxMemory>>20)
	}
	for _, stage := range s.stages {
		reflection := stage.Reflect()
		switch {
		case len(d.Dynamic.Views) > 1 && uses(reflection.Outputs, grammar.BuiltInViewportIndex):
			s.refuse("%d viewports", len(d.Dynamic.Views))
		case d.DrawIndex != 0 && uses(reflection.Inputs, grammar.BuiltInDrawIndex):
			s.refuse("a DrawIndex of %d", d.DrawIndex)
		}
	}
}

func (s *script) describeTarget() {
	t, modes := s.Target, s.Draw.State
	s.pipeline.line("FRAMEBUFFER_SIZE %d %d", t.Area.Max.X, t.Area.Max.Y)
	s.pipeline.lineIf(t.ViewMask != 0, "VIEW_MASK %#x", t.ViewMask)
	s.pipeline.lineIf(t.ViewMask == 0 && t.Layers > 1, "LAYERS %d", t.Layers)
	s.pipeline.lineIf(t.Samples == 0 && modes.Samples > 1, "SAMPLES %d", modes.Samples)
	s.pipeline.lineIf(t.Samples > 1, "SAMPLES %d", t.Samples)
	for i := range t.Colors {
		location := modes.Output.Locations.Of(i)
		if t.Colors[i].Image != nil && location != fixed.NoLocation {
			name := s.picture(fmt.Sprint("color", location), s.firstLevel(t.Colors[i].Image), true)
			s.pipeline.line("BIND BUFFER %s AS color LOCATION %d", name, location)
			s.describeBlend(location, modes.Output.Blend[i])
		}
	}
	if image := t.DepthStencil.Image; image != nil {
		s.pipeline.line("BIND BUFFER %s AS depth_stencil", s.picture("depth_stencil", s.firstLevel(image), true))
	}
}

// declareIndices keeps only those that the draw reads, since programs share one large buffer among many draws.
func (s *script) declareIndices() []byte {
	d := s.Draw
	indices := make([]byte, int(d.Count)*d.IndexSize)
	start := min(uint64(d.First)*uint64(d.IndexSize), uint64(len(d.Indices)))
	copy(indices, d.Indices[start:])
	s.declareIntegers("indices", indices, d.IndexSize)
	s.pipeline.line("INDEX_DATA indices")
	return indices
}

// lastIndexed returns the highest vertex that some indices select.
func lastIndexed(d *gpu.Draw, indices []byte) (last uint64) {
	restart := uint32(math.MaxUint32) >> (32 - 8*d.IndexSize)
	for bytes := range slices.Chunk(indices, d.IndexSize) {
		var word [4]byte
		copy(word[:], bytes)
		index := binary.LittleEndian.Uint32(word[:])
		if index != restart || !d.State.Restart {
			last = max(last, uint64(index+uint32(d.BaseVertex)))
		}
	}
	return last
}

// declareVertices cuts each buffer after the last element that the draw can read.
func (s *script) declareVertices(lastVertex uint64) {
	d := s.Draw
	lastInstance := uint64(d.FirstInstance) + uint64(d.Instances) - 1
	sizes := map[int]uint64{}
	var order []int
	for _, a := range d.Input.Attributes {
		format, _ := formats.Lookup(a.Format)
		last, rate := lastVertex, ""
		if a.PerInstance {
			last, rate = lastInstance, " RATE instance"+divisor(a.Divisor)
		}
		if sizes[a.Buffer] == 0 {
			order = append(order, a.Buffer)
		}
		stride := s.vertexBuffer(a.Buffer).Stride
		size := min(last, math.MaxUint32)*uint64(stride) + uint64(max(a.Offset+format.Bytes, stride))
		sizes[a.Buffer] = max(sizes[a.Buffer], size)
		s.pipeline.line("VERTEX_DATA vertices%d LOCATION %d FORMAT %s OFFSET %d STRIDE %d%s",
			a.Buffer, a.Location, format.Name, a.Offset, stride, rate)
	}
	for _, number := range order {
		data := s.vertexBuffer(number).Data
		s.declareIntegers(fmt.Sprint("vertices", number), data[:min(sizes[number], uint64(len(data)))], 1)
	}
}

// vertexBuffer returns an empty one if none is bound.
func (s *script) vertexBuffer(number int) fixed.VertexBuffer {
	all := s.Draw.VertexBuffers
	if number < len(all) && len(all[number].Data) > 0 {
		return all[number]
	}
	return fixed.VertexBuffer{}
}

func divisor(instances uint32) string {
	switch instances {
	case 0: // all share one element
		return fmt.Sprint(" DIVISOR ", uint32(math.MaxUint32))
	case 1:
		return ""
	}
	return fmt.Sprint(" DIVISOR ", instances)
}
