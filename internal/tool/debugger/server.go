// Package debugger serves the Debug Adapter Protocol. It runs a command once, recording all that its traced
// invocations do, and then moves through that recording in either direction.
package debugger

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/google/go-dap"
)

// A Command runs a command line under a context, and writes its messages to output.
type Command func(ctx context.Context, args []string, output io.Writer) error

// A session is the talk with one client.
type session struct {
	command  Command
	out      io.Writer
	writeErr error
	sequence int
	// afterReply is the rest of a request's work, whose events must follow its response.
	afterReply func()
	// lineShift and firstColumn follow the client's way of counting.
	lineShift, firstColumn int

	launched     *launch // nil until then
	isConfigured bool
	breakpoints
	position
}

// A request has its arguments still as JSON, so that any command can be answered, if only with an error.
type request struct {
	dap.Request
	Arguments json.RawMessage `json:"arguments"`
}

type response struct {
	dap.Response
	Body any `json:"body,omitempty"`
}

type event struct {
	dap.Event
	Body any `json:"body,omitempty"`
}

// Serve answers one client, until it disconnects or its input ends.
func Serve(ctx context.Context, in io.Reader, out io.Writer, command Command) error {
	s := &session{command: command, out: out, firstColumn: 1, position: position{at: -1}}
	// Requests are read ahead, so that a client can leave while a long launch is running.
	const readAhead = 256
	requests := make(chan request, readAhead)
	ctx, leave := context.WithCancel(ctx)
	defer leave()
	var readErr error
	go func() {
		defer close(requests)
		defer leave()
		readErr = read(bufio.NewReader(in), requests)
	}()
	for r := range requests {
		s.answer(ctx, r)
		if s.writeErr != nil {
			return s.writeErr
		}
	}
	return readErr
}

func read(in *bufio.Reader, requests chan<- request) error {
	for {
		var r request
		message, err := dap.ReadBaseMessage(in)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = json.Unmarshal(message, &r)
		}
		if err != nil {
			return fmt.Errorf("standard input is not the Debug Adapter Protocol: %w", err)
		}
		if r.Type == "request" {
			requests <- r
		}
		if r.Command == "disconnect" {
			return nil
		}
	}
}

func (s *session) answer(ctx context.Context, r request) {
	body, err := s.handle(ctx, r)
	reply := response{dap.Response{RequestSeq: r.Seq, Command: r.Command, Success: err == nil}, body}
	if err != nil {
		reply.Message = err.Error()
		shown := &dap.ErrorMessage{Id: 1, Format: "{cause}", Variables: map[string]string{"cause": err.Error()}}
		shown.ShowUser = r.Command == "launch"
		reply.Body = dap.ErrorResponseBody{Error: shown}
	}
	reply.ProtocolMessage = s.header("response")
	s.send(&reply)
	rest := s.afterReply
	if rest != nil {
		s.afterReply = nil
		rest()
	}
}

func (s *session) header(kind string) dap.ProtocolMessage {
	s.sequence++
	return dap.ProtocolMessage{Seq: s.sequence, Type: kind}
}

func (s *session) send(message dap.Message) {
	if s.writeErr == nil {
		s.writeErr = dap.WriteProtocolMessage(s.out, message)
	}
}

func (s *session) tell(name string, body any) {
	s.send(&event{dap.Event{ProtocolMessage: s.header("event"), Event: name}, body})
}

func (s *session) print(category, text string) {
	if text != "" {
		s.tell("output", dap.OutputEventBody{Category: category, Output: text})
	}
}

// with calls a handler with the arguments of a request.
func with[Arguments, Body any](r request, handler func(Arguments) (Body, error)) (any, error) {
	var arguments Arguments
	if len(r.Arguments) > 0 {
		if err := json.Unmarshal(r.Arguments, &arguments); err != nil {
			return nil, fmt.Errorf("the arguments of %s: %w", r.Command, err)
		}
	}
	return handler(arguments)
}

// none is the body of a response that has nothing to say.
type none struct{}

func (s *session) handle(ctx context.Context, r request) (any, error) {
	switch r.Command {
	case "initialize":
		return with(r, s.initialize)
	case "launch":
		return with(r, func(a launchArguments) (none, error) { return none{}, s.launch(ctx, a) })
	case "configurationDone":
		s.isConfigured = true
		s.afterReply = func() { s.start(ctx) }
		return none{}, nil
	case "setBreakpoints":
		return with(r, s.setBreakpoints)
	case "setFunctionBreakpoints":
		return with(r, s.setFunctionBreakpoints)
	case "setExceptionBreakpoints":
		return with(r, s.setExceptionBreakpoints)
	case "threads":
		return s.threads(), nil
	case "source":
		return with(r, s.source)
	case "pause", "disconnect": // a replay is always paused by the time that it reads a request
		return none{}, nil
	}
	return s.handleWhenStopped(ctx, r)
}

func (s *session) handleWhenStopped(ctx context.Context, r request) (any, error) {
	m, moves := motions[r.Command]
	switch {
	case s.stack == nil:
		return nil, fmt.Errorf("%s cannot be answered, since no shader is stopped", r.Command)
	case moves:
		s.afterReply = func() { s.move(ctx, m) }
		return dap.ContinueResponseBody{AllThreadsContinued: true}, nil
	}
	switch r.Command {
	case "stackTrace":
		return with(r, s.stackTrace)
	case "scopes":
		return with(r, s.scopes)
	case "variables":
		return with(r, s.variables)
	case "evaluate":
		return with(r, s.evaluate)
	case "exceptionInfo":
		return s.exceptionInfo()
	}
	return nil, fmt.Errorf("the request %q is not supported", r.Command)
}

// initializeArguments has pointers, since both are true if they are absent.
type initializeArguments struct {
	LinesStartAt1   *bool `json:"linesStartAt1"`
	ColumnsStartAt1 *bool `json:"columnsStartAt1"`
}

func (s *session) initialize(a initializeArguments) (dap.Capabilities, error) {
	if a.LinesStartAt1 != nil && !*a.LinesStartAt1 {
		s.lineShift = -1
	}
	if a.ColumnsStartAt1 != nil && !*a.ColumnsStartAt1 {
		s.firstColumn = 0
	}
	s.afterReply = func() { s.tell("initialized", nil) }
	return dap.Capabilities{
		SupportsConfigurationDoneRequest: true, SupportsConditionalBreakpoints: true, SupportsFunctionBreakpoints: true,
		SupportsStepBack: true, SupportsEvaluateForHovers: true, SupportsExceptionInfoRequest: true,
		ExceptionBreakpointFilters: []dap.ExceptionBreakpointsFilter{{
			Filter: findingsFilter, Label: "Findings", Default: true,
			Description: "Stop at undefined behaviour, and where a NaN or an infinity begins",
		}},
	}, nil
}
