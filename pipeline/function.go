package pipeline

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/spvrun/spvrun/internal/bind/marshal"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// A Function is one function of a shader, which Go can call. It runs as a compute shader of one invocation.
type Function struct {
	compute *Compute
	name    string
	params  []parameter
	result  marshal.Place

	mu      sync.Mutex // for the words, which every call shares
	in, out []byte
}

type parameter struct {
	marshal.Place
	byPointer bool
}

// NewFunction finds a function by its name. Where that is overloaded, add the parameters as the error shows them.
func NewFunction(shader *Shader, name string, options Options) (f *Function, err error) {
	defer guard(&err)
	if shader, err = shader.withFunctions(); err != nil {
		return nil, err
	}
	entry, err := shader.function(name)
	if err != nil {
		return nil, err
	}
	analyzed, err := shader.specialize(entry)
	if err != nil {
		return nil, err
	}
	f = &Function{
		name:   entry.Name,
		params: parameters(entry.Function),
		result: marshal.Root(marshal.Tight(entry.Function.Type.Elem)),
	}
	in, out := 0, f.result.Words()
	for _, p := range f.params {
		in += p.Words()
		if p.byPointer {
			out += p.Words()
		}
	}
	const maxBytes = 1 << 20
	if in < 0 || out < 0 || max(in, out) > maxBytes/4 {
		return nil, fmt.Errorf("%s takes or gives more than the limit of %d bytes", name, maxBytes)
	}
	f.in, f.out = make([]byte, 4*in), make([]byte, 4*out)
	if f.compute, err = newCompute(analyzed, options, f.lower); err != nil {
		return nil, err
	}
	return f, nil
}

func parameters(f *spirv.Function) (params []parameter) {
	for _, t := range f.Type.Params {
		byPointer := t.Kind == spirv.Pointer && t.Storage != grammar.StorageClassPhysicalStorageBuffer
		if byPointer {
			t = t.Elem
		}
		params = append(params, parameter{marshal.Root(marshal.Tight(t)), byPointer})
	}
	return params
}

func signature(f *spirv.Function) string {
	var types []string
	for _, p := range parameters(f) {
		types = append(types, p.Type.String())
	}
	return f.Name + "(" + strings.Join(types, ", ") + ")"
}

func (s *Shader) function(name string) (*spirv.EntryPoint, error) {
	if s == nil || len(s.modules) == 0 {
		return nil, fmt.Errorf("cannot find %q: the shader is nil or empty", name)
	}
	var found *spirv.EntryPoint
	var all []string
	matches := map[string]bool{}
	for _, m := range s.modules {
		for _, f := range m.Functions {
			full := signature(f)
			all = append(all, full)
			if f.Name == name || full == name {
				found, matches[full] = m.AsEntryPoint(f), true
			}
		}
	}
	file, list := s.modules[0].Name, strings.Join(all, ", ")
	switch {
	case len(matches) > 1:
		return nil, fmt.Errorf("%s has several functions named %q; pick one of %s", file, name, list)
	case found == nil:
		return nil, fmt.Errorf("%s has no function %q; it has %s", file, name, list)
	}
	return found, nil
}

func (f *Function) lower(s *lower.Shader, b *ir.Builder, c lower.Config) (*lower.Outputs, error) {
	in := b.NewRegion(ir.RegionInfo{ReadOnly: true, MinSize: len(f.in), Data: f.in})
	out := b.NewRegion(ir.RegionInfo{MinSize: len(f.out), Data: f.out})
	for at := 0; at < len(f.in); at += 4 {
		c.Arguments = append(c.Arguments, in.LoadAt(at))
	}
	outputs, err := s.Lower(b, c)
	for i := 0; err == nil && i < len(outputs.Results); i++ {
		out.Store(b.Int(int32(4*i)), outputs.Results[i])
	}
	return outputs, err
}

// NewBindings returns bindings for the resources that the function uses, with nothing bound.
func (f *Function) NewBindings() *Bindings {
	if f == nil {
		return nil
	}
	return f.compute.NewBindings()
}

// Call runs the function on Go values, which are converted as in [Bindings.Set], and stores what it returns
// where result points. Pass a pointer for an out or inout parameter. b and result may be nil.
func (f *Function) Call(ctx context.Context, b *Bindings, result any, args ...any) (err error) {
	defer guard(&err)
	if f == nil || f.compute == nil {
		return errNoPipeline
	}
	if len(args) != len(f.params) {
		return fmt.Errorf("%s takes %d arguments, not %d", f.name, len(f.params), len(args))
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	words := f.in[:0]
	for i, p := range f.params {
		if words, err = p.AppendWords(words, args[i]); err != nil {
			return fmt.Errorf("argument %d of %s: %w", i+1, f.name, err)
		}
	}
	if err := f.compute.Dispatch(ctx, b, 1, 1, 1); err != nil {
		return err
	}
	return f.giveBack(result, args)
}

func (f *Function) giveBack(result any, args []any) error {
	if result != nil {
		if err := f.result.LoadWords(f.out, result); err != nil {
			return fmt.Errorf("the result of %s: %w", f.name, err)
		}
	}
	words := f.out[4*f.result.Words():]
	for i, p := range f.params {
		if !p.byPointer {
			continue
		}
		if reflect.ValueOf(args[i]).Kind() == reflect.Pointer {
			if err := p.LoadWords(words, args[i]); err != nil {
				return fmt.Errorf("argument %d of %s: %w", i+1, f.name, err)
			}
		}
		words = words[4*p.Words():]
	}
	return nil
}
