// Package vulkan is the driver's server: it turns the calls that the shim sends into work for package gpu.
//
//	program ─ Vulkan loader ─ shim (C) ══ shared memory ══ vulkan ─ gpu
//
// A command's handler is the method of its name on the object behind its first argument; see package vk.
// Handlers run one at a time, in the order of the calls, and may keep their arguments. One that returns a vk.Result
// gives the program that result, if the program waits for an answer. Any other error, or a panic, loses the device.
package vulkan

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/spvrun/spvrun/internal/base/terminal"
	"github.com/spvrun/spvrun/internal/vulkan/shim"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
	"github.com/spvrun/spvrun/internal/vulkan/watch"
	"github.com/spvrun/spvrun/internal/vulkan/wire"
)

// A server serves one program, with all its instances and devices.
type server struct {
	handleTable
	connection *wire.Connection
	settings   settings
	heap       heap
	progress   progress
	watcher    *watch.Watcher // nil unless the program is looked into

	hasSubmitted bool // since the loop last ran out of calls

	logging sync.Mutex
	log     io.Writer // the program's standard error
}

func newServer(connection *wire.Connection, settings settings, log io.Writer) *server {
	s := &server{connection: connection, settings: settings, log: log}
	s.heap = heap{connection: connection, available: settings.heapSize}
	s.progress.changed.L = &s.progress.mutex
	return s
}

// Serve is the main function of the process that the shim starts. It returns when the program has gone.
func Serve(protocol, version string, extract watch.Extractor) error {
	if protocol != shim.Protocol() {
		self, _ := os.Executable() // only for the message
		return fmt.Errorf("the driver's library is %s, but its server %s (%s) needs %s; run 'spvrun driver' again",
			protocol, self, version, shim.Protocol())
	}
	connection, log, err := wire.Inherit()
	if err != nil {
		return err
	}
	settings, err := readSettings(os.Getenv)
	if err != nil {
		return err
	}
	// The shim reads a crash's last words from descriptor 2, which the collector would close with its file.
	defer runtime.KeepAlive(os.Stderr)
	os.Stderr = log
	// The loop and AwaitHangUp sleep in system calls, where each keeps a processor from the workers for a while.
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 2)
	s := newServer(connection, settings, log)
	if settings.watch.Any() {
		s.watcher = watch.New(settings.watch, os.Getenv(watch.SocketVariable), terminal.NewWriter(log), extract)
	}
	go s.loop()
	// Each call leaves a little garbage, and with so small a heap the collector would run many times a frame.
	// These bytes count as live, and cost no memory since they are never touched. So garbage may reach 18 MiB,
	// and a quarter of what is really live.
	ballast := make([]byte, 72<<20)
	debug.SetGCPercent(25)
	connection.AwaitHangUp()
	runtime.KeepAlive(ballast)
	if s.watcher != nil {
		return s.watcher.Close()
	}
	return nil
}

func (s *server) loop() {
	// A call that has just had its answer is often followed by another, sooner than this thread could wake.
	const patience = 50 * time.Microsecond
	reader := wire.NewReader(s.connection.Commands)
	for {
		tag, body := reader.Next()
		s.receive(tag, body)
		if !reader.IsDrained() {
			continue
		}
		switch {
		case s.hasSubmitted:
			// The queue takes this thread, which is awake, and the loop goes on in one that is woken meanwhile.
			s.hasSubmitted = false
			runtime.Gosched()
		case replyPipeOf(tag) != 0:
			s.connection.Commands.Spin(patience)
		}
	}
}

// replyPipeOf counts from 1, and returns 0 for a call that the program does not wait for.
func replyPipeOf(tag uint32) uint32 { return tag >> 16 }

// A call is a command on its way through the server.
type call struct {
	op       vk.Op
	command  vk.Command
	receiver vk.Receiver
	replies  *wire.Pipe // nil if the program has not waited
}

func (s *server) receive(tag uint32, body []byte) {
	c := call{op: vk.Op(tag)}
	if pipe := replyPipeOf(tag); pipe != 0 {
		c.replies = s.connection.Replies[(pipe-1)%wire.ReplyPipes]
	}
	err := guard(func() (err error) {
		switch c.op {
		case blockWordOp:
			s.shareBlockWord(vk.Image(binary.LittleEndian.Uint64(body)))
			return nil
		case pingOp:
			return nil
		case complaintOp:
			return s.readComplaint(&c, body)
		}
		c.command, err = vk.DecodeRequest(c.op, body)
		if err != nil {
			return err
		}
		c.receiver = s.receiverOf(c.command)
		if b, ok := c.receiver.(*commandBuffer); ok {
			b.admit(c.command)
		}
		return s.perform(c.receiver, c.command)
	})
	if err != nil {
		if work, ok := errors.AsType[backgroundError](err); ok {
			go s.finishLater(c, work)
			return
		}
	}
	s.finish(c, err)
}

// perform runs a command's handler, and tells the watcher.
func (s *server) perform(receiver vk.Receiver, command vk.Command) error {
	err := command.Call(receiver)
	if err == nil && s.watcher != nil {
		s.tellWatcher(receiver, command)
	}
	return err
}

// Messages that are not Vulkan's commands.
const (
	blockWordOp vk.Op = 0xfffd // asks for the word of the image whose handle follows
	pingOp      vk.Op = 0xfffe // is answered, and that is all
	complaintOp vk.Op = 0xffff // stands for a call that the shim could not send
)

// readComplaint reads the handle that was called, the command's number, and what is wrong.
// A command that has no number is named in the text.
func (s *server) readComplaint(c *call, body []byte) error {
	const textOffset = 12
	if len(body) < textOffset {
		return errors.New("a complaint is cut short")
	}
	c.receiver, _ = lookUp[vk.Receiver](s, binary.LittleEndian.Uint64(body))
	c.op = vk.Op(binary.LittleEndian.Uint32(body[8:]))
	return errors.New(string(body[textOffset:]))
}

func (s *server) receiverOf(command vk.Command) vk.Receiver {
	if _, ok := command.(*vk.CreateInstance); ok {
		return s
	}
	receiver, ok := lookUp[vk.Receiver](s, vk.Target(command))
	if !ok {
		violate("its first argument is not a handle, or has been destroyed")
	}
	return receiver
}

// A backgroundError is no failure: it is the rest of a handler's work.
type backgroundError func() error

func (backgroundError) Error() string { return "the call has not finished" }

// inBackground lets other threads' calls go on while a slow one, which the program waits for, finishes.
// A handler returns its result.
func inBackground(work func() error) error { return backgroundError(work) }

func (s *server) finishLater(c call, work backgroundError) { s.finish(c, guard(work)) }

// finish answers a call, or says why it has failed.
func (s *server) finish(c call, err error) {
	if err == nil && c.replies == nil {
		return
	}
	result, isResult := errors.AsType[vk.Result](err)
	if err != nil && (!isResult || c.replies == nil) {
		if c.op != complaintOp {
			err = fmt.Errorf("%v: %w", c.op, err)
		}
		result = s.fail(c.receiver, err)
	}
	if c.replies == nil {
		return
	}
	reply := make([]byte, wire.HeaderSize, 256)
	if c.command != nil {
		reply = vk.AppendReply(reply, c.command)
	}
	c.replies.Write(wire.Seal(reply, uint32(result)))
}

// fail loses the receiver's device, if it has one, and returns the result for the program.
func (s *server) fail(receiver vk.Receiver, err error) vk.Result {
	if owner, ok := receiver.(interface{ lose(error) }); ok {
		owner.lose(err)
		return vk.ErrorDeviceLost
	}
	s.say("%v", err)
	return vk.ErrorInitializationFailed
}

// say writes one line to the program's standard error.
func (s *server) say(format string, args ...any) {
	line := strings.Join(strings.Fields(fmt.Sprintf(format, args...)), " ")
	s.logging.Lock()
	defer s.logging.Unlock()
	_, _ = fmt.Fprintf(s.log, "spvrun: %s\n", line) // there is nowhere else to complain
}

// guard turns a panic into an error.
func guard(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = explainPanic(cause)
		}
	}()
	return work()
}

func explainPanic(cause any) error {
	if broken, ok := cause.(violation); ok {
		return broken
	}
	if os.Getenv("GOTRACEBACK") != "" {
		panic(cause)
	}
	return fmt.Errorf("%v, in %s; if the call is valid, this is a fault in spvrun", cause, panickingFunction())
}

// panickingFunction names the place of the panic that is being recovered.
func panickingFunction() string {
	callers := make([]uintptr, 16)
	const toThePanic = 4 // Callers, this function, explainPanic and guard's deferred one
	frames := runtime.CallersFrames(callers[:runtime.Callers(toThePanic, callers)])
	for {
		frame, more := frames.Next()
		if !more || !strings.HasPrefix(frame.Function, "runtime.") {
			return fmt.Sprintf("%s (%s:%d)", path.Base(frame.Function), path.Base(frame.File), frame.Line)
		}
	}
}
