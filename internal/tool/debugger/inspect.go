package debugger

import (
	"errors"
	"fmt"
	"strings"

	"github.com/google/go-dap"
)

// A container lists the variables of a scope, or the parts of a variable. Its reference is one more than its index.
type container func() []dap.Variable

func (s *session) reference(c container) int {
	s.containers = append(s.containers, c)
	return len(s.containers)
}

func (s *session) threads() dap.ThreadsResponseBody {
	name := "shader"
	if s.stack != nil {
		name = s.stack[0].name
	}
	return dap.ThreadsResponseBody{Threads: []dap.Thread{{Id: threadID, Name: name}}}
}

func (s *session) source(a dap.SourceArguments) (dap.SourceResponseBody, error) {
	wanted := dap.Source{SourceReference: a.SourceReference}
	if a.Source != nil && a.SourceReference == 0 {
		wanted = *a.Source
	}
	if s.launched == nil || s.launched.sources.lookUp(wanted) == nil {
		return dap.SourceResponseBody{}, errors.New("there is no such source")
	}
	return dap.SourceResponseBody{Content: s.launched.sources.lookUp(wanted).text}, nil
}

// stackTrace numbers frames from one.
func (s *session) stackTrace(a dap.StackTraceArguments) (dap.StackTraceResponseBody, error) {
	frames := []dap.StackFrame{}
	for i, v := range s.stack {
		if i < a.StartFrame || a.Levels > 0 && len(frames) == a.Levels {
			continue
		}
		at := v.listing.locate(v.in)
		frames = append(frames, dap.StackFrame{
			Id: i + 1, Name: v.functionName(), Source: &at.source.Source, Line: at.line + s.lineShift,
			Column: s.firstColumn,
		})
	}
	return dap.StackTraceResponseBody{StackFrames: frames, TotalFrames: len(s.stack)}, nil
}

func (v view) functionName() string {
	if v.caller == nil && !v.hasNames() {
		return v.entry.Name
	}
	return v.function.Name
}

// view returns the frame with an ID. With none, it is the innermost.
func (s *session) view(id int) (view, error) {
	if id < 0 || id > len(s.stack) {
		return view{}, fmt.Errorf("there is no frame %d", id)
	}
	return s.stack[max(id, 1)-1], nil
}

func (s *session) scopes(a dap.ScopesArguments) (dap.ScopesResponseBody, error) {
	v, err := s.view(a.FrameId)
	if err != nil {
		return dap.ScopesResponseBody{}, err
	}
	scope := func(name string, c container) dap.Scope {
		return dap.Scope{Name: name, VariablesReference: s.reference(c)}
	}
	scopes := []dap.Scope{scope("Locals", s.list(v.locals)), scope("Globals", s.list(v.globalBindings))}
	scopes[0].PresentationHint = "locals"
	samples := s.launched.recentSamples(v)
	if len(samples) > 0 {
		scopes = append(scopes, scope("Samples", func() []dap.Variable { return s.samples(v, samples) }))
	}
	return dap.ScopesResponseBody{Scopes: append(scopes, scope("Results", s.list(v.results)))}, nil
}

func (s *session) list(bindings func() []binding) container {
	return func() (variables []dap.Variable) {
		for _, b := range bindings() {
			path := b.name
			if strings.Contains(path, " ") { // it is out of scope
				path = ""
			}
			variables = append(variables, s.variable(b.name, path, b.node))
		}
		return variables
	}
}

// variable describes a node. The path is an expression for it, if there is one.
func (s *session) variable(name, path string, n *node) dap.Variable {
	v := dap.Variable{Name: name, Value: n.text(s.at), Type: n.typ.String(), EvaluateName: path}
	if !n.isComposite() {
		return v
	}
	v.VariablesReference = s.reference(func() (parts []dap.Variable) {
		for _, i := range n.indices(s.at) {
			partName, partPath := n.partName(i), ""
			if path != "" {
				partPath = strings.Replace(path+"."+partName, ".[", "[", 1)
			}
			parts = append(parts, s.variable(partName, partPath, n.part(i)))
		}
		return parts
	})
	return v
}

func (s *session) samples(v view, samples []sample) (variables []dap.Variable) {
	for _, each := range samples {
		in := s.launched.steps[each.step].in
		texels := func() (texels []dap.Variable) {
			for _, texel := range each.texels {
				name, value := texel.Text()
				texels = append(texels, dap.Variable{Name: name, Value: value})
			}
			return texels
		}
		variables = append(variables, dap.Variable{
			Name:  fmt.Sprintf("line %d: %s", v.listing.locate(in).line, v.entry.Module.Describe(in.Result)),
			Value: v.value(in).text(each.step + 1), Type: in.Type.String(), VariablesReference: s.reference(texels),
		})
	}
	return variables
}

func (s *session) variables(a dap.VariablesArguments) (dap.VariablesResponseBody, error) {
	if a.VariablesReference < 1 || a.VariablesReference > len(s.containers) {
		return dap.VariablesResponseBody{}, fmt.Errorf("there is no variable with the reference %d",
			a.VariablesReference)
	}
	return dap.VariablesResponseBody{
		Variables: append([]dap.Variable{}, s.containers[a.VariablesReference-1]()...),
	}, nil
}

func (s *session) evaluate(a dap.EvaluateArguments) (body dap.EvaluateResponseBody, err error) {
	v, err := s.view(a.FrameId)
	if err != nil {
		return body, err
	}
	e, err := parseExpression(a.Expression)
	if err != nil {
		return body, err
	}
	n, err := e(v)
	if err != nil {
		return body, err
	}
	shown := s.variable("", "("+a.Expression+")", n)
	body.Result, body.Type, body.VariablesReference = shown.Value, shown.Type, shown.VariablesReference
	return body, nil
}

func (s *session) exceptionInfo() (dap.ExceptionInfoResponseBody, error) {
	findings := s.launched.findings[s.at]
	if len(findings) == 0 {
		return dap.ExceptionInfoResponseBody{}, errors.New("there is no finding here")
	}
	return dap.ExceptionInfoResponseBody{
		ExceptionId: string(findings[0].Kind), Description: s.findingsText(s.at), BreakMode: "always",
	}, nil
}
