//go:build !linux

package wire

import (
	"errors"
	"os"
	"sync/atomic"
)

var errNotLinux = errors.New("the Vulkan driver runs only on Linux")

// Inherit fails on this system, as does all that would need a connection.
func Inherit() (c *Connection, log *os.File, err error) { return nil, os.Stderr, errNotLinux }

// Create fails on this system.
func Create() (c *Connection, peer *os.File, err error) { return nil, nil, errNotLinux }

// AwaitHangUp returns at once.
func (c *Connection) AwaitHangUp() {}

// ReceiveFile fails on this system.
func (c *Connection) ReceiveFile() (*os.File, error) { return nil, errNotLinux }

// MapFile fails on this system.
func MapFile(*os.File, int64, int) ([]byte, error) { return nil, errNotLinux }

// MapFileOver fails on this system.
func MapFileOver([]byte, *os.File) error { return errNotLinux }

// MapPrivateOver fails on this system.
func MapPrivateOver([]byte) error { return errNotLinux }

// MapPrivate fails on this system.
func MapPrivate(int) ([]byte, error) { return nil, errNotLinux }

// PreferHugePages does nothing.
func PreferHugePages([]byte) {}

// Discard zeroes memory.
func Discard(memory []byte, _ bool) { clear(memory) }

func futexWait(*atomic.Uint32, uint32) {}
func futexWake(*atomic.Uint32)         {}
func currentCPU() uint32               { return 0 }
