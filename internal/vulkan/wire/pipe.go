package wire

import (
	"encoding/binary"
	"slices"
	"sync/atomic"
	"time"
)

// A signal is a counter that the other side can sleep on. It has a cache line to itself.
type signal struct {
	value    atomic.Uint32
	sleepers atomic.Uint32
	cpu      atomic.Uint32 // on which it was last moved
	_        [52]byte
}

func (s *signal) advance(n int) {
	s.value.Add(uint32(n))
	if s.sleepers.Load() != 0 {
		futexWake(&s.value)
	}
}

// await returns when the counter is no longer old, or a little sooner.
func (s *signal) await(old uint32) {
	s.sleepers.Add(1)
	futexWait(&s.value, old)
	s.sleepers.Add(^uint32(0))
}

// A pipeHeader counts bytes, modulo 2³².
type pipeHeader struct{ written, consumed signal }

// A Pipe is a ring of bytes with one writer and one reader. A message may be larger than the ring.
type Pipe struct {
	*pipeHeader
	ring []byte
}

// span returns up to size bytes of the ring from a position, without wrapping around.
func (p *Pipe) span(position, size uint32) []byte {
	rest := p.ring[position&uint32(len(p.ring)-1):]
	return rest[:min(size, uint32(len(rest)))]
}

// Write blocks until all of data is in the ring.
func (p *Pipe) Write(data []byte) {
	p.written.cpu.Store(currentCPU())
	for len(data) > 0 {
		written, consumed := p.written.value.Load(), p.consumed.value.Load()
		n := copy(p.span(written, uint32(len(p.ring))-(written-consumed)), data)
		if n == 0 {
			p.consumed.await(consumed)
			continue
		}
		data = data[n:]
		p.written.advance(n)
	}
}

// Spin waits for bytes without sleeping, for a limited time. It gives up at once if the writer shares this CPU,
// as on a busy machine, and so could not run meanwhile.
func (p *Pipe) Spin(limit time.Duration) {
	if !p.IsEmpty() || p.written.cpu.Load() == currentCPU() {
		return
	}
	for start := time.Now(); p.IsEmpty(); {
		if time.Since(start) > limit {
			return
		}
	}
}

// IsEmpty reports whether a read would block.
func (p *Pipe) IsEmpty() bool { return p.written.value.Load() == p.consumed.value.Load() }

// A Reader takes messages from a pipe. It empties the ring in large pieces, so that the writer seldom waits.
type Reader struct {
	pipe   *Pipe
	buffer []byte
	start  int // of what has not been returned yet
}

// NewReader returns the one reader of a pipe.
func NewReader(p *Pipe) *Reader { return &Reader{pipe: p} }

// IsDrained reports whether the reader has returned all that it has taken from the ring.
func (r *Reader) IsDrained() bool { return r.start == len(r.buffer) }

// HeaderSize is the size of a message's header: a word for the size of its body, and a word for its tag.
// A request's tag holds the command's number, and in its upper half 1 + the pipe for the reply, or 0 for no reply.
// A reply's tag is a VkResult.
const HeaderSize = 8

// Next blocks until a message is whole. The body is valid until the next call.
func (r *Reader) Next() (tag uint32, body []byte) {
	header := r.take(HeaderSize)
	size, tag := binary.LittleEndian.Uint32(header), binary.LittleEndian.Uint32(header[4:])
	return tag, r.take(int(size))
}

func (r *Reader) take(size int) []byte {
	if len(r.buffer)-r.start < size {
		r.fill(size)
	}
	r.start += size
	return r.buffer[r.start-size : r.start]
}

func (r *Reader) fill(size int) {
	const piece = 64 << 10 // stays in the cache until it is decoded
	p, rest := r.pipe, r.buffer[r.start:]
	if cap(r.buffer) > 16*piece && size < piece {
		r.buffer = slices.Clone(rest)
	} else {
		r.buffer = append(r.buffer[:0], rest...)
	}
	r.start = 0
	for len(r.buffer) < size {
		written, consumed := p.written.value.Load(), p.consumed.value.Load()
		if written == consumed {
			p.written.await(written)
			continue
		}
		taken := p.span(consumed, min(written-consumed, piece))
		r.buffer = append(r.buffer, taken...)
		p.consumed.advance(len(taken))
	}
}

// Seal fills in the header at the start of a message.
func Seal(message []byte, tag uint32) []byte {
	binary.LittleEndian.PutUint32(message, uint32(len(message)-HeaderSize))
	binary.LittleEndian.PutUint32(message[4:], tag)
	return message
}
