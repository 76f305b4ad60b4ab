// Package wire is the server's end of the memory that it shares with the shim. shim/c/wire.h is the other end.
//
// One file in memory holds a pipe for commands, several for replies, a word for each handle, and after those
// the device memory that the program can map. A socket carries file descriptors, and tells each side when the
// other has gone.
package wire

import (
	"os"
	"sync/atomic"
	"unsafe"
)

// The layout of the shared file.
const (
	MaxHandles = 1 << 22
	ReplyPipes = 32

	commandCapacity = 1 << 19
	replyCapacity   = 1 << 15

	pipeHeadersOffset = 128
	commandsOffset    = 1 << 16
	repliesOffset     = commandsOffset + commandCapacity
	wordsOffset       = repliesOffset + ReplyPipes*replyCapacity
	controlSize       = wordsOffset + 8*MaxHandles
)

// The descriptors that the shim gives to the server, whose standard error is the socket as well.
const (
	fileDescriptor   = 3
	socketDescriptor = 4
	logDescriptor    = 5
)

// A Connection joins a server to one program.
type Connection struct {
	Commands *Pipe
	Replies  [ReplyPipes]*Pipe

	file, socket *os.File
	fileSize     int64
	progress     *signal
	words        *[MaxHandles]atomic.Uint64
}

func connect(file, socket *os.File) (*Connection, error) {
	c := &Connection{file: file, socket: socket}
	control, _, err := c.MapShared(controlSize)
	if err != nil {
		return nil, err
	}
	headers := (*[1 + ReplyPipes]pipeHeader)(unsafe.Pointer(&control[pipeHeadersOffset]))
	c.Commands = &Pipe{&headers[0], control[commandsOffset:][:commandCapacity]}
	for i := range c.Replies {
		c.Replies[i] = &Pipe{&headers[1+i], control[repliesOffset+i*replyCapacity:][:replyCapacity]}
	}
	c.progress = (*signal)(unsafe.Pointer(&control[0]))
	c.words = (*[MaxHandles]atomic.Uint64)(unsafe.Pointer(&control[wordsOffset]))
	return c, nil
}

// Index returns a handle's place among all that are alive. Its other bits tell it from earlier ones in that place.
func Index(handle uint64) uint32 { return uint32(handle % MaxHandles) }

// Word returns the word that both sides keep for a handle. The shim gives it its first value. It holds
//
//	for a fence or an event       1 if that is signaled
//	for a timeline semaphore      its value
//	for a queue                   how many submissions it has finished
//	for a device                  1 if that is lost
//	for memory                    its offset in the file
//	for an image                  the size of its blocks, once a host copy has asked
func (c *Connection) Word(handle uint64) *atomic.Uint64 { return &c.words[Index(handle)] }

// Announce wakes the program's threads that wait for any word to change.
func (c *Connection) Announce() {
	c.progress.cpu.Store(currentCPU())
	c.progress.advance(1)
}

// MapShared adds zeroed memory to the file, and returns it with its offset. Calls must not overlap.
func (c *Connection) MapShared(size int) (memory []byte, offset int64, err error) {
	offset = c.fileSize
	if err := c.file.Truncate(offset + int64(size)); err != nil {
		return nil, 0, err
	}
	memory, err = MapFile(c.file, offset, size)
	if err == nil {
		c.fileSize += int64(size)
	}
	return memory, offset, err
}
