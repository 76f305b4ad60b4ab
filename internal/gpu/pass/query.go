package pass

import (
	"slices"
	"sync/atomic"

	"github.com/spvrun/spvrun/internal/gpu/stage"
)

// A Counter is something that a query can count.
type Counter int

// The counters. Up to ComputeInvocations, they are in the order of VkQueryPipelineStatisticFlagBits.
const (
	InputVertices Counter = iota
	InputPrimitives
	VertexInvocations
	GeometryInvocations
	GeometryPrimitives
	ClippingInvocations
	// ClippingPrimitives counts one for each primitive, whatever clipping makes of it.
	ClippingPrimitives
	FragmentInvocations
	ControlPatches
	EvaluationInvocations
	ComputeInvocations
	// Samples counts those that pass all tests.
	Samples

	// Each of these is the first of one counter for each stream. Generated counts the primitives that the last stage
	// before the rasterizer makes, Offered those of them that come while transform feedback is active, and Captured
	// those that its buffers had room for.
	Generated
	Offered  = Generated + stage.MaxStreams
	Captured = Offered + stage.MaxStreams

	numCounters = Captured + stage.MaxStreams
)

// A Query counts what the commands between its beginning and its end do.
type Query struct {
	// CountsFragments must be set for Samples and FragmentInvocations, which make fragment programs slower.
	CountsFragments bool
	Counts          [numCounters]atomic.Uint64
}

// Reset sets all counts to zero.
func (q *Query) Reset() {
	for i := range q.Counts {
		q.Counts[i].Store(0)
	}
}

// A Scope is what is active around some draws. It never changes, and nil stands for nothing.
type Scope struct {
	Queries  []*Query
	Feedback *Feedback
}

// Count adds to a counter of each query.
func (s *Scope) Count(c Counter, n uint64) {
	if s == nil || n == 0 {
		return
	}
	for _, q := range s.Queries {
		q.Counts[c].Add(n)
	}
}

func (s *Scope) countsFragments() bool {
	return s != nil && slices.ContainsFunc(s.Queries, func(q *Query) bool { return q.CountsFragments })
}

func (s *Scope) captures() bool { return s != nil && s.Feedback != nil }
