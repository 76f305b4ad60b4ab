// Package routine helps to keep compiled lane programs, and to pass them parameters.
package routine

import (
	"sync"

	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
)

// maxEntries is far more than a program uses at a time, but fewer than the pairs of formats that it could blit between.
const maxEntries = 1024

// A Cache builds a value once for each key, and when it is full drops an arbitrary one for each that is new.
// The zero Cache is empty, and it is safe for concurrent use.
type Cache[K comparable, V any] struct {
	mu      sync.Mutex
	entries map[K]func() (V, error)
}

// Get returns what build gave for key. Callers with the same key wait for the first.
func (c *Cache[K, V]) Get(key K, build func(K) (V, error)) (V, error) {
	c.mu.Lock()
	entry := c.entries[key]
	if entry == nil {
		if c.entries == nil {
			c.entries = map[K]func() (V, error){}
		}
		c.makeRoom()
		entry = once(key, build)
		c.entries[key] = entry
	}
	c.mu.Unlock()
	return entry()
}

func (c *Cache[K, V]) makeRoom() {
	for key := range c.entries {
		if len(c.entries) < maxEntries {
			return
		}
		delete(c.entries, key)
	}
}

func once[K, V any](key K, build func(K) (V, error)) func() (V, error) {
	return sync.OnceValues(func() (V, error) { return build(key) })
}

// A Shared is a kernel whose machines are kept for reuse.
type Shared struct {
	*interp.Kernel
	idle sync.Pool
}

// Build compiles b's program into k.
func (k *Shared) Build(b *ir.Builder, engine interp.Engine) (err error) {
	k.Kernel, err = interp.Build(b, engine)
	return err
}

// Machines is the set of machines that one goroutine has borrowed.
type Machines struct {
	held   map[*Shared]*interp.Machine
	recent [2]struct {
		kernel  *Shared
		machine *interp.Machine
	}
}

// Get returns the goroutine's machine for k. Its bindings are whatever it was last given.
func (s *Machines) Get(k *Shared) *interp.Machine {
	if s.recent[0].kernel == k {
		return s.recent[0].machine
	}
	s.recent[0], s.recent[1] = s.recent[1], s.recent[0]
	if s.recent[0].kernel != k {
		s.recent[0].kernel, s.recent[0].machine = k, s.borrow(k)
	}
	return s.recent[0].machine
}

func (s *Machines) borrow(k *Shared) *interp.Machine {
	if m := s.held[k]; m != nil {
		return m
	}
	m, ok := k.idle.Get().(*interp.Machine)
	if !ok {
		m = k.NewMachine()
	}
	if s.held == nil {
		s.held = map[*Shared]*interp.Machine{}
	}
	s.held[k] = m
	return m
}

// Release gives all machines back, with nothing bound.
func (s *Machines) Release() {
	for k, m := range s.held {
		m.OnReport = nil
		m.Unbind()
		k.idle.Put(m)
	}
	clear(s.held)
	clear(s.recent[:])
}
