package pass

import (
	"sync"
	"time"
)

// idleTime is how long the memory of passes is kept after the last has ended.
const idleTime = 5 * time.Second

// idlePasses keeps passes for reuse, with their tiles and batches. A sync.Pool would keep one for each processor
// that a queue's goroutine visits, and each can be as large as the target.
type idlePasses struct {
	mu     sync.Mutex
	passes []*Pass
	expiry *time.Timer
}

var idle idlePasses

// take returns the latest, whose memory is likeliest to be in a cache, or a new one.
func (s *idlePasses) take() *Pass {
	s.mu.Lock()
	defer s.mu.Unlock()
	last := len(s.passes) - 1
	if last < 0 {
		return newPass()
	}
	p := s.passes[last]
	s.passes[last] = nil
	s.passes = s.passes[:last]
	return p
}

func (s *idlePasses) keep(p *Pass) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.passes = append(s.passes, p)
	if s.expiry == nil {
		s.expiry = time.AfterFunc(idleTime, s.drop)
	} else {
		s.expiry.Reset(idleTime)
	}
}

func (s *idlePasses) drop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.passes = nil
}
