package program

import (
	"container/list"
	"errors"
	"sync"

	"github.com/spvrun/spvrun/internal/shader/diagnose"
)

// A cache holds at most cacheLimit lane instructions. Each entry counts for
// entryCost besides its own.
const (
	cacheLimit = 1 << 20
	entryCost  = 1 << 8
)

// A Cache keeps what was built from shaders, and drops what has gone unused longest when it is full.
// The zero Cache is empty, and it is safe for concurrent use.
type Cache struct {
	// Log, if set, instruments the programs and gets their reports.
	Log *diagnose.Log
	// Reached, if set beside a log, is told of each descriptor that the programs come to.
	Reached *Reached

	mu      sync.Mutex
	entries map[any]*list.Element
	byUse   list.List // of *entry, the latest first
	size    int
}

// Checks reports whether c's programs look for undefined behaviour. It may be called on nil.
func (c *Cache) Checks() bool { return c != nil && c.Log.Checks() }

// Command runs a dispatch or some draws, whose accesses to memory follow all earlier ones. It may be called on nil.
func (c *Cache) Command(run func() error) error {
	if c == nil {
		return run()
	}
	return c.Log.Command(run)
}

// Sized is what a cache can keep.
type Sized interface {
	// Size returns the lane instructions that it holds, or about as many hundreds of bytes.
	Size() int
}

type entry struct {
	key   any // of a comparable type, which implies the type of value
	size  int
	once  sync.Once
	value Sized
	err   error
}

var errPanicked = errors.New("internal error: building a program panicked")

// Get returns what build gave for a key. Callers with the same key wait for the first.
func Get[K comparable, V Sized](c *Cache, key K, build func() (V, error)) (V, error) {
	e := c.find(key)
	e.once.Do(func() {
		e.err = errPanicked
		e.value, e.err = build()
		if e.err == nil {
			c.account(e, e.value.Size())
		}
	})
	value, _ := e.value.(V)
	return value, e.err
}

func (c *Cache) find(key any) *entry {
	c.mu.Lock()
	defer c.mu.Unlock()
	if found := c.entries[key]; found != nil {
		c.byUse.MoveToFront(found)
		return found.Value.(*entry)
	}
	if c.entries == nil {
		c.entries = map[any]*list.Element{}
	}
	e := &entry{key: key, size: entryCost}
	c.entries[key] = c.byUse.PushFront(e)
	c.size += e.size
	c.trim()
	return e
}

// account adds the size of a value that has been built.
func (c *Cache) account(e *entry, size int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	found := c.entries[e.key]
	if found != nil && found.Value == e {
		e.size += size
		c.size += size
		c.trim()
	}
}

func (c *Cache) trim() {
	for c.size > cacheLimit && c.byUse.Len() > 1 {
		oldest := c.byUse.Remove(c.byUse.Back()).(*entry)
		delete(c.entries, oldest.key)
		c.size -= oldest.size
	}
}
