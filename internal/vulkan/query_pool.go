package vulkan

import (
	"context"
	"encoding/binary"
	"math/bits"
	"sync/atomic"
	"time"

	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/gpu/pass"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

type queryPool struct {
	kind       vk.QueryType
	statistics vk.QueryPipelineStatisticFlags
	queries    []query
}

type query struct {
	counts      gpu.Query
	stream      atomic.Uint32
	timestamp   atomic.Uint64
	isAvailable atomic.Bool
}

func (d *device) CreateQueryPool(c *vk.CreateQueryPool) error {
	info := &c.CreateInfo
	if info.QueryCount > maxObjects {
		violate("the pool has %d queries, and the limit is %d", info.QueryCount, maxObjects)
	}
	pool := &queryPool{kind: info.QueryType, queries: make([]query, info.QueryCount)}
	if pool.kind == vk.QueryTypePipelineStatistics {
		const all = 2*vk.QueryPipelineStatisticComputeShaderInvocations - 1
		pool.statistics = info.PipelineStatistics & all
	}
	for i := range pool.queries {
		pool.queries[i].counts.CountsFragments = pool.kind == vk.QueryTypeOcclusion ||
			pool.statistics&vk.QueryPipelineStatisticFragmentShaderInvocations != 0
	}
	put(d, c.QueryPool, pool)
	return nil
}

func (d *device) DestroyQueryPool(c *vk.DestroyQueryPool) error {
	remove[*queryPool](d, c.QueryPool)
	return nil
}

// queryRange returns some of a pool's queries, as a pool.
func (d *device) queryRange(handle vk.QueryPool, first, count uint32) queryPool {
	pool := *get[*queryPool](d, handle)
	pool.queries = slots(pool.queries, first, int(count), "the pool's queryCount")
	return pool
}

func (p queryPool) reset() {
	for i := range p.queries {
		p.queries[i].counts.Reset()
		p.queries[i].timestamp.Store(0)
		p.queries[i].isAvailable.Store(false)
	}
}

func (d *device) ResetQueryPool(c *vk.ResetQueryPool) error {
	d.progress.change(d.queryRange(c.QueryPool, c.FirstQuery, c.QueryCount).reset)
	return nil
}

func (b *commandBuffer) CmdResetQueryPool(c *vk.CmdResetQueryPool) error {
	part := b.queryRange(c.QueryPool, c.FirstQuery, c.QueryCount)
	b.later(func() { b.progress.change(part.reset) })
	return nil
}

// queriesOfViews returns one query, or with multiview one for each view. The first then counts for all.
func (b *commandBuffer) queriesOfViews(handle vk.QueryPool, first uint32) []query {
	return b.queryRange(handle, first, uint32(max(bits.OnesCount32(b.rendering.viewMask), 1))).queries
}

func (d *device) makeAvailable(queries []query) {
	d.progress.change(func() {
		for i := range queries {
			queries[i].isAvailable.Store(true)
		}
	})
}

func (b *commandBuffer) CmdBeginQuery(c *vk.CmdBeginQuery) error {
	return b.CmdBeginQueryIndexedEXT(&vk.CmdBeginQueryIndexedEXT{QueryPool: c.QueryPool, Query: c.Query})
}

func (b *commandBuffer) CmdBeginQueryIndexedEXT(c *vk.CmdBeginQueryIndexedEXT) error {
	b.commands.BeginQuery(&b.queriesOfViews(c.QueryPool, c.Query)[0].counts)
	return nil
}

func (b *commandBuffer) CmdEndQuery(c *vk.CmdEndQuery) error {
	return b.CmdEndQueryIndexedEXT(&vk.CmdEndQueryIndexedEXT{QueryPool: c.QueryPool, Query: c.Query})
}

func (b *commandBuffer) CmdEndQueryIndexedEXT(c *vk.CmdEndQueryIndexedEXT) error {
	queries, stream := b.queriesOfViews(c.QueryPool, c.Query), streamOf(c.Index)
	b.commands.EndQuery(&queries[0].counts)
	b.later(func() {
		queries[0].stream.Store(uint32(stream))
		b.makeAvailable(queries)
	})
	return nil
}

// Timestamps count nanoseconds from the start of the server.
var epoch = time.Now()

func (b *commandBuffer) CmdWriteTimestamp(c *vk.CmdWriteTimestamp) error {
	return b.CmdWriteTimestamp2(&vk.CmdWriteTimestamp2{QueryPool: c.QueryPool, Query: c.Query})
}

func (b *commandBuffer) CmdWriteTimestamp2(c *vk.CmdWriteTimestamp2) error {
	queries := b.queriesOfViews(c.QueryPool, c.Query)
	b.later(func() {
		queries[0].timestamp.Store(uint64(time.Since(epoch)))
		b.makeAvailable(queries)
	})
	return nil
}

// appendValues appends the results of one of the pool's queries.
func (p queryPool) appendValues(values []uint64, q *query) []uint64 {
	counts, stream := &q.counts.Counts, pass.Counter(q.stream.Load())
	switch p.kind {
	case vk.QueryTypeOcclusion:
		return append(values, counts[pass.Samples].Load())
	case vk.QueryTypeTimestamp:
		return append(values, q.timestamp.Load())
	case vk.QueryTypeTransformFeedbackStreamEXT:
		return append(values, counts[pass.Captured+stream].Load(), counts[pass.Offered+stream].Load())
	case vk.QueryTypePrimitivesGeneratedEXT:
		return append(values, counts[pass.Generated+stream].Load())
	}
	for rest := uint32(p.statistics); rest != 0; rest &= rest - 1 {
		values = append(values, counts[bits.TrailingZeros32(rest)].Load())
	}
	return values
}

func (p queryPool) isAvailable() bool {
	for i := range p.queries {
		if !p.queries[i].isAvailable.Load() {
			return false
		}
	}
	return true
}

// write stores the results of all the pool's queries, and reports whether all were available.
func (p queryPool) write(to []byte, stride uint64, flags vk.QueryResultFlags) (isComplete bool) {
	size := 4
	if flags&vk.QueryResult64 != 0 {
		size = 8
	}
	store := func(query, index int, value uint64) {
		at := uint64(query)*min(stride, uint64(len(to))) + uint64(index*size)
		if at+uint64(size) > uint64(len(to)) {
			violate("the results of %d queries do not fit in %d bytes", len(p.queries), len(to))
		}
		copy(to[at:], binary.LittleEndian.AppendUint64(nil, value)[:size])
	}
	isComplete = true
	var values []uint64
	for i := range p.queries {
		var availability uint64
		if p.queries[i].isAvailable.Load() {
			availability = 1
		} else {
			isComplete = false
		}
		values = p.appendValues(values[:0], &p.queries[i])
		if availability == 1 || flags&vk.QueryResultPartial != 0 {
			for index, value := range values {
				store(i, index, value)
			}
		}
		if flags&vk.QueryResultWithAvailability != 0 {
			store(i, len(values), availability)
		}
	}
	return isComplete
}

// collect is write, under the lock that resets take, and after waiting if the flags say so.
func (d *device) collect(
	p queryPool, to []byte, stride uint64, flags vk.QueryResultFlags,
) (isComplete bool, err error) {
	err = d.await(func() bool {
		if flags&vk.QueryResultWait != 0 && !p.isAvailable() {
			return false
		}
		isComplete = p.write(to, stride, flags)
		return true
	})
	return isComplete, err
}

func (d *device) GetQueryPoolResults(c *vk.GetQueryPoolResults) error {
	part := d.queryRange(c.QueryPool, c.FirstQuery, c.QueryCount)
	return inBackground(func() error {
		isComplete, err := d.collect(part, c.Data, c.Stride, c.Flags)
		if err == nil && !isComplete {
			return vk.NotReady
		}
		return err
	})
}

func (b *commandBuffer) CmdCopyQueryPoolResults(c *vk.CmdCopyQueryPoolResults) error {
	b.requireNoPass()
	part := b.queryRange(c.QueryPool, c.FirstQuery, c.QueryCount)
	to := b.bufferPart(c.DstBuffer, c.DstOffset, vk.WholeSize)
	b.commands.Call(func(context.Context) error {
		_, err := b.collect(part, to, c.Stride, c.Flags)
		return err
	})
	return nil
}
