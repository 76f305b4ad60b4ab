package wire

import (
	"errors"
	"os"
	"strconv"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Inherit returns the connection that the shim has started this process with, and the program's standard error.
func Inherit() (c *Connection, log *os.File, err error) {
	kind, err := unix.GetsockoptInt(socketDescriptor, unix.SOL_SOCKET, unix.SO_TYPE)
	if err != nil || kind != unix.SOCK_STREAM {
		return nil, os.Stderr, errors.New("only the driver's library can start its server")
	}
	closeInheritedFiles()
	c, err = connect(os.NewFile(fileDescriptor, "shared memory"), os.NewFile(socketDescriptor, "socket"))
	return c, os.NewFile(logDescriptor, "standard error"), err
}

// closeInheritedFiles closes what the program has left open across exec: its pipes must end when it closes them.
// Go's own descriptors are marked close-on-exec.
func closeInheritedFiles() {
	entries, _ := os.ReadDir("/proc/self/fd") // without /proc, they stay open
	for _, entry := range entries {
		fd, _ := strconv.Atoi(entry.Name())
		flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0)
		if fd > logDescriptor && err == nil && flags&unix.FD_CLOEXEC == 0 {
			_ = unix.Close(fd)
		}
	}
}

// Create returns a connection for a program within this process, and the program's end of the socket.
func Create() (c *Connection, peer *os.File, err error) {
	file, err := unix.MemfdCreate("spvrun", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, nil, err
	}
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, errors.Join(err, unix.Close(file))
	}
	c, err = connect(os.NewFile(uintptr(file), "shared memory"), os.NewFile(uintptr(ends[0]), "socket"))
	return c, os.NewFile(uintptr(ends[1]), "socket"), err
}

// AwaitHangUp returns when the program has closed its end, or has ended while a child of it holds that open.
func (c *Connection) AwaitHangUp() {
	const everyMilliseconds = 500
	parent := os.Getppid()
	watched := []unix.PollFd{{Fd: int32(c.socket.Fd()), Events: unix.POLLRDHUP}}
	for watched[0].Revents == 0 && os.Getppid() == parent {
		_, _ = unix.Poll(watched, everyMilliseconds) // an interruption means looking again
	}
}

// ReceiveFile returns the file that the shim has sent ahead of a command.
func (c *Connection) ReceiveFile() (*os.File, error) {
	control := make([]byte, unix.CmsgSpace(4))
	_, size, _, _, err := unix.Recvmsg(int(c.socket.Fd()), make([]byte, 1), control, unix.MSG_DONTWAIT)
	if err != nil {
		return nil, err
	}
	messages, err := unix.ParseSocketControlMessage(control[:size])
	if err != nil || len(messages) != 1 {
		return nil, errors.New("the shim has sent no file")
	}
	descriptors, err := unix.ParseUnixRights(&messages[0])
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(descriptors[0]), "shared memory"), nil
}

// MapFile maps part of a file for reading and writing.
func MapFile(file *os.File, offset int64, size int) ([]byte, error) {
	return unix.Mmap(int(file.Fd()), offset, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
}

// MapFileOver puts the start of a file in the place of private memory.
func MapFileOver(memory []byte, file *os.File) error {
	return mapOver(memory, int(file.Fd()), unix.MAP_SHARED)
}

// MapPrivateOver undoes MapFileOver: the memory reads as zeros, and the file keeps its bytes.
func MapPrivateOver(memory []byte) error { return mapOver(memory, -1, privateFlags) }

func mapOver(memory []byte, descriptor, flags int) error {
	start, size := unsafe.Pointer(&memory[0]), uintptr(len(memory))
	_, err := unix.MmapPtr(descriptor, 0, start, size, unix.PROT_READ|unix.PROT_WRITE, flags|unix.MAP_FIXED)
	return err
}

const privateFlags = unix.MAP_PRIVATE | unix.MAP_ANONYMOUS | unix.MAP_NORESERVE

const hugePage = 2 << 20

// MapPrivate returns zeroed memory that the program cannot see. Large sizes start on a huge page.
func MapPrivate(size int) ([]byte, error) {
	slack := 0
	if size >= hugePage {
		slack = hugePage
	}
	memory, err := unix.Mmap(-1, 0, size+slack, unix.PROT_READ|unix.PROT_WRITE, privateFlags)
	if err != nil || slack == 0 {
		return memory, err
	}
	skipped := -uintptr(unsafe.Pointer(&memory[0])) % hugePage
	return memory[skipped:][:size], nil
}

// PreferHugePages advises the system on the whole huge pages at the start of private memory.
func PreferHugePages(memory []byte) {
	whole := memory[:len(memory)&^(hugePage-1)]
	if len(whole) > 0 {
		_ = unix.Madvise(whole, unix.MADV_HUGEPAGE) // only a hint
	}
}

// Discard gives pages back to the system. They stay mapped, and read as zeros.
func Discard(memory []byte, isShared bool) {
	advice := unix.MADV_DONTNEED
	if isShared {
		advice = unix.MADV_REMOVE
	}
	if unix.Madvise(memory, advice) != nil {
		clear(memory)
	}
}

// The operations of futex(2), between processes.
const (
	futexOpWait = 0
	futexOpWake = 1
)

func futexWait(word *atomic.Uint32, old uint32) {
	_, _, _ = unix.Syscall6(unix.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexOpWait, uintptr(old), 0, 0, 0)
}

func futexWake(word *atomic.Uint32) {
	const all = 1<<31 - 1
	_, _, _ = unix.RawSyscall(unix.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexOpWake, all)
}

func currentCPU() (cpu uint32) {
	_, _, _ = unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&cpu)), 0, 0)
	return cpu
}
