package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-dap"

	"github.com/spvrun/spvrun/internal/tool/debugger"
)

const debuggerData = "../../internal/tool/debugger/testdata/"

// lightsArgs traces the pixel where uv is (0.375, 0.125).
func lightsArgs(shader string, more ...string) []string {
	args := []string{"--frag", shader, "--size", "4x4", "--tex", "blank:2x2", "--set", "0:1=[6,0]", "--trace", "1,0"}
	return append(args, more...)
}

// An editor is a client of the debugger.
type editor struct {
	*testing.T
	to      io.Writer
	from    *bufio.Reader
	console string
}

type object = map[string]any

func newEditor(t *testing.T) *editor {
	requests, to := io.Pipe()
	from, replies := io.Pipe()
	go func() { replies.CloseWithError(debugger.Serve(t.Context(), requests, replies, runForDebugger)) }()
	t.Cleanup(func() { _, _ = to.Close(), from.Close() })
	e := &editor{T: t, to: to, from: bufio.NewReader(from)}
	ask[*dap.InitializeResponse](e, "initialize", nil)
	return e
}

func launchEditor(t *testing.T, args []string) *editor {
	e := newEditor(t)
	ask[*dap.LaunchResponse](e, "launch", object{"args": args, "stopOnEntry": true})
	ask[*dap.StoppedEvent](e, "configurationDone", nil)
	return e
}

// ask sends a request, and returns the next message of a type.
func ask[M dap.Message](e *editor, command string, arguments object) M {
	e.Helper()
	request, err := json.Marshal(object{"seq": 1, "type": "request", "command": command, "arguments": arguments})
	if err == nil {
		err = dap.WriteBaseMessage(e.to, request)
	}
	for err == nil {
		var message dap.Message
		message, err = dap.ReadProtocolMessage(e.from)
		if wanted, ok := message.(M); ok {
			return wanted
		}
		switch m := message.(type) {
		case *dap.OutputEvent:
			e.console += m.Body.Output
		case *dap.ErrorResponse, *dap.TerminatedEvent, *dap.StoppedEvent, *dap.EvaluateResponse:
			err = fmt.Errorf("unexpected %+v", m)
		}
	}
	e.Fatalf("%s %v: %v", command, arguments, err)
	panic("unreachable")
}

func (e *editor) stack() []dap.StackFrame {
	return ask[*dap.StackTraceResponse](e, "stackTrace", nil).Body.StackFrames
}

// move checks why and where a request stops, as in "step square:9 main:22".
func (e *editor) move(command, want string) {
	e.Helper()
	got := ask[*dap.StoppedEvent](e, command, nil).Body.Reason
	for _, frame := range e.stack() {
		got += fmt.Sprintf(" %s:%d", frame.Name, frame.Line)
	}
	if got != want {
		e.Fatalf("%s stops with %q, want %q", command, got, want)
	}
}

func (e *editor) expect(expression, want string) {
	e.Helper()
	got := ask[*dap.EvaluateResponse](e, "evaluate", object{"expression": expression}).Body.Result
	if got != want {
		e.Errorf("%s is %s, want %s", expression, got, want)
	}
}

func (e *editor) breakAt(line int, condition string) dap.Breakpoint {
	return ask[*dap.SetBreakpointsResponse](e, "setBreakpoints", object{
		"source":      object{"path": debuggerData + "lights.frag"},
		"breakpoints": []object{{"line": line, "condition": condition}},
	}).Body.Breakpoints[0]
}

// open returns the variables of a scope, or the parts of one that a path leads to, as "name = value".
func (e *editor) open(path ...string) (lines []string) {
	var list []dap.Variable
	for _, scope := range ask[*dap.ScopesResponse](e, "scopes", object{"frameId": 1}).Body.Scopes {
		list = append(list, dap.Variable{Name: scope.Name, VariablesReference: scope.VariablesReference})
	}
	for _, name := range path {
		i := slices.IndexFunc(list, func(v dap.Variable) bool { return strings.HasPrefix(v.Name, name) })
		parent := object{"variablesReference": list[i].VariablesReference}
		list = ask[*dap.VariablesResponse](e, "variables", parent).Body.Variables
	}
	for _, v := range list {
		lines = append(lines, v.Name+" = "+v.Value)
	}
	return lines
}

func TestDebuggerStepsBothWays(t *testing.T) {
	e := launchEditor(t, lightsArgs(debuggerData+"lights.frag.spv"))
	e.expect("uv", "(0.375, 0.125)")
	e.expect("gain", "6")
	e.breakAt(22, "i == 1")
	e.move("continue", "breakpoint main:22")
	e.move("stepIn", "step brighten:14 main:22")
	e.move("stepIn", "step square:9 brighten:14 main:22")
	e.move("next", "step square:10 brighten:14 main:22")
	e.expect("result", "4")
	e.move("stepOut", "step brighten:14 main:22")
	e.move("stepOut", "step main:22")
	e.move("next", "step main:23")
	e.expect("light", "(color: (1, 0.5, 0.25), power: 6)")
	e.expect("powers", "(2)")
	e.move("stepBack", "breakpoint main:22")
	e.expect("light.power", "2")
	e.move("reverseContinue", "entry main:18")
	ask[*dap.SetFunctionBreakpointsResponse](e, "setFunctionBreakpoints",
		object{"breakpoints": []object{{"name": "square", "condition": "x > 2.5"}}})
	e.breakAt(27, "sum == 21") // a loop on one line
	e.move("continue", "breakpoint square:9 brighten:14 main:22")
	e.expect("x", "3")
	e.move("continue", "breakpoint main:27")
	e.expect("i", "12")
	ask[*dap.TerminatedEvent](e, "continue", nil)
	if !strings.Contains(e.console, "attachment 0 = ") {
		t.Errorf("the console has %q, and not what was blended", e.console)
	}
}

func TestDebuggerShowsValuesAtAFinding(t *testing.T) {
	e := launchEditor(t, lightsArgs(debuggerData+"lights.frag.spv", "--check"))
	e.move("continue", "exception main:29")
	want := []string{
		"light = (color: (1, 0.5, 0.25), power: 15)", "turn = ((0.375, 0.125), (-0.125, 0.375))", "i (line 21) = 3",
		"powers = (2, 6, 15)", "sum = 46", "i = 14", "texel = (0, 0, 0, 0)",
	}
	if got := e.open("Locals"); !slices.Equal(got, want) {
		t.Errorf("the locals are %q, want %q", got, want)
	}
	if got := e.open("Locals", "turn", "[1]"); !slices.Equal(got, []string{"x = -0.125", "y = 0.375"}) {
		t.Errorf("a column is %q", got)
	}
	// (0.75, 0.25) in texels is a quarter of the way from column 0 to 1, and three quarters from row -1 to 0.
	texels := e.open("Samples", "line 28")
	if len(texels) != 4 || !strings.Contains(texels[2], "texel (0, 0)") || !strings.Contains(texels[2], "weight 0.5625") {
		t.Errorf("the texels are %q", texels)
	}
	for expression, want := range map[string]string{
		"1 + 2 * 3 - 7 / 2": "4", "1 << 1 + 2": "8", "sum % 4 == 2 && !false": "true", "-powers[i - 12] / 2.f": "-7.5",
		"light.color.bgr * 4": "(1, 2, 4)", "any(isnan(uv / 0.)) || all(uv > 0.2)": "false", "0xfu & ~3": "12",
		"length(turn[1] * 0 + 3 + uv.xy * 0) > 4.24": "true", "color": "(?, ?, ?, ?)", "uv.y == 0.125": "true",
	} {
		e.expect(expression, want)
	}
	for expression, want := range map[string]string{
		"nope": "main has no variable nope", "root": "root has no value here", "uv.z": "has no member z",
		"1 / 0":     "by zero",
		"powers[3]": "index 3 is outside", "(1": "ends too soon", "1 2": "unexpected 2",
		"light + 1": "neither", "": "too soon",
	} {
		got := ask[*dap.ErrorResponse](e, "evaluate", object{"expression": expression})
		if !strings.Contains(got.Message, want) {
			t.Errorf("%q fails with %q, want %q", expression, got.Message, want)
		}
	}
}

func TestDebuggerPlacesBreakpoints(t *testing.T) {
	e := newEditor(t)
	ask[*dap.InitializedEvent](e, "threads", nil)
	if e.breakAt(25, "").Verified {
		t.Error("a breakpoint is verified before the launch")
	}
	moved := ask[*dap.BreakpointEvent](e, "launch", object{"args": lightsArgs(debuggerData + "lights.frag.spv")})
	if !moved.Body.Breakpoint.Verified || moved.Body.Breakpoint.Line != 26 {
		t.Errorf("a breakpoint on a blank line becomes %+v", moved.Body.Breakpoint)
	}
	e.move("configurationDone", "breakpoint main:26")
	if e.breakAt(99, "").Verified || e.breakAt(22, "i ==").Verified {
		t.Error("a breakpoint past the end, or with half a condition, is verified")
	}
}

func TestDebuggerServesWhatIsNotOnDisk(t *testing.T) {
	folder := t.TempDir()
	binary, err := os.ReadFile(debuggerData + "lights.frag.spv")
	if err == nil {
		err = os.WriteFile(filepath.Join(folder, "lights.frag.spv"), binary, 0o600)
	}
	if err == nil {
		err = os.WriteFile(filepath.Join(folder, "lights.frag"), []byte("// edited since\n"), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	for shader, want := range map[string]string{
		filepath.Join(folder, "lights.frag.spv"): "Light light = ", debuggerData + "stripped.frag.spv": "OpStore",
	} {
		e := launchEditor(t, lightsArgs(shader))
		top := e.stack()[0]
		text := ask[*dap.SourceResponse](e, "source", object{"sourceReference": top.Source.SourceReference}).Body.Content
		if line := strings.Split(text, "\n")[top.Line-1]; !strings.Contains(line, want) {
			t.Errorf("%s starts at %q, want %q", shader, line, want)
		}
	}
}

func TestDebuggerSaysWhyItCannotLaunch(t *testing.T) {
	for args, want := range map[string]string{
		"": "must have --trace", "--frag none.spv --trace 0,0": "none.spv", "exec -- vkcube": "--extract",
		"--frag a.spv --trace 0,0 --watch": "--watch cannot",
	} {
		got := ask[*dap.ErrorResponse](newEditor(t), "launch", object{"args": strings.Fields(args)}).Message
		if !strings.Contains(got, want) {
			t.Errorf("%q fails with %q, want %q", args, got, want)
		}
	}
}
