package watch

import (
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"
)

// spvrun exec collects the events of all of a program's processes, each of which sends JSON to a socket of its.

// SocketVariable names that socket.
const SocketVariable = "SPVRUN_WATCHER"

// A Listener passes what processes send to a collector.
type Listener struct {
	// Path is for SocketVariable.
	Path string

	socket  net.Listener
	readers sync.WaitGroup
}

// Listen makes a socket that only this user can reach.
func Listen(to *Collector) (*Listener, error) {
	folder, err := os.MkdirTemp("", "spvrun")
	if err != nil {
		return nil, err
	}
	l := &Listener{Path: filepath.Join(folder, "watch")}
	if l.socket, err = net.Listen("unix", l.Path); err != nil {
		return nil, errors.Join(err, os.Remove(folder))
	}
	l.readers.Go(func() {
		for {
			process, err := l.socket.Accept()
			if err != nil {
				return
			}
			l.readers.Go(func() { relay(process, to) })
		}
	})
	return l, nil
}

func relay(process net.Conn, to *Collector) {
	defer func() { _ = process.Close() }()
	if json.NewEncoder(process).Encode(to.Join()) != nil {
		return
	}
	for decoder := json.NewDecoder(process); ; {
		event := new(Event)
		if decoder.Decode(event) != nil {
			return
		}
		to.Add(event)
	}
}

// Close waits for the processes' last events, but not for a process that outlives the program.
func (l *Listener) Close() error {
	const patience = 3 * time.Second
	err, done := l.socket.Close(), make(chan struct{})
	go func() {
		l.readers.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(patience):
	}
	return errors.Join(err, os.RemoveAll(filepath.Dir(l.Path)))
}

// A sender is a process's end of the socket. If nobody listens there, it prints.
type sender struct {
	path    string
	encoder *json.Encoder
	local   *Collector
}

func newSender(path string, options Options, out io.Writer) *sender {
	local := NewCollector(options, out)
	local.printsAtOnce = true
	return &sender{path: path, local: local}
}

func (s *sender) Join() (process int) {
	socket, err := net.Dial("unix", s.path)
	if err != nil || json.NewDecoder(socket).Decode(&process) != nil {
		return s.local.Join()
	}
	s.encoder = json.NewEncoder(socket)
	return process
}

func (s *sender) Add(e *Event) {
	if s.encoder == nil || s.encoder.Encode(e) != nil {
		s.local.Add(e)
	}
}

// close ends a process that has had no listener.
func (s *sender) close() error {
	if s.encoder != nil || s.local.report.Processes == 0 {
		return nil
	}
	return s.local.Close()
}
